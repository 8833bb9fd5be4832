#include "joint_slots.h"

#include "common/base/hash.h"
#include "common/math/joint_measures.h"
#include "objects/slots.h"

#define GENERATION ((tn_id)1 << 32)
/* So that an object's id, given by mistake, is no joint's. */
#define FIRST_GENERATION ((tn_id)1 << 62)

static uint32_t link_to(const joint_slot *item)
{
    return tn_id_slot(item->id) + 1;
}

static uint32_t *bucket_of(const population *all, const char *name)
{
    const uint64_t hash = hash_bytes(HASH_START, name, strlen(name));
    return &all->joint_buckets.items[hash % all->joint_buckets.count];
}

tn_id find_named_joint(const population *all, const char *name)
{
    const joint_slot *item =
        name[0] && all->joint_buckets.count ? linked_joint(all, *bucket_of(all, name)) : NULL;
    while (item && strcmp(item->name, name) != 0) {
        item = linked_joint(all, item->next_named);
    }
    return item ? item->id : TN_ID_NONE;
}

/* Such a joint is in both lists, so the shorter one settles it. */
bool are_joined(const population *all, const object *a, const object *b)
{
    const joint_slot *own = linked_joint(all, a->first_joint);
    for (const joint_slot *other = linked_joint(all, b->first_joint); own && other;
         own = next_joint_of(all, own, a->id), other = next_joint_of(all, other, b->id)) {
        const tn_joint *both[] = {&own->joint, &other->joint};
        for (uint32_t i = 0; i < 2; i++) {
            const tn_id far = i ? a->id : b->id;
            if ((both[i]->bodies[0] == far || both[i]->bodies[1] == far) &&
                !(both[i]->flags & TN_JOINT_COLLIDE)) {
                return true;
            }
        }
    }
    return false;
}

static void list_name(population *all, joint_slot *item)
{
    if (item->name[0]) {
        uint32_t *bucket = bucket_of(all, item->name);
        item->next_named = *bucket;
        *bucket = link_to(item);
    }
}

bool reserve_joints(const tn_host *host, population *all, uint32_t count)
{
    index_list *buckets = &all->joint_buckets;
    if (!ARRAY_RESERVE(host, &all->joints, count) ||
        !ARRAY_RESERVE(host, &all->watched_joints, count / 32 + 1)) {
        return false;
    }
    while (all->watched_joints.count <= count / 32) {
        all->watched_joints.items[all->watched_joints.count++] = 0;
    }
    if (buckets->count >= count) {
        return true;
    }
    if (!ARRAY_RESERVE(host, buckets, 2 * (uint64_t)count)) {
        return false;
    }
    buckets->count = 2 * count;
    memset(buckets->items, 0, buckets->count * sizeof *buckets->items);
    for (uint32_t slot = 0; slot < all->joints.count; slot++) {
        list_name(all, &all->joints.items[slot]);
    }
    return true;
}

tn_id upcoming_joint_id(const population *all)
{
    const joint_slot *spare = linked_joint(all, all->first_free_joint);
    return spare ? spare->id + GENERATION : FIRST_GENERATION | all->joints.count;
}

joint_slot *claim_joint_slot(population *all)
{
    const tn_id id = upcoming_joint_id(all);
    joint_slot *item = &all->joints.items[tn_id_slot(id)];
    if (all->first_free_joint) {
        all->first_free_joint = item->next_named;
    } else {
        all->joints.count++;
    }
    memset(item, 0, sizeof *item);
    item->id = id;
    return item;
}

/* The link in a body's list at which a joint is, or belongs. Lists fall by slot, so that their
 * order has no history. */
static uint32_t *place_in_list(population *all, const joint_slot *item, tn_id body)
{
    object *owner = find_object(all, body);
    uint32_t *link = owner ? &owner->first_joint : NULL;
    while (link && *link > link_to(item)) {
        joint_slot *before = linked_joint(all, *link);
        link = &before->next[before->joint.bodies[1] == body];
    }
    return link;
}

void enrol_joint(population *all, joint_slot *item)
{
    const tn_joint *joint = &item->joint;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *link = place_in_list(all, item, joint->bodies[side]);
        if (link) {
            item->next[side] = *link;
            *link = link_to(item);
        }
    }
    list_name(all, item);
    item->is_used = true;
    item->winding = (uint8_t)winding_twist(joint);
    item->can_break = joint->break_force < INFINITY || joint->break_torque < INFINITY;
    /* Between such limits a twist has no whole turns to count. */
    const tn_joint_limit limit = joint->limits[item->winding];
    const bool counts = item->winding && (limit.stiffness > 0 ||
                                          tn_max(-limit.least, limit.most) > 0.9f * (float)TN_PI);
    const uint32_t slot = tn_id_slot(item->id);
    all->watched_joints.items[slot / 32] |= (uint32_t)(counts || item->can_break) << slot % 32;
}

void withdraw_joint(population *all, joint_slot *item)
{
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *link = place_in_list(all, item, item->joint.bodies[side]);
        if (link) {
            *link = item->next[side];
        }
    }
    uint32_t *link = item->name[0] ? bucket_of(all, item->name) : NULL;
    while (link && *link != link_to(item)) {
        link = &linked_joint(all, *link)->next_named;
    }
    if (link) {
        *link = item->next_named;
    }
    const uint32_t slot = tn_id_slot(item->id);
    all->watched_joints.items[slot / 32] &= ~(1u << slot % 32);
}

void vacate_joint_slot(population *all, joint_slot *item)
{
    item->is_used = false;
    item->name[0] = 0;
    item->next_named = all->first_free_joint;
    all->first_free_joint = link_to(item);
}
