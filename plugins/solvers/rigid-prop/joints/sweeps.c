/* The sweeps over joints in lanes. Compiled for each width. */
#include "bundle.h"

INLINE wide_bodies gather_ends(const workspace *work, joint_strip strip)
{
    wide_bodies bodies;
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        const lane_places places = joint_places(work->velocities, sizeof(body_row), strip, side);
        bodies.linear[side] = gather(&places, offsetof(body_row, linear));
        bodies.angular[side] = gather(&places, offsetof(body_row, angular)).xyz;
    }
    return bodies;
}

INLINE void scatter_ends(const workspace *work, joint_strip strip, const wide_bodies *bodies)
{
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        const lane_places places = joint_places(work->velocities, sizeof(body_row), strip, side);
        scatter(&places, offsetof(body_row, linear), bodies->linear[side].xyz,
                bodies->linear[side].w);
        scatter(&places, offsetof(body_row, angular), bodies->angular[side], (wide){0});
    }
}

INLINE void apply(wide_bodies *bodies, const joint_jacobian *impulse)
{
    bodies->linear[0].xyz =
        sub3(bodies->linear[0].xyz, scale3(impulse->linear, bodies->linear[0].w));
    bodies->linear[1].xyz =
        add3(bodies->linear[1].xyz, scale3(impulse->linear, bodies->linear[1].w));
    bodies->angular[0] = sub3(bodies->angular[0], impulse->a);
    bodies->angular[1] = add3(bodies->angular[1], impulse->b);
}

INLINE void apply_pending(joint_strip strip, wide_bodies *bodies)
{
    joint_bundle *bundle = strip.bundle;
    bodies->angular[0] = sub3(bodies->angular[0], bundle->pending.a);
    bodies->angular[1] = add3(bodies->angular[1], bundle->pending.b);
    bundle->pending = (angular_jacobian){0};
    if (!strip.is_bare) {
        apply_linear(bodies, sub3((wide3){0}, bundle->pending_linear), false);
        bundle->pending_linear = (wide3){0};
    }
}

/* A ball's locks always pull along the same axes, so that part is never pending. */
INLINE void warm_start_strip(const workspace *work, joint_strip strip)
{
    wide_bodies bodies = gather_ends(work, strip);
    apply_pending(strip, &bodies);
    if (strip.is_ball) {
        const wide3 pull = {-lock_at(strip, 0)->impulse, -lock_at(strip, 1)->impulse,
                            -lock_at(strip, 2)->impulse};
        apply_linear(&bodies, pull, false);
    }
    scatter_ends(work, strip, &bodies);
}

static void give_way(joint_strip strip, wide *changes)
{
    wide squares[2] = {0};
    uint32_t index = 0;
    for (uint32_t left = strip.batch->layout.locks; left; left &= left - 1, index++) {
        const wide impulse = lock_at(strip, index)->impulse + changes[index];
        squares[is_angle((uint32_t)__builtin_ctz(left))] += impulse * impulse;
    }
    const wide excess = wide_max(wide_sqrt(squares[0]) * reciprocal(strip.bundle->breaking[0]),
                                 wide_sqrt(squares[1]) * reciprocal(strip.bundle->breaking[1]));
    for (uint32_t i = 0; i < strip.lock_count; i++) {
        const wide impulse = lock_at(strip, i)->impulse;
        changes[i] = wide_select(excess > 1, (impulse + changes[i]) / excess - impulse, changes[i]);
    }
}

INLINE void hold_locks(const workspace *work, joint_strip strip, wide_bodies *bodies,
                       bool is_biased)
{
    wide changes[TN_JOINT_MEASURES];
#pragma GCC unroll 3
    for (uint32_t i = 0; i < strip.lock_count; i++) {
        changes[i] = (is_biased ? lock_at(strip, i)->low : (wide){0}) -
                     speed_of(lock_jacobian(strip, i), bodies);
    }
    solve_locks(strip, changes);
    const float share = work->terms.joint_softness.share;
    /* They do not give under what the freedoms put on them. A freedom would make up for that, and
     * on a long lever many times over. Nor do they in the further sweeps that a blow gets. */
    const uint32_t softened = is_biased && work->terms.is_first_sweep ? strip.lock_count : 0;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < softened; i++) {
        wide own = lock_at(strip, i)->impulse;
        for (uint32_t j = 0; j < strip.freedom_count; j++) {
            own += strip.freedoms[j].row.coupling[i] * strip.freedoms[j].row.impulse;
        }
        changes[i] = share * changes[i] - (1 - share) * own;
    }
    if (!strip.is_ball && !(strip.batch->layout.traits & JOINT_UNBREAKABLE)) {
        give_way(strip, changes);
    }
    joint_jacobian sum = {0};
#pragma GCC unroll 3
    for (uint32_t i = 0; i < strip.lock_count; i++) {
        const wide change = changes[i];
        lock_at(strip, i)->impulse += change;
        add_jacobian(&sum, lock_jacobian(strip, i), change);
    }
    apply(bodies, &sum);
}

/* The relaxing sweep leaves springs as they are, and has limits push nothing back. */
INLINE void hold_freedom(joint_strip strip, uint32_t index, wide_bodies *bodies, bool is_biased)
{
    joint_freedom *freedom = &strip.freedoms[index];
    joint_row *row = &freedom->row;
    const wide zero = {0}, speed = speed_of(jacobian_of(row), bodies);
    const bool is_slack = !is_biased && index >= strip.drive_count;
    const wide low = is_slack ? wide_min(row->low, zero) : row->low;
    const wide high = is_slack ? wide_max(freedom->high, zero) : freedom->high;
    wide impulse = wide_max(row->impulse + row->mass * (low - speed), zero) +
                   wide_min(row->impulse + row->mass * (high - speed), zero);
    impulse = is_biased ? impulse * freedom->share
                        : wide_select(freedom->give > 0, row->impulse, impulse);
    impulse = wide_min(wide_max(impulse, -freedom->most), freedom->most);
    const wide change = impulse - row->impulse;
    row->impulse = impulse;
    joint_jacobian sum = {0};
    add_jacobian(&sum, freedom->projected, change);
    apply(bodies, &sum);
#pragma GCC unroll 3
    for (uint32_t i = 0; i < strip.lock_count; i++) {
        lock_at(strip, i)->impulse -= row->coupling[i] * change;
    }
}

INLINE void solve_strip(const workspace *work, joint_strip strip, bool is_biased)
{
    wide_bodies bodies = gather_ends(work, strip);
    if (is_biased && work->terms.is_first_sweep && work->terms.is_repeated) {
        apply_pending(strip, &bodies);
        tally_rows(strip);
    }
    hold_locks(work, strip, &bodies, is_biased);
    for (uint32_t i = 0; i < strip.freedom_count; i++) {
        hold_freedom(strip, i, &bodies, is_biased);
    }
    scatter_ends(work, strip, &bodies);
}

#define BIASED_STRIP(work, strip) solve_strip(work, strip, true)
#define RELAX_STRIP(work, strip) solve_strip(work, strip, false)

/* This and the relaxing sweep take each batch through two or three stages while it is at hand. */
void WIDE(warm_start_joints)(const workspace *work, index_span span)
{
    for (index_span one = {span.first, 1}; one.first < span.first + span.count; one.first++) {
        WIDE(prepare_joints)(work, one);
        WIDE(linearise_joints)(work, one);
        FOR_EACH_JOINT_STRIP(work, one, warm_start_strip)
    }
}

void WIDE(biased_joints)(const workspace *work, index_span span)
{
    FOR_EACH_JOINT_STRIP(work, span, BIASED_STRIP)
}

void WIDE(relax_joints)(const workspace *work, index_span span)
{
    for (index_span one = {span.first, 1}; one.first < span.first + span.count; one.first++) {
        if (work->terms.is_first_sweep) {
            WIDE(linearise_joints)(work, one);
        }
        FOR_EACH_JOINT_STRIP(work, one, RELAX_STRIP)
    }
}
