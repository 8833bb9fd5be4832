/* Waking what lies in a liquid that comes, goes, moves or changes. What floats touches nothing that
 * the solver could wake it by. */
#ifndef SCENE_STIRRING_H
#define SCENE_STIRRING_H

#include "scene.h"

/* Each does nothing where there is no liquid. */
void stir_liquid(struct scene *scene, const object *item);
void stir_world(struct scene *scene, uint32_t index);

#endif
