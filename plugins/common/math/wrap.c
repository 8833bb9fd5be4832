/* Adds one point at a time: the triangles that it sees go, and their outline is joined to it. The
 * points are snapped to a grid, on which "sees" is exact, so the outline is always one loop. */
#include "wrap.h"

/* The most steps across for which a triple product fits in 64 bits. */
#define GRID_STEPS 1048576.0

typedef struct grid_point {
    int64_t at[3];
} grid_point;

typedef struct wrapper {
    const tn_host *host;
    grid_point *grid;
    wrapping *triangles;
    wrapping seen;
} wrapper;

static wrap_triangle triangle_of(const grid_point *grid, uint32_t a, uint32_t b, uint32_t c)
{
    wrap_triangle triangle = {{a, b, c}, {0}};
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        triangle.normal[axis] = (grid[b].at[u] - grid[a].at[u]) * (grid[c].at[v] - grid[a].at[v]) -
                                (grid[b].at[v] - grid[a].at[v]) * (grid[c].at[u] - grid[a].at[u]);
    }
    return triangle;
}

static int64_t height_above(const grid_point *grid, const wrap_triangle *triangle, uint32_t point)
{
    int64_t height = 0;
    for (int axis = 0; axis < 3; axis++) {
        height +=
            triangle->normal[axis] * (grid[point].at[axis] - grid[triangle->corners[0]].at[axis]);
    }
    return height;
}

/* Four points, each as far as can be from the span of those before. False if that is too near. */
static bool find_tetrahedron(const tn_vec3 *points, uint32_t count, double tolerance,
                             uint32_t corners[4])
{
    dvec origin = dvec_from(points[0]);
    dvec span[4] = {{0, 0, 0}};
    for (int corner = 0; corner < 4; corner++) {
        dvec farthest = {0, 0, 0};
        for (uint32_t i = 0; i < count; i++) {
            dvec offset = dvec_sub(dvec_from(points[i]), origin);
            for (int known = 1; known < corner; known++) {
                offset = dvec_add_scaled(offset, span[known], -dvec_dot(offset, span[known]));
            }
            if (dvec_dot(offset, offset) > dvec_dot(farthest, farthest)) {
                farthest = offset;
                corners[corner] = i;
            }
        }
        if (dvec_length(farthest) <= tolerance) {
            return false;
        }
        span[corner] = dvec_normalize(farthest);
        origin = dvec_from(points[corners[0]]);
    }
    return true;
}

static bool has_edge(const wrapping *triangles, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < triangles->count; i++) {
        const uint32_t *corners = triangles->items[i].corners;
        for (int side = 0; side < 3; side++) {
            if (corners[side] == from && corners[(side + 1) % 3] == to) {
                return true;
            }
        }
    }
    return false;
}

static bool add_point(wrapper *work, uint32_t point)
{
    wrapping *triangles = work->triangles;
    work->seen.count = 0;
    for (uint32_t i = triangles->count; i-- > 0;) {
        if (height_above(work->grid, &triangles->items[i], point) > 0) {
            if (!ARRAY_PUSH(work->host, &work->seen, triangles->items[i])) {
                return false;
            }
            triangles->items[i] = triangles->items[--triangles->count];
        }
    }
    for (uint32_t i = 0; i < work->seen.count; i++) {
        for (int side = 0; side < 3; side++) {
            const uint32_t from = work->seen.items[i].corners[side];
            const uint32_t to = work->seen.items[i].corners[(side + 1) % 3];
            if (!has_edge(&work->seen, to, from) &&
                !ARRAY_PUSH(work->host, triangles, triangle_of(work->grid, from, to, point))) {
                return false;
            }
        }
    }
    return true;
}

static tn_status wrap_grid(wrapper *work, uint32_t count, const uint32_t first[4])
{
    const wrap_triangle front = triangle_of(work->grid, first[0], first[1], first[2]);
    const wrap_triangle back = triangle_of(work->grid, first[0], first[2], first[1]);
    if (height_above(work->grid, &front, first[3]) == 0) {
        return TN_BAD_INPUT;
    }
    bool fits = ARRAY_PUSH(work->host, work->triangles, front) &&
                ARRAY_PUSH(work->host, work->triangles, back) && add_point(work, first[3]);
    for (uint32_t i = 0; fits && i < count; i++) {
        fits = add_point(work, i);
        /* By Euler's formula. */
        if (work->triangles->count > 2 * MOST_HULL_CORNERS - 4) {
            return TN_UNSUPPORTED;
        }
    }
    return fits ? TN_OK : TN_NO_MEMORY;
}

tn_status wrap_points(const tn_host *host, const tn_vec3 *points, uint32_t count, tn_bounds bounds,
                      double tolerance, wrapping *triangles)
{
    uint32_t first[4] = {0};
    if (!find_tetrahedron(points, count, tolerance, first)) {
        return TN_BAD_INPUT;
    }
    wrapper work = {host, host->allocate(host, count * sizeof(grid_point)), triangles, {0}};
    if (!work.grid) {
        return TN_NO_MEMORY;
    }
    const dvec size = dvec_sub(dvec_from(bounds.max), dvec_from(bounds.min));
    for (uint32_t i = 0; i < count; i++) {
        const dvec offset = dvec_sub(dvec_from(points[i]), dvec_from(bounds.min));
        for (uint32_t axis = 0; axis < 3; axis++) {
            const double share = dvec_part(offset, axis) / dvec_part(size, axis);
            work.grid[i].at[axis] = (int64_t)floor(share * GRID_STEPS + 0.5);
        }
    }
    const tn_status status = wrap_grid(&work, count, first);
    host->release(host, work.grid);
    ARRAY_RELEASE(host, &work.seen);
    return status;
}
