#include <tenon/materials.h>
#include <tenon/origin.h>
#include <tenon/plugin.h>

#include "bodies.h"
#include "checkpoint.h"
#include "forces.h"
#include "lodging.h"
#include "snapshot.h"
#include "step.h"

typedef struct instance {
    tn_solver solver;
    tn_solver_contacts contacts;
    tn_solver_origin origin;
    tn_state state;
    world_list levels;
    body_world now;
    body_world staged;    /* a snapshot that has been checked but not yet committed */
    revival_list revived; /* likewise for a checkpoint */
} instance;

static body_world *world_of(const tn_solver *solver)
{
    return &((instance *)solver->self)->now;
}

/* NULL unless it is there and of that kind. */
static body *find_kind(const tn_solver *solver, tn_id id, uint32_t kind)
{
    body *item = find_body(world_of(solver), id);
    return item && item->kind == kind ? item : NULL;
}

static tn_status add_world(const tn_solver *solver, const tn_world *level, tn_error *error)
{
    instance *self = solver->self;
    if (!ARRAY_PUSH(self->now.host, &self->levels, world_placed_at(level, (dvec){0, 0, 0}))) {
        return tn_fail_memory(error);
    }
    forget_level(&self->now);
    return TN_OK;
}

static void remove_world(const tn_solver *solver, const tn_world *level)
{
    world_list *levels = &((instance *)solver->self)->levels;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < levels->count; i++) {
        levels->items[kept] = levels->items[i];
        kept += levels->items[i].world != level;
    }
    levels->count = kept;
    forget_level(world_of(solver));
}

static void shift(const tn_solver_origin *origin, tn_vec3 to)
{
    shift_bodies(&((instance *)origin->self)->now, to);
}

static void place_world(const tn_solver_origin *origin, const tn_world *level, const tn_site *zero)
{
    instance *self = origin->self;
    for (uint32_t i = 0; i < self->levels.count; i++) {
        placed_world *placed = &self->levels.items[i];
        const dvec was = placed->zero;
        if (placed->world != level || (was.x == zero->x && was.y == zero->y && was.z == zero->z)) {
            continue;
        }
        *placed = world_placed_at(level, (dvec){zero->x, zero->y, zero->z});
        /* A snapshot's bodies made their claims while the level was elsewhere. */
        for (uint32_t slot = 0; slot < self->now.bodies.count; slot++) {
            self->now.neighbourhoods.items[slot].clear_of_level = false;
        }
    }
}

static tn_status define(const tn_solver *solver, tn_id id, const tn_body *given, tn_error *error)
{
    tn_body whole;
    tn_widen(&whole, sizeof whole, given);
    return define_body(world_of(solver), id, &whole, error);
}

static void remove_by_id(const tn_solver *solver, tn_id id)
{
    body *item = find_body(world_of(solver), id);
    if (item) {
        remove_body(world_of(solver), item);
    }
}

static void place(const tn_solver *solver, tn_id id, tn_pose pose)
{
    body *item = find_body(world_of(solver), id);
    if (item) {
        place_body(world_of(solver), item, pose);
    }
}

static void aim(const tn_solver *solver, tn_id id, tn_pose pose)
{
    body *item = find_kind(solver, id, TN_BODY_KINEMATIC);
    if (item) {
        set_target(world_of(solver), item, pose);
    }
}

static void launch(const tn_solver *solver, tn_id id, tn_vec3 velocity, tn_vec3 spin)
{
    (void)spin;
    body *item = find_kind(solver, id, TN_BODY_DYNAMIC);
    if (item) {
        set_velocity(world_of(solver), item, velocity);
    }
}

static void add_force(const tn_solver *solver, tn_id id, tn_vec3 force, tn_vec3 torque)
{
    (void)torque;
    body *item = find_kind(solver, id, TN_BODY_DYNAMIC);
    if (item && tn_vec_finite(tn_scale(tn_add(item->force, force), item->inverse_mass))) {
        item->force = tn_add(item->force, force);
        dislodge(item);
    }
}

static void wake(const tn_solver *solver, tn_id id)
{
    dislodge(find_body(world_of(solver), id));
}

static tn_status ignore(const tn_solver *solver, tn_id a, tn_id b, uint32_t ignored,
                        tn_error *error)
{
    body *first = find_body(world_of(solver), a);
    body *second = find_body(world_of(solver), b);
    return first && second ? ignore_pair(world_of(solver), first, second, ignored, error) : TN_OK;
}

static tn_status step(const tn_solver *solver, const tn_step_request *request,
                      tn_step_report *report, tn_error *error)
{
    tn_step_request whole;
    tn_widen(&whole, sizeof whole, request);
    return step_world(world_of(solver), &whole, report, error);
}

static const tn_touch_detail *impacts(const tn_solver_contacts *table, uint32_t *count)
{
    const body_world *world = &((instance *)table->self)->now;
    *count = world->impacts.count;
    return world->impacts.items;
}

static void contacts(const tn_solver_contacts *table, tn_id id, tn_touch_visitor visit,
                     void *context)
{
    visit_contacts(&((instance *)table->self)->now, id, visit, context);
}

static void save(const tn_state *state, const tn_sink *sink)
{
    instance *self = state->self;
    if (sink->purpose == TN_STATE_CHECKPOINT) {
        checkpoint_write(&self->now, sink);
    } else {
        transfer_save(describe_world, &self->now, sink, SNAPSHOT_VERSION);
    }
}

static tn_status check(const tn_state *state, const tn_chunk *chunk, tn_error *error)
{
    instance *self = state->self;
    release_world(&self->staged);
    release_revivals(self->now.host, &self->revived);
    return chunk->purpose == TN_STATE_CHECKPOINT
               ? checkpoint_check(&self->now, chunk, &self->revived, error)
               : transfer_check(describe_world, &self->staged, chunk, SNAPSHOT_VERSION,
                                "body-world", error);
}

static void commit(const tn_state *state, const tn_chunk *chunk)
{
    instance *self = state->self;
    if (chunk->purpose == TN_STATE_CHECKPOINT) {
        checkpoint_commit(&self->now, chunk, &self->revived);
        return;
    }
    self->staged.edition = self->now.edition + 1;
    release_world(&self->now);
    self->now = self->staged;
    self->staged = empty_world(self->now.host, &self->levels);
}

static uint64_t hash(const tn_state *state)
{
    return transfer_hash(describe_world, &((instance *)state->self)->now);
}

static tn_status create(const tn_create_request *request, void **made, tn_error *error)
{
    instance *self = *made = request->host->allocate(request->host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    self->now = self->staged = empty_world(request->host, &self->levels);
    self->state = (tn_state){sizeof(tn_state), SNAPSHOT_VERSION, self, save, check, commit, hash};
    self->contacts = (tn_solver_contacts){sizeof(tn_solver_contacts), 0, self, impacts, contacts};
    self->origin = (tn_solver_origin){sizeof(tn_solver_origin), 0, self, shift, place_world};
    self->solver = (tn_solver){
        .size = sizeof(tn_solver),
        .self = self,
        .defaults = {.mass = 1, .density = 600, .friction = TN_USUAL_FRICTION, .ground_drag = 8},
        .add_world = add_world,
        .remove_world = remove_world,
        .add = define,
        .remove = remove_by_id,
        .redefine = define,
        .place = place,
        .set_target = aim,
        .set_velocity = launch,
        .add_force = add_force,
        .wake = wake,
        .ignore = ignore,
        .step = step};
    return TN_OK;
}

static void destroy(void *made)
{
    instance *self = made;
    const tn_host *host = self->now.host;
    release_world(&self->now);
    release_world(&self->staged);
    release_revivals(host, &self->revived);
    ARRAY_RELEASE(host, &self->revived);
    ARRAY_RELEASE(host, &self->levels);
    host->release(host, self);
}

static const void *table(void *made, const char *interface)
{
    const instance *self = made;
    return strcmp(interface, TN_SOLVER) == 0            ? (const void *)&self->solver
           : strcmp(interface, TN_SOLVER_CONTACTS) == 0 ? (const void *)&self->contacts
           : strcmp(interface, TN_SOLVER_ORIGIN) == 0   ? (const void *)&self->origin
           : strcmp(interface, TN_STATE) == 0           ? &self->state
                                                        : NULL;
}

static const tn_plugin descriptor = {
    .size = sizeof descriptor,
    .abi_major = TN_ABI_MAJOR,
    .abi_minor = TN_ABI_MINOR,
    .name = "body-world",
    .version = TENON_VERSION,
    .help = "boxes and spheres that never rotate: predictable, and easy to tell by sound",
    .offers =
        (const char *const[]){TN_SOLVER, TN_SOLVER_CONTACTS, TN_SOLVER_ORIGIN, TN_STATE, NULL},
    .capabilities = (const char *const[]){TN_CAN_CONTINUOUS, TN_CAN_SEAMLESS, TN_CAN_NATIVE_UNITS,
                                          TN_CAN_EXACT_RESTORE, TN_CAN_EQUAL_BITS,
                                          TN_CAN_HOST_MEMORY, TN_CAN_NO_GLOBALS, TN_CAN_SURFACES,
                                          TN_CAN_SURFACE_VELOCITY, TN_CAN_AXIS_LOCKS,
                                          TN_CAN_ONE_WAY, TN_CAN_HEIGHT_FIELDS, TN_CAN_FAR, NULL},
    .create = create,
    .destroy = destroy,
    .table = table,
};

const tn_plugin *tn_plugin_entry(void)
{
    return &descriptor;
}
