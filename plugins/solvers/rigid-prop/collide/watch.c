/* The two passes over every active pair, which find the few that need more. Compiled for each
 * width.
 */
#include "../lanes/body_lanes.h"

#define FETCH_AHEAD 32u /* pairs */

/* A pair's four bytes of status, read as one little-endian word. */
#define MANIFOLDS_MASK 0xff00
#define NEWS_MASK 0xff0000
#define STRUCK_MASK 0x7f000000

/* Active pairs, one in each lane. Lanes past the span's end repeat its last pair. */
typedef struct pair_lanes {
    uint32_t indices[LANES];
    uint32_t real; /* a bit for each lane that repeats nothing */
    lane_places pairs;
    wide slack, allowance, first_contact;
    wide_mask status;
    wide travel; /* as relative_travel */
} pair_lanes;

INLINE wide4 gather_travels(const rigid_solver *rigid, const lane_places *pairs, uint32_t side)
{
    lane_places travels;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t body = ((const body_pair *)pairs->at[i])->key.bodies[side];
        travels.at[i] = (char *)&rigid->travels.items[body];
    }
    return gather(&travels, 0);
}

INLINE pair_lanes pair_lanes_at(const rigid_solver *rigid, uint32_t first, uint32_t end)
{
    const uint32_t *active = rigid->active.items;
    body_pair *pairs = rigid->store.pairs.items;
    pair_lanes lanes;
    if (first + FETCH_AHEAD + LANES <= end) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < LANES; i++) {
            __builtin_prefetch(&pairs[active[first + FETCH_AHEAD + i]]);
            lanes.indices[i] = active[first + i];
        }
    } else {
        for (uint32_t i = 0; i < LANES; i++) {
            lanes.indices[i] = active[first + i < end ? first + i : end - 1];
        }
    }
    lanes.real = (1u << (end - first < LANES ? end - first : LANES)) - 1;
    lanes.pairs = lanes_in(pairs, sizeof *pairs, lanes.indices);
    const wide4 row = gather(&lanes.pairs, offsetof(body_pair, slack));
    lanes.slack = row.xyz.x;
    lanes.allowance = row.xyz.y;
    lanes.status = (wide_mask)row.xyz.z;
    lanes.first_contact = row.w;
    const wide4 a = gather_travels(rigid, &lanes.pairs, 0);
    const wide4 b = gather_travels(rigid, &lanes.pairs, 1);
    lanes.travel = length3(sub3(a.xyz, b.xyz)) + a.w + b.w;
    return lanes;
}

/* Every lane is written and the chosen ones are kept, which leaves no branch to guess wrong. */
INLINE void list_lanes(const pair_lanes *lanes, uint32_t chosen, uint32_t *list, index_span *part)
{
    chosen &= lanes->real;
    if (!chosen) {
        return;
    }
    uint32_t end = part->first + part->count;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        if (lanes->real >> i & 1) {
            list[end] = lanes->indices[i];
            end += chosen >> i & 1;
        }
    }
    part->count = end - part->first;
}

void WIDE(find_due)(rigid_solver *rigid, index_span span, uint32_t job)
{
    index_span due = {span.first, 0};
    index_span close = {span.first, 0};
    for (uint32_t i = span.first, end = i + span.count; i < end; i += LANES) {
        const pair_lanes lanes = pair_lanes_at(rigid, i, end);
        const wide_mask is_due = (lanes.travel >= lanes.slack) | ((lanes.status & PAIR_FRESH) != 0);
        const wide_mask has_points = (lanes.status & MANIFOLDS_MASK) != 0;
        list_lanes(&lanes, wide_bits(is_due), rigid->fresh.items, &due);
        list_lanes(&lanes, wide_bits(is_due | has_points), rigid->close.items, &close);
    }
    rigid->fresh.parts[job] = due;
    rigid->close.parts[job] = close;
}

INLINE uint32_t lanes_asleep(const rigid_store *store, const pair_lanes *lanes)
{
    uint32_t awake = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t *bodies = ((const body_pair *)lanes->pairs.at[i])->key.bodies;
        awake |= (uint32_t)bits_have(&store->awake, bodies[0]) << i;
        awake |= (uint32_t)bits_have(&store->awake, bodies[1]) << i;
    }
    return ~awake;
}

/* Takes this step's travel off each pair's slack, and lists those with news. */
void WIDE(age_pairs)(rigid_solver *rigid, index_span span, uint32_t job)
{
    index_span news = {span.first, 0};
    for (uint32_t i = span.first, end = i + span.count; i < end; i += LANES) {
        const pair_lanes lanes = pair_lanes_at(rigid, i, end);
        const wide_mask has_news = (lanes.status & (NEWS_MASK | PAIR_DEAD)) != 0;
        const uint32_t asleep = rigid->some_sleep ? lanes_asleep(&rigid->store, &lanes) : 0;
        list_lanes(&lanes, wide_bits(has_news) | asleep, rigid->fresh.items, &news);

        const wide_mask stale = (lanes.travel == INFINITY) | ((lanes.status & STRUCK_MASK) != 0);
        const wide_mask status =
            (lanes.status & (MANIFOLDS_MASK | PAIR_DEAD | PAIR_STATIC | PAIR_SEATED)) |
            (stale & PAIR_STALE);
        const wide slack = wide_select(stale, (wide){0}, lanes.slack - lanes.travel);
        scatter(&lanes.pairs, offsetof(body_pair, slack),
                (wide3){wide_max(slack, (wide){0}), lanes.allowance, (wide)status},
                lanes.first_contact);
    }
    rigid->fresh.parts[job] = news;
}
