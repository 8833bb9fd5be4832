/* What a shape's kind tells code that does not name kinds itself. */
#ifndef COMMON_SHAPE_KINDS_H
#define COMMON_SHAPE_KINDS_H

#include <stdbool.h>
#include <tenon/body.h>

/* It is one convex part, where a mesh or a group is many. */
static inline bool shape_is_convex(const tn_shape *shape)
{
    return shape->kind != TN_SHAPE_MESH && shape->kind != TN_SHAPE_GROUP;
}

/* A box, a sphere, a capsule or a cylinder: its sizes say all, and it points to nothing. */
static inline bool shape_is_primitive(const tn_shape *shape)
{
    return shape_is_convex(shape) && shape->kind != TN_SHAPE_CONVEX;
}

#endif
