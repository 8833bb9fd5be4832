/* For authors of movers: moving a hull through a world, sliding along whatever it meets.
 * ground.h and step.h build walking on top of it. The loop of sweeping and clipping is Quake's.
 *
 * These helpers are compiled into the mover and never cross the ABI. */
#ifndef TENON_SLIDE_H
#define TENON_SLIDE_H

#include "mover.h"

#define TN_MOST_SWEEPS 8u

/* A velocity that enters a plane by less than this share of its speed runs along it. */
#define TN_GRAZE 1e-5f

/* How far a sweep is aimed off a surface that only rounding made it hit. */
#define TN_LIFT_INCHES (TN_SKIN_INCHES / 8)

/* A character, as collision sees it. */
typedef struct tn_walker {
    const tn_world *world;
    tn_hull hull;
    uint32_t contents; /* what stops it */
    float inch;        /* tn_host.inch */
    float standable;   /* the least z of a floor's normal; above 0 */
    float step_size;
} tn_walker;

#define TN_TRAVEL_FLOOR 1u /* it met something standable */
#define TN_TRAVEL_WALL 2u  /* it met something else, a ceiling included */

/* A move under way, and what it has met. */
typedef struct tn_travel {
    tn_vec3 position;
    tn_vec3 velocity;
    tn_vec3 last_contact; /* the position at which it last met something */
    uint32_t flags;
    uint32_t bump_count;
    tn_trace_hit floor; /* the first, with TN_TRAVEL_FLOOR */
    tn_bump bumps[TN_MOST_BUMPS];
} tn_travel;

static inline tn_travel tn_travel_from(tn_vec3 position, tn_vec3 velocity)
{
    tn_travel travel;
    travel.position = travel.last_contact = position;
    travel.velocity = velocity;
    travel.flags = travel.bump_count = 0; /* the bumps themselves are too many to clear each time */
    travel.floor = tn_trace_miss(position);
    return travel;
}

static inline tn_trace_hit tn_sweep(const tn_walker *walker, tn_vec3 start, tn_vec3 offset)
{
    return tn_world_trace(walker->world, walker->hull, start, tn_add(start, offset),
                          walker->contents);
}

static inline tn_vec3 tn_horizontal(tn_vec3 v)
{
    return tn_vec(v.x, v.y, 0);
}

/* The part of a velocity that lies in a plane. */
static inline tn_vec3 tn_clip(tn_vec3 velocity, tn_vec3 normal)
{
    return tn_add_scaled(velocity, normal, -tn_dot(velocity, normal));
}

static inline int tn_enters_any(tn_vec3 velocity, const tn_vec3 *normals, uint32_t count,
                                float slack)
{
    for (uint32_t i = 0; i < count; i++) {
        if (tn_dot(velocity, normals[i]) < -slack) {
            return 1;
        }
    }
    return 0;
}

/* The nearest velocity that enters none of the planes: along one of them, along the crease of two,
 * or zero. Being the nearest, it never gains speed, and planes that almost agree cost almost
 * nothing, whatever their number and order. */
static inline tn_vec3 tn_clip_to_planes(tn_vec3 velocity, const tn_vec3 *normals, uint32_t count)
{
    const float slack = TN_GRAZE * tn_length(velocity);
    if (!tn_enters_any(velocity, normals, count, 0)) {
        return velocity;
    }
    for (uint32_t i = 0; i < count; i++) {
        const tn_vec3 along = tn_clip(velocity, normals[i]);
        if (tn_dot(velocity, normals[i]) < 0 && !tn_enters_any(along, normals, count, slack)) {
            return tn_length(along) > slack ? along : tn_vec(0, 0, 0);
        }
    }
    tn_vec3 best = tn_vec(0, 0, 0);
    float best_speed = slack;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const tn_vec3 crease = tn_normalize(tn_cross(normals[i], normals[j]));
            const float speed = tn_dot(velocity, crease);
            const tn_vec3 along = tn_scale(crease, speed);
            if (fabsf(speed) > best_speed && !tn_enters_any(along, normals, count, slack)) {
                best = along;
                best_speed = fabsf(speed);
            }
        }
    }
    return best;
}

/* The same for feet on a floor. The velocity is clipped as seen from above, against the lines where
 * the walls meet the floor, and then rises or falls with the floor. So a ramp takes no speed, and
 * a leaning wall neither lifts the feet nor presses them down. */
static inline tn_vec3 tn_clip_on_floor(tn_vec3 velocity, tn_vec3 floor, const tn_vec3 *walls,
                                       uint32_t count)
{
    tn_vec3 along = tn_horizontal(velocity);
    if (count > 0) {
        tn_vec3 lines[TN_MOST_SWEEPS];
        for (uint32_t i = 0; i < count; i++) {
            const tn_vec3 across = tn_add_scaled(walls[i], floor, -walls[i].z / floor.z);
            lines[i] = tn_normalize(tn_horizontal(across));
        }
        along = tn_clip_to_planes(along, lines, count);
    }
    along.z = (0 - tn_dot(along, floor)) / floor.z;
    return along;
}

/* Adds to a list of TN_MOST_BUMPS, unless it has that object and direction already. */
static inline void tn_bump_add(tn_bump *bumps, uint32_t *count, tn_bump bump)
{
    const float same_direction = 0.999f;
    for (uint32_t i = 0; i < *count; i++) {
        if (bumps[i].object == bump.object &&
            tn_dot(bumps[i].normal, bump.normal) > same_direction) {
            return;
        }
    }
    if (*count < TN_MOST_BUMPS) {
        bumps[(*count)++] = bump;
    }
}

static inline void tn_travel_meet(const tn_walker *walker, tn_travel *travel,
                                  const tn_trace_hit *hit)
{
    const tn_bump bump = {hit->object, hit->normal,
                          tn_max(-tn_dot(travel->velocity, hit->normal), 0)};
    tn_bump_add(travel->bumps, &travel->bump_count, bump);
    travel->last_contact = hit->position;
    if (hit->normal.z < walker->standable) {
        travel->flags |= TN_TRAVEL_WALL;
    } else if (!(travel->flags & TN_TRAVEL_FLOOR)) {
        travel->flags |= TN_TRAVEL_FLOOR;
        travel->floor = *hit;
    }
}

/* Moves for `dt`. With the normal of a floor it follows that floor and those that it meets, as
 * tn_clip_on_floor says; with a zero normal it flies. */
static inline void tn_slide_on(const tn_walker *walker, tn_travel *travel, tn_vec3 floor, float dt)
{
    const tn_vec3 none = tn_vec(0, 0, 0);
    const int on_foot = floor.z > 0;
    const tn_vec3 start = travel->position;
    const tn_vec3 intended = on_foot ? tn_horizontal(travel->velocity) : travel->velocity;
    tn_vec3 arriving = intended; /* the velocity with which it came to where it is */
    tn_vec3 touching[TN_MOST_SWEEPS];
    uint32_t count = 0;
    tn_vec3 lift = none;

    travel->velocity = on_foot ? tn_clip_on_floor(intended, floor, NULL, 0) : intended;
    for (uint32_t sweep = 0; sweep < TN_MOST_SWEEPS; sweep++) {
        /* A corner that would turn it back stops it, or it would shuttle between the sides. */
        if (tn_dot(travel->velocity, intended) <= 0) {
            travel->velocity = none;
            return;
        }
        const tn_vec3 from = travel->position;
        const tn_trace_hit hit = tn_sweep(walker, from, tn_add_scaled(lift, travel->velocity, dt));
        if (hit.flags & TN_TRACE_ALL_SOLID) {
            break;
        }
        travel->position = hit.position;
        if (hit.fraction == 1) {
            return;
        }
        dt -= dt * hit.fraction;
        tn_travel_meet(walker, travel, &hit);

        if (tn_length(tn_sub(hit.position, from)) > TN_SKIN_INCHES * walker->inch) {
            arriving = travel->velocity;
            count = 0;
            lift = none;
        }
        /* Clipping cannot cure a hit on a surface that it already runs along. Aiming the sweep off
         * the surface does, and leaves the velocity alone. */
        if (tn_dot(travel->velocity, hit.normal) >= -TN_GRAZE * tn_length(arriving)) {
            lift = tn_add_scaled(lift, hit.normal, TN_LIFT_INCHES * walker->inch);
        }
        if (on_foot && hit.normal.z >= walker->standable) {
            floor = hit.normal;
        } else {
            touching[count++] = hit.normal;
        }
        travel->velocity = on_foot ? tn_clip_on_floor(arriving, floor, touching, count)
                                   : tn_clip_to_planes(arriving, touching, count);
    }
    if (tn_vec_equal(travel->position, start)) {
        travel->velocity = none;
    }
}

/* Flies for `dt`, losing the part of the velocity that enters what it meets. */
static inline void tn_slide(const tn_walker *walker, tn_travel *travel, float dt)
{
    tn_slide_on(walker, travel, tn_vec(0, 0, 0), dt);
}

/* Gives the character the end of a travel, and reports what it met. */
static inline void tn_travel_commit(const tn_travel *travel, tn_mover_state *state,
                                    tn_move_result *result)
{
    state->position = travel->position;
    state->velocity = travel->velocity;
    for (uint32_t i = 0; i < travel->bump_count; i++) {
        tn_bump_add(result->bumps, &result->bump_count, travel->bumps[i]);
    }
    if (travel->flags & TN_TRAVEL_WALL) {
        result->flags |= TN_MOVE_HIT_WALL;
    }
}

#endif
