/* One tick of one player: what its steps share, and the steps that live outside move.c. */
#ifndef SOURCE_PLAYER_H
#define SOURCE_PLAYER_H

#include <stdbool.h>
#include <tenon/character.h>
#include <tenon/restraints.h>

#include "settings.h"

enum {
    GROUNDED,
    AIRBORNE,
    SWIMMING,
    LADDER,
    NOCLIP,
    MODE_COUNT
};

/* What a player remembers, in tn_mover_state.own. */
typedef struct memory {
    uint32_t ducked;
    uint32_t jump_held;    /* the button has not been up since the last jump */
    uint32_t ground_known; /* the state's ground was looked for at `looked_from` */
    tn_vec3 looked_from;
    float stride;      /* distance since the last footstep */
    uint32_t jumping;  /* it has not landed since it jumped or was kicked upward */
    float jumped_from; /* the height of that */
    float rise;        /* the upward speed with which the last tick ended */
    float skid;        /* seconds for which the ground has no grip */
    tn_vec3 bank;      /* the way to the bank that it is hopping onto, or zero */
    float hop_delay;   /* seconds until it may jump, under TN_MOVER_NO_HOP */
} memory;

typedef struct player {
    const source_settings *settings;
    tn_command command;
    const tn_move_request *request;
    tn_vec3 gravity;
    float dt;
    tn_walker walker;
    tn_mover_state *state;
    tn_move_result *result;
    memory memory;
    bool on_ladder;
    float fall_speed; /* when the tick began */
} player;

static inline bool on_ground(const player *p)
{
    return p->state->ground != TN_ID_NONE;
}

static inline bool pressing(const player *p, uint32_t button)
{
    return (p->command.buttons & button) != 0;
}

static inline bool is_under(const player *p, uint32_t restraint)
{
    return (p->state->flags & restraint) != 0;
}

static inline bool wants_jump(const player *p)
{
    return pressing(p, TN_BUTTON_JUMP) && (!p->memory.jump_held || p->settings->auto_hop);
}

/* move.c: the algorithm, as a mover_definition wants it. */
void player_reset(const void *settings, tn_mover_state *state);
void player_shift(tn_mover_state *state, tn_vec3 to);
void player_move(const tn_move_request *request, float inch, tn_mover_state *state,
                 tn_move_result *result);

/* velocity.c: what the player asks for, and how the velocity answers. */
typedef struct wish {
    tn_vec3 direction;
    float speed;
} wish;

wish wish_to_run(const player *p);
wish wish_to_swim(const player *p);
wish wish_to_climb(const player *p);
wish wish_to_fly(const player *p);
void apply_friction(player *p, float grip);
void apply_water_drag(player *p);
void accelerate(player *p, wish wanted, float rate);
void air_accelerate(player *p, wish wanted);
void limit_velocity(player *p);

/* ground.c */
void notice_kick_and_teleport(player *p);
float ground_grip(const player *p); /* from 0 on a slick floor to 1 on a usual one */
bool ground_is_known(const player *p);
void categorize_position(player *p);
void settle_on(player *p, const tn_ground *ground);

/* duck.c */
void set_hull(const source_settings *settings, bool ducked, tn_mover_state *state);
void apply_duck(player *p);

/* restraints.c: what a level imposes. */
void apply_restraints(player *p);
bool may_stand(const player *p);
void delay_hop(player *p);
void cling_to_floor(player *p);

#endif
