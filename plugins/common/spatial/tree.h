/* A wide bounding-volume tree over items that never move. */
#ifndef COMMON_SPATIAL_TREE_H
#define COMMON_SPATIAL_TREE_H

#include <stdbool.h>
#include <tenon/host.h>

typedef struct tree tree;

/* Item i has bounds[i]. NULL when memory runs out. The tree is one block for tn_host.release, and
 * is the same on every machine. */
tree *tree_build(const tn_host *host, const tn_bounds *bounds, uint32_t count);

/* Gives item i the bits labels[i], by which the walks in tree_nodes.h can pass over whole branches.
 * Until then every item has every bit. One that is left with none is never visited. */
void tree_label(tree *items, const uint32_t *labels);

/* Visits each item whose bounds overlap or touch these, in the same order at any vector width,
 * until `visit` returns false. Any thread. */
void tree_overlap(const tree *items, tn_bounds bounds, bool (*visit)(void *context, uint32_t item),
                  void *context);

#endif
