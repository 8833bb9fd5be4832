#include "joint_checks.h"

#include "objects/refusals.h"
#include "objects/slots.h"

#define MOST_AMOUNT 1e15f /* of a stiffness or a damping */
#define MOST_REACH 1e6f   /* of a limit, a target or a speed */

static const char *const measure_names[TN_JOINT_MEASURES] = {"x",
                                                             "y",
                                                             "z",
                                                             "the twist about x",
                                                             "the twist about y",
                                                             "the twist about z",
                                                             "the distance",
                                                             "the swing"};

static bool is_amount(float value)
{
    return value >= 0 && value <= MOST_AMOUNT;
}

static bool is_twist(uint32_t measure)
{
    return measure >= TN_JOINT_TWIST_X && measure <= TN_JOINT_TWIST_Z;
}

/* How far from 0 an angle goes, with a little for rounding. */
static bool is_beyond_half_turn(float angle)
{
    return isfinite(angle) && fabsf(angle) > (float)TN_PI + 1e-5f;
}

static const char *fault_of_limit(const tn_joint *joint, uint32_t measure)
{
    const tn_joint_limit limit = joint->limits[measure];
    if (isnan(limit.least) || isnan(limit.most) || limit.least > MOST_REACH ||
        limit.most < -MOST_REACH) {
        return "must have numbers for limits, within a million of 0 where they bind";
    }
    if (limit.least > limit.most) {
        return "has a least value above its most";
    }
    if (!is_amount(limit.stiffness) || !is_amount(limit.damping)) {
        return "must have a limit whose stiffness and damping are from 0 to 1e15";
    }
    if (measure >= TN_JOINT_DISTANCE && limit.most < 0) {
        return "is never below 0, so its most value cannot be";
    }
    if (measure == TN_JOINT_SWING && is_beyond_half_turn(tn_max(limit.least, 0))) {
        return "is never more than half a turn, so its least value cannot be";
    }
    if (is_twist(measure) && !tn_joint_winds(joint, measure) &&
        (is_beyond_half_turn(limit.least) || is_beyond_half_turn(limit.most))) {
        return "can have limits beyond half a turn only if the other two twists are locked at 0";
    }
    return NULL;
}

static const char *fault_of_drive(const tn_joint *joint, uint32_t measure)
{
    const tn_joint_drive *drive = &joint->drives[measure];
    if (drive->kind == TN_DRIVE_NONE) {
        return NULL;
    }
    if (drive->kind > TN_DRIVE_SCALED_SPRING) {
        return "has a drive of no known kind";
    }
    if (tn_limit_is_locked(joint->limits[measure])) {
        return "is locked, so it cannot be driven";
    }
    if (!(fabsf(drive->target) <= MOST_REACH && fabsf(drive->speed) <= MOST_REACH)) {
        return "must have a drive whose target and speed are within a million of 0";
    }
    if (!is_amount(drive->stiffness) || !is_amount(drive->damping)) {
        return "must have a drive whose stiffness and damping are from 0 to 1e15";
    }
    if (!(drive->most_force >= 0)) {
        return "must have a drive whose most force is 0 or more";
    }
    if (((is_twist(measure) && !tn_joint_winds(joint, measure)) || measure == TN_JOINT_SWING) &&
        is_beyond_half_turn(drive->target)) {
        return "counts no whole turns, so its target must be within half a turn";
    }
    return NULL;
}

static bool are_coupled_axes(uint32_t axes)
{
    return axes <= 7 && __builtin_popcount(axes) >= 2;
}

tn_status refuse_bad_joint_numbers(const struct scene *scene, const tn_joint *joint,
                                   tn_error *error)
{
    for (uint32_t side = 0; side < 2; side++) {
        const tn_quat q = joint->frames[side].rotation;
        if (!pose_is_finite(joint->frames[side]) ||
            !(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-3f)) {
            return tn_fail(error, TN_BAD_INPUT,
                           "a joint's frames must be finite, and their rotations not zero");
        }
        if (!in_range(scene, tn_scale(joint->frames[side].position, 0.25f))) {
            return tn_fail(error, TN_BAD_INPUT, "a joint's anchor is beyond the supported range");
        }
    }
    if (joint->flags & ~(TN_JOINT_COLLIDE | TN_JOINT_PASSES_LEVEL)) {
        return tn_fail(error, TN_BAD_INPUT, "a joint has no flags 0x%x", joint->flags);
    }
    if (!are_coupled_axes(joint->distance_axes) || !are_coupled_axes(joint->swing_axes)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a joint's distance_axes and swing_axes must each have two or three axes");
    }
    if (!(joint->break_force >= 0 && joint->break_torque >= 0)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a joint's break_force and break_torque must be 0 or more");
    }
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const char *fault = fault_of_limit(joint, i);
        if (fault || (fault = fault_of_drive(joint, i))) {
            return tn_fail(error, TN_BAD_INPUT, "in this joint, %s %s", measure_names[i], fault);
        }
    }
    return TN_OK;
}

static tn_status refuse_bad_bodies(const population *all, const tn_joint *joint, tn_error *error)
{
    for (uint32_t side = 0; side < 2; side++) {
        const object *item = find_object(all, joint->bodies[side]);
        if (!item && joint->bodies[side] != TN_ID_WORLD) {
            return tn_fail(error, TN_BAD_INPUT, "a joint's %s body does not exist",
                           side ? "second" : "first");
        }
        if (item && item->kind == TN_BODY_SENSOR) {
            return tn_fail(error, TN_BAD_INPUT,
                           "a joint's %s body is a sensor, which nothing can pull or hang from",
                           side ? "second" : "first");
        }
    }
    return joint->bodies[0] == joint->bodies[1]
               ? tn_fail(error, TN_BAD_INPUT, "a joint needs two different bodies")
               : TN_OK;
}

static tn_status refuse_unsupported(const struct scene *scene, const tn_joint *joint,
                                    tn_error *error)
{
    const uint32_t kind = tn_joint_kind(joint);
    bool soft = false, winds = false;
    uint32_t drives = 0;
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const tn_joint_limit limit = joint->limits[i];
        const tn_joint_drive *drive = &joint->drives[i];
        soft |= limit.stiffness > 0 && !tn_limit_is_free(limit);
        winds |=
            is_twist(i) && (is_beyond_half_turn(limit.least) || is_beyond_half_turn(limit.most) ||
                            isfinite(limit.least) != isfinite(limit.most) ||
                            (drive->kind > TN_DRIVE_SPEED && is_beyond_half_turn(drive->target)));
        drives |= drive->kind ? 1u << drive->kind : 0;
    }
    const struct {
        bool is_needed;
        const char *capability, *purpose;
    } needs[] = {
        {kind == TN_JOINT_KIND_GENERIC, TN_CAN_GENERIC_JOINTS, "a joint of no usual kind"},
        {kind == TN_JOINT_KIND_BALL && drives, TN_CAN_BALL_DRIVES, "a driven ball joint"},
        {kind == TN_JOINT_KIND_DISTANCE && drives, TN_CAN_DISTANCE_DRIVES,
         "a driven distance joint"},
        {drives >> TN_DRIVE_TARGET & 1, TN_CAN_JOINT_TARGETS, "a motor with a target"},
        {drives >> TN_DRIVE_SPRING != 0, TN_CAN_JOINT_SPRINGS, "a joint with a spring"},
        {soft, TN_CAN_SOFT_LIMITS, "a soft limit"},
        {winds, TN_CAN_WINDING_JOINTS, "a limit or a target beyond half a turn"},
    };
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < TN_COUNT(needs) && status == TN_OK; i++) {
        status = needs[i].is_needed
                     ? need_capability(scene, needs[i].capability, needs[i].purpose, error)
                     : TN_OK;
    }
    return status;
}

tn_status refuse_bad_joint(const struct scene *scene, const population *all, const tn_joint *joint,
                           tn_error *error)
{
    if (!scene->solver_joints) {
        return scene->solver
                   ? tn_fail(error, TN_UNSUPPORTED,
                             "a joint needs a solver that offers \"%s\", which %s does not",
                             TN_SOLVER_JOINTS, scene->solver_provider->plugin)
                   : tn_fail(error, TN_UNSUPPORTED,
                             "a joint needs a solver; choose one in [modules], such as "
                             "\"solver = rigid-prop\"");
    }
    tn_status status = refuse_bad_bodies(all, joint, error);
    status = status == TN_OK ? refuse_bad_joint_numbers(scene, joint, error) : status;
    return status == TN_OK ? refuse_unsupported(scene, joint, error) : status;
}
