#include "prediction.h"

#include <tenon/predictor.h>

#include "actors/actors.h"
#include "actors/step.h"
#include "events/event_list.h"
#include "objects/ignoring.h"
#include "objects/slots.h"
#include "space/passage.h"
#include "space/placement.h"
#include "space/view.h"

#define MOST_GROUNDS 32u
#define MOST_RIDERS 16u
#define STALE_SECONDS 1.0f /* that a server's state may be behind the client's scene */
#define FOOTING_INCHES 4.0f

static bool is_solid_within(const population *all, const object *item, tn_bounds bounds)
{
    (void)all;
    return item->kind != TN_BODY_SENSOR &&
           tn_bounds_overlap(object_bounds(item, item->pose), bounds);
}

/* Whether the actor would stand on it, placed against it as against its ground. */
static bool would_bear(const struct scene *scene, const object *ground, const tn_actor_state *state)
{
    const tn_vec3 feet =
        tn_pose_apply(ground->pose, tn_pose_unapply(state->ground_pose, state->mover.position));
    const tn_vec3 reach = tn_vec(0, 0, FOOTING_INCHES * scene->host->inch);
    const tn_trace_request down = tn_trace_between(state->mover.hull, tn_add(feet, reach),
                                                   tn_sub(feet, reach), TN_MASK_PLAYER);
    const tn_trace_hit hit = trace_object(scene, ground, ground->pose, &down);
    return hit.fraction < 1 && hit.flags == 0;
}

/* A state may come straight from a machine that has other bodies, and so other ids. Where its
 * ground cannot have got to the place of the body with that id, it is the nearest that fits. */
static tn_id ground_meant(const struct scene *scene, const object *self,
                          const tn_actor_state *state)
{
    const population *all = &scene->now;
    const tn_vec3 origin = state->ground_pose.position;
    const object *named = find_object(all, state->mover.ground);
    const float speed =
        tn_length(state->ground_velocity) + (named ? tn_length(named->velocity) : 0);
    const float reach = speed * STALE_SECONDS + FOOTING_INCHES * scene->host->inch;
    const bool is_near = named && tn_length(tn_sub(named->pose.position, origin)) <= reach;
    if (state->mover.ground <= TN_ID_WORLD ||
        (is_near && named != self && would_bear(scene, named, state))) {
        return state->mover.ground;
    }
    tn_id ids[MOST_GROUNDS + 1] = {state->mover.ground};
    const tn_bounds around = tn_bounds_shift(state->mover.hull.bounds, state->mover.position);
    const uint32_t count =
        collect_objects(all, tn_bounds_grow(around, reach), is_solid_within, ids + 1, MOST_GROUNDS);
    tn_id meant = is_near && named != self ? named->id : TN_ID_NONE;
    float nearest = meant ? tn_length(tn_sub(named->pose.position, origin)) : INFINITY;
    for (uint32_t i = 0; i <= count && i <= MOST_GROUNDS; i++) {
        const object *ground = find_object(all, ids[i]);
        const float distance = ground ? tn_length(tn_sub(ground->pose.position, origin)) : INFINITY;
        if (ground && ground != self && distance <= nearest && would_bear(scene, ground, state)) {
            nearest = distance;
            meant = ground->id;
        }
    }
    return meant;
}

static void take_step(struct scene *scene, const object *item, tn_command command,
                      tn_actor_state *state, tn_actor_result *result)
{
    const actor_step step = {scene, item, state, result, NULL};
    update_tree(scene);
    ride_ground(&step);
    give_way(&step);
    command.yaw += result->turn;
    obey_command(&step, &command);
}

typedef struct visit_list {
    tn_predicted_visit items[TN_MOST_PREDICTED_VISITS];
    uint32_t count;
} visit_list;

static bool is_sensor_within(const population *all, const object *item, tn_bounds bounds)
{
    (void)all;
    return item->kind == TN_BODY_SENSOR &&
           tn_bounds_overlap(object_bounds(item, item->pose), bounds);
}

/* Adds the sensors that it has met on its way from there. */
static void list_visits(struct scene *scene, const object *item, tn_vec3 from, visit_list *visits)
{
    const population *all = &scene->now;
    tn_id ids[TN_MOST_PREDICTED_VISITS];
    update_tree(scene);
    const tn_bounds way =
        tn_bounds_merge(object_bounds(item, tn_pose_at(from)), object_bounds(item, item->pose));
    const uint32_t count = collect_objects(all, way, is_sensor_within, ids, TN_COUNT(ids));
    for (uint32_t i = 0; i < visits->count; i++) {
        visits->items[i].is_inside = false;
    }
    for (uint32_t i = 0; i < count && i < TN_COUNT(ids); i++) {
        const object *sensor = find_object(all, ids[i]);
        const passage found = objects_collide(all, sensor, item)
                                  ? object_passage(scene, item, from, sensor)
                                  : (passage){false, false};
        uint32_t at = 0;
        while (at < visits->count && visits->items[at].sensor != ids[i]) {
            at++;
        }
        if (at < visits->count) {
            visits->items[at].is_inside = found.inside;
        } else if ((found.inside || found.crossed) && at < TN_COUNT(visits->items)) {
            visits->items[visits->count++] = (tn_predicted_visit){ids[i], false, found.inside};
        }
    }
}

static void call_predictors(const struct scene *scene, tn_id id, const visit_list *visits,
                            bool has_moved)
{
    const tn_provider *provider = NULL;
    for (uint32_t i = 0; (provider = scene->host->find(scene->host, TN_PREDICTOR, i)); i++) {
        const tn_predictor *system = provider->table;
        if (has_moved ? system->after_step : system->before_step) {
            (has_moved ? system->after_step : system->before_step)(system, id, visits->items,
                                                                   visits->count);
        }
    }
}

static void show_state(object *item)
{
    const tn_actor_state *state = &item->actor->state;
    item->pose.position = state->mover.position;
    item->velocity = tn_add(state->mover.velocity, state->ground_velocity);
    item->definition->hull = shape_of_hull(state->mover.hull);
}

/* One who has just been put somewhere is yet to be seen there. */
static void step_among_sensors(struct scene *scene, object *item, tn_actor_result *result)
{
    actor *character = item->actor;
    visit_list visits = {.count = 0};
    show_state(item);
    if (!(character->state.flags & TN_ACTOR_PLACED)) {
        list_visits(scene, item, item->pose.position, &visits);
    }
    for (uint32_t i = 0; i < visits.count; i++) {
        visits.items[i].was_inside = true;
    }
    if (visits.count > 0 || character->state.mover.water_level > 0) {
        call_predictors(scene, item->id, &visits, false);
    }
    const tn_vec3 from = item->pose.position;
    take_step(scene, item, character->command, &character->state, result);
    show_state(item);
    list_visits(scene, item, from, &visits);
    if (visits.count > 0) {
        const float yaw = character->command.yaw += result->turn;
        call_predictors(scene, item->id, &visits, true);
        result->turn += character->command.yaw - yaw;
    }
}

/* Placing an actor tells those who stand on it that it has not carried them. */
typedef struct riders {
    tn_actor_state *states[MOST_RIDERS];
    tn_pose ground_poses[MOST_RIDERS];
    uint32_t count;
} riders;

static void note_riders(const population *all, tn_id id, riders *found)
{
    found->count = 0;
    for (uint32_t i = 0; i < all->actors.count && found->count < MOST_RIDERS; i++) {
        tn_actor_state *state = &all->objects.items[all->actors.items[i]].actor->state;
        if (state->mover.ground == id) {
            found->states[found->count] = state;
            found->ground_poses[found->count++] = state->ground_pose;
        }
    }
}

/* The systems act on the actor itself, so it takes on the state for a while. The solver is not
 * told. */
void predict_step(struct scene *scene, object *item, tn_command command, tn_actor_state *state,
                  tn_actor_result *result)
{
    update_tree(scene);
    state->mover.ground = ground_meant(scene, item, state);
    if (scene->is_predicting || !scene->host->find(scene->host, TN_PREDICTOR, 0)) {
        take_step(scene, item, command, state, result);
        return;
    }
    const object present = *item;
    const actor character = *item->actor;
    const tn_shape hull = item->definition->hull;
    const bool was_behind = scene->solver_is_behind;
    const uint32_t event_count = scene->event_list.count;
    riders aboard;
    note_riders(&scene->now, item->id, &aboard);
    scene->is_predicting = scene->solver_is_behind = true;
    item->actor->state = *state;
    item->actor->command = command;
    step_among_sensors(scene, item, result);
    *state = item->actor->state;

    update_tree(scene);
    const uint32_t leaf = item->leaf;
    *item = present;
    item->leaf = leaf;
    *item->actor = character;
    item->definition->hull = hull;
    for (uint32_t i = 0; i < aboard.count; i++) {
        aboard.states[i]->ground_pose = aboard.ground_poses[i];
    }
    retract_events(scene, event_count);
    scene->solver_is_behind = was_behind;
    scene->is_predicting = false;
    note_change(&scene->now, item);
    update_tree(scene);
}
