/* Wavefront OBJ: positions, faces, groups and material names. Texture coordinates, normals, lines,
 * curves and .mtl files have no bearing on collision and are passed over. A failure's message names
 * file, line and cause. */
#ifndef COMMON_IO_OBJ_H
#define COMMON_IO_OBJ_H

#include <tenon/host.h>

/* Successive triangles of one group and one material. */
typedef struct obj_part {
    const char *group;    /* from the last `g` or `o`; "" before the first */
    const char *material; /* from the last `usemtl`; "" before the first */
    uint32_t first_triangle;
    uint32_t triangle_count;
} obj_part;

/* Vertices are as the file has them, not scaled or turned, and there is at least one. */
typedef struct obj_model {
    tn_vec3 *vertices;
    uint32_t *indices; /* three a triangle; a face of n corners gives n - 2 triangles */
    obj_part *parts;
    char *text; /* holds the names */
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t part_count;
} obj_model;

/* After a failure there is nothing to release. */
tn_status obj_read(const tn_host *host, const char *path, obj_model *model, tn_error *error);
void obj_release(const tn_host *host, obj_model *model);

/* The model's vertices alone. The caller releases `*vertices`. */
tn_status obj_read_vertices(const tn_host *host, const char *path, tn_vec3 **vertices,
                            uint32_t *count, tn_error *error);

#endif
