/* The moves on the ground and in the open air, and the table of table.h as data. */
#include "runner.h"

static float speed_of(const runner *r)
{
    return tn_length(tn_horizontal(r->state->velocity));
}

static void set_horizontal(runner *r, tn_vec3 velocity)
{
    r->state->velocity = tn_vec(velocity.x, velocity.y, r->state->velocity.z);
}

/* Input turns the velocity, and lengthens it only up to `top_speed`. Whatever speed earlier moves
 * gave is kept, which is what carries momentum through a chain. */
void steer(runner *r, float acceleration, float top_speed)
{
    const float limit = tn_max(speed_of(r), top_speed * tn_length(r->input));
    const tn_vec3 pushed = tn_add_scaled(r->state->velocity, r->input, acceleration * r->dt);
    set_horizontal(r, tn_limit(tn_horizontal(pushed), limit));
}

/* Adds the height that `speed` gives from rest, however early in a rise it comes. */
void leap(runner *r, float speed)
{
    const float rising = tn_max(r->state->velocity.z, 0);
    r->memory.jump_waiting = false;
    tn_jump(sqrtf(rising * rising + speed * speed), r->state, r->result);
}

static bool wades(const runner *r)
{
    return r->state->water_level >= TN_WATER_WAIST;
}

/* The factor on gravity over a tick, which may hold the peak: 1 while rising, then `falling`. */
static float gravity_factor(const runner *r, float falling)
{
    const float pull = -r->gravity.z * r->dt;
    const float rising = pull > 0 ? tn_clamp(r->state->velocity.z / pull, 0, 1) : 1;
    return rising + (1 - rising) * falling;
}

static bool always(runner *r)
{
    (void)r;
    return true;
}

static bool never(runner *r)
{
    (void)r;
    return false;
}

static void nothing(runner *r)
{
    (void)r;
}

static bool past_peak(runner *r)
{
    return r->state->velocity.z <= 0;
}

/* Running and falling */

static forces run(runner *r)
{
    const parkour_settings *settings = r->settings;
    float top_speed = pressing(r, TN_BUTTON_WALK) ? settings->walk_speed : settings->run_speed;
    if (r->memory.crouched) {
        top_speed = tn_min(top_speed, settings->crouch_speed);
    }
    if (wades(r)) {
        top_speed = tn_min(top_speed, settings->swim_speed);
    }
    const tn_vec3 direction = tn_normalize(r->input);
    const float wished = top_speed * tn_length(r->input);
    const float surplus = tn_max(tn_dot(r->state->velocity, direction) - wished, 0);
    const tn_vec3 kept =
        tn_drag(tn_scale(direction, surplus), r->grip * settings->ground_drag, r->dt);
    const float rate = r->grip * (wished > 0 ? settings->acceleration : settings->braking);
    r->state->velocity =
        tn_steer_toward(r->state->velocity, tn_add_scaled(kept, direction, wished), rate * r->dt);
    return (forces){0};
}

static forces drift(runner *r)
{
    const float gravity = gravity_factor(r, r->settings->fall_gravity);
    return (forces){.gravity = gravity, .drag = r->settings->air_drag};
}

static forces fly(runner *r)
{
    steer(r, r->settings->air_steering, r->settings->run_speed);
    return drift(r);
}

/* Jump and double jump */

static bool jumps(runner *r)
{
    return r->memory.jump_waiting && r->state->water_level < TN_WATER_EYES;
}

static void spring(runner *r)
{
    leap(r, r->settings->jump_speed);
}

/* A press just before a landing is meant for the ground, and waits for it. */
bool jumps_in_air(runner *r)
{
    if (!jumps(r)) {
        return false;
    }
    const float left = r->settings->jump_buffer - r->memory.press_time - r->dt;
    if (left <= 0 || r->state->velocity.z > 0) {
        return true;
    }
    const tn_vec3 mean_velocity = tn_add_scaled(r->state->velocity, r->gravity, left / 2);
    const tn_trace_hit hit =
        tn_sweep(&r->walker, r->state->position, tn_scale(mean_velocity, left));
    return hit.normal.z < r->walker.standable;
}

static void spring_again(runner *r)
{
    leap(r, r->settings->double_jump_speed);
}

/* Slide */

static bool slide_over(runner *r)
{
    return !pressing(r, TN_BUTTON_DUCK) || speed_of(r) < r->settings->slide_end_speed || wades(r);
}

static bool ducks_running(runner *r)
{
    return on_ground(r) && !slide_over(r) && speed_of(r) >= r->settings->slide_start_speed;
}

/* Capped, so that tapping duck does not pump up the speed. */
static void boost(runner *r)
{
    const parkour_settings *settings = r->settings;
    const float room = settings->run_speed + settings->slide_boost - speed_of(r);
    r->state->velocity = tn_add_scaled(r->state->velocity, tn_normalize(r->state->velocity),
                                       tn_clamp(room, 0, r->grip * settings->slide_boost));
}

static forces coast(runner *r)
{
    steer(r, r->grip * r->settings->slide_steering, 0);
    const tn_vec3 downhill = tn_clip(r->gravity, r->state->ground_normal);
    set_horizontal(r, tn_add_scaled(r->state->velocity, downhill, r->dt));
    return (forces){.drag = r->grip * r->settings->slide_drag};
}

/* Bullet jump */

static bool jumps_low(runner *r)
{
    return jumps(r) && (r->memory.last_move == MOVE_slide || pressing(r, TN_BUTTON_DUCK));
}

static void launch(runner *r)
{
    const parkour_settings *settings = r->settings;
    const float pitch = tn_clamp(r->command.pitch, settings->bullet_jump_min_pitch,
                                 settings->bullet_jump_max_pitch);
    const tn_vec3 direction = tn_view_forward(r->command.yaw, pitch);
    const float forward = tn_max(tn_dot(r->state->velocity, tn_view_forward(r->command.yaw, 0)), 0);
    const float speed =
        tn_max(settings->bullet_jump_speed + settings->bullet_jump_carry * forward, speed_of(r));
    r->state->velocity = tn_scale(tn_horizontal(direction), speed);
    leap(r, direction.z * speed);
}

static forces soar(runner *r)
{
    steer(r, r->settings->bullet_jump_steering, r->settings->run_speed);
    return (forces){.gravity = r->settings->bullet_jump_gravity, .drag = r->settings->air_drag};
}

static bool launch_over(runner *r)
{
    return has_passed(r, r->memory.move_time, r->settings->bullet_jump_time);
}

/* Aim glide */

static bool glide_over(runner *r)
{
    return !pressing(r, TN_BUTTON_AIM) ||
           has_passed(r, r->memory.glide_time, r->settings->aim_glide_time);
}

static bool aims(runner *r)
{
    return !glide_over(r);
}

static void catch_air(runner *r)
{
    r->state->velocity.z = tn_max(r->state->velocity.z, -r->settings->aim_glide_fall_speed);
}

/* Full gravity on the way up, or aiming would multiply the height of every jump. */
static forces glide(runner *r)
{
    const parkour_settings *settings = r->settings;
    r->memory.glide_time += r->dt;
    steer(r, settings->aim_glide_steering, settings->run_speed);
    return (forces){.gravity = gravity_factor(r, settings->aim_glide_gravity),
                    .drag = settings->air_drag};
}

#define FUNCTIONS(name, wanted, impulse, effect, over, ...)                                        \
    [MOVE_##name] = {wanted, impulse, effect, over},

const move moves[MOVE_COUNT] = {PARKOUR_MOVES(FUNCTIONS)};
