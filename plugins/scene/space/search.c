#include "search.h"

#include "materials/surfaces.h"
#include "objects/definition.h"
#include "objects/ignoring.h"
#include "placement.h"

uint32_t contents_of(const object *item)
{
    switch (item->kind) {
    case TN_BODY_DYNAMIC:
        return TN_CONTENTS_PROP;
    case TN_BODY_SENSOR:
        return TN_CONTENTS_TRIGGER |
               (item->definition->body.flags & TN_BODY_LIQUID ? TN_CONTENTS_WATER : 0);
    case TN_BODY_ACTOR:
        return (item->actor->flags & TN_ACTOR_NOT_SOLID) ||
                       (item->actor->state.mover.flags & TN_MOVER_GHOST)
                   ? 0
                   : TN_CONTENTS_ACTOR;
    default:
        return TN_CONTENTS_SOLID;
    }
}

bool viewer_meets(const view *seen, const object *item)
{
    const object *viewer = seen->viewer;
    if (!viewer) {
        return true;
    }
    const bool loose = item->kind == TN_BODY_DYNAMIC || item->kind == TN_BODY_ACTOR;
    return item != viewer &&
           !(loose && viewer->actor && (viewer->actor->flags & TN_ACTOR_NOT_SOLID)) &&
           objects_collide(&seen->scene->now, viewer, item);
}

static bool filter_passes(const tn_filter *filter, const object *item)
{
    for (uint32_t i = 0; i < filter->ignore_count; i++) {
        if (filter->ignore[i] == item->id) {
            return false;
        }
    }
    return filter->skip_categories == 0 ||
           (item->definition->body.category & ~filter->skip_categories) != 0;
}

uint32_t displaced_index(const view *seen, tn_id id)
{
    uint32_t index = 0;
    while (index < seen->displaced_count && seen->displaced[index].id != id) {
        index++;
    }
    return index;
}

static bool may_bury_viewer(const view *seen, const object *item)
{
    const tn_contact_request *burial = &seen->burial;
    return seen->buried && contents_of(item) & burial->filter.contents &&
           item->id != seen->unburied &&
           tn_bounds_overlap(object_bounds(item, item->pose),
                             tn_bounds_shift(burial->hull.bounds, burial->position));
}

tn_pose shown_pose(const view *seen, const object *item)
{
    const uint32_t index = displaced_index(seen, item->id);
    tn_pose pose = item->pose;
    if (index < seen->displaced_count) {
        pose.position = tn_add(pose.position, seen->displaced[index].by);
    } else if (may_bury_viewer(seen, item)) {
        pose.position = tn_add(pose.position, way_clear(seen, item, &seen->burial));
    }
    return pose;
}

tn_filter filter_for(const object *item, const tn_shape *shape, tn_pose pose,
                     const tn_filter *filter)
{
    const bool own_contents = shape->kind == TN_SHAPE_GROUP && item->kind != TN_BODY_SENSOR;
    const uint32_t whole = contents_of(item) & filter->contents ? UINT32_MAX : 0;
    return (tn_filter){
        .contents = own_contents ? filter->contents : whole, .group = shape->group, .pose = pose};
}

uint32_t contents_reported(const object *item, const tn_shape *shape, uint32_t of_piece)
{
    return shape->kind == TN_SHAPE_GROUP && item->kind != TN_BODY_SENSOR ? of_piece
                                                                         : contents_of(item);
}

tn_vec3 surface_velocity_at(const struct scene *scene, const object *item, tn_vec3 point,
                            const char *name, tn_vec3 normal)
{
    const tn_vec3 own = velocity_at(item, point);
    return scene->has_belts || tn_is_set(item->definition->body.surface_velocity.x)
               ? tn_add(own, belt_velocity(scene, item, name, normal))
               : own;
}

bool id_precedes(tn_id a, tn_id b)
{
    return b != TN_ID_WORLD && (a == TN_ID_WORLD || tn_id_slot(a) < tn_id_slot(b));
}

static void examine_listed(void *context, uint32_t slot)
{
    search *query = context;
    const object *item = &query->seen->scene->now.objects.items[slot];
    if (filter_passes(query->filter, item) && !may_bury_viewer(query->seen, item) &&
        displaced_index(query->seen, item->id) == query->seen->displaced_count) {
        query->examine(query, item);
    }
}

static void examine_found(void *context, uint32_t slot)
{
    const search *query = context;
    if (viewer_meets(query->seen, &query->seen->scene->now.objects.items[slot])) {
        examine_listed(context, slot);
    }
}

static void examine_burying(void *context, uint32_t slot)
{
    search *query = context;
    const object *item = &query->seen->scene->now.objects.items[slot];
    if (viewer_meets(query->seen, item) && filter_passes(query->filter, item) &&
        may_bury_viewer(query->seen, item)) {
        query->examine(query, item);
    }
}

void search_objects(search *query, tn_bounds box, tn_vec3 move)
{
    const view *seen = query->seen;
    if (seen->level_only) {
        return;
    }
    /* These are not where the tree has them. */
    for (uint32_t i = 0; i < seen->displaced_count; i++) {
        const object *item = &seen->scene->now.objects.items[tn_id_slot(seen->displaced[i].id)];
        if (filter_passes(query->filter, item)) {
            query->examine(query, item);
        }
    }
    if (seen->buried) {
        moving_tree_sweep(&seen->scene->now.tree,
                          tn_bounds_shift(seen->burial.hull.bounds, seen->burial.position),
                          tn_vec(0, 0, 0), examine_burying, query);
    }
    const quad_box path = search_path(seen, quad_box_load(&box), (quad){0}, quad_from(move));
    if (knows_objects_around(seen, path)) {
        for (uint32_t i = 0; i < seen->nearby_count; i++) {
            if (quad_box_overlap(seen->nearby[i].bounds, path)) {
                examine_listed(query, seen->nearby[i].slot);
            }
        }
    } else {
        moving_tree_sweep(&seen->scene->now.tree, tn_bounds_grow(box, search_margin(seen)), move,
                          examine_found, query);
    }
}
