#include "queries.h"

#include "casts/ray.h"
#include "debug_lines.h"
#include "objects/slots.h"
#include "passage.h"
#include "placement.h"
#include "view.h"

static const tn_world *whole_view(const tn_queries *queries)
{
    struct scene *scene = queries->self;
    update_tree(scene);
    return &scene->whole.world;
}

static const tn_world *level_view(const tn_queries *queries)
{
    return &((const struct scene *)queries->self)->level.world;
}

static const tn_world *world_at(const tn_queries *queries, uint32_t index)
{
    const struct scene *scene = queries->self;
    return index < scene->worlds.count ? scene->worlds.items[index] : NULL;
}

static bool overlaps_bounds(const population *all, const object *item, tn_bounds bounds)
{
    (void)all;
    return tn_bounds_overlap(object_bounds(item, item->pose), bounds);
}

static uint32_t in_bounds(const tn_queries *queries, tn_bounds bounds, tn_id *ids,
                          uint32_t capacity)
{
    struct scene *scene = queries->self;
    update_tree(scene);
    return collect_objects(&scene->now, bounds, overlaps_bounds, ids, capacity);
}

static void debug_lines(const tn_queries *queries, uint32_t kinds, tn_line_drawer draw,
                        void *context)
{
    draw_scene(queries->self, kinds, draw, context);
}

static const tn_world *view_of(const tn_queries *queries, tn_id id)
{
    struct scene *scene = queries->self;
    update_tree(scene);
    view_begin(&scene->personal, scene, find_object(&scene->now, id));
    return &scene->personal.world;
}

static void raycast(const tn_queries *queries, tn_vec3 origin, tn_vec3 direction, float reach,
                    tn_id ignore, tn_ray_hit *hit)
{
    const tn_cast_filter filter = {TN_MASK_SOLID, ignore != TN_ID_WORLD, &ignore, UINT64_MAX};
    expect_rays(queries->self, 1);
    const tn_cast_hit first =
        cast_ray(queries->self, &(tn_ray){origin, direction, reach}, &filter, true);
    *hit = (tn_ray_hit){first.body, first.point, first.normal, first.distance, 0};
}

/* The ids that a search has found so far. */
typedef struct findings {
    const struct scene *scene;
    tn_vec3 point;
    float radius;
    tn_id *ids;
    uint32_t capacity;
    uint32_t count;
} findings;

static float distance_to(const findings *found, tn_id id)
{
    return tn_length(tn_sub(find_object(&found->scene->now, id)->pose.position, found->point));
}

static bool comes_before(const findings *found, tn_id a, tn_id b)
{
    const float lead = distance_to(found, b) - distance_to(found, a);
    return lead > 0 || (lead == 0 && tn_id_slot(a) < tn_id_slot(b));
}

static void keep_nearest_first(findings *found, tn_id id)
{
    uint32_t at = found->count < found->capacity ? found->count : found->capacity;
    for (; at > 0 && comes_before(found, id, found->ids[at - 1]); at--) {
        if (at < found->capacity) {
            found->ids[at] = found->ids[at - 1];
        }
    }
    if (at < found->capacity) {
        found->ids[at] = id;
    }
    found->count++;
}

/* Not by the tree, which knows shapes: a body's position need not lie within its shape. */
static uint32_t in_radius(const tn_queries *queries, tn_vec3 centre, float radius, tn_id *ids,
                          uint32_t capacity)
{
    findings found = {queries->self, centre, radius, ids, capacity, 0};
    const population *all = &found.scene->now;
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        if (item->definition && distance_to(&found, item->id) <= radius) {
            keep_nearest_first(&found, item->id);
        }
    }
    return found.count;
}

static bool hull_overlaps(const struct scene *scene, tn_hull hull, tn_vec3 position,
                          const object *item)
{
    const tn_trace_request request = tn_trace_between(hull, position, position, UINT32_MAX);
    return trace_object(scene, item, item->pose, &request).flags & TN_TRACE_START_SOLID;
}

static void keep_if_at_point(void *context, uint32_t slot)
{
    findings *found = context;
    const object *item = &found->scene->now.objects.items[slot];
    if (hull_overlaps(found->scene, tn_hull_sphere(found->radius), found->point, item)) {
        keep_nearest_first(found, item->id);
    }
}

static uint32_t at_point(const tn_queries *queries, tn_vec3 point, tn_id *ids, uint32_t capacity)
{
    struct scene *scene = queries->self;
    /* The point is given a little size, so that surfaces count. */
    findings found = {scene, point, scene->skin / 2, ids, capacity, 0};
    update_tree(scene);
    if (tn_vec_finite(point)) {
        moving_tree_sweep(&scene->now.tree, (tn_bounds){point, point}, tn_vec(0, 0, 0),
                          keep_if_at_point, &found);
    }
    return found.count;
}

static uint32_t sensors_of(const tn_queries *queries, tn_id id, tn_id *ids, uint32_t capacity)
{
    const population *all = &((const struct scene *)queries->self)->now;
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->visitors.count && find_object(all, id); i++) {
        const id_pair pair = all->visitors.items[i];
        if (pair.second == id && find_object(all, pair.first) && count++ < capacity) {
            ids[count - 1] = pair.first;
        }
    }
    return count;
}

static uint32_t overlaps(const tn_queries *queries, tn_id a, tn_id b)
{
    const struct scene *scene = queries->self;
    const object *first = find_object(&scene->now, a);
    const object *second = find_object(&scene->now, b);
    return first && second && a != b &&
           object_passage(scene, first, first->pose.position, second).inside;
}

tn_queries queries_table(struct scene *scene)
{
    return (tn_queries){.size = sizeof(tn_queries),
                        .self = scene,
                        .view = whole_view,
                        .level = level_view,
                        .world = world_at,
                        .in_bounds = in_bounds,
                        .debug_lines = debug_lines,
                        .view_of = view_of,
                        .raycast = raycast,
                        .in_radius = in_radius,
                        .at_point = at_point,
                        .sensors_of = sensors_of,
                        .overlaps = overlaps};
}
