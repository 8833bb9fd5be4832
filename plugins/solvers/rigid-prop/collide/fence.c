#include "fence.h"

typedef struct plane_lanes {
    quad x, y, z, offset;
} plane_lanes;

static quad lanes_along(const plane_lanes *planes, tn_vec3 v)
{
    return planes->x * v.x + planes->y * v.y + planes->z * v.z;
}

/* Puts four planes into a row, from the solid's own axes, and moved out as far as it may reach. */
static inline void place_planes(const plane_lanes *own, const convex_solid *solid,
                                const contact_range *range, solid_fence *fence, size_t row)
{
    const matrix *axes = &solid->frame.axes;
    const plane_lanes placed = {own->x * axes->x.x + own->y * axes->y.x + own->z * axes->z.x,
                                own->x * axes->x.y + own->y * axes->y.y + own->z * axes->z.y,
                                own->x * axes->x.z + own->y * axes->y.z + own->z * axes->z.z,
                                {0}};
    const quad reach = quad_max(lanes_along(&placed, range->motion), quad_splat(0)) + range->margin;
    const quad offset =
        lanes_along(&placed, solid->frame.origin) + own->offset + solid->radius + reach;
    memcpy(fence->x + 4 * row, &placed.x, sizeof(quad));
    memcpy(fence->y + 4 * row, &placed.y, sizeof(quad));
    memcpy(fence->z + 4 * row, &placed.z, sizeof(quad));
    memcpy(fence->offset + 4 * row, &offset, sizeof offset);
    memcpy(fence->reach + 4 * row, &reach, sizeof reach);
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
    return solid->kind == SOLID_HULL && solid->hull->convex.face_count <= FENCE_PLANES;
}

/* Its three sides, and its front and back. */
static void fence_triangle(const convex_solid *triangle, const contact_range *range,
                           solid_fence *fence)
{
    const tn_vec3 first = triangle->frame.axes.x, last = triangle->frame.axes.y;
    const tn_vec3 n = triangle->frame.axes.z, a = tn_normalize(tn_cross(first, n));
    const tn_vec3 b = tn_normalize(tn_cross(n, last)),
                  c = tn_normalize(tn_cross(tn_sub(last, first), n));
    const plane_lanes own[] = {{{a.x, b.x, c.x, n.x},
                                {a.y, b.y, c.y, n.y},
                                {a.z, b.z, c.z, n.z},
                                {0, 0, tn_dot(c, first), 0}},
                               {{-n.x}, {-n.y}, {-n.z}, {0}}};
    const convex_solid unturned = {.frame = {matrix_diagonal(1), triangle->frame.origin},
                                   .radius = triangle->radius};
    fence->count = 5;
    for (uint32_t row = 0; row < TN_COUNT(own); row++) {
        place_planes(&own[row], &unturned, range, fence, row);
    }
}

void fence_around(const convex_solid *solid, const contact_range *range, solid_fence *fence)
{
    if (solid->kind == SOLID_TRIANGLE) {
        fence_triangle(solid, range, fence);
        return;
    }
    if (has_own_faces(solid)) {
        fence->count = solid->hull->convex.face_count;
        for (uint32_t row = 0; 4 * row < fence->count; row++) {
            const plane_lanes own = face_lanes(&solid->hull->convex, row);
            place_planes(&own, solid, range, fence, row);
        }
        return;
    }
    const tn_bounds box = solid->kind == SOLID_HULL
                              ? solid->hull->bounds
                              : (tn_bounds){tn_negate(solid->half), solid->half};
    const plane_lanes own[] = {
        {{1, 0, 0, -1}, {0, 1, 0, 0}, {0, 0, 1, 0}, {box.max.x, box.max.y, box.max.z, -box.min.x}},
        {{0}, {-1, 0}, {0, -1}, {-box.min.y, -box.min.z}}};
    fence->count = 6;
    for (uint32_t row = 0; row < TN_COUNT(own); row++) {
        place_planes(&own[row], solid, range, fence, row);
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
    if ((solid->kind != SOLID_HULL && solid->kind != SOLID_CYLINDER) || has_own_faces(solid)) {
        return;
    }
    const matrix *axes = &solid->frame.axes;
    const tn_vec3 u =
        tn_normalize(tn_cross(up, fabsf(tn_dot(up, axes->z)) < 0.9f ? axes->z : axes->x));
    const tn_vec3 v = tn_cross(up, u);
    const float slope = sqrtf(tn_min(2 * range_along(range, up) / solid_thickness(solid), 1));
    for (uint32_t i = 0; i < 2 * TN_COUNT(turns); i++) {
        const tn_sincos turn = turns[i / 2];
        const tn_vec3 out = tn_add_scaled(tn_scale(u, turn.cos), v, turn.sin);
        const tn_vec3 normal =
            tn_normalize(tn_add_scaled(tn_negate(up), out, i % 2 ? -slope : slope));
        const uint32_t plane = fence->count++;
        fence->x[plane] = normal.x;
        fence->y[plane] = normal.y;
        fence->z[plane] = normal.z;
        fence->reach[plane] = range_along(range, tn_negate(normal));
        fence->offset[plane] = solid_extent(solid, normal) + fence->reach[plane];
    }
}
