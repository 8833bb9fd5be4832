#include "../rigid.h"
#include "common/math/joint_measures.h"
#include "exact.h"

/* A loose tree with fewer joints and no more than this many times its lightest body's mass,
 * such as a ragdoll, carries too little for its joints to give. */
#define LONG_ASSEMBLY 24u
#define HEAVY_ASSEMBLY 160.0f
#define LONG_ARM 1.5f /* times its body's reach */
#define TEARING_SLOPS                                                                              \
    40.0f                    /* of travel in a step, for a body that is about to strike something  \
                              */
#define STALLED_SECONDS 0.1f /* from its limit; it is there before it can sleep */
#define MOST_LOOPS 256u

/* Within a colour, joints lie by the work that they take, so that a batch's lanes are alike. */
enum joint_sort {
    BARE_BALL,
    BALL,
    OTHER_JOINT,
    JOINT_SORTS
};

static uint32_t sort_of(joint_layout layout)
{
    return !(layout.traits & JOINT_PINNED) || layout.locks != LENGTH_BITS ? OTHER_JOINT
           : layout.drives | layout.limits                                ? BALL
                                                                          : BARE_BALL;
}

static uint32_t find_assembly(joint_node *nodes, uint32_t index)
{
    while (nodes[index].assembly != index) {
        nodes[index].assembly = nodes[nodes[index].assembly].assembly;
        index = nodes[index].assembly;
    }
    return index;
}

static uint32_t own_node(const joint_link *link)
{
    return link->nodes[link->nodes[0] == NONE];
}

static bool reserve_links(rigid_solver *rigid)
{
    const tn_host *host = rigid->host;
    joint_plan *plan = &rigid->joint_plan;
    const uint32_t joints = rigid->store.joints.count;
    return bits_reserve(host, &plan->awake, joints) && ARRAY_RESERVE(host, &plan->listed, joints) &&
           ARRAY_RESERVE(host, &plan->link_of, joints) &&
           ARRAY_RESERVE(host, &plan->links, joints) &&
           ARRAY_RESERVE(host, &plan->order, 2 * joints + 1) &&
           ARRAY_RESERVE(host, &plan->found, joints / 2 + 1) &&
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

/* What a joint means for the sleep and the turning of one of its bodies. */
static void mark_end(const rigid_solver *rigid, const rigid_joint *joint, uint32_t other,
                     bool is_anchor, body_node *node)
{
    const rigid_store *store = &rigid->store;
    const uint32_t traits = joint->layout.traits;
    const bool is_strained = joint->strain > STRAINED_SLOPS * rigid->tuning.slop;
    node->flags |=
        (is_strained ? NODE_STRAINED : 0) |
        (joint->strain > OVERSTRAINED_SLOPS * rigid->tuning.slop ? NODE_OVERSTRAINED : 0);
    node->flags |= NODE_JOINTED | (length_squared(joint->force) > 0 ? NODE_LOADED : 0);
    node->grip += traits & JOINT_BRAKED ? HOLDING_POINTS : 0;
    const bool is_towed = is_anchor && bits_have(&store->driven, other);
    const bool is_led = is_anchor && store->bodies.items[other].kind == TN_BODY_ACTOR;
    node->flags |=
        (is_towed || (traits & JOINT_RUNNING && !is_stalled(store, joint)) ? NODE_CARRIED : 0) |
        (!(traits & JOINT_PASSIVE) || is_towed || is_led ? NODE_DRIVEN : 0) |
        (is_anchor ? NODE_TETHERED : 0);
    node->is_axled |= is_anchor && traits & JOINT_AXLED && !is_strained;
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
    const bool is_anchored = link.nodes[0] == NONE || link.nodes[1] == NONE;
    body_node *nodes = rigid->plan.nodes.items;
    for (uint32_t side = 0; side < 2; side++) {
        if (link.nodes[side] != NONE) {
            mark_end(rigid, joint, joint->bodies[!side], is_anchored, &nodes[link.nodes[side]]);
            float *arm = &plan->nodes.items[link.nodes[side]].arm_squared;
            *arm = tn_max(length_squared(joint->ends[side].position), *arm);
        }
    }
    nodes[own_node(&link)].weight++;

    plan->nodes.items[own_node(&link)].joint_count++;
    plan->nodes.items[own_node(&link)].is_anchored |= is_anchored;
    plan->nodes.items[own_node(&link)].is_overstrained |=
        joint->is_stressed || joint->strain > OVERSTRAINED_SLOPS * rigid->tuning.slop;
    if (!is_anchored) {
        const uint32_t a = find_assembly(plan->nodes.items, link.nodes[0]);
        const uint32_t b = find_assembly(plan->nodes.items, link.nodes[1]);
        if (a != b) {
            plan->nodes.items[a > b ? a : b].assembly = a < b ? a : b;
            join_islands(nodes, a, b);
        }
    }
    plan->link_of.items[index] = plan->links.count;
    plan->links.items[plan->links.count++] = link;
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
        first->is_levered |= nodes[i].arm_squared > near * near;
        first->mass += 1 / inverse_mass;
        first->most_inverse_mass = tn_max(inverse_mass, first->most_inverse_mass);
        first->is_anchored |= nodes[i].is_anchored;
        first->is_overstrained |= nodes[i].is_overstrained;
    }
}

/* A joint on its own is solved exactly in its lane. */
static bool wants_exact(const joint_node *first)
{
    return first->joint_count > 1 && first->joint_count < first->body_count + MOST_LOOPS &&
           (first->is_anchored || first->is_levered || has_loops(first) ||
            first->joint_count >= LONG_ASSEMBLY ||
            first->mass * first->most_inverse_mass > HEAVY_ASSEMBLY);
}

bool link_joints(rigid_solver *rigid)
{
    joint_plan *plan = &rigid->joint_plan;
    plan->links.count = plan->found.count = plan->order.count = plan->visit = 0;
    if (rigid->store.joints.count == 0) {
        return true;
    }
    if (!reserve_links(rigid)) {
        return false;
    }
    joint_node *nodes = plan->nodes.items;
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        nodes[i] = (joint_node){.assembly = i};
    }
    list_awake_joints(rigid);
    for (uint32_t i = 0; i < plan->listed.count; i++) {

        link_joint(rigid, plan->listed.items[i]);
    }
    sum_up_assemblies(rigid);
    for (uint32_t i = 0; i < rigid->awake.count; i++) {
        if (nodes[i].assembly == i && wants_exact(&nodes[i])) {
            order_assembly(rigid, i);
        }
    }
    for (joint_link *link = plan->links.items; link != plan->links.items + plan->links.count;
         link++) {
        joint_node *own = &nodes[own_node(link)];
        joint_node *other = link->nodes[1] == NONE ? own : &nodes[link->nodes[1]];
        link->bucket =
            nodes[own->assembly].is_exact ? NONE : take_colour(&own->colours, &other->colours);
        link->is_stressed = nodes[own->assembly].is_exact && has_loops(&nodes[own->assembly]);
    }
    return true;
}

static island_group *group_of(const rigid_solver *rigid, uint32_t node)
{
    return &rigid->plan.groups.items[rigid->plan.nodes.items[node].group];
}

/* Each group's colours are followed by one more, for the joints that are solved exactly. */
static bool count_buckets(rigid_solver *rigid)
{
    joint_plan *plan = &rigid->joint_plan;
    joint_link *links = plan->links.items;
    for (const joint_link *link = links; link != links + plan->links.count; link++) {
        island_group *group = group_of(rigid, own_node(link));
        if (link->bucket != NONE && link->bucket >= group->joint_colours.count) {
            group->joint_colours.count = link->bucket + 1;
        }
        group->rows.count += link->nodes[0] == NONE || link->nodes[1] == NONE;
    }
    uint32_t colours = 0;
    for (uint32_t i = 0; i < rigid->plan.groups.count; i++) {
        rigid->plan.groups.items[i].joint_colours.first = colours;
        colours += rigid->plan.groups.items[i].joint_colours.count + 1;
    }
    if (!ARRAY_RESERVE(rigid->host, &plan->colours, colours) ||
        !ARRAY_RESERVE(rigid->host, &plan->buckets, (uint64_t)colours * JOINT_SORTS)) {
        return false;
    }
    memset(plan->buckets.items, 0, sizeof(uint32_t) * colours * JOINT_SORTS);
    for (joint_link *link = links; link != links + plan->links.count; link++) {
        const index_span own = group_of(rigid, own_node(link))->joint_colours;
        if (link->bucket != NONE) {
            link->bucket = (own.first + link->bucket) * JOINT_SORTS + sort_of(link->layout);
        }
        plan->buckets
            .items[link->bucket != NONE ? link->bucket : (own.first + own.count) * JOINT_SORTS]++;
    }
    return true;
}

/* Turns the buckets' counts into their first lanes. */
bool count_joints(rigid_solver *rigid)
{
    joint_plan *plan = &rigid->joint_plan;
    if (plan->links.count == 0 || !count_buckets(rigid)) {
        return plan->links.count == 0;
    }
    for (uint32_t i = 0; i < plan->found.count; i++) {
        group_of(rigid, plan->found.items[i].node)->assemblies.count++;
    }
    uint32_t batches = 0, assemblies = 0;
    for (uint32_t i = 0; i < rigid->plan.groups.count; i++) {
        island_group *group = &rigid->plan.groups.items[i];
        const uint32_t own_assemblies = group->assemblies.count;
        group->assemblies = (index_span){assemblies, 0};
        assemblies += own_assemblies;
        group->joint_batches.first = batches;
        for (uint32_t j = 0; j <= group->joint_colours.count; j++) {
            const size_t colour = group->joint_colours.first + j;
            plan->colours.items[colour] =
                lay_out_colour(plan->buckets.items + colour * JOINT_SORTS, JOINT_SORTS, batches,
                               group->joint_batches.first);
            batches += plan->colours.items[colour].count;
        }
        group->joint_batches.count = batches - group->joint_batches.first;
    }
    if (!ARRAY_RESERVE(rigid->host, &plan->batches, batches)) {
        return false;
    }
    plan->batches.count = batches;
    return true;
}

/* Solved exactly, a loop's joints can pull hard against each other, and sweeps would not survive
 * those forces. So it stays that way while it can, and otherwise begins with none. */
static void note_stress(rigid_joint *joint, bool is_stressed)
{
    joint->is_stressed = is_stressed;
    if (!is_stressed) {
        memset(joint->forces, 0, sizeof joint->forces);
        memset(joint->drive_forces, 0, sizeof joint->drive_forces);
    }
}

static void place_link(rigid_solver *rigid, const joint_link *link, uint32_t place)
{
    joint_batch *batch = &rigid->joint_plan.batches.items[place / BATCH_LANES];
    const uint32_t lane = place % BATCH_LANES;
    batch->joints[lane] = link->joint;
    if (link->is_stressed != link->was_stressed) {
        note_stress(&rigid->store.joints.items[link->joint], link->is_stressed);
    }
    batch->layout.locks |= link->layout.locks;
    batch->layout.drives |= link->layout.drives;
    batch->layout.limits |= link->layout.limits;
    batch->layout.traits &= link->layout.traits;
    for (uint32_t side = 0; side < 2; side++) {
        if (link->nodes[side] != NONE) {
            batch->rows[side][lane] = rigid->plan.nodes.items[link->nodes[side]].row;
            continue;
        }
        island_group *group = group_of(rigid, own_node(link));
        batch->rows[side][lane] = group->rows.count;
        rigid->plan.members.items[group->rows.first + group->rows.count++] =
            ANCHOR_ROW | rigid->store.joints.items[link->joint].bodies[side];
    }
}

static void place_assembly(rigid_solver *rigid, assembly own)
{
    joint_plan *plan = &rigid->joint_plan;
    island_group *group = group_of(rigid, own.node);
    const index_span colours = group->joint_colours;
    uint32_t *place = &plan->buckets.items[(size_t)(colours.first + colours.count) * JOINT_SORTS];
    const ordered_joint *order = plan->order.items + own.joints.first;
    own.joints.first = *place - group->joint_batches.first * BATCH_LANES;
    for (uint32_t i = 0; i < own.joints.count; i++) {
        place_link(rigid, &plan->links.items[order[i].link], (*place)++);
    }
    own.offset = group->exact_bytes;
    group->exact_bytes += exact_bytes(&own);
    plan->assemblies.items[group->assemblies.first + group->assemblies.count++] = own;
}

void fill_joint_batches(rigid_solver *rigid)
{
    joint_plan *plan = &rigid->joint_plan;
    if (plan->links.count == 0) {
        return;
    }
    const joint_batch empty = {.joints = {NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE},
                               .layout.traits = UINT8_MAX};
    for (uint32_t i = 0; i < plan->batches.count; i++) {
        plan->batches.items[i] = empty;
    }
    for (const joint_link *link = plan->links.items; link != plan->links.items + plan->links.count;
         link++) {
        if (link->bucket != NONE) {
            place_link(rigid, link, plan->buckets.items[link->bucket]++);
        }
    }
    for (uint32_t i = 0; i < plan->found.count; i++) {
        place_assembly(rigid, plan->found.items[i]);
    }
    for (uint32_t i = 0; i < rigid->plan.groups.count; i++) {
        island_group *group = &rigid->plan.groups.items[i];
        joint_batch *batches = plan->batches.items + group->joint_batches.first;
        for (joint_batch *batch = batches; batch != batches + group->joint_batches.count; batch++) {
            batch->lock_count = (uint8_t)__builtin_popcount(batch->layout.locks);
            batch->drive_count = (uint8_t)__builtin_popcount(batch->layout.drives);
            batch->freedom_count = (uint8_t)(rows_of(batch->layout) - batch->lock_count);
            batch->is_ball = batch->lock_count == 3 && batch->layout.traits & JOINT_PINNED &&
                             batch->layout.traits & JOINT_UNBREAKABLE &&
                             batch < batches + exact_batches(plan, group).first;
            batch->offset = group->joint_floats;
            group->joint_floats += floats_of(batch);
        }
    }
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
    ARRAY_RELEASE(host, &plan->found);
    ARRAY_RELEASE(host, &plan->assemblies);
    ARRAY_RELEASE(host, &plan->buckets);
    ARRAY_RELEASE(host, &plan->colours);
    ARRAY_RELEASE(host, &plan->batches);
}
