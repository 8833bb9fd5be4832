/* Time: a frame is any number of ticks, and a tick is the systems' phases in order. */
#include <math.h>

#include "platform/float_mode.h"
#include "sim.h"

#define MOST_TICKS_A_FRAME 8u

/* In ticks. A frame that is one tick long but for rounding must not run none and then two. */
#define ROUNDING_ALLOWANCE 1e-6

void schedule_systems(tn_sim *sim)
{
    for (uint32_t phase = TN_PHASE_FRAME; phase <= TN_PHASE_REACTIONS; phase <<= 1) {
        for (uint32_t i = 0; i < sim->chosen_count; i++) {
            const tn_system *system = sim->chosen[i]->system;
            if (system && (system->phases & phase)) {
                sim->schedule[sim->turn_count++] = (system_turn){system, phase};
                sim->frame_turn_count += phase == TN_PHASE_FRAME;
            }
        }
    }
}

static inline tn_status take_turns(const tn_sim *sim, uint32_t first, uint32_t end,
                                   float_mode *standard, tn_error *error)
{
    for (const system_turn *turn = &sim->schedule[first]; turn < sim->schedule + end; turn++) {
        const tn_tick tick = {sizeof tick, turn->phase, sim->ticks};
        TRY(turn->system->tick(turn->system, &tick, error));
        float_mode_keep(standard);
    }
    return TN_OK;
}

static tn_status run_ticks(tn_sim *sim, uint32_t count, float_mode games, tn_error *error)
{
    float_mode standard = float_mode_now();
    TRY(take_turns(sim, 0, sim->frame_turn_count, &standard, error));
    for (uint32_t i = 0; i < count; i++) {
        TRY(take_turns(sim, sim->frame_turn_count, sim->turn_count, &standard, error));
        sim->ticks++;
        if (sim->options.observer) {
            float_mode_leave(games);
            sim->options.observer->ticked(sim->options.observer);
            float_mode_keep(&standard);
        }
    }
    return TN_OK;
}

static tn_status run_frame(tn_sim *sim, uint32_t tick_count, tn_error *error)
{
    const float_mode before = float_mode_enter();
    const tn_status status = run_ticks(sim, tick_count, before, error);
    float_mode_leave(before);
    return status;
}

tn_status tn_sim_tick(tn_sim *sim, tn_error *error)
{
    return run_frame(sim, 1, error);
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
    sim->ticks_owed = fmax(owed - due, 0);
    if (fraction) {
        *fraction = (float)sim->ticks_owed;
    }
    return run_frame(sim, due, error);
}

uint64_t tn_sim_ticks(const tn_sim *sim)
{
    return sim->ticks;
}

uint64_t tn_sim_planned_ticks(const tn_sim *sim)
{
    return sim->planned_ticks;
}
