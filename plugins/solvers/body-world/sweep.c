#include "sweep.h"

#include "far.h"
#include "neighbours.h"
#include "runway.h"

static bool slot_precedes(const body *a, const body *b)
{
    return b && a && tn_id_slot(a->id) < tn_id_slot(b->id);
}

static void keep_first(impact *first, const impact *hit, float share_a_skin)
{
    const float lead = (first->fraction + first->doubt * share_a_skin) -
                       (hit->fraction + hit->doubt * share_a_skin);
    if (first->fraction == 1 || lead > 0 ||
        (lead == 0 && slot_precedes(hit->other, first->other))) {
        *first = *hit;
    }
}

/* Claims the bounds of a move, and returns them. */
static inline tn_bounds claim_way(body_world *world, const body *mover, tn_vec3 move)
{
    const tn_bounds start = bounds_of(mover);
    const tn_bounds way = tn_bounds_grow(tn_bounds_merge(start, tn_bounds_shift(start, move)),
                                         world->skin + blur_of(world, mover));
    claim(world, mover, way);
    return way;
}

bool way_is_empty(body_world *world, const body *mover, tn_vec3 move)
{
    const tn_bounds way = claim_way(world, mover, move);
    const neighbours near = neighbours_of(world, mover);
    bool empty = !near.near_level;
    for (uint32_t i = 0; i < near.count && empty; i++) {
        const body *other = &world->bodies.items[near.slots[i]];
        empty = !other->travels && !bounds_meet(way, bounds_of(other));
    }
    return empty;
}

impact sweep(body_world *world, const body *mover, tn_vec3 move, enum sight sight)
{
    const tn_bounds way = claim_way(world, mover, move);
    const neighbours near = neighbours_of(world, mover);
    const bool moves = tn_dot(move, move) > 0;

    impact first = {.fraction = 1};
    if (near.near_level && moves) {
        first = sweep_level(world, mover, move);
    }
    const bool inside = first.inside;
    for (uint32_t i = 0; i < near.count; i++) {
        body *other = &world->bodies.items[near.slots[i]];
        impact hit;
        if (other->travels) {
            if (sight == SEES_STILL || !bounds_meet(way, placement_of(world, other)->way)) {
                continue;
            }
            const tn_vec3 lead = lead_of(world, mover, other);
            hit = sweep_pair(world, mover, other, lead,
                             sight == SEES_ALL ? tn_sub(move, lead) : move);
        } else if (moves && bounds_meet(way, bounds_of(other)) &&
                   (sight == SEES_ALL || !is_dynamic(other))) {
            hit = sweep_pair(world, mover, other, NO_SHIFT, move);
        } else {
            continue;
        }
        if (hit.fraction < 1) {
            keep_first(&first, &hit, world->skin / tn_max(tn_length(move), world->skin));
        }
    }
    first.inside = inside;
    return first;
}

overlap deepest_overlap(body_world *world, const body *mover)
{
    const neighbours near = neighbours_of(world, mover);
    const tn_bounds inner =
        tn_bounds_grow(bounds_of(mover), blur_of(world, mover) - world->skin / 2);
    overlap deepest = {0};
    if (mover->unsettled && near.near_level) {
        deepest = overlap_pair(world, mover, NULL, NO_SHIFT);
    }
    for (uint32_t i = 0; i < near.count; i++) {
        body *other = &world->bodies.items[near.slots[i]];
        if (!bounds_meet(inner,
                         other->travels ? placement_of(world, other)->way : bounds_of(other))) {
            continue;
        }
        const overlap found = overlap_pair(
            world, mover, other, other->travels ? lead_of(world, mover, other) : NO_SHIFT);
        if (found.depth > deepest.depth ||
            (found.depth == deepest.depth && slot_precedes(other, deepest.other))) {
            deepest = found;
        }
    }
    return deepest;
}
