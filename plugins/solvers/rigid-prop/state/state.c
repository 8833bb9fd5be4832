/* The state interface, and checkpoints, which are the store's arrays as they lie and the keys of
 * its colliders. */
#include "state.h"

typedef struct checkpoint_header {
    store_counts counts;
    uint32_t root, first_free; /* of the tree of obstacles */
    uint32_t collider_count;
} checkpoint_header;

static void checkpoint_write(rigid_store *store, const tn_sink *sink)
{
    const checkpoint_header header = {store->counts, store->obstacles.root,
                                      store->obstacles.first_free, store->colliders.count};
    sink->write(sink, &header, sizeof header);
    copies_write(sink, STORE_ARRAYS(store));
    write_batch batch = {.sink = sink};
    for (uint32_t i = 0; i < store->colliders.count; i++) {
        const collider_slot *slot = &store->colliders.items[i];
        batch_write(&batch, &slot->users, sizeof slot->users);
        if (slot->users > 0) {
            batch_write(&batch, slot->shapes->shared.key, slot->shapes->shared.size);
        }
    }
    batch_flush(&batch);
}

/* Most places still hold what they did, which then needs no looking up. */
static tn_status read_collider(rigid_solver *rigid, byte_reader *reader, uint32_t place,
                               collider **shapes)
{
    const collider_slots *now = &rigid->store.colliders;
    collider *same = place < now->count ? now->items[place].shapes : NULL;
    if (!same || same->shared.size > reader->left ||
        memcmp(same->shared.key, reader->next, same->shared.size) != 0) {
        return collider_read(&rigid->library, reader, shapes, NULL);
    }
    (void)read_bytes(reader, same->shared.size);
    same->shared.users++;
    *shapes = same;
    return TN_OK;
}

static tn_status checkpoint_check(rigid_solver *rigid, byte_reader *reader)
{
    rigid_store *store = &rigid->store;
    collider_slots *slots = &rigid->checked.colliders;
    checkpoint_header header;
    read_copy(reader, &header, sizeof header);
    if (!copies_reserve(reader, rigid->host, STORE_ARRAYS(store)) ||
        !contacts_reserve(rigid->host, store, 0) ||
        !ARRAY_RESERVE(rigid->host, slots, header.collider_count)) {
        return TN_NO_MEMORY;
    }
    tn_status status = TN_OK;
    while (slots->count < header.collider_count && status == TN_OK && !reader->failed) {
        collider_slot slot = {0};
        read_copy(reader, &slot.users, sizeof slot.users);
        status = slot.users > 0 ? read_collider(rigid, reader, slots->count, &slot.shapes) : TN_OK;
        slots->items[slots->count++] = slot;
    }
    return status;
}

static void checkpoint_commit(rigid_solver *rigid, byte_reader *reader)
{
    rigid_store *store = &rigid->store;
    checkpoint_header header;
    read_copy(reader, &header, sizeof header);
    copies_read(reader, STORE_ARRAYS(store));
    store->counts = header.counts;
    store->obstacles.root = header.root;
    store->obstacles.first_free = header.first_free;
    const collider_slots old = store->colliders;
    store->colliders = rigid->checked.colliders;
    rigid->checked.colliders = old;
    colliders_clear(&rigid->library, &rigid->checked.colliders);
}

/* Returns whether they are the solver's own. */
static bool transfer_worlds(transfer *way, const rigid_solver *rigid)
{
    bool same = transfer_word(way, rigid->worlds.count) == rigid->worlds.count;
    for (uint32_t i = 0; same && i < rigid->worlds.count; i++) {
        const tn_world *world = rigid->worlds.items[i];
        uint64_t stored = world->geometry(world)->hash;
        TRANSFER_INTEGERS(way, stored);
        same = stored == world->geometry(world)->hash;
    }
    return same;
}

/* A difference in the pairs or in the joints' forces shows in the next step's motion. */
static void describe(transfer *way, void *state)
{
    rigid_solver *rigid = state;
    rigid_store *store = way->reader ? &rigid->checked : &rigid->store;
    describe_bodies(way, rigid, store);
    if (!way->is_hash) {
        describe_pairs(way, rigid->host, store);
        describe_joints(way, rigid->host, store);
    }
}

static void save(const tn_state *state, const tn_sink *sink)
{
    rigid_solver *rigid = state->self;
    transfer way;
    transfer_to(&way, sink, STATE_VERSION);
    (void)transfer_worlds(&way, rigid);
    transfer_finish(&way);
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        checkpoint_write(&rigid->store, sink);
    } else {
        transfer_save(describe, rigid, sink, STATE_VERSION);
    }
}

static bool read_same_worlds(const rigid_solver *rigid, byte_reader *reader)
{
    transfer way;
    transfer_from(&way, reader, STATE_VERSION);
    return transfer_worlds(&way, rigid) || reader->failed;
}

static bool begin_checked_store(rigid_solver *rigid)
{
    store_release(&rigid->library, &rigid->checked);
    return store_begin(rigid->host, &rigid->checked);
}

static tn_status read_chunk(rigid_solver *rigid, uint32_t purpose, byte_reader *reader)
{
    if (purpose == TN_STATE_CHECKPOINT) {
        colliders_clear(&rigid->library, &rigid->checked.colliders);
        return checkpoint_check(rigid, reader);
    }
    transfer way;
    transfer_from(&way, reader, STATE_VERSION);
    if (transfer_memory(&way, begin_checked_store(rigid))) {
        describe(&way, rigid);
    }
    colliders_mark(&rigid->store.colliders);
    if (transfer_is_reading(&way)) {
        (void)transfer_memory(&way, rigid_reserve_bodies(rigid, rigid->checked.bodies.count));
    }
    return way.is_out_of_memory ? TN_NO_MEMORY : TN_OK;
}

static bool is_older(const tn_chunk *chunk)
{
    return chunk->purpose == TN_STATE_SNAPSHOT && chunk->version > 0 &&
           chunk->version < STATE_VERSION;
}

/* As after damage, or when it was saved while the scene lacked the memory to fill the solver. */
static bool is_at_odds(const rigid_solver *rigid, const tn_chunk *chunk)
{
    const tn_migration *scene = tn_chunk_migration(chunk);
    return chunk->purpose == TN_STATE_SNAPSHOT && scene &&
           !(has_bodies_of(&rigid->checked, scene) && has_joints_of(&rigid->checked, scene));
}

/* The scene has all that the user stored, and adds it again. */
static tn_status drop(rigid_solver *rigid, tn_error *error)
{
    rigid->drops_state = true;
    return begin_checked_store(rigid) ? TN_OK : tn_fail_memory(error);
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    rigid_solver *rigid = state->self;
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    rigid->drops_state = false;
    if (is_older(chunk)) {
        return drop(rigid, error);
    }
    if (chunk->version != STATE_VERSION) {
        return tn_fail(error, TN_UNSUPPORTED, "rigid-prop reads states up to version %u, not %u",
                       STATE_VERSION, chunk->version);
    }
    if (!read_same_worlds(rigid, &reader)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "rigid-prop's state was saved with other worlds; load the same ones, in the "
                       "same order");
    }
    const tn_status status = read_chunk(rigid, chunk->purpose, &reader);
    if (status == TN_NO_MEMORY) {
        return tn_fail_memory(error);
    }
    if (status != TN_OK || reader.failed || reader.left > 0) {
        return tn_fail(error, TN_BAD_INPUT, "rigid-prop's state is damaged near byte %llu",
                       (unsigned long long)(chunk->byte_count - reader.left));
    }
    return is_at_odds(rigid, chunk) ? drop(rigid, error) : TN_OK;
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    rigid_solver *rigid = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
        read_same_worlds(rigid, &reader);
        checkpoint_commit(rigid, &reader);
    } else {
        store_release(&rigid->library, &rigid->store);
        rigid->store = rigid->checked;
        memset(&rigid->checked, 0, sizeof rigid->checked);
    }
    colliders_mark(&rigid->store.colliders);
    rigid->props.in_doubt = true;
    rigid->dropped_state = rigid->drops_state;
}

static uint64_t hash(const tn_state *state)
{
    return transfer_hash(describe, state->self);
}

tn_state rigid_state(rigid_solver *rigid)
{
    return (tn_state){sizeof(tn_state), STATE_VERSION, rigid, save, check, commit, hash};
}
