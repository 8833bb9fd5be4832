/* The shared space is summed over a grid of lines, along each of which it is known exactly. That is
 * exact for boxes that are square to each other, and within about 1% of the overlap otherwise. */
#include "overlap.h"

#include "bounds.h"
#include "common/math/frame.h"

#define LINES 32u    /* along each side of the grid */
#define SLIVER 1e-5f /* of a shape's size: shapes that share less are only flush */
#define MOST_COVERS                                                                                \
    64u /* for one shape; a heap of more costs no more, and counts a little twice                  \
         */

/* Where a line is inside something. It is empty unless `from` is below `to`. */
typedef struct interval {
    float from, to;
} interval;

static interval common_part(interval a, interval b)
{
    return (interval){tn_max(a.from, b.from), tn_min(a.to, b.to)};
}

static interval behind(tn_plane plane, tn_vec3 start, tn_vec3 along)
{
    const float height = height_above(plane, start), climb = tn_dot(plane.normal, along);
    if (climb == 0) {
        return (interval){height <= 0 ? -INFINITY : INFINITY, INFINITY};
    }
    return climb > 0 ? (interval){-INFINITY, -height / climb}
                     : (interval){-height / climb, INFINITY};
}

static interval in_slab(tn_vec3 axis, float half, tn_vec3 start, tn_vec3 along)
{
    return common_part(behind((tn_plane){axis, half}, start, along),
                       behind((tn_plane){tn_negate(axis), half}, start, along));
}

static interval within(float radius, tn_vec3 start, tn_vec3 along)
{
    const float pace = length_squared(along);
    const float nearest = pace > 1e-12f ? -tn_dot(start, along) / pace : 0;
    const float room = radius * radius - length_squared(tn_add_scaled(start, along, nearest));
    const float half = room < 0 ? -INFINITY : pace > 1e-12f ? sqrtf(room / pace) : INFINITY;
    return (interval){nearest - half, nearest + half};
}

static interval in_shape(const tn_shape *shape, tn_vec3 start, tn_vec3 along)
{
    const tn_vec3 half = shape->half;
    interval inside = {-INFINITY, INFINITY};
    if (shape->kind == TN_SHAPE_CONVEX) {
        for (uint32_t i = 0; i < shape->convex->face_count; i++) {
            inside = common_part(inside, behind(shape->convex->planes[i], start, along));
        }
        return inside;
    }
    inside = in_slab(tn_vec(0, 0, 1), half.z, start, along);
    if (shape->kind == TN_SHAPE_BOX) {
        return common_part(inside, common_part(in_slab(tn_vec(1, 0, 0), half.x, start, along),
                                               in_slab(tn_vec(0, 1, 0), half.y, start, along)));
    }
    inside = common_part(
        inside, within(shape->radius, tn_vec(start.x, start.y, 0), tn_vec(along.x, along.y, 0)));
    for (int end = -1; end <= 1 && shape->kind != TN_SHAPE_CYLINDER; end += 2) {
        const interval ball =
            within(shape->radius, tn_sub(start, tn_vec(0, 0, (float)end * half.z)), along);
        inside = !(ball.from < ball.to) ? inside
                 : inside.from < inside.to
                     ? (interval){tn_min(inside.from, ball.from), tn_max(inside.to, ball.to)}
                     : ball;
    }
    return inside;
}

/* An earlier shape, in the frame of the one that it covers. */
typedef struct cover {
    const tn_shape *shape;
    frame placed;
    tn_bounds shared;
} cover;

typedef struct cover_search {
    const tn_shape *shapes;
    uint32_t index;
    tn_bounds own;
    cover covers[MOST_COVERS];
    uint32_t count;
} cover_search;

static bool has_inside(const tn_shape *shape)
{
    return shape->kind != TN_SHAPE_MESH && shape->kind != TN_SHAPE_GROUP;
}

static bool note_cover(void *context, uint32_t earlier)
{
    cover_search *search = context;
    const tn_shape *other = &search->shapes[earlier];
    if (earlier >= search->index || !has_inside(other)) {
        return true;
    }
    const tn_pose own = search->shapes[search->index].offset;
    const tn_pose seen = {tn_pose_unapply(own, other->offset.position),
                          tn_quat_multiply(tn_quat_invert(own.rotation), other->offset.rotation)};
    const tn_bounds bounds = shape_bounds(other, seen);
    const tn_bounds shared = {tn_vec_max(bounds.min, search->own.min),
                              tn_vec_min(bounds.max, search->own.max)};
    const tn_vec3 half = tn_bounds_half(shared);
    if (tn_min(half.x, tn_min(half.y, half.z)) > SLIVER * tn_length(tn_bounds_half(search->own))) {
        search->covers[search->count++] = (cover){other, frame_of(seen), shared};
    }
    return search->count < MOST_COVERS;
}

static interval in_cover(const cover *other, tn_vec3 start)
{
    return in_shape(other->shape, frame_unapply(&other->placed, start),
                    matrix_unapply(&other->placed.axes, tn_vec(0, 0, 1)));
}

/* An upright box of those full sizes. */
static void add_column(moments *sum, tn_vec3 middle, tn_vec3 size)
{
    const double at[] = {middle.x, middle.y, middle.z}, sides[] = {size.x, size.y, size.z};
    const double volume = sides[0] * sides[1] * sides[2];
    sum->volume += volume;
    for (uint32_t i = 0; i < 3; i++) {
        sum->first[i] += volume * at[i];
        sum->second[i][i] += volume * sides[i] * sides[i] / 12;
        for (uint32_t j = 0; j < 3; j++) {
            sum->second[i][j] += volume * at[i] * at[j];
        }
    }
}

/* Adds what a line has inside the shape and one cover, but in none of the covers before that. */
static void add_line(const cover_search *search, uint32_t which, tn_vec3 start, tn_vec3 cell,
                     moments *sum)
{
    interval left = common_part(in_shape(&search->shapes[search->index], start, tn_vec(0, 0, 1)),
                                in_cover(&search->covers[which], start));
    interval taken[MOST_COVERS];
    for (uint32_t i = 0; i < which && left.from < left.to; i++) {
        taken[i] = in_cover(&search->covers[i], start);
    }
    while (left.from < left.to) {
        interval next = {left.to, left.to};
        for (uint32_t i = 0; i < which; i++) {
            const interval part = common_part(taken[i], left);
            next = part.from < part.to && part.from < next.from ? part : next;
        }
        add_column(sum, tn_vec(start.x, start.y, (left.from + next.from) / 2),
                   tn_vec(cell.x, cell.y, next.from - left.from));
        left.from = next.to;
    }
}

moments overlap_moments(const tn_shape *shapes, const tn_bounds *bounds, uint32_t index,
                        const tree *shape_tree)
{
    moments covered = {0};
    if (index == 0 || !has_inside(&shapes[index])) {
        return covered;
    }
    cover_search search;
    search.shapes = shapes;
    search.index = index;
    search.own = shape_bounds(&shapes[index], tn_pose_at(tn_vec(0, 0, 0)));
    search.count = 0;
    if (shape_tree) {
        tree_overlap(shape_tree, bounds[index], note_cover, &search);
    }
    for (uint32_t i = 0; !shape_tree && i < index && note_cover(&search, i);) {
        i++;
    }
    for (uint32_t which = 0; which < search.count; which++) {
        const tn_bounds shared = search.covers[which].shared;
        const tn_vec3 cell = tn_scale(tn_sub(shared.max, shared.min), 1.0f / LINES);
        for (uint32_t i = 0; i < LINES * LINES; i++) {
            const uint32_t row = i / LINES;
            const tn_vec3 start = {shared.min.x + cell.x * ((float)(i % LINES) + 0.5f),
                                   shared.min.y + cell.y * ((float)row + 0.5f), 0};
            add_line(&search, which, start, cell, &covered);
        }
    }
    return covered;
}
