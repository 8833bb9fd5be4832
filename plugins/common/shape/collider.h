/* A body's list of shapes, ready to collide. A thousand bodies with the same list share one
 * collider, and colliders with the same hull share that. */
#ifndef COMMON_SHAPE_COLLIDER_H
#define COMMON_SHAPE_COLLIDER_H

#include "common/base/intern.h"
#include "mass.h"
#include "parts.h"
#include "stored.h"

/* What a convex shape or a mesh has besides its tn_shape. */
typedef struct shape_source {
    tn_convex given; /* its points or its triangles, within the collider's key */
    struct shared_hull *hull;
    struct level *triangles; /* a mesh as a world's group, where the library answers queries */
} shape_source;

/* It never changes, and lasts until its last user gives it back. Its key is its stored form. */
typedef struct collider {
    interned shared;
    uint64_t serial;  /* never used again in its library */
    tn_shape *shapes; /* complete */
    shape_source *sources;
    /* NULL unless a shape has one. */
    const char **materials;
    tn_surface *surfaces;
    uint32_t shape_count;
    uint32_t mark; /* the library's owner may use it */
    part_set parts;
    /* The rest is there where the library answers queries. */
    tree *shape_tree; /* NULL for a few shapes */
    mass_distribution mass;
} collider;

/* Traces and contacts against triangles are a world's business, so a mesh gets one. */
typedef struct mesh_world_maker {
    /* Sets the shape's world and group. */
    tn_status (*make)(const tn_host *host, const tn_convex *triangles, tn_shape *shape,
                      struct level **made, tn_error *error);
    void (*destroy)(struct level *made);
} mesh_world_maker;

/* Zeroed but for the first three. */
typedef struct shape_library {
    const tn_host *host;
    shape_rules rules;
    /* NULL unless the library answers queries. Then groups have parts whatever their contents, and
     * not only where they are solid. */
    const mesh_world_maker *mesh_worlds;
    intern_table colliders, hulls;
    ARRAY(uint8_t) key;
    uint64_t last_serial;
    /* The last plain shapes to lose their users, so that an actor ducks without allocating. */
    collider *recent[8];
    uint32_t recent_count;
} shape_library;

/* These two check the shapes, and count one more user. */
tn_status collider_take(shape_library *library, const tn_shape *shapes, shape_finishes finishes,
                        uint32_t count, collider **taken, tn_error *error);
/* From the stored form. Bytes that end too soon fail the reader too. */
tn_status collider_read(shape_library *library, byte_reader *reader, collider **taken,
                        tn_error *error);

/* Field by field, which hashes as a list of shapes does. Writing the key gives the same bytes. */
void collider_write(const shape_library *library, const collider *shapes, const tn_sink *sink);

/* Takes NULL too. */
void collider_give_back(shape_library *library, collider *shapes);

/* Visits each shape whose bounds may overlap these, in no promised order. Any thread. */
void collider_overlap(const collider *shapes, tn_bounds bounds,
                      bool (*visit)(void *context, uint32_t shape), void *context);

/* One shape, which is no mesh and no group, as a part. */
convex_part collider_part(const collider *shapes, uint32_t shape);

/* After a world has left the rules' list. No collider may still have one of its groups. */
void library_renumber_worlds(shape_library *library);

/* Once every collider has been given back. */
void library_release(shape_library *library);

#endif
