#include "effort.h"
#include "idle.h"
#include "locks.h"
#include "tension.h"
#include "turntables.h"

static void bear(body_node *node, const pair_contact *contact)
{
    node->flags |= contact->grip > 0 ? NODE_LOADED : 0;
    node->grip += contact->grip > 0 ? contact->grip - 1u : 0;
}

static node_link link_contact(const rigid_store *store, const body_pair *pair,
                              const pair_contact *contact, body_node *own, body_node *other)
{
    node_link link = {.point_count = contact->point_count,
                      .is_static = pair->flags & PAIR_STATIC,
                      .is_loaded = contact->grip > 0,
                      .struck = contact->flags & (CONTACT_STRUCK | CONTACT_DEEP)};
    own->weight++;
    own->flags |= contact->flags & CONTACT_STRUCK ? NODE_STRUCK : 0;
    ask_for(own, contact->efforts, bears(contact) ? contact->imbalance : 0);
    bear(own, contact);
    if (other) {
        bear(other, contact);
        link.colour = take_colour(&own->colours, &other->colours);
        return link;
    }
    link.is_kinematic = !link.is_static;
    link.colour =
        link.is_static ? own->static_colours++ : take_colour(&own->colours, &own->colours);
    own->flags |= contact->grip > 1 ? NODE_ANCHORED : 0;
    own->flags |= contact->flags & CONTACT_FORCED ? NODE_FORCED : 0;
    if (contact->flags & CONTACT_DEEP) {
        atomic_store_explicit(&own->is_deep, true, memory_order_relaxed);
    }
    if (bits_have(&store->driven, pair->key.bodies[1])) {
        own->flags |= NODE_DRIVEN | (contact->flags & CONTACT_TOUCHING ? NODE_CARRIED : 0);
    }
    return link;
}

/* A pair with a sleeper is left out: one that was about to touch it has woken it. */
static void link_nodes(const rigid_store *store, const parted_list *pairs, solve_plan *plan)
{
    body_node *nodes = plan->nodes.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        fetch_pairs_ahead(store, pairs->items + i, pairs->count - i);
        const body_pair *pair = &store->pairs.items[pairs->items[i]];
        const uint32_t second = pair->key.bodies[1];
        if (pair->manifold_count == 0 || !bits_have(&store->awake, pair->key.bodies[0])) {
            continue;
        }
        const uint32_t own = plan->node_of.items[pair->key.bodies[0]];
        const uint32_t other =
            bits_have(&store->awake, second) ? plan->node_of.items[second] : NONE;
        if (other == NONE && store->bodies.items[second].kind == TN_BODY_DYNAMIC) {
            continue;
        }
        if (other != NONE && nodes[own].island != nodes[other].island) {
            join_sets(nodes, sizeof *nodes, own, other);
        }
        bool is_struck = false;
        FOR_EACH_MANIFOLD (place, store, pair) {
            is_struck |= store->contacts.items[place].flags & CONTACT_STRUCK;
            node_link *link = &plan->links.items[count++];
            *link = link_contact(store, pair, &store->contacts.items[place], &nodes[own],
                                 other == NONE ? NULL : &nodes[other]);
            link->pair = pairs->items[i];
            link->contact = place;
            link->nodes[0] = own;
            link->nodes[1] = other;
        }
        if (is_struck && other == NONE) {
            nodes[own].flags |= nodes[own].has_landed ? NODE_STRADDLES : 0;
            nodes[own].has_landed = true;
        }
    }
    plan->links.count = count;
}

static void sum_up_islands(solve_plan *plan)
{
    plan->most_imbalance = 0;
    uint32_t efforts = 0;
    body_node *nodes = plan->nodes.items;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        nodes[i].island = nodes[nodes[i].island].island;
        body_node *first = &nodes[nodes[i].island];
        first->weight += nodes[i].island != i ? nodes[i].weight : 0;
        first->island_flags |= nodes[i].flags;
        ask_for(first, nodes[i].efforts, nodes[i].imbalance);
        first->is_crushing = first->imbalance >= CRUSHING_IMBALANCE;
        plan->most_imbalance = larger(plan->most_imbalance, nodes[i].imbalance);
        efforts |= nodes[i].efforts[FOR_LOOKS] | nodes[i].efforts[FOR_SAFETY];
    }
    plan->has_demands = plan->most_imbalance > 0 || efforts >> EFFORT_SHIFT > 1;
}

/* A group is swept until its slowest island has settled, so those that are swept share little. */
#define SWEPT_GROUP_WEIGHT 24u
/* An exact solve takes several times the memory and the time for its weight. */
#define EXACT_GROUP_WEIGHT 96u

/* The group that is being filled with the islands of one effort, swept or not, jointed or not. */
typedef struct open_group {
    uint32_t index, weight;
} open_group;

static bool place_island(rigid_solver *rigid, open_group groups[][2][2], body_node *first)
{
    solve_plan *plan = &rigid->plan;
    const bool is_alone = first->weight == 1 && !(first->island_flags & ~NODE_RESTLESS);
    const uint32_t effort = is_alone ? 0 : island_effort(first);
    const sweep_demand demand = is_alone ? (sweep_demand){1, 1, NOT_SQUEEZED}
                                         : island_sweeps(first, substeps_for(rigid, effort));
    const uint32_t sweeps = demand.sweeps;
    open_group *open = &groups[effort][sweeps > 1][(first->island_flags & NODE_JOINTED) != 0];
    const uint32_t most = sweeps > 1                         ? SWEPT_GROUP_WEIGHT
                          : first->island_flags & NODE_EXACT ? EXACT_GROUP_WEIGHT
                                                             : GROUP_WEIGHT;
    if (open->weight == 0 || open->weight + first->weight > most) {
        *open = (open_group){plan->groups.count, 0};
        if (!ARRAY_PUSH(rigid->host, &plan->groups,
                        (island_group){.rows.count = 1, .substeps = substeps_for(rigid, effort)})) {
            return false;
        }
    }
    island_group *group = &plan->groups.items[open->index];
    group->sweeps = larger(group->sweeps, sweeps);
    group->slowness = larger(group->slowness, demand.slowness);
    group->squeeze = demand.squeeze > group->squeeze ? demand.squeeze : group->squeeze;
    group->weight = open->weight += first->weight;
    first->group = open->index;
    return true;
}

static uint32_t colours_up_to(uint32_t set)
{
    return set ? LOW_COLOURS - (uint32_t)__builtin_clz(set) : 0;
}

/* Packs islands into groups, and gives each body a row. */
static bool form_groups(rigid_solver *rigid)
{
    solve_plan *plan = &rigid->plan;
    body_node *nodes = plan->nodes.items;
    open_group open[MOST_EFFORT + 1][2][2] = {0};
    plan->groups.count = 0;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        body_node *node = &nodes[i];
        if (node->island == i && !place_island(rigid, open, node)) {
            return false;
        }
        node->group = nodes[node->island].group;
        node->sleep_speed = sleep_speed_of(rigid, node);
        island_group *group = &plan->groups.items[node->group];
        const uint32_t low = colours_up_to(node->colours.low);
        node->row = group->rows.count++;
        group->body_count++;
        group->moving_colours = larger(group->moving_colours,
                                       node->colours.high ? LOW_COLOURS + node->colours.high : low);
        group->idle_colours = larger(group->idle_colours, colours_up_to(node->idle_colours));
        group->static_colours = larger(group->static_colours, node->static_colours);
    }
    return true;
}

/* A bucket holds the contacts of one group, colour and number of points, the most points first, so
 * that a batch's lanes have about as much to do. This counts what goes into each. */
static bool count_buckets(const tn_host *host, solve_plan *plan)
{
    uint32_t colours = 0;
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        island_group *group = &plan->groups.items[i];
        group->colours = (index_span){colours, group->idle_colours + group->moving_colours +
                                                   group->static_colours};
        colours += group->colours.count;
    }
    if (!ARRAY_RESERVE(host, &plan->colours, colours) ||
        !ARRAY_RESERVE(host, &plan->buckets, (uint64_t)colours * PATCH_POINTS + 1)) {
        return false;
    }
    plan->colours.count = colours;
    memset(plan->buckets.items, 0, sizeof(uint32_t) * colours * PATCH_POINTS);
    for (uint32_t i = 0; i < plan->links.count; i++) {
        node_link *link = &plan->links.items[i];
        island_group *group = &plan->groups.items[plan->nodes.items[link->nodes[0]].group];
        const uint32_t colour = group->colours.first + link->colour +
                                (link->is_idle ? 0 : group->idle_colours) +
                                (link->is_static ? group->moving_colours : 0);
        link->bucket = (colour + 1) * PATCH_POINTS - link->point_count;
        plan->buckets.items[link->bucket]++;
        group->rows.count += link->is_kinematic;
    }
    return true;
}

/* Turns the buckets' counts into their first lanes, and lays out the groups. */
static bool lay_out(const tn_host *host, solve_plan *plan)
{
    uint32_t rows = 0;
    uint32_t batches = 0;
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        island_group *group = &plan->groups.items[i];
        group->rows.first = rows;
        group->batches.first = batches;
        rows += group->rows.count;
        for (uint32_t j = 0; j < group->colours.count; j++) {
            const size_t colour = group->colours.first + j;
            plan->colours.items[colour] =
                lay_out_colour(plan->buckets.items + colour * PATCH_POINTS, PATCH_POINTS, batches,
                               group->batches.first);
            batches += plan->colours.items[colour].count;
        }
        group->batches.count = batches - group->batches.first;
        group->rows.count = group->body_count + 1;
    }
    if (!ARRAY_RESERVE(host, &plan->members, rows) ||
        !ARRAY_RESERVE(host, &plan->batches, batches + 1)) {
        return false;
    }
    plan->batches.count = batches;
    return true;
}

/* A kinematic body gets a row for each of its contacts, so that it joins no islands. */
static void fill_batches(const index_list *awake, solve_plan *plan)
{
    const body_node *nodes = plan->nodes.items;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        const island_group *group = &plan->groups.items[nodes[i].group];
        plan->members.items[group->rows.first + nodes[i].row] = awake->items[i];
    }
    for (uint32_t i = 0; i < plan->links.count; i++) {
        const node_link *link = &plan->links.items[i];
        const uint32_t place = plan->buckets.items[link->bucket]++;
        const uint32_t lane = place % BATCH_LANES;
        contact_batch *batch = &plan->batches.items[place / BATCH_LANES];
        batch->pairs[lane] = link->pair;
        batch->contacts[lane] = link->contact;
        batch->point_count = lane == 0 ? link->point_count : batch->point_count;
        batch->rows[1][lane] = 0;
        batch->is_static = link->is_static;
        batch->struck[lane] = -link->struck;
        batch->turntables[lane] = link->turntable;
        batch->rows[0][lane] = nodes[link->nodes[0]].row;
        if (link->nodes[1] != NONE) {
            batch->rows[1][lane] = nodes[link->nodes[1]].row;
        } else if (link->is_kinematic) {
            island_group *group = &plan->groups.items[nodes[link->nodes[0]].group];
            batch->rows[1][lane] = group->rows.count;
            plan->members.items[group->rows.first + group->rows.count++] = link->pair;
        }
    }
}

/* The lanes of each colour's last batch that no contact has taken. */
static void blank_spare_lanes(solve_plan *plan)
{
    for (uint32_t colour = 1; colour <= plan->colours.count; colour++) {
        const uint32_t end = plan->buckets.items[colour * PATCH_POINTS - 1];
        contact_batch *batch = &plan->batches.items[end / BATCH_LANES];
        for (uint32_t lane = end % BATCH_LANES; lane > 0 && lane < BATCH_LANES; lane++) {
            batch->pairs[lane] = NONE;
            batch->contacts[lane] = batch->rows[0][lane] = batch->rows[1][lane] = 0;
            batch->struck[lane] = batch->turntables[lane] = 0;
        }
    }
}

static void place_constraints(solve_plan *plan)
{
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        island_group *group = &plan->groups.items[i];
        contact_batch *batches = plan->batches.items + group->batches.first;
        for (uint32_t j = 0; j < group->batches.count; j++) {
            static const uint8_t none[BATCH_LANES] = {0};
            contact_batch *batch = &batches[j];
            batch->has_turntables = memcmp(batch->turntables, none, sizeof none) != 0;
            batch->floats = (uint16_t)(CONSTRAINT_FLOATS + batch->point_count * POINT_FLOATS +
                                       batch->has_turntables * TURNTABLE_FLOATS);
            batch->offset = group->constraint_floats;
            group->constraint_floats += batch->floats;
        }
    }
}

bool plan_make(rigid_solver *rigid)
{
    const tn_host *host = rigid->host;
    const rigid_store *store = &rigid->store;
    const index_list *awake = &rigid->awake;
    solve_plan *plan = &rigid->plan;
    if (!ARRAY_RESERVE(host, &plan->nodes, awake->count) ||
        !ARRAY_RESERVE(host, &plan->node_of, store->bodies.count) ||
        !ARRAY_RESERVE(host, &plan->links, store->contacts.count)) {
        return false;
    }
    plan->nodes.count = awake->count;
    for (uint32_t i = 0; i < awake->count; i++) {
        plan->nodes.items[i] = (body_node){.island = i, .weight = 1};
        plan->node_of.items[awake->items[i]] = i;
    }
    for (uint32_t i = 0; i < awake->count && store->counts.locked > 0; i++) {
        plan->nodes.items[i].flags =
            store->bodies.items[awake->items[i]].locks & LINEAR_LOCKS ? NODE_LOCKED : 0;
    }
    link_nodes(store, &rigid->close, plan);
    if (!link_joints(rigid)) {
        return false;
    }
    find_turntables(rigid);
    sum_up_islands(plan);
    if (!put_on_ballast(rigid) || !steady_links(rigid)) {
        return false;
    }
    relieve_belts(rigid);
    set_idle_apart(rigid);
    if (!form_groups(rigid) || !count_buckets(host, plan) || !count_joints(rigid) ||
        !lay_out(host, plan)) {
        return false;
    }
    fill_batches(awake, plan);
    blank_spare_lanes(plan);
    place_constraints(plan);
    fill_joint_batches(rigid);
    return true;
}

void plan_release(const tn_host *host, solve_plan *plan)
{
    ARRAY_RELEASE(host, &plan->nodes);
    ARRAY_RELEASE(host, &plan->node_of);
    ARRAY_RELEASE(host, &plan->links);
    ARRAY_RELEASE(host, &plan->buckets);
    ARRAY_RELEASE(host, &plan->groups);
    ARRAY_RELEASE(host, &plan->members);
    ARRAY_RELEASE(host, &plan->colours);
    ARRAY_RELEASE(host, &plan->batches);
}
