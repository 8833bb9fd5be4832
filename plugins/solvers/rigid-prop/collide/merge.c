/* Many parts' patches as a few manifolds: one for each direction, with the four points that span
 * them all. A crate on a thousand triangles then costs the solver what it would on one. */
#include "parts.h"

#define HUMP_SLOPS 0.5f
#define ANY_NORMAL 0.7f /* in place of SAME_NORMAL, once there is no room for another manifold */

uint32_t merge_home(patch_merger *merger, const contact_patch *patch, const contact_range *range,
                    const part_origin *origin)
{
    uint32_t best = NO_HOME;
    float most = merger->count < MOST_PATCHES ? SAME_NORMAL : ANY_NORMAL;
    for (uint32_t i = 0; i < merger->count; i++) {
        const float agreement = tn_dot(merger->patches[i].normal, patch->normal);
        const float rise = tn_dot(tn_sub(merger->patches[i].normal, patch->normal), range->motion);
        if (agreement > most &&
            (merger->count == MOST_PATCHES ||
             (rise < RISE_SLOPS * range->slop &&
              (!merger->are_alike ||
               merger->are_alike(merger->context, merger->origins[i], *origin, patch->normal))))) {
            best = i;
            most = agreement;
        }
    }
    if (best == NO_HOME && merger->count < MOST_PATCHES) {
        best = merger->count++;
        merger->patches[best] = *patch;
        merger->patches[best].count = 0;
        merger->origins[best] = *origin;
    }
    return best;
}

void merge_points(patch_merger *merger, uint32_t home, const contact_patch *patch,
                  const patch_point *points, uint32_t count)
{
    part_scratch *scratch = merger->scratch;
    merger->failed |= !ARRAY_RESERVE(merger->host, &scratch->points, scratch->points.count + count);
    if (home == NO_HOME || merger->failed) {
        return;
    }
    /* As they would be had their solid been moved as far ahead as the first. */
    contact_patch *merged = &merger->patches[home];
    quad further = quad_from(tn_sub(merged->advance, patch->advance));
    further[3] = tn_dot(merged->normal, merged->advance) - tn_dot(patch->normal, patch->advance);
    merged_point *added = scratch->points.items + scratch->points.count;
    for (uint32_t i = 0; i < count; i++) {
        quad point;
        memcpy(&point, &points[i], sizeof point);
        point += further;
        memcpy(&added[i].point, &point, sizeof point);
        added[i].patch = home;
    }
    scratch->points.count += count;
    merged->count += count;
}

void merge_patch(patch_merger *merger, const contact_patch *patch, const part_candidate *candidate)
{
    if (patch->count > 0) {
        const contact_range *range = &merger->scratch->moving.items[candidate->moving].range;
        merge_points(merger, merge_home(merger, patch, range, &candidate->origin), patch,
                     patch->points, patch->count);
    }
}

/* Moves to the front the points that would be sunk in once a patch's first three bear. */
static uint32_t gather_humps(const contact_patch *patch, patch_point *points, uint32_t count,
                             float slop)
{
    const patch_point *own = patch->points;
    const tn_vec3 first = tn_sub(own[1].at, own[0].at), last = tn_sub(own[2].at, own[0].at);
    const float area = tn_dot(tn_cross(first, last), patch->normal);
    const tn_vec3 rise = tn_sub(tn_scale(last, own[1].separation - own[0].separation),
                                tn_scale(first, own[2].separation - own[0].separation));
    const tn_vec3 slope = tn_scale(tn_cross(rise, patch->normal), 1 / area);
    const float offset = tn_dot(slope, own[0].at) - own[0].separation + HUMP_SLOPS * slop;
    uint32_t humps = 0;
    for (uint32_t i = 0; i < count; i++) {
        const patch_point point = points[i];
        points[humps] = point;
        humps += point.separation < tn_dot(slope, point.at) - offset;
    }
    return humps;
}

/* What lands on curved ground could sink between four points, so the humps get a manifold too. */
static void bear_on_humps(patch_merger *merger, uint32_t index, patch_point *points, uint32_t count,
                          const contact_range *range)
{
    const contact_patch *patch = &merger->patches[index];
    if (count <= PATCH_POINTS || patch->count < 3 || merger->count == MOST_PATCHES ||
        -tn_dot(patch->normal, range->motion) < LANDING_SLOPS * range->slop) {
        return;
    }
    const uint32_t humps = gather_humps(patch, points, count, range->slop);
    if (humps > 0) {
        merger->origins[merger->count] = merger->origins[index];
        merger->patches[merger->count] = *patch;
        patch_take_points(&merger->patches[merger->count++], points, humps, range);
    }
}

void finish_merging(patch_merger *merger, const contact_range *range)
{
    part_scratch *scratch = merger->scratch;
    if (merger->count == 0 || merger->failed ||
        (merger->failed |= !ARRAY_RESERVE(merger->host, &scratch->sorted, scratch->points.count))) {
        return;
    }
    uint32_t ends[MOST_PATCHES];
    for (uint32_t i = 0, total = 0; i < merger->count; total += merger->patches[i++].count) {
        ends[i] = total;
    }
    for (uint32_t i = 0; i < scratch->points.count; i++) {
        const merged_point *merged = &scratch->points.items[i];
        scratch->sorted.items[ends[merged->patch]++] = merged->point;
    }
    for (uint32_t i = 0, merged = merger->count; i < merged; i++) {
        const uint32_t count = merger->patches[i].count;
        patch_point *points = scratch->sorted.items + ends[i] - count;
        patch_take_points(&merger->patches[i], points, count, range);
        bear_on_humps(merger, i, points, count, range);
    }
}
