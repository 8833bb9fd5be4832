#include "turntables.h"

#define LEAST_BEND 0.002f /* in slops a step: by which its rim leaves the tangent */
#define FASTEST_TURN 0.5f /* radians a step */
#define ON_CAP 0.99f      /* the cosine to a cylinder's axis */

static bool may_be_turntable(const rigid_solver *rigid, const rigid_body *body)
{
    const float turn = length_squared(body->spin) * rigid->request.dt * rigid->request.dt;
    return turn * body->outline.reach > 2 * LEAST_BEND * rigid->tuning.slop &&
           turn < FASTEST_TURN * FASTEST_TURN && body->outline.swing > 0;
}

/* A round side rolls on, and its contact does not go along with it. */
static bool carries(const rigid_solver *rigid, const node_link *link, uint32_t side)
{
    const rigid_body *bodies = rigid->store.bodies.items;
    const rigid_body *body = &bodies[rigid->awake.items[link->nodes[side]]];
    const rigid_body *rider = &bodies[rigid->awake.items[link->nodes[!side]]];
    if (body->outline.reach <= GROUND_REACHES * rider->outline.reach) {
        return false;
    }
    if (!body->is_axial) {
        return true;
    }
    const tn_vec3 normal = rigid->store.manifolds.items[link->contact].normal;
    return fabsf(tn_unrotate(tn_quat_multiply(body->rotation, body->principal), normal).z) > ON_CAP;
}

void find_turntables(rigid_solver *rigid)
{
    solve_plan *plan = &rigid->plan;
    float largest = 0, smallest = INFINITY;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        const rigid_body *body = &rigid->store.bodies.items[rigid->awake.items[i]];
        const bool turns = may_be_turntable(rigid, body);
        plan->nodes.items[i].may_be_turntable = turns;
        largest = tn_max(turns ? body->outline.reach : 0, largest);
        smallest = tn_min(body->outline.reach, smallest);
    }
    for (uint32_t i = 0; i < plan->links.count && largest > GROUND_REACHES * smallest; i++) {
        node_link *link = &plan->links.items[i];
        for (uint32_t side = 0; side < 2 && link->nodes[1] != NONE; side++) {
            if (plan->nodes.items[link->nodes[side]].may_be_turntable &&
                carries(rigid, link, side)) {
                link->turntable = (uint8_t)(1u << side);
            }
        }
    }
}
