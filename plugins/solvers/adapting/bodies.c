#include "bodies.h"

#include "common/shape/kinds.h"
#include "heaps.h"
#include "ignoring.h"
#include "joint_proxy.h"
#include "mobility.h"
#include "surfaces.h"
#include "waking.h"

/* In metres: how far from a world's bounds a body may be and still rest on it. */
static const float RESTING_MARGIN = 0.05f;

bool reserve_proxies(struct adapter *adapter, uint32_t count)
{
    const tn_host *host = adapter->host;
    if (!ARRAY_RESERVE(host, &adapter->proxies, count) ||
        !ARRAY_RESERVE(host, &adapter->stirred, count) ||
        !ARRAY_RESERVE(host, &adapter->stirred_list, count) ||
        !ARRAY_RESERVE(host, &adapter->driven, count)) {
        return false;
    }
    while (adapter->proxies.count < count) {
        adapter->proxies.items[adapter->proxies.count++].kind = TN_BODY_FIXED;
    }
    return true;
}

static tn_body in_metres(const tn_body *native, float unit)
{
    tn_body body;
    tn_widen(&body, sizeof body, native);
    body.pose = pose_scaled(body.pose, unit);
    body.max_speed = tn_set_or(body.max_speed, INFINITY) * unit;
    body.velocity = tn_limit(tn_scale(body.velocity, unit), body.max_speed);
    body.centre = tn_scale(body.centre, unit);
    body.inertia = tn_scale(body.inertia, unit * unit);
    body.inertia_products = tn_scale(body.inertia_products, unit * unit);
    if (body.kind != TN_BODY_DYNAMIC) {
        body.velocity = body.spin = body.centre = tn_vec(0, 0, 0);
        body.inertia = body.inertia_products = tn_vec(0, 0, 0);
        body.flags &= TN_BODY_ONE_WAY;
        return body;
    }
    if (body.flags & TN_BODY_LOCK_ROTATION || (body.flags & ROTATION_LOCKS) == ROTATION_LOCKS) {
        body.flags |= TN_BODY_LOCK_ROTATION | ROTATION_LOCKS;
    }
    body.flags &= TN_BODY_LOCK_ROTATION | TN_BODY_LOCKS;
    body.velocity = allowed_velocity(body.flags, body.velocity);
    body.spin = allowed_spin(body.flags, body.spin);
    return body;
}

/* All zeros, which no real shape is, for a body that is like no other. */
static shape_key shape_key_of(const tn_body *body)
{
    const tn_shape *shape = body->shapes;
    if (body->shape_count != 1 || !shape_is_primitive(shape)) {
        return (shape_key){0};
    }
    return (shape_key){body->kind,   shape->kind,   shape->offset,          shape->half,
                       body->centre, body->inertia, body->inertia_products, shape->radius};
}

static bool are_alike(const shape_key *a, const shape_key *b)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only equal bits count as alike. */
    return memcmp(a, b, sizeof *a) == 0;
}

static tn_status add_to_engine(struct adapter *adapter, body_recipe recipe, uint32_t first_source,
                               struct engine_body **handle, tn_error *error)
{
    tn_body *body = &recipe.body;
    const float axle =
        axle_inertia(body->flags, body->pose.rotation, body->inertia, body->inertia_products);
    if (axle > 0) {
        body->inertia = tn_vec(axle, axle, axle);
        body->inertia_products = tn_vec(0, 0, 0);
    }
    if (!outline_trace(&adapter->outline, body->shapes, body->shape_count, first_source)) {
        return tn_fail_memory(error);
    }
    const shape_key look = shape_key_of(body), none = {0};
    recipe.outline = &adapter->outline;
    recipe.repeats_last = !are_alike(&look, &none) && are_alike(&look, &adapter->last_added);
    const tn_status status = engine_add(adapter->engine, &recipe, handle, error);
    adapter->last_added = status == TN_OK ? look : none;
    weld_release(adapter->host, &adapter->outline.mesh);
    return status;
}

static void wake_those_near(struct adapter *adapter, tn_bounds bounds)
{
    const tn_bounds near = tn_bounds_grow(bounds, RESTING_MARGIN);
    for (uint32_t i = 0; i < adapter->proxies.count; i++) {
        const proxy *body = &adapter->proxies.items[i];
        if (body->kind == TN_BODY_DYNAMIC && tn_bounds_overlap(near, proxy_bounds(body))) {
            disturb(adapter, i);
        }
    }
}

tn_status add_world(const tn_solver *solver, const tn_world *world, tn_error *error)
{
    struct adapter *adapter = solver->self;
    proxy *whole = &adapter->proxies.items[LEVEL_INDEX];
    const uint32_t count = adapter->worlds.count;
    loaded_world loaded = {.world = world, .is_new = true, .level = world->geometry(world)};
    if (!ARRAY_RESERVE(adapter->host, &adapter->worlds, count + 1) ||
        !ARRAY_RESERVE(adapter->host, &whole->shapes, count + 1) ||
        !ARRAY_RESERVE(adapter->host, &loaded.surfaces, loaded.level->material_count)) {
        return tn_fail_memory(error);
    }
    const tn_shape shape = tn_shape_group(world, 0);
    tn_body level = tn_body_default();
    level.kind = TN_BODY_FIXED;
    level.shapes = &shape;
    level.shape_count = 1;
    level.friction = whole->friction;
    level.bounciness = 0;

    body_recipe recipe = {.body = in_metres(&level, adapter->unit), .index = LEVEL_INDEX};
    const uint32_t first_source = count > 0 ? adapter->worlds.items[count - 1].source_end : 0;
    const tn_status status = add_to_engine(adapter, recipe, first_source, &loaded.handle, error);
    if (status != TN_OK) {
        ARRAY_RELEASE(adapter->host, &loaded.surfaces);
        return status;
    }
    loaded.bounds = adapter->outline.bounds;
    loaded.source_end = first_source + outline_source_count(&shape);
    adapter->worlds.items[adapter->worlds.count++] = loaded;
    whole->shapes.items[whole->shapes.count++] = record_of_group(&shape, first_source);
    return TN_OK;
}

void wake_near_new_worlds(struct adapter *adapter)
{
    for (uint32_t i = 0; i < adapter->worlds.count; i++) {
        loaded_world *loaded = &adapter->worlds.items[i];
        if (loaded->is_new) {
            loaded->is_new = false;
            wake_those_near(adapter, tn_bounds_shift(loaded->bounds, loaded->zero));
        }
    }
}

void remove_world(const tn_solver *solver, const tn_world *world)
{
    struct adapter *adapter = solver->self;
    shape_records *records = &adapter->proxies.items[LEVEL_INDEX].shapes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < adapter->worlds.count; i++) {
        loaded_world *loaded = &adapter->worlds.items[i];
        if (loaded->world == world) {
            wake_those_near(adapter, tn_bounds_shift(loaded->bounds, loaded->zero));
            engine_remove(adapter->engine, loaded->handle);
            ARRAY_RELEASE(adapter->host, &loaded->surfaces);
        } else {
            records->items[kept] = records->items[i];
            adapter->worlds.items[kept++] = *loaded;
        }
    }
    records->count = adapter->worlds.count = kept;
    touches_forget_sources(adapter, LEVEL_INDEX);
}

static void leave_engine(struct adapter *adapter, uint32_t index)
{
    proxy *body = &adapter->proxies.items[index];
    disturb(adapter, index);
    FOR_JOINTS(link, adapter, index)
    {
        unbuild_joint(adapter, link);
    }
    engine_remove(adapter->engine, body->handle);
    adapter->dynamic_count -= body->kind == TN_BODY_DYNAMIC;
    body->handle = NULL;
    body->kind = TN_BODY_FIXED;
    body->has_target = body->filter_stale = false;
    replace_shape_records(adapter, body, (shape_records){0});
    touches_forget_sources(adapter, index);
}

static float largest_radius(const tn_body *body)
{
    float radius = 0;
    for (uint32_t i = 0; i < body->shape_count && body->kind == TN_BODY_DYNAMIC; i++) {
        radius = tn_max(body->shapes[i].radius, radius);
    }
    return radius;
}

static void take_definition(proxy *body, const tn_body *definition, tn_bounds bounds)
{
    body->flags = definition->flags;
    body->friction = definition->friction;
    body->bounciness = definition->bounciness;
    body->gravity_scale = definition->gravity_scale;
    body->kind = definition->kind;
    body->pose = definition->pose;
    body->velocity = definition->velocity;
    body->spin = definition->spin;
    body->centre = definition->centre;
    body->mass = definition->mass;
    body->inertia = definition->inertia;
    body->inertia_products = definition->inertia_products;
    body->max_speed = definition->max_speed;
    body->locked = definition->flags & TN_BODY_LOCK_ROTATION;
    body->category = definition->category;
    body->mask = definition->mask;
    body->bounds = bounds;
    body->reach = tn_length(tn_vec_max(tn_vec_abs(bounds.min), tn_vec_abs(bounds.max)));
}

/* A new definition gets a new body in the engine, and the old one goes once that has worked. */
tn_status define_body(const tn_solver *solver, tn_id id, const tn_body *body, tn_error *error)
{
    struct adapter *adapter = solver->self;
    const uint32_t index = index_of(id);
    shape_records records = {0};
    if (!reserve_proxies(adapter, index + 1) ||
        !ARRAY_RESERVE(adapter->host, &adapter->motions, adapter->dynamic_count + 1) ||
        !list_shape_records(adapter, body, &records)) {
        return tn_fail_memory(error);
    }
    proxy *own = &adapter->proxies.items[index];
    body_recipe recipe = {.body = in_metres(body, adapter->unit), .index = index};
    recipe.is_filtered = !(body->category & 1) || !(body->mask & 1) || own->ignored.count > 0 ||
                         own->joint_count > 0;

    /* An engine may ask what the body collides with as soon as it has it. */
    proxy old = *own;
    take_definition(own, &recipe.body, old.bounds);
    struct engine_body *handle = NULL;
    const tn_status status = add_to_engine(adapter, recipe, 0, &handle, error);
    *own = old;
    if (status != TN_OK) {
        ARRAY_RELEASE(adapter->host, &records);
        return status;
    }
    if (own->handle) {
        adapter->touches.kinds_changed |= own->kind == TN_BODY_DYNAMIC && body->kind != own->kind;
        leave_engine(adapter, index);
    }
    take_definition(own, &recipe.body, adapter->outline.bounds);
    replace_shape_records(adapter, own, records);
    own->radius = largest_radius(body) * adapter->unit;
    adapter->has_one_way |= adapter_is_one_way(adapter, index);
    own->id = id;
    own->handle = handle;
    adapter->dynamic_count += body->kind == TN_BODY_DYNAMIC;
    note_arrival(adapter, own);
    stir(adapter, index);
    FOR_JOINTS(link, adapter, index)
    {
        build_joint(adapter, link);
    }
    if (body->kind == TN_BODY_FIXED || body->kind == TN_BODY_KINEMATIC) {
        wake_within(adapter, proxy_bounds(own));
    }
    return TN_OK;
}

void remove_body(const tn_solver *solver, tn_id id)
{
    struct adapter *adapter = solver->self;
    const uint32_t index = index_of(id);
    leave_engine(adapter, index);
    touches_forget(adapter, index);
    forget_ignored(adapter, index);
    proxy *body = &adapter->proxies.items[index];
    body->force = body->torque = tn_vec(0, 0, 0);
}

struct engine_body *adapter_handle(const struct adapter *adapter, uint32_t index)
{
    return adapter->proxies.items[index].handle;
}
