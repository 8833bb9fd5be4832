/* The chunks that have been prepared, and which of them are in the level. */
#ifndef CHUNKS_SHELF_H
#define CHUNKS_SHELF_H

#include <stdatomic.h>
#include <tenon/arranger.h>
#include <tenon/bodies.h>
#include <tenon/queries.h>

#include "common/base/array.h"
#include "common/io/transfer.h"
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
    const tn_queries *queries;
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

/* order.c: where the chunks stand among the scene's other worlds. A place is the count of other
 * worlds that come earlier. */
uint32_t place_among_others(const shelf *chunks, uint32_t index); /* past the last chunk, all */
/* Which the other worlds are, and where. Returns whether they are those of now. */
bool transfer_others(transfer *way, const shelf *chunks);
/* Whether all the other worlds from that place on can be sent to the back. */
bool can_move_others(const shelf *chunks, uint32_t place);
/* Removes the scene's world of that index and adds it again. */
tn_status send_to_back(const shelf *chunks, uint32_t index, tn_error *error);

/* state.c */
tn_state state_table(shelf *chunks);
tn_arranger arranger_table(shelf *chunks);

#endif
