/* Gathers meshes' triangles into a triangle soup. Points and lines are passed over. */
#ifndef GLTF_SOUP_H
#define GLTF_SOUP_H

#include "nodes.h"

/* Triangles of one material, from the end of the run before. */
typedef struct soup_run {
    uint32_t end;         /* among the corners */
    const char *material; /* the name of the one that is drawn, or "" */
} soup_run;

typedef struct soup {
    ARRAY(tn_vec3) corners; /* three a triangle, counter-clockwise after any mirroring */
    ARRAY(soup_run) runs;
} soup;

/* Without reading any buffer. */
uint64_t mesh_triangle_count(document *file, entry mesh);
uint32_t node_instance_count(document *file, entry listed);

/* `user` is the node whose morph weights count, if it has any. */
void soup_add_mesh(document *file, soup *into, entry mesh, entry user, const transform *place);

/* A node's own mesh, once for each of its instances. */
void soup_add_node(document *file, soup *into, entry listed, const transform *place);

/* The meshes of a node and of all below it, with `place` in place of the node's own. */
void soup_add_branch(document *file, soup *into, const node_tree *tree, uint32_t root,
                     const transform *place);

#endif
