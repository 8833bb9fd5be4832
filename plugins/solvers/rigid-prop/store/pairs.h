/* The set of pairs: adding, finding and removing them, and which bodies may have any. */
#ifndef RIGID_PAIRS_H
#define RIGID_PAIRS_H

#include "contacts.h"

/* Makes room for this many pairs in all. */
bool pairs_reserve(const tn_host *host, rigid_store *store, uint32_t count);

/* Whether a pair that is not dead has this key, either way round. */
bool pairs_have(const rigid_store *store, const pair_key *key);

/* Adds a stale, active pair in the first free place. There must be room. */
void pairs_add(rigid_store *store, const pair_key *key);

/* The same at a given index, for restoring. */
body_pair *pairs_add_at(rigid_store *store, const pair_key *key, uint32_t index);

void pairs_remove(rigid_store *store, uint32_t index);

/* Leaves a pair for the next step to report and remove. */
void pairs_retire(rigid_store *store, uint32_t index);

/* Whether categories, masks and ignoring let two bodies collide. */
bool bodies_may_collide(const rigid_store *store, uint32_t a, uint32_t b);

/* False when memory runs out. */
bool bodies_set_ignored(const tn_host *host, rigid_store *store, uint32_t a, uint32_t b,
                        bool ignored);
void bodies_forget_ignored(rigid_store *store, uint32_t body);

static inline uint32_t next_end(const rigid_store *store, uint32_t end)
{
    return store->pairs.items[end / 2].next[end % 2];
}

/* The body at the pair's other end. */
static inline uint32_t body_across(const rigid_store *store, uint32_t end)
{
    return store->pairs.items[end / 2].key.bodies[!(end % 2)];
}

/* For a walk through a list of pairs that lie far apart, as do their contacts. Inlined, as gcc
 * would otherwise drop the call for having no effect. */
__attribute__((always_inline)) static inline void
fetch_pairs_ahead(const rigid_store *store, const uint32_t *list, uint32_t left)
{
    enum {
        AHEAD = 8
    };
    if (left > 2 * AHEAD) {
        __builtin_prefetch(&store->pairs.items[list[(size_t)2 * AHEAD]]);
        const uint32_t first = store->pairs.items[list[AHEAD]].first_contact;
        __builtin_prefetch(&store->contacts.items[first == NONE ? 0 : first]);
    }
}

#define FOR_EACH_END(end, store, body)                                                             \
    for (uint32_t end = (store)->bodies.items[body].first_end; (end) != NONE;                      \
         (end) = next_end((store), (end)))

#endif
