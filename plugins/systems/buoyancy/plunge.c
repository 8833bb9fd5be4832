/* A body that rushes into or out of a liquid. One load for the whole tick would come too late, miss
 * shallow water, or go on after the body has left it. So its path is followed in short steps.
 *
 * A solver moves it at one speed for the tick. The steps end where that speed would take it, which
 * makes the speed right for the depth, at the price of reaching it up to a tick late. */
#include "buoyancy.h"
#include "common/shape/bounds.h"

static const float LEAST_METRES_A_SECOND = 2;
/* Of the body's length along its path: the least travel in a tick that is a plunge, and a step. */
static const float PLUNGE_SHARE = 0.25f;
static const float STEP_SHARE = 0.0625f;
/* By which the displaced mass must change in the tick. */
static const float CHANGE_SHARE = 0.1f;

enum {
    MOST_STEPS = 48
};

/* A straight line from where the body is. */
typedef struct path {
    tn_vec3 start, direction;
    float dry;    /* the length before it can touch a liquid */
    float length; /* up to whatever will stop it */
    float step;
} path;

static wetness wetness_along(const struct buoyancy *water, const tn_world *view, tn_body *body,
                             const path *way, float distance)
{
    body->pose.position = tn_add_scaled(way->start, way->direction, distance);
    return find_wetness(water, view, body);
}

/* Water behind a wall or under a floor is out of its reach. */
static float free_length(const struct buoyancy *water, const tn_world *view, tn_id id,
                         tn_vec3 middle, const path *way, float depth)
{
    const float length = way->length + depth / 2;
    tn_trace_request request = tn_trace_between(
        tn_hull_ray(), middle, tn_add_scaled(middle, way->direction, length), TN_MASK_SOLID);
    request.filter.ignore = &id;
    request.filter.ignore_count = 1;
    tn_trace_hit hit;
    view->trace(view, &request, &hit);
    const float retreat = tn_max(tn_dot(hit.velocity, way->direction), 0) * water->host->dt;
    const bool stops =
        hit.fraction < 1 && !hit.flags &&
        (hit.object == TN_ID_WORLD || water->bodies->collide(water->bodies, id, hit.object));
    return stops ? tn_min(hit.fraction * length - depth / 2 + retreat, way->length) : way->length;
}

static bool find_path(const struct buoyancy *water, const tn_world *view, tn_id id, tn_body body,
                      const wetness *wet, path *way)
{
    const float speed = tn_length(body.velocity), travel = speed * water->host->dt;
    if (speed < LEAST_METRES_A_SECOND * water->host->metre) {
        return false;
    }
    const tn_bounds bounds =
        shapes_bounds(body.shapes, body.shape_count, sizeof(tn_shape), body.pose);
    const tn_vec3 middle = tn_bounds_centre(bounds), half = tn_bounds_half(bounds);
    *way = (path){body.pose.position, tn_scale(body.velocity, 1 / speed), 0, travel, 0};
    const float depth = 2 * tn_dot(half, tn_vec_abs(way->direction));
    if (travel < PLUNGE_SHARE * depth) {
        return false;
    }
    if (wet->mass > 0) {
        const float midway = wetness_along(water, view, &body, way, travel / 2).mass;
        const float last = wetness_along(water, view, &body, way, travel).mass;
        if (tn_max(fabsf(midway - wet->mass), fabsf(last - wet->mass)) < CHANGE_SHARE * wet->mass) {
            return false;
        }
    } else {
        const tn_trace_hit hit =
            tn_world_trace(view, tn_hull_box(tn_negate(half), half), middle,
                           tn_add_scaled(middle, way->direction, travel), TN_MASK_LIQUID);
        way->dry = hit.flags ? 0 : hit.fraction * travel;
        if (!hit.flags && hit.fraction == 1) {
            return false;
        }
    }
    way->length = free_length(water, view, id, middle, way, depth);
    way->step = tn_max(STEP_SHARE * depth, (way->length - way->dry) / MOST_STEPS);
    return way->length > way->dry;
}

static tn_vec3 spin_from(const tn_body *body, const tn_load *load, float time)
{
    const tn_vec3 blow = tn_unrotate(body->pose.rotation, tn_scale(load->torque, time));
    return tn_rotate(body->pose.rotation, tn_vec(blow.x / (body->inertia.x + load->inertia),
                                                 blow.y / (body->inertia.y + load->inertia),
                                                 blow.z / (body->inertia.z + load->inertia)));
}

bool follow_plunge(const struct buoyancy *water, const tn_world *view, tn_id id, tn_body *body,
                   const wetness *wet, tn_load *load)
{
    path way;
    if (!find_path(water, view, id, *body, wet, &way)) {
        return false;
    }
    const float dt = water->host->dt;
    const tn_vec3 fall = tn_scale(water->bodies->gravity(water->bodies), body->gravity_scale);
    const tn_vec3 weight = tn_scale(fall, body->mass);
    tn_body moving = *body;
    moving.velocity = tn_add_scaled(body->velocity, fall, way.dry / tn_length(body->velocity));
    wetness last = *wet;
    float gone = way.dry;
    for (uint32_t i = 0; i < MOST_STEPS && gone < way.length; i++) {
        const float speed = tn_dot(moving.velocity, way.direction), left = speed * dt - gone;
        const float step = tn_min(way.step, way.length - gone), time = step / speed;
        if (!(left > 0)) {
            break;
        }
        const wetness here = wetness_along(water, view, &moving, &way, gone + step / 2);
        const tn_load felt =
            here.mass > 0 ? find_water_load(water, &moving, &here, time) : (tn_load){0};
        const tn_vec3 change =
            tn_scale(tn_add(felt.force, weight), time / (body->mass + felt.mass));
        const float closing = step - tn_dot(change, way.direction) * dt;
        const float share = closing > left ? left / closing : 1;
        moving.velocity = tn_add_scaled(moving.velocity, change, share);
        moving.spin = tn_add_scaled(moving.spin, spin_from(&moving, &felt, time), share);
        last = here.mass > 0 ? here : last;
        gone = share < 1 ? way.length : gone + step;
    }
    if (!(last.mass > 0)) {
        return false;
    }
    /* The load's mass resists whatever would drag the body on regardless, such as a joint. */
    *load = find_water_load(water, body, &last, dt);
    load->force = tn_negate(weight);
    load->torque = tn_vec(0, 0, 0);
    body->velocity = moving.velocity;
    body->spin = moving.spin;
    return true;
}
