#include "neighbours.h"

#include "common/base/pair_limit.h"
#include "far.h"

/* A claim reaches this share of the body's thinnest half size each way, and some skins. */
static const float SLACK_SHARE = 0.25f;
static const float SLACK_SKINS = 16;
/* It also covers where the body will be for so long, but no further than so many half sizes. */
static const float PREDICTION_SECONDS = 0.5f;
static const float PREDICTION_HALVES = 8;
/* Beyond so many neighbours it looks less far ahead, as they cost more than claiming again does. */
static const float FEW_NEIGHBOURS = 5;

uint32_t find_ignored(const body_world *world, tn_id a, tn_id b)
{
    for (uint32_t i = 0; i < world->ignored.count; i++) {
        const id_pair pair = world->ignored.items[i];
        if ((pair.first == a && pair.second == b) || (pair.first == b && pair.second == a)) {
            return i;
        }
    }
    return NO_INDEX;
}

bool may_collide(const body_world *world, const body *a, const body *b)
{
    const outline *first = outline_of(world, a);
    const outline *second = outline_of(world, b);
    return (is_dynamic(a) || is_dynamic(b)) && (first->category & second->mask) &&
           (second->category & first->mask) &&
           !(a->ignores && b->ignores && find_ignored(world, a->id, b->id) != NO_INDEX);
}

static neighbours search(body_world *world, const body *item, tn_bounds bounds)
{
    uint32_t *slots = world->found.items;
    const uint32_t count = grid_search(&world->claims, bounds, slots);
    neighbours near = {slots, 0, !neighbourhood_of(world, item)->clear_of_level};
    for (uint32_t i = 0; i < count; i++) {
        const body *other = &world->bodies.items[slots[i]];
        if (other != item && may_collide(world, item, other)) {
            slots[near.count++] = slots[i];
        }
    }
    return near;
}

neighbours search_claim(body_world *world, const body *item)
{
    return search(world, item, world->claims.entries.items[tn_id_slot(item->id)].bounds);
}

static void list_neighbour(neighbourhood *known, uint32_t slot)
{
    known->crowded |= known->count == MOST_NEIGHBOURS;
    if (!known->crowded) {
        known->slots[known->count++] = slot;
    }
}

static void unlist_neighbour(neighbourhood *known, uint32_t slot)
{
    for (uint32_t i = 0; i < known->count && !known->crowded; i++) {
        if (known->slots[i] == slot) {
            known->slots[i] = known->slots[--known->count];
            return;
        }
    }
}

void drop_claim(body_world *world, const body *item)
{
    neighbourhood *known = neighbourhood_of(world, item);
    if (!world->claims.entries.items[tn_id_slot(item->id)].cell) {
        return;
    }
    const neighbours old = neighbours_of(world, item);
    for (uint32_t i = 0; i < old.count; i++) {
        unlist_neighbour(&world->neighbourhoods.items[old.slots[i]], tn_id_slot(item->id));
    }
    grid_remove(&world->claims, tn_id_slot(item->id));
    known->count = 0;
    known->crowded = false;
}

static bool is_clear_of_level(const body_world *world, tn_bounds bounds)
{
    const tn_vec3 half = tn_bounds_half(tn_bounds_grow(bounds, 2 * world->skin));
    const tn_vec3 centre = tn_bounds_centre(bounds);
    for (uint32_t i = 0; i < world->levels->count; i++) {
        if (placed_sweep(&world->levels->items[i], tn_hull_box(tn_negate(half), half), centre,
                         centre, TN_CONTENTS_SOLID)
                .flags &
            TN_TRACE_START_SOLID) {
            return false;
        }
    }
    return true;
}

static tn_bounds fat_aabb(const body_world *world, const body *item, tn_bounds needed)
{
    const float thinnest = tn_min(item->half.x, tn_min(item->half.y, item->half.z));
    if (item->kind == TN_BODY_FIXED) {
        return tn_bounds_grow(needed, world->skin);
    }
    /* On the ground, the velocity within a step includes a fall that will not happen. */
    const float sinking = item->grounded ? tn_min(tn_dot(item->velocity, world->up), 0) : 0;
    const float company = neighbourhood_of(world, item)->count;
    const float seconds = PREDICTION_SECONDS * FEW_NEIGHBOURS / tn_max(company, FEW_NEIGHBOURS);
    const tn_vec3 ahead =
        tn_limit(tn_scale(tn_add_scaled(item->velocity, world->up, -sinking), seconds),
                 PREDICTION_HALVES * thinnest);
    needed =
        tn_vec_finite(ahead) ? tn_bounds_merge(needed, tn_bounds_shift(needed, ahead)) : needed;
    return tn_bounds_grow(needed, SLACK_SHARE * thinnest + SLACK_SKINS * world->skin);
}

void renew_claim(body_world *world, const body *item, tn_bounds needed)
{
    const tn_bounds claimed = fat_aabb(world, item, needed);
    drop_claim(world, item);
    neighbourhood *known = neighbourhood_of(world, item);
    const uint32_t slot = tn_id_slot(item->id);
    known->clear_of_level = !is_dynamic(item) || is_clear_of_level(world, claimed);
    const neighbours near = search(world, item, claimed);
    for (uint32_t i = 0; i < near.count; i++) {
        list_neighbour(known, near.slots[i]);
        list_neighbour(&world->neighbourhoods.items[near.slots[i]], slot);
    }
    world->may_have_heap |= near.count > PAIRS_A_BODY;
    grid_insert(&world->claims, slot, claimed);
    world->has_far |=
        is_dynamic(item) && (lies_far(world, claimed.min) || lies_far(world, claimed.max));
}

/* By their own bounds, so that the claims do not matter. Two dynamic bodies count for the first. */
static uint32_t count_pairs(body_world *world, const body *item)
{
    const neighbours near = neighbours_of(world, item);
    uint32_t count = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const body *other = &world->bodies.items[near.slots[i]];
        count +=
            (other > item || !is_dynamic(other)) && bounds_meet(bounds_of(item), bounds_of(other));
    }
    return count;
}

tn_status check_heaps(body_world *world, tn_error *error)
{
    const uint64_t limit = pair_limit(world->bodies.count);
    uint64_t pairs = 0;
    uint32_t most = 0;
    tn_vec3 most_crowded = {0, 0, 0};
    for (uint32_t slot = 0; slot < world->bodies.count && world->may_have_heap; slot++) {
        const body *item = &world->bodies.items[slot];
        const uint32_t count = item->id && is_dynamic(item) ? count_pairs(world, item) : 0;
        if (count > most) {
            most = count;
            most_crowded = item->centre;
        }
        pairs += count;
        if (pairs > limit) {
            return refuse_heap("bodies", most_crowded, limit, error);
        }
    }
    world->may_have_heap = false;
    return TN_OK;
}
