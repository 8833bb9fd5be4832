#include "probes.h"

#include "common/shape/distance.h"

/* Shares of a probe's radius. One that comes from afar is stopped about where it touches; one that
 * is being pressed in, only when it is well inside. */
#define ARRIVING_CLEARANCE 0.9f
#define PRESSED_CLEARANCE 0.4f
#define TOLERANCE 0.02f

#define LONG_SOLID 3.0f /* in thicknesses: a solid that reaches further has probes at its ends */
#define HULL_END 0.7f   /* how far toward a hull's vertex its end is taken to be */

#define STRAIGHT_TURN 0.1f /* radians */

uint32_t count_straight_legs(tn_quat before, tn_quat after)
{
    const tn_quat change = tn_quat_multiply(after, tn_quat_invert(before));
    return 1 + (uint32_t)(tn_length(tn_quat_to_turn(change)) / STRAIGHT_TURN);
}

/* A hull's ends are toward its furthest vertices along each of its axes. */
static uint32_t find_hull_ends(const convex_solid *solid, const probe *core, probe *ends)
{
    const matrix *axes = &solid->frame.axes;
    const tn_vec3 ways[] = {axes->x, axes->y, axes->z};
    uint32_t count = 0, vertex = 0;
    for (uint32_t i = 0; i < 6; i++) {
        const tn_vec3 tip =
            solid_support(solid, tn_scale(ways[i / 2], i % 2 ? -1.0f : 1.0f), &vertex);
        if (tn_length(tn_sub(tip, core->start)) > LONG_SOLID * core->radius) {
            ends[count++] = (probe){.start = tn_lerp(core->start, tip, HULL_END),
                                    .radius = (1 - HULL_END) * core->radius};
        }
    }
    return count;
}

uint32_t find_probes(const convex_solid *solid, probe probes[MOST_PROBES])
{
    const float thickness = solid_thickness(solid);
    probes[0] = (probe){.start = solid_core(solid), .radius = thickness};
    if (solid->kind == SOLID_TRIANGLE ||
        solid_swing(solid) + solid->radius <= LONG_SOLID * thickness) {
        return solid->kind != SOLID_TRIANGLE;
    }
    if (solid->kind == SOLID_HULL) {
        return 1 + find_hull_ends(solid, probes, probes + 1);
    }
    const float inset = thickness - solid->radius;
    const float across = solid->kind == SOLID_CYLINDER ? HULL_END : 1;
    const tn_vec3 inner = {(solid->half.x - inset) * across, (solid->half.y - inset) * across,
                           solid->half.z - inset};
    const uint32_t long_axes = (inner.x > thickness ? 1u : 0) | (inner.y > thickness ? 2u : 0) |
                               (inner.z > thickness ? 4u : 0);
    const tn_vec3 reach = {long_axes & 1 ? inner.x : 0, long_axes & 2 ? inner.y : 0,
                           long_axes & 4 ? inner.z : 0};
    uint32_t count = 1;
    for (uint32_t i = 0; i < 8 && long_axes; i++) {
        if (!(i & ~long_axes)) {
            const tn_vec3 end = {i & 1 ? reach.x : -reach.x, i & 2 ? reach.y : -reach.y,
                                 i & 4 ? reach.z : -reach.z};
            probes[count++] =
                (probe){.start = frame_apply(&solid->frame, end), .radius = thickness};
        }
    }
    return count;
}

/* Measured from where the probe starts. */
typedef struct probe_cast {
    const part_set *set;
    frame placed;
    tn_vec3 move;
    float radius;
    bool two_sided;
    float share;
    uint32_t stopper; /* the part */
} probe_cast;

static float share_at_triangle(const probe_cast *cast, const convex_part *part)
{
    float from = -tn_dot(part->normal, tn_add(part->corner, cast->placed.origin));
    float to = from + tn_dot(part->normal, cast->move);
    if (cast->two_sided && from < 0) {
        from = -from;
        to = -to;
    }
    const float clearance =
        cast->radius * (from > cast->radius ? ARRIVING_CLEARANCE : PRESSED_CLEARANCE);
    if (from < 0 || to >= tn_min(from, PRESSED_CLEARANCE * cast->radius)) {
        return 1;
    }
    const convex_solid triangle = part_solid(part, &cast->placed);
    const tn_vec3 lowest = tn_scale(cast->move, tn_min(from / (from - to), 1));
    return solid_contains(&triangle, lowest, TOLERANCE * cast->radius)
               ? tn_max((from - clearance) / (from - to), 0)
               : 1;
}

static solid_gap gap_from_start(const probe_cast *cast, const convex_solid *solid)
{
    const convex_solid point = {.frame.axes = matrix_diagonal(1), .kind = SOLID_ROUND};
    const distance_request request = {.tolerance = TOLERANCE * cast->radius / 4, .limit = INFINITY};
    simplex_cache cache = {0};
    return solids_separation(&point, solid, &request, &cache);
}

static float share_at_solid(const probe_cast *cast, const convex_solid *solid)
{
    const float pressed = PRESSED_CLEARANCE * cast->radius, tolerance = TOLERANCE * cast->radius;
    const convex_solid point = {.frame.axes = matrix_diagonal(1), .kind = SOLID_ROUND};
    if (solid->kind == SOLID_BOX) {
        const tn_plane plane = solid_highest_plane(solid, point.frame.origin);
        if (tn_min(-plane.offset, height_above(plane, cast->move)) > pressed) {
            return 1;
        }
    }
    const solid_gap found = gap_from_start(cast, solid);
    const float end = found.gap + tn_dot(found.normal, cast->move);
    if (found.gap < 0 || end >= tn_min(found.gap, pressed)) {
        return 1;
    }
    const float share = solids_cast(&point, solid, cast->move, pressed, tolerance);
    return share < 1 && found.gap > cast->radius
               ? solids_cast(&point, solid, cast->move, ARRIVING_CLEARANCE * cast->radius,
                             tolerance)
               : share;
}

static bool try_part(void *context, uint32_t index)
{
    probe_cast *cast = context;
    convex_part spare;
    const convex_part *part = parts_at(cast->set, index, &spare);
    if (!part) {
        return true;
    }
    float share = 1;
    if (part->kind == SOLID_TRIANGLE) {
        share = share_at_triangle(cast, part);
    } else {
        const convex_solid solid = part_solid(part, &cast->placed);
        share = share_at_solid(cast, &solid);
    }
    if (share < cast->share) {
        cast->share = share;
        cast->stopper = index;
    }
    return cast->share > 0;
}

static probe_cast cast_of(const part_set *set, const probe *ball, bool two_sided)
{
    return (probe_cast){set,
                        {matrix_diagonal(1), tn_negate(ball->start)},
                        tn_sub(ball->end, ball->start),
                        ball->radius,
                        two_sided,
                        1,
                        0};
}

probe_hit cast_probe(const part_set *set, const probe *ball, bool two_sided)
{
    probe_cast cast = cast_of(set, ball, two_sided);
    const tn_bounds path = {tn_vec_min(ball->start, ball->end), tn_vec_max(ball->start, ball->end)};
    parts_overlap(set, tn_bounds_grow(path, PRESSED_CLEARANCE * ball->radius), try_part, &cast);
    if (cast.share >= 1) {
        return (probe_hit){.share = 1};
    }
    convex_part spare;
    const convex_part *part = parts_at(set, cast.stopper, &spare);
    if (part->kind == SOLID_TRIANGLE) {
        return (probe_hit){cast.share, tn_dot(part->normal, cast.move) < 0
                                           ? part->normal
                                           : tn_negate(part->normal)};
    }
    cast.placed.origin = tn_add_scaled(cast.placed.origin, cast.move, -cast.share);
    const convex_solid solid = part_solid(part, &cast.placed);
    return (probe_hit){cast.share, gap_from_start(&cast, &solid).normal};
}

static tn_vec3 go_toward(const part_set *set, probe ball, bool two_sided)
{
    return tn_lerp(ball.start, ball.end, cast_probe(set, &ball, two_sided).share);
}

tn_vec3 slide_probe(const part_set *set, const probe *ball, bool two_sided)
{
    const probe_hit hit = cast_probe(set, ball, two_sided);
    if (hit.share >= 1) {
        return ball->end;
    }
    const tn_vec3 met = tn_lerp(ball->start, ball->end, hit.share);
    const tn_vec3 beside =
        tn_add_scaled(ball->end, hit.normal, tn_max(tn_dot(tn_sub(met, ball->end), hit.normal), 0));
    const tn_vec3 slid = go_toward(set, (probe){met, beside, ball->radius}, two_sided);
    return go_toward(set, (probe){slid, ball->end, ball->radius}, two_sided);
}

static bool lift_from_part(void *context, uint32_t index)
{
    probe_cast *cast = context;
    convex_part spare;
    const convex_part *part = parts_at(cast->set, index, &spare);
    if (part && part->kind != SOLID_TRIANGLE) {
        const convex_solid solid = part_solid(part, &cast->placed);
        const solid_gap found = gap_from_start(cast, &solid);
        const float sinking = found.gap < 0 ? tn_min(tn_dot(found.normal, cast->move), 0) : 0;
        cast->move = tn_add_scaled(cast->move, found.normal, -sinking);
    }
    return true;
}

tn_vec3 undo_sinking(const part_set *set, const probe *ball)
{
    probe_cast cast = cast_of(set, ball, false);
    const tn_vec3 move = cast.move;
    parts_overlap(set, (tn_bounds){ball->start, ball->start}, lift_from_part, &cast);
    return tn_sub(cast.move, move);
}
