#include "heaps.h"

#include "common/base/pair_limit.h"
#include "common/spatial/tree_nodes.h"
#include "waking.h"

/* A body's label in the tree has its category and its mask, each folded into so many bits, and a
 * bit for being dynamic. Folding can only let more through to the exact test. */
#define FOLDED_BITS 15u
#define FOLDED ((1u << FOLDED_BITS) - 1)
#define DYNAMIC_LABEL (1u << 2 * FOLDED_BITS)

typedef struct pair_count {
    const struct adapter *adapter;
    bool of_all;      /* else only of the pairs that have an arrival in them */
    uint32_t *listed; /* the index of each item in the tree */
    uint32_t searcher;
    uint32_t wanted[2]; /* a partner's label has a bit of each */
    uint64_t pairs, limit;
    uint32_t last, most_crowded; /* dynamic bodies: of the last pair, and of the longest search */
} pair_count;

static uint32_t fold(uint64_t bits)
{
    uint32_t folded = 0;
    for (; bits; bits >>= FOLDED_BITS) {
        folded |= (uint32_t)bits & FOLDED;
    }
    return folded;
}

static bool is_listed(const pair_count *count, const proxy *body)
{
    return body->handle && (count->of_all || body->has_arrived);
}

/* NULL when memory runs out. */
static tree *list_bodies(pair_count *count, uint32_t room)
{
    const struct adapter *adapter = count->adapter;
    const tn_host *host = adapter->host;
    tn_bounds *bounds = host->allocate(host, room * sizeof *bounds);
    uint32_t *labels = host->allocate(host, room * sizeof *labels);
    count->listed = host->allocate(host, room * sizeof *count->listed);
    tree *bodies = NULL;
    if (bounds && labels && count->listed) {
        uint32_t item = 0;
        for (uint32_t index = 0; index < adapter->proxies.count; index++) {
            const proxy *body = &adapter->proxies.items[index];
            if (is_listed(count, body)) {
                bounds[item] = proxy_bounds(body);
                labels[item] = fold(body->category) | fold(body->mask) << FOLDED_BITS |
                               (body->kind == TN_BODY_DYNAMIC ? DYNAMIC_LABEL : 0);
                count->listed[item++] = index;
            }
        }
        bodies = tree_build(host, bounds, item);
    }
    if (bodies) {
        tree_label(bodies, labels);
    }
    host->release(host, bounds);
    host->release(host, labels);
    return bodies;
}

static uint32_t sieve_by_masks(void *context, const tree_node *node, uint32_t children)
{
    const pair_count *count = context;
    for (uint32_t i = 0; i < TN_COUNT(count->wanted); i++) {
        children &= ~tree_children_without(node, (int32_t)count->wanted[i] + (wide_mask){0});
    }
    return children;
}

static bool count_pair(void *context, uint32_t item)
{
    pair_count *count = context;
    const uint32_t own = count->searcher, other = count->listed[item];
    /* Two that are both in the tree find each other. */
    const bool is_others = other < own && is_listed(count, &count->adapter->proxies.items[own]);
    if (!is_others && adapter_may_collide(count->adapter, own, other)) {
        count->pairs++;
        /* Not a floor, whose origin may be far from the heap. */
        count->last = count->adapter->proxies.items[own].kind == TN_BODY_DYNAMIC ? own : other;
    }
    return count->pairs <= count->limit;
}

/* Counts pairs whose bounds overlap, and stops once past the limit. False when memory runs out. */
static bool count_pairs(pair_count *count)
{
    const struct adapter *adapter = count->adapter;
    tree *bodies =
        list_bodies(count, count->of_all ? adapter->proxies.count : adapter->arrival_count);
    uint64_t most = 0;
    count->pairs = 0;
    for (uint32_t i = 0; bodies && i < adapter->proxies.count && count->pairs <= count->limit;
         i++) {
        const proxy *body = &adapter->proxies.items[i];
        if (!body->handle) {
            continue;
        }
        const tn_bounds bounds = proxy_bounds(body);
        const uint64_t before = count->pairs;
        count->searcher = i;
        count->wanted[0] = fold(body->mask);
        count->wanted[1] = fold(body->category) << FOLDED_BITS;
        tree_search(bodies, quad_from(bounds.min), quad_from(bounds.max),
                    body->kind == TN_BODY_DYNAMIC ? UINT32_MAX : DYNAMIC_LABEL, sieve_by_masks,
                    count_pair, count);
        if (count->pairs - before > most) {
            most = count->pairs - before;
            count->most_crowded = count->last;
        }
    }
    const bool had_memory = bodies;
    adapter->host->release(adapter->host, bodies);
    adapter->host->release(adapter->host, count->listed);
    return had_memory;
}

/* The arrivals' pairs are added to a tally, so that a heap which is built over many steps is found
 * too. The tally does not hear of pairs that part, so all are counted anew when it is too high. */
tn_status check_heaps(struct adapter *adapter, tn_error *error)
{
    const uint32_t body_count = adapter->proxies.count - 1;
    pair_count count = {.adapter = adapter, .limit = pair_limit(body_count)};
    if ((uint64_t)adapter->arrival_count * body_count <= count.limit) {
        return TN_OK;
    }
    if (!count_pairs(&count)) {
        return tn_fail_memory(error);
    }
    uint64_t tally = adapter->pair_tally + count.pairs;
    if (count.pairs <= count.limit && tally > count.limit) {
        count.of_all = true;
        if (!count_pairs(&count)) {
            return tn_fail_memory(error);
        }
        tally = count.pairs;
    }
    if (tally > count.limit) {
        const tn_vec3 at = adapter->proxies.items[count.most_crowded].pose.position;
        return refuse_heap("bodies", tn_scale(at, adapter->host->metre), count.limit, error);
    }
    adapter->pair_tally = tally;
    adapter->arrival_count = 0;
    for (uint32_t index = 0; index < adapter->proxies.count; index++) {
        adapter->proxies.items[index].has_arrived = false;
    }
    return TN_OK;
}
