#include "turns.h"

#include <tenon/predictor.h>

#include "actors.h"
#include "events/event_list.h"
#include "events/sensors.h"
#include "events/touches.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"
#include "space/placement.h"
#include "space/view.h"
#include "step.h"

/* An actor still touches a wall that is within this many skins. */
static const float TOUCHING_SKINS = 4;
/* Pushing stops the actor and sends the prop ahead, over and over. That is one touch for as long as
 * the actor follows within this distance. */
static const float FOLLOWING_INCHES = 12;

typedef tn_status (*turn)(struct scene *scene, object *item, tn_error *error);

static tn_status for_each_actor(struct scene *scene, turn take, tn_error *error)
{
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < scene->now.actors.count && status == TN_OK; i++) {
        object *item = &scene->now.objects.items[scene->now.actors.items[i]];
        if (!(item->flags & TN_OBJECT_OUT_OF_RANGE)) {
            status = take(scene, item, error);
        }
    }
    return status;
}

static actor_step step_of(struct scene *scene, const object *item)
{
    update_tree(scene);
    return (actor_step){scene, item, &item->actor->state, &item->actor->result, scene};
}

static void ride_and_turn(struct scene *scene, const object *item)
{
    const actor_step step = step_of(scene, item);
    const float turned = step.result->turn;
    ride_ground(&step);
    if (step.result->turn != turned) {
        tn_command *command = &item->actor->command;
        command->yaw = tn_angle_wrap(command->yaw + (step.result->turn - turned));
    }
}

static tn_status be_moved(struct scene *scene, object *item, tn_error *error)
{
    item->actor->result = (tn_actor_result){0};
    if (scene->now.kinematics.count == 0 &&
        !find_object(&scene->now, item->actor->state.mover.ground)) {
        return TN_OK;
    }
    ride_and_turn(scene, item);
    const actor_step step = step_of(scene, item);
    give_way(&step);
    return follow_state(scene, item, false, error);
}

static tn_status ride_again(struct scene *scene, object *item, tn_error *error)
{
    const object *ground = find_object(&scene->now, item->actor->state.mover.ground);
    if (!ground || ground->kind == TN_BODY_KINEMATIC) {
        return TN_OK;
    }
    ride_and_turn(scene, item);
    return follow_state(scene, item, false, error);
}

/* To the solver an actor cannot be moved, so a prop that a lift raises under one would be crushed.
 * Instead it passes through its rider, who is then put back on top. */
static tn_status update_carrier(struct scene *scene, const object *item, tn_error *error)
{
    const object *ground = find_object(&scene->now, item->actor->state.mover.ground);
    const tn_id carrier = ground && ground->kind == TN_BODY_DYNAMIC ? ground->id : TN_ID_NONE;
    if (carrier == item->actor->carrier) {
        return TN_OK;
    }
    const object *old = find_object(&scene->now, item->actor->carrier);
    item->actor->carrier = carrier;
    const tn_status status = old ? update_solver_pair(scene, item, old, error) : TN_OK;
    return status == TN_OK && carrier ? update_solver_pair(scene, item, ground, error) : status;
}

static bool still_touches(const struct scene *scene, const object *item, touch *contact)
{
    const tn_mover_state *body = &item->actor->state.mover;
    const object *other = find_object(&scene->now, contact->ids[1]);
    const bool follows =
        other && other->kind == TN_BODY_DYNAMIC &&
        tn_dot(tn_vec(body->velocity.x, body->velocity.y, 0), contact->normal) < 0 &&
        tn_dot(other->velocity, contact->normal) < 0;
    const float reach =
        follows ? FOLLOWING_INCHES * scene->host->inch : TOUCHING_SKINS * scene->skin;
    const tn_vec3 into = tn_add_scaled(body->position, contact->normal, -reach);
    const tn_trace_request request =
        tn_trace_between(body->hull, body->position, into, TN_MASK_PLAYER);
    const tn_trace_hit hit = other ? trace_object(scene, other, other->pose, &request)
                                   : tn_world_trace(&scene->level.world, body->hull, body->position,
                                                    into, TN_MASK_PLAYER);
    if (hit.fraction < 1 && same_surface(hit.normal, contact->normal)) {
        contact->normal = hit.normal;
        return true;
    }
    return other && hit.flags != 0;
}

/* A touch begins when the mover meets a surface and lasts while the surface is there, whether or
 * not the actor goes on pressing it. */
static tn_status update_touches(struct scene *scene, const object *item, tn_error *error)
{
    const tn_mover_state *body = &item->actor->state.mover;
    const tn_move_result *move = &item->actor->result.move;
    doubt_own_touches(&scene->now, item);

    tn_status status = TN_OK;
    for (uint32_t i = 0; i < move->bump_count && i < TN_MOST_BUMPS && status == TN_OK; i++) {
        status = touch_by_actor(scene, item, &move->bumps[i], error);
    }
    if (status == TN_OK && body->ground != TN_ID_NONE) {
        const tn_bump ground = {body->ground, body->ground_normal, move->landing_speed};
        status = touch_by_actor(scene, item, &ground, error);
    }
    return status == TN_OK ? end_doubted_touches(scene, item, still_touches, error) : status;
}

static tn_status raise_step_events(struct scene *scene, const object *item,
                                   const tn_actor_state *before, tn_error *error)
{
    const tn_actor_state *state = &item->actor->state;
    const tn_actor_result *result = &item->actor->result;
    const uint32_t new_flags = state->flags & ~before->flags;
    /* Finding the floor that it was put on is no landing. */
    const bool settled = (before->flags & TN_ACTOR_PLACED) && result->move.landing_speed == 0;

    tn_event landed = tn_event_between(TN_EVENT_LANDED, item->id, state->mover.ground);
    landed.speed = result->move.landing_speed;
    landed.point = state->mover.position;
    landed.normal = state->mover.ground_normal;
    tn_event changed = tn_event_between(TN_EVENT_STATE_CHANGED, item->id, TN_ID_NONE);
    changed.detail = "state";
    changed.text = scene->actors.mode_name(&scene->actors, item->id);
    const struct {
        bool happened;
        tn_event event;
    } news[] = {
        {result->move.flags & TN_MOVE_JUMPED,
         tn_event_between(TN_EVENT_JUMPED, item->id, before->mover.ground)},
        {(result->move.flags & TN_MOVE_LANDED) && !settled, landed},
        {state->mover.mode != before->mover.mode, changed},
        {new_flags & TN_ACTOR_CRUSHED,
         tn_event_between(TN_EVENT_CRUSHED, item->id, result->obstacle)},
        {new_flags & TN_ACTOR_STUCK, tn_event_between(TN_EVENT_STUCK, item->id, result->obstacle)},
    };
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < TN_COUNT(news) && status == TN_OK; i++) {
        status = news[i].happened ? raise_event(scene, &news[i].event, error) : TN_OK;
    }
    return status;
}

static tn_status move_itself(struct scene *scene, object *item, tn_error *error)
{
    const tn_actor_state before = item->actor->state;
    const uint32_t contents = contents_of(item);
    const actor_step step = step_of(scene, item);
    scene->event_was_lost = false;
    obey_command(&step, &item->actor->command);

    tn_status status =
        follow_state(scene, item, is_reshaped(item, &before.mover.hull, contents), error);
    status = status == TN_OK ? update_carrier(scene, item, error) : status;
    status = status == TN_OK ? update_touches(scene, item, error) : status;
    status = status == TN_OK && scene->event_was_lost ? tn_fail_memory(error) : status;
    const bool eventful = step.result->move.flags || step.state->flags != before.flags ||
                          step.state->mover.mode != before.mover.mode;
    return status == TN_OK && eventful ? raise_step_events(scene, item, &before, error) : status;
}

static tn_status tell_of_late_step(const struct scene *scene, tn_id id, tn_error *error)
{
    const tn_host *host = scene->host;
    const tn_provider *provider = NULL;
    tn_status status = TN_OK;
    for (uint32_t i = 0; status == TN_OK && (provider = host->find(host, TN_PREDICTOR, i)); i++) {
        const tn_predictor *system = provider->table;
        status = system->caught_up ? system->caught_up(system, id, error) : TN_OK;
    }
    return status;
}

static tn_status catch_up(struct scene *scene, object *item, tn_command command, tn_error *error)
{
    const tn_id id = item->id;
    const tn_command present = item->actor->command;
    const tn_pose from = item->pose;
    item->actor->command = command;
    tn_status status = move_itself(scene, item, error);
    status = status == TN_OK ? sense_travel(scene, item, from, error) : status;
    item->previous = item->pose;
    status = status == TN_OK ? tell_of_late_step(scene, id, error) : status;
    item = find_object(&scene->now, id); /* a system may have added or removed objects */
    if (item) {
        item->actor->command = present;
        item->actor->result.move = (tn_move_result){0};
    }
    return status;
}

static tn_status run_late_commands(struct scene *scene, tn_error *error)
{
    population *all = &scene->now;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < all->late_commands.count && status == TN_OK; i++) {
        object *item = find_object(all, all->late_commands.items[i].actor);
        if (item && item->actor && !(item->flags & TN_OBJECT_OUT_OF_RANGE)) {
            status = catch_up(scene, item, all->late_commands.items[i].command, error);
        }
    }
    all->late_commands.count = 0;
    return status;
}

/* All ride before any walks, or two who share a lift would be in each other's way. */
tn_status move_actors(struct scene *scene, tn_error *error)
{
    tn_status status = for_each_actor(scene, be_moved, error);
    status = status == TN_OK ? run_late_commands(scene, error) : status;
    return status == TN_OK ? for_each_actor(scene, move_itself, error) : status;
}

tn_status carry_riders(struct scene *scene, tn_error *error)
{
    return for_each_actor(scene, ride_again, error);
}
