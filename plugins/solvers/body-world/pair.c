#include "pair.h"

#include "common/collision/shape_query.h"
#include "common/shape/bounds.h"
#include "far.h"

/* Coming nearer by less than this in a sweep is rounding, not an approach. */
static const float CREEP_SKINS = 0.001f;
static const float CONVERGED_SKINS = 0.01f;
/* A path that cuts a curved surface by less than this passes it. */
static const float GRAZE_SKINS = 0.5f;
static const float EDGE_DOUBT = 1;
static const float TRACE_DOUBT = 0.5f;
/* Far out, a trace of the level is this many times as long as its rounding. */
static const float LEAST_TRACE_BLURS = 64;
/* A one-way body holds what meets it within 60 degrees of its own up, */
static const float FROM_ABOVE_COSINE = 0.5f;
/* and what has been put into its top by less than this share of its own half height. */
static const float SUNKEN_SHARE = 0.25f;

enum {
    MOST_ADVANCES = 24,
    MOST_RETRACES = 3,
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

/* Where a mover is for the queries of one obstacle's pieces. */
typedef struct viewpoint {
    tn_vec3 origin; /* of the frame in which they are asked */
    tn_vec3 centre;
    tn_hull hull;
} viewpoint;

/* Far out, a body's shapes are asked in the mover's frame. The level cannot be, so there the hull
 * takes the remainder. */
static viewpoint viewpoint_of(const body_world *world, const body *mover, const body *other,
                              tn_vec3 shift)
{
    const tn_vec3 none = {0, 0, 0};
    tn_hull hull = {mover->form == FORM_SPHERE ? TN_HULL_SPHERE : TN_HULL_BOX,
                    {tn_negate(mover->half), mover->half}};
    hull = hull_less_skin(hull, world->skin);
    if (!is_far(world, mover)) {
        return (viewpoint){none, tn_add(mover->centre, shift), hull};
    }
    const tn_vec3 rest = tn_add(outline_of(world, mover)->remainder, shift);
    if (other) {
        return (viewpoint){mover->centre, rest, hull};
    }
    hull.bounds = tn_bounds_shift(hull.bounds, rest);
    return (viewpoint){none, mover->centre, hull};
}

static piece piece_of(const body_world *world, const body *other, uint32_t index, tn_vec3 origin)
{
    if (!other) {
        return (piece){world->levels->items[index].world, NULL, {.contents = TN_CONTENTS_SOLID}};
    }
    const placement *place = placement_of(world, other);
    const tn_shape *shape = &outline_of(world, other)->parts[index].shape;
    const tn_pose pose = {tn_sub(place->pose.position, origin), place->pose.rotation};
    return (piece){shape->kind == TN_SHAPE_GROUP ? shape->world : NULL,
                   shape,
                   {.contents = TN_CONTENTS_SOLID,
                    .group = shape->group,
                    .pose = tn_pose_multiply(pose, shape->offset)}};
}

static impact sweep_pieces(const body_world *world, const body *mover, const body *other,
                           tn_vec3 shift, tn_vec3 move)
{
    const viewpoint seen = viewpoint_of(world, mover, other, shift);
    impact first = MISS;
    for (uint32_t i = 0; i < piece_count(world, other); i++) {
        const piece asked = piece_of(world, other, i, seen.origin);
        const tn_trace_request request = {sizeof request, seen.hull, seen.centre,
                                          tn_add(seen.centre, move), asked.filter};
        tn_trace_hit hit;
        if (!other) {
            placed_trace(&world->levels->items[i], &request, &hit);
        } else if (asked.world) {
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
            first.nudge = tn_sub(hit.position, tn_add_scaled(seen.centre, move, hit.fraction));
            first.piece = i;
            first.material = asked.world ? hit.material : NULL;
        }
    }
    return first;
}

/* The trace's end is rounded, so it is drawn out until that hardly turns it. Where it stops is
 * rounded too, so only its fraction counts. */
static impact sweep_far_level(const body_world *world, const body *mover, tn_vec3 shift,
                              tn_vec3 move)
{
    const float length = tn_length(move);
    const float stretch =
        length > 0 ? tn_max(LEAST_TRACE_BLURS * blur_of(world, mover) / length, 1) : 1;
    tn_vec3 drawn_out = tn_scale(move, stretch);
    impact hit = sweep_pieces(world, mover, NULL, shift, drawn_out);
    /* A slanted surface that the move only runs along is met through that rounding, and hides what
     * lies ahead. So the end is taken clear of it. */
    for (int i = 0; i < MOST_RETRACES && hit.fraction < 1 &&
                    tn_dot(move, hit.normal) >= -CREEP_SKINS * world->skin;
         i++) {
        drawn_out = tn_add_scaled(drawn_out, hit.normal, blur_of(world, mover) / 4);
        hit = sweep_pieces(world, mover, NULL, shift, drawn_out);
    }
    const tn_vec3 traced = tn_sub(tn_add(mover->centre, drawn_out), mover->centre);
    const float approach = tn_dot(move, hit.normal);
    const float room = hit.fraction * tn_dot(traced, hit.normal);
    hit.fraction = hit.fraction < 1 && approach < room ? room / approach : 1;
    hit.nudge = tn_vec(0, 0, 0);
    return hit.fraction < 1 ? hit : hit.inside ? INSIDE : MISS;
}

static overlap overlap_pieces(const body_world *world, const body *mover, const body *other,
                              tn_vec3 shift)
{
    const viewpoint seen = viewpoint_of(world, mover, other, shift);
    overlap deepest = {0};
    for (uint32_t i = 0; i < piece_count(world, other); i++) {
        const piece asked = piece_of(world, other, i, seen.origin);
        const tn_contact_request request = {sizeof request, seen.hull, seen.centre, 0,
                                            asked.filter};
        tn_contact contact;
        const bool found =
            !other ? placed_contacts(&world->levels->items[i], &request, &contact, 1) > 0
            : asked.world
                ? asked.world->contacts(asked.world, &request, &contact, 1) > 0
                : shape_contact(asked.shape, asked.filter.pose, &request, world->skin, &contact);
        if (found && contact.depth + world->skin > deepest.depth) {
            deepest = (overlap){contact.depth + world->skin, contact.normal, NULL};
        }
    }
    return deepest;
}

static bool is_from_above(const body_world *world, const body *platform, tn_vec3 normal)
{
    const tn_vec3 up = tn_rotate(placement_of(world, platform)->pose.rotation, AXES[2]);
    return tn_dot(normal, up) > FROM_ABOVE_COSINE;
}

impact sweep_pair(const body_world *world, const body *mover, body *other, tn_vec3 shift,
                  tn_vec3 move)
{
    if (!other) {
        return is_far(world, mover) ? sweep_far_level(world, mover, shift, move)
                                    : sweep_pieces(world, mover, NULL, shift, move);
    }
    impact hit;
    if (other->form == FORM_OTHER) {
        hit = sweep_pieces(world, mover, other, shift, move);
    } else {
        const rounded_box sum = sum_of(mover, other);
        const tn_vec3 apart = way_from(world, other, mover, shift);
        hit = sum.radius > 0 ? sweep_rounded(sum, apart, move, world->skin)
                             : sweep_sharp(sum.core, apart, move, world->skin);
    }
    if (other->one_way && !is_from_above(world, other, hit.normal)) {
        hit = MISS;
    }
    hit.other = other;
    return hit;
}

overlap overlap_pair(const body_world *world, const body *mover, body *other, tn_vec3 shift)
{
    overlap found = !other || other->form == FORM_OTHER
                        ? overlap_pieces(world, mover, other, shift)
                        : overlap_rounded(sum_of(mover, other),
                                          way_from(world, other, mover, shift), world->skin);
    if (other && other->one_way &&
        !(is_from_above(world, other, found.normal) && found.depth < SUNKEN_SHARE * mover->half.z &&
          tn_dot(mover->velocity, found.normal) <= 0)) {
        found = (overlap){0};
    }
    found.other = other;
    return found;
}
