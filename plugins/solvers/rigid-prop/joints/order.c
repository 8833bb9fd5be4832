/* An order of an assembly's joints that keeps its matrix narrow. A row of that matrix reaches back
 * to the first joint of either of its bodies, and factoring fills nothing in beyond. Going depth
 * first leaves a tree few long rows, and going breadth first makes a ladder or a comb a band, as
 * in Cuthill and McKee's method. */
#include "../rigid.h"

/* Products that factoring may take, for each row. */
#define CHEAP_ROW 100u
#define DEAREST_ROW 1500u
#define DEAREST_NEEDED 2000000u /* in all, where sweeps have failed or would: */
#define UNEVEN 4.0f             /* its mean mass over its least */

#define SLUNG_BODIES 6u
#define TAUT 4.0f /* times its weight: the pull of each of a link's joints */

typedef struct order_search {
    rigid_solver *rigid;
    ordered_joint *order;
    uint32_t count, anchor_count, body_count;
    bool is_draped;
    uint64_t cost;
    float reach;
} order_search;

static void append(order_search *search, uint32_t index)
{
    joint_plan *plan = &search->rigid->joint_plan;
    const joint_link *link = &plan->links.items[index];
    ordered_joint *own = &search->order[search->count];
    uint32_t first = search->count;
    for (uint32_t side = 0; side < 2; side++) {
        if (link->nodes[side] == NONE) {
            own->bodies[side] = search->body_count++;
            search->anchor_count++;
            continue;
        }
        joint_node *node = &plan->nodes.items[link->nodes[side]];
        node->first = node->first == NONE ? search->count : node->first;
        first = node->first < first ? node->first : first;
        own->bodies[side] = node->place;
    }
    const uint32_t rows = rows_of(link->layout);
    own->link = index;
    own->first_row = search->order[first].rows;
    own[1].rows = own->rows + rows;
    own[1].envelope = own->envelope + (uint64_t)rows * (own[1].rows - own->first_row);
    search->cost += rows * (own[1].envelope - search->order[first].envelope);
    search->count++;
}

/* A joint's friction counts as grip too. */
static bool is_draped(const rigid_solver *rigid, uint32_t node)
{
    if (rigid->plan.nodes.items[node].grip == 0) {
        return false;
    }
    const uint32_t body = rigid->awake.items[node];
    const float least =
        TAUT * tn_length(rigid->request.gravity) / rigid->store.bodies.items[body].inverse_mass;
    uint32_t taut = 0;
    FOR_EACH_JOINT (index, &rigid->store, body) {
        const rigid_joint *joint = &rigid->store.joints.items[index];
        taut +=
            !(joint->layout.traits & JOINT_BRAKED) && length_squared(joint->force) > least * least;
    }
    return taut > 1;
}

/* Each body brings its joints with the bodies before it, and with what holds it. It gives up
 * once it has cost that much. */
static order_search search_from(rigid_solver *rigid, uint32_t start, bool is_depth_first,
                                ordered_joint *order, uint64_t most_cost)
{
    joint_plan *plan = &rigid->joint_plan;
    order_search search = {.rigid = rigid, .order = order};
    const uint32_t visit = ++plan->visit;
    uint32_t *frontier = plan->frontier.items;
    uint32_t head = 0, tail = 0;
    search.order[0] = (ordered_joint){0};
    frontier[tail++] = start;
    while (head < tail && search.cost < most_cost) {
        const uint32_t node = is_depth_first ? frontier[--tail] : frontier[head++];
        if (plan->nodes.items[node].visit == visit) {
            continue;
        }
        plan->nodes.items[node].visit = visit;
        plan->nodes.items[node].first = NONE;
        plan->nodes.items[node].place = search.body_count++;
        const uint32_t body = rigid->awake.items[node];
        search.reach += rigid->store.bodies.items[body].outline.reach;
        search.is_draped = search.is_draped || is_draped(rigid, node);
        FOR_EACH_JOINT (joint, &rigid->store, body) {
            const uint32_t index = plan->link_of.items[joint];
            const uint32_t *ends = plan->links.items[index].nodes;
            const uint32_t other = ends[ends[0] == node];
            if (other == NONE || plan->nodes.items[other].visit == visit) {
                append(&search, index);
            } else {
                frontier[tail++] = other;
            }
        }
    }
    return search;
}

/* A panel reaches back as far as any of its rows does. */
static assembly_size size_of(const order_search *search)
{
    assembly_size size = {.bodies = search->body_count};
    uint32_t reached = 0; /* by the last panel */
    for (const ordered_joint *own = search->order; own != search->order + search->count; own++) {
        const uint32_t first = own->first_row / PANEL_ROWS;
        if (own->rows % PANEL_ROWS > 0 && first < reached) {
            size.tiles += reached - first;
            reached = first;
        }
        while (size.panels * PANEL_ROWS < own[1].rows) {
            size.tiles += ++size.panels - first;
            reached = first;
        }
    }
    return size;
}

/* It begins with the way that is likely to be better. */
static order_search find_order(rigid_solver *rigid, uint32_t first)
{
    const joint_plan *plan = &rigid->joint_plan;
    const joint_node *sum = &plan->nodes.items[first];
    const bool is_deep = sum->joint_count <= sum->body_count;
    ordered_joint *order = plan->order.items + plan->order.count;
    const order_search likely = search_from(rigid, first, is_deep, order, UINT64_MAX);
    if (likely.cost <= (uint64_t)CHEAP_ROW * order[likely.count].rows) {
        return likely;
    }
    order_search other = search_from(rigid, first, !is_deep, order + likely.count + 1, likely.cost);
    if (other.cost >= likely.cost) {
        return likely;
    }
    other.order = memcpy(order, other.order, (other.count + 1) * sizeof *order);
    return other;
}

void order_assembly(rigid_solver *rigid, uint32_t first)
{
    joint_plan *plan = &rigid->joint_plan;
    const order_search search = find_order(rigid, first);
    const uint64_t rows = search.order[search.count].rows;
    const joint_node *sum = &plan->nodes.items[first];
    const bool is_uneven = sum->mass * sum->most_inverse_mass > UNEVEN * (float)sum->body_count;
    if (search.cost > DEAREST_ROW * rows &&
        !((is_uneven || sum->is_overstrained) && search.cost <= DEAREST_NEEDED)) {
        return;
    }
    plan->nodes.items[first].is_exact = true;
    rigid->plan.nodes.items[first].flags |= NODE_EXACT;
    for (uint32_t i = 0; i < search.count; i++) {
        search.order[i].assembly = plan->assemblies.count;
        plan->links.items[search.order[i].link].order = plan->order.count + i;
    }
    plan->assemblies.items[plan->assemblies.count++] =
        (assembly){.joints = {plan->order.count, search.count},
                   .node = first,
                   .size = size_of(&search),
                   .mass = plan->nodes.items[first].mass,
                   .reach = search.reach,
                   .has_loops = has_loops(sum),
                   .is_draped = search.is_draped,
                   .is_slung = search.anchor_count > 1 && sum->body_count >= SLUNG_BODIES};
    plan->order.count += search.count;
}
