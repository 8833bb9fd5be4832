/* The distance between any two convex solids, their depth where they overlap, and casts. */
#ifndef COMMON_SHAPE_DISTANCE_H
#define COMMON_SHAPE_DISTANCE_H

#include "solid.h"

/* The vertices at which the last search ended. Zeroed, it is empty; any contents are safe. */
typedef struct simplex_cache {
    uint16_t vertices[3][2];
    uint16_t count;
    uint16_t unused;
} simplex_cache;

typedef struct distance_request {
    float tolerance;
    float limit; /* once the gap is known to be wider, any such lower bound will do */
    /* For solids that may overlap: the normal that they had, times how deep they may be. */
    tn_vec3 way_out;
} distance_request;

typedef struct solid_gap {
    tn_vec3 normal;       /* out of the second solid */
    float gap;            /* along it; negative where they overlap */
    tn_vec3 point;        /* on the first solid */
    uint32_t vertices[2]; /* of each solid's support point along the normal */
} solid_gap;

/* The depth of an overlap is the least among the ways out near the one that is tried first. */
solid_gap solids_separation(const convex_solid *a, const convex_solid *b,
                            const distance_request *request, simplex_cache *cache);

/* The share of a move after which the first solid's gap has closed to `clearance`, which may be
 * negative; above 1 if it never does. */
float solids_cast(const convex_solid *a, const convex_solid *b, tn_vec3 move, float clearance,
                  float tolerance);

#endif
