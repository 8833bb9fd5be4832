#include "weld.h"

#include <tenon/vector.h>

#include "common/base/hash.h"

/* In tolerances. Wide cells leave most points far from a border, with one cell to look in. */
#define CELL_SIZE 16

/* The points that stay where they are, hashed by cell. A slot holds an index plus one. */
typedef struct point_grid {
    const tn_vec3 *points;
    uint32_t *slots;
    uint64_t slot_count;
    float tolerance;
} point_grid;

typedef struct cell {
    int32_t x, y, z;
} cell;

static cell cell_of(const point_grid *grid, tn_vec3 point, float shift)
{
    const double size = CELL_SIZE * (double)grid->tolerance;
    return (cell){(int32_t)rint((double)(point.x + shift) / size),
                  (int32_t)rint((double)(point.y + shift) / size),
                  (int32_t)rint((double)(point.z + shift) / size)};
}

/* The slot of a point that is near this one, or else the free slot that ends the cell's run. */
static uint32_t *search_cell(const point_grid *grid, cell where, tn_vec3 point)
{
    uint64_t at = hash_bytes(HASH_START, &where, sizeof where) % grid->slot_count;
    for (; grid->slots[at]; at = (at + 1) % grid->slot_count) {
        const tn_vec3 apart = tn_vec_abs(tn_sub(grid->points[grid->slots[at] - 1], point));
        if (tn_max(tn_max(apart.x, apart.y), apart.z) <= grid->tolerance) {
            break;
        }
    }
    return &grid->slots[at];
}

static uint32_t find_near(const point_grid *grid, tn_vec3 point)
{
    const cell low = cell_of(grid, point, -grid->tolerance);
    const cell high = cell_of(grid, point, grid->tolerance);
    uint32_t found = 0;
    for (int32_t x = low.x; x <= high.x; x++) {
        for (int32_t y = low.y; y <= high.y; y++) {
            for (int32_t z = low.z; z <= high.z && !found; z++) {
                found = *search_cell(grid, (cell){x, y, z}, point);
            }
        }
    }
    return found;
}

bool weld_points(const tn_host *host, tn_vec3 *points, uint32_t count, float tolerance)
{
    point_grid grid = {points, NULL, 2 * (uint64_t)count + 1, tolerance};
    grid.slots = host->allocate(host, grid.slot_count * sizeof *grid.slots);
    if (!grid.slots) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t earlier = find_near(&grid, points[i]);
        if (earlier) {
            points[i] = points[earlier - 1];
        } else {
            *search_cell(&grid, cell_of(&grid, points[i], 0), points[i]) = i + 1;
        }
    }
    host->release(host, grid.slots);
    return true;
}
