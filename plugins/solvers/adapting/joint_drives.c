#include "joint_drives.h"

#include "common/math/joint_measures.h"
#include "joint_mass.h"

/* A second: how fast a motor closes on its target, or comes back from beyond a limit. */
static const float CLOSING_RATE = 20;
/* In radians or metres a second: a slower motor has arrived, and lets its bodies sleep. */
static const float LEAST_RUNNING_SPEED = 1e-3f;
/* In radians and metres: an engine's spring gets a target no farther off, and is stiffer for it. */
static const float FARTHEST_ANGLE = 0.75f;
static const float FARTHEST_LENGTH = 10;
/* A second: an engine's damper works only beside a spring, so it gets one of this much of itself.
 */
static const float LEAST_STIFFNESS_PER_DAMPING = 1e-4f;
/* In radians a second: a hinge that meets its limit more slowly is left to the engine. */
static const float LEAST_CAUGHT_SPEED = 0.01f;
static const float CAUGHT_SHARE = 0.75f; /* of its way to a limit, that it may go in a step */
static const float MOST_FORCE = 1e18f;   /* stands for no limit, and can be squared */

/* How a joint stands, along each of its drives. */
typedef struct stance {
    float position; /* of the first */
    float errors[3], speeds[3];
    tn_quat rotation; /* of the second frame within the first */
} stance;

static void put_vector(tn_vec3 v, float parts[3])
{
    parts[0] = v.x;
    parts[1] = v.y;
    parts[2] = v.z;
}

/* The rotation that has the drives' targets for twists, and the present twist where none has. */
static tn_quat pose_wanted(const joint_proxy *joint, tn_quat now)
{
    float sines[3], tangents[3];
    put_vector(tn_vec(now.x, now.y, now.z), sines);
    for (uint32_t i = 0; i < 3; i++) {
        const tn_joint_drive *drive = &joint->drives[i];
        const float twist =
            drive->kind > TN_DRIVE_SPEED ? drive->target : doubled_angle(sines[i], now.w);
        const tn_quat about = tn_quat_from_turn(tn_vec(twist, 0, 0));
        tangents[i] = about.x / tn_max(about.w, 1e-6f);
    }
    return tn_quat_normalize((tn_quat){tangents[0], tangents[1], tangents[2], 1});
}

static stance stance_of(const struct adapter *adapter, const joint_proxy *joint,
                        const tn_pose frames[2])
{
    const proxy *a = joined_body(adapter, joint, 0), *b = joined_body(adapter, joint, 1);
    stance now = {.rotation =
                      tn_quat_multiply(tn_quat_invert(frames[0].rotation), frames[1].rotation)};
    if (is_angular(joint)) {
        put_vector(tn_unrotate(frames[1].rotation, tn_sub(b->spin, a->spin)), now.speeds);
        now.position = joint->twist;
    } else {
        const tn_vec3 point = frames[1].position, offset = tn_sub(point, frames[0].position);
        const tn_vec3 axis =
            joint->kind == TN_JOINT_KIND_SLIDER ? x_axis_of(frames[0]) : tn_normalize(offset);
        now.speeds[0] = tn_dot(tn_sub(velocity_at(b, point), velocity_at(a, point)), axis);
        now.position = tn_dot(offset, axis);
    }
    if (joint->kind == TN_JOINT_KIND_BALL) {
        now.position = doubled_angle(now.rotation.x, now.rotation.w);
        put_vector(tn_quat_to_turn(tn_quat_multiply(tn_quat_invert(now.rotation),
                                                    pose_wanted(joint, now.rotation))),
                   now.errors);
    } else {
        now.errors[0] = joint->drives[0].target - now.position;
    }
    return now;
}

/* Drives that the engine has as one. */
typedef struct drive_group {
    uint32_t first, end;
} drive_group;

static float length_over(drive_group group, const float parts[3])
{
    float squared = 0;
    for (uint32_t i = group.first; i < group.end; i++) {
        squared += parts[i] * parts[i];
    }
    return sqrtf(squared);
}

/* Of a ball's three, that of its swings, which is what shows. */
static float mass_over(drive_group group, const float masses[3])
{
    return group.end - group.first > 1 ? (masses[1] + masses[2]) / 2 : masses[group.first];
}

static float closing_rate(float dt)
{
    return tn_min(CLOSING_RATE, 0.5f / dt);
}

static void set_motors(joint_proxy *joint, drive_group group, const float speeds[3], float factor)
{
    for (uint32_t i = group.first; i < group.end; i++) {
        joint->built.drives[i] =
            (engine_drive){.kind = TN_DRIVE_SPEED,
                           .speed = speeds[i] * factor,
                           .most_force = tn_min(joint->drives[i].most_force, MOST_FORCE)};
    }
}

/* No faster than half of its force can brake from. */
static void steer_to_target(joint_proxy *joint, drive_group group, const stance *now, float dt)
{
    const float work = mass_over(group, joint->masses) * length_over(group, now->errors);
    const float braking = work > 0 ? sqrtf(joint->drives[group.first].most_force / work) : 0;
    set_motors(joint, group, now->errors, tn_min(closing_rate(dt), braking));
}

static void steer_spring(joint_proxy *joint, drive_group group, const stance *now, float dt)
{
    const tn_joint_drive *drive = &joint->drives[group.first];
    const float scale = drive->kind == TN_DRIVE_SPRING ? 1 : mass_over(group, joint->masses);
    const float stiffness = drive->stiffness * scale, damping = drive->damping * scale;
    const float resistance = damping + stiffness * dt;
    const float free_mass = mass_over(group, joint->free_masses);
    float pulls[3] = {0}, forces[3] = {0};
    for (uint32_t i = group.first; i < group.end; i++) {
        pulls[i] = stiffness * now->errors[i] + damping * joint->drives[i].speed;
        forces[i] = pulls[i] - resistance * now->speeds[i];
    }
    if (resistance == 0 || free_mass == 0) {
        return;
    }
    /* At its most force a spring is a motor, toward the speed at which it would pull no more. */
    if (length_over(group, forces) >= drive->most_force) {
        set_motors(joint, group, pulls, 1 / resistance);
        return;
    }
    const float reach = is_angular(joint) ? FARTHEST_ANGLE : FARTHEST_LENGTH;
    const float used = tn_max(tn_max(stiffness, LEAST_STIFFNESS_PER_DAMPING * damping),
                              length_over(group, pulls) / reach);
    for (uint32_t i = group.first; i < group.end; i++) {
        const float from = joint->kind == TN_JOINT_KIND_BALL ? 0 : now->position - joint->origin;
        /* An implicit spring also damps, by its stiffness times the step. */
        const float excess =
            (used - stiffness) * dt * (float)(engine_substeps + 1) / (float)(2 * engine_substeps);
        joint->built.drives[i] = (engine_drive){.kind = TN_DRIVE_SPRING,
                                                .target = from + pulls[i] / used,
                                                .stiffness = used,
                                                .damping = tn_max(damping - excess, 0),
                                                .most_force = tn_min(drive->most_force, MOST_FORCE),
                                                .spring_force = forces[i],
                                                .free_mass = free_mass};
    }
}

/* The speed that reaches a limit so far ahead in one step, or that comes back from beyond it. */
static float speed_to_limit(float room, float dt)
{
    return room * (room > 0 ? 1 / dt : closing_rate(dt));
}

/* In an engine, a strong enough motor forces its way through a limit. */
static void stop_motors_at_limits(joint_proxy *joint, const stance *now, float dt)
{
    engine_drive *drives = joint->built.drives;
    drives[0].speed =
        tn_clamp(drives[0].speed, -speed_to_limit(now->position - joint->limit.least, dt),
                 speed_to_limit(joint->limit.most - now->position, dt));
    if (joint->kind == TN_JOINT_KIND_BALL && isfinite(joint->built.cone)) {
        const tn_vec3 middle = tn_unrotate(now->rotation, tn_vec(1, 0, 0));
        const tn_vec3 across = tn_cross(middle, tn_vec(1, 0, 0)), outward = tn_normalize(across);
        const float swing = TN_RADIANS_PER_DEGREE * tn_atan2(tn_length(across), middle.x);
        const float excess = tn_max(0, drives[1].speed * outward.y + drives[2].speed * outward.z -
                                           speed_to_limit(joint->built.cone - swing, dt));
        drives[1].speed -= excess * outward.y;
        drives[2].speed -= excess * outward.z;
    }
}

/* One that can break must feel the blow. */
static bool swings_to_limits(const joint_proxy *joint)
{
    return joint->kind == TN_JOINT_KIND_HINGE && joint->built.is_limited &&
           joint->drives[0].kind == TN_DRIVE_NONE &&
           tn_min(joint->built.break_force, joint->built.break_torque) == INFINITY;
}

/* Engines solve a hinge's limit apart from its pivot, so a door would rebound with up to an eighth
 * of its speed. It is slowed beforehand, so that they have nothing to stop. */
static void catch_at_limit(const struct adapter *adapter, const joint_proxy *joint,
                           const tn_pose frames[2], const stance *now)
{
    const float speed = now->speeds[0];
    const float rate = CAUGHT_SHARE / adapter->dt;
    const float allowed = tn_clamp(speed, tn_min(joint->limit.least - now->position, 0) * rate,
                                   tn_max(joint->limit.most - now->position, 0) * rate);
    if (fabsf(allowed - speed) > LEAST_CAUGHT_SPEED) {
        change_hinge_speed(adapter, joint, frames, allowed - speed);
    }
}

static void set_drives(joint_proxy *joint, const stance *now, float dt)
{
    const float speeds[] = {joint->drives[0].speed, joint->drives[1].speed, joint->drives[2].speed};
    const uint32_t count = joint->kind == TN_JOINT_KIND_BALL ? 3 : 1;
    engine_drive *drives = joint->built.drives;
    memset(drives, 0, sizeof joint->built.drives);
    for (drive_group group = {0, 0}; group.first < count; group.first = group.end) {
        group.end = group.first < engine_first_shared_drive ? group.first + 1 : count;
        const uint32_t kind = joint->drives[group.first].kind;
        if (kind == TN_DRIVE_SPEED) {
            set_motors(joint, group, speeds, 1);
        } else if (kind == TN_DRIVE_TARGET) {
            steer_to_target(joint, group, now, dt);
        } else if (kind != TN_DRIVE_NONE) {
            steer_spring(joint, group, now, dt);
        }
    }
    if (joint->kind == TN_JOINT_KIND_BALL) {
        const tn_vec3 turn = {drives[0].target, drives[1].target, drives[2].target};
        joint->built.target = tn_quat_multiply(now->rotation, tn_quat_from_turn(turn));
    }
}

static bool has_steered_drive(const joint_proxy *joint)
{
    const bool has_bounds = joint->built.is_limited || joint->kind == TN_JOINT_KIND_BALL;
    bool is_steered = swings_to_limits(joint);
    for (const tn_joint_drive *drive = joint->drives; drive != joint->drives + 3; drive++) {
        is_steered |=
            drive->kind > TN_DRIVE_SPEED || (drive->kind == TN_DRIVE_SPEED && has_bounds &&
                                             (drive->speed != 0 || drive->most_force == INFINITY));
    }
    return is_steered;
}

static bool is_awake(const proxy *body)
{
    return body->kind == TN_BODY_DYNAMIC && !body->asleep;
}

/* Returns whether it must be looked at in the next step too. */
static bool steer(struct adapter *adapter, uint32_t link)
{
    joint_proxy *joint = &adapter->joints.items[link];
    if (!is_awake(joined_body(adapter, joint, 0)) && !is_awake(joined_body(adapter, joint, 1))) {
        return true;
    }
    tn_pose frames[2];
    place_frames(adapter, joint, joint->frames, frames);
    const bool is_hinge = joint->kind == TN_JOINT_KIND_HINGE;
    if (is_hinge) {
        follow_twist(joint, frames);
    }
    if (is_hinge && (joint->built.is_limited || joint->drives[0].kind >= TN_DRIVE_SPRING) &&
        is_far_from_origin(joint)) {
        unbuild_joint(adapter, link);
        build_joint(adapter, link);
    }
    const bool is_steered = has_steered_drive(joint);
    stance now = {.rotation = tn_quat_identity()};
    if (is_steered) {
        now = stance_of(adapter, joint, frames);
        if (!joint->has_masses || joint->kind == TN_JOINT_KIND_DISTANCE) {
            weigh_joint(adapter, joint, frames);
        }
    }
    set_drives(joint, &now, adapter->dt);
    if (swings_to_limits(joint)) {
        catch_at_limit(adapter, joint, frames, &now);
    }
    if (is_steered) {
        stop_motors_at_limits(joint, &now, adapter->dt);
    }
    bool is_running = false;
    for (uint32_t i = 0; i < 3; i++) {
        const engine_drive *drive = &joint->built.drives[i];
        is_running |= joint->drives[i].kind < TN_DRIVE_SPRING && drive->most_force > 0 &&
                      fabsf(drive->speed) > LEAST_RUNNING_SPEED;
    }
    set_running(adapter, joint, is_running);
    engine_drive_joint(adapter->engine, &joint->built, frames);
    return is_steered || (is_hinge && joint->built.is_limited && !has_fixed_origin(joint));
}

void steer_joints(struct adapter *adapter)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < adapter->steered.count; i++) {
        const uint32_t link = adapter->steered.items[i];
        joint_proxy *joint = &adapter->joints.items[link];
        joint->is_listed =
            joint->is_built && joint->built.kind != TN_JOINT_KIND_FIXED && steer(adapter, link);
        adapter->steered.items[kept] = link;
        kept += joint->is_listed;
    }
    adapter->steered.count = kept;
}
