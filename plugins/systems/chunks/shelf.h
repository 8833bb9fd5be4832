/* The chunks that have been prepared, and which of them are in the level. */
#ifndef CHUNKS_SHELF_H
#define CHUNKS_SHELF_H

#include <stdatomic.h>
#include <tenon/arranger.h>
#include <tenon/bodies.h>

#include "common/base/array.h"
#include "packing.h"

typedef struct kept_chunk {
    tn_world_chunk shown;
    struct kept_chunk *next;
    uint8_t *bytes;
    level *built;
    tn_site site;
    bool is_released; /* by the game, while it was in the level */
} kept_chunk;

typedef struct shelf {
    const tn_host *host;
    const tn_bodies *bodies;
    const tn_origin *origin;
    _Atomic(kept_chunk *) arrivals; /* which any thread adds to */
    kept_chunk *kept;
    ARRAY(kept_chunk *) added; /* in the scene's order */
} shelf;

/* shelf.c */
tn_chunks chunks_table(shelf *chunks);
void shelf_release(shelf *chunks);

/* One that has this key, or NULL. */
kept_chunk *shelf_find(shelf *chunks, uint64_t key);
tn_status shelf_add(shelf *chunks, kept_chunk *chunk, tn_error *error);
void shelf_remove(shelf *chunks, uint32_t index);

/* state.c */
tn_state state_table(shelf *chunks);
tn_arranger arranger_table(shelf *chunks);

#endif
