/* The walk through the ray index. Compiled for each width. */
#include "ray_cast.h"

/* A plain one is settled from its own cache line. */
static inline float visit_target(void *context, uint32_t slot)
{
    ray_cast *cast = context;
    const ray_target *target = &cast->scene->rays.targets.items[slot];
    if (!target->part || cast->wants_exits) {
        cast_at_object(cast, &cast->scene->now.objects.items[slot]);
        return cast->limit / cast->traced;
    }
    const frame placed = frame_of(target->pose);
    convex_solid solid;
    place_part(target->part, &placed, &solid);
    ray_span span;
    if (!solid_span(&solid, cast->origin, cast->direction, &span) || lies_behind(&span)) {
        return cast->limit / cast->traced;
    }
    const float distance = span.enter < 0 ? 0 : span.enter;
    if (span.enter < 0 && cast->leaves_spheres) {
        cast_at_object(cast, &cast->scene->now.objects.items[slot]);
    } else if (distance <= cast->limit && admits(cast->filter, target->id, target->category) &&
               (!cast->nearest || distance < cast->nearest_distance || target < cast->nearest)) {
        cast->nearest = target;
        cast->nearest_normal = span.enter < 0 ? tn_vec(0, 0, 0) : span.enter_normal;
        cast->nearest_distance = cast->limit = distance;
    }
    return cast->limit / cast->traced;
}

__attribute__((flatten)) void WIDE(cast_at_targets)(ray_cast *cast)
{
    const ray_index *index = &cast->scene->rays;
    walk_tree(cast, index->tree, cast->origin, cast->direction, cast->filter->contents,
              visit_target);
    for (uint32_t slot = index->slot_count; slot < index->targets.count; slot++) {
        if (index->targets.items[slot].contents & cast->filter->contents) {
            (void)visit_target(cast, slot);
        }
    }
    if (cast->nearest) {
        keep_passage(cast, &(tn_passage){.entry = {.body = cast->nearest->id,
                                                   .material = "",
                                                   .normal = cast->nearest_normal,
                                                   .distance = cast->nearest_distance,
                                                   .contents = cast->nearest->contents}});
    }
}
