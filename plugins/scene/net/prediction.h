/* tn_actors.step: one step of an actor on a state of the caller's. */
#ifndef SCENE_PREDICTION_H
#define SCENE_PREDICTION_H

#include "scene.h"

/* The state and the command are sound, and the result is zeroed. */
void predict_step(struct scene *scene, object *item, tn_command command, tn_actor_state *state,
                  tn_actor_result *result);

#endif
