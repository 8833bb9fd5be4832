#include "displacement.h"

#define FLAG_NO_HULL_COLLISION 4u

static uint32_t find_first_corner(const displacement *surface)
{
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < 4; i++) {
        const double gap = dvec_length(dvec_sub(surface->corners[i], surface->start));
        if (gap < least) {
            least = gap;
            nearest = i;
        }
    }
    return nearest;
}

static dvec blend(dvec from, dvec to, double fraction)
{
    return dvec_add_scaled(dvec_scale(from, 1 - fraction), to, fraction);
}

/* Rows follow each other from the first corner to the second. */
static void add_points(importer *import, const displacement *surface)
{
    const uint32_t rows = displacement_rows(surface);
    const uint32_t first = find_first_corner(surface);
    const dvec *corners = surface->corners;
    for (uint32_t row = 0; row < rows; row++) {
        const double down = (double)row / (rows - 1);
        const dvec left = blend(corners[first], corners[(first + 1) % 4], down);
        const dvec right = blend(corners[(first + 3) % 4], corners[(first + 2) % 4], down);
        for (uint32_t column = 0; column < rows; column++) {
            const dvec flat = blend(left, right, (double)column / (rows - 1));
            draft_add_vertex(import, dvec_add(flat, surface->moves[row * rows + column]));
        }
    }
}

void displacement_add(importer *import, const displacement *surface)
{
    const uint32_t contents = surface->contents & BLOCKS_ANYONE;
    if (contents == 0 || (surface->flags & FLAG_NO_HULL_COLLISION)) {
        import->tally.idle_surfaces++;
        return;
    }
    add_points(import, surface);

    /* The diagonals alternate like the squares of a chessboard. */
    const uint32_t rows = displacement_rows(surface);
    for (uint32_t row = 0; row + 1 < rows; row++) {
        for (uint32_t column = 0; column + 1 < rows; column++) {
            const uint32_t here = row * rows + column;
            const uint32_t below = here + rows;
            if ((row + column) % 2 == 0) {
                draft_add_triangle(import, here, here + 1, below + 1);
                draft_add_triangle(import, here, below + 1, below);
            } else {
                draft_add_triangle(import, here, here + 1, below);
                draft_add_triangle(import, here + 1, below + 1, below);
            }
        }
    }
    draft_end_mesh(import, contents, surface->material);
}
