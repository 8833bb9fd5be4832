#include "forces.h"

#include "neighbours.h"

/* How squarely a touch opposes a burden, or 0. */
static float support_of(const touch *contact, const body *item, tn_vec3 burden)
{
    const int side = side_of(contact, item);
    const bool braces = contact->pressed && contact->braced[side] && !contact->ended;
    return braces ? tn_max(-tn_dot(normal_at(contact, side), burden), 0) : 0;
}

/* The shares balance the burden exactly where the braces are parallel or square to each other. */
static void pass_burden(body_world *world, const body *item, tn_vec3 burden)
{
    float sum = 0;
    FOR_TOUCHES(contact, world, item)
    {
        const float support = support_of(contact, item, burden);
        sum += support * support;
    }
    FOR_TOUCHES(contact, world, item)
    {
        const float support = support_of(contact, item, burden);
        if (support > 0 && sum > 0) {
            const tn_vec3 share = tn_scale(normal_at(contact, side_of(contact, item)),
                                           support * (tn_dot(burden, burden) / sum));
            const body *below = partner_in(world, contact, item);
            add_impulse(contact, item, share);
            if (is_dynamic(below)) {
                add_burden(world, below, tn_negate(share));
            }
        }
    }
}

/* A stack has moved from its bottom up, so the reverse order goes from its top down. */
void pass_burdens_down(body_world *world)
{
    if (!world->has_burdens) {
        return;
    }
    for (uint32_t i = world->movers.count; i-- > 0;) {
        const uint32_t slot = world->movers.items[i];
        const tn_vec3 burden = world->outlines.items[slot].burden;
        if (tn_dot(burden, burden) > 0) {
            pass_burden(world, &world->bodies.items[slot], burden);
        }
    }
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        world->outlines.items[slot].burden = tn_vec(0, 0, 0);
    }
    world->has_burdens = false;
}

/* Those of a dynamic body's touches that have the id on either side. */
static void visit_touches(const body_world *world, const body *item, tn_id id,
                          tn_touch_visitor visit, void *context)
{
    FOR_TOUCHES_FROM(contact, world, item, item->last_touch)
    {
        const bool stands = !contact->ended && is_dynamic(find_body(world, contact->ids[0])) &&
                            (contact->ids[1] == TN_ID_WORLD || find_body(world, contact->ids[1]));
        if (stands && (contact->ids[0] == id || contact->ids[1] == id)) {
            tn_touch_detail detail = describe_touch(world, contact);
            detail.force = tn_scale(contact->impulse, 1 / world->host->dt);
            visit(context, &detail);
        }
    }
}

/* Only dynamic bodies list their touches. */
void visit_contacts(body_world *world, tn_id id, tn_touch_visitor visit, void *context)
{
    const body *item = find_body(world, id);
    if (is_dynamic(item)) {
        visit_touches(world, item, id, visit, context);
    } else if (item) {
        const neighbours near = neighbours_of(world, item);
        for (uint32_t i = 0; i < near.count; i++) {
            visit_touches(world, &world->bodies.items[near.slots[i]], id, visit, context);
        }
    }
}
