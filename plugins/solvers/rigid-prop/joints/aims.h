/* The speeds that a joint's locks, limits and drives ask of their rows in a substep. */
#ifndef RIGID_JOINT_AIMS_H
#define RIGID_JOINT_AIMS_H

#include "bundle.h"

#define SERVO_RATE 8.0f      /* the share of its way that a motor with a target goes in a second */
#define MOST_TURN_BACK 40.0f /* radians a second, at which an angle's error is taken back */
#define MOST_LIMIT_PUSH 0.2f /* the share of that, or of the like speed, for a limit */

INLINE wide speed_back(const solve_terms *terms, uint32_t measure, wide error, float share)
{
    const wide most = wide_splat(share * (is_angle(measure) ? MOST_TURN_BACK : terms->pull_speed));
    return wide_min(wide_max(-terms->joint_softness.rate * error, -most), most);
}

/* Sets a spring's give and share, and returns the speed at which it would pull with no force. A
 * soft one is stepped explicitly, which loses it no energy, and a stiff one implicitly. */
INLINE wide soften(joint_freedom *freedom, wide stiffness, wide damping, wide stretch, wide speed,
                   float substep)
{
    const wide turn_squared = stiffness * (substep * substep) * reciprocal(freedom->row.mass);
    const wide implicit = wide_min(wide_max(turn_squared, wide_splat(1e-3f)), wide_splat(1));
    const wide yielding =
        1 / wide_max(damping + implicit * substep * stiffness, wide_splat(1e-12f));
    freedom->give = yielding / substep;
    freedom->share = 1 / (1 + freedom->give * freedom->row.mass);
    return (damping * speed - stiffness * stretch) * yielding;
}

/* A gap may close within the substep, and no more. Beyond an end, it is pushed back. */
INLINE wide speed_toward(const solve_terms *terms, uint32_t measure, wide gap)
{
    return wide_select(gap < 0, -speed_back(terms, measure, gap, MOST_LIMIT_PUSH),
                       gap / terms->substep);
}

INLINE void aim_limit(const solve_terms *terms, uint32_t measure, wide position,
                      joint_freedom *limit)
{
    const wide below = position - limit->least_position, above = limit->most_position - position;
    const wide zero = {0}, never = wide_splat(NO_BOUND);
    const wide_mask is_soft = limit->stiffness > 0;
    wide low = -speed_toward(terms, measure, below), high = speed_toward(terms, measure, above);
    limit->give = limit->share = zero;
    if (wide_bits(is_soft)) {
        const wide stretch = wide_min(below, zero) - wide_min(above, zero);
        const wide speed =
            soften(limit, limit->stiffness, limit->damping, stretch, zero, terms->substep);
        const wide_mask both = limit->least_position == limit->most_position;
        low = wide_select(is_soft, wide_select((below < 0) | both, speed, -never), low);
        high = wide_select(is_soft, wide_select((above < 0) | both, speed, never), high);
    }
    const wide firm = wide_select(wide_min(below, above) < 0,
                                  wide_splat(terms->joint_softness.share), wide_splat(1));
    limit->row.low = low;
    limit->high = high;
    limit->give = wide_select(is_soft, limit->give, zero);
    limit->share = wide_select(is_soft, limit->share, firm);
}

INLINE void aim_drive(const solve_terms *terms, uint32_t measure, wide position,
                      joint_freedom *drive)
{
    const wide zero = {0}, error = drive->target - position;
    const wide_mask is_spring = drive->kind >= (int32_t)TN_DRIVE_SPRING,
                    is_servo = drive->kind == (int32_t)TN_DRIVE_TARGET;
    wide speed = drive->speed;
    if (wide_bits(is_servo)) {
        /* No faster than half its force could stop it in time. */
        const wide braking =
            wide_sqrt(drive->most / terms->substep * reciprocal(drive->row.mass) * wide_abs(error));
        const wide most =
            wide_min(braking, wide_abs(error) * tn_min(SERVO_RATE, 0.5f / terms->substep));
        speed = wide_select(is_servo, wide_select(error < 0, -most, most), speed);
    }
    speed =
        wide_min(wide_max(speed, -speed_toward(terms, measure, position - drive->least_position)),
                 speed_toward(terms, measure, drive->most_position - position));
    drive->give = drive->share = zero;
    if (wide_bits(is_spring)) {
        const wide scale = wide_select(drive->kind == (int32_t)TN_DRIVE_SCALED_SPRING,
                                       drive->row.mass, wide_splat(1));
        speed = wide_select(is_spring,
                            soften(drive, drive->stiffness * scale, drive->damping * scale, -error,
                                   drive->speed, terms->substep),
                            speed);
    }
    drive->row.low = drive->high = speed;
    drive->give = wide_select(is_spring, drive->give, zero);
    drive->share = wide_select(is_spring, drive->share, wide_splat(1));
}

/* Takes out of a ball's motors the speed that would carry it through its cone. Strong ones would
 * otherwise push ever harder. */
INLINE void stop_at_cone(const joint_freedom *cone, joint_freedom *motors, uint32_t count)
{
    wide outward[3], speed = {0};
    for (uint32_t i = 0; i < count; i++) {
        const wide3 axis = motors[i].row.axis;
        outward[i] = wide_select(motors[i].give > 0, (wide){0}, dot3(axis, cone->row.axis));
        speed += motors[i].high * outward[i] * reciprocal(dot3(axis, axis));
    }
    const wide excess = wide_select(cone->stiffness > 0, (wide){0},
                                    wide_max(speed - wide_max(cone->high, (wide){0}), (wide){0}));
    for (uint32_t i = 0; i < count; i++) {
        motors[i].high -= excess * outward[i];
        motors[i].row.low = motors[i].high;
    }
}

/* Of lanes whose Jacobian is zero. */
INLINE void release(joint_freedom *freedom, wide_mask lanes, float bound)
{
    if (wide_bits(lanes)) {
        freedom->row.impulse = wide_select(lanes, (wide){0}, freedom->row.impulse);
        freedom->row.low = wide_select(lanes, wide_splat(0 - bound), freedom->row.low);
        freedom->high = wide_select(lanes, wide_splat(bound), freedom->high);
    }
}

#endif
