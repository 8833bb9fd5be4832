/* The scene's actors: characters that a mover moves. They ride what they stand on, are pushed by
 * kinematic bodies, and get out of what they overlap. An actor is also an object of TN_BODIES,
 * which finds, reads, places and removes it, and whose rules on threads and stale ids hold here
 * too. */
#ifndef TENON_ACTORS_H
#define TENON_ACTORS_H

#include "error.h"
#include "mover.h"

#define TN_ACTORS "tenon.actors/1"

/* Props and other actors pass through it, and it through them. */
#define TN_ACTOR_NOT_SOLID 1u
/* If its position is taken, it starts at the nearest free one that it could walk to. */
#define TN_ACTOR_MOVE_ASIDE 2u
/* Since ABI 1.1: a prop that strikes it moves it, by their masses. Otherwise none ever does. */
#define TN_ACTOR_KNOCKBACK 4u

#define TN_ACTOR_MASS 80.0f

/* Zero is the default of every field but `size`. The scene copies the text. */
typedef struct tn_actor {
    uint32_t size;
    uint32_t flags;
    const char *name;
    const char *tag;
    const char *mover;    /* a chosen mover's name; the first by default */
    const char *settings; /* lines of "key = value" that change the mover's for this actor */
    uint64_t user_data;
    tn_vec3 position;
    tn_vec3 velocity;
    float yaw, pitch;
    float mass; /* since ABI 1.1; by default TN_ACTOR_MASS */
    uint32_t reserved;
} tn_actor;

#define TN_ACTOR_STUCK 1u   /* inside a solid, with no way out nearby */
#define TN_ACTOR_CRUSHED 2u /* a kinematic body presses it against something */
#define TN_ACTOR_PLACED 4u  /* teleported since its last step */

/* All that one step hands to the next. Plain data. */
typedef struct tn_actor_state {
    tn_mover_state mover;
    tn_pose ground_pose;     /* where its ground was when it last stood on it */
    tn_vec3 ground_velocity; /* how fast that was carrying it */
    uint32_t flags;
    float gravity_scale; /* since ABI 1.1; 0 means 1 */
} tn_actor_state;

typedef struct tn_actor_result {
    tn_move_result move;
    tn_id obstacle; /* what it is stuck in or crushed by */
    float turn;     /* degrees that its ground turned it: add them to the view's yaw */
    uint32_t reserved;
} tn_actor_result;

typedef struct tn_actors tn_actors;
struct tn_actors {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* `id` may be NULL. Refuses a name that is taken, and an unknown mover or setting. */
    tn_status (*add)(const tn_actors *actors, const tn_actor *actor, tn_id *id, tn_error *error);

    /* As tn_bodies.next, over actors alone. */
    tn_id (*next)(const tn_actors *actors, tn_id id);

    /* Reads and replaces the command, which holds until then. Its numbers are clamped to their
     * ranges, and one that is not finite counts as 0. Turning ground adds to its yaw. */
    void (*command)(const tn_actors *actors, tn_id id, tn_command *command);
    void (*set_command)(const tn_actors *actors, tn_id id, const tn_command *command);

    /* The state now and what its last step did; either may be NULL. For an id that is no actor's
     * it returns 0 and zeroes them. */
    uint32_t (*read)(const tn_actors *actors, tn_id id, tn_actor_state *state,
                     tn_actor_result *result);

    /* The mover's word for the actor's mode; "" for an id that is no actor's. */
    const char *(*mode_name)(const tn_actors *actors, tn_id id);

    /* The step that a tick takes (ride, give way, get free, move), on a state of the caller's. It
     * changes nothing in the scene and raises no event, so a client predicts by replaying commands
     * on a copy. */
    void (*step)(const tn_actors *actors, tn_id id, const tn_command *command,
                 tn_actor_state *state, tn_actor_result *result);

    /* Replaces the actor's state, as when the server has spoken. This and `step` pass over a state
     * that no actor could have, such as one with a flat hull or a mode that its mover lacks. */
    void (*set_state)(const tn_actors *actors, tn_id id, const tn_actor_state *state);

    /* Since ABI 1.1. Fills `actor`, up to its size, as `add` would make it now. Its texts are valid
     * until it is removed, restored, or given another mover or other settings. Returns 0 for an id
     * that is no actor's. */
    uint32_t (*definition)(const tn_actors *actors, tn_id id, tn_actor *actor);

    /* Gives a running actor a mover and settings, as in tn_actor; NULL keeps the mover. With the
     * same mover it keeps its whole state, and with another its position and velocity. For an id
     * that is no actor's, this and the next do nothing and succeed. */
    tn_status (*set_mover)(const tn_actors *actors, tn_id id, const char *mover,
                           const char *settings, tn_error *error);

    /* Changes one of its mover's settings, and keeps the others. The value is written as in an ini,
     * and NULL gives back the ini's. */
    tn_status (*tune)(const tn_actors *actors, tn_id id, const char *setting, const char *value,
                      tn_error *error);
};

static inline tn_command tn_actor_command(const tn_actors *actors, tn_id id)
{
    tn_command command;
    actors->command(actors, id, &command);
    return command;
}

static inline tn_actor_state tn_actor_read(const tn_actors *actors, tn_id id)
{
    tn_actor_state state;
    actors->read(actors, id, &state, NULL);
    return state;
}

/* Client prediction: where the actor is after the commands, from a state that the server sent. It
 * drops their results, which the client saw when each command was new. Everything else stays where
 * the client's scene has it, so a rider ends up on its lift as that is now. */
static inline tn_actor_state tn_actor_predict(const tn_actors *actors, tn_id id,
                                              tn_actor_state state, const tn_command *commands,
                                              uint32_t count)
{
    tn_actor_result result;
    for (uint32_t i = 0; i < count; i++) {
        actors->step(actors, id, &commands[i], &state, &result);
    }
    return state;
}

static inline tn_vec3 tn_actor_eye(const tn_actor_state *state)
{
    return tn_add(state->mover.position, tn_vec(0, 0, state->mover.eye_height));
}

#endif
