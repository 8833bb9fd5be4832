/* Most pairs have no contact and a few have many, so contacts and their manifolds lie in a pool.
 * Which place one gets depends on the threads' timing, and no result depends on it. */
#ifndef RIGID_CONTACTS_H
#define RIGID_CONTACTS_H

#include "store.h"

/* Makes room for this many in all. */
bool contacts_reserve(const tn_host *host, rigid_store *store, uint32_t count);

/* How many more there is room for. */
static inline uint32_t contacts_room(const rigid_store *store)
{
    return store->spare_contacts.count + store->contacts.capacity - store->contacts.count;
}

/* The place that the `claim`-th of several claims gets. Threads may each make their own, so long as
 * `contacts_settle` follows with the number made. */
static inline uint32_t contacts_place(const rigid_store *store, uint32_t claim)
{
    const index_list *spare = &store->spare_contacts;
    return claim < spare->count ? spare->items[spare->count - 1 - claim]
                                : store->contacts.count + claim - spare->count;
}

void contacts_settle(rigid_store *store, uint32_t claims);

/* Takes the contact that a link leads to out of its list. */
static inline void contacts_give_back(rigid_store *store, uint32_t *link)
{
    store->spare_contacts.items[store->spare_contacts.count++] = *link;
    *link = store->contacts.items[*link].next;
}

/* Takes its points away, which leaves it to report that. */
static inline void contact_empty(pair_contact *contact, body_pair *pair)
{
    contact->point_count = 0;
    contact->nearness = APART;
    contact->flags &= CONTACT_TOUCHING;
    pair->news = true;
}

/* All of a pair's. */
void contacts_empty(rigid_store *store, body_pair *pair);

#define FOR_EACH_CONTACT(place, store, pair)                                                       \
    for (uint32_t place = (pair)->first_contact; (place) != NONE;                                  \
         (place) = (store)->contacts.items[place].next)

/* Those with points come first. */
#define FOR_EACH_MANIFOLD(place, store, pair)                                                      \
    for (uint32_t place = (pair)->first_contact, left = (pair)->manifold_count; left > 0;          \
         left--, (place) = (store)->contacts.items[place].next)

bool pair_is_touching(const rigid_store *store, const body_pair *pair);

#endif
