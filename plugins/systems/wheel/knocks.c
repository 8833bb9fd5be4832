/* What the chassis has met in the solver's step. A rigid box behaves worse than any vehicle should:
 * at over about 50 degrees it digs a corner into a wall and spins to face backward, and a kerb or a
 * tumbling crate under it throws it metres. So the solver's answer to those is amended. */
#include "wheel.h"

/* Cosines with the vertical: of a wall's normal at most, and of the vehicle's own at least. */
#define STEEPEST_WALL 0.35f
#define UPRIGHT 0.5f

/* A gentler touch is left as the solver has it. */
#define SLOWEST_HIT_METRES_A_SECOND 1.0f

/* From this cosine a hit is square on, and a feeler of this reach looks for the wall straight
 * ahead. */
#define SQUARE_ON 0.98f
#define FEELER_METRES 0.2f

#define WALL_BOUNCE 0.06f

/* The swing's rate is this times the closing speed over the wheelbase, within limits in radians a
 * second. It eases out at a rate per second, and is given up after a time. */
#define SWING 0.55f
#define FASTEST_SWING 6.0f
#define SLOWEST_SWING 0.1f
#define SWING_EASING 15.0f
#define LONGEST_SWING_SECONDS 1.5f
#define ALIGNED_DEGREES 2.0f

/* The most that a knock from below leaves it with: upward, and in radians a second of tilting. */
#define FASTEST_LIFT_METRES_A_SECOND 1.2f
#define FASTEST_TILT 1.0f

static float swing_toward(tn_vec3 heading, float fastest, tn_vec3 forward, tn_vec3 up, float dt)
{
    const float missing =
        tn_atan2(tn_dot(tn_cross(forward, heading), up), tn_dot(forward, heading));
    const float rate = missing * TN_RADIANS_PER_DEGREE * tn_min(SWING_EASING, 1 / dt);
    return fabsf(missing) < ALIGNED_DEGREES ? 0 : tn_clamp(rate, -fastest, fastest);
}

/* Returns the rate of yaw that it starts with, which the lost speed more than pays for. */
static float begin_swing(vehicle *kart, tn_vec3 out, float closing, float dt)
{
    const approach *before = &kart->before;
    vehicle_state *now = &kart->now;
    const float into = tn_dot(before->forward, out);
    const bool swings = fabsf(into) < tn_sin_cos(kart->settings->glance_angle).sin;
    now->swing_heading = tn_add_scaled(before->forward, out, -into);
    /* A curved wall is a run of small hits, and none may take back the turn that the last began. */
    const float side = tn_dot(tn_cross(before->forward, now->swing_heading), before->road);
    const float turning = tn_max(copysignf(1, side) * tn_dot(before->spin, before->road), 0);
    const float added = SWING * closing / kart->built->wheelbase;
    const float rate = now->controls.throttle > 0 ? turning + added : tn_max(turning, added);
    now->swing_rate = swings ? tn_min(rate, FASTEST_SWING) : 0;
    now->swing_time = swings ? LONGEST_SWING_SECONDS : 0;
    return swing_toward(now->swing_heading, now->swing_rate, before->forward, before->road, dt);
}

/* After a steep hit the swing first takes the corner further into the wall, on this lever. */
static float corner_lever(const wheel_system *system, const vehicle *kart, tn_vec3 out)
{
    const tn_quat rotation = tn_body_read(system->bodies, kart->id).pose.rotation;
    const tn_vec3 local = tn_vec_abs(tn_unrotate(rotation, out));
    const tn_vec3 half = tn_bounds_half(kart->built->chassis);
    return half.y * local.x - half.x * local.y;
}

/* Whether only its corner has caught a post or the end of a wall. It spins past that. */
static bool is_clipped(const wheel_system *system, const vehicle *kart, tn_vec3 out, tn_vec3 point)
{
    const approach *before = &kart->before;
    if (fabsf(tn_dot(before->forward, out)) < SQUARE_ON) {
        return false;
    }
    const tn_vec3 along = tn_cross(before->road, out);
    const tn_vec3 offset = tn_sub(tn_body_position(system->bodies, kart->id), point);
    const tn_vec3 middle = tn_add_scaled(point, along, tn_dot(offset, along));
    const float reach = FEELER_METRES * system->host->metre;
    const tn_trace_hit hit = tn_world_trace(
        system->queries->view_of(system->queries, kart->id), tn_hull_sphere(reach / 4),
        tn_add_scaled(middle, out, reach), tn_add_scaled(middle, out, -reach), TN_CONTENTS_SOLID);
    return hit.fraction == 1 && !hit.flags;
}

/* It loses the speed that went into the wall, and begins to swing its nose along it. */
static void glance(const wheel_system *system, vehicle *kart, tn_id wall, tn_vec3 normal,
                   tn_vec3 point)
{
    approach *before = &kart->before;
    const tn_object other = tn_body_read(system->bodies, wall);
    if ((other.kind != TN_BODY_FIXED && other.kind != TN_BODY_KINEMATIC) ||
        kart->settings->glance_angle == 0) {
        return;
    }
    const tn_vec3 wall_velocity =
        tn_add(other.velocity, tn_cross(other.spin, tn_sub(point, other.pose.position)));
    const tn_vec3 velocity = tn_sub(before->velocity, wall_velocity);
    const tn_vec3 out =
        tn_normalize(tn_add_scaled(normal, before->road, -tn_dot(normal, before->road)));
    const float closing = -tn_dot(velocity, out);
    if (fabsf(tn_dot(normal, before->road)) > STEEPEST_WALL ||
        closing < SLOWEST_HIT_METRES_A_SECOND * system->host->metre ||
        is_clipped(system, kart, out, point)) {
        return;
    }
    const tn_vec3 sliding = tn_add_scaled(velocity, out, closing);
    const float scrape = kart->settings->chassis_friction * closing;
    const tn_vec3 left = tn_limit(sliding, tn_max(tn_length(sliding) - scrape, 0));
    const float yaw_rate = begin_swing(kart, out, closing, system->host->dt);
    const float away =
        tn_max(WALL_BOUNCE * closing, fabsf(yaw_rate) * corner_lever(system, kart, out));
    before->velocity = tn_add(wall_velocity, tn_add_scaled(left, out, away));
    before->spin =
        tn_add_scaled(before->spin, before->road, yaw_rate - tn_dot(before->spin, before->road));
    system->bodies->set_velocity(system->bodies, kart->id, before->velocity, before->spin);
    kart->now.drift_charge = 0;
}

static void hold_down(const wheel_system *system, const vehicle *kart)
{
    const approach *before = &kart->before;
    const tn_object object = tn_body_read(system->bodies, kart->id);
    /* A contact that already stands raises no event, but it shows in the spin. */
    if (!before->was_knocked && !object.ground &&
        tn_length(tn_sub(object.spin, before->spin)) < FASTEST_TILT) {
        return;
    }
    const tn_vec3 road = before->road;
    const float most_lift =
        tn_max(tn_dot(before->velocity, road), FASTEST_LIFT_METRES_A_SECOND * system->host->metre);
    const float excess = tn_max(tn_dot(object.velocity, road) - most_lift, 0);
    const tn_vec3 yaw = tn_scale(road, tn_dot(object.spin, road));
    const tn_vec3 tilt = tn_sub(object.spin, yaw);
    const float most_tilt = tn_max(tn_length(tn_cross(before->spin, road)), FASTEST_TILT);
    if (excess > 0 || tn_length(tilt) > most_tilt) {
        system->bodies->set_velocity(system->bodies, kart->id,
                                     tn_add_scaled(object.velocity, road, -excess),
                                     tn_add(yaw, tn_limit(tilt, most_tilt)));
    }
}

static bool was_driving(const vehicle *kart, uint64_t tick)
{
    return kart && kart->before.tick == tick && kart->before.uprightness > UPRIGHT;
}

void amend_knocks(const wheel_system *system, uint64_t tick)
{
    uint32_t count = 0;
    const tn_event *events = system->events->list(system->events, &count);
    for (uint32_t i = 0; i < count && system->fleet.count > 0; i++) {
        const tn_event *event = &events[i];
        const bool is_knock =
            event->tick == tick &&
            (tn_event_is(event, TN_EVENT_COLLISION_STARTED) || tn_event_is(event, TN_EVENT_IMPACT));
        for (int side = 0; side < 2 && is_knock; side++) {
            vehicle *kart = find_vehicle(system, side ? event->b : event->a);
            if (was_driving(kart, tick)) {
                kart->before.was_knocked = true;
                glance(system, kart, side ? event->a : event->b,
                       side ? tn_negate(event->normal) : event->normal, event->point);
            }
        }
    }
    for (uint32_t i = 0; i < system->fleet.count; i++) {
        if (was_driving(&system->fleet.items[i], tick)) {
            hold_down(system, &system->fleet.items[i]);
        }
    }
}

bool swing_along_wall(const ride *moment, float *yaw_rate)
{
    vehicle_state *now = &moment->kart->now;
    if (now->swing_time == 0) {
        return false;
    }
    const float dt = moment->owner->host->dt;
    /* What a second wall takes from the swing, only the engine can make up. */
    if (now->controls.throttle == 0) {
        now->swing_rate =
            tn_min(now->swing_rate, fabsf(tn_dot(moment->object.spin, moment->normal)));
    }
    *yaw_rate =
        swing_toward(now->swing_heading, now->swing_rate, moment->forward, moment->normal, dt);
    now->swing_time = fabsf(*yaw_rate) < SLOWEST_SWING ? 0 : tn_max(now->swing_time - dt, 0);
    return true;
}
