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
    const quad low[] = {__builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5),
                        __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5)};
    const quad high[] = {__builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7),
                         __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7)};
    return (point_lanes){__builtin_shufflevector(low[0], low[1], 0, 1, 4, 5),
                         __builtin_shufflevector(low[0], low[1], 2, 3, 6, 7),
                         __builtin_shufflevector(high[0], high[1], 0, 1, 4, 5),
                         __builtin_shufflevector(high[0], high[1], 2, 3, 6, 7)};
}

static inline quad lanes_above(const point_lanes *lanes, tn_plane plane)
{
    return lanes->x * plane.normal.x + lanes->y * plane.normal.y + lanes->z * plane.normal.z -
           plane.offset;
}

#endif
