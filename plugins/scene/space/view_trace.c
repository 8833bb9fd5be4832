/* One trace over the worlds and the objects. */
#include "common/collision/shape_query.h"
#include "materials/surfaces.h"
#include "objects/definition.h"
#include "placement.h"
#include "search.h"

/* Of two misses, the one that lifted the hull farther from the end; any fixed order breaks a tie.
 */
static bool lifts_more(const tn_trace_hit *a, const tn_trace_hit *b, tn_vec3 end)
{
    const tn_vec3 p = tn_sub(a->position, end);
    const tn_vec3 q = tn_sub(b->position, end);
    if (tn_dot(p, p) != tn_dot(q, q)) {
        return tn_dot(p, p) > tn_dot(q, q);
    }
    return p.z != q.z ? p.z > q.z : p.y != q.y ? p.y > q.y : p.x > q.x;
}

static void keep_nearer(tn_trace_hit *best, const tn_trace_hit *hit, tn_vec3 end)
{
    const uint32_t flags = best->flags | hit->flags;
    const uint32_t buried = hit->flags & TN_TRACE_ALL_SOLID;
    if (buried != (best->flags & TN_TRACE_ALL_SOLID)) {
        *best = buried ? *hit : *best;
    } else if (hit->fraction != best->fraction ? hit->fraction < best->fraction
               : hit->fraction < 1             ? id_precedes(hit->object, best->object)
                                               : lifts_more(hit, best, end)) {
        *best = *hit;
    }
    best->flags = flags;
}

static inline tn_trace_hit trace_shape(const struct scene *scene, const object *item,
                                       uint32_t index, tn_pose pose,
                                       const tn_trace_request *request)
{
    const tn_body *body = &item->definition->body;
    const tn_shape *shape = &body->shapes[index];
    const tn_trace_request part = {sizeof part, request->hull, request->start, request->end,
                                   filter_for(item, shape, pose, &request->filter)};
    tn_trace_hit hit;
    if (part.filter.contents == 0) {
        return tn_trace_miss(request->end);
    }
    if (shape->world) {
        shape->world->trace(shape->world, &part, &hit);
    } else {
        hit = shape_trace(shape, pose, &part, scene->skin);
    }
    if (body->flags & TN_BODY_ONE_WAY && (hit.flags || !holds_one_way(item, hit.normal))) {
        return tn_trace_miss(request->end);
    }
    if (hit.fraction < 1) {
        hit.object = item->id;
        hit.material = material_at(body, index, hit.material);
        hit.contents = contents_reported(item, shape, hit.contents);
        hit.velocity = surface_velocity_at(scene, item, hit.position, hit.material, hit.normal);
    }
    return hit;
}

typedef struct object_trace {
    const struct scene *scene;
    const object *item;
    tn_pose pose;
    const tn_trace_request *request;
    tn_trace_hit best;
    uint32_t shape; /* of that */
} object_trace;

static bool trace_one_shape(void *context, uint32_t index)
{
    object_trace *trace = context;
    const tn_shape *shape = &trace->item->definition->body.shapes[index];
    const tn_trace_hit hit =
        trace_shape(trace->scene, trace->item, index, tn_pose_multiply(trace->pose, shape->offset),
                    trace->request);
    if (hit.fraction < trace->best.fraction ||
        (hit.fraction == trace->best.fraction && index < trace->shape)) {
        trace->shape = index;
    }
    keep_nearer(&trace->best, &hit, trace->request->end);
    return true;
}

tn_trace_hit trace_shapes(const struct scene *scene, const object *item, tn_pose pose,
                          const tn_trace_request *request, uint32_t *shape)
{
    object_trace trace = {scene, item, pose, request, tn_trace_miss(request->end), 0};
    const tn_bounds hull = tn_bounds_grow(request->hull.bounds, 2 * scene->skin);
    visit_shapes(
        item, pose,
        tn_bounds_merge(tn_bounds_shift(hull, request->start), tn_bounds_shift(hull, request->end)),
        trace_one_shape, &trace);
    *shape = trace.shape;
    return trace.best;
}

tn_trace_hit trace_object(const struct scene *scene, const object *item, tn_pose pose,
                          const tn_trace_request *request)
{
    if (item->actor) { /* one shape, which never turns */
        const tn_shape *hull = &item->definition->hull;
        const tn_pose centre = tn_pose_at(tn_add(pose.position, hull->offset.position));
        return trace_shape(scene, item, 0, centre, request);
    }
    uint32_t shape = 0;
    return trace_shapes(scene, item, pose, request, &shape);
}

/* Where the hull would be had nothing lifted it. */
static tn_vec3 on_path(const tn_trace_request *request, const tn_trace_hit *hit)
{
    return hit->fraction < 1 ? tn_lerp(request->start, request->end, hit->fraction) : request->end;
}

static void examine_for_trace(search *query, const object *item)
{
    const view *seen = query->seen;
    const tn_trace_request *request = query->request;
    tn_trace_hit hit = trace_object(seen->scene, item, shown_pose(seen, item), request);
    /* A prop that leaned on an actor would otherwise push it along, a skin every tick. */
    if (seen->viewer && item->kind == TN_BODY_DYNAMIC) {
        hit.position = on_path(request, &hit);
    }
    keep_nearer(query->answer, &hit, request->end);
}

static void trace_everything(const view *seen, const tn_trace_request *request, tn_trace_hit *hit)
{
    *hit = tn_trace_miss(request->end);
    if (request->filter.group != 0) {
        return;
    }
    for (uint32_t i = 0; i < seen->scene->worlds.count; i++) {
        tn_trace_hit next;
        placed_trace(&seen->scene->levels.items[i].placed, request, i == 0 ? hit : &next);
        if (i > 0) {
            keep_nearer(hit, &next, request->end);
        }
    }
    if (seen->scene->has_belts && hit->fraction < 1) {
        hit->velocity =
            tn_add(hit->velocity, belt_velocity(seen->scene, NULL, hit->material, hit->normal));
    }
    search query = {seen, &request->filter, examine_for_trace, request, hit, 0, 0};
    search_objects(&query, tn_bounds_shift(request->hull.bounds, request->start),
                   tn_sub(request->end, request->start));
}

/* Out of line, so that the common case needs no stack frame. */
static __attribute__((noinline)) void
merge_traces(const view *seen, const tn_trace_request *request, tn_trace_hit *hit)
{
    trace_everything(seen, request, hit);
    /* What lifts a hull off itself knows nothing of the others, and may have lifted it into one. */
    const tn_vec3 unlifted = on_path(request, hit);
    const tn_vec3 lift = tn_sub(hit->position, unlifted);
    const float least_lift = seen->scene->skin / 4;
    if (tn_dot(lift, lift) > least_lift * least_lift) {
        tn_trace_request standing;
        tn_widen(&standing, sizeof standing, request);
        standing.start = standing.end = hit->position;
        tn_trace_hit check;
        trace_everything(seen, &standing, &check);
        hit->position = check.flags ? unlifted : hit->position;
    }
}

void view_trace(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit)
{
    const view *seen = world->self;
    const quad_box path = search_path(seen, quad_box_load(&request->hull.bounds),
                                      quad_load(&request->start), quad_load(&request->end));
    if (level_answers_alone(seen, path) && request->filter.group == 0 && !seen->scene->has_belts) {
        const tn_world *level = seen->scene->lone_world;
        level->trace(level, request, hit);
    } else {
        merge_traces(seen, request, hit);
    }
}
