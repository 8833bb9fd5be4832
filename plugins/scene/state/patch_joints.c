/* Adds, changes and removes staged joints as a patch has. */
#include "joints/joint_checks.h"
#include "joints/joint_slots.h"
#include "keys.h"
#include "objects/slots.h"
#include "patch.h"

/* Bodies that are kept though the patch has removed them, as a ragdoll's are, stay joined. */
static bool holds_only_orphans(const struct scene *scene, const joint_slot *item)
{
    bool any = false, all = true;
    for (uint32_t side = 0; side < 2; side++) {
        const object *end = find_object(&scene->staged, item->joint.bodies[side]);
        const first_mark *mark = NULL;
        if (end && end->kind == TN_BODY_DYNAMIC) {
            all &= !model_of(scene, end, &mark) && mark;
            any = true;
        }
        all &= !end || !(scene->patch->slots.items[tn_id_slot(end->id)].traits & SLOT_GOES);
    }
    return any && all;
}

/* Each that the patch has changed or removed is withdrawn first, since one may take another's name.
 */
static void withdraw_changed(struct scene *scene)
{
    const lineage *family = &scene->patch->joints;
    population *all = &scene->staged;
    for (uint32_t i = 0; i < family->marks[0].count; i++) {
        const first_mark *old = &family->marks[0].items[i];
        const uint32_t partner = family->pairs.partners[0].items[i];
        const first_mark *own = partner == UNPAIRED ? NULL : &family->marks[1].items[partner];
        joint_slot *item = find_joint(all, old->id);
        const bool is_same =
            own && own->name == old->name && own->design == old->design && own->place == old->place;
        if (!item || is_same || (!own && holds_only_orphans(scene, item))) {
            continue;
        }
        if (!own) {
            note_loss(scene->patch, LOSS_JOINT, item->name);
        }
        withdraw_joint(all, item);
        item->is_used = false;
        item->name[0] = '\0';
        if (!own) {
            vacate_joint_slot(all, item);
        }
    }
}

/* Into a slot that is claimed and not listed. With a mark, that has the stored joint. */
static tn_id install(struct scene *scene, joint_slot *item, uint32_t slot, const first_mark *old)
{
    population *all = &scene->staged;
    const joint_slot *model = &scene->outset->first.joints.items[slot];
    const tn_joint stored = item->joint;
    item->joint = first_joint_in(scene, all, slot);
    if (old && old->changed_keys) {
        keep_joint_keys(&item->joint, &stored, old->changed_keys);
        item->joint =
            refuse_bad_joint(scene, all, &item->joint, NULL) == TN_OK ? item->joint : stored;
    }
    joint_note *note = &scene->patch->joint_notes.items[tn_id_slot(item->id)];
    *note = (joint_note){.is_patched = true, .model = slot};
    note->is_new = !old || memcmp(stored.bodies, item->joint.bodies, sizeof stored.bodies) != 0;
    for (uint32_t side = 0; !note->is_new && side < 2; side++) {
        note->frame_shifts[side] =
            tn_sub(item->joint.frames[side].position, stored.frames[side].position);
    }
    if (refuse_bad_joint(scene, all, &item->joint, NULL) != TN_OK ||
        find_named_joint(all, model->name)) {
        note_loss(scene->patch, LOSS_JOINT, model->name);
        vacate_joint_slot(all, item);
        return TN_ID_NONE;
    }
    memcpy(item->name, model->name, sizeof item->name);
    enrol_joint(all, item);
    return item->id;
}

static bool pair_joints(struct scene *scene)
{
    const uint32_t count = scene->outset->first.joints.count;
    lineage *family = &scene->patch->joints;
    population *all = &scene->staged;
    if (!pair_marks(scene, family, count, mark_of_joint) ||
        !ARRAY_RESERVE(scene->host, &all->restored_joints, count) ||
        !ARRAY_RESERVE(scene->host, &scene->patch->joint_notes,
                       (uint64_t)all->joints.count + count)) {
        return false;
    }
    /* From here on, a mark has an id only if its joint is there and no other mark has it. */
    for (uint32_t i = 0; i < family->marks[0].count; i++) {
        first_mark *old = &family->marks[0].items[i];
        joint_slot *item = find_joint(all, old->id);
        old->id = item ? item->id : TN_ID_NONE;
        if (item) {
            item->is_used = false;
        }
    }
    for (uint32_t i = 0; i < family->marks[0].count; i++) {
        const tn_id id = family->marks[0].items[i].id;
        if (id != TN_ID_NONE) {
            all->joints.items[tn_id_slot(id)].is_used = true;
        }
    }
    return true;
}

tn_status patch_joints(struct scene *scene, tn_error *error)
{
    const population *first = &scene->outset->first;
    const lineage *family = &scene->patch->joints;
    population *all = &scene->staged;
    if (!pair_joints(scene)) {
        return tn_fail_memory(error);
    }
    if (scene->patch->flags & TN_PATCH_LEVEL) {
        withdraw_changed(scene);
    }
    id_list *ids = &all->restored_joints;
    for (uint32_t slot = 0; slot < first->joints.count; slot++) {
        const uint32_t partner = family->pairs.partners[1].items[slot];
        const tn_id id = partner == UNPAIRED ? TN_ID_NONE : family->marks[0].items[partner].id;
        joint_slot *item = id == TN_ID_NONE ? NULL : &all->joints.items[tn_id_slot(id)];
        ids->items[slot] = item && !item->is_used
                               ? install(scene, item, slot, &family->marks[0].items[partner])
                               : id;
    }
    /* Version 1 has no joints, so there every one is new. */
    for (uint32_t slot = 0; slot < first->joints.count; slot++) {
        const joint_slot *model = &first->joints.items[slot];
        if (!model->is_used || family->pairs.partners[1].items[slot] != UNPAIRED) {
            continue;
        }
        if (!reserve_joints(scene->host, all, all->joints.count + 1)) {
            return tn_fail_memory(error);
        }
        const tn_id namesake = find_named_joint(all, model->name);
        ids->items[slot] = namesake ? namesake : install(scene, claim_joint_slot(all), slot, NULL);
        scene->patch->flags |= TN_PATCH_LEVEL;
    }
    ids->count = first->joints.count;
    return TN_OK;
}
