/* The state is the keys of the chunks in the level. Like any level, a chunk is itself in no
 * snapshot. */
#include "shelf.h"

#include "common/base/hash.h"
#include "common/io/bytes.h"

#define VERSION 1u

static void save(const tn_state *state, const tn_sink *sink)
{
    const shelf *chunks = state->self;
    write_u32(sink, chunks->added.count);
    for (uint32_t i = 0; i < chunks->added.count; i++) {
        write_u64(sink, chunks->added.items[i]->shown.key);
    }
}

/* Reads on past the keys that begin the level now too, and returns how many those are. */
static uint32_t pass_shared(const shelf *chunks, byte_reader *reader, uint32_t count)
{
    uint32_t shared = 0;
    for (byte_reader next = *reader; shared < count && shared < chunks->added.count &&
                                     read_u64(&next) == chunks->added.items[shared]->shown.key;) {
        *reader = next;
        shared++;
    }
    return shared;
}

static tn_status check(const tn_state *state, const tn_chunk *saved, tn_error *error)
{
    const shelf *chunks = state->self;
    byte_reader reader = byte_reader_over(saved->bytes, saved->byte_count);
    const uint32_t count = read_count(&reader, sizeof(uint64_t));
    if (count != chunks->added.count || pass_shared(chunks, &reader, count) != count ||
        reader.failed || reader.left > 0) {
        return tn_fail(error, TN_BAD_INPUT,
                       "it was saved with other chunks; add the same ones, in the same order");
    }
    return TN_OK;
}

static void commit(const tn_state *state, const tn_chunk *saved)
{
    (void)state, (void)saved;
}

tn_state state_table(shelf *chunks)
{
    return (tn_state){sizeof(tn_state), VERSION, chunks, save, check, commit, hash_saved_state};
}

static tn_status arrange(const tn_arranger *arranger, const tn_chunk *saved, tn_error *error)
{
    shelf *chunks = arranger->self;
    byte_reader reader = byte_reader_over(saved->bytes, saved->byte_count);
    const uint32_t count = read_count(&reader, sizeof(uint64_t));
    const uint32_t shared = pass_shared(chunks, &reader, count);
    byte_reader ahead = reader;
    for (uint32_t i = shared; i < count; i++) {
        if (!shelf_find(chunks, read_u64(&ahead))) {
            return tn_fail(error, TN_BAD_INPUT,
                           "the checkpoint has a chunk that has been released");
        }
    }
    while (chunks->added.count > shared) {
        shelf_remove(chunks, chunks->added.count - 1);
    }
    tn_status status = TN_OK;
    for (uint32_t i = shared; i < count && status == TN_OK; i++) {
        status = shelf_add(chunks, shelf_find(chunks, read_u64(&reader)), error);
    }
    return status;
}

tn_arranger arranger_table(shelf *chunks)
{
    return (tn_arranger){sizeof(tn_arranger), 0, chunks, arrange};
}
