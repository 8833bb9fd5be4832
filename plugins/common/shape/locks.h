/* The axes of the world that a body neither moves along nor turns about. */
#ifndef COMMON_SHAPE_LOCKS_H
#define COMMON_SHAPE_LOCKS_H

#include <tenon/body.h>

#define LINEAR_LOCKS (TN_BODY_LOCK_X | TN_BODY_LOCK_Y | TN_BODY_LOCK_Z)
#define ANGULAR_LOCKS (TN_BODY_LOCK_RX | TN_BODY_LOCK_RY | TN_BODY_LOCK_RZ)

/* What a body's flags leave of a velocity or a shift. */
static inline tn_vec3 unlocked_linear(uint32_t flags, tn_vec3 v)
{
    return tn_vec(flags & TN_BODY_LOCK_X ? 0 : v.x, flags & TN_BODY_LOCK_Y ? 0 : v.y,
                  flags & TN_BODY_LOCK_Z ? 0 : v.z);
}

/* And of a spin or a turn. */
static inline tn_vec3 unlocked_angular(uint32_t flags, tn_vec3 v)
{
    flags |= flags & TN_BODY_LOCK_ROTATION ? ANGULAR_LOCKS : 0;
    return tn_vec(flags & TN_BODY_LOCK_RX ? 0 : v.x, flags & TN_BODY_LOCK_RY ? 0 : v.y,
                  flags & TN_BODY_LOCK_RZ ? 0 : v.z);
}

#endif
