/* Convex polyhedra, built from points. */
#ifndef COMMON_MATH_CONVEX_HULL_H
#define COMMON_MATH_CONVEX_HULL_H

#include <tenon/geometry.h>
#include <tenon/host.h>

/* The convex hull of any number of points, coplanar triangles merged into faces. Refuses points
 * without volume, and a hull of too many corners. The result is one block for tn_host.release. */
tn_status polytope_from_points(const tn_host *host, const tn_vec3 *points, uint32_t count,
                               tn_convex **convex, tn_error *error);

#endif
