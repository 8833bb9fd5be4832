/* A vehicle's springs, tyres and bump stops during one tick, as constraint rows. All vectors here
 * are in the chassis's frame. */
#ifndef WHEEL_RUNNING_GEAR_H
#define WHEEL_RUNNING_GEAR_H

#include "wheel.h"

typedef struct chassis {
    tn_vec3 velocity, spin;
    float inverse_mass;
    tn_vec3 inverse_inertia;
} chassis;

/* One direction in which impulses act at one point. */
typedef struct row {
    tn_vec3 direction;
    tn_vec3 jacobian; /* the angular Jacobian */
    tn_vec3 response; /* and the spin that this gives */
    float give;       /* the change in the row's speed from a unit impulse */
    float ground_speed;
} row;

typedef struct tyre {
    wheel_state *state;
    row normal, along, across;
    float spring, stop; /* the impulses of its spring and its bump stop, so far */
    float preload;      /* the spring's impulse if the speed along the normal stays as it was */
    float first_speed;
    float stiffness; /* how much the impulse falls as that speed rises */
    float least_spring, most_spring;
    float friction;
    float least_along, most_along;
    float creep; /* the speed across at which the tyre gives all its grip */
    float prop_give, first_along, first_across;
} tyre;

typedef struct stop_row {
    const bump_stop *stop;
    row line;
    tyre *loaded;    /* the tyre that it presses on the ground, or NULL */
    float prop_give; /* as a row's, of a loose body underneath */
    bool prop_is_held_up;
    float impulse;
} stop_row;

typedef struct running_gear {
    tyre tyres[MOST_WHEELS];
    stop_row stops[2 * MOST_WHEELS];
    uint32_t tyre_count, stop_count;
} running_gear;

static inline float row_speed(const chassis *body, const row *line)
{
    return tn_dot(body->velocity, line->direction) + tn_dot(body->spin, line->jacobian) -
           line->ground_speed;
}

/* running_gear.c: before the rows are solved, and after. Finishing pushes the props underneath. */
void prepare_gear(const ride *moment, const intent *wish, const chassis *body, running_gear *gear);
void finish_gear(const ride *moment, const intent *wish, const chassis *body,
                 const running_gear *gear);

/* energy.c */
void balance_energy(const ride *moment, const running_gear *gear, const chassis *before,
                    chassis *after);

#endif
