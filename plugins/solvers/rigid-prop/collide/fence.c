#include "fence.h"

/* From the solid's own axes, and moved out as far as it may reach. */
static plane_lanes place_planes(const plane_lanes *own, const convex_solid *solid,
                                const contact_range *range)
{
    const matrix *axes = &solid->frame.axes;
    plane_lanes placed = {own->x * axes->x.x + own->y * axes->y.x + own->z * axes->z.x,
                          own->x * axes->x.y + own->y * axes->y.y + own->z * axes->z.y,
                          own->x * axes->x.z + own->y * axes->y.z + own->z * axes->z.z,
                          {0},
                          {0}};
    const quad ahead = quad_max(heights_above(&placed, range->motion), quad_splat(0));
    placed.offset = heights_above(&placed, solid->frame.origin) + own->offset + ahead +
                    (solid->radius + range->margin);
    placed.reach = ahead + range->margin;
    return placed;
}

/* Lanes past the last face repeat the first. */
static plane_lanes face_lanes(const tn_convex *convex, uint32_t row)
{
    plane_lanes lanes = {0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t face = 4 * row + i;
        const tn_plane *plane = &convex->planes[face < convex->face_count ? face : 0];
        lanes.x[i] = plane->normal.x;
        lanes.y[i] = plane->normal.y;
        lanes.z[i] = plane->normal.z;
        lanes.offset[i] = plane->offset;
    }
    return lanes;
}

static bool has_own_faces(const convex_solid *solid)
{
    return solid->kind == SOLID_HULL && solid->hull->convex.face_count <= 4 * FENCE_ROWS;
}

/* Its three sides, and its front and back. */
static void fence_triangle(const convex_solid *triangle, const contact_range *range,
                           solid_fence *fence)
{
    const tn_vec3 first = triangle->frame.axes.x, last = triangle->frame.axes.y;
    const tn_vec3 n = triangle->frame.axes.z, a = tn_normalize(tn_cross(first, n));
    const tn_vec3 b = tn_normalize(tn_cross(n, last)),
                  c = tn_normalize(tn_cross(tn_sub(last, first), n));
    const plane_lanes own[] = {
        {{a.x, b.x, c.x, c.x},
         {a.y, b.y, c.y, c.y},
         {a.z, b.z, c.z, c.z},
         {0, 0, tn_dot(c, first), tn_dot(c, first)},
         {0}},
        {{n.x, -n.x, n.x, n.x}, {n.y, -n.y, n.y, n.y}, {n.z, -n.z, n.z, n.z}, {0}, {0}}};
    const convex_solid unturned = {.frame = {matrix_diagonal(1), triangle->frame.origin},
                                   .radius = triangle->radius};
    fence->row_count = TN_COUNT(own);
    for (uint32_t row = 0; row < TN_COUNT(own); row++) {
        fence->rows[row] = place_planes(&own[row], &unturned, range);
    }
}

void fence_around(const convex_solid *solid, const contact_range *range, solid_fence *fence)
{
    if (solid->kind == SOLID_TRIANGLE) {
        fence_triangle(solid, range, fence);
        return;
    }
    if (has_own_faces(solid)) {
        fence->row_count = (solid->hull->convex.face_count + 3) / 4;
        for (uint32_t row = 0; row < fence->row_count; row++) {
            const plane_lanes own = face_lanes(&solid->hull->convex, row);
            fence->rows[row] = place_planes(&own, solid, range);
        }
        return;
    }
    const tn_bounds box = solid->kind == SOLID_HULL
                              ? solid->hull->bounds
                              : (tn_bounds){tn_negate(solid->half), solid->half};
    const plane_lanes own[] = {{{1, 0, 0, 1},
                                {0, 1, 0, 0},
                                {0, 0, 1, 0},
                                {box.max.x, box.max.y, box.max.z, box.max.x},
                                {0}},
                               {{-1, 0, 0, -1},
                                {0, -1, 0, 0},
                                {0, 0, -1, 0},
                                {-box.min.x, -box.min.y, -box.min.z, -box.min.x},
                                {0}}};
    fence->row_count = TN_COUNT(own);
    for (uint32_t row = 0; row < TN_COUNT(own); row++) {
        fence->rows[row] = place_planes(&own[row], solid, range);
    }
}

/* Its sides slope as a ball's surface does where that is a margin above the ground. They begin from
 * the solid's own axes, so that two of them lie along a barrel. */
void fence_add_funnel(const convex_solid *solid, const contact_range *range, tn_vec3 up,
                      solid_fence *fence)
{
    static const tn_sincos turns[] = {{.cos = 1},
                                      {.sin = 0.70710678f, .cos = 0.70710678f},
                                      {.sin = 1},
                                      {.sin = 0.70710678f, .cos = -0.70710678f}};
    if (solid->kind == SOLID_BOX || has_own_faces(solid)) {
        return;
    }
    const matrix *axes = &solid->frame.axes;
    const tn_vec3 u =
        tn_normalize(tn_cross(up, fabsf(tn_dot(up, axes->z)) < 0.9f ? axes->z : axes->x));
    const tn_vec3 v = tn_cross(up, u);
    const float slope = sqrtf(tn_min(2 * range_along(range, up) / solid_thickness(solid), 1));
    for (uint32_t row = 0; row < 2; row++) {
        plane_lanes *planes = &fence->rows[fence->row_count++];
        for (uint32_t i = 0; i < 4; i++) {
            const tn_vec3 out = tn_add_scaled(tn_scale(u, turns[i].cos), v, turns[i].sin);
            const tn_vec3 normal =
                tn_normalize(tn_add_scaled(tn_negate(up), out, row ? -slope : slope));
            planes->x[i] = normal.x;
            planes->y[i] = normal.y;
            planes->z[i] = normal.z;
            planes->reach[i] = range_along(range, tn_negate(normal));
            planes->offset[i] = solid_extent(solid, normal) + planes->reach[i];
        }
    }
}

plane_lanes fence_shadow(const incident_feature *feature, tn_vec3 normal)
{
    const solid_feature *now = &feature->now;
    const tn_vec3 u = tn_cross(normal, tn_sub(now->corners[now->count > 1], now->corners[0]));
    const tn_vec3 v = tn_cross(normal, u);
    plane_lanes sides = {
        {u.x, -u.x, v.x, -v.x}, {u.y, -u.y, v.y, -v.y}, {u.z, -u.z, v.z, -v.z}, {0}, {0}};
    quad furthest = quad_splat(-INFINITY);
    for (uint32_t i = 0; i < now->count + feature->later_count; i++) {
        const tn_vec3 point = i < now->count ? now->corners[i] : feature->later[i - now->count];
        furthest = quad_max(heights_above(&sides, point), furthest);
    }
    sides.offset = furthest;
    return sides;
}
