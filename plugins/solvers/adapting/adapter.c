#include "bearings.h"
#include "bodies.h"
#include "descriptor.h"
#include "heaps.h"
#include "ignoring.h"
#include "joint_proxy.h"
#include "joints.h"
#include "mobility.h"
#include "origin.h"
#include "step.h"
#include "waking.h"

static proxy *proxy_of(const struct adapter *adapter, tn_id id)
{
    return &adapter->proxies.items[index_of(id)];
}

static void place(const tn_solver *solver, tn_id id, tn_pose pose)
{
    struct adapter *adapter = solver->self;
    proxy *body = proxy_of(adapter, id);
    pose = pose_scaled(pose, adapter->unit);
    if (body->kind == TN_BODY_ACTOR && tn_pose_equal(pose, body->pose)) {
        return;
    }
    /* An actor is placed at every step that it takes. */
    if (body->kind != TN_BODY_ACTOR ||
        tn_length(tn_sub(pose.position, body->pose.position)) > body->reach) {
        note_arrival(adapter, body);
    }
    body->pose = pose;
    body->has_target = false;
    disturb(adapter, index_of(id));
    engine_place(adapter->engine, body->handle, pose);
    const float axle =
        axle_inertia(body->flags, pose.rotation, body->inertia, body->inertia_products);
    if (axle > 0) {
        engine_set_inertia(adapter->engine, body->handle, axle);
    }
    if (body->kind == TN_BODY_FIXED || body->kind == TN_BODY_KINEMATIC) {
        wake_within(adapter, proxy_bounds(body));
    }
}

static void set_target(const tn_solver *solver, tn_id id, tn_pose pose)
{
    struct adapter *adapter = solver->self;
    proxy *body = proxy_of(adapter, id);
    body->target = pose_scaled(pose, adapter->unit);
    body->has_target = !tn_pose_equal(body->target, body->pose);
    if (body->has_target && !body->driven) {
        body->driven = true;
        adapter->driven.items[adapter->driven.count++] = index_of(id);
    }
}

static void wake(const tn_solver *solver, tn_id id)
{
    struct adapter *adapter = solver->self;
    if (proxy_of(adapter, id)->asleep) {
        disturb(adapter, index_of(id));
    } else {
        wake_body(adapter, index_of(id));
    }
}

static void set_velocity(const tn_solver *solver, tn_id id, tn_vec3 velocity, tn_vec3 spin)
{
    struct adapter *adapter = solver->self;
    proxy *body = proxy_of(adapter, id);
    wake(solver, id);
    body->velocity =
        tn_limit(allowed_velocity(body->flags, tn_scale(velocity, adapter->unit)), body->max_speed);
    body->spin = allowed_spin(body->flags, spin);
    engine_set_velocity(adapter->engine, body->handle, body->velocity, body->spin);
}

/* Forces wait here for the step, so that they outlast a redefinition. */
static void add_force(const tn_solver *solver, tn_id id, tn_vec3 force, tn_vec3 torque)
{
    struct adapter *adapter = solver->self;
    proxy *body = proxy_of(adapter, id);
    wake(solver, id);
    body->force = tn_add_scaled(body->force, allowed_velocity(body->flags, force), adapter->unit);
    body->torque = tn_add_scaled(body->torque, allowed_spin(body->flags, torque),
                                 adapter->unit * adapter->unit);
}

static tn_solver solver_table(struct adapter *adapter)
{
    return (tn_solver){
        .size = sizeof(tn_solver),
        .substeps = engine_substeps,
        .self = adapter,
        .defaults = {.mass = tn_unset(), .density = 600, .friction = 0.8f, .bounciness = 0.1f},
        .add_world = add_world,
        .remove_world = remove_world,
        .add = define_body,
        .remove = remove_body,
        .redefine = define_body,
        .place = place,
        .set_target = set_target,
        .set_velocity = set_velocity,
        .add_force = add_force,
        .wake = wake,
        .ignore = ignore_pair,
        .step = step,
    };
}

tn_status adapter_create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    struct adapter *adapter = host->allocate(host, sizeof *adapter);
    if (!adapter) {
        return tn_fail_memory(error);
    }
    adapter->table = solver_table(adapter);
    adapter->joints_table = joints_table(adapter);
    adapter->contacts_table = contacts_table(adapter);
    adapter->origin_table = origin_table(adapter);
    adapter->host = adapter->outline.host = host;
    adapter->unit = 1 / host->metre;
    adapter->pool = task_pool_make(host);
    const tn_status status =
        adapter->pool && reserve_proxies(adapter, LEVEL_INDEX + 1)
            ? engine_open(host, adapter, adapter->pool, &adapter->engine, error)
            : tn_fail_memory(error);
    if (status != TN_OK) {
        adapter_destroy(adapter);
        return status;
    }
    adapter->proxies.items[LEVEL_INDEX].id = TN_ID_WORLD;
    adapter->proxies.items[LEVEL_INDEX].pose.rotation = tn_quat_identity();
    *instance = adapter;
    return TN_OK;
}

static void close_engine(struct adapter *adapter)
{
    engine_wind_down(adapter->engine);
    for (uint32_t link = 0; link < adapter->joints.count; link++) {
        unbuild_joint(adapter, link);
    }
    for (uint32_t i = 0; i < adapter->proxies.count; i++) {
        proxy *body = &adapter->proxies.items[i];
        if (body->handle) {
            engine_remove(adapter->engine, body->handle);
        }
        ARRAY_RELEASE(adapter->host, &body->ignored);
        ARRAY_RELEASE(adapter->host, &body->shapes);
    }
    for (uint32_t i = 0; i < adapter->worlds.count; i++) {
        engine_remove(adapter->engine, adapter->worlds.items[i].handle);
        ARRAY_RELEASE(adapter->host, &adapter->worlds.items[i].surfaces);
    }
    engine_close(adapter->engine);
}

void adapter_destroy(void *instance)
{
    struct adapter *adapter = instance;
    const tn_host *host = adapter->host;
    if (adapter->engine) {
        close_engine(adapter);
    }
    outline_release(&adapter->outline);
    touches_release(host, &adapter->touches);
    host->release(host, adapter->worlds.items);
    host->release(host, adapter->proxies.items);
    host->release(host, adapter->stirred.items);
    host->release(host, adapter->stirred_list.items);
    host->release(host, adapter->driven.items);
    host->release(host, adapter->motions.items);
    host->release(host, adapter->joints.items);
    host->release(host, adapter->steered.items);
    host->release(host, adapter->pool);
    host->release(host, adapter);
}

const char *const adapter_offers[] = {TN_SOLVER, TN_SOLVER_JOINTS, TN_SOLVER_ORIGIN,
                                      TN_SOLVER_CONTACTS, NULL};

const void *adapter_table(void *instance, const char *interface)
{
    struct adapter *adapter = instance;
    if (strcmp(interface, TN_SOLVER_JOINTS) == 0) {
        return &adapter->joints_table;
    }
    if (strcmp(interface, TN_SOLVER_CONTACTS) == 0) {
        return &adapter->contacts_table;
    }
    if (strcmp(interface, TN_SOLVER_ORIGIN) == 0) {
        return &adapter->origin_table;
    }
    return strcmp(interface, TN_SOLVER) == 0 ? &adapter->table : NULL;
}
