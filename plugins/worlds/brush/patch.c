/* No cracks open between blocks or patches, because how finely a block's edge is cut depends only
 * on the three control points of that edge, which its neighbour shares. Where the inside is cut
 * finer, the extra points of the edge fall onto their neighbours. */
#include "patch.h"

#include <math.h>

#define CURVE_TOLERANCE 1.0 /* inches between a curve and its segments */
#define MOST_SEGMENTS 16u   /* a block's edge; enough for a bend with a radius of 700 inches */
#define LARGEST_SIZE 129

/* Control points by row and column, and how many segments each row and column needs. */
typedef struct block {
    dvec points[3][3];
    uint32_t row_segments[3];
    uint32_t column_segments[3];
} block;

bool patch_size_is_valid(double size)
{
    return size >= 3 && size <= LARGEST_SIZE && fmod(size, 2) == 1;
}

/* A quadratic strays |a - 2b + c| / 4 from its chord, and a quarter of that when cut in two. */
static uint32_t segments_for(dvec a, dvec b, dvec c)
{
    const double stray = dvec_length(dvec_add_scaled(dvec_add(a, c), b, -2)) / 4;
    uint32_t segments = 1;
    while (segments < MOST_SEGMENTS && stray > CURVE_TOLERANCE * segments * segments) {
        segments *= 2;
    }
    return segments;
}

static block block_at(const patch *curve, uint32_t first_row, uint32_t first_column)
{
    block result;
    for (uint32_t row = 0; row < 3; row++) {
        for (uint32_t column = 0; column < 3; column++) {
            result.points[row][column] =
                dvec_from(curve->points[(first_row + row) * curve->width + first_column + column]);
        }
    }
    for (int i = 0; i < 3; i++) {
        result.row_segments[i] =
            segments_for(result.points[i][0], result.points[i][1], result.points[i][2]);
        result.column_segments[i] =
            segments_for(result.points[0][i], result.points[1][i], result.points[2][i]);
    }
    return result;
}

/* The ends are summed first, so that a neighbour that runs the other way gets the same bits. */
static dvec bezier(const dvec points[3], double t)
{
    const dvec ends = dvec_add_scaled(dvec_scale(points[0], (1 - t) * (1 - t)), points[2], t * t);
    return dvec_add_scaled(ends, points[1], 2 * t * (1 - t));
}

static dvec point_at(const block *shape, double across, double down)
{
    const dvec column[3] = {bezier(shape->points[0], across), bezier(shape->points[1], across),
                            bezier(shape->points[2], across)};
    return bezier(column, down);
}

static uint32_t most_of(const uint32_t segments[3])
{
    const uint32_t ends = segments[0] > segments[2] ? segments[0] : segments[2];
    return ends > segments[1] ? ends : segments[1];
}

/* The nearest step that an edge with fewer segments also has. */
static uint32_t snap(uint32_t step, uint32_t steps, uint32_t edge_segments)
{
    const double stride = (double)steps / edge_segments;
    return (uint32_t)(rint(step / stride) * stride);
}

/* From both sides: see "Curves" in the README. */
static void add_triangle(importer *import, uint32_t a, uint32_t b, uint32_t c)
{
    if (a != b && b != c && c != a) {
        draft_add_triangle(import, a, b, c);
        draft_add_triangle(import, a, c, b);
    }
}

static void add_block(importer *import, const block *shape)
{
    const uint32_t columns = most_of(shape->row_segments);
    const uint32_t rows = most_of(shape->column_segments);
    uint32_t grid[MOST_SEGMENTS + 1][MOST_SEGMENTS + 1];
    uint32_t at[MOST_SEGMENTS + 1][MOST_SEGMENTS + 1];
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            grid[row][column] = draft_add_vertex(
                import, point_at(shape, (double)column / columns, (double)row / rows));
        }
    }
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            const bool on_row_edge = row == 0 || row == rows;
            const bool on_column_edge = column == 0 || column == columns;
            const uint32_t across = on_row_edge ? shape->row_segments[row ? 2 : 0] : columns;
            const uint32_t down = on_column_edge ? shape->column_segments[column ? 2 : 0] : rows;
            at[row][column] = grid[snap(row, rows, down)][snap(column, columns, across)];
        }
    }
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            add_triangle(import, at[row][column], at[row][column + 1], at[row + 1][column + 1]);
            add_triangle(import, at[row][column], at[row + 1][column + 1], at[row + 1][column]);
        }
    }
}

void patch_add(importer *import, const patch *curve)
{
    const uint32_t contents = curve->contents & BLOCKS_ANYONE;
    if (!import->curves || !import_ok(import)) {
        return;
    }
    if (contents == 0) {
        import->tally.idle_surfaces++;
        return;
    }
    for (uint32_t row = 0; row + 2 < curve->height && import_ok(import); row += 2) {
        for (uint32_t column = 0; column + 2 < curve->width; column += 2) {
            const block shape = block_at(curve, row, column);
            add_block(import, &shape);
        }
    }
    draft_end_mesh(import, contents, curve->material);
}
