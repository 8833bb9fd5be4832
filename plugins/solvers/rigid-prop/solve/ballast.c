#include "effort.h"

#define LEAST_IMBALANCE 6u
#define BALLAST_SHARE (1.0f / 32) /* of the heavy body's mass, among all that bear it */
#define LEAST_LOAD 4.0f           /* times a light body's weight */
#define SAME_WAY 0.5f             /* the cosine within which a contact hands a pressure on */
#define MOST_PASSES 16u

/* A contact, as the body on one side has it. */
typedef struct link_end {
    const rigid_body *body, *other;
    node_pressure *own, *across; /* the second is NULL for what is not dynamic */
    const pair_contact *contact;
    const contact_manifold *manifold;
    tn_vec3 way; /* toward the other */
} link_end;

static link_end end_of(const rigid_solver *rigid, uint32_t index, uint32_t side)
{
    const rigid_store *store = &rigid->store;
    const node_link *link = &rigid->plan.links.items[index];
    const uint32_t *bodies = store->pairs.items[link->pair].key.bodies;
    const contact_manifold *manifold = &store->manifolds.items[link->contact];
    node_pressure *pressures = rigid->ballast.pressures.items;
    return (link_end){&store->bodies.items[bodies[side]],
                      &store->bodies.items[bodies[!side]],
                      &pressures[link->nodes[side]],
                      link->nodes[!side] == NONE ? NULL : &pressures[link->nodes[!side]],
                      &store->contacts.items[link->contact],
                      manifold,
                      side ? manifold->normal : tn_negate(manifold->normal)};
}

typedef bool end_visitor(const rigid_solver *rigid, const link_end *end);

/* Returns whether any visit has changed something. With `is_pressed`, only of nodes that are. */
static bool visit_ends(const rigid_solver *rigid, end_visitor *visit, bool is_pressed)
{
    const ballast_plan *plan = &rigid->ballast;
    bool has_changed = false;
    for (uint32_t i = 0; i < 2 * plan->links.count; i++) {
        const uint32_t index = plan->links.items[i / 2];
        const uint32_t node = rigid->plan.links.items[index].nodes[i % 2];
        if (node != NONE && (!is_pressed || plan->pressures.items[node].mass > 0)) {
            const link_end end = end_of(rigid, index, i % 2);
            has_changed |= visit(rigid, &end);
        }
    }
    return has_changed;
}

static float travel_along(const rigid_solver *rigid, const link_end *end)
{
    const body_travel *travel = &rigid->travels.items[end->body - rigid->store.bodies.items];
    return tn_dot(travel->shift, end->way) + travel->swing;
}

/* It bears on a light body, is about to strike it, or just has. The ballast of one that is much
 * the faster would bring momentum from nowhere. */
static bool presses(const rigid_solver *rigid, const link_end *end)
{
    if (end->contact->imbalance < LEAST_IMBALANCE ||
        end->body->inverse_mass > end->other->inverse_mass) {
        return false;
    }
    const float load = manifold_load(end->manifold);
    const float travel = travel_along(rigid, end);
    const float reached = tn_max(manifold_nearest(end->manifold), 0);
    const float speed = tn_length(end->other->velocity);
    return load * end->other->inverse_mass > LEAST_LOAD * tn_length(rigid->request.gravity) ||
           (travel > reached && speed * rigid->request.dt < 2 * travel) ||
           (end->contact->flags & CONTACT_STRUCK && speed < rigid->tuning.impact_speed);
}

static bool count_bearer(const rigid_solver *rigid, const link_end *end)
{
    const bool is_bearer = presses(rigid, end);
    end->own->bearers += is_bearer;
    return is_bearer;
}

static bool hand_on(const link_end *end, tn_vec3 way, float mass, float travel)
{
    if (mass <= end->across->mass || mass * end->other->inverse_mass <= 1) {
        return false;
    }
    end->across->way = way;
    end->across->mass = mass;
    end->across->travel = travel;
    return true;
}

static bool press_bearer(const rigid_solver *rigid, const link_end *end)
{
    return end->own->bearers > 0 && presses(rigid, end) &&
           hand_on(end, end->way,
                   BALLAST_SHARE / end->body->inverse_mass / (float)end->own->bearers,
                   tn_max(travel_along(rigid, end), 0));
}

static bool is_in_the_way(const rigid_solver *rigid, const link_end *end)
{
    return tn_dot(end->way, end->own->way) > SAME_WAY &&
           manifold_nearest(end->manifold) < end->own->travel + rigid->tuning.slop;
}

static bool press_further(const rigid_solver *rigid, const link_end *end)
{
    return end->across && is_in_the_way(rigid, end) &&
           hand_on(end, end->own->way, end->own->mass, end->own->travel);
}

static bool find_backing(const rigid_solver *rigid, const link_end *end)
{
    const bool is_firm =
        !end->across || end->across->is_backed || end->own->mass * end->other->inverse_mass <= 1;
    if (end->own->is_backed || !is_firm || !is_in_the_way(rigid, end)) {
        return false;
    }
    end->own->is_backed = true;
    end->own->slips = end->contact->grip == 1;
    return true;
}

static void spread(const rigid_solver *rigid, end_visitor *visit)
{
    for (uint32_t i = 0; i < MOST_PASSES && visit_ends(rigid, visit, true); i++) {
    }
}

bool keep_unballasted(rigid_solver *rigid, uint32_t index)
{
    const rigid_body *body = &rigid->store.bodies.items[index];
    return ARRAY_PUSH(rigid->host, &rigid->ballast.bodies,
                      (ballasted_body){index, body->inertia_factor, body->force, body->spin,
                                       body->inverse_mass, body->gravity_scale});
}

/* The joints' plan is made already, and has gone by their bodies' own masses. */
static void weigh_down(rigid_solver *rigid, uint32_t node)
{
    const node_pressure *pressure = &rigid->ballast.pressures.items[node];
    if (!pressure->is_backed || rigid->plan.nodes.items[node].flags & NODE_JOINTED) {
        return;
    }
    const uint32_t index = rigid->awake.items[node];
    rigid_body *body = &rigid->store.bodies.items[index];
    (void)keep_unballasted(rigid, index); /* there is room */
    const float own_share = 1 / (pressure->mass * body->inverse_mass);
    /* Down a slope it would lag. While friction holds it, that must bear no more than it really
     * does. */
    if (pressure->slips) {
        const tn_vec3 gravity = tn_scale(rigid->request.gravity, body->gravity_scale);
        const tn_vec3 aside =
            tn_add_scaled(gravity, pressure->way, -tn_dot(gravity, pressure->way));
        body->force = tn_add_scaled(body->force, aside, pressure->mass * (1 - own_share));
    }
    body->inertia_factor = tn_scale(body->inertia_factor, sqrtf(own_share));
    body->inverse_mass *= own_share;
    body->gravity_scale *= own_share;
}

/* Each of its bearers has to stop only its share. */
static float shared_inverse(const rigid_body *body, const node_pressure *pressure)
{
    return body->inverse_mass * (float)larger(pressure->bearers, 1);
}

/* What a contact has guessed before it bore any load was for the masses without ballast. */
static void ask_anew(rigid_solver *rigid)
{
    const index_list *links = &rigid->ballast.links;
    body_node *nodes = rigid->plan.nodes.items;
    for (uint32_t i = 0; i < links->count; i++) {
        body_node *first = &nodes[nodes[rigid->plan.links.items[links->items[i]].nodes[0]].island];
        first->efforts[FOR_LOOKS] = first->efforts[FOR_SAFETY] = first->imbalance = 0;
    }
    for (uint32_t i = 0; i < links->count; i++) {
        const node_link *link = &rigid->plan.links.items[links->items[i]];
        const link_end end = end_of(rigid, links->items[i], 0);
        pair_contact *contact = &rigid->store.contacts.items[link->contact];
        pair_contact now = *contact;
        if (end.across && contact->imbalance > 0) {
            weigh_masses(rigid, shared_inverse(end.body, end.own),
                         shared_inverse(end.other, end.across), end.manifold->normal, &now);
            if (contact->grip == 0 && now.imbalance < contact->imbalance) {
                memcpy(contact->efforts, now.efforts, sizeof now.efforts);
            }
        }
        ask_for(&nodes[nodes[link->nodes[0]].island], contact->efforts,
                bears(contact) ? (uint8_t)smaller(now.imbalance, contact->imbalance) : 0);
    }
}

static bool find_ballast(rigid_solver *rigid)
{
    const solve_plan *plan = &rigid->plan;
    ballast_plan *ballast = &rigid->ballast;
    if (plan->most_imbalance < LEAST_IMBALANCE) {
        return true;
    }
    if (!ARRAY_RESERVE(rigid->host, &ballast->links, plan->links.count) ||
        !ARRAY_RESERVE(rigid->host, &ballast->pressures, plan->nodes.count) ||
        !ARRAY_RESERVE(rigid->host, &ballast->bodies, plan->nodes.count)) {
        return false;
    }
    memset(ballast->pressures.items, 0, plan->nodes.count * sizeof(node_pressure));
    ballast->links.count = 0;
    for (uint32_t i = 0; i < plan->links.count; i++) {
        const uint32_t island = plan->nodes.items[plan->links.items[i].nodes[0]].island;
        ballast->links.items[ballast->links.count] = i;
        ballast->links.count += plan->nodes.items[island].imbalance >= LEAST_IMBALANCE;
    }
    if (!visit_ends(rigid, count_bearer, false) || !visit_ends(rigid, press_bearer, false)) {
        return true;
    }
    spread(rigid, press_further);
    spread(rigid, find_backing);
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        weigh_down(rigid, i);
    }
    ask_anew(rigid);
    return true;
}

static void forget_forces(rigid_store *store, uint32_t index)
{
    FOR_EACH_END (end, store, index) {
        FOR_EACH_MANIFOLD (place, store, &store->pairs.items[end / 2]) {
            contact_manifold *manifold = &store->manifolds.items[place];
            memset(manifold->forces, 0, sizeof manifold->forces);
            manifold->friction_force = tn_vec(0, 0, 0);
            manifold->twist_torque = 0;
        }
    }
}

/* The forces that a body bore with ballast would fling it, were they to start a step without. */
bool put_on_ballast(rigid_solver *rigid)
{
    if (!find_ballast(rigid)) {
        return false;
    }
    rigid_store *store = &rigid->store;
    const ballast_plan *ballast = &rigid->ballast;
    for (uint32_t i = 0; i < ballast->bodies.count; i++) {
        bits_remove(&store->ballasted, ballast->bodies.items[i].index);
    }
    for (uint32_t i = 0; i < store->ballasted.count; i++) {
        for (uint64_t freed = store->ballasted.items[i] & store->awake.items[i]; freed;
             freed &= freed - 1) {
            forget_forces(store, i * 64 + (uint32_t)__builtin_ctzll(freed));
        }
        store->ballasted.items[i] &= ~store->awake.items[i];
    }
    for (uint32_t i = 0; i < ballast->bodies.count; i++) {
        bits_add(&store->ballasted, ballast->bodies.items[i].index);
    }
    return true;
}

void take_off_ballast(rigid_solver *rigid, bool has_stepped)
{
    for (; rigid->ballast.bodies.count > 0; rigid->ballast.bodies.count--) {
        const ballasted_body *own = &rigid->ballast.bodies.items[rigid->ballast.bodies.count - 1];
        rigid_body *body = &rigid->store.bodies.items[own->index];
        body->inertia_factor = own->inertia_factor;
        body->force = has_stepped ? body->force : own->force;
        body->spin = has_stepped ? body->spin : own->spin;
        body->inverse_mass = own->inverse_mass;
        body->gravity_scale = own->gravity_scale;
    }
}

void ballast_release(const tn_host *host, ballast_plan *plan)
{
    ARRAY_RELEASE(host, &plan->links);
    ARRAY_RELEASE(host, &plan->pressures);
    ARRAY_RELEASE(host, &plan->bodies);
}
