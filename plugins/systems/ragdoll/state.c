/* Saving and restoring which bodies make which ragdoll. The bodies and the joints, with their
 * drives, are the scene's to save. */
#include "common/base/hash.h"
#include "common/io/copies.h"
#include "ragdoll.h"

enum {
    VERSION = 1,
    PART_BYTES = 64,
};

#define ARRAYS_OF(all) ARRAY_HANDLES(ARRAY_HANDLE(&(all)->parts))

static void save(const tn_state *state, const tn_sink *sink)
{
    roster *all = state->self;
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        copies_write(sink, ARRAYS_OF(all));
        return;
    }
    write_u32(sink, all->parts.count);
    for (uint32_t i = 0; i < all->parts.count; i++) {
        const part *item = &all->parts.items[i];
        write_u64(sink, item->ragdoll);
        write_u64(sink, item->body);
        write_u64(sink, item->joint);
        write_pose(sink, item->bone);
        write_u32(sink, item->parent);
        write_float(sink, item->friction);
        write_float(sink, item->muscle);
    }
}

static part read_part(byte_reader *reader)
{
    part item;
    item.ragdoll = read_u64(reader);
    item.body = read_u64(reader);
    item.joint = read_u64(reader);
    item.bone = read_pose(reader);
    item.parent = read_u32(reader);
    item.friction = read_finite(reader);
    item.muscle = read_finite(reader);
    reader->failed |= item.ragdoll <= TN_ID_WORLD || !is_sound_pose(item.bone) ||
                      item.friction < 0 || item.muscle < 0;
    return item;
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    roster *all = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        return copies_check(chunk, all->host, ARRAYS_OF(all), error);
    }
    if (chunk->version != VERSION) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the ragdolls were saved in version %u, which is after %d", chunk->version,
                       VERSION);
    }
    part_list *parts = &all->staged;
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    const uint32_t count = read_count(&reader, PART_BYTES);
    if (!ARRAY_RESERVE(all->host, parts, count)) {
        return tn_fail_memory(error);
    }
    parts->count = count;
    for (uint32_t i = 0, first = 0; i < count; i++) {
        const part item = parts->items[i] = read_part(&reader);
        const tn_id last = parts->items[first].ragdoll;
        if (i > 0 && item.ragdoll == last) {
            reader.failed |= item.parent >= i - first || i - first >= TN_MOST_BONES;
        } else {
            reader.failed |= item.body != item.ragdoll ||
                             (i > 0 && tn_id_slot(item.ragdoll) <= tn_id_slot(last));
            first = i;
        }
    }
    return reader.failed || reader.left
               ? tn_fail(error, TN_BAD_INPUT, "the state of ragdoll is damaged")
               : TN_OK;
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    roster *all = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        copies_commit(chunk, ARRAYS_OF(all));
        return;
    }
    const part_list old = all->parts;
    all->parts = all->staged;
    all->staged = old;
}

tn_state state_table(roster *all)
{
    return (tn_state){sizeof(tn_state), VERSION, all, save, check, commit, hash_saved_state};
}
