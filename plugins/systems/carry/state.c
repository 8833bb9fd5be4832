/* Saving and restoring who holds what, and who stands on what. */
#include "carry.h"
#include "common/io/transfer.h"

enum {
    VERSION = 2, /* the first has no stands */
    STAND_BYTES = 32,
    HAND_BYTES = 36,
    PASS_BYTES = 16,
};

#define ARRAYS_OF(carry)                                                                           \
    ARRAY_HANDLES(ARRAY_HANDLE(&(carry)->hands), ARRAY_HANDLE(&(carry)->passes),                   \
                  ARRAY_HANDLE(&(carry)->stands))

static void describe(transfer *way, void *state)
{
    struct carry *carry = state;
    (void)TRANSFER_LENGTH(way, carry->host, &carry->hands, HAND_BYTES);
    for (uint32_t i = 0; i < carry->hands.count; i++) {
        hand *grasp = &carry->hands.items[i];
        TRANSFER_INTEGERS(way, grasp->actor);
        TRANSFER_INTEGERS(way, grasp->prop);
        TRANSFER_FINITE(way, grasp->grip);
        TRANSFER_INTEGERS(way, grasp->buttons);
    }
    (void)TRANSFER_LENGTH(way, carry->host, &carry->passes, PASS_BYTES);
    for (uint32_t i = 0; i < carry->passes.count; i++) {
        TRANSFER_INTEGERS(way, carry->passes.items[i]);
    }
    if (way->version == 1) {
        carry->stands.count = 0;
        return;
    }
    (void)TRANSFER_LENGTH(way, carry->host, &carry->stands, STAND_BYTES);
    for (uint32_t i = 0; i < carry->stands.count; i++) {
        stand *footing = &carry->stands.items[i];
        TRANSFER_INTEGERS(way, footing->actor);
        TRANSFER_INTEGERS(way, footing->prop);
        TRANSFER_FINITE(way, footing->point);
        TRANSFER_FINITE(way, footing->share);
    }
}

static void save(const tn_state *state, const tn_sink *sink)
{
    struct carry *carry = state->self;
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        copies_write(sink, ARRAYS_OF(carry));
    } else {
        transfer_save(describe, carry, sink, VERSION);
    }
}

/* It reads into spare arrays, and makes as much room in its own. */
static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    struct carry *carry = state->self;
    const tn_host *host = carry->host;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        return copies_check(chunk, host, ARRAYS_OF(carry), error);
    }
    struct carry spare = {.host = host};
    tn_status status = transfer_check(describe, &spare, chunk, VERSION, "carry", error);
    if (status == TN_OK && !(ARRAY_RESERVE(host, &carry->hands, spare.hands.count) &&
                             ARRAY_RESERVE(host, &carry->passes, spare.passes.count) &&
                             ARRAY_RESERVE(host, &carry->stands, spare.stands.count))) {
        status = tn_fail_memory(error);
    }
    ARRAY_RELEASE(host, &spare.hands);
    ARRAY_RELEASE(host, &spare.passes);
    ARRAY_RELEASE(host, &spare.stands);
    return status;
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    struct carry *carry = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        copies_commit(chunk, ARRAYS_OF(carry));
    } else {
        (void)transfer_check(describe, carry, chunk, VERSION, "carry", NULL);
    }
}

static uint64_t hash(const tn_state *state)
{
    return transfer_hash(describe, state->self);
}

tn_state state_table(struct carry *carry)
{
    return (tn_state){sizeof(tn_state), VERSION, carry, save, check, commit, hash};
}
