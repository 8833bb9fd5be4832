/* Any two solids. Their separation gives the normal, and if that is about a face's, clipping gives
 * the points. The nearest features are kept from tick to tick, so the search mostly ends at once.
 */
#include "patch.h"

#define TOLERANCE_SLOPS 0.01f
#define FACE_ERROR_SLOPS 0.5f  /* by which a face's points may miss the true gap */
#define SHALLOW_SLOPS 8.0f     /* an overlap that a face may take without a look at other axes */
#define WANTED_GAP_RANGES 3.0f /* up to which a gap is worth knowing */

static bool is_sphere(const convex_solid *solid)
{
    return solid->kind == SOLID_ROUND && solid->half.z == 0;
}

static bool is_curved(const convex_solid *solid)
{
    return solid->kind == SOLID_ROUND || solid->kind == SOLID_CYLINDER;
}

/* The edge of a solid that is furthest in a direction. */
static segment leading_edge(const convex_solid *solid, tn_vec3 direction, uint32_t vertex)
{
    solid_feature feature;
    solid_leading_feature(solid, direction, vertex, &feature);
    segment best = {feature.corners[0], feature.corners[feature.count - 1]};
    for (uint32_t i = 1; i < feature.count; i++) {
        const segment side = {feature.corners[i - 1], feature.corners[i]};
        if (tn_dot(direction, tn_add(side.from, side.to)) >
            tn_dot(direction, tn_add(best.from, best.to))) {
            best = side;
        }
    }
    return best;
}

bool touch_by_face(const convex_solid *a, const convex_solid *b, const solid_gap *found,
                   const contact_range *range, contact_patch *patch)
{
    const tn_vec3 here = {0, 0, 0};
    const tn_vec3 back = tn_negate(found->normal);
    const float of_a = tn_dot(solid_leading_normal(a, back, found->vertices[0]), back);
    const float of_b =
        tn_dot(solid_leading_normal(b, found->normal, found->vertices[1]), found->normal);
    if (tn_max(of_a, of_b) < ALONG_FACE) {
        return false;
    }
    if (tn_min(of_a, of_b) > PARALLEL_FACES ? range->first_is_ground : of_a > of_b) {
        const contact_range reversed = range_reversed(range);
        const uint32_t vertices[] = {found->vertices[1], found->vertices[0]};
        collide_with_face(b, a, back, vertices, here, &reversed, patch);
        patch_reverse(patch);
    } else {
        collide_with_face(a, b, found->normal, found->vertices, here, range, patch);
    }
    const float error = fabsf(patch->gap - found->gap);
    patch->gap = found->gap;
    return error <= FACE_ERROR_SLOPS * range->slop + (1 - ALONG_FACE) * fabsf(found->gap);
}

static void collide_by_separation(const convex_solid *a, const convex_solid *b,
                                  const contact_range *range, collision_hint *hint,
                                  contact_patch *patch)
{
    const distance_request request = {TOLERANCE_SLOPS * range->slop,
                                      (range->wants_gap ? WANTED_GAP_RANGES : 1) *
                                          (range->margin + tn_length(range->motion)),
                                      hint->way_out};
    const solid_gap found = solids_separation(a, b, &request, &hint->features);
    if (!patch_begin_within(patch, found.normal, found.gap, range) ||
        (!is_sphere(a) && !is_sphere(b) && touch_by_face(a, b, &found, range, patch))) {
        return;
    }
    patch_begin(patch, found.normal, found.gap);
    if ((is_curved(a) || is_curved(b)) &&
        touch_side_by_side(leading_edge(a, tn_negate(found.normal), found.vertices[0]), a->radius,
                           leading_edge(b, found.normal, found.vertices[1]), a->radius + b->radius,
                           range->slop, patch) &&
        fabsf(patch_nearest(patch) - found.gap) <= FACE_ERROR_SLOPS * range->slop) {
        return;
    }
    patch->count = 0;
    patch_add(patch, found.point, found.gap);
    if (is_sphere(a) || is_sphere(b)) {
        const bool side = is_sphere(a);
        const tn_vec3 outward = side ? found.normal : tn_negate(found.normal);
        const tn_vec3 face = solid_leading_normal(side ? b : a, outward, found.vertices[side]);
        patch->on_face[side] = tn_dot(face, outward) > 1 - 1e-6f;
    }
}

/* Mostly a solid is plainly over one face of another, or far from it. False if it is neither.
 * `vertex` is where the search for its lowest point starts, and then that point. */
static bool touch_over_face(const convex_solid *a, const convex_solid *b, tn_plane plane,
                            const contact_range *range, uint32_t *vertex, contact_patch *patch)
{
    const tn_vec3 lowest = solid_support(a, tn_negate(plane.normal), vertex);
    const float height = height_above(plane, lowest);
    const float gap = height - a->radius;
    if (!patch_begin_within(patch, plane.normal, gap, range)) {
        return true;
    }
    /* An overlap is this face's only if its deepest point is further still from the face's rim. */
    const float sunk = tn_min(gap, 0);
    if (gap <= -SHALLOW_SLOPS * range->slop ||
        !solid_contains(b, tn_add_scaled(lowest, plane.normal, sunk - height),
                        sunk + TOLERANCE_SLOPS * range->slop)) {
        return false;
    }
    collide_with_face(a, b, plane.normal, (uint32_t[]){*vertex, 0}, tn_vec(0, 0, 0), range, patch);
    patch->gap = gap;
    return patch->count > 0;
}

/* The search for the nearest points of a rim is long, and starts afresh every time. */
static bool touch_over_end(const convex_solid *a, const convex_solid *b, const contact_range *range,
                           contact_patch *patch)
{
    if (b->kind != SOLID_CYLINDER || a->kind != SOLID_CYLINDER) {
        return false;
    }
    const tn_vec3 axis = b->frame.axes.z;
    const float along = tn_dot(axis, tn_sub(a->frame.origin, b->frame.origin));
    const tn_vec3 normal = along < 0 ? tn_negate(axis) : axis;
    const tn_plane end = {normal, tn_dot(normal, b->frame.origin) + b->half.z};
    uint32_t vertex = 0;
    return touch_over_face(a, b, end, range, &vertex, patch);
}

static void collide_with_flat(const convex_solid *a, const convex_solid *b,
                              const contact_range *range, collision_hint *hint,
                              contact_patch *patch)
{
    if (is_sphere(a) && (b->kind == SOLID_BOX ? collide_sphere_with_box
                                              : collide_sphere_with_triangle)(a, b, range, patch)) {
        return;
    }
    uint32_t vertex = hint->features.vertices[0][0];
    if (touch_over_face(a, b, solid_highest_plane(b, solid_core(a)), range, &vertex, patch)) {
        return;
    }
    if (b->kind == SOLID_TRIANGLE && hint->features.count == 0) {
        const uint16_t own = (uint16_t)vertex;
        hint->features = (simplex_cache){.vertices = {{own, 0}, {own, 1}, {own, 2}}, .count = 3};
    }
    collide_by_separation(a, b, range, hint, patch);
}

void collide(const convex_solid *a, const convex_solid *b, const contact_range *range,
             collision_hint *hint, contact_patch *patch)
{
    if (a->kind == b->kind && a->kind <= SOLID_BOX) {
        (a->kind == SOLID_BOX ? collide_boxes : collide_rounds)(a, b, range, patch);
    } else if (b->kind == SOLID_BOX || b->kind == SOLID_TRIANGLE) {
        collide_with_flat(a, b, range, hint, patch);
    } else if (a->kind == SOLID_BOX) {
        const contact_range reversed = range_reversed(range);
        hint->way_out = tn_negate(hint->way_out);
        collide_with_flat(b, a, &reversed, hint, patch);
        hint->way_out = tn_negate(hint->way_out);
        patch_reverse(patch);
    } else if (!touch_over_end(a, b, range, patch)) {
        const contact_range reversed = range_reversed(range);
        if (touch_over_end(b, a, &reversed, patch)) {
            patch_reverse(patch);
        } else {
            collide_by_separation(a, b, range, hint, patch);
        }
    }
}
