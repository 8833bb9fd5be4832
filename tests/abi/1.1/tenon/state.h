/* Saving, restoring and hashing. Every plugin whose instance changes as it runs offers this. Only
 * the host calls it, between ticks. */
#ifndef TENON_STATE_H
#define TENON_STATE_H

#include "error.h"

#define TN_STATE "tenon.state/1"

/* Little-endian and field by field, without the static level. What the user stored comes first and
 * every later version of the plugin must restore it; caches follow, and another version may
 * rebuild them. */
#define TN_STATE_SNAPSHOT 0u
/* For this instance only and never stored, so plain copies will do. So will a snapshot. */
#define TN_STATE_CHECKPOINT 1u

typedef struct tn_sink tn_sink;
struct tn_sink {
    uint32_t size;
    uint32_t purpose; /* TN_STATE_SNAPSHOT or TN_STATE_CHECKPOINT */
    void *self;

    /* Appends. The sink remembers a failure, so the writer need not check for one. */
    void (*write)(const tn_sink *sink, const void *bytes, uint64_t count);
};

/* What `save` wrote. */
typedef struct tn_chunk {
    uint32_t size;
    uint32_t purpose;
    uint32_t version; /* the tn_state.version of the plugin that wrote it */
    uint32_t reserved;
    const uint8_t *bytes;
    uint64_t byte_count;
    /* Since ABI 1.1; either may be NULL. See tenon/migration.h. */
    const struct tn_migration *migration;
    /* What `save` wrote as the simulation opened. A plugin that a snapshot has nothing of is given
     * that chunk, which is then its own `fresh`. */
    const struct tn_chunk *fresh;
} tn_chunk;

typedef struct tn_state tn_state;
struct tn_state {
    uint32_t size;
    uint32_t version; /* of the format that `save` writes; from 1 */
    void *self;

    void (*save)(const tn_state *state, const tn_sink *sink);

    /* Distrusts the chunk, and does all the work that can fail, allocation included. It changes
     * nothing that a caller can see. What it prepares lasts until the next `check`, `commit` or
     * the instance's end. */
    tn_status (*check)(const tn_state *state, const tn_chunk *chunk, tn_error *error);

    /* Takes on the chunk that `check` has just accepted. Called only when every plugin has accepted
     * its own, providers before those that need them. */
    void (*commit)(const tn_state *state, const tn_chunk *chunk);

    /* Equal for equal states, on any machine. It may leave out caches. */
    uint64_t (*hash)(const tn_state *state);
};

#endif
