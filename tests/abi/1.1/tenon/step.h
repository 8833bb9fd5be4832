/* For authors of movers: walking over ramps and up and down stairs. Trying each blocked move a
 * second time, one step higher, is Quake's idea, and staying on the ground is Source's. */
#ifndef TENON_STEP_H
#define TENON_STEP_H

#include "ground.h"

/* A smaller change of height is no step. */
#define TN_LEAST_STEP_INCHES 0.1f

/* How far down a floor is looked for first. */
#define TN_NEAR_FLOOR_INCHES 0.5f

static inline float tn_distance_across(tn_vec3 a, tn_vec3 b)
{
    return tn_length(tn_horizontal(tn_sub(a, b)));
}

/* Whether a round hull's contact is within a step. A box cannot get onto anything higher. */
static inline int tn_within_step(const tn_walker *walker, const tn_ground *from,
                                 const tn_ground *to)
{
    const float rise = (to->position.z + to->height) - (from->position.z + from->height);
    return walker->hull.kind == TN_HULL_BOX ||
           rise <= walker->step_size + 2 * TN_SKIN_INCHES * walker->inch;
}

/* Whether steep ground is only the bevel of a step, with the tread close behind. Without this, a
 * character that is too slow to clear the bevel in one tick would never get up. */
static inline int tn_is_bevel(const tn_walker *walker, const tn_ground *from, tn_vec3 raised,
                              const tn_ground *steep, tn_vec3 inward)
{
    const tn_vec3 ahead = tn_sweep(walker, raised, tn_scale(inward, walker->step_size)).position;
    const tn_ground tread = tn_find_ground(walker, ahead, raised.z - steep->position.z);
    return tread.kind == TN_GROUND_FLOOR && tn_within_step(walker, from, &tread);
}

/* Tries a blocked move again: up one step, across, and down. Returns whether that is the better
 * attempt, and then fills `stepped` and the ground that it came down on, which may be none. */
static inline int tn_try_step(const tn_walker *walker, const tn_ground *from, tn_vec3 velocity,
                              float dt, const tn_travel *blocked, tn_travel *stepped,
                              tn_ground *ground)
{
    const float skin = TN_SKIN_INCHES * walker->inch;
    const tn_vec3 start = from->position;
    const tn_vec3 up = tn_vec(0, 0, from->height + walker->step_size + skin);
    *stepped = tn_travel_from(tn_sweep(walker, start, up).position, velocity);
    tn_slide_on(walker, stepped, tn_vec(0, 0, 1), dt);

    /* A tie goes to the step: a move that ends against a stair gets as far as one that clears it,
     * but has lost its speed. Only when a wall turned both alike is there nothing to gain. */
    const float blocked_reach = tn_distance_across(blocked->position, start);
    const float gain = tn_distance_across(stepped->position, start) - blocked_reach;
    const float turn = tn_distance_across(stepped->velocity, blocked->velocity);
    if (gain < 0 || (gain < skin && turn <= TN_GRAZE * tn_length(velocity))) {
        return 0;
    }

    const tn_vec3 raised = stepped->position;
    *ground = tn_find_ground(walker, raised, raised.z - start.z);
    if (ground->kind != TN_GROUND_NONE && ground->kind != TN_GROUND_FLOOR) {
        const int slipped_onto_tread =
            tn_ground_holds(ground) &&
            ground->position.z > blocked->position.z + TN_LEAST_STEP_INCHES * walker->inch;
        if (!slipped_onto_tread) {
            const tn_trace_hit steep = tn_sweep(walker, raised, tn_vec(0, 0, start.z - raised.z));
            *ground = tn_ground_at(walker, &steep, TN_GROUND_FLOOR);
            ground->normal = tn_vec(0, 0, 1);
            if (!tn_is_bevel(walker, from, raised, ground,
                             tn_negate(tn_normalize(tn_horizontal(steep.normal))))) {
                return 0;
            }
        }
    }
    stepped->position = ground->position;
    return ground->kind == TN_GROUND_NONE || tn_within_step(walker, from, ground);
}

/* How far a slope rises over a move. */
static inline float tn_slope_rise(tn_vec3 normal, tn_vec3 move)
{
    return normal.z > 0 ? -tn_dot(tn_horizontal(move), normal) / normal.z : 0;
}

/* Reports the change of height that the slope of neither ground explains. */
static inline void tn_report_step(const tn_walker *walker, const tn_ground *from,
                                  const tn_ground *to, tn_move_result *result)
{
    const tn_vec3 move = tn_sub(to->position, from->position);
    const float before = tn_slope_rise(from->normal, move);
    const float after = tn_slope_rise(to->normal, move);
    const float sudden = move.z - tn_clamp(move.z, tn_min(before, after), tn_max(before, after));
    if (fabsf(sudden) > TN_LEAST_STEP_INCHES * walker->inch) {
        result->step_rise += sudden;
        result->flags |= sudden > 0 ? TN_MOVE_STEPPED_UP : 0;
    }
}

/* Keeps a walker on ground that falls away by up to a step. */
static inline tn_ground tn_stay_on_ground(const tn_walker *walker, tn_vec3 position)
{
    /* The floor is mostly right there, and a round hull meets many edges on a long way down. */
    if (walker->hull.kind != TN_HULL_BOX &&
        walker->step_size > TN_NEAR_FLOOR_INCHES * walker->inch) {
        const tn_trace_hit beside =
            tn_sweep(walker, position, tn_vec(0, 0, -TN_NEAR_FLOOR_INCHES * walker->inch));
        if (beside.normal.z >= walker->standable) {
            return tn_ground_at(walker, &beside, TN_GROUND_FLOOR);
        }
    }
    return tn_find_ground(walker, position, walker->step_size + 2 * TN_SKIN_INCHES * walker->inch);
}

/* Walks for `dt` at the state's horizontal velocity, from the ground that it stands on. Updates the
 * state and the result, and returns the new ground. The velocity comes back level and no faster. */
static inline tn_ground tn_walk(const tn_walker *walker, const tn_ground *from, float dt,
                                tn_mover_state *state, tn_move_result *result)
{
    const tn_vec3 velocity = tn_horizontal(state->velocity);
    tn_travel flat = tn_travel_from(from->position, velocity);
    tn_slide_on(walker, &flat, from->normal, dt);

    tn_travel stepped;
    tn_ground ground;
    const int steps = (flat.flags & TN_TRAVEL_WALL) &&
                      tn_try_step(walker, from, velocity, dt, &flat, &stepped, &ground);
    tn_travel_commit(steps ? &stepped : &flat, state, result);
    state->velocity.z = 0;

    if (!steps || ground.kind == TN_GROUND_NONE) {
        ground = tn_stay_on_ground(walker, state->position);
    }
    tn_stand_on(&ground, state);
    if (tn_ground_holds(&ground)) {
        tn_report_step(walker, from, &ground, result);
    }
    return ground;
}

/* Flies for `dt` like tn_slide, but climbs onto a ledge that blocks it within a step of the feet:
 * the way out of a pool or off a ladder. Returns that ledge, or no ground. */
static inline tn_ground tn_clamber(const tn_walker *walker, float dt, tn_mover_state *state,
                                   tn_move_result *result)
{
    const tn_ground from = tn_no_ground(state->position);
    tn_travel flight = tn_travel_from(state->position, state->velocity);
    tn_slide(walker, &flight, dt);

    tn_travel stepped;
    tn_ground ledge;
    if ((flight.flags & TN_TRAVEL_WALL) &&
        tn_try_step(walker, &from, state->velocity, dt, &flight, &stepped, &ledge) &&
        ledge.kind == TN_GROUND_FLOOR && ledge.position.z > flight.position.z) {
        tn_travel_commit(&stepped, state, result);
        state->velocity.z = 0;
        tn_stand_on(&ledge, state);
        tn_report_step(walker, &from, &ledge, result);
        return ledge;
    }
    tn_travel_commit(&flight, state, result);
    return tn_no_ground(state->position);
}

#endif
