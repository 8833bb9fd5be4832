#include "passage.h"

#include "common/shape/distance.h"
#include "objects/definition.h"

/* An overlap begins at this depth. */
static const float DEPTH_SKINS = 1.0f / 16;

/* All within the frame of the other object. */
typedef struct part_search {
    const part_set *moving, *other;
    frame placed;
    tn_vec3 move;
    float depth;
    convex_solid solid; /* of the moving part in hand */
    passage found;
} part_search;

static tn_bounds swept_back(tn_bounds bounds, tn_vec3 move)
{
    return tn_bounds_merge(bounds, tn_bounds_shift(bounds, tn_negate(move)));
}

static bool try_other_part(void *context, uint32_t part)
{
    part_search *search = context;
    const frame unmoved = {matrix_diagonal(1), {0, 0, 0}};
    const convex_solid other = part_solid(&search->other->parts.items[part], &unmoved);
    const float tolerance = search->depth / 2;
    const distance_request request = {.tolerance = tolerance / 4};
    simplex_cache cache = {0};
    search->found.inside =
        solids_separation(&search->solid, &other, &request, &cache).gap < -search->depth;
    if (!search->found.inside && !search->found.crossed && length_squared(search->move) > 0) {
        convex_solid start = search->solid;
        start.frame.origin = tn_sub(start.frame.origin, search->move);
        const float share =
            solids_cast(&start, &other, search->move, -search->depth - tolerance, tolerance);
        search->found.crossed = share > 0 && share < 1;
    }
    return !search->found.inside;
}

static bool try_moving_part(void *context, uint32_t part)
{
    part_search *search = context;
    search->solid = part_solid(&search->moving->parts.items[part], &search->placed);
    parts_overlap(search->other, swept_back(solid_bounds(&search->solid), search->move),
                  try_other_part, search);
    return !search->found.inside;
}

passage object_passage(const struct scene *scene, const object *mover, tn_vec3 from,
                       const object *other)
{
    spare_parts spares[2];
    const frame own = frame_of(mover->pose), around = frame_of(other->pose);
    part_search search = {.moving = definition_parts(mover->definition, &spares[0]),
                          .other = definition_parts(other->definition, &spares[1]),
                          .placed = frame_within(&around, &own),
                          .move = matrix_unapply(&around.axes, tn_sub(own.origin, from)),
                          .depth = DEPTH_SKINS * scene->skin};
    const tn_bounds reached = swept_back(search.other->bounds, tn_negate(search.move));
    parts_overlap(search.moving, frame_unbounds(&search.placed, reached), try_moving_part, &search);
    return search.found;
}
