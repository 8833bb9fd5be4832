/* A joint's rows at its bodies' present poses. Unlike a contact's they are made anew after every
 * substep, so that what swings keeps its energy. Compiled for each width. */
#include "aims.h"
#include "measures.h"

#define LEAST_PIVOT 4e-7f /* of its diagonal; below that, a row only repeats those before it */
#define IMMOVABLE 1e-16f  /* an inverse mass that is only a kinematic body's factor */
#define CAUTION                                                                                    \
    1e-6f              /* of a lock's diagonal, for each square of the speed of an angle's return  \
                        */
#define WILD_TURN 1.0f /* radians a substep */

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

/* Near a half turn of error the rows of angles repeat each other, and to satisfy them would take a
 * wild move. So they are trusted less by `caution`, as in Levenberg and Marquardt's method. */
INLINE void factor_locks(joint_strip strip, wide caution)
{
    const joint_bundle *bundle = strip.bundle;
    const uint32_t count = strip.lock_count;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        joint_row *row = lock_at(strip, i);
        const wide diagonal =
            product_of(lock_jacobian(strip, i), lock_jacobian(strip, i), bundle->inverse_mass);
        wide pivot = diagonal * (1 + LEAST_PIVOT + caution), scaled[TN_JOINT_MEASURES];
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

/* An exact solve has its own factor, but springs and motors are aimed by these. */
INLINE bool needs_masses(joint_strip strip)
{
    return strip.is_ball || !strip.batch->is_exact || !(strip.batch->layout.traits & JOINT_PASSIVE);
}

INLINE void project_freedom(joint_strip strip, joint_freedom *freedom)
{
    if (!needs_masses(strip)) {
        return;
    }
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
    /* These are equal if the locks' factor is exact. With the lesser, a sweep would overshoot. */
    const wide pivot = wide_max(product_of(projected, projected, bundle->inverse_mass),
                                product_of(jacobian_of(row), projected, bundle->inverse_mass));
    freedom->projected = projected;
    row->mass =
        wide_select(pivot > 0.01f * LEAST_PIVOT * diagonal, mass_from(pivot, pivot), (wide){0});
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
    if (!is_passive && all.limits >> TN_JOINT_SWING & 1) {
        stop_at_cone(&strip.freedoms[strip.freedom_count - 1],
                     &strip.freedoms[__builtin_popcount(all.drives & LENGTH_BITS)],
                     (uint32_t)__builtin_popcount(all.drives & TWIST_BITS));
    }
}

/* An impulse that is repeated on rows that have turned since turns its bodies further, and on a
 * long lever ever faster. An exact solve adds inertia against that. */
INLINE wide_mask runs_away(const workspace *work, const joint_bundle *bundle,
                           const joint_pose *pose)
{
    wide most = {0};
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        const wide3 *columns = pose->columns[side];
        const wide3 spin = wide_apply(&(wide_matrix){columns[0], columns[1], columns[2]},
                                      side ? bundle->pending.b : bundle->pending.a);
        most = wide_max(dot3(spin, spin), most);
    }
    return most * (work->terms.substep * work->terms.substep) > WILD_TURN * WILD_TURN;
}

/* The next substep then starts these lanes from nothing. */
__attribute__((noinline)) static void forget_impulses(const workspace *work, joint_strip strip,
                                                      wide_mask lanes)
{
    joint_jacobian sum = {0};
    for (uint32_t i = 0; i < strip.lock_count + strip.freedom_count; i++) {
        joint_row *row = row_at(strip, i);
        const wide impulse = wide_select(lanes, row->impulse, (wide){0});
        add_jacobian(&sum, i < strip.lock_count ? lock_jacobian(strip, i) : jacobian_of(row),
                     impulse);
        row->total += impulse;
        row->impulse -= impulse;
    }
    joint_bundle *bundle = strip.bundle;
    bundle->pending.a = sub3(bundle->pending.a, sum.a);
    bundle->pending.b = sub3(bundle->pending.b, sum.b);
    /* A bare ball has no room for that to be pending. What is earlier is taken from the repeat. */
    for (int side = 0; side < 2; side++) {
        const lane_places places = joint_places(work->earlier, sizeof(body_row), strip, side);
        const wide4 earlier = gather(&places, offsetof(body_row, linear));
        scatter(&places, offsetof(body_row, linear),
                add3(earlier.xyz, scale3(sum.linear, side ? earlier.w : -earlier.w)), earlier.w);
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
    wide caution = {0};
    for (uint32_t left = strip.is_ball ? 0 : (uint32_t)strip.batch->layout.locks >> index << index;
         left; left &= left - 1) {
        const uint32_t measure = (uint32_t)__builtin_ctz(left);
        const measured now = measure_lock(strip.bundle, &pose, measure);
        joint_row *lock = lock_at(strip, index++);
        set_row(strip.bundle, &pose, measure, now.gradient, lock);
        const wide error = wide_select(lock->is_used, now.position - lock->value, (wide){0});
        lock->low = speed_back(&work->terms, measure, error, 1);
        if (is_angle(measure)) {
            lock->low *= dot3(now.gradient, now.gradient);
            caution += wide_select(lock->is_used, CAUTION * lock->low * lock->low, (wide){0});
        }
    }
    if (needs_masses(strip)) {
        factor_locks(strip, caution);
    }
    if (strip.freedom_count > 0) {
        linearise_freedoms(work, strip, &pose);
    }
    if (work->terms.has_moved && (strip.is_ball || !strip.batch->is_exact)) {
        const wide_mask lanes = runs_away(work, strip.bundle, &pose);
        if (wide_bits(lanes)) {
            forget_impulses(work, strip, lanes);
        }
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
