/* The world as bytes. */
#ifndef BODY_WORLD_SNAPSHOT_H
#define BODY_WORLD_SNAPSHOT_H

#include <tenon/state.h>

#include "body_world.h"

enum {
    SNAPSHOT_VERSION = 2 /* which added flags, surfaces, remainders and impulses */
};

void write_world(const body_world *world, const tn_sink *sink);

/* Fills an empty world, which is to be released after a failure. */
tn_status read_world(body_world *world, const tn_chunk *chunk, tn_error *error);

#endif
