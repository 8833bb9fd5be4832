/* Carves a convex polyhedron out of a block, one plane at a time. The block is closed and each cut
 * keeps it closed, so faces always agree on their corners, however the arithmetic rounds. */
#ifndef COMMON_MATH_CARVE_H
#define COMMON_MATH_CARVE_H

#include "common/base/array.h"
#include "precise.h"

#include <tenon/geometry.h>

/* The source of a face that is left of the block. */
#define CARVE_BLOCK UINT32_MAX

/* Corner i of a box has the greater x where bit 0 of i is set, y for bit 1 and z for bit 2. The
 * faces look along +z, -z, +y, -y, +x and -x. */
extern const tn_face box_faces[6];
extern const uint32_t box_indices[24];
void box_corners(dvec least, dvec greatest, dvec corners[8]);

typedef struct polyhedron {
    ARRAY(dvec) corners;
    ARRAY(tn_face) faces;
    ARRAY(uint32_t) sources; /* of each face: the index of its plane */
    ARRAY(uint32_t) indices;
} polyhedron;

/* Leaves in `result`, which may be zeroed or used before, the part of the block behind all planes.
 * A plane that would take off less than the tolerance makes no face, unless the solid is too thin
 * for that tolerance. TN_BAD_INPUT, when nothing with volume is left. */
tn_status carve(const tn_host *host, dvec least, dvec greatest, const dplane *planes,
                uint32_t plane_count, double tolerance, polyhedron *result);

/* Whether a face of the block is left, so that the planes alone close no solid within it. */
bool polyhedron_is_unbounded(const polyhedron *solid);

void polyhedron_release(const tn_host *host, polyhedron *solid);

#endif
