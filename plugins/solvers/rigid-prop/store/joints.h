/* The joints, by their ids' slots, and each body's list of them. */
#ifndef RIGID_JOINTS_H
#define RIGID_JOINTS_H

#include "store.h"

/* A body's list falls by index, so that its order has no history. The level has none. */
static inline uint32_t first_joint(const rigid_store *store, uint32_t body)
{
    return body < store->first_joints.count ? store->first_joints.items[body] : NONE;
}

static inline uint32_t next_joint(const rigid_store *store, uint32_t index, uint32_t body)
{
    const rigid_joint *joint = &store->joints.items[index];
    return joint->ends[joint->bodies[1] == body].next;
}

static inline uint32_t joined_body(const rigid_store *store, uint32_t index, uint32_t body)
{
    const rigid_joint *joint = &store->joints.items[index];
    return joint->bodies[joint->bodies[0] == body];
}

#define FOR_EACH_JOINT(index, store, body)                                                         \
    for (uint32_t index = first_joint(store, body); (index) != NONE;                               \
         (index) = next_joint(store, index, body))

static inline uint32_t index_of_end(tn_id id)
{
    return id == TN_ID_WORLD ? LEVEL : body_index(id);
}

static inline void forget_stride(rigid_store *store, uint32_t body)
{
    if (store->bodies.items[body].kind == TN_BODY_ACTOR) {
        store->bodies.items[body].stride = tn_vec(0, 0, 0);
    }
}

/* Makes room for joints below `count`, among the bodies that there are. */
bool joints_reserve(const tn_host *host, rigid_store *store, uint32_t count);

/* Gives a joint a definition between the same bodies, if it had one. Rows that stay keep their
 * forces. */
void joint_define(rigid_store *store, uint32_t index, const tn_joint *definition, float twist);

/* Puts a joint that is defined into its bodies' lists, and takes it out. */
void joints_link(rigid_store *store, uint32_t index);
void joints_unlink(rigid_store *store, uint32_t index);

/* Whether a joint keeps two bodies from colliding. */
bool joints_forbid(const rigid_store *store, uint32_t a, uint32_t b);

#endif
