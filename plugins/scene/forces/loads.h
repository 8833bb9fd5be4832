/* Forces and loads, from when they are given until the solver has had them. */
#ifndef SCENE_LOADS_H
#define SCENE_LOADS_H

#include "scene.h"

/* As in tn_bodies. */
void add_force(const tn_bodies *bodies, tn_id id, tn_vec3 force, tn_vec3 torque);
tn_status add_load(const tn_bodies *bodies, const tn_load *load, tn_error *error);

/* Gives those that have come since the last frame this one's time. */
void time_loads(population *all, float start, float end);

/* Before the solver steps: hands over the step's share of each. False when memory runs out. */
bool offer_loads(struct scene *scene, tn_step_request *request);

/* After it. */
void age_loads(population *all);

#endif
