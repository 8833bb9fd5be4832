/* What a level holds. The builder fills the arrays; finishing points the listing at them. */
#ifndef COMMON_LEVEL_STORAGE_H
#define COMMON_LEVEL_STORAGE_H

#include <tenon/tree.h>

#include "common/base/array.h"
#include "common/collision/obstacle.h"
#include "common/math/carve.h"
#include "common/shape/parts.h"
#include "common/spatial/tree.h"
#include "level.h"

/* In inches: 426 km, well beyond the range that simulations support. */
#define LEVEL_REACH 16777216.0

/* In skins: how far beyond its hull a trace looks in the tree. Ahead, anything within the skin can
 * stop it. A face that it does not approach matters only within the safe gap, so a hull that slides
 * over a floor never visits the floor. A bevel matters from farther off, and the tree's bounds make
 * up the difference there. */
#define AHEAD_MARGIN 1.125f
#define BESIDE_MARGIN 0.5625f

/* Each piece's share of an array follows that of the piece before it, and each mesh's likewise. A
 * group's items are its pieces, its meshes' triangles, and then its height fields' triangles. */
typedef struct level_group {
    ARRAY(tn_piece) pieces;
    ARRAY(obstacle) solids; /* the pieces again, as queries see them */
    ARRAY(plane_block) blocks;
    ARRAY(dvec) corners;
    ARRAY(tn_vec3) vertices;
    ARRAY(tn_plane) planes;
    ARRAY(tn_face) faces;
    ARRAY(uint32_t) face_materials;
    ARRAY(uint32_t) face_indices;

    ARRAY(tn_mesh) meshes;
    ARRAY(tn_vec3) mesh_vertices;
    ARRAY(uint32_t) vertex_slots; /* while it is built: a hash table of their indices plus one */
    ARRAY(uint32_t) mesh_indices;
    ARRAY(uint32_t) triangle_meshes;

    ARRAY(tn_height_field) fields;

    ARRAY(uint32_t) contents; /* of each item but those of height fields */
    tree *items;              /* labelled with their contents */
} level_group;

struct level {
    tn_world world;
    tn_geometry geometry;
    tn_tree shared_tree;
    part_set prepared; /* empty unless level_prepare_pieces has been called */
    const tn_host *host;
    float skin;
    ARRAY(level_group) groups;
    ARRAY(tn_group) listed_groups;
    ARRAY(const char *) materials;
    ARRAY(tn_surface) surfaces; /* one for each material */
    ARRAY(tn_entity) entities;
    ARRAY(tn_spawn) spawns;
    ARRAY(void *) copies; /* of names, entities' fields and samples */
};

struct level_builder {
    level *result;
    ARRAY(uint32_t) material_slots; /* a hash table of material indices plus one */
    ARRAY(dplane) sides;            /* room for the brush at hand */
    polyhedron solid;
    bool has_identity, has_surfaces;
};

/* Refuses a group or a material that has not been added. */
tn_status level_check_indices(const level *self, uint32_t group, uint32_t material,
                              tn_error *error);

/* Completes the groups, their listing and their trees. False when memory runs out. */
bool level_index(level *self);

#endif
