/* Collides the parts of two sets, the nearest first, and without ghost contacts at their seams.
 *
 * A body that slides on one face meets the rim of the next, and that rim alone gives a normal which
 * would stop it or throw it up. One rule removes these, among brushes, triangles and a compound's
 * parts alike, and needs to know nothing of how they join: a contact's plane cannot be crossed, so
 * what lies behind it cannot be hit from the side.
 *
 * - A part that is wholly behind the plane is buried. It bears along the plane's normal where it is
 *   under the other, which takes no search, so most of a fine mesh is only clipped.
 * - A contact behind the plane with a part that rises beyond it is hidden. The face that carries
 *   the surface on takes its place.
 * - Should a side have been met before the plane that buries it, all begins again with that plane.
 */
#include "parts.h"

#define MOST_PLANES 64u
#define MOST_SUSPECTS 16u
#define MOST_RESTARTS 3u
#define CARRIES_ON 0.5f  /* the cosine of the sharpest bend that counts as one surface */
#define SIDEWAYS 0.9f    /* the cosine beyond which one normal is to the side of another */
#define BACKWARD (-0.1f) /* the cosine beyond which a normal leaves a triangle's back */
#define SUNK_SLOPS 4.0f  /* how much deeper another part may be, and still be over a plane */
#define ANY_PART UINT32_MAX

/* A plane, and the parts that made it. The first holds for all parts. */
typedef struct known_plane {
    contact_plane plane;
    uint32_t moving;
    const convex_part *ground;
} known_plane;

/* A contact that a later plane may show to be a ghost. */
typedef struct suspect {
    tn_vec3 normal;
    uint32_t candidate;
} suspect;

typedef struct set_collision {
    const set_encounter *encounter;
    patch_merger *merger;
    part_scratch *scratch;
    uint32_t plane_count;
    known_plane planes[MOST_PLANES];
    uint32_t suspect_count;
    suspect suspects[MOST_SUSPECTS];
    bool may_restart, must_restart;
    /* What a moving part turns toward a plane, kept while the two stay the same. */
    const known_plane *outline_plane;
    uint32_t outline_part;
    solid_feature outline;
} set_collision;

/* Two parts in hand. */
typedef struct part_pair {
    const part_candidate *candidate;
    const moving_part *moving;
    convex_solid ground;
} part_pair;

/* A binary heap of numbers whose high half sorts as the rank does, and whose low half is the
 * candidate. */
static void enqueue(part_scratch *scratch, float rank, uint32_t candidate)
{
    uint32_t bits = 0;
    memcpy(&bits, &rank, sizeof bits);
    const uint64_t entry = (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | candidate;
    uint64_t *heap = scratch->queue.items;
    uint32_t at = scratch->queue.count++;
    for (; at > 0 && heap[(at - 1) / 2] > entry; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = entry;
}

static uint32_t dequeue(part_scratch *scratch)
{
    uint64_t *heap = scratch->queue.items;
    const uint32_t count = --scratch->queue.count;
    const uint64_t first = heap[0], last = heap[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += heap[child + 1] < heap[child];
        if (heap[child] >= last) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return (uint32_t)first;
}

static bool is_over(const contact_plane *plane, float bottom, float slop)
{
    return bottom >= tn_min(plane->bottom, plane->top) - SUNK_SLOPS * slop;
}

/* The moving part's bottom, if the plane holds for it; or else minus infinity. */
static float bottom_over(const set_collision *collision, const known_plane *known,
                         const part_pair *pair)
{
    if (known->moving == pair->candidate->moving) {
        return known->plane.bottom;
    }
    if (known != collision->planes && known->ground != pair->candidate->ground) {
        return -INFINITY;
    }
    const float bottom = -solid_extent(&pair->moving->solid, tn_negate(known->plane.normal));
    return is_over(&known->plane, bottom, collision->encounter->slop) ? bottom : -INFINITY;
}

static contact_range range_after(const contact_range *range, tn_vec3 advance)
{
    contact_range rest = *range;
    rest.motion = tn_sub(range->motion, advance);
    return rest;
}

static convex_solid solid_after(const convex_solid *solid, tn_vec3 advance)
{
    convex_solid moved = *solid;
    moved.frame.origin = tn_add(solid->frame.origin, advance);
    return moved;
}

static bool is_face_normal(const convex_solid *solid, tn_vec3 normal)
{
    uint32_t vertex = 0;
    solid_support(solid, normal, &vertex);
    return is_same_normal(solid_leading_normal(solid, normal, vertex), normal);
}

/* What has sunk into a face near a seam has a shorter way out of either part alone, to the side.
 * It goes back the way that it came. */
static bool has_sunk_through_face(const set_encounter *encounter, const part_pair *pair,
                                  const contact_patch *patch)
{
    const tn_vec3 way = tn_normalize(encounter->way_out);
    if (patch->count == 0 || patch->gap >= 0 || length_squared(way) == 0 ||
        is_same_normal(patch->normal, way)) {
        return false;
    }
    const convex_solid *solid = &pair->moving->solid, *ground = &pair->ground;
    uint32_t vertex = 0;
    const tn_vec3 lowest = solid_support(solid, tn_negate(way), &vertex);
    const float height = tn_dot(way, lowest) - solid_extent(ground, way);
    return is_face_normal(ground, way) &&
           solid->radius - height < tn_length(encounter->way_out) + SUNK_SLOPS * encounter->slop &&
           solid_contains(ground, tn_add_scaled(lowest, way, -height), HIT_SLOPS * encounter->slop);
}

static void collide_parts(const set_collision *collision, const part_pair *pair,
                          contact_patch *patch)
{
    const convex_solid *solid = &pair->moving->solid, *ground = &pair->ground;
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
    contact_patch patch;
    patch_begin(&patch, normal, 0);
    patch.advance = tn_scale(moving->range.motion, known->plane.share);
    const contact_range range = range_after(&moving->range, patch.advance);
    solid_feature *outline = &collision->outline, surface;
    if (collision->outline_plane != known || collision->outline_part != pair->candidate->moving) {
        const convex_solid moved = solid_after(&moving->solid, patch.advance);
        solid_feature_toward(&moved, tn_negate(normal), 0, outline);
        collision->outline_plane = known;
        collision->outline_part = pair->candidate->moving;
    }
    solid_feature_toward(&pair->ground, normal, 0, &surface);
    if (tn_dot(surface.normal, normal) > CARRIES_ON) {
        patch_clip(&patch, outline, moving->solid.radius, &surface, here, &range);
    } else if (tn_dot(outline->normal, normal) < -ALONG_FACE && pair->ground.radius > 0) {
        const contact_range reversed = range_reversed(&range);
        patch.normal = tn_negate(normal);
        patch_clip(&patch, &surface, pair->ground.radius, outline, here, &reversed);
        patch_reverse(&patch);
    } else if (outline->count > 1) {
        const convex_solid moved = solid_after(&moving->solid, patch.advance);
        collision_hint hint = {.way_out = collision->encounter->way_out};
        collide(&moved, &pair->ground, &range, &hint, &patch);
        patch.count = tn_dot(patch.normal, normal) > ALONG_FACE ? patch.count : 0;
        patch.normal = normal;
    }
    merge_patch(collision->merger, &patch, &moving->range);
}

/* Returns whether a plane has dealt with the pair. */
static bool settle_if_buried(set_collision *collision, const part_pair *pair)
{
    for (uint32_t i = 0; i < collision->plane_count; i++) {
        const known_plane *known = &collision->planes[i];
        const float bottom = bottom_over(collision, known, pair);
        if (bottom == -INFINITY) {
            continue;
        }
        const float top = solid_extent(&pair->ground, known->plane.normal);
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

static bool lies_behind(const contact_patch *patch, const contact_plane *plane, float slop)
{
    const float agreement = tn_dot(patch->normal, plane->normal);
    bool behind = !is_same_normal(patch->normal, plane->normal);
    for (const patch_point *point = patch->points; point != patch->points + patch->count; point++) {
        behind &=
            tn_dot(plane->normal, point->at) - agreement * point->separation <= plane->top + slop;
    }
    return behind;
}

/* Returns whether the patch was hidden, and is now that of the face which carries the surface on.
 */
static bool replace_if_hidden(const set_collision *collision, const part_pair *pair,
                              contact_patch *patch)
{
    static const uint32_t vertices[2] = {0, 0};
    const float slop = collision->encounter->slop;
    const bool is_triangle = pair->ground.kind == SOLID_TRIANGLE;
    for (uint32_t i = 0; i < collision->plane_count && !(is_triangle && patch->on_face[1]); i++) {
        const known_plane *known = &collision->planes[i];
        if (!lies_behind(patch, &known->plane, slop) ||
            bottom_over(collision, known, pair) == -INFINITY) {
            continue;
        }
        solid_feature face;
        solid_feature_toward(
            &pair->ground, is_triangle ? pair->ground.frame.axes.z : known->plane.normal, 0, &face);
        const patch_point *first = patch->points;
        const tn_vec3 met = tn_add_scaled(first->at, patch->normal, -first->separation);
        if (tn_dot(face.normal, known->plane.normal) > CARRIES_ON &&
            !is_same_normal(face.normal, patch->normal) &&
            tn_dot(face.normal, tn_sub(face.corners[0], met)) <= slop) {
            const convex_solid moved = solid_after(&pair->moving->solid, patch->advance);
            const contact_range range = range_after(&pair->moving->range, patch->advance);
            collide_with_face(&moved, &pair->ground, face.normal, vertices, range.motion, &range,
                              patch);
            return true;
        }
    }
    return false;
}

static part_pair pair_of(const set_collision *collision, uint32_t index)
{
    const part_candidate *candidate = &collision->scratch->candidates.items[index];
    const moving_part *moving = &collision->scratch->moving.items[candidate->moving];
    return (part_pair){candidate, moving,
                       ground_solid(collision->encounter, candidate->ground, moving->core)};
}

static bool exposes_ghost(const set_collision *collision, const contact_plane *plane)
{
    const float slop = collision->encounter->slop;
    for (uint32_t i = 0; i < collision->suspect_count; i++) {
        if (tn_dot(collision->suspects[i].normal, plane->normal) > SIDEWAYS) {
            continue;
        }
        const part_pair pair = pair_of(collision, collision->suspects[i].candidate);
        if (solid_extent(&pair.ground, plane->normal) <= plane->top + slop &&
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
    const contact_plane plane = {patch->normal, solid_extent(&pair->ground, patch->normal),
                                 -solid_extent(&pair->moving->solid, tn_negate(patch->normal)),
                                 travel > 0 ? tn_dot(patch->advance, range->motion) / travel : 0};
    const float gap = plane.bottom - plane.top + tn_dot(patch->normal, patch->advance);
    if (gap < patch_nearest(patch) - range->slop) {
        return;
    }
    collision->must_restart = collision->may_restart && patch->on_face[1] &&
                              gap > -SUNK_SLOPS * range->slop && exposes_ghost(collision, &plane);
    collision->plane_count = collision->must_restart ? 0 : collision->plane_count;
    if (collision->plane_count < MOST_PLANES) {
        collision->planes[collision->plane_count++] =
            (known_plane){plane, pair->candidate->moving, pair->candidate->ground};
    }
}

static float rank_of(const contact_patch *patch, const contact_range *range)
{
    const contact_range rest = range_after(range, patch->advance);
    return tn_length(patch->advance) + contact_rank(&rest, patch->normal, patch_nearest(patch)) +
           (patch->on_face[1] ? 0 : edge_delay(range));
}

/* Collides a candidate. If it proves to be further than the next, it waits its turn. */
static void take_turn(set_collision *collision, uint32_t index)
{
    part_scratch *scratch = collision->scratch;
    part_candidate *candidate = &scratch->candidates.items[index];
    const part_pair pair = pair_of(collision, index);
    if (settle_if_buried(collision, &pair)) {
        return;
    }
    contact_patch patch;
    if (candidate->patch == UINT32_MAX) {
        collide_parts(collision, &pair, &patch);
        if (patch.count == 0) {
            return;
        }
        const contact_range *range = &pair.moving->range;
        candidate->rank = rank_of(&patch, range);
        if (scratch->queue.count > 0 &&
            candidate->rank > scratch->candidates.items[(uint32_t)scratch->queue.items[0]].rank +
                                  HIT_SLOPS * range->slop) {
            candidate->patch = scratch->exact.count;
            collision->merger->failed |=
                !ARRAY_PUSH(collision->merger->host, &scratch->exact, patch);
            enqueue(scratch, candidate->rank, index);
            return;
        }
    } else {
        patch = scratch->exact.items[candidate->patch];
    }
    if (!replace_if_hidden(collision, &pair, &patch)) {
        learn_plane(collision, &pair, &patch);
        if (collision->suspect_count < MOST_SUSPECTS) {
            collision->suspects[collision->suspect_count++] = (suspect){patch.normal, index};
        }
    }
    merge_patch(collision->merger, &patch, &pair.moving->range);
}

/* The first plane buries most, and those then need not queue. */
static void clear_queue(set_collision *collision)
{
    part_scratch *scratch = collision->scratch;
    const uint32_t count = scratch->queue.count;
    scratch->queue.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)scratch->queue.items[i];
        const part_pair pair = pair_of(collision, index);
        if (!settle_if_buried(collision, &pair)) {
            enqueue(scratch, pair.candidate->rank, index);
        }
    }
}

static void take_turns(set_collision *collision)
{
    part_scratch *scratch = collision->scratch;
    collision->merger->count = collision->suspect_count = scratch->queue.count = 0;
    collision->outline_plane = NULL;
    collision->must_restart = false;
    for (uint32_t i = 0; i < scratch->candidates.count; i++) {
        enqueue(scratch, scratch->candidates.items[i].rank, i);
    }
    while (scratch->queue.count > 0 && !collision->merger->failed && !collision->must_restart) {
        const bool had_plane = collision->plane_count > 0;
        take_turn(collision, dequeue(scratch));
        if (!had_plane && collision->plane_count > 0) {
            clear_queue(collision);
        }
    }
}

void collide_sets(const set_encounter *encounter, patch_merger *merger)
{
    part_scratch *scratch = merger->scratch;
    merger->failed = !find_candidates(merger->host, encounter, scratch) ||
                     !ARRAY_RESERVE(merger->host, &scratch->queue, scratch->candidates.count);
    if (merger->failed || scratch->candidates.count == 0) {
        return;
    }
    set_collision collision;
    collision.encounter = encounter;
    collision.merger = merger;
    collision.scratch = scratch;
    collision.plane_count = 0;
    if (encounter->plane) {
        collision.planes[collision.plane_count++] =
            (known_plane){*encounter->plane, ANY_PART, NULL};
    } else if (scratch->candidates.count == 1) {
        const part_pair pair = pair_of(&collision, 0);
        collide_parts(&collision, &pair, merger->patches);
        merger->count = merger->patches->count > 0;
        return;
    }
    scratch->exact.count = 0;
    uint32_t restarts = encounter->plane ? 0 : MOST_RESTARTS;
    do {
        collision.may_restart = restarts-- > 0;
        take_turns(&collision);
    } while (collision.must_restart);
    finish_merging(merger, encounter->slop, encounter->turn);
}
