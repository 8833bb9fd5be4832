#include "bounds.h"

#include "parts.h"

static tn_bounds convex_bounds(const tn_convex *convex, tn_pose pose)
{
    const tn_vec3 first = tn_pose_apply(pose, convex->vertices[0]);
    tn_bounds bounds = {first, first};
    for (uint32_t i = 1; i < convex->vertex_count; i++) {
        const tn_vec3 corner = tn_pose_apply(pose, convex->vertices[i]);
        bounds = tn_bounds_merge(bounds, (tn_bounds){corner, corner});
    }
    return bounds;
}

tn_bounds shape_bounds(const tn_shape *shape, tn_pose pose)
{
    switch (shape->kind) {
    case TN_SHAPE_BOX:
        return tn_pose_bounds(pose, (tn_bounds){tn_negate(shape->half), shape->half});
    case TN_SHAPE_SPHERE:
        return tn_bounds_grow((tn_bounds){pose.position, pose.position}, shape->radius);
    case TN_SHAPE_CAPSULE: {
        const tn_vec3 axis = tn_rotate(pose.rotation, tn_vec(0, 0, shape->half.z));
        return tn_bounds_grow(tn_bounds_around(pose.position, tn_vec_abs(axis)), shape->radius);
    }
    case TN_SHAPE_CYLINDER: {
        const convex_solid solid = shape_solid(shape, pose);
        return solid_bounds(&solid);
    }
    case TN_SHAPE_CONVEX:
    case TN_SHAPE_MESH:
        return convex_bounds(shape->convex, pose);
    default:
        return tn_pose_bounds(pose,
                              shape->world->geometry(shape->world)->groups[shape->group].bounds);
    }
}

tn_hull shape_hull(const tn_shape *shape, tn_quat rotation)
{
    const tn_bounds bounds = shape_bounds(shape, (tn_pose){{0, 0, 0}, rotation});
    const bool upright_capsule = shape->kind == TN_SHAPE_CAPSULE && bounds.max.x == shape->radius &&
                                 bounds.max.y == shape->radius;
    return (tn_hull){shape->kind == TN_SHAPE_SPHERE ? TN_HULL_SPHERE
                     : upright_capsule              ? TN_HULL_CAPSULE
                                                    : TN_HULL_BOX,
                     bounds};
}
