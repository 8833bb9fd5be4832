/* tenon.joints/1, with the solver kept in step. */
#ifndef SCENE_JOINTS_H
#define SCENE_JOINTS_H

#include "scene.h"

tn_joints joints_table(struct scene *scene);

void remove_joints_of(struct scene *scene, const object *item);

/* After the solver's step: counts turns, and breaks what was overloaded. */
tn_status watch_joints(struct scene *scene, tn_error *error);

/* As empty_solver and fill_solver. After a failure the solver has none of them. */
void take_joints_from_solver(const struct scene *scene);
tn_status give_joints_to_solver(const struct scene *scene, tn_error *error);

/* Both of a joint's frames in space. */
void place_frames(const population *all, const tn_joint *joint, tn_pose frames[2]);

#endif
