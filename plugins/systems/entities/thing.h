/* One of a level's entities, in terms that belong to no game. Loading translates each game's keys
 * into these, so nothing that runs in a tick knows where the level came from. */
#ifndef ENTITIES_THING_H
#define ENTITIES_THING_H

#include <stdbool.h>
#include <tenon/body.h>

#include "signal_names.h"

#define NO_THING UINT32_MAX
#define FOREVER (-1.0f) /* as a wait */

#define MOST_ANCESTORS 64

#define RETRY_SECONDS 0.1f /* a frame of Quake's game logic */
#define SLOW_RETRY_SECONDS 0.5f

typedef enum thing_kind {
    KIND_INERT, /* at most a place that others point at */
    KIND_WALL,
    KIND_CONVEYOR,
    KIND_PROP,

    /* These go to and fro between two ends. */
    KIND_DOOR,
    KIND_LIFT,
    KIND_BUTTON,

    KIND_TRAIN,
    KIND_ROTATOR,
    KIND_SWING, /* bobs along `travel` and swings about `axis`, in a sine wave */

    /* These are sensors, where they have a shape. */
    KIND_TRIGGER,
    KIND_TELEPORTER,
    KIND_JUMP_PAD,  /* sets a velocity */
    KIND_CURRENT,   /* carries along */
    KIND_GRAVITY,   /* scales an actor's by `factor` */
    KIND_RESTRAINT, /* imposes `restraints` */
    KIND_HAZARD,

    KIND_RELAY,
    KIND_TIMER,
    KIND_CORNER, /* of a train's path */
    KIND_FILTER,
    KIND_JOINT,
    KIND_FORCE,
    KIND_LOGIC,
    KIND_PLACE, /* that others point at, and that can be told things */
} thing_kind;

/* What the numbers in a thing's condition and its `figures` are, for each. */
typedef enum logic_kind {
    LOGIC_COUNTER,  /* the value, the least and the most */
    LOGIC_REMAP,    /* figures: the ends of the range in, and of the range out */
    LOGIC_COMPARE,  /* the value and its standard */
    LOGIC_BRANCH,   /* 1 or 0 */
    LOGIC_LISTENER, /* its count is the output that it last gave, or 0 */
    LOGIC_CASE,
    LOGIC_PROXY,
    LOGIC_TEMPLATE,
    LOGIC_SPEED_MODIFIER,
    LOGIC_COLLISION_PAIR,
    LOGIC_EXPLOSION, /* figures: its radius or 0, and the inner one that nothing shields */
} logic_kind;

/* Likewise. Each acts on its `passenger`. */
typedef enum force_kind {
    FORCE_NONE,
    FORCE_MOTOR,    /* a joint; in radians, the wanted and present speeds, and the acceleration */
    FORCE_THRUSTER, /* the scale of `travel` */
    FORCE_TORQUE,   /* the scale of `travel`, an angular acceleration */
    FORCE_UPRIGHT,  /* the most spin that a tick adds */
    FORCE_PULLEY,   /* the tension, and the rate at which the rope last lengthened */
} force_kind;

/* What only some logic, forces, pushes and props have a use for. */
enum manner {
    IGNORES_OUT_OF_RANGE = 1 << 0,
    CLAMPS = 1 << 1,
    PUSHES = 1 << 2,
    TURNS = 1 << 3,
    TURNS_WITH_BODY = 1 << 4,
    IGNORES_MASS = 1 << 5,
    ACTS_AT_ORIGIN = 1 << 6,
    RIGID = 1 << 7,
    GROWS = 1 << 8,         /* a push that lasts; otherwise it fades */
    HAS_THRESHOLD = 1 << 9, /* figures: the least and most speed, and the least cosine, that pass */
    ONLY_CHECKS = 1 << 10,
    KEEPS_MEMBERS = 1 << 11, /* those of a template are there from the start */
    SHATTERS = 1 << 12,      /* a model, which breaks only when told to */
    FREED_BY_SHOT = 1 << 13,
    FREED_BY_BUMP = 1 << 14,
    KEEPS_NAMES = 1 << 15, /* a template, whose copies hear each other */
    STOPS_ONLY_PROPS = 1 << 16,
    HARMLESS = 1 << 17, /* an explosion, as are the next */
    THROWS_ACTORS = 1 << 18,
    THROWS_LEVEL = 1 << 19, /* neither up nor down */
    NEEDS_SIGHT = 1 << 20,
};

enum trait {
    ON_TOUCH = 1 << 0,  /* an actor sets it off by bumping into it or standing on it, */
    ON_USE = 1 << 1,    /* with the use button, */
    ON_SHOT = 1 << 2,   /* with the attack button, */
    ON_NEARBY = 1 << 3, /* or by entering `field` */
    TOGGLES = 1 << 4,   /* a second use undoes the first */
    CRUSHES = 1 << 5,   /* it does not turn back when blocked */
    FLIPPED = 1 << 6,   /* it rests at the far end of its travel */
    SWINGS_AWAY = 1 << 7,
    LINKS = 1 << 8, /* it makes a team with the doors that it touches */
    BREAKS = 1 << 9,
    ANCHORED = 1 << 10, /* a prop that does not move */
    TAKES_ACTORS = 1 << 11,
    TAKES_PROPS = 1 << 12,
    ONCE = 1 << 13,
    GATED = 1 << 14,  /* it works only for a moment after each use */
    FACING = 1 << 15, /* an actor must look along `travel` */
    KEEPS_VIEW = 1 << 16,
    SOLID = 1 << 17,       /* a trigger that is no sensor */
    TAKES_TURNS = 1 << 18, /* among its targets or destinations */
    JUMPS = 1 << 19,       /* a train gets to this corner at once */
    PASSES_ACTORS = 1 << 20,
    NO_PICKUP = 1 << 21,
    STAYS_SOLID = 1 << 22,    /* switching it off only hides it */
    FINISHES_MOVES = 1 << 23, /* a use does nothing until it has stopped */
    TURNS_BACK = 1 << 24,     /* a use while it opens closes it */
    KEEPS_SPEED = 1 << 25,    /* a corner without a speed leaves a train's as it is */
    ON_TRACK = 1 << 26,       /* a train takes a corner's speed on arriving, not on leaving */
    FACES_PATH = 1 << 27,
    STAYS_LEVEL = 1 << 28, /* as it does so */
    UNMANS = 1 << 29,      /* from this corner on, a train is no longer IS_MANNED */
    RESTARTS = 1 << 30,    /* a use cancels what it has yet to send */
};

/* When a volume acts on a visitor. */
enum moment {
    WHILE_INSIDE = 1 << 0,
    ON_ENTERING = 1 << 1,
    ON_LEAVING = 1 << 2,
};

/* How a teleporter's or a jump pad's velocity meets the visitor's own, once `kept` has scaled that.
 */
typedef enum blend {
    BLEND_ADD,
    BLEND_FASTER,        /* the faster of the two */
    BLEND_ADD_IF_FASTER, /* their sum if the visitor is the faster, and otherwise the pad's */
    BLEND_BOOST,         /* as Source's base velocity */
    BLEND_ONLY_FALL,     /* what is left of its own is the downward part */
    BLEND_REDIRECT,      /* its own speed, along the destination's facing */
    BLEND_LASTING,       /* added in each tick of `duration`, on a curve whose power is `factor` */
} blend;

/* How a jump pad flies to its destination. */
typedef enum arc {
    ARC_PEAKING,  /* there */
    ARC_TIMED,    /* in the time that a straight line takes at `speed` */
    ARC_FLATTEST, /* of the two that start at `speed` */
    ARC_HIGHEST,
    ARC_EITHER, /* the one that goes less the visitor's way */
} arc;

/* What a volume has to do with the checkpoint that an actor last reached. */
typedef enum checkpoint_role {
    CHECKPOINT_NONE,
    CHECKPOINT_MARK,      /* it is one */
    CHECKPOINT_RETURN,    /* it teleports there, after `wait` */
    CHECKPOINT_ONE_HOP,   /* likewise, but at once on a second visit */
    CHECKPOINT_FREE_HOPS, /* every such visit is a first one again */
} checkpoint_role;

#define MOST_SUBFILTERS 5

typedef struct filter {
    enum {
        FILTER_NAME,
        FILTER_CLASS,
        FILTER_HEAVIER,
        FILTER_PROGRESS, /* at least its thing's `factor` */
        FILTER_SPEEDS,   /* across and upright */
        FILTER_VELOCITY,
        FILTER_ALL,
        FILTER_ANY,
    } test;
    bool negated;
    bool below, ignores_sign; /* of a velocity, against */
    tn_vec3 threshold;        /* this, where it is set */
    const char *pattern;
    uint32_t parts[MOST_SUBFILTERS]; /* or NO_THING */
} filter;

/* How a condition in a snapshot of format 1 is to be read. */
typedef enum format_1_meaning {
    FORMAT_1_SAME,
    FORMAT_1_OTHER,    /* it was inert, a plain wall or a plain sensor: it starts afresh */
    FORMAT_1_MIRRORED, /* a door's two ends had each other's names */
} format_1_meaning;

typedef enum door_phase {
    PHASE_CLOSED,
    PHASE_OPENING,
    PHASE_OPEN,
    PHASE_CLOSING,
} door_phase;

enum condition_flag {
    IS_OFF = 1 << 0, /* a machine stands still; a wall or a trigger has no body */
    IS_LOCKED = 1 << 1,
    IS_SPENT = 1 << 2,
    IS_KILLED = 1 << 3,
    IS_REVERSED = 1 << 4,
    IS_DRIVEN = 1 << 5,    /* a machine goes on in this tick */
    IS_MOVING = 1 << 6,    /* its body has a velocity */
    IS_BLOCKED = 1 << 7,   /* it has turned back in this tick already */
    IS_MANNED = 1 << 8,    /* a train that a player could drive, so corners do not set its speed */
    IS_UNBUILT = 1 << 9,   /* a snapshot had no body for it; the next tick makes one */
    IS_DOZING = 1 << 10,   /* a prop that feels no gravity until it is disturbed */
    HAS_SETTLED = 1 << 11, /* and that the solver has put to sleep */
    IS_RUNNING = 1 << 12,  /* a motor */
    IS_AT_LEAST = 1 << 13,
    IS_AT_MOST = 1 << 14,
    IS_DISTURBED = 1 << 15,  /* what it dozes on has gone or woken */
    WAS_FIXED = 1 << 16,     /* a prop, when it was attached */
    IS_REATTACHED = 1 << 17, /* its parent is no longer the level's to say */
};

/* All about a thing that changes. */
typedef struct condition {
    tn_id body;
    tn_id field;
    tn_id activator;
    tn_id joint;
    uint32_t flags;
    uint32_t phase;
    uint32_t timer;   /* ticks until its wait is over */
    uint32_t stalled; /* ticks until it tries again to move what was in its way */
    uint32_t count;   /* of uses */
    uint32_t corner;  /* that a train is heading for; a teleporter's new target; or NO_THING */
    float progress;   /* 0 to 1, along a door's travel or round a cycle */
    float speed;      /* a train's or a conveyor's; a rotator's share of its own; a door's, or 0 */
    float goal;       /* a door's progress, a rotator's share of its speed, a timer's wait or 0 */
    tn_vec3 position; /* a train's */
    float yaw, pitch; /* likewise */
    tn_pose shift;    /* by which the level has moved it, before its parent does */
    float pace;       /* of a rotator or a current, against its own speed */
    /* See logic_kind and force_kind; or what was added to health or damage; or the share of its
     * way that an easing door goes in a second. */
    float numbers[3];
    uint32_t parent; /* or NO_THING */
    tn_id bearer;    /* an actor that it is attached to instead */
} condition;

typedef struct thing {
    const tn_entity *record;
    const char *class_name;
    const char *name; /* its targetname, or NULL */
    char label[96];   /* its body's name */
    thing_kind kind;
    uint32_t traits;

    bool has_shape;
    tn_shape shape;
    const tn_shape *parts; /* convex pieces, for which `shape` stands in if the solver cannot */
    uint32_t part_count;
    tn_pose rest;     /* of its body, as the level has it */
    tn_bounds bounds; /* likewise */
    tn_bounds field;
    float mass;

    tn_vec3 travel;   /* a move; for a jump pad or a current, a velocity */
    tn_vec3 sidestep; /* a secret door's move before its travel; from the feet to what is aimed */
    tn_vec3 axis;     /* in its own frame */
    tn_vec3 holds[2]; /* where a pulley's ropes are tied, within its props */
    float angle;      /* degrees about the axis */
    float duration;   /* seconds for the travel or the cycle */
    float wait;       /* seconds, or FOREVER */
    float speed;
    float speed_unit; /* of the numbers that set its speed */
    float pause;      /* between sidestep and travel, as the way that it would go meanwhile */
    float spin_up;    /* the share of its speed that a rotator gains a second, or 0 for all */
    float gain_time, loss_time; /* seconds from rest to full speed and back, or 0 for none */
    float look_ahead;           /* along the path, to where a train faces */
    float damage;
    float health;      /* of what breaks */
    float release;     /* the momentum of a blow that frees an anchored prop, or 0 */
    float most_damage; /* up to which a hazard's doubles each time */
    float retry;       /* seconds between two tries at moving what is in its way */
    float factor;      /* of gravity */
    uint32_t uses_needed;
    uint32_t joint;     /* its index in entities.joint_plans */
    bool fires_at_once; /* a timer, on being switched on */
    filter sieve;
    logic_kind logic;
    force_kind force;
    uint32_t manners;
    float figures[4];
    const char **cases;   /* MOST_CASES of them, or NULL for each that is missing */
    uint32_t restraints;  /* TN_MOVER_ bits */
    uint32_t watched_key; /* a bit of player.keys, or 0 */

    uint32_t moments;
    tn_vec3 kept; /* of a visitor's velocity, along each axis */
    blend blend;
    arc arc;
    bool turns_with_landmark;
    bool fetches_player; /* the first, whoever set it off */
    checkpoint_role checkpoint;

    /* Other things, or NO_THING. */
    uint32_t maker;       /* the first template that it is a member of */
    uint32_t destination; /* of a teleporter or a jump pad; the corner after a corner */
    uint32_t landmark;
    uint32_t branch;   /* the corner after a corner that IS_REVERSED */
    uint32_t previous; /* the corner before a corner */
    uint32_t filter;
    uint32_t passenger; /* the prop that a teleporter fetches, or that a force acts on */
    uint32_t partner;   /* of that, on a pulley or in a collision pair */
    uint32_t namesake;  /* the next with the same name */
    uint32_t teammate;  /* the next round a ring, which may hold only itself */

    uint32_t copy;    /* of a template's member; 0 for the one that the level has */
    bool is_numbered; /* a member whose name has its copy's number; see addressing.h */
    uint32_t first_wire;
    uint32_t wire_count;
    condition now;
    condition before;  /* as this tick began */
    condition at_load; /* before it had bodies */
    format_1_meaning format_1;
} thing;

static inline bool goes_to_and_fro(const thing *item)
{
    return item->kind >= KIND_DOOR && item->kind <= KIND_BUTTON;
}

static inline bool is_machine(const thing *item)
{
    return item->kind >= KIND_TRAIN && item->kind <= KIND_SWING;
}

static inline bool is_attached(const thing *item)
{
    return item->now.parent != NO_THING || item->now.bearer;
}

/* A prop that the solver moves, and not a parent. */
static inline bool is_loose(const thing *item)
{
    return item->kind == KIND_PROP && !is_attached(item);
}

static inline float wait_of(const thing *item)
{
    return item->kind == KIND_TIMER && item->now.goal > 0 ? item->now.goal : item->wait;
}

static inline bool moves_itself(const thing *item)
{
    return item->now.phase == PHASE_OPENING || item->now.phase == PHASE_CLOSING ||
           (item->now.flags & IS_DRIVEN);
}

static inline bool is_volume(const thing *item)
{
    return item->kind >= KIND_TRIGGER && item->kind <= KIND_HAZARD && !(item->traits & SOLID);
}

#endif
