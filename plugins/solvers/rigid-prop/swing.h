/* How much of a body's turning moves its surface. None of a ball's does, nor a barrel's about its
 * axis, and little of a plank's about its length. lanes/body_lanes.h has the same in lanes. */
#ifndef RIGID_SWING_H
#define RIGID_SWING_H

#include "store/store.h"

/* The principal z axis of a body that has a rotation. */
static inline tn_vec3 axis_at(const rigid_body *body, tn_quat rotation)
{
    return tn_rotate(tn_quat_multiply(rotation, body->principal), tn_vec(0, 0, 1));
}

static inline tn_vec3 visible_turn(const rigid_body *body, tn_vec3 turn)
{
    if (body->is_axial) {
        const tn_vec3 axis = axis_at(body, body->rotation);
        return tn_add_scaled(turn, axis, -tn_dot(turn, axis));
    }
    return body->outline.swing > 0 ? turn : tn_vec(0, 0, 0);
}

/* The least rotation that takes its surface from where it was to where it is. */
static inline tn_quat visible_change(const rigid_body *body, tn_quat before)
{
    if (body->is_axial) {
        const tn_vec3 from = axis_at(body, before), to = axis_at(body, body->rotation);
        const tn_vec3 about = tn_cross(from, to);
        const float cosine = tn_dot(from, to);
        if (cosine > 0) {
            return tn_quat_normalize((tn_quat){about.x, about.y, about.z, 1 + cosine});
        }
    }
    return body->outline.swing > 0 ? tn_quat_multiply(body->rotation, tn_quat_invert(before))
                                   : tn_quat_identity();
}

/* How far a visible turn advances its surface, at most. */
static inline float swing_by(const rigid_body *body, tn_vec3 turn)
{
    const tn_vec3 own = tn_vec_abs(tn_unrotate(body->rotation, turn));
    const tn_vec3 far = tn_vec_max(tn_negate(body->outline.bounds.min), body->outline.bounds.max);
    const tn_vec3 corner = {own.y * far.z + own.z * far.y, own.z * far.x + own.x * far.z,
                            own.x * far.y + own.y * far.x};
    return tn_min(tn_length(corner), tn_min(tn_length(turn), 1) * body->outline.swing);
}

#endif
