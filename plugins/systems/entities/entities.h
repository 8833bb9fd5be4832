/* The system's instance: a level's things, the wires between them, and the actors among them. */
#ifndef ENTITIES_ENTITIES_H
#define ENTITIES_ENTITIES_H

#include <tenon/actors.h>
#include <tenon/entities.h>
#include <tenon/events.h>
#include <tenon/joints.h>
#include <tenon/materials.h>
#include <tenon/origin.h>
#include <tenon/predictor.h>
#include <tenon/queries.h>
#include <tenon/restraints.h>
#include <tenon/state.h>
#include <tenon/system.h>

#include "common/base/array.h"
#include "thing.h"

enum {
    MODE_AUTO,
    MODE_SINGLE,
    MODE_DEATHMATCH,
    MODE_TEAM,
    MODE_CTF,
    MODE_TOURNAMENT
};
enum {
    UP_Y,
    UP_Z
};

typedef struct entities_settings {
    const char *models;
    uint32_t obj_up;
    uint32_t game; /* TN_GAME_UNKNOWN leaves it to the level */
    uint32_t mode;
    uint32_t respawn;
    int32_t template_copies;
    float health;
    float void_depth;
    float use_range;
} entities_settings;

#define UNLIMITED UINT32_MAX
#define NO_FIELD UINT32_MAX

/* Where a wire or a message may lead, other than to a thing. */
#define TO_ACTIVATOR (NO_THING - 1)
#define TO_FIRST_PLAYER (NO_THING - 2)
#define TO_EVERY_PLAYER (NO_THING - 3)
#define TO_NAMED_PLAYERS (NO_THING - 4)

/* With a field, it cites the connection that is written in that one's parameter. */
#define ADDED_FIELD 0x80000000u

/* The field of an entity that holds a connection. Its parameter is read from there when it is
 * needed, so that no state holds text. */
typedef struct citation {
    uint32_t thing; /* or NO_THING */
    uint32_t field; /* or NO_FIELD */
} citation;

/* When its thing gives the output, another gets the input. */
typedef struct wire {
    output cause;
    input effect;
    uint32_t to;
    uint32_t delay;           /* ticks */
    uint32_t uses, uses_left; /* or UNLIMITED */
    uint32_t field;
    float amount;            /* its parameter, or unset to pass on the output's value */
    float seconds;           /* the delay as the level has it */
    uint32_t format_1_place; /* among the wires of such a snapshot, from 1; or 0 */
} wire;

/* An input on its way. */
typedef struct message {
    tn_id activator;
    citation from;
    uint32_t to; /* NO_THING once it is delivered or cancelled */
    uint32_t effect;
    uint32_t delay;
    float amount;
} message;

/* A connection that AddOutput has given to a thing. */
typedef struct addition {
    citation source;
    uint32_t owner;
    uint32_t cause;
    uint32_t uses_left; /* or UNLIMITED */
} addition;

enum visit_flag {
    VISIT_ADMITTED = 1 << 0, /* it passed the filter as it came */
    VISIT_OVER = 1 << 1,
};

/* An actor or a prop that is in a thing's sensor. */
typedef struct visit {
    tn_id visitor;
    tn_id sensor;
    uint32_t thing;
    uint32_t flags;
    uint32_t age; /* ticks */
} visit;

/* An actor has used up its one visit to a thing. */
typedef struct hop {
    tn_id actor;
    uint32_t thing;
} hop;

/* What the level remembers about an actor. */
typedef struct player {
    tn_id id;
    uint32_t buttons; /* that were down a tick ago */
    uint32_t spared;  /* ticks until a liquid can hurt it again */
    uint32_t dead;    /* and not respawned */
    float harm;
    tn_vec3 drift;      /* the velocity of the currents that carry it */
    tn_vec3 next_drift; /* gathered within a tick */
    tn_spawn home;      /* where it was first seen */
    bool is_boosted;    /* within a tick */
    tn_vec3 boost;
    citation name, class_name; /* what the level has called it, if it has */
    uint32_t checkpoint;       /* or NO_THING */
    uint32_t keys;             /* that were down a tick ago; see keys_down */
    uint32_t restraints;       /* that last until the level lifts them */
    uint32_t next_restraints;  /* gathered within a tick */
    float slowing;             /* 1 less the rate at which its time runs */
} player;

/* A liquid's damage for each level of depth (feet, waist, eyes), and the seconds between. */
typedef struct burn {
    float damage, interval;
} burn;

/* A joint as the level has it, with its frames in space. */
typedef struct joint_plan {
    tn_joint joint;
    uint32_t ends[2];   /* things, or NO_THING for the level */
    bool connects_late; /* to the bodies as they stand when it is switched on */
} joint_plan;

typedef ARRAY(uint32_t) thing_list;

typedef struct entities {
    tn_entities table;
    tn_system system;
    tn_state state;
    tn_predictor predictor;
    struct staged_state *staged; /* a snapshot that has been checked, or NULL */
    const tn_host *host;
    const entities_settings *settings;
    const tn_bodies *bodies;
    const tn_actors *actors;
    const tn_queries *queries;
    const tn_events *events;
    const tn_origin *origin;
    const tn_joints *joints;       /* or NULL */
    const tn_materials *materials; /* likewise */

    ARRAY(thing) things;  /* for each level, one for every entity and then the templates' copies */
    thing_list originals; /* those that are no copies */
    thing_list active;    /* those that are not inert */
    thing_list restless;  /* those among them that a tick may move or count down */
    ARRAY(wire) wires;
    uint32_t format_1_wire_count;
    ARRAY(joint_plan) joint_plans;
    ARRAY(void *) blocks; /* that hold things' parts and cases */
    ARRAY(tn_spawn) spawns;
    float floor, ceiling; /* the heights that the levels span; unset without a level */
    burn lava, slime;     /* zero where there is none */
    bool restrains;       /* whether any thing can restrain an actor */
    bool releases;        /* whether a blow can free any prop */

    ARRAY(message) messages; /* never grows after loading */
    ARRAY(visit) visits;
    ARRAY(hop) hops;
    ARRAY(addition) additions;
    ARRAY(player) players; /* by slot */
    uint32_t next_spawn;
    uint32_t next_event; /* within a tick: the first that the visits have yet to follow */
    bool any_unbuilt;
    bool any_reattached; /* whether a thing that is not restless may be attached to another */

    /* The first failure of the load or the tick at hand. Work goes on after it, to no effect. */
    tn_status status;
    tn_error error;
    bool warned_of_flood, warned_of_additions;
} entities;

static inline uint32_t number_of(const entities *all, const thing *item)
{
    return (uint32_t)(item - all->things.items);
}

/* A list that holds every thing that is attached or moves itself. */
static inline const thing_list *movable_things(const entities *all)
{
    return all->any_reattached ? &all->active : &all->restless;
}

/* Takes the result of a call that was given `&all->error`. */
static inline void note_status(entities *all, tn_status status)
{
    all->status = all->status == TN_OK ? status : all->status;
}

/* Takes the result of an array's growing, and passes it on. */
static inline bool have_memory(entities *all, bool grown)
{
    if (!grown) {
        note_status(all, tn_fail_memory(&all->error));
    }
    return grown;
}

static inline void announce(entities *all, tn_event event)
{
    note_status(all, all->events->raise(all->events, &event, &all->error));
}

static inline uint32_t ticks_in(const entities *all, float seconds)
{
    return (uint32_t)tn_clamp(seconds / all->host->dt + 0.5f, 0, 1e9f);
}

/* Things, spawn points and homes are kept as on the map, wherever the scene's origin is. */
static inline tn_vec3 in_scene(const entities *all, tn_vec3 point)
{
    const tn_site origin = all->origin->site(all->origin);
    return tn_vec((float)(point.x - origin.x), (float)(point.y - origin.y),
                  (float)(point.z - origin.z));
}

static inline tn_vec3 on_map(const entities *all, tn_vec3 point)
{
    return tn_sub(point, all->origin->world_position(all->origin, NULL));
}

/* The pull that pendulums and joints reckon with: the scene's, or else Quake's. */
static inline float downward_gravity(const entities *all)
{
    const float pull = -all->bodies->gravity(all->bodies).z;
    return pull > 0 ? pull : 800 * all->host->inch;
}

tn_state state_table(entities *all);
void release_staged(entities *all);

#endif
