/* Arithmetic on rotations and poses. */
#ifndef TENON_POSE_H
#define TENON_POSE_H

#include "angle.h"

static inline tn_quat tn_quat_identity(void)
{
    const tn_quat q = {0, 0, 0, 1};
    return q;
}

/* Counter-clockwise, seen from the tip of the unit axis. */
static inline tn_quat tn_quat_about(tn_vec3 axis, float degrees)
{
    const tn_sincos half = tn_sin_cos(degrees / 2);
    const tn_quat q = {axis.x * half.sin, axis.y * half.sin, axis.z * half.sin, half.cos};
    return q;
}

/* First b, then a. */
static inline tn_quat tn_quat_multiply(tn_quat a, tn_quat b)
{
    const tn_quat q = {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                       a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                       a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                       a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    return q;
}

/* About x, then y, then z. */
static inline tn_quat tn_quat_from_angles(tn_vec3 degrees)
{
    const tn_quat x = tn_quat_about(tn_vec(1, 0, 0), degrees.x);
    const tn_quat y = tn_quat_about(tn_vec(0, 1, 0), degrees.y);
    const tn_quat z = tn_quat_about(tn_vec(0, 0, 1), degrees.z);
    return tn_quat_multiply(z, tn_quat_multiply(y, x));
}

static inline tn_quat tn_quat_invert(tn_quat q)
{
    const tn_quat inverse = {-q.x, -q.y, -q.z, q.w};
    return inverse;
}

/* The identity for all zeros or nearly, so that a zeroed struct holds no rotation. */
static inline tn_quat tn_quat_normalize(tn_quat q)
{
    const float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (length < 1e-18f) {
        return tn_quat_identity();
    }
    const tn_quat unit = {q.x / length, q.y / length, q.z / length, q.w / length};
    return unit;
}

static inline int tn_quat_equal(tn_quat a, tn_quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static inline tn_vec3 tn_rotate(tn_quat q, tn_vec3 v)
{
    const tn_vec3 axis = tn_vec(q.x, q.y, q.z);
    const tn_vec3 twice = tn_scale(tn_cross(axis, v), 2);
    return tn_add(tn_add_scaled(v, twice, q.w), tn_cross(axis, twice));
}

static inline tn_vec3 tn_unrotate(tn_quat q, tn_vec3 v)
{
    return tn_rotate(tn_quat_invert(q), v);
}

/* The rotation about `turn` by its length in radians. */
static inline tn_quat tn_quat_from_turn(tn_vec3 turn)
{
    return tn_quat_about(tn_normalize(turn), tn_length(turn) / TN_RADIANS_PER_DEGREE);
}

/* The axis of the shortest arc, times its angle in radians. */
static inline tn_vec3 tn_quat_to_turn(tn_quat q)
{
    const tn_vec3 axis = tn_scale(tn_vec(q.x, q.y, q.z), q.w < 0 ? -1.0f : 1.0f);
    const float degrees = 2 * tn_atan2(tn_length(axis), fabsf(q.w));
    return tn_scale(tn_normalize(axis), degrees * TN_RADIANS_PER_DEGREE);
}

static inline tn_pose tn_pose_at(tn_vec3 position)
{
    const tn_pose pose = {position, tn_quat_identity()};
    return pose;
}

static inline int tn_pose_equal(tn_pose a, tn_pose b)
{
    return tn_vec_equal(a.position, b.position) && tn_quat_equal(a.rotation, b.rotation);
}

/* From the pose's own frame to the frame that it stands in. */
static inline tn_vec3 tn_pose_apply(tn_pose pose, tn_vec3 local)
{
    return tn_add(pose.position, tn_rotate(pose.rotation, local));
}

static inline tn_vec3 tn_pose_unapply(tn_pose pose, tn_vec3 point)
{
    return tn_unrotate(pose.rotation, tn_sub(point, pose.position));
}

/* The pose of something that has the pose `local` within `outer`. */
static inline tn_pose tn_pose_multiply(tn_pose outer, tn_pose local)
{
    const tn_pose pose = {tn_pose_apply(outer, local.position),
                          tn_quat_multiply(outer.rotation, local.rotation)};
    return pose;
}

/* For drawing between two ticks. */
static inline tn_pose tn_pose_lerp(tn_pose from, tn_pose to, float fraction)
{
    const tn_quat change = tn_quat_multiply(to.rotation, tn_quat_invert(from.rotation));
    const tn_quat part = tn_quat_from_turn(tn_scale(tn_quat_to_turn(change), fraction));
    const tn_pose pose = {tn_lerp(from.position, to.position, fraction),
                          tn_quat_multiply(part, from.rotation)};
    return pose;
}

/* Upright bounds around a box that is given in the pose's own frame. */
static inline tn_bounds tn_pose_bounds(tn_pose pose, tn_bounds local)
{
    const tn_vec3 half = tn_bounds_half(local);
    const tn_vec3 x = tn_vec_abs(tn_rotate(pose.rotation, tn_vec(half.x, 0, 0)));
    const tn_vec3 y = tn_vec_abs(tn_rotate(pose.rotation, tn_vec(0, half.y, 0)));
    const tn_vec3 z = tn_vec_abs(tn_rotate(pose.rotation, tn_vec(0, 0, half.z)));
    return tn_bounds_around(tn_pose_apply(pose, tn_bounds_centre(local)), tn_add(tn_add(x, y), z));
}

#endif
