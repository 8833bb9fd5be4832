/* Changing a running actor's mover and its settings, as tn_actors does. */
#ifndef SCENE_TUNING_H
#define SCENE_TUNING_H

#include "scene.h"

uint32_t read_actor_definition(const tn_actors *actors, tn_id id, tn_actor *out);
tn_status set_mover(const tn_actors *actors, tn_id id, const char *mover, const char *settings,
                    tn_error *error);
tn_status tune(const tn_actors *actors, tn_id id, const char *setting, const char *value,
               tn_error *error);

#endif
