#include "patch.h"

/* Clipping adds at most one corner for each side. */
#define POLYGON_CORNERS (2 * FACE_CORNERS)

#define SLAP 3.0f /* how much faster the far side may come down once the near one has landed */

/* Among points that do about as well, the choice should not flicker from tick to tick, and should
 * fall on a corner. This slope, in no special direction, settles it. */
static const tn_vec3 tie_break = {0.00071f, 0.00053f, 0.00037f};

void patch_reverse(contact_patch *patch)
{
    for (patch_point *point = patch->points; point != patch->points + patch->count; point++) {
        point->at = tn_add_scaled(point->at, patch->normal, -point->separation);
    }
    patch->normal = tn_negate(patch->normal);
    const bool first = patch->on_face[0];
    patch->on_face[0] = patch->on_face[1];
    patch->on_face[1] = first;
}

/* Points compete by how far out they lie, but one that stays higher than those which bear the load
 * counts for less. */
typedef struct point_contest {
    const patch_point *points;
    uint32_t count;
    float floor, slop;
    tn_plane tilt; /* a point's height above it is how far turning lifts it */
    float best_score;
    uint32_t best;
} point_contest;

static void enter(point_contest *contest, uint32_t index, float distance)
{
    const patch_point point = contest->points[index];
    const float lowest = point.separation + tn_min(height_above(contest->tilt, point.at), 0);
    const float height = tn_max(lowest - contest->floor, 0);
    const float score = distance / (contest->slop + height);
    contest->best = score > contest->best_score ? index : contest->best;
    contest->best_score = tn_max(score, contest->best_score);
}

/* Enters each point by how far it is to the right of a line. */
static void enter_beyond(point_contest *contest, tn_vec3 from, tn_vec3 to, tn_vec3 normal)
{
    const tn_vec3 along = tn_sub(to, from);
    const tn_vec3 outward = tn_add_scaled(tn_cross(along, normal), along, tie_break.x);
    const float least = tn_dot(outward, from) + 2 * tie_break.x * length_squared(along);
    for (uint32_t i = 0; i < contest->count; i++) {
        enter(contest, i, tn_dot(outward, contest->points[i].at) - least);
    }
}

static bool take_winner(point_contest *contest, contact_patch *patch)
{
    if (!(contest->best_score > 0)) {
        return false;
    }
    patch->points[patch->count++] = contest->points[contest->best];
    contest->best_score = 0;
    return true;
}

/* The deepest, the one furthest from it, and twice the one that adds the most area. */
void patch_take_points(contact_patch *patch, const patch_point *points, uint32_t count, float slop,
                       tn_vec3 turn)
{
    if (count <= PATCH_POINTS) {
        for (patch->count = 0; patch->count < count; patch->count++) {
            patch->points[patch->count] = points[patch->count];
        }
        return;
    }
    point_contest contest = {.points = points, .count = count, .slop = slop};
    float least = INFINITY, nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const float depth = points[i].separation + tn_dot(tie_break, points[i].at);
        contest.best = depth < least ? i : contest.best;
        least = tn_min(depth, least);
        nearest = tn_min(points[i].separation, nearest);
    }
    const patch_point *taken = patch->points;
    patch->points[0] = points[contest.best];
    patch->count = 1;
    contest.floor = tn_max(nearest, 0);
    contest.tilt.normal = tn_cross(patch->normal, turn);
    contest.tilt.offset = tn_dot(contest.tilt.normal, taken[0].at);
    for (uint32_t i = 0; i < count; i++) {
        enter(&contest, i, tn_length(tn_sub(points[i].at, taken[0].at)));
    }
    if (!take_winner(&contest, patch)) {
        return;
    }
    enter_beyond(&contest, taken[0].at, taken[1].at, patch->normal);
    enter_beyond(&contest, taken[1].at, taken[0].at, patch->normal);
    if (!take_winner(&contest, patch)) {
        return;
    }
    const tn_vec3 facing =
        tn_cross(tn_sub(taken[1].at, taken[0].at), tn_sub(taken[2].at, taken[0].at));
    const uint32_t step = tn_dot(facing, patch->normal) > 0 ? 1 : 2;
    for (uint32_t i = 0; i < 3; i++) {
        enter_beyond(&contest, taken[i].at, taken[(i + step) % 3].at, patch->normal);
    }
    take_winner(&contest, patch);
}

/* Keeps what is behind a plane (Sutherland and Hodgman). Two corners are an open segment. */
static uint32_t clip(const quad *in, const float *heights, uint32_t count, quad *out)
{
    uint32_t kept = 0;
    for (uint32_t i = 0, from = count - 1; i < count && kept + 2 <= POLYGON_CORNERS; from = i++) {
        const float before = heights[from], after = heights[i];
        if (before * after < 0 && (i > 0 || count > 2)) {
            out[kept++] = in[from] + (in[i] - in[from]) * (before / (before - after));
        }
        out[kept] = in[i];
        kept += after <= 0;
    }
    return kept;
}

/* Each corner carries its separation in the fourth lane, which clipping interpolates with it. */
void patch_clip(contact_patch *patch, const solid_feature *incident, float radius,
                const solid_feature *reference, tn_vec3 ahead, const contact_range *range)
{
    const tn_vec3 normal = patch->normal;
    const float per_height = 1 / tn_dot(reference->normal, normal);
    quad polygons[2][POLYGON_CORNERS];
    quad *corners = polygons[0], *spare = polygons[1];
    uint32_t count = incident->count;
    for (uint32_t i = 0; i < count; i++) {
        const tn_vec3 at = incident->corners[i];
        const float height = tn_dot(reference->normal, tn_sub(at, reference->corners[0]));
        corners[i] = (quad){at.x, at.y, at.z, height * per_height - radius};
    }
    tn_vec3 from = reference->corners[reference->count - 1];
    for (uint32_t k = 0; k < reference->count && count > 0; from = reference->corners[k++]) {
        const tn_vec3 side = tn_cross(tn_sub(reference->corners[k], from), normal);
        const float offset = tn_dot(side, from) + tn_max(0, -tn_dot(side, ahead));
        float heights[POLYGON_CORNERS];
        float highest = 0;
        for (uint32_t i = 0; i < count; i++) {
            heights[i] =
                side.x * corners[i][0] + side.y * corners[i][1] + side.z * corners[i][2] - offset;
            highest = tn_max(heights[i], highest);
        }
        if (highest > 0) {
            quad *clipped = spare;
            count = clip(corners, heights, count, clipped);
            spare = corners;
            corners = clipped;
        }
    }
    const float furthest = range->margin + SLAP * tn_max(0, -tn_dot(normal, range->motion));
    const quad inward = quad_from(tn_scale(normal, radius));
    patch_point points[POLYGON_CORNERS];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const quad point = corners[i] - inward;
        memcpy(&points[kept], &point, sizeof point);
        kept += point[3] <= furthest;
    }
    patch_take_points(patch, points, kept, range->slop, range->turn);
}

void collide_with_face(const convex_solid *a, const convex_solid *b, tn_vec3 direction,
                       const uint32_t vertices[2], tn_vec3 ahead, const contact_range *range,
                       contact_patch *patch)
{
    solid_feature reference, incident;
    solid_feature_toward(b, direction, vertices[1], &reference);
    solid_feature_toward(a, tn_negate(reference.normal), vertices[0], &incident);
    patch_begin(patch, reference.normal, 0);
    patch->on_face[0] = tn_dot(incident.normal, reference.normal) < -PARALLEL_FACES;
    patch->on_face[1] = true;
    patch_clip(patch, &incident, a->radius + b->radius, &reference, ahead, range);
    patch->gap = patch_nearest(patch);
}
