/* A node's `motion` as a body's mass, inertia and velocities. */
#ifndef GLTF_MOTION_H
#define GLTF_MOTION_H

#include <tenon/body.h>

#include "roles.h"

/* `frame` is the body's. `unit` is the native length of one of the file's. */
void motion_read(document *file, const role *part, const transform *place, const transform *frame,
                 double unit, tn_body *body);

#endif
