/* Box3D collides a shape with at most 256 triangles of one mesh, and passes through the rest. So a
 * mesh gets a second form, as tiles of that many, once there is a shape large enough to need it.
 * Smaller shapes keep to the whole mesh, whose inner edges are all smooth. */
#ifndef BOX3D_TILES_H
#define BOX3D_TILES_H

#include "tags.h"

#define TILE_TRIANGLES 256

typedef struct tiled_mesh {
    b3MeshData *whole;
    b3ShapeId shape;
    ARRAY(b3MeshData *) tiles;
} tiled_mesh;

/* A body's triangles: one mesh, or one for every 256 sources, since a triangle has a byte for its
 * material. Zeroed, there are none. */
typedef struct mesh_set {
    ARRAY(tiled_mesh) meshes;
    float safe_size; /* of the largest shape that cannot cover too many of a mesh's triangles */
} mesh_set;

/* Gives a static body the whole meshes. */
tn_status attach_meshes(const tn_host *host, b3BodyId body, b3ShapeDef definition,
                        const welded_mesh *source, mesh_set *set, tn_error *error);

/* Gives it the tiles too. False when memory runs out. */
bool attach_tiles(const tn_host *host, mesh_set *set);

/* False for a shape and the form of a mesh that is not meant for it. Any thread. */
bool sizes_suit(b3ShapeId a, b3ShapeId b);

/* After its body has been destroyed. */
void release_meshes(const tn_host *host, mesh_set *set);

#endif
