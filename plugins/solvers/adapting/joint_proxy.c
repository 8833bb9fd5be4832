#include "joint_proxy.h"

#include "common/math/joint_measures.h"

/* In radians: the farthest limit that every engine takes, and the farthest from its origin that a
 * hinge gets between two looks at it. */
static const float WIDEST_TWIST = 0.99f * (float)TN_PI;
static const float WIDEST_SAFE_TWIST = 0.75f * (float)TN_PI;
/* In metres: stands for a limit that is not there. */
static const float FARTHEST = 1e5f;

void place_frames(const struct adapter *adapter, const joint_proxy *joint, const tn_pose within[2],
                  tn_pose frames[2])
{
    for (uint32_t side = 0; side < 2; side++) {
        frames[side] = tn_pose_multiply(joined_body(adapter, joint, side)->pose, within[side]);
    }
}

void follow_twist(joint_proxy *joint, const tn_pose frames[2])
{
    const tn_quat q = tn_quat_multiply(tn_quat_invert(frames[0].rotation), frames[1].rotation);
    joint->twist = angle_near(doubled_angle(q.x, q.w), joint->twist);
}

bool has_fixed_origin(const joint_proxy *joint)
{
    return joint->limit.most - joint->limit.least <= 2 * WIDEST_SAFE_TWIST;
}

static float hinge_origin(const joint_proxy *joint)
{
    const tn_joint_limit limit = joint->limit;
    return has_fixed_origin(joint) ? (limit.least + limit.most) / 2
                                   : tn_clamp(joint->twist, limit.least, limit.most);
}

bool is_far_from_origin(const joint_proxy *joint)
{
    return fabsf(hinge_origin(joint) - joint->origin) > (float)TN_PI / 2;
}

static void fit_limits(joint_proxy *joint)
{
    engine_joint *built = &joint->built;
    const tn_joint_limit limit = joint->limit;
    const bool is_locked = limit.least == limit.most;
    built->kind = joint->kind;
    memcpy(built->frames, joint->frames, sizeof built->frames);
    joint->origin = 0;
    tn_pose shift = tn_pose_at(tn_vec(0, 0, 0));
    if (joint->kind == TN_JOINT_KIND_HINGE) {
        joint->origin = hinge_origin(joint);
        shift.rotation = tn_quat_from_turn(tn_vec(angle_near(joint->origin, 0), 0, 0));
        built->kind = is_locked ? TN_JOINT_KIND_FIXED : joint->kind;
    } else if (joint->kind == TN_JOINT_KIND_SLIDER) {
        joint->origin = shift.position.x = tn_clamp(0, limit.least, limit.most);
        built->kind = is_locked ? TN_JOINT_KIND_FIXED : joint->kind;
    }
    built->frames[0] = tn_pose_multiply(joint->frames[0], shift);
    const float bound = is_angular(joint) ? WIDEST_TWIST : FARTHEST;
    const float floor = joint->kind == TN_JOINT_KIND_DISTANCE ? 0 : -bound;
    built->is_limited = !tn_limit_is_free(limit);
    built->least = tn_clamp(limit.least - joint->origin, floor, bound);
    built->most = tn_clamp(limit.most - joint->origin, floor, bound);
}

void build_joint(struct adapter *adapter, uint32_t link)
{
    joint_proxy *joint = &adapter->joints.items[link];
    const proxy *a = joined_body(adapter, joint, 0), *b = joined_body(adapter, joint, 1);
    if (a->kind != TN_BODY_DYNAMIC && b->kind != TN_BODY_DYNAMIC) {
        joint->last_load = (tn_joint_load){0};
        return;
    }
    tn_pose frames[2];
    place_frames(adapter, joint, joint->frames, frames);
    follow_twist(joint, frames);
    fit_limits(joint);
    joint->built.bodies[0] = a->handle;
    joint->built.bodies[1] = b->handle;
    memset(joint->built.drives, 0, sizeof joint->built.drives);
    engine_join(adapter->engine, &joint->built);
    joint->is_built = true;
    joint->has_masses = false;
    joint->built_at = adapter->step_count;
    list_joint(adapter, link);
}

void unbuild_joint(struct adapter *adapter, uint32_t link)
{
    joint_proxy *joint = &adapter->joints.items[link];
    if (joint->is_built) {
        joint->last_load = joint_load(adapter, joint);
        set_running(adapter, joint, false);
        engine_unjoin(adapter->engine, &joint->built);
        joint->is_built = false;
    }
}

void list_joint(struct adapter *adapter, uint32_t link)
{
    joint_proxy *joint = &adapter->joints.items[link];
    if (!joint->is_listed) {
        joint->is_listed = true;
        adapter->steered.items[adapter->steered.count++] = link;
    }
}

/* Engines go by speed alone, and would put a body to sleep under a slow motor. */
void set_running(struct adapter *adapter, joint_proxy *joint, bool is_running)
{
    for (uint32_t side = 0; side < 2 && joint->is_running != is_running; side++) {
        proxy *body = joined_body(adapter, joint, side);
        if (body->kind == TN_BODY_DYNAMIC) {
            body->running_motors = is_running ? body->running_motors + 1 : body->running_motors - 1;
            engine_allow_sleep(adapter->engine, body->handle, body->running_motors == 0);
        }
    }
    joint->is_running = is_running;
}

tn_joint_load joint_load(const struct adapter *adapter, const joint_proxy *joint)
{
    if (!joint->is_built || joint->built_at == adapter->step_count) {
        return joint->last_load;
    }
    tn_pose frames[2];
    place_frames(adapter, joint, joint->built.frames, frames);
    return engine_joint_load(adapter->engine, &joint->built, frames);
}
