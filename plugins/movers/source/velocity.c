#include "common/base/mover_instance.h"
#include "player.h"

/* Shorter input is none. */
#define DEAD_ZONE 1e-6f

/* Quake's test for a drop: a ray this far ahead, reaching this far down. */
#define EDGE_AHEAD_INCHES 16.0f
#define EDGE_DEPTH_INCHES 34.0f

static wish wish_for(tn_vec3 input, float limit)
{
    const float length = tn_length(input);
    if (length < DEAD_ZONE) {
        return (wish){0};
    }
    return (wish){tn_normalize(input), limit * tn_min(length, 1)};
}

wish wish_to_run(const player *p)
{
    const source_settings *settings = p->settings;
    float limit = settings->max_speed;
    if (pressing(p, TN_BUTTON_WALK)) {
        limit = tn_min(limit, settings->walk_speed);
    }
    if (p->memory.ducked && (on_ground(p) || settings->duck_slows_air)) {
        limit *= settings->duck_factor;
    }
    if (p->state->water_level >= TN_WATER_WAIST) {
        return wish_for(mover_free_input(&p->command, 0), limit * settings->swim_factor);
    }
    return wish_for(tn_command_direction(&p->command), limit);
}

wish wish_to_swim(const player *p)
{
    tn_vec3 input =
        mover_free_input(&p->command, p->command.up + (float)pressing(p, TN_BUTTON_JUMP));
    if (tn_length(input) < DEAD_ZONE) {
        input = tn_vec(0, 0, -p->settings->sink_factor);
    }
    return wish_for(input, p->settings->max_speed * p->settings->swim_factor);
}

wish wish_to_climb(const player *p)
{
    const float keys = (float)pressing(p, TN_BUTTON_JUMP) - (float)pressing(p, TN_BUTTON_DUCK);
    wish wanted = wish_for(mover_free_input(&p->command, p->command.up + keys), 1);
    wanted.speed = p->settings->ladder_speed;
    return wanted;
}

wish wish_to_fly(const player *p)
{
    return wish_for(mover_free_input(&p->command, p->command.up),
                    p->settings->max_speed * p->settings->noclip_factor);
}

static bool nears_a_drop(const player *p)
{
    const tn_walker *walker = &p->walker;
    const tn_vec3 ahead = tn_add_scaled(p->state->position, tn_normalize(p->state->velocity),
                                        EDGE_AHEAD_INCHES * walker->inch);
    const tn_vec3 below = tn_sub(ahead, tn_vec(0, 0, EDGE_DEPTH_INCHES * walker->inch));
    const tn_trace_hit hit =
        tn_world_trace(walker->world, tn_hull_ray(), ahead, below, walker->contents);
    return hit.fraction == 1 && hit.flags == 0;
}

void apply_friction(player *p, float grip)
{
    const source_settings *settings = p->settings;
    const float speed = tn_length(p->state->velocity);
    if (speed == 0) {
        return;
    }
    float friction = settings->friction * grip;
    if (settings->edge_friction != 1 && nears_a_drop(p)) {
        friction *= settings->edge_friction;
    }
    const float loss = tn_max(speed, settings->stop_speed) * friction * p->dt;
    p->state->velocity = tn_scale(p->state->velocity, tn_max(speed - loss, 0) / speed);
}

void apply_water_drag(player *p)
{
    const float friction = tn_set_or(p->settings->swim_friction, p->settings->friction);
    const float depth = (float)p->state->water_level / (float)TN_WATER_EYES;
    p->state->velocity = tn_scale(p->state->velocity, tn_max(1 - friction * depth * p->dt, 0));
}

/* Only the speed along the wish counts against the ceiling, so turning can always add more. */
static void accelerate_up_to(player *p, wish wanted, float rate, float ceiling)
{
    const float missing = ceiling - tn_dot(p->state->velocity, wanted.direction);
    const float gain = tn_clamp(missing, 0, rate * wanted.speed * p->dt);
    p->state->velocity = tn_add_scaled(p->state->velocity, wanted.direction, gain);
}

void accelerate(player *p, wish wanted, float rate)
{
    accelerate_up_to(p, wanted, rate, wanted.speed);
}

/* The cap lowers the ceiling and not the rate. Air strafing and surfing both come from that. */
void air_accelerate(player *p, wish wanted)
{
    const source_settings *settings = p->settings;
    const float rise = p->state->velocity.z;
    const float control =
        rise > 0 && rise <= settings->lift_off_speed ? settings->rising_air_control : 1;
    accelerate_up_to(p, wanted, settings->air_accelerate * control,
                     tn_min(wanted.speed, settings->air_speed_cap));
}

void limit_velocity(player *p)
{
    const float most = p->settings->max_velocity;
    const tn_vec3 corner = tn_vec(most, most, most), velocity = p->state->velocity;
    p->state->velocity = p->settings->limit_each_axis
                             ? tn_vec_max(tn_negate(corner), tn_vec_min(velocity, corner))
                             : tn_limit(velocity, most);
}
