/* The tree of a document's nodes, and where each lies. */
#ifndef GLTF_NODES_H
#define GLTF_NODES_H

#include "document.h"
#include "transform.h"

#define NO_NODE UINT32_MAX

typedef struct node {
    entry listed;
    transform local;
    transform world; /* into the simulation's axes and length */
    uint32_t parent;
    bool in_scene;
} node;

/* In the document's memory. */
typedef struct node_tree {
    node *nodes;
    uint32_t *order; /* depth first, so each comes after its parent */
    uint32_t count;  /* 0 after a failure */
} node_tree;

/* `unit` is the native length of one of the file's. */
node_tree nodes_read(document *file, double unit);

#endif
