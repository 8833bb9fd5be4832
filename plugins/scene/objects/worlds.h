/* Adding worlds to the level and taking them out, as tn_bodies does. */
#ifndef SCENE_WORLDS_H
#define SCENE_WORLDS_H

#include "scene.h"

tn_status add_world(const tn_bodies *bodies, const tn_world *world, tn_error *error);
void remove_world(const tn_bodies *bodies, const tn_world *world);

#endif
