#include "joints.h"

#include "common/math/joint_measures.h"

bool joints_reserve(const tn_host *host, rigid_store *store, uint32_t count)
{
    if (!ARRAY_RESERVE(host, &store->joints, count) ||
        !ARRAY_RESERVE(host, &store->joint_definitions, count) ||
        !ARRAY_RESERVE(host, &store->first_joints, store->bodies.count)) {
        return false;
    }
    while (store->joints.count < count) {
        store->joints.items[store->joints.count++] = (rigid_joint){0};
        store->joint_definitions.items[store->joint_definitions.count++] = (tn_joint){0};
    }
    while (store->first_joints.count < store->bodies.count) {
        store->first_joints.items[store->first_joints.count++] = NONE;
    }
    return true;
}

/* A length or an angle over several axes has no direction where it is 0. Held there, it is those
 * axes that are locked. */
static void simplify_coupled(tn_joint *joint, uint32_t measure, uint32_t axes, uint32_t first)
{
    tn_joint_limit *limit = &joint->limits[measure];
    if (limit->most == 0 && limit->stiffness == 0) {
        for (uint32_t i = 0; i < 3; i++) {
            joint->limits[first + i] =
                axes >> i & 1 ? tn_limit_between(0, 0) : joint->limits[first + i];
        }
        limit->most = INFINITY;
    }
    limit->least = limit->least > 0 ? limit->least : -INFINITY;
}

static joint_layout layout_of(const tn_joint *joint)
{
    uint32_t locks = 0, drives = 0, limits = 0, traits = JOINT_PINNED;
    bool is_passive = true;
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const tn_joint_limit limit = joint->limits[i];
        const tn_joint_drive *drive = &joint->drives[i];
        const bool is_twist = i >= TN_JOINT_TWIST_X && i <= TN_JOINT_TWIST_Z;
        const bool is_locked = tn_limit_is_locked(limit) && (!is_twist || limit.most == 0);
        const bool is_driven = !is_locked && drive->kind != TN_DRIVE_NONE && drive->most_force > 0;
        locks |= (uint32_t)is_locked << i;
        limits |= (uint32_t)(!is_locked && !tn_limit_is_free(limit)) << i;
        drives |= (uint32_t)is_driven << i;
        if (i <= TN_JOINT_Z && !(is_locked && limit.most == 0)) {
            traits &= ~(uint32_t)JOINT_PINNED;
        }
        if (is_driven) {
            traits |= drive->kind != TN_DRIVE_TARGET && drive->speed != 0 ? JOINT_RUNNING : 0;
            const bool is_friction = drive->kind == TN_DRIVE_SPEED && drive->speed == 0;
            traits |= is_friction ? JOINT_BRAKED : 0;
            is_passive &= is_friction;
        }
        is_passive &= limit.stiffness == 0;
    }
    traits |= is_passive ? JOINT_PASSIVE : 0;
    traits |= tn_min(joint->break_force, joint->break_torque) == INFINITY ? JOINT_UNBREAKABLE : 0;
    traits |= winding_twist(joint) ? JOINT_WINDS : 0;
    traits |= __builtin_popcount(locks & TWIST_BITS) >= 2 ? JOINT_AXLED : 0;
    traits |= joint->flags & TN_JOINT_COLLIDE ? JOINT_COLLIDES : 0;
    return (joint_layout){(uint8_t)locks, (uint8_t)drives, (uint8_t)limits, (uint8_t)traits};
}

void joint_define(rigid_store *store, uint32_t index, const tn_joint *definition, float twist)
{
    rigid_joint *joint = &store->joints.items[index];
    tn_joint *own = &store->joint_definitions.items[index];
    *own = *definition;
    simplify_coupled(own, TN_JOINT_DISTANCE, own->distance_axes, TN_JOINT_X);
    simplify_coupled(own, TN_JOINT_SWING, own->swing_axes, TN_JOINT_TWIST_X);
    const joint_layout old = joint->layout, new = layout_of(own);
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        const uint32_t stays = (old.locks & new.locks) | (old.limits & new.limits);
        joint->forces[i] = stays >> i & 1 ? joint->forces[i] : 0;
        joint->drive_forces[i] = (old.drives & new.drives) >> i & 1 ? joint->drive_forces[i] : 0;
    }
    joint->layout = new;
    joint->twist = twist;
    joint->is_used = true;
    for (uint32_t side = 0; side < 2; side++) {
        joint->bodies[side] = index_of_end(own->bodies[side]);
        joint->ends[side].position = own->frames[side].position;
    }
}

/* The link in a body's list at which a joint is, or belongs. */
static uint32_t *place_in_list(rigid_store *store, uint32_t index, uint32_t body)
{
    uint32_t *link = &store->first_joints.items[body];
    while (*link != NONE && *link > index) {
        rigid_joint *before = &store->joints.items[*link];
        link = &before->ends[before->bodies[1] == body].next;
    }
    return link;
}

void joints_link(rigid_store *store, uint32_t index)
{
    rigid_joint *joint = &store->joints.items[index];
    for (uint32_t side = 0; side < 2; side++) {
        if (joint->bodies[side] != LEVEL) {
            uint32_t *link = place_in_list(store, index, joint->bodies[side]);
            joint->ends[side].next = *link;
            *link = index;
        }
    }
}

void joints_unlink(rigid_store *store, uint32_t index)
{
    const rigid_joint *joint = &store->joints.items[index];
    for (uint32_t side = 0; side < 2; side++) {
        if (joint->bodies[side] != LEVEL) {
            *place_in_list(store, index, joint->bodies[side]) = joint->ends[side].next;
        }
    }
}

static bool forbids(const rigid_store *store, uint32_t index, uint32_t body, uint32_t other)
{
    return joined_body(store, index, body) == other &&
           !(store->joints.items[index].layout.traits & JOINT_COLLIDES);
}

static bool passes_level(const rigid_store *store, uint32_t body)
{
    for (uint32_t i = first_joint(store, body); i != NONE; i = next_joint(store, i, body)) {
        if (joined_body(store, i, body) == LEVEL &&
            (store->joint_definitions.items[i].flags & TN_JOINT_PASSES_LEVEL)) {
            return true;
        }
    }
    return false;
}

/* Such a joint is in both lists, so the shorter one settles it. The level has none. */
bool joints_forbid(const rigid_store *store, uint32_t a, uint32_t b)
{
    if (a == LEVEL || b == LEVEL) {
        return passes_level(store, a == LEVEL ? b : a);
    }
    for (uint32_t i = first_joint(store, a), j = first_joint(store, b); i != NONE && j != NONE;
         i = next_joint(store, i, a), j = next_joint(store, j, b)) {
        if (forbids(store, i, a, b) || forbids(store, j, b, a)) {
            return true;
        }
    }
    return false;
}
