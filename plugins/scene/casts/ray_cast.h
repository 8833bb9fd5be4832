/* A ray on its way, as ray.c and the walk through the ray index share it. */
#ifndef SCENE_RAY_CAST_H
#define SCENE_RAY_CAST_H

#include "common/shape/ray.h"
#include "common/spatial/tree_nodes.h"
#include "ray.h"

static const float TREE_ROUNDING = 1e-6f; /* of a tree's tests, as a share of the coordinates */

typedef struct ray_cast {
    const struct scene *scene;
    const tn_cast_filter *filter;
    tn_vec3 origin;
    tn_vec3 direction; /* unit */
    float reach;
    float traced; /* the length of every trace, so that the order of visits changes no bit */
    float limit;  /* beyond which nothing would be kept */
    bool leaves_spheres, wants_exits;
    tn_passage *passages;
    uint32_t count, capacity;
    const object *item;        /* whose shapes are being visited */
    const ray_target *nearest; /* of the plain ones, where only the first hit is wanted */
    tn_vec3 nearest_normal;
    float nearest_distance;
} ray_cast;

static inline bool admits(const tn_cast_filter *filter, tn_id id, uint64_t category)
{
    for (uint32_t i = 0; i < filter->ignore_count; i++) {
        if (filter->ignore[i] == id) {
            return false;
        }
    }
    return id == TN_ID_WORLD || filter->mask == UINT64_MAX || category & filter->mask;
}

static inline bool lies_behind(const ray_span *span)
{
    return span->leave < 0 || (span->enter < 0 && span->leave == 0);
}

/* Walks a tree in the frame where the ray is so. `visit` returns the share that still matters. */
static inline void walk_tree(ray_cast *cast, const tree *items, tn_vec3 origin, tn_vec3 direction,
                             uint32_t labels, float (*visit)(void *context, uint32_t item))
{
    const quad start = quad_from(origin);
    const quad margin = cast->scene->skin +
                        TREE_ROUNDING * (quad_abs(start) +
                                         tn_min(cast->traced, cast->scene->ranges[TN_BODY_ACTOR]));
    tree_sweep(items, start, margin, quad_from(tn_scale(direction, cast->traced)), labels, visit,
               cast);
}

/* Fills in its points, and puts it in its place among the nearest. */
void keep_passage(ray_cast *cast, tn_passage *passage);

void cast_at_object(ray_cast *cast, const object *item);

/* At all that the ray index has. */
void cast_at_targets_4(ray_cast *cast);
void cast_at_targets_8(ray_cast *cast);

#endif
