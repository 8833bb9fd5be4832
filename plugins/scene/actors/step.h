/* One actor's step, in its three parts. Each reads the scene and writes only the state and the
 * result, which is what makes prediction a copy and a replay. */
#ifndef SCENE_STEP_H
#define SCENE_STEP_H

#include "scene.h"

typedef struct actor_step {
    const struct scene *scene;
    const object *self;
    tn_actor_state *state;
    tn_actor_result *result;
    struct scene *listener; /* takes the mover's events; NULL in prediction */
} actor_step;

/* Goes where its ground has gone since it last stood on it. */
void ride_ground(const actor_step *step);

/* Goes where the kinematic bodies that moved in this tick push it. */
void give_way(const actor_step *step);

/* Gets out of what it overlaps, then lets the mover move it. */
void obey_command(const actor_step *step, const tn_command *command);

#endif
