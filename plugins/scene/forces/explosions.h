/* A blast, as the impulse that each facet of each body gets from it. */
#ifndef SCENE_EXPLOSIONS_H
#define SCENE_EXPLOSIONS_H

#include "scene.h"

/* As in tn_bodies. */
void explode(const tn_bodies *bodies, tn_vec3 centre, float radius, float strength);

#endif
