/* A body's own copies of its shapes. */
#ifndef BODY_WORLD_PARTS_H
#define BODY_WORLD_PARTS_H

#include "body_world.h"

tn_status copy_parts(const tn_host *host, const tn_body *given, part **made, tn_error *error);
void release_parts(const tn_host *host, part *parts, uint32_t count);

/* Gives a convex part its points and its hull. */
tn_status wrap_part(const tn_host *host, part *copy, const void *points, uint32_t count,
                    tn_error *error);

/* For outline.parts_hash. It holds only within this process. */
uint64_t hash_parts(const part *parts, uint32_t count);

#endif
