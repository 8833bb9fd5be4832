/* One convex thing in its place: a shape, a world's piece or a triangle. It is a core with a radius
 * around it, and collision knows it by its support points and its faces. */
#ifndef COMMON_SHAPE_SOLID_H
#define COMMON_SHAPE_SOLID_H

#include "common/math/frame.h"
#include "polytope.h"

typedef enum solid_kind {
    SOLID_ROUND, /* a segment along z: a capsule or a sphere */
    SOLID_BOX,
    SOLID_HULL,
    SOLID_CYLINDER, /* along z; half.x and half.y are its radius */
    SOLID_TRIANGLE, /* its frame is its first corner, the two sides from there and its normal */
} solid_kind;

typedef struct convex_solid {
    frame frame;
    tn_vec3 half;
    float radius;
    solid_kind kind;
    const polytope *hull;
} convex_solid;

/* Faces with more corners are thinned out. */
#define FACE_CORNERS 32u

/* A face, or for want of one an edge or a point of the core. */
typedef struct solid_feature {
    tn_vec3 normal; /* of a face */
    uint32_t count;
    tn_vec3 corners[FACE_CORNERS]; /* counter-clockwise about the normal */
} solid_feature;

static inline tn_vec3 solid_vertex(const convex_solid *solid, uint32_t vertex)
{
    const frame *placed = &solid->frame;
    if (solid->kind == SOLID_HULL) {
        const tn_convex *convex = &solid->hull->convex;
        return frame_apply(placed, convex->vertices[vertex < convex->vertex_count ? vertex : 0]);
    }
    if (solid->kind == SOLID_TRIANGLE) {
        return vertex == 0 ? placed->origin
                           : tn_add(placed->origin, vertex == 1 ? placed->axes.x : placed->axes.y);
    }
    const tn_vec3 half = solid->half;
    return frame_apply(placed, tn_vec(half.x * ((float)(vertex & 1) * 2 - 1),
                                      half.y * ((float)(vertex & 2) - 1),
                                      half.z * ((float)(vertex & 4) / 2 - 1)));
}

/* The support point: the point of the core that is furthest in a direction. `vertex` says where to
 * start looking, and gets the point's number, except on a cylinder. */
static inline __attribute__((always_inline)) tn_vec3
solid_support(const convex_solid *solid, tn_vec3 direction, uint32_t *vertex)
{
    const tn_vec3 local = matrix_unapply(&solid->frame.axes, direction);
    const tn_vec3 half = solid->half;
    switch (solid->kind) {
    case SOLID_HULL:
        *vertex = polytope_support(solid->hull, local, *vertex);
        return frame_apply(&solid->frame, solid->hull->convex.vertices[*vertex]);
    case SOLID_TRIANGLE:
        *vertex = local.y > tn_max(local.x, 0) ? 2 : local.x > 0;
        return solid_vertex(solid, *vertex);
    case SOLID_CYLINDER: {
        const float across = sqrtf(local.x * local.x + local.y * local.y);
        const float out = across > 1e-12f ? half.x / across : 0;
        return frame_apply(&solid->frame,
                           tn_vec(local.x * out, local.y * out, copysignf(half.z, local.z)));
    }
    default:
        *vertex =
            (signbit(local.x) ? 0 : 1u) | (signbit(local.y) ? 0 : 2u) | (signbit(local.z) ? 0 : 4u);
        return frame_apply(&solid->frame,
                           tn_vec(copysignf(half.x, local.x), copysignf(half.y, local.y),
                                  copysignf(half.z, local.z)));
    }
}

/* How far it reaches along a unit direction, radius included. */
static inline float solid_extent(const convex_solid *solid, tn_vec3 direction)
{
    if (solid->kind <= SOLID_BOX) {
        return tn_dot(direction, solid->frame.origin) + solid->radius +
               tn_dot(tn_vec_abs(matrix_unapply(&solid->frame.axes, direction)), solid->half);
    }
    if (solid->kind == SOLID_TRIANGLE) {
        const matrix *sides = &solid->frame.axes;
        return tn_dot(direction, solid->frame.origin) + solid->radius +
               tn_max(tn_max(tn_dot(direction, sides->x), tn_dot(direction, sides->y)), 0);
    }
    uint32_t vertex = 0;
    return tn_dot(direction, solid_support(solid, direction, &vertex)) + solid->radius;
}

/* The gap between two solids along a unit normal that points out of the second. */
static inline float solids_gap_along(const convex_solid *a, const convex_solid *b, tn_vec3 normal)
{
    return -solid_extent(a, tn_negate(normal)) - solid_extent(b, normal);
}

/* A point well inside it. */
static inline tn_vec3 solid_core(const convex_solid *solid)
{
    const frame *placed = &solid->frame;
    if (solid->kind == SOLID_TRIANGLE) {
        return tn_add_scaled(placed->origin, tn_add(placed->axes.x, placed->axes.y), 1.0f / 3);
    }
    return solid->kind == SOLID_HULL ? frame_apply(placed, solid->hull->core) : placed->origin;
}

/* The radius of a ball about that point that fits into it. */
float solid_thickness(const convex_solid *solid);

/* How far its surface can advance when it turns about that point by a radian. */
float solid_swing(const convex_solid *solid);

/* The same for a given turn, which for a round hull is much less. */
float solid_swing_by(const convex_solid *solid, tn_vec3 turn);

/* From a point to its furthest one, radius included. */
float solid_reach(const convex_solid *solid, tn_vec3 from);

tn_bounds solid_bounds(const convex_solid *solid);

/* The normal of the face that looks most nearly in a unit direction; zero for a round solid or the
 * side of a cylinder. `vertex` is that of its support point. */
tn_vec3 solid_leading_normal(const convex_solid *solid, tn_vec3 direction, uint32_t vertex);

/* That face. A triangle has one on each side. */
void solid_leading_feature(const convex_solid *solid, tn_vec3 direction, uint32_t vertex,
                           solid_feature *feature);

/* The same, where `start` only says where to look for the support point. */
static inline void solid_feature_toward(const convex_solid *solid, tn_vec3 direction,
                                        uint32_t start, solid_feature *feature)
{
    if (solid->kind == SOLID_HULL) {
        start = polytope_support(solid->hull, matrix_unapply(&solid->frame.axes, direction), start);
    }
    solid_leading_feature(solid, direction, start, feature);
}

/* The next two for a hull or a cylinder. */
tn_plane solid_search_planes(const convex_solid *solid, tn_vec3 point);
bool solid_planes_contain(const convex_solid *solid, tn_vec3 point, float tolerance);

/* The plane of the face that a point is highest above. Not for a round solid. */
static inline __attribute__((always_inline)) tn_plane solid_highest_plane(const convex_solid *solid,
                                                                          tn_vec3 point)
{
    const frame *placed = &solid->frame;
    if (solid->kind == SOLID_TRIANGLE) {
        return (tn_plane){placed->axes.z, tn_dot(placed->axes.z, placed->origin)};
    }
    if (solid->kind == SOLID_HULL || solid->kind == SOLID_CYLINDER) {
        return solid_search_planes(solid, point);
    }
    const tn_vec3 at = frame_unapply(placed, point);
    const uint32_t axis = greatest_axis(tn_sub(tn_vec_abs(at), solid->half));
    const tn_vec3 normal =
        tn_scale(*axis_of(&placed->axes, axis), copysignf(1, component_of(&at, axis)));
    return (tn_plane){normal, component_of(&solid->half, axis) + tn_dot(normal, placed->origin)};
}

/* `beyond` is a distance from a side, times its length. */
static inline bool is_within_side(float beyond, tn_vec3 side, float tolerance)
{
    return beyond * fabsf(beyond) <= tolerance * fabsf(tolerance) * length_squared(side);
}

/* Whether a point is inside it or within `tolerance` of it, which may be negative. A
 * point off a triangle's plane counts by its shadow. */
static inline __attribute__((always_inline)) bool solid_contains(const convex_solid *solid,
                                                                 tn_vec3 point, float tolerance)
{
    const frame *placed = &solid->frame;
    if (solid->kind == SOLID_HULL || solid->kind == SOLID_CYLINDER) {
        return solid_planes_contain(solid, point, tolerance);
    }
    if (solid->kind != SOLID_TRIANGLE) {
        const tn_vec3 out = tn_sub(tn_vec_abs(frame_unapply(placed, point)), solid->half);
        return tn_max(tn_max(out.x, out.y), out.z) <= tolerance;
    }
    const tn_vec3 at = tn_sub(point, placed->origin);
    const tn_vec3 around = tn_cross(at, placed->axes.z);
    const tn_vec3 first = placed->axes.x, last = placed->axes.y, far = tn_sub(last, first);
    return is_within_side(-tn_dot(first, around), first, tolerance) &&
           is_within_side(tn_dot(last, around), last, tolerance) &&
           is_within_side(-tn_dot(far, tn_cross(tn_sub(at, first), placed->axes.z)), far,
                          tolerance);
}

#endif
