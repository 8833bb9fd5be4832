/* A vehicle's tick: feel for the ground, read the controls, apply the forces. */
#include "wheel.h"

#define SHORTEST_FLIGHT_SECONDS 0.1f

/* A chassis that is this far from where its velocity led has been put there. */
#define TELEPORT_METRES 0.5f

/* The sine of the angle within which a vehicle travels along the ground that its wheels feel. */
#define ALONG_THE_GROUND 0.05f

static bool was_teleported(const ride *moment)
{
    const tn_host *host = moment->owner->host;
    const vehicle_state *now = &moment->kart->now;
    const tn_vec3 expected = tn_add_scaled(now->last_position, moment->object.velocity, host->dt);
    return now->just_placed || tn_length(tn_sub(moment->object.pose.position, expected)) >
                                   TELEPORT_METRES * host->metre;
}

static void find_bearings(ride *moment)
{
    const tn_bodies *bodies = moment->owner->bodies;
    const tn_pose pose = moment->object.pose;
    moment->body = tn_body_definition(bodies, moment->kart->id);
    moment->teleported = was_teleported(moment);
    moment->centre = tn_pose_apply(pose, moment->body.centre);
    moment->forward = tn_rotate(pose.rotation, tn_vec(1, 0, 0));
    moment->left = tn_rotate(pose.rotation, tn_vec(0, 1, 0));
    moment->up = tn_cross(moment->forward, moment->left);
    moment->gravity = tn_scale(bodies->gravity(bodies), moment->kart->settings->gravity_scale);
    moment->sky =
        tn_length(moment->gravity) > 0 ? tn_normalize(tn_negate(moment->gravity)) : tn_vec(0, 0, 1);
    moment->upright = moment->kart->settings->layout == LAYOUT_BIKE
                          ? tn_normalize(tn_add_scaled(moment->sky, moment->forward,
                                                       -tn_dot(moment->sky, moment->forward)))
                          : moment->up;
}

/* A hard landing begins with a bump stop, a moment before a wheel touches. */
static tn_status notice_landing(const ride *moment, tn_error *error)
{
    vehicle_state *now = &moment->kart->now;
    tn_event event = tn_event_between(TN_EVENT_LANDED, moment->kart->id, TN_ID_NONE);
    if (moment->down) {
        const wheel_state *wheel = first_ground(now);
        event.b = wheel->ground;
        event.point = wheel->point;
        event.normal = wheel->normal;
    }
    for (const bump_stop *stop = moment->stops; stop != moment->stops + moment->stop_count;
         stop++) {
        if (!event.b && stop->slack < 0) {
            event.b = stop->object;
            event.point = stop->point;
            event.normal = stop->normal;
        }
    }
    event.speed = tn_max(-tn_dot(moment->velocity, event.normal), 0);
    const bool has_flown = now->air_time >= SHORTEST_FLIGHT_SECONDS;
    now->air_time = event.b ? 0 : tn_min(now->air_time + moment->owner->host->dt, 1);
    now->has_landed = now->has_landed || event.b;
    return event.b && has_flown ? raise_event(moment, &event, error) : TN_OK;
}

tn_status start_boost(const ride *moment, float seconds, tn_error *error)
{
    vehicle *kart = moment->kart;
    const bool is_new = kart->now.boost == 0 && seconds > 0;
    kart->now.boost = tn_max(kart->now.boost, seconds);
    const tn_event event = tn_event_between(TN_EVENT_BOOSTED, kart->id, TN_ID_NONE);
    return is_new ? raise_event(moment, &event, error) : TN_OK;
}

/* Nothing tells a sleeper that a body under its wheels has gone, so there it has to keep looking.
 */
static bool can_be_left_alone(const vehicle *kart, const tn_object *object)
{
    bool alone = kart->now.resting && (object->flags & TN_OBJECT_ASLEEP) && !has_autopilot(kart) &&
                 kart->now.turn == -kart->now.controls.steer;
    for (uint32_t i = 0; i < kart->built->wheel_count; i++) {
        alone = alone && kart->now.wheels[i].ground <= TN_ID_WORLD;
    }
    return alone;
}

static approach approach_of(const ride *moment, uint64_t tick)
{
    const tn_vec3 velocity = moment->object.velocity;
    const bool follows_ground =
        fabsf(tn_dot(velocity, moment->normal)) <= ALONG_THE_GROUND * tn_length(velocity);
    return (approach){.tick = tick,
                      .velocity = velocity,
                      .spin = moment->object.spin,
                      .forward = moment->forward,
                      .road = follows_ground ? moment->normal : moment->sky,
                      .uprightness = tn_dot(moment->up, moment->normal)};
}

static tn_status drive(ride *moment, tn_error *error)
{
    vehicle *kart = moment->kart;
    const float dt = moment->owner->host->dt;
    tn_status status = notice_landing(moment, error);
    if (status == TN_OK && (moment->contents & TN_CONTENTS_BOOST)) {
        status = start_boost(moment, kart->settings->boost_time, error);
    }
    status = status == TN_OK && kart->line ? count_laps(moment, error) : status;
    if (has_autopilot(kart)) {
        kart->now.controls = follow_route(moment);
    }
    turn_steering(kart, dt);
    intent wish = {0};
    status = status == TN_OK ? work_handbrake(moment, &wish, error) : status;
    read_controls(moment, &wish);
    apply_forces(moment, &wish);
    kart->now.boost = tn_max(kart->now.boost - dt, 0);
    return status;
}

static tn_status tick_vehicle(const wheel_system *system, vehicle *kart, const tn_object *object,
                              uint64_t tick, tn_error *error)
{
    kart->now.lap_ticks += kart->line != NULL;
    kart->before.tick = 0;
    if (object->kind != TN_BODY_DYNAMIC || can_be_left_alone(kart, object)) {
        return TN_OK;
    }
    ride moment = {.owner = system, .kart = kart, .object = *object, .surface_speed = 1};
    find_bearings(&moment);
    /* A hard hit looks like a short teleport, and must not end the swing that it began. */
    if (moment.teleported && tn_length(tn_sub(object->pose.position, kart->now.last_position)) >
                                 2 * kart->built->wheelbase) {
        kart->now.swing_time = 0;
    }
    neighbours near;
    find_neighbours(&moment, &near);
    tn_status status = strike_neighbours(&moment, &near, error);
    if (status != TN_OK) {
        return status;
    }
    feel_for_ground(&moment, &near);
    find_bump_stops(&moment);
    const char *trouble = watch_for_trouble(&moment);
    kart->now.last_position = object->pose.position;
    kart->now.just_placed = false;
    if (trouble) {
        return respawn(&moment, trouble, error);
    }
    status = drive(&moment, error);
    kart->before = approach_of(&moment, tick);
    return status;
}

tn_status tick_vehicles(const tn_system *table, const tn_tick *tick, tn_error *error)
{
    wheel_system *system = table->self;
    vehicle_list *fleet = &system->fleet;
    if (tick->phase == TN_PHASE_EVENTS) {
        amend_knocks(system, tick->number + 1);
        return TN_OK;
    }
    survey_level(system);
    tn_status status = TN_OK;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fleet->count; i++) {
        vehicle *kart = &fleet->items[i];
        const tn_object object = tn_body_read(system->bodies, kart->id);
        if (!object.id) {
            continue;
        }
        status =
            status == TN_OK ? tick_vehicle(system, kart, &object, tick->number + 1, error) : status;
        if (kept != i) {
            fleet->items[kept] = *kart;
        }
        kept++;
    }
    fleet->count = kept;
    return status;
}
