/* Two boxes have only fifteen axes that can separate them, and the one that does so most decides.
 */
#include "patch.h"

#define PARALLEL_EDGES 1e-5f /* the squared sine under which two edges span no plane */

typedef struct face_axis {
    float gap;
    tn_vec3 normal; /* out of the face's box */
} face_axis;

/* In the second solid's frame. */
typedef struct edge_axis {
    float gap;
    tn_vec3 normal;
    segment a, b;
} edge_axis;

/* `placed` is the other's frame within the owner's. */
static face_axis best_face(const convex_solid *owner, const convex_solid *other,
                           const frame *placed)
{
    const matrix *axes = &owner->frame.axes;
    const tn_vec3 at = placed->origin;
    const tn_vec3 gaps =
        tn_sub(tn_vec_abs(at), tn_add(owner->half, matrix_span(&placed->axes, other->half)));
    if (gaps.z >= gaps.x && gaps.z >= gaps.y) {
        return (face_axis){gaps.z, tn_scale(axes->z, copysignf(1, at.z))};
    }
    return gaps.y >= gaps.x ? (face_axis){gaps.y, tn_scale(axes->y, copysignf(1, at.y))}
                            : (face_axis){gaps.x, tn_scale(axes->x, copysignf(1, at.x))};
}

/* A box's edge along one of its axes: the one that lies furthest in a direction. */
static segment box_edge(tn_vec3 half, tn_vec3 axis, tn_vec3 direction)
{
    const tn_vec3 corner = {copysignf(half.x, direction.x), copysignf(half.y, direction.y),
                            copysignf(half.z, direction.z)};
    return (segment){corner, tn_add_scaled(corner, axis, -2 * tn_dot(corner, axis))};
}

static edge_axis best_edges(const convex_solid *a, const frame *placed, const convex_solid *b)
{
    static const tn_vec3 units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const tn_vec3 axes[] = {placed->axes.x, placed->axes.y, placed->axes.z};
    edge_axis best = {.gap = -INFINITY};
    uint32_t chosen = 0;
#pragma GCC unroll 9
    for (uint32_t i = 0; i < 9; i++) {
        const tn_vec3 across = tn_cross(axes[i / 3], units[i % 3]);
        const float squared = length_squared(across);
        const float apart = tn_dot(across, placed->origin);
        const float spans = tn_dot(tn_vec_abs(across), b->half) +
                            tn_dot(tn_vec_abs(matrix_unapply(&placed->axes, across)), a->half);
        const float scale = 1 / sqrtf(tn_max(squared, PARALLEL_EDGES));
        const float gap = (fabsf(apart) - spans) * scale;
        if (gap > best.gap && squared > PARALLEL_EDGES) {
            best.gap = gap;
            best.normal = tn_scale(across, copysignf(scale, apart));
            chosen = i;
        }
    }
    const segment own =
        box_edge(a->half, units[chosen / 3], tn_negate(matrix_unapply(&placed->axes, best.normal)));
    best.a = (segment){frame_apply(placed, own.from), frame_apply(placed, own.to)};
    best.b = box_edge(b->half, units[chosen % 3], best.normal);
    return best;
}

/* Collides along the best face of either box. Returns false if that wants no points. */
static bool collide_faces(const convex_solid *a, const convex_solid *b, const frame *placed,
                          const contact_range *range, contact_patch *patch)
{
    static const uint32_t vertices[2] = {0, 0};
    const tn_vec3 here = {0, 0, 0};
    const face_axis of_b = best_face(b, a, placed);
    if (!patch_begin_within(patch, of_b.normal, of_b.gap, range)) {
        return false;
    }
    const frame mirrored = frame_within(&a->frame, &b->frame);
    const face_axis of_a = best_face(a, b, &mirrored);
    const float favour = (range->first_is_ground ? -1.0f : 1.0f) * PREFERENCE_SLOPS * range->slop;
    if (!patch_begin_within(patch, tn_negate(of_a.normal), of_a.gap, range)) {
        return false;
    }
    if (of_a.gap <= of_b.gap + favour) {
        collide_with_face(a, b, of_b.normal, vertices, here, range, patch);
        patch->gap = of_b.gap;
        return true;
    }
    const contact_range reversed = range_reversed(range);
    collide_with_face(b, a, of_a.normal, vertices, here, &reversed, patch);
    patch_reverse(patch);
    patch->gap = of_a.gap;
    return true;
}

void collide_boxes(const convex_solid *a, const convex_solid *b, const contact_range *range,
                   contact_patch *patch)
{
    const frame placed = frame_within(&b->frame, &a->frame);
    if (!collide_faces(a, b, &placed, range, patch)) {
        return;
    }
    /* When a point is as near as the face's gap, and not deep, no other axis can do much better. */
    const float preference = PREFERENCE_SLOPS * range->slop;
    const float nearest = patch_nearest(patch);
    if (nearest <= patch->gap + preference && patch->gap > -range->slop) {
        return;
    }
    const edge_axis edges = best_edges(a, &placed, b);
    const tn_vec3 normal = matrix_apply(&b->frame.axes, edges.normal);
    if (edges.gap <= patch->gap + (patch->count > 0 ? preference : -preference)) {
        return;
    }
    /* One point is a poor thing to rest on, so a face that does about as well is kept. So is one
     * whose rival edges would meet only if they were longer. */
    const segment shortest = shortest_between(edges.a, edges.b);
    const float miss = tn_length(tn_cross(tn_sub(shortest.from, shortest.to), edges.normal));
    const bool meet = miss <= range->slop + tn_max(edges.gap, 0);
    if (patch->count > 0 && (tn_dot(normal, patch->normal) > ALONG_FACE ||
                             (edges.gap < 0 && (!meet || nearest >= edges.gap - preference)))) {
        patch->gap = edges.gap;
        return;
    }
    if (!patch_begin_within(patch, normal, edges.gap, range) || !meet) {
        return;
    }
    /* Edges that are apart and pass each other are nearest at an end, and in another direction. */
    if (edges.gap > 0 && miss > HIT_SLOPS * range->slop) {
        const tn_vec3 way =
            matrix_apply(&b->frame.axes, tn_normalize(tn_sub(shortest.from, shortest.to)));
        const float gap = solids_gap_along(a, b, way);
        if (gap < edges.gap || !patch_begin_within(patch, way, gap, range)) {
            return;
        }
    }
    patch_add(patch, frame_apply(&b->frame, shortest.from), patch->gap);
}
