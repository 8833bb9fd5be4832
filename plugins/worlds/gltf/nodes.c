#include "nodes.h"

static transform local_transform(document *file, entry listed)
{
    double m[16] = {0};
    if (entry_numbers(file, listed, "matrix", m, 16)) {
        return (transform){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                           {m[12], m[13], m[14]}};
    }
    double move[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    entry_numbers(file, listed, "translation", move, 3);
    entry_numbers(file, listed, "rotation", rotation, 4);
    entry_numbers(file, listed, "scale", scale, 3);
    return transform_from((dvec){move[0], move[1], move[2]}, rotation,
                          (dvec){scale[0], scale[1], scale[2]});
}

static void find_parents(document *file, node *nodes)
{
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        const entry listed = list_entry(file, file->nodes, i);
        nodes[i] = (node){listed, local_transform(file, listed), .parent = NO_NODE};
    }
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        const list children = entry_list(file, nodes[i].listed, "children");
        for (uint32_t k = 0; k < children.count; k++) {
            const entry child = list_link(file, nodes[i].listed, children, k, file->nodes);
            if (child.json && nodes[child.index].parent != NO_NODE) {
                document_refuse(file, child, "it is a child of both node %u and node %u",
                                nodes[child.index].parent, i);
            } else if (child.json) {
                nodes[child.index].parent = i;
            }
        }
    }
}

/* A file without scenes is taken whole. */
static void mark_scene(document *file, node *nodes)
{
    const list scenes = entry_list(file, file->root, "scenes");
    entry scene = entry_link(file, file->root, "scene", scenes);
    scene = scene.json || scenes.count == 0 ? scene : list_entry(file, scenes, 0);
    const list roots = entry_list(file, scene, "nodes");
    for (uint32_t i = 0; i < roots.count; i++) {
        const entry root = list_link(file, scene, roots, i, file->nodes);
        if (root.json) {
            nodes[root.index].in_scene = true;
        }
    }
    for (uint32_t i = 0; i < file->nodes.count && !scene.json; i++) {
        nodes[i].in_scene = true;
    }
}

/* The nodes that wait their turn are stacked at the far end of the order. */
static void place_nodes(document *file, node_tree *tree, const transform *space)
{
    uint32_t top = file->nodes.count;
    for (uint32_t i = file->nodes.count; i-- > 0;) {
        if (tree->nodes[i].parent == NO_NODE) {
            tree->order[--top] = i;
        }
    }
    while (top < file->nodes.count) {
        const uint32_t index = tree->order[tree->count++] = tree->order[top++];
        node *next = &tree->nodes[index];
        const node *parent = next->parent == NO_NODE ? NULL : &tree->nodes[next->parent];
        next->world = transform_multiply(parent ? &parent->world : space, &next->local);
        next->in_scene |= parent && parent->in_scene;
        const list children = entry_list(file, next->listed, "children");
        for (uint32_t k = children.count; k-- > 0;) {
            tree->order[--top] = list_link(file, next->listed, children, k, file->nodes).index;
        }
    }
}

static void refuse_cycle(document *file, const node_tree *tree)
{
    bool *is_placed = document_allocate(file, file->nodes.count);
    for (uint32_t i = 0; is_placed && i < tree->count; i++) {
        is_placed[tree->order[i]] = true;
    }
    for (uint32_t i = 0; is_placed && i < file->nodes.count; i++) {
        if (!is_placed[i]) {
            document_refuse(file, tree->nodes[i].listed, "its parents form a circle");
            return;
        }
    }
}

node_tree nodes_read(document *file, double unit)
{
    node_tree tree = {document_allocate(file, file->nodes.count * sizeof(node)),
                      document_allocate(file, file->nodes.count * sizeof(uint32_t)), 0};
    if (!tree.nodes || !tree.order) {
        return tree;
    }
    find_parents(file, tree.nodes);
    mark_scene(file, tree.nodes);
    if (document_ok(file)) {
        const transform space = {.axes = {{unit, 0, 0}, {0, 0, unit}, {0, -unit, 0}}};
        place_nodes(file, &tree, &space);
        refuse_cycle(file, &tree);
    }
    tree.count = document_ok(file) ? tree.count : 0;
    return tree;
}
