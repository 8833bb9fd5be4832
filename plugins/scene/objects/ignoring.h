/* Which objects pass through each other. */
#ifndef SCENE_IGNORING_H
#define SCENE_IGNORING_H

#include "scene.h"

/* By their categories and masks, and unless they are joined or were told to ignore each other. */
bool objects_collide(const population *all, const object *a, const object *b);

bool pair_is_ignored(const population *all, const object *a, const object *b);

/* Adding needs room for one more in the population's list. */
void set_pair_ignored(population *all, object *a, object *b, bool ignored);

void forget_ignored_pairs(population *all, object *item);

/* The order of lists of pairs: by slot, first and then second. */
bool pair_precedes(id_pair a, id_pair b);

#endif
