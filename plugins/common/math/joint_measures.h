/* The measures of tenon/joint.h, from a joint's two frames in space. */
#ifndef COMMON_MATH_JOINT_MEASURES_H
#define COMMON_MATH_JOINT_MEASURES_H

#include <stdbool.h>
#include <tenon/joint.h>

static inline bool is_angle(uint32_t measure)
{
    return measure >= TN_JOINT_TWIST_X && measure != TN_JOINT_DISTANCE;
}

/* Of the angles that differ from this one by whole turns, the one nearest to `near`. */
static inline float angle_near(float angle, float near)
{
    const float turn = 2 * (float)TN_PI;
    return angle + turn * floorf((near - angle) / turn + 0.5f);
}

/* Twice the angle whose sine and cosine are in this proportion, within half a turn of 0. */
static inline float doubled_angle(float sine, float cosine)
{
    return 2 * TN_RADIANS_PER_DEGREE * tn_atan2(cosine < 0 ? -sine : sine, fabsf(cosine));
}

/* `twist` is as the joint last had it, if it winds. */
static inline void measure_joint(const tn_joint *joint, const tn_pose frames[2], float twist,
                                 float positions[TN_JOINT_MEASURES])
{
    const tn_vec3 offset = tn_pose_unapply(frames[0], frames[1].position);
    const tn_quat q = tn_quat_multiply(tn_quat_invert(frames[0].rotation), frames[1].rotation);
    const float lengths[] = {offset.x, offset.y, offset.z}, sines[] = {q.x, q.y, q.z};
    float distance = 0, swing = 0, rest = q.w * q.w;
    for (uint32_t i = 0; i < 3; i++) {
        const float angle = doubled_angle(sines[i], q.w);
        positions[TN_JOINT_X + i] = lengths[i];
        positions[TN_JOINT_TWIST_X + i] =
            tn_joint_winds(joint, TN_JOINT_TWIST_X + i) ? angle_near(angle, twist) : angle;
        distance += joint->distance_axes >> i & 1 ? lengths[i] * lengths[i] : 0;
        *(joint->swing_axes >> i & 1 ? &swing : &rest) += sines[i] * sines[i];
    }
    positions[TN_JOINT_DISTANCE] = sqrtf(distance);
    positions[TN_JOINT_SWING] = doubled_angle(sqrtf(swing), sqrtf(rest));
}

/* The twist that counts whole turns, or 0 for none. */
static inline uint32_t winding_twist(const tn_joint *joint)
{
    for (uint32_t i = TN_JOINT_TWIST_X; i <= TN_JOINT_TWIST_Z; i++) {
        if (tn_joint_winds(joint, i)) {
            return i;
        }
    }
    return 0;
}

#endif
