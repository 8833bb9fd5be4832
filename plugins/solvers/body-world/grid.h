/* Finds the bounds that overlap some bounds, in a time that does not grow with their number: a
 * hierarchical hash grid, after Mirtich. Each is stored once, by its lowest corner, in the finest
 * tier whose cells are as large as it is. */
#ifndef BODY_WORLD_GRID_H
#define BODY_WORLD_GRID_H

#include <tenon/vector.h>

#include "common/base/array.h"

enum {
    GRID_TIERS = 8
};

typedef struct grid_entry {
    tn_bounds bounds;
    uint64_t cell; /* 0 while it is not stored */
    uint32_t next; /* in its bucket: a slot plus one, or 0 */
} grid_entry;

/* Zeroed but for `metre`, it is empty. */
typedef struct grid {
    float metre;
    ARRAY(grid_entry) entries; /* by slot */
    ARRAY(uint32_t) buckets;   /* a power of two of them */
    uint32_t counts[GRID_TIERS];
    tn_vec3 largest[GRID_TIERS]; /* the sizes of all that a tier has held since it was empty */
} grid;

/* As tn_bounds_overlap, with one branch in place of six that no processor can predict. */
static inline bool bounds_meet(tn_bounds a, tn_bounds b)
{
    const tn_vec3 gaps = tn_vec_max(tn_sub(a.min, b.max), tn_sub(b.min, a.max));
    return tn_max(gaps.x, tn_max(gaps.y, gaps.z)) <= 0;
}

/* After this, storing a slot below the count cannot fail. */
bool grid_reserve(const tn_host *host, grid *cells, uint32_t slot_count);

void grid_insert(grid *cells, uint32_t slot, tn_bounds bounds);
void grid_remove(grid *cells, uint32_t slot);

/* Writes the slots in no promised order, and returns how many. There must be room for every slot.
 */
uint32_t grid_search(const grid *cells, tn_bounds bounds, uint32_t *slots);

#endif
