/* Joins loose triangles into one indexed mesh. An engine smooths the edge between two triangles
 * only where they share its vertices and no third triangle does, so equal corners are merged, and a
 * triangle that would crowd an edge, like the back of a two-sided sheet, gets copies of its own. */
#ifndef ADAPTING_WELD_H
#define ADAPTING_WELD_H

#include "common/base/array.h"

typedef struct weld_entry {
    uint32_t key[4];
    uint32_t value; /* 0 where the entry is free */
} weld_entry;

/* Zeroed, it is empty. */
typedef struct welded_mesh {
    ARRAY(tn_vec3) vertices;
    ARRAY(uint32_t) indices; /* three a triangle */
    ARRAY(uint32_t) sources; /* one a triangle */
    weld_entry *table;       /* of the corners and edges in use */
    uint32_t table_size, table_count;
} welded_mesh;

/* Leaves out a triangle without area. False when memory runs out. */
bool weld_triangle(const tn_host *host, welded_mesh *mesh, const tn_vec3 corners[3],
                   uint32_t source);

void weld_release(const tn_host *host, welded_mesh *mesh);

#endif
