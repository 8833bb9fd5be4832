/* A joint's rows at its bodies' present poses. Unlike a contact's they are made anew after every
 * substep, so that what swings keeps its energy. Compiled for each width. */
#include "bundle.h"

#define SERVO_RATE 8.0f      /* the share of its way that a motor with a target goes in a second */
#define MOST_TURN_BACK 40.0f /* radians a second, at which an angle's error is taken back */
#define MOST_LIMIT_PUSH 0.2f /* the share of that, or of the like speed, for a limit */
#define BLIND_TWIST 0.1f     /* the squared cosine of half a swing beyond which no twist is told */
#define LEAST_PIVOT 4e-7f    /* of its diagonal; below that, a row only repeats those before it */
#define IMMOVABLE 1e-16f     /* an inverse mass that is only a kinematic body's factor */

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

INLINE void replace_angular(joint_bundle *bundle, joint_row *row, wide3 a, wide3 b)
{
    bundle->pending.a = add3(bundle->pending.a, scale3(sub3(a, row->angular.a), row->impulse));
    bundle->pending.b = add3(bundle->pending.b, scale3(sub3(b, row->angular.b), row->impulse));
    row->angular = (angular_jacobian){a, b};
}

INLINE void replace_linear(joint_bundle *bundle, joint_row *row, wide3 linear)
{
    bundle->pending_linear =
        add3(bundle->pending_linear, scale3(sub3(linear, row->linear), row->impulse));
    row->linear = linear;
}

INLINE void set_row(joint_bundle *bundle, const joint_pose *pose, uint32_t measure, wide3 gradient,
                    joint_row *row)
{
    const wide3 way = select3(row->is_used, gradient, (wide3){0});
    wide3 torques[] = {way, way};
    if (is_angle(measure)) {
        row->axis = way;
    } else {
        const wide3 arm = select3(bundle->is_pinned, pose->arms[0], add3(pose->arms[0], pose->gap));
        torques[0] = cross3(arm, way);
        torques[1] = cross3(pose->arms[1], way);
        replace_linear(bundle, row, way);
    }
    replace_angular(bundle, row, through_factor(pose->columns[0], torques[0]),
                    through_factor(pose->columns[1], torques[1]));
}

INLINE wide speed_back(const solve_terms *terms, uint32_t measure, wide error, float share)
{
    const wide most = wide_splat(share * (is_angle(measure) ? MOST_TURN_BACK : terms->pull_speed));
    return wide_min(wide_max(-terms->joint_softness.rate * error, -most), most);
}

/* Along the world's axes, which takes no frames. */
INLINE void pin_points(const workspace *work, joint_strip strip, const joint_pose *pose)
{
    wide3 torques[2][3];
#pragma GCC unroll 6
    for (uint32_t i = 0; i < 6; i++) {
        torques[i / 3][i % 3] = cross3(pose->columns[i / 3][i % 3], pose->arms[i / 3]);
    }
#pragma GCC unroll 3
    for (uint32_t i = 0; i < 3; i++) {
        wide3 ends[2];
        for (uint32_t side = 0; side < 2; side++) {
            ends[side] = (wide3){part_of3(torques[side][0], i), part_of3(torques[side][1], i),
                                 part_of3(torques[side][2], i)};
        }
        replace_angular(strip.bundle, lock_at(strip, i), ends[0], ends[1]);
        if (!strip.is_ball) {
            replace_linear(strip.bundle, lock_at(strip, i), unit3(i));
        }
        lock_at(strip, i)->low = speed_back(&work->terms, i, part_of3(pose->gap, i), 1);
    }
}

/* An entry of the inverse mass matrix. */
INLINE wide product_of(joint_jacobian a, joint_jacobian b, wide inverse_mass)
{
    return inverse_mass * dot3(a.linear, b.linear) + dot3(a.a, b.a) + dot3(a.b, b.b);
}

INLINE wide mass_from(wide pivot, wide diagonal)
{
    const wide least = LEAST_PIVOT * diagonal;
    return wide_select(diagonal > IMMOVABLE, 1 / wide_max(pivot, least), (wide){0});
}

INLINE void factor_locks(joint_strip strip)
{
    const joint_bundle *bundle = strip.bundle;
    const uint32_t count = strip.lock_count;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        joint_row *row = lock_at(strip, i);
        const wide diagonal =
            product_of(lock_jacobian(strip, i), lock_jacobian(strip, i), bundle->inverse_mass);
        wide pivot = diagonal * (1 + LEAST_PIVOT), scaled[TN_JOINT_MEASURES];
        for (uint32_t j = 0; j < i; j++) {
            scaled[j] =
                product_of(lock_jacobian(strip, i), lock_jacobian(strip, j), bundle->inverse_mass);
            for (uint32_t k = 0; k < j; k++) {
                scaled[j] -= scaled[k] * lock_at(strip, j)->coupling[k];
            }
            row->coupling[j] = scaled[j] * lock_at(strip, j)->mass;
            pivot -= scaled[j] * row->coupling[j];
        }
        row->mass = mass_from(pivot, diagonal);
    }
}

INLINE void project_freedom(joint_strip strip, joint_freedom *freedom)
{
    const joint_bundle *bundle = strip.bundle;
    const uint32_t count = strip.lock_count;
    joint_row *row = &freedom->row;
    joint_jacobian projected = jacobian_of(row);
    wide shares[TN_JOINT_MEASURES];
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        shares[i] = product_of(jacobian_of(row), lock_jacobian(strip, i), bundle->inverse_mass);
    }
    solve_locks(strip, shares);
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        row->coupling[i] = shares[i];
        add_jacobian(&projected, lock_jacobian(strip, i), -shares[i]);
    }
    const wide diagonal = product_of(jacobian_of(row), jacobian_of(row), bundle->inverse_mass);
    const wide pivot = product_of(projected, projected, bundle->inverse_mass);
    freedom->projected = projected;
    row->mass =
        wide_select(pivot > 0.01f * LEAST_PIVOT * diagonal, mass_from(pivot, pivot), (wide){0});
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

/* Of lanes whose Jacobian is zero. */
INLINE void release(joint_freedom *freedom, wide_mask lanes, float bound)
{
    if (wide_bits(lanes)) {
        freedom->row.impulse = wide_select(lanes, (wide){0}, freedom->row.impulse);
        freedom->row.low = wide_select(lanes, wide_splat(0 - bound), freedom->row.low);
        freedom->high = wide_select(lanes, wide_splat(bound), freedom->high);
    }
}

INLINE joint_pose pose_of(const workspace *work, joint_strip strip)
{
    const joint_bundle *bundle = strip.bundle;
    joint_pose pose;
    wide3 ends[2];
    wide4 frames[2];
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        const lane_places turns = joint_places(work->turns, sizeof(tn_quat), strip, side);
        const lane_places moves = joint_places(work->moves, sizeof(body_row), strip, side);
        const wide4 turn = gather(&turns, 0);
        pose.arms[side] = wide_rotate(turn, bundle->arms[side]);
        ends[side] = add3(gather(&moves, offsetof(body_row, linear)).xyz, pose.arms[side]);
        frames[side] = strip.is_bare ? turn : wide_multiply(turn, bundle->frames[side]);
        const lane_places factors =
            joint_places(work->factors, sizeof(inertia_columns), strip, side);
        pose.columns[side][0] = gather(&factors, offsetof(inertia_columns, x)).xyz;
        pose.columns[side][1] = gather(&factors, offsetof(inertia_columns, y)).xyz;
        pose.columns[side][2] = gather(&factors, offsetof(inertia_columns, z)).xyz;
    }
    pose.gap = add3(bundle->apart, sub3(ends[1], ends[0]));
    pose.axes = wide_matrix_from_quat(frames[0]);
    pose.turn = wide_multiply((wide4){frames[0].xyz, -frames[0].w}, frames[1]);
    return pose;
}

INLINE void linearise_freedoms(const workspace *work, joint_strip strip, const joint_pose *pose)
{
    joint_bundle *bundle = strip.bundle;
    const joint_layout all = strip.batch->layout;
    /* Friction is as good for rows that are a step old. */
    const bool is_passive = all.traits & JOINT_PASSIVE;
    const uint32_t drives = is_passive && work->terms.has_moved ? 0 : all.drives;
    for (uint32_t left = drives | all.limits; left; left &= left - 1) {
        const uint32_t measure = (uint32_t)__builtin_ctz(left), before = (1u << measure) - 1;
        joint_freedom *drive = &strip.freedoms[__builtin_popcount(all.drives & before)];
        joint_freedom *limit =
            &strip.freedoms[strip.drive_count + (uint32_t)__builtin_popcount(all.limits & before)];
        const bool has_drive = drives >> measure & 1, has_limit = all.limits >> measure & 1;
        const wide_mask none = {0};
        const measured now = measure_of(bundle, pose, measure,
                                        (has_drive ? drive->row.is_used : none) |
                                            (has_limit ? limit->row.is_used : none));
        if (has_drive) {
            /* Friction acts about the frame's own axes, however far a ball has swung. */
            const wide3 gradient =
                (1u << measure) & TWIST_BITS
                    ? select3(drive->kind == (int32_t)TN_DRIVE_SPEED,
                              wide_apply(&pose->axes, unit3(measure - TN_JOINT_TWIST_X)),
                              now.gradient)
                    : now.gradient;
            set_row(bundle, pose, measure, gradient, &drive->row);
            project_freedom(strip, drive);
            if (is_passive) {
                drive->row.low = drive->high = drive->give = (wide){0};
                drive->share = wide_splat(1);
            } else {
                aim_drive(&work->terms, measure, now.position, drive);
                release(drive, now.is_blind & (drive->kind != (int32_t)TN_DRIVE_SPEED), 0);
            }
        }
        if (has_limit) {
            set_row(bundle, pose, measure, now.gradient, &limit->row);
            project_freedom(strip, limit);
            aim_limit(&work->terms, measure, now.position, limit);
            release(limit, now.is_blind, NO_BOUND);
        }
    }
}

INLINE void linearise_strip(const workspace *work, joint_strip strip)
{
    const joint_pose pose = pose_of(work, strip);
    const bool is_pinned = strip.is_ball || strip.batch->layout.traits & JOINT_PINNED;
    if (is_pinned) {
        pin_points(work, strip, &pose);
    }
    uint32_t index = is_pinned ? 3 : 0;
    for (uint32_t left = strip.is_ball ? 0 : (uint32_t)strip.batch->layout.locks >> index << index;
         left; left &= left - 1) {
        const uint32_t measure = (uint32_t)__builtin_ctz(left);
        const measured now = measure_lock(strip.bundle, &pose, measure);
        joint_row *lock = lock_at(strip, index++);
        set_row(strip.bundle, &pose, measure, now.gradient, lock);
        lock->low = speed_back(&work->terms, measure, now.position - lock->value, 1);
    }
    factor_locks(strip);
    if (strip.freedom_count > 0) {
        linearise_freedoms(work, strip, &pose);
    }
}

void WIDE(linearise_joints)(const workspace *work, index_span span)
{
    FOR_EACH_JOINT_STRIP(work, span, linearise_strip)
}

void WIDE(turn_rows)(const workspace *work, index_span span)
{
    for (uint32_t first = 0; first < span.count; first += LANES) {
        uint32_t rows[LANES];
#pragma GCC unroll 8
        for (uint32_t i = 0; i < LANES; i++) {
            rows[i] = span.first + (first + i < span.count ? first + i : span.count - 1);
        }
        const lane_places factors = lanes_in(work->factors, sizeof(inertia_columns), rows);
        const lane_places velocities = lanes_in(work->velocities, sizeof(body_row), rows);
        const lane_places turns = lanes_in(work->turns, sizeof(tn_quat), rows);
        const wide_matrix columns = {gather(&factors, offsetof(inertia_columns, x)).xyz,
                                     gather(&factors, offsetof(inertia_columns, y)).xyz,
                                     gather(&factors, offsetof(inertia_columns, z)).xyz};
        const wide3 spin =
            wide_apply(&columns, gather(&velocities, offsetof(body_row, angular)).xyz);
        const wide3 turn =
            at_most(scale3(spin, wide_splat(work->terms.substep)), wide_splat(MOST_TURN));
        const wide4 turned =
            wide_normalized(wide_multiply(wide_from_turn(turn), gather(&turns, 0)));
        scatter(&turns, 0, turned.xyz, turned.w);
    }
}
