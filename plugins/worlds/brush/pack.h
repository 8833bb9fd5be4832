/* Files inside a zip archive, which is what a .pk3 and a Source map's own pack are. */
#ifndef BRUSH_PACK_H
#define BRUSH_PACK_H

#include "lump.h"

typedef struct packed_map {
    uint8_t *bytes; /* the caller releases them */
    uint64_t size;
    char name[256]; /* as the pack spells it */
} packed_map;

/* `wanted` is a path inside the pack or a map's bare name, in any letter case; NULL asks for the
 * only map. `path` names the pack in messages. */
tn_status pack_read(const tn_host *host, const char *path, blob pack, const char *wanted,
                    packed_map *map, tn_error *error);

/* Calls `visit` with each file whose name has the ending. What cannot be unpacked is warned about.
 */
typedef void (*pack_visitor)(void *context, span name, blob contents);
void pack_visit(importer *import, blob pack, const char *ending, pack_visitor visit, void *context);

#endif
