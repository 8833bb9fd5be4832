/* For authors of movers: finding what a character stands on.
 *
 * One sweep downward usually tells. When it meets something steep, the character may still be
 * standing: at the foot of that slope, on the edge of a stair or in a gully. */
#ifndef TENON_GROUND_H
#define TENON_GROUND_H

#include "slide.h"

/* How far sideways a hull may slip down something steep to the ground at its foot. */
#define TN_SLIP_INCHES 2.0f

/* How far past an edge, and from how far above it, a ray looks for the tread. */
#define TN_TREAD_INCHES 0.25f

/* In rising order of support. */
#define TN_GROUND_NONE 0u
#define TN_GROUND_STEEP 1u /* only something to slide down */
#define TN_GROUND_GULLY 2u /* steep sides, whose crease is level enough to walk along */
#define TN_GROUND_FOOT 3u  /* a floor, after slipping down something steep */
#define TN_GROUND_FLOOR 4u

typedef struct tn_ground {
    uint32_t kind;
    float height; /* of the contact above the feet: a round hull touches slopes and edges higher */
    tn_id object;
    tn_vec3 position; /* of the feet, when they rest on it */
    tn_vec3 normal;
    tn_vec3 velocity; /* of the surface */
} tn_ground;

static inline int tn_ground_holds(const tn_ground *ground)
{
    return ground->kind >= TN_GROUND_GULLY;
}

static inline tn_ground tn_no_ground(tn_vec3 position)
{
    const tn_ground ground = {TN_GROUND_NONE, 0, TN_ID_NONE, position, {0, 0, 0}, {0, 0, 0}};
    return ground;
}

/* Zero for a box. */
static inline float tn_hull_rounding(tn_hull hull)
{
    return hull.kind == TN_HULL_BOX ? 0 : tn_bounds_half(hull.bounds).x;
}

static inline tn_ground tn_ground_at(const tn_walker *walker, const tn_trace_hit *hit,
                                     uint32_t kind)
{
    const float height = tn_hull_rounding(walker->hull) * (1 - hit->normal.z);
    const tn_ground ground = {kind, height, hit->object, hit->position, hit->normal, hit->velocity};
    return ground;
}

/* The normal of the floor that a ray meets within `depth` below a point, or zero. */
static inline tn_vec3 tn_floor_below(const tn_walker *walker, tn_vec3 point, float depth)
{
    const tn_trace_hit hit = tn_world_trace(walker->world, tn_hull_ray(), point,
                                            tn_sub(point, tn_vec(0, 0, depth)), walker->contents);
    return hit.flags == 0 && hit.normal.z >= walker->standable ? hit.normal : tn_vec(0, 0, 0);
}

/* A round hull meets the edge of a stair at a steep angle. It is a stair, and holds, when there is
 * a tread just past the contact and a floor within a step below the feet. */
static inline int tn_rest_on_stair(const tn_walker *walker, tn_ground *ground)
{
    const float radius = tn_hull_rounding(walker->hull);
    if (radius == 0) {
        return 0;
    }
    const float margin = TN_TREAD_INCHES * walker->inch;
    const tn_vec3 feet = tn_add(ground->position, tn_vec(0, 0, walker->hull.bounds.min.z));
    const tn_vec3 outward = tn_horizontal(ground->normal);
    tn_vec3 past = tn_add_scaled(feet, outward, -radius);
    past = tn_add_scaled(past, tn_normalize(outward), -margin);
    past.z += ground->height + 2 * margin;

    const tn_vec3 tread = tn_floor_below(walker, past, 4 * margin);
    if (tread.z == 0 || tn_floor_below(walker, feet, walker->step_size + margin).z == 0) {
        return 0;
    }
    ground->kind = TN_GROUND_FLOOR;
    ground->normal = tread;
    return 1;
}

/* Lets the hull slip from steep ground by at most `depth`, to see whether anything stops it. */
static inline void tn_slip_down(const tn_walker *walker, tn_ground *ground, float depth)
{
    const float sideways = TN_SLIP_INCHES * walker->inch;
    const float drop = depth * ground->normal.z > sideways ? sideways / ground->normal.z : depth;
    const tn_vec3 falling = tn_vec(0, 0, -drop);
    tn_travel slip = tn_travel_from(ground->position, falling);
    tn_slide(walker, &slip, 1);

    const tn_vec3 support = tn_sub(slip.velocity, falling);
    if (slip.flags & TN_TRAVEL_FLOOR) {
        *ground = tn_ground_at(walker, &slip.floor, TN_GROUND_FOOT);
    } else if (slip.bump_count > 1 && tn_length(support) >= walker->standable * drop) {
        ground->kind = TN_GROUND_GULLY;
        ground->position = slip.last_contact;
        ground->normal = tn_normalize(support);
    }
}

/* What lies within `depth` below. With nothing there, the position is that far down. */
static inline tn_ground tn_find_ground(const tn_walker *walker, tn_vec3 position, float depth)
{
    const tn_trace_hit hit = tn_sweep(walker, position, tn_vec(0, 0, -depth));
    if (hit.fraction == 1 || (hit.flags & TN_TRACE_ALL_SOLID)) {
        return tn_no_ground(hit.position);
    }
    if (hit.normal.z >= walker->standable) {
        return tn_ground_at(walker, &hit, TN_GROUND_FLOOR);
    }
    tn_ground ground = tn_ground_at(walker, &hit, TN_GROUND_STEEP);
    if (!tn_rest_on_stair(walker, &ground)) {
        const float left = depth - depth * hit.fraction;
        tn_slip_down(walker, &ground, tn_max(left, TN_TREAD_INCHES * walker->inch));
    }
    return ground;
}

static inline void tn_leave_ground(tn_mover_state *state)
{
    state->ground = TN_ID_NONE;
    state->ground_normal = tn_vec(0, 0, 0);
}

/* Puts the feet on the ground if it holds, and otherwise leaves the character in the air. */
static inline void tn_stand_on(const tn_ground *ground, tn_mover_state *state)
{
    if (tn_ground_holds(ground)) {
        state->position = ground->position;
        state->ground = ground->object;
        state->ground_normal = ground->normal;
    } else {
        tn_leave_ground(state);
    }
}

#endif
