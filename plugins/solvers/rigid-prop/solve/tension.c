#include "tension.h"

#include "../store/pairs.h"
#include "../store/shapes.h"

#define STEADY_INERTIA 3.0f /* times the stiffness and the square of the step */

/* In steps: the damping over the stiffness. Arms are nearly half a step old on average, which alone
 * would feed a swing. Between two links, each one's normal lags too. */
#define LAG 0.35f
#define LAG_BETWEEN_LINKS 1.5f

/* A convex body's contacts all push toward its centre, so only a concave one has any. Bodies that
 * turn together have no lag, by turntables.h. */
static void add_tensions(const rigid_store *store, const node_link *link, body_node *nodes)
{
    const contact_manifold *manifold = &store->manifolds.items[link->contact];
    const float between = tn_dot(manifold->normal, manifold->between);
    float tensions[] = {0, 0};
    for (uint32_t i = 0; i < link->point_count; i++) {
        const float arm = tn_dot(manifold->normal, manifold->points[i].at);
        tensions[0] += manifold->forces[i] * arm;
        tensions[1] -= manifold->forces[i] * (arm + between);
    }
    const bool is_between_links = link->nodes[1] != NONE && tensions[0] > 0 && tensions[1] > 0;
    for (uint32_t side = 0; side < 2 && link->nodes[side] != NONE; side++) {
        const float lag = link->turntable >> side & 1 ? 0
                          : is_between_links          ? LAG_BETWEEN_LINKS
                                                      : LAG;
        nodes[link->nodes[side]].tension += tensions[side];
        nodes[link->nodes[side]].tension_damping += tensions[side] * lag;
    }
}

/* The normal that bears most. No tension acts about that, so none lags. */
static tn_vec3 line_of_load(const rigid_store *store, uint32_t index)
{
    tn_vec3 line = {0, 0, 0};
    float most = 0;
    uint32_t bearer = NONE;
    FOR_EACH_END (end, store, index) {
        FOR_EACH_MANIFOLD (place, store, &store->pairs.items[end / 2]) {
            const contact_manifold *manifold = &store->manifolds.items[place];
            const float load = manifold_load(manifold);
            if (load > most || (load == most && load > 0 && body_across(store, end) < bearer)) {
                line = manifold->normal;
                most = load;
                bearer = body_across(store, end);
            }
        }
    }
    return line;
}

/* Its manifolds are not recycled, or its arms would lag by more. */
static bool steady(rigid_solver *rigid, uint32_t index, const body_node *node)
{
    if (!keep_unballasted(rigid, index)) {
        return false;
    }
    const tn_vec3 line = line_of_load(&rigid->store, index);
    FOR_EACH_END (end, &rigid->store, index) {
        body_pair *pair = &rigid->store.pairs.items[end / 2];
        pair->allowance = pair->slack = 0;
    }
    rigid_body *body = &rigid->store.bodies.items[index];
    const float dt = rigid->request.dt, most = 1 / (sqrtf(STEADY_INERTIA * node->tension) * dt);
    const tn_vec3 factor = tn_vec_min(body->inertia_factor, tn_vec(most, most, most));
    const float damping = tn_max(node->tension_damping, 0) * dt * dt;
    const tn_vec3 twirl = tn_scale(line, tn_dot(line, body->spin));
    const tn_quat axes = tn_quat_multiply(body->rotation, body->principal);
    const tn_vec3 spin = tn_unrotate(axes, tn_sub(body->spin, twirl));
    body->spin = tn_rotate(axes, tn_vec(spin.x / (1 + damping * factor.x * factor.x),
                                        spin.y / (1 + damping * factor.y * factor.y),
                                        spin.z / (1 + damping * factor.z * factor.z)));
    body->spin = tn_add(body->spin, twirl);
    body->inertia_factor = factor;
    return true;
}

bool steady_links(rigid_solver *rigid)
{
    solve_plan *plan = &rigid->plan;
    body_node *nodes = plan->nodes.items;
    bool any = false;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        nodes[i].may_be_tense = (nodes[i].flags & (NODE_LOADED | NODE_JOINTED)) == NODE_LOADED &&
                                has_several_parts(&rigid->store, rigid->awake.items[i]);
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
        if (nodes[i].may_be_tense && nodes[i].tension > 0 &&
            !steady(rigid, rigid->awake.items[i], &nodes[i])) {
            return false;
        }
    }
    return true;
}
