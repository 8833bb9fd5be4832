/* What keeps a contact's points apart, in lanes. */
#ifndef RIGID_PRESSING_H
#define RIGID_PRESSING_H

#include "constraint.h"

#define MOST_LANDING_ROUNDS 8u
#define HEAP_LANDING_ROUNDS 2u /* in a large island, whose other contacts undo the rest */
#define LANDED 1e-3f /* the share of its load by which a landing's last round changes it */

/* The linear speed along the normal is the same at every point, so it is followed as one number and
 * given to the bodies once. */
typedef struct normal_sweep {
    wide speed;
    wide inverse_mass;
    wide impulse;
} normal_sweep;

INLINE normal_sweep begin_pressing(const workspace *work, batch_strip strip,
                                   const wide_bodies *bodies, bool is_static)
{
    const wide3 linear = relative_curving(strip, bodies, work->terms.past_lead, is_static);
    return (normal_sweep){
        dot3(linear, strip.bundle->normal), bodies->linear[0].w + bodies->linear[1].w, {0}};
}

INLINE wide speed_at(const constraint_point *point, const wide_bodies *bodies,
                     const normal_sweep *pressing, bool is_static)
{
    return pressing->speed + relative_angular(bodies, &point->jacobian, is_static);
}

INLINE void set_impulse(constraint_point *point, wide impulse, wide_bodies *bodies,
                        normal_sweep *pressing, bool is_static)
{
    const wide change = impulse - point->impulse;
    point->impulse = impulse;
    pressing->speed += pressing->inverse_mass * change;
    pressing->impulse += change;
    apply_angular(bodies, &point->jacobian, change, is_static);
}

/* Changes a point's impulse to `wanted`, except that a contact never pulls. */
INLINE void press(constraint_point *point, wide wanted, wide_bodies *bodies, normal_sweep *pressing,
                  bool is_static)
{
    set_impulse(point, wide_max(wanted, (wide){0}), bodies, pressing, is_static);
}

/* How an overlap is pushed apart. Without one, it is only kept from growing. */
typedef struct overlap_rule {
    wide rate, share, most_push;
} overlap_rule;

/* A point that is still apart may close its gap within the substep, and no more. */
INLINE wide wanted_at(const solve_terms *terms, const constraint_point *point, wide speed,
                      wide substep_rate, const overlap_rule *spring)
{
    if (!spring) {
        const wide gap = wide_select(point->separation > terms->free_gap, wide_splat(NO_POINT),
                                     wide_max(point->separation, (wide){0}));
        return point->impulse - point->mass * (speed + gap * substep_rate);
    }
    const wide_mask apart = point->separation > 0;
    const wide allowed = wide_select(apart, point->separation * substep_rate,
                                     wide_max(point->separation * spring->rate, spring->most_push));
    return wide_select(apart, wide_splat(1), spring->share) *
           (point->impulse - point->mass * (speed + allowed));
}

/* Moves all the points of some lanes toward their wanted impulses at once, as far as is best (a
 * step of steepest descent). Taking them in turn would set a face that lands squarely spinning.
 * Returns the lanes that it has changed by much. */
INLINE wide_mask press_together(batch_strip strip, wide_mask lanes, const wide *wanted,
                                wide_bodies *bodies, normal_sweep *pressing, bool is_static)
{
    const wide zero = {0};
    wide changes[PATCH_POINTS];
    wide total = zero;
    wide gain = zero;
    wide_bodies turned = {0};
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        const constraint_point *point = &strip.bundle->points[i];
        changes[i] = wide_select(lanes, wide_max(wanted[i], zero) - point->impulse, zero);
        total += changes[i];
        gain += changes[i] * (wanted[i] - point->impulse) * reciprocal(point->mass);
        apply_angular(&turned, &point->jacobian, changes[i], is_static);
    }
    const wide cost = pressing->inverse_mass * total * total +
                      dot3(turned.angular[0], turned.angular[0]) +
                      dot3(turned.angular[1], turned.angular[1]);
    const wide share = wide_select(gain < cost, gain / cost, wide_splat(1));
    wide changed = zero, load = zero;
    for (uint32_t i = 0; i < strip.batch->point_count; i++) {
        constraint_point *point = &strip.bundle->points[i];
        /* Another lane's may have been carried below zero, and must not depend on its neighbours.
         */
        const wide moved = wide_max(point->impulse + share * changes[i], zero);
        set_impulse(point, wide_select(lanes, moved, point->impulse), bodies, pressing, is_static);
        changed += wide_abs(changes[i]);
        load += point->impulse;
    }
    return lanes & (changed > LANDED * load);
}

/* One round over the points does for a contact that has the last impulses to go by. One that is
 * landing gets this head start. It is rare, and inlined it would slow the others. */
__attribute__((noinline)) static void land(const workspace *work, batch_strip strip,
                                           const overlap_rule *spring, bool is_static)
{
    contact_bundle *bundle = strip.bundle;
    const wide substep_rate = wide_splat(work->terms.substep_rate);
    wide_bodies bodies = gather_bodies(work->velocities, strip, is_static);
    normal_sweep pressing = begin_pressing(work, strip, &bodies, is_static);
    wide_mask lanes = bundle->landing;
    const uint32_t rounds = work->start ? MOST_LANDING_ROUNDS : HEAP_LANDING_ROUNDS;
    for (uint32_t round = 0; round < rounds && wide_bits(lanes); round++) {
        wide wanted[PATCH_POINTS];
        for (uint32_t i = 0; i < strip.batch->point_count; i++) {
            const wide speed = speed_at(&bundle->points[i], &bodies, &pressing, is_static);
            wanted[i] = wanted_at(&work->terms, &bundle->points[i], speed, substep_rate, spring);
        }
        lanes = press_together(strip, lanes, wanted, &bodies, &pressing, is_static);
    }
    apply_linear(&bodies, scale3(bundle->normal, pressing.impulse), is_static);
    scatter_bodies(work->velocities, strip, &bodies, is_static);
}

INLINE void press_point(const workspace *work, constraint_point *point, const overlap_rule *spring,
                        wide_bodies *bodies, normal_sweep *pressing, bool is_static)
{
    const wide speed = speed_at(point, bodies, pressing, is_static);
    press(point,
          wanted_at(&work->terms, point, speed, wide_splat(work->terms.substep_rate), spring),
          bodies, pressing, is_static);
}

/* Leaves the bodies for the caller to scatter. No strip has more points than the one before. */
INLINE void solve_points(const workspace *work, strips_abreast abreast, const overlap_rule *spring,
                         wide_bodies *bodies, bool is_static)
{
    const batch_strip *strips = abreast.strips;
    FOR_EACH_ABREAST (k, abreast) {
        if (__builtin_expect(wide_bits(strips[k].bundle->landing) != 0, false) &&
            (spring || work->terms.lands_twice)) {
            land(work, strips[k], spring, is_static);
        }
    }
    normal_sweep pressing[MOST_ABREAST];
    FOR_EACH_ABREAST (k, abreast) {
        bodies[k] = gather_bodies(work->velocities, strips[k], is_static);
        pressing[k] = begin_pressing(work, strips[k], &bodies[k], is_static);
    }
    uint32_t i = 0;
    for (const uint32_t both = strips[abreast.count - 1].batch->point_count; i < both; i++) {
        FOR_EACH_ABREAST (k, abreast) {
            press_point(work, &strips[k].bundle->points[i], spring, &bodies[k], &pressing[k],
                        is_static);
        }
    }
    for (; abreast.count > 1 && i < strips->batch->point_count; i++) {
        press_point(work, &strips->bundle->points[i], spring, bodies, pressing, is_static);
    }
    FOR_EACH_ABREAST (k, abreast) {
        apply_linear(&bodies[k], scale3(strips[k].bundle->normal, pressing[k].impulse), is_static);
    }
}

#endif
