#include "tension.h"

#include "../store/pairs.h"
#include "../store/shapes.h"

#define STEADY_INERTIA 3.0f /* times the stiffness and the square of the step */

/* The sum of its contacts' forces times their arms, in the torque for each radian. A convex body's
 * contacts all push toward its centre, so only a concave one has any. */
static void add_tensions(const rigid_store *store, const node_link *link, body_node *nodes)
{
    const contact_manifold *manifold = &store->manifolds.items[link->contact];
    const float between = tn_dot(manifold->normal, manifold->between);
    for (uint32_t i = 0; i < link->point_count; i++) {
        const float arm = tn_dot(manifold->normal, manifold->points[i].at);
        nodes[link->nodes[0]].tension += manifold->forces[i] * arm;
        if (link->nodes[1] != NONE) {
            nodes[link->nodes[1]].tension -= manifold->forces[i] * (arm + between);
        }
    }
}

static bool is_concave(const rigid_solver *rigid, uint32_t node)
{
    const rigid_store *store = &rigid->store;
    return parts_of(store, &store->bodies.items[rigid->awake.items[node]])->parts.count > 1;
}

/* Its manifolds are not recycled either: arms that lag would set the whole chain swinging. */
static bool steady(rigid_solver *rigid, uint32_t index, float tension)
{
    rigid_body *body = &rigid->store.bodies.items[index];
    const float inertia = STEADY_INERTIA * tension * rigid->request.dt * rigid->request.dt;
    const float most = tn_max(body->inertia_factor.x, body->inertia_factor.z);
    const float inflation = inertia * most * most;
    if (!(inflation > 1)) {
        return true;
    }
    if (!keep_unballasted(rigid, index)) {
        return false;
    }
    const float factor = 1 / sqrtf(inertia);
    body->inertia_factor = tn_vec_min(body->inertia_factor, tn_vec(factor, factor, factor));
    body->spin = tn_scale(body->spin, 1 / inflation);
    FOR_EACH_END (end, &rigid->store, index) {
        body_pair *pair = &rigid->store.pairs.items[end / 2];
        pair->allowance = pair->slack = 0;
    }
    return true;
}

bool steady_links(rigid_solver *rigid)
{
    solve_plan *plan = &rigid->plan;
    body_node *nodes = plan->nodes.items;
    bool any = false;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        nodes[i].may_be_tense =
            (nodes[i].flags & (NODE_LOADED | NODE_JOINTED)) == NODE_LOADED && is_concave(rigid, i);
        any |= nodes[i].may_be_tense;
    }
    for (uint32_t i = 0; i < plan->links.count && any; i++) {
        const node_link *link = &plan->links.items[i];
        if (link->is_loaded && (nodes[link->nodes[0]].may_be_tense ||
                                (link->nodes[1] != NONE && nodes[link->nodes[1]].may_be_tense))) {
            add_tensions(&rigid->store, link, nodes);
        }
    }
    for (uint32_t i = 0; i < plan->nodes.count && any; i++) {
        if (nodes[i].may_be_tense && !steady(rigid, rigid->awake.items[i], nodes[i].tension)) {
            return false;
        }
    }
    return true;
}
