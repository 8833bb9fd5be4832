/* A joint's measures and their gradients, in lanes. common/math/joint_measures.h has the measures
 * for one joint. */
#ifndef RIGID_JOINT_MEASURES_H
#define RIGID_JOINT_MEASURES_H

#include "bundle.h"

#define BLIND_TWIST 0.1f /* the squared cosine of half a swing beyond which no twist is told */

/* The second frame against the first. */
typedef struct joint_pose {
    wide3 arms[2];
    wide3 columns[2][3]; /* of the bodies' inertia factors */
    wide3 gap;
    wide_matrix axes; /* of the first frame */
    wide4 turn;       /* within those */
} joint_pose;

/* A measure, and the direction in space along or about which it grows. */
typedef struct measured {
    wide position;
    wide3 gradient;
    wide_mask is_blind; /* it means nothing here, and the gradient is zero */
} measured;

INLINE wide part_of3(wide3 v, uint32_t axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

INLINE wide3 only_axes(wide3 v, wide_mask axes)
{
    const wide zero = {0};
    return (wide3){wide_select((axes & 1) != 0, v.x, zero), wide_select((axes & 2) != 0, v.y, zero),
                   wide_select((axes & 4) != 0, v.z, zero)};
}

/* As doubled_angle. The tangent is brought under that of a sixteenth of a turn, for Gregory's
 * series. */
INLINE wide wide_doubled_angle(wide sine, wide cosine)
{
    const wide y = wide_abs(sine), x = wide_abs(cosine);
    const wide small = wide_min(x, y), large = wide_max(x, y);
    const wide_mask is_wide = small > 0.41421356f * large;
    const wide t = wide_select(is_wide, small - large, small) *
                   reciprocal(wide_select(is_wide, small + large, large));
    const wide tt = t * t;
    const wide series =
        t * (1 - tt * (1.0f / 3 -
                       tt * (1.0f / 5 -
                             tt * (1.0f / 7 - tt * (1.0f / 9 - tt * (1.0f / 11 - tt / 13))))));
    const wide eighth = wide_select(is_wide, series + (float)TN_PI / 4, series);
    const wide angle = 2 * wide_select(y > x, (float)TN_PI / 2 - eighth, eighth);
    return wide_select(sine * cosine < 0, -angle, angle);
}

/* Turning by t within the first frame changes a quaternion's part along d by this . t / 2. */
INLINE wide3 quat_gradient(wide4 q, wide3 direction)
{
    return add3(scale3(direction, q.w), cross3(q.xyz, direction));
}

INLINE measured measure_twist(joint_bundle *bundle, const joint_pose *pose, uint32_t axis,
                              wide_mask is_used)
{
    const wide4 q = pose->turn;
    const wide sine = part_of3(q.xyz, axis);
    const wide angle = wide_doubled_angle(sine, q.w);
    const wide_mask winds = bundle->winds & is_used;
    const wide turns = (bundle->twist - angle) * (float)(0.5 / TN_PI);
    const wide whole = (turns + 0x1.8p23f) - 0x1.8p23f;
    bundle->twist = wide_select(winds, angle + whole * (float)(2 * TN_PI), bundle->twist);
    const wide sight = q.w * q.w + sine * sine;
    const wide_mask is_blind = sight < BLIND_TWIST;
    const wide3 gradient =
        scale3(add3(scale3(quat_gradient(q, unit3(axis)), q.w), scale3(q.xyz, sine)),
               wide_select(is_blind, (wide){0}, 1 / sight));
    return (measured){wide_select(winds, bundle->twist, angle), wide_apply(&pose->axes, gradient),
                      is_blind};
}

INLINE measured measure_of(joint_bundle *bundle, const joint_pose *pose, uint32_t measure,
                           wide_mask is_used)
{
    if (measure <= TN_JOINT_Z) {
        const wide3 axis = measure == 0 ? pose->axes.x : measure == 1 ? pose->axes.y : pose->axes.z;
        const wide3 gradient = select3(bundle->is_pinned, unit3(measure), axis);
        return (measured){dot3(gradient, pose->gap), gradient, {0}};
    }
    if (measure == TN_JOINT_DISTANCE) {
        const wide3 offset = only_axes(wide_unapply(&pose->axes, pose->gap), bundle->distance_axes);
        const wide length = length3(offset);
        const wide3 way = select3(length > 1e-12f, scale3(offset, reciprocal(length)),
                                  only_axes(splat3(tn_vec(0, 1, 0)), bundle->distance_axes));
        return (measured){length, wide_apply(&pose->axes, way), {0}};
    }
    if (measure == TN_JOINT_SWING) {
        const wide3 swing = only_axes(pose->turn.xyz, bundle->swing_axes);
        const wide3 rest = sub3(pose->turn.xyz, swing), gradient = quat_gradient(pose->turn, swing);
        const wide cosine = wide_sqrt(dot3(rest, rest) + pose->turn.w * pose->turn.w);
        return (measured){wide_doubled_angle(length3(swing), cosine),
                          wide_apply(&pose->axes, scale3(gradient, reciprocal(length3(gradient)))),
                          {0}};
    }
    return measure_twist(bundle, pose, measure - TN_JOINT_TWIST_X, is_used);
}

/* A locked twist is held by its part of the quaternion, which is smooth however far a hinge turns.
 */
INLINE measured measure_lock(joint_bundle *bundle, const joint_pose *pose, uint32_t measure)
{
    if (!((1u << measure) & TWIST_BITS)) {
        return measure_of(bundle, pose, measure, (wide_mask){0});
    }
    const uint32_t axis = measure - TN_JOINT_TWIST_X;
    return (measured){2 * part_of3(pose->turn.xyz, axis),
                      wide_apply(&pose->axes, quat_gradient(pose->turn, unit3(axis))),
                      {0}};
}

#endif
