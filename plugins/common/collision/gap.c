#include "gap.h"

#include "cap.h"
#include "planes.h"

/* In radians. An edge whose normal is this near a face's is part of that face. */
#define ALONG_FACE 1e-5

typedef struct widest_plane {
    const probe *hull;
    gap widest;
} widest_plane;

static double share_along(dvec offset, dvec direction)
{
    const double squared = dvec_dot(direction, direction);
    return squared > 0 ? clamped(dvec_dot(offset, direction) / squared, 0, 1) : 0;
}

/* The shortest step from an edge to a segment. */
static dvec step_from_edge(dvec from, dvec to, dvec start, dvec length)
{
    const dvec edge = dvec_sub(to, from);
    dvec offset = dvec_sub(start, from);
    if (dvec_dot(length, length) > 0) {
        /* From the nearest point of the edge's line, the nearest point of the segment. */
        const dvec across = dvec_cross(edge, length);
        const double squared = dvec_dot(across, across);
        const double share =
            squared > 0 ? dvec_dot(dvec_cross(offset, length), across) / squared : 0;
        const dvec on_edge = dvec_scale(edge, clamped(share, 0, 1));
        offset = dvec_add_scaled(offset, length, share_along(dvec_sub(on_edge, offset), length));
    }
    return dvec_add_scaled(offset, edge, -share_along(offset, edge));
}

bool is_over_face(const obstacle *solid, uint32_t face, dvec point)
{
    const dvec normal = obstacle_face(solid, face).normal;
    const uint32_t count = solid->convex.faces[face].count;
    const uint32_t *loop = &solid->convex.indices[solid->convex.faces[face].first];
    dvec from = obstacle_corner(solid, loop[count - 1]);
    for (uint32_t side = 0; side < count; side++) {
        const dvec to = obstacle_corner(solid, loop[side]);
        if (dvec_dot(dvec_area(from, to, point), normal) <= 0) {
            return false;
        }
        from = to;
    }
    return true;
}

/* The gap to an edge, unless that is as good as the one to the highest face. */
static gap edge_or_face(dvec step, gap above)
{
    const gap beside = {dvec_length(step), dvec_normalize(step), false};
    const dvec apart = dvec_sub(beside.normal, above.normal);
    const bool along_face = above.width > 0 && dvec_dot(apart, apart) < ALONG_FACE * ALONG_FACE;
    return along_face || above.width >= beside.width ? above : beside;
}

/* In the obstacle's own frame, for a segment that is outside it. The nearest part is an edge, or
 * else the face that the segment is highest above. */
static gap gap_to_segment(const obstacle *solid, dvec start, dvec end)
{
    gap above = {-INFINITY, {0, 0, 1}, true};
    uint32_t highest = 0;
    for (uint32_t face = 0; face < solid->convex.face_count; face++) {
        const dplane plane = obstacle_face(solid, face);
        const double height = lesser(dplane_distance(plane, start), dplane_distance(plane, end));
        if (height > above.width) {
            above = (gap){height, plane.normal, true};
            highest = face;
        }
    }
    const dvec length = dvec_sub(end, start);
    if (above.width >= 0 &&
        is_over_face(solid, highest, dvec_dot(above.normal, length) < 0 ? end : start)) {
        return above;
    }
    dvec shortest = {INFINITY, 0, 0};
    for (edge_walk edge = {0}; obstacle_next_edge(solid, &edge);) {
        const dvec step = step_from_edge(edge.from, edge.to, start, length);
        shortest = dvec_dot(step, step) < dvec_dot(shortest, shortest) ? step : shortest;
    }
    return edge_or_face(shortest, above);
}

/* False unless the hull is a capsule with one cap nearest to a triangle. */
static bool gap_to_cap(const obstacle *solid, const probe *hull, gap *found)
{
    cap end;
    if (!find_cap(solid, hull, &end)) {
        return false;
    }
    const gap above = {end.height, end.front, true};
    dvec step = {0, 0, 0};
    *found = step_from_rim(solid, &end, &step) ? edge_or_face(step, above) : above;
    found->width -= hull->radius;
    return is_nearest_part(&end, step);
}

gap gap_between_cores(const obstacle *solid, const probe *hull)
{
    gap result;
    if (gap_to_cap(solid, hull, &result)) {
        return result;
    }
    if (hull->half.x == 0 && hull->half.y == 0) {
        const dvec bottom = rotation_to_local(solid->turn, dvec_sub(hull->centre, hull->half));
        const dvec top = rotation_to_local(solid->turn, dvec_add(hull->centre, hull->half));
        result = gap_to_segment(solid, bottom, top);
        result.normal = rotation_to_world(solid->turn, result.normal);
    } else {
        /* The hull is a box, so the obstacle is the segment: they change places. */
        obstacle_storage storage;
        const obstacle box = obstacle_box(&storage, hull->half);
        const dvec start = rotation_to_world(solid->turn, obstacle_corner(solid, 0));
        const dvec end = rotation_to_world(solid->turn, obstacle_corner(solid, 1));
        result = gap_to_segment(&box, dvec_sub(start, hull->centre), dvec_sub(end, hull->centre));
        result.normal = dvec_negate(result.normal);
    }
    result.width -= hull->radius + solid->radius;
    return result;
}

static bool keep_widest(void *context, const plane_block *blocks, uint32_t block_count)
{
    widest_plane *search = context;
    for (uint32_t i = 0; i < block_count * BLOCK_PLANES; i++) {
        const dplane plane = blocks_plane(blocks, i);
        const double width = probe_gap(search->hull, plane);
        if (width > search->widest.width) {
            search->widest = (gap){width, plane.normal, true};
        }
    }
    return true;
}

gap gap_between(const obstacle *solid, const probe *hull)
{
    /* A sphere's core is a point, which is never inside a triangle. */
    if (solid->one_sided && hull->radius > 0 && hull->half.z == 0) {
        return gap_between_cores(solid, hull);
    }
    gap to_cap;
    if (gap_to_cap(solid, hull, &to_cap)) {
        return to_cap;
    }
    widest_plane search = {hull, {-INFINITY, {0, 0, 1}, true}};
    obstacle_planes(solid, true, keep_widest, &search);
    search.widest.width -= solid->radius;
    const double radius = hull->radius + solid->radius;
    if (radius > 0 && search.widest.width > -radius) {
        /* Cores that touch within rounding have no direction between them. */
        const gap exact = gap_between_cores(solid, hull);
        return exact.width > search.widest.width ? exact : search.widest;
    }
    return search.widest;
}
