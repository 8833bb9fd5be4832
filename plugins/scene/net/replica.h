/* A client's side: a delta is read and checked whole (reading.c) before anything changes
 * (replica.c). */
#ifndef SCENE_REPLICA_H
#define SCENE_REPLICA_H

#include "frames.h"

/* An object that a delta defines. Its texts point into the delta. */
typedef struct arrival {
    uint32_t index; /* in the new frame */
    const char *name;
    definition *definition;
    actor *actor;
} arrival;

typedef struct delta {
    ARRAY(arrival) arrivals;
    byte_reader gone; /* names */
    bool is_stale;
} delta;

/* Into the spare frame. Release the delta after a failure too. */
tn_status read_delta(struct scene *scene, const uint8_t *bytes, uint32_t size, delta *read,
                     tn_error *error);
void release_delta(const tn_host *host, delta *read);

#endif
