#include "carve.h"

#define NO_CORNER UINT32_MAX

/* A cut can fail where several corners are about a tolerance from the plane. It is then tried
 * again from the start with a finer one. */
#define ATTEMPTS 4
#define REFINEMENT 0.02

const tn_face box_faces[6] = {{0, 4}, {4, 4}, {8, 4}, {12, 4}, {16, 4}, {20, 4}};
const uint32_t box_indices[24] = {4, 5, 7, 6, 0, 2, 3, 1, 2, 6, 7, 3,
                                  0, 1, 5, 4, 1, 3, 7, 5, 0, 4, 6, 2};

typedef struct old_corner {
    double height; /* above the plane; exactly 0 within the tolerance */
    uint32_t kept_as;
} old_corner;

typedef struct edge {
    uint32_t from, to;
} edge;

/* A new corner, where the plane crosses an old edge. */
typedef struct crossing {
    uint32_t below, above, corner;
} crossing;

typedef struct carver {
    const tn_host *host;
    polyhedron old, next;
    ARRAY(old_corner) corners;
    ARRAY(crossing) crossings;
    ARRAY(edge) rim; /* the edges of the hole that the cut leaves */
} carver;

void box_corners(dvec least, dvec greatest, dvec corners[8])
{
    for (uint32_t i = 0; i < 8; i++) {
        corners[i] = (dvec){i & 1 ? greatest.x : least.x, i & 2 ? greatest.y : least.y,
                            i & 4 ? greatest.z : least.z};
    }
}

bool polyhedron_is_unbounded(const polyhedron *solid)
{
    bool unbounded = false;
    for (uint32_t face = 0; face < solid->faces.count; face++) {
        unbounded |= solid->sources.items[face] == CARVE_BLOCK;
    }
    return unbounded;
}

void polyhedron_release(const tn_host *host, polyhedron *solid)
{
    ARRAY_RELEASE(host, &solid->corners);
    ARRAY_RELEASE(host, &solid->faces);
    ARRAY_RELEASE(host, &solid->sources);
    ARRAY_RELEASE(host, &solid->indices);
}

/* Empties the solid and makes room in it. */
static bool prepare(const tn_host *host, polyhedron *solid, uint32_t faces, uint64_t indices)
{
    solid->corners.count = solid->faces.count = solid->sources.count = solid->indices.count = 0;
    return ARRAY_RESERVE(host, &solid->corners, indices) &&
           ARRAY_RESERVE(host, &solid->faces, faces) &&
           ARRAY_RESERVE(host, &solid->sources, faces) &&
           ARRAY_RESERVE(host, &solid->indices, indices);
}

/* Makes a face of the indices from `first` on. */
static void close_face(polyhedron *solid, uint32_t first, uint32_t source)
{
    solid->faces.items[solid->faces.count++] = (tn_face){first, solid->indices.count - first};
    solid->sources.items[solid->sources.count++] = source;
}

static uint32_t add_corner(polyhedron *solid, dvec position)
{
    solid->corners.items[solid->corners.count] = position;
    return solid->corners.count++;
}

static uint32_t keep_corner(carver *work, uint32_t index)
{
    old_corner *corner = &work->corners.items[index];
    if (corner->kept_as == NO_CORNER) {
        corner->kept_as = add_corner(&work->next, work->old.corners.items[index]);
    }
    return corner->kept_as;
}

static uint32_t cross_edge(carver *work, dplane plane, uint32_t below, uint32_t above)
{
    for (uint32_t i = 0; i < work->crossings.count; i++) {
        const crossing known = work->crossings.items[i];
        if (known.below == below && known.above == above) {
            return known.corner;
        }
    }
    const double depth = -work->corners.items[below].height;
    const double share = depth / (depth + work->corners.items[above].height);
    const dvec from = work->old.corners.items[below];
    dvec position = dvec_add_scaled(from, dvec_sub(work->old.corners.items[above], from), share);
    /* Takes out the rounding of a long edge, so that a box's corners come out exact. */
    position = dvec_add_scaled(position, plane.normal, -dplane_distance(plane, position));
    const uint32_t corner = add_corner(&work->next, position);
    work->crossings.items[work->crossings.count++] = (crossing){below, above, corner};
    return corner;
}

/* An edge in the plane borders the hole, unless the face on its other side is kept too. */
static void add_to_rim(carver *work, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < work->rim.count; i++) {
        if (work->rim.items[i].from == to && work->rim.items[i].to == from) {
            work->rim.items[i] = work->rim.items[--work->rim.count];
            return;
        }
    }
    work->rim.items[work->rim.count++] = (edge){from, to};
}

static void cut_face(carver *work, dplane plane, uint32_t face)
{
    const uint32_t count = work->old.faces.items[face].count;
    const uint32_t *loop = &work->old.indices.items[work->old.faces.items[face].first];
    const old_corner *corners = work->corners.items;
    uint32_t start = 0;
    while (start < count && corners[loop[start]].height >= 0) {
        start++;
    }
    if (start == count) {
        return;
    }
    polyhedron *next = &work->next;
    const uint32_t first = next->indices.count;
    uint32_t last_in_plane = NO_CORNER;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t from = loop[(start + i) % count];
        const uint32_t to = loop[(start + i + 1) % count];
        uint32_t in_plane = NO_CORNER;
        if (corners[from].height < 0) {
            next->indices.items[next->indices.count++] = keep_corner(work, from);
            last_in_plane = NO_CORNER;
            in_plane = corners[to].height > 0 ? cross_edge(work, plane, from, to) : NO_CORNER;
        } else if (corners[from].height == 0) {
            in_plane = keep_corner(work, from);
        } else if (corners[to].height < 0) {
            in_plane = cross_edge(work, plane, to, from);
        }
        if (in_plane != NO_CORNER) {
            next->indices.items[next->indices.count++] = in_plane;
            if (last_in_plane != NO_CORNER) {
                add_to_rim(work, in_plane, last_in_plane);
            }
            last_in_plane = in_plane;
        }
    }
    close_face(next, first, work->old.sources.items[face]);
}

/* Fails unless the rim is one simple loop. */
static bool close_hole(carver *work, uint32_t source)
{
    const uint32_t count = work->rim.count;
    if (count < 3) {
        return false;
    }
    polyhedron *next = &work->next;
    const uint32_t first = next->indices.count;
    const uint32_t start = work->rim.items[0].from;
    uint32_t corner = start;
    for (uint32_t step = 1; step <= count; step++) {
        next->indices.items[next->indices.count++] = corner;
        uint32_t ways = 0;
        uint32_t following = NO_CORNER;
        for (uint32_t i = 0; i < count; i++) {
            if (work->rim.items[i].from == corner) {
                following = work->rim.items[i].to;
                ways++;
            }
        }
        if (ways != 1 || (following == start) != (step == count)) {
            return false;
        }
        corner = following;
    }
    close_face(next, first, source);
    return true;
}

static tn_status cut(carver *work, dplane plane, uint32_t source, double tolerance)
{
    const tn_host *host = work->host;
    const polyhedron old = work->old;
    if (!ARRAY_RESERVE(host, &work->corners, old.corners.count)) {
        return TN_NO_MEMORY;
    }
    bool takes_something = false;
    for (uint32_t i = 0; i < old.corners.count; i++) {
        const double height = dplane_distance(plane, old.corners.items[i]);
        work->corners.items[i] = (old_corner){fabs(height) > tolerance ? height : 0, NO_CORNER};
        takes_something |= height > tolerance;
    }
    if (!takes_something) {
        return TN_OK;
    }
    /* An old edge gives its face at most two corners, and the hole at most one. */
    if (!prepare(host, &work->next, old.faces.count + 1, 3 * (uint64_t)old.indices.count) ||
        !ARRAY_RESERVE(host, &work->crossings, old.indices.count) ||
        !ARRAY_RESERVE(host, &work->rim, old.indices.count)) {
        return TN_NO_MEMORY;
    }
    work->crossings.count = work->rim.count = 0;
    for (uint32_t face = 0; face < old.faces.count; face++) {
        cut_face(work, plane, face);
    }
    if (!close_hole(work, source) || work->next.faces.count < 4) {
        return TN_BAD_INPUT;
    }
    work->old = work->next;
    work->next = old;
    return TN_OK;
}

static tn_status start_block(const tn_host *host, polyhedron *block, dvec least, dvec greatest)
{
    if (!prepare(host, block, TN_COUNT(box_faces), TN_COUNT(box_indices))) {
        return TN_NO_MEMORY;
    }
    box_corners(least, greatest, block->corners.items);
    block->corners.count = 8;
    memcpy(block->indices.items, box_indices, sizeof box_indices);
    for (uint32_t face = 0; face < TN_COUNT(box_faces); face++) {
        block->indices.count += box_faces[face].count;
        close_face(block, box_faces[face].first, CARVE_BLOCK);
    }
    return TN_OK;
}

tn_status carve(const tn_host *host, dvec least, dvec greatest, const dplane *planes,
                uint32_t plane_count, double tolerance, polyhedron *result)
{
    carver work = {.host = host, .old = *result};
    tn_status status = TN_BAD_INPUT;
    for (int attempt = 0; attempt < ATTEMPTS && status == TN_BAD_INPUT; attempt++) {
        status = start_block(host, &work.old, least, greatest);
        for (uint32_t i = 0; i < plane_count && status == TN_OK; i++) {
            status = cut(&work, planes[i], i, tolerance);
        }
        tolerance *= REFINEMENT;
    }
    *result = work.old;
    polyhedron_release(host, &work.next);
    ARRAY_RELEASE(host, &work.corners);
    ARRAY_RELEASE(host, &work.crossings);
    ARRAY_RELEASE(host, &work.rim);
    return status;
}
