/* To the solver an actor cannot be moved. For one that can, what a prop has lost on it is shared
 * out afterwards, as in a collision of two free bodies. */
#ifndef SCENE_KNOCKBACK_H
#define SCENE_KNOCKBACK_H

#include "events/impacts.h"

/* For a hit within a standing collision. True if it was none: the prop has only kept up with an
 * actor that it is pushing along, and the two have now shared their momentum. */
bool push_actor_along(struct scene *scene, const touch *contact, const hit_details *hit);

/* For the impacts from that record on. */
void knock_actors_back(struct scene *scene, uint32_t first);

#endif
