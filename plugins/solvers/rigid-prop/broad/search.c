/* The search for the new pairs of some bodies. Compiled for each width. */
#include "../lanes/body_lanes.h"
#include "broad.h"
#include "common/base/shell_sort.h"

typedef struct pair_search {
    const rigid_solver *rigid;
    job_memory *job;
    uint32_t index;         /* of the body that searches */
    const tn_bounds *known; /* the bounds within which it has all its pairs, or NULL */
} pair_search;

static void keep_key(const pair_search *searcher, pair_key key)
{
    searcher->job->failed |= !ARRAY_PUSH(searcher->rigid->host, &searcher->job->found, key);
}

static void pair_with_body(void *context, uint32_t other)
{
    const pair_search *searcher = context;
    const rigid_store *store = &searcher->rigid->store;
    const rigid_body *bodies = store->bodies.items;
    const uint32_t own = searcher->index;
    const bool own_is_first = bodies[own].kind == TN_BODY_DYNAMIC &&
                              (own < other || bodies[other].kind != TN_BODY_DYNAMIC);
    /* When both search, the pair is the first one's to find. */
    if (other == own || (!own_is_first && bits_have(&store->searching, other))) {
        return;
    }
    const pair_key key = {{own_is_first ? own : other, own_is_first ? other : own}};
    if (bodies_are_near(&bodies[own], &bodies[other]) &&
        bodies_may_collide(store, key.bodies[0], key.bodies[1]) && !pairs_have(store, &key)) {
        keep_key(searcher, key);
    }
}

/* Two bodies whose bounds overlapped before this step have their pair, and need no looking up. */
static void pair_with_prop(void *context, uint32_t other, bool is_known)
{
    const pair_search *searcher = context;
    const rigid_solver *rigid = searcher->rigid;
    if (bits_have(&rigid->store.searching, other)) {
        is_known = searcher->known &&
                   (other <= searcher->index ||
                    (bits_have(&rigid->outgrown, other) &&
                     quad_box_overlap(quad_box_load(searcher->known),
                                      quad_box_load(&rigid->outgrown_bounds.items[other]))));
    }
    if (!is_known) {
        pair_with_body(context, other);
    }
}

static uint64_t rank_of(pair_key key)
{
    return (uint64_t)key.bodies[0] << 32 | key.bodies[1];
}

static void sort_keys(pair_key *keys, uint32_t first, uint32_t end)
{
    SHELL_SORT(keys, first, end, rank_of)
}

void WIDE(search_pairs)(rigid_solver *rigid, index_span span, uint32_t job)
{
    const rigid_store *store = &rigid->store;
    job_memory *memory = &rigid->jobs[job];
    memory->found.count = 0;
    memory->node_visits = 0;
    for (uint32_t i = span.first;
         i < span.first + span.count && memory->found.count <= pair_limit(store->bodies.count);
         i++) {
        const uint32_t index = rigid->searching.items[i];
        const rigid_body *body = &store->bodies.items[index];
        pair_search searcher = {
            rigid, memory, index,
            bits_have(&rigid->outgrown, index) ? &rigid->outgrown_bounds.items[index] : NULL};
        const uint32_t first = memory->found.count;
        memory->node_visits += prop_tree_search(&rigid->props, body->fat_bounds, body->fat_shift,
                                                searcher.known, pair_with_prop, &searcher);
        if (body->kind == TN_BODY_DYNAMIC) {
            const tn_bounds swept = swept_fat_bounds(body);
            const pair_key key = {{index, LEVEL}};
            if (store->obstacles.root) {
                moving_tree_sweep(&store->obstacles, swept, tn_vec(0, 0, 0), pair_with_body,
                                  &searcher);
            }
            if (parts_are_near(sets_of(rigid, LEVEL), swept) && !pairs_have(store, &key) &&
                bodies_may_collide(store, index, LEVEL)) {
                keep_key(&searcher, key);
            }
        }
        /* So that the trees' shapes do not matter. */
        sort_keys(memory->found.items, first, memory->found.count);
    }
}
