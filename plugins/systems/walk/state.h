/* Which text map a saved state belongs to. The walls themselves are the scene's to save. */
#ifndef WALK_STATE_H
#define WALK_STATE_H

#include <tenon/state.h>

#include "text_map.h"

typedef struct level_mark {
    tn_state table;
    uint64_t hash;
    const char *file; /* or NULL */
    text_map *map;    /* NULL once it is released */
    tn_id first_wall;
    bool has_other_ids; /* its walls have had, since a patch */
} level_mark;

/* Of the ini's map, just built, or of none. */
void level_mark_begin(level_mark *mark, const tn_bodies *bodies, text_map *own, const char *file);

#endif
