/* A solver moves dynamic bodies, and reports what moved and what touched. It answers no queries.
 *
 * Its caller is the scene, on one thread at a time. The scene has checked every argument and passes
 * only live ids. Of a world or a movable group, only what has TN_CONTENTS_SOLID collides.
 *
 * A TN_BODY_ACTOR is an obstacle without velocity that `place` moves every tick. Dynamic bodies
 * bounce off it and never get speed from its moving.
 *
 * Whatever changes a body or takes away what it rests on wakes it, and those that it touches, by
 * the next step. Nothing else wakes a sleeper: not an actor that passes by.
 *
 * A solver that also offers TN_STATE saves its own bodies and claims TN_CAN_EXACT_RESTORE. For one
 * that does not, the scene restores by removing and adding every body. */
#ifndef TENON_SOLVER_H
#define TENON_SOLVER_H

#include "bodies.h"

#define TN_SOLVER "tenon.solver/1"

#define TN_CAN_ROTATION "rotation"           /* bodies turn */
#define TN_CAN_CAPSULES "capsules"           /* dynamic ones; boxes and spheres are a given */
#define TN_CAN_CONVEX "convex"               /* dynamic ones */
#define TN_CAN_COMPOUND "compound"           /* dynamic bodies of several shapes */
#define TN_CAN_SLEEP "sleep"                 /* resting bodies stop costing time */
#define TN_CAN_CONTINUOUS "continuous"       /* fast bodies do not pass through thin walls */
#define TN_CAN_SEAMLESS "seamless"           /* seams between flush pieces are not felt */
#define TN_CAN_THREADS "threads"             /* uses tn_host.run_jobs */
#define TN_CAN_NATIVE_UNITS "native-units"   /* converts no lengths during a tick */
#define TN_CAN_EXACT_RESTORE "exact-restore" /* continues bit for bit from a saved state */
/* Since ABI 1.1. Without the first two, even a fixed body cannot have such a shape. */
#define TN_CAN_CYLINDERS "cylinders"
#define TN_CAN_MESHES "meshes"                 /* on bodies that are not dynamic */
#define TN_CAN_DYNAMIC_MESHES "dynamic-meshes" /* on those too */
/* Of tn_body.surfaces and tn_step_request.surfaces: friction and bounciness, and the other two. */
#define TN_CAN_SURFACES "surfaces"
#define TN_CAN_ROLLING_RESISTANCE "rolling-resistance"
#define TN_CAN_SURFACE_VELOCITY "surface-velocity"
#define TN_CAN_AXIS_LOCKS "axis-locks" /* TN_BODY_LOCKS */
#define TN_CAN_ONE_WAY "one-way"       /* TN_BODY_ONE_WAY */
#define TN_CAN_LOADS "loads"           /* tn_step_request.loads; others are given forces instead */
#define TN_CAN_HEIGHT_FIELDS "height-fields" /* those that a world lists */
#define TN_CAN_FAR "far" /* its dynamic bodies work out to 120 km, and not only to 6 km */

/* What a body gets for the numbers that it leaves unset. */
typedef struct tn_body_defaults {
    float mass; /* or unset, to take it from the density */
    float density;
    float friction;
    float bounciness;
    float ground_drag;
    uint32_t reserved;
} tn_body_defaults;

typedef struct tn_step_request {
    uint32_t size;
    float dt;
    tn_vec3 gravity;      /* the scene wakes every body when it changes this */
    float world_friction; /* a world's bounciness is 0 */
    uint32_t sleep;       /* whether bodies may fall asleep */
    /* Since ABI 1.1. Whether `surfaces` has changed in a way that bodies at rest should feel. */
    uint32_t surfaces_changed;
    /* NULL, or for each world in the order added, NULL or a surface for each of its materials. They
     * hold for its groups too. What is unset on the level is `world_friction`, or 0. */
    const tn_surface *const *surfaces;
    const tn_load *loads; /* on dynamic bodies, for this step; at most one on each */
    uint32_t load_count;
    uint32_t reserved;
} tn_step_request;

/* A dynamic body after a step in which it was awake. */
typedef struct tn_motion {
    tn_id id;
    tn_pose pose;
    tn_vec3 velocity;
    tn_vec3 spin;
    uint32_t asleep; /* it has just fallen asleep, and is not reported again until it wakes */
} tn_motion;

#define TN_TOUCH_BEGAN 0u
#define TN_TOUCH_TURNED 1u /* its normal is over ten degrees from the one last reported */
#define TN_TOUCH_ENDED 2u  /* only a, b and part count */

/* A change in what touches what. Bodies touch when they press on each other or rest within the
 * solver's slop, not when they are merely near. Falling asleep ends no touch, and removing a body
 * ends its touches without a report. The scene makes events of these. */
typedef struct tn_touch {
    tn_id a;       /* a dynamic body */
    tn_id b;       /* any body, or TN_ID_WORLD; a pair keeps its order while it touches */
    uint64_t part; /* any number that tells apart the pair's touches, such as a piece's index */
    tn_vec3 point;
    tn_vec3 normal; /* out of b */
    float speed;    /* at which they were closing, before the solver stopped them */
    uint32_t change;
} tn_touch;

/* The arrays are the solver's, valid until its next step or restore. With TN_CAN_EQUAL_BITS their
 * order does not depend on the threads. */
typedef struct tn_step_report {
    const tn_motion *motions;
    const tn_touch *touches;
    uint32_t motion_count;
    uint32_t touch_count;
} tn_step_report;

typedef struct tn_solver tn_solver;
struct tn_solver {
    uint32_t size;
    uint32_t substeps; /* how often a step adds gravity and then moves; 0 means once */
    void *self;
    tn_body_defaults defaults;

    /* A world stays loaded until it is removed, so its geometry need not be copied. Bodies that
     * use its groups are removed first. Touches with a removed world end in the next step. */
    tn_status (*add_world)(const tn_solver *solver, const tn_world *world, tn_error *error);
    void (*remove_world)(const tn_solver *solver, const tn_world *world);

    /* A body starts awake. */
    tn_status (*add)(const tn_solver *solver, tn_id id, const tn_body *body, tn_error *error);
    void (*remove)(const tn_solver *solver, tn_id id);

    /* Gives a body a whole new definition, kind, shapes, pose and velocity included. Its touches
     * carry on or end in the next step, and it still ignores what it ignored. */
    tn_status (*redefine)(const tn_solver *solver, tn_id id, const tn_body *body, tn_error *error);

    /* Teleports a body of any kind. A dynamic one keeps its velocity. */
    void (*place)(const tn_solver *solver, tn_id id, tn_pose pose);

    /* Has a kinematic body travel to a pose during the next step. Without a target it rests. */
    void (*set_target)(const tn_solver *solver, tn_id id, tn_pose pose);

    /* These three take dynamic bodies and wake them. Forces add up, act on the centre of mass and
     * last for the next step. */
    void (*set_velocity)(const tn_solver *solver, tn_id id, tn_vec3 velocity, tn_vec3 spin);
    void (*add_force)(const tn_solver *solver, tn_id id, tn_vec3 force, tn_vec3 torque);
    void (*wake)(const tn_solver *solver, tn_id id);

    /* Has two bodies pass through each other, or collide again, until one is removed. It wakes
     * them only if they touch. */
    tn_status (*ignore)(const tn_solver *solver, tn_id a, tn_id b, uint32_t ignored,
                        tn_error *error);

    /* Fails only for want of memory, or with TN_BAD_INPUT where so many bodies lie on one spot that
     * their pairs would exhaust it. */
    tn_status (*step)(const tn_solver *solver, const tn_step_request *request,
                      tn_step_report *report, tn_error *error);

    /* Since ABI 1.1; may be NULL. A solver's part of a snapshot is only a cache, so a solver may
     * accept one that is of an older version or at odds with the scene's, and commit it by removing
     * every body. This tells whether its last commit did so, and the scene then adds the bodies
     * again. */
    uint32_t (*dropped_state)(const tn_solver *solver);
};

#endif
