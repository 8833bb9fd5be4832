/* What each node is to physics, whichever convention says so: Khronos's extensions, OMI's in their
 * present and older forms, or the suffixes of Godot's importer. */
#ifndef GLTF_ROLES_H
#define GLTF_ROLES_H

#include "nodes.h"

/* The lists of one family of extensions. */
typedef struct dialect {
    bool is_khronos;
    bool has_small_shapes; /* the defaults of KHR_implicit_shapes */
    list shapes, materials, filters, joints;
    uint32_t first_material, first_filter; /* among those of both dialects */
} dialect;

#define DIALECT_COUNT 2u

typedef enum geometry_kind {
    GEOMETRY_NONE,
    GEOMETRY_SHAPE,  /* an implicit one */
    GEOMETRY_MESH,   /* a mesh by itself */
    GEOMETRY_NODE,   /* a node's mesh, with its instances */
    GEOMETRY_BRANCH, /* that and the meshes of the nodes below */
} geometry_kind;

/* A collider or a trigger. */
typedef struct volume {
    entry listed; /* where it names its material and its filter */
    geometry_kind kind;
    entry source;
    bool is_convex;
} volume;

typedef enum motion_kind {
    MOTION_NONE,
    MOTION_STATIC,
    MOTION_KINEMATIC,
    MOTION_DYNAMIC,
} motion_kind;

typedef struct role {
    const dialect *dialect;
    motion_kind moves;
    entry motion;
    volume collider, trigger;
    bool is_trigger; /* with a shape, or only to gather those below it */
    entry joint;
    bool is_left_out; /* with all below it */
    bool is_solid;    /* its drawn mesh may collide without being marked */
    bool is_spawn;
} role;

void dialects_read(document *file, dialect dialects[DIALECT_COUNT]);

/* `in_trigger` is for OMI's older form, in which a shape is whatever the body above it is. */
role role_read(document *file, const dialect dialects[DIALECT_COUNT], entry listed,
               bool in_trigger);

static inline bool role_has_physics(const role *part)
{
    return part->moves || part->collider.kind || part->is_trigger || part->joint.json;
}

#endif
