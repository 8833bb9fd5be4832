/* The calls of a level's tn_world, and the way from an item of a group to an obstacle. */
#ifndef COMMON_LEVEL_QUERIES_H
#define COMMON_LEVEL_QUERIES_H

#include "common/collision/sweep.h"
#include "common/spatial/field.h"
#include "storage.h"

void level_trace_4(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit);
void level_trace_8(const tn_world *world, const tn_trace_request *request, tn_trace_hit *hit);
uint32_t level_contacts(const tn_world *world, const tn_contact_request *request,
                        tn_contact *contacts, uint32_t capacity);
uint32_t level_contents_4(const tn_world *world, tn_vec3 point, uint32_t wanted);
uint32_t level_contents_8(const tn_world *world, tn_vec3 point, uint32_t wanted);

/* A gap_finder, whose context is the level. */
uint32_t level_gaps(const void *context, const tn_contact_request *request, gap gaps[MOST_GAPS]);

/* Which of the wanted contents a group's pieces have at a point of the group's own frame. */
uint32_t WIDE(group_contents)(const level_group *group, dvec point, double skin, uint32_t wanted);

/* A group where a query's filter puts it. */
typedef struct posed_group {
    const level_group *group;
    const rotation *turn; /* or NULL */
    tn_vec3 origin;
    uint32_t mask;
    rotation turn_storage;
} posed_group;

/* False if the level has no such group. */
static inline bool pose_group(posed_group *posed, const level *self, const tn_filter *filter)
{
    const uint32_t group = filter->group == TN_GROUP_POSED_LEVEL ? 0 : filter->group;
    if (group >= self->groups.count) {
        return false;
    }
    posed->group = &self->groups.items[group];
    posed->mask = filter->contents;
    posed->origin = filter->group ? filter->pose.position : tn_vec(0, 0, 0);
    posed->turn = filter->group ? rotation_from(&posed->turn_storage, filter->pose.rotation) : NULL;
    return true;
}

/* The half sizes, in the group's own axes, of bounds around an upright box. */
static inline dvec group_extent(const posed_group *posed, dvec half)
{
    if (!posed->turn) {
        return half;
    }
    const dvec *axes = posed->turn->axes;
    const rotation spread = {{dvec_abs(axes[0]), dvec_abs(axes[1]), dvec_abs(axes[2])}};
    return rotation_to_local(&spread, half);
}

/* Of an item that is no piece. */
static inline void group_triangle(const level_group *group, uint32_t item, tn_vec3 corners[3])
{
    if (item >= group->contents.count) {
        uint32_t triangle = item - group->contents.count;
        const tn_height_field *field = field_holding(group->fields.items, &triangle);
        tn_height_field_triangle(field, triangle, corners);
        return;
    }
    const uint32_t *indices = &group->mesh_indices.items[3 * (size_t)(item - group->solids.count)];
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = group->mesh_vertices.items[indices[i]];
    }
}

/* Of an item of a height field. */
tn_cell_kind group_cell(const level_group *group, uint32_t item);

static inline uint32_t item_contents(const level_group *group, uint32_t item)
{
    return item < group->contents.count ? group->contents.items[item]
                                        : group_cell(group, item).contents;
}

typedef struct item_storage {
    obstacle_storage parts;
    obstacle solid;
} item_storage;

static inline const obstacle *group_obstacle(const posed_group *posed, uint32_t item,
                                             item_storage *storage)
{
    const level_group *group = posed->group;
    if (item >= group->solids.count) {
        tn_vec3 corners[3];
        group_triangle(group, item, corners);
        storage->solid = obstacle_triangle(&storage->parts, corners[0], corners[1], corners[2]);
    } else if (posed->turn) {
        storage->solid = group->solids.items[item];
    } else {
        return &group->solids.items[item];
    }
    obstacle_turn(&storage->solid, posed->turn);
    return &storage->solid;
}

/* The material of a face. If the item has no such face, of the one most nearly along the normal. */
const char *level_material(const level *self, const posed_group *posed, uint32_t item,
                           uint32_t face, dvec normal);

#endif
