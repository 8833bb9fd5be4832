/* Wraps points in triangles: their convex hull, with flat faces not yet merged. */
#ifndef COMMON_MATH_WRAP_H
#define COMMON_MATH_WRAP_H

#include "common/base/array.h"
#include "precise.h"

typedef struct wrap_triangle {
    uint32_t corners[3]; /* indices of points, counter-clockwise from outside */
    int64_t normal[3];   /* on the grid that the points are snapped to */
} wrap_triangle;

typedef ARRAY(wrap_triangle) wrapping;

/* The time for a hull grows with its points times its corners. */
#define MOST_HULL_CORNERS 2048u

/* `bounds` are those of the points, of which there is at least one. TN_BAD_INPUT, when they lie
 * within the tolerance of one plane, and TN_UNSUPPORTED for too many corners. The caller releases
 * the triangles, after a failure too. */
tn_status wrap_points(const tn_host *host, const tn_vec3 *points, uint32_t count, tn_bounds bounds,
                      double tolerance, wrapping *triangles);

#endif
