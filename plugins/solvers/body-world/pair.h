/* A dynamic body against one obstacle: another body, or with NULL the level.
 *
 * A sweep stops where the two just touch. Overlaps up to a skin deep count as touching, so a body
 * passes over the seam between two flush obstacles without meeting the second one's side. */
#ifndef BODY_WORLD_PAIR_H
#define BODY_WORLD_PAIR_H

#include "body_world.h"

/* A touch lasts until a gap this wide opens. */
#define PARTING_GAP_METRES 0.005f

typedef struct impact {
    float fraction; /* 1 after a miss */
    /* How much further, in skins, a rival impact may be and still come first. Where a face and an
     * edge are met together, the edge is a seam. */
    float doubt;
    tn_vec3 normal;
    tn_vec3 nudge;        /* that the trace contract adds, to undo rounding on a slope */
    bool inside;          /* the start is an overlap */
    uint32_t piece;       /* the obstacle's shape, or for the level its world */
    const char *material; /* of a world's face, or NULL */
    body *other;
} impact;

typedef struct overlap {
    float depth; /* 0 for none */
    tn_vec3 normal;
    body *other;
} overlap;

#define NO_SHIFT tn_vec(0, 0, 0)

/* Kinematic bodies are put at their targets when a step begins. One that should still have some way
 * to go is instead met from a place that is shifted by as much. */
static inline tn_vec3 lead_of(const body_world *world, const body *mover, const body *other)
{
    return tn_scale(tn_sub(travel_at(world, other, mover->centre), mover->carried),
                    mover->shoves ? 0 : mover->time_left);
}

/* Both take the mover to be `shift` from where it is. */
impact sweep_pair(const body_world *world, const body *mover, body *other, tn_vec3 shift,
                  tn_vec3 move);
overlap overlap_pair(const body_world *world, const body *mover, body *other, tn_vec3 shift);

#endif
