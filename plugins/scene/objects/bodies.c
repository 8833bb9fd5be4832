#include "bodies.h"

#include "actors/actors.h"
#include "common/shape/locks.h"
#include "events/contacts.h"
#include "events/sensors.h"
#include "events/touches.h"
#include "forces/explosions.h"
#include "forces/loads.h"
#include "ignoring.h"
#include "lifecycle.h"
#include "magnitudes.h"
#include "mass.h"
#include "materials/surfaces.h"
#include "refusals.h"
#include "slots.h"
#include "space/placement.h"
#include "space/view.h"
#include "worlds.h"

static object *find(const tn_bodies *bodies, tn_id id)
{
    return find_object(&((const struct scene *)bodies->self)->now, id);
}

static object *find_dynamic(const tn_bodies *bodies, tn_id id)
{
    return find_simulated(bodies->self, id);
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
    if (!given || !TN_HAS(tn_body, given, pitch)) {
        return tn_fail(error, TN_BAD_INPUT,
                       "tn_body.size is not set; start from tn_body_default()");
    }
    tn_widen(body, sizeof *body, given);
    if (!TN_HAS(tn_body, given, surface_velocity)) {
        body->rolling_resistance = body->surface_velocity.x = tn_unset();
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

static inline tn_id next_object(const tn_bodies *bodies, tn_id id, bool only_awake)
{
    const population *all = &((const struct scene *)bodies->self)->now;
    for (uint64_t slot = id == TN_ID_NONE ? 0 : (uint64_t)tn_id_slot(id) + 1;
         slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        if (item->definition && (!only_awake || (item->kind == TN_BODY_DYNAMIC && !item->flags))) {
            return item->id;
        }
    }
    return TN_ID_NONE;
}

static tn_id next(const tn_bodies *bodies, tn_id id)
{
    return next_object(bodies, id, false);
}

static tn_id next_awake(const tn_bodies *bodies, tn_id id)
{
    return next_object(bodies, id, true);
}

static uint32_t list_objects(const tn_bodies *bodies, tn_id *ids, uint32_t capacity)
{
    const population *all = &((const struct scene *)bodies->self)->now;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < all->objects.count; slot++) {
        const object *item = &all->objects.items[slot];
        if (item->definition && count++ < capacity) {
            ids[count - 1] = item->id;
        }
    }
    return count;
}

/* An actor's hull never turns, but it is shown turned by its yaw. */
static tn_pose shown_pose(const object *item)
{
    return item->actor ? (tn_pose){item->pose.position,
                                   tn_quat_about(tn_vec(0, 0, 1), item->actor->command.yaw)}
                       : item->pose;
}

static tn_pose shown_previous(const population *all, const object *item)
{
    const tn_pose pose = previous_pose(all, item);
    return item->actor
               ? (tn_pose){pose.position, tn_quat_about(tn_vec(0, 0, 1), item->actor->previous_yaw)}
               : pose;
}

/* As tn_pose_lerp, to a hundredth of a degree. A small turn needs no trigonometry for that. */
static tn_pose pose_between(tn_pose from, tn_pose to, float fraction)
{
    const float small_turn = 0.985f; /* the cosine of half of 20 degrees */
    const tn_quat a = from.rotation, b = to.rotation;
    if (!(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w > small_turn)) {
        return tn_pose_lerp(from, to, fraction);
    }
    const tn_quat mixed = {a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction,
                           a.z + (b.z - a.z) * fraction, a.w + (b.w - a.w) * fraction};
    return (tn_pose){tn_lerp(from.position, to.position, fraction), tn_quat_normalize(mixed)};
}

static void read_poses(const tn_bodies *bodies, const tn_id *ids, uint32_t count, float fraction,
                       tn_pose *poses)
{
    const population *all = &((const struct scene *)bodies->self)->now;
    for (uint32_t i = 0; i < count; i++) {
        const object *item = find_object(all, ids[i]);
        if (!item) {
            poses[i] = tn_pose_at(tn_vec(0, 0, 0));
        } else if (fraction != 1) {
            poses[i] = pose_between(shown_previous(all, item), shown_pose(item), fraction);
        } else if (item->kind == TN_BODY_ACTOR) {
            poses[i] = shown_pose(item);
        } else {
            poses[i] = item->pose;
        }
    }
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
                       .pose = shown_pose(item),
                       .previous = shown_previous(all, item),
                       .velocity = item->velocity,
                       .spin = item->spin,
                       .bounds = object_bounds(item, item->pose)};
    return 1;
}

static uint32_t read_definition(const tn_bodies *bodies, tn_id id, tn_body *out)
{
    const object *item = find(bodies, id);
    tn_body body = item ? present_body(item) : tn_body_default();
    if (item) {
        body_set_surface(&body, whole_surface(bodies->self, &body));
    } else if (id == TN_ID_WORLD) {
        body.kind = TN_BODY_FIXED;
        body_set_surface(&body, surface_met(bodies->self, NULL, NULL));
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
    definition_forget_derived(bodies->self, item->definition, &body);
    /* A definition that was read back and given other shapes still points to the old ones'. */
    const tn_body *old = &item->definition->body;
    if (body.shape_materials == old->shape_materials && body.shape_count != old->shape_count) {
        body.shape_materials = NULL;
    }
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
    const uint32_t flags = item->definition->body.flags;
    velocity = unlocked_linear(flags, held_velocity(scene, velocity));
    if (item->actor) {
        set_actor_velocity(item, velocity);
        return;
    }
    item->velocity = velocity;
    item->spin = unlocked_angular(flags, held_spin(spin));
    if (find_dynamic(bodies, id)) {
        item->flags = 0;
        scene->solver->set_velocity(scene->solver, id, velocity, item->spin);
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
        const tn_vec3 arm = tn_sub(point, tn_pose_apply(item->pose, body->centre));
        spin = tn_add(spin, mass_spin_in_world(body, item->pose.rotation, tn_cross(arm, impulse)));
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
                       .face = face,
                       .add_load = add_load,
                       .contacts = list_contacts,
                       .explode = explode,
                       .next_awake = next_awake,
                       .list = list_objects,
                       .poses = read_poses};
}
