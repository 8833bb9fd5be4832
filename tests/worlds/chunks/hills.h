/* Rolling ground of a metre a cell, as a height field and as triangles. */
#ifndef TESTS_CHUNKS_HILLS_H
#define TESTS_CHUNKS_HILLS_H

#include <math.h>
#include <stdlib.h>
#include <tenon/chunks.h>

#define HEIGHT_STEP (1.0f / 4096)

/* The caller frees the samples. */
static inline tn_world_chunk_height_field hills_field(uint32_t side)
{
    uint16_t *samples = malloc(sizeof *samples * side * side);
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            samples[row * side + column] =
                (uint16_t)(32768 + 30000 * sinf((float)column / 19) * cosf((float)row / 23));
        }
    }
    return (tn_world_chunk_height_field){samples, .columns = side, .rows = side,
                                         .spacing = {1, 1, HEIGHT_STEP}};
}

/* The caller frees the vertices and the indices. */
static inline tn_world_chunk_mesh hills_mesh(const tn_world_chunk_height_field *field)
{
    const uint32_t side = field->columns;
    tn_vec3 *vertices = malloc(sizeof *vertices * side * side);
    uint32_t *indices = malloc(sizeof(uint32_t[6]) * side * side), count = 0;
    for (uint32_t row = 0, i = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++, i++) {
            vertices[i] = tn_vec((float)column, (float)row, (float)field->samples[i] * HEIGHT_STEP);
            if (column + 1 < side && row + 1 < side) {
                const uint32_t cell[] = {i, i + 1, i + side + 1, i, i + side + 1, i + side};
                memcpy(&indices[(size_t)3 * count], cell, sizeof cell);
                count += 2;
            }
        }
    }
    return (tn_world_chunk_mesh){vertices, indices, .vertex_count = side * side,
                                 .triangle_count = count};
}

static inline void hills_free(const tn_world_chunk_height_field *field,
                              const tn_world_chunk_mesh *mesh)
{
    free((void *)field->samples);
    free((void *)mesh->vertices);
    free((void *)mesh->indices);
}

#endif
