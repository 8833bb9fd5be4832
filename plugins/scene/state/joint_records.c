#include "joint_records.h"

#include "common/io/joint_bytes.h"
#include "joints/joint_checks.h"
#include "joints/joint_slots.h"
#include "records.h"

#define JOINTS_MARK 0x6e696f6au /* "join" */
#define LEAST_SLOT_BYTES 16u

/* A free slot is stored too, so that the ids to come are the same after a restore. */
void write_joints(const tn_sink *sink, const population *all)
{
    if (all->joints.count == 0) {
        return;
    }
    write_u32(sink, JOINTS_MARK);
    write_u32(sink, all->first_free_joint);
    write_u32(sink, all->joints.count);
    for (uint32_t slot = 0; slot < all->joints.count; slot++) {
        const joint_slot *item = &all->joints.items[slot];
        write_u64(sink, item->id);
        write_u32(sink, item->is_used);
        if (item->is_used) {
            write_text(sink, item->name);
            write_float(sink, item->twist);
            write_joint(sink, &item->joint);
        } else {
            write_u32(sink, item->next_named);
        }
    }
}

static tn_status read_used_slot(byte_reader *reader, struct scene *scene, joint_slot *item,
                                tn_error *error)
{
    population *all = &scene->staged;
    const char *name = read_text(reader);
    item->twist = read_finite(reader);
    item->joint = read_joint(reader);
    if (reader->failed || strlen(name) >= sizeof item->name || find_named_joint(all, name)) {
        return fail_damaged(error);
    }
    const tn_status status = refuse_bad_joint(scene, all, &item->joint, error);
    if (status == TN_OK) {
        memcpy(item->name, name, strlen(name) + 1);
        enrol_joint(all, item);
    }
    return status;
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

tn_status read_joints(byte_reader *reader, struct scene *scene, tn_error *error)
{
    population *all = &scene->staged;
    byte_reader ahead = *reader;
    if (read_u32(&ahead) != JOINTS_MARK) {
        return TN_OK;
    }
    *reader = ahead;
    all->first_free_joint = read_u32(reader);
    const uint32_t count = read_count(reader, LEAST_SLOT_BYTES);
    if (!reserve_joints(scene->host, all, count)) {
        return tn_fail_memory(error);
    }
    uint32_t free_count = 0;
    tn_status status = TN_OK;
    while (all->joints.count < count && status == TN_OK) {
        const uint32_t slot = all->joints.count++;
        joint_slot *item = &all->joints.items[slot];
        *item = (joint_slot){.id = read_u64(reader)};
        if (tn_id_slot(item->id) != slot || item->id == slot) {
            status = fail_damaged(error);
        } else if (read_u32(reader)) {
            status = read_used_slot(reader, scene, item, error);
        } else {
            item->next_named = read_u32(reader);
            free_count++;
        }
    }
    return status != TN_OK || free_list_is_sound(all, free_count) ? status : fail_damaged(error);
}
