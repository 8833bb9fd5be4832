#include "obstacle.h"

#include "common/math/carve.h"

static const tn_face triangle_faces[2] = {{0, 3}, {3, 3}};
static const uint32_t triangle_indices[6] = {0, 1, 2, 0, 2, 1};

obstacle obstacle_box(obstacle_storage *storage, dvec half)
{
    storage->blocks[0] =
        (plane_block){{0, 0, 0, 0}, {0, 0, 1, -1}, {1, -1, 0, 0}, {half.z, half.z, half.y, half.y}};
    storage->blocks[1] = (plane_block){{1, -1}, {0}, {0}, {half.x, half.x, INFINITY, INFINITY}};
    box_corners(dvec_negate(half), half, storage->corners);
    return (obstacle){
        .convex = {.faces = box_faces, .indices = box_indices, .vertex_count = 8, .face_count = 6},
        .blocks = storage->blocks,
        .corners = storage->corners,
        .block_count = 2,
        .has_bevels = true, /* an upright box is its own */
        .is_box = true,
        .is_upright = true,
        .upright = upright_box_centred(half),
    };
}

obstacle obstacle_capsule(obstacle_storage *storage, double half_length, double radius)
{
    storage->corners[0] = (dvec){0, 0, -half_length};
    storage->corners[1] = (dvec){0, 0, half_length};
    return (obstacle){.convex = {.vertex_count = 2}, .corners = storage->corners, .radius = radius};
}

obstacle obstacle_triangle(obstacle_storage *storage, tn_vec3 a, tn_vec3 b, tn_vec3 c)
{
    dvec *corners = storage->corners;
    corners[0] = dvec_from(a);
    corners[1] = dvec_from(b);
    corners[2] = dvec_from(c);
    /* Adding zero turns -0 into 0. */
    const dvec normal =
        dvec_add(dvec_normalize(dvec_area(corners[0], corners[1], corners[2])), (dvec){0, 0, 0});
    const double offset = dvec_dot(normal, corners[0]);
    blocks_set_plane(storage->blocks, 0, (dplane){normal, offset});
    blocks_set_plane(storage->blocks, 1, (dplane){dvec_negate(normal), -offset});
    return (obstacle){
        .convex = {NULL, NULL, triangle_faces, triangle_indices, 3, 2},
        .blocks = storage->blocks,
        .corners = corners,
        .block_count = 1,
        .one_sided = true,
    };
}

void obstacle_find_upright(obstacle *solid)
{
    uint32_t found = 0;
    for (uint8_t face = 0; face < 6 && solid->convex.face_count == 6; face++) {
        const dplane plane = obstacle_face(solid, face);
        const dvec parts = dvec_abs(plane.normal);
        if ((parts.x > 0) + (parts.y > 0) + (parts.z > 0) == 1) {
            const uint32_t axis = parts.x > 0 ? 0 : parts.y > 0 ? 1 : 2;
            const uint32_t side = dvec_part(plane.normal, axis) < 0;
            solid->upright.offsets[axis][side] = plane.offset;
            solid->upright.faces[axis][side] = face;
            found |= 1u << (2 * axis + side);
        }
    }
    solid->is_upright = found == (1u << 6) - 1;
}

void obstacle_turn(obstacle *solid, const rotation *turn)
{
    solid->turn = turn;
    solid->has_bevels &= !turn;
    solid->is_upright &= !turn;
}

const rotation *rotation_from(rotation *storage, tn_quat quaternion)
{
    const dvec v = {quaternion.x, quaternion.y, quaternion.z};
    const double w = quaternion.w;
    if (dvec_dot(v, v) == 0) {
        return NULL;
    }
    /* Dividing by the squared length makes up for a quaternion that was rounded to floats. */
    const double scale = 2 / (dvec_dot(v, v) + w * w);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const dvec across = dvec_cross(v, dvec_axis(axis));
        const dvec change = dvec_add_scaled(dvec_cross(v, across), across, -w);
        storage->axes[axis] = dvec_add_scaled(dvec_axis(axis), change, scale);
    }
    return storage;
}

uint32_t obstacle_facing(const obstacle *solid, dvec direction)
{
    const dvec local = rotation_to_local(solid->turn, direction);
    uint32_t best = 0;
    double most = -INFINITY;
    for (uint32_t face = 0; face < solid->convex.face_count; face++) {
        const double alignment = dvec_dot(obstacle_face(solid, face).normal, local);
        if (alignment > most) {
            most = alignment;
            best = face;
        }
    }
    return best;
}

double obstacle_depth_along(const obstacle *solid, const probe *hull, dvec direction)
{
    const dvec local = rotation_to_local(solid->turn, direction);
    double reach = -INFINITY;
    for (uint32_t i = 0; i < solid->convex.vertex_count; i++) {
        reach = greater(reach, dvec_dot(obstacle_corner(solid, i), local));
    }
    return -probe_gap(hull, (dplane){direction, reach + solid->radius});
}
