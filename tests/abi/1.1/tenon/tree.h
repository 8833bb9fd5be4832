/* The bounding volume hierarchy of a world's static level, which a solver may search in place of
 * building its own. It belongs to the world, and never changes. Since ABI 1.1.
 *
 * Its items are group 0's pieces and then that group's triangles, mesh by mesh. A world that lists
 * a tree gives all those meshes the same vertices, and keeps their indices one after another. */
#ifndef TENON_TREE_H
#define TENON_TREE_H

#include "geometry.h"

#define TN_TREE_WIDTH 8
#define TN_TREE_DEPTH 32 /* the most nodes on the way from the root to an item */

/* Marks a child that is an item and not a node. */
#define TN_TREE_ITEM 0x80000000u

typedef struct tn_tree_node {
    /* Rows 0 to 2 are the children's least x, y and z, and rows 3 to 5 their greatest. They may be
     * larger than what they hold. */
    float bounds[6][TN_TREE_WIDTH];
    uint32_t labels[TN_TREE_WIDTH]; /* the contents of all below each child; 0 if it is unused */
    uint32_t children[TN_TREE_WIDTH];
} tn_tree_node;

typedef struct tn_tree {
    const tn_tree_node *nodes;       /* the root comes first, even with no items */
    const uint32_t *triangle_meshes; /* the mesh of each triangle */
    /* What some solver would otherwise derive from the pieces as the world is added, and the name
     * of its layout; or NULL. A solver that does not know that name derives its own. */
    const void *prepared;
    const char *prepared_layout;
} tn_tree;

/* NULL where the world lists none. */
static inline const tn_tree *tn_level_tree(const tn_geometry *level)
{
    return TN_HAS(tn_geometry, level, tree) ? level->tree : NULL;
}

#endif
