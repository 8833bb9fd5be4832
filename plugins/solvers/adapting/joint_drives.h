/* Turns each joint's drives into the motors and springs that engines have. Friction, and a motor
 * with no limit to stop at, are set once. The rest are steered: set anew in each step. */
#ifndef ADAPTING_JOINT_DRIVES_H
#define ADAPTING_JOINT_DRIVES_H

#include "adapter.h"

/* Just before the engine's step. */
void steer_joints(struct adapter *adapter);

#endif
