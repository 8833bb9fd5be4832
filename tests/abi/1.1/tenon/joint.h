/* A joint's definition. Since ABI 1.1.
 *
 * Every joint has a frame in each of two bodies, and eight measures of the second frame within the
 * first: the six degrees of freedom, and two that couple them. Each measure can be free, limited or
 * locked, and can be driven. The functions at the end fill it in as a hinge, a slider and so on.
 *
 * Angles are in radians. Forces are in kilograms and native lengths, as everywhere. */
#ifndef TENON_JOINT_H
#define TENON_JOINT_H

#include "pose.h"

/* Where the second frame's origin is, along the first's axes. */
#define TN_JOINT_X 0u
#define TN_JOINT_Y 1u
#define TN_JOINT_Z 2u
/* Its twist about each of those, right-handed, from a swing-twist split. It counts whole turns if
 * the other two are locked, and otherwise lies within half a turn of 0. */
#define TN_JOINT_TWIST_X 3u
#define TN_JOINT_TWIST_Y 4u
#define TN_JOINT_TWIST_Z 5u
/* How far that origin is, over `distance_axes`: from a point with three, from a line with two. */
#define TN_JOINT_DISTANCE 6u
/* With two `swing_axes`, the angle between the frames' third axes, which a cone limits. With three,
 * the whole angle between the frames. */
#define TN_JOINT_SWING 7u
#define TN_JOINT_MEASURES 8u

/* Infinite where there is none. Equal ends lock the measure. A limit stops without bouncing. */
typedef struct tn_joint_limit {
    float least, most;
    /* With a stiffness above 0 it is soft: beyond an end, a spring of so much force a length or
     * torque a radian, and a damper. */
    float stiffness, damping;
} tn_joint_limit;

#define TN_DRIVE_NONE 0u
/* A motor that holds `speed`. With 0 and a `most_force`, it is friction. */
#define TN_DRIVE_SPEED 1u
/* A motor that goes to `target` briskly, with no overshoot. */
#define TN_DRIVE_TARGET 2u
/* Pulls with stiffness (target - position) + damping (speed - present speed). */
#define TN_DRIVE_SPRING 3u
/* The same for each unit of the mass that the two bodies give that measure, with the joint's locks
 * in force. Its frequency is then the same for any bodies; see tn_drive_frequency. */
#define TN_DRIVE_SCALED_SPRING 4u

/* A motor stops at its measure's limit, however strong it is. */
typedef struct tn_joint_drive {
    uint32_t kind;
    float target, speed;
    float stiffness, damping;
    float most_force; /* or torque; may be infinite */
} tn_joint_drive;

/* Its two bodies collide with each other, which joined bodies otherwise do not. */
#define TN_JOINT_COLLIDE 1u
/* A body that it joins to the level passes through every world, which it otherwise does not. */
#define TN_JOINT_PASSES_LEVEL 2u
/* Start from tn_joint_hinge() or its like. Whoever receives a definition copies it. */
typedef struct tn_joint {
    uint32_t size;
    uint32_t flags;
    tn_id bodies[2];   /* any but a sensor, or TN_ID_WORLD; with an actor, a dynamic one */
    tn_pose frames[2]; /* within each body's pose; an actor's does not turn */
    uint32_t distance_axes, swing_axes; /* two or three of 1 for x, 2 for y and 4 for z */
    float break_force, break_torque;    /* infinite for a joint that never breaks */
    tn_joint_limit limits[TN_JOINT_MEASURES];
    tn_joint_drive drives[TN_JOINT_MEASURES];
} tn_joint;

/* What a joint did to its second body, as a mean over the last tick in which it was awake. */
typedef struct tn_joint_load {
    tn_vec3 force;
    tn_vec3 torque; /* about the second frame's origin */
} tn_joint_load;

static inline tn_joint_limit tn_limit_between(float least, float most)
{
    const tn_joint_limit limit = {least, most, 0, 0};
    return limit;
}

static inline int tn_limit_is_free(tn_joint_limit limit)
{
    return limit.least == -INFINITY && limit.most == INFINITY;
}

static inline int tn_limit_is_locked(tn_joint_limit limit)
{
    return limit.least == limit.most && limit.stiffness == 0;
}

static inline tn_joint_drive tn_drive_speed(float speed, float most_force)
{
    const tn_joint_drive drive = {TN_DRIVE_SPEED, 0, speed, 0, 0, most_force};
    return drive;
}

static inline tn_joint_drive tn_drive_target(float target, float most_force)
{
    const tn_joint_drive drive = {TN_DRIVE_TARGET, target, 0, 0, 0, most_force};
    return drive;
}

/* A spring of so many swings a second. A damping ratio of 1 is the least that does not swing. */
static inline tn_joint_drive tn_drive_frequency(float target, float frequency, float damping_ratio)
{
    const float rate = 2 * (float)TN_PI * frequency;
    const tn_joint_drive drive = {TN_DRIVE_SCALED_SPRING,   target,  0, rate * rate,
                                  2 * damping_ratio * rate, INFINITY};
    return drive;
}

/* Whether a twist is the only way in which the joint can turn, and so counts whole turns. */
static inline int tn_joint_winds(const tn_joint *joint, uint32_t twist)
{
    int winds = !tn_limit_is_locked(joint->limits[twist]);
    for (uint32_t i = TN_JOINT_TWIST_X; i <= TN_JOINT_TWIST_Z; i++) {
        winds &= i == twist || (tn_limit_is_locked(joint->limits[i]) && joint->limits[i].most == 0);
    }
    return winds;
}

/* Of no bodies yet. Measures with their bit in `locks` are locked at 0, and the rest are free. */
static inline tn_joint tn_joint_locking(uint32_t locks)
{
    tn_joint joint;
    memset(&joint, 0, sizeof joint);
    joint.size = sizeof joint;
    joint.frames[0].rotation = joint.frames[1].rotation = tn_quat_identity();
    joint.distance_axes = 7;
    joint.swing_axes = 6;
    joint.break_force = joint.break_torque = INFINITY;
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        if (!(locks >> i & 1)) {
            joint.limits[i] = tn_limit_between(-INFINITY, INFINITY);
        }
    }
    return joint;
}

static inline tn_joint tn_joint_fixed(void)
{
    return tn_joint_locking(0x3f);
}

/* TN_JOINT_SWING is its cone about x, and TN_JOINT_TWIST_X its twist. */
static inline tn_joint tn_joint_ball(void)
{
    return tn_joint_locking(0x07);
}

/* It turns by TN_JOINT_TWIST_X. */
static inline tn_joint tn_joint_hinge(void)
{
    return tn_joint_locking(0x37);
}

/* It slides by TN_JOINT_X. */
static inline tn_joint tn_joint_slider(void)
{
    return tn_joint_locking(0x3e);
}

/* A rod if the two are equal, and a rope if the first is 0. */
static inline tn_joint tn_joint_distance(float least, float most)
{
    tn_joint joint = tn_joint_locking(0);
    joint.limits[TN_JOINT_DISTANCE] = tn_limit_between(least, most);
    return joint;
}

/* A frame at a point, whose x axis lies along a direction that is not zero. */
static inline tn_pose tn_joint_frame(tn_vec3 anchor, tn_vec3 axis)
{
    const tn_vec3 x = tn_normalize(axis);
    const float across = x.y * x.y + x.z * x.z;
    const tn_quat shortest = {0, -x.z, x.y, x.x < 0 ? across / (1 - x.x) : 1 + x.x};
    const tn_quat reversed = {0, 0, 1, 0};
    const tn_pose placed = {anchor,
                            x.x < 0 && across < 1e-12f ? reversed : tn_quat_normalize(shortest)};
    return placed;
}

#endif
