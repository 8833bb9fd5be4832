/* What an adapter remembers beside its engine. All of it but the reports is in metres. */
#ifndef ADAPTING_ADAPTER_H
#define ADAPTING_ADAPTER_H

#include <tenon/origin.h>

#include "engine_joints.h"
#include "touches.h"

/* One shape of a body, or one world of the level. */
typedef struct shape_record {
    const tn_geometry *level; /* these three are a group's */
    const tn_group *group;
    tn_quat rotation;
    uint32_t first_source;
    tn_surface surface;
} shape_record;

typedef ARRAY(shape_record) shape_records;

/* Stands for one body. The level's has no handle, and nor has a free one. */
typedef struct proxy {
    tn_id id;
    tn_pose pose;
    tn_vec3 velocity;
    tn_vec3 spin;
    tn_pose stirred_pose; /* where it was when its contacts were last asked for */
    float reach;          /* from its origin to its farthest point */
    float max_speed;      /* infinite for no limit */
    uint32_t kind, flags;
    bool asleep;
    bool locked;         /* its rotation */
    bool filter_stale;   /* the engine has yet to hear that `ignored` changed */
    bool surfaces_stale; /* or that its surfaces did */
    bool has_target;
    bool is_loaded;
    bool is_adrift;   /* under its load, so it may not sleep in this step */
    bool has_arrived; /* since heaps were last looked for */
    bool driven;      /* it is in the adapter's list of that name */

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
    float gravity_scale;

    float friction, bounciness;
    float radius;         /* the largest of a dynamic body's round shapes, or 0 */
    shape_records shapes; /* empty unless it has surfaces or groups */
} proxy;

typedef struct loaded_world {
    const tn_world *world;
    struct engine_body *handle;
    tn_bounds bounds; /* about its zero */
    tn_vec3 zero;
    bool is_new; /* what is near it has yet to wake */
    const tn_geometry *level;
    uint32_t source_end;
    ARRAY(tn_surface) surfaces; /* as last given, in native length; with room for them all */
    bool has_had_surfaces;
    bool is_stale; /* the engine has yet to hear of them */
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
    tn_solver_contacts contacts_table;
    tn_solver_origin origin_table;
    const tn_host *host;
    float unit; /* one native length, in metres */
    struct engine *engine;
    struct task_pool *pool;
    struct outline outline;
    shape_key last_added;

    ARRAY(loaded_world) worlds; /* in the order added, like the level's shapes */
    /* What the simulation has ever used. Until then it is not looked for. */
    bool has_surfaces, has_belts, resists_rolling, has_one_way;
    float dt;
    tn_vec3 gravity;
    uint64_t step_count;
    uint32_t dynamic_count, sleeper_count;
    uint32_t arrival_count; /* see heaps.h */
    uint64_t pair_tally;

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
