/* A contact's Jacobian is fixed for the step, so its points move in straight lines. On a large
 * dynamic body that turns, such as a merry-go-round or a drum on a motor, a rider would leave along
 * the tangent, and creep off or sink in. Such a contact takes that body's arm as it is in the
 * middle of the step, which conserves angular momentum, and follows the centripetal acceleration.
 */
#ifndef RIGID_TURNTABLES_H
#define RIGID_TURNTABLES_H

#include "../rigid.h"

/* Once the nodes are linked: sets the links' `turntable`. */
void find_turntables(rigid_solver *rigid);

#endif
