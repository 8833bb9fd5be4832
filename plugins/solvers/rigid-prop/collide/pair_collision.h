/* A pair of bodies while it is being collided. */
#ifndef RIGID_PAIR_COLLISION_H
#define RIGID_PAIR_COLLISION_H

#include "../rigid.h"

typedef struct pair_collision {
    const rigid_solver *rigid;
    const body_pair *pair;
    const rigid_body *bodies[2];
    const body_travel *travels[2];
    const tn_vec3 *turns[2];
    float thinner, slop, margin;
    float unused_margin; /* parts that are collided in every step need less */
    float clearance; /* if there are no patches: how far the bodies can move before there may be */
    bool is_convex;
    simplex_cache features;
    patch_merger found; /* in the world's axes, from the first body's centre */
} pair_collision;

/* How one body moves as the other sees it. */
typedef struct relative_motion {
    tn_vec3 shift, turn;
    float bend; /* by which the other's turning takes the path off its tangent */
} relative_motion;

static inline __attribute__((always_inline)) relative_motion
motion_of(const pair_collision *collision, uint32_t side)
{
    const tn_vec3 turn = *collision->turns[!side];
    const tn_vec3 carried =
        tn_cross(turn, tn_sub(collision->bodies[side]->centre, collision->bodies[!side]->centre));
    const tn_vec3 shift = tn_sub(collision->travels[side]->shift, collision->travels[!side]->shift);
    return (relative_motion){tn_sub(shift, carried), tn_sub(*collision->turns[side], turn),
                             tn_length(tn_cross(turn, tn_add_scaled(shift, carried, -0.5f)))};
}

/* narrow.c: finds the patches as if every point moved in a straight line. */
void collide_straight(pair_collision *collision, const part_sets sets[2],
                      const contact_plane *plane);

/* Whether the next is worth a call. */
static inline bool may_curve(const pair_collision *collision)
{
    return collision->travels[0]->swing + collision->travels[1]->swing >
           collision->rigid->tuning.margin / 2;
}

/* legs.c: finds them along the bodies' true paths. False where straight lines do as well. */
bool collide_in_legs(pair_collision *collision, const part_sets sets[2]);

#endif
