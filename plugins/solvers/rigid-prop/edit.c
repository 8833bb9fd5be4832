/* Adding, changing and removing bodies and worlds, between steps. */
#include "broad/broad.h"
#include "common/shape/locks.h"

bool rigid_reserve_bodies(rigid_solver *rigid, uint32_t count)
{
    const tn_host *host = rigid->host;
    return ARRAY_RESERVE(host, &rigid->awake, count) &&
           ARRAY_RESERVE(host, &rigid->driven, count) &&
           ARRAY_RESERVE(host, &rigid->searching, count) &&
           ARRAY_RESERVE(host, &rigid->waking, count) && ARRAY_RESERVE(host, &rigid->fits, count) &&
           ARRAY_RESERVE(host, &rigid->travels, count) &&
           ARRAY_RESERVE(host, &rigid->turns, count) &&
           ARRAY_RESERVE(host, &rigid->old_rotations, count) &&
           ARRAY_RESERVE(host, &rigid->ground_counts, count) &&
           ARRAY_RESERVE(host, &rigid->outgrown_bounds, count) &&
           bits_reserve(host, &rigid->outgrown, count) &&
           ARRAY_RESERVE(host, &rigid->deflected, count) &&
           prop_tree_reserve(host, &rigid->props, count);
}

/* Works out a body from its definition. Its shapes go into the store, but it does not. */
static tn_status define(rigid_solver *rigid, tn_id id, const tn_body *source, rigid_body *body,
                        tn_error *error)
{
    rigid_store *store = &rigid->store;
    const bool dynamic = source->kind == TN_BODY_DYNAMIC;
    if (!dynamic && !moving_tree_reserve(rigid->host, &store->obstacles, store->bodies.count)) {
        return tn_fail_memory(error);
    }
    /* So that a rollback need not allocate. */
    if (!ARRAY_RESERVE(rigid->host, &rigid->checked.colliders, store->colliders.count + 1)) {
        return tn_fail_memory(error);
    }
    const shape_finishes finishes = {NULL,
                                     TN_HAS(tn_body, source, surfaces) ? source->surfaces : NULL};
    collider *shapes = NULL;
    const tn_status status = collider_take(&rigid->library, source->shapes, finishes,
                                           source->shape_count, &shapes, error);
    uint32_t place = 0;
    if (status != TN_OK || !colliders_enter(&rigid->library, store, shapes, &place)) {
        return status == TN_OK ? tn_fail_memory(error) : status;
    }
    const tn_vec3 centre = dynamic ? source->centre : tn_bounds_centre(shapes->parts.bounds);
    *body = (rigid_body){.id = id,
                         .kind = source->kind & KIND_MASK,
                         .shapes = place & SHAPES_MASK,
                         .is_one_way = !dynamic && source->flags & TN_BODY_ONE_WAY,
                         .principal = tn_quat_identity(),
                         .centre = tn_pose_apply(source->pose, centre),
                         .rotation = source->pose.rotation,
                         .local_centre = centre,
                         .friction = source->friction,
                         .bounciness = source->bounciness,
                         .first_end = NONE,
                         .category = source->category,
                         .mask = source->mask};
    if (dynamic) {
        body->locks = source->flags & TN_BODY_LOCKS;
        body->velocity = unlocked_linear(source->flags, source->velocity);
        body->spin = unlocked_angular(source->flags, source->spin);
        body->inverse_mass = 1 / source->mass;
        body->damping = source->damping;
        body->gravity_scale = source->gravity_scale;
        body->max_speed = tn_min(source->max_speed, rigid->tuning.most_speed);
        find_principal_axes(source, body);
    }
    measure_body(shapes, body);
    count_traits(&store->counts, body, 1);
    return TN_OK;
}

static tn_status add(const tn_solver *solver, tn_id id, const tn_body *source, tn_error *error)
{
    rigid_solver *rigid = solver->self;
    const uint32_t index = body_index(id);
    rigid_body body;
    if (!rigid_reserve_bodies(rigid, index + 1) ||
        !store_reserve_bodies(rigid->host, &rigid->store, index + 1)) {
        return tn_fail_memory(error);
    }
    const tn_status status = define(rigid, id, source, &body, error);
    if (status != TN_OK) {
        return status;
    }
    rigid->store.bodies.items[index] = body;
    enter_tree(rigid, index);
    wake_body(rigid, index);
    return TN_OK;
}

/* Wakes what is across a pair, if it could notice that this end's body has changed. Of an actor,
 * which moves all the time, only one that leans on it could. */
static void wake_across(rigid_solver *rigid, uint32_t end)
{
    const rigid_store *store = &rigid->store;
    const body_pair *pair = &store->pairs.items[end / 2];
    bool leans = false;
    FOR_EACH_MANIFOLD (place, store, pair) {
        leans |= manifold_load(&store->manifolds.items[place]) > 0;
    }
    const bool of_actor = store->bodies.items[pair->key.bodies[end % 2]].kind == TN_BODY_ACTOR;
    if (leans || (!of_actor && pair_is_touching(store, pair))) {
        wake_body(rigid, body_across(store, end));
    }
}

static void make_stale(rigid_store *store, uint32_t index)
{
    body_pair *pair = &store->pairs.items[index];
    pair->flags = (pair->flags & (PAIR_DEAD | PAIR_STATIC)) | PAIR_STALE;
    pair->slack = 0;
    bits_add(&store->active, index);
}

/* Before a body changes: its manifolds no longer hold. */
static void unsettle(rigid_solver *rigid, uint32_t index)
{
    rigid_store *store = &rigid->store;
    wake_body(rigid, index);
    wake_joined(rigid, index);
    FOR_EACH_END (end, store, index) {
        wake_across(rigid, end);
        make_stale(store, end / 2);
    }
}

void feel_surfaces_anew(rigid_solver *rigid)
{
    for (uint32_t i = LEVEL + 1; i < rigid->store.bodies.count; i++) {
        const rigid_body *body = &rigid->store.bodies.items[i];
        if (body->id != TN_ID_NONE && body->kind == TN_BODY_DYNAMIC) {
            unsettle(rigid, i);
        }
    }
}

static void leave_store(rigid_solver *rigid, uint32_t index)
{
    rigid_store *store = &rigid->store;
    leave_tree(rigid, index);
    count_traits(&store->counts, &store->bodies.items[index], -1);
    colliders_leave(&rigid->library, store, store->bodies.items[index].shapes);
    bits_remove(&store->awake, index);
    bits_remove(&store->driven, index);
    bits_remove(&store->searching, index);
    bits_remove(&store->ballasted, index);
}

static void remove_body(const tn_solver *solver, tn_id id)
{
    rigid_solver *rigid = solver->self;
    rigid_store *store = &rigid->store;
    const uint32_t index = body_index(id);
    rigid_body *body = &store->bodies.items[index];
    unsettle(rigid, index);
    while (body->first_end != NONE) {
        pairs_remove(store, body->first_end / 2);
    }
    bodies_forget_ignored(store, index);
    leave_store(rigid, index);
    *body = (rigid_body){.id = TN_ID_NONE};
}

static tn_status redefine(const tn_solver *solver, tn_id id, const tn_body *source, tn_error *error)
{
    rigid_solver *rigid = solver->self;
    rigid_store *store = &rigid->store;
    const uint32_t index = body_index(id);
    rigid_body new;
    const tn_status status = define(rigid, id, source, &new, error);
    if (status != TN_OK) {
        return status;
    }
    unsettle(rigid, index);
    leave_store(rigid, index);
    const rigid_body old = store->bodies.items[index];
    new.first_end = old.first_end;
    if (old.kind == TN_BODY_DYNAMIC && new.kind == TN_BODY_DYNAMIC) {
        new.force = old.force;
        new.torque = old.torque;
    }
    store->bodies.items[index] = new;
    FOR_EACH_END (end, store, index) {
        const uint32_t *bodies = store->pairs.items[end / 2].key.bodies;
        if ((end % 2 == 0 && new.kind != TN_BODY_DYNAMIC) ||
            !bodies_may_collide(store, bodies[0], bodies[1])) {
            pairs_retire(store, end / 2);
        }
    }
    enter_tree(rigid, index);
    wake_body(rigid, index);
    return TN_OK;
}

static tn_pose centre_pose(const rigid_body *body, tn_pose pose)
{
    return (tn_pose){tn_pose_apply(pose, body->local_centre), pose.rotation};
}

static bool is_at(const rigid_body *body, tn_pose centre)
{
    return tn_pose_equal(centre, (tn_pose){body->centre, body->rotation});
}

static bool leads_a_joint(const rigid_store *store, uint32_t index)
{
    FOR_EACH_JOINT (joint, store, index) {
        if (store->bodies.items[joined_body(store, joint, index)].kind == TN_BODY_DYNAMIC) {
            return true;
        }
    }
    return false;
}

static void place(const tn_solver *solver, tn_id id, tn_pose pose)
{
    rigid_solver *rigid = solver->self;
    const uint32_t index = body_index(id);
    rigid_body *body = &rigid->store.bodies.items[index];
    const tn_pose centre = centre_pose(body, pose);
    bits_remove(&rigid->store.driven, index);
    if (body->kind == TN_BODY_DYNAMIC || !is_at(body, centre)) {
        unsettle(rigid, index);
        if (body->kind == TN_BODY_ACTOR && leads_a_joint(&rigid->store, index)) {
            body->stride = tn_add(body->stride, tn_sub(centre.position, body->centre));
        }
        body->centre = centre.position;
        body->rotation = centre.rotation;
        note_teleport(rigid, index);
    }
}

static void set_target(const tn_solver *solver, tn_id id, tn_pose pose)
{
    rigid_solver *rigid = solver->self;
    const uint32_t index = body_index(id);
    rigid_body *body = &rigid->store.bodies.items[index];
    body->target = centre_pose(body, pose);
    if (is_at(body, body->target)) {
        bits_remove(&rigid->store.driven, index);
        return;
    }
    bits_add(&rigid->store.driven, index);
    wake_joined(rigid, index);
    FOR_EACH_END (end, &rigid->store, index) {
        wake_across(rigid, end);
    }
}

static void wake(const tn_solver *solver, tn_id id)
{
    wake_body(solver->self, body_index(id));
}

static void set_velocity(const tn_solver *solver, tn_id id, tn_vec3 velocity, tn_vec3 spin)
{
    rigid_solver *rigid = solver->self;
    rigid_body *body = &rigid->store.bodies.items[body_index(id)];
    body->velocity = unlocked_linear(body->locks, velocity);
    body->spin = body->inertia_factor.x > 0 ? unlocked_angular(body->locks, spin) : tn_vec(0, 0, 0);
    wake(solver, id);
}

static void add_force(const tn_solver *solver, tn_id id, tn_vec3 force, tn_vec3 torque)
{
    rigid_solver *rigid = solver->self;
    rigid_body *body = &rigid->store.bodies.items[body_index(id)];
    body->force = tn_add(body->force, force);
    body->torque = tn_add(body->torque, torque);
    wake(solver, id);
}

static tn_status ignore(const tn_solver *solver, tn_id a, tn_id b, uint32_t ignored,
                        tn_error *error)
{
    rigid_solver *rigid = solver->self;
    rigid_store *store = &rigid->store;
    const uint32_t first = body_index(a);
    const uint32_t second = body_index(b);
    if (!bodies_set_ignored(rigid->host, store, first, second, ignored != 0)) {
        return tn_fail_memory(error);
    }
    if (!ignored) {
        bits_add(&store->searching, first);
        return TN_OK;
    }
    FOR_EACH_END (end, store, first) {
        if (body_across(store, end) == second) {
            if (pair_is_touching(store, &store->pairs.items[end / 2])) {
                wake_body(rigid, first);
                wake_body(rigid, second);
            }
            pairs_retire(store, end / 2);
        }
    }
    return TN_OK;
}

static tn_status add_world(const tn_solver *solver, const tn_world *source, tn_error *error)
{
    rigid_solver *rigid = solver->self;
    rigid_store *store = &rigid->store;
    const tn_host *host = rigid->host;
    part_set parts = {0};
    if (!ARRAY_RESERVE(host, &rigid->worlds, rigid->worlds.count + 1) ||
        !parts_of_level(host, &parts, source, TN_CONTENTS_SOLID) ||
        !ARRAY_PUSH(host, &rigid->levels, parts)) {
        parts_release(host, &parts);
        return tn_fail_memory(error);
    }
    rigid->worlds.items[rigid->worlds.count++] = source;
    for (uint32_t i = LEVEL + 1; i < store->bodies.count; i++) {
        if (store->bodies.items[i].id != TN_ID_NONE) {
            bits_add(&store->searching, i);
        }
    }
    FOR_EACH_END (end, store, LEVEL) {
        make_stale(store, end / 2);
    }
    return TN_OK;
}

static void remove_world(const tn_solver *solver, const tn_world *source)
{
    rigid_solver *rigid = solver->self;
    rigid_store *store = &rigid->store;
    const uint32_t gone = world_list_find(&rigid->worlds, source);
    part_set *parts = &rigid->levels.items[gone];
    FOR_EACH_END (end, store, LEVEL) {
        const rigid_body *body = &store->bodies.items[body_across(store, end)];
        if (parts_are_near((part_sets){parts, 1}, swept_fat_bounds(body))) {
            wake_across(rigid, end);
            make_stale(store, end / 2);
        }
        FOR_EACH_MANIFOLD (place, store, &store->pairs.items[end / 2]) {
            uint32_t *world = &store->extras.items[place].origin.shapes[1];
            *world -= *world > gone;
        }
    }
    store_release(&rigid->library, &rigid->checked);
    parts_release(rigid->host, parts);
    rigid->levels.count = --rigid->worlds.count;
    for (uint32_t i = gone; i < rigid->worlds.count; i++) {
        rigid->worlds.items[i] = rigid->worlds.items[i + 1];
        rigid->levels.items[i] = rigid->levels.items[i + 1];
    }
    library_renumber_worlds(&rigid->library);
}

void offer_edits(tn_solver *solver)
{
    solver->add_world = add_world;
    solver->remove_world = remove_world;
    solver->add = add;
    solver->remove = remove_body;
    solver->redefine = redefine;
    solver->place = place;
    solver->set_target = set_target;
    solver->set_velocity = set_velocity;
    solver->add_force = add_force;
    solver->wake = wake;
    solver->ignore = ignore;
}
