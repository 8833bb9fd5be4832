/* Balls inside a solid, which continuous collision keeps out of other solids. Pure geometry. */
#ifndef RIGID_PROBES_H
#define RIGID_PROBES_H

#include "common/shape/parts.h"

#define MOST_PROBES 7u

typedef struct probe {
    tn_vec3 start, end;
    float radius;
} probe;

/* Into how many to cut a probe's path past a body that turns, so that each is about straight. */
uint32_t count_straight_legs(tn_quat before, tn_quat after);

/* The solid's core, and the ends of a rod or the corners of a plate, which spin could swing through
 * a wall. Sets no ends. A triangle has none. */
uint32_t find_probes(const convex_solid *solid, probe probes[MOST_PROBES]);

typedef struct probe_hit {
    float share;    /* of its path that it may go */
    tn_vec3 normal; /* of what stops it, if that is below 1 */
} probe_hit;

/* All in the frame of the set. */
probe_hit cast_probe(const part_set *set, const probe *ball, bool two_sided);

/* Where it ends if it slides along what it meets. At the end of its path, if that takes it round.
 */
tn_vec3 slide_probe(const part_set *set, const probe *ball, bool two_sided);

/* For a probe that starts inside solids of a set, which the last lets go: the shift that leaves it
 * no deeper in them than it was. */
tn_vec3 undo_sinking(const part_set *set, const probe *ball);

#endif
