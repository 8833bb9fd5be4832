/* The upright bounds of a shape. */
#ifndef COMMON_SHAPE_BOUNDS_H
#define COMMON_SHAPE_BOUNDS_H

#include <stdbool.h>
#include <tenon/body.h>

/* `pose` includes the shape's offset. Tight, except around a group that is turned. */
tn_bounds shape_bounds(const tn_shape *shape, tn_pose pose);

/* Of at least one shape, `stride` bytes apart, on a body at that pose. */
static inline tn_bounds shapes_bounds(const tn_shape *first, uint32_t count, size_t stride,
                                      tn_pose pose)
{
    tn_bounds all = shape_bounds(first, tn_pose_multiply(pose, first->offset));
    for (uint32_t i = 1; i < count; i++) {
        const tn_shape *shape = (const tn_shape *)((const char *)first + i * stride);
        all = tn_bounds_merge(all, shape_bounds(shape, tn_pose_multiply(pose, shape->offset)));
    }
    return all;
}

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
