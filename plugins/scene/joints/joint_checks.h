/* What is wrong with a joint's definition. */
#ifndef SCENE_JOINT_CHECKS_H
#define SCENE_JOINT_CHECKS_H

#include "scene.h"

/* By its numbers, by its bodies in a population, and by what the solver can do. */
tn_status refuse_bad_joint(const struct scene *scene, const population *all, const tn_joint *joint,
                           tn_error *error);

/* By the first alone. */
tn_status refuse_bad_joint_numbers(const struct scene *scene, const tn_joint *joint,
                                   tn_error *error);

#endif
