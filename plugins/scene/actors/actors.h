/* The actors interface, and the link between an actor's state and its object. */
#ifndef SCENE_ACTORS_H
#define SCENE_ACTORS_H

#include "free_space.h"
#include "scene.h"

tn_actors actors_table(struct scene *scene);

/* NULL for an id that is no actor's. */
object *find_actor(const tn_actors *actors, tn_id id);

/* As tn_actors.add. Like actors that ask for one position may share a search. */
tn_status add_actor(struct scene *scene, const tn_actor *given, aside_search *search, tn_id *id,
                    tn_error *error);

/* The named mover, or with NULL the first. */
tn_status find_mover(const struct scene *scene, const char *name, const tn_provider **mover,
                     tn_error *error);

/* An actor at the origin with its mover and settings, for actor_release. */
tn_status actor_make(const struct scene *scene, const char *mover, const char *changes,
                     actor **made, tn_error *error);

/* The shape that stands for a hull among the bodies. */
tn_shape shape_of_hull(tn_hull hull);

/* Whether a state from outside is one that the actor can take. */
bool state_is_sound(const struct scene *scene, const actor *character, const tn_actor_state *state);

void place_actor(struct scene *scene, object *item, tn_vec3 position);
void set_actor_velocity(object *item, tn_vec3 velocity);

/* Whether the actor differs from one with this hull and these contents_of. */
bool is_reshaped(const object *item, const tn_hull *hull, uint32_t contents);

/* Has the object and the solver follow the actor's state. */
tn_status follow_state(struct scene *scene, object *item, bool reshaped, tn_error *error);

/* So that no mover need distrust it. */
tn_command sound_command(tn_command command);

#endif
