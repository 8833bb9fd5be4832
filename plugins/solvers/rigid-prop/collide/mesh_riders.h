/* Continuous collision with meshes that move. A triangle has no inside, so a thin prop that is
 * driven in as far as its middle would come out at the back. Once all has moved, this puts back
 * each prop whose middle has crossed, as the mesh sees it. */
#ifndef RIGID_MESH_RIDERS_H
#define RIGID_MESH_RIDERS_H

#include "common/shape/parts.h"

struct rigid_solver;

typedef struct mesh_rider {
    uint32_t body, mesh;
    frame start; /* the body's, within the mesh's */
} mesh_rider;

/* Before anything moves. False when memory runs out. */
bool note_mesh_riders(struct rigid_solver *rigid);
void stop_mesh_riders(struct rigid_solver *rigid);

#endif
