/* The triangles that a contact's plane deals with, a batch at a time; ghosts.h has the rule. Those
 * that are buried bear along the plane's normal. Compiled for each width. */
#include "ghosts.h"
#include "triangle_lanes.h"

#define LANE_POINTS (2 * FACE_CORNERS + 8) /* the most that one triangle gives */
#define ON_EDGE 1e-6f                      /* in a triangle's own coordinates */

/* One moving part over one plane, at the place where the plane's contact was made. */
typedef struct part_over_plane {
    const moving_part *moving;
    const contact_plane *plane;
    tn_vec3 advance;
    contact_range range;
    float furthest;           /* of the points that are wanted */
    incident_feature outline; /* it has no corners until it is asked for */
    uint32_t counts[LANES];
    patch_point points[LANES][LANE_POINTS];
} part_over_plane;

/* Each lane has a list of its own, so that their order is the same at any width. */
INLINE void add_points(part_over_plane *over, uint32_t lanes, wide3 at, wide separation)
{
    lanes &= wide_bits(separation <= over->furthest);
    if (!lanes) {
        return;
    }
    lane_places ends;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        ends.at[i] = (char *)&over->points[i][over->counts[i]];
        over->counts[i] += lanes >> i & 1;
    }
    scatter(&ends, 0, at, separation);
}

/* The same for points of the core, at a height over the ground. */
INLINE void add_core_points(part_over_plane *over, uint32_t lanes, wide3 at, wide height)
{
    const float radius = over->moving->solid.radius;
    add_points(over, lanes, sub3(at, splat3(tn_scale(over->plane->normal, radius))),
               height - radius);
}

/* Three planes for each triangle, which give a point's coordinates in it: how far its shadow along
 * a direction is along each side, and how far that shadow falls. */
typedef struct triangle_axes {
    wide3 corner, rows[3];
} triangle_axes;

INLINE triangle_axes axes_along(const triangle_lanes *triangles, tn_vec3 direction)
{
    const wide3 first = triangles->sides[0], last = triangles->sides[1], up = splat3(direction);
    const wide3 across = cross3(first, last);
    const wide scale = 1 / along(across, direction);
    return (triangle_axes){
        triangles->corner,
        {scale3(cross3(last, up), scale), scale3(cross3(up, first), scale), scale3(across, scale)}};
}

typedef struct shadow_lanes {
    wide insides[3]; /* from each edge; none is negative on the triangle */
    wide height;
} shadow_lanes;

INLINE shadow_lanes shadows_of(const triangle_axes *axes, tn_vec3 point)
{
    const wide3 at = sub3(splat3(point), axes->corner);
    const wide first = dot3(axes->rows[0], at), last = dot3(axes->rows[1], at);
    return (shadow_lanes){{first + ON_EDGE, last + ON_EDGE, (1 + ON_EDGE) - first - last},
                          dot3(axes->rows[2], at)};
}

INLINE uint32_t lanes_inside(const shadow_lanes *shadows)
{
    return wide_bits(
        wide_min(wide_min(shadows->insides[0], shadows->insides[1]), shadows->insides[2]) >= 0);
}

/* Where an edge of the outline comes over each triangle and leaves it, short of its own ends. */
INLINE void add_crossings(part_over_plane *over, uint32_t lanes, segment edge,
                          const shadow_lanes *from, const shadow_lanes *to)
{
    wide outside = {0};
    for (uint32_t i = 0; i < 3; i++) {
        outside = wide_min(wide_max(from->insides[i], to->insides[i]), outside);
    }
    const uint32_t starts_inside = lanes_inside(from), ends_inside = lanes_inside(to);
    lanes &= wide_bits(outside >= 0) & ~(starts_inside & ends_inside);
    if (!lanes) {
        return;
    }
    wide shares[] = {{0}, wide_splat(1)};
    for (uint32_t i = 0; i < 3; i++) {
        const wide share = from->insides[i] / (from->insides[i] - to->insides[i]);
        shares[0] = wide_max(wide_where(from->insides[i] < 0, share), shares[0]);
        shares[1] = wide_select(to->insides[i] < 0, wide_min(share, shares[1]), shares[1]);
    }
    lanes &= wide_bits(shares[0] <= shares[1]);
    for (uint32_t i = 0; i < 2; i++) {
        add_core_points(
            over, lanes & ~(i ? ends_inside : starts_inside),
            add3(splat3(edge.from), scale3(splat3(tn_sub(edge.to, edge.from)), shares[i])),
            from->height + (to->height - from->height) * shares[i]);
    }
}

/* The triangles' own corners, where they are under a face. */
INLINE void add_corners(part_over_plane *over, uint32_t lanes, const triangle_lanes *triangles)
{
    const solid_feature *face = &over->outline.now;
    const tn_vec3 normal = over->plane->normal;
    const float facing = tn_dot(face->normal, normal);
    if (facing > -EDGE_ON) {
        return;
    }
    const wide3 first = sub3(triangles->corner, splat3(face->corners[0]));
    const wide3 corners[] = {first, add3(first, triangles->sides[0]),
                             add3(first, triangles->sides[1])};
    wide beyond[3] = {{0}};
    tn_vec3 from = face->corners[face->count - 1];
    for (uint32_t k = 0; k < face->count; from = face->corners[k++]) {
        const tn_vec3 outward = tn_cross(normal, tn_sub(face->corners[k], from));
        const float offset = tn_dot(outward, tn_sub(from, face->corners[0]));
        for (uint32_t i = 0; i < 3; i++) {
            beyond[i] = wide_max(along(corners[i], outward) - offset, beyond[i]);
        }
    }
    for (uint32_t i = 0; i < 3; i++) {
        const wide height = along(corners[i], face->normal) * (-1 / facing);
        add_core_points(
            over, lanes & wide_bits(beyond[i] <= 0),
            add3(add3(corners[i], splat3(face->corners[0])), scale3(splat3(normal), height)),
            height);
    }
}

/* As patch_clip: the corners of what the outline and each triangle have in common. */
INLINE void clip_outline(part_over_plane *over, uint32_t lanes, const triangle_lanes *triangles)
{
    if (over->outline.now.count == 0) {
        const convex_solid moved = solid_after(&over->moving->solid, over->advance);
        const contact_range range = over->range;
        find_incident(&moved, over->plane->normal, 0, &range, &over->outline);
    }
    const solid_feature *now = &over->outline.now;
    const triangle_axes axes = axes_along(triangles, over->plane->normal);
    tn_vec3 from = now->corners[now->count - 1];
    shadow_lanes before = shadows_of(&axes, from);
    for (uint32_t k = 0; k < now->count; from = now->corners[k++]) {
        const shadow_lanes shadows = shadows_of(&axes, now->corners[k]);
        if (k > 0 || now->count > 2) {
            add_crossings(over, lanes, (segment){from, now->corners[k]}, &before, &shadows);
        }
        add_core_points(over, lanes & lanes_inside(&shadows), splat3(now->corners[k]),
                        shadows.height);
        before = shadows;
    }
    for (uint32_t k = 0; k < over->outline.later_count; k++) {
        const shadow_lanes shadows = shadows_of(&axes, over->outline.later[k]);
        add_core_points(over, lanes & lanes_inside(&shadows), splat3(over->outline.later[k]),
                        shadows.height);
    }
    add_corners(over, lanes, triangles);
}

/* As home_of in merge.c. */
INLINE wide_mask would_merge(const part_over_plane *over, wide3 normal)
{
    const contact_range *range = &over->moving->range;
    const tn_vec3 own = over->plane->normal;
    return (along(normal, own) > SAME_NORMAL) &
           (tn_dot(own, range->motion) - along(normal, range->motion) < RISE_SLOPS * range->slop);
}

/* Of the triangles that rise beyond the plane, those that meet a round solid about along its
 * normal, or that carry the plane on and are nearest behind it, would come to the same manifold. */
INLINE uint32_t bear_on_round(part_over_plane *over, uint32_t lanes,
                              const triangle_lanes *triangles)
{
    const convex_solid *solid = &over->moving->solid;
    const tn_vec3 own = over->plane->normal;
    const core_ways ways =
        ways_to_core(triangles, solid, tn_add(solid->frame.origin, over->advance));
    const wide distance = wide_sqrt(ways.squared);
    const wide3 normal = scale3(ways.way, 1 / distance);
    lanes &= wide_bits(distance > over->range.slop);
    const uint32_t alike = lanes & wide_bits(would_merge(over, normal));
    const wide_mask is_behind =
        along(sub3(ways.end, ways.way), own) <= over->plane->top + over->range.slop;
    add_core_points(over, alike, ways.end, distance);
    return alike | (lanes & wide_bits(would_merge(over, triangles->normal) &
                                      (is_behind | (along(normal, own) > ALONG_FACE))));
}

/* Returns the lanes that are left. */
INLINE uint32_t bury_lanes(part_over_plane *over, uint32_t lanes, uint32_t passed,
                           const triangle_lanes *triangles)
{
    const contact_plane *plane = over->plane;
    const wide rise = wide_max(along(triangles->sides[0], plane->normal),
                               along(triangles->sides[1], plane->normal));
    const wide top = along(triangles->corner, plane->normal) + wide_max(rise, (wide){0});
    lanes &= wide_bits(plane->bottom - top <= range_along(&over->moving->range, plane->normal));
    const uint32_t buried = lanes & wide_bits(top <= plane->top + over->range.slop);
    const uint32_t level =
        wide_bits(wide_abs(along(triangles->normal, plane->normal)) > CARRIES_ON);
    uint32_t settled = buried & level;
    if (over->moving->solid.kind != SOLID_ROUND) {
        settled |= lanes & passed &
                   wide_bits((along(triangles->normal, plane->normal) > ALONG_FACE) &
                             (top <= plane->top + SWELL_SLOPS * over->range.slop));
    } else if (lanes & ~buried) {
        settled |= bear_on_round(over, lanes & ~buried, triangles);
    }
    if (settled & level) {
        clip_outline(over, settled & level, triangles);
    }
    return lanes & ~settled;
}

void WIDE(bury_triangles)(const set_encounter *encounter, patch_merger *merger, uint32_t index,
                          const contact_plane *plane)
{
    part_scratch *scratch = merger->scratch;
    const moving_part *moving = &scratch->moving.items[index];
    part_over_plane over; /* not zeroed, for its size */
    over.moving = moving;
    over.plane = plane;
    over.advance = tn_scale(moving->range.motion, plane->share);
    over.range = range_after(&moving->range, over.advance);
    over.furthest = furthest_point(&over.range, plane->normal);
    over.outline.now.count = 0;
    contact_patch patch;
    patch_begin(&patch, plane->normal, 0);
    patch.advance = over.advance;
    uint32_t home = NO_HOME;
    for (uint32_t i = moving->first_batch; i < moving->batch_end; i++) {
        triangle_batch *batch = &scratch->batches.items[i];
        for (uint32_t lane = 0; lane < BATCH_TRIANGLES && batch->open >> lane; lane += LANES) {
            const uint32_t lanes = batch->open >> lane & LANE_BITS;
            const triangle_lanes triangles = triangles_in(batch, lane);
            memset(over.counts, 0, sizeof over.counts);
            const uint32_t settled =
                lanes & ~bury_lanes(&over, lanes, batch->passed >> lane, &triangles);
            batch->open &= ~(settled << lane);
            for (uint32_t left = settled; left; left &= left - 1) {
                const uint32_t own = (uint32_t)__builtin_ctz(left);
                if (over.counts[own] == 0) {
                    continue;
                }
                if (home == NO_HOME || merger->are_alike) {
                    const part_origin origin =
                        triangle_origin(encounter, scratch, batch, lane + own);
                    home = merge_home(merger, &patch, &moving->range, &origin);
                }
                merge_points(merger, home, &patch, over.points[own], over.counts[own]);
            }
        }
    }
}
