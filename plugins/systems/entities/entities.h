/* The system's instance: a level's things, the wires between them, and the actors among them. */
#ifndef ENTITIES_ENTITIES_H
#define ENTITIES_ENTITIES_H

#include <tenon/actors.h>
#include <tenon/entities.h>
#include <tenon/events.h>
#include <tenon/queries.h>
#include <tenon/state.h>
#include <tenon/system.h>

#include "common/base/array.h"
#include "thing.h"

enum {
    MODE_AUTO,
    MODE_SINGLE,
    MODE_DEATHMATCH,
    MODE_TEAM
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
    float health;
    float void_depth;
    float use_range;
} entities_settings;

#define UNLIMITED UINT32_MAX

/* When its thing gives the output, another gets the input. */
typedef struct wire {
    output cause;
    input effect;
    uint32_t to;
    uint32_t delay;     /* ticks */
    uint32_t uses_left; /* or UNLIMITED */
} wire;

/* An input on its way. */
typedef struct message {
    tn_id activator;
    uint32_t from; /* or NO_THING */
    uint32_t to;   /* NO_THING once it is delivered or cancelled */
    uint32_t effect;
    uint32_t delay;
} message;

enum visit_flag {
    VISIT_NEW = 1 << 0,
    VISIT_OVER = 1 << 1,
};

/* An actor or a prop that is in a thing's sensor. */
typedef struct visit {
    tn_id visitor;
    tn_id sensor;
    uint32_t thing;
    uint32_t flags;
} visit;

/* What the level remembers about an actor. */
typedef struct player {
    tn_id id;
    uint32_t buttons; /* that were down a tick ago */
    uint32_t spared;  /* ticks until it can be hurt again */
    uint32_t dead;    /* and not respawned */
    float harm;
    tn_vec3 drift;      /* the velocity of the currents that carry it */
    tn_vec3 next_drift; /* gathered within a tick */
    tn_spawn home;      /* where it was first seen */
} player;

typedef struct entities {
    tn_entities table;
    tn_system system;
    tn_state state;
    const tn_host *host;
    const entities_settings *settings;
    const tn_bodies *bodies;
    const tn_actors *actors;
    const tn_queries *queries;
    const tn_events *events;

    ARRAY(thing) things;    /* one for every entity, in the levels' order */
    ARRAY(uint32_t) active; /* those that are not inert */
    ARRAY(wire) wires;
    ARRAY(tn_spawn) spawns;
    float floor; /* the height of the levels' lowest point; unset without a level */
    bool any_burning_liquid;

    ARRAY(message) messages; /* never grows after loading */
    ARRAY(visit) visits;
    ARRAY(player) players; /* by slot */
    uint32_t next_spawn;

    /* The first failure of the load or the tick at hand. Work goes on after it, to no effect. */
    tn_status status;
    tn_error error;
    bool warned_of_flood;
} entities;

static inline uint32_t number_of(const entities *all, const thing *item)
{
    return (uint32_t)(item - all->things.items);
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

/* The pull that jump pads and pendulums reckon with: the scene's, or else Quake's. */
static inline float downward_gravity(const entities *all)
{
    const float pull = -all->bodies->gravity(all->bodies).z;
    return pull > 0 ? pull : 800 * all->host->inch;
}

tn_state state_table(entities *all);

#endif
