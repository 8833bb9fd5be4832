/* One solid's support points, for a direction in each lane. */
#ifndef RIGID_SUPPORT_LANES_H
#define RIGID_SUPPORT_LANES_H

#include "triangle_lanes.h"

#define FEW_VERTICES 16u     /* of a hull: all are tried, and none is climbed to */
#define ROUNDING_SHARE 1e-5f /* of its reach: vertices that lead by less are level */

INLINE wide3 turned_back(const matrix *axes, wide3 v)
{
    return (wide3){along(v, axes->x), along(v, axes->y), along(v, axes->z)};
}

INLINE wide3 placed_in(const frame *placed, wide3 v)
{
    const matrix *axes = &placed->axes;
    return add3(add3(add3(scale3(splat3(axes->x), v.x), scale3(splat3(axes->y), v.y)),
                     scale3(splat3(axes->z), v.z)),
                splat3(placed->origin));
}

INLINE wide with_sign_of(float size, wide sign)
{
    return (wide)((wide_mask)wide_splat(size) | ((wide_mask)sign & INT32_MIN));
}

INLINE wide3 furthest_of(const tn_vec3 *points, uint32_t count, wide3 direction)
{
    wide3 best = splat3(points[0]);
    wide most = along(direction, points[0]);
    for (uint32_t i = 1; i < count; i++) {
        const wide distance = along(direction, points[i]);
        best = select3(distance > most, splat3(points[i]), best);
        most = wide_max(distance, most);
    }
    return best;
}

/* Neighbouring triangles mostly have the same support point, which is quicker to check than to
 * find. A tie is climbed again, so that no lane depends on those beside it. */
static inline wide3 climb_together(const polytope *hull, wide3 direction, uint32_t lanes)
{
    const tn_vec3 *vertices = hull->convex.vertices;
    wide3 best = direction;
    while (lanes) {
        const uint32_t first = (uint32_t)__builtin_ctz(lanes);
        const uint32_t vertex = polytope_support(hull, lane_of(&direction, first), 0);
        wide rival = wide_splat(-INFINITY);
        for (uint32_t i = hull->first_edge[vertex]; i < hull->first_edge[vertex + 1]; i++) {
            rival = wide_max(along(direction, vertices[hull->edges[i].to]), rival);
        }
        const uint32_t found =
            (wide_bits(along(direction, vertices[vertex]) > rival + ROUNDING_SHARE * hull->reach) |
             1u << first) &
            lanes;
        best = select3(wide_mask_of(found), splat3(vertices[vertex]), best);
        lanes &= ~found;
    }
    return best;
}

/* As solid_support, for the lanes that are wanted. */
INLINE wide3 support_points(const convex_solid *solid, wide3 direction, uint32_t lanes)
{
    const frame *placed = &solid->frame;
    const tn_vec3 half = solid->half;
    if (solid->kind == SOLID_ROUND) {
        return add3(
            splat3(placed->origin),
            scale3(splat3(placed->axes.z), with_sign_of(half.z, along(direction, placed->axes.z))));
    }
    if (solid->kind == SOLID_TRIANGLE) {
        const tn_vec3 corners[] = {solid_vertex(solid, 0), solid_vertex(solid, 1),
                                   solid_vertex(solid, 2)};
        return furthest_of(corners, 3, direction);
    }
    const wide3 own = turned_back(&placed->axes, direction);
    if (solid->kind == SOLID_HULL) {
        const tn_convex *convex = &solid->hull->convex;
        return placed_in(placed, convex->vertex_count <= FEW_VERTICES
                                     ? furthest_of(convex->vertices, convex->vertex_count, own)
                                     : climb_together(solid->hull, own, lanes));
    }
    wide3 point = {with_sign_of(half.x, own.x), with_sign_of(half.y, own.y),
                   with_sign_of(half.z, own.z)};
    if (solid->kind == SOLID_CYLINDER) {
        const wide across = wide_sqrt(own.x * own.x + own.y * own.y);
        const wide out = wide_where(across > 1e-12f, half.x / across);
        point = (wide3){own.x * out, own.y * out, point.z};
    }
    return placed_in(placed, point);
}

#endif
