/* The world as bytes. */
#ifndef BODY_WORLD_SNAPSHOT_H
#define BODY_WORLD_SNAPSHOT_H

#include "common/io/transfer.h"

enum {
    SNAPSHOT_VERSION = 2 /* which added flags, surfaces, remainders and impulses */
};

/* Writes, reads and hashes a body_world. Reading fills an empty one, which is to be released after
 * a failure. */
void describe_world(transfer *way, void *state);

#endif
