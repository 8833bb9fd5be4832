/* Collides the parts of two sets, the nearest first, since a contact's plane deals with most of the
 * parts that come after it. */
#include "ghosts.h"

#define MOST_RESTARTS 3u

/* A binary heap of numbers whose high half sorts as the rank does, and whose low half is the
 * candidate. */
static void enqueue(part_scratch *scratch, float rank, uint32_t candidate)
{
    uint32_t bits = 0;
    memcpy(&bits, &rank, sizeof bits);
    const uint64_t entry = (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | candidate;
    uint64_t *heap = scratch->queue.items;
    uint32_t at = scratch->queue.count++;
    for (; at > 0 && heap[(at - 1) / 2] > entry; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = entry;
}

static uint32_t dequeue(part_scratch *scratch)
{
    uint64_t *heap = scratch->queue.items;
    const uint32_t count = --scratch->queue.count;
    const uint64_t first = heap[0], last = heap[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += heap[child + 1] < heap[child];
        if (heap[child] >= last) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return (uint32_t)first;
}

static float rank_of(const contact_patch *patch, const contact_range *range)
{
    const contact_range rest = range_after(range, patch->advance);
    return tn_length(patch->advance) + contact_rank(&rest, patch->normal, patch_nearest(patch)) +
           (patch->on_face[1] ? 0 : edge_delay(range));
}

/* Collides a candidate. If it proves to be further than the next, it waits its turn. */
static void take_turn(set_collision *collision, uint32_t index)
{
    part_scratch *scratch = collision->scratch;
    part_candidate *candidate = &scratch->candidates.items[index];
    const part_pair pair = pair_of(collision, candidate);
    if (settle_if_buried(collision, &pair)) {
        return;
    }
    contact_patch patch;
    if (candidate->patch == UINT32_MAX) {
        collide_parts(collision, &pair, &patch);
        if (patch.count == 0) {
            return;
        }
        const contact_range *range = &pair.moving->range;
        candidate->rank = rank_of(&patch, range);
        if (scratch->queue.count > 0 &&
            candidate->rank > scratch->candidates.items[(uint32_t)scratch->queue.items[0]].rank +
                                  HIT_SLOPS * range->slop) {
            candidate->patch = scratch->exact.count;
            collision->merger->failed |=
                !ARRAY_PUSH(collision->merger->host, &scratch->exact, patch);
            enqueue(scratch, candidate->rank, index);
            return;
        }
    } else {
        patch = scratch->exact.items[candidate->patch];
    }
    accept_patch(collision, &pair, &patch);
}

/* The first plane buries most, and those then need not queue. */
static void clear_queue(set_collision *collision)
{
    part_scratch *scratch = collision->scratch;
    const uint32_t count = scratch->queue.count;
    scratch->queue.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)scratch->queue.items[i];
        const part_pair pair = pair_of(collision, &scratch->candidates.items[index]);
        if (!settle_if_buried(collision, &pair)) {
            enqueue(scratch, pair.candidate->rank, index);
        }
    }
}

static void take_turns(set_collision *collision)
{
    part_scratch *scratch = collision->scratch;
    collision->merger->count = scratch->queue.count = 0;
    collision->outline_plane = NULL;
    collision->must_restart = false;
    for (uint32_t i = 0; i < scratch->candidates.count; i++) {
        enqueue(scratch, scratch->candidates.items[i].rank, i);
    }
    while (scratch->queue.count > 0 && !collision->merger->failed && !collision->must_restart) {
        const bool had_plane = collision->plane_count > 0;
        take_turn(collision, dequeue(scratch));
        if (!had_plane && collision->plane_count > 0) {
            clear_queue(collision);
        }
    }
}

void collide_sets(const set_encounter *encounter, patch_merger *merger)
{
    part_scratch *scratch = merger->scratch;
    merger->failed = !find_candidates(merger->host, encounter, scratch) ||
                     !ARRAY_RESERVE(merger->host, &scratch->queue, scratch->candidates.count);
    if (merger->failed || scratch->candidates.count == 0) {
        return;
    }
    set_collision collision;
    collision.encounter = encounter;
    collision.merger = merger;
    collision.scratch = scratch;
    collision.plane_count = collision.suspect_count = 0;
    if (encounter->plane) {
        collision.planes[collision.plane_count++] =
            (known_plane){*encounter->plane, ANY_PART, NULL, ANY_PART, 0};
    } else if (scratch->candidates.count == 1) {
        const part_pair pair = pair_of(&collision, scratch->candidates.items);
        collide_parts(&collision, &pair, merger->patches);
        merger->count = merger->patches->count > 0;
        *merger->origins = origin_of(scratch, pair.candidate);
        return;
    }
    scratch->exact.count = 0;
    uint32_t restarts = encounter->plane ? 0 : MOST_RESTARTS;
    do {
        collision.may_restart = restarts-- > 0;
        take_turns(&collision);
    } while (collision.must_restart);
    const contact_range whole = {
        .motion = encounter->shift, .turn = encounter->turn, .slop = encounter->slop};
    finish_merging(merger, &whole);
}
