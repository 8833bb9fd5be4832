/* Playing recordings to their ends, for tests that link tenon_record. */
#ifndef SUPPORT_REPLAYS_H
#define SUPPORT_REPLAYS_H

#include <tenon/record.h>

#include "sim.h"

static inline tn_status play_out(tn_replay *replay, tn_error *error)
{
    tn_status status = TN_OK;
    while (status == TN_OK && tn_replay_ticks_left(replay) > 0) {
        status = tn_replay_step(replay, error);
    }
    return status == TN_OK ? tn_replay_step(replay, error) : status;
}

/* It has so many ticks, none of which differs, and ends with that hash. */
static inline void assert_replays(saved tape, uint64_t ticks, uint64_t hash)
{
    tn_replay *replay = NULL;
    assert_ok(tn_replay_open(scratch_bytes("game.recording", tape.bytes, tape.size), NULL, NULL,
                             &replay, &error));
    assert_int_equal(tn_replay_ticks_left(replay), ticks);
    assert_ok(play_out(replay, &error));
    assert_null(tn_replay_difference(replay));
    assert_int_equal(tn_sim_hash(tn_replay_sim(replay)), hash);
    tn_replay_close(replay);
}

#endif
