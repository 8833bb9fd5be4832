#include "rolling.h"

#include "bearings.h"
#include "surfaces.h"

/* What has no round shape rolls at the height of its centre. */
static float rolling_radius(const proxy *a, const proxy *b, tn_vec3 point, tn_vec3 normal)
{
    const float round = tn_max(a->radius, b->radius);
    const float other = b->kind == TN_BODY_DYNAMIC
                            ? fabsf(tn_dot(tn_sub(point, centre_of_mass(b)), normal))
                            : INFINITY;
    return round > 0 ? round
                     : tn_min(fabsf(tn_dot(tn_sub(point, centre_of_mass(a)), normal)), other);
}

/* No less than the spin that the torque of each of its touches gives, so that none overshoots. */
static float inverse_inertia_bound(const proxy *body)
{
    const float least = tn_min(body->inertia.x, tn_min(body->inertia.y, body->inertia.z));
    return body->kind == TN_BODY_DYNAMIC && !body->locked ? (float)body->touch_count / least : 0;
}

/* Where the body's own weight is all that can press, that is steadier than the engine's force. */
static float normal_force(const struct adapter *adapter, const proxy *body, const bearing *known,
                          tn_vec3 normal)
{
    return engine_report_forces && body->touch_count + body->joint_count > 1
               ? tn_dot(known->force, normal)
               : -body->mass * body->gravity_scale * tn_dot(adapter->gravity, normal);
}

/* The last torque, corrected by the rolling that is left and by its growth. That settles on the
 * torque which holds a ball on a slope, and is otherwise at its most. */
static void resist_at(struct adapter *adapter, uint32_t link)
{
    bearing *known = &adapter->touches.bearings.items[link];
    const contact_sides sides = sides_of_touch(&adapter->touches, link);
    const proxy *a = &adapter->proxies.items[sides.bodies[0]];
    const proxy *b = &adapter->proxies.items[sides.bodies[1]];
    const float most = adapter_surface_between(adapter, &sides).rolling_resistance *
                       rolling_radius(a, b, known->point, sides.normal) *
                       normal_force(adapter, a, known, sides.normal);
    const float response = inverse_inertia_bound(a) + inverse_inertia_bound(b);
    const tn_vec3 spin = tn_sub(a->spin, b->spin), none = {0, 0, 0};
    const tn_vec3 expected = tn_sub(tn_scale(spin, 2), known->rolling_spin);
    known->rolling_spin = spin;
    if (!(most > 0 && response > 0)) {
        known->rolling_torque = none;
        return;
    }
    const tn_vec3 wanted =
        tn_add_scaled(known->rolling_torque, expected, -1 / (response * adapter->dt));
    known->rolling_torque =
        tn_limit(tn_add_scaled(wanted, sides.normal, -tn_dot(wanted, sides.normal)), most);
    engine_add_force(adapter->engine, a->handle, none, known->rolling_torque);
    if (b->kind == TN_BODY_DYNAMIC && !b->asleep) {
        engine_add_force(adapter->engine, b->handle, none, tn_negate(known->rolling_torque));
    }
}

void resist_rolling(struct adapter *adapter)
{
    for (uint32_t i = 0; i < adapter->motions.count; i++) {
        const uint32_t index = index_of(adapter->motions.items[i].id);
        const proxy *body = &adapter->proxies.items[index];
        if (body->kind != TN_BODY_DYNAMIC || body->asleep || body->touch_count == 0) {
            continue;
        }
        if (engine_report_forces) {
            weigh_touches(adapter, index);
        }
        FOR_TOUCHES(link, adapter, index)
        {
            if (adapter->touches.links.items[link].bodies[0] == index) {
                resist_at(adapter, link);
            }
        }
    }
}
