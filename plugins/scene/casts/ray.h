/* Rays through the level and the objects. After expect_rays, any thread. */
#ifndef SCENE_RAY_H
#define SCENE_RAY_H

#include "scene.h"

static inline tn_cast_hit cast_miss(void)
{
    return (tn_cast_hit){.material = ""};
}

/* Whether a filter lets a query see an object or the level, whatever their contents. */
bool filter_admits(const tn_cast_filter *filter, tn_id id, const object *item);

/* Whether a hit is nearer than another, or wins their tie. */
bool hit_precedes(const tn_cast_hit *a, const tn_cast_hit *b);

/* The first hit. With `leaves_spheres`, as tn_queries.raycast has it from inside one. */
tn_cast_hit cast_ray(const struct scene *scene, const tn_ray *ray, const tn_cast_filter *filter,
                     bool leaves_spheres);

/* At one object, which needs no tree. */
tn_cast_hit cast_ray_at(const struct scene *scene, const object *item, const tn_ray *ray);

/* As in tn_casts. */
uint32_t pierce(const struct scene *scene, const tn_ray *ray, const tn_cast_filter *filter,
                tn_passage *passages, uint32_t capacity);

#endif
