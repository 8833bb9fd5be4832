/* A query's hull, as an upright box with a radius around it. A ray's box is a point and a
 * capsule's is a segment, so one formula gives the reach of every kind of hull. */
#ifndef COMMON_COLLISION_PROBE_H
#define COMMON_COLLISION_PROBE_H

#include "common/math/precise.h"

#include <stdbool.h>
#include <tenon/world.h>

/* A part of a unit normal below this is rounding. */
#define LEAST_PART 1e-6

typedef struct probe {
    dvec centre; /* in the world's axes, from the obstacles' origin */
    dvec half;
    double radius;
} probe;

static inline probe probe_at(tn_hull hull, tn_vec3 position, tn_vec3 origin)
{
    const dvec least = dvec_from(hull.bounds.min);
    const dvec half = dvec_scale(dvec_sub(dvec_from(hull.bounds.max), least), 0.5);
    const dvec from_origin = dvec_sub(dvec_from(position), dvec_from(origin));
    const dvec centre = dvec_add(from_origin, dvec_add(least, half));
    if (hull.kind == TN_HULL_BOX) {
        return (probe){centre, half, 0};
    }
    const double segment = hull.kind == TN_HULL_CAPSULE ? greater(half.z - half.x, 0) : 0;
    return (probe){centre, {0, 0, segment}, half.x};
}

/* How far the hull reaches from its centre along a unit direction. */
static inline double probe_reach(const probe *hull, dvec direction)
{
    return dvec_dot(dvec_abs(direction), hull->half) + hull->radius;
}

/* Rounding a position cannot move it toward a plane that is square to an axis. */
static inline bool is_axial(dvec normal)
{
    const dvec parts = dvec_abs(normal);
    return parts.x + parts.y + parts.z == 1;
}

/* From a box's centre to the middle of the corner, edge or side that meets a surface first. */
static inline dvec box_foremost(dvec half, dvec normal)
{
    return (dvec){half.x * ((normal.x < -LEAST_PART) - (normal.x > LEAST_PART)),
                  half.y * ((normal.y < -LEAST_PART) - (normal.y > LEAST_PART)),
                  half.z * ((normal.z < -LEAST_PART) - (normal.z > LEAST_PART))};
}

/* The half sizes of the hull's bounds. */
static inline dvec probe_extent(const probe *hull)
{
    return dvec_add(hull->half, (dvec){hull->radius, hull->radius, hull->radius});
}

/* Negative where the hull reaches behind the plane. */
static inline double probe_gap(const probe *hull, dplane plane)
{
    return dplane_distance(plane, hull->centre) - probe_reach(hull, plane.normal);
}

#endif
