#include "bodies.h"

#include "actors/actors.h"
#include "events/sensors.h"
#include "events/touches.h"
#include "ignoring.h"
#include "lifecycle.h"
#include "magnitudes.h"
#include "mass.h"
#include "refusals.h"
#include "slots.h"
#include "space/placement.h"
#include "space/view.h"
#include "state/state.h"

static object *find(const tn_bodies *bodies, tn_id id)
{
    return find_object(&((const struct scene *)bodies->self)->now, id);
}

/* The object, if it is one that the solver is moving. */
static object *find_dynamic(const tn_bodies *bodies, tn_id id)
{
    const struct scene *scene = bodies->self;
    object *item = find(bodies, id);
    return item && item->kind == TN_BODY_DYNAMIC && !(item->flags & TN_OBJECT_OUT_OF_RANGE) &&
                   !scene->solver_is_behind
               ? item
               : NULL;
}

static tn_status refuse_actor_kind(const tn_body *body, tn_error *error)
{
    return body->kind == TN_BODY_ACTOR
               ? tn_fail(error, TN_BAD_INPUT,
                         "an actor is made by tn_actors.add and keeps its kind")
               : TN_OK;
}

static tn_status take_body(const struct scene *scene, const tn_body *given, tn_body *body,
                           tn_error *error)
{
    tn_widen(body, sizeof *body, given);
    if (!TN_HAS(tn_body, given, pitch)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "tn_body.size is not set; start from tn_body_default()");
    }
    if (body->flags & ~(TN_BODY_LOCK_ROTATION | TN_BODY_NO_PICKUP)) {
        return tn_fail(error, TN_UNSUPPORTED, "this scene does not know the body's flags 0x%x",
                       body->flags);
    }
    /* What is not finite stays so, to be refused. */
    if (tn_vec_finite(body->velocity) && tn_vec_finite(body->spin)) {
        body->velocity = held_velocity(scene, body->velocity);
        body->spin = held_spin(body->spin);
    }
    return refuse_actor_kind(body, error);
}

static tn_status add(const tn_bodies *bodies, const tn_body *given, tn_id *id, tn_error *error)
{
    tn_body body;
    object *item = NULL;
    tn_status status = take_body(bodies->self, given, &body, error);
    status = status == TN_OK ? add_object(bodies->self, &body, NULL, &item, error) : status;
    if (id) {
        *id = item ? item->id : TN_ID_NONE;
    }
    return status;
}

static void remove_by_id(const tn_bodies *bodies, tn_id id)
{
    object *item = find(bodies, id);
    if (item) {
        remove_object(bodies->self, item);
    }
}

static tn_id find_by_name(const tn_bodies *bodies, const char *name)
{
    return name ? find_named(&((const struct scene *)bodies->self)->now, name) : TN_ID_NONE;
}

static tn_id next(const tn_bodies *bodies, tn_id id)
{
    const population *all = &((const struct scene *)bodies->self)->now;
    for (uint64_t slot = id == TN_ID_NONE ? 0 : (uint64_t)tn_id_slot(id) + 1;
         slot < all->objects.count; slot++) {
        if (all->objects.items[slot].definition) {
            return all->objects.items[slot].id;
        }
    }
    return TN_ID_NONE;
}

static uint32_t read_object(const tn_bodies *bodies, tn_id id, tn_object *out)
{
    const population *all = &((const struct scene *)bodies->self)->now;
    const object *item = find(bodies, id);
    if (!item) {
        const bool world = id == TN_ID_WORLD;
        const tn_pose origin = tn_pose_at(tn_vec(0, 0, 0));
        *out = (tn_object){.id = world ? id : TN_ID_NONE,
                           .name = world ? "world" : "",
                           .tag = "",
                           .kind = TN_BODY_FIXED,
                           .pose = origin,
                           .previous = origin};
        return world;
    }
    *out = (tn_object){.id = id,
                       .name = item->name ? item->name : "",
                       .tag = item->definition->body.tag,
                       .user_data = item->user_data,
                       .ground = ground_of(all, item),
                       .kind = item->kind,
                       .flags = item->flags,
                       .pose = item->pose,
                       .previous = previous_pose(all, item),
                       .velocity = item->velocity,
                       .spin = item->spin,
                       .bounds = object_bounds(item, item->pose)};
    if (item->actor) {
        out->pose.rotation = tn_quat_about(tn_vec(0, 0, 1), item->actor->command.yaw);
        out->previous.rotation = tn_quat_about(tn_vec(0, 0, 1), item->actor->previous_yaw);
    }
    return 1;
}

static uint32_t read_definition(const tn_bodies *bodies, tn_id id, tn_body *out)
{
    const object *item = find(bodies, id);
    tn_body body = item ? present_body(item) : tn_body_default();
    if (id == TN_ID_WORLD) {
        body.kind = TN_BODY_FIXED;
        body.friction = ((const struct scene *)bodies->self)->world_friction;
        body.bounciness = 0;
    }
    body.size = out->size < sizeof body ? out->size : sizeof body;
    memcpy(out, &body, body.size);
    return item != NULL;
}

static tn_status redefine(const tn_bodies *bodies, tn_id id, const tn_body *given, tn_error *error)
{
    object *item = find(bodies, id);
    if (!item) {
        return TN_OK;
    }
    tn_body body;
    tn_status status = refuse_actor_kind(&item->definition->body, error);
    status = status == TN_OK ? take_body(bodies->self, given, &body, error) : status;
    if (status != TN_OK) {
        return status;
    }
    definition_forget_derived(item->definition, &body);
    return redefine_object(bodies->self, item, &body, error);
}

static void place(const tn_bodies *bodies, tn_id id, tn_pose pose)
{
    object *item = find(bodies, id);
    if (!item || !pose_is_finite(pose)) {
        return;
    }
    if (item->actor) {
        place_actor(bodies->self, item, pose.position);
    } else {
        place_object(bodies->self, item,
                     (tn_pose){pose.position, rotation_made_unit(pose.rotation)});
    }
}

static tn_status travel(const tn_bodies *bodies, tn_id id, tn_vec3 position, tn_error *error)
{
    object *item = find(bodies, id);
    const bool movable = item && (item->kind == TN_BODY_DYNAMIC || item->kind == TN_BODY_KINEMATIC);
    if (!movable || !tn_vec_finite(position)) {
        return TN_OK;
    }
    struct scene *scene = bodies->self;
    const tn_pose from = item->pose;
    const tn_pose previous = previous_pose(&scene->now, item);
    place_object(scene, item, (tn_pose){position, from.rotation});
    item->previous = previous;
    item->moved_at = scene->now.tick;
    item->sensed = true;
    return sense_travel(scene, item, from, error);
}

static void face(const tn_bodies *bodies, tn_id id, float facing, float pitch)
{
    object *item = find(bodies, id);
    if (item && !item->actor && isfinite(facing) && isfinite(pitch)) {
        item->facing = tn_bearing_wrap(facing);
        item->pitch = tn_clamp(pitch, -90, 90);
    }
}

static void set_velocity(const tn_bodies *bodies, tn_id id, tn_vec3 velocity, tn_vec3 spin)
{
    const struct scene *scene = bodies->self;
    object *item = find(bodies, id);
    if (!item || !tn_vec_finite(velocity) || !tn_vec_finite(spin) || item->kind == TN_BODY_FIXED ||
        item->kind == TN_BODY_SENSOR || (item->flags & TN_OBJECT_OUT_OF_RANGE)) {
        return;
    }
    item->velocity = velocity = held_velocity(scene, velocity);
    if (item->actor) {
        item->actor->state.mover.velocity = tn_sub(velocity, item->actor->state.ground_velocity);
        return;
    }
    item->spin =
        item->definition->body.flags & TN_BODY_LOCK_ROTATION ? tn_vec(0, 0, 0) : held_spin(spin);
    if (find_dynamic(bodies, id)) {
        item->flags = 0;
        scene->solver->set_velocity(scene->solver, id, velocity, item->spin);
    }
}

static void add_force(const tn_bodies *bodies, tn_id id, tn_vec3 force, tn_vec3 torque)
{
    const struct scene *scene = bodies->self;
    object *item = find_dynamic(bodies, id);
    if (item && tn_vec_finite(force) && tn_vec_finite(torque)) {
        item->flags = 0;
        /* No more than reaches the greatest speed and spin in a tick. */
        const tn_body *body = &item->definition->body;
        const float rate = 1 / scene->host->dt;
        const float inertia = tn_min(body->inertia.x, tn_min(body->inertia.y, body->inertia.z));
        scene->solver->add_force(
            scene->solver, id,
            held_within(force, MOST_METRES_A_SECOND * scene->host->metre * rate * body->mass),
            held_within(torque, MOST_RADIANS_A_SECOND * rate * inertia));
    }
}

static void add_impulse(const tn_bodies *bodies, tn_id id, tn_vec3 impulse, tn_vec3 point)
{
    const struct scene *scene = bodies->self;
    const object *item = find_dynamic(bodies, id);
    if (!item) {
        return;
    }
    const tn_body *body = &item->definition->body;
    tn_vec3 spin = item->spin;
    if (tn_provider_can(scene->solver_provider, TN_CAN_ROTATION)) {
        const tn_quat rotation = item->pose.rotation;
        const tn_vec3 arm = tn_sub(point, tn_pose_apply(item->pose, body->centre));
        const tn_vec3 twist = tn_unrotate(rotation, tn_cross(arm, impulse));
        spin = tn_add(spin, tn_rotate(rotation, mass_spin_from(body, twist)));
    }
    set_velocity(bodies, id, tn_add_scaled(item->velocity, impulse, 1 / body->mass), spin);
}

static tn_status ignore(const tn_bodies *bodies, tn_id a, tn_id b, uint32_t ignored,
                        tn_error *error)
{
    object *first = find(bodies, a);
    object *second = find(bodies, b);
    return first && second && a != b ? ignore_objects(bodies->self, first, second, ignored, error)
                                     : TN_OK;
}

static uint32_t collide(const tn_bodies *bodies, tn_id a, tn_id b)
{
    const object *first = find(bodies, a);
    const object *second = find(bodies, b);
    return first && second && a != b && (contents_of(first) & TN_MASK_SOLID) &&
           (contents_of(second) & TN_MASK_SOLID) &&
           objects_collide(&((const struct scene *)bodies->self)->now, first, second);
}

static tn_vec3 gravity(const tn_bodies *bodies)
{
    return ((const struct scene *)bodies->self)->now.gravity;
}

static void set_gravity(const tn_bodies *bodies, tn_vec3 acceleration)
{
    struct scene *scene = bodies->self;
    const tn_vec3 held = held_within(acceleration, MOST_GRAVITY_METRES * scene->host->metre);
    if (!tn_vec_finite(acceleration) || tn_vec_equal(held, scene->now.gravity)) {
        return;
    }
    scene->now.gravity = held;
    for (tn_id id = next(bodies, TN_ID_NONE); id; id = next(bodies, id)) {
        object *item = find_dynamic(bodies, id);
        if (item) {
            item->flags = 0;
            scene->solver->wake(scene->solver, id);
        }
    }
}

static const char *missing_function(const tn_world *world)
{
    return !TN_HAS(tn_world, world, geometry) || !world->geometry ? "geometry"
           : !world->trace                                        ? "trace"
           : !world->contacts                                     ? "contacts"
           : !world->contents                                     ? "contents"
                                                                  : NULL;
}

static tn_status add_world(const tn_bodies *bodies, const tn_world *world, tn_error *error)
{
    struct scene *scene = bodies->self;
    const char *missing = world ? missing_function(world) : NULL;
    if (missing) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the world's table has no \"%s\"; fill in its size and all four functions",
                       missing);
    }
    if (!world || !world->geometry(world)) {
        return tn_fail(error, TN_BAD_INPUT, "only a world with geometry of its own can be added");
    }
    if (world_list_find(&scene->worlds, world) < scene->worlds.count) {
        return tn_fail(error, TN_BAD_INPUT, "that world has been added already");
    }
    if (!ARRAY_PUSH(scene->host, &scene->worlds, world)) {
        return tn_fail_memory(error);
    }
    const tn_status status =
        scene->solver ? scene->solver->add_world(scene->solver, world, error) : TN_OK;
    scene->worlds.count -= status != TN_OK;
    return status;
}

static bool uses_world(const tn_body *body, const tn_world *world)
{
    for (uint32_t i = 0; i < body->shape_count; i++) {
        if (body->shapes[i].kind == TN_SHAPE_GROUP && body->shapes[i].world == world) {
            return true;
        }
    }
    return false;
}

static void remove_world(const tn_bodies *bodies, const tn_world *world)
{
    struct scene *scene = bodies->self;
    const uint32_t index = world_list_find(&scene->worlds, world);
    if (index == scene->worlds.count) {
        return;
    }
    drop_prepared_state(scene);
    for (tn_id id = next(bodies, TN_ID_NONE); id; id = next(bodies, id)) {
        if (uses_world(&find(bodies, id)->definition->body, world)) {
            remove_by_id(bodies, id);
        }
    }
    if (scene->solver) {
        scene->solver->remove_world(scene->solver, world);
    }
    for (uint32_t i = index + 1; i < scene->worlds.count; i++) {
        scene->worlds.items[i - 1] = scene->worlds.items[i];
    }
    scene->worlds.count--;
    library_renumber_worlds(&scene->shapes);

    /* A mover may take the level for unchanging, so those who stood on it must look again. */
    for (uint32_t i = 0; i < scene->now.actors.count; i++) {
        object *item = &scene->now.objects.items[scene->now.actors.items[i]];
        if (item->actor->state.mover.ground == TN_ID_WORLD) {
            place_actor(scene, item, item->pose.position);
        }
    }
}

tn_bodies bodies_table(struct scene *scene)
{
    return (tn_bodies){.size = sizeof(tn_bodies),
                       .self = scene,
                       .add = add,
                       .remove = remove_by_id,
                       .find = find_by_name,
                       .next = next,
                       .read = read_object,
                       .definition = read_definition,
                       .redefine = redefine,
                       .place = place,
                       .set_velocity = set_velocity,
                       .add_force = add_force,
                       .add_impulse = add_impulse,
                       .ignore = ignore,
                       .collide = collide,
                       .gravity = gravity,
                       .set_gravity = set_gravity,
                       .add_world = add_world,
                       .remove_world = remove_world,
                       .travel = travel,
                       .face = face};
}
