/* A held prop stays a body like any other. It is only given velocity, a limited amount a tick, so
 * walls can refuse it. */
#include "carry.h"
#include "common/shape/bounds.h"

/* How far a prop may lag beyond where it can be grabbed or is held, whatever `drop_distance` is. */
static const float LEAST_LAG_INCHES = 16;

/* From the centre of mass, along the body's own axes. */
static tn_vec3 half_extents(const tn_body *body)
{
    tn_vec3 half = {0, 0, 0};
    for (const tn_shape *shape = body->shapes; shape != body->shapes + body->shape_count; shape++) {
        const tn_bounds bounds = shape_bounds(shape, shape->offset);
        half = tn_vec_max(
            half, tn_vec_max(tn_sub(bounds.max, body->centre), tn_sub(body->centre, bounds.min)));
    }
    return half;
}

static tn_vec3 hold_point(const struct carry *carry, const holder *who, float clearance)
{
    const carry_settings *settings = carry->settings;
    const tn_vec3 eye = tn_actor_eye(&who->state);
    const tn_vec3 forward = tn_view_forward(who->command.yaw, who->command.pitch);
    const float length = settings->hold_distance + clearance;
    const tn_trace_hit wall =
        tn_world_trace(carry->queries->view(carry->queries), tn_hull_ray(), eye,
                       tn_add_scaled(eye, forward, length), TN_CONTENTS_SOLID);
    const float reach = tn_max(wall.fraction * length - clearance, 0);
    return tn_sub(tn_add_scaled(eye, forward, reach), tn_vec(0, 0, settings->hold_drop));
}

/* The rate after one tick of closing a gap, linear or angular: as fast as is allowed, but never too
 * fast to stop in time. */
static tn_vec3 approach(tn_vec3 rate, tn_vec3 gap, float most_rate, float acceleration, float dt)
{
    const float distance = tn_length(gap);
    const float change = acceleration * dt;
    const float stoppable = sqrtf(change * change + 2 * acceleration * distance) - change;
    const float speed = tn_min(distance / dt, tn_min(most_rate, stoppable));
    const tn_vec3 wanted = tn_scale(tn_normalize(gap), speed);
    return tn_add(rate, tn_limit(tn_sub(wanted, rate), change));
}

bool steer_prop(const struct carry *carry, const holder *who, const hand *grasp)
{
    const carry_settings *settings = carry->settings;
    const tn_body body = tn_body_definition(carry->bodies, grasp->prop);
    const tn_vec3 centre = tn_pose_apply(body.pose, body.centre);
    const tn_vec3 half = half_extents(&body);

    const float arm = tn_max(settings->use_range, settings->hold_distance) + tn_length(half) +
                      LEAST_LAG_INCHES * carry->host->inch;
    if (tn_length(tn_sub(centre, tn_actor_eye(&who->state))) >
        tn_max(settings->drop_distance, arm)) {
        return false;
    }
    const tn_vec3 gap =
        tn_sub(hold_point(carry, who, tn_max(half.x, tn_max(half.y, half.z))), centre);

    /* Only the yaw follows the view, so a prop that was on its side stays on its side. */
    const tn_quat wanted =
        tn_quat_multiply(tn_quat_about(tn_vec(0, 0, 1), who->command.yaw), grasp->grip);
    const tn_vec3 turn =
        tn_quat_to_turn(tn_quat_multiply(wanted, tn_quat_invert(body.pose.rotation)));

    const float dt = carry->host->dt;
    carry->bodies->set_velocity(
        carry->bodies, grasp->prop,
        approach(body.velocity, gap, settings->hold_speed, settings->hold_acceleration, dt),
        approach(body.spin, turn, settings->hold_spin, settings->hold_spin_acceleration, dt));
    return true;
}
