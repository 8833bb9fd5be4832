/* Making, changing and removing bodies, between steps. Each call is as in tn_solver. */
#ifndef BODY_WORLD_BODIES_H
#define BODY_WORLD_BODIES_H

#include "body_world.h"

body_world empty_world(const tn_host *host, const world_list *levels);
void release_world(body_world *world);

/* Makes room in every array for so many slots. */
bool reserve_slots(body_world *world, uint64_t count);

/* Adds the body, or redefines it if it is there. */
tn_status define_body(body_world *world, tn_id id, const tn_body *given, tn_error *error);
/* The same in a slot that is reserved, with parts that it takes over in place of the given shapes.
 */
void install_body(body_world *world, tn_id id, const tn_body *given, part *parts);
void remove_body(body_world *world, body *item);
/* Takes `to` from every position. */
void shift_bodies(body_world *world, tn_vec3 to);

void place_body(body_world *world, body *item, tn_pose pose);
void set_target(body_world *world, body *item, tn_pose pose);
void set_velocity(const body_world *world, body *item, tn_vec3 velocity);
tn_status ignore_pair(body_world *world, body *a, body *b, bool ignored, tn_error *error);

/* After a world has been added or removed. */
void forget_level(body_world *world);

/* Sets its centre, size and form, and leaves its claim to the caller. */
void set_pose(const body_world *world, body *item, tn_pose pose);

/* The velocity with each component cut down to where arithmetic on it cannot overflow. */
tn_vec3 made_finite(const body_world *world, tn_vec3 velocity);

#endif
