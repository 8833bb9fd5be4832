/* The validator's own collision geometry: slow, plain, and sharing no code with any plugin, so that
 * it can judge them. All of it rests on one question: how wide is the gap between a hull and a
 * convex obstacle, along a direction? */
#ifndef VALIDATE_OBSTACLE_H
#define VALIDATE_OBSTACLE_H

#include <stdbool.h>
#include <tenon/height_field.h>
#include <tenon/world.h>

/* A piece or a triangle. */
typedef struct obstacle {
    const tn_piece *piece; /* NULL for a triangle */
    tn_vec3 corners[3];    /* of a triangle */
    tn_bounds bounds;
    uint32_t contents;
    uint32_t material; /* of a triangle */
} obstacle;

/* One face of an obstacle. A triangle has one, its front. */
typedef struct facet {
    tn_vec3 normal; /* zero for a triangle without area */
    tn_vec3 centre;
    uint32_t material;
} facet;

/* Negative where the two overlap. The normal points out of the obstacle. */
typedef struct gap {
    float width;
    tn_vec3 normal;
} gap;

typedef struct obstacle_list {
    obstacle *items; /* the caller frees it */
    uint32_t count;
} obstacle_list;

/* A group's pieces, and then its triangles. */
obstacle_list obstacles_of(const tn_group *group);
/* The same with the level's height fields, which are part of group 0. */
obstacle_list obstacles_in(const tn_geometry *level, uint32_t group);

uint32_t obstacle_facet_count(const obstacle *solid);
facet obstacle_facet(const obstacle *solid, uint32_t index);

/* The point of the hull that lies farthest in a unit direction, relative to its position. */
tn_vec3 hull_extreme(tn_hull hull, tn_vec3 direction);

tn_bounds hull_swept_bounds(tn_hull hull, tn_vec3 start, tn_vec3 end, float margin);

float gap_along(const obstacle *solid, tn_hull hull, tn_vec3 position, tn_vec3 normal);

/* The widest gap. For a round hull that is the distance; for a box it is measured to the faces of
 * the obstacle grown by the box, as Quake does. */
gap gap_between(const obstacle *solid, tn_hull hull, tn_vec3 position);

/* The fraction of the move at which the gap has first narrowed to `clearance`, or 1 if it never
 * does. `last` gets the gap there. */
float first_approach(const obstacle *solid, tn_hull hull, tn_vec3 start, tn_vec3 end,
                     float clearance, gap *last);

/* Whether the move begins outside one face, within the tolerance, and does not close on it. */
bool moves_along(const obstacle *solid, tn_hull hull, tn_vec3 start, tn_vec3 end, float tolerance);

/* Whether a triangle turns its back on a move that begins with the hull's middle behind it or does
 * not close on it. Never true of a piece. */
bool faces_away(const obstacle *solid, tn_hull hull, tn_vec3 start, tn_vec3 end);

#endif
