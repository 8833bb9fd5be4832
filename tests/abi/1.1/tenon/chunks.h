/* Pieces of the level that a game makes from its own memory, and adds and removes as it runs.
 * Offered by the `chunks` system. A tn_chunk is something else: a plugin's saved state. Since
 * ABI 1.1.
 *
 * Lengths are native. A rotation that is all zero counts as none, so zero is the default of every
 * field but the sizes. */
#ifndef TENON_CHUNKS_H
#define TENON_CHUNKS_H

#include "origin.h"

#define TN_CHUNKS "tenon.chunks/1"

#define TN_WORLD_CHUNK_HOLE                                                                        \
    255u /* in place of a triangle's or a cell's material: there is nothing */

typedef struct tn_world_chunk_material {
    const char *name;  /* or NULL */
    uint32_t contents; /* 0 for what the name means to the `mesh` world, which is mostly solid */
    uint32_t reserved;
} tn_world_chunk_material;

/* One-sided triangles, counter-clockwise seen from the front. */
typedef struct tn_world_chunk_mesh {
    const tn_vec3 *vertices;
    const uint32_t *indices;  /* three a triangle */
    const uint8_t *materials; /* one a triangle, or NULL */
    uint32_t vertex_count, triangle_count;
    uint32_t material; /* of them all, without that list */
    tn_pose pose;
} tn_world_chunk_mesh;

/* The convex hull of some points. */
typedef struct tn_world_chunk_hull {
    const tn_vec3 *points;
    uint32_t point_count;
    uint32_t material;
    tn_pose pose;
    uint32_t reserved;
} tn_world_chunk_hull;

/* A height field, laid out as in height_field.h. */
typedef struct tn_world_chunk_height_field {
    const uint16_t *samples;
    const uint8_t *materials; /* one a cell, or NULL */
    uint32_t columns, rows;
    uint32_t material; /* of them all, without that list */
    tn_vec3 spacing;
    tn_pose pose; /* of its first column and row, at a sample of 0 */
    uint32_t reserved;
} tn_world_chunk_height_field;

typedef struct tn_world_chunk_parts {
    uint32_t size;
    uint32_t material_count; /* at most 255; with none, material 0 is plain solid */
    const tn_world_chunk_material *materials;
    const tn_world_chunk_mesh *meshes;
    const tn_world_chunk_hull *hulls;
    const tn_world_chunk_height_field *fields;
    uint32_t mesh_count, hull_count, field_count;
    uint32_t reserved;
    tn_site site; /* from which the parts are measured, wherever the scene's origin is */
} tn_world_chunk_parts;

/* A chunk that is ready to be added. It never changes. */
typedef struct tn_world_chunk {
    uint64_t key;          /* the same for the same parts, on any machine */
    const tn_world *world; /* for queries of its own, from its site and any thread */
    const uint8_t *bytes;  /* its parts in one block, as a recording stores them */
    uint32_t byte_count;
    uint32_t reserved;
} tn_world_chunk;

typedef struct tn_chunks tn_chunks;
struct tn_chunks {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Copies the parts, checks them and builds their tree. Any thread, during ticks too; the other
     * calls have the rules on threads of TN_BODIES. The chunk lasts until it is released. After a
     * failure, which names the part and the cause, `*chunk` is NULL. */
    tn_status (*prepare)(const tn_chunks *chunks, const tn_world_chunk_parts *parts,
                         const tn_world_chunk **chunk, tn_error *error);

    /* Makes a chunk part of the level; see tn_world_chunk_add. Bytes that are not a prepared
     * chunk's own, as in a replay, are prepared first. Refuses a chunk whose key is in the level
     * already. */
    tn_status (*add)(const tn_chunks *chunks, const uint8_t *bytes, uint32_t byte_count,
                     tn_error *error);

    /* Takes it out of the level. It can be added again, and a rollback can bring it back. A key
     * that is not in the level does nothing. */
    void (*remove)(const tn_chunks *chunks, uint64_t key);

    /* Frees it, once it is not in the level. A checkpoint that had it is then refused. Closing the
     * simulation frees the rest. Takes NULL too. */
    void (*release)(const tn_chunks *chunks, const tn_world_chunk *chunk);
};

static inline tn_status tn_world_chunk_add(const tn_chunks *chunks, const tn_world_chunk *chunk,
                                           tn_error *error)
{
    return chunks->add(chunks, chunk->bytes, chunk->byte_count, error);
}

#endif
