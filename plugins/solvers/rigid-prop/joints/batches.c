/* Lays out each group's joints in batches, colour by colour, and then its assemblies. */
#include "../rigid.h"
#include "exact.h"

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
            plan->buckets.items[link->bucket]++;
        }
    }
    return true;
}

static uint32_t *exact_bucket(const joint_plan *plan, const island_group *group)
{
    const index_span colours = group->joint_colours;
    return &plan->buckets.items[(size_t)(colours.first + colours.count) * JOINT_SORTS];
}

/* An assembly begins a batch, unless it fits into what is left of the last one. */
static void count_sets(rigid_solver *rigid)
{
    joint_plan *plan = &rigid->joint_plan;
    for (uint32_t i = 0; i < plan->assemblies.count; i++) {
        assembly *own = &plan->assemblies.items[i];
        island_group *group = group_of(rigid, own->node);
        uint32_t *lanes = exact_bucket(plan, group);
        const uint32_t left = -*lanes % BATCH_LANES;
        own->opens_set = own->joints.count > left;
        own->lane = *lanes + (own->opens_set ? left : 0);
        *lanes = own->lane + own->joints.count;
        group->assembly_sets.count += own->opens_set;
    }
}

/* Turns the buckets' counts into their first lanes. */
bool count_joints(rigid_solver *rigid)
{
    joint_plan *plan = &rigid->joint_plan;
    if (plan->links.count == 0 || !count_buckets(rigid)) {
        return plan->links.count == 0;
    }
    count_sets(rigid);
    uint32_t batches = 0, sets = 0;
    for (uint32_t i = 0; i < rigid->plan.groups.count; i++) {
        island_group *group = &rigid->plan.groups.items[i];
        const uint32_t own_sets = group->assembly_sets.count;
        group->assembly_sets = (index_span){sets, 0};
        sets += own_sets;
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

static void place_assembly(rigid_solver *rigid, assembly *own)
{
    joint_plan *plan = &rigid->joint_plan;
    island_group *group = group_of(rigid, own->node);
    const uint32_t place = *exact_bucket(plan, group) + own->lane;
    const ordered_joint *order = plan->order.items + own->joints.first;
    for (uint32_t i = 0; i < own->joints.count; i++) {
        place_link(rigid, &plan->links.items[order[i].link], place + i);
    }
    group->assembly_sets.count += own->opens_set;
    assembly_set *set =
        &plan->sets.items[group->assembly_sets.first + group->assembly_sets.count - 1];
    if (own->opens_set) {
        *set = (assembly_set){.lanes.first = place - group->joint_batches.first * BATCH_LANES,
                              .offset = group->exact_bytes};
    }
    own->before = set->size;
    set->lanes.count += own->joints.count;
    set->size.bodies += own->size.bodies;
    set->size.panels += own->size.panels;
    set->size.tiles += own->size.tiles;
    group->exact_bytes = set->offset + layout_of_system(set).end;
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
    for (uint32_t index = 0; index < plan->links.count; index++) {
        const joint_link *link = &plan->links.items[index];
        if (link->bucket != NONE) {
            place_link(rigid, link, plan->buckets.items[link->bucket]++);
        }
    }
    for (uint32_t i = 0; i < plan->assemblies.count; i++) {
        place_assembly(rigid, &plan->assemblies.items[i]);
    }
    for (uint32_t i = 0; i < rigid->plan.groups.count; i++) {
        island_group *group = &rigid->plan.groups.items[i];
        joint_batch *batches = plan->batches.items + group->joint_batches.first;
        for (joint_batch *batch = batches; batch != batches + group->joint_batches.count; batch++) {
            batch->lock_count = (uint8_t)__builtin_popcount(batch->layout.locks);
            batch->drive_count = (uint8_t)__builtin_popcount(batch->layout.drives);
            batch->freedom_count = (uint8_t)(rows_of(batch->layout) - batch->lock_count);
            batch->is_exact = batch >= batches + exact_batches(plan, group).first;
            batch->is_ball = batch->lock_count == 3 && batch->layout.traits & JOINT_PINNED &&
                             batch->layout.traits & JOINT_UNBREAKABLE && !batch->is_exact;
            batch->offset = group->joint_floats;
            group->joint_floats += floats_of(batch);
        }
    }
}
