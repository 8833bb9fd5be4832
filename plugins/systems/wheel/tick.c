/* A vehicle's tick: feel for the ground, read the controls, apply the forces. */
#include <tenon/nearest.h>

#include "common/level/track_surface.h"
#include "wheel.h"

/* The friction of the ground on which a tyre has just its own. */
#define USUAL_FRICTION 0.8f

#define MOST_NEIGHBOURS 16
#define SHORTEST_FLIGHT_SECONDS 0.1f

/* A chassis that is this far from where its velocity led has been put there. */
#define TELEPORT_METRES 0.5f

static void learn_material(const wheel_system *system, wheel_state *wheel, const char *material)
{
    const size_t longest = sizeof wheel->material - 1;
    if (strncmp(wheel->material, material, longest) == 0) {
        return;
    }
    (void)snprintf(wheel->material, sizeof wheel->material, "%.*s", (int)longest, material);
    const track_surface *known = track_surface_named(material);
    wheel->surface_speed = known->speed;
    wheel->surface_grip = known->grip;
    wheel->surface_contents = known->contents & TN_MASK_TRACK;
    for (uint32_t i = 0; i < system->surfaces.count; i++) {
        const surface_settings *chosen = system->surfaces.items[i]->values;
        if (tn_same_name(system->surfaces.items[i]->name, material)) {
            wheel->surface_speed = tn_set_or(chosen->speed, known->speed);
            wheel->surface_grip = tn_set_or(chosen->grip, known->grip);
            wheel->surface_contents |= chosen->boost ? TN_CONTENTS_BOOST : 0;
        }
    }
}

static void note_contact(const wheel_system *system, wheel_state *wheel, const suspension *found)
{
    if (wheel->ground != found->ground.object) {
        wheel->along = wheel->across = 0;
    }
    wheel->extension = found->extension;
    wheel->ground = found->ground.object;
    wheel->point = found->ground.point;
    wheel->normal = found->ground.normal;
    wheel->load = wheel->slip_along = wheel->slip_across = 0;
    wheel->contents = 0;
    if (wheel->ground) {
        learn_material(system, wheel, found->ground.material);
        wheel->contents = found->ground.contents | wheel->surface_contents;
    }
}

static void sum_up_ground(ride *moment)
{
    const vehicle *kart = moment->kart;
    tn_vec3 ground_velocity = {0, 0, 0};
    float friction = 0;
    tn_id known = TN_ID_NONE;
    tn_body ground = tn_body_default();
    for (uint32_t i = 0; i < kart->built->wheel_count; i++) {
        const wheel_state *wheel = &kart->now.wheels[i];
        if (!wheel->ground) {
            continue;
        }
        if (wheel->ground != known) {
            known = wheel->ground;
            ground = tn_body_definition(moment->owner->bodies, known);
        }
        moment->prop_mass[i] = wheel->contents & TN_CONTENTS_PROP ? ground.mass : 0;
        moment->friction[i] = kart->settings->friction * wheel->surface_grip *
                              (tn_set_or(ground.friction, USUAL_FRICTION) / USUAL_FRICTION);
        friction += moment->friction[i];
        ground_velocity = tn_add(ground_velocity, moment->wheels[i].ground.velocity);
        moment->normal = tn_add(moment->normal, wheel->normal);
        moment->surface_speed = moment->down++ ? tn_min(moment->surface_speed, wheel->surface_speed)
                                               : wheel->surface_speed;
        moment->contents |= wheel->contents;
    }
    const float share = moment->down ? 1 / (float)moment->down : 0;
    moment->normal = moment->down ? tn_normalize(moment->normal) : moment->sky;
    moment->velocity = tn_add_scaled(moment->object.velocity, ground_velocity, -share);
    moment->speed = tn_dot(moment->velocity, moment->forward);
    moment->grip =
        (moment->down ? friction * share : kart->settings->friction) * tn_length(moment->gravity);
}

/* One look for bodies spares each wheel its own, on the many ticks when there are none. */
static const tn_world *surroundings_of(const ride *moment)
{
    const tn_queries *queries = moment->owner->queries;
    const tn_bodies *bodies = moment->owner->bodies;
    const tn_id self = moment->kart->id;
    tn_id near[MOST_NEIGHBOURS];
    const uint32_t count = queries->in_bounds(
        queries, tn_pose_bounds(moment->object.pose, moment->kart->built->wheel_reach), near,
        MOST_NEIGHBOURS);
    bool alone = count <= MOST_NEIGHBOURS;
    for (uint32_t i = 0; i < count && alone; i++) {
        alone = !bodies->collide(bodies, self, near[i]);
    }
    return alone ? queries->level(queries) : queries->view_of(queries, self);
}

static void feel_for_ground(ride *moment)
{
    const wheel_system *system = moment->owner;
    vehicle *kart = moment->kart;
    const bool leans = kart->settings->layout == LAYOUT_BIKE;
    const tn_vec3 unleaned =
        tn_add_scaled(moment->sky, moment->forward, -tn_dot(moment->sky, moment->forward));
    const suspension_tick tick = {.world = surroundings_of(moment),
                                  .pose = moment->object.pose,
                                  .velocity = moment->object.velocity,
                                  .upright = leans ? tn_normalize(unleaned) : moment->up,
                                  .lean = leans ? tn_dot(moment->left, moment->sky) : 0,
                                  .extension_speed = kart->settings->extension_speed,

                                  .dt = system->host->dt,
                                  .metre = system->host->metre,
                                  .just_placed = moment->teleported};
    for (uint32_t i = 0; i < kart->built->wheel_count; i++) {
        wheel_state *wheel = &kart->now.wheels[i];
        moment->wheels[i] = suspend_wheel(&tick, &kart->built->mounts[i], wheel->extension);
        note_contact(system, wheel, &moment->wheels[i]);
    }
    sum_up_ground(moment);
}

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
}

static tn_status notice_landing(const ride *moment, tn_error *error)
{
    vehicle_state *now = &moment->kart->now;
    const bool has_flown = now->air_time >= SHORTEST_FLIGHT_SECONDS;
    now->air_time = moment->down ? 0 : tn_min(now->air_time + moment->owner->host->dt, 1);
    if (!moment->down || !has_flown) {
        return TN_OK;
    }
    const wheel_state *wheel = now->wheels;
    while (!wheel->ground) {
        wheel++;
    }
    tn_event event = tn_event_between(TN_EVENT_LANDED, moment->kart->id, wheel->ground);
    event.point = wheel->point;
    event.normal = wheel->normal;
    event.speed = tn_max(-tn_dot(moment->velocity, wheel->normal), 0);
    return moment->owner->events->raise(moment->owner->events, &event, error);
}

static tn_status notice_boost_pad(const ride *moment, tn_error *error)
{
    vehicle *kart = moment->kart;
    if (!(moment->contents & TN_CONTENTS_BOOST)) {
        return TN_OK;
    }
    const bool is_new = kart->now.boost == 0;
    kart->now.boost = tn_max(kart->now.boost, kart->settings->boost_time);
    const tn_event event = tn_event_between(TN_EVENT_BOOSTED, kart->id, TN_ID_NONE);
    return is_new && kart->now.boost > 0
               ? moment->owner->events->raise(moment->owner->events, &event, error)
               : TN_OK;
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

static tn_status tick_vehicle(const wheel_system *system, vehicle *kart, tn_error *error)
{
    const tn_object object = tn_body_read(system->bodies, kart->id);
    kart->now.lap_ticks += kart->line != NULL;
    if (object.kind != TN_BODY_DYNAMIC || can_be_left_alone(kart, &object)) {
        return TN_OK;
    }
    ride moment = {.owner = system, .kart = kart, .object = object, .surface_speed = 1};
    find_bearings(&moment);
    feel_for_ground(&moment);
    const char *trouble = watch_for_trouble(&moment);
    kart->now.last_position = object.pose.position;
    kart->now.just_placed = false;
    if (trouble) {
        return respawn(&moment, trouble, error);
    }
    tn_status status = notice_landing(&moment, error);
    status = status == TN_OK ? notice_boost_pad(&moment, error) : status;
    status = status == TN_OK && kart->line ? count_laps(&moment, error) : status;

    if (has_autopilot(kart)) {
        kart->now.controls = follow_route(&moment);
    }
    turn_steering(kart, system->host->dt);
    const intent wish = read_controls(&moment);
    apply_forces(&moment, &wish);
    kart->now.boost = tn_max(kart->now.boost - system->host->dt, 0);
    return status;
}

tn_status tick_vehicles(const tn_system *table, const tn_tick *tick, tn_error *error)
{
    (void)tick;
    wheel_system *system = table->self;
    survey_level(system);
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < system->fleet.count && status == TN_OK; i++) {
        status = tick_vehicle(system, &system->fleet.items[i], error);
    }
    return status;
}
