/* Which bodies the scene does not take, and why. */
#ifndef SCENE_REFUSALS_H
#define SCENE_REFUSALS_H

#include "magnitudes.h"

/* Refuses numbers out of range, and what the solver cannot do. The shapes are already checked. */
tn_status refuse_bad_body(const struct scene *scene, const tn_body *body, tn_error *error);

static inline bool in_range(const struct scene *scene, tn_vec3 position)
{
    return is_within(position, scene->range);
}

static inline bool kind_in_range(const struct scene *scene, uint32_t kind, tn_vec3 position)
{
    return is_within(position, scene->ranges[kind]);
}

bool pose_is_finite(tn_pose pose);

tn_status need_capability(const struct scene *scene, const char *capability, const char *for_what,
                          tn_error *error);

/* Only the locks that the solver has to tell apart from TN_BODY_LOCK_ROTATION are left. */
uint32_t flags_for_solver(const struct scene *scene, const tn_body *body);

#endif
