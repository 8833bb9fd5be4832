#include "running_gear.h"

/* A ball that is pushed at its rim gives way 3.5 times as much as at its centre. */
#define PROP_GIVE 3.5f

/* So that a can under a tyre is not fired across the level. */
#define PROP_METRES_A_SECOND_SQUARED 300.0f

/* The fastest that a spring lifts a vehicle over a small prop, which may be tumbling up under it.
 */
#define CLIMBING_METRES_A_SECOND 0.6f

static tn_vec3 multiply_parts(tn_vec3 a, tn_vec3 b)
{
    return tn_vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static row row_at(const chassis *body, tn_vec3 arm, tn_vec3 direction, tn_vec3 ground_velocity)
{
    const tn_vec3 jacobian = tn_cross(arm, direction);
    const tn_vec3 response = multiply_parts(jacobian, body->inverse_inertia);
    return (row){direction, jacobian, response, body->inverse_mass + tn_dot(jacobian, response),
                 tn_dot(ground_velocity, direction)};
}

/* Ackermann's geometry: every wheel rolls around one centre, beside the rear axle. A carved drift
 * turns all of them from its nose to its course. */
static tn_vec3 rolling_direction(const ride *moment, const mount *wheel, const intent *wish,
                                 tn_vec3 normal)
{
    const tn_vec3 left = tn_normalize(tn_cross(normal, tn_vec(1, 0, 0)));
    const tn_vec3 ahead = tn_cross(left, normal);
    const float drift_angle = moment->kart->now.drift_angle;
    if (!wheel->steers && drift_angle == 0) {
        return ahead;
    }
    const tn_sincos drift = drift_angle == 0 ? (tn_sincos){.cos = 1} : tn_sin_cos(drift_angle);
    const float lead = wheel->steers ? moment->kart->built->wheelbase : 0;
    return tn_normalize(tn_add_scaled(tn_scale(ahead, drift.cos - wish->curvature * wheel->top.y),
                                      left, wish->curvature * lead - drift.sin));
}

/* A prop bears what it can be given, and at least the vehicle's weight. */
static float most_lift(const ride *moment, float prop_mass)
{
    const float borne =
        prop_mass * PROP_METRES_A_SECOND_SQUARED * moment->owner->host->metre / moment->body.mass;
    const float most = moment->kart->settings->max_lift;
    return prop_mass > 0 ? tn_min(most, tn_max(borne, tn_length(moment->gravity))) : most;
}

static tyre prepare_tyre(const ride *moment, const intent *wish, const chassis *body,
                         uint32_t index, float share_of_load)
{
    const vehicle *kart = moment->kart;
    const mount *wheel = &kart->built->mounts[index];
    const suspension *found = &moment->wheels[index];
    const tn_quat rotation = moment->object.pose.rotation;
    const float dt = moment->owner->host->dt;
    const float to_impulse = kart->settings->mass * dt;
    const footing *under = &moment->footings[index];
    const float prop_mass = under->prop_mass;

    const tn_vec3 arm = tn_unrotate(rotation, tn_sub(found->ground.point, moment->centre));
    const tn_vec3 normal = tn_unrotate(rotation, found->ground.normal);
    const tn_vec3 ground_velocity = tn_unrotate(rotation, found->ground.velocity);
    const tn_vec3 along = rolling_direction(moment, wheel, wish, normal);
    const float drive = wish->drive * share_of_load * to_impulse;
    const float rolling = under->rolling_resistance * tn_max(found->lift, 0);
    const float brake =
        isinf(wish->brake) ? wish->brake : (wish->brake * share_of_load + rolling) * to_impulse;
    /* With a wheel in the air, more leverage would only tip it over. */
    const float leverage =
        moment->down == kart->built->wheel_count ? kart->settings->weight_transfer : 0;
    const tn_vec3 grip_arm = tn_add_scaled(arm, normal, (leverage - 1) * tn_dot(arm, normal));
    tyre result = {
        .state = &moment->kart->now.wheels[index],
        .normal = row_at(body, arm, normal, ground_velocity),
        .along = row_at(body, grip_arm, along, ground_velocity),
        .across = row_at(body, grip_arm, tn_cross(normal, along), ground_velocity),
        .preload = found->lift * to_impulse,
        /* Half of the implicit step's, as in the trapezoidal rule: enough for any stiffness. */
        .stiffness = (wheel->damping + wheel->spring * dt) / 2 * to_impulse,
        .least_spring = prop_mass > 0 || kart->now.hop_time > 0 ? 0 : -INFINITY,
        .most_spring = most_lift(moment, prop_mass) * to_impulse,
        .friction = under->friction,
        .least_along = drive - brake,
        .most_along = drive + brake,
        .prop_give = prop_mass > 0 ? PROP_GIVE * (float)moment->down / prop_mass : 0};
    result.first_speed = row_speed(body, &result.normal);
    if (prop_mass > 0 && is_small_prop(moment, under->object)) {
        const float rise = result.first_speed + result.normal.ground_speed;
        const float room = CLIMBING_METRES_A_SECOND * moment->owner->host->metre - rise;
        result.most_spring = tn_clamp(room / result.normal.give, 0, result.most_spring);
    }
    result.creep = isinf(brake) ? 0
                                : kart->settings->peak_slip * TN_RADIANS_PER_DEGREE *
                                      fabsf(row_speed(body, &result.along));
    result.first_along = result.state->along;
    result.first_across = result.state->across;
    return result;
}

static uint32_t prepare_tyres(const ride *moment, const intent *wish, const chassis *body,
                              tyre *tyres)
{
    const uint32_t wheel_count = moment->kart->built->wheel_count;
    /* Drive and brake are shared by load, so that no tyre runs out of grip before the others. */
    float load = 0;
    for (uint32_t i = 0; i < wheel_count; i++) {
        load += tn_max(moment->wheels[i].lift, 0);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < wheel_count; i++) {
        if (moment->wheels[i].ground.object) {
            const float share =
                load > 0 ? tn_max(moment->wheels[i].lift, 0) / load : 1 / (float)moment->down;
            tyres[count++] = prepare_tyre(moment, wish, body, i, share);
        }
    }
    return count;
}

/* A loose body gives way along the ground, and downward too if it rests on nothing. Each stop on it
 * counts on the others' pushing as hard. */
static void weigh_prop(const ride *moment, stop_row *result)
{
    const bump_stop *stop = result->stop;
    const tn_object object = tn_body_read(moment->owner->bodies, stop->object);
    if (object.kind != TN_BODY_DYNAMIC) {
        return;
    }
    float sharing = 0;
    for (uint32_t i = 0; i < moment->stop_count; i++) {
        sharing += moment->stops[i].object == stop->object ? 1 : 0;
    }
    result->prop_is_held_up = object.ground != TN_ID_NONE;
    const float downward = result->prop_is_held_up ? tn_dot(stop->normal, moment->sky) : 0;
    result->prop_give = sharing * tn_max(1 - downward * downward, 0) /
                        tn_body_definition(moment->owner->bodies, stop->object).mass;
}

static void prepare_stops(const ride *moment, const chassis *body, running_gear *gear)
{
    const tn_quat rotation = moment->object.pose.rotation;
    gear->stop_count = moment->stop_count;
    for (uint32_t i = 0; i < moment->stop_count; i++) {
        const bump_stop *stop = &moment->stops[i];
        const tn_vec3 arm = tn_sub(stop->lowest, moment->centre);
        stop_row *result = &gear->stops[i];
        *result = (stop_row){.stop = stop,
                             .line = row_at(body, tn_unrotate(rotation, arm),
                                            tn_unrotate(rotation, stop->normal),
                                            tn_unrotate(rotation, stop->ground_velocity))};
        for (tyre *wheel = gear->tyres; wheel != gear->tyres + gear->tyre_count; wheel++) {
            if (!stop->is_ahead && wheel->state == &moment->kart->now.wheels[stop->wheel]) {
                result->loaded = wheel;
            }
        }
        weigh_prop(moment, result);
    }
}

void prepare_gear(const ride *moment, const intent *wish, const chassis *body, running_gear *gear)
{
    gear->tyre_count = prepare_tyres(moment, wish, body, gear->tyres);
    prepare_stops(moment, body, gear);
}

/* As a force, which the solver can weigh against whatever holds the prop up. */
static void press_on_prop(const ride *moment, tn_id id, tn_vec3 point, tn_vec3 impulse)
{
    const tn_bodies *bodies = moment->owner->bodies;
    const tn_host *host = moment->owner->host;
    const tn_body prop = tn_body_definition(bodies, id);
    const tn_vec3 force = tn_limit(tn_scale(impulse, 1 / host->dt),
                                   prop.mass * PROP_METRES_A_SECOND_SQUARED * host->metre);
    const tn_vec3 arm = tn_sub(point, tn_pose_apply(prop.pose, prop.centre));
    bodies->add_force(bodies, id, force, tn_cross(arm, force));
}

/* What the prop gives way to is a blow. The rest is a force, as a spring's is. */
static void knock_prop(const ride *moment, const stop_row *limit)
{
    const bump_stop *stop = limit->stop;
    const tn_vec3 impulse = tn_scale(stop->normal, -limit->impulse);
    const tn_vec3 borne =
        tn_scale(moment->sky, limit->prop_is_held_up ? tn_dot(impulse, moment->sky) : 0);
    const float mass = tn_body_definition(moment->owner->bodies, stop->object).mass;
    tn_body_kick(moment->owner->bodies, stop->object, tn_scale(tn_sub(impulse, borne), 1 / mass));
    press_on_prop(moment, stop->object, stop->point, borne);
}

static void finish_tyre(const ride *moment, const intent *wish, const chassis *body,
                        const tyre *wheel)
{
    wheel_state *state = wheel->state;
    const float radius = moment->kart->built->mounts[state - moment->kart->now.wheels].radius;
    const float speed = row_speed(body, &wheel->along);
    state->load = (wheel->spring + wheel->stop) / moment->owner->host->dt;
    state->slip_along = isinf(wish->brake) ? speed : 0;
    state->slip_across = row_speed(body, &wheel->across);
    if (moment->kart->now.drift_angle != 0) {
        state->slip_across -= speed * tn_sin_cos(moment->kart->now.drift_angle).sin;
    }
    state->roll_rate = (speed - state->slip_along) / radius / TN_RADIANS_PER_DEGREE;
    if (wheel->prop_give > 0) {
        tn_vec3 impulse = tn_scale(wheel->normal.direction, -wheel->spring);
        impulse = tn_add_scaled(impulse, wheel->along.direction, -state->along);
        impulse = tn_add_scaled(impulse, wheel->across.direction, -state->across);
        press_on_prop(moment, state->ground, state->point,
                      tn_rotate(moment->object.pose.rotation, impulse));
    }
}

void finish_gear(const ride *moment, const intent *wish, const chassis *body,
                 const running_gear *gear)
{
    for (uint32_t i = 0; i < gear->tyre_count; i++) {
        finish_tyre(moment, wish, body, &gear->tyres[i]);
    }
    for (const stop_row *limit = gear->stops; limit != gear->stops + gear->stop_count; limit++) {
        if (limit->impulse > 0 && (limit->prop_give > 0 || limit->prop_is_held_up)) {
            knock_prop(moment, limit);
        }
    }
}
