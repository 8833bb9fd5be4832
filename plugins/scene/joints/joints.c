#include "joints.h"

#include "common/math/joint_measures.h"
#include "events/event_list.h"
#include "joint_checks.h"
#include "joint_slots.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"

/* NULL while it is to hear of nothing. */
static const tn_solver_joints *solver_of(const struct scene *scene)
{
    return scene->solver_is_behind ? NULL : scene->solver_joints;
}

void place_frames(const population *all, const tn_joint *joint, tn_pose frames[2])
{
    for (uint32_t side = 0; side < 2; side++) {
        const object *item = find_object(all, joint->bodies[side]);
        frames[side] =
            item ? tn_pose_multiply(item->pose, joint->frames[side]) : joint->frames[side];
    }
}

/* The twist of a joint that winds, nearest to a guess; or else 0. */
static float twist_near(const population *all, const tn_joint *joint, uint32_t winding, float guess)
{
    if (!winding) {
        return 0;
    }
    tn_pose frames[2];
    place_frames(all, joint, frames);
    const tn_quat q = tn_quat_multiply(tn_quat_invert(frames[0].rotation), frames[1].rotation);
    const float sines[] = {q.x, q.y, q.z};
    return angle_near(doubled_angle(sines[winding - TN_JOINT_TWIST_X], q.w), guess);
}

/* A new joint has the count of turns that is within its limits, and nearest to none. */
static float first_twist(const population *all, const tn_joint *joint)
{
    const uint32_t winding = winding_twist(joint);
    const tn_joint_limit limit = joint->limits[winding];
    const float half = tn_min((limit.most - limit.least) / 2, (float)TN_PI - 0.01f);
    const float twist = twist_near(all, joint, winding, 0);
    return twist >= limit.least - 0.01f && twist <= limit.most + 0.01f
               ? twist
               : twist_near(all, joint, winding,
                            tn_clamp(0, limit.least + half, limit.most - half));
}

static tn_status refuse_tether(const population *all, const tn_joint *joint, tn_error *error)
{
    uint32_t kinds = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const object *item = find_object(all, joint->bodies[side]);
        kinds |= item ? 1u << item->kind : 0;
    }
    return kinds >> TN_BODY_ACTOR & 1 && !(kinds >> TN_BODY_DYNAMIC & 1)
               ? tn_fail(error, TN_BAD_INPUT,
                         "only its mover moves an actor, so a joint can lead a dynamic body from "
                         "it, but cannot hold it back")
               : TN_OK;
}

static tn_status take_joint(const struct scene *scene, const tn_joint *given, tn_joint *joint,
                            tn_error *error)
{
    if (!given || given->size < sizeof *joint) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a joint's size is not set; begin with tn_joint_hinge() or its like");
    }
    *joint = *given;
    joint->size = sizeof *joint;
    for (uint32_t side = 0; side < 2; side++) {
        const tn_quat q = joint->frames[side].rotation;
        const float squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
        if (fabsf(squared - 1) > 1e-6f && squared > 0 && isfinite(squared)) {
            joint->frames[side].rotation = tn_quat_normalize(q);
        }
    }
    for (uint32_t i = 0; i < TN_JOINT_MEASURES; i++) {
        if (joint->drives[i].kind == TN_DRIVE_NONE) {
            joint->drives[i] = (tn_joint_drive){0};
        }
    }
    const tn_status status = refuse_bad_joint(scene, &scene->now, joint, error);
    return status == TN_OK ? refuse_tether(&scene->now, joint, error) : status;
}

static tn_status refuse_bad_name(const population *all, const char *name, tn_error *error)
{
    if (strlen(name) >= TN_JOINT_NAME_BYTES) {
        return tn_fail(error, TN_BAD_INPUT, "a joint's name has at most %u bytes",
                       TN_JOINT_NAME_BYTES - 1);
    }
    return find_named_joint(all, name) != TN_ID_NONE
               ? tn_fail(error, TN_BAD_INPUT, "there is already a joint named \"%s\"", name)
               : TN_OK;
}

static tn_status add(const tn_joints *joints, const tn_joint *given, const char *name, tn_id *id,
                     tn_error *error)
{
    struct scene *scene = joints->self;
    population *all = &scene->now;
    const tn_solver_joints *solver = solver_of(scene);
    joint_slot new = {.id = upcoming_joint_id(all)};
    tn_status status = take_joint(scene, given, &new.joint, error);
    status = status == TN_OK && name ? refuse_bad_name(all, name, error) : status;
    if (id) {
        *id = TN_ID_NONE;
    }
    if (status != TN_OK) {
        return status;
    }
    (void)snprintf(new.name, sizeof new.name, "%s", name ? name : "");
    if (!reserve_joints(scene->host, all, all->joints.count + 1)) {
        return tn_fail_memory(error);
    }
    new.twist = first_twist(all, &new.joint);
    if (solver && (status = solver->add(solver, new.id, &new.joint, new.twist, error)) != TN_OK) {
        return status;
    }
    joint_slot *item = claim_joint_slot(all);
    *item = new;
    enrol_joint(all, item);
    if (id) {
        *id = item->id;
    }
    return TN_OK;
}

static void remove_joint(struct scene *scene, joint_slot *item)
{
    const tn_solver_joints *solver = solver_of(scene);
    if (solver) {
        solver->remove(solver, item->id);
    }
    withdraw_joint(&scene->now, item);
    vacate_joint_slot(&scene->now, item);
}

static void remove_by_id(const tn_joints *joints, tn_id id)
{
    struct scene *scene = joints->self;
    joint_slot *item = find_joint(&scene->now, id);
    if (item) {
        remove_joint(scene, item);
    }
}

void remove_joints_of(struct scene *scene, const object *item)
{
    while (item->first_joint) {
        remove_joint(scene, linked_joint(&scene->now, item->first_joint));
    }
}

/* A solver's joints keep their bodies, so it gets a new one. Should it have room for neither that
 * nor the old one, the next tick gives it everything anew. */
static tn_status move_in_solver(struct scene *scene, const joint_slot *item, const tn_joint *joint,
                                float twist, tn_error *error)
{
    const tn_solver_joints *solver = scene->solver_joints;
    solver->remove(solver, item->id);
    const tn_status status = solver->add(solver, item->id, joint, twist, error);
    if (status != TN_OK &&
        solver->add(solver, item->id, &item->joint, item->twist, NULL) != TN_OK) {
        scene->joint_left_out = item->id;
        empty_solver(scene);
        scene->joint_left_out = TN_ID_NONE;
    }
    return status;
}

static tn_status redefine(const tn_joints *joints, tn_id id, const tn_joint *given, tn_error *error)
{
    struct scene *scene = joints->self;
    population *all = &scene->now;
    joint_slot *item = find_joint(all, id);
    tn_joint joint;
    tn_status status = item ? take_joint(scene, given, &joint, error) : TN_OK;
    /* A motor that is set to what it was wakes nothing. */
    if (!item || status != TN_OK ||
        memcmp((const uint8_t *)&joint, (const uint8_t *)&item->joint, sizeof joint) == 0) {
        return status;
    }
    const bool stays =
        joint.bodies[0] == item->joint.bodies[0] && joint.bodies[1] == item->joint.bodies[1];
    const float twist = stays && item->winding == winding_twist(&joint)
                            ? twist_near(all, &joint, item->winding, item->twist)
                            : first_twist(all, &joint);
    const tn_solver_joints *solver = solver_of(scene);
    if (solver) {
        status = stays ? solver->redefine(solver, id, &joint, twist, error)
                       : move_in_solver(scene, item, &joint, twist, error);
    }
    if (status == TN_OK) {
        withdraw_joint(all, item);
        item->joint = joint;
        item->twist = twist;
        enrol_joint(all, item);
    }
    return status;
}

static uint32_t read_definition(const tn_joints *joints, tn_id id, tn_joint *out)
{
    const joint_slot *item = find_joint(&((const struct scene *)joints->self)->now, id);
    tn_joint joint = item ? item->joint : tn_joint_locking(0);
    joint.size = out->size < sizeof joint ? out->size : sizeof joint;
    memcpy(out, &joint, joint.size);
    return item != NULL;
}

static uint32_t read_state(const tn_joints *joints, tn_id id, tn_joint_state *state)
{
    const struct scene *scene = joints->self;
    const joint_slot *item = find_joint(&scene->now, id);
    const tn_pose origin = tn_pose_at(tn_vec(0, 0, 0));
    *state = (tn_joint_state){.name = "", .frames = {origin, origin}};
    if (!item) {
        return 0;
    }
    state->id = id;
    state->name = item->name;
    memcpy(state->bodies, item->joint.bodies, sizeof state->bodies);
    place_frames(&scene->now, &item->joint, state->frames);
    measure_joint(&item->joint, state->frames, item->twist, state->positions);
    const tn_solver_joints *solver = solver_of(scene);
    if (solver) {
        solver->read_load(solver, id, &state->load);
    }
    return 1;
}

static tn_id find(const tn_joints *joints, const char *name)
{
    return name ? find_named_joint(&((const struct scene *)joints->self)->now, name) : TN_ID_NONE;
}

static tn_id next(const tn_joints *joints, tn_id id)
{
    const population *all = &((const struct scene *)joints->self)->now;
    for (uint64_t slot = id ? tn_id_slot(id) + 1ull : 0; slot < all->joints.count; slot++) {
        if (all->joints.items[slot].is_used) {
            return all->joints.items[slot].id;
        }
    }
    return TN_ID_NONE;
}

static tn_id next_of(const tn_joints *joints, tn_id body, tn_id id)
{
    const population *all = &((const struct scene *)joints->self)->now;
    const object *owner = find_object(all, body);
    const joint_slot *item = find_joint(all, id);
    if (owner && id == TN_ID_NONE) {
        item = linked_joint(all, owner->first_joint);
    } else if (owner && item && (item->joint.bodies[0] == body || item->joint.bodies[1] == body)) {
        item = next_joint_of(all, item, body);
    } else {
        item = NULL;
    }
    return item ? item->id : TN_ID_NONE;
}

static const tn_id *broken(const tn_joints *joints, uint32_t *count)
{
    const struct scene *scene = joints->self;
    *count = scene->broken_joints.count;
    return scene->broken_joints.items;
}

tn_joints joints_table(struct scene *scene)
{
    return (tn_joints){sizeof(tn_joints), 0,          scene, add,  remove_by_id, redefine,
                       read_definition,   read_state, find,  next, next_of,      broken};
}

static tn_status break_joint(struct scene *scene, joint_slot *item, tn_error *error)
{
    tn_pose frames[2];
    place_frames(&scene->now, &item->joint, frames);
    tn_event event = tn_event_between(TN_EVENT_BROKE, item->joint.bodies[0], item->joint.bodies[1]);
    event.detail = "joint";
    event.text = item->name;
    event.point = frames[1].position;
    if (!ARRAY_RESERVE(scene->host, &scene->broken_joints, scene->broken_joints.count + 1)) {
        return tn_fail_memory(error);
    }
    const tn_status status = raise_event(scene, &event, error);
    if (status == TN_OK) {
        scene->broken_joints.items[scene->broken_joints.count++] = item->id;
        remove_joint(scene, item);
    }
    return status;
}

static tn_status watch_joint(struct scene *scene, joint_slot *item, tn_error *error)
{
    const population *all = &scene->now;
    const object *a = find_object(all, item->joint.bodies[0]);
    const object *b = find_object(all, item->joint.bodies[1]);
    if ((!a || a->moved_at != all->tick) && (!b || b->moved_at != all->tick)) {
        return TN_OK;
    }
    item->twist = twist_near(all, &item->joint, item->winding, item->twist);
    if (!item->can_break) {
        return TN_OK;
    }
    tn_joint_load load = {0};
    scene->solver_joints->read_load(scene->solver_joints, item->id, &load);
    return tn_length(load.force) > item->joint.break_force ||
                   tn_length(load.torque) > item->joint.break_torque
               ? break_joint(scene, item, error)
               : TN_OK;
}

tn_status watch_joints(struct scene *scene, tn_error *error)
{
    const population *all = &scene->now;
    tn_status status = TN_OK;
    for (uint32_t word = 0; word < all->watched_joints.count; word++) {
        for (uint32_t left = all->watched_joints.items[word]; left && status == TN_OK;
             left &= left - 1) {
            const uint32_t slot = 32 * word + (uint32_t)__builtin_ctz(left);
            status = watch_joint(scene, &all->joints.items[slot], error);
        }
    }
    return status;
}

static void take_from_solver(const struct scene *scene, uint32_t slot_count)
{
    for (uint32_t slot = slot_count; slot > 0; slot--) {
        const joint_slot *item = &scene->now.joints.items[slot - 1];
        if (item->is_used && item->id != scene->joint_left_out) {
            scene->solver_joints->remove(scene->solver_joints, item->id);
        }
    }
}

void take_joints_from_solver(const struct scene *scene)
{
    take_from_solver(scene, solver_of(scene) ? scene->now.joints.count : 0);
}

tn_status give_joints_to_solver(const struct scene *scene, tn_error *error)
{
    const population *all = &scene->now;
    const tn_solver_joints *solver = scene->solver_joints;
    for (uint32_t slot = 0; slot < all->joints.count; slot++) {
        const joint_slot *item = &all->joints.items[slot];
        if (!item->is_used) {
            continue;
        }
        const float twist = twist_near(all, &item->joint, item->winding, item->twist);
        const tn_status status = solver->add(solver, item->id, &item->joint, twist, error);
        if (status != TN_OK) {
            take_from_solver(scene, slot);
            tn_error_locate(error, (tn_place){.file = item->name[0] ? item->name : NULL});
            return status;
        }
    }
    return TN_OK;
}
