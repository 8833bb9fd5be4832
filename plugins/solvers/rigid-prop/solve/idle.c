#include "idle.h"

#include "effort.h"

#define LEAST_EFFORT 2u /* twice the substeps */

/* Returns whether there are any. Joints have their own order among the colours. */
static bool mark_demanding(const rigid_solver *rigid, const solve_plan *plan)
{
    bool any = false;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        body_node *node = &plan->nodes.items[i];
        if (node->island == i && node->weight > 2 && node->weight <= HEAVIEST_DEMANDING &&
            !(node->island_flags & NODE_JOINTED)) {
            const uint32_t effort = island_effort(node);
            node->is_demanding = effort >= LEAST_EFFORT ||
                                 island_sweeps(node, substeps_for(rigid, effort)).sweeps > 1;
        }
        if (plan->nodes.items[node->island].is_demanding) {
            node->colours = (colour_set){0};
            any = true;
        }
    }
    return any;
}

void set_idle_apart(rigid_solver *rigid)
{
    solve_plan *plan = &rigid->plan;
    if (!plan->has_demands || !mark_demanding(rigid, plan)) {
        return;
    }
    for (node_link *link = plan->links.items; link != plan->links.items + plan->links.count;
         link++) {
        body_node *own = &plan->nodes.items[link->nodes[0]];
        if (link->is_static || !plan->nodes.items[own->island].is_demanding) {
            continue;
        }
        body_node *other = link->is_kinematic ? own : &plan->nodes.items[link->nodes[1]];
        const pair_contact *contact = &rigid->store.contacts.items[link->contact];
        const uint32_t free = ~(own->idle_colours | other->idle_colours);
        link->is_idle = !bears(contact) && contact->grip == 0 && free;
        if (link->is_idle) {
            link->colour = (uint32_t)__builtin_ctz(free);
            own->idle_colours |= 1u << link->colour;
            other->idle_colours |= 1u << link->colour;
        } else {
            link->colour = take_colour(&own->colours, &other->colours);
        }
    }
}
