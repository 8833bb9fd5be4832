/* What a feature and a face have in common, seen along a normal. Its corners are the feature's
 * own, the points where its edges cross the face's sides (Cyrus and Beck), and the face's corners.
 * Each kind is found four at a time, with few branches to guess wrong. */
#include "point_lanes.h"

#define MOST_POINTS (3 * FACE_CORNERS + 8)

/* How far outside a face a point still counts. Where edges coincide, as in a stack, rounding must
 * not lose the points of both. */
#define FLUSH_SLOPS 0.01f

/* Four edges of a polygon. */
typedef struct edge_lanes {
    point_lanes from, to;
    uint32_t real; /* a bit for each lane that has one */
} edge_lanes;

/* Planes along the normal, through a polygon's edges and facing outward. */
typedef struct side_planes {
    uint32_t count;
    float x[FACE_CORNERS], y[FACE_CORNERS], z[FACE_CORNERS], offset[FACE_CORNERS];
} side_planes;

typedef struct common_points {
    patch_point points[MOST_POINTS];
    uint32_t count;
    float furthest;
    tn_vec3 inward; /* from the feature's core to its surface */
} common_points;

static inline point_lanes corners_from(const tn_vec3 *corners, uint32_t count, uint32_t first)
{
    quad rows[4];
    for (uint32_t i = 0; i < 4; i++) {
        rows[i] = quad_load(&corners[first + i < count ? first + i : 0]);
    }
    return lanes_of_points(rows);
}

static inline quad shifted_in(quad lanes, float next)
{
    return __builtin_shufflevector(lanes, quad_splat(next), 1, 2, 3, 4);
}

/* Lanes past the polygon's last edge hold its first corner at both ends. */
static inline edge_lanes edges_from(const solid_feature *polygon, uint32_t first)
{
    const point_lanes from = corners_from(polygon->corners, polygon->count, first);
    const uint32_t left = polygon->count - first;
    const tn_vec3 next = polygon->corners[left > 4 ? first + 4 : 0];
    return (edge_lanes){
        from,
        {shifted_in(from.x, next.x), shifted_in(from.y, next.y), shifted_in(from.z, next.z), {0}},
        left < 4 ? (1u << left) - 1 : 0xf};
}

/* The polygon runs counter-clockwise about `up`. Its sides are moved out by a length, and by what
 * will come over them as the other moves ahead. */
static inline void find_sides(const solid_feature *polygon, tn_vec3 up, float outward,
                              tn_vec3 ahead, side_planes *sides)
{
    sides->count = polygon->count;
    for (uint32_t first = 0; first < polygon->count; first += 4) {
        const edge_lanes edges = edges_from(polygon, first);
        const point_lanes *from = &edges.from;
        const quad x = edges.to.x - from->x, y = edges.to.y - from->y, z = edges.to.z - from->z;
        const point_lanes out = {
            y * up.z - z * up.y, z * up.x - x * up.z, x * up.y - y * up.x, {0}};
        const quad offset = out.x * from->x + out.y * from->y + out.z * from->z +
                            quad_sqrt(out.x * out.x + out.y * out.y + out.z * out.z) * outward +
                            quad_max(-lanes_above(&out, (tn_plane){ahead, 0}), quad_splat(0));
        memcpy(sides->x + first, &out.x, sizeof out.x);
        memcpy(sides->y + first, &out.y, sizeof out.y);
        memcpy(sides->z + first, &out.z, sizeof out.z);
        memcpy(sides->offset + first, &offset, sizeof offset);
    }
}

static inline quad beyond_side(const side_planes *sides, uint32_t side, const point_lanes *points)
{
    return points->x * sides->x[side] + points->y * sides->y[side] + points->z * sides->z[side] -
           sides->offset[side];
}

static inline uint32_t lanes_within(const side_planes *sides, const point_lanes *points)
{
    quad beyond = quad_splat(-INFINITY);
    for (uint32_t side = 0; side < sides->count; side++) {
        beyond = quad_max(beyond_side(sides, side, points), beyond);
    }
    return quad_bits(beyond <= 0);
}

/* Every lane is written and the wanted ones are kept. */
static inline void add_points(common_points *found, uint32_t lanes, const point_lanes *points)
{
    const point_lanes outer = {points->x - found->inward.x, points->y - found->inward.y,
                               points->z - found->inward.z, points->separation};
    const point_lanes turned = lanes_of_points(&outer);
    const quad rows[] = {turned.x, turned.y, turned.z, turned.separation};
    lanes &= quad_bits(points->separation <= found->furthest);
    uint32_t count = found->count;
    for (uint32_t i = 0; i < 4; i++) {
        memcpy(&found->points[count], &rows[i], sizeof rows[i]);
        count += lanes >> i & 1;
    }
    found->count = count;
}

static inline point_lanes points_along(const edge_lanes *edges, quad share)
{
    const point_lanes *from = &edges->from, *to = &edges->to;
    return (point_lanes){from->x + (to->x - from->x) * share, from->y + (to->y - from->y) * share,
                         from->z + (to->z - from->z) * share,
                         from->separation + (to->separation - from->separation) * share};
}

/* Adds where each edge begins to be within the sides, and where it leaves them. Of a segment, the
 * second edge is the first one backward, and has no more to add than its beginning. */
static inline void add_edges(common_points *found, const edge_lanes *edges,
                             const side_planes *sides, bool is_closed)
{
    quad before = {0}, after = {0}, outside = quad_splat(-INFINITY);
    for (uint32_t side = 0; side < sides->count; side++) {
        const quad from = beyond_side(sides, side, &edges->from);
        const quad to = beyond_side(sides, side, &edges->to);
        const quad per_height = 1 / (from - to);
        before = quad_max(quad_where(from > 0, from * per_height), before);
        after = quad_max(quad_where(to > 0, -to * per_height), after);
        outside = quad_max(quad_min(from, to), outside);
    }
    const uint32_t lanes = edges->real & quad_bits((outside <= 0) & (before + after <= 1));
    const point_lanes entering = points_along(edges, before),
                      leaving = points_along(edges, 1 - after);
    add_points(found, lanes, &entering);
    add_points(found, is_closed ? lanes & quad_bits(after > 0) : 0, &leaving);
}

static inline void add_face_corners(common_points *found, const solid_feature *face,
                                    const solid_feature *feature, tn_vec3 normal, float radius,
                                    float flush)
{
    const float facing = tn_dot(feature->normal, normal);
    if (facing > -EDGE_ON) {
        return;
    }
    side_planes sides;
    find_sides(feature, tn_negate(normal), -flush / 2, tn_vec(0, 0, 0), &sides);
    const tn_plane own = {feature->normal, tn_dot(feature->normal, feature->corners[0])};
    for (uint32_t first = 0; first < face->count; first += 4) {
        const edge_lanes edges = edges_from(face, first);
        const point_lanes *corners = &edges.from;
        const quad height = lanes_above(corners, own) * (-1 / facing);
        const point_lanes over = {corners->x + height * normal.x, corners->y + height * normal.y,
                                  corners->z + height * normal.z, height - radius};
        add_points(found, edges.real & lanes_within(&sides, corners), &over);
    }
}

void patch_clip(contact_patch *patch, const incident_feature *incident, float radius,
                const solid_feature *reference, tn_vec3 ahead, const contact_range *range)
{
    const tn_vec3 normal = patch->normal;
    const solid_feature *feature = &incident->now;
    const float flush = FLUSH_SLOPS * range->slop;
    /* A point's height above this is its separation along the normal. */
    const tn_vec3 up = tn_scale(reference->normal, 1 / tn_dot(reference->normal, normal));
    const tn_plane floor = {up, tn_dot(up, reference->corners[0]) + radius};
    side_planes sides;
    find_sides(reference, normal, flush, ahead, &sides);
    common_points found; /* not zeroed, for its size */
    found.count = 0;
    found.furthest = furthest_point(range, normal);
    found.inward = tn_scale(normal, radius);
    bool is_cut = false;
    for (uint32_t first = 0; first < feature->count; first += 4) {
        edge_lanes edges = edges_from(feature, first);
        edges.from.separation = lanes_above(&edges.from, floor);
        if (feature->count <= 4 && lanes_within(&sides, &edges.from) == 0xf) {
            add_points(&found, edges.real, &edges.from);
            break;
        }
        edges.to.separation = lanes_above(&edges.to, floor);
        add_edges(&found, &edges, &sides, feature->count > 2);
        is_cut = true;
    }
    if (is_cut) {
        add_face_corners(&found, reference, feature, normal, radius, flush);
    }
    if (incident->later_count > 0) {
        point_lanes later = corners_from(incident->later, incident->later_count, 0);
        later.separation = lanes_above(&later, floor);
        add_points(&found, ((1u << incident->later_count) - 1) & lanes_within(&sides, &later),
                   &later);
    }
    patch_take_points(patch, found.points, found.count, range);
}
