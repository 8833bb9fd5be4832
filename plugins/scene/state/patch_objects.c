/* Adds, renames and removes staged objects as a patch has. */
#include "actors/actors.h"
#include "events/touches.h"
#include "joints/joint_slots.h"
#include "objects/ignoring.h"
#include "objects/slots.h"
#include "patch.h"

#define FIRST_GENERATION ((tn_id)1 << 32)

static uint32_t *traits_of(const struct scene *scene, const object *item)
{
    return &scene->patch->slots.items[tn_id_slot(item->id)].traits;
}

/* For version 1, by its name, or for want of one its id. */
static const object *stored_twin(const struct scene *scene, const object *model)
{
    const population *all = &scene->staged;
    const object *item = find_object(all, model->name ? find_named(all, model->name) : model->id);
    const slot_note *note = item ? &scene->patch->slots.items[tn_id_slot(item->id)] : NULL;
    return item && !note->mark && !(note->traits & SLOT_GOES) && !item->actor == !model->actor &&
                   !item->name == !model->name
               ? item
               : NULL;
}

tn_status note_restored_objects(struct scene *scene, tn_error *error)
{
    const population *first = &scene->outset->first;
    const lineage *family = &scene->patch->objects;
    id_list *ids = &scene->staged.restored_objects;
    if (!ARRAY_RESERVE(scene->host, ids, first->objects.count)) {
        return tn_fail_memory(error);
    }
    for (; ids->count < first->objects.count; ids->count++) {
        const object *model = &first->objects.items[ids->count];
        const uint32_t partner = family->pairs.partners[1].items[ids->count];
        const object *item = partner != UNPAIRED
                                 ? find_object(&scene->staged, family->marks[0].items[partner].id)
                             : model->definition && (scene->patch->flags & TN_PATCH_UNKNOWN)
                                 ? stored_twin(scene, model)
                                 : NULL;
        ids->items[ids->count] = item ? item->id : TN_ID_NONE;
    }
    return TN_OK;
}

/* What can move is the player's, and stays. */
static void note_orphans(struct scene *scene)
{
    for (uint32_t slot = 0; slot < scene->staged.objects.count; slot++) {
        const object *item = &scene->staged.objects.items[slot];
        const first_mark *mark = NULL;
        if (!item->definition || model_of(scene, item, &mark) || !mark) {
            continue;
        }
        if (item->kind == TN_BODY_FIXED || item->kind == TN_BODY_SENSOR ||
            (item->kind == TN_BODY_KINEMATIC && definition_uses_world(item->definition, NULL))) {
            *traits_of(scene, item) |= SLOT_GOES;
        } else if (!(*traits_of(scene, item) & SLOT_GOES)) {
            note_loss(scene->patch, LOSS_ORPHANED, item->name);
        }
    }
}

static bool has_name(const object *item, const char *name)
{
    return item->name && name ? strcmp(item->name, name) == 0 : item->name == name;
}

/* All give up their names first, since one may take another's. */
static bool rename_objects(struct scene *scene)
{
    const tn_host *host = scene->host;
    population *all = &scene->staged;
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t slot = 0; slot < all->objects.count; slot++) {
            object *item = &all->objects.items[slot];
            const first_mark *mark = NULL;
            const object *model = item->definition ? model_of(scene, item, &mark) : NULL;
            const bool goes = item->definition && (*traits_of(scene, item) & SLOT_GOES);
            if (goes ? round == 1 : !model || has_name(item, model->name)) {
                continue;
            }
            if (goes) {
                note_loss(scene->patch, LOSS_REMOVED, item->name);
            }
            char *name = NULL;
            if (round == 1 && find_named(all, model->name) != TN_ID_NONE) {
                note_loss(scene->patch, LOSS_NAME_TAKEN, model->name);
            } else if (round == 1 && !(name = copy_text(host, model->name))) {
                return false;
            }
            host->release(host, swap_name(all, item, name));
        }
    }
    return true;
}

/* Version 1 does not say what the game had removed. That leaves a slot free or used again, whereas
 * one that is still in its first use, or was never reached, shows that the object is new. */
static bool is_newcomer(const struct scene *scene, const object *model, uint32_t stored_count)
{
    const uint32_t slot = tn_id_slot(model->id);
    if (!model->definition || scene->patch->objects.pairs.partners[1].items[slot] != UNPAIRED ||
        scene->staged.restored_objects.items[slot] != TN_ID_NONE) {
        return false;
    }
    const char *plugin = maker_of(scene, slot);
    return !(scene->patch->flags & TN_PATCH_UNKNOWN) || !snapshot_has_plugin(scene, plugin) ||
           (strcmp(plugin, "scene") == 0 &&
            (slot >= stored_count || find_object(&scene->staged, FIRST_GENERATION + slot)));
}

/* It keeps its first id if that is the next. */
static object *claim_for(population *all, const object *model)
{
    const uint32_t first_free = all->first_free;
    const bool is_next = tn_id_slot(model->id) == all->objects.count;
    all->first_free = is_next ? NO_INDEX : first_free;
    object *item = claim_slot(all);
    all->first_free = is_next ? first_free : all->first_free;
    return item;
}

static tn_status add_newcomer(struct scene *scene, const object *model, object **added,
                              tn_error *error)
{
    const tn_host *host = scene->host;
    population *all = &scene->staged;
    if (!reserve_slots(host, all, all->objects.count + 1)) {
        return tn_fail_memory(error);
    }
    object *item = *added = claim_for(all, model);
    tn_body body = design_as_given(scene, model->definition);
    body.pose = first_pose_in(scene, all, model->pose);
    body.velocity = model->velocity;
    body.spin = model->spin;
    body.facing = model->facing;
    body.pitch = model->pitch;
    model->definition->collider->shared.users++;
    tn_status status =
        definition_make_with(scene, &body, model->definition->collider, &item->definition, error);
    if (status == TN_OK && model->actor) {
        status =
            actor_allocate(host, model->actor->mover, model->actor->changes, &item->actor, error);
    }
    if (status != TN_OK || (model->name && !(item->name = copy_text(host, model->name)))) {
        return status != TN_OK ? status : tn_fail_memory(error);
    }
    if (model->actor) {
        memcpy(item->actor, model->actor, offsetof(actor, mover));
        item->actor->state.mover.position = body.pose.position;
        item->definition->hull = shape_of_hull(item->actor->state.mover.hull);
    }
    item->edition = ++scene->last_edition;
    enrol_object(all, item);
    scene->patch->slots.items[tn_id_slot(item->id)] = (slot_note){.traits = SLOT_ALTERED};
    return TN_OK;
}

/* One whose name the game has given to something of its kind is taken to be that. */
static tn_status add_newcomers(struct scene *scene, tn_error *error)
{
    const population *first = &scene->outset->first;
    population *all = &scene->staged;
    const uint32_t stored_count = all->objects.count;
    for (uint32_t slot = 0; slot < first->objects.count; slot++) {
        const object *model = &first->objects.items[slot];
        if (!is_newcomer(scene, model, stored_count)) {
            continue;
        }
        object *item = model->name ? find_object(all, find_named(all, model->name)) : NULL;
        const tn_status status = item ? TN_OK : add_newcomer(scene, model, &item, error);
        if (status != TN_OK) {
            return status;
        }
        scene->patch->flags |= TN_PATCH_LEVEL;
        if (item->kind == model->kind) {
            all->restored_objects.items[slot] = item->id;
            *traits_of(scene, item) |= SLOT_IS_NEW;
        } else {
            note_loss(scene->patch, LOSS_NAME_TAKEN, model->name);
        }
    }
    return TN_OK;
}

static bool add_ignored_pairs(struct scene *scene)
{
    population *all = &scene->staged;
    const pair_list *pairs = &scene->outset->first.ignored;
    for (uint32_t i = 0; i < pairs->count; i++) {
        const tn_id *ids = all->restored_objects.items;
        object *a = find_object(all, ids[tn_id_slot(pairs->items[i].first)]);
        object *b = find_object(all, ids[tn_id_slot(pairs->items[i].second)]);
        if (!a || !b || a == b || !((*traits_of(scene, a) | *traits_of(scene, b)) & SLOT_IS_NEW) ||
            pair_is_ignored(all, a, b)) {
            continue;
        }
        if (!ARRAY_RESERVE(scene->host, &all->ignored, all->ignored.count + 1)) {
            return false;
        }
        set_pair_ignored(all, a, b, true);
    }
    return true;
}

tn_status patch_objects(struct scene *scene, tn_error *error)
{
    if (scene->patch->flags & TN_PATCH_LEVEL) {
        note_orphans(scene);
        if (!rename_objects(scene)) {
            return tn_fail_memory(error);
        }
    }
    const tn_status status = add_newcomers(scene, error);
    return status != TN_OK || add_ignored_pairs(scene) ? status : tn_fail_memory(error);
}

static void note_grounds(struct scene *scene)
{
    const population *all = &scene->staged;
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        const tn_id ground = item->definition && !(*traits_of(scene, item) & SLOT_MOVED)
                                 ? ground_of(all, item)
                                 : TN_ID_NONE;
        const object *under = find_object(all, ground);
        if (ground == TN_ID_WORLD ||
            (under && (under->kind == TN_BODY_FIXED || (*traits_of(scene, under) & SLOT_GOES)))) {
            *traits_of(scene, item) |= SLOT_GROUNDED;
        }
    }
}

/* The joints that are still on such a body are the game's. */
tn_status remove_what_goes(struct scene *scene, tn_error *error)
{
    population *all = &scene->staged;
    note_grounds(scene);
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        object *item = &all->objects.items[slot];
        const uint32_t traits = item->definition ? *traits_of(scene, item) : 0;
        scene->patch->has_other_bodies |=
            (traits & (SLOT_GOES | SLOT_MOVED)) ||
            ((traits & SLOT_ALTERED) &&
             (item->kind == TN_BODY_FIXED || item->kind == TN_BODY_KINEMATIC));
        if (!(traits & SLOT_GOES)) {
            continue;
        }
        if (item->first_joint) {
            const char *name = linked_joint(all, item->first_joint)->name;
            return tn_fail(error, TN_BAD_INPUT,
                           "it was saved on another level: the joint \"%s\" holds on to a body "
                           "that this one lacks",
                           name);
        }
        forget_touches(all, item);
        forget_ignored_pairs(all, item);
        vacate_slot(scene->host, all, item);
    }
    return TN_OK;
}
