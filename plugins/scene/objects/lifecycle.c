#include "lifecycle.h"

#include "events/event_list.h"
#include "events/touches.h"
#include "ignoring.h"
#include "joints/joints.h"
#include "magnitudes.h"
#include "materials/surfaces.h"
#include "refusals.h"
#include "slots.h"
#include "space/placement.h"
#include "space/view.h"
#include "stirring.h"

/* A sensor stays out of the solver. */
static bool solver_takes(const struct scene *scene, uint32_t kind)
{
    return scene->solver && !scene->solver_is_behind && kind != TN_BODY_SENSOR;
}

tn_body present_body(const object *item)
{
    tn_body body = item->definition->body;
    body.name = item->name;
    body.pose = item->pose;
    body.velocity = item->velocity;
    body.spin = item->spin;
    body.user_data = item->user_data;
    body.facing = item->facing;
    body.pitch = item->pitch;
    return body;
}

/* Hands an object to the solver's `add` or `redefine`. */
static tn_status hand_over(struct scene *scene, const object *item, bool is_new, tn_error *error)
{
    if (!solver_takes(scene, item->kind)) {
        return TN_OK;
    }
    tn_body body = present_body(item);
    if (!list_surfaces(scene, &body, &body.surfaces)) {
        return tn_fail_memory(error);
    }
    body_set_surface(&body, whole_surface(scene, &body));
    const bool held = item->flags & TN_OBJECT_OUT_OF_RANGE;
    body.kind = kind_in_solver(item);
    if (held || contents_of(item) == 0) {
        body.category = body.mask = 0;
    }
    if (item->actor) {
        body.velocity = tn_vec(0, 0, 0);
        /* Knockback gives a prop back only what it has lost along the normal. */
        body.friction = item->actor->flags & TN_ACTOR_KNOCKBACK ? 0 : body.friction;
    }
    body.flags = flags_for_solver(scene, &body);
    const tn_solver *solver = scene->solver;
    return (is_new ? solver->add : solver->redefine)(solver, item->id, &body, error);
}

static tn_status add_to_solver(struct scene *scene, const object *item, tn_error *error)
{
    return hand_over(scene, item, true, error);
}

tn_status update_solver_body(struct scene *scene, const object *item, tn_error *error)
{
    return hand_over(scene, item, false, error);
}

tn_status update_solver_pair(const struct scene *scene, const object *a, const object *b,
                             tn_error *error)
{
    if (!solver_takes(scene, a->kind) || !solver_takes(scene, b->kind)) {
        return TN_OK;
    }
    const bool ignored = pair_is_ignored(&scene->now, a, b) ||
                         (a->actor && a->actor->carrier == b->id) ||
                         (b->actor && b->actor->carrier == a->id);
    return scene->solver->ignore(scene->solver, a->id, b->id, ignored, error);
}

static tn_status refuse_taken_name(const population *all, const char *name, tn_error *error)
{
    if (strcmp(name, "world") == 0) {
        return tn_fail(error, TN_BAD_INPUT, "\"world\" is the level's name; choose another");
    }
    if (find_named(all, name) != TN_ID_NONE) {
        return tn_fail(error, TN_BAD_INPUT, "there is already an object named \"%s\"", name);
    }
    return TN_OK;
}

tn_status add_object(struct scene *scene, const tn_body *body, actor *character, object **added,
                     tn_error *error)
{
    const tn_host *host = scene->host;
    population *all = &scene->now;
    const bool named = body->name && body->name[0];
    definition *made = NULL;
    tn_status status = named ? refuse_taken_name(all, body->name, error) : TN_OK;
    status = status == TN_OK ? definition_make(scene, body, &made, error) : status;
    if (status != TN_OK) {
        return status;
    }
    char *name = named ? copy_text(host, body->name) : NULL;
    if ((named && !name) || !reserve_slots(host, all, all->objects.count + 1)) {
        host->release(host, name);
        definition_release(host, made);
        return tn_fail_memory(error);
    }
    object *item = claim_slot(all);
    item->edition = ++scene->last_edition;
    item->definition = made;
    item->name = name;
    item->actor = character;
    enrol_object(all, item);

    status = add_to_solver(scene, item, error);
    if (status != TN_OK) {
        item->actor = NULL;
        vacate_slot(host, all, item);
        return status;
    }
    stir_liquid(scene, item);
    *added = item;
    return TN_OK;
}

/* Those who stand on a teleported object stay where they are. */
static void leave_riders_behind(population *all, const object *item)
{
    for (uint32_t i = 0; i < all->actors.count; i++) {
        tn_actor_state *state = &all->objects.items[all->actors.items[i]].actor->state;
        if (state->mover.ground == item->id) {
            state->ground_pose = item->pose;
        }
    }
}

/* Repeats to the solver every ignored pair that includes `id`; with TN_ID_NONE, all of them. */
static tn_status repeat_ignored_pairs(const struct scene *scene, tn_id id, tn_error *error)
{
    const population *all = &scene->now;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < all->ignored.count && status == TN_OK; i++) {
        const id_pair pair = all->ignored.items[i];
        if (id == TN_ID_NONE || pair.first == id || pair.second == id) {
            status = update_solver_pair(scene, find_object(all, pair.first),
                                        find_object(all, pair.second), error);
        }
    }
    return status;
}

/* The solver hears of an object that was of `old_kind` and now has its new definition. */
static tn_status replace_in_solver(struct scene *scene, object *item, uint32_t old_kind,
                                   tn_error *error)
{
    if (!solver_takes(scene, old_kind)) {
        tn_status status = add_to_solver(scene, item, error);
        if (status == TN_OK && (status = repeat_ignored_pairs(scene, item->id, error)) != TN_OK) {
            scene->solver->remove(scene->solver, item->id);
        }
        return status;
    }
    if (item->kind == TN_BODY_SENSOR) {
        scene->solver->remove(scene->solver, item->id);
        forget_touches(&scene->now, item);
    }
    return update_solver_body(scene, item, error);
}

tn_status redefine_object(struct scene *scene, object *item, const tn_body *body, tn_error *error)
{
    population *all = &scene->now;
    if (item->first_joint && body->kind == TN_BODY_SENSOR) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a body with joints cannot become a sensor; remove them first");
    }
    definition *made = NULL;
    tn_status status = definition_make(scene, body, &made, error);
    if (status != TN_OK) {
        return status;
    }
    stir_liquid(scene, item);
    const object before = *item;
    item->edition = ++scene->last_edition;
    definition *spare = swap_definition(all, item, made);
    status = replace_in_solver(scene, item, before.kind, error);
    if (status != TN_OK) {
        spare = swap_definition(all, item, spare);
        *item = before;
        item->dirty = true;
    } else if (!tn_pose_equal(before.pose, item->pose)) {
        leave_riders_behind(all, item);
    }
    definition_release(scene->host, spare);
    stir_liquid(scene, item);
    return status;
}

void remove_object(struct scene *scene, object *item)
{
    stir_liquid(scene, item);
    remove_joints_of(scene, item);
    if (solver_takes(scene, item->kind)) {
        scene->solver->remove(scene->solver, item->id);
    }
    forget_touches(&scene->now, item);
    forget_ignored_pairs(&scene->now, item);
    vacate_slot(scene->host, &scene->now, item);
}

tn_status hold_at_edge(struct scene *scene, object *item, tn_error *error)
{
    const tn_pose last = pose_is_finite(item->pose) ? item->pose : item->previous;
    teleport_object(
        &scene->now, item,
        (tn_pose){held_within(last.position, scene->ranges[item->kind]), last.rotation});
    item->velocity = item->spin = tn_vec(0, 0, 0);
    item->flags = TN_OBJECT_OUT_OF_RANGE;
    if (item->actor) {
        item->actor->state.mover.position = item->pose.position;
        item->actor->state.mover.velocity = item->velocity;
    }
    const tn_event event = tn_event_between(TN_EVENT_OUT_OF_RANGE, item->id, TN_ID_NONE);
    const tn_status status = update_solver_body(scene, item, error);
    return status == TN_OK ? raise_event(scene, &event, error) : status;
}

void place_object(struct scene *scene, object *item, tn_pose pose)
{
    const uint8_t flags = item->flags;
    stir_liquid(scene, item);
    teleport_object(&scene->now, item, pose);
    stir_liquid(scene, item);
    leave_riders_behind(&scene->now, item);
    item->flags = 0;
    if (!kind_in_range(scene, item->kind, pose.position)) {
        refill_solver_unless_ok(scene, hold_at_edge(scene, item, NULL));
    } else if (flags & TN_OBJECT_OUT_OF_RANGE) {
        refill_solver_unless_ok(scene, update_solver_body(scene, item, NULL));
    } else if (solver_takes(scene, item->kind)) {
        scene->solver->place(scene->solver, item->id, pose);
    }
}

tn_status ignore_objects(struct scene *scene, object *a, object *b, bool ignored, tn_error *error)
{
    population *all = &scene->now;
    if (pair_is_ignored(all, a, b) == ignored) {
        return TN_OK;
    }
    if (!ARRAY_RESERVE(scene->host, &all->ignored, all->ignored.count + 1)) {
        return tn_fail_memory(error);
    }
    set_pair_ignored(all, a, b, ignored);
    note_change(all, a); /* one of them may be a sensor */
    const tn_status status = update_solver_pair(scene, a, b, error);
    if (status != TN_OK) {
        set_pair_ignored(all, a, b, !ignored);
    }
    return status;
}

static void take_from_solver(struct scene *scene, uint32_t slot_count)
{
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        const object *item = &scene->now.objects.items[slot];
        if (item->definition && solver_takes(scene, item->kind)) {
            scene->solver->remove(scene->solver, item->id);
        }
    }
    scene->solver_is_behind = true;
}

void empty_solver(struct scene *scene)
{
    take_joints_from_solver(scene);
    take_from_solver(scene, scene->now.objects.count);
}

tn_status fill_solver(struct scene *scene, tn_error *error)
{
    const population *all = &scene->now;
    scene->solver_is_behind = false;
    scene->touches_in_doubt = true;
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        const tn_status status = item->definition ? add_to_solver(scene, item, error) : TN_OK;
        if (status != TN_OK) {
            take_from_solver(scene, slot);
            tn_error_locate(error, (tn_place){.file = item->name});
            return status;
        }
    }
    tn_status status = repeat_ignored_pairs(scene, TN_ID_NONE, error);
    for (uint32_t i = 0; i < all->actors.count && status == TN_OK; i++) {
        const object *rider = &all->objects.items[all->actors.items[i]];
        const object *carrier = find_object(all, rider->actor->carrier);
        status = carrier ? update_solver_pair(scene, rider, carrier, error) : TN_OK;
    }
    status = status == TN_OK ? give_joints_to_solver(scene, error) : status;
    if (status != TN_OK) {
        take_from_solver(scene, all->objects.count);
    }
    return status;
}
