/* Makes a stored object's definition and actor, from today's where the game had not changed them.
 */
#include <tenon/nearest.h>

#include "actors/actors.h"
#include "keys.h"
#include "objects/slots.h"
#include "patch.h"

bool patch_reserve(struct scene *scene, uint32_t slot_count)
{
    patch *changes = scene->patch;
    const uint32_t newcomers = scene->outset->first.objects.count;
    if (!ARRAY_RESERVE(scene->host, &changes->slots, (uint64_t)slot_count + newcomers)) {
        return false;
    }
    changes->slots.count = slot_count;
    const mark_list *marks = &changes->objects.marks[0];
    for (uint32_t i = 0; i < marks->count; i++) {
        const tn_id id = marks->items[i].id;
        if (id != TN_ID_NONE && tn_id_slot(id) < slot_count) {
            changes->slots.items[tn_id_slot(id)].mark = i + 1;
        }
    }
    for (uint32_t i = 0; i < changes->footholds.count; i++) {
        const foothold *item = &changes->footholds.items[i];
        if (tn_id_slot(item->id) < slot_count) {
            slot_note *note = &changes->slots.items[tn_id_slot(item->id)];
            note->traits = item->traits & (SLOT_AIRBORNE | SLOT_CLEAR);
            note->height = item->height;
        }
    }
    return true;
}

const object *model_of(const struct scene *scene, const object *item, const first_mark **mark)
{
    const lineage *family = &scene->patch->objects;
    const uint32_t number = scene->patch->slots.items[tn_id_slot(item->id)].mark;
    *mark = number ? &family->marks[0].items[number - 1] : NULL;
    *mark = *mark && (*mark)->id == item->id ? *mark : NULL;
    const uint32_t partner = *mark ? family->pairs.partners[0].items[number - 1] : UNPAIRED;
    return partner == UNPAIRED ? NULL : &scene->outset->first.objects.items[partner];
}

/* Where a group of the snapshot's level is now; with none, false. One that has not changed its
 * numbers is preferred to a twin. */
static bool find_group(const struct scene *scene, uint32_t numbers[2])
{
    const stored_group *old = NULL;
    for (uint32_t i = 0; i < scene->patch->groups.count && !old; i++) {
        const stored_group *item = &scene->patch->groups.items[i];
        old = item->world == numbers[0] && item->group == numbers[1] ? item : NULL;
    }
    bool is_found = false;
    for (uint32_t i = 0; old && i < scene->worlds.count; i++) {
        const tn_geometry *level = scene->worlds.items[i]->geometry(scene->worlds.items[i]);
        for (uint32_t group = 1; group < level->group_count; group++) {
            if ((!is_found || (i == old->world && group == old->group)) &&
                group_digest(&level->groups[group]) == old->digest) {
                numbers[0] = i;
                numbers[1] = group;
                is_found = true;
            }
        }
    }
    return is_found;
}

/* A group's record ends with its world's number and its own. False if one is gone. */
static bool renumber_groups(const struct scene *scene, uint8_t *bytes, uint64_t size)
{
    byte_reader reader = byte_reader_over(bytes, size);
    tn_convex arrays;
    shape_finish finish;
    for (uint32_t left = shapes_read_count(&reader); left > 0; left--) {
        if (shape_read(&reader, &scene->worlds, &arrays, &finish).kind == TN_SHAPE_GROUP) {
            uint32_t numbers[2];
            uint8_t *end = bytes + size - reader.left - sizeof numbers;
            memcpy(numbers, end, sizeof numbers);
            if (!find_group(scene, numbers)) {
                return false;
            }
            memcpy(end, numbers, sizeof numbers);
        }
    }
    return true;
}

/* `*taken` stays NULL, with no failure, if the level has lost one of its groups. */
static tn_status read_shapes(struct scene *scene, byte_reader shapes, collider **taken,
                             tn_error *error)
{
    if (!scene->patch->has_other_worlds) {
        return collider_read(&scene->shapes, &shapes, taken, error);
    }
    uint8_t *copy = scene->host->allocate(scene->host, shapes.left);
    if (!copy) {
        return tn_fail_memory(error);
    }
    shapes.next = memcpy(copy, shapes.next, shapes.left);
    const tn_status status = renumber_groups(scene, copy, shapes.left)
                                 ? collider_read(&scene->shapes, &shapes, taken, error)
                                 : TN_OK;
    scene->host->release(scene->host, copy);
    return status;
}

static collider *share_collider(const object *model)
{
    model->definition->collider->shared.users++;
    return model->definition->collider;
}

/* For a body whose group is not to be found: the shapes of what it began as, or a stand-in until it
 * is removed. Version 1 has no marks, so there a name has to do, and one with a number
 * waits for patch_format_1.c. */
static tn_status replace_shapes(struct scene *scene, object *item, const tn_body *body,
                                const object *model, collider **taken, tn_error *error)
{
    const population *first = &scene->outset->first;
    const bool is_unmarked = scene->patch->flags & TN_PATCH_UNKNOWN;
    const bool waits = is_unmarked && body->name[0] && is_numbered(body->name);
    if (is_unmarked && !waits) {
        model = find_object(first, find_named(first, body->name));
        model = model && strcmp(model->definition->body.tag, body->tag) == 0 ? model : NULL;
        item->user_data = model ? model->user_data : item->user_data;
    }
    if (model) {
        *taken = share_collider(model);
        return TN_OK;
    }
    if (body->kind == TN_BODY_DYNAMIC && !waits) {
        return fail_lost_brushes(error);
    }
    scene->patch->slots.items[tn_id_slot(item->id)].traits |= SLOT_GOES;
    const tn_shape ball = tn_shape_sphere(scene->host->metre);
    return collider_take(&scene->shapes, &ball, (shape_finishes){0}, 1, taken, error);
}

/* What has become a fixed part of the level goes where the level has it. */
static void follow_model(const struct scene *scene, object *item, const object *model,
                         const first_mark *mark, tn_body *body)
{
    const tn_body stored = *body;
    if (!model->actor == (stored.kind != TN_BODY_ACTOR)) {
        *body = design_as_given(scene, model->definition);
        keep_body_keys(body, &stored, mark->changed_keys);
    }
    const first_mark *own =
        &scene->patch->objects.marks[1].items[model - scene->outset->first.objects.items];
    slot_note *note = &scene->patch->slots.items[tn_id_slot(item->id)];
    const bool is_put = body->kind != stored.kind && body->kind != TN_BODY_DYNAMIC;
    const tn_pose pose = first_pose_in(scene, &scene->staged, model->pose);
    if ((is_put || ((mark->flags & KEEPS_POSE) && mark->pose != own->pose)) &&
        !tn_pose_equal(item->pose, pose)) {
        note->moved_by = tn_sub(pose.position, item->pose.position);
        note->traits = SLOT_ALTERED | SLOT_MOVED;
        item->pose = item->previous = pose;
    }
    item->user_data = mark->flags & KEEPS_USER_DATA ? model->user_data : item->user_data;
    note->traits |= mark->design != own->design ? SLOT_ALTERED : 0;
}

tn_status patched_definition(struct scene *scene, object *item, tn_body body, byte_reader shapes,
                             tn_error *error)
{
    const first_mark *mark = NULL;
    const object *model =
        scene->patch->flags & TN_PATCH_LEVEL ? model_of(scene, item, &mark) : NULL;
    collider *taken = NULL;
    tn_status status = TN_OK;
    if (model) {
        follow_model(scene, item, model, mark, &body);
    }
    if (model && !model->actor && !(mark->changed_keys & KEY_SHAPES)) {
        taken = share_collider(model);
    } else if ((status = read_shapes(scene, shapes, &taken, error)) == TN_OK && !taken) {
        status = replace_shapes(scene, item, &body, model, &taken, error);
    }
    /* An actor's definition has room for one shape, which points to nothing. */
    if (status == TN_OK && body.kind == TN_BODY_ACTOR &&
        (taken->shape_count != 1 || taken->shapes->kind > TN_SHAPE_CAPSULE)) {
        collider_give_back(&scene->shapes, taken);
        return tn_fail(error, TN_BAD_INPUT,
                       "it is damaged: an actor is one box, sphere or capsule");
    }
    body.pose = item->pose;
    body.velocity = item->velocity;
    body.spin = item->spin;
    body.facing = item->facing;
    body.pitch = item->pitch;
    body.user_data = item->user_data;
    return status == TN_OK ? definition_make_with(scene, &body, taken, &item->definition, error)
                           : status;
}

/* With the mover and the settings that it is to have now. */
static tn_status make_patched_actor(struct scene *scene, object *item, const char *mover,
                                    const char *changes, tn_error *error)
{
    const first_mark *mark = NULL;
    const object *model = model_of(scene, item, &mark);
    const actor *first = model && !(mark->changed_keys & KEY_MOVER) ? model->actor : NULL;
    if (first && !mark->settings) {
        return actor_make(scene, first->mover->plugin, first->changes, &item->actor, error);
    }
    const tn_provider *provider = NULL;
    if (find_mover(scene, mover, &provider, NULL) != TN_OK) {
        return actor_make(scene, first ? first->mover->plugin : NULL, first ? first->changes : "",
                          &item->actor, error);
    }
    if (!first || first->mover != provider || strcmp(first->changes, mark->settings) == 0) {
        return actor_make(scene, mover, changes, &item->actor, error);
    }
    char *merged = merge_settings(scene->host, mark->settings, changes, first->changes);
    const tn_status status =
        merged ? actor_make(scene, mover, merged, &item->actor, error) : tn_fail_memory(error);
    scene->host->release(scene->host, merged);
    return status;
}

tn_status patched_actor(struct scene *scene, object *item, const char *mover, const char *changes,
                        const actor *stored, tn_error *error)
{
    const first_mark *mark = NULL;
    const object *model = model_of(scene, item, &mark);
    const tn_status status = make_patched_actor(scene, item, mover, changes, error);
    if (status != TN_OK) {
        return status;
    }
    tn_actor_state *state = &item->actor->state;
    const tn_mover_state fresh = state->mover;
    memcpy(item->actor, stored, offsetof(actor, mover));
    if (model && model->actor && !(mark->changed_keys & KEY_ACTOR_FLAGS)) {
        item->actor->flags = model->actor->flags;
    }
    if (scene->patch->slots.items[tn_id_slot(item->id)].traits & SLOT_MOVED) {
        state->mover.position = item->pose.position;
        state->mover.ground = TN_ID_NONE;
        state->flags |= TN_ACTOR_PLACED;
    }
    if (!tn_same_name(item->actor->mover->plugin, mover)) {
        state->mover = fresh;
        state->mover.position = item->pose.position;
        state->mover.velocity = item->velocity;
        state->ground_velocity = tn_vec(0, 0, 0);
        state->flags |= TN_ACTOR_PLACED;
        item->definition->hull = shape_of_hull(fresh.hull);
        scene->patch->flags |= TN_PATCH_LEVEL;
        note_loss(scene->patch, LOSS_MOVER, model ? model->name : mover);
    }
    return TN_OK;
}
