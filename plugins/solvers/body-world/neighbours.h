/* The broad phase. Each body claims some more space than it fills, and two that can collide are
 * neighbours while their claims overlap. Only a body that leaves its claim troubles the grid, so
 * most steps read a short list, as with Verlet's lists in molecular dynamics.
 *
 * No result depends on the claims or on a list's order, so none of this is saved. */
#ifndef BODY_WORLD_NEIGHBOURS_H
#define BODY_WORLD_NEIGHBOURS_H

#include "body_world.h"

/* The slots are valid until the next call of this header. */
typedef struct neighbours {
    const uint32_t *slots;
    uint32_t count;
    bool near_level;
} neighbours;

bool may_collide(const body_world *world, const body *a, const body *b);

/* The index of an ignored pair, in either order, or NO_INDEX. */
uint32_t find_ignored(const body_world *world, tn_id a, tn_id b);

/* Gives up the body's claim, if it has one, and makes a new one that includes the bounds. */
void renew_claim(body_world *world, const body *item, tn_bounds needed);
void drop_claim(body_world *world, const body *item);

/* Refuses a heap of bodies on one spot, whose step would take minutes. */
tn_status check_heaps(body_world *world, tn_error *error);

neighbours search_claim(body_world *world, const body *item);

static inline neighbourhood *neighbourhood_of(const body_world *world, const body *item)
{
    return &world->neighbourhoods.items[tn_id_slot(item->id)];
}

/* A body must claim wherever it goes. */
static inline void claim(body_world *world, const body *item, tn_bounds needed)
{
    if (!tn_bounds_contain(world->claims.entries.items[tn_id_slot(item->id)].bounds, needed)) {
        renew_claim(world, item, needed);
    }
}

/* Neighbours lie anywhere in memory, and a large crowd does not fit in the nearer caches. */
static inline void prefetch_neighbours(const body_world *world, uint32_t slot)
{
    const neighbourhood *known =
        slot < world->bodies.count ? &world->neighbourhoods.items[slot] : NULL;
    for (uint32_t i = 0; known && i < known->count; i++) {
        __builtin_prefetch(&world->bodies.items[known->slots[i]].centre);
    }
}

/* All that the body can meet within its claim. */
static inline neighbours neighbours_of(body_world *world, const body *item)
{
    const neighbourhood *known = neighbourhood_of(world, item);
    return known->crowded ? search_claim(world, item)
                          : (neighbours){known->slots, known->count, !known->clear_of_level};
}

#endif
