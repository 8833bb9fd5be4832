/* Contact reduction: the four points that stand best for many. They are scored four at a time. */
#include "point_lanes.h"

/* Among points that do about as well, the choice should not flicker from tick to tick, and should
 * fall on a corner. This slope, in no special direction, settles it. */
static const tn_vec3 tie_break = {0.00071f, 0.00053f, 0.00037f};

/* Points that differ by less are level. With more, a rim would sink between those that are taken,
 * and rock for ever. */
#define LEVEL_SLOPS 0.03f
/* Of the closing in a step: in a hard landing, points that differ by this much all come to bear. */
#define LANDING_SHARE 0.1f

/* Points compete by how far out they lie, but one that stays higher than those which bear the load
 * counts for less. */
typedef struct point_contest {
    const patch_point *points;
    uint32_t count; /* at least four */
    float floor, slop;
    tn_plane tilt; /* a point's height above it is how far turning lifts it */
    quad best_scores;
    quad_mask best;
} point_contest;

/* The last four may repeat some of those before. */
static inline uint32_t first_of(const point_contest *contest, uint32_t index)
{
    return index + 4 <= contest->count ? index : contest->count - 4;
}

static inline quad handicaps(const point_contest *contest, const point_lanes *lanes)
{
    const quad zero = {0};
    const quad lowest = lanes->separation + quad_min(lanes_above(lanes, contest->tilt), zero);
    return contest->slop + quad_max(lowest - contest->floor, zero);
}

static inline void enter(point_contest *contest, uint32_t first, quad scores)
{
    const quad_mask better = scores > contest->best_scores;
    contest->best =
        (better & ((quad_mask){0, 1, 2, 3} + (int32_t)first)) | (~better & contest->best);
    contest->best_scores = quad_max(scores, contest->best_scores);
}

static patch_point winner_of(const point_contest *contest)
{
    const quad_mask wins = contest->best_scores == quad_greatest(contest->best_scores);
    return contest->points[contest->best[__builtin_ctz(quad_bits(wins) | 8)]];
}

static bool take_winner(point_contest *contest, contact_patch *patch)
{
    if (!quad_bits(contest->best_scores > 0)) {
        return false;
    }
    patch->points[patch->count++] = winner_of(contest);
    contest->best_scores = quad_splat(0);
    return true;
}

static void take_deepest(point_contest *contest, contact_patch *patch)
{
    quad depths = quad_splat(-INFINITY);
    contest->best_scores = depths;
    for (uint32_t i = 0; i < contest->count; i += 4) {
        const uint32_t first = first_of(contest, i);
        const point_lanes lanes = lanes_of_points(contest->points + first);
        enter(contest, first, -lanes.separation - lanes_above(&lanes, (tn_plane){tie_break, 0}));
        depths = quad_max(-lanes.separation, depths);
    }
    patch->points[patch->count++] = winner_of(contest);
    contest->floor = tn_max(-quad_greatest(depths)[0], 0);
    contest->best_scores = quad_splat(0);
}

/* The point that turning makes the deepest, if that is not the first. */
static bool take_sinking(point_contest *contest, float slop, contact_patch *patch)
{
    if (length_squared(contest->tilt.normal) == 0) {
        return false;
    }
    const float limit = patch->points[0].separation - slop;
    for (uint32_t i = 0; i < contest->count; i += 4) {
        const uint32_t first = first_of(contest, i);
        const point_lanes lanes = lanes_of_points(contest->points + first);
        enter(contest, first, limit - lanes.separation - lanes_above(&lanes, contest->tilt));
    }
    return take_winner(contest, patch);
}

static bool take_furthest(point_contest *contest, contact_patch *patch)
{
    const tn_vec3 from = patch->points[0].at;
    for (uint32_t i = 0; i < contest->count; i += 4) {
        const uint32_t first = first_of(contest, i);
        const point_lanes lanes = lanes_of_points(contest->points + first);
        const quad x = lanes.x - from.x, y = lanes.y - from.y, z = lanes.z - from.z;
        const quad handicap = handicaps(contest, &lanes);
        enter(contest, first, (x * x + y * y + z * z) / (handicap * handicap));
    }
    return take_winner(contest, patch);
}

/* Heights above it are how far points are to the right of a line, times its length. */
static tn_plane right_of(tn_vec3 from, tn_vec3 to, tn_vec3 normal)
{
    const tn_vec3 along = tn_sub(to, from);
    const tn_vec3 outward = tn_add_scaled(tn_cross(along, normal), along, tie_break.x);
    return (tn_plane){outward, tn_dot(outward, from) + 2 * tie_break.x * length_squared(along)};
}

/* The point that adds the most area to the two or three that are taken. */
static bool take_outermost(point_contest *contest, contact_patch *patch)
{
    const patch_point *taken = patch->points;
    const uint32_t count = patch->count;
    const tn_vec3 facing =
        tn_cross(tn_sub(taken[1].at, taken[0].at), tn_sub(taken[count - 1].at, taken[0].at));
    const uint32_t step = count == 3 && tn_dot(facing, patch->normal) <= 0 ? 2 : 1;
    tn_plane sides[3];
    for (uint32_t i = 0; i < 3; i++) {
        sides[i] = right_of(taken[i % count].at, taken[(i + step) % count].at, patch->normal);
    }
    for (uint32_t i = 0; i < contest->count; i += 4) {
        const uint32_t first = first_of(contest, i);
        const point_lanes lanes = lanes_of_points(contest->points + first);
        const quad beyond =
            quad_max(quad_max(lanes_above(&lanes, sides[0]), lanes_above(&lanes, sides[1])),
                     lanes_above(&lanes, sides[2]));
        enter(contest, first, beyond / handicaps(contest, &lanes));
    }
    return take_winner(contest, patch);
}

void patch_take_points(contact_patch *patch, const patch_point *points, uint32_t count,
                       const contact_range *range)
{
    if (count <= PATCH_POINTS) {
        for (patch->count = 0; patch->count < count; patch->count++) {
            patch->points[patch->count] = points[patch->count];
        }
        return;
    }
    const float closing = tn_max(-tn_dot(patch->normal, range->motion), 0);
    point_contest contest = {.points = points,
                             .count = count,
                             .slop = LEVEL_SLOPS * range->slop + LANDING_SHARE * closing};
    patch->count = 0;
    take_deepest(&contest, patch);
    contest.tilt.normal = tn_cross(patch->normal, range->turn);
    contest.tilt.offset = tn_dot(contest.tilt.normal, patch->points[0].at);
    if ((take_sinking(&contest, range->slop, patch) || take_furthest(&contest, patch)) &&
        take_outermost(&contest, patch)) {
        take_outermost(&contest, patch);
    }
}
