#include "grid.h"

static const float FINEST_CELL_METRES = 0.0625f;
/* Searches reach this much further, for rounding in a corner's distance from the far one. */
static const float ROUNDING_METRES = 0.03f;

enum {
    COORDINATE_BITS = 20,
    MIDDLE = 1 << (COORDINATE_BITS - 1),
};

typedef struct cell_address {
    uint32_t x, y, z;
} cell_address;

/* Each tier's cells are four times those of the last. */
static float cell_size(const grid *cells, uint32_t tier)
{
    return FINEST_CELL_METRES * cells->metre * (float)(1u << 2 * tier);
}

/* All that lies beyond the grid's edge shares its outermost cells. */
static uint32_t coordinate(float cells_from_origin)
{
    const float bounded = tn_clamp(cells_from_origin, -MIDDLE, MIDDLE - 1);
    const int32_t whole = (int32_t)bounded;
    return (uint32_t)(whole - ((float)whole > bounded) + MIDDLE);
}

static cell_address address_of(const grid *cells, uint32_t tier, tn_vec3 point)
{
    const tn_vec3 at = tn_scale(point, 1 / cell_size(cells, tier));
    return (cell_address){coordinate(at.x), coordinate(at.y), coordinate(at.z)};
}

static uint64_t cell_at(uint32_t tier, cell_address at)
{
    return (((uint64_t)(tier + 1) << COORDINATE_BITS | at.z) << COORDINATE_BITS | at.y)
               << COORDINATE_BITS |
           at.x;
}

/* The cells of a row have buckets side by side. */
static uint32_t *bucket_of(const grid *cells, uint64_t cell)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t row = (cell >> COORDINATE_BITS) * golden_ratio >> 32;
    return &cells->buckets.items[(row + cell) & (cells->buckets.count - 1)];
}

static void link_entry(grid *cells, uint32_t slot)
{
    uint32_t *bucket = bucket_of(cells, cells->entries.items[slot].cell);
    cells->entries.items[slot].next = *bucket;
    *bucket = slot + 1;
}

bool grid_reserve(const tn_host *host, grid *cells, uint32_t slot_count)
{
    uint64_t wanted = cells->buckets.count ? cells->buckets.count : 1;
    while (wanted < 2 * (uint64_t)slot_count) {
        wanted *= 2;
    }
    if (!ARRAY_RESERVE(host, &cells->entries, slot_count) ||
        !ARRAY_RESERVE(host, &cells->buckets, wanted)) {
        return false;
    }
    cells->entries.count = slot_count > cells->entries.count ? slot_count : cells->entries.count;
    if (wanted > cells->buckets.count) {
        cells->buckets.count = (uint32_t)wanted;
        memset(cells->buckets.items, 0, wanted * sizeof(uint32_t));
        for (uint32_t slot = 0; slot < cells->entries.count; slot++) {
            if (cells->entries.items[slot].cell) {
                link_entry(cells, slot);
            }
        }
    }
    return true;
}

void grid_insert(grid *cells, uint32_t slot, tn_bounds bounds)
{
    const tn_vec3 size = tn_sub(bounds.max, bounds.min);
    const float longest = tn_max(size.x, tn_max(size.y, size.z));
    uint32_t tier = 0;
    while (tier < GRID_TIERS - 1 && cell_size(cells, tier) < longest) {
        tier++;
    }
    cells->largest[tier] = cells->counts[tier]++ ? tn_vec_max(cells->largest[tier], size) : size;
    cells->entries.items[slot] =
        (grid_entry){bounds, cell_at(tier, address_of(cells, tier, bounds.min)), 0};
    link_entry(cells, slot);
}

void grid_remove(grid *cells, uint32_t slot)
{
    grid_entry *entry = &cells->entries.items[slot];
    uint32_t *link = bucket_of(cells, entry->cell);
    while (*link != slot + 1) {
        link = &cells->entries.items[*link - 1].next;
    }
    *link = entry->next;
    cells->counts[(entry->cell >> 3 * COORDINATE_BITS) - 1]--;
    entry->cell = 0;
}

static uint32_t search_cell(const grid *cells, uint64_t cell, tn_bounds bounds, uint32_t *slots)
{
    uint32_t count = 0;
    for (uint32_t link = *bucket_of(cells, cell); link;
         link = cells->entries.items[link - 1].next) {
        const grid_entry *entry = &cells->entries.items[link - 1];
        if (bounds_meet(entry->bounds, bounds) && entry->cell == cell) {
            slots[count++] = link - 1;
        }
    }
    return count;
}

static uint32_t search_all(const grid *cells, tn_bounds bounds, uint32_t *slots)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < cells->entries.count; slot++) {
        if (cells->entries.items[slot].cell &&
            bounds_meet(cells->entries.items[slot].bounds, bounds)) {
            slots[count++] = slot;
        }
    }
    return count;
}

uint32_t grid_search(const grid *cells, tn_bounds bounds, uint32_t *slots)
{
    const tn_vec3 reach = tn_bounds_grow(bounds, ROUNDING_METRES * cells->metre).min;
    uint32_t count = 0;
    for (uint32_t tier = 0; tier < GRID_TIERS; tier++) {
        if (cells->counts[tier] == 0) {
            continue;
        }
        const cell_address low = address_of(cells, tier, tn_sub(reach, cells->largest[tier]));
        const cell_address high = address_of(cells, tier, bounds.max);
        /* Something huge would look into more cells than there are entries. */
        if ((uint64_t)(high.x - low.x + 1) * (high.y - low.y + 1) * (high.z - low.z + 1) >
            cells->entries.count) {
            return search_all(cells, bounds, slots);
        }
        for (cell_address at = low; at.z <= high.z; at.z++) {
            for (at.y = low.y; at.y <= high.y; at.y++) {
                for (at.x = low.x; at.x <= high.x; at.x++) {
                    count += search_cell(cells, cell_at(tier, at), bounds, slots + count);
                }
            }
        }
    }
    return count;
}
