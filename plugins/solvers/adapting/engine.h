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
#define NO_SOURCE UINT32_MAX /* stands for a body as a whole; outline.h says what a source is */
#define MOST_CONTACT_POINTS 4u
#define ROTATION_LOCKS (TN_BODY_LOCK_RX | TN_BODY_LOCK_RY | TN_BODY_LOCK_RZ)

struct adapter;
struct engine;
struct engine_body;

typedef struct body_recipe {
    /* Read its shapes from the outline. Only a dynamic body has a velocity, or a centre of mass
     * away from its origin. An actor is a fixed body that is placed often. With
     * TN_BODY_LOCK_ROTATION come all the ROTATION_LOCKS, and the other way round. */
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
    bool has_surfaces; /* else each body's one friction and bounciness say it all */
    bool has_one_way;
    bool has_loads;
    /* The bodies whose contacts are wanted, as a flag for each index and as a list. */
    const bool *stirred;
    const uint32_t *stirred_list;
    uint32_t stirred_count;
} step_order;

typedef struct contact_sides {
    uint32_t bodies[2];
    uint32_t sources[2];
    tn_vec3 normal; /* out of the second */
} contact_sides;

/* Two bodies that are close, as they stood when the step began. */
typedef struct engine_contact {
    contact_sides sides;
    uint32_t point_count;
    tn_vec3 arms[MOST_CONTACT_POINTS]; /* from the first body's centre of mass; the level's is 0 */
    float gaps[MOST_CONTACT_POINTS];   /* negative where they overlap */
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
/* The answers of adapter_surface have changed for this body, and may vary over it or not. False
 * when memory runs out. */
bool engine_resurface(struct engine *engine, struct engine_body *body, uint32_t index, bool varies);
/* The answers of adapter_may_collide have changed for this body. */
void engine_refilter(struct engine *engine, struct engine_body *body);

/* For a dynamic body that is awake, or a kinematic one, which is to rest when both are zero. A
 * kinematic body is placed at its target after the step, so the engine need not move it. */
void engine_set_velocity(struct engine *engine, struct engine_body *body, tn_vec3 velocity,
                         tn_vec3 spin);
void engine_add_force(struct engine *engine, struct engine_body *body, tn_vec3 force,
                      tn_vec3 torque);
/* Adds to a body's mass, and to its inertia about every axis, until engine_unload. Gravity pulls on
 * the sum. It leaves a sleeper as it is, and returns false. */
bool engine_load(struct engine *engine, struct engine_body *body, float mass, float inertia);
void engine_unload(struct engine *engine, struct engine_body *body);
/* Gives a dynamic body one inertia about every axis, in place of one that was so already. */
void engine_set_inertia(struct engine *engine, struct engine_body *body, float inertia);
void engine_wake(struct engine *engine, struct engine_body *body);
/* May wait for the next step. */
void engine_wake_within(struct engine *engine, tn_bounds bounds);

/* Runs in the pool. Offers the adapter each contact of a stirred body, and for any
 * other that it likes. Returns false when memory runs out. */
bool engine_step(struct engine *engine, const step_order *order);
/* Calls adapter_take_motion once for each dynamic body that was awake in that step. */
void engine_report_motions(struct engine *engine);

/* Between steps: calls adapter_take_force for each point at which a body bears on another. NULL for
 * an engine that does not tell. */
extern void (*const engine_report_forces)(struct engine *engine, uint32_t index);

/* The adapter's side. */

/* NULL for the level and for a body that has been removed. */
struct engine_body *adapter_handle(const struct adapter *adapter, uint32_t index);

/* These work from any thread. */
bool adapter_may_collide(const struct adapter *adapter, uint32_t a, uint32_t b);
/* Where the body was when the step began. */
tn_pose adapter_pose(const struct adapter *adapter, uint32_t index);
/* With nothing unset. The normal points out of the body; it and the velocity are in its axes. */
tn_surface adapter_surface(const struct adapter *adapter, uint32_t index, uint32_t source,
                           tn_vec3 normal);
/* Both sides' together. The velocity is the first body's on the second when neither slips. */
tn_surface adapter_surface_between(const struct adapter *adapter, const contact_sides *sides);
bool adapter_is_loaded(const struct adapter *adapter, uint32_t index);
bool adapter_is_one_way(const struct adapter *adapter, uint32_t index);
/* Whether a one-way platform keeps a contact, whose normal points out of it. */
bool adapter_platform_holds(const struct adapter *adapter, uint32_t platform_index, uint32_t index,
                            tn_vec3 normal, float gap);

/* Any thread, but one at a time for a pair. The first is told of a contact's normal, out of b, and
 * its least gap. It says whether the second needs the rest, which is seldom. */
bool adapter_wants_contact(struct adapter *adapter, uint32_t a, uint32_t b, tn_vec3 normal,
                           float gap);
void adapter_take_contact(struct adapter *adapter, const engine_contact *contact);

/* The impulse of the last step on the first body, at an arm from its centre of mass. */
void adapter_take_force(struct adapter *adapter, const contact_sides *sides, tn_vec3 arm,
                        tn_vec3 impulse);
/* Passes over bodies that are not dynamic. It may place the body and set its velocity. */
void adapter_take_motion(struct adapter *adapter, uint32_t index, const engine_motion *motion);

#ifdef __cplusplus
}
#endif

#endif
