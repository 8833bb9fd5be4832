/* What the scene does between steps. It has checked every argument, and passes only live ids. */
#include "solver.h"

tn_status list_reserve(const solver *self, list *array, uint32_t capacity, size_t item_size,
                       tn_error *error)
{
    if (capacity > array->capacity) {
        void *bigger = self->host->allocate(self->host, 2 * item_size * capacity);
        if (!bigger) {
            return tn_fail_memory(error);
        }
        if (array->items) {
            memcpy(bigger, array->items, item_size * array->count);
        }
        self->host->release(self->host, array->items);
        *array = (list){bigger, array->count, 2 * capacity};
    }
    return TN_OK;
}

static body *body_of(const tn_solver *table, tn_id id)
{
    return (body *)((solver *)table->self)->bodies.items + tn_id_slot(id);
}

static tn_status add_world(const tn_solver *table, const tn_world *world, tn_error *error)
{
    solver *self = table->self;
    const tn_status status =
        list_reserve(self, &self->worlds, self->worlds.count + 1, sizeof(const tn_world *), error);
    if (status == TN_OK) {
        ((const tn_world **)self->worlds.items)[self->worlds.count++] = world;
    }
    return status;
}

static void remove_world(const tn_solver *table, const tn_world *world)
{
    list *all = &((solver *)table->self)->worlds;
    const tn_world **worlds = all->items;
    for (uint32_t i = all->count; i-- > 0;) {
        if (worlds[i] == world) {
            worlds[i] = worlds[--all->count];
        }
    }
}

static tn_bounds bounds_of(const tn_shape *shape)
{
    tn_bounds bounds =
        tn_bounds_grow(tn_bounds_around(tn_vec(0, 0, 0), shape->half), shape->radius);
    for (uint32_t i = 0; shape->kind == TN_SHAPE_CONVEX && i < shape->convex->vertex_count; i++) {
        const tn_bounds point = {shape->convex->vertices[i], shape->convex->vertices[i]};
        bounds = i ? tn_bounds_merge(bounds, point) : point;
    }
    return bounds;
}

/* Adding and redefining are the same here. The definition is the caller's, so it is copied. */
static tn_status define(const tn_solver *table, tn_id id, const tn_body *given, tn_error *error)
{
    solver *self = table->self;
    const uint32_t slots = tn_id_slot(id) + 1;
    part *parts = self->host->allocate(self->host, given->shape_count * sizeof *parts);
    if (!parts || list_reserve(self, &self->bodies, slots, sizeof(body), error) != TN_OK) {
        self->host->release(self->host, parts);
        return tn_fail_memory(error);
    }
    self->bodies.count = slots > self->bodies.count ? slots : self->bodies.count;
    for (uint32_t i = 0; i < given->shape_count; i++) {
        parts[i] = (part){given->shapes[i], bounds_of(&given->shapes[i])};
    }
    body *slot = body_of(table, id);
    self->host->release(self->host, slot->parts);
    *slot = (body){.id = id,
                   .parts = parts,
                   .inverse_mass = given->kind == TN_BODY_DYNAMIC ? 1 / given->mass : 0,
                   .target = given->pose};
    tn_widen(&slot->given, sizeof slot->given, given);
    return TN_OK;
}

static void remove_body(const tn_solver *table, tn_id id)
{
    solver *self = table->self;
    self->host->release(self->host, body_of(table, id)->parts);
    *body_of(table, id) = (body){0};
    pair *pairs = self->ignored.items;
    for (uint32_t i = self->ignored.count; i-- > 0;) {
        if (pairs[i].a == id || pairs[i].b == id) {
            pairs[i] = pairs[--self->ignored.count];
        }
    }
    tn_touch *touches = self->touching.items;
    for (uint32_t i = self->touching.count; i-- > 0;) {
        if (touches[i].a == id || touches[i].b == id) {
            touches[i] = touches[--self->touching.count];
        }
    }
}

static void place(const tn_solver *table, tn_id id, tn_pose pose)
{
    body_of(table, id)->given.pose = body_of(table, id)->target = pose;
}

static void set_target(const tn_solver *table, tn_id id, tn_pose pose)
{
    body_of(table, id)->target = pose;
}

static void set_velocity(const tn_solver *table, tn_id id, tn_vec3 velocity, tn_vec3 spin)
{
    (void)spin;
    body_of(table, id)->given.velocity = velocity;
}

static void add_force(const tn_solver *table, tn_id id, tn_vec3 force, tn_vec3 torque)
{
    (void)torque;
    body_of(table, id)->force = tn_add(body_of(table, id)->force, force);
}

/* Nothing ever sleeps. */
static void wake(const tn_solver *table, tn_id id)
{
    (void)table, (void)id;
}

/* The list's count if the pair is not in it. */
static uint32_t find_pair(const solver *self, tn_id a, tn_id b)
{
    const pair *pairs = self->ignored.items;
    uint32_t i = 0;
    while (i < self->ignored.count && !(pairs[i].a == a && pairs[i].b == b) &&
           !(pairs[i].a == b && pairs[i].b == a)) {
        i++;
    }
    return i;
}

int are_ignored(const solver *self, tn_id a, tn_id b)
{
    return find_pair(self, a, b) < self->ignored.count;
}

static tn_status ignore(const tn_solver *table, tn_id a, tn_id b, uint32_t ignored, tn_error *error)
{
    solver *self = table->self;
    const uint32_t at = find_pair(self, a, b);
    const tn_status status =
        list_reserve(self, &self->ignored, at + (ignored != 0), sizeof(pair), error);
    pair *pairs = self->ignored.items;
    if (status == TN_OK && ignored && at == self->ignored.count) {
        pairs[self->ignored.count++] = (pair){a, b};
    } else if (!ignored && at < self->ignored.count) {
        pairs[at] = pairs[--self->ignored.count];
    }
    return status;
}

tn_solver solver_table(solver *self)
{
    return (tn_solver){
        .size = sizeof(tn_solver),
        .self = self,
        .defaults = {.mass = tn_unset(), .density = 600, .friction = 0.8f, .bounciness = 0.1f},
        .add_world = add_world,
        .remove_world = remove_world,
        .add = define,
        .remove = remove_body,
        .redefine = define,
        .place = place,
        .set_target = set_target,
        .set_velocity = set_velocity,
        .add_force = add_force,
        .wake = wake,
        .ignore = ignore,
        .step = solver_step,
    };
}
