#include "drags.h"

#include "../collide/surfaces.h"

/* Of a ball, a capsule or a cylinder; 0 for any other shape. */
static float rolling_radius(const rigid_solver *rigid, uint32_t index, uint32_t shape)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    return body->kind == TN_BODY_DYNAMIC
               ? shapes_of(&rigid->store, body)->shapes[present_shape(rigid, index, shape)].radius
               : 0;
}

/* What has no round shape rolls at the height of its centre. */
static float rolling_arm(const rigid_solver *rigid, const body_pair *pair, uint32_t place)
{
    const rigid_store *store = &rigid->store;
    const uint32_t *bodies = pair->key.bodies, *shapes = store->extras.items[place].origin.shapes;
    const float round = tn_max(rolling_radius(rigid, bodies[0], shapes[0]),
                               rolling_radius(rigid, bodies[1], shapes[1]));
    const contact_manifold *manifold = &store->manifolds.items[place];
    const tn_vec3 point = manifold->points->at;
    const float other = store->bodies.items[bodies[1]].kind == TN_BODY_DYNAMIC
                            ? fabsf(tn_dot(tn_add(point, manifold->between), manifold->normal))
                            : INFINITY;
    return round > 0 ? round : tn_min(fabsf(tn_dot(point, manifold->normal)), other);
}

static contact_drag drag_of(const rigid_solver *rigid, const body_pair *pair, uint32_t place)
{
    const rigid_store *store = &rigid->store;
    const contact_extra *extra = &store->extras.items[place];
    const tn_vec3 normal = store->manifolds.items[place].normal;
    const tn_surface both = surface_between(rigid, pair, extra->origin, normal);
    contact_drag drag = {.belt =
                             tn_add_scaled(both.velocity, normal, -tn_dot(both.velocity, normal))};
    if (both.rolling_resistance > 0) {
        drag.rolling_arm = both.rolling_resistance * rolling_arm(rigid, pair, place);
        drag.torques[0] = extra->rolling_torques[0];
        drag.torques[1] = extra->rolling_torques[1];
    }
    return drag;
}

bool find_drags(rigid_solver *rigid)
{
    const rigid_store *store = &rigid->store;
    solve_plan *plan = &rigid->plan;
    rigid->has_drags = false;
    if (store->counts.surfaced == 0 && !rigid->request.surfaces) {
        return true;
    }
    if (!ARRAY_RESERVE(rigid->host, &rigid->drags, store->contacts.count)) {
        return false;
    }
    for (uint32_t i = 0; i < plan->links.count; i++) {
        const node_link *link = &plan->links.items[i];
        const body_pair *pair = &store->pairs.items[link->pair];
        const rigid_body *bodies = store->bodies.items;
        contact_drag *drag = &rigid->drags.items[link->contact];
        *drag = has_surfaces(rigid, &bodies[pair->key.bodies[0]], &bodies[pair->key.bodies[1]])
                    ? drag_of(rigid, pair, link->contact)
                    : (contact_drag){0};
        const bool runs = length_squared(drag->belt) > 0;
        if (runs) {
            body_node *node = &plan->nodes.items[link->nodes[0]];
            plan->nodes.items[node->island].island_flags |= NODE_DRIVEN;
            node->sleep_speed =
                store->contacts.items[link->contact].grip > 0 ? 0 : node->sleep_speed;
        }
        rigid->has_drags |= runs || drag->rolling_arm > 0;
    }
    return true;
}

void keep_drags(rigid_solver *rigid)
{
    const solve_plan *plan = &rigid->plan;
    for (uint32_t i = 0; i < plan->links.count && rigid->has_drags; i++) {
        const uint32_t place = plan->links.items[i].contact;
        for (uint32_t k = 0; k < 2; k++) {
            /* Adding zero turns -0 into 0, and what has overflowed is dropped. */
            const float torque = rigid->drags.items[place].torques[k];
            rigid->store.extras.items[place].rolling_torques[k] = isfinite(torque) ? torque + 0 : 0;
        }
    }
}
