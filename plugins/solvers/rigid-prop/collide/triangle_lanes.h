/* A triangle in each lane, and what one moving solid makes of them. */
#ifndef RIGID_TRIANGLE_LANES_H
#define RIGID_TRIANGLE_LANES_H

#include "../lanes/lanes.h"
#include "parts.h"

#define LANE_BITS ((1u << LANES) - 1)

typedef struct triangle_lanes {
    wide3 corner, sides[2], normal;
} triangle_lanes;

INLINE wide3 load_vectors(const batch_vectors *from, uint32_t lane)
{
    return (wide3){wide_load(from->x + lane), wide_load(from->y + lane), wide_load(from->z + lane)};
}

INLINE void store_vectors(batch_vectors *to, uint32_t lane, wide3 v)
{
    wide_store(to->x + lane, v.x);
    wide_store(to->y + lane, v.y);
    wide_store(to->z + lane, v.z);
}

INLINE triangle_lanes triangles_in(const triangle_batch *batch, uint32_t lane)
{
    return (triangle_lanes){
        load_vectors(&batch->corner, lane),
        {load_vectors(&batch->sides[0], lane), load_vectors(&batch->sides[1], lane)},
        load_vectors(&batch->normal, lane)};
}

INLINE wide along(wide3 v, tn_vec3 direction)
{
    return v.x * direction.x + v.y * direction.y + v.z * direction.z;
}

/* As range_along and contact_rank. */
INLINE wide ranges_along(const contact_range *range, wide3 normal)
{
    return range->margin + wide_max(-along(normal, range->motion), (wide){0});
}

INLINE wide contact_ranks(const contact_range *range, float travel, wide3 normal, wide gap)
{
    const wide closing = -along(normal, range->motion);
    return wide_select(gap <= range->slop, gap,
                       wide_select(closing > gap, travel * gap / closing, gap + travel));
}

/* `beyond` is a distance from a side, times its length. */
INLINE wide_mask are_within_sides(wide beyond, wide3 side, wide squared_tolerance)
{
    return beyond * wide_abs(beyond) <= squared_tolerance * dot3(side, side);
}

/* Whether a point's shadow is on the triangle or within a tolerance of each side. The point is
 * measured from the corner. */
INLINE wide_mask shadows_fall_on(const triangle_lanes *triangles, wide3 point, wide tolerance)
{
    const wide3 first = triangles->sides[0], last = triangles->sides[1], far = sub3(last, first);
    const wide3 around = cross3(point, triangles->normal);
    const wide squared = tolerance * tolerance;
    return are_within_sides(-dot3(first, around), first, squared) &
           are_within_sides(dot3(last, around), last, squared) &
           are_within_sides(-dot3(far, cross3(sub3(point, first), triangles->normal)), far,
                            squared);
}

/* The shortest way from each triangle to the core of a sphere or a capsule. */
typedef struct core_ways {
    wide3 way;
    wide squared; /* its length; 0 where the core passes through */
    wide3 end;    /* on the core */
} core_ways;

INLINE wide within_unit(wide share)
{
    return wide_max(wide_min(share, wide_splat(1)), (wide){0});
}

/* The segment runs along `u`, and its start is `w` from that of the edge `v`. A ratio that is no
 * number, as for a sphere, becomes 1, which does as well as any. */
INLINE void try_edge(tn_vec3 u, float per_uu, wide3 v, wide3 w, core_ways *best, wide *share)
{
    const wide vv = dot3(v, v), uv = along(v, u), uw = along(w, u), vw = dot3(v, w);
    const wide guess = within_unit((uv * vw - vv * uw) / (length_squared(u) * vv - uv * uv));
    const wide on_edge = within_unit((vw + uv * guess) / vv);
    const wide on_core = within_unit((uv * on_edge - uw) * per_uu);
    const wide3 way = sub3(add3(w, scale3(splat3(u), on_core)), scale3(v, on_edge));
    const wide squared = dot3(way, way);
    const wide_mask is_nearer = squared < best->squared;
    best->way = select3(is_nearer, way, best->way);
    best->squared = wide_min(squared, best->squared);
    *share = wide_select(is_nearer, on_core, *share);
}

/* As segment_triangle_gap, for a round solid whose middle is at `origin`. */
INLINE core_ways ways_to_core(const triangle_lanes *triangles, const convex_solid *round,
                              tn_vec3 origin)
{
    const tn_vec3 u = tn_scale(round->frame.axes.z, 2 * round->half.z);
    const wide3 first = splat3(tn_add_scaled(origin, u, -0.5f));
    const wide3 start = sub3(first, triangles->corner);
    const float per_uu = round->half.z > 0 ? 1 / length_squared(u) : 0;
    core_ways best = {.squared = wide_splat(INFINITY)};
    wide share = {0};
    try_edge(u, per_uu, triangles->sides[0], start, &best, &share);
    try_edge(u, per_uu, triangles->sides[1], start, &best, &share);
    try_edge(u, per_uu, sub3(triangles->sides[1], triangles->sides[0]),
             sub3(start, triangles->sides[0]), &best, &share);

    const wide from = dot3(triangles->normal, start), to = from + along(triangles->normal, u);
    const wide_mask crosses = from * to < 0, is_to_lower = wide_abs(to) < wide_abs(from);
    const wide lowest =
        wide_select(crosses, from / (from - to), wide_where(is_to_lower, wide_splat(1)));
    const wide height = wide_where(~crosses, wide_select(is_to_lower, to, from));
    const wide_mask is_over =
        shadows_fall_on(triangles, add3(start, scale3(splat3(u), lowest)), (wide){0});
    return (core_ways){select3(is_over, scale3(triangles->normal, height), best.way),
                       wide_select(is_over, height * height, best.squared),
                       add3(first, scale3(splat3(u), wide_select(is_over, lowest, share)))};
}

ground_search WIDE(search_ground);
triangle_burial WIDE(bury_triangles);

#endif
