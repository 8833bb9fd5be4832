/* A hull is found in three steps: wrap the points in triangles, keep one plane for each flat
 * region of those, and carve the faces with those planes. */
#include "convex_hull.h"

#include "carve.h"
#include "wrap.h"

#include <float.h>
#include <stdlib.h>

/* As a share of the points' diagonal: how far from flat a face may be. */
#define FLATNESS 1e-5
/* In tolerances: how far carving may have moved a corner from the point that it stands for. */
#define SNAP_REACH 4

typedef struct ranked_triangle {
    double area;
    uint32_t index;
} ranked_triangle;

typedef struct hull_work {
    const tn_host *host;
    const tn_vec3 *points;
    double tolerance;
    wrapping triangles;
    ARRAY(ranked_triangle) ranking;
    ARRAY(dplane) planes;
    polyhedron solid;
} hull_work;

/* The writable parts of a block that begins with its tn_convex. */
typedef struct convex_block {
    tn_convex *convex;
    tn_vec3 *vertices;
    tn_plane *planes;
    tn_face *faces;
    uint32_t *indices;
} convex_block;

static convex_block allocate_convex(const tn_host *host, uint32_t vertex_count, uint32_t face_count,
                                    uint32_t index_count)
{
    convex_block block = {0};
    block.convex = host->allocate(host, sizeof(tn_convex) + vertex_count * sizeof(tn_vec3) +
                                            face_count * (sizeof(tn_plane) + sizeof(tn_face)) +
                                            index_count * sizeof(uint32_t));
    if (block.convex) {
        block.vertices = (tn_vec3 *)(block.convex + 1);
        block.planes = (tn_plane *)(block.vertices + vertex_count);
        block.faces = (tn_face *)(block.planes + face_count);
        block.indices = (uint32_t *)(block.faces + face_count);
        *block.convex = (tn_convex){block.vertices, block.planes, block.faces,
                                    block.indices,  vertex_count, face_count};
    }
    return block;
}

static dvec corner_of(const hull_work *work, uint32_t triangle, uint32_t corner)
{
    return dvec_from(work->points[work->triangles.items[triangle].corners[corner]]);
}

static dvec area_of(const hull_work *work, uint32_t triangle)
{
    return dvec_area(corner_of(work, triangle, 0), corner_of(work, triangle, 1),
                     corner_of(work, triangle, 2));
}

static int larger_first(const void *left, const void *right)
{
    const ranked_triangle *a = left;
    const ranked_triangle *b = right;
    if (a->area != b->area) {
        return a->area > b->area ? -1 : 1;
    }
    return a->index < b->index ? -1 : 1;
}

static bool lies_in_a_plane(const hull_work *work, uint32_t triangle)
{
    for (uint32_t i = 0; i < work->planes.count; i++) {
        uint32_t corner = 0;
        while (corner < 3 &&
               dplane_distance(work->planes.items[i], corner_of(work, triangle, corner)) >
                   -work->tolerance) {
            corner++;
        }
        if (corner == 3) {
            return true;
        }
    }
    return false;
}

/* Large triangles go first, since rounding tilts them least. */
static bool choose_planes(hull_work *work)
{
    const uint32_t count = work->triangles.count;
    if (!ARRAY_RESERVE(work->host, &work->ranking, count) ||
        !ARRAY_RESERVE(work->host, &work->planes, count) || !work->ranking.items) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        work->ranking.items[i] = (ranked_triangle){dvec_length(area_of(work, i)), i};
    }
    qsort(work->ranking.items, count, sizeof(ranked_triangle), larger_first);
    for (uint32_t rank = 0; rank < count && work->ranking.items[rank].area > 0; rank++) {
        const uint32_t triangle = work->ranking.items[rank].index;
        if (lies_in_a_plane(work, triangle)) {
            continue;
        }
        dplane plane = {dvec_normalize(area_of(work, triangle)), -INFINITY};
        for (uint32_t i = 0; i < 3 * count; i++) {
            plane.offset =
                greater(plane.offset, dvec_dot(plane.normal, corner_of(work, i / 3, i % 3)));
        }
        work->planes.items[work->planes.count++] = plane;
    }
    return true;
}

/* Gives each carved corner the exact value of the point that it stands for, if no other corner is
 * nearer to that point. */
static void snap_corners(hull_work *work)
{
    dvec *corners = work->solid.corners.items;
    for (uint32_t i = 0; i < 3 * work->triangles.count; i++) {
        const dvec point = corner_of(work, i / 3, i % 3);
        double least = SNAP_REACH * SNAP_REACH * work->tolerance * work->tolerance;
        dvec *nearest = NULL;
        for (uint32_t k = 0; k < work->solid.corners.count && least > 0; k++) {
            const dvec offset = dvec_sub(corners[k], point);
            if (dvec_dot(offset, offset) < least) {
                least = dvec_dot(offset, offset);
                nearest = &corners[k];
            }
        }
        if (nearest) {
            *nearest = point;
        }
    }
}

static tn_status pack(const hull_work *work, tn_convex **convex)
{
    const polyhedron *solid = &work->solid;
    for (uint32_t i = 0; i < solid->faces.count; i++) {
        if (solid->sources.items[i] == CARVE_BLOCK) {
            return TN_BAD_INPUT;
        }
    }
    const convex_block block =
        allocate_convex(work->host, solid->corners.count, solid->faces.count, solid->indices.count);
    if (!block.convex) {
        return TN_NO_MEMORY;
    }
    for (uint32_t i = 0; i < solid->corners.count; i++) {
        block.vertices[i] = dvec_round(solid->corners.items[i]);
    }
    for (uint32_t i = 0; i < solid->faces.count; i++) {
        const dplane plane = work->planes.items[solid->sources.items[i]];
        block.planes[i] = (tn_plane){dvec_round(plane.normal), (float)plane.offset};
        block.faces[i] = solid->faces.items[i];
    }
    memcpy(block.indices, solid->indices.items, solid->indices.count * sizeof(uint32_t));
    *convex = block.convex;
    return TN_OK;
}

static tn_status build_hull(hull_work *work, uint32_t count, tn_bounds bounds, tn_convex **convex)
{
    const dvec least = dvec_from(bounds.min);
    const dvec greatest = dvec_from(bounds.max);
    const double diagonal = dvec_length(dvec_sub(greatest, least));
    const double rounding =
        FLT_EPSILON * dvec_length(dvec_max(dvec_abs(least), dvec_abs(greatest)));
    work->tolerance = FLATNESS * diagonal + rounding;

    tn_status status = wrap_points(work->host, work->points, count, bounds,
                                   SNAP_REACH * work->tolerance, &work->triangles);
    if (status != TN_OK) {
        return status;
    }
    if (!choose_planes(work)) {
        return TN_NO_MEMORY;
    }
    const dvec room = {diagonal, diagonal, diagonal};
    status = carve(work->host, dvec_sub(least, room), dvec_add(greatest, room), work->planes.items,
                   work->planes.count, work->tolerance, &work->solid);
    if (status != TN_OK) {
        return status;
    }
    snap_corners(work);
    return pack(work, convex);
}

tn_status polytope_from_points(const tn_host *host, const tn_vec3 *points, uint32_t count,
                               tn_convex **convex, tn_error *error)
{
    if (count < 4) {
        return tn_fail(error, TN_BAD_INPUT, "a hull needs at least 4 points, not %u", count);
    }
    tn_bounds bounds = {points[0], points[0]};
    for (uint32_t i = 0; i < count; i++) {
        if (!tn_vec_finite(points[i])) {
            return tn_fail(error, TN_BAD_INPUT, "point %u of the hull is not finite", i);
        }
        bounds = tn_bounds_merge(bounds, (tn_bounds){points[i], points[i]});
    }
    hull_work work = {.host = host, .points = points};
    const tn_status status = build_hull(&work, count, bounds, convex);
    ARRAY_RELEASE(host, &work.triangles);
    ARRAY_RELEASE(host, &work.ranking);
    ARRAY_RELEASE(host, &work.planes);
    polyhedron_release(host, &work.solid);
    if (status == TN_UNSUPPORTED) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the hull has over %u corners, which is the limit; simplify the model",
                       MOST_HULL_CORNERS);
    }
    if (status == TN_BAD_INPUT) {
        return tn_fail(error, status, "the hull has no volume: its points lie in one plane");
    }
    return status == TN_OK ? TN_OK : tn_fail_memory(error);
}
