/* How far a hull is from an obstacle, and in which direction. */
#ifndef COMMON_COLLISION_GAP_H
#define COMMON_COLLISION_GAP_H

#include "obstacle.h"

typedef struct gap {
    double width; /* negative for an overlap */
    dvec normal;  /* unit, out of the obstacle */
    bool on_face; /* and not at a rounded edge or corner */
} gap;

/* Exact, for a hull and an obstacle of which at least one is round, and whose overlap is less than
 * their radii. */
gap gap_between_cores(const obstacle *solid, const probe *hull);

/* For any two. An overlap is exact, and so is any gap where one of them is round. Otherwise the gap
 * is the widest that one of the obstacle's planes leaves. */
gap gap_between(const obstacle *solid, const probe *hull);

/* Whether a point, in the obstacle's own frame, is straight above or below the face. */
bool is_over_face(const obstacle *solid, uint32_t face, dvec point);

#endif
