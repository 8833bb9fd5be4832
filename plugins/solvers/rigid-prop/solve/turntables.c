#include "turntables.h"

#include "../swing.h"

#define LEAST_BEND 0.002f /* in slops a step: by which its rim leaves the tangent */
#define FASTEST_TURN 1.0f /* radians a step */
#define ON_CAP 0.99f      /* the cosine to a cylinder's axis */
#define BOTH_TURNTABLES 3u
#define TOGETHER 0.25f /* the share of its spin by which another body's may differ */

static bool may_be_turntable(const rigid_solver *rigid, const rigid_body *body)
{
    const float turn = length_squared(body->spin) * rigid->request.dt * rigid->request.dt;
    return turn * body->outline.reach > 2 * LEAST_BEND * rigid->tuning.slop &&
           turn < FASTEST_TURN * FASTEST_TURN && body->outline.swing > 0;
}

/* A round side rolls on, and its contact does not go along with it. */
static bool is_flat_at(const rigid_solver *rigid, const node_link *link, const rigid_body *body)
{
    return !body->is_axial ||
           fabsf(tn_dot(axis_at(body, body->rotation),
                        rigid->store.manifolds.items[link->contact].normal)) > ON_CAP;
}

static uint8_t turntables_of(const rigid_solver *rigid, const node_link *link, const bool turn[2])
{
    const rigid_body *all = rigid->store.bodies.items;
    const rigid_body *bodies[] = {&all[rigid->awake.items[link->nodes[0]]],
                                  &all[rigid->awake.items[link->nodes[1]]]};
    if (rigid->store.pairs.items[link->pair].flags & PAIR_IN_LEGS) {
        return 0;
    }
    if (link->is_loaded && length_squared(tn_sub(bodies[0]->spin, bodies[1]->spin)) <
                               TOGETHER * TOGETHER * length_squared(bodies[0]->spin)) {
        return BOTH_TURNTABLES;
    }
    const uint32_t side = bodies[1]->outline.reach > bodies[0]->outline.reach;
    if (!turn[side] ||
        !is_ground_to(&rigid->store, rigid->awake.items[link->nodes[side]],
                      rigid->awake.items[link->nodes[!side]]) ||
        !is_flat_at(rigid, link, bodies[side])) {
        return 0;
    }
    const bool turns = normal_turns_with(&rigid->store.contacts.items[link->contact], side);
    return (uint8_t)(1u << side | (turns ? TURNING_NORMAL : 0));
}

void find_turntables(rigid_solver *rigid)
{
    solve_plan *plan = &rigid->plan;
    body_node *nodes = plan->nodes.items;
    float largest = 0, smallest = INFINITY;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        const rigid_body *body = &rigid->store.bodies.items[rigid->awake.items[i]];
        nodes[i].may_be_turntable = may_be_turntable(rigid, body);
        largest = tn_max(nodes[i].may_be_turntable ? body->outline.reach : 0, largest);
        smallest = tn_min(body->outline.reach, smallest);
    }
    const bool may_be_ground =
        largest > (rigid->store.joints.count > 0 ? 1 : GROUND_REACHES) * smallest;
    for (uint32_t i = 0; i < plan->links.count && largest > 0; i++) {
        node_link *link = &plan->links.items[i];
        if (link->nodes[1] == NONE) {
            continue;
        }
        const bool turn[] = {nodes[link->nodes[0]].may_be_turntable,
                             nodes[link->nodes[1]].may_be_turntable};
        if (may_be_ground ? turn[0] | turn[1] : turn[0] & turn[1] & link->is_loaded) {
            link->turntable = turntables_of(rigid, link, turn);
        }
    }
}
