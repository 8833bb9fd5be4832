/* Where the mass of a list of shapes lies. */
#ifndef COMMON_SHAPE_MASS_H
#define COMMON_SHAPE_MASS_H

#include <tenon/body.h>

#include "common/spatial/tree.h"

/* Integrals over a solid: of 1, of the position p, and of p times p transposed. */
typedef struct moments {
    double volume;
    double first[3];
    double second[3][3];
} moments;

/* Space that several shapes share belongs to the first of them. */
typedef struct mass_distribution {
    moments plain;    /* of the shapes without a density of their own */
    moments weighted; /* of the others, times their densities */
    double volume;    /* of all */
} mass_distribution;

void moments_add(moments *sum, const moments *part, double factor);

/* The shapes are complete, and `bounds` has those of each. The tree over them may be NULL. */
mass_distribution mass_distribute(const tn_shape *shapes, const tn_bounds *bounds, uint32_t count,
                                  const tree *shape_tree, float metre);

#endif
