/* Making, changing and removing bodies, between steps. Each call is as in tn_solver. */
#ifndef BODY_WORLD_BODIES_H
#define BODY_WORLD_BODIES_H

#include "body_world.h"

body_world empty_world(const tn_host *host, const world_list *levels);
void release_world(body_world *world);

/* Makes room in every array for so many slots. */
bool reserve_slots(body_world *world, uint64_t count);

/* Gives a convex part its points and its hull. */
tn_status wrap_part(const tn_host *host, part *copy, const void *points, uint32_t count,
                    tn_error *error);
void release_parts(const tn_host *host, part *parts, uint32_t count);

/* Adds the body, or redefines it if it is there. */
tn_status define_body(body_world *world, tn_id id, const tn_body *given, tn_error *error);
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
