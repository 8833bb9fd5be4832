/* Adding worlds to the level and taking them out, as tn_bodies does. */
#ifndef SCENE_WORLDS_H
#define SCENE_WORLDS_H

#include "scene.h"

tn_status add_world(const tn_bodies *bodies, const tn_world *world, tn_error *error);
void remove_world(const tn_bodies *bodies, const tn_world *world);

tn_status add_sited_world(struct scene *scene, const tn_world *world, dvec site, tn_error *error);

/* Keeps scene.lone_world true, after a world has come, gone or moved. */
void note_lone_world(struct scene *scene);

#endif
