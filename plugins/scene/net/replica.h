/* A client's side: a delta is read and checked whole (reading.c) before anything changes
 * (replica.c and replica_ties.c). */
#ifndef SCENE_REPLICA_H
#define SCENE_REPLICA_H

#include "frames.h"

/* An object or a joint that a delta defines. Its texts point into the delta. */
typedef struct arrival {
    uint32_t index; /* in the new frame */
    const char *name;
    definition *definition;
    actor *actor;
} arrival;

typedef struct joint_arrival {
    uint32_t index;
    const char *name;
    tn_joint joint; /* with shared ids */
} joint_arrival;

typedef struct delta {
    ARRAY(arrival) arrivals;
    ARRAY(joint_arrival) joints;
    material_list materials;
    byte_reader gone; /* names */
    bool is_stale;
    bool is_whole; /* it has no baseline */
} delta;

/* Into the spare frame. Release the delta after a failure too. */
tn_status read_delta(struct scene *scene, const uint8_t *bytes, uint32_t size, delta *read,
                     tn_error *error);
void release_delta(const tn_host *host, delta *read);

/* How the changes went. The rest are made all the same. */
typedef struct outcome {
    bool is_out_of_memory;
    bool is_refused; /* something that this client's plugins cannot have */
    bool is_behind;  /* it lacks something that the server takes it to have */
} outcome;

static inline void note_outcome(outcome *result, tn_status status)
{
    result->is_out_of_memory |= status == TN_NO_MEMORY;
    result->is_refused |= status != TN_OK && status != TN_NO_MEMORY;
}

/* NULL for what is the client's own. */
static inline const replica *find_replica(const replica_list *list, tn_id local)
{
    const uint32_t slot = tn_id_slot(local);
    return local != TN_ID_NONE && slot < list->count && list->items[slot].local == local
               ? &list->items[slot]
               : NULL;
}

/* There is room for its slot. */
static inline void note_replica(replica_list *list, replica known)
{
    while (list->count <= tn_id_slot(known.local)) {
        list->items[list->count++] = (replica){0};
    }
    list->items[tn_id_slot(known.local)] = known;
}

/* replica_ties.c */
void follow_ignored_pairs(struct scene *scene, outcome *result);
void follow_joints(struct scene *scene, const delta *read, outcome *result);

#endif
