#include "step.h"

#include "bodies.h"
#include "heaps.h"
#include "impacts.h"
#include "joint_drives.h"
#include "mobility.h"
#include "rolling.h"
#include "surfaces.h"
#include "waking.h"

/* A body is stirred while a point of it has this many metres a second, and once a point has crept
 * this many metres. All creeping is noticed in the same one step of several, since an engine may
 * pay for every contact in a step in which any is wanted. */
static const float STIRRING_SPEED = 0.03f;
static const float STIRRING_DISTANCE = 0.002f;
#define STEPS_PER_CREEP 8u

/* In metres a second. Engines stop what is slower than some centimetres a second, and a load wakes
 * nothing, so a raft would stand still in a slow current. */
static const float DRIFTING_SPEED = 0.002f;

static void take_settings(struct adapter *adapter, const tn_step_request *request)
{
    adapter->dt = request->dt;
    adapter->gravity = tn_scale(request->gravity, adapter->unit);
    for (uint32_t i = 0; !request->sleep && adapter->sleeper_count > 0; i++) {
        if (adapter->proxies.items[i].asleep) {
            wake_body(adapter, i);
        }
    }
}

/* Gives each kinematic body the velocity that takes it to its target, or stops it. */
static void drive_kinematics(struct adapter *adapter)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < adapter->driven.count; i++) {
        const uint32_t index = adapter->driven.items[i];
        proxy *body = &adapter->proxies.items[index];
        if (body->kind == TN_BODY_KINEMATIC) {
            body->velocity = body->spin = tn_vec(0, 0, 0);
            if (body->has_target) {
                const tn_quat turn =
                    tn_quat_multiply(body->target.rotation, tn_quat_invert(body->pose.rotation));
                const tn_vec3 travel = tn_sub(body->target.position, body->pose.position);
                body->velocity = tn_scale(travel, 1 / adapter->dt);
                body->spin = tn_scale(tn_quat_to_turn(turn), 1 / adapter->dt);
            }
            engine_set_velocity(adapter->engine, body->handle, body->velocity, body->spin);
            disturb(adapter, index);
        }
        body->driven = body->has_target;
        adapter->driven.items[kept] = index;
        kept += body->driven;
    }
    adapter->driven.count = kept;
}

/* Exactly at their targets, so that the engine's rounding does not add up. */
static void land_kinematics(struct adapter *adapter)
{
    for (uint32_t i = 0; i < adapter->driven.count; i++) {
        proxy *body = &adapter->proxies.items[adapter->driven.items[i]];
        body->pose = body->target;
        body->has_target = false;
        engine_place(adapter->engine, body->handle, body->pose);
    }
}

/* False when memory runs out. */
static bool resurface_stirred(struct adapter *adapter)
{
    bool fits = true;
    for (uint32_t i = 0; i < adapter->stirred_list.count && fits && adapter->has_surfaces; i++) {
        fits = resurface_body(adapter, adapter->stirred_list.items[i]);
    }
    return fits;
}

static void prepare_stirred(struct adapter *adapter)
{
    const tn_vec3 none = {0, 0, 0};
    for (uint32_t i = 0; i < adapter->stirred_list.count; i++) {
        proxy *body = &adapter->proxies.items[adapter->stirred_list.items[i]];
        body->stirred_pose = body->pose;
        if (body->filter_stale) {
            body->filter_stale = false;
            engine_refilter(adapter->engine, body->handle);
        }
        if (!tn_vec_equal(body->force, none) || !tn_vec_equal(body->torque, none)) {
            if (body->kind == TN_BODY_DYNAMIC) {
                engine_add_force(adapter->engine, body->handle, body->force, body->torque);
            }
            body->force = body->torque = none;
        }
    }
}

/* The engine's gravity would pull on a load's mass, so the force takes that back. */
static void put_on_loads(struct adapter *adapter, const tn_step_request *request)
{
    const float unit = adapter->unit;
    for (uint32_t i = 0; i < request->load_count; i++) {
        const tn_load *load = &request->loads[i];
        proxy *body = &adapter->proxies.items[index_of(load->body)];
        body->is_loaded =
            engine_load(adapter->engine, body->handle, load->mass, load->inertia * unit * unit);
        if (body->is_loaded) {
            const tn_vec3 force =
                tn_add_scaled(load->force, request->gravity, -load->mass * body->gravity_scale);
            engine_add_force(adapter->engine, body->handle, tn_scale(force, unit),
                             tn_scale(allowed_spin(body->flags, load->torque), unit * unit));
        }
        /* What a load weighs down may creep on the ground in an engine, until it sleeps. */
        body->is_adrift = body->is_loaded && body->running_motors == 0 &&
                          tn_dot(load->force, request->gravity) <= 0 &&
                          tn_length(body->velocity) > DRIFTING_SPEED;
        if (body->is_adrift) {
            engine_allow_sleep(adapter->engine, body->handle, false);
        }
    }
}

bool adapter_is_loaded(const struct adapter *adapter, uint32_t index)
{
    return adapter->proxies.items[index].is_loaded;
}

static void take_off_loads(struct adapter *adapter, const tn_step_request *request)
{
    for (uint32_t i = 0; i < request->load_count; i++) {
        proxy *body = &adapter->proxies.items[index_of(request->loads[i].body)];
        if (body->is_loaded) {
            body->is_loaded = false;
            engine_unload(adapter->engine, body->handle);
        }
        if (body->is_adrift) {
            body->is_adrift = false;
            engine_allow_sleep(adapter->engine, body->handle, true);
        }
    }
}

static void calm_stirred(struct adapter *adapter)
{
    while (adapter->stirred_list.count > 0) {
        adapter->stirred.items[adapter->stirred_list.items[--adapter->stirred_list.count]] = false;
    }
}

static bool is_moving(const proxy *body, float speed_squared)
{
    return speed_squared + tn_dot(body->spin, body->spin) * body->reach * body->reach >
           STIRRING_SPEED * STIRRING_SPEED;
}

static bool has_crept(const proxy *body)
{
    const tn_vec3 shift = tn_sub(body->pose.position, body->stirred_pose.position);
    const tn_quat p = body->pose.rotation, q = body->stirred_pose.rotation;
    /* Two close quaternions are apart by half the angle between them. */
    const tn_vec3 apart = tn_vec(p.x - q.x, p.y - q.y, p.z - q.z);
    const float angle_squared = 4 * (tn_dot(apart, apart) + (p.w - q.w) * (p.w - q.w));
    return tn_dot(shift, shift) + angle_squared * body->reach * body->reach >
           STIRRING_DISTANCE * STIRRING_DISTANCE;
}

/* For engines without a speed limit of each body's own: takes back the travel that was too much. */
static void hold_back(struct adapter *adapter, proxy *body, tn_pose before)
{
    const tn_vec3 travel = tn_sub(centre_of_mass(body), tn_pose_apply(before, body->centre));
    const tn_vec3 excess = tn_sub(travel, tn_limit(travel, body->max_speed * adapter->dt));
    body->pose.position = tn_sub(body->pose.position, excess);
    body->velocity = tn_limit(body->velocity, body->max_speed);
    engine_place(adapter->engine, body->handle, body->pose);
    engine_set_velocity(adapter->engine, body->handle, body->velocity, body->spin);
}

void adapter_take_motion(struct adapter *adapter, uint32_t index, const engine_motion *motion)
{
    proxy *body = &adapter->proxies.items[index];
    if (body->kind != TN_BODY_DYNAMIC) {
        return;
    }
    const tn_pose before = body->pose;
    const tn_vec3 last_velocity = body->velocity, last_spin = body->spin;
    const float speed_squared = tn_dot(motion->velocity, motion->velocity);
    body->pose = motion->pose;
    body->velocity = motion->velocity;
    body->spin = motion->spin;
    set_asleep(adapter, body, motion->asleep);
    if (body->flags & TN_BODY_LOCKS) {
        body->velocity = allowed_velocity(body->flags, body->velocity);
        body->spin = allowed_spin(body->flags, body->spin);
    }
    if (motion->asleep && adapter->has_belts && is_on_a_belt(adapter, index)) {
        /* The engine has stopped it for being slow. */
        wake_body(adapter, index);
        body->velocity = last_velocity;
        body->spin = last_spin;
        engine_set_velocity(adapter->engine, body->handle, body->velocity, body->spin);
    } else if (motion->asleep) {
        body->velocity = body->spin = tn_vec(0, 0, 0);
    } else {
        if (speed_squared > body->max_speed * body->max_speed) {
            hold_back(adapter, body, before);
        }
        if (is_moving(body, speed_squared) ||
            (adapter->touches.step % STEPS_PER_CREEP == 0 && has_crept(body))) {
            stir(adapter, index);
        }
    }
    const float metre = adapter->host->metre;
    adapter->motions.items[adapter->motions.count++] =
        (tn_motion){body->id, pose_scaled(body->pose, metre), tn_scale(body->velocity, metre),
                    body->spin, body->asleep};
}

typedef struct engine_run {
    struct engine *engine;
    step_order order;
    bool had_memory;
} engine_run;

static void run_engine(void *context)
{
    engine_run *run = context;
    run->had_memory = engine_step(run->engine, &run->order);
}

tn_status step(const tn_solver *solver, const tn_step_request *given, tn_step_report *report,
               tn_error *error)
{
    tn_step_request whole;
    tn_widen(&whole, sizeof whole, given);
    const tn_step_request *request = &whole;
    struct adapter *adapter = solver->self;
    *report = (tn_step_report){0};
    const tn_status status = check_heaps(adapter, error);
    if (status != TN_OK) {
        return status;
    }
    wake_near_new_worlds(adapter);
    if (!take_level_surfaces(adapter, request) || !resurface_stirred(adapter)) {
        return tn_fail_memory(error);
    }
    take_settings(adapter, request);
    if (adapter->resists_rolling) {
        resist_rolling(adapter);
    }
    drive_kinematics(adapter);
    prepare_stirred(adapter);
    steer_joints(adapter);
    put_on_loads(adapter, request);
    adapter->step_count++;

    engine_run run = {.engine = adapter->engine,
                      .order = {.dt = request->dt,
                                .gravity = adapter->gravity,
                                .sleep = request->sleep,
                                .has_surfaces = adapter->has_surfaces,
                                .has_one_way = adapter->has_one_way,
                                .has_loads = request->load_count > 0,
                                .stirred = adapter->stirred.items,
                                .stirred_list = adapter->stirred_list.items,
                                .stirred_count = adapter->stirred_list.count}};
    touches_begin_step(adapter);
    task_pool_run(adapter->pool, run_engine, &run,
                  adapter->sleeper_count == adapter->dynamic_count);
    take_off_loads(adapter, request);
    const bool had_memory = run.had_memory && touches_end_step(adapter);

    /* After a failure the same bodies are looked at again, so no change of touch is lost. */
    if (had_memory) {
        calm_stirred(adapter);
    }
    adapter->motions.count = 0;
    engine_report_motions(adapter->engine);
    if (had_memory) {
        list_impacts(adapter);
    }
    land_kinematics(adapter);
    *report = (tn_step_report){adapter->motions.items, adapter->touches.changes.items,
                               adapter->motions.count, adapter->touches.changes.count};
    return had_memory ? TN_OK : tn_fail_memory(error);
}
