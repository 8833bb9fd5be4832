/* The store of joints: ids, names and each object's list. It knows nothing of the solver. */
#ifndef SCENE_JOINT_SLOTS_H
#define SCENE_JOINT_SLOTS_H

#include "scene.h"

/* NULL for a stale id. Adding a joint moves all the others. */
static inline joint_slot *find_joint(const population *all, tn_id id)
{
    const uint32_t slot = tn_id_slot(id);
    joint_slot *found = slot < all->joints.count ? &all->joints.items[slot] : NULL;
    return found && found->id == id && found->is_used ? found : NULL;
}

/* What a link in a list leads to, or NULL at its end. */
static inline joint_slot *linked_joint(const population *all, uint32_t link)
{
    return link ? &all->joints.items[link - 1] : NULL;
}

static inline joint_slot *next_joint_of(const population *all, const joint_slot *item, tn_id body)
{
    return linked_joint(all, item->next[item->joint.bodies[1] == body]);
}

tn_id find_named_joint(const population *all, const char *name);

/* Whether a joint keeps two objects from colliding. */
bool are_joined(const population *all, const object *a, const object *b);

/* Makes room for so many slots, so that nothing below can fail for want of it. */
bool reserve_joints(const tn_host *host, population *all, uint32_t count);

/* The id that the next joint will have, and taking its slot. */
tn_id upcoming_joint_id(const population *all);
joint_slot *claim_joint_slot(population *all);

/* Lists a joint whose id, name and definition are in its slot, and takes it off the lists. */
void enrol_joint(population *all, joint_slot *item);
void withdraw_joint(population *all, joint_slot *item);

/* Of one that is withdrawn. */
void vacate_joint_slot(population *all, joint_slot *item);

#endif
