/* Carrying a snapshot over to a patched game: one with other plugins, an edited level or another
 * ini. The plugin that holds the others' objects, which is the scene, offers this beside TN_STATE.
 * Since ABI 1.1.
 *
 * Whatever the snapshot has keeps its id, so a plugin that stores ids need do nothing. One that
 * makes objects as it starts, or keeps ids that it found then, has `patch`, `restored_id` and
 * `is_new` through its tn_chunk, in its `check` and its `commit`. */
#ifndef TENON_MIGRATION_H
#define TENON_MIGRATION_H

#include "state.h"

#define TN_MIGRATION "tenon.migration/1"

/* The level, or what is in it at the start, is not as it was when the snapshot was made. */
#define TN_PATCH_LEVEL 1u
/* The snapshot is 1.0's, and does not say what was there at the start. */
#define TN_PATCH_UNKNOWN 2u

typedef struct tn_migration tn_migration;
struct tn_migration {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* For the host, while the simulation opens: that plugin has just had a turn, so what is new is
     * its doing. NULL says that all have had theirs. */
    tn_status (*attribute)(const tn_migration *migration, const char *plugin, tn_error *error);

    /* For the host, before the scene's `check` of a snapshot: the plugins that it has a chunk of,
     * ending with NULL. The list is valid until that `check` returns. */
    void (*expect)(const tn_migration *migration, const char *const *plugins);

    /* For the host, after that `check`: whether its `commit` will rebuild that plugin's state, as
     * it does a solver's whose cache is stale. The host then passes over that plugin's chunk. */
    uint32_t (*rebuilds)(const tn_migration *migration, const char *plugin);

    /* TN_PATCH_ flags; 0 for a checkpoint. */
    uint32_t (*patch)(const tn_migration *migration);

    /* These take the id that an object or a joint had when this simulation opened. They give its id
     * in the restored state, which may be stale or none, and whether the snapshot was without it.
     */
    tn_id (*restored_id)(const tn_migration *migration, tn_id first_id);
    uint32_t (*is_new)(const tn_migration *migration, tn_id first_id);

    /* For a solver's `check` of a snapshot. The scene will name the bodies and the joints of its
     * own chunk, so a solver that trusts those ids must find that its chunk has exactly these, or
     * else drop it; see tn_solver.dropped_state. Each gives the one after `id` in the order of the
     * slots, as the solver was given it. TN_ID_NONE begins and ends the list. */
    tn_id (*next_body)(const tn_migration *migration, tn_id id, uint32_t *kind);
    tn_id (*next_joint)(const tn_migration *migration, tn_id id, tn_id bodies[2]);
};

/* NULL where the host or the scene has none. */
static inline const tn_migration *tn_chunk_migration(const tn_chunk *chunk)
{
    return TN_HAS(tn_chunk, chunk, fresh) ? chunk->migration : NULL;
}

static inline uint32_t tn_chunk_patch(const tn_chunk *chunk)
{
    const tn_migration *migration = tn_chunk_migration(chunk);
    return migration ? migration->patch(migration) : 0;
}

static inline tn_id tn_chunk_restored_id(const tn_chunk *chunk, tn_id first_id)
{
    const tn_migration *migration = tn_chunk_migration(chunk);
    return migration ? migration->restored_id(migration, first_id) : first_id;
}

/* Whether the chunk is the plugin's own fresh one, in which every id is a first id. */
static inline int tn_chunk_is_fresh(const tn_chunk *chunk)
{
    return tn_chunk_migration(chunk) && chunk->fresh && chunk->fresh->bytes == chunk->bytes;
}

/* For an object of the fresh chunk: its id if the plugin has to add it to what the snapshot holds,
 * and otherwise TN_ID_NONE. */
static inline tn_id tn_chunk_newcomer(const tn_chunk *chunk, tn_id first_id)
{
    const tn_migration *migration = tn_chunk_migration(chunk);
    return migration && (tn_chunk_is_fresh(chunk) || migration->is_new(migration, first_id))
               ? migration->restored_id(migration, first_id)
               : TN_ID_NONE;
}

#endif
