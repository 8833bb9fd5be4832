/* The state is the keys of the chunks in the level. Like any level, a chunk is itself in no
 * snapshot. A checkpoint also has their places among the other worlds. */
#include "shelf.h"

#define VERSION 1u

/* What a reading finds out. */
typedef struct key_list {
    const shelf *chunks;
    bool has_places;
    bool has_same_others;
    uint32_t count;
    uint32_t shared;      /* the first so many are those that begin the level now too */
    byte_reader unshared; /* the rest */
} key_list;

static void describe(transfer *way, void *state)
{
    key_list *keys = state;
    const uint32_t present = keys->chunks->added.count;
    if (keys->has_places) {
        keys->has_same_others = transfer_others(way, keys->chunks);
    }
    keys->count = transfer_count(way, present, sizeof(uint64_t));
    for (uint32_t i = 0; i < keys->count; i++) {
        if (way->reader && keys->shared == i) {
            keys->unshared = *way->reader;
        }
        const uint64_t own = i < present ? keys->chunks->added.items[i]->shown.key : 0;
        uint64_t key = own;
        TRANSFER_INTEGERS(way, key);
        const uint32_t place = keys->has_places ? place_among_others(keys->chunks, i) : 0;
        const bool is_in_place = !keys->has_places || transfer_word(way, place) == place;
        keys->shared += keys->shared == i && i < present && key == own && is_in_place;
    }
}

static void save(const tn_state *state, const tn_sink *sink)
{
    key_list keys = {.chunks = state->self, .has_places = sink->purpose == TN_STATE_CHECKPOINT};
    transfer_save(describe, &keys, sink, VERSION);
}

static uint64_t hash(const tn_state *state)
{
    return transfer_hash(describe, &(key_list){.chunks = state->self});
}

static tn_status check(const tn_state *state, const tn_chunk *saved, tn_error *error)
{
    key_list keys = {.chunks = state->self, .has_places = saved->purpose == TN_STATE_CHECKPOINT};
    const tn_status status = transfer_check(describe, &keys, saved, VERSION, "chunks", error);
    return status == TN_OK && (keys.count != keys.chunks->added.count || keys.shared < keys.count)
               ? tn_fail(error, TN_BAD_INPUT,
                         "it was saved with other chunks; add the same ones, in the same order")
               : status;
}

static void commit(const tn_state *state, const tn_chunk *saved)
{
    (void)state, (void)saved;
}

tn_state state_table(shelf *chunks)
{
    return (tn_state){sizeof(tn_state), VERSION, chunks, save, check, commit, hash};
}

static tn_status refuse_arrangement(shelf *chunks, const key_list *keys, tn_error *error)
{
    if (!keys->has_same_others) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the checkpoint was saved on another level; add the worlds that it had");
    }
    byte_reader ahead = keys->unshared;
    for (uint32_t i = keys->shared; i < keys->count; i++) {
        if (!shelf_find(chunks, read_u64(&ahead))) {
            return tn_fail(error, TN_BAD_INPUT,
                           "the checkpoint has a chunk that has been released");
        }
        if (!can_move_others(chunks, read_u32(&ahead))) {
            return tn_fail(error, TN_UNSUPPORTED,
                           "a chunk cannot be put back before a world that has a site of its own; "
                           "add such worlds before the first chunk");
        }
    }
    return TN_OK;
}

/* The scene adds a world only at the back. So once a chunk has been added there, each other world
 * that belongs behind it has to follow in its turn. */
static tn_status add_unshared(shelf *chunks, key_list *keys, tn_error *error)
{
    const uint32_t other_count = place_among_others(chunks, keys->shared);
    uint32_t settled = 0, passed = 0;
    tn_status status = TN_OK;
    for (uint32_t i = keys->shared; i <= keys->count && status == TN_OK; i++) {
        const bool is_end = i == keys->count;
        kept_chunk *chunk = is_end ? NULL : shelf_find(chunks, read_u64(&keys->unshared));
        const uint32_t place = is_end ? other_count : read_u32(&keys->unshared);
        if (i == keys->shared) {
            settled = keys->shared + place;
            passed = place;
        }
        for (; passed < place && passed < other_count && status == TN_OK; passed++) {
            status = send_to_back(chunks, settled, error);
        }
        status = status == TN_OK && chunk ? shelf_add(chunks, chunk, error) : status;
    }
    return status;
}

static tn_status arrange(const tn_arranger *arranger, const tn_chunk *saved, tn_error *error)
{
    shelf *chunks = arranger->self;
    key_list keys = {.chunks = chunks, .has_places = true};
    tn_status status = transfer_check(describe, &keys, saved, VERSION, "chunks", error);
    status = status == TN_OK ? refuse_arrangement(chunks, &keys, error) : status;
    if (status != TN_OK) {
        return status;
    }
    while (chunks->added.count > keys.shared) {
        shelf_remove(chunks, chunks->added.count - 1);
    }
    return add_unshared(chunks, &keys, error);
}

tn_arranger arranger_table(shelf *chunks)
{
    return (tn_arranger){sizeof(tn_arranger), 0, chunks, arrange};
}
