/* Saving and restoring who holds what, and who stands on what. */
#include "carry.h"
#include "common/base/hash.h"
#include "common/io/copies.h"

enum {
    VERSION = 2, /* the first has no stands */
    STAND_BYTES = 32,
    HAND_BYTES = 36,
    PASS_BYTES = 16,
};

#define ARRAYS_OF(carry)                                                                           \
    ARRAY_HANDLES(ARRAY_HANDLE(&(carry)->hands), ARRAY_HANDLE(&(carry)->passes),                   \
                  ARRAY_HANDLE(&(carry)->stands))

static void save(const tn_state *state, const tn_sink *sink)
{
    struct carry *carry = state->self;
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        copies_write(sink, ARRAYS_OF(carry));
        return;
    }
    write_u32(sink, carry->hands.count);
    for (uint32_t i = 0; i < carry->hands.count; i++) {
        const hand *grasp = &carry->hands.items[i];
        write_u64(sink, grasp->actor);
        write_u64(sink, grasp->prop);
        write_vec3(sink, tn_vec(grasp->grip.x, grasp->grip.y, grasp->grip.z));
        write_float(sink, grasp->grip.w);
        write_u32(sink, grasp->buttons);
    }
    write_u32(sink, carry->passes.count);
    for (uint32_t i = 0; i < carry->passes.count; i++) {
        write_u64(sink, carry->passes.items[i].actor);
        write_u64(sink, carry->passes.items[i].prop);
    }
    write_u32(sink, carry->stands.count);
    for (uint32_t i = 0; i < carry->stands.count; i++) {
        const stand *footing = &carry->stands.items[i];
        write_u64(sink, footing->actor);
        write_u64(sink, footing->prop);
        write_vec3(sink, footing->point);
        write_float(sink, footing->share);
    }
}

static stand read_stand(byte_reader *reader)
{
    stand footing = {.actor = read_u64(reader)};
    footing.prop = read_u64(reader);
    footing.point = read_vec3(reader);
    footing.share = read_finite(reader);
    return footing;
}

static hand read_hand(byte_reader *reader)
{
    hand grasp = {.actor = read_u64(reader)};
    grasp.prop = read_u64(reader);
    const tn_vec3 axis = read_vec3(reader);
    grasp.grip = (tn_quat){axis.x, axis.y, axis.z, read_finite(reader)};
    grasp.buttons = read_u32(reader);
    return grasp;
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    struct carry *carry = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        return copies_check(chunk, carry->host, ARRAYS_OF(carry), error);
    }
    if (chunk->version == 0 || chunk->version > VERSION) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the state of carry is of version %u, and this one reads up to %d",
                       chunk->version, VERSION);
    }
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    const uint32_t hand_count = read_count(&reader, HAND_BYTES);
    for (uint32_t i = 0; i < hand_count; i++) {
        (void)read_hand(&reader);
    }
    const uint32_t pass_count = read_count(&reader, PASS_BYTES);
    (void)read_bytes(&reader, (uint64_t)pass_count * PASS_BYTES);
    const uint32_t stand_count = chunk->version > 1 ? read_count(&reader, STAND_BYTES) : 0;
    for (uint32_t i = 0; i < stand_count; i++) {
        (void)read_stand(&reader);
    }
    if (reader.failed || reader.left > 0) {
        return tn_fail(error, TN_BAD_INPUT, "the state of carry is damaged");
    }
    return ARRAY_RESERVE(carry->host, &carry->hands, hand_count) &&
                   ARRAY_RESERVE(carry->host, &carry->passes, pass_count) &&
                   ARRAY_RESERVE(carry->host, &carry->stands, stand_count)
               ? TN_OK
               : tn_fail_memory(error);
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    struct carry *carry = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        copies_commit(chunk, ARRAYS_OF(carry));
        return;
    }
    byte_reader reader = byte_reader_over(chunk->bytes, chunk->byte_count);
    carry->hands.count = read_u32(&reader);
    for (uint32_t i = 0; i < carry->hands.count; i++) {
        carry->hands.items[i] = read_hand(&reader);
    }
    carry->passes.count = read_u32(&reader);
    for (uint32_t i = 0; i < carry->passes.count; i++) {
        carry->passes.items[i].actor = read_u64(&reader);
        carry->passes.items[i].prop = read_u64(&reader);
    }
    carry->stands.count = chunk->version > 1 ? read_u32(&reader) : 0;
    for (uint32_t i = 0; i < carry->stands.count; i++) {
        carry->stands.items[i] = read_stand(&reader);
    }
}

tn_state state_table(struct carry *carry)
{
    return (tn_state){sizeof(tn_state), VERSION, carry, save, check, commit, hash_saved_state};
}
