/* The nearest points of a segment and a triangle, which is what a capsule on a mesh comes to. */
#ifndef COMMON_SHAPE_SEGMENT_TRIANGLE_H
#define COMMON_SHAPE_SEGMENT_TRIANGLE_H

#include "distance.h"

/* For a round solid's core. False if that is within `tolerance` of the triangle, or through it. */
bool segment_triangle_gap(const convex_solid *round, const convex_solid *triangle, float tolerance,
                          solid_gap *found);

#endif
