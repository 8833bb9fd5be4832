/* Many parts' patches as a few manifolds: one for each direction, with the four points that span
 * them all. A crate on a thousand triangles then costs the solver what it would on one. */
#include "parts.h"

#define SAME_NORMAL 0.999f /* the cosine of two and a half degrees */
#define ANY_NORMAL 0.7f    /* the same once there is no room for another manifold */
#define RISE_SLOPS 0.2f /* how deep a slider may run into a slope that was merged with the flat */

/* MOST_PATCHES if there is none for it. */
static uint32_t home_of(patch_merger *merger, const contact_patch *patch,
                        const part_candidate *candidate)
{
    const contact_range *range = &merger->scratch->moving.items[candidate->moving].range;
    uint32_t best = MOST_PATCHES;
    float most = merger->count < MOST_PATCHES ? SAME_NORMAL : ANY_NORMAL;
    for (uint32_t i = 0; i < merger->count; i++) {
        const float agreement = tn_dot(merger->patches[i].normal, patch->normal);
        const float rise = tn_dot(tn_sub(merger->patches[i].normal, patch->normal), range->motion);
        if (agreement > most &&
            (merger->count == MOST_PATCHES ||
             (rise < RISE_SLOPS * range->slop &&
              (!merger->are_alike ||
               merger->are_alike(merger->context, merger->origins[i],
                                 origin_of(merger->scratch, candidate), patch->normal))))) {
            best = i;
            most = agreement;
        }
    }
    if (best == MOST_PATCHES && merger->count < MOST_PATCHES) {
        best = merger->count++;
        merger->patches[best] = *patch;
        merger->patches[best].count = 0;
        merger->origins[best] = origin_of(merger->scratch, candidate);
    }
    return best;
}

void merge_patch(patch_merger *merger, const contact_patch *patch, const part_candidate *candidate)
{
    part_scratch *scratch = merger->scratch;
    scratch->points.count = merger->count > 0 ? scratch->points.count : 0;
    merger->failed |=
        !ARRAY_RESERVE(merger->host, &scratch->points, scratch->points.count + PATCH_POINTS);
    const uint32_t index =
        patch->count > 0 && !merger->failed ? home_of(merger, patch, candidate) : MOST_PATCHES;
    if (index == MOST_PATCHES) {
        return;
    }
    /* As they would be had their solid been moved as far ahead as the first. */
    contact_patch *home = &merger->patches[index];
    const tn_vec3 further = tn_sub(home->advance, patch->advance);
    const float opened =
        tn_dot(home->normal, home->advance) - tn_dot(patch->normal, patch->advance);
    for (uint32_t i = 0; i < patch->count; i++) {
        const patch_point point = patch->points[i];
        scratch->points.items[scratch->points.count++] =
            (merged_point){{tn_add(point.at, further), point.separation + opened}, index};
    }
    home->count += patch->count;
}

void finish_merging(patch_merger *merger, const contact_range *range)
{
    part_scratch *scratch = merger->scratch;
    if (merger->count == 0 ||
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
