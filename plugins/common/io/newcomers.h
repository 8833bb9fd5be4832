/* For a plugin that keeps a list of the scene's objects, and that a snapshot from before a patch
 * has left without some of the ini's. Each item begins with its object's id, and the list is in the
 * order of their slots. */
#ifndef COMMON_IO_NEWCOMERS_H
#define COMMON_IO_NEWCOMERS_H

#include <tenon/migration.h>

#include "copies.h"

static inline bool has_fresh_chunk(const tn_chunk *chunk)
{
    return chunk->purpose == TN_STATE_SNAPSHOT && tn_chunk_migration(chunk) && chunk->fresh;
}

/* The last item with that id, or NULL. */
void *find_by_id(array_handle list, tn_id id);

/* For what tn_chunk_newcomer gave. */
static inline bool lacks_newcomer(array_handle list, tn_id id)
{
    return id != TN_ID_NONE && !find_by_id(list, id);
}

/* After any others with its id, and in the place of those with a stale id in its slot. False when
 * memory runs out. */
bool insert_newcomer(const tn_host *host, array_handle list, const void *item);

#endif
