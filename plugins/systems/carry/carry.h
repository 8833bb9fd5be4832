/* The carry system's data, which its files share. */
#ifndef CARRY_CARRY_H
#define CARRY_CARRY_H

#include <tenon/actors.h>
#include <tenon/bodies.h>
#include <tenon/carry.h>
#include <tenon/events.h>
#include <tenon/joints.h>
#include <tenon/origin.h>
#include <tenon/predictor.h>
#include <tenon/queries.h>
#include <tenon/state.h>
#include <tenon/system.h>

#include "common/base/array.h"

#define GROUND_COSINE 0.7f /* of the steepest surface that bears */

typedef struct carry_settings {
    float push_force, push_speed, push_reach;
    float use_range;
    float hold_distance, hold_drop;
    float hold_speed, hold_acceleration;
    float hold_spin, hold_spin_acceleration;
    float drop_distance;
    float throw_speed;
    uint32_t prop_flying;
} carry_settings;

/* An actor that holds a prop or has one of our buttons down. Others need no record. */
typedef struct hand {
    tn_id actor;
    tn_id prop;
    tn_quat grip; /* the prop's rotation as seen from the actor's yaw */
    uint32_t buttons;
} hand;

/* A prop that passes through an actor because that actor holds it, or has only just let go. */
typedef struct pass {
    tn_id actor;
    tn_id prop;
} pass;

/* A prop that bears some of an actor's weight. */
typedef struct stand {
    tn_id actor;
    tn_id prop;
    tn_vec3 point;
    float share;
} stand;

typedef ARRAY(stand) stand_list; /* by the actor's slot */

struct carry {
    const tn_host *host;
    const carry_settings *settings;
    const tn_bodies *bodies;
    const tn_actors *actors;
    const tn_queries *queries;
    const tn_events *events;
    const tn_joints *joints;

    ARRAY(hand) hands;
    ARRAY(pass) passes;
    stand_list stands;

    /* These are for the tick in hand. */
    uint64_t tick; /* as its events have it */
    stand_list old_stands;
    uint32_t old_stands_done;

    tn_carry table;
    tn_origin_follower follower;
    tn_predictor predictor;
    tn_system system;
    tn_state state;
};

/* An actor at the moment of its turn. */
typedef struct holder {
    tn_id id;
    tn_command command;
    tn_actor_state state;
    tn_actor_result result;
} holder;

/* push.c */
void push_props(const struct carry *carry, const holder *who, tn_id held);

/* momentum.c: what the actor has run into gives way, if it is free to. */
void share_momentum(const struct carry *carry, const holder *who);

/* weight.c: the second is for each actor in turn. */
void begin_weighing(struct carry *carry);
tn_status weigh_on_props(struct carry *carry, const holder *who, tn_id held, tn_error *error);
void end_weighing(struct carry *carry);

/* steer.c: false when the prop has been left too far behind to hold. */
bool steer_prop(const struct carry *carry, const holder *who, const hand *grasp);

/* hands.c */
tn_id held_by(const struct carry *carry, tn_id actor);
tn_status answer_late_command(struct carry *carry, tn_id actor, tn_error *error);
tn_status carry_tick(struct carry *carry, tn_error *error);

/* state.c */
tn_state state_table(struct carry *carry);

#endif
