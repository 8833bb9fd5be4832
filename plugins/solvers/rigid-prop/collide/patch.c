#include "patch.h"

/* Clipping adds at most one corner for each side. */
#define POLYGON_CORNERS (2 * FACE_CORNERS)

#define NO_TILT 0.01f      /* radians a step */
#define LANDING_SLOPS 4.0f /* of closing in a step */

void patch_reverse(contact_patch *patch)
{
    for (patch_point *point = patch->points; point != patch->points + patch->count; point++) {
        point->at = tn_add_scaled(point->at, patch->normal, -point->separation);
    }
    patch->normal = tn_negate(patch->normal);
    const bool first = patch->on_face[0];
    patch->on_face[0] = patch->on_face[1];
    patch->on_face[1] = first;
}

/* Through an edge of a face, along the normal, and moved out by what will come over the edge. */
static inline tn_plane side_plane(tn_vec3 from, tn_vec3 to, tn_vec3 normal, tn_vec3 ahead)
{
    const tn_vec3 side = tn_cross(tn_sub(to, from), normal);
    return (tn_plane){side, tn_dot(side, from) + tn_max(0, -tn_dot(side, ahead))};
}

static inline float height_of(quad corner, tn_plane plane)
{
    return height_above(plane, tn_vec(corner[0], corner[1], corner[2]));
}

/* Keeps what is behind a plane (Sutherland and Hodgman). */
static uint32_t clip(const quad *in, const float *heights, uint32_t count, quad *out)
{
    uint32_t kept = 0;
    for (uint32_t i = 0, from = count - 1; i < count && kept + 2 <= POLYGON_CORNERS; from = i++) {
        const float before = heights[from], after = heights[i];
        if (before * after < 0) {
            out[kept++] = in[from] + (in[i] - in[from]) * (before / (before - after));
        }
        out[kept] = in[i];
        kept += after <= 0;
    }
    return kept;
}

/* The same for a segment against all the sides at once, since only its two ends can move. */
static uint32_t clip_segment(quad ends[2], const solid_feature *reference, tn_vec3 normal,
                             tn_vec3 ahead)
{
    float enter = 0, leave = 1;
    tn_vec3 from = reference->corners[reference->count - 1];
    for (uint32_t k = 0; k < reference->count; from = reference->corners[k++]) {
        const tn_plane side = side_plane(from, reference->corners[k], normal, ahead);
        const float first = height_of(ends[0], side), second = height_of(ends[1], side);
        if (first > 0 && second > 0) {
            return 0;
        }
        enter = first > 0 ? tn_max(first / (first - second), enter) : enter;
        leave = second > 0 ? tn_min(first / (first - second), leave) : leave;
    }
    const quad along = ends[1] - ends[0];
    ends[1] -= along * (1 - leave);
    ends[0] += along * enter;
    return enter <= leave ? 2 : 0;
}

static bool is_over_feature(const solid_feature *reference, tn_vec3 point, tn_vec3 normal,
                            tn_vec3 ahead)
{
    tn_vec3 from = reference->corners[reference->count - 1];
    for (uint32_t k = 0; k < reference->count; from = reference->corners[k++]) {
        if (height_above(side_plane(from, reference->corners[k], normal, ahead), point) > 0) {
            return false;
        }
    }
    return true;
}

static void add_later_point(const convex_solid *solid, tn_vec3 up, uint32_t vertex, float slop,
                            incident_feature *incident)
{
    const tn_vec3 point = solid_support(solid, tn_negate(up), &vertex);
    float lowest = INFINITY;
    for (uint32_t i = 0; i < incident->now.count; i++) {
        lowest = tn_min(tn_dot(up, incident->now.corners[i]), lowest);
    }
    incident->later[incident->later_count] = point;
    incident->later_count += tn_dot(up, point) < lowest - PREFERENCE_SLOPS * slop;
}

/* To first order, turning by t lifts a point p by p . (n x t), so what is lowest afterwards is
 * lowest now along n + n x t. A solid that lands is turned again, away from where it is struck. */
void find_incident(const convex_solid *solid, tn_vec3 normal, uint32_t vertex,
                   const contact_range *range, incident_feature *incident)
{
    if (solid->kind == SOLID_HULL) {
        solid_support(solid, tn_negate(normal), &vertex);
    }
    solid_leading_feature(solid, tn_negate(normal), vertex, &incident->now);
    incident->later_count = 0;
    if (solid->kind == SOLID_ROUND || solid->kind == SOLID_TRIANGLE) {
        return;
    }
    const tn_vec3 tilt = tn_cross(normal, range->turn);
    if (length_squared(tilt) > NO_TILT * NO_TILT) {
        add_later_point(solid, tn_add(normal, tilt), vertex, range->slop, incident);
    }
    const float closing = -tn_dot(normal, range->motion);
    if (closing > LANDING_SLOPS * range->slop) {
        const tn_vec3 arm =
            tn_sub(solid_support(solid, tn_negate(normal), &vertex), solid_core(solid));
        const tn_vec3 aside = tn_add_scaled(arm, normal, -tn_dot(arm, normal));
        const float angle = tn_min(SLAP * closing / tn_length(arm), 1);
        const tn_vec3 up = tn_add_scaled(tn_add(normal, tilt), tn_normalize(aside), angle);
        add_later_point(solid, up, vertex, range->slop, incident);
    }
}

/* A corner carries its separation in the fourth lane, which clipping interpolates with it. */
static inline quad with_separation(tn_vec3 at, const solid_feature *reference, float per_height,
                                   float radius)
{
    const float height = tn_dot(reference->normal, tn_sub(at, reference->corners[0]));
    return (quad){at.x, at.y, at.z, height * per_height - radius};
}

void patch_clip(contact_patch *patch, const incident_feature *incident, float radius,
                const solid_feature *reference, tn_vec3 ahead, const contact_range *range)
{
    const tn_vec3 normal = patch->normal;
    const float per_height = 1 / tn_dot(reference->normal, normal);
    quad polygons[2][POLYGON_CORNERS];
    quad *corners = polygons[0], *spare = polygons[1];
    uint32_t count = incident->now.count;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = with_separation(incident->now.corners[i], reference, per_height, radius);
    }
    const uint32_t sides = count == 2 ? 0 : reference->count;
    count = count == 2 ? clip_segment(corners, reference, normal, ahead) : count;
    tn_vec3 from = reference->corners[reference->count - 1];
    for (uint32_t k = 0; k < sides && count > 0; from = reference->corners[k++]) {
        const tn_plane side = side_plane(from, reference->corners[k], normal, ahead);
        float heights[POLYGON_CORNERS];
        float highest = 0;
        for (uint32_t i = 0; i < count; i++) {
            heights[i] = height_of(corners[i], side);
            highest = tn_max(heights[i], highest);
        }
        if (highest > 0) {
            quad *clipped = spare;
            count = clip(corners, heights, count, clipped);
            spare = corners;
            corners = clipped;
        }
    }
    for (uint32_t i = 0; i < incident->later_count && count < POLYGON_CORNERS; i++) {
        corners[count] = with_separation(incident->later[i], reference, per_height, radius);
        count += is_over_feature(reference, incident->later[i], normal, ahead);
    }
    const float furthest = furthest_point(range, normal);
    const quad inward = quad_from(tn_scale(normal, radius));
    patch_point points[POLYGON_CORNERS];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const quad point = corners[i] - inward;
        memcpy(&points[kept], &point, sizeof point);
        kept += point[3] <= furthest;
    }
    patch_take_points(patch, points, kept, range);
}

void collide_with_face(const convex_solid *a, const convex_solid *b, tn_vec3 direction,
                       const uint32_t vertices[2], tn_vec3 ahead, const contact_range *range,
                       contact_patch *patch)
{
    solid_feature reference;
    incident_feature incident;
    solid_feature_toward(b, direction, vertices[1], &reference);
    find_incident(a, reference.normal, vertices[0], range, &incident);
    patch_begin(patch, reference.normal, 0);
    patch->on_face[0] = tn_dot(incident.now.normal, reference.normal) < -PARALLEL_FACES;
    patch->on_face[1] = true;
    patch_clip(patch, &incident, a->radius + b->radius, &reference, ahead, range);
    patch->gap = patch_nearest(patch);
}
