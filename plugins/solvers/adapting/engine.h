/* What an adapter writes, in C or C++: the few calls that differ from one engine to the next. The
 * rest of this folder makes a tn_solver of them.
 *
 * Everything here is in metres. A body is known by a small index, and all worlds share index 0. */
#ifndef ADAPTING_ENGINE_H
#define ADAPTING_ENGINE_H

#include <stdbool.h>
#include <tenon/host.h>
#include <tenon/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "outline.h"
#include "task_pool.h"

#define LEVEL_INDEX 0u

struct adapter;
struct engine;
struct engine_body;

typedef struct body_recipe {
    /* Read its shapes from the outline. Only a dynamic body has a velocity, or a centre of mass
     * away from its origin. An actor is a fixed body that is placed often. */
    tn_body body;
    struct outline *outline;
    uint32_t index;
    bool is_filtered;  /* else it collides with every body that is not filtered either */
    bool repeats_last; /* it has the shapes, centre and inertia of the body that was added last */
} body_recipe;

typedef struct step_order {
    float dt;
    tn_vec3 gravity;
    bool sleep;
    /* The bodies whose contacts are wanted, as a flag for each index and as a list. */
    const bool *stirred;
    const uint32_t *stirred_list;
    uint32_t stirred_count;
} step_order;

/* Two bodies that are close, as they stood when the step began. */
typedef struct engine_contact {
    uint32_t a, b;
    tn_vec3 arm;    /* from a's centre of mass to where they are nearest */
    tn_vec3 normal; /* out of b */
    float gap;      /* negative where they overlap */
} engine_contact;

typedef struct engine_motion {
    tn_pose pose;
    tn_vec3 velocity;
    tn_vec3 spin;
    bool asleep;
} engine_motion;

/* The engine's side. */

/* As in tn_solver. */
extern const uint32_t engine_substeps;

tn_status engine_open(const tn_host *host, struct adapter *adapter, struct task_pool *pool,
                      struct engine **opened, tn_error *error);
/* Called before the bodies are removed for the last time, where that can be made quicker. */
void engine_wind_down(struct engine *engine);
void engine_close(struct engine *engine);

/* A dynamic body starts awake. While a body is being redefined, two have its index. */
tn_status engine_add(struct engine *engine, const body_recipe *recipe, struct engine_body **added,
                     tn_error *error);
void engine_remove(struct engine *engine, struct engine_body *body);

/* None of these three need wake anything. */
void engine_place(struct engine *engine, struct engine_body *body, tn_pose pose);
void engine_set_friction(struct engine *engine, struct engine_body *body, float friction);
/* The answers of adapter_may_collide have changed for this body. */
void engine_refilter(struct engine *engine, struct engine_body *body);

/* For a dynamic body that is awake, or a kinematic one, which is to rest when both are zero. A
 * kinematic body is placed at its target after the step, so the engine need not move it. */
void engine_set_velocity(struct engine *engine, struct engine_body *body, tn_vec3 velocity,
                         tn_vec3 spin);
void engine_add_force(struct engine *engine, struct engine_body *body, tn_vec3 force,
                      tn_vec3 torque);
void engine_wake(struct engine *engine, struct engine_body *body);
/* May wait for the next step. */
void engine_wake_within(struct engine *engine, tn_bounds bounds);

/* Runs in the pool. Calls adapter_take_contact for each contact of a stirred body, and for any
 * other that it likes. Returns false when memory runs out. */
bool engine_step(struct engine *engine, const step_order *order);
/* Calls adapter_take_motion once for each dynamic body that was awake in that step. */
void engine_report_motions(struct engine *engine);

/* The adapter's side. */

/* NULL for the level and for a body that has been removed. */
struct engine_body *adapter_handle(const struct adapter *adapter, uint32_t index);
/* Any thread. */
bool adapter_may_collide(const struct adapter *adapter, uint32_t a, uint32_t b);
/* Any thread, but one at a time for a pair. */
void adapter_take_contact(struct adapter *adapter, const engine_contact *contact);
/* Passes over bodies that are not dynamic. It may place the body and set its velocity. */
void adapter_take_motion(struct adapter *adapter, uint32_t index, const engine_motion *motion);

#ifdef __cplusplus
}
#endif

#endif
