/* Which triangles of the ground a moving solid may meet, and how soon. They are judged a batch at a
 * time, by their own planes and by the solid's fence. Compiled for each width. */
#include "sieve.h"

#include "support_lanes.h"

/* The solid is at least a gap from each triangle, along a normal that leaves the triangle. */
typedef struct gap_lanes {
    wide3 normal;
    wide gap;
} gap_lanes;

/* What the fence's planes say of each triangle. */
typedef struct fence_verdict {
    wide heights[FENCE_PLANES][3];
    wide_mask is_outside, has_corner_inside;
    gap_lanes widest;
} fence_verdict;

INLINE void hold_to_fence(const solid_fence *fence, const triangle_lanes *triangles,
                          fence_verdict *verdict)
{
    const wide3 corners[] = {triangles->corner, add3(triangles->corner, triangles->sides[0]),
                             add3(triangles->corner, triangles->sides[1])};
    const wide none = wide_splat(-INFINITY);
    wide highest[] = {none, none, none}, outside = none;
    gap_lanes widest = {.gap = none};
    for (uint32_t plane = 0; plane < fence->count; plane++) {
        wide *heights = verdict->heights[plane];
        for (uint32_t i = 0; i < 3; i++) {
            heights[i] = heights_over(fence, plane, corners[i]);
            highest[i] = wide_max(heights[i], highest[i]);
        }
        const wide lowest = wide_min(wide_min(heights[0], heights[1]), heights[2]);
        const wide gap = lowest + fence->reach[plane];
        const tn_vec3 outward = {fence->x[plane], fence->y[plane], fence->z[plane]};
        outside = wide_max(lowest, outside);
        widest.normal = select3(gap > widest.gap, splat3(outward), widest.normal);
        widest.gap = wide_max(gap, widest.gap);
    }
    verdict->is_outside = outside > 0;
    verdict->has_corner_inside = wide_min(wide_min(highest[0], highest[1]), highest[2]) <= 0;
    verdict->widest = (gap_lanes){scale3(widest.normal, wide_splat(-1)), widest.gap};
}

/* Each edge is clipped by all the planes (Cyrus and Beck). */
INLINE wide_mask edges_enter_fence(const fence_verdict *verdict, uint32_t plane_count)
{
    wide_mask enters = {0};
    for (uint32_t i = 0; i < 3; i++) {
        wide before = {0}, after = {0};
        for (uint32_t plane = 0; plane < plane_count; plane++) {
            const wide from = verdict->heights[plane][i], to = verdict->heights[plane][(i + 1) % 3];
            const wide share = from / (from - to);
            const wide_mask is_outside = (from > 0) & (to > 0);
            before = wide_max(wide_select(is_outside, wide_splat(2), wide_where(from > 0, share)),
                              before);
            after = wide_max(wide_where(~is_outside & (to > 0), 1 - share), after);
        }
        enters |= before + after <= 1;
    }
    return enters;
}

/* A box fits a cylinder badly, so the side that faces each triangle is tried too. */
INLINE void try_cylinder_side(const convex_solid *cylinder, const triangle_lanes *triangles,
                              gap_lanes *widest)
{
    const wide3 axis = splat3(cylinder->frame.axes.z);
    const wide3 inward = sub3(splat3(cylinder->frame.origin), triangles->corner);
    const wide3 middle =
        sub3(inward, scale3(add3(triangles->sides[0], triangles->sides[1]), wide_splat(1.0f / 3)));
    const wide3 across = cross3(cross3(axis, middle), axis);
    const wide3 normal = scale3(across, 1 / length3(across));
    const wide furthest = wide_max(
        wide_max(dot3(normal, triangles->sides[0]), dot3(normal, triangles->sides[1])), (wide){0});
    const wide gap = dot3(normal, inward) - furthest - cylinder->half.x;
    const wide_mask is_wider = gap > widest->gap;
    *widest = (gap_lanes){select3(is_wider, normal, widest->normal),
                          wide_select(is_wider, gap, widest->gap)};
}

INLINE gap_lanes gaps_from_core(const moving_part *moving, const triangle_lanes *triangles)
{
    const convex_solid *solid = &moving->solid;
    const core_ways ways = ways_to_core(triangles, solid, solid->frame.origin);
    const wide distance = wide_sqrt(ways.squared);
    const wide_mask has_normal = distance > moving->range.slop;
    return (gap_lanes){select3(has_normal, scale3(ways.way, 1 / distance), triangles->normal),
                       wide_select(has_normal, distance - solid->radius, wide_splat(-INFINITY))};
}

/* Gives the triangles their normals, toward the part if they have two sides. Returns which of them
 * hold it, and its middle's height over them.
 *
 * A triangle with one side holds only what has its middle in front of it. A moving triangle sinks
 * as far as its middle, so its body's counts too, and so does the side that it was last held on. */
INLINE wide_mask face_part(const candidate_search *search, triangle_lanes *triangles, wide *height)
{
    const set_encounter *encounter = search->encounter;
    const wide3 first = triangles->sides[0], last = triangles->sides[1];
    const wide3 across = cross3(first, last);
    const wide area = length3(across);
    const wide3 normal = over3(across, (wide3){area, area, area});
    const wide_mask has_area = area > 1e-18f;
    triangles->normal = normal;
    *height = dot3(normal, sub3(splat3(search->moving->core), triangles->corner));
    const wide_mask is_behind = *height < 0;
    if (encounter->two_sided) {
        triangles->sides[0] = select3(is_behind, last, first);
        triangles->sides[1] = select3(is_behind, first, last);
        triangles->normal = select3(is_behind, scale3(normal, wide_splat(-1)), normal);
        *height = wide_abs(*height);
        return has_area;
    }
    if (search->moving->solid.kind != SOLID_TRIANGLE) {
        return has_area & ~is_behind;
    }
    const wide least = wide_select(along(normal, encounter->way_out) > 0,
                                   wide_splat(-encounter->margin), wide_splat(encounter->slop));
    return has_area & ~((dot3(normal, triangles->corner) > 0) & (*height < least));
}

/* Whether a point of the part is over a face, or may come to be. */
INLINE wide_mask are_over_faces(const contact_range *range, const triangle_lanes *triangles,
                                wide3 point)
{
    const wide3 middle =
        add3(sub3(point, triangles->corner), splat3(tn_scale(range->motion, 0.5f)));
    const wide sideways = length3(cross3(splat3(range->motion), triangles->normal));
    return shadows_fall_on(triangles, middle, sideways / 2 + HIT_SLOPS * range->slop);
}

/* Returns which of some lanes may be met, and their ranks. */
INLINE uint32_t judge_triangles(candidate_search *search, triangle_lanes *triangles, uint32_t lanes,
                                wide *ranks, uint32_t *passed)
{
    const moving_part *moving = search->moving;
    const convex_solid *solid = &moving->solid;
    const contact_range *range = &moving->range;
    wide height;
    lanes &= wide_bits(face_part(search, triangles, &height));
    const wide3 lowest = support_points(solid, scale3(triangles->normal, wide_splat(-1)), lanes);
    const wide lowest_height = dot3(triangles->normal, sub3(lowest, triangles->corner));
    const wide gap = lowest_height - solid->radius;
    lanes &= wide_bits(gap <= ranges_along(range, triangles->normal));
    if (!lanes) {
        return 0;
    }
    const float travel = tn_length(range->motion);
    const wide_mask is_over = are_over_faces(range, triangles, lowest);
    const uint32_t beside = lanes & ~wide_bits(is_over);
    *ranks = contact_ranks(range, travel, triangles->normal, gap);
    *passed = beside & wide_bits(gap >= -range->slop);
    if (!beside) {
        return lanes;
    }
    gap_lanes side;
    if (solid->kind == SOLID_ROUND) {
        side = gaps_from_core(moving, triangles);
    } else {
        fence_verdict verdict;
        hold_to_fence(fence_of(search), triangles, &verdict);
        uint32_t missed = beside & ~wide_bits(verdict.has_corner_inside | verdict.is_outside);
        missed &= missed ? ~wide_bits(edges_enter_fence(&verdict, search->fence.count)) : 0;
        /* A part can be through a face though its lowest point is beside it. */
        const wide_mask is_through = (lowest_height < 0) & (height > lowest_height);
        if (missed & wide_bits(is_through)) {
            const wide3 inward = sub3(splat3(moving->core), lowest);
            const wide share = lowest_height / (lowest_height - height);
            missed &= ~wide_bits(
                is_through & are_over_faces(range, triangles, add3(lowest, scale3(inward, share))));
        }
        lanes &= ~(missed | (beside & wide_bits(verdict.is_outside)));
        side = verdict.widest;
        if (solid->kind == SOLID_CYLINDER) {
            try_cylinder_side(solid, triangles, &side);
        }
    }
    /* A corner of the ground is most often nearest to a side of the part. With a good rank it is
     * buried before its turn comes, and never collided. */
    const wide later =
        wide_select(side.gap > gap, contact_ranks(range, travel, side.normal, side.gap), *ranks);
    *ranks = wide_select(is_over, *ranks, later + (travel + range->slop));
    return lanes & ~(beside & wide_bits(side.gap > ranges_along(range, side.normal)));
}

void WIDE(sieve_batch)(candidate_search *search, gathered_triangles *gathered)
{
    part_scratch *scratch = search->scratch;
    const uint32_t count = gathered->count;
    gathered->count = 0;
    if (!ARRAY_RESERVE(search->host, &scratch->batches, scratch->batches.count + 1ull)) {
        search->failed = true;
        return;
    }
    triangle_batch *batch = &scratch->batches.items[scratch->batches.count];
    uint32_t near = batch->passed = 0;
    for (uint32_t lane = 0; lane < count; lane += LANES) {
        lane_places rows;
        for (uint32_t i = 0; i < LANES; i++) {
            rows.at[i] = (char *)gathered->rows[lane + i < count ? lane + i : lane];
        }
        triangle_lanes triangles;
        triangles.corner = sub3(gather(&rows, 0).xyz, splat3(search->encounter->origin));
        triangles.sides[0] = gather(&rows, sizeof(quad)).xyz;
        triangles.sides[1] = gather(&rows, 2 * sizeof(quad)).xyz;
        wide ranks = {0};
        const uint32_t lanes = ((1u << count) - 1) >> lane & LANE_BITS;
        uint32_t passed = 0;
        near |= judge_triangles(search, &triangles, lanes, &ranks, &passed) << lane;
        batch->passed |= passed << lane;
        store_vectors(&batch->corner, lane, triangles.corner);
        store_vectors(&batch->sides[0], lane, triangles.sides[0]);
        store_vectors(&batch->sides[1], lane, triangles.sides[1]);
        store_vectors(&batch->normal, lane, triangles.normal);
        wide_store(batch->ranks + lane, ranks);
    }
    if (near) {
        memcpy(batch->parts, gathered->parts, sizeof batch->parts);
        batch->moving = scratch->moving.count;
        batch->set = (uint32_t)(search->ground - search->encounter->ground.items);
        batch->near = near;
        scratch->batches.count++;
        scratch->triangle_count += (uint32_t)__builtin_popcount(near);
        search->is_wanted = true;
    }
}
