/* Convex shapes of any turn, swept through the level and the objects or held against them. */
#ifndef SCENE_SWEEPS_H
#define SCENE_SWEEPS_H

#include "scene.h"

/* As in tn_casts, but the filter is never NULL. */
tn_status sweep_shape(struct scene *scene, const tn_shape *shape, tn_vec3 move,
                      const tn_cast_filter *filter, tn_cast_hit *hit, tn_error *error);
tn_status overlap_shape(struct scene *scene, const tn_shape *shape, const tn_cast_filter *filter,
                        tn_id *ids, uint32_t capacity, uint32_t *count, tn_error *error);

/* They are made again when they are next needed. */
void release_level_parts(struct scene *scene);

#endif
