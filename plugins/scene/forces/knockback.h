/* To the solver an actor cannot be moved. For one that can, what a prop has lost on it is shared
 * out afterwards, as in a collision of two free bodies. */
#ifndef SCENE_KNOCKBACK_H
#define SCENE_KNOCKBACK_H

#include "scene.h"

/* For the impacts from that record on. */
void knock_actors_back(struct scene *scene, uint32_t first);

#endif
