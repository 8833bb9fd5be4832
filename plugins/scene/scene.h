/* The scene's data, which its files share. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include <tenon/actors.h>
#include <tenon/bodies.h>
#include <tenon/casts.h>
#include <tenon/events.h>
#include <tenon/joints.h>
#include <tenon/materials.h>
#include <tenon/migration.h>
#include <tenon/netcode.h>
#include <tenon/origin.h>
#include <tenon/queries.h>
#include <tenon/solver_contacts.h>
#include <tenon/solver_joints.h>
#include <tenon/state.h>
#include <tenon/system.h>

#include "casts/ray_index.h"
#include "common/base/array.h"
#include "common/collision/placed_world.h"
#include "common/math/quad.h"
#include "common/shape/collider.h"
#include "common/spatial/moving_tree.h"

/* Ends a list that is linked by index. */
#define NO_INDEX UINT32_MAX

struct scene;
typedef struct definition definition;

typedef struct actor {
    tn_actor_state state;
    tn_actor_result result;
    tn_command command;
    float previous_yaw;
    uint32_t flags; /* tn_actor.flags */
    tn_id carrier;  /* the prop underfoot, which the solver lets pass through the actor */
    /* The rest does not change while its object keeps its edition. */
    const tn_provider *mover;
    const void *settings; /* held from the host, if there are changes */
    char changes[];       /* tn_actor.settings, kept for snapshots */
} actor;

/* One slot. An actor's pose has no rotation, because its hull does not turn with its view. */
typedef struct object {
    tn_id id; /* of the last tenant while the slot is free */
    tn_pose pose;
    tn_pose previous;
    tn_vec3 velocity;
    tn_vec3 spin;
    uint64_t moved_at; /* `previous` counts only during this tick, so sleepers need no upkeep */
    uint8_t kind;
    uint8_t flags;         /* TN_OBJECT_ */
    bool dirty : 1;        /* it is listed in `dirty` */
    bool sensed : 1;       /* the sensors have already seen its way from `previous` */
    uint8_t teleports;     /* counts them, and wraps; no part of the state */
    uint32_t leaf;         /* in the tree, or NO_INDEX */
    uint32_t first_touch;  /* or NO_INDEX */
    uint32_t next;         /* in its name's bucket, or in the free list */
    uint32_t ignore_count; /* of the ignored pairs that it is in */
    uint32_t first_joint;  /* a link, as in joint_slot */
    float facing, pitch;
    uint64_t user_data;
    uint64_t definition_hash; /* its definition's */
    uint64_t digest;          /* of its name and its definition, and the same on any machine */
    uint64_t edition; /* new with each definition and never used again; 0 while the slot is free */
    definition *definition; /* NULL while the slot is free */
    actor *actor;
    char *name; /* or NULL */
} object;

/* Two things in contact, linked into a list of each. The level has no list. */
typedef struct touch {
    tn_id ids[2];
    uint64_t part;
    tn_vec3 point;
    tn_vec3 normal; /* out of the second */
    uint32_t next[2];
    uint32_t previous[2];
    bool ending;
} touch;

/* A link is a slot plus one, and 0 ends a list. */
typedef struct joint_slot {
    tn_id id;            /* of the last tenant while the slot is free */
    uint32_t next[2];    /* in each body's list */
    uint32_t next_named; /* in its name's bucket, or in the free list */
    float twist;         /* with its whole turns, if it winds */
    uint8_t winding;     /* the measure that does, or 0 */
    bool is_used, can_break;
    tn_joint joint;
    char name[TN_JOINT_NAME_BYTES];
} joint_slot;

typedef struct id_pair {
    tn_id first, second;
} id_pair;

typedef struct material {
    char name[TN_MATERIAL_NAME_BYTES];
    tn_surface surface;
} material;

/* A force or a load that has yet to act, for a time that is in ticks from the next one's start. */
typedef struct pending_load {
    tn_load load;
    float start, end;
    uint32_t is_steady; /* a load, and no force */
    uint32_t is_open;   /* it was given between frames, and takes the next one's time */
} pending_load;

/* A command that the next tick catches up. */
typedef struct late_command {
    tn_id actor;
    tn_command command;
} late_command;

/* On a client, which of the server's objects or joints one of its own stands for. */
typedef struct replica {
    tn_id local, shared;
    uint64_t edition;    /* an object's own, as the last delta left it */
    uint32_t defined_at; /* the frame that its definition came in */
} replica;

/* More about one of the frame's events. */
typedef struct impact_record {
    uint32_t event;
    uint32_t earlier; /* the last record with the same `a` in this tick, or NO_INDEX */
    float impulse;
    uint32_t shapes[2];
    uint32_t materials[2]; /* in scene.impact_text, or NO_INDEX */
} impact_record;

typedef ARRAY(material) material_list; /* in the order of their names */
typedef ARRAY(uint32_t) index_list;
typedef ARRAY(tn_id) id_list;
typedef ARRAY(id_pair) pair_list;
typedef ARRAY(replica) replica_list;
typedef ARRAY(char) text_store;

/* All that a restore replaces. state/checkpoint.c names every field. */
typedef struct population {
    uint64_t tick; /* the one being made, or between ticks the last */
    tn_vec3 gravity;
    dvec origin; /* its site */
    ARRAY(object) objects;
    uint32_t first_free;
    index_list name_buckets;
    index_list actors, kinematics, sensors; /* slots, in order */
    moving_tree tree;
    index_list dirty; /* slots that have changed since the tree last heard */
    ARRAY(touch) touches;
    uint32_t first_free_touch;
    pair_list ignored;  /* in order, each with the lower id first */
    pair_list visitors; /* sensor and who is inside, in order */
    ARRAY(joint_slot) joints;
    uint32_t first_free_joint; /* a link */
    index_list joint_buckets;  /* links, by name */
    index_list watched_joints; /* a bit for each slot that can break or has turns to count */
    material_list materials;   /* that the game has defined */
    bool surfaces_changed;     /* since the solver last stepped */
    ARRAY(pending_load) loads;
    ARRAY(late_command) late_commands;
    /* By the slot that it began in, the id of each object and joint that was there at the start.
     * They are empty unless a snapshot from before a patch has given them others. */
    id_list restored_objects, restored_joints;
    replica_list replicas, joint_replicas; /* by slot; in checkpoints, but in no snapshot */
    uint64_t removals;                     /* counts those of objects; no part of the state */
    uint64_t changes; /* counts those to objects' places and shapes; no part of the state */
} population;

/* A prop or an actor that a view shows out of its true place; see view_make_room. */
typedef struct displaced {
    tn_id id;
    tn_vec3 by;
} displaced;

typedef struct neighbour {
    quad_box bounds; /* with its margin for a query that does not approach it */
    uint32_t slot;
} neighbour;

enum {
    MOST_DISPLACED = 16,
    MOST_NEARBY = 32,
};

/* The scene behind the world interface. */
typedef struct view {
    tn_world world;
    const struct scene *scene;
    const object *viewer; /* sees only what it collides with; or NULL */
    bool level_only;
    bool knows_nearby;
    bool buried;
    uint32_t nearby_count;
    /* With `knows_nearby`, every object within these bounds is listed, so a query inside them can
     * skip the tree. */
    quad_box neighbourhood;
    neighbour nearby[MOST_NEARBY];
    displaced displaced[MOST_DISPLACED];
    uint32_t displaced_count;
    /* With too many to list it is `buried`, and each query displaces those that overlap this. */
    tn_contact_request burial;
    tn_id unburied; /* but for this one */
} view;

typedef struct sited_world {
    dvec site;
    placed_world placed; /* by that and the origin */
} sited_world;

struct scene {
    const tn_host *host;
    const tn_provider *solver_provider; /* NULL, like `solver`, where the ini chose none */
    const tn_solver *solver;
    const tn_solver_joints *solver_joints;     /* NULL where it has none */
    const tn_solver_contacts *solver_contacts; /* likewise */
    const tn_solver_origin *solver_origin;     /* likewise */
    world_list worlds;
    ARRAY(sited_world) levels;  /* one for each of those */
    const tn_world *lone_world; /* the only one, if its zero is the origin; or NULL */
    shape_library shapes;
    float skin;
    float range;                     /* of each coordinate */
    float ranges[TN_BODY_ACTOR + 1]; /* of the position of each kind of object */
    float world_friction;
    bool sleep;
    bool solver_takes_loads, solver_takes_surfaces;

    material_list ini_materials, level_materials;
    bool has_materials, has_belts; /* among those and the game's */
    bool level_surfaces_are_stale; /* the next two, which are for the solver */
    ARRAY(tn_surface) level_surfaces;
    ARRAY(const tn_surface *) world_surfaces;
    ARRAY(tn_surface) body_surfaces; /* of the last body that the solver was given */

    struct outset *outset; /* what was there at the start */
    struct patch *patch;   /* how the last snapshot that was checked differs from that */
    const char *const *stored_plugins; /* as tn_migration.expect, or NULL */
    struct net_history *history;       /* NULL until there is a frame */
    uint32_t restore_count;
    bool is_predicting;
    population now;
    population staged;     /* a snapshot that has been checked but not yet committed */
    ARRAY(object) revived; /* a checkpoint's likewise: the belongings that `now` has lost */
    uint64_t last_edition; /* it also rises when a restore changes any belongings */
    bool warned_of_solver; /* that it cannot restore exactly */
    bool solver_is_behind; /* it lacks the restored bodies */
    tn_id joint_left_out;  /* while the solver is emptied: one that it lacks already */
    bool touches_in_doubt; /* the solver has forgotten them, and will report anew */
    bool sensors_in_doubt; /* `stirred` is not complete */

    tn_step_report report; /* of this tick's solver step */
    ARRAY(tn_event) event_list;
    text_store event_text;
    ARRAY(impact_record) impacts;
    text_store impact_text;
    index_list last_impacts; /* by slot; stale unless the record names it in this tick */
    bool in_frame;
    bool is_moving_objects; /* from TN_PHASE_ACTORS until TN_PHASE_EVENTS */
    ARRAY(tn_load) step_loads;
    index_list step_load_of; /* by slot; stale unless the load names it */
    ray_index rays;
    ARRAY(part_set) level_parts; /* of the first worlds, as far as shapes have been swept */
    bool event_was_lost;         /* for want of memory */
    ARRAY(tn_id) broken_joints;
    ARRAY(tn_section) waiting_joints; /* until TN_PHASE_LOADED */
    index_list ending_touches;
    pair_list sensor_pairs; /* sensor and who is near, in order */
    pair_list next_visitors;
    index_list stirred;      /* slots that have changed since the sensors last looked */
    ARRAY(uint64_t) watched; /* a bit for each slot whose sensor has to look */
    ARRAY(tn_id) candidates;

    view whole, level;
    view personal; /* the last that tn_queries.view_of gave out */
    tn_bodies bodies;
    tn_actors actors;
    tn_queries queries;
    tn_events events;
    tn_joints joints;
    tn_materials materials;
    tn_casts casts;
    tn_origin origin;
    tn_system system;
    tn_state state;
    tn_migration migration;
    tn_netcode netcode;
};

#endif
