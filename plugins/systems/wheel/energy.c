/* The suspension's energy, settled against the vehicle's speed over the ground. Wheels have no mass
 * and meet the ground once a tick, so left alone they would climb a kerb for nothing, and take the
 * foot of a ramp as a blow. */
#include "running_gear.h"

/* Of the energy that the bump stops take at the foot of a ramp, which is meant as a curve. */
#define RAMP_RETURN 0.9f

/* The least share of its kinetic energy that a tick's climbing leaves it. */
#define LEAST_LEFT 0.5f

static float work_of(const row *line, float impulse, const chassis *before, const chassis *after)
{
    return impulse * (row_speed(before, line) + row_speed(after, line)) / 2;
}

/* What the springs have given the chassis and taken up themselves. On smooth ground one pays for
 * the other, and the dampers leave the sum below zero. */
static float springs_gain(const ride *moment, const running_gear *gear, const chassis *before,
                          const chassis *after)
{
    const vehicle *kart = moment->kart;
    float gain = 0;
    for (const tyre *wheel = gear->tyres; wheel != gear->tyres + gear->tyre_count; wheel++) {
        const ptrdiff_t index = wheel->state - kart->now.wheels;
        const mount *hung = &kart->built->mounts[index];
        const float pressed = moment->wheels[index].rate * moment->owner->host->dt;
        const float mean_compression = hung->travel - wheel->state->extension - pressed / 2;
        gain += work_of(&wheel->normal, wheel->spring, before, after) +
                kart->settings->mass * hung->spring * mean_compression * pressed;
    }
    return gain;
}

void balance_energy(const ride *moment, const running_gear *gear, const chassis *before,
                    chassis *after)
{
    float stops_gain = 0;
    for (const stop_row *limit = gear->stops; limit != gear->stops + gear->stop_count; limit++) {
        stops_gain +=
            limit->prop_give > 0 ? 0 : work_of(&limit->line, limit->impulse, before, after);
    }
    const float gain = tn_max(springs_gain(moment, gear, before, after), 0) + stops_gain;
    if (gain == 0 || !moment->down) {
        return;
    }
    const tn_quat rotation = moment->object.pose.rotation;
    const tn_vec3 ground = tn_unrotate(rotation, tn_sub(moment->object.velocity, moment->velocity));
    const tn_vec3 sky = tn_unrotate(rotation, moment->sky);
    const tn_vec3 velocity = tn_sub(after->velocity, ground);
    const tn_vec3 level = tn_add_scaled(velocity, sky, -tn_dot(velocity, sky));
    const float is = tn_length(level);
    const float was = tn_length(tn_cross(tn_sub(before->velocity, ground), sky));
    const float squared = 2 * gain * after->inverse_mass;
    if (gain > 0 && is > 0) {
        const float left = tn_max(1 - squared / (is * is), LEAST_LEFT);
        after->velocity = tn_add_scaled(after->velocity, level, sqrtf(left) - 1);
    } else if (is < was && is > was / 2) {
        /* Never to more speed over the level than it had, so that a landing gains nothing. */
        const float returned = sqrtf(1 - RAMP_RETURN * squared / tn_dot(velocity, velocity));
        after->velocity = tn_add_scaled(ground, velocity, tn_min(returned, was / is));
    }
}
