#include "ghosts.h"

#define SIDEWAYS 0.9f    /* the cosine beyond which one normal is to the side of another */
#define BACKWARD (-0.1f) /* the cosine beyond which a normal leaves a triangle's back */
#define SUNK_SLOPS 4.0f  /* how much deeper another part may be, and still be over a plane */

static bool is_over(const contact_plane *plane, float bottom, float slop)
{
    return bottom >= tn_min(plane->bottom, plane->top) - SUNK_SLOPS * slop;
}

/* A moving part's bottom, if it is over the plane; or else minus infinity. */
static float bottom_of(const set_collision *collision, known_plane *known, uint32_t moving)
{
    if (known->moving == moving) {
        return known->plane.bottom;
    }
    if (known->other != moving) {
        const float bottom = -solid_extent(&collision->scratch->moving.items[moving].solid,
                                           tn_negate(known->plane.normal));
        known->other = moving;
        known->other_bottom =
            is_over(&known->plane, bottom, collision->encounter->slop) ? bottom : -INFINITY;
    }
    return known->other_bottom;
}

/* The same, if the plane holds for the pair. */
static float bottom_over(const set_collision *collision, known_plane *known, const part_pair *pair)
{
    const part_candidate *candidate = pair->candidate;
    return known == collision->planes || known->moving == candidate->moving ||
                   (known->ground->set == candidate->set && known->ground->part == candidate->part)
               ? bottom_of(collision, known, candidate->moving)
               : -INFINITY;
}

static bool is_face_normal(const convex_solid *solid, tn_vec3 normal)
{
    uint32_t vertex = 0;
    solid_support(solid, normal, &vertex);
    return is_same_normal(solid_leading_normal(solid, normal, vertex), normal);
}

/* Whether it is the side of a real step, which has held the pair before. */
static bool was_held_by(const set_encounter *encounter, tn_vec3 normal, tn_vec3 way)
{
    for (uint32_t i = 0; i < encounter->held_count; i++) {
        if (tn_dot(encounter->held[i], normal) > SIDEWAYS &&
            tn_dot(encounter->held[i], way) < CARRIES_ON) {
            return true;
        }
    }
    return false;
}

/* What has sunk into a face near a seam has a shorter way out of either part alone, to the side.
 * It goes back the way that it came. */
static bool has_sunk_through_face(const set_encounter *encounter, const part_pair *pair,
                                  const contact_patch *patch)
{
    const tn_vec3 way = tn_normalize(encounter->way_out);
    if (patch->count == 0 || patch->gap >= 0 || length_squared(way) == 0 ||
        is_same_normal(patch->normal, way) || was_held_by(encounter, patch->normal, way)) {
        return false;
    }
    const convex_solid *solid = &pair->moving->solid, *ground = pair->ground;
    uint32_t vertex = 0;
    const tn_vec3 lowest = solid_support(solid, tn_negate(way), &vertex);
    const float height = tn_dot(way, lowest) - solid_extent(ground, way);
    return is_face_normal(ground, way) &&
           solid->radius - height < tn_length(encounter->way_out) + SUNK_SLOPS * encounter->slop &&
           solid_contains(ground, tn_add_scaled(lowest, way, -height), HIT_SLOPS * encounter->slop);
}

void collide_parts(const set_collision *collision, const part_pair *pair, contact_patch *patch)
{
    const convex_solid *solid = &pair->moving->solid, *ground = pair->ground;
    const contact_range *range = &pair->moving->range;
    collision_hint hint = {.way_out = collision->encounter->way_out};
    collide_ahead(solid, ground, range, &hint, patch);
    static const uint32_t vertices[2] = {0, 0};
    if (has_sunk_through_face(collision->encounter, pair, patch)) {
        patch->advance = tn_vec(0, 0, 0);
        collide_with_face(solid, ground, tn_normalize(hint.way_out), vertices, patch->advance,
                          range, patch);
    }
    /* Of two faces that are about parallel, the ground's is the same from one part to the next. */
    if (patch->count > 0 && patch->on_face[0] && patch->on_face[1] &&
        !is_face_normal(ground, patch->normal)) {
        const convex_solid moved = solid_after(solid, patch->advance);
        const contact_range rest = range_after(range, patch->advance);
        collide_with_face(&moved, ground, patch->normal, vertices, rest.motion, &rest, patch);
    }
    /* A triangle pushes nothing out through its back. */
    const float sunk = solid->kind == SOLID_TRIANGLE ? collision->encounter->margin : 0;
    if (ground->kind == SOLID_TRIANGLE && !collision->encounter->two_sided && patch->count > 0 &&
        patch->gap < sunk && tn_dot(patch->normal, ground->frame.axes.z) < BACKWARD) {
        patch->advance = tn_vec(0, 0, 0);
        collide_with_face(solid, ground, ground->frame.axes.z, vertices, patch->advance, range,
                          patch);
    }
}

static void bear_on_buried(set_collision *collision, const known_plane *known,
                           const part_pair *pair)
{
    const tn_vec3 normal = known->plane.normal, here = {0, 0, 0};
    const moving_part *moving = pair->moving;
    const tn_vec3 advance = tn_scale(moving->range.motion, known->plane.share);
    const contact_range range = range_after(&moving->range, advance);
    incident_feature *outline = &collision->outline, surface;
    if (collision->outline_plane != known || collision->outline_part != pair->candidate->moving) {
        const convex_solid moved = solid_after(&moving->solid, advance);
        find_incident(&moved, normal, 0, &range, outline);
        collision->outline_plane = known;
        collision->outline_part = pair->candidate->moving;
    }
    contact_patch patch;
    patch_begin(&patch, normal, 0);
    patch.advance = advance;
    solid_feature_toward(pair->ground, normal, 0, &surface.now);
    if (tn_dot(surface.now.normal, normal) > CARRIES_ON) {
        patch_clip(&patch, outline, moving->solid.radius, &surface.now, here, &range);
    } else if (tn_dot(outline->now.normal, normal) < -ALONG_FACE && pair->ground->radius > 0) {
        const contact_range reversed = range_reversed(&range);
        patch.normal = tn_negate(normal);
        surface.later_count = 0;
        patch_clip(&patch, &surface, pair->ground->radius, &outline->now, here, &reversed);
        patch_reverse(&patch);
    } else if (outline->now.count > 1) {
        const convex_solid moved = solid_after(&moving->solid, patch.advance);
        collision_hint hint = {.way_out = collision->encounter->way_out};
        collide(&moved, pair->ground, &range, &hint, &patch);
        patch.count = tn_dot(patch.normal, normal) > ALONG_FACE ? patch.count : 0;
        patch.normal = normal;
    }
    merge_patch(collision->merger, &patch, pair->candidate);
}

bool settle_if_buried(set_collision *collision, const part_pair *pair)
{
    for (uint32_t i = 0; i < collision->plane_count; i++) {
        known_plane *known = &collision->planes[i];
        const float bottom = bottom_over(collision, known, pair);
        if (bottom == -INFINITY) {
            continue;
        }
        const float top = solid_extent(pair->ground, known->plane.normal);
        if (bottom - top > range_along(&pair->moving->range, known->plane.normal)) {
            return true;
        }
        if (top <= known->plane.top + collision->encounter->slop) {
            bear_on_buried(collision, known, pair);
            return true;
        }
    }
    return false;
}

void bury_triangles(set_collision *collision, known_plane *known)
{
    const part_scratch *scratch = collision->scratch;
    const bool is_first = known == collision->planes;
    const uint32_t end = is_first ? scratch->moving.count : known->moving + 1;
    for (uint32_t i = is_first ? 0 : known->moving; i < end; i++) {
        const moving_part *moving = &scratch->moving.items[i];
        uint32_t open = 0;
        for (uint32_t batch = moving->first_batch; batch < moving->batch_end && !open; batch++) {
            open = scratch->batches.items[batch].open;
        }
        contact_plane plane = known->plane;
        plane.bottom = open ? bottom_of(collision, known, i) : -INFINITY;
        if (plane.bottom > -INFINITY) {
            collision->encounter->kernels->bury(collision->encounter, collision->merger, i, &plane);
        }
    }
}

/* What slides on the plane meets an overhang at its own height, and not where it is nearest. */
static uint32_t count_behind(const contact_patch *patch, const contact_plane *plane, float height)
{
    const float agreement = tn_max(tn_dot(patch->normal, plane->normal), 0);
    uint32_t behind = 0;
    for (const patch_point *point = patch->points; point != patch->points + patch->count; point++) {
        behind +=
            tn_dot(plane->normal, point->at) - agreement * point->separation <= plane->top + height;
    }
    return behind;
}

/* How far above a plane a rim may be hidden. A triangle may share its edge with a swell that was
 * buried; and if it really is met more steeply than it lies, a steeper one beside it says so. */
static float rim_height(const part_pair *pair, const contact_patch *patch,
                        const contact_plane *plane, float slop)
{
    const bool is_steeper =
        pair->ground->kind == SOLID_TRIANGLE &&
        tn_dot(patch->normal, plane->normal) < tn_dot(pair->ground->frame.axes.z, plane->normal);
    return is_steeper ? (SWELL_SLOPS + 1) * slop : slop;
}

static bool reaches_face(const contact_patch *patch, const solid_feature *face, float slop)
{
    bool reaches = false;
    for (const patch_point *point = patch->points; point != patch->points + patch->count; point++) {
        const tn_vec3 met = tn_add_scaled(point->at, patch->normal, -point->separation);
        reaches |= tn_dot(face->normal, tn_sub(face->corners[0], met)) <= slop;
    }
    return reaches;
}

/* Whether the face bends up from a plane that is `gap` under the moving part, as in a bowl or along
 * a curved wall. What lies on the plane can then meet nothing of it but its front. */
static bool bends_up_from(const contact_plane *plane, float gap, const part_pair *pair,
                          tn_vec3 face, float slop)
{
    const float bottom =
        -solid_extent(&pair->moving->solid, tn_negate(face)) - gap * tn_dot(face, plane->normal);
    return bottom >= solid_extent(pair->ground, face) - slop;
}

/* Returns whether the patch was hidden, and is now that of the face which carries the surface on.
 */
static bool replace_if_hidden(set_collision *collision, const part_pair *pair, contact_patch *patch)
{
    static const uint32_t vertices[2] = {0, 0};
    const float slop = collision->encounter->slop;
    const bool is_triangle = pair->ground->kind == SOLID_TRIANGLE;
    for (uint32_t i = 0; i < collision->plane_count && !(is_triangle && patch->on_face[1]); i++) {
        const contact_plane *plane = &collision->planes[i].plane;
        if (is_same_normal(patch->normal, plane->normal)) {
            continue;
        }
        const uint32_t behind = count_behind(patch, plane, rim_height(pair, patch, plane, slop));
        const bool has_crossed =
            tn_dot(plane->normal, patch->advance) < tn_min(plane->top - plane->bottom, 0) - slop;
        const float bottom =
            behind || has_crossed ? bottom_over(collision, &collision->planes[i], pair) : -INFINITY;
        if (bottom == -INFINITY) {
            continue;
        }
        solid_feature face;
        solid_feature_toward(pair->ground, is_triangle ? pair->ground->frame.axes.z : plane->normal,
                             0, &face);
        if (tn_dot(face.normal, plane->normal) <= CARRIES_ON ||
            is_same_normal(face.normal, patch->normal)) {
            continue;
        }
        const bool is_at_rim = behind == patch->count && reaches_face(patch, &face, slop);
        const bool is_flush =
            is_at_rim && (!is_triangle || count_behind(patch, plane, slop) == patch->count);
        const bool carries_on =
            is_flush || bends_up_from(plane, bottom - plane->top, pair, face.normal, slop);
        if (carries_on || is_at_rim) {
            const convex_solid moved = solid_after(&pair->moving->solid, patch->advance);
            const contact_range range = range_after(&pair->moving->range, patch->advance);
            collide_with_face(&moved, pair->ground, face.normal, vertices, range.motion, &range,
                              patch);
            /* A step's tread must not lift what its riser stops. */
            patch->count = carries_on || patch->gap >= -slop ? patch->count : 0;
            return true;
        }
    }
    return false;
}

/* The plane that the pair rested on a step ago exposes all that it buries, and another only sides.
 */
static bool exposes_ghost(const set_collision *collision, const contact_plane *plane, bool is_held)
{
    const float slop = collision->encounter->slop;
    for (uint32_t i = 0; i < collision->suspect_count; i++) {
        const tn_vec3 normal = collision->suspects[i].normal;
        if (is_held ? is_same_normal(normal, plane->normal)
                    : tn_dot(normal, plane->normal) > SIDEWAYS) {
            continue;
        }
        const part_pair pair = pair_of(collision, collision->suspects[i].candidate);
        if (solid_extent(pair.ground, plane->normal) <= plane->top + slop &&
            is_over(plane, -solid_extent(&pair.moving->solid, tn_negate(plane->normal)), slop)) {
            return true;
        }
    }
    return false;
}

/* Only a normal that keeps the two parts as far apart as their points are is such a plane. */
static void learn_plane(set_collision *collision, const part_pair *pair, const contact_patch *patch)
{
    const contact_range *range = &pair->moving->range;
    const float travel = length_squared(range->motion);
    const contact_plane plane = {patch->normal, solid_extent(pair->ground, patch->normal),
                                 -solid_extent(&pair->moving->solid, tn_negate(patch->normal)),
                                 travel > 0 ? tn_dot(patch->advance, range->motion) / travel : 0};
    const float gap = plane.bottom - plane.top + tn_dot(patch->normal, patch->advance);
    if (gap < patch_nearest(patch) - range->slop) {
        return;
    }
    const set_encounter *encounter = collision->encounter;
    const tn_vec3 way = tn_normalize(encounter->way_out);
    const bool is_deep = gap < -SUNK_SLOPS * range->slop,
               is_held = is_same_normal(way, plane.normal);
    /* Nothing comes to be deep in a new side within a step, unless the side was buried. */
    if (is_deep && length_squared(way) > 0 && tn_dot(way, plane.normal) < CARRIES_ON &&
        !was_held_by(encounter, plane.normal, way)) {
        return;
    }
    collision->must_restart = collision->may_restart &&
                              (is_held || (patch->on_face[1] && !is_deep)) &&
                              exposes_ghost(collision, &plane, is_held);
    if (collision->must_restart) {
        collision->plane_count = collision->suspect_count = 0;
    }
    if (collision->plane_count < MOST_PLANES) {
        collision->planes[collision->plane_count++] =
            (known_plane){plane, pair->candidate->moving, pair->candidate, ANY_PART, 0};
    }
}

void accept_patch(set_collision *collision, const part_pair *pair, contact_patch *patch)
{
    const bool was_hidden = replace_if_hidden(collision, pair, patch);
    learn_plane(collision, pair, patch);
    if (!was_hidden && collision->suspect_count < MOST_SUSPECTS) {
        collision->suspects[collision->suspect_count++] = (suspect){patch->normal, pair->candidate};
    }
    merge_patch(collision->merger, patch, pair->candidate);
}
