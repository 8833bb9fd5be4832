/* The joints in a snapshot. With none, it has nothing of them. */
#include "state.h"

#include "common/io/joint_bytes.h"

#define LEAST_JOINT_BYTES 4u

static uint32_t force_mask(const rigid_joint *joint)
{
    return joint->layout.locks | joint->layout.limits |
           (uint32_t)joint->layout.drives << TN_JOINT_MEASURES;
}

void joints_write(const rigid_store *store, const tn_sink *sink)
{
    uint32_t end = store->joints.count;
    while (end > 0 && !store->joints.items[end - 1].is_used) {
        end--;
    }
    if (end > 0) {
        write_u32(sink, end);
    }
    for (const rigid_joint *joint = store->joints.items; end > 0; joint++, end--) {
        write_u32(sink, joint->is_used ? 1u + joint->is_stressed : 0);
        if (!joint->is_used) {
            continue;
        }
        write_joint(sink, &store->joint_definitions.items[joint - store->joints.items]);
        write_float(sink, joint->twist);
        for (uint32_t side = 0; side < 2; side++) {
            const rigid_body *body = &store->bodies.items[joint->bodies[side]];
            if (body->kind == TN_BODY_ACTOR) {
                write_vec3(sink, body->stride);
            }
        }
        write_vec3(sink, joint->force);
        write_float(sink, joint->strain);
        write_vec3(sink, joint->torque);
        for (uint32_t left = force_mask(joint); left; left &= left - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctz(left);
            write_float(sink,
                        (bit < TN_JOINT_MEASURES ? joint->forces
                                                 : joint->drive_forces)[bit % TN_JOINT_MEASURES]);
        }
    }
}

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

bool joints_read(const tn_host *host, byte_reader *reader, rigid_store *store)
{
    const uint32_t count =
        reader->left > 0 && !reader->failed ? read_count(reader, LEAST_JOINT_BYTES) : 0;
    if (count > 0 && !joints_reserve(host, store, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        rigid_joint *joint = &store->joints.items[i];
        const uint32_t presence = read_u32(reader);
        if (presence == 0) {
            continue;
        }
        const tn_joint definition = read_joint(reader);
        reader->failed |= !has_bodies(store, &definition);
        if (reader->failed) {
            break;
        }
        joint_define(store, i, &definition, read_finite(reader));
        joint->is_stressed = presence > 1;
        joints_link(store, i);
        for (uint32_t side = 0; side < 2; side++) {
            rigid_body *body = &store->bodies.items[joint->bodies[side]];
            if (body->kind == TN_BODY_ACTOR) {
                body->stride = read_vec3(reader);
            }
        }
        joint->force = read_vec3(reader);
        joint->strain = read_finite(reader);
        joint->torque = read_vec3(reader);
        for (uint32_t left = force_mask(joint); left; left &= left - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctz(left);
            (bit < TN_JOINT_MEASURES ? joint->forces
                                     : joint->drive_forces)[bit % TN_JOINT_MEASURES] =
                read_finite(reader);
        }
    }
    return true;
}
