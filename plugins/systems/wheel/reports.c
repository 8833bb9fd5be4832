/* The tables through which a game drives vehicles and reads them. */
#include "wheel.h"

#define LONGEST_BOOST_SECONDS 3600.0f

/* NULL too for one whose body has been removed. */
static vehicle *find_with_body(const wheel_system *system, tn_id id, tn_object *object)
{
    vehicle *kart = find_vehicle(system, id);
    return kart && system->bodies->read(system->bodies, id, object) ? kart : NULL;
}

static uint32_t read_vehicle(const tn_vehicles *table, tn_id id, tn_vehicle *report)
{
    tn_object object;
    const vehicle *kart = find_with_body(table->self, id, &object);
    *report = (tn_vehicle){.ground = TN_ID_NONE};
    if (!kart) {
        return 0;
    }
    report->controls = kart->now.controls;
    const tn_vec3 velocity = tn_unrotate(object.pose.rotation, object.velocity);
    const tn_sincos drift = tn_sin_cos(kart->now.drift_angle);
    report->speed = velocity.x * drift.cos - velocity.y * drift.sin;
    report->ground = object.ground;
    for (uint32_t i = 0; i < kart->built->wheel_count && !report->ground; i++) {
        report->ground = kart->now.wheels[i].ground;
    }
    return 1;
}

static float control_within(float value, float least)
{
    return tn_clamp(tn_set_or(value, 0), least, 1);
}

static void set_controls(const tn_vehicles *table, tn_id id, const tn_controls *controls)
{
    tn_object object;
    vehicle *kart = find_with_body(table->self, id, &object);
    if (kart && controls) {
        const tn_controls old = kart->now.controls;
        const tn_controls next = {control_within(controls->throttle, 0),
                                  control_within(controls->brake, 0),
                                  control_within(controls->steer, -1), controls->handbrake != 0};
        kart->now.resting &= next.throttle == old.throttle && next.brake == old.brake &&
                             next.handbrake == old.handbrake;
        kart->now.controls = next;
    }
}

static uint32_t read_kart(const tn_wheels *table, tn_id id, tn_kart *report)
{
    const wheel_system *system = table->self;
    tn_object object;
    const vehicle *kart = find_with_body(system, id, &object);
    *report = !kart ? (tn_kart){0}
                    : (tn_kart){.wheel_count = kart->built->wheel_count,
                                .drifting = kart->now.drift_side != 0,
                                .steer_angle = -kart->now.steer_angle,
                                .lean = lean_of(object.pose.rotation,
                                                system->bodies->gravity(system->bodies)),
                                .boost = kart->now.boost,
                                .laps = kart->now.laps,
                                .waypoint = kart->now.waypoint,
                                .lap_time = (float)kart->now.lap_ticks * system->host->dt};
    return kart != NULL;
}

static uint32_t read_wheel(const tn_wheels *table, tn_id id, uint32_t index, tn_wheel *report)
{
    tn_object object;
    const vehicle *kart = find_with_body(table->self, id, &object);
    if (!kart || index >= kart->built->wheel_count) {
        *report = (tn_wheel){.pose.rotation = tn_quat_identity(), .material = ""};
        return 0;
    }
    const mount *hung = &kart->built->mounts[index];
    const wheel_state *wheel = &kart->now.wheels[index];
    const tn_quat steered =
        tn_quat_about(tn_negate(hung->axis), hung->steers ? kart->now.steer_angle : 0);
    const tn_pose hub = {tn_add_scaled(hung->top, hung->axis, wheel->extension),
                         tn_quat_multiply(steered, tn_quat_about(tn_vec(0, 1, 0), wheel->roll))};
    *report = (tn_wheel){.pose = tn_pose_multiply(object.pose, hub),
                         .radius = hung->radius,
                         .travel = hung->travel,
                         .compression = hung->travel - wheel->extension,
                         .ground = wheel->ground,
                         .material = wheel->ground ? wheel->material : "",
                         .point = wheel->point,
                         .normal = wheel->normal,
                         .load = wheel->load,
                         .slip_along = wheel->slip_along,
                         .slip_across = wheel->slip_across,
                         .contents = wheel->contents};
    return 1;
}

static uint32_t read_drift(const tn_wheels *table, tn_id id, tn_drift *report)
{
    tn_object object;
    const vehicle *kart = find_with_body(table->self, id, &object);
    *report = !kart ? (tn_drift){0}
                    : (tn_drift){.side = -(int32_t)kart->now.drift_side,
                                 .level = drift_level(&kart->now),
                                 .charge = kart->now.drift_charge};
    return kart != NULL;
}

static void boost(const tn_wheels *table, tn_id id, float seconds)
{
    tn_object object;
    vehicle *kart = find_with_body(table->self, id, &object);
    if (kart && seconds > kart->now.boost) {
        kart->now.boost = tn_min(seconds, LONGEST_BOOST_SECONDS);
        kart->now.resting = false;
    }
}

static void ask_for_respawn(const tn_wheels *table, tn_id id)
{
    tn_object object;
    vehicle *kart = find_with_body(table->self, id, &object);
    if (kart) {
        kart->now.respawn_asked = true;
        kart->now.resting = false;
    }
}

tn_vehicles vehicles_table(wheel_system *system)
{
    return (tn_vehicles){sizeof(tn_vehicles), 0, system, read_vehicle, set_controls};
}

tn_wheels wheels_table(wheel_system *system)
{
    return (tn_wheels){sizeof(tn_wheels), 0,           system,    read_kart, read_wheel, boost,
                       ask_for_respawn,   add_vehicle, read_drift};
}
