#include "ray.h"

#include "objects/definition.h"
#include "view.h"

/* Rounding may not put a surface that is exactly at the ray's reach beyond it. */
static const float REACH_TOLERANCE_SKINS = 0.01f;
/* A trace must go this far past the reach to meet what it would graze there. */
static const float TRACE_BEYOND_SKINS = 4;

typedef struct ray {
    const struct scene *scene;
    tn_vec3 origin;
    tn_vec3 direction; /* unit */
    tn_id ignore;
    tn_ray_hit best; /* its distance is the reach until something is hit */
} ray;

static void consider(ray *cast, tn_id id, float distance, tn_vec3 normal)
{
    const tn_id rival = cast->best.body;
    const bool wins_tie = !rival || (rival != TN_ID_WORLD && tn_id_slot(id) < tn_id_slot(rival));
    if (distance < cast->best.distance || (distance == cast->best.distance && wins_tie)) {
        cast->best = (tn_ray_hit){.body = id,
                                  .point = tn_add_scaled(cast->origin, cast->direction, distance),
                                  .normal = normal,
                                  .distance = distance};
    }
}

/* Edges count, unlike in a trace, so a ray at floor level finds the walls that stand there. */
static void cast_at_box(ray *cast, tn_id id, tn_vec3 size, tn_pose pose)
{
    const tn_vec3 from = tn_pose_unapply(pose, cast->origin);
    const tn_vec3 along = tn_unrotate(pose.rotation, cast->direction);
    const struct {
        float start, pace, half;
        tn_vec3 axis;
    } slabs[] = {{from.x, along.x, size.x, {1, 0, 0}},
                 {from.y, along.y, size.y, {0, 1, 0}},
                 {from.z, along.z, size.z, {0, 0, 1}}};
    float enter = -INFINITY;
    float leave = INFINITY;
    bool inside = true;
    tn_vec3 normal = {0, 0, 0};
    for (uint32_t i = 0; i < TN_COUNT(slabs); i++) {
        const float start = slabs[i].start;
        const float pace = slabs[i].pace;
        inside &= fabsf(start) < slabs[i].half;
        if (pace == 0) {
            leave = fabsf(start) > slabs[i].half ? -INFINITY : leave;
            continue;
        }
        const float far_face = copysignf(slabs[i].half, pace);
        if ((-far_face - start) / pace > enter) {
            enter = (-far_face - start) / pace;
            normal = tn_scale(slabs[i].axis, -copysignf(1, pace));
        }
        leave = tn_min(leave, (far_face - start) / pace);
    }
    if (inside) {
        consider(cast, id, 0, tn_vec(0, 0, 0));
    } else if (enter >= 0 && enter <= leave) {
        consider(cast, id, enter, tn_rotate(pose.rotation, normal));
    }
}

static void cast_at_sphere(ray *cast, tn_id id, float radius, tn_vec3 centre)
{
    const tn_vec3 from = tn_sub(cast->origin, centre);
    const float to_nearest = -tn_dot(from, cast->direction);
    const tn_vec3 nearest = tn_add_scaled(from, cast->direction, to_nearest);
    const float square = radius * radius - tn_dot(nearest, nearest);
    const float half_chord = sqrtf(tn_max(square, 0));
    const float distance = to_nearest + (to_nearest >= half_chord ? -half_chord : half_chord);
    if (square >= 0 && distance >= 0) {
        consider(cast, id, distance, tn_normalize(tn_add_scaled(from, cast->direction, distance)));
    }
}

static tn_trace_request request_of(const ray *cast)
{
    const float length = cast->best.distance + TRACE_BEYOND_SKINS * cast->scene->skin;
    return tn_trace_between(tn_hull_ray(), cast->origin,
                            tn_add_scaled(cast->origin, cast->direction, length), TN_MASK_SOLID);
}

/* A trace stops a skin short along the normal, which this adds back. */
static void consider_trace(ray *cast, tn_id id, const tn_trace_hit *hit)
{
    const float slope = -tn_dot(hit->normal, cast->direction);
    if (hit->flags & TN_TRACE_START_SOLID) {
        consider(cast, id, 0, tn_vec(0, 0, 0));
    } else if (hit->fraction < 1 && slope > 0) {
        const float above = tn_dot(tn_sub(cast->origin, hit->position), hit->normal);
        consider(cast, id, tn_max(above + cast->scene->skin, 0) / slope, hit->normal);
    }
}

static void cast_at_object(ray *cast, const object *item, const tn_trace_request *request)
{
    const tn_shape *shape = item->definition->body.shapes;
    const tn_pose pose = tn_pose_multiply(item->pose, shape->offset);
    const bool alone = item->definition->body.shape_count == 1;
    if (alone && shape->kind == TN_SHAPE_BOX) {
        cast_at_box(cast, item->id, shape->half, pose);
    } else if (alone && shape->kind == TN_SHAPE_SPHERE) {
        cast_at_sphere(cast, item->id, shape->radius, pose.position);
    } else {
        const tn_trace_hit hit = trace_object(cast->scene, item, item->pose, request);
        consider_trace(cast, item->id, &hit);
    }
}

/* Every trace of one cast has the same request, so that the order of visits changes no bit. */
typedef struct object_search {
    ray *cast;
    tn_trace_request request;
} object_search;

static void visit_slot(void *context, uint32_t slot)
{
    const object_search *search = context;
    const object *item = &search->cast->scene->now.objects.items[slot];
    if (item->id != search->cast->ignore && (contents_of(item) & TN_MASK_SOLID)) {
        cast_at_object(search->cast, item, &search->request);
    }
}

tn_ray_hit cast_ray(const struct scene *scene, tn_vec3 origin, tn_vec3 direction, float reach,
                    tn_id ignore)
{
    const float across_all = 8 * scene->range;
    ray cast = {scene, origin, tn_normalize(direction), ignore, {0}};
    if (!(reach >= 0 && tn_length(origin) < across_all && tn_length(cast.direction) > 0)) {
        return cast.best;
    }
    cast.best.distance = tn_min(reach, across_all) + REACH_TOLERANCE_SKINS * scene->skin;

    const tn_trace_request request = request_of(&cast);
    tn_trace_hit hit;
    scene->level.world.trace(&scene->level.world, &request, &hit);
    consider_trace(&cast, TN_ID_WORLD, &hit);

    object_search search = {&cast, request_of(&cast)};
    moving_tree_sweep(&scene->now.tree, (tn_bounds){origin, origin},
                      tn_sub(search.request.end, origin), visit_slot, &search);
    return cast.best.body ? cast.best : (tn_ray_hit){0};
}
