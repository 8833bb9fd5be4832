/* The upright bounds of a shape. */
#ifndef COMMON_SHAPE_BOUNDS_H
#define COMMON_SHAPE_BOUNDS_H

#include <stdbool.h>
#include <tenon/body.h>

/* `pose` includes the shape's offset. Tight, except around a group that is turned. */
tn_bounds shape_bounds(const tn_shape *shape, tn_pose pose);

/* The upright hull that stands for a shape in a query, around the shape's own origin. What no hull
 * fits, such as a tilted box, counts by its bounds. */
tn_hull shape_hull(const tn_shape *shape, tn_quat rotation);

/* A trace stops one skin short, so one with this hull stops where the whole hull just touches. */
static inline tn_hull hull_less_skin(tn_hull hull, float skin)
{
    const tn_vec3 half = tn_bounds_half(hull.bounds);
    const float thinnest = tn_min(half.x, tn_min(half.y, half.z));
    hull.bounds = tn_bounds_grow(hull.bounds, -tn_min(skin, thinnest / 2));
    return hull;
}

#endif
