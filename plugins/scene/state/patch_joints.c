/* Adds, changes and removes staged joints as a patch has. */
#include "joints/joint_checks.h"
#include "joints/joint_slots.h"
#include "objects/slots.h"
#include "patch.h"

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
        if (!item || is_same || (own && !(old->flags & KEEPS_DESIGN))) {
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

/* Into a slot that is claimed and not listed. */
static tn_id install(struct scene *scene, joint_slot *item, uint32_t slot)
{
    population *all = &scene->staged;
    const joint_slot *model = &scene->outset->first.joints.items[slot];
    item->joint = first_joint_in(scene, all, slot);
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
        !ARRAY_RESERVE(scene->host, &all->restored_joints, count)) {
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
        ids->items[slot] = item && !item->is_used ? install(scene, item, slot) : id;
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
        ids->items[slot] = namesake ? namesake : install(scene, claim_joint_slot(all), slot);
        scene->patch->flags |= TN_PATCH_LEVEL;
    }
    ids->count = first->joints.count;
    return TN_OK;
}
