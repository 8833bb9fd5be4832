/* What a level is made of at a point. Compiled for each vector width. */
#include "common/spatial/tree_nodes.h"
#include "queries.h"

#include <float.h>

/* In skins: a point this near a surface is on it. */
#define ON_SURFACE (1.0 / 1024)

typedef struct point_query {
    const level_group *group;
    dvec point;
    double skin;
    uint32_t missing; /* the wanted contents that have not been found */
} point_query;

static bool holds_point(const obstacle *solid, dvec point, double near)
{
    const uint32_t faces = solid->convex.face_count;
    for (uint32_t first = 0; first < faces; first += DOUBLE_LANES) {
        const plane_block *block = &solid->blocks[first / BLOCK_PLANES];
        const uint32_t lane = first % BLOCK_PLANES;
        const wide_double heights = wide_double_load(&block->x[lane]) * point.x +
                                    wide_double_load(&block->y[lane]) * point.y +
                                    wide_double_load(&block->z[lane]) * point.z -
                                    wide_double_load(&block->offset[lane]);
        const uint32_t outside = wide_double_bits(heights > near);
        if (outside) {
            /* After the faces come bevels, which have no say. */
            return first + (uint32_t)__builtin_ctz(outside) >= faces;
        }
    }
    return true;
}

/* Out of line, so that the walk keeps its registers. */
static __attribute__((noinline)) bool find_contents(void *context, uint32_t item)
{
    point_query *query = context;
    const uint32_t contents = query->group->contents.items[item];
    if (item >= query->group->solids.count || !(contents & query->missing)) {
        return true;
    }
    /* Far from the origin, the nearest float to a surface is farther off it than that. */
    const double near =
        ON_SURFACE * query->skin + FLT_EPSILON / 2 * tn_length(dvec_round(query->point));
    if (holds_point(&query->group->solids.items[item], query->point, near)) {
        query->missing &= ~contents;
    }
    return query->missing != 0;
}

static inline __attribute__((always_inline)) uint32_t
contents_at(const level_group *group, dvec point, tn_vec3 rounded, float skin, uint32_t wanted)
{
    point_query query = {group, point, skin, wanted};
    const quad centre = quad_from(rounded);
    tree_search(group->items, centre - skin, centre + skin, wanted, NULL, find_contents, &query);
    return wanted & ~query.missing;
}

uint32_t WIDE(group_contents)(const level_group *group, dvec point, double skin, uint32_t wanted)
{
    return contents_at(group, point, dvec_round(point), (float)skin, wanted);
}

uint32_t WIDE(level_contents)(const tn_world *world, tn_vec3 point, uint32_t wanted)
{
    const level *self = world->self;
    return contents_at(&self->groups.items[0], dvec_from(point), point, self->skin, wanted);
}
