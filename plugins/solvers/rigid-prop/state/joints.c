/* The joints in a snapshot. */
#include "state.h"

#include "common/io/joint_bytes.h"

static bool has_bodies(const rigid_store *store, const tn_joint *joint)
{
    bool has_both = joint->bodies[0] != joint->bodies[1];
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t index = index_of_end(joint->bodies[side]);
        has_both &= joint->bodies[side] != TN_ID_NONE && index < store->bodies.count &&
                    store->bodies.items[index].id == joint->bodies[side];
    }
    return has_both;
}

static void describe_forces(transfer *way, rigid_joint *joint)
{
    TRANSFER_FINITE(way, joint->force);
    TRANSFER_FINITE(way, joint->strain);
    TRANSFER_FINITE(way, joint->torque);
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        if ((joint->layout.locks | joint->layout.limits) >> i & 1) {
            TRANSFER_FINITE(way, joint->forces[i]);
        }
        if (joint->layout.drives >> i & 1) {
            TRANSFER_FINITE(way, joint->drive_forces[i]);
        }
    }
}

static void describe_joint(transfer *way, rigid_store *store, uint32_t index)
{
    rigid_joint *joint = &store->joints.items[index];
    /* 0 for a free place, and 2 for a joint that is stressed. */
    const uint32_t presence = transfer_word(way, joint->is_used ? 1u + joint->is_stressed : 0);
    if (presence == 0) {
        return;
    }
    tn_joint definition = store->joint_definitions.items[index];
    transfer_joint(way, &definition);
    TRANSFER_FINITE(way, joint->twist);
    transfer_require(way, has_bodies(store, &definition));
    if (transfer_has_failed(way)) {
        return;
    }
    if (way->reader) {
        joint_define(store, index, &definition, joint->twist);
        joint->is_stressed = presence > 1;
        joints_link(store, index);
    }
    for (uint32_t side = 0; side < 2; side++) {
        rigid_body *body = &store->bodies.items[joint->bodies[side]];
        if (body->kind == TN_BODY_ACTOR) {
            TRANSFER_FINITE(way, body->stride);
        }
    }
    describe_forces(way, joint);
}

void describe_joints(transfer *way, const tn_host *host, rigid_store *store)
{
    uint32_t count = store->joints.count;
    while (count > 0 && !store->joints.items[count - 1].is_used) {
        count--;
    }
    count = transfer_count(way, count, sizeof(uint32_t));
    if (way->reader && count > 0) {
        (void)transfer_memory(way, joints_reserve(host, store, count));
    }
    for (uint32_t i = 0; i < count && !transfer_has_failed(way); i++) {
        describe_joint(way, store, i);
    }
}

bool has_joints_of(const rigid_store *store, const tn_migration *scene)
{
    tn_id bodies[2];
    tn_id id = scene->next_joint(scene, TN_ID_NONE, bodies);
    for (uint32_t i = 0; i < store->joints.count; i++) {
        if (!store->joints.items[i].is_used) {
            continue;
        }
        if (id == TN_ID_NONE || tn_id_slot(id) != i ||
            memcmp(store->joint_definitions.items[i].bodies, bodies, sizeof bodies) != 0) {
            return false;
        }
        id = scene->next_joint(scene, id, bodies);
    }
    return id == TN_ID_NONE;
}
