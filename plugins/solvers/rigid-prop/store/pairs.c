#include "pairs.h"

#include "joints.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define SMALLEST_TABLE 64u
#define MOST_PAIRS (1u << 29)

/* Where the table's linear probe for a key starts: the same either way round. */
static uint32_t home_of(const rigid_store *store, const pair_key *key)
{
    const uint64_t a = key->bodies[0], b = key->bodies[1];
    const uint64_t mixed = (a < b ? a : b) * GOLDEN_RATIO + (a < b ? b : a);
    return (uint32_t)(mixed * GOLDEN_RATIO >> 32) & (store->table.count - 1);
}

static uint32_t after(const rigid_store *store, uint32_t place)
{
    return (place + 1) & (store->table.count - 1);
}

static void enter_in_table(rigid_store *store, uint32_t index)
{
    uint32_t place = home_of(store, &store->pairs.items[index].key);
    while (store->table.items[place] != NONE) {
        place = after(store, place);
    }
    store->table.items[place] = index;
}

/* Later entries move up into the hole, unless that would put them before their homes. */
static void strike_from_table(rigid_store *store, uint32_t index)
{
    uint32_t *table = store->table.items;
    const uint32_t mask = store->table.count - 1;
    uint32_t hole = home_of(store, &store->pairs.items[index].key);
    while (table[hole] != index) {
        hole = after(store, hole);
    }
    for (uint32_t place = after(store, hole); table[place] != NONE; place = after(store, place)) {
        const uint32_t home = home_of(store, &store->pairs.items[table[place]].key);
        if (((place - home) & mask) >= ((place - hole) & mask)) {
            table[hole] = table[place];
            hole = place;
        }
    }
    table[hole] = NONE;
}

static void rehash(rigid_store *store)
{
    for (uint32_t i = 0; i < store->table.count; i++) {
        store->table.items[i] = NONE;
    }
    for (uint32_t i = 0; i < store->pairs.count; i++) {
        if (bits_have(&store->used, i)) {
            enter_in_table(store, i);
        }
    }
}

bool pairs_reserve(const tn_host *host, rigid_store *store, uint32_t count)
{
    if (count > MOST_PAIRS || !ARRAY_RESERVE(host, &store->pairs, count) ||
        !contacts_reserve(host, store, store->pairs.capacity) ||
        !bits_reserve(host, &store->used, count) || !bits_reserve(host, &store->active, count)) {
        return false;
    }
    uint32_t size = SMALLEST_TABLE;
    while (size < 2 * count) {
        size *= 2;
    }
    if (size > store->table.count) {
        if (!ARRAY_RESERVE(host, &store->table, size)) {
            return false;
        }
        store->table.count = size;
        rehash(store);
    }
    return true;
}

bool pairs_have(const rigid_store *store, const pair_key *key)
{
    if (store->table.count == 0) {
        return false;
    }
    for (uint32_t place = home_of(store, key); store->table.items[place] != NONE;
         place = after(store, place)) {
        const body_pair *pair = &store->pairs.items[store->table.items[place]];
        const pair_key *own = &pair->key;
        const uint32_t side = own->bodies[0] != key->bodies[0];
        if (own->bodies[side] == key->bodies[0] && own->bodies[!side] == key->bodies[1] &&
            !(pair->flags & PAIR_DEAD)) {
            return true;
        }
    }
    return false;
}

body_pair *pairs_add_at(rigid_store *store, const pair_key *key, uint32_t index)
{
    body_pair *pairs = store->pairs.items;
    pairs[index] = (body_pair){.key = *key, .flags = PAIR_STALE, .first_contact = NONE};
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *first = &store->bodies.items[key->bodies[side]].first_end;
        pairs[index].next[side] = *first;
        pairs[index].previous[side] = NONE;
        if (*first != NONE) {
            pairs[*first / 2].previous[*first % 2] = 2 * index + side;
        }
        *first = 2 * index + side;
    }
    if (index >= store->pairs.count) {
        store->pairs.count = index + 1;
    }
    store->counts.pairs++;
    bits_add(&store->used, index);
    bits_add(&store->active, index);
    enter_in_table(store, index);
    return &pairs[index];
}

void pairs_add(rigid_store *store, const pair_key *key)
{
    uint32_t word = store->counts.first_free / 64;
    while (store->used.items[word] == UINT64_MAX) {
        word++;
    }
    store->counts.first_free = word * 64 + (uint32_t)__builtin_ctzll(~store->used.items[word]);
    pairs_add_at(store, key, store->counts.first_free);
}

void pairs_remove(rigid_store *store, uint32_t index)
{
    body_pair *pairs = store->pairs.items;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t next = pairs[index].next[side];
        const uint32_t previous = pairs[index].previous[side];
        if (next != NONE) {
            pairs[next / 2].previous[next % 2] = previous;
        }
        if (previous != NONE) {
            pairs[previous / 2].next[previous % 2] = next;
        } else {
            store->bodies.items[pairs[index].key.bodies[side]].first_end = next;
        }
    }
    strike_from_table(store, index);
    while (pairs[index].first_contact != NONE) {
        contacts_give_back(store, &pairs[index].first_contact);
    }
    bits_remove(&store->used, index);
    bits_remove(&store->active, index);
    store->counts.pairs--;
    if (index < store->counts.first_free) {
        store->counts.first_free = index;
    }
    while (store->pairs.count > 0 && !bits_have(&store->used, store->pairs.count - 1)) {
        store->pairs.count--;
    }
}

void pairs_retire(rigid_store *store, uint32_t index)
{
    body_pair *pair = &store->pairs.items[index];
    pair->flags = PAIR_DEAD;
    contacts_empty(store, pair);
    bits_add(&store->active, index);
}

static uint64_t ignored_key(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* Whether the key is there; `place` gets where it is or belongs. */
static bool find_ignored(const rigid_store *store, uint64_t key, uint32_t *place)
{
    uint32_t low = 0;
    for (uint32_t high = store->ignored.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (store->ignored.items[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *place = low;
    return low < store->ignored.count && store->ignored.items[low] == key;
}

bool bodies_may_collide(const rigid_store *store, uint32_t a, uint32_t b)
{
    const rigid_body *first = &store->bodies.items[a];
    const rigid_body *second = &store->bodies.items[b];
    uint32_t place = 0;
    return (b == LEVEL || ((first->category & second->mask) && (second->category & first->mask))) &&
           !find_ignored(store, ignored_key(a, b), &place) &&
           (store->joints.count == 0 || !joints_forbid(store, a, b));
}

bool bodies_set_ignored(const tn_host *host, rigid_store *store, uint32_t a, uint32_t b,
                        bool ignored)
{
    uint32_t place = 0;
    if (find_ignored(store, ignored_key(a, b), &place) == ignored) {
        return true;
    }
    if (!ARRAY_RESERVE(host, &store->ignored, store->ignored.count + ignored)) {
        return false;
    }
    uint64_t *at = store->ignored.items + place;
    if (ignored) {
        memmove(at + 1, at, (store->ignored.count++ - place) * sizeof *at);
        *at = ignored_key(a, b);
    } else {
        memmove(at, at + 1, (--store->ignored.count - place) * sizeof *at);
    }
    return true;
}

void bodies_forget_ignored(rigid_store *store, uint32_t body)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->ignored.count; i++) {
        const uint64_t key = store->ignored.items[i];
        store->ignored.items[kept] = key;
        kept += key >> 32 != body && (uint32_t)key != body;
    }
    store->ignored.count = kept;
}
