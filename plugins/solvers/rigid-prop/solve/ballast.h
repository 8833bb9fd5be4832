/* A contact is only as stiff as its lighter body is heavy, and a sweep hands on only that body's
 * share of an impulse. So a boulder would sink into a box, and then fling it aside. But a body that
 * is squeezed between a heavy one and the ground cannot move on its own anyway. For that step it
 * gets ballast: more inertia, though no more weight. */
#ifndef RIGID_BALLAST_H
#define RIGID_BALLAST_H

#include "plan.h"

/* What presses on a node, directly or through others. */
typedef struct node_pressure {
    tn_vec3 way;
    float mass;       /* that it should have, or 0 */
    float travel;     /* of what presses, along the way */
    uint32_t bearers; /* of a heavy node: how many it presses on directly */
    bool is_backed;   /* something keeps it from giving way */
    bool slips;       /* on that */
} node_pressure;

/* A body as it is without. */
typedef struct ballasted_body {
    uint32_t index;
    tn_vec3 inertia_factor, force, spin;
    float inverse_mass, gravity_scale;
} ballasted_body;

typedef struct ballast_plan {
    index_list links; /* of the islands whose masses are uneven enough */
    ARRAY(node_pressure) pressures;
    ARRAY(ballasted_body) bodies;
} ballast_plan;

/* Once the islands are summed up. False when memory runs out. */
bool put_on_ballast(struct rigid_solver *rigid);

/* Notes a body as it is, for the next call. False when memory runs out. */
bool keep_unballasted(struct rigid_solver *rigid, uint32_t index);
void take_off_ballast(struct rigid_solver *rigid, bool has_stepped);
void ballast_release(const tn_host *host, ballast_plan *plan);

#endif
