/* The effective mass of a joint's driven measures, which springs and motors with targets go by. */
#ifndef ADAPTING_JOINT_MASS_H
#define ADAPTING_JOINT_MASS_H

#include "joint_proxy.h"

/* Fills `masses` and `free_masses`, for the frames in space. 0 where nothing can move that way. */
void weigh_joint(const struct adapter *adapter, joint_proxy *joint, const tn_pose frames[2]);

/* Changes a hinge's speed at once, by the impulse that leaves its locks as they are. */
void change_hinge_speed(const struct adapter *adapter, const joint_proxy *joint,
                        const tn_pose frames[2], float change);

#endif
