/* What an adapter remembers beside its engine. All of it but the reports is in metres. */
#ifndef ADAPTING_ADAPTER_H
#define ADAPTING_ADAPTER_H

#include "engine_joints.h"
#include "touches.h"

/* Stands for one body. The level's has no handle, and nor has a free one. */
typedef struct proxy {
    tn_id id;
    tn_pose pose;
    tn_vec3 velocity;
    tn_vec3 spin;
    tn_pose stirred_pose; /* where it was when its contacts were last asked for */
    float reach;          /* from its origin to its farthest point */
    float max_speed;      /* infinite for no limit */
    uint32_t kind;
    bool asleep;
    bool locked;       /* its rotation */
    bool filter_stale; /* the engine has yet to hear that `ignored` changed */
    bool has_target;
    bool driven; /* it is in the adapter's list of that name */

    tn_vec3 centre; /* of mass */
    uint32_t first_touch, touch_count;
    struct engine_body *handle;
    uint64_t category, mask;
    ARRAY(uint32_t) ignored;
    tn_bounds bounds; /* in its own frame */
    tn_pose target;
    tn_vec3 force, torque;

    uint32_t first_joint, joint_count, running_motors;
    float mass;
    tn_vec3 inertia, inertia_products;
} proxy;

typedef struct loaded_world {
    const tn_world *world;
    struct engine_body *handle;
    tn_bounds bounds;
} loaded_world;

/* What decides whether two bodies of one plain shape can share the engine's shape. */
typedef struct shape_key {
    uint32_t body_kind, shape_kind;
    tn_pose offset;
    tn_vec3 half, centre, inertia, inertia_products;
    float radius;
} shape_key;

struct adapter {
    tn_solver table;
    tn_solver_joints joints_table;
    const tn_host *host;
    float unit; /* one native length, in metres */
    struct engine *engine;
    struct task_pool *pool;
    struct outline outline;
    shape_key last_added;

    ARRAY(loaded_world) worlds;
    float world_friction;
    float dt;
    uint64_t step_count;
    uint32_t dynamic_count, sleeper_count;

    /* All of these have room for every proxy, so that only adding a body can fail. */
    ARRAY(proxy) proxies;
    ARRAY(bool) stirred; /* by index: it has moved or changed enough to alter its touches */
    ARRAY(uint32_t) stirred_list;
    ARRAY(uint32_t) driven; /* kinematic bodies that have a target, or had one in the last step */
    ARRAY(tn_motion) motions;

    touch_book touches;

    ARRAY(struct joint_proxy) joints; /* the first is not used */
    ARRAY(uint32_t) steered;          /* with room for them all */
};

static inline uint32_t index_of(tn_id id)
{
    return tn_id_slot(id) + 1;
}

static inline tn_pose pose_scaled(tn_pose pose, float factor)
{
    return (tn_pose){tn_scale(pose.position, factor), pose.rotation};
}

static inline tn_vec3 centre_of_mass(const proxy *body)
{
    return tn_pose_apply(body->pose, body->centre);
}

static inline tn_vec3 velocity_at(const proxy *body, tn_vec3 point)
{
    return tn_add(body->velocity, tn_cross(body->spin, tn_sub(point, centre_of_mass(body))));
}

static inline void stir(struct adapter *adapter, uint32_t index)
{
    if (!adapter->stirred.items[index]) {
        adapter->stirred.items[index] = true;
        adapter->stirred_list.items[adapter->stirred_list.count++] = index;
    }
}

static inline void set_asleep(struct adapter *adapter, proxy *body, bool asleep)
{
    adapter->sleeper_count += (uint32_t)asleep - (uint32_t)body->asleep;
    body->asleep = asleep;
}

#endif
