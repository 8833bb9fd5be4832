/* Collides the parts of two sets, the nearest first, since a contact's plane deals with most of the
 * parts that come after it. */
#include "ghosts.h"

#define MOST_RESTARTS 3u

#define QUEUED_BATCH (1u << 31)

/* A number that sorts as the rank does. */
static uint64_t order_of(float rank)
{
    uint32_t bits = 0;
    memcpy(&bits, &rank, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32;
}

/* A binary heap of those. Their low half is a candidate, or a batch and QUEUED_BATCH. */
static void enqueue(part_scratch *scratch, float rank, uint32_t index)
{
    const uint64_t entry = order_of(rank) | index;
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

static bool must_wait(const part_scratch *scratch, float rank)
{
    return scratch->queue.count > 0 && order_of(rank) > scratch->queue.items[0];
}

/* Of a batch with some open triangles. */
static uint32_t first_lane(const triangle_batch *batch)
{
    uint32_t first = (uint32_t)__builtin_ctz(batch->open);
    for (uint32_t left = batch->open & (batch->open - 1); left; left &= left - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(left);
        first = batch->ranks[lane] < batch->ranks[first] ? lane : first;
    }
    return first;
}

static void enqueue_batch(part_scratch *scratch, uint32_t index)
{
    const triangle_batch *batch = &scratch->batches.items[index];
    if (batch->open) {
        enqueue(scratch, batch->ranks[first_lane(batch)], index | QUEUED_BATCH);
    }
}

static tn_vec3 vector_in(const batch_vectors *vectors, uint32_t lane)
{
    return tn_vec(vectors->x[lane], vectors->y[lane], vectors->z[lane]);
}

/* Takes a triangle out of its batch, and returns the candidate that it becomes. */
static uint32_t single_out(const set_collision *collision, triangle_batch *batch, uint32_t lane)
{
    part_scratch *scratch = collision->scratch;
    batch->open &= ~(1u << lane);
    batch->near &= ~(1u << lane);
    scratch->candidates.items[scratch->candidates.count] = (part_candidate){
        .ground = {.frame = {{vector_in(&batch->sides[0], lane), vector_in(&batch->sides[1], lane),
                              vector_in(&batch->normal, lane)},
                             vector_in(&batch->corner, lane)},
                   .kind = SOLID_TRIANGLE},
        .rank = batch->ranks[lane],
        .moving = batch->moving,
        .patch = UINT32_MAX,
        .set = batch->set,
        .part = batch->parts[lane],
        .origin = triangle_origin(collision->encounter, scratch, batch, lane)};
    return scratch->candidates.count++;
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
        if (must_wait(scratch, candidate->rank - HIT_SLOPS * range->slop)) {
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

/* Its first triangle may have been buried since it queued. */
static void take_batch_turn(set_collision *collision, uint32_t index)
{
    part_scratch *scratch = collision->scratch;
    triangle_batch *batch = &scratch->batches.items[index];
    if (!batch->open) {
        return;
    }
    const uint32_t lane = first_lane(batch);
    if (must_wait(scratch, batch->ranks[lane])) {
        enqueue(scratch, batch->ranks[lane], index | QUEUED_BATCH);
        return;
    }
    const uint32_t candidate = single_out(collision, batch, lane);
    enqueue_batch(scratch, index);
    take_turn(collision, candidate);
}

/* The first plane buries most, and those then need not queue. */
static void clear_queue(set_collision *collision)
{
    part_scratch *scratch = collision->scratch;
    const uint32_t count = scratch->queue.count;
    scratch->queue.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)scratch->queue.items[i];
        if (index & QUEUED_BATCH) {
            enqueue_batch(scratch, index & ~QUEUED_BATCH);
            continue;
        }
        const part_pair pair = pair_of(collision, &scratch->candidates.items[index]);
        if (!settle_if_buried(collision, &pair)) {
            enqueue(scratch, pair.candidate->rank, index);
        }
    }
}

static void take_turns(set_collision *collision)
{
    part_scratch *scratch = collision->scratch;
    collision->merger->count = scratch->queue.count = scratch->points.count = 0;
    collision->outline_plane = NULL;
    collision->must_restart = false;
    for (uint32_t i = 0; i < scratch->candidates.count; i++) {
        enqueue(scratch, scratch->candidates.items[i].rank, i);
    }
    for (uint32_t i = 0; i < scratch->batches.count; i++) {
        scratch->batches.items[i].open = scratch->batches.items[i].near;
        enqueue_batch(scratch, i);
    }
    uint32_t applied = 0; /* of the planes */
    while (scratch->queue.count > 0 && !collision->merger->failed && !collision->must_restart) {
        if (applied < collision->plane_count) {
            bury_triangles(collision, &collision->planes[applied]);
            if (applied++ == 0) {
                clear_queue(collision);
            }
            continue;
        }
        const uint32_t next = dequeue(scratch);
        if (next & QUEUED_BATCH) {
            take_batch_turn(collision, next & ~QUEUED_BATCH);
        } else {
            take_turn(collision, next);
        }
    }
}

static void collide_only_parts(set_collision *collision)
{
    part_scratch *scratch = collision->scratch;
    patch_merger *merger = collision->merger;
    if (scratch->batches.count > 0) {
        triangle_batch *batch = scratch->batches.items;
        single_out(collision, batch, (uint32_t)__builtin_ctz(batch->near));
    }
    const part_pair pair = pair_of(collision, scratch->candidates.items);
    collide_parts(collision, &pair, merger->patches);
    merger->count = merger->patches->count > 0;
    *merger->origins = pair.candidate->origin;
}

void collide_sets(const set_encounter *encounter, patch_merger *merger)
{
    part_scratch *scratch = merger->scratch;
    merger->failed = !find_candidates(merger->host, encounter, scratch);
    const uint64_t count = (uint64_t)scratch->candidates.count + scratch->triangle_count;
    merger->failed = merger->failed || !ARRAY_RESERVE(merger->host, &scratch->candidates, count) ||
                     !ARRAY_RESERVE(merger->host, &scratch->queue, count + scratch->batches.count);
    if (merger->failed || count == 0) {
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
    } else if (count == 1) {
        collide_only_parts(&collision);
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
