/* Two boxes have only fifteen axes that can separate them, and the one that does so most decides.
 */
#include "patch.h"

#define PARALLEL_EDGES 1e-5f /* the squared sine under which two edges span no plane */

typedef struct face_axis {
    float gap;
    tn_vec3 normal; /* out of the face's box */
} face_axis;

typedef struct edge_axis {
    float gap;
    const tn_vec3 *along[2]; /* each box's edge, in its own axes */
} edge_axis;

/* `placed` is the other's frame within the owner's. */
static inline __attribute__((always_inline)) face_axis
best_face(const convex_solid *owner, const convex_solid *other, const frame *placed)
{
    const tn_vec3 gaps = tn_sub(tn_vec_abs(placed->origin),
                                tn_add(owner->half, matrix_span(&placed->axes, other->half)));
    const uint32_t axis = greatest_axis(gaps);
    return (face_axis){tn_max(tn_max(gaps.x, gaps.y), gaps.z),
                       tn_scale(*axis_of(&owner->frame.axes, axis),
                                copysignf(1, component_of(&placed->origin, axis)))};
}

/* A box's edge along one of its axes: the one that lies furthest in a direction. */
static inline segment box_edge(tn_vec3 half, tn_vec3 axis, tn_vec3 direction)
{
    const tn_vec3 corner = {copysignf(half.x, direction.x), copysignf(half.y, direction.y),
                            copysignf(half.z, direction.z)};
    return (segment){corner, tn_add_scaled(corner, axis, -2 * tn_dot(corner, axis))};
}

/* A row for each edge of the first box, with the second's three in its lanes. */
static inline edge_axis best_edges(const convex_solid *a, const frame *placed,
                                   const convex_solid *b)
{
    static const tn_vec3 units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const quad axes[] = {quad_from(placed->axes.x), quad_from(placed->axes.y),
                         quad_from(placed->axes.z)};
    const quad at = quad_from(placed->origin), half = quad_load(&b->half);
    const float own_half[] = {a->half.x, a->half.y, a->half.z};
    quad gaps[3];
#pragma GCC unroll 3
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        const quad next = quad_next(axes[i]), last = quad_last(axes[i]);
        const quad squared = next * next + last * last;
        const quad spans = quad_abs(last) * quad_next(half) + quad_abs(next) * quad_last(half) +
                           quad_abs(axes[k]) * own_half[j] + quad_abs(axes[j]) * own_half[k];
        const quad apart = quad_abs(last * quad_next(at) - next * quad_last(at));
        gaps[i] = quad_select(squared > PARALLEL_EDGES, (apart - spans) / quad_sqrt(squared),
                              quad_splat(-INFINITY));
    }
    const quad widest = quad_greatest(quad_max(quad_max(gaps[0], gaps[1]), gaps[2]));
    const int chosen =
        __builtin_ctz(quad_bits(gaps[0] == widest) | quad_bits(gaps[1] == widest) << 4 |
                      quad_bits(gaps[2] == widest) << 8 | 1u << 10);
    return (edge_axis){widest[0], {&units[chosen / 4], &units[chosen % 4 % 3]}};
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
    if (edges.gap <= patch->gap + (patch->count > 0 ? preference : -preference)) {
        return;
    }
    /* In the second box's frame. */
    const tn_vec3 across = tn_cross(matrix_apply(&placed.axes, *edges.along[0]), *edges.along[1]);
    const tn_vec3 outward =
        tn_scale(across, copysignf(1 / tn_length(across), tn_dot(across, placed.origin)));
    const segment own =
        box_edge(a->half, *edges.along[0], tn_negate(matrix_unapply(&placed.axes, outward)));
    const segment shortest =
        shortest_between((segment){frame_apply(&placed, own.from), frame_apply(&placed, own.to)},
                         box_edge(b->half, *edges.along[1], outward));
    /* One point is a poor thing to rest on, so a face that does about as well is kept. So is one
     * whose rival edges would meet only if they were longer. */
    const tn_vec3 normal = matrix_apply(&b->frame.axes, outward);
    const float miss = tn_length(tn_cross(tn_sub(shortest.from, shortest.to), outward));
    const bool meet = miss <= range->slop + tn_max(edges.gap, 0);
    if (patch->count > 0 && (tn_dot(normal, patch->normal) > ALONG_FACE ||
                             (edges.gap < 0 && (!meet || nearest >= edges.gap - preference)))) {
        patch->gap = edges.gap;
        return;
    }
    if (!patch_begin_within(patch, normal, edges.gap, range) || !meet) {
        return;
    }
    /* A long box's far corners hide the face that is next to the edges' axis, as at a kerb. */
    if (edges.gap < range->slop) {
        if (touch_by_face(a, b, &(solid_gap){.normal = normal, .gap = edges.gap}, range, patch)) {
            return;
        }
        patch_begin(patch, normal, edges.gap);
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
