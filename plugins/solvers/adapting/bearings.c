#include "bearings.h"

#include "surfaces.h"

void adapter_take_force(struct adapter *adapter, const contact_sides *sides, tn_vec3 arm,
                        tn_vec3 impulse)
{
    touch_book *book = &adapter->touches;
    const uint32_t link = nearest_touch(adapter, sides);
    const float push = tn_dot(impulse, sides->normal);
    if (link == NO_TOUCH || !(push > 0)) {
        return;
    }
    bearing *known = &book->bearings.items[link];
    const bool is_in_order = book->links.items[link].bodies[0] == sides->bodies[0];
    const float rate = 1 / adapter->dt;
    const tn_vec3 point = tn_add(centre_of_mass(&adapter->proxies.items[sides->bodies[0]]), arm);
    if (push > known->push) {
        known->sources[0] = sides->sources[!is_in_order];
        known->sources[1] = sides->sources[is_in_order];
    }
    known->push += push;
    known->point = tn_lerp(known->point, point, push / known->push);
    known->force = tn_add_scaled(known->force, impulse, is_in_order ? rate : -rate);
}

void weigh_touches(struct adapter *adapter, uint32_t index)
{
    FOR_TOUCHES(link, adapter, index)
    {
        bearing *known = &adapter->touches.bearings.items[link];
        known->force = tn_vec(0, 0, 0);
        known->push = 0;
    }
    engine_report_forces(adapter->engine, index);
}

tn_touch_detail detail_of(const struct adapter *adapter, uint32_t link, contact_sides sides,
                          tn_vec3 point)
{
    const touch *known = &adapter->touches.links.items[link];
    sides = known->bodies[0] == sides.bodies[0] ? sides : sides_swapped(sides);
    return (tn_touch_detail){
        .a = adapter->proxies.items[sides.bodies[0]].id,
        .b = adapter->proxies.items[sides.bodies[1]].id,
        .part = known->part,
        .point = tn_scale(point, adapter->host->metre),
        .normal = sides.normal,
        .shapes = {shape_of_source(adapter, sides.bodies[0], sides.sources[0]),
                   shape_of_source(adapter, sides.bodies[1], sides.sources[1])},
        .material = face_material(adapter, &sides)};
}

static const tn_touch_detail *impacts(const tn_solver_contacts *table, uint32_t *count)
{
    const struct adapter *adapter = table->self;
    *count = adapter->touches.impacts.count;
    return adapter->touches.impacts.items;
}

static void contacts(const tn_solver_contacts *table, tn_id id, tn_touch_visitor visit,
                     void *context)
{
    struct adapter *adapter = table->self;
    const uint32_t index = index_of(id);
    weigh_touches(adapter, index);
    FOR_TOUCHES(link, adapter, index)
    {
        const bearing *known = &adapter->touches.bearings.items[link];
        tn_touch_detail detail =
            detail_of(adapter, link, sides_of_touch(&adapter->touches, link), known->point);
        detail.force = tn_scale(known->force, adapter->host->metre);
        visit(context, &detail);
    }
}

tn_solver_contacts contacts_table(struct adapter *adapter)
{
    return (tn_solver_contacts){.size = sizeof(tn_solver_contacts),
                                .self = adapter,
                                .impacts = impacts,
                                .contacts = engine_report_forces ? contacts : NULL};
}
