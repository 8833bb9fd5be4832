#include "solid.h"

/* A cylinder's end is a face for directions within 45 degrees of its axis. */
#define END_COSINE 0.70710678f
#define LYING_COSINE                                                                               \
    0.15f               /* within which one that lies on its side wobbles too little to matter     \
                         */
#define FLAT_SINE 0.12f /* within which a cylinder's end lies flat, */
#define FLAT_LIFT 3.0f  /* unless that lifts its rim by more of its half lengths */
#define END_CORNERS 14u

float solid_thickness(const convex_solid *solid)
{
    const tn_vec3 half = solid->half;
    return solid->kind == SOLID_HULL ? solid->hull->thickness
                                     : tn_min(tn_min(half.x, half.y), half.z) + solid->radius;
}

float solid_swing(const convex_solid *solid)
{
    switch (solid->kind) {
    case SOLID_HULL:
        return solid->hull->reach;
    case SOLID_TRIANGLE:
        return solid_reach(solid, solid_core(solid));
    case SOLID_CYLINDER:
        return tn_length(tn_vec(solid->half.x, 0, solid->half.z));
    default:
        return tn_length(solid->half);
    }
}

float solid_swing_by(const convex_solid *solid, tn_vec3 turn)
{
    const float angle = tn_length(turn), most = angle * solid_swing(solid);
    if (solid->kind != SOLID_HULL) {
        return most;
    }
    /* The second term keeps the vertices that will come to lead within reach. */
    const tn_vec3 own = tn_vec_abs(matrix_unapply(&solid->frame.axes, turn));
    return tn_min(tn_dot(own, solid->hull->swings) + most * angle / 2, most);
}

float solid_reach(const convex_solid *solid, tn_vec3 from)
{
    if (solid->kind == SOLID_HULL || solid->kind == SOLID_TRIANGLE) {
        const uint32_t count = solid->hull ? solid->hull->convex.vertex_count : 3;
        float squared = 0;
        for (uint32_t i = 0; i < count; i++) {
            squared = tn_max(length_squared(tn_sub(solid_vertex(solid, i), from)), squared);
        }
        return sqrtf(squared);
    }
    tn_vec3 at = tn_vec_abs(frame_unapply(&solid->frame, from));
    tn_vec3 half = solid->half;
    if (solid->kind == SOLID_CYLINDER) {
        at = tn_vec(sqrtf(at.x * at.x + at.y * at.y), 0, at.z);
        half.y = 0;
    }
    return tn_length(tn_add(at, half)) + solid->radius;
}

tn_bounds solid_bounds(const convex_solid *solid)
{
    const frame *placed = &solid->frame;
    if (solid->kind <= SOLID_BOX) {
        return tn_bounds_grow(
            tn_bounds_around(placed->origin, matrix_span(&placed->axes, solid->half)),
            solid->radius);
    }
    if (solid->kind == SOLID_CYLINDER) {
        const tn_vec3 u = placed->axes.x, v = placed->axes.y;
        const tn_vec3 rim = {sqrtf(u.x * u.x + v.x * v.x), sqrtf(u.y * u.y + v.y * v.y),
                             sqrtf(u.z * u.z + v.z * v.z)};
        return tn_bounds_around(
            placed->origin,
            tn_add_scaled(tn_scale(rim, solid->half.x), tn_vec_abs(placed->axes.z), solid->half.z));
    }
    if (solid->kind == SOLID_HULL && solid->hull->lanes) {
        return tn_bounds_grow(
            tn_bounds_shift(polytope_turned_bounds(solid->hull, &placed->axes), placed->origin),
            solid->radius);
    }
    return (tn_bounds){{-solid_extent(solid, tn_vec(-1, 0, 0)),
                        -solid_extent(solid, tn_vec(0, -1, 0)),
                        -solid_extent(solid, tn_vec(0, 0, -1))},
                       {solid_extent(solid, tn_vec(1, 0, 0)), solid_extent(solid, tn_vec(0, 1, 0)),
                        solid_extent(solid, tn_vec(0, 0, 1))}};
}

tn_vec3 solid_leading_normal(const convex_solid *solid, tn_vec3 direction, uint32_t vertex)
{
    const matrix *axes = &solid->frame.axes;
    const tn_vec3 local = matrix_unapply(axes, direction);
    if (solid->kind == SOLID_HULL) {
        const uint32_t face = polytope_leading_face(solid->hull, vertex, local);
        return matrix_apply(axes, solid->hull->convex.planes[face].normal);
    }
    if (solid->kind == SOLID_ROUND ||
        (solid->kind == SOLID_CYLINDER && fabsf(local.z) < END_COSINE)) {
        return tn_vec(0, 0, 0);
    }
    const uint32_t axis = solid->kind == SOLID_BOX ? greatest_axis(tn_vec_abs(local)) : 2;
    return tn_scale(*axis_of(axes, axis), copysignf(1, component_of(&local, axis)));
}

static void box_face(const convex_solid *box, tn_vec3 local, solid_feature *face)
{
    const matrix *axes = &box->frame.axes;
    const uint32_t axis = greatest_axis(tn_vec_abs(local));
    const uint32_t next = 1u << axis & 3, last = 1u << next & 3;
    const float side = copysignf(1, component_of(&local, axis));
    face->normal = tn_scale(*axis_of(axes, axis), side);
    const tn_vec3 middle =
        tn_add_scaled(box->frame.origin, face->normal, component_of(&box->half, axis));
    const tn_vec3 u = tn_scale(*axis_of(axes, next), component_of(&box->half, next));
    const tn_vec3 v = tn_scale(*axis_of(axes, last), side * component_of(&box->half, last));
    face->corners[0] = tn_add(middle, tn_add(u, v));
    face->corners[1] = tn_sub(middle, tn_sub(u, v));
    face->corners[2] = tn_sub(middle, tn_add(u, v));
    face->corners[3] = tn_add(middle, tn_sub(u, v));
    face->count = 4;
}

/* The corners start at the support point, which thinning then keeps. */
static void hull_face(const convex_solid *solid, tn_vec3 local, uint32_t vertex,
                      solid_feature *face)
{
    const tn_convex *convex = &solid->hull->convex;
    const uint32_t index = polytope_leading_face(solid->hull, vertex, local);
    const uint32_t *corners = convex->indices + convex->faces[index].first;
    const uint32_t count = convex->faces[index].count;
    const uint32_t stride = (count + FACE_CORNERS - 1) / FACE_CORNERS;
    uint32_t first = 0;
    while (stride > 1 && first + 1 < count && corners[first] != vertex) {
        first++;
    }
    face->normal = matrix_apply(&solid->frame.axes, convex->planes[index].normal);
    face->count = 0;
    for (uint32_t i = first; i < first + count; i += stride) {
        face->corners[face->count++] =
            frame_apply(&solid->frame, convex->vertices[corners[i < count ? i : i - count]]);
    }
}

/* A line of its side, or a polygon in its end, with a corner at the support point. Two
 * more lie close by, since that point runs along the rim as a tilted cylinder wobbles. */
/* An end that lies about flat has corners that stay where they are. Were they to follow its lowest
 * point, which then races round the rim, it would never come to rest. */
static void flat_end(const convex_solid *solid, tn_vec3 axis, solid_feature *feature)
{
    static const float cosines[] = {1, 0.92387953f, 0.70710678f, 0.38268343f, 0};
    const tn_vec3 end = tn_add_scaled(solid->frame.origin, axis, solid->half.z);
    const tn_vec3 u = tn_scale(solid->frame.axes.x, solid->half.x), v = tn_cross(axis, u);
    for (uint32_t i = 0; i < 4; i++) {
        const tn_vec3 out = tn_add_scaled(tn_scale(u, cosines[i]), v, cosines[4 - i]);
        const tn_vec3 on = tn_add_scaled(tn_scale(v, cosines[i]), u, -cosines[4 - i]);
        feature->corners[i] = tn_add(end, out);
        feature->corners[i + 4] = tn_add(end, on);
        feature->corners[i + 8] = tn_sub(end, out);
        feature->corners[i + 12] = tn_sub(end, on);
    }
    feature->normal = axis;
    feature->count = 16;
}

static void cylinder_feature(const convex_solid *solid, tn_vec3 local, solid_feature *feature)
{
    static const tn_sincos upper_half[END_CORNERS / 2 + 1] = {
        {.cos = 1},
        {.sin = 0.10452846f, .cos = 0.9945219f},
        {.sin = 0.5f, .cos = 0.8660254f},
        {.sin = 0.8660254f, .cos = 0.5f},
        {.sin = 1},
        {.sin = 0.8660254f, .cos = -0.5f},
        {.sin = 0.5f, .cos = -0.8660254f},
        {.cos = -1}};
    const frame *placed = &solid->frame;
    const float across = sqrtf(local.x * local.x + local.y * local.y);
    const tn_vec3 axis = tn_scale(placed->axes.z, copysignf(1, local.z));
    if (across <= tn_min(FLAT_SINE, FLAT_LIFT * solid->half.z / solid->half.x)) {
        flat_end(solid, axis, feature);
        return;
    }
    const tn_vec3 outward = tn_vec(local.x / across, local.y / across, 0);
    const tn_vec3 u = tn_scale(matrix_apply(&placed->axes, outward), solid->half.x);
    const tn_vec3 end = tn_add_scaled(placed->origin, axis, solid->half.z);
    const tn_vec3 v = tn_cross(axis, u);
    if (fabsf(local.z) < END_COSINE) {
        const tn_vec3 chord = tn_add_scaled(end, u, upper_half[1].cos);
        feature->corners[0] = tn_add(end, u);
        feature->corners[1] = tn_add_scaled(feature->corners[0], axis, -2 * solid->half.z);
        feature->corners[2] = tn_add_scaled(chord, v, upper_half[1].sin);
        feature->corners[3] = tn_add_scaled(chord, v, -upper_half[1].sin);
        feature->count = fabsf(local.z) < LYING_COSINE ? 2 : 4;
        return;
    }
    for (uint32_t i = 0; i < END_CORNERS; i++) {
        const bool is_upper = i <= END_CORNERS / 2;
        const tn_sincos turn = upper_half[is_upper ? i : END_CORNERS - i];
        feature->corners[i] =
            tn_add_scaled(tn_add_scaled(end, u, turn.cos), v, is_upper ? turn.sin : -turn.sin);
    }
    feature->normal = axis;
    feature->count = END_CORNERS;
}

void solid_leading_feature(const convex_solid *solid, tn_vec3 direction, uint32_t vertex,
                           solid_feature *feature)
{
    const frame *placed = &solid->frame;
    const tn_vec3 local = matrix_unapply(&placed->axes, direction);
    feature->normal = tn_vec(0, 0, 0);
    switch (solid->kind) {
    case SOLID_ROUND:
        feature->corners[0] = tn_add_scaled(placed->origin, placed->axes.z, solid->half.z);
        feature->corners[1] = tn_add_scaled(placed->origin, placed->axes.z, -solid->half.z);
        feature->count = solid->half.z > 0 ? 2 : 1;
        break;
    case SOLID_BOX:
        box_face(solid, local, feature);
        break;
    case SOLID_HULL:
        hull_face(solid, local, vertex, feature);
        break;
    case SOLID_CYLINDER:
        cylinder_feature(solid, local, feature);
        break;
    default:
        feature->normal = tn_scale(placed->axes.z, local.z < 0 ? -1.0f : 1.0f);
        feature->corners[0] = placed->origin;
        feature->corners[local.z < 0 ? 2 : 1] = tn_add(placed->origin, placed->axes.x);
        feature->corners[local.z < 0 ? 1 : 2] = tn_add(placed->origin, placed->axes.y);
        feature->count = 3;
    }
}

/* Of a hull or a cylinder. */
static inline tn_plane highest_local_plane(const convex_solid *solid, tn_vec3 at)
{
    const tn_vec3 half = solid->half;
    if (solid->kind == SOLID_HULL) {
        const tn_convex *convex = &solid->hull->convex;
        uint32_t best = 0;
        float highest = -INFINITY;
        for (uint32_t i = 0; i < convex->face_count; i++) {
            const float height = height_above(convex->planes[i], at);
            best = height > highest ? i : best;
            highest = tn_max(height, highest);
        }
        return convex->planes[best];
    }
    const float across = sqrtf(at.x * at.x + at.y * at.y);
    return across > 0 && across - half.x > fabsf(at.z) - half.z
               ? (tn_plane){{at.x / across, at.y / across, 0}, half.x}
               : (tn_plane){{0, 0, copysignf(1, at.z)}, half.z};
}

tn_plane solid_search_planes(const convex_solid *solid, tn_vec3 point)
{
    const frame *placed = &solid->frame;
    const tn_plane local = highest_local_plane(solid, frame_unapply(placed, point));
    const tn_vec3 normal = matrix_apply(&placed->axes, local.normal);
    return (tn_plane){normal, local.offset + tn_dot(normal, placed->origin)};
}

bool solid_planes_contain(const convex_solid *solid, tn_vec3 point, float tolerance)
{
    const tn_vec3 at = frame_unapply(&solid->frame, point);
    return height_above(highest_local_plane(solid, at), at) <= tolerance;
}
