/* A contact's Jacobian is fixed for the step, so its points move in straight lines. On a dynamic
 * body that turns, such as a roundabout or a drum on a motor, a rider would leave along the
 * tangent, and creep off or sink in. Such a contact takes the arms that it has at the mean time of
 * its impulses, which conserves angular momentum, and follows the centripetal acceleration.
 * What slides along its face is pressed into it by the Coriolis acceleration, which is followed
 * too.
 *
 * A side counts as a turntable if both bodies turn together, or if it is ground to the other.
 * A kinematic body gets the same through its row. */
#ifndef RIGID_TURNTABLES_H
#define RIGID_TURNTABLES_H

#include "../rigid.h"

/* Beside a bit for each side: the normal turns with the one side that is a turntable. */
#define TURNING_NORMAL 4u

/* Once the nodes are linked: sets the links' `turntable`. */
void find_turntables(rigid_solver *rigid);

/* Of a kinematic body's centre, such that its surface has the right motion where a prop meets it.
 */
typedef struct surface_motion {
    tn_vec3 velocity, acceleration;
} surface_motion;

/* Where the prop goes, a turning surface has another velocity. For a pair with manifolds. */
surface_motion obstacle_motion(const rigid_solver *rigid, const body_pair *pair);

#endif
