/* Saving and restoring. A system that offers no state gets the round trips too, since they show
 * whether it should have. */
#include <inttypes.h>
#include <stdlib.h>
#include <tenon/solver.h>

#include "platform/memory_stream.h"
#include "rig.h"

/* Early enough that things are still falling, and late enough that some have landed. */
#define SAVE_TICK 25u
#define LATER_TICKS 50u
#define DAMAGE_TRIALS 200u

typedef struct saved {
    char *bytes;
    size_t size;
} saved;

static void write_to_stream(const tn_sink *sink, const void *bytes, uint64_t count)
{
    require(count == 0 || fwrite(bytes, count, 1, sink->self) == 1,
            "the validator ran out of memory");
}

/* The whole simulation, or only the part of one plugin. */
static saved save(const rig *on, const tn_state *only, uint32_t purpose)
{
    memory_stream state;
    const tn_sink sink = {sizeof sink, purpose, memory_stream_open(&state), write_to_stream};
    require(sink.self, "the validator ran out of memory");
    if (only) {
        only->save(only, &sink);
    } else {
        tn_sim_save(on->sim, &sink);
    }
    require(memory_stream_close(&state), "the validator ran out of memory");
    return (saved){state.bytes, state.size};
}

static void begin_and_run(rig *on, const subject *tested, uint32_t ticks)
{
    rig_begin(on, tested, (rig_options){0});
    rig_work_out(on, ticks, &(trail){0});
}

static void round_trip(const subject *tested, uint32_t purpose, bool to_another)
{
    rig first;
    rig second;
    begin_and_run(&first, tested, SAVE_TICK);
    const saved state = save(&first, NULL, purpose);
    const uint64_t saved_hash = tn_sim_hash(first.sim);
    trail expected = {0};
    rig_work_out(&first, LATER_TICKS, &expected);

    rig *target = &first;
    if (to_another) {
        begin_and_run(target = &second, tested, 0);
    }
    require_ok(target, "restoring", tn_sim_restore(target->sim, state.bytes, state.size, &error));
    /* The bytes are the caller's again, so nothing may still point into them. */
    memset(state.bytes, 0xff, state.size);
    require(tn_sim_hash(target->sim) == saved_hash, "the restored state has another hash");
    trail seen = {0};
    rig_work_out(target, LATER_TICKS, &seen);
    require_same_trail(&seen, &expected,
                       rig_can(target, TN_CAN_EXACT_RESTORE) || rig_can(target, TN_CAN_EQUAL_BITS),
                       "after a restore; is all that changes saved through " TN_STATE "?");
    free(state.bytes);
    if (to_another) {
        rig_close(&second);
    }
    rig_close(&first);
}

static void a_checkpoint_rolls_back(const subject *tested)
{
    round_trip(tested, TN_STATE_CHECKPOINT, false);
}

static void a_snapshot_rolls_back(const subject *tested)
{
    round_trip(tested, TN_STATE_SNAPSHOT, false);
}

static void a_snapshot_moves(const subject *tested)
{
    round_trip(tested, TN_STATE_SNAPSHOT, true);
}

static const tn_state *begin_with_state(rig *on, const subject *tested)
{
    skip_unless(is_listed(&tested->offers, TN_STATE), "it offers no state");
    begin_and_run(on, tested, SAVE_TICK);
    return rig_table(on, TN_STATE);
}

static void the_hash_follows_the_state(const subject *tested)
{
    rig on;
    const tn_state *state = begin_with_state(&on, tested);
    require(state->version >= 1, "its state's version is 0");
    const saved early = save(&on, state, TN_STATE_SNAPSHOT);
    const uint64_t early_hash = state->hash(state);
    rig_work_out(&on, LATER_TICKS, &(trail){0});
    const saved late = save(&on, state, TN_STATE_SNAPSHOT);
    const bool same = early.size == late.size && memcmp(early.bytes, late.bytes, late.size) == 0;
    require(same == (state->hash(state) == early_hash), "its %s changes, but its %s does not",
            same ? "hash" : "snapshot", same ? "snapshot" : "hash");
    free(early.bytes);
    free(late.bytes);
    rig_close(&on);
}

static bool is_refused(const tn_state *state, const uint8_t *bytes, size_t size)
{
    const tn_chunk chunk = {
        .size = sizeof chunk, .version = state->version, .bytes = bytes, .byte_count = size};
    const uint64_t before = state->hash(state);
    tn_error error = {""};
    const tn_status status = state->check(state, &chunk, &error);
    require(status == TN_OK || error.message[0], "it refuses without a message");
    require(state->hash(state) == before, "`check` changes the state");
    return status != TN_OK;
}

static void damage_is_survived(const subject *tested)
{
    rig on;
    const tn_state *state = begin_with_state(&on, tested);
    const saved whole = save(&on, state, TN_STATE_SNAPSHOT);
    skip_unless(whole.size > 0, "it saves nothing");
    rig_work_out(&on, 1, &(trail){0});
    uint8_t *end = allocate_before_fence(whole.size);
    require(end, "the validator ran out of memory");
    uint32_t refusals = 0;
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < DAMAGE_TRIALS; trial++) {
        const size_t kept = whole.size * trial / DAMAGE_TRIALS;
        now_trying("with the first %zu of %zu bytes", kept, whole.size);
        refusals += is_refused(state, memcpy(end - kept, whole.bytes, kept), kept);

        const size_t at = random_below(&seed, (uint32_t)kept + 1);
        now_trying("with byte %zu of %zu changed", at, whole.size);
        uint8_t *changed = memcpy(end - whole.size, whole.bytes, whole.size);
        changed[at] ^= (uint8_t)(1 + random_below(&seed, UINT8_MAX));
        (void)is_refused(state, changed, whole.size);
    }
    now_trying("%s", "");
    require(refusals > 0, "it accepts every truncated snapshot");
    free(whole.bytes);
    rig_close(&on);
}

static const check checks[] = {
    {"a checkpoint rolls it back", .inspect = a_checkpoint_rolls_back},
    {"a snapshot rolls it back", .inspect = a_snapshot_rolls_back},
    {"a snapshot carries on in another instance", .inspect = a_snapshot_moves},
    {"its hash follows its state", .inspect = the_hash_follows_the_state},
    {"it distrusts a damaged snapshot", .inspect = damage_is_survived},
};

const suite state_suite = SUITE("state", checks);
