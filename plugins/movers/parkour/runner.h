/* One tick of one runner: what the state machine and the moves share. */
#ifndef PARKOUR_RUNNER_H
#define PARKOUR_RUNNER_H

#include <stdbool.h>
#include <tenon/character.h>

#include "settings.h"

/* Shorter input is a stick at rest. */
#define DEAD_ZONE 0.1f

/* Input that points away from a wall or a ledge by more than this lets go of it. */
#define LETTING_GO 0.6f

/* Input that points into a wall by more than this share of its length faces it. */
#define FACING 0.75f

/* Slower than this toward or away from a wall is along it. */
#define DRIFT_INCHES_A_SECOND 20.0f

/* The greatest sudden change in a wall's speed that does not shake the runner off. */
#define JERK_INCHES_A_SECOND 800.0f

#define LEDGE_PULLING 1u /* the pull goes on without input */
#define LEDGE_TIGHT 2u   /* there is no room to stand on it */

/* What a runner remembers, in tn_mover_state.own. Times are in seconds. */
typedef struct memory {
    uint32_t move;
    uint32_t last_move; /* what the next one must be allowed to follow */
    uint32_t jump_held;
    uint32_t jump_waiting; /* a press that no move has used yet */
    uint32_t crouched;
    float move_time;  /* since the move began */
    float press_time; /* since jump went down */
    float glide_time; /* used since the last landing */
    float wall_time;  /* used since the last landing or wall hop */
    tn_vec3 wall;     /* the normal of the last wall, or of the face under the last ledge */
    tn_vec3 wall_velocity;
    float climb_time;   /* used since the last landing */
    float ledge_height; /* above the feet */
    uint32_t ledge_flags;
    tn_footing footing;
} memory;

typedef struct runner {
    const parkour_settings *settings;
    tn_command command;
    tn_vec3 input; /* level, and at most 1 long */
    tn_vec3 gravity;
    float dt;
    float grip; /* scales friction and acceleration on the ground */
    bool at_ladder;
    float ledge_distance; /* from the runner's axis, while it holds one */
    tn_walker walker;
    tn_mover_state *state;
    tn_move_result *result;
    memory memory;
} runner;

/* What acts during a tick's travel, after a move's effect has steered. */
typedef struct forces {
    float gravity; /* a factor */
    float drag;    /* a second */
    tn_vec3 press; /* a velocity that holds the runner to a wall, and is not kept */
} forces;

/* A row of the table. */
typedef struct move {
    bool (*is_wanted)(runner *r);
    void (*impulse)(runner *r);
    forces (*effect)(runner *r);
    bool (*is_over)(runner *r);
} move;

/* By name. */
extern const move moves[MOVE_COUNT];

static inline bool on_ground(const runner *r)
{
    return r->state->ground != TN_ID_NONE;
}

static inline bool pressing(const runner *r, uint32_t button)
{
    return (r->command.buttons & button) != 0;
}

/* To the nearest tick, so that rounding in the sum of many ticks decides nothing. */
static inline bool has_passed(const runner *r, float time, float limit)
{
    return time + r->dt / 2 > limit;
}

/* How far the input points into a wall. */
static inline float steering_into(const runner *r, tn_vec3 normal)
{
    return -tn_dot(r->input, tn_normalize(tn_horizontal(normal)));
}

static inline bool faces(const runner *r, tn_vec3 normal)
{
    return steering_into(r, normal) > FACING * tn_max(tn_length(r->input), DEAD_ZONE);
}

static inline bool is_upright(const runner *r, tn_vec3 normal)
{
    return fabsf(normal.z) <= tn_sin_cos(r->settings->wall_run_lean).sin;
}

/* How far from its axis the runner reaches a wall that has had a tick to move at this speed. */
static inline float wall_reach(const runner *r, float speed)
{
    return r->settings->radius + r->settings->wall_run_reach + speed * r->dt;
}

/* How far it looks for a wall that had this velocity, and may have started or reversed since. */
static inline float wall_search(const runner *r, tn_vec3 velocity)
{
    return wall_reach(r, tn_length(velocity) + JERK_INCHES_A_SECOND * r->walker.inch);
}

/* Whether a wall that was found so is the one that it holds, and not another further back. */
static inline bool keeps_hold(const runner *r, float distance, tn_vec3 velocity)
{
    return distance <= wall_reach(r, tn_length(r->memory.wall_velocity) + tn_length(velocity));
}

/* machine.c. The first two are as a mover_definition wants them. */
void runner_reset(const void *settings, tn_mover_state *state);
void runner_move(const tn_move_request *request, float inch, tn_mover_state *state,
                 tn_move_result *result);
tn_hull runner_hull(const parkour_settings *settings, bool crouched);

/* moves.c */
void steer(runner *r, float acceleration, float top_speed);
void leap(runner *r, float speed);
bool jumps_in_air(runner *r);

/* wall.c */
bool seeks_wall(runner *r);
void catch_wall(runner *r);
forces run_wall(runner *r);
bool wall_over(runner *r);
bool jumps_at_wall(runner *r);
void hop_off(runner *r);
bool hop_over(runner *r);

/* ledge.c */
bool reaches_ledge(runner *r);
forces hold_ledge(runner *r);
bool ledge_over(runner *r);

/* volumes.c */
bool takes_ladder(runner *r);
forces climb_ladder(runner *r);
bool ladder_over(runner *r);
bool takes_water(runner *r);
forces swim(runner *r);
bool swim_over(runner *r);
void lift_off(runner *r);

#endif
