/* A convex polyhedron with what makes it quick to collide: which vertices and faces are next to
 * each vertex, and its vertices in lanes. */
#ifndef COMMON_SHAPE_POLYTOPE_H
#define COMMON_SHAPE_POLYTOPE_H

#include <tenon/geometry.h>

#include "common/math/frame.h"
#include "common/math/quad.h"

/* A half-edge: where it ends, and the face on its left. */
typedef struct half_edge {
    uint32_t to, face;
} half_edge;

typedef struct vertex_lanes {
    quad x, y, z;
} vertex_lanes;

#define LANE_NEIGHBOURS 8u

/* The first of a vertex's neighbours. It stands in itself for those that it lacks. */
typedef struct neighbour_lanes {
    vertex_lanes rows[LANE_NEIGHBOURS / 4];
    uint16_t vertices[LANE_NEIGHBOURS];
    uint32_t more_first, more_end; /* the edges to the rest */
} neighbour_lanes;

typedef struct polytope {
    tn_convex convex;
    const vertex_lanes *lanes;  /* NULL where there are so many vertices that climbing is quicker */
    const uint32_t *first_edge; /* by vertex, and one more */
    const half_edge *edges;     /* in the order of the vertices that they leave */
    /* Without lanes: each vertex's neighbours, and the support points of a cube map of directions.
     */
    const neighbour_lanes *neighbours;
    const uint16_t *starts;
    tn_bounds bounds;
    tn_vec3 core;    /* a point well inside it */
    float thickness; /* the radius of a ball about the core that fits into it */
    float reach;     /* from the core to the furthest vertex */
    tn_vec3 swings;  /* how far its surface can advance when it turns by a radian about each axis */
} polytope;

/* A multiple of 16. */
uint64_t polytope_bytes(const tn_convex *convex);

/* Into that many zeroed bytes. It points to the convex's arrays. */
const polytope *polytope_prepare(const tn_convex *convex, void *memory);

/* The vertex that is furthest in a direction. A large polytope is climbed from `start`, or if that
 * is 0 from a vertex that lies about that way. */
uint32_t polytope_support(const polytope *shape, tn_vec3 direction, uint32_t start);

/* Only for one that has lanes. */
tn_bounds polytope_turned_bounds(const polytope *shape, const matrix *axes);

/* Of the faces at a vertex, the one that looks most nearly in a direction. */
uint32_t polytope_leading_face(const polytope *shape, uint32_t vertex, tn_vec3 direction);

/* Up to two vertices that are one edge off a face, and reach further than `least` in a direction:
 * the furthest. Returns how many. */
uint32_t polytope_beside_face(const polytope *shape, uint32_t face, tn_vec3 direction, float least,
                              uint32_t found[2]);

#endif
