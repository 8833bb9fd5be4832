/* What resists a contact's sliding, twisting and rolling, in lanes. */
#ifndef RIGID_FRICTION_H
#define RIGID_FRICTION_H

#include "constraint.h"

INLINE void apply_sliding(const contact_bundle *bundle, wide first, wide second,
                          wide_bodies *bodies, bool is_static)
{
    apply_linear(bodies,
                 add3(scale3(bundle->tangents[0], first), scale3(bundle->tangents[1], second)),
                 is_static);
    apply_angular(bodies, &bundle->slide_jacobians[0], first, is_static);
    apply_angular(bodies, &bundle->slide_jacobians[1], second, is_static);
}

INLINE void resist_twisting(contact_bundle *bundle, wide grip, wide_bodies *bodies, bool is_static)
{
    const wide most = grip * bundle->twist_radius;
    const wide spin = relative_angular(bodies, &bundle->twist_jacobian, is_static);
    const wide impulse =
        wide_max(wide_min(bundle->twist_impulse - bundle->twist_mass * spin, most), -most);
    apply_angular(bodies, &bundle->twist_jacobian, impulse - bundle->twist_impulse, is_static);
    bundle->twist_impulse = impulse;
}

/* The share of an impulse along two axes that fits into a circle. */
INLINE wide share_within(const wide wanted[2], wide most)
{
    const wide size = wide_sqrt(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
    return wide_select(size > most, most / size, wide_splat(1));
}

/* The impulses that would stop the sliding. `linear` is its part that is not of turning. */
INLINE void want_sliding(const contact_bundle *bundle, wide3 linear, const wide_bodies *bodies,
                         wide wanted[2], bool is_static)
{
#pragma GCC unroll 2
    for (uint32_t i = 0; i < 2; i++) {
        const wide speed = dot3(linear, bundle->tangents[i]) +
                           relative_angular(bodies, &bundle->slide_jacobians[i], is_static);
        wanted[i] = bundle->slide_impulses[i] - bundle->slide_mass * speed;
    }
}

INLINE void set_sliding(contact_bundle *bundle, wide first, wide second, wide_bodies *bodies,
                        bool is_static)
{
    apply_sliding(bundle, first - bundle->slide_impulses[0], second - bundle->slide_impulses[1],
                  bodies, is_static);
    bundle->slide_impulses[0] = first;
    bundle->slide_impulses[1] = second;
}

/* Each lane's contact_drag. Its Jacobians are made anew each time, so that no bundle has to have
 * room for them. */
typedef struct wide_drag {
    lane_places records;
    wide3 belt;
    wide rolling_arm;
    wide impulses[2];
    angular_jacobian jacobians[2];
} wide_drag;

/* Returns whether any lane resists rolling. */
INLINE bool gather_drags(const workspace *work, batch_strip strip, contact_drag *blank,
                         wide_drag *drag, bool is_static)
{
    drag->records = records_of(strip, work->terms.rigid->drags.items, sizeof *blank, blank);
    const wide4 first = gather(&drag->records, offsetof(contact_drag, belt));
    drag->belt = first.xyz;
    drag->rolling_arm = first.w;
    if (!wide_bits(first.w > 0)) {
        return false;
    }
    const wide3 torques = gather(&drag->records, offsetof(contact_drag, torques)).xyz;
    drag->impulses[0] = torques.x * work->terms.substep;
    drag->impulses[1] = torques.y * work->terms.substep;
    memset(drag->jacobians, 0, sizeof drag->jacobians);
    for (int side = 0; side < (is_static ? 1 : 2); side++) {
        const lane_places places = places_of(work->factors, sizeof(inertia_columns), strip, side);
        const wide3 columns[] = {gather(&places, offsetof(inertia_columns, x)).xyz,
                                 gather(&places, offsetof(inertia_columns, y)).xyz,
                                 gather(&places, offsetof(inertia_columns, z)).xyz};
        for (uint32_t i = 0; i < 2; i++) {
            *(side ? &drag->jacobians[i].b : &drag->jacobians[i].a) =
                through_factor(columns, strip.bundle->tangents[i]);
        }
    }
    return true;
}

INLINE wide jacobian_product(const angular_jacobian *first, const angular_jacobian *second)
{
    return dot3(first->a, second->a) + dot3(first->b, second->b);
}

INLINE void resist_rolling(const workspace *work, const wide_drag *drag, wide load,
                           wide_bodies *bodies, bool is_static)
{
    const angular_jacobian *jacobians = drag->jacobians;
    const wide mass = reciprocal(wide_max(jacobian_product(&jacobians[0], &jacobians[0]),
                                          jacobian_product(&jacobians[1], &jacobians[1])) +
                                 wide_abs(jacobian_product(&jacobians[0], &jacobians[1])));
    wide wanted[2];
    for (uint32_t i = 0; i < 2; i++) {
        wanted[i] = drag->impulses[i] - mass * relative_angular(bodies, &jacobians[i], is_static);
    }
    const wide share = share_within(wanted, load * drag->rolling_arm);
    for (uint32_t i = 0; i < 2; i++) {
        apply_angular(bodies, &jacobians[i], wanted[i] * share - drag->impulses[i], is_static);
        wanted[i] *= share / work->terms.substep;
    }
    scatter(&drag->records, offsetof(contact_drag, torques), (wide3){wanted[0], wanted[1], {0}},
            (wide){0});
}

#endif
