/* A height field: a grid of samples, joined by one-sided triangles that face its own +z. It
 * belongs to the world that lists it, and never changes. Since ABI 1.1.
 *
 * The sample of a column and a row lies at (column, row, sample) times `spacing`, in its own axes.
 * A cell has the column and the row of its least corner, and is split by the diagonal from there.
 */
#ifndef TENON_HEIGHT_FIELD_H
#define TENON_HEIGHT_FIELD_H

#include "geometry.h"
#include "pose.h"

#define TN_MOST_HEIGHT_FIELD_SAMPLES 16385u /* along each side */
#define TN_HEIGHT_FIELD_BLOCK 4u            /* cells along the side of a block */

/* What a cell is made of. One with no contents is a hole. */
typedef struct tn_cell_kind {
    uint32_t contents;
    uint32_t material;
} tn_cell_kind;

typedef struct tn_sample_range {
    uint16_t least, most;
} tn_sample_range;

typedef struct tn_height_field {
    const uint16_t *samples; /* row by row */
    const uint8_t *cells;    /* row by row, each an index into `kinds`; NULL where all are 0 */
    const tn_cell_kind *kinds;
    /* A quadtree for searches: the range of each block, row by row; then of each two by two blocks,
     * and so on up to one range for all. The last of a row or a column may cover less. */
    const tn_sample_range *ranges;
    uint32_t columns, rows; /* of samples; at least 2 */
    uint32_t kind_count;    /* from 1 to 256 */
    uint32_t reserved;
    double spacing[3]; /* above 0; doubles, so that the far edge meets the next field's exactly */
    double origin[3];  /* where its own axes meet */
    tn_quat rotation;
} tn_height_field;

static inline tn_cell_kind tn_height_field_cell(const tn_height_field *field, uint32_t column,
                                                uint32_t row)
{
    return field
        ->kinds[field->cells ? field->cells[(size_t)row * (field->columns - 1) + column] : 0];
}

/* Where a sample is in space. Whoever uses this gets the same bits as the world does. */
static inline tn_vec3 tn_height_field_vertex(const tn_height_field *field, uint32_t column,
                                             uint32_t row)
{
    double x = column * field->spacing[0], y = row * field->spacing[1];
    double z = field->samples[(size_t)row * field->columns + column] * field->spacing[2];
    const tn_quat q = field->rotation;
    if (q.x != 0 || q.y != 0 || q.z != 0) {
        const double twice =
            2 / ((double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z + (double)q.w * q.w);
        const double a = twice * (q.y * z - q.z * y), b = twice * (q.z * x - q.x * z);
        const double c = twice * (q.x * y - q.y * x);
        x += q.w * a + (q.y * c - q.z * b);
        y += q.w * b + (q.z * a - q.x * c);
        z += q.w * c + (q.x * b - q.y * a);
    }
    return tn_vec((float)(field->origin[0] + x), (float)(field->origin[1] + y),
                  (float)(field->origin[2] + z));
}

/* Triangles are numbered cell by cell, two to each, holes included. */
static inline uint32_t tn_height_field_triangle_count(const tn_height_field *field)
{
    return 2 * (field->columns - 1) * (field->rows - 1);
}

/* Writes a triangle's corners, counter-clockwise seen from the front, and returns its cell. */
static inline tn_cell_kind tn_height_field_triangle(const tn_height_field *field, uint32_t triangle,
                                                    tn_vec3 corners[3])
{
    const uint32_t column = triangle / 2 % (field->columns - 1);
    const uint32_t row = triangle / 2 / (field->columns - 1);
    corners[0] = tn_height_field_vertex(field, column, row);
    corners[1] = tn_height_field_vertex(field, column + 1, row + triangle % 2);
    corners[2] = tn_height_field_vertex(field, column + 1 - triangle % 2, row + 1);
    return tn_height_field_cell(field, column, row);
}

/* How many height fields a level lists. One that was built for ABI 1.0 has none. */
static inline uint32_t tn_height_field_count(const tn_geometry *level)
{
    return TN_HAS(tn_geometry, level, height_field_count) ? level->height_field_count : 0;
}

#endif
