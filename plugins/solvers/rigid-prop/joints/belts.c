/* A belt is a long, loose loop of joints around other bodies, such as a track. It cannot stretch,
 * so its contacts overlap by as much at any effort. They would ask for ever more, and squeeze until
 * it binds. So its island gets no more effort than its weight calls for. A chain that is
 * draped over something has ends that can give, and gets more sweeps. */
#include "../solve/effort.h"

#define BELT_BODIES 12u
#define BEARING_LINKS 10.0f /* that are taken to share the weight */

static bool may_be_belt(const joint_plan *plan, const assembly *own)
{
    const joint_node *first = &plan->nodes.items[own->node];
    return own->has_loops && !first->is_anchored && first->body_count >= BELT_BODIES;
}

static void weigh_islands(rigid_solver *rigid)
{
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        joint_node *first = &rigid->joint_plan.nodes.items[rigid->plan.nodes.items[i].island];
        first->island_mass += 1 / rigid->store.bodies.items[rigid->awake.items[i]].inverse_mass;
    }
}

static void limit_effort(rigid_solver *rigid, const assembly *belt)
{
    const joint_node *nodes = rigid->joint_plan.nodes.items;
    const uint32_t island = rigid->plan.nodes.items[belt->node].island;
    if (!(nodes[island].island_mass > belt->mass)) {
        return;
    }
    const float weight = nodes[island].island_mass * tn_length(rigid->request.gravity);
    const rigid_body *link = &rigid->store.bodies.items[rigid->awake.items[belt->node]];
    pair_contact typical = {.girth = link->outline.thickness};
    guess_efforts(rigid, &typical, weight * nodes[belt->node].most_inverse_mass / BEARING_LINKS);
    const uint8_t most = typical.efforts[FOR_SAFETY];
    body_node *first = &rigid->plan.nodes.items[island];
    for (uint32_t i = 0; i < TN_COUNT(first->efforts); i++) {
        first->efforts[i] = first->efforts[i] < most ? first->efforts[i] : most;
    }
    first->island_flags &= (uint16_t) ~(NODE_OVERSTRAINED | NODE_TEARING);
}

void relieve_belts(rigid_solver *rigid)
{
    const joint_plan *plan = &rigid->joint_plan;
    bool is_weighed = false;
    for (uint32_t i = 0; i < plan->assemblies.count; i++) {
        if (may_be_belt(plan, &plan->assemblies.items[i])) {
            if (!is_weighed) {
                weigh_islands(rigid);
            }
            is_weighed = true;
            limit_effort(rigid, &plan->assemblies.items[i]);
        } else if (plan->assemblies.items[i].is_draped) {
            body_node *nodes = rigid->plan.nodes.items;
            nodes[nodes[plan->assemblies.items[i].node].island].is_draped = true;
        }
    }
}
