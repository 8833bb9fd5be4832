/* A mover turns a command into a character's next position. It is a pure function of its request
 * and a state that the caller owns, so it needs no scene and works from any thread, and to predict
 * is to copy the state and call it again. */
#ifndef TENON_MOVER_H
#define TENON_MOVER_H

#include "drawing.h"
#include "events.h"
#include "world.h"

#define TN_MOVER "tenon.mover/1"

#define TN_BUTTON_JUMP 0x01u
#define TN_BUTTON_DUCK 0x02u
#define TN_BUTTON_USE 0x04u
#define TN_BUTTON_ATTACK 0x08u
#define TN_BUTTON_AIM 0x10u
#define TN_BUTTON_NOCLIP 0x20u
#define TN_BUTTON_WALK 0x40u

typedef struct tn_command {
    float forward, side, up; /* in -1..1; right is positive */
    float yaw, pitch;        /* degrees, as in tn_view_forward */
    uint32_t buttons;        /* those that are down; inputs.h has more */
} tn_command;

/* The character passes through everything: nothing carries, pushes or frees it. */
#define TN_MOVER_GHOST 1u

/* How deep it is in a liquid. */
#define TN_WATER_DRY 0u
#define TN_WATER_FEET 1u
#define TN_WATER_WAIST 2u
#define TN_WATER_EYES 3u

/* Plain data. Between moves the caller may change the position and the velocity. */
typedef struct tn_mover_state {
    tn_vec3 position; /* of the feet */
    tn_vec3 velocity; /* relative to the ground while there is one */
    tn_id ground;     /* what it stands on, or TN_ID_NONE */
    tn_vec3 ground_normal;
    tn_hull hull;
    float eye_height;
    uint32_t mode;        /* named by tn_mover.mode_name */
    uint32_t flags;       /* TN_MOVER_GHOST, and those of restraints.h */
    uint32_t water_level; /* one of TN_WATER_ */
    /* The mover's own. Snapshots store these words, so use fields of four bytes and add new ones
     * at the end, with zero for the old behaviour. */
    uint32_t own[24];
} tn_mover_state;

typedef struct tn_move_request {
    uint32_t size;
    float dt;             /* nothing happens unless it is above 0 */
    const void *settings; /* from tn_host.settings, or NULL for the ini's */
    const tn_world *world;
    tn_command command;
    tn_vec3 gravity; /* unless the settings have their own */

    /* Since ABI 1.1. */
    float gravity_scale;     /* of either gravity; 0 means 1 */
    const tn_events *events; /* for tn_move_raise; NULL when nobody listens, as in prediction */
    tn_id actor;             /* whose move it is, or TN_ID_NONE */
    float slip;              /* see tn_move_grip */
    uint32_t reserved;
} tn_move_request;

/* What to multiply ground friction and acceleration by, from 0 to 1: the friction of the ground
 * that the character stands on, over the usual. */
static inline float tn_move_grip(const tn_move_request *request)
{
    return TN_HAS(tn_move_request, request, slip) ? 1 - request->slip : 1;
}

/* Raises an event of the mover's own, with the actor as its `a`. Make it with tn_event_between. */
static inline void tn_move_raise(const tn_move_request *request, tn_event event)
{
    if (TN_HAS(tn_move_request, request, actor) && request->events) {
        event.a = request->actor;
        (void)request->events->raise(request->events, &event, NULL);
    }
}

#define TN_MOVE_JUMPED 0x01u
#define TN_MOVE_LANDED 0x02u
#define TN_MOVE_HIT_WALL 0x04u
#define TN_MOVE_STEPPED_UP 0x08u
#define TN_MOVE_FOOTSTEP 0x10u

/* A surface that turned the character aside. */
typedef struct tn_bump {
    tn_id object;
    tn_vec3 normal;
    float speed; /* into the surface */
} tn_bump;

#define TN_MOST_BUMPS 8u

typedef struct tn_move_result {
    uint32_t flags;
    uint32_t bump_count;
    float landing_speed; /* downward, with TN_MOVE_LANDED */
    float fall_damage;   /* for a game that wants it */
    float step_rise;     /* the sudden change of height on stairs, for a camera to smooth */
    uint32_t reserved[3];
    tn_bump bumps[TN_MOST_BUMPS]; /* in the order met, each object and direction once */
} tn_move_result;

typedef struct tn_mover tn_mover;
struct tn_mover {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Fills the whole state for a standing character at rest at the origin, with no ground yet. */
    void (*reset)(const tn_mover *mover, const void *settings, tn_mover_state *state);

    /* One tick. Overwrites the result. From a legal position it ends in a legal one; getting out
     * of a solid is the caller's job. Allocates nothing. */
    void (*move)(const tn_mover *mover, const tn_move_request *request, tn_mover_state *state,
                 tn_move_result *result);

    /* A constant word such as "grounded"; NULL past the last mode. */
    const char *(*mode_name)(const tn_mover *mover, uint32_t mode);

    /* Since ABI 1.1; may be NULL. Draws what belongs to one character, such as its rope. */
    void (*draw)(const tn_mover *mover, const void *settings, const tn_mover_state *state,
                 const tn_pen *pen);

    /* May be NULL. The origin has moved to a point: subtracts that from each position that the
     * mover keeps in `own`. */
    void (*shift)(const tn_mover *mover, tn_mover_state *state, tn_vec3 to);
};

#endif
