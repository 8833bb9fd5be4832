/* Things as the scene sees them. A thing knows where it ought to be, and its body is steered there
 * by a velocity, so that it carries riders and pushes props, and no error builds up. */
#include "run.h"

static tn_vec3 slide_at(const thing *item, float share)
{
    const float aside = tn_length(item->sidestep);
    const float along = tn_length(item->travel);
    if (aside == 0 || along == 0) {
        return tn_scale(tn_add(item->travel, item->sidestep), share);
    }
    const float gone = share * (aside + item->pause + along);
    return tn_add_scaled(tn_scale(item->sidestep, tn_min(gone / aside, 1)), item->travel,
                         tn_max(gone - aside - item->pause, 0) / along);
}

static tn_pose unshifted_pose(const thing *item)
{
    if (item->kind == KIND_TRAIN) {
        return (tn_pose){tn_add(item->now.position, item->travel),
                         item->traits & FACES_PATH
                             ? tn_quat_from_angles(tn_vec(0, -item->now.pitch, item->now.yaw))
                             : item->rest.rotation};
    }
    if (!goes_to_and_fro(item) && !is_machine(item)) {
        return item->rest;
    }
    const float progress = item->now.progress;
    const float share = item->kind == KIND_SWING ? tn_sin_cos(360 * progress).sin
                        : item->traits & FLIPPED ? 1 - progress
                                                 : progress;
    const bool other_way = item->kind == KIND_DOOR && (item->now.flags & IS_REVERSED);
    const tn_quat turn = tn_quat_about(item->axis, (other_way ? -share : share) * item->angle);
    return (tn_pose){tn_add(item->rest.position, slide_at(item, share)),
                     tn_quat_multiply(item->rest.rotation, turn)};
}

static tn_pose own_pose(const thing *item)
{
    return tn_pose_multiply(item->now.shift, unshifted_pose(item));
}

static tn_pose pose_on_map(const entities *all, tn_id body)
{
    const tn_pose pose = tn_body_read(all->bodies, body).pose;
    return (tn_pose){on_map(all, pose.position), pose.rotation};
}

/* Each ancestor takes it along by as much as that has moved from where the level shows it. */
static tn_pose carried_pose(const entities *all, const thing *item, tn_pose pose)
{
    for (uint32_t depth = 0; item->now.parent != NO_THING && depth < MOST_ANCESTORS; depth++) {
        item = &all->things.items[item->now.parent];
        pose = tn_pose_multiply(is_loose(item) && item->now.body ? pose_on_map(all, item->now.body)
                                                                 : own_pose(item),
                                pose_within(item->rest, pose));
    }
    if (item->now.bearer) {
        pose = tn_pose_multiply(pose_on_map(all, item->now.bearer), pose);
    }
    return (tn_pose){in_scene(all, pose.position), pose.rotation};
}

tn_pose pose_of(const entities *all, const thing *item)
{
    return carried_pose(all, item, own_pose(item));
}

void shift_to(const entities *all, thing *item, tn_pose pose)
{
    const tn_pose none = tn_pose_at(tn_vec(0, 0, 0));
    item->now.shift = tn_pose_multiply(pose_within(carried_pose(all, item, none), pose),
                                       pose_within(unshifted_pose(item), none));
}

static uint32_t body_kind(const thing *item)
{
    if (is_volume(item)) {
        return TN_BODY_SENSOR;
    }
    if (is_loose(item)) {
        return item->traits & ANCHORED ? TN_BODY_FIXED : TN_BODY_DYNAMIC;
    }
    return goes_to_and_fro(item) || is_machine(item) || is_attached(item) ? TN_BODY_KINEMATIC
                                                                          : TN_BODY_FIXED;
}

/* Like the static level, it meets every body. */
static void make_of_level(tn_body *body)
{
    body->category = body->mask = UINT64_MAX;
    body->flags |= TN_BODY_OF_LEVEL;
}

void mark_as_of_level(entities *all, const thing *item)
{
    const tn_id ids[] = {item->now.body, item->now.field};
    for (uint32_t i = 0; i < TN_COUNT(ids) && item->kind != KIND_PROP; i++) {
        tn_body body = tn_body_default();
        if (all->bodies->definition(all->bodies, ids[i], &body) &&
            !(body.flags & TN_BODY_OF_LEVEL)) {
            make_of_level(&body);
            have_memory(all,
                        all->bodies->redefine(all->bodies, ids[i], &body, NULL) != TN_NO_MEMORY);
        }
    }
}

static tn_body body_for(const entities *all, const thing *item, uint32_t kind,
                        const tn_shape *shape)
{
    tn_body body = tn_body_default();
    body.kind = kind;
    body.name = item->label;
    body.tag = item->class_name;
    body.user_data = number_of(all, item);
    body.shapes = shape;
    body.shape_count = 1;
    body.mass = item->mass;
    body.pose = pose_of(all, item);
    body.gravity_scale = item->now.flags & IS_DOZING ? 0 : 1;
    if (item->kind != KIND_PROP) {
        make_of_level(&body);
        body.bounciness = 0;
    }
    body.flags |= item->traits & NO_PICKUP ? TN_BODY_NO_PICKUP : 0;
    if (item->kind == KIND_CONVEYOR) {
        body.surface_velocity = tn_scale(item->travel, item->now.speed);
    }
    return body;
}

static tn_status make_field(entities *all, thing *item, tn_error *error)
{
    char name[sizeof item->label + sizeof ".field"];
    (void)snprintf(name, sizeof name, "%s.field", item->label);
    tn_shape box = tn_shape_of_kind(TN_SHAPE_BOX);
    box.half = tn_bounds_half(item->field);
    tn_body body = body_for(all, item, TN_BODY_SENSOR, &box);
    body.name = name;
    body.tag = "field";
    body.pose = tn_pose_at(in_scene(all, tn_bounds_centre(item->field)));
    return all->bodies->add(all->bodies, &body, &item->now.field, error);
}

tn_status make_bodies(entities *all, thing *item, tn_error *error)
{
    if (!item->has_shape || item->now.body || ((item->now.flags & IS_OFF) && !is_machine(item))) {
        return TN_OK;
    }
    tn_body body =
        body_for(all, item, body_kind(item), item->part_count ? item->parts : &item->shape);
    body.shape_count = item->part_count ? item->part_count : 1;
    tn_status status = all->bodies->add(all->bodies, &body, &item->now.body, error);
    for (uint32_t i = 0;
         status == TN_OK && (item->traits & PASSES_ACTORS) && i < all->players.count; i++) {
        status =
            all->bodies->ignore(all->bodies, item->now.body, all->players.items[i].id, true, error);
    }
    return status == TN_OK && (item->traits & ON_NEARBY) ? make_field(all, item, error) : status;
}

void remove_bodies(entities *all, thing *item)
{
    remove_joint(all, item);
    all->bodies->remove(all->bodies, item->now.body);
    all->bodies->remove(all->bodies, item->now.field);
    item->now.body = item->now.field = TN_ID_NONE;
}

thing *thing_behind(const entities *all, tn_id body)
{
    if (body == TN_ID_NONE || body == TN_ID_WORLD) {
        return NULL;
    }
    const tn_object object = tn_body_read(all->bodies, body);
    thing *item = object.id && object.user_data < all->things.count
                      ? &all->things.items[object.user_data]
                      : NULL;
    return item && (item->now.body == body || item->now.field == body) ? item : NULL;
}

thing *driver_of(const entities *all, thing *item)
{
    for (uint32_t depth = 0;
         !moves_itself(item) && item->now.parent != NO_THING && depth < MOST_ANCESTORS; depth++) {
        item = &all->things.items[item->now.parent];
    }
    return item;
}

/* What a prop or an actor carries is a tick behind it, and would otherwise stand in its way. */
static bool follows_a_body(entities *all, const thing *item, const thing *driver)
{
    const tn_bodies *bodies = all->bodies;
    const tn_id leader = leader_of(item, driver);
    if (!leader) {
        return false;
    }
    if (bodies->collide(bodies, item->now.body, leader)) {
        note_status(all, bodies->ignore(bodies, item->now.body, leader, true, &all->error));
    }
    return driver->now.bearer || !(tn_body_read(bodies, leader).flags & TN_OBJECT_ASLEEP);
}

void steer_body(entities *all, thing *item)
{
    const tn_bodies *bodies = all->bodies;
    const tn_vec3 none = tn_vec(0, 0, 0);
    const thing *driver = driver_of(all, item);
    if (!moves_itself(driver) && !follows_a_body(all, item, driver)) {
        if (item->now.flags & IS_MOVING) {
            bodies->set_velocity(bodies, item->now.body, none, none);
            item->now.flags &= ~(uint32_t)IS_MOVING;
        }
        return;
    }
    const tn_pose to = pose_of(all, item);
    if (is_volume(item)) {
        bodies->place(bodies, item->now.body, to);
        return;
    }
    const tn_pose from = tn_body_read(bodies, item->now.body).pose;
    const tn_vec3 turn =
        tn_quat_equal(from.rotation, to.rotation)
            ? none
            : tn_quat_to_turn(tn_quat_multiply(to.rotation, tn_quat_invert(from.rotation)));
    const float rate = 1 / all->host->dt;
    bodies->set_velocity(bodies, item->now.body, tn_scale(tn_sub(to.position, from.position), rate),
                         tn_scale(turn, rate));
    item->now.flags |= IS_MOVING;
}

void redefine_body(entities *all, const thing *item, const tn_body *body)
{
    have_memory(all,
                all->bodies->redefine(all->bodies, item->now.body, body, NULL) != TN_NO_MEMORY);
}

void run_belt(entities *all, thing *item)
{
    tn_body body = tn_body_definition(all->bodies, item->now.body);
    body.surface_velocity = tn_scale(item->travel, item->now.speed);
    redefine_body(all, item, &body);
}

void let_pass(entities *all, tn_id actor)
{
    for (uint32_t i = 0; i < all->active.count; i++) {
        const thing *item = &all->things.items[all->active.items[i]];
        if (item->traits & PASSES_ACTORS) {
            note_status(all,
                        all->bodies->ignore(all->bodies, item->now.body, actor, true, &all->error));
        }
    }
}
