/* How a body gives way to an impulse, within its locks. */
#ifndef ADAPTING_MOBILITY_H
#define ADAPTING_MOBILITY_H

#include "adapter.h"
#include "common/math/inertia.h"

/* Without its parts along the axes whose locks are set, of which `lock_x` is the first. */
static inline tn_vec3 unlocked_part(tn_vec3 v, uint32_t flags, uint32_t lock_x)
{
    return tn_vec(flags & lock_x ? 0 : v.x, flags & lock_x << 1 ? 0 : v.y,
                  flags & lock_x << 2 ? 0 : v.z);
}

static inline tn_vec3 allowed_velocity(uint32_t flags, tn_vec3 velocity)
{
    return unlocked_part(velocity, flags, TN_BODY_LOCK_X);
}

static inline tn_vec3 allowed_spin(uint32_t flags, tn_vec3 spin)
{
    return unlocked_part(spin, flags, TN_BODY_LOCK_RX);
}

/* Of a body that can turn about one axis only, the inertia about that; otherwise 0. Engines lock an
 * axis by leaving it out of the inverse inertia, which is wrong for a body that is tilted. So they
 * are given this about every axis. */
static inline float axle_inertia(uint32_t flags, tn_quat rotation, tn_vec3 d, tn_vec3 p)
{
    const tn_vec3 unlocked = allowed_spin(flags, tn_vec(1, 1, 1));
    const tn_vec3 n = tn_unrotate(rotation, unlocked);
    return tn_dot(unlocked, unlocked) == 1 ? inertia_about(d, p, n) : 0;
}

static inline tn_vec3 velocity_from_impulse(const proxy *body, tn_vec3 impulse)
{
    return body->kind == TN_BODY_DYNAMIC
               ? allowed_velocity(body->flags, tn_scale(impulse, 1 / body->mass))
               : tn_vec(0, 0, 0);
}

static inline tn_vec3 spin_from_impulse(const proxy *body, tn_vec3 angular_impulse)
{
    if (body->kind != TN_BODY_DYNAMIC || body->locked) {
        return tn_vec(0, 0, 0);
    }
    const tn_quat rotation = body->pose.rotation;
    const float axle = axle_inertia(body->flags, rotation, body->inertia, body->inertia_products);
    if (axle > 0) {
        return allowed_spin(body->flags, tn_scale(angular_impulse, 1 / axle));
    }
    const tn_vec3 own = tn_unrotate(rotation, allowed_spin(body->flags, angular_impulse));
    return allowed_spin(
        body->flags,
        tn_rotate(rotation, inverse_inertia_times(body->inertia, body->inertia_products, own)));
}

#endif
