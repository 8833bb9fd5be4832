/* A few planes in lanes around all that a moving solid can reach. Most of the triangles that its
 * bounds overlap lie outside them, which is far quicker to see than their distance. */
#ifndef RIGID_FENCE_H
#define RIGID_FENCE_H

#include "patch.h"

#define FENCE_ROWS 4u /* of four planes each */

typedef struct plane_lanes {
    quad x, y, z, offset;
    quad reach; /* by which they stand off the solid */
} plane_lanes;

typedef struct solid_fence {
    uint32_t row_count;
    plane_lanes rows[FENCE_ROWS];
} solid_fence;

/* A triangle's prism, a hull's own faces if it has few, or else those of a box around the solid. */
void fence_around(const convex_solid *solid, const contact_range *range, solid_fence *fence);

/* For a solid that is round and has a box around it: adds a funnel that fits its side toward ground
 * of that normal. */
void fence_add_funnel(const convex_solid *solid, const contact_range *range, tn_vec3 up,
                      solid_fence *fence);

/* Four planes along a normal, around the shadow of a feature. */
plane_lanes fence_shadow(const incident_feature *feature, tn_vec3 normal);

typedef enum fence_verdict {
    TRIANGLE_OUTSIDE,
    EDGES_OUTSIDE, /* though the fence may stand on its face */
    EDGE_INSIDE,
} fence_verdict;

static inline quad heights_above(const plane_lanes *planes, tn_vec3 point)
{
    return planes->x * point.x + planes->y * point.y + planes->z * point.z - planes->offset;
}

static inline bool fence_excludes(const solid_fence *fence, tn_vec3 centre, tn_vec3 half)
{
    quad_mask outside = {0};
    for (const plane_lanes *row = fence->rows; row != fence->rows + fence->row_count; row++) {
        outside |= heights_above(row, centre) > quad_abs(row->x) * half.x +
                                                    quad_abs(row->y) * half.y +
                                                    quad_abs(row->z) * half.z;
    }
    return quad_bits(outside) != 0;
}

static inline bool is_outside(const plane_lanes *planes, tn_vec3 corner, tn_vec3 first_side,
                              tn_vec3 second_side)
{
    const quad lowest = quad_min(heights_above(planes, tn_add(corner, first_side)),
                                 heights_above(planes, tn_add(corner, second_side)));
    return quad_bits(quad_min(heights_above(planes, corner), lowest) > 0) != 0;
}

/* Along the normal of the plane that tells best, the solid is at least so far from a triangle. */
static inline float fence_gap(const solid_fence *fence, tn_vec3 corner, const tn_vec3 sides[2],
                              tn_vec3 *outward)
{
    const tn_vec3 second = tn_add(corner, sides[0]), third = tn_add(corner, sides[1]);
    quad gaps[FENCE_ROWS], widest = quad_splat(-INFINITY);
    for (uint32_t i = 0; i < fence->row_count; i++) {
        const plane_lanes *row = &fence->rows[i];
        gaps[i] =
            row->reach + quad_min(quad_min(heights_above(row, corner), heights_above(row, second)),
                                  heights_above(row, third));
        widest = quad_max(gaps[i], widest);
    }
    widest = quad_greatest(widest);
    uint32_t winners = 0;
    for (uint32_t i = 0; i < fence->row_count; i++) {
        winners |= quad_bits(gaps[i] == widest) << 4 * i;
    }
    const uint32_t plane = winners ? (uint32_t)__builtin_ctz(winners) : 0;
    const plane_lanes *row = &fence->rows[plane / 4];
    *outward = tn_vec(row->x[plane % 4], row->y[plane % 4], row->z[plane % 4]);
    return widest[0];
}

/* Each edge is clipped by all the planes at once (Cyrus and Beck). */
static inline fence_verdict fence_judge(const solid_fence *fence, tn_vec3 corner,
                                        const tn_vec3 sides[2])
{
    const tn_vec3 corners[] = {corner, tn_add(corner, sides[0]), tn_add(corner, sides[1])};
    quad heights[FENCE_ROWS][3];
    quad_mask outside = {0};
    for (uint32_t row = 0; row < fence->row_count; row++) {
        quad *own = heights[row];
        for (uint32_t i = 0; i < 3; i++) {
            own[i] = heights_above(&fence->rows[row], corners[i]);
        }
        outside |= quad_min(quad_min(own[0], own[1]), own[2]) > 0;
    }
    if (quad_bits(outside)) {
        return TRIANGLE_OUTSIDE;
    }
    for (uint32_t i = 0; i < 3; i++) {
        quad enter = quad_splat(0), left_over = quad_splat(0);
        for (uint32_t row = 0; row < fence->row_count; row++) {
            const quad from = heights[row][i], to = heights[row][i == 2 ? 0 : i + 1];
            const quad share = from / (from - to);
            enter = quad_max(quad_where(from > 0, share), enter);
            left_over = quad_max(quad_where(to > 0, 1 - share), left_over);
        }
        if (quad_greatest(enter)[0] + quad_greatest(left_over)[0] <= 1) {
            return EDGE_INSIDE;
        }
    }
    return EDGES_OUTSIDE;
}

#endif
