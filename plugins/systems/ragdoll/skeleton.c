/* Bones as a game gives them: their checks, their size and their joints. */
#include "ragdoll.h"

#define ROUNDING_RADIANS 1e-4f

static bool is_direction(tn_vec3 v)
{
    return isnormal(tn_dot(v, v));
}

static tn_vec3 cone_axis_of(const tn_bone *bone)
{
    return tn_normalize(tn_vec_equal(bone->cone_axis, tn_vec(0, 0, 0)) ? bone->axis
                                                                       : bone->cone_axis);
}

static const char *fault_of_cone(const tn_bone *bone)
{
    const tn_vec3 axis = tn_normalize(bone->axis), middle = cone_axis_of(bone);
    if (!is_direction(middle)) {
        return "its cone_axis must be finite";
    }
    if (!(bone->cone > 0 && bone->cone <= (float)TN_PI + ROUNDING_RADIANS)) {
        return "its cone must be above 0 and at most half a turn, in radians";
    }
    const float lean =
        TN_RADIANS_PER_DEGREE * tn_atan2(tn_length(tn_cross(axis, middle)), tn_dot(axis, middle));
    return lean > bone->cone + ROUNDING_RADIANS ? "its axis must lie within its cone at rest"
                                                : NULL;
}

static const char *fault_of_joint(const tn_bone *bone, uint32_t index)
{
    const float half_turn = (float)TN_PI;
    if (bone->parent >= index) {
        return "its parent must be an earlier bone";
    }
    if (bone->joint > TN_BONE_HINGE) {
        return "its joint must be TN_BONE_BALL or TN_BONE_HINGE";
    }
    if (!is_direction(bone->axis)) {
        return "its axis must be finite and not zero";
    }
    if (!(bone->least >= -half_turn && bone->least <= 0 && bone->most >= 0 &&
          bone->most <= half_turn && bone->least < bone->most)) {
        return "its least and most must differ and lie around 0, within half a turn, in radians";
    }
    if (!(bone->friction >= 0 && bone->muscle >= 0 && isfinite(bone->friction + bone->muscle))) {
        return "its friction and muscle must be finite, and 0 or more";
    }
    return bone->joint == TN_BONE_BALL ? fault_of_cone(bone) : NULL;
}

static const char *fault_of_bone(const tn_bone *bone, uint32_t index)
{
    if (!memchr(bone->name, 0, sizeof bone->name)) {
        return "its name has no terminator";
    }
    if (!tn_vec_finite(bone->ends[0]) || !tn_vec_finite(bone->ends[1]) ||
        !tn_vec_finite(bone->anchor)) {
        return "its ends and anchor must be finite";
    }
    if (!(bone->radius > 0 && bone->mass > 0 && isfinite(bone->radius + bone->mass))) {
        return "its radius and mass must be finite and above 0";
    }
    return index > 0 ? fault_of_joint(bone, index) : NULL;
}

tn_status refuse_bad_skeleton(const tn_bone *bones, uint32_t count, tn_error *error)
{
    if (!bones || count > TN_MOST_BONES) {
        return tn_fail(error, TN_BAD_INPUT, "a skeleton is a list of 1 to %u bones, not %u",
                       TN_MOST_BONES, bones ? count : 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = fault_of_bone(&bones[i], i);
        if (fault) {
            return tn_fail(error, TN_BAD_INPUT, "bone %u, \"%.31s\": %s", i, bones[i].name, fault);
        }
    }
    return TN_OK;
}

tn_bounds bone_bounds(const tn_bone *bone, tn_quat rotation)
{
    const tn_vec3 a = tn_rotate(rotation, bone->ends[0]), b = tn_rotate(rotation, bone->ends[1]);
    return tn_bounds_grow((tn_bounds){tn_vec_min(a, b), tn_vec_max(a, b)}, bone->radius);
}

/* Torques keep their proportion to that of the bone's weight. */
tn_bone scale_bone(tn_bone bone, float length_ratio, float mass_ratio)
{
    bone.ends[0] = tn_scale(bone.ends[0], length_ratio);
    bone.ends[1] = tn_scale(bone.ends[1], length_ratio);
    bone.anchor = tn_scale(bone.anchor, length_ratio);
    bone.radius *= length_ratio;
    bone.mass *= mass_ratio;
    bone.friction *= length_ratio * mass_ratio;
    bone.muscle *= length_ratio * mass_ratio;
    return bone;
}

tn_joint joint_of_bone(const tn_bone *bone)
{
    tn_joint joint = bone->joint == TN_BONE_HINGE ? tn_joint_hinge() : tn_joint_ball();
    joint.frames[0] = joint.frames[1] = tn_joint_frame(bone->anchor, bone->axis);
    joint.limits[TN_JOINT_TWIST_X] = tn_limit_between(bone->least, bone->most);
    if (bone->joint == TN_BONE_BALL) {
        /* The parent's frame leans by a pure swing, so the twist is 0 at rest. */
        const tn_quat own = joint.frames[1].rotation;
        const tn_pose lean = tn_joint_frame(bone->anchor, tn_unrotate(own, cone_axis_of(bone)));
        joint.frames[0].rotation = tn_quat_multiply(own, lean.rotation);
        joint.limits[TN_JOINT_SWING] = tn_limit_between(-INFINITY, bone->cone);
    }
    return joint;
}
