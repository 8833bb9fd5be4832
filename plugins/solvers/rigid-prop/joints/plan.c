/* Links the awake joints into islands and assemblies, and colours them. */
#include "../rigid.h"
#include "common/math/joint_measures.h"

/* A loose tree with fewer joints and no more than this many times its lightest body's mass,
 * such as a limp ragdoll, carries too little for its joints to give. */
#define LONG_ASSEMBLY 24u
#define HEAVY_ASSEMBLY 160.0f
#define LONG_ARM 1.5f /* times its body's reach */
/* Of travel in a step, for a body that is about to strike something. */
#define TEARING_SLOPS 40.0f
#define STALLED_SECONDS 0.1f /* from its limit; it is there before it can sleep */
#define MOST_LOOPS 256u

static bool reserve_links(rigid_solver *rigid)
{
    const tn_host *host = rigid->host;
    joint_plan *plan = &rigid->joint_plan;
    const uint32_t joints = rigid->store.joints.count;
    return bits_reserve(host, &plan->awake, joints) && ARRAY_RESERVE(host, &plan->listed, joints) &&
           ARRAY_RESERVE(host, &plan->link_of, joints) &&
           ARRAY_RESERVE(host, &plan->links, joints) &&
           ARRAY_RESERVE(host, &plan->order, 2 * joints + 2) &&
           ARRAY_RESERVE(host, &plan->sets, joints / 2 + 1) &&
           ARRAY_RESERVE(host, &plan->assemblies, joints / 2 + 1) &&
           ARRAY_RESERVE(host, &plan->frontier, 2 * joints + 1) &&
           ARRAY_RESERVE(host, &plan->nodes, rigid->awake.count);
}

/* With most bodies asleep it is quicker to go by those that are not. */
static void list_awake_joints(rigid_solver *rigid)
{
    const rigid_store *store = &rigid->store;
    joint_plan *plan = &rigid->joint_plan;
    plan->listed.count = 0;
    if (4 * rigid->awake.count > store->joints.count) {
        while (plan->listed.count < store->joints.count) {
            plan->listed.items[plan->listed.count] = plan->listed.count;
            plan->listed.count++;
        }
        return;
    }
    memset(plan->awake.items, 0, plan->awake.count * sizeof *plan->awake.items);
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        FOR_EACH_JOINT (index, store, rigid->awake.items[i]) {
            bits_add(&plan->awake, index);
        }
    }
    bits_list(&plan->awake, &plan->listed);
}

/* Whether each motor that has a speed has come to the limit that it runs toward. */
static bool is_stalled(const rigid_store *store, const rigid_joint *joint)
{
    if (!(joint->layout.drives & joint->layout.limits)) {
        return false;
    }
    const tn_joint *definition = &store->joint_definitions.items[joint - store->joints.items];
    tn_pose frames[2];
    for (uint32_t side = 0; side < 2; side++) {
        const rigid_body *body = &store->bodies.items[joint->bodies[side]];
        const tn_pose pose = {tn_sub(body->centre, tn_rotate(body->rotation, body->local_centre)),
                              body->rotation};
        frames[side] = tn_pose_multiply(pose, definition->frames[side]);
    }
    float positions[TN_JOINT_MEASURES];
    measure_joint(definition, frames, joint->twist, positions);
    bool has_stalled = true;
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const float speed = definition->drives[i].speed,
                    end = speed > 0 ? definition->limits[i].most : definition->limits[i].least;
        has_stalled &= speed == 0 || (end - positions[i]) / speed < STALLED_SECONDS;
    }
    return has_stalled;
}

/* What a joint means for the sleep, the effort and the energy of its bodies. `anchor` is the one
 * that it cannot move, or NONE. */
static uint32_t flags_from(const rigid_solver *rigid, const rigid_joint *joint, uint32_t anchor)
{
    const rigid_store *store = &rigid->store;
    const uint32_t traits = joint->layout.traits;
    const bool is_towed = anchor != NONE && bits_have(&store->driven, anchor);
    const bool is_led = anchor != NONE && store->bodies.items[anchor].kind == TN_BODY_ACTOR;
    return NODE_JOINTED | (length_squared(joint->force) > 0 ? NODE_LOADED : 0) |
           (joint->strain > STRAINED_SLOPS * rigid->tuning.slop ? NODE_STRAINED : 0) |
           (joint->strain > OVERSTRAINED_SLOPS * rigid->tuning.slop ? NODE_OVERSTRAINED : 0) |
           (is_towed || (traits & JOINT_RUNNING && !is_stalled(store, joint)) ? NODE_CARRIED : 0) |
           (!(traits & JOINT_PASSIVE) || is_towed || is_led ? NODE_DRIVEN : 0) |
           (anchor != NONE ? NODE_TETHERED : 0);
}

static void mark_nodes(rigid_solver *rigid, const rigid_joint *joint, const joint_link *link)
{
    body_node *bodies = rigid->plan.nodes.items;
    joint_node *nodes = rigid->joint_plan.nodes.items;
    const bool is_anchored = link->nodes[0] == NONE || link->nodes[1] == NONE;
    const uint32_t traits = joint->layout.traits;
    const uint32_t flags =
        flags_from(rigid, joint, is_anchored ? joint->bodies[link->nodes[1] == NONE] : NONE);
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t node = link->nodes[side];
        if (node != NONE) {
            bodies[node].flags |= (uint16_t)flags;
            bodies[node].grip += traits & JOINT_BRAKED ? HOLDING_POINTS : 0;
            nodes[node].arm_squared =
                tn_max(length_squared(joint->ends[side].position), nodes[node].arm_squared);
        }
    }
    const uint32_t own = own_node(link);
    bodies[own].weight++;
    bodies[own].is_axled |= is_anchored && traits & JOINT_AXLED;
    nodes[own].joint_count++;
    nodes[own].is_anchored |= is_anchored;
    nodes[own].is_overstrained |= joint->is_stressed || flags & NODE_OVERSTRAINED;
    nodes[own].is_limp |= traits & JOINT_BRAKED && joint->layout.drives == TWIST_BITS;
    if (!is_anchored && join_sets(nodes, sizeof *nodes, link->nodes[0], link->nodes[1])) {
        join_sets(bodies, sizeof *bodies, link->nodes[0], link->nodes[1]);
    }
}

static void link_joint(rigid_solver *rigid, uint32_t index)
{
    const rigid_store *store = &rigid->store;
    const rigid_joint *joint = &store->joints.items[index];
    joint_plan *plan = &rigid->joint_plan;
    joint_link link = {.joint = index, .layout = joint->layout, .was_stressed = joint->is_stressed};
    for (uint32_t side = 0; side < 2; side++) {
        const bool is_awake = joint->is_used && bits_have(&store->awake, joint->bodies[side]);
        link.nodes[side] = is_awake ? rigid->plan.node_of.items[joint->bodies[side]] : NONE;
    }
    if (own_node(&link) == NONE) {
        return;
    }
    if (plan->links.count == 0) {
        for (uint32_t i = 0; i < rigid->awake.count; i++) {
            plan->nodes.items[i] = (joint_node){.assembly = i};
        }
    }
    plan->link_of.items[index] = plan->links.count;
    plan->links.items[plan->links.count++] = link;
    mark_nodes(rigid, joint, &link);
}

/* The anchor of a crank or of a flailing limb leaves its tangent in every substep, and opens its
 * joint. */
static uint32_t flags_for_whirling(const rigid_solver *rigid, const rigid_body *body, float arm)
{
    const float substep = rigid->request.dt / (float)rigid->settings.substeps;
    const float gap = arm * length_squared(body->spin) * substep * substep / 2;
    return gap > rigid->tuning.slop       ? NODE_TEARING
           : gap > rigid->tuning.slop / 4 ? NODE_OVERSTRAINED
                                          : 0;
}

static void sum_up_assemblies(rigid_solver *rigid)
{
    joint_node *nodes = rigid->joint_plan.nodes.items;
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        if (!(rigid->plan.nodes.items[i].flags & NODE_JOINTED)) {
            continue;
        }
        const rigid_body *body = &rigid->store.bodies.items[rigid->awake.items[i]];
        const float inverse_mass = body->inverse_mass;
        const float near = LONG_ARM * body->outline.reach + tn_length(body->local_centre);
        nodes[i].assembly = nodes[nodes[i].assembly].assembly;
        joint_node *first = &nodes[nodes[i].assembly];
        first->joint_count += nodes[i].assembly != i ? nodes[i].joint_count : 0;
        first->body_count++;
        const body_travel *travel = &rigid->travels.items[rigid->awake.items[i]];
        body_node *node = &rigid->plan.nodes.items[i];
        if (node->flags & NODE_STRUCK &&
            tn_length(travel->shift) + travel->swing > TEARING_SLOPS * rigid->tuning.slop) {
            node->flags |= NODE_TEARING;
        }
        first->is_limp |= nodes[i].is_limp;
        if (node->flags & NODE_DRIVEN || first->is_limp) {
            node->flags |= (uint16_t)flags_for_whirling(rigid, body, sqrtf(nodes[i].arm_squared));
        }
        first->is_levered |= nodes[i].arm_squared > near * near;
        first->mass += 1 / inverse_mass;
        first->most_inverse_mass = tn_max(inverse_mass, first->most_inverse_mass);
        first->is_anchored |= nodes[i].is_anchored;
        first->is_overstrained |= nodes[i].is_overstrained;
    }
}

/* A joint on its own is solved exactly in its lane. Finding which of a limp ragdoll's joints stick
 * takes many factors, so one that hangs gets more substeps instead. */
static bool wants_exact(const joint_node *first)
{
    return first->joint_count > 1 && first->joint_count < first->body_count + MOST_LOOPS &&
           ((first->is_anchored && !first->is_limp) || first->is_levered || has_loops(first) ||
            first->joint_count >= LONG_ASSEMBLY ||
            first->mass * first->most_inverse_mass > HEAVY_ASSEMBLY);
}

static bool dangles(const joint_node *first)
{
    return first->is_anchored && first->is_limp && !first->is_exact && first->joint_count > 1;
}

bool link_joints(rigid_solver *rigid)
{
    joint_plan *plan = &rigid->joint_plan;
    plan->links.count = plan->assemblies.count = plan->order.count = plan->visit = 0;
    if (rigid->store.joints.count == 0) {
        return true;
    }
    if (!reserve_links(rigid)) {
        return false;
    }
    list_awake_joints(rigid);
    for (uint32_t i = 0; i < plan->listed.count; i++) {
        link_joint(rigid, plan->listed.items[i]);
    }
    if (plan->links.count == 0) {
        return true;
    }
    joint_node *nodes = plan->nodes.items;
    sum_up_assemblies(rigid);
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        if (nodes[i].assembly == i && wants_exact(&nodes[i])) {
            order_assembly(rigid, i);
        }
        if (nodes[i].assembly == i && dangles(&nodes[i])) {
            rigid->plan.nodes.items[i].flags |= NODE_DANGLING;
        }
    }
    for (uint32_t index = 0; index < plan->links.count; index++) {
        joint_link *link = &plan->links.items[index];
        joint_node *own = &nodes[own_node(link)];
        joint_node *other = link->nodes[1] == NONE ? own : &nodes[link->nodes[1]];
        link->bucket =
            nodes[own->assembly].is_exact ? NONE : take_colour(&own->colours, &other->colours);
        link->is_stressed = nodes[own->assembly].is_exact && has_loops(&nodes[own->assembly]);
    }
    return true;
}

bool share_assembly(const rigid_solver *rigid, uint32_t a, uint32_t b)
{
    const joint_node *nodes = rigid->joint_plan.nodes.items;
    const uint32_t *node_of = rigid->plan.node_of.items;
    return rigid->joint_plan.links.count > 0 && bits_have(&rigid->store.awake, a) &&
           bits_have(&rigid->store.awake, b) &&
           nodes[node_of[a]].assembly == nodes[node_of[b]].assembly;
}

void joint_plan_release(const tn_host *host, joint_plan *plan)
{
    ARRAY_RELEASE(host, &plan->awake);
    ARRAY_RELEASE(host, &plan->listed);
    ARRAY_RELEASE(host, &plan->link_of);
    ARRAY_RELEASE(host, &plan->links);
    ARRAY_RELEASE(host, &plan->nodes);
    ARRAY_RELEASE(host, &plan->frontier);
    ARRAY_RELEASE(host, &plan->order);
    ARRAY_RELEASE(host, &plan->sets);
    ARRAY_RELEASE(host, &plan->assemblies);
    ARRAY_RELEASE(host, &plan->buckets);
    ARRAY_RELEASE(host, &plan->colours);
    ARRAY_RELEASE(host, &plan->batches);
}
