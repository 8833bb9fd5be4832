/* Box3D collides a shape with at most 256 triangles of one mesh, and passes through the rest. So a
 * mesh gets a second form, as tiles of that many, once there is a shape large enough to need it.
 * Smaller shapes keep to the whole mesh, whose inner edges are all smooth. */
#ifndef BOX3D_TILES_H
#define BOX3D_TILES_H

#include "solvers/adapting/engine.h"

#include <box3d/box3d.h>

#define TILE_TRIANGLES 256

/* Zeroed, it is no mesh. */
typedef struct tiled_mesh {
    b3MeshData *whole;
    b3ShapeId shape;
    float safe_size; /* of the largest shape that cannot cover too many of its triangles */
    ARRAY(b3MeshData *) tiles;
} tiled_mesh;

/* Every shape of a dynamic body has to be made from a definition that says how far across it is. */
void note_size(b3ShapeDef *definition, float size);

/* Gives a static body the whole mesh. False if Box3D refuses it. */
bool attach_mesh(b3BodyId body, b3ShapeDef definition, const welded_mesh *source, tiled_mesh *mesh);

/* Gives it the tiles too. False when memory runs out. */
bool attach_tiles(const tn_host *host, b3ShapeDef definition, tiled_mesh *mesh);

/* False for a shape and the form of a mesh that is not meant for it. Any thread. */
bool sizes_suit(b3ShapeId a, b3ShapeId b);

/* After its body has been destroyed. */
void release_mesh(const tn_host *host, tiled_mesh *mesh);

#endif
