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
static bool is_flat_at(const rigid_body *body, tn_vec3 normal)
{
    return body->is_axial ? fabsf(tn_dot(axis_at(body, body->rotation), normal)) > ON_CAP
                          : body->outline.swing > 0;
}

/* Whether a contact's normal turns with a side, as it does unless it is only the other's face. */
static bool normal_turns_with(const pair_contact *contact, uint32_t side)
{
    return contact->flags & CONTACT_ON_FACE << side || !(contact->flags & CONTACT_ON_FACE << !side);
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
        !is_flat_at(bodies[side], rigid->store.manifolds.items[link->contact].normal)) {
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

static uint32_t nearest_manifold(const rigid_store *store, const body_pair *pair)
{
    const contact_manifold *all = store->manifolds.items;
    uint32_t nearest = pair->first_contact;
    FOR_EACH_MANIFOLD (place, store, pair) {
        nearest = manifold_nearest(&all[place]) < manifold_nearest(&all[nearest]) ? place : nearest;
    }
    return nearest;
}

surface_motion obstacle_motion(const rigid_solver *rigid, const body_pair *pair)
{
    const rigid_store *store = &rigid->store;
    const rigid_body *prop = &store->bodies.items[pair->key.bodies[0]];
    const rigid_body *body = &store->bodies.items[pair->key.bodies[1]];
    if (pair->flags & PAIR_IN_LEGS || length_squared(body->spin) == 0) {
        return (surface_motion){.velocity = body->velocity};
    }
    const uint32_t place = nearest_manifold(store, pair);
    const tn_vec3 normal = store->manifolds.items[place].normal;
    const tn_vec3 spin = is_flat_at(body, normal) ? body->spin : visible_turn(body, body->spin);
    const tn_vec3 passing = tn_sub(prop->velocity, body->velocity);
    const tn_vec3 acceleration = tn_cross(spin, passing);
    /* That has half of the Coriolis term. The rest is for a paddle: a facet that moves along itself
     * is passed over within the step. */
    const tn_vec3 carried = tn_cross(spin, tn_sub(prop->centre, body->centre));
    const float facing = normal_turns_with(&store->contacts.items[place], 1)
                             ? tn_dot(normal, tn_normalize(carried))
                             : 0;
    const float rest = facing * facing * tn_dot(normal, tn_cross(spin, tn_sub(passing, carried)));
    /* The acceleration turns too, which the mean velocity makes up for. */
    const float dt = rigid->request.dt;
    return (surface_motion){
        tn_add_scaled(body->velocity, tn_cross(spin, acceleration), dt * dt / 6),
        tn_add_scaled(acceleration, normal, rest)};
}
