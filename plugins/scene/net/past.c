/* Traces against a kept frame. Each object is shown to the trace as a copy, so nothing is moved. */
#include "actors/actors.h"
#include "objects/slots.h"
#include "replica.h"
#include "space/placement.h"
#include "space/search.h"

static tn_pose stored_pose(const struct scene *scene, const net_frame *moment,
                           const frame_object *item)
{
    const uint32_t *words = moment->words.items + item->first_word;
    if (!scene->history->is_client) {
        return item->pose;
    }
    if (item->kind == TN_BODY_ACTOR) {
        tn_vec3 position;
        memcpy(&position, (const char *)words + offsetof(tn_mover_state, position),
               sizeof position);
        return tn_pose_at(position);
    }
    body_words own;
    memcpy(&own, words, sizeof own);
    const tn_pose pose = motion_of_words(scene, item->kind, &own).pose;
    return (tn_pose){pose.position, tn_quat_normalize(pose.rotation)};
}

/* From the present origin. */
static tn_pose pose_in(const struct scene *scene, const net_frame *moment, const frame_object *item)
{
    const tn_pose pose = stored_pose(scene, moment, item);
    const dvec shift = dvec_sub(moment->around.origin, scene->now.origin);
    return (tn_pose){dvec_round(dvec_add(dvec_from(pose.position), shift)), pose.rotation};
}

/* After a rollback, an id that a frame has may have gone to another object. */
static bool is_still_it(const struct scene *scene, const net_frame *moment,
                        const frame_object *then, const object *item)
{
    const net_history *history = scene->history;
    if (history->is_client) {
        const replica *known = find_replica(&scene->now.replicas, item->id);
        return known && known->shared == then->shared;
    }
    if (then->edition == item->edition) {
        return true;
    }
    const frame_object *last = find_shared(latest_frame(scene), then->shared);
    return last && last->born_at <= moment->number &&
           (last->edition == item->edition || history->restore_count == scene->restore_count);
}

static bool is_filtered_out(const tn_filter *filter, const object *item)
{
    bool is_out =
        filter->skip_categories && !(item->definition->body.category & ~filter->skip_categories);
    for (uint32_t i = 0; i < filter->ignore_count; i++) {
        is_out |= filter->ignore[i] == item->id;
    }
    return is_out;
}

static tn_trace_hit trace_as_it_was(const struct scene *scene, const object *item, tn_pose pose,
                                    const uint32_t *words, const tn_trace_request *request)
{
    object then = *item;
    actor character;
    definition shaped;
    then.pose = pose;
    if (item->actor) {
        character = *item->actor;
        memcpy(&character.state, words, sizeof character.state);
        shaped = *item->definition;
        shaped.hull = shape_of_hull(character.state.mover.hull);
        shaped.body.shapes = &shaped.hull;
        then.actor = &character;
        then.definition = &shaped;
    }
    const tn_bounds way = tn_bounds_merge(tn_bounds_shift(request->hull.bounds, request->start),
                                          tn_bounds_shift(request->hull.bounds, request->end));
    return tn_bounds_overlap(tn_bounds_grow(way, 2 * scene->skin), object_bounds(&then, pose))
               ? trace_object(scene, &then, pose, request)
               : tn_trace_miss(request->end);
}

bool trace_past(struct scene *scene, uint32_t number, float fraction,
                const tn_trace_request *request, tn_trace_hit *hit)
{
    const net_frame *moment = kept_frame(scene, number);
    const net_frame *next = fraction > 0 ? kept_frame(scene, number + 1) : NULL;
    *hit = tn_trace_miss(request->end);
    if (!moment || !tn_vec_finite(request->start) || !tn_vec_finite(request->end)) {
        return moment;
    }
    scene->level.world.trace(&scene->level.world, request, hit);
    for (uint32_t i = 0; i < moment->objects.count; i++) {
        const frame_object *then = &moment->objects.items[i];
        const object *item = find_object(&scene->now, then->local);
        if (!item || !is_still_it(scene, moment, then, item) ||
            is_filtered_out(&request->filter, item)) {
            continue;
        }
        const frame_object *later = next ? find_shared(next, then->shared) : NULL;
        tn_pose pose = pose_in(scene, moment, then);
        if (later && (fraction >= 1 || teleports_in(moment, then) == teleports_in(next, later))) {
            pose = tn_pose_lerp(pose, pose_in(scene, next, later), tn_min(fraction, 1));
        }
        const tn_trace_hit own =
            trace_as_it_was(scene, item, pose, moment->words.items + then->first_word, request);
        const uint32_t flags = hit->flags | own.flags;
        if (own.fraction < hit->fraction) {
            *hit = own;
        }
        hit->flags = flags;
    }
    return true;
}
