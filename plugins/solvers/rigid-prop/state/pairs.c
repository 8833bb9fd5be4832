/* The pairs in a snapshot, with their contacts and manifolds. */
#include "state.h"

#include "../solve/effort.h"

static void describe_manifold(transfer *way, contact_manifold *manifold, contact_extra *extra)
{
    TRANSFER_FINITE(way, manifold->normal);
    TRANSFER_FINITE(way, manifold->friction);
    TRANSFER_FINITE(way, manifold->between);
    TRANSFER_FINITE(way, manifold->bounciness);
    TRANSFER_FINITE(way, manifold->points);
    TRANSFER_FINITE(way, manifold->forces);
    TRANSFER_FINITE(way, manifold->friction_force);
    TRANSFER_FINITE(way, manifold->twist_torque);
    TRANSFER_FINITE(way, manifold->rotations);
    TRANSFER_INTEGERS(way, extra->origin);
    TRANSFER_FINITE(way, extra->rolling_torques);
    TRANSFER_FINITE(way, extra->held_speed);
    TRANSFER_FINITE(way, extra->held_impulse);
}

static void describe_contact(transfer *way, rigid_store *store, uint32_t place)
{
    pair_contact *contact = &store->contacts.items[place];
    TRANSFER_INTEGERS(way, contact->point_count);
    TRANSFER_INTEGERS(way, contact->nearness);
    TRANSFER_INTEGERS(way, contact->flags);
    TRANSFER_INTEGERS(way, contact->grip);
    TRANSFER_INTEGERS(way, contact->efforts);
    TRANSFER_INTEGERS(way, contact->serial);
    TRANSFER_INTEGERS(way, contact->imbalance);
    transfer_require(way, contact->point_count <= PATCH_POINTS &&
                              contact->nearness <= (contact->point_count > 0 ? MEETING : APART) &&
                              contact->efforts[0] >> EFFORT_SHIFT <= MOST_EFFORT &&
                              contact->efforts[1] >> EFFORT_SHIFT <= MOST_EFFORT &&
                              contact->serial < MOST_CONTACTS);
    if (contact->flags & CONTACT_TOUCHING) {
        TRANSFER_FINITE(way, contact->reported_normal);
    }
    if (contact->point_count > 0) {
        TRANSFER_FINITE(way, contact->closing);
        TRANSFER_FINITE(way, contact->girth);
        describe_manifold(way, &store->manifolds.items[place], &store->extras.items[place]);
    }
}

/* Gives a pair that has none a list of so many blank contacts. False when memory runs out. */
static bool add_contacts(const tn_host *host, rigid_store *store, body_pair *pair, uint32_t count)
{
    const uint32_t wanted = store->contacts.count + count;
    if (wanted > store->contacts.capacity && !contacts_reserve(host, store, 2 * wanted)) {
        return false;
    }
    uint32_t *link = &pair->first_contact;
    for (uint32_t i = 0; i < count; i++) {
        *link = contacts_place(store, i);
        store->contacts.items[*link] = (pair_contact){.next = NONE};
        link = &store->contacts.items[*link].next;
    }
    contacts_settle(store, count);
    return true;
}

static void describe_contacts(transfer *way, const tn_host *host, rigid_store *store,
                              body_pair *pair)
{
    uint8_t count = 0;
    FOR_EACH_CONTACT (place, store, pair) {
        count++;
    }
    TRANSFER_INTEGERS(way, count);
    transfer_require(way, count <= MOST_CONTACTS);
    if (transfer_is_reading(way)) {
        (void)transfer_memory(way, add_contacts(host, store, pair, count));
    }
    uint32_t before = 0;
    FOR_EACH_CONTACT (place, store, pair) {
        describe_contact(way, store, place);
        if (way->reader && store->contacts.items[place].point_count > 0) {
            transfer_require(way, pair->manifold_count == before && !(pair->flags & PAIR_DEAD));
            pair->manifold_count++;
        }
        before++;
    }
}

static void describe_pair(transfer *way, const tn_host *host, rigid_store *store, uint32_t index)
{
    /* 0 for a free place, and 2 for a pair that the next step looks at. */
    const uint32_t presence = transfer_word(way, (uint32_t)bits_have(&store->used, index) +
                                                     bits_have(&store->active, index));
    if (presence == 0) {
        return;
    }
    body_pair *pair = &store->pairs.items[index];
    TRANSFER_INTEGERS(way, pair->key);
    const pair_key key = pair->key;
    transfer_require(way, is_stored_body(store, key.bodies[0]) &&
                              is_stored_body(store, key.bodies[1]) &&
                              key.bodies[0] != key.bodies[1]);
    if (transfer_has_failed(way)) {
        return;
    }
    if (way->reader) {
        (void)pairs_add_at(store, &key, index);
        if (presence == 1) {
            bits_remove(&store->active, index);
        }
    }
    TRANSFER_INTEGERS(way, pair->flags);
    TRANSFER_INTEGERS(way, pair->news);
    TRANSFER_FINITE(way, pair->slack);
    TRANSFER_FINITE(way, pair->allowance);
    TRANSFER_INTEGERS(way, pair->features.count);
    transfer_require(way, pair->news <= 1 &&
                              pair->features.count <= TN_COUNT(pair->features.vertices) &&
                              (pair->flags & PAIR_DEAD ||
                               store->bodies.items[key.bodies[0]].kind == TN_BODY_DYNAMIC));
    for (uint32_t i = 0; i < pair->features.count && !transfer_has_failed(way); i++) {
        TRANSFER_INTEGERS(way, pair->features.vertices[i]);
    }
    describe_contacts(way, host, store, pair);
}

void describe_pairs(transfer *way, const tn_host *host, rigid_store *store)
{
    const uint32_t count = transfer_count(way, store->pairs.count, sizeof(uint32_t));
    if (transfer_is_reading(way)) {
        (void)transfer_memory(way, pairs_reserve(host, store, count));
    }
    for (uint32_t i = 0; i < count && !transfer_has_failed(way); i++) {
        describe_pair(way, host, store, i);
    }
}
