/* Levels drawn as text: '#' is wall, '.' and space are floor, and anything else marks a point. */
#ifndef WALK_TEXT_MAP_H
#define WALK_TEXT_MAP_H

#include <tenon/walk.h>

#include "common/base/array.h"

typedef struct text_map {
    tn_map map; /* first, so that one stands for the other */
    struct text_map *next;
    ARRAY(tn_marker) markers;
    ARRAY(tn_id) walls;
} text_map;

/* `text` is as tn_host.decode_text gives it, and `file` is for messages. */
tn_status text_map_build(const tn_host *host, const tn_bodies *bodies, const char *file,
                         const char *text, float tile, text_map **made, tn_error *error);

void text_map_remove_walls(const tn_bodies *bodies, const text_map *old);
void text_map_release(const tn_host *host, text_map *old);

#endif
