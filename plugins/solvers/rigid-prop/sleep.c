/* Falling asleep and waking. A sleeping island is not recorded anywhere: it is whatever the
 * joints and the contacts that its bodies fell asleep with still join. */
#include "rigid.h"

#define HEAP_WEIGHT 32u    /* bodies and contacts */
#define ADRIFT_SHARE 0.05f /* of the creep speed, for a body that nothing bears */

static bool is_asleep(const rigid_store *store, uint32_t index)
{
    return !bits_have(&store->awake, index) && store->bodies.items[index].kind == TN_BODY_DYNAMIC;
}

void wake_body(rigid_solver *rigid, uint32_t index)
{
    rigid_store *store = &rigid->store;
    uint32_t *waiting = rigid->waking.items;
    uint32_t count = 0;
    store->bodies.items[index].rest_time = 0;
    if (is_asleep(store, index)) {
        bits_add(&store->awake, index);
        waiting[count++] = index;
    }
    while (count > 0) {
        const uint32_t woken = waiting[--count];
        store->bodies.items[woken].rest_time = 0;
        FOR_EACH_END (end, store, woken) {
            const uint32_t other = body_across(store, end);
            bits_add(&store->active, end / 2);
            if (store->pairs.items[end / 2].manifold_count > 0 && is_asleep(store, other)) {
                bits_add(&store->awake, other);
                waiting[count++] = other;
            }
        }
        FOR_EACH_JOINT (joint, store, woken) {
            const uint32_t other = joined_body(store, joint, woken);
            if (is_asleep(store, other)) {
                bits_add(&store->awake, other);
                waiting[count++] = other;
            }
        }
    }
}

void wake_joined(rigid_solver *rigid, uint32_t index)
{
    FOR_EACH_JOINT (joint, &rigid->store, index) {
        wake_body(rigid, joined_body(&rigid->store, joint, index));
    }
}

/* Whether a contact of a pair that has a sleeper in it gives cause to wake it. */
static bool disturbs(const rigid_solver *rigid, const body_pair *pair, uint32_t place)
{
    const rigid_store *store = &rigid->store;
    const contact_manifold *manifold = &store->manifolds.items[place];
    const uint32_t a = pair->key.bodies[0];
    const uint32_t b = pair->key.bodies[1];
    if (!bits_have(&store->awake, a) && !bits_have(&store->awake, b) &&
        !bits_have(&store->driven, b)) {
        /* Something was put there. An actor that only brushes past does not count. */
        return pair->flags & PAIR_STALE && manifold_nearest(manifold) < -rigid->tuning.slop;
    }
    const body_travel *travels = rigid->travels.items;
    const float closing = tn_dot(manifold->normal, tn_sub(travels[b].shift, travels[a].shift));
    return store->contacts.items[place].flags & CONTACT_TOUCHING ||
           manifold_nearest(manifold) - tn_max(closing, 0) - travels[a].swing - travels[b].swing <
               rigid->tuning.slop;
}

static bool is_disturbed(const rigid_solver *rigid, const body_pair *pair)
{
    FOR_EACH_MANIFOLD (place, &rigid->store, pair) {
        if (disturbs(rigid, pair, place)) {
            return true;
        }
    }
    return false;
}

bool wake_those_met(rigid_solver *rigid)
{
    bool any = false;
    const rigid_store *store = &rigid->store;
    rigid->some_sleep = rigid->awake.count < store->counts.props;
    for (uint32_t i = 0; i < rigid->close.count && rigid->some_sleep; i++) {
        const body_pair *pair = &store->pairs.items[rigid->close.items[i]];
        for (uint32_t side = 0; side < 2 && pair->manifold_count > 0; side++) {
            if (is_asleep(store, pair->key.bodies[side]) && is_disturbed(rigid, pair)) {
                wake_body(rigid, pair->key.bodies[side]);
                any = true;
            }
        }
    }
    return any;
}

/* Only what is held at rest may sleep while it still stirs a little: by friction at three points,
 * or within a heap. Anything else is on its way somewhere, however slowly. */
float sleep_speed_of(const rigid_solver *rigid, const body_node *node)
{
    const body_node *first = &rigid->plan.nodes.items[node->island];
    if (!rigid->request.sleep || node->flags & NODE_CARRIED) {
        return 0;
    }
    if (!(node->flags & NODE_LOADED)) {
        return ADRIFT_SHARE * rigid->tuning.creep_speed;
    }
    const bool held =
        node->grip >= HOLDING_POINTS || (node->grip > 1 && first->weight >= HEAP_WEIGHT);
    return held && first->island_flags & NODE_ANCHORED ? rigid->tuning.sleep_speed
                                                       : rigid->tuning.creep_speed;
}

void let_islands_sleep(rigid_solver *rigid)
{
    rigid_store *store = &rigid->store;
    body_node *nodes = rigid->plan.nodes.items;
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        if (store->bodies.items[rigid->awake.items[i]].rest_time < SLEEP_TIME) {
            nodes[nodes[i].island].island_flags |= NODE_RESTLESS;
        }
    }
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        if (!(nodes[nodes[i].island].island_flags & NODE_RESTLESS)) {
            rigid_body *body = &store->bodies.items[rigid->awake.items[i]];
            tn_motion *motion = &rigid->motions.items[i];
            body->velocity = body->spin = motion->velocity = motion->spin = tn_vec(0, 0, 0);
            motion->asleep = rigid->some_sleep = true;
            bits_remove(&store->awake, rigid->awake.items[i]);
        }
    }
}
