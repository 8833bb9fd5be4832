/* A binary tree of bounds for things that move, kept balanced by height as in an AVL tree. */
#ifndef COMMON_SPATIAL_MOVING_TREE_H
#define COMMON_SPATIAL_MOVING_TREE_H

#include <tenon/vector.h>

#include "common/base/array.h"

typedef struct moving_node {
    tn_bounds bounds;
    uint32_t parent; /* or the next free node */
    uint32_t children[2];
    uint32_t height; /* 0 for a leaf, whose first child is its item */
} moving_node;

/* Zeroed, it is empty. Node 0 is never used, and stands for none. */
typedef struct moving_tree {
    ARRAY(moving_node) nodes;
    uint32_t root;
    uint32_t first_free;
} moving_tree;

/* After this, inserting cannot fail while there are at most so many leaves. */
bool moving_tree_reserve(const tn_host *host, moving_tree *tree, uint32_t leaf_count);

/* Returns the item's leaf. */
uint32_t moving_tree_insert(moving_tree *tree, tn_bounds bounds, uint32_t item);
void moving_tree_remove(moving_tree *tree, uint32_t leaf);

/* Moves every item. Rounding keeps order, so a node still holds its children. */
void moving_tree_shift(moving_tree *tree, tn_vec3 by);

/* Visits, in no promised order, every item whose bounds the box meets as it travels by `move`, and
 * perhaps some that it nearly meets. */
void moving_tree_sweep(const moving_tree *tree, tn_bounds box, tn_vec3 move,
                       void (*visit)(void *context, uint32_t item), void *context);

/* Visits every item whose bounds a ray meets within a distance, nearer ones mostly first. `visit`
 * returns the distance that still matters. */
void moving_tree_cast(const moving_tree *tree, tn_vec3 origin, tn_vec3 direction, float limit,
                      float (*visit)(void *context, uint32_t item), void *context);

#endif
