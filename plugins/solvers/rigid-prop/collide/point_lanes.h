/* Four points of a patch, one in each lane. */
#ifndef RIGID_POINT_LANES_H
#define RIGID_POINT_LANES_H

#include "patch.h"

typedef struct point_lanes {
    quad x, y, z, separation;
} point_lanes;

/* From four rows of four floats, such as patch_points. It is its own inverse. */
static inline point_lanes lanes_of_points(const void *points)
{
    quad rows[4];
    memcpy(rows, points, sizeof rows);
    quad_transpose(rows);
    return (point_lanes){rows[0], rows[1], rows[2], rows[3]};
}

static inline quad lanes_above(const point_lanes *lanes, tn_plane plane)
{
    return lanes->x * plane.normal.x + lanes->y * plane.normal.y + lanes->z * plane.normal.z -
           plane.offset;
}

#endif
