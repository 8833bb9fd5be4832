/* Many parts' patches as a few manifolds: one for each direction, with the four points that span
 * them all. A crate on a thousand triangles then costs the solver what it would on one. */
#include "parts.h"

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
    for (uint32_t i = 0; i < merger->count; i++) {
        contact_patch *patch = &merger->patches[i];
        patch_take_points(patch, scratch->sorted.items + ends[i] - patch->count, patch->count,
                          range);
    }
}
