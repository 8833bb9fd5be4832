/* Which parts of two sets may meet: each set's tree, and then an axis or two, rule out the rest. */
#include "search.h"

#include "common/spatial/tree_nodes.h"

#define FEW_FACES 16u /* up to so many, it is quick to find the one that faces a point */

void part_scratch_release(const tn_host *host, part_scratch *scratch)
{
    ARRAY_RELEASE(host, &scratch->moving);
    ARRAY_RELEASE(host, &scratch->nodes);
    ARRAY_RELEASE(host, &scratch->found);
    ARRAY_RELEASE(host, &scratch->candidates);
    ARRAY_RELEASE(host, &scratch->batches);
    ARRAY_RELEASE(host, &scratch->queue);
    ARRAY_RELEASE(host, &scratch->exact);
    ARRAY_RELEASE(host, &scratch->points);
    ARRAY_RELEASE(host, &scratch->sorted);
}

static bool note_part(void *context, uint32_t part)
{
    (void)part;
    *(bool *)context = true;
    return false;
}

bool parts_are_near(part_sets sets, tn_bounds bounds)
{
    bool found = false;
    for (uint32_t i = 0; i < sets.count && !found; i++) {
        if (tn_bounds_overlap(sets.items[i].bounds, bounds)) {
            parts_overlap(&sets.items[i], bounds, note_part, &found);
        }
    }
    return found;
}

static void place_ground(const set_encounter *encounter, const convex_part *part,
                         convex_solid *solid)
{
    solid->frame.axes = matrix_diagonal(1);
    if (part->is_turned) {
        solid->frame.axes = matrix_from_quat(part->offset.rotation);
    }
    solid->frame.origin = tn_sub(part->offset.position, encounter->origin);
    solid->half = part->half;
    solid->radius = part->radius;
    solid->kind = part->kind;
    solid->hull = part->hull;
}

/* A plane that has the solid behind it and faces a point. */
static inline __attribute__((always_inline)) tn_plane plane_facing(const convex_solid *solid,
                                                                   tn_vec3 point)
{
    if (solid->kind != SOLID_ROUND &&
        (solid->kind != SOLID_HULL || solid->hull->convex.face_count <= FEW_FACES)) {
        tn_plane plane = solid_highest_plane(solid, point);
        plane.offset += solid->radius;
        return plane;
    }
    tn_vec3 away = tn_sub(point, solid_core(solid));
    if (solid->kind == SOLID_ROUND) {
        const float along = tn_dot(away, solid->frame.axes.z);
        away = tn_add_scaled(away, solid->frame.axes.z,
                             -tn_clamp(along, -solid->half.z, solid->half.z));
    }
    const tn_vec3 normal = length_squared(away) > 0 ? tn_normalize(away) : solid->frame.axes.x;
    return (tn_plane){normal, solid_extent(solid, normal)};
}

/* Whether a point of the moving part is over a face of the ground, or may come to be. */
static bool is_over_face(const contact_range *range, const convex_solid *ground, tn_plane plane,
                         tn_vec3 point)
{
    const tn_vec3 middle = tn_add_scaled(point, range->motion, 0.5f);
    const float sideways = tn_length(tn_cross(range->motion, plane.normal));
    return ground->kind != SOLID_ROUND &&
           solid_contains(ground, tn_add_scaled(middle, plane.normal, -height_above(plane, middle)),
                          sideways / 2 + HIT_SLOPS * range->slop);
}

void try_ground_solid(candidate_search *search, uint32_t index)
{
    part_scratch *scratch = search->scratch;
    if (!ARRAY_RESERVE(search->host, &scratch->candidates, scratch->candidates.count + 1ull)) {
        search->failed = true;
        return;
    }
    const set_encounter *encounter = search->encounter;
    const moving_part *moving = search->moving;
    const contact_range *range = &moving->range;
    part_candidate *found = &scratch->candidates.items[scratch->candidates.count];
    const convex_solid *ground = &found->ground;
    convex_part spare;
    place_ground(encounter, parts_at(search->ground, index, &spare), &found->ground);
    const tn_plane plane = plane_facing(ground, moving->core);
    const tn_vec3 lowest = solid_support(&moving->solid, tn_negate(plane.normal), &search->vertex);
    const float gap = height_above(plane, lowest) - moving->solid.radius;
    if (gap > range_along(range, plane.normal)) {
        return;
    }
    found->rank = contact_rank(range, plane.normal, gap);
    if (!is_over_face(range, ground, plane, lowest)) {
        /* A corner of the ground is most often nearest to a side of the part. With a good rank it
         * is buried before its turn comes, and never collided. */
        const tn_plane own = plane_facing(&moving->solid, solid_core(ground));
        const tn_vec3 normal = tn_negate(own.normal);
        const float other_gap = -own.offset - solid_extent(ground, normal);
        if (other_gap > range_along(range, normal)) {
            return;
        }
        found->rank = (other_gap > gap ? contact_rank(range, normal, other_gap) : found->rank) +
                      edge_delay(range);
    }
    found->moving = scratch->moving.count;
    found->patch = UINT32_MAX;
    found->set = (uint32_t)(search->ground - encounter->ground.items);
    found->part = index;
    found->origin = origin_of(moving, &encounter->ground, found->set, index);
    scratch->candidates.count++;
    search->is_wanted = true;
}

/* Of a hull, by its box and its ball, which takes no support points. */
static tn_bounds loose_bounds(const moving_part *moving)
{
    const polytope *hull = moving->solid.hull;
    const tn_bounds box = frame_bounds(&moving->solid.frame, hull->bounds);
    const tn_bounds ball = tn_bounds_grow((tn_bounds){moving->core, moving->core}, hull->reach);
    return (tn_bounds){tn_vec_max(box.min, ball.min), tn_vec_min(box.max, ball.max)};
}

static bool try_moving_part(void *context, uint32_t index)
{
    candidate_search *search = context;
    const set_encounter *encounter = search->encounter;
    part_scratch *scratch = search->scratch;
    if (!ARRAY_RESERVE(search->host, &scratch->moving, scratch->moving.count + 1ull)) {
        search->failed = true;
        return false;
    }
    moving_part *moving = search->moving = &scratch->moving.items[scratch->moving.count];
    place_part(&encounter->moving->parts.items[index], &encounter->placed, &moving->solid);
    moving->core = solid_core(&moving->solid);
    moving->shape = encounter->moving->parts.items[index].shape;
    /* Two sheets would have no way to tell which is outside. */
    if (moving->solid.kind == SOLID_TRIANGLE && encounter->two_sided &&
        search->ground->has_triangles) {
        moving->solid.radius = 2 * encounter->slop;
    }
    /* The core's path is an arc, which leaves its tangent by the second term. */
    const tn_vec3 carried = tn_cross(encounter->turn, moving->core);
    const float turn = tn_length(encounter->turn);
    moving->range = (contact_range){.margin = encounter->margin +
                                              solid_swing_by(&moving->solid, encounter->turn) +
                                              turn * tn_length(carried) / 2,
                                    .motion = tn_add(encounter->shift, carried),
                                    .turn = encounter->turn,
                                    .slop = encounter->slop};
    const polytope *hull = moving->solid.hull;
    const tn_bounds own = !hull || (hull->lanes && search->ground->has_triangles)
                              ? solid_bounds(&moving->solid)
                              : loose_bounds(moving);
    const tn_bounds swept = tn_bounds_merge(own, tn_bounds_shift(own, moving->range.motion));
    const tn_bounds bounds =
        tn_bounds_shift(tn_bounds_grow(swept, moving->range.margin), encounter->origin);
    search->fence.count = search->vertex = 0;
    search->is_wanted = false;
    moving->first_batch = scratch->batches.count;
    encounter->kernels->search(search, &bounds);
    moving->batch_end = scratch->batches.count;
    scratch->moving.count += search->is_wanted;
    return !search->failed;
}

/* Whether boxes within a frame reach an interval of one outer axis, which is `row` in that frame.
 */
static inline wide_mask spans_meet(tn_vec3 row, float origin, const wide centre[3],
                                   const wide half[3], float least, float greatest)
{
    const wide middle = centre[0] * row.x + centre[1] * row.y + centre[2] * row.z + origin;
    const wide span = half[0] * fabsf(row.x) + half[1] * fabsf(row.y) + half[2] * fabsf(row.z);
    return (middle - span <= greatest) & (middle + span >= least);
}

/* The moving set's tree is searched in its own axes, where the ground's bounds are loose. */
static inline uint32_t children_within_reach(void *context, const tree_node *node,
                                             uint32_t children)
{
    const candidate_search *search = context;
    const frame *placed = &search->encounter->placed;
    const matrix *axes = &placed->axes;
    const matrix rows = {{axes->x.x, axes->y.x, axes->z.x},
                         {axes->x.y, axes->y.y, axes->z.y},
                         {axes->x.z, axes->y.z, axes->z.z}};
    uint32_t met = 0;
    for (int lane = 0; lane < TREE_WIDTH && children >> lane; lane += LANES) {
        wide centre[3], half[3];
        for (int axis = 0; axis < 3; axis++) {
            const wide least = wide_load(&node->bounds[axis][lane]);
            const wide greatest = wide_load(&node->bounds[axis + 3][lane]);
            centre[axis] = (least + greatest) * 0.5f;
            half[axis] = (greatest - least) * 0.5f;
        }
        const tn_bounds *reach = &search->reach;
        met |= wide_bits(
                   spans_meet(rows.x, placed->origin.x, centre, half, reach->min.x, reach->max.x) &
                   spans_meet(rows.y, placed->origin.y, centre, half, reach->min.y, reach->max.y) &
                   spans_meet(rows.z, placed->origin.z, centre, half, reach->min.z, reach->max.z))
               << lane;
    }
    return children & met;
}

bool find_candidates(const tn_host *host, const set_encounter *encounter, part_scratch *scratch)
{
    candidate_search search; /* not zeroed, for its size */
    search.host = host;
    search.encounter = encounter;
    search.scratch = scratch;
    search.failed = false;
    const part_set *moving = encounter->moving;
    scratch->moving.count = scratch->candidates.count = 0;
    scratch->batches.count = scratch->triangle_count = 0;
    for (uint32_t i = 0; i < encounter->ground.count && !search.failed; i++) {
        search.ground = &encounter->ground.items[i];
        if (moving->parts.count == 1) {
            try_moving_part(&search, 0);
            continue;
        }
        const tn_bounds whole = frame_bounds(&encounter->placed, moving->bounds);
        const float reach = tn_length(tn_vec_max(tn_vec_abs(whole.min), tn_vec_abs(whole.max)));
        const float travel =
            encounter->margin + tn_length(encounter->shift) + tn_length(encounter->turn) * reach;
        search.reach = tn_bounds_grow(
            tn_bounds_shift(search.ground->bounds, tn_negate(encounter->origin)), travel);
        if (moving->tree && tn_bounds_overlap(whole, search.reach)) {
            const tn_bounds shared = {tn_vec_max(whole.min, search.reach.min),
                                      tn_vec_min(whole.max, search.reach.max)};
            const tn_bounds own = frame_unbounds(&encounter->placed, shared);
            tree_search(moving->tree, quad_from(own.min), quad_from(own.max), UINT32_MAX,
                        children_within_reach, try_moving_part, &search);
        }
    }
    return !search.failed;
}
