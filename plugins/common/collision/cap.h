/* A capsule that is in front of a triangle and nearest to it at one cap, as a character is to the
 * ground. Only the centre of that cap matters then, which is far cheaper than a segment. */
#ifndef COMMON_COLLISION_CAP_H
#define COMMON_COLLISION_CAP_H

#include "obstacle.h"

typedef struct cap {
    dvec centre;
    dvec front;    /* the triangle's normal */
    double height; /* of the centre above the triangle's plane */
    double rise;   /* from the capsule's middle to the centre */
} cap;

/* The cap that is nearer to the plane. False unless this is a capsule in front of a triangle. */
static inline bool find_cap(const obstacle *solid, const probe *hull, cap *found)
{
    if (!solid->one_sided || solid->turn || hull->radius == 0 || hull->half.z == 0) {
        return false;
    }
    const dplane front = blocks_plane(solid->blocks, 0);
    const double rise = front.normal.z < 0 ? hull->half.z : -hull->half.z;
    const dvec centre = {hull->centre.x, hull->centre.y, hull->centre.z + rise};
    *found = (cap){centre, front.normal, dplane_distance(front, centre), rise};
    return found->height > LEAST_PART * hull->radius;
}

/* False for a cap that is straight over the triangle. Otherwise it gives the shortest step to the
 * cap's centre, which is from one of the edges that it is outside of. */
static inline bool step_from_rim(const obstacle *triangle, const cap *end, dvec *shortest)
{
    double least = INFINITY;
#pragma GCC unroll 3
    for (uint32_t from = 0; from < 3; from++) {
        const dvec edge = dvec_sub(triangle->corners[(from + 1) % 3], triangle->corners[from]);
        const dvec offset = dvec_sub(end->centre, triangle->corners[from]);
        if (dvec_dot(dvec_cross(edge, offset), end->front) <= 0) {
            const double share = clamped(dvec_dot(offset, edge) / dvec_dot(edge, edge), 0, 1);
            const dvec step = dvec_add_scaled(offset, edge, -share);
            if (dvec_dot(step, step) < least) {
                least = dvec_dot(step, step);
                *shortest = step;
            }
        }
    }
    return least < INFINITY;
}

/* Distance is convex along the capsule's axis, so it is least at the cap if it grows from there. */
static inline bool is_nearest_part(const cap *end, dvec step)
{
    return step.z * end->rise <= 0;
}

#endif
