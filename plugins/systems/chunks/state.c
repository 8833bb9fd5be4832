/* The state is the keys of the chunks in the level. Like any level, a chunk is itself in no
 * snapshot. */
#include "shelf.h"

#include "common/io/transfer.h"

#define VERSION 1u

/* What a reading finds out. */
typedef struct key_list {
    const shelf *chunks;
    uint32_t count;
    uint32_t shared;      /* the first so many are those that begin the level now too */
    byte_reader unshared; /* the rest */
} key_list;

static void describe(transfer *way, void *state)
{
    key_list *keys = state;
    const uint32_t present = keys->chunks->added.count;
    keys->count = transfer_count(way, present, sizeof(uint64_t));
    for (uint32_t i = 0; i < keys->count; i++) {
        if (way->reader && keys->shared == i) {
            keys->unshared = *way->reader;
        }
        const uint64_t own = i < present ? keys->chunks->added.items[i]->shown.key : 0;
        uint64_t key = own;
        TRANSFER_INTEGERS(way, key);
        keys->shared += keys->shared == i && i < present && key == own;
    }
}

static void save(const tn_state *state, const tn_sink *sink)
{
    transfer_save(describe, &(key_list){.chunks = state->self}, sink, VERSION);
}

static uint64_t hash(const tn_state *state)
{
    return transfer_hash(describe, &(key_list){.chunks = state->self});
}

static tn_status check(const tn_state *state, const tn_chunk *saved, tn_error *error)
{
    key_list keys = {.chunks = state->self};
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

static tn_status arrange(const tn_arranger *arranger, const tn_chunk *saved, tn_error *error)
{
    shelf *chunks = arranger->self;
    key_list keys = {.chunks = chunks};
    tn_status status = transfer_check(describe, &keys, saved, VERSION, "chunks", error);
    if (status != TN_OK) {
        return status;
    }
    byte_reader ahead = keys.unshared;
    for (uint32_t i = keys.shared; i < keys.count; i++) {
        if (!shelf_find(chunks, read_u64(&ahead))) {
            return tn_fail(error, TN_BAD_INPUT,
                           "the checkpoint has a chunk that has been released");
        }
    }
    while (chunks->added.count > keys.shared) {
        shelf_remove(chunks, chunks->added.count - 1);
    }
    for (uint32_t i = keys.shared; i < keys.count && status == TN_OK; i++) {
        status = shelf_add(chunks, shelf_find(chunks, read_u64(&keys.unshared)), error);
    }
    return status;
}

tn_arranger arranger_table(shelf *chunks)
{
    return (tn_arranger){sizeof(tn_arranger), 0, chunks, arrange};
}
