/* The validator's own world, on which movers, solvers and systems are tried. Lengths here are in
 * metres, and every floor is at z = 0. */
#ifndef VALIDATE_ROOM_H
#define VALIDATE_ROOM_H

#include <tenon/host.h>

#include "block.h"
#include "obstacle.h"

/* One slab of floor reaches this far from the origin each way, and is clear within ROOM_CLEAR. */
#define ROOM_HALF 20.0f
#define ROOM_CLEAR 9.0f

/* A tall wall, 2 cm thick, faces -x here. */
#define ROOM_WALL_X 15.0f

/* Two lanes run from -ROOM_LANE_HALF to ROOM_LANE_HALF in x: of flush tiles and of triangles. */
#define ROOM_LANE_HALF 8u
#define ROOM_TILES_Y 24.0f
#define ROOM_MESH_Y 30.0f

/* A pool of water, and a volume that only stops players, stand 2 m tall on the floor. */
#define ROOM_VOLUMES_X (-16.0f)
#define ROOM_WATER_Y 12.0f
#define ROOM_CLIP_Y 17.0f

/* Stairs, a ramp and a low ceiling lie round about here. */
#define ROOM_CLUTTER_XY (-14.0f)

/* The movable group: a deck 4 m square, with the middle of its top at (5, 5, 1). */
#define ROOM_DECK 1u
#define ROOM_DECK_XY 5.0f
#define ROOM_DECK_TOP 1.0f

#define ROOM_MOST_PIECES 32u

/* It points into itself, so it cannot be moved. */
typedef struct room {
    tn_world world;
    float skin;
    tn_geometry geometry;
    tn_group groups[2];
    obstacle_list obstacles[2];
    tn_piece pieces[ROOM_MOST_PIECES];
    block_storage storage[ROOM_MOST_PIECES];
    tn_mesh mesh;
    tn_vec3 mesh_vertices[2 * (ROOM_LANE_HALF + 1)];
    uint32_t mesh_indices[6 * ROOM_LANE_HALF];
} room;

void room_build(room *built, const tn_host *host);
/* After a check has changed the triangles or the height fields that it lists. */
void room_relist(room *built);
void room_release(room *built);

#endif
