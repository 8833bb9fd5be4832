/* For authors of movers: all of a plain character's collision in two calls. A mover calls
 * tn_update_ground, sets the velocity as it likes, and calls tn_move_and_collide. */
#ifndef TENON_CHARACTER_H
#define TENON_CHARACTER_H

#include "angle.h"
#include "step.h"

/* A flight ends on ground this near, unless it leaves the ground faster than this. */
#define TN_TOUCH_INCHES (4 * TN_SKIN_INCHES)
#define TN_LEAVING_INCHES_A_SECOND 1.0f

/* Forward and side as a level vector in the world; up to the square root of 2 long. */
static inline tn_vec3 tn_command_direction(const tn_command *command)
{
    const tn_sincos yaw = tn_sin_cos(command->yaw);
    return tn_vec(yaw.cos * command->forward + yaw.sin * command->side,
                  yaw.sin * command->forward - yaw.cos * command->side, 0);
}

/* Changes the horizontal velocity by at most `most`, toward that of `target`. */
static inline tn_vec3 tn_steer_toward(tn_vec3 velocity, tn_vec3 target, float most)
{
    return tn_add(velocity, tn_limit(tn_horizontal(tn_sub(target, velocity)), most));
}

/* A steered velocity, less the steering that pushes into steep ground. The slope would turn that
 * push upward, and air control would climb what the feet cannot. */
static inline tn_vec3 tn_keep_off_steep(const tn_ground *ground, tn_vec3 before, tn_vec3 steered)
{
    if (ground->kind != TN_GROUND_STEEP) {
        return steered;
    }
    const tn_vec3 outward = tn_normalize(tn_horizontal(ground->normal));
    return tn_add_scaled(steered, outward, tn_max(tn_dot(tn_sub(before, steered), outward), 0));
}

/* The horizontal velocity after losing `rate` of itself a second, for `dt`. The series stands in
 * for expf, whose last bits differ between machines. */
static inline tn_vec3 tn_drag(tn_vec3 velocity, float rate, float dt)
{
    const float x = rate * dt;
    const float growth = 1 + x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4)));
    return tn_vec(velocity.x / growth, velocity.y / growth, velocity.z);
}

/* Leaves the ground at `speed`, on top of the rate at which a slope was lifting the character.
 * Without that, a jump up a ramp would run straight into it. */
static inline void tn_jump(float speed, tn_mover_state *state, tn_move_result *result)
{
    state->velocity.z = speed + tn_max(tn_slope_rise(state->ground_normal, state->velocity), 0);
    tn_leave_ground(state);
    result->flags |= TN_MOVE_JUMPED;
}

static inline int tn_can_land(const tn_walker *walker, const tn_ground *ground, tn_vec3 velocity)
{
    const float following = tn_max(tn_dot(ground->velocity, ground->normal), 0);
    return tn_ground_holds(ground) && tn_dot(velocity, ground->normal) - following <=
                                          TN_LEAVING_INCHES_A_SECOND * walker->inch;
}

static inline void tn_land(const tn_ground *ground, float fall_speed, tn_mover_state *state,
                           tn_move_result *result)
{
    tn_stand_on(ground, state);
    state->velocity.z = 0;
    result->flags |= TN_MOVE_LANDED;
    result->landing_speed = tn_max(fall_speed, 0);
}

/* Finds what the character stands on as a tick begins, since the caller may have moved it, thrown
 * it or taken its ground away. */
static inline tn_ground tn_update_ground(const tn_walker *walker, tn_mover_state *state,
                                         tn_move_result *result)
{
    const int stood = state->ground != TN_ID_NONE;
    const tn_ground ground = tn_find_ground(
        walker, state->position, (stood ? TN_SLIP_INCHES : TN_TOUCH_INCHES) * walker->inch);
    const int stays = stood ? tn_ground_holds(&ground) &&
                                  state->velocity.z <= TN_LEAVING_INCHES_A_SECOND * walker->inch
                            : tn_can_land(walker, &ground, state->velocity);
    if (!stays) {
        tn_leave_ground(state);
        return ground.kind == TN_GROUND_STEEP ? ground : tn_no_ground(state->position);
    }
    if (!stood && state->velocity.z < 0) {
        tn_land(&ground, -state->velocity.z, state, result);
    }
    tn_stand_on(&ground, state);
    return ground;
}

/* What a character remembers of its ground between ticks, for a place in tn_mover_state.own.
 * Since ABI 1.1. */
typedef struct tn_footing {
    uint32_t known;
    tn_vec3 position;
    float height;
} tn_footing;

/* tn_update_ground, without its trace where the last move ended on a floor of the level and nothing
 * has moved or thrown the character since. `footing` is what that move returned. */
static inline tn_ground tn_recall_ground(const tn_walker *walker, const tn_footing *footing,
                                         tn_mover_state *state, tn_move_result *result)
{
    if (!footing->known || state->ground != TN_ID_WORLD || state->velocity.z > 0 ||
        !tn_vec_equal(footing->position, state->position)) {
        return tn_update_ground(walker, state, result);
    }
    const tn_ground ground = {TN_GROUND_FLOOR, footing->height,      state->ground,
                              state->position, state->ground_normal, {0, 0, 0}};
    return ground;
}

/* Flies for `dt` and lands on what it meets. Half of gravity acts before the move and half after
 * it, which follows the true parabola at any tick rate. */
static inline void tn_fall(const tn_walker *walker, tn_vec3 gravity, float dt,
                           tn_mover_state *state, tn_move_result *result)
{
    const tn_vec3 velocity = tn_add_scaled(state->velocity, gravity, dt / 2);
    tn_travel travel = tn_travel_from(state->position, velocity);
    tn_slide(walker, &travel, dt);
    tn_travel_commit(&travel, state, result);

    tn_ground ground = tn_find_ground(walker, state->position, TN_TOUCH_INCHES * walker->inch);
    if (!tn_can_land(walker, &ground, state->velocity)) {
        if (!(travel.flags & TN_TRAVEL_FLOOR) || velocity.z > 0) {
            state->velocity = tn_add_scaled(state->velocity, gravity, dt / 2);
            return;
        }
        /* It came down on a floor and slid off the end within the tick. */
        ground = tn_ground_at(walker, &travel.floor, TN_GROUND_FLOOR);
    }
    /* Feet do not glance off a slope. */
    if (!(travel.flags & TN_TRAVEL_WALL)) {
        state->velocity = velocity;
    }
    tn_land(&ground, -velocity.z, state, result);
}

/* Walks while the state has ground, which must be the one from tn_update_ground; otherwise falls.
 * Returns the footing for tn_recall_ground. */
static inline tn_footing tn_move_on_foot(const tn_walker *walker, const tn_ground *ground,
                                         tn_vec3 gravity, float dt, tn_mover_state *state,
                                         tn_move_result *result)
{
    tn_ground reached = tn_no_ground(state->position);
    if (state->ground != TN_ID_NONE) {
        reached = tn_walk(walker, ground, dt, state, result);
    } else {
        tn_fall(walker, gravity, dt, state, result);
    }
    const tn_footing footing = {reached.kind == TN_GROUND_FLOOR, reached.position, reached.height};
    return footing;
}

/* The same, for a character that finds its ground anew in each tick. */
static inline void tn_move_and_collide(const tn_walker *walker, const tn_ground *ground,
                                       tn_vec3 gravity, float dt, tn_mover_state *state,
                                       tn_move_result *result)
{
    (void)tn_move_on_foot(walker, ground, gravity, dt, state, result);
}

#define TN_ANKLE_INCHES 2.0f

static inline uint32_t tn_contents_above(const tn_walker *walker, tn_vec3 feet, float height,
                                         uint32_t wanted)
{
    return walker->world->contents(walker->world, tn_add(feet, tn_vec(0, 0, height)), wanted);
}

/* Sets the water level, and returns whether the character is in a ladder's volume. */
static inline int tn_update_volumes(const tn_walker *walker, tn_mover_state *state)
{
    const tn_vec3 feet = state->position;
    const uint32_t ankle = tn_contents_above(walker, feet, TN_ANKLE_INCHES * walker->inch,
                                             TN_MASK_LIQUID | TN_CONTENTS_LADDER);
    const uint32_t liquid = ankle & TN_MASK_LIQUID ? TN_MASK_LIQUID : 0;
    const uint32_t waist =
        tn_contents_above(walker, feet, state->hull.bounds.max.z / 2, liquid | TN_CONTENTS_LADDER);
    state->water_level = !liquid             ? TN_WATER_DRY
                         : !(waist & liquid) ? TN_WATER_FEET
                         : tn_contents_above(walker, feet, state->eye_height, liquid)
                             ? TN_WATER_EYES
                             : TN_WATER_WAIST;
    /* By the waist alone, a ladder would let go half a body below its top. */
    return ((ankle | waist) & TN_CONTENTS_LADDER) != 0;
}

#endif
