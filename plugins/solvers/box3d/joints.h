/* What Box3D's joints need of the rest of the adapter. */
#ifndef BOX3D_JOINTS_H
#define BOX3D_JOINTS_H

#include "shapes.h"

/* NULL is the world. */
b3BodyId id_of_body(const struct engine *engine, const struct engine_body *body);
b3WorldId id_of_world(const struct engine *engine);

/* The count of steps, as data that is never NULL. */
void *step_as_data(const struct engine *engine);

/* After a step: marks the joints that one substep loaded enough to break them. */
void mark_overloaded_joints(const struct engine *engine);

#endif
