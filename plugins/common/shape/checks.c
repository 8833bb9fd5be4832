#include "checks.h"

#include <tenon/solver.h>

#define MOST_DENSITY 1e9f

uint32_t world_list_find(const world_list *worlds, const tn_world *world)
{
    uint32_t index = 0;
    while (index < worlds->count && worlds->items[index] != world) {
        index++;
    }
    return index;
}

/* False for a NaN. */
static bool in_range(const shape_rules *rules, tn_vec3 point)
{
    const tn_vec3 size = tn_vec_abs(point);
    return size.x <= rules->range && size.y <= rules->range && size.z <= rules->range;
}

static tn_status check_size(const shape_rules *rules, const char *what, float size, tn_error *error)
{
    const float least = LEAST_SIZE_METRES * rules->metre;
    if (size >= least && size <= 4 * rules->range) {
        return TN_OK;
    }
    if (size > 0 && size < least) {
        return tn_fail(error, TN_BAD_INPUT, "%s must be at least %g, not %g", what, least, size);
    }
    return tn_fail(error, TN_BAD_INPUT, "%s must be above 0 and at most %g, not %g", what,
                   4 * rules->range, size);
}

static tn_status check_points(const shape_rules *rules, const char *what, const tn_convex *convex,
                              tn_error *error)
{
    if (!convex || !convex->vertices) {
        return tn_fail(error, TN_BAD_INPUT, "%s has no vertices", what);
    }
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        if (!in_range(rules, convex->vertices[i])) {
            return tn_fail(error, TN_BAD_INPUT, "vertex %u of %s is not within %g", i, what,
                           rules->range);
        }
    }
    return TN_OK;
}

static tn_status check_triangles(const shape_rules *rules, const tn_convex *mesh, tn_error *error)
{
    if (check_points(rules, "a mesh", mesh, error) != TN_OK) {
        return TN_BAD_INPUT;
    }
    if (mesh->face_count > MOST_MESH_TRIANGLES) {
        return tn_fail(error, TN_BAD_INPUT, "a mesh has at most %u triangles, not %u",
                       MOST_MESH_TRIANGLES, mesh->face_count);
    }
    const float least = LEAST_SIZE_METRES * rules->metre;
    bool has_area = false;
    for (uint32_t i = 0; mesh->indices && i < mesh->face_count; i++) {
        tn_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t index = mesh->indices[3 * i + k];
            if (index >= mesh->vertex_count) {
                return tn_fail(error, TN_BAD_INPUT,
                               "triangle %u of a mesh names vertex %u, but there are only %u", i,
                               index, mesh->vertex_count);
            }
            corners[k] = mesh->vertices[index];
        }
        has_area |= tn_length(tn_cross(tn_sub(corners[1], corners[0]),
                                       tn_sub(corners[2], corners[0]))) >= least * least;
    }
    return has_area ? TN_OK : tn_fail(error, TN_BAD_INPUT, "a mesh has no triangle with an area");
}

static tn_status check_group(const shape_rules *rules, const tn_shape *shape, tn_error *error)
{
    if (world_list_find(rules->worlds, shape->world) == rules->worlds->count) {
        return tn_fail(error, TN_BAD_INPUT, "a shape is a group of a world that was not added");
    }
    const uint32_t count = shape->world->geometry(shape->world)->group_count;
    if (shape->group == 0 || shape->group >= count) {
        return tn_fail(error, TN_BAD_INPUT, "there is no movable group %u; the world has %u",
                       shape->group, count - 1);
    }
    return TN_OK;
}

tn_status shape_check(const tn_shape *shape, const shape_rules *rules, tn_error *error)
{
    const tn_quat q = shape->offset.rotation;
    if (!isfinite(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w) ||
        !in_range(rules, shape->offset.position) || !tn_vec_finite(shape->half) ||
        !isfinite(shape->radius)) {
        return tn_fail(error, TN_BAD_INPUT, "a shape's offset or size is out of range");
    }
    if (!(shape->density >= 0 && shape->density <= MOST_DENSITY)) {
        return tn_fail(error, TN_BAD_INPUT, "a shape's density must be from 0 to %g, not %g",
                       MOST_DENSITY, shape->density);
    }
    const tn_vec3 size = tn_scale(shape->half, 2);
    switch (shape->kind) {
    case TN_SHAPE_BOX: {
        const float least = tn_min(size.x, tn_min(size.y, size.z));
        const float most = tn_max(size.x, tn_max(size.y, size.z));
        return check_size(rules, "a box's sizes", most > 4 * rules->range ? most : least, error);
    }
    case TN_SHAPE_CAPSULE:
        return size.z != 0 && check_size(rules, "a capsule's length", size.z, error) != TN_OK
                   ? TN_BAD_INPUT
                   : check_size(rules, "a capsule's radius", shape->radius, error);
    case TN_SHAPE_CYLINDER:
        return check_size(rules, "a cylinder's length", size.z, error) != TN_OK
                   ? TN_BAD_INPUT
                   : check_size(rules, "a cylinder's radius", shape->radius, error);
    case TN_SHAPE_SPHERE:
        return check_size(rules, "a sphere's radius", shape->radius, error);
    case TN_SHAPE_CONVEX:
        return check_points(rules, "a convex shape", shape->convex, error);
    case TN_SHAPE_MESH:
        return check_triangles(rules, shape->convex, error);
    case TN_SHAPE_GROUP:
        return check_group(rules, shape, error);
    default:
        return tn_fail(error, TN_BAD_INPUT, "there is no kind of shape %u", shape->kind);
    }
}

tn_quat rotation_made_unit(tn_quat q)
{
    const float rounding = 1e-6f;
    const float square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    return fabsf(square - 1) < rounding ? q : tn_quat_normalize(q);
}

tn_shape shape_tidy(const tn_shape *given)
{
    tn_shape shape = tn_shape_of_kind(given->kind);
    shape.offset = (tn_pose){given->offset.position, rotation_made_unit(given->offset.rotation)};
    shape.density = given->density;
    if (given->kind == TN_SHAPE_BOX) {
        shape.half = given->half;
    } else if (given->kind == TN_SHAPE_CONVEX || given->kind == TN_SHAPE_MESH) {
        shape.convex = given->convex;
    } else if (given->kind == TN_SHAPE_GROUP) {
        shape.world = given->world;
        shape.group = given->group;
    } else {
        shape.radius = given->radius;
        shape.half.z = given->kind == TN_SHAPE_SPHERE ? 0 : given->half.z;
    }
    return shape;
}

shape_need shape_needs(const tn_shape *shape, bool dynamic)
{
    switch (shape->kind) {
    case TN_SHAPE_CAPSULE:
        return (shape_need){dynamic ? TN_CAN_CAPSULES : NULL, "a dynamic capsule"};
    case TN_SHAPE_CONVEX:
        return (shape_need){dynamic ? TN_CAN_CONVEX : NULL, "a dynamic hull"};
    case TN_SHAPE_CYLINDER:
        return (shape_need){TN_CAN_CYLINDERS, "a cylinder"};
    case TN_SHAPE_MESH:
        return dynamic ? (shape_need){TN_CAN_DYNAMIC_MESHES, "a dynamic mesh"}
                       : (shape_need){TN_CAN_MESHES, "a body's mesh"};
    default:
        return (shape_need){NULL, NULL};
    }
}
