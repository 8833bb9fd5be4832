#include "controller.h"

#include <stdbool.h>
#include <tenon/character.h>

#include "common/base/mover_instance.h"

/* Shorter input is a stick at rest. */
#define DEAD_ZONE 0.1f

/* Friction alone would never quite finish stopping. */
#define REST_INCHES_A_SECOND 0.5f

/* In tn_mover_state.own. */
typedef struct memory {
    uint32_t jump_held;
    tn_footing footing;
} memory;

void controller_reset(const void *values, tn_mover_state *state)
{
    const kinematic_settings *settings = values;
    state->hull = tn_hull_capsule(settings->radius, tn_max(settings->height, 2 * settings->radius));
    state->eye_height = settings->eye_height;
    state->mode = AIRBORNE;
}

void controller_move(const tn_move_request *request, float inch, tn_mover_state *state,
                     tn_move_result *result)
{
    const kinematic_settings *settings = request->settings;
    const float dt = request->dt;
    const tn_walker walker = {
        .world = request->world,
        .hull = state->hull,
        .contents = TN_MASK_PLAYER,
        .inch = inch,
        .standable = tn_sin_cos(settings->max_slope).cos,
        .step_size = settings->step_size,
    };
    memory own;
    memcpy(&own, state->own, sizeof own);
    const tn_ground ground = tn_recall_ground(&walker, &own.footing, state, result);
    const bool grounded = tn_ground_holds(&ground);
    const float grip = grounded ? tn_move_grip(request) : 1;

    const tn_vec3 input = tn_command_direction(&request->command);
    if (tn_length(input) >= DEAD_ZONE) {
        const tn_vec3 wish = tn_scale(tn_normalize(input), settings->max_speed);
        const tn_vec3 steered =
            tn_steer_toward(state->velocity, wish, grip * settings->acceleration * dt);
        state->velocity = tn_keep_off_steep(&ground, state->velocity, steered);
    } else if (grounded) {
        state->velocity = tn_drag(state->velocity, grip * settings->friction, dt);
        if (tn_length(state->velocity) < REST_INCHES_A_SECOND * inch) {
            state->velocity = tn_vec(0, 0, 0);
        }
    }

    if (!(request->command.buttons & TN_BUTTON_JUMP)) {
        own.jump_held = false;
    } else if (grounded && !own.jump_held) {
        own.jump_held = true;
        tn_jump(settings->jump_force, state, result);
    }

    const tn_vec3 gravity = mover_gravity(request, settings->gravity);
    own.footing = tn_move_on_foot(&walker, &ground, gravity, dt, state, result);
    memcpy(state->own, &own, sizeof own);
    (void)tn_update_volumes(&walker, state);
    state->mode = state->ground == TN_ID_NONE ? AIRBORNE : GROUNDED;
}
