/* The casts interface. */
#ifndef SCENE_CASTS_H
#define SCENE_CASTS_H

#include "scene.h"

tn_casts casts_table(struct scene *scene);

#endif
