#include "tick.h"

#include "actors/turns.h"
#include "events/event_list.h"
#include "events/sensors.h"
#include "events/touches.h"
#include "forces/knockback.h"
#include "forces/loads.h"
#include "ini/joint_section.h"
#include "joints/joints.h"
#include "materials/materials.h"
#include "objects/lifecycle.h"
#include "objects/refusals.h"
#include "objects/slots.h"
#include "objects/stirring.h"
#include "space/placement.h"

static tn_status begin_tick(struct scene *scene, uint64_t leaving, tn_error *error)
{
    population *all = &scene->now;
    all->tick = leaving + 1;
    for (uint32_t i = 0; i < all->actors.count; i++) {
        actor *character = all->objects.items[all->actors.items[i]].actor;
        character->previous_yaw = character->command.yaw;
    }
    return scene->solver_is_behind ? fill_solver(scene, error) : TN_OK;
}

static tn_status move_kinematic(struct scene *scene, object *item, tn_error *error)
{
    const bool turns = tn_dot(item->spin, item->spin) > 0;
    if (!turns && tn_dot(item->velocity, item->velocity) == 0) {
        return TN_OK;
    }
    const float dt = scene->host->dt;
    tn_pose pose = {tn_add_scaled(item->pose.position, item->velocity, dt), item->pose.rotation};
    if (turns) {
        pose.rotation = tn_quat_normalize(
            tn_quat_multiply(tn_quat_from_turn(tn_scale(item->spin, dt)), pose.rotation));
    }
    stir_liquid(scene, item);
    move_object(&scene->now, item, pose);
    if (!kind_in_range(scene, item->kind, pose.position) || !pose_is_finite(pose)) {
        return hold_at_edge(scene, item, error);
    }
    stir_liquid(scene, item);
    if (scene->solver) {
        scene->solver->set_target(scene->solver, item->id, pose);
    }
    return TN_OK;
}

static tn_status move_kinematics(struct scene *scene, tn_error *error)
{
    const population *all = &scene->now;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < all->kinematics.count && status == TN_OK; i++) {
        status = move_kinematic(scene, &all->objects.items[all->kinematics.items[i]], error);
    }
    return status;
}

static tn_status take_motions(struct scene *scene, const tn_step_report *report, tn_error *error)
{
    population *all = &scene->now;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < report->motion_count && status == TN_OK; i++) {
        const tn_motion *motion = &report->motions[i];
        object *item = find_object(all, motion->id);
        if (!item || item->kind != TN_BODY_DYNAMIC) {
            continue;
        }
        move_object(all, item, motion->pose);
        item->velocity = motion->velocity;
        item->spin = motion->spin;
        item->flags = motion->asleep ? TN_OBJECT_ASLEEP : 0;
        if (!kind_in_range(scene, item->kind, motion->pose.position)) {
            status = hold_at_edge(scene, item, error);
        }
    }
    return status;
}

static tn_status step_solver(struct scene *scene, tn_error *error)
{
    tn_step_request request = {.size = sizeof request,
                               .dt = scene->host->dt,
                               .gravity = scene->now.gravity,
                               .world_friction = scene->world_friction,
                               .sleep = scene->sleep};
    scene->report = (tn_step_report){0};
    if (!scene->solver) {
        return TN_OK;
    }
    tn_status status = scene->solver_is_behind ? fill_solver(scene, error) : TN_OK;
    if (status != TN_OK) {
        return status;
    }
    if (!offer_level_surfaces(scene, &request) || !offer_loads(scene, &request)) {
        return tn_fail_memory(error);
    }
    status = scene->solver->step(scene->solver, &request, &scene->report, error);
    age_loads(&scene->now);
    scene->now.surfaces_changed &= status != TN_OK;
    return status == TN_OK ? take_motions(scene, &scene->report, error) : status;
}

static tn_status raise_events(struct scene *scene, tn_error *error)
{
    const uint32_t first_impact = scene->impacts.count;
    tn_status status =
        take_solver_touches(scene, scene->report.touches, scene->report.touch_count, error);
    knock_actors_back(scene, first_impact);
    status = status == TN_OK ? watch_joints(scene, error) : status;
    return status == TN_OK ? update_sensors(scene, error) : status;
}

static tn_status tick(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    struct scene *scene = system->self;
    tn_status status = TN_OK;
    scene->is_moving_objects = tick->phase & (TN_PHASE_ACTORS | TN_PHASE_SOLVER);
    switch (tick->phase) {
    case TN_PHASE_LOADED:
        return add_waiting_joints(scene, error);
    case TN_PHASE_FRAME:
        clear_events(scene);
        time_loads(&scene->now, tick->frame_start, tick->frame_end);
        scene->in_frame = true;
        return TN_OK;
    case TN_PHASE_FRAME_END:
        scene->in_frame = false;
        return TN_OK;
    case TN_PHASE_INPUT:
        return begin_tick(scene, tick->number, error);
    case TN_PHASE_ACTORS:
        status = move_kinematics(scene, error);
        return status == TN_OK ? move_actors(scene, error) : status;
    case TN_PHASE_SOLVER:
        status = step_solver(scene, error);
        return status == TN_OK ? carry_riders(scene, error) : status;
    default:
        return raise_events(scene, error);
    }
}

tn_system system_table(struct scene *scene)
{
    return (tn_system){.size = sizeof(tn_system),
                       .phases = TN_PHASE_LOADED | TN_PHASE_FRAME | TN_PHASE_INPUT |
                                 TN_PHASE_ACTORS | TN_PHASE_SOLVER | TN_PHASE_EVENTS |
                                 TN_PHASE_FRAME_END,
                       .self = scene,
                       .tick = tick};
}
