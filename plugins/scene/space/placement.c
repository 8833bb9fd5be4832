#include "placement.h"

#include "objects/definition.h"

/* A leaf is this much larger than its object, so that small moves leave the tree alone. */
static const float SLACK_METRES = 0.25f;
/* It also reaches toward where its object is going, as far as it gets in this time but at most so
 * many slacks along an axis. */
static const float LEAD_SECONDS = 0.25f;
static const float MOST_LEAD = 4;

tn_bounds object_bounds(const object *item, tn_pose pose)
{
    if (item->actor) {
        return tn_bounds_shift(item->actor->state.mover.hull.bounds, pose.position);
    }
    const collider *whole = item->definition->collider;
    if (whole->shape_tree || whole->parts.has_triangles) {
        return tn_pose_bounds(pose, whole->parts.bounds);
    }
    return shapes_bounds(whole->shapes, item->definition->body.shape_count, sizeof(tn_shape), pose);
}

tn_bounds travel_bounds(const population *all, const object *item)
{
    const tn_bounds bounds = object_bounds(item, item->pose);
    return has_moved(all, item) ? tn_bounds_merge(bounds, object_bounds(item, item->previous))
                                : bounds;
}

void visit_shapes(const object *item, tn_pose pose, tn_bounds bounds,
                  bool (*visit)(void *context, uint32_t shape), void *context)
{
    const collider *whole = item->definition->collider;
    if (whole->shape_tree) {
        const frame placed = frame_of(pose);
        bounds = frame_unbounds(&placed, bounds);
    }
    collider_overlap(whole, bounds, visit, context);
}

tn_vec3 velocity_at(const object *item, tn_vec3 point)
{
    const tn_vec3 pivot = item->kind == TN_BODY_DYNAMIC
                              ? tn_pose_apply(item->pose, item->definition->body.centre)
                              : item->pose.position;
    return tn_add(item->velocity, tn_cross(item->spin, tn_sub(point, pivot)));
}

static void file_object(population *all, object *item, float slack)
{
    const tn_bounds bounds = travel_bounds(all, item);
    if (item->leaf != NO_INDEX) {
        const quad_box needed = quad_box_load(&bounds);
        const quad_box fat = quad_box_load(&all->tree.nodes.items[item->leaf].bounds);
        if (quad_box_contain(fat, needed) &&
            quad_box_contain(quad_box_grow(needed, (4 + MOST_LEAD) * slack), fat)) {
            return;
        }
        moving_tree_remove(&all->tree, item->leaf);
    }
    const tn_vec3 most = tn_scale(tn_vec(slack, slack, slack), MOST_LEAD);
    const tn_vec3 lead =
        tn_vec_min(tn_vec_max(tn_scale(item->velocity, LEAD_SECONDS), tn_negate(most)), most);
    const tn_bounds ahead = tn_bounds_merge(bounds, tn_bounds_shift(bounds, lead));
    item->leaf = moving_tree_insert(&all->tree, tn_bounds_grow(ahead, slack), tn_id_slot(item->id));
}

/* With more changes than sensors, it is quicker for every sensor to look around. */
static void tell_sensors(struct scene *scene)
{
    const index_list *changed = &scene->now.dirty;
    const uint32_t count = scene->stirred.count + changed->count;
    scene->sensors_in_doubt =
        scene->sensors_in_doubt || count > scene->now.sensors.count ||
        !ARRAY_RESERVE(scene->host, &scene->stirred, scene->now.sensors.count);
    for (uint32_t i = 0; i < changed->count && !scene->sensors_in_doubt; i++) {
        scene->stirred.items[scene->stirred.count++] = changed->items[i];
    }
}

void update_tree(struct scene *scene)
{
    population *all = &scene->now;
    if (all->dirty.count == 0) {
        return;
    }
    tell_sensors(scene);
    for (uint32_t i = 0; i < all->dirty.count; i++) {
        object *item = &all->objects.items[all->dirty.items[i]];
        item->dirty = false;
        if (item->definition) {
            file_object(all, item, SLACK_METRES * scene->host->metre);
        }
    }
    all->dirty.count = 0;
}

typedef struct collection {
    const population *all;
    tn_bounds bounds;
    object_test test;
    tn_id *ids;
    uint32_t capacity;
    uint32_t count;
} collection;

static void collect(void *context, uint32_t slot)
{
    collection *found = context;
    const object *item = &found->all->objects.items[slot];
    if (!found->test(found->all, item, found->bounds)) {
        return;
    }
    uint32_t at = found->count < found->capacity ? found->count : found->capacity;
    for (; at > 0 && tn_id_slot(found->ids[at - 1]) > slot; at--) {
        if (at < found->capacity) {
            found->ids[at] = found->ids[at - 1];
        }
    }
    if (at < found->capacity) {
        found->ids[at] = item->id;
    }
    found->count++;
}

uint32_t collect_objects(const population *all, tn_bounds bounds, object_test test, tn_id *ids,
                         uint32_t capacity)
{
    collection found = {all, bounds, test, ids, capacity, 0};
    moving_tree_sweep(&all->tree, bounds, tn_vec(0, 0, 0), collect, &found);
    return found.count;
}
