/* Reads a ragdoll's pose, sets it, and drives the joints toward one. */
#include <tenon/solver_joints.h>

#include "common/math/joint_measures.h"
#include "ragdoll.h"

static uint32_t twist_count(const tn_joint *joint)
{
    return tn_joint_winds(joint, TN_JOINT_TWIST_X) ? 1 : 3;
}

/* The game may have locked it. */
static void drive_twist(tn_joint *joint, uint32_t twist, tn_joint_drive drive)
{
    joint->drives[twist] = tn_limit_is_locked(joint->limits[twist]) ? (tn_joint_drive){0} : drive;
}

void make_limp(const roster *all, tn_joint *joint, float friction)
{
    const uint32_t twists = twist_count(joint);
    const bool rubs = friction > 0 && (twists == 1 || all->has_ball_drives);
    for (uint32_t i = 0; i < twists; i++) {
        drive_twist(joint, TN_JOINT_TWIST_X + i,
                    rubs ? tn_drive_speed(0, friction) : (tn_joint_drive){0});
    }
}

uint32_t read_ragdoll(const tn_ragdolls *ragdolls, tn_id id, tn_id *bodies, tn_pose *poses,
                      uint32_t capacity)
{
    const roster *all = ragdolls->self;
    const part_span parts = parts_of(all, id);
    for (uint32_t i = 0; i < parts.count && i < capacity; i++) {
        const tn_object body = tn_body_read(all->bodies, parts.items[i].body);
        if (bodies) {
            bodies[i] = body.id;
        }
        if (poses) {
            poses[i] =
                body.id || i == 0 ? tn_pose_multiply(body.pose, parts.items[i].bone) : *poses;
        }
    }
    return parts.count;
}

static tn_status refuse_bad_poses(part_span parts, const tn_pose *poses, uint32_t count,
                                  tn_error *error)
{
    if (!poses || count != parts.count) {
        return tn_fail(error, TN_BAD_INPUT,
                       "this ragdoll takes %u poses, one for each bone, not %u", parts.count,
                       poses ? count : 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!is_sound_pose(poses[i])) {
            return tn_fail(error, TN_BAD_INPUT,
                           "the pose of bone %u must be finite, and its rotation not zero", i);
        }
    }
    return TN_OK;
}

/* Of a part's body, when the bones have these poses or, without any, those of the rest pose. */
static tn_pose body_pose(part_span parts, const tn_pose *poses, uint32_t index)
{
    tn_pose bone = poses ? poses[index] : tn_pose_at(tn_vec(0, 0, 0));
    bone.rotation = tn_quat_normalize(bone.rotation);
    return tn_pose_multiply(bone, inverse_of(parts.items[index].bone));
}

tn_status set_pose(const tn_ragdolls *ragdolls, tn_id id, const tn_pose *poses, uint32_t count,
                   tn_error *error)
{
    const roster *all = ragdolls->self;
    const part_span parts = parts_of(all, id);
    const tn_status status = parts.count ? refuse_bad_poses(parts, poses, count, error) : TN_OK;
    for (uint32_t i = 0; i < parts.count && status == TN_OK; i++) {
        all->bodies->place(all->bodies, parts.items[i].body, body_pose(parts, poses, i));
    }
    return status;
}

static void aim_joint(tn_joint *joint, tn_pose parent, tn_pose child, float torque)
{
    const tn_pose frames[] = {tn_pose_multiply(parent, joint->frames[0]),
                              tn_pose_multiply(child, joint->frames[1])};
    const tn_joint_limit range = joint->limits[TN_JOINT_TWIST_X];
    float targets[TN_JOINT_MEASURES];
    measure_joint(joint, frames, 0, targets);
    targets[TN_JOINT_TWIST_X] = tn_clamp(targets[TN_JOINT_TWIST_X], range.least, range.most);
    for (uint32_t i = TN_JOINT_TWIST_X; i < TN_JOINT_TWIST_X + twist_count(joint); i++) {
        drive_twist(joint, i, tn_drive_target(targets[i], torque));
    }
}

static tn_status refuse_bad_strength(const roster *all, float strength, tn_error *error)
{
    static const char *const needed[] = {TN_CAN_BALL_DRIVES, TN_CAN_JOINT_TARGETS};
    const tn_provider *solver = all->host->find(all->host, TN_SOLVER_JOINTS, 0);
    if (!(strength >= 0 && isfinite(strength))) {
        return tn_fail(error, TN_BAD_INPUT, "a strength must be finite and 0 or more, not %g",
                       strength);
    }
    for (uint32_t i = 0; i < TN_COUNT(needed) && strength > 0; i++) {
        if (!tn_provider_can(solver, needed[i])) {
            return tn_fail(error, TN_UNSUPPORTED,
                           "a driven ragdoll needs a solver with the capability \"%s\", which %s "
                           "lacks",
                           needed[i], solver->plugin);
        }
    }
    return TN_OK;
}

tn_status drive_ragdoll(const tn_ragdolls *ragdolls, tn_id id, const tn_pose *poses, uint32_t count,
                        float strength, tn_error *error)
{
    const roster *all = ragdolls->self;
    const part_span parts = parts_of(all, id);
    tn_status status = parts.count ? refuse_bad_strength(all, strength, error) : TN_OK;
    if (status == TN_OK && parts.count && count) {
        status = refuse_bad_poses(parts, poses, count, error);
    }
    poses = count ? poses : NULL;
    for (uint32_t i = 1; i < parts.count && status == TN_OK; i++) {
        const part *child = &parts.items[i];
        tn_joint joint = tn_joint_definition(all->joints, child->joint);
        if (strength > 0 && child->muscle > 0) {
            aim_joint(&joint, body_pose(parts, poses, child->parent), body_pose(parts, poses, i),
                      child->friction + strength * child->muscle);
        } else {
            make_limp(all, &joint, child->friction);
        }
        status = all->joints->redefine(all->joints, child->joint, &joint, error);
        /* The arguments are sound, so the game has changed this joint beyond driving. */
        status = status == TN_BAD_INPUT ? TN_OK : status;
    }
    return status;
}
