/* The end of a step for pairs: what their contacts report, and what they keep for the next. */
#include "rigid.h"

#define PAIRS_A_JOB 1024u

static tn_touch *add_touch(rigid_solver *rigid, uint32_t index, const pair_contact *contact,
                           uint32_t change)
{
    const rigid_store *store = &rigid->store;
    const uint32_t *bodies = store->pairs.items[index].key.bodies;
    tn_touch *touch = &rigid->touches.items[rigid->touches.count++];
    *touch = (tn_touch){.a = store->bodies.items[bodies[0]].id,
                        .b = store->bodies.items[bodies[1]].id,
                        .part = (uint64_t)contact->serial << 32 | index,
                        .change = change};
    return touch;
}

/* The point is the middle of those that are about as near as the nearest. */
static void report_contact(rigid_solver *rigid, uint32_t index, uint32_t place, uint32_t change)
{
    rigid_store *store = &rigid->store;
    pair_contact *contact = &store->contacts.items[place];
    const contact_manifold *manifold = &store->manifolds.items[place];
    const float limit = manifold_nearest(manifold) + rigid->tuning.slop;
    tn_vec3 sum = {0, 0, 0};
    float count = 0;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        if (manifold->points[i].separation <= limit) {
            sum = tn_add(sum, manifold->points[i].at);
            count++;
        }
    }
    tn_touch *touch = add_touch(rigid, index, contact, change);
    const rigid_body *first = &store->bodies.items[store->pairs.items[index].key.bodies[0]];
    touch->point = tn_add_scaled(first->centre, sum, 1 / tn_max(count, 1));
    touch->normal = contact->reported_normal = manifold->normal;
    touch->speed = contact->closing;
    contact->flags |= CONTACT_TOUCHING;
}

/* Being near is touching only for bodies that have come to rest so, and have no room for a third
 * between them. */
static bool begins(const rigid_solver *rigid, const body_pair *pair, uint32_t place)
{
    const pair_contact *contact = &rigid->store.contacts.items[place];
    const float slop = rigid->tuning.slop;
    const float near =
        relative_travel(rigid, pair) < slop ? tn_min(slop, contact->girth) : HIT_SLOPS * slop;
    return contact->nearness == MEETING &&
           (contact->flags & CONTACT_PRESSED ||
            manifold_nearest(&rigid->store.manifolds.items[place]) < near);
}

/* Returns whether the pair also has something to end. */
static bool report_beginnings(rigid_solver *rigid, uint32_t index)
{
    rigid_store *store = &rigid->store;
    const body_pair *pair = &store->pairs.items[index];
    bool ends = pair->flags & PAIR_DEAD;
    FOR_EACH_CONTACT (place, store, pair) {
        pair_contact *contact = &store->contacts.items[place];
        const bool touching = contact->flags & CONTACT_TOUCHING;
        if (contact->nearness == APART) {
            ends |= touching || contact->point_count == 0;
        } else if (touching ? contact->flags & CONTACT_TURNED : begins(rigid, pair, place)) {
            report_contact(rigid, index, place, touching ? TN_TOUCH_TURNED : TN_TOUCH_BEGAN);
        }
        contact->flags &= (uint8_t)~CONTACT_TURNED;
    }
    return ends;
}

static void report_endings(rigid_solver *rigid, uint32_t index)
{
    rigid_store *store = &rigid->store;
    body_pair *pair = &store->pairs.items[index];
    for (uint32_t *link = &pair->first_contact; *link != NONE;) {
        pair_contact *contact = &store->contacts.items[*link];
        if (contact->nearness == APART && contact->flags & CONTACT_TOUCHING) {
            add_touch(rigid, index, contact, TN_TOUCH_ENDED);
            contact->flags &= (uint8_t)~CONTACT_TOUCHING;
        }
        if (contact->point_count == 0) {
            contacts_give_back(store, link);
        } else {
            link = &contact->next;
        }
    }
    if (pair->flags & PAIR_DEAD) {
        pairs_remove(store, index);
    }
}

/* Touches end only after all have begun, so one that crosses a seam never lapses. */
void report_touches(rigid_solver *rigid)
{
    rigid_store *store = &rigid->store;
    join_parts(&rigid->fresh,
               share_out(rigid, rigid->active.count, PAIRS_A_JOB, rigid->kernels->age));
    uint32_t *listed = rigid->fresh.items;
    uint32_t ending_count = 0;
    rigid->touches.count = 0;
    for (uint32_t i = 0; i < rigid->fresh.count; i++) {
        fetch_pairs_ahead(store, listed + i, rigid->fresh.count - i);
        const uint32_t index = listed[i];
        const uint32_t *bodies = store->pairs.items[index].key.bodies;
        listed[ending_count] = index;
        ending_count += report_beginnings(rigid, index);
        if (!bits_have(&store->awake, bodies[0]) && !bits_have(&store->awake, bodies[1])) {
            bits_remove(&store->active, index);
        }
    }
    for (uint32_t i = 0; i < ending_count; i++) {
        report_endings(rigid, listed[i]);
    }
}
