/* From a document to a level and its objects. What never moves goes into the level, unless it is
 * round, filtered or joined to something: then it is a fixed body. */
#ifndef GLTF_IMPORT_H
#define GLTF_IMPORT_H

#include "common/level/level.h"
#include "filters.h"
#include "objects.h"
#include "shapes.h"

enum {
    COLLIDERS_MARKED,
    COLLIDERS_DRAWN,
    COLLIDERS_BOTH
};

typedef struct gltf_settings {
    const char *file;
    float scale;
    uint32_t colliders;
    uint32_t soft_limits;
} gltf_settings;

/* Release the objects after a failure too. */
tn_status gltf_import(const tn_host *host, const gltf_settings *settings, level **result,
                      file_objects *objects, tn_error *error);

/* The rest is shared by the files that do that. Nodes are NO_NODE and bodies NO_BODY for none. */

typedef struct node_plan {
    role part;
    uint32_t holder;       /* the nearest node at or above it that has a motion */
    uint32_t anchor;       /* that, or without one the nearest that has a collider */
    uint32_t sensor_node;  /* the trigger that it lies in, or is a part of */
    uint32_t body, sensor; /* that were made for this very node */
    bool is_joined;
} node_plan;

typedef struct importer {
    document file;
    const gltf_settings *settings;
    double unit; /* the native length of one of the file's */
    dialect dialects[DIALECT_COUNT];
    node_tree tree;
    node_plan *plans;
    const filter_bits *filters;
    const char **material_names; /* of the physics materials, in the objects' memory */
    level_builder *builder;
    file_objects *objects;
    soup triangles;
    ARRAY(uint32_t) counting; /* 0, 1, 2 and so on: the indices of a soup */
} importer;

/* surfaces.c: lists the physics materials in the level. */
void import_materials(importer *import);
/* Adds the shape at hand to the level. Without a material, triangles keep their drawn ones. */
void import_into_level(importer *import, entry listed, const made_shape *made,
                       const char *material);

/* bodies.c: each does nothing for a node that has none. */
void import_motion(importer *import, uint32_t index);
void import_collider(importer *import, uint32_t index, const volume *collider);
void import_trigger(importer *import, uint32_t index);
/* Returns whether a limit is slack. */
bool import_joint(importer *import, uint32_t index);
void import_finish_bodies(importer *import);

/* layers.c: splits a body by its colliders' filters. */
void import_layers(importer *import, uint32_t index);

/* Takes over a block of the host's for as long as the objects last; NULL after a failure. */
void *import_keep(importer *import, void *block);

#endif
