/* Jumping to a given height. */
#ifndef WALK_JUMP_H
#define WALK_JUMP_H

#include "common/collision/body_move.h"

/* Against gravity, or +z where there is none. */
tn_vec3 upward(const tn_bodies *bodies);

/* As tn_walking.jump. */
bool jump_to_height(const scene_tables *scene, tn_id id, float height);

#endif
