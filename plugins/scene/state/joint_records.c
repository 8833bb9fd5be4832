#include "joint_records.h"

#include "common/io/joint_bytes.h"
#include "joints/joint_checks.h"
#include "joints/joint_slots.h"
#include "records.h"

#define LEAST_SLOT_BYTES 16u

/* A joint that was read is not yet checked or listed. A free slot is stored too, so that the ids to
 * come are the same after a restore. */
static void transfer_joint_slot(transfer *way, joint_slot *item)
{
    TRANSFER_INTEGERS(way, item->id);
    item->is_used = transfer_word(way, item->is_used);
    if (!item->is_used) {
        TRANSFER_INTEGERS(way, item->next_named);
        return;
    }
    transfer_name(way, item->name, sizeof item->name);
    TRANSFER_FINITE(way, item->twist);
    transfer_joint(way, &item->joint);
}

/* It must reach every free slot, each once. */
static bool free_list_is_sound(const population *all, uint32_t free_count)
{
    uint32_t link = all->first_free_joint;
    for (; free_count > 0; free_count--) {
        if (link == 0 || link > all->joints.count || linked_joint(all, link)->is_used) {
            return false;
        }
        link = linked_joint(all, link)->next_named;
    }
    return link == 0;
}

tn_status transfer_joints(transfer *way, const struct scene *scene, population *all,
                          tn_error *error)
{
    TRANSFER_INTEGERS(way, all->first_free_joint);
    const uint32_t count = transfer_count(way, all->joints.count, LEAST_SLOT_BYTES);
    if (!way->reader) {
        for (uint32_t slot = 0; slot < count; slot++) {
            transfer_joint_slot(way, &all->joints.items[slot]);
        }
        return TN_OK;
    }
    if (count > 0 && !reserve_joints(scene->host, all, count)) {
        return tn_fail_memory(error);
    }
    uint32_t free_count = 0;
    while (all->joints.count < count) {
        const uint32_t slot = all->joints.count++;
        joint_slot *item = &all->joints.items[slot];
        transfer_joint_slot(way, item);
        if (way->reader->failed || tn_id_slot(item->id) != slot || item->id == slot ||
            find_named_joint(all, item->name)) {
            return fail_damaged(error);
        }
        const tn_status status =
            item->is_used ? refuse_bad_joint(scene, all, &item->joint, error) : TN_OK;
        if (status != TN_OK) {
            return status;
        }
        free_count += !item->is_used;
        if (item->is_used) {
            enrol_joint(all, item);
        }
    }
    return free_list_is_sound(all, free_count) ? TN_OK : fail_damaged(error);
}
