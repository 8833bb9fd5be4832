/* What an adapter remembers of a joint, and how it has the engine build it. */
#ifndef ADAPTING_JOINT_PROXY_H
#define ADAPTING_JOINT_PROXY_H

#include "adapter.h"

#define NO_JOINT 0u

/* A link in the lists of both its bodies. */
typedef struct joint_proxy {
    uint32_t bodies[2];
    uint32_t next[2], previous[2];
    bool collides;
    bool is_built;   /* the engine has it, which takes a dynamic body */
    bool is_listed;  /* among the adapter's steered joints */
    bool is_running; /* its motor keeps its bodies awake */
    bool has_masses;

    uint32_t kind;
    tn_pose frames[2];
    tn_joint_limit limit;     /* of the twist about x, of x or of the distance */
    tn_joint_drive drives[3]; /* of that, and of a ball's other twists */
    float masses[3], free_masses[3];
    float twist;  /* a hinge's, with its whole turns */
    float origin; /* where the measure is when the engine has it at 0 */

    uint64_t built_at;       /* the count of steps */
    tn_joint_load last_load; /* from before that */
    engine_joint built;
} joint_proxy;

#define FOR_JOINTS(link, adapter, index)                                                           \
    for (uint32_t link = (adapter)->proxies.items[index].first_joint; (link) != NO_JOINT;          \
         (link) = joint_after(&(adapter)->joints.items[link], (index)))

static inline uint32_t joint_after(const joint_proxy *joint, uint32_t index)
{
    return joint->next[joint->bodies[1] == index];
}

static inline uint32_t joint_other(const joint_proxy *joint, uint32_t index)
{
    return joint->bodies[joint->bodies[0] == index];
}

static inline proxy *joined_body(const struct adapter *adapter, const joint_proxy *joint,
                                 uint32_t side)
{
    return &adapter->proxies.items[joint->bodies[side]];
}

static inline bool is_angular(const joint_proxy *joint)
{
    return joint->kind == TN_JOINT_KIND_HINGE || joint->kind == TN_JOINT_KIND_BALL;
}

/* Puts two frames, one within each of the joint's bodies, in space. */
void place_frames(const struct adapter *adapter, const joint_proxy *joint, const tn_pose within[2],
                  tn_pose frames[2]);

/* Brings a hinge's count of turns up to date. */
void follow_twist(joint_proxy *joint, const tn_pose frames[2]);

/* Engines know a hinge's angle only within half a turn. So one with wider limits has no fixed
 * origin, and is built anew whenever it is far from the last. */
bool has_fixed_origin(const joint_proxy *joint);
bool is_far_from_origin(const joint_proxy *joint);

/* The second keeps the load, and does nothing to a joint that is not built. */
void build_joint(struct adapter *adapter, uint32_t link);
void unbuild_joint(struct adapter *adapter, uint32_t link);

/* Has its drives looked at before the next step. */
void list_joint(struct adapter *adapter, uint32_t link);

void set_running(struct adapter *adapter, joint_proxy *joint, bool is_running);

tn_joint_load joint_load(const struct adapter *adapter, const joint_proxy *joint);

#endif
