/* A trace through a group's tree. Compiled for each vector width. */
#include "common/collision/sweep.h"
#include "common/spatial/tree_nodes.h"
#include "queries.h"

/* The tree works in floats, so its box is larger by this share of the distances involved. */
#define TREE_ROUNDING 1e-6f

typedef struct level_sweep {
    sweep trace; /* begun at the first item, since most short moves meet none */
    bool begun;
    const level *self;
    const tn_trace_request *request;
    posed_group posed;
    uint32_t first_item; /* of the height field at hand */
    quad_box core;       /* around the path of a round hull's axis */
    float reach;         /* from that, or 0 where the tree's test is all */
} level_sweep;

/* A box that holds the hull as it moves, in the group's frame. */
typedef struct path {
    quad centre, half, move;
} path;

static quad quad_rounded(dvec v)
{
    return quad_from(dvec_round(v));
}

static dvec dvec_of(quad v)
{
    return (dvec){v[0], v[1], v[2]};
}

static path path_of(const tn_trace_request *request, const posed_group *posed)
{
    const quad_box hull = quad_box_load(&request->hull.bounds);
    const quad start = quad_load(&request->start);
    const quad from = start - quad_load(&posed->origin);
    quad half = (hull.max - hull.min) * 0.5f;
    const quad centre = from + (hull.min + half);
    const quad move = quad_load(&request->end) - start;
    if (request->hull.kind != TN_HULL_BOX) {
        half = (quad){half[0], half[0], tn_max(half[0], half[2]), 0};
    }
    half += (quad_abs(from) + quad_abs(centre) + quad_abs(move) + half) * TREE_ROUNDING;
    if (!posed->turn) {
        return (path){centre, half, move};
    }
    return (path){quad_rounded(rotation_to_local(posed->turn, dvec_of(centre))),
                  quad_rounded(group_extent(posed, dvec_of(half))),
                  quad_rounded(rotation_to_local(posed->turn, dvec_of(move)))};
}

/* A round hull fills little of its bounds' corners, where it stands on most of the triangles that
 * the tree finds. */
static bool is_out_of_reach(const level_sweep *query, uint32_t item)
{
    if (query->reach == 0 || item < query->posed.group->solids.count) {
        return false;
    }
    tn_vec3 corners[3];
    group_triangle(query->posed.group, item, corners);
    const quad a = quad_from(corners[0]), b = quad_from(corners[1]), c = quad_from(corners[2]);
    const quad apart = quad_max(quad_max(quad_min(quad_min(a, b), c) - query->core.max,
                                         query->core.min - quad_max(quad_max(a, b), c)),
                                (quad){0});
    const quad squared = apart * apart;
    return squared[0] + squared[1] + squared[2] > query->reach * query->reach;
}

/* Out of line, so that the walks keep their registers. */
static __attribute__((noinline)) bool meet_item(void *context, uint32_t item)
{
    level_sweep *query = context;
    if (is_out_of_reach(query, item)) {
        return true;
    }
    if (!query->begun) {
        query->begun = true;
        sweep_begin(&query->trace, query->request, query->posed.origin, query->self->skin);
    }
    item_storage storage;
    WIDE(sweep_obstacle)(&query->trace, group_obstacle(&query->posed, item, &storage), item);
    return true;
}

static float meet_item_on_the_way(void *context, uint32_t item)
{
    const level_sweep *query = context;
    meet_item(context, item);
    return query->begun ? (float)greater(query->trace.best.order, 0) : 1;
}

static inline __attribute__((always_inline)) void meet_items(level_sweep *query)
{
    const posed_group *posed = &query->posed;
    const path way = path_of(query->request, posed);
    const quad skin = query->self->skin - (quad){0};
    const quad beside = way.half + BESIDE_MARGIN * skin;
    const quad more_ahead = (AHEAD_MARGIN - BESIDE_MARGIN) * skin;
    const tn_hull *hull = &query->request->hull;
    const float radius = (hull->bounds.max.x - hull->bounds.min.x) / 2;
    query->reach = 0;
    if (hull->kind != TN_HULL_BOX && radius > skin[0] && !posed->turn) {
        const quad axis = way.half - radius;
        query->core = quad_box_swept((quad_box){-axis, axis}, way.centre, way.centre + way.move);
        query->reach = radius + 2 * skin[0];
    }
    if (!quad_all(quad_abs(way.move) <= way.half + way.half)) {
        tree_sweep(posed->group->items, way.centre, beside + quad_where(way.move != 0, more_ahead),
                   way.move, posed->mask, meet_item_on_the_way, query);
        return;
    }
    /* A move no longer than the hull nearly fills its bounds, which are quicker to test. */
    tree_search(posed->group->items,
                way.centre - beside + quad_where(way.move < 0, way.move - more_ahead),
                way.centre + beside + quad_where(way.move > 0, way.move + more_ahead), posed->mask,
                NULL, meet_item, query);
}

static float meet_field_triangle(void *context, uint32_t triangle)
{
    const level_sweep *query = context;
    return meet_item_on_the_way(context, query->first_item + triangle);
}

static __attribute__((noinline)) void meet_fields(level_sweep *query)
{
    const level_group *group = query->posed.group;
    const path way = path_of(query->request, &query->posed);
    const dvec half = dvec_of(way.half + AHEAD_MARGIN * query->self->skin);
    query->first_item = group->contents.count;
    for (uint32_t i = 0; i < group->fields.count; i++) {
        field_sweep(&group->fields.items[i], dvec_of(way.centre), half, dvec_of(way.move),
                    query->posed.mask, meet_field_triangle, query);
        query->first_item += tn_height_field_triangle_count(&group->fields.items[i]);
    }
}

void WIDE(level_trace)(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit)
{
    const level *self = world->self;
    level_sweep query;
    query.begun = false;
    query.self = self;
    query.request = request;
    if (pose_group(&query.posed, self, &request->filter)) {
        meet_items(&query);
        if (query.posed.group->fields.count > 0) {
            meet_fields(&query);
        }
    }
    if (!query.begun) {
        *hit = tn_trace_miss(request->end);
        return;
    }
    const sweep_hit *best = &query.trace.best;
    sweep_finish(&query.trace, request, level_gaps, self, hit);
    if (hit->fraction < 1) {
        hit->object = TN_ID_WORLD;
        hit->contents = TN_CONTENTS_SOLID;
    }
    if (best->item != NO_ITEM) {
        hit->contents = item_contents(query.posed.group, best->item);
        hit->material = level_material(self, &query.posed, best->item, best->face, best->normal);
    }
}
