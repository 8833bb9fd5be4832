#include "ray.h"

#include "materials/surfaces.h"
#include "objects/definition.h"
#include "ray_cast.h"
#include "space/search.h"

/* Rounding may not put a surface that is exactly at the ray's reach beyond it. */
static const float REACH_TOLERANCE_SKINS = 0.01f;
/* A trace must go this far past the reach to meet what it would graze there. */
static const float TRACE_BEYOND_SKINS = 4;
/* The search for the next surface begins this deep behind the last, unless that was only grazed. */
static const float BEHIND_SKINS = 2;
static const float GRAZING_SLOPE = 0.05f;

bool filter_admits(const tn_cast_filter *filter, tn_id id, const object *item)
{
    return admits(filter, id, item ? item->definition->body.category : 0);
}

bool hit_precedes(const tn_cast_hit *a, const tn_cast_hit *b)
{
    return a->distance != b->distance ? a->distance < b->distance
           : a->body != b->body       ? id_precedes(a->body, b->body)
                                      : a->shape < b->shape;
}

static tn_vec3 point_at(const ray_cast *cast, float distance)
{
    return tn_add_scaled(cast->origin, cast->direction, distance);
}

void keep_passage(ray_cast *cast, tn_passage *passage)
{
    uint32_t at = cast->count;
    passage->entry.point = point_at(cast, passage->entry.distance);
    if (passage->exit_distance > cast->reach) {
        passage->exit_distance = cast->reach;
        passage->exit_normal = tn_vec(0, 0, 0);
    }
    passage->exit = point_at(cast, passage->exit_distance);
    for (; at > 0 && hit_precedes(&passage->entry, &cast->passages[at - 1].entry); at--) {
        if (at < cast->capacity) {
            cast->passages[at] = cast->passages[at - 1];
        }
    }
    if (at < cast->capacity) {
        cast->passages[at] = *passage;
    }
    cast->count += cast->count < cast->capacity;
    if (cast->count == cast->capacity) {
        cast->limit = cast->passages[cast->count - 1].entry.distance;
    }
}

/* Names an object's shape in a passage, and keeps it if the object is one to stop there. */
static void keep_for(ray_cast *cast, const object *item, uint32_t shape, tn_passage *passage)
{
    tn_cast_hit *entry = &passage->entry;
    if (item) {
        const tn_body *body = &item->definition->body;
        if (body->flags & TN_BODY_ONE_WAY && !holds_one_way(item, entry->normal)) {
            return;
        }
        entry->material = material_at(body, shape, entry->material);
        entry->contents = contents_reported(item, &body->shapes[shape], entry->contents);
    }
    entry->body = item ? item->id : TN_ID_WORLD;
    entry->shape = shape;
    keep_passage(cast, passage);
}

static void cast_at_solid(ray_cast *cast, const object *item, uint32_t shape,
                          const convex_solid *solid)
{
    ray_span span;
    if (!solid_span(solid, cast->origin, cast->direction, &span) || span.enter > cast->limit ||
        lies_behind(&span) || !(contents_of(item) & cast->filter->contents) ||
        !filter_admits(cast->filter, item->id, item)) {
        return;
    }
    tn_passage passage = {.entry = {.distance = span.enter, .normal = span.enter_normal},
                          .exit_normal = span.leave_normal,
                          .exit_distance = span.leave};
    if (span.enter < 0) {
        const tn_body *body = &item->definition->body;
        const bool leaves =
            cast->leaves_spheres && body->shape_count == 1 && body->shapes->kind == TN_SHAPE_SPHERE;
        passage.entry.distance = leaves ? span.leave : 0;
        passage.entry.normal = leaves ? span.leave_normal : tn_vec(0, 0, 0);
    }
    if (passage.entry.distance <= cast->limit) {
        keep_for(cast, item, shape, &passage);
    }
}

/* The level, or a shape that a world answers for. */
typedef struct traced_target {
    const tn_world *world;
    tn_filter filter;
} traced_target;

static inline tn_trace_hit trace_between(const ray_cast *cast, const traced_target *target,
                                         float from, float to)
{
    const tn_trace_request request = {sizeof request, tn_hull_ray(), point_at(cast, from),
                                      point_at(cast, to), target->filter};
    tn_trace_hit hit;
    target->world->trace(target->world, &request, &hit);
    return hit;
}

/* A trace stops a skin short along the normal, which this adds back. Infinite for a miss. */
static float distance_of(const ray_cast *cast, const tn_trace_hit *hit)
{
    const float slope = -tn_dot(hit->normal, cast->direction);
    const float above = tn_dot(tn_sub(cast->origin, hit->position), hit->normal);
    return hit->fraction < 1 && slope != 0 ? tn_max((above + cast->scene->skin) / slope, 0)
                                           : INFINITY;
}

/* Looks back from just before the next surface. */
static void find_exit(const ray_cast *cast, const traced_target *target, const tn_trace_hit *next,
                      tn_passage *passage)
{
    const float entry = passage->entry.distance,
                end = tn_min(distance_of(cast, next), cast->traced);
    const tn_trace_hit back =
        trace_between(cast, target, tn_max(end - BEHIND_SKINS * cast->scene->skin, entry),
                      entry - TRACE_BEYOND_SKINS * cast->scene->skin);
    const bool is_flush = back.flags & TN_TRACE_START_SOLID;
    passage->exit_distance = is_flush            ? end
                             : back.fraction < 1 ? tn_clamp(distance_of(cast, &back), entry, end)
                                                 : entry;
    passage->exit_normal = is_flush            ? tn_negate(next->normal)
                           : back.fraction < 1 ? back.normal
                                               : tn_negate(passage->entry.normal);
}

static void cast_by_traces(ray_cast *cast, const object *item, uint32_t shape,
                           const traced_target *target)
{
    tn_trace_hit hit = trace_between(cast, target, 0, cast->traced);
    bool is_inside = hit.flags & TN_TRACE_START_SOLID;
    if (hit.fraction == 1 && !is_inside) {
        return;
    }
    float from = 0;
    for (uint32_t left = cast->capacity; left > 0; left--, is_inside = false) {
        const float distance = is_inside ? 0 : tn_max(distance_of(cast, &hit), from);
        if (distance > cast->limit) {
            return;
        }
        const tn_trace_hit met = is_inside ? trace_between(cast, target, 0, 0) : hit;
        tn_passage passage = {.entry = {.material = met.material,
                                        .normal = met.normal,
                                        .distance = distance,
                                        .contents = met.contents},
                              .exit_distance = distance};
        if (cast->wants_exits && !is_inside) {
            const float slope = tn_max(-tn_dot(hit.normal, cast->direction), GRAZING_SLOPE);
            from = distance + BEHIND_SKINS * cast->scene->skin / slope;
            hit = trace_between(cast, target, from, tn_max(cast->traced, from));
        }
        if (cast->wants_exits) {
            find_exit(cast, target, &hit, &passage);
        }
        keep_for(cast, item, shape, &passage);
    }
}

static void cast_at_shape(ray_cast *cast, const object *item, uint32_t index)
{
    const tn_shape *shape = &item->definition->body.shapes[index];
    if (shape->world) {
        const tn_filter whole = {.contents = cast->filter->contents};
        const traced_target target = {
            shape->world,
            filter_for(item, shape, tn_pose_multiply(item->pose, shape->offset), &whole)};
        if (target.filter.contents && filter_admits(cast->filter, item->id, item)) {
            cast_by_traces(cast, item, index, &target);
        }
        return;
    }
    const convex_part part =
        item->actor ? part_of_shape(shape, NULL) : collider_part(item->definition->collider, index);
    const frame placed = frame_of(item->pose);
    const convex_solid solid = part_solid(&part, &placed);
    cast_at_solid(cast, item, index, &solid);
}

static float visit_shape(void *context, uint32_t index)
{
    ray_cast *cast = context;
    cast_at_shape(cast, cast->item, index);
    return cast->limit / cast->traced;
}

void cast_at_object(ray_cast *cast, const object *item)
{
    const collider *shapes = item->definition->collider;
    if (shapes->shape_tree) {
        cast->item = item;
        walk_tree(cast, shapes->shape_tree, tn_pose_unapply(item->pose, cast->origin),
                  tn_unrotate(item->pose.rotation, cast->direction), UINT32_MAX, visit_shape);
        return;
    }
    for (uint32_t i = 0; i < shapes->shape_count; i++) {
        cast_at_shape(cast, item, i);
    }
}

static float visit_object(void *context, uint32_t slot)
{
    ray_cast *cast = context;
    cast_at_object(cast, &cast->scene->now.objects.items[slot]);
    return cast->limit;
}

/* False for a ray that can meet nothing. */
static bool aim(ray_cast *cast, const tn_ray *ray)
{
    const float across_all = 8 * cast->scene->range, skin = cast->scene->skin;
    cast->origin = ray->origin;
    cast->direction = tn_normalize(ray->direction);
    cast->reach = tn_min(ray->reach, across_all);
    cast->limit = cast->reach + REACH_TOLERANCE_SKINS * skin;
    cast->traced = cast->limit + TRACE_BEYOND_SKINS * skin;
    return ray->reach >= 0 && tn_length(ray->origin) < across_all &&
           length_squared(cast->direction) > 0 && cast->capacity > 0;
}

/* The level comes last, since a trace costs more the longer it is. */
static void cast_at_all(ray_cast *cast)
{
    const struct scene *scene = cast->scene;
    if (ray_index_is_current(scene)) {
        scene->rays.cast(cast);
    } else {
        moving_tree_cast(&scene->now.tree, cast->origin, cast->direction, cast->limit, visit_object,
                         cast);
    }
    if (!cast->wants_exits) {
        cast->traced = cast->limit + TRACE_BEYOND_SKINS * scene->skin;
    }
    if (scene->worlds.count > 0 && admits(cast->filter, TN_ID_WORLD, 0)) {
        const traced_target level = {scene->lone_world ? scene->lone_world : &scene->level.world,
                                     {.contents = cast->filter->contents, .pose.rotation.w = 1}};
        cast_by_traces(cast, NULL, 0, &level);
    }
}

tn_cast_hit cast_ray(const struct scene *scene, const tn_ray *ray, const tn_cast_filter *filter,
                     bool leaves_spheres)
{
    tn_passage first;
    ray_cast cast = {.scene = scene,
                     .filter = filter,
                     .leaves_spheres = leaves_spheres,
                     .passages = &first,
                     .capacity = 1};
    if (aim(&cast, ray)) {
        cast_at_all(&cast);
    }
    return cast.count ? first.entry : cast_miss();
}

tn_cast_hit cast_ray_at(const struct scene *scene, const object *item, const tn_ray *ray)
{
    const tn_cast_filter filter = tn_cast_filter_solid();
    tn_passage first;
    ray_cast cast = {.scene = scene, .filter = &filter, .passages = &first, .capacity = 1};
    if (aim(&cast, ray)) {
        cast_at_object(&cast, item);
    }
    return cast.count ? first.entry : cast_miss();
}

uint32_t pierce(const struct scene *scene, const tn_ray *ray, const tn_cast_filter *filter,
                tn_passage *passages, uint32_t capacity)
{
    ray_cast cast = {.scene = scene,
                     .filter = filter,
                     .wants_exits = true,
                     .passages = passages,
                     .capacity = capacity};
    if (aim(&cast, ray)) {
        cast_at_all(&cast);
    }
    return cast.count;
}
