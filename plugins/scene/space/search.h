/* What the view's traces and contacts share: which objects a query meets, and how it sees them. */
#ifndef SCENE_SEARCH_H
#define SCENE_SEARCH_H

#include "view.h"

/* One query on its way past the objects. */
typedef struct search {
    const view *seen;
    const tn_filter *filter;
    void (*examine)(struct search *search, const object *item);
    const void *request;
    void *answer;
    uint32_t count, capacity; /* of contacts */
} search;

/* An object whose bounds are farther than this from a query's cannot affect it. */
static inline float search_margin(const view *seen)
{
    return 2 * seen->scene->skin;
}

/* Around a box that is carried from one offset to another, with the margin on its leading sides. */
static inline quad_box search_path(const view *seen, quad_box box, quad from, quad to)
{
    const quad margin = search_margin(seen) - (quad){0};
    return (quad_box){box.min + quad_min(from, to) - quad_where(to < from, margin),
                      box.max + quad_max(from, to) + quad_where(to > from, margin)};
}

static inline bool knows_objects_around(const view *seen, quad_box bounds)
{
    return seen->knows_nearby && quad_box_contain(seen->neighbourhood, bounds);
}

/* Whether it is certain, without a search, that a query within the bounds meets no object. */
static inline bool is_clear_of_objects(const view *seen, quad_box bounds)
{
    if (!knows_objects_around(seen, bounds) || seen->displaced_count > 0 || seen->buried) {
        return false;
    }
    for (uint32_t i = 0; i < seen->nearby_count; i++) {
        if (quad_box_overlap(seen->nearby[i].bounds, bounds)) {
            return false;
        }
    }
    return true;
}

/* Whether one world can answer a query within the bounds by itself, as it can most of them. */
static inline bool level_answers_alone(const view *seen, quad_box bounds)
{
    return seen->scene->lone_world && (seen->level_only || is_clear_of_objects(seen, bounds));
}

/* Examines, in no promised order, the objects that the filter passes and that a box may meet as it
 * travels by `move`. */
void search_objects(search *query, tn_bounds box, tn_vec3 move);

bool viewer_meets(const view *seen, const object *item);

/* Its place among the displaced, or their count when it is not one. */
uint32_t displaced_index(const view *seen, tn_id id);
tn_pose shown_pose(const view *seen, const object *item);

/* What to ask of one shape at its pose; without contents when the filter does not see it. */
tn_filter filter_for(const object *item, const tn_shape *shape, tn_pose pose,
                     const tn_filter *filter);

/* A group has its pieces' contents, unless it is a sensor's. */
uint32_t contents_reported(const object *item, const tn_shape *shape, uint32_t of_piece);

/* Whether a one-way platform stops what meets it with this normal. */
static inline bool holds_one_way(const object *platform, tn_vec3 normal)
{
    return tn_unrotate(platform->pose.rotation, normal).z > TN_ONE_WAY_COSINE;
}

/* Of the object there, and of its belt. */
tn_vec3 surface_velocity_at(const struct scene *scene, const object *item, tn_vec3 point,
                            const char *name, tn_vec3 normal);

/* The order that breaks ties: the level, then objects by slot. */
bool id_precedes(tn_id a, tn_id b);

/* How far an object has to be shown from its place to be just clear of a hull. */
tn_vec3 way_clear(const view *seen, const object *item, const tn_contact_request *request);

/* The functions of the view's table. */
void view_trace(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit);
uint32_t view_contacts(const tn_world *world, const tn_contact_request *request, tn_contact *list,
                       uint32_t capacity);
uint32_t view_contents(const tn_world *world, tn_vec3 point, uint32_t wanted);

#endif
