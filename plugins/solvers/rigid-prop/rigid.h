/* An instance of the solver, and the stages of its step. step.c tells them in order. */
#ifndef RIGID_RIGID_H
#define RIGID_RIGID_H

#include <tenon/origin.h>
#include <tenon/solver_contacts.h>
#include <tenon/solver_joints.h>
#include <tenon/state.h>

#include "broad/prop_tree.h"
#include "collide/parts.h"
#include "solve/ballast.h"
#include "solve/kernels.h"
#include "store/joints.h"
#include "store/pairs.h"
#include "store/shapes.h"
#include "swing.h"
#include "tuning.h"

#define MOST_JOBS 32u

typedef struct rigid_settings {
    int32_t substeps;
} rigid_settings;

/* How far a body is predicted to move in this step, and after solving how far it did. */
typedef struct body_travel {
    tn_vec3 shift;
    float swing; /* how far turning advances its surface, at most */
} body_travel;

/* The visible part of its predicted turn, up to a radian. A row for the wide kernels. */
typedef struct body_turn {
    tn_vec3 turn;
    float unused;
} body_turn;

/* Two rows for the wide kernels. */
typedef struct contact_drag {
    tn_vec3 belt;      /* the first body's velocity against the second's, when they grip */
    float rolling_arm; /* the most torque against rolling, over the normal force */
    float torques[4];  /* the first two are as in contact_extra */
} contact_drag;

/* How hard a contact that has something to report was struck. */
typedef struct contact_blow {
    uint64_t step; /* in which */
    float impulse;
    float speed; /* of a new hit within a touch, or 0 */
} contact_blow;

/* What a load has changed of a body for one step. */
typedef struct unloaded_body {
    tn_vec3 force, torque, inertia_factor;
    float inverse_mass, gravity_scale;
} unloaded_body;

typedef ARRAY(uint8_t) byte_list;

/* What one job works with, on cache lines of its own. */
typedef struct job_memory {
    _Alignas(TN_ALIGNMENT) ARRAY(pair_key) found;
    uint64_t node_visits;
    part_scratch scratch;
    byte_list workspace;
    bool failed;  /* for want of memory */
    bool starved; /* for want of room in the pool of contacts */
} job_memory;

/* A list that jobs fill side by side, each from the start of its own span. */
typedef struct parted_list {
    uint32_t *items;
    uint32_t count, capacity;
    index_span parts[MOST_JOBS];
} parted_list;

typedef struct rigid_solver {
    tn_solver solver;
    tn_solver_joints joints;
    tn_solver_contacts contacts;
    tn_solver_origin origin;
    tn_state state;
    const tn_host *host;
    const kernel_table *kernels;
    rigid_settings settings;
    rigid_tuning tuning;
    world_list worlds;
    ARRAY(part_set) levels; /* the solid part of each one's group 0 */
    shape_library library;
    rigid_store store;
    rigid_store checked; /* between `check` and `commit`: a snapshot, or a checkpoint's colliders */
    bool dropped_state;
    bool drops_state; /* the chunk that was last checked */
    prop_tree props;

    /* The rest means nothing between steps, and is kept only for its memory. */
    tn_step_request request;
    float margin;                        /* the tuning's, or more where a tick's fall is longer */
    index_list awake, driven, searching; /* the store's sets, listed */
    bool some_sleep;                     /* or did when the step began */
    uint32_t crowded_body;               /* one among too many pairs, or LEVEL */
    index_list active;
    parted_list fresh; /* the active pairs with new manifolds; later, those with news to report */
    parted_list close; /* those that may have points */
    ARRAY(contact_plane) seams; /* for each fresh pair: a plane that hides it, or zeros */
    byte_list ground_counts;    /* by body, up to two; or empty */
    atomic_uint contact_claims;
    bits outgrown; /* bodies that search only because their fat bounds are new, */
    ARRAY(tn_bounds) outgrown_bounds; /* and by body, their old ones */
    byte_list fits;                   /* how each awake body fits its fat bounds */
    byte_list deflected;              /* whether it went far from where it was predicted to */
    index_list waking;                /* has room for every body */
    ARRAY(body_travel) travels;       /* by body; zero for one that does not move */
    ARRAY(body_turn) turns;           /* by body; only for one whose travel has a swing */
    ARRAY(tn_quat) old_rotations;     /* by body; of one that is awake, once it has moved */
    solve_plan plan;
    joint_plan joint_plan;
    ballast_plan ballast;
    ARRAY(tn_motion) motions;
    ARRAY(tn_touch) touches;
    ARRAY(tn_touch_detail) impacts;
    ARRAY(contact_blow) blows; /* by contact, like the next */
    ARRAY(contact_drag) drags;
    bool has_drags;
    uint64_t step_count;
    ARRAY(unloaded_body) unloaded; /* for each of the request's loads */
    job_memory jobs[MOST_JOBS];
} rigid_solver;

/* The most by which a pair's surfaces travel against each other. */
static inline float relative_travel(const rigid_solver *rigid, const body_pair *pair)
{
    const body_travel *a = &rigid->travels.items[pair->key.bodies[0]];
    const body_travel *b = &rigid->travels.items[pair->key.bodies[1]];
    return tn_length(tn_sub(a->shift, b->shift)) + a->swing + b->swing;
}

/* Whether the turning of one dynamic body is a motion of the ground to another: it is far larger,
 * or it is larger and on a fixed axle, while the other is loose. */
static inline bool is_ground_to(const rigid_store *store, uint32_t large, uint32_t small)
{
    const float reach = store->bodies.items[large].outline.reach;
    const float other = store->bodies.items[small].outline.reach;
    if (reach > GROUND_REACHES * other) {
        return true;
    }
    const uint32_t axle = reach > other ? first_joint(store, large) : NONE;
    return axle != NONE && store->joints.items[axle].layout.traits & JOINT_AXLED &&
           store->bodies.items[joined_body(store, axle, large)].kind != TN_BODY_DYNAMIC &&
           first_joint(store, small) == NONE;
}

/* A body has one set of parts, and the level one for each world. */
static inline part_sets sets_of(const rigid_solver *rigid, uint32_t body)
{
    return body == LEVEL
               ? (part_sets){rigid->levels.items, rigid->levels.count}
               : (part_sets){parts_of(&rigid->store, &rigid->store.bodies.items[body]), 1};
}

/* edit.c: the calls of tn_solver that change bodies and worlds. */
void offer_edits(tn_solver *solver);
void feel_surfaces_anew(rigid_solver *rigid);

/* joints/edit.c */
tn_solver_joints rigid_joints(rigid_solver *rigid);

/* origin.c */
tn_solver_origin rigid_origin(rigid_solver *rigid);

/* Makes room in what the instance keeps for each body. */
bool rigid_reserve_bodies(rigid_solver *rigid, uint32_t count);

/* inertia.c: sets a body's principal axes and their factors. */
void find_principal_axes(const tn_body *source, rigid_body *body);

/* step.c */
tn_status rigid_step(const tn_solver *solver, const tn_step_request *given, tn_step_report *report,
                     tn_error *error);

/* jobs.c: splits `count` items into at most MOST_JOBS spans, of at least `grain` items, and runs
 * them on the host's threads. Returns how many. */
uint32_t share_out(rigid_solver *rigid, uint32_t count, uint32_t grain, span_job *work);
void join_parts(parted_list *list, uint32_t jobs);

/* Whether any has run out of memory since this was last asked. */
bool jobs_failed(rigid_solver *rigid, uint32_t jobs);

/* sleep.c */
void wake_body(rigid_solver *rigid, uint32_t index);   /* and its island; any body may be named */
void wake_joined(rigid_solver *rigid, uint32_t index); /* those that a body has joints with */
bool wake_those_met(rigid_solver *rigid);              /* returns whether there were any */
float sleep_speed_of(const rigid_solver *rigid, const body_node *node);
void let_islands_sleep(rigid_solver *rigid);

/* loads.c: the request's loads are on their bodies from the first of these until the last. */
bool put_on_loads(rigid_solver *rigid);
void let_loads_rest(rigid_solver *rigid); /* once the plan is made */
void take_off_loads(rigid_solver *rigid, bool has_stepped);

/* touches.c: ends the step for each active pair. */
void report_touches(rigid_solver *rigid);
tn_solver_contacts rigid_contacts(rigid_solver *rigid);

#endif
