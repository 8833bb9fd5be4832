/* Where a wheel is about to run out of travel. A bump stop is a speculative contact: it lets the
 * chassis close on the ground only as fast as the travel that is left allows. */
#include "wheel.h"

/* A bottomed-out wheel pushes the chassis clear no faster than this, so that it does not hop. */
#define PUSH_OUT_METRES_A_SECOND 0.5f

/* The corner of the chassis beyond a wheel is kept this far off the ground. */
#define CLEARANCE_METRES 0.01f

/* Stops that are all further than this from acting are left out. */
#define SLACK_METRES_A_SECOND 1.0f

/* The tangent of the steepest ground that the look beyond a contact can find. */
#define STEEPEST_RAMP 1.5f

static tn_vec3 turning_at(const ride *moment, tn_vec3 point)
{
    return tn_cross(moment->object.spin, tn_sub(point, moment->centre));
}

/* The edge of a kerb has a normal that leans toward the vehicle. To turn the vehicle along that
 * would launch it, although the ground beyond is level. So the gentler of the two counts, and the
 * springs take the step. */
static tn_vec3 lasting_normal(const ride *moment, const bump_stop *stop)
{
    const tn_vec3 up = moment->upright;
    const tn_vec3 travel = tn_sub(moment->object.velocity, stop->ground_velocity);
    const tn_vec3 onward = tn_normalize(tn_add_scaled(travel, up, -tn_dot(travel, up)));
    const float reach = SHORTEST_RAMP * moment->kart->built->wheelbase;
    const tn_vec3 beyond = tn_add_scaled(stop->point, onward, reach);
    const tn_trace_hit hit = trace_ground(&moment->probe, tn_hull_ray(),
                                          tn_add_scaled(beyond, up, STEEPEST_RAMP * reach),
                                          tn_add_scaled(beyond, up, -STEEPEST_RAMP * reach));
    const tn_vec3 next =
        hit.fraction < 1 && tn_dot(hit.normal, up) > STEEPEST_GROUND ? hit.normal : moment->sky;
    return tn_dot(next, onward) > tn_dot(stop->normal, onward) ? next : stop->normal;
}

/* Has the stop act on this point, which has that much room, if it is in more haste than the last.
 */
static void limit_point(const ride *moment, bump_stop *stop, tn_vec3 point, float clearance)
{
    const tn_host *host = moment->owner->host;
    const float gap = tn_dot(tn_sub(point, stop->point), stop->normal) - clearance;
    const float least_speed = tn_min(-gap / (moment->down ? foresight_of(host) : host->dt),
                                     PUSH_OUT_METRES_A_SECOND * host->metre);
    const tn_vec3 velocity = tn_add(moment->object.velocity, turning_at(moment, point));
    const float slack = tn_dot(tn_sub(velocity, stop->ground_velocity), stop->normal) - least_speed;
    if (slack < stop->slack) {
        stop->lowest = point;
        stop->least_speed = least_speed;
        stop->slack = slack;
    }
}

/* At the foot of a steep ramp the nose or the tail would touch before the wheel bottoms out, so the
 * corner of a box chassis counts too. */
static void set_limit(const ride *moment, bump_stop *stop)
{
    const design *built = moment->kart->built;
    const mount *wheel = &built->mounts[stop->wheel];
    stop->slack = INFINITY;
    limit_point(moment, stop, moment->wheels[stop->wheel].retracted, wheel->hitbox);
    if (!moment->kart->settings->bsp) {
        const tn_bounds *box = &built->chassis;
        const float side = wheel->top.y == 0 ? -tn_dot(stop->normal, moment->left) : wheel->top.y;
        const tn_vec3 corner = tn_vec(wheel->steers ? box->max.x : box->min.x,
                                      side > 0 ? box->max.y : box->min.y, box->min.z);
        limit_point(moment, stop, tn_pose_apply(moment->object.pose, corner),
                    CLEARANCE_METRES * moment->owner->host->metre);
    }
}

/* Returns its slack. */
static float add_stop(ride *moment, bump_stop stop)
{
    /* As a small prop tumbles, its faces tilt and rise at any rate. The springs see to it. */
    if (is_small_prop(moment, stop.object)) {
        return INFINITY;
    }
    set_limit(moment, &stop);
    if (stop.slack < SLACK_METRES_A_SECOND * moment->owner->host->metre) {
        stop.normal = lasting_normal(moment, &stop);
        set_limit(moment, &stop);
    }
    moment->stops[moment->stop_count++] = stop;
    return stop.slack;
}

/* At speed a wheel goes further in a tick than it can feel, so its hitbox is swept ahead, fully
 * retracted. On open road that meets nothing. */
static float add_stop_ahead(ride *moment, uint32_t index)
{
    const tn_host *host = moment->owner->host;
    const suspension *wheel = &moment->wheels[index];
    const float radius = moment->kart->built->mounts[index].hitbox;
    const tn_vec3 travel = tn_add(moment->velocity, turning_at(moment, wheel->retracted));
    const tn_vec3 path = tn_scale(travel, moment->down ? foresight_of(host) : host->dt);
    if (tn_length(path) < (wheel->ground.object ? radius : wheel->extension / 2)) {
        return INFINITY;
    }
    const tn_trace_hit hit = trace_ground(&moment->probe, tn_hull_sphere(radius), wheel->retracted,
                                          tn_add(wheel->retracted, path));
    if (hit.fraction == 1 || !can_stand_on(&moment->probe, wheel->axis, hit.normal, hit.contents)) {
        return INFINITY;
    }
    return add_stop(moment, (bump_stop){.wheel = index,
                                        .is_ahead = true,
                                        .object = hit.object,
                                        .point = tn_add_scaled(hit.position, hit.normal, -radius),
                                        .normal = hit.normal,
                                        .ground_velocity = hit.velocity});
}

void find_bump_stops(ride *moment)
{
    float slack = INFINITY;
    for (uint32_t i = 0; i < moment->kart->built->wheel_count; i++) {
        const tn_contact *ground = &moment->wheels[i].ground;
        if (ground->object) {
            slack =
                tn_min(slack, add_stop(moment, (bump_stop){.wheel = i,
                                                           .object = ground->object,
                                                           .point = ground->point,
                                                           .normal = ground->normal,
                                                           .ground_velocity = ground->velocity}));
        }
        slack = tn_min(slack, add_stop_ahead(moment, i));
    }
    if (slack > SLACK_METRES_A_SECOND * moment->owner->host->metre) {
        moment->stop_count = 0;
    }
}
