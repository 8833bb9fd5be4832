#include "pair.h"

#include "common/collision/shape_query.h"
#include "common/shape/bounds.h"

/* Coming nearer by less than this in a sweep is rounding, not an approach. */
static const float CREEP_SKINS = 0.001f;
static const float CONVERGED_SKINS = 0.01f;
/* A path that cuts a curved surface by less than this passes it. */
static const float GRAZE_SKINS = 0.5f;
static const float EDGE_DOUBT = 1;
static const float TRACE_DOUBT = 0.5f;

enum {
    MOST_ADVANCES = 24
};

static const impact MISS = {.fraction = 1};
static const impact INSIDE = {.fraction = 1, .inside = true};
static const tn_vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* Any two of boxes and spheres meet as a point meets a box with rounded edges: their Minkowski sum.
 */
typedef struct rounded_box {
    tn_vec3 core; /* half sizes */
    float radius;
} rounded_box;

static rounded_box sum_of(const body *a, const body *b)
{
    const tn_vec3 none = {0, 0, 0};
    const bool round_a = a->form == FORM_SPHERE;
    const bool round_b = b->form == FORM_SPHERE;
    return (rounded_box){tn_add(round_a ? none : a->half, round_b ? none : b->half),
                         (round_a ? a->half.x : 0) + (round_b ? b->half.x : 0)};
}

/* From the core's nearest point. */
static tn_vec3 way_out(tn_vec3 core, tn_vec3 point)
{
    return tn_sub(point, tn_vec_min(tn_vec_max(point, tn_negate(core)), core));
}

static impact sweep_sharp(tn_vec3 core, tn_vec3 from, tn_vec3 move, float skin)
{
    const float starts[3] = {from.x, from.y, from.z};
    const float paces[3] = {move.x, move.y, move.z};
    const float halves[3] = {core.x, core.y, core.z};
    float enter = -INFINITY;
    int face = -1;
    for (int axis = 0; axis < 3; axis++) {
        const float gap = fabsf(starts[axis]) - halves[axis];
        const float approach = starts[axis] < 0 ? paces[axis] : -paces[axis];
        if (gap < -skin) {
            continue;
        }
        if (approach <= tn_max(gap, CREEP_SKINS * skin)) {
            return MISS;
        }
        if (gap / approach >= enter) {
            enter = gap / approach;
            face = axis;
        }
    }
    if (face < 0) {
        return INSIDE;
    }
    impact hit = {.fraction = tn_max(enter, 0),
                  .normal = starts[face] < 0 ? tn_sub(tn_vec(0, 0, 0), AXES[face]) : AXES[face]};
    for (int axis = 0; axis < 3; axis++) {
        const float at = starts[axis] + paces[axis] * hit.fraction;
        if (axis != face && fabsf(at) > halves[axis] - skin) {
            if (at * paces[axis] > 0) {
                return MISS;
            }
            hit.doubt = EDGE_DOUBT;
        }
    }
    return hit;
}

/* Newton's method. The distance to a convex shape is convex along a line, so no step overshoots. */
static impact sweep_rounded(rounded_box sum, tn_vec3 from, tn_vec3 move, float skin)
{
    float fraction = 0;
    for (int advance = 0; advance < MOST_ADVANCES && fraction < 1; advance++) {
        const tn_vec3 out = way_out(sum.core, tn_add_scaled(from, move, fraction));
        const float distance = tn_length(out);
        const float gap = distance - sum.radius;
        if (advance == 0 && (gap < -skin || distance == 0)) {
            return INSIDE;
        }
        const tn_vec3 normal = tn_normalize(out);
        const float approach = -tn_dot(normal, move);
        if (approach <= CREEP_SKINS * skin) {
            break;
        }
        const float next = fraction + gap / approach;
        if (gap > CONVERGED_SKINS * skin && next > fraction) {
            fraction = next;
            continue;
        }
        /* Only the motion across an edge counts towards how deep the path would cut it. */
        const tn_vec3 across = {out.x != 0 ? move.x : 0, out.y != 0 ? move.y : 0,
                                out.z != 0 ? move.z : 0};
        const float cut = sum.radius * approach * approach / (2 * tn_dot(across, across)) - gap;
        if (next >= 1 || cut < tn_min(GRAZE_SKINS * skin, sum.radius / 4)) {
            break;
        }
        const bool on_face = (out.x != 0) + (out.y != 0) + (out.z != 0) == 1;
        return (impact){
            .fraction = tn_max(next, 0), .doubt = on_face ? 0 : EDGE_DOUBT, .normal = normal};
    }
    return MISS;
}

static overlap overlap_rounded(rounded_box sum, tn_vec3 at, float skin)
{
    const tn_vec3 out = way_out(sum.core, at);
    overlap found = {sum.radius - tn_length(out), tn_normalize(out), NULL};
    if (tn_dot(found.normal, found.normal) == 0) {
        /* Through the nearest face; of equals, up and down before the sides. */
        const tn_vec3 depths = tn_sub(sum.core, tn_vec_abs(at));
        const float least = tn_min(depths.x, tn_min(depths.y, depths.z));
        const tn_vec3 axis = AXES[least == depths.z ? 2 : least == depths.y];
        found.depth = sum.radius + least;
        found.normal = tn_dot(at, axis) < 0 ? tn_sub(tn_vec(0, 0, 0), axis) : axis;
    }
    return found.depth > skin ? found : (overlap){0};
}

/* What is neither a box nor a sphere is asked piece by piece: the level's worlds, or the body's
 * shapes. */
typedef struct piece {
    const tn_world *world; /* or NULL for the shape itself */
    const tn_shape *shape;
    tn_filter filter;
} piece;

static uint32_t piece_count(const body_world *world, const body *other)
{
    return other ? outline_of(world, other)->part_count : world->levels->count;
}

static piece piece_of(const body_world *world, const body *other, uint32_t index)
{
    if (!other) {
        return (piece){world->levels->items[index], NULL, {.contents = TN_CONTENTS_SOLID}};
    }
    const outline *whole = outline_of(world, other);
    const tn_shape *shape = &whole->parts[index].shape;
    return (piece){shape->kind == TN_SHAPE_GROUP ? shape->world : NULL,
                   shape,
                   {.contents = TN_CONTENTS_SOLID,
                    .group = shape->group,
                    .pose = tn_pose_multiply(whole->pose, shape->offset)}};
}

static tn_hull hull_of(const body_world *world, const body *mover)
{
    const tn_hull hull = {mover->form == FORM_SPHERE ? TN_HULL_SPHERE : TN_HULL_BOX,
                          {tn_negate(mover->half), mover->half}};
    return hull_less_skin(hull, world->skin);
}

static impact sweep_pieces(const body_world *world, const body *mover, const body *other,
                           tn_vec3 from, tn_vec3 move)
{
    impact first = MISS;
    for (uint32_t i = 0; i < piece_count(world, other); i++) {
        const piece asked = piece_of(world, other, i);
        const tn_trace_request request = {sizeof request, hull_of(world, mover), from,
                                          tn_add(from, move), asked.filter};
        tn_trace_hit hit;
        if (asked.world) {
            asked.world->trace(asked.world, &request, &hit);
        } else {
            hit = shape_trace(asked.shape, asked.filter.pose, &request, world->skin);
        }
        first.inside |= hit.flags & TN_TRACE_START_SOLID;
        const bool nudged = first.fraction == 1 && !tn_vec_equal(hit.position, request.end);
        if (!(hit.flags & TN_TRACE_ALL_SOLID) && (hit.fraction < first.fraction || nudged)) {
            first.fraction = hit.fraction;
            first.doubt = TRACE_DOUBT;
            first.normal = hit.normal;
            first.nudge = tn_sub(hit.position, tn_add_scaled(from, move, hit.fraction));
        }
    }
    return first;
}

static overlap overlap_pieces(const body_world *world, const body *mover, const body *other,
                              tn_vec3 at)
{
    overlap deepest = {0};
    for (uint32_t i = 0; i < piece_count(world, other); i++) {
        const piece asked = piece_of(world, other, i);
        const tn_contact_request request = {sizeof request, hull_of(world, mover), at, 0,
                                            asked.filter};
        tn_contact contact;
        const bool found =
            asked.world
                ? asked.world->contacts(asked.world, &request, &contact, 1) > 0
                : shape_contact(asked.shape, asked.filter.pose, &request, world->skin, &contact);
        if (found && contact.depth + world->skin > deepest.depth) {
            deepest = (overlap){contact.depth + world->skin, contact.normal, NULL};
        }
    }
    return deepest;
}

impact sweep_pair(const body_world *world, const body *mover, body *other, tn_vec3 from,
                  tn_vec3 move)
{
    impact hit;
    if (!other || other->form == FORM_OTHER) {
        hit = sweep_pieces(world, mover, other, from, move);
    } else {
        const rounded_box sum = sum_of(mover, other);
        const tn_vec3 apart = tn_sub(from, other->centre);
        hit = sum.radius > 0 ? sweep_rounded(sum, apart, move, world->skin)
                             : sweep_sharp(sum.core, apart, move, world->skin);
    }
    hit.other = other;
    return hit;
}

overlap overlap_pair(const body_world *world, const body *mover, body *other, tn_vec3 at)
{
    overlap found =
        !other || other->form == FORM_OTHER
            ? overlap_pieces(world, mover, other, at)
            : overlap_rounded(sum_of(mover, other), tn_sub(at, other->centre), world->skin);
    found.other = other;
    return found;
}
