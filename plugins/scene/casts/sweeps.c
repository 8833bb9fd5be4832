#include "sweeps.h"

#include "common/shape/distance.h"
#include "common/shape/kinds.h"
#include "materials/surfaces.h"
#include "objects/definition.h"
#include "ray.h"
#include "space/placement.h"
#include "space/search.h"

/* An overlap begins at this depth, so what only slides along a surface does not hit it. */
static const float DEPTH_SKINS = 0.25f;
/* A long sweep looks at its way in stretches, each of at least so many of the shape's sizes. */
static const float STRETCH_SIZES = 2;
static const float MOST_STRETCHES = 256;

/* All is measured from where the shape starts, so that being far out costs no precision. */
typedef struct shape_sweep {
    struct scene *scene;
    const tn_cast_filter *filter;
    collider *shapes;
    convex_solid solid;
    tn_vec3 start, move;
    tn_bounds bounds; /* in the world, of the stretch in hand */
    tn_cast_hit best;
    /* The object in hand, or a world. */
    const object *item;
    const tn_world *world;
    const part_set *parts;
    frame placed;
    /* For an overlap. */
    tn_id *ids;
    uint32_t capacity, count;
} shape_sweep;

void release_level_parts(struct scene *scene)
{
    while (scene->level_parts.count > 0) {
        parts_release(scene->host, &scene->level_parts.items[--scene->level_parts.count]);
    }
}

static bool make_level_parts(struct scene *scene)
{
    while (scene->level_parts.count < scene->worlds.count) {
        const tn_world *world = scene->worlds.items[scene->level_parts.count];
        part_set parts = {0};
        if (!parts_of_level(scene->host, &parts, world, TN_MASK_ALL) ||
            !ARRAY_PUSH(scene->host, &scene->level_parts, parts)) {
            parts_release(scene->host, &parts);
            return false;
        }
        const uint32_t last = scene->level_parts.count - 1;
        parts_place(&scene->level_parts.items[last], scene->levels.items[last].placed.zero);
    }
    return true;
}

/* The group that a part is of, or one with no world. */
static tn_shape shape_of_part(const shape_sweep *sweep, const convex_part *part)
{
    const tn_shape own = sweep->item ? sweep->item->definition->body.shapes[part->shape]
                                     : tn_shape_group(sweep->world, 0);
    return own.kind == TN_SHAPE_GROUP ? own : tn_shape_of_kind(own.kind);
}

/* Gives the distance, the point and the normal. */
static bool meet_solid(const shape_sweep *sweep, const convex_solid *other, tn_cast_hit *hit)
{
    const float depth = DEPTH_SKINS * sweep->scene->skin, tolerance = depth / 4;
    const distance_request request = {.tolerance = tolerance / 4};
    simplex_cache cache = {0};
    solid_gap apart = solids_separation(&sweep->solid, other, &request, &cache);
    if (apart.gap < -depth) {
        hit->point = tn_add(sweep->start, apart.point);
        return true;
    }
    const bool is_behind =
        other->kind == SOLID_TRIANGLE && tn_dot(sweep->move, other->frame.axes.z) > 0;
    if (is_behind || length_squared(sweep->move) == 0 ||
        solids_cast(&sweep->solid, other, sweep->move, -depth - tolerance, tolerance) > 1) {
        return false;
    }
    const float share =
        apart.gap > tolerance
            ? tn_min(solids_cast(&sweep->solid, other, sweep->move, 0, tolerance), 1)
            : 0;
    convex_solid moved = sweep->solid;
    moved.frame.origin = tn_add_scaled(moved.frame.origin, sweep->move, share);
    apart = solids_separation(&moved, other, &request, &cache);
    hit->distance = share * tn_length(sweep->move);
    hit->point = tn_add(sweep->start, apart.point);
    hit->normal = apart.normal;
    return true;
}

static bool try_part(void *context, uint32_t index)
{
    shape_sweep *sweep = context;
    const object *item = sweep->item;
    convex_part spare;
    const convex_part *part = parts_at(sweep->parts, index, &spare);
    if (!part) {
        return true;
    }
    const tn_shape shape = shape_of_part(sweep, part);
    const tn_geometry *level = shape.world ? shape.world->geometry(shape.world) : NULL;
    const uint32_t contents = level ? source_contents(level, shape.group, part->source) : 0;
    tn_cast_hit hit = {.body = item ? item->id : TN_ID_WORLD,
                       .shape = part->shape,
                       .contents = item ? contents_reported(item, &shape, contents) : contents};
    const convex_solid other = part_solid(part, &sweep->placed);
    if (!(hit.contents & sweep->filter->contents) || !meet_solid(sweep, &other, &hit) ||
        (sweep->best.body && !hit_precedes(&hit, &sweep->best)) ||
        (item && item->definition->body.flags & TN_BODY_ONE_WAY &&
         !holds_one_way(item, hit.normal))) {
        return true;
    }
    if (level && level->material_count > 0) {
        const tn_vec3 own =
            tn_unrotate(shape.offset.rotation, matrix_unapply(&sweep->placed.axes, hit.normal));
        hit.material = level->materials[source_material(level, shape.group, part->source, own)];
    }
    hit.material = material_of(&sweep->scene->now, hit.body, hit.shape, hit.material);
    sweep->best = hit;
    return length_squared(sweep->move) > 0;
}

static void try_parts(shape_sweep *sweep, const part_set *parts, tn_pose pose)
{
    const frame placed = frame_of(pose);
    sweep->parts = parts;
    sweep->placed = (frame){placed.axes, tn_sub(placed.origin, sweep->start)};
    parts_overlap(parts, frame_unbounds(&placed, sweep->bounds), try_part, sweep);
}

static void try_level(shape_sweep *sweep)
{
    const struct scene *scene = sweep->scene;
    sweep->item = NULL;
    for (uint32_t i = 0; i < scene->worlds.count && filter_admits(sweep->filter, TN_ID_WORLD, NULL);
         i++) {
        sweep->world = scene->worlds.items[i];
        try_parts(sweep, &scene->level_parts.items[i], tn_pose_at(tn_vec(0, 0, 0)));
    }
}

static void try_object(void *context, uint32_t slot)
{
    shape_sweep *sweep = context;
    const object *item = sweep->item = &sweep->scene->now.objects.items[slot];
    spare_parts spare;
    if (filter_admits(sweep->filter, item->id, item)) {
        try_parts(sweep, definition_parts(item->definition, &spare), item->pose);
        sweep->parts = NULL;
    }
}

/* The caller gives back the sweep's collider in any case. */
static tn_status begin_sweep(shape_sweep *sweep, const tn_shape *shape, tn_error *error)
{
    struct scene *scene = sweep->scene;
    if (!shape_is_convex(shape) || !tn_vec_finite(sweep->move)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "only a convex shape can be cast, and only by a finite move");
    }
    tn_shape centred = *shape;
    centred.offset = tn_pose_at(tn_vec(0, 0, 0));
    tn_status status = shape_check(shape, &scene->shapes.rules, error);
    status = status == TN_OK ? collider_take(&scene->shapes, &centred, (shape_finishes){0}, 1,
                                             &sweep->shapes, error)
                             : status;
    if (status != TN_OK || !make_level_parts(scene)) {
        return status != TN_OK ? status : tn_fail_memory(error);
    }
    const frame turned = {matrix_from_quat(rotation_made_unit(shape->offset.rotation)), {0, 0, 0}};
    sweep->start = shape->offset.position;
    sweep->solid = part_solid(sweep->shapes->parts.parts.items, &turned);
    sweep->bounds =
        tn_bounds_grow(tn_bounds_shift(solid_bounds(&sweep->solid), sweep->start), scene->skin);
    update_tree(scene);
    return TN_OK;
}

tn_status sweep_shape(struct scene *scene, const tn_shape *shape, tn_vec3 move,
                      const tn_cast_filter *filter, tn_cast_hit *hit, tn_error *error)
{
    shape_sweep sweep = {.scene = scene, .filter = filter, .move = move, .best = cast_miss()};
    const tn_status status = begin_sweep(&sweep, shape, error);
    if (status == TN_OK) {
        sweep.move = tn_limit(move, 8 * scene->range);
        const tn_bounds own = sweep.bounds;
        const float length = tn_length(sweep.move), size = 2 * tn_length(tn_bounds_half(own));
        const uint32_t count =
            (uint32_t)tn_clamp(length / (STRETCH_SIZES * size), 1, MOST_STRETCHES);
        const tn_vec3 stretch = tn_scale(sweep.move, 1 / (float)count);
        for (uint32_t i = 0; i < count && !(sweep.best.body &&
                                            sweep.best.distance * (float)count < length * (float)i);
             i++) {
            sweep.bounds = tn_bounds_merge(tn_bounds_shift(own, tn_scale(stretch, (float)i)),
                                           tn_bounds_shift(own, tn_scale(stretch, (float)(i + 1))));
            try_level(&sweep);
            moving_tree_sweep(&scene->now.tree, sweep.bounds, tn_vec(0, 0, 0), try_object, &sweep);
        }
    }
    collider_give_back(&scene->shapes, sweep.shapes);
    *hit = sweep.best;
    return status;
}

static void list_best(shape_sweep *sweep)
{
    const tn_id id = sweep->best.body;
    uint32_t at = sweep->count < sweep->capacity ? sweep->count : sweep->capacity;
    for (; id && at > 0 && id_precedes(id, sweep->ids[at - 1]); at--) {
        if (at < sweep->capacity) {
            sweep->ids[at] = sweep->ids[at - 1];
        }
    }
    if (id && at < sweep->capacity) {
        sweep->ids[at] = id;
    }
    sweep->count += id != TN_ID_NONE;
    sweep->best = cast_miss();
}

static void list_if_overlapping(void *context, uint32_t slot)
{
    try_object(context, slot);
    list_best(context);
}

tn_status overlap_shape(struct scene *scene, const tn_shape *shape, const tn_cast_filter *filter,
                        tn_id *ids, uint32_t capacity, uint32_t *count, tn_error *error)
{
    shape_sweep sweep = {.scene = scene, .filter = filter, .ids = ids, .capacity = capacity};
    const tn_status status = begin_sweep(&sweep, shape, error);
    if (status == TN_OK) {
        try_level(&sweep);
        list_best(&sweep);
        moving_tree_sweep(&scene->now.tree, sweep.bounds, tn_vec(0, 0, 0), list_if_overlapping,
                          &sweep);
    }
    collider_give_back(&scene->shapes, sweep.shapes);
    *count = sweep.count;
    return status;
}
