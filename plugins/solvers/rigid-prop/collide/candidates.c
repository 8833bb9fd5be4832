/* Which parts of two sets may meet: each set's tree, and then an axis or two, rule out the rest. */
#include "parts.h"

#include "common/spatial/tree_nodes.h"
#include "fence.h"

#define FETCHED_PARTS 24u
#define FEW_FACES 16u /* up to so many, it is quick to find the one that faces a point */

typedef struct candidate_search {
    const tn_host *host;
    const set_encounter *encounter;
    part_scratch *scratch;
    const part_set *ground;
    const tree_node *nodes; /* of its tree */
    tn_bounds reach;        /* within which a moving part may meet that */
    moving_part moving;
    uint32_t vertex;                 /* its last support point */
    solid_fence fence;               /* around that; it has no rows until a triangle asks for it */
    uint32_t fetched[FETCHED_PARTS]; /* of the ground, and on their way from memory */
    uint32_t fetched_count;
    bool is_crowded; /* so many parts are near that the fence is put to the tree's nodes too */
    bool is_listed;  /* the moving part is */
    bool failed;
} candidate_search;

void part_scratch_release(const tn_host *host, part_scratch *scratch)
{
    ARRAY_RELEASE(host, &scratch->moving);
    ARRAY_RELEASE(host, &scratch->candidates);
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

convex_solid ground_solid(const set_encounter *encounter, const convex_part *part, tn_vec3 facing)
{
    if (part->kind == SOLID_TRIANGLE) {
        const tn_vec3 corner = tn_sub(part->corner, encounter->origin);
        const bool flips = encounter->two_sided && tn_dot(part->normal, tn_sub(facing, corner)) < 0;
        const tn_vec3 normal = flips ? tn_negate(part->normal) : part->normal;
        return (convex_solid){.frame = {{part->sides[flips], part->sides[!flips], normal}, corner},
                              .kind = SOLID_TRIANGLE};
    }
    const matrix axes =
        part->is_turned ? matrix_from_quat(part->offset.rotation) : matrix_diagonal(1);
    return (convex_solid){{axes, tn_sub(part->offset.position, encounter->origin)},
                          part->half,
                          part->radius,
                          part->kind,
                          part->hull};
}

/* A plane that has the solid behind it and faces a point. */
static tn_plane plane_facing(const convex_solid *solid, tn_vec3 point)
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

/* A triangle holds only what has its middle in front of it. A moving triangle sinks as far as its
 * middle, so its body's counts too, and so does the side that it was last held on. */
static bool is_behind(const candidate_search *search, const convex_solid *ground, tn_plane plane)
{
    const set_encounter *encounter = search->encounter;
    const float height = height_above(plane, search->moving.core);
    if (ground->kind != SOLID_TRIANGLE || encounter->two_sided) {
        return false;
    }
    if (search->moving.solid.kind != SOLID_TRIANGLE) {
        return height < 0;
    }
    const bool was_held = tn_dot(encounter->way_out, plane.normal) > 0;
    return plane.offset > 0 && height < (was_held ? -encounter->margin : encounter->slop);
}

static fence_verdict judge_triangle(candidate_search *search, const convex_part *part)
{
    const moving_part *moving = &search->moving;
    if (part->kind != SOLID_TRIANGLE) {
        return EDGE_INSIDE;
    }
    if (search->fence.row_count == 0) {
        fence_around(&moving->solid, &moving->range, &search->fence);
    }
    return fence_judge(&search->fence, tn_sub(part->corner, search->encounter->origin),
                       part->sides);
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

/* A part can be through a face though its lowest point is beside it. */
static bool pierces_face(const moving_part *moving, const convex_solid *ground, tn_plane plane,
                         tn_vec3 lowest)
{
    const float depth = -height_above(plane, lowest);
    const float length = depth + height_above(plane, moving->core);
    return depth > 0 && length > 0 &&
           is_over_face(&moving->range, ground, plane,
                        tn_lerp(lowest, moving->core, depth / length));
}

/* From a plane that has the moving part behind it. The normal leaves the ground. */
static float gap_from_side(const candidate_search *search, const convex_part *part,
                           const convex_solid *ground, tn_vec3 *normal)
{
    const convex_solid *solid = &search->moving.solid;
    if (ground->kind == SOLID_TRIANGLE && search->fence.row_count > 0 &&
        (!search->is_crowded || solid->kind == SOLID_BOX || solid->kind == SOLID_HULL)) {
        const float gap = fence_gap(&search->fence, ground->frame.origin, part->sides, normal);
        *normal = tn_negate(*normal);
        return gap;
    }
    const tn_plane own = plane_facing(solid, solid_core(ground));
    *normal = tn_negate(own.normal);
    return -own.offset - solid_extent(ground, *normal);
}

static void try_ground_part(candidate_search *search, uint32_t index)
{
    convex_part spare;
    const convex_part *part = parts_at(search->ground, index, &spare);
    const moving_part *moving = &search->moving;
    const contact_range *range = &moving->range;
    const fence_verdict verdict = part ? judge_triangle(search, part) : TRIANGLE_OUTSIDE;
    if (verdict == TRIANGLE_OUTSIDE) {
        return;
    }
    const convex_solid ground = ground_solid(search->encounter, part, moving->core);
    const tn_plane plane = plane_facing(&ground, moving->core);
    if (is_behind(search, &ground, plane)) {
        return;
    }
    const tn_vec3 lowest = solid_support(&moving->solid, tn_negate(plane.normal), &search->vertex);
    const float gap = height_above(plane, lowest) - moving->solid.radius;
    if (gap > range_along(range, plane.normal)) {
        return;
    }
    part_candidate found = {contact_rank(range, plane.normal, gap),
                            0,
                            *part,
                            UINT32_MAX,
                            (uint32_t)(search->ground - search->encounter->ground.items),
                            index};
    if (!is_over_face(range, &ground, plane, lowest)) {
        if (verdict == EDGES_OUTSIDE && !pierces_face(moving, &ground, plane, lowest)) {
            return;
        }
        found.rank += edge_delay(range);
        /* A corner of the ground is most often nearest to a side of the part. With a good rank it
         * is buried before its turn comes, and never collided. */
        tn_vec3 normal;
        const float other_gap = gap_from_side(search, part, &ground, &normal);
        if (other_gap > range_along(range, normal)) {
            return;
        }
        found.rank = other_gap > gap ? contact_rank(range, normal, other_gap) + edge_delay(range)
                                     : found.rank;
    }
    part_scratch *scratch = search->scratch;
    search->is_listed = search->is_listed || ARRAY_PUSH(search->host, &scratch->moving, *moving);
    found.moving = scratch->moving.count - 1;
    search->failed |= !search->is_listed || !ARRAY_PUSH(search->host, &scratch->candidates, found);
}

static inline const uint32_t *corners_of(const part_set *ground, uint32_t triangle)
{
    return &ground->level->groups->meshes->indices[3 * (size_t)(triangle - ground->parts.count)];
}

/* A large level is seldom in the cache. Its triangles' indices are by now, and their vertices are
 * all asked for before any is waited for. */
static void try_fetched_parts(candidate_search *search)
{
    const part_set *ground = search->ground;
    for (uint32_t i = 0; i < search->fetched_count; i++) {
        const uint32_t index = search->fetched[i];
        for (uint32_t k = 0;
             k < 3 && index >= ground->parts.count && index < ground->first_of_fields; k++) {
            __builtin_prefetch(
                &ground->level->groups->meshes->vertices[corners_of(ground, index)[k]]);
        }
    }
    for (uint32_t i = 0; i < search->fetched_count; i++) {
        try_ground_part(search, search->fetched[i]);
    }
    search->fetched_count = 0;
}

static inline bool fetch_ground_part(void *context, uint32_t index)
{
    candidate_search *search = context;
    const part_set *ground = search->ground;
    if (index < ground->parts.count) {
        __builtin_prefetch(&ground->parts.items[index]);
    } else if (index < ground->first_of_fields) {
        __builtin_prefetch(corners_of(ground, index));
    }
    search->fetched[search->fetched_count++] = index;
    if (search->fetched_count == FETCHED_PARTS) {
        const moving_part *moving = &search->moving;
        convex_part spare;
        const convex_part *first =
            search->is_crowded ? NULL : parts_at(ground, search->fetched[0], &spare);
        if (first && first->kind == SOLID_TRIANGLE && moving->solid.kind != SOLID_TRIANGLE) {
            search->is_crowded = true;
            fence_around(&moving->solid, &moving->range, &search->fence);
            fence_add_funnel(&moving->solid, &moving->range, first->normal, &search->fence);
        }
        try_fetched_parts(search);
    }
    return true;
}

static inline tn_bounds child_bounds(const tree_node *node, size_t i)
{
    return (tn_bounds){{node->bounds[0][i], node->bounds[1][i], node->bounds[2][i]},
                       {node->bounds[3][i], node->bounds[4][i], node->bounds[5][i]}};
}

static inline uint32_t children_within_fence(void *context, const tree_node *node,
                                             uint32_t children)
{
    const candidate_search *search = context;
    for (uint32_t left = search->is_crowded ? children : 0; left; left &= left - 1) {
        const size_t i = tree_first(left);
        const tn_bounds bounds =
            tn_bounds_shift(child_bounds(node, i), tn_negate(search->encounter->origin));
        children &= ~((uint32_t)fence_excludes(&search->fence, tn_bounds_centre(bounds),
                                               tn_bounds_half(bounds))
                      << i);
    }
    for (uint32_t left = children; left; left &= left - 1) {
        const uint32_t child = node->children[tree_first(left)];
        for (size_t at = 0; at < sizeof *node && !(child & TREE_ITEM); at += TN_ALIGNMENT) {
            __builtin_prefetch((const char *)&search->nodes[child] + at);
        }
    }
    return children;
}

static void try_ground(candidate_search *search, tn_bounds bounds)
{
    const part_set *ground = search->ground;
    search->is_listed = search->is_crowded = false;
    search->fence.row_count = search->fetched_count = search->vertex = 0;
    if ((ground->tree || ground->shared) && ground->field_count == 0 && !ground->is_moved) {
        search->nodes = ground->tree ? ground->tree->nodes : ground->shared->nodes;
        tree_search_nodes(search->nodes, quad_from(bounds.min), quad_from(bounds.max),
                          ground->tree ? UINT32_MAX : ground->contents, children_within_fence,
                          fetch_ground_part, search);
    } else {
        parts_overlap(ground, bounds, fetch_ground_part, search);
    }
    try_fetched_parts(search);
}

static bool try_moving_part(void *context, uint32_t index)
{
    candidate_search *search = context;
    const set_encounter *encounter = search->encounter;
    moving_part *moving = &search->moving;
    moving->solid = part_solid(&encounter->moving->parts.items[index], &encounter->placed);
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
    const bool tight = moving->solid.kind != SOLID_HULL || search->ground->has_triangles;
    const tn_bounds own = tight ? solid_bounds(&moving->solid)
                                : frame_bounds(&moving->solid.frame, moving->solid.hull->bounds);
    const tn_bounds swept = tn_bounds_merge(own, tn_bounds_shift(own, moving->range.motion));
    try_ground(search,
               tn_bounds_shift(tn_bounds_grow(swept, moving->range.margin), encounter->origin));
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
