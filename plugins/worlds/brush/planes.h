/* Sides from the points that editors save, and corners from sides. In inches. */
#ifndef BRUSH_PLANES_H
#define BRUSH_PLANES_H

#include "common/math/carve.h"
#include "import.h"

#define MOST_SIDES 1024u /* of a brush: the compilers' own limit */

static inline dvec dvec_at(const double *xyz)
{
    return (dvec){xyz[0], xyz[1], xyz[2]};
}

static inline brush_side side_of(dvec normal, double offset)
{
    return (brush_side){.normal = {normal.x, normal.y, normal.z}, .offset = offset};
}

/* The side through three points, one after another, that run clockwise seen from outside. False
 * when they lie on a line. */
bool side_through(const double points[9], brush_side *side);

/* The shape of some of the draft's sides; false unless it is a closed solid. Release it either way.
 */
bool shape_of_sides(importer *import, uint32_t first, uint32_t count, polyhedron *shape);

#endif
