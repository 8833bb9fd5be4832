/* Playing a game, and going on with its snapshot in another. */
#ifndef ROLLBACK_PATCHING_H
#define ROLLBACK_PATCHING_H

#include "support/stage.h"

#define FLOOR "[body floor]\nkind = fixed\nbox = 90 90 1\nposition = 0 0 -0.5\n"
#define BLOCK "[block floor]\nmin = -45 -45 -1\nmax = 45 45 0\n"
#define CRATE "[body crate]\nposition = 0 0 0.5\nvelocity = 5 0 0\n"
#define PLAYER "[actor player]\nposition = 0 5 0\n"
#define RIGID "solver = rigid-prop\nmover = source\n"

static inline stage open_game(const char *text)
{
    return stage_open(IN_METRES "%s", 60, text);
}

/* Ends the first game, and goes on with it in the second. */
static inline stage carry_over(stage *old, const char *text)
{
    const saved snapshot = sim_save(old->sim, TN_STATE_SNAPSHOT);
    stage_close(old);
    stage patched = open_game(text);
    sim_restore(patched.sim, snapshot);
    saved_free(snapshot);
    return patched;
}

static inline stage played(const char *text, int ticks)
{
    stage on = open_game(text);
    stage_run(&on, ticks);
    return on;
}

static inline void assert_refused(const char *before, const char *after, const char *cause)
{
    stage old = played(before, 30), patched = open_game(after);
    const saved snapshot = sim_save(old.sim, TN_STATE_SNAPSHOT);
    const uint64_t hash = tn_sim_hash(patched.sim->sim);
    tn_error error;
    assert_int_equal(tn_sim_restore(patched.sim->sim, snapshot.bytes, snapshot.size, &error),
                     TN_BAD_INPUT);
    assert_contains(error.message, cause);
    assert_int_equal(tn_sim_hash(patched.sim->sim), hash);
    saved_free(snapshot);
    stage_close(&old);
    stage_close(&patched);
}

#endif
