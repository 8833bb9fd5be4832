#include "sensors.h"

#include "common/base/pair_limit.h"
#include "common/base/shell_sort.h"
#include "event_list.h"
#include "objects/ignoring.h"
#include "objects/slots.h"
#include "space/passage.h"
#include "space/placement.h"

static bool can_sense(const population *all, const object *sensor, const object *visitor)
{
    return !(sensor->definition->body.flags & visitor->definition->body.flags & TN_BODY_OF_LEVEL) &&
           objects_collide(all, sensor, visitor);
}

static passage visit_of(const struct scene *scene, const object *sensor, const object *visitor,
                        tn_pose previous)
{
    /* It is swept by its middle, which may be far from its origin. */
    const tn_vec3 middle = tn_bounds_centre(visitor->definition->collider->parts.bounds);
    const tn_vec3 move =
        tn_sub(tn_pose_apply(visitor->pose, middle), tn_pose_apply(previous, middle));
    return object_passage(scene, visitor, tn_sub(visitor->pose.position, move), sensor);
}

static bool may_be_visited(const population *all, const object *item, tn_bounds bounds)
{
    (void)all;
    return item->kind == TN_BODY_SENSOR &&
           tn_bounds_overlap(object_bounds(item, item->pose), bounds);
}

static bool gather_sensors(struct scene *scene, tn_bounds bounds)
{
    update_tree(scene);
    for (;;) {
        const uint32_t room = scene->candidates.capacity;
        scene->candidates.count =
            collect_objects(&scene->now, bounds, may_be_visited, scene->candidates.items, room);
        if (scene->candidates.count <= room) {
            return true;
        }
        if (!ARRAY_RESERVE(scene->host, &scene->candidates, scene->candidates.count)) {
            return false;
        }
    }
}

static tn_status raise_visit(struct scene *scene, const char *name, id_pair pair, tn_error *error)
{
    const tn_event event = tn_event_between(name, pair.first, pair.second);
    return raise_event(scene, &event, error);
}

/* Walks last tick's visitors up to a pair, or with NULL to their end. Those passed over have left;
 * those that were removed go without a word. */
static tn_status see_off(struct scene *scene, uint32_t *cursor, const id_pair *until,
                         tn_error *error)
{
    const population *all = &scene->now;
    tn_status status = TN_OK;
    for (; *cursor < all->visitors.count && status == TN_OK; ++*cursor) {
        const id_pair old = all->visitors.items[*cursor];
        if (find_object(all, old.first) && find_object(all, old.second)) {
            if (until && !pair_precedes(old, *until)) {
                break;
            }
            status = raise_visit(scene, TN_EVENT_LEFT, old, error);
        }
    }
    return status;
}

static tn_status note_visit(struct scene *scene, uint32_t *cursor, id_pair pair, passage found,
                            tn_error *error)
{
    const pair_list *old = &scene->now.visitors;
    tn_status status = see_off(scene, cursor, &pair, error);
    const bool was_inside = *cursor < old->count && !pair_precedes(pair, old->items[*cursor]);
    *cursor += was_inside;
    if (status == TN_OK && !was_inside) {
        status = raise_visit(scene, TN_EVENT_ENTERED, pair, error);
    }
    if (status != TN_OK) {
        return status;
    }
    if (!found.inside) {
        return raise_visit(scene, TN_EVENT_LEFT, pair, error);
    }
    return ARRAY_PUSH(scene->host, &scene->next_visitors, pair) ? TN_OK : tn_fail_memory(error);
}

static void watch_if_sensor(void *context, uint32_t slot)
{
    struct scene *scene = context;
    const bool is_sensor = scene->now.objects.items[slot].kind == TN_BODY_SENSOR;
    scene->watched.items[slot / 64] |= (uint64_t)is_sensor << slot % 64;
}

/* Only a sensor with a visitor, or near a change, can have anything to report. */
static bool choose_sensors(struct scene *scene)
{
    const population *all = &scene->now;
    const uint32_t words = all->sensors.count > 0 ? all->objects.count / 64 + 1 : 0;
    scene->watched.count = 0;
    if (words == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(scene->host, &scene->watched, words)) {
        return false;
    }
    scene->watched.count = words;
    memset(scene->watched.items, 0, words * sizeof(uint64_t));
    update_tree(scene);
    for (uint32_t i = 0; scene->sensors_in_doubt && i < all->sensors.count; i++) {
        watch_if_sensor(scene, all->sensors.items[i]);
    }
    for (uint32_t i = 0; !scene->sensors_in_doubt && i < scene->stirred.count; i++) {
        const object *item = &all->objects.items[scene->stirred.items[i]];
        if (item->kind == TN_BODY_SENSOR) {
            watch_if_sensor(scene, scene->stirred.items[i]);
        } else if (item->definition) {
            moving_tree_sweep(&all->tree, travel_bounds(all, item), tn_vec(0, 0, 0),
                              watch_if_sensor, scene);
        }
    }
    for (uint32_t i = 0; i < all->visitors.count; i++) {
        const tn_id sensor = all->visitors.items[i].first;
        if (find_object(all, sensor)) {
            watch_if_sensor(scene, tn_id_slot(sensor));
        }
    }
    scene->stirred.count = 0;
    scene->sensors_in_doubt = false;
    return true;
}

typedef struct visitor_search {
    struct scene *scene;
    const object *sensor;
    tn_bounds bounds;
    bool out_of_memory;
} visitor_search;

static void pair_if_near(void *context, uint32_t slot)
{
    visitor_search *search = context;
    struct scene *scene = search->scene;
    const object *item = &scene->now.objects.items[slot];
    if (item->kind != TN_BODY_SENSOR && can_sense(&scene->now, search->sensor, item) &&
        tn_bounds_overlap(travel_bounds(&scene->now, item), search->bounds)) {
        search->out_of_memory |=
            !ARRAY_PUSH(scene->host, &scene->sensor_pairs, (id_pair){search->sensor->id, item->id});
    }
}

static uint32_t visitor_slot(id_pair pair)
{
    return tn_id_slot(pair.second);
}

static void sort_by_visitor(id_pair *pairs, uint32_t first, uint32_t end)
{
    SHELL_SORT(pairs, first, end, visitor_slot)
}

/* The broad phase. It comes whole before any event, so that a refusal raises none. */
static tn_status find_pairs(struct scene *scene, tn_error *error)
{
    const population *all = &scene->now;
    pair_list *pairs = &scene->sensor_pairs;
    const uint64_t limit = pair_limit(all->objects.count);
    uint32_t most = 0, most_crowded = 0;
    pairs->count = 0;
    for (uint32_t word = 0; word < scene->watched.count; word++) {
        for (uint64_t bits = scene->watched.items[word]; bits; bits &= bits - 1) {
            const object *sensor = &all->objects.items[64 * word + (uint32_t)__builtin_ctzll(bits)];
            visitor_search search = {scene, sensor, object_bounds(sensor, sensor->pose), false};
            const uint32_t first = pairs->count;
            moving_tree_sweep(&all->tree, search.bounds, tn_vec(0, 0, 0), pair_if_near, &search);
            if (search.out_of_memory) {
                return tn_fail_memory(error);
            }
            if (pairs->count - first > most) {
                most = pairs->count - first;
                most_crowded = tn_id_slot(sensor->id);
            }
            if (pairs->count > limit) {
                return refuse_heap("sensors and bodies",
                                   all->objects.items[most_crowded].pose.position, limit, error);
            }
            sort_by_visitor(pairs->items, first, pairs->count);
        }
    }
    return TN_OK;
}

tn_status update_sensors(struct scene *scene, tn_error *error)
{
    population *all = &scene->now;
    uint32_t cursor = 0;
    tn_status status = choose_sensors(scene) ? find_pairs(scene, error) : tn_fail_memory(error);
    scene->next_visitors.count = 0;
    for (uint32_t i = 0; i < scene->sensor_pairs.count && status == TN_OK; i++) {
        const id_pair pair = scene->sensor_pairs.items[i];
        const object *visitor = find_object(all, pair.second);
        const tn_pose from = visitor->sensed ? visitor->pose : previous_pose(all, visitor);
        const passage found = visit_of(scene, find_object(all, pair.first), visitor, from);
        if (found.inside || found.crossed) {
            status = note_visit(scene, &cursor, pair, found, error);
        }
    }
    scene->sensors_in_doubt |= status != TN_OK;
    status = status == TN_OK ? see_off(scene, &cursor, NULL, error) : status;
    if (status == TN_OK) {
        const pair_list old = all->visitors;
        all->visitors = scene->next_visitors;
        scene->next_visitors = old;
    }
    return status;
}

/* The place in the list of the first pair that does not precede this one. */
static uint32_t visitor_position(const pair_list *visitors, id_pair pair)
{
    uint32_t low = 0;
    for (uint32_t high = visitors->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (pair_precedes(visitors->items[middle], pair)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Raises what one visit changes, and edits the list of visitors in place. */
static tn_status amend_visitors(struct scene *scene, id_pair pair, passage found, tn_error *error)
{
    pair_list *visitors = &scene->now.visitors;
    if (!ARRAY_RESERVE(scene->host, visitors, visitors->count + 1)) {
        return tn_fail_memory(error);
    }
    const uint32_t at = visitor_position(visitors, pair);
    id_pair *entry = &visitors->items[at];
    /* The same slots may still be listed for objects that have since been removed. */
    const bool listed = at < visitors->count && !pair_precedes(pair, *entry);
    const bool was_inside = listed && entry->first == pair.first && entry->second == pair.second;
    const bool came = !was_inside && (found.inside || found.crossed);

    memmove(entry + found.inside, entry + listed, (visitors->count - at - listed) * sizeof *entry);
    visitors->count = visitors->count + found.inside - listed;
    if (found.inside) {
        *entry = pair;
    }
    const tn_status status = came ? raise_visit(scene, TN_EVENT_ENTERED, pair, error) : TN_OK;
    return status == TN_OK && !found.inside && (came || was_inside)
               ? raise_visit(scene, TN_EVENT_LEFT, pair, error)
               : status;
}

tn_status sense_travel(struct scene *scene, const object *visitor, tn_pose from, tn_error *error)
{
    if (scene->now.sensors.count == 0) {
        return TN_OK;
    }
    const tn_bounds way =
        tn_bounds_merge(object_bounds(visitor, from), object_bounds(visitor, visitor->pose));
    tn_status status = gather_sensors(scene, way) ? TN_OK : tn_fail_memory(error);
    for (uint32_t i = 0; i < scene->candidates.count && status == TN_OK; i++) {
        const object *sensor = find_object(&scene->now, scene->candidates.items[i]);
        const passage found = can_sense(&scene->now, sensor, visitor)
                                  ? visit_of(scene, sensor, visitor, from)
                                  : (passage){false, false};
        status = amend_visitors(scene, (id_pair){sensor->id, visitor->id}, found, error);
    }
    return status;
}
