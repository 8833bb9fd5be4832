/* Where a line goes into a convex solid and comes out. */
#ifndef COMMON_SHAPE_RAY_H
#define COMMON_SHAPE_RAY_H

#include "solid.h"

/* Distances from the line's origin, which may be negative. */
typedef struct ray_span {
    float enter, leave;
    tn_vec3 enter_normal, leave_normal; /* out of the solid */
} ray_span;

/* The direction is of unit length, and the solid is no triangle. Edges count, so a line along a
 * floor meets what stands on it. False for a miss. */
bool solid_span(const convex_solid *solid, tn_vec3 origin, tn_vec3 direction, ray_span *span);

#endif
