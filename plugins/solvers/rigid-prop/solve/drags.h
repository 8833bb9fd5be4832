/* Surfaces that drag: those that run along themselves, and those that resist rolling. Few scenes
 * have any, so they are worked out for each step, and the kernels look at them only then. */
#ifndef RIGID_DRAGS_H
#define RIGID_DRAGS_H

#include "../rigid.h"

/* Once the plan is made. False when memory runs out. */
bool find_drags(rigid_solver *rigid);

/* Once it is solved. */
void keep_drags(rigid_solver *rigid);

#endif
