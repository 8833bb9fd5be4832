/* Time: a frame is any number of ticks, and a tick is the systems' phases in order. */
#include <math.h>

#include "platform/float_mode.h"
#include "sim.h"

#define MOST_TICKS_A_FRAME 8u

/* In ticks. A frame that is one tick long but for rounding must not run none and then two. */
#define ROUNDING_ALLOWANCE 1e-6

void schedule_systems(tn_sim *sim)
{
    for (uint32_t phase = TN_PHASE_FRAME; phase <= TN_PHASE_FRAME_END; phase <<= 1) {
        for (uint32_t i = 0; i < sim->chosen_count; i++) {
            const tn_system *system = sim->chosen[i]->system;
            if (system && (system->phases & phase)) {
                sim->schedule[sim->turn_count++] = (system_turn){system, phase};
                sim->frame_turn_count += phase == TN_PHASE_FRAME;
                sim->closing_turn_count += phase == TN_PHASE_FRAME_END;
            }
        }
    }
}

/* A frame while it runs. */
typedef struct frame {
    tn_sim *sim;
    float start, end; /* as in tn_tick */
    float_mode games, standard;
} frame;

static inline tn_status take_turns(frame *now, uint32_t first, uint32_t end, tn_error *error)
{
    const tn_sim *sim = now->sim;
    for (const system_turn *turn = &sim->schedule[first]; turn < sim->schedule + end; turn++) {
        const tn_tick tick = {sizeof tick, turn->phase, sim->ticks, now->start, now->end};
        TRY(turn->system->tick(turn->system, &tick, error));
        float_mode_keep(&now->standard);
    }
    return TN_OK;
}

static tn_status run_ticks(frame *now, uint32_t count, tn_error *error)
{
    tn_sim *sim = now->sim;
    const uint32_t closing = sim->turn_count - sim->closing_turn_count;
    TRY(take_turns(now, 0, sim->frame_turn_count, error));
    for (uint32_t i = 0; i < count; i++) {
        TRY(take_turns(now, sim->frame_turn_count, closing, error));
        sim->ticks++;
        if (sim->options.observer) {
            float_mode_leave(now->games);
            sim->options.observer->ticked(sim->options.observer);
            float_mode_keep(&now->standard);
        }
    }
    return take_turns(now, closing, sim->turn_count, error);
}

static tn_status run_frame(tn_sim *sim, uint32_t ticks, float start, float end, tn_error *error)
{
    frame now = {.sim = sim, .start = start, .end = end, .games = float_mode_enter()};
    now.standard = float_mode_now();
    const tn_status status = run_ticks(&now, ticks, error);
    float_mode_leave(now.games);
    return status;
}

tn_status tn_sim_tick(tn_sim *sim, tn_error *error)
{
    return run_frame(sim, 1, 0, 1, error);
}

tn_status tn_sim_open_frame(tn_sim *sim, float start, float end, tn_error *error)
{
    return start >= 0 && start <= end && end <= MOST_TICKS_A_FRAME + 1
               ? run_frame(sim, 0, start, end, error)
               : tn_fail(error, TN_BAD_INPUT, "no frame lasts from %g to %g ticks", start, end);
}

tn_status tn_sim_advance(tn_sim *sim, double seconds, float *fraction, tn_error *error)
{
    if (!isfinite(seconds) || seconds < 0) {
        return tn_fail(error, TN_BAD_INPUT, "cannot advance by %g seconds", seconds);
    }
    double owed = sim->ticks_owed + seconds * sim->rate;
    if (owed + ROUNDING_ALLOWANCE >= MOST_TICKS_A_FRAME + 1) {
        owed = MOST_TICKS_A_FRAME;
    }
    const uint32_t due = (uint32_t)(owed + ROUNDING_ALLOWANCE);
    const float start = (float)sim->ticks_owed, end = (float)fmax(owed, due);
    sim->ticks_owed = fmax(owed - due, 0);
    if (fraction) {
        *fraction = (float)sim->ticks_owed;
    }
    const tn_observer *observer = sim->options.observer;
    if (observer && TN_HAS(tn_observer, observer, advancing) && observer->advancing) {
        observer->advancing(observer, start, end);
    }
    return run_frame(sim, due, start, end, error);
}

uint64_t tn_sim_ticks(const tn_sim *sim)
{
    return sim->ticks;
}

uint64_t tn_sim_planned_ticks(const tn_sim *sim)
{
    return sim->planned_ticks;
}
