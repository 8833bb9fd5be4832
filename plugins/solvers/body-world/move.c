#include "move.h"

#include "common/math/planes.h"
#include "far.h"
#include "neighbours.h"
#include "response.h"
#include "sweep.h"
#include "touches.h"

enum {
    MOST_SHIFT_SWEEPS = 4,
    MOST_SLIDE_SWEEPS = 16,
    MOST_OVERLAPS = 4,
    MOST_SHOVES = 4,
};

static const float LEAST_SHOVE_SKINS = 0.1f;

/* Goes as far as the impact. The planes that it leaned on are left behind once it gets anywhere. */
static inline void advance(body_world *world, body *mover, tn_vec3 move, const impact *hit,
                           plane_set *planes)
{
    const tn_vec3 way = tn_scale(move, hit->fraction);
    move_centre(world, mover, way);
    mover->unsettled |= hit->inside;
    if (tn_dot(way, way) > world->skin * world->skin) {
        planes->count = 0;
    }
    if (tn_dot(hit->nudge, hit->nudge) > 0) {
        move_centre(world, mover, unlocked(mover, hit->nudge));
        claim(world, mover, bounds_of(mover));
    }
}

/* Changes the place and not the velocity, and returns by how much. */
static tn_vec3 shift(body_world *world, body *mover, tn_vec3 wanted, enum sight sight)
{
    tn_vec3 done = {0, 0, 0};
    plane_set planes = {0};
    wanted = unlocked(mover, wanted);
    for (int i = 0; i < MOST_SHIFT_SWEEPS; i++) {
        const tn_vec3 move = planes_allow(&planes, wanted);
        const impact hit = sweep(world, mover, move, sight);
        advance(world, mover, move, &hit, &planes);
        done = tn_add_scaled(done, move, hit.fraction);
        if (hit.fraction == 1) {
            break;
        }
        if (sight == SEES_STILL) {
            const float speed = tn_max(-tn_dot(wanted, hit.normal) / world->dt, 0);
            (void)strike(world, mover, hit.other, hit.normal,
                         (blow){speed, speed / mover->inverse_mass});
        }
        planes_add(&planes, felt_normal(mover, hit.normal));
        wanted = tn_scale(wanted, 1 - hit.fraction);
    }
    return done;
}

void carry(body_world *world, body *rider)
{
    const body *carrier = find_body(world, rider->carrier);
    if (!carrier) {
        rider->lift = 0;
        return;
    }
    if (carrier->travels) {
        rider->carried = shift(world, rider, travel_at(world, carrier, rider->centre), SEES_STILL);
    }
    /* The rider stops and starts with its lift, and so is never thrown off it. */
    const float lift = tn_dot(rider->carried, world->up) / world->dt;
    rider->velocity =
        tn_add_scaled(rider->velocity, unlocked(rider, world->up), lift - rider->lift);
    rider->lift = lift;
}

bool fly(body_world *world, body *mover)
{
    const tn_vec3 move = tn_scale(tn_sub(mover->velocity, mover->spent), world->dt);
    if (mover->grounded || !way_is_empty(world, mover, move)) {
        return false;
    }
    move_centre(world, mover, move);
    mover->unsettled = false;
    mover->time_left = 0;
    return true;
}

/* Returns how far it went in that direction. */
static float push_out(body_world *world, body *mover, tn_vec3 direction, float distance)
{
    return tn_dot(shift(world, mover, tn_scale(direction, distance), SEES_UNYIELDING), direction);
}

void get_free(body_world *world, body *mover)
{
    const neighbourhood *near = neighbourhood_of(world, mover);
    if (!mover->unsettled && near->count == 0) {
        return;
    }
    for (int i = 0; i < MOST_OVERLAPS; i++) {
        const overlap found = deepest_overlap(world, mover);
        if (found.depth == 0) {
            mover->unsettled = false;
            return;
        }
        body *other = found.other;
        float depth = found.depth;
        if (is_dynamic(other)) {
            /* What a wall keeps one from doing, the other does. */
            const float share = mover->inverse_mass / (mover->inverse_mass + other->inverse_mass);
            depth -= push_out(world, mover, found.normal, depth * share);
            depth -= push_out(world, other, tn_negate(found.normal), depth);
        }
        (void)push_out(world, mover, found.normal, depth);
        if (closing_speed(world, mover, other, found.normal) > 0) {
            collide(world, mover, other, found.normal);
        }
    }
}

/* An obstacle that has had its turn is met at its end, later than if both had moved at once. This
 * is the share of the step that would then have been left. */
static float time_since_meeting(const body_world *world, const body *mover, const impact *hit)
{
    const float pace = -tn_dot(tn_sub(mover->velocity, mover->spent), hit->normal);
    const float closing = closing_speed(world, mover, hit->other, hit->normal);
    return closing > 0 ? tn_clamp(mover->time_left * pace / closing, 0, 1) : 0;
}

/* A body that is hit after its turn owes the rest of the step at the speed that it has gained, or
 * its pusher would be held up. Returns whether it is to move again. */
static bool owes_a_move(const body_world *world, body *other, tn_vec3 before, float time_left)
{
    const float distance = tn_length(tn_sub(other->velocity, before)) * world->dt * time_left;
    if (other->progress != MOVED || other->shoves == MOST_SHOVES ||
        distance < LEAST_SHOVE_SKINS * world->skin) {
        return false;
    }
    other->shoves++;
    other->spent = before;
    other->time_left = time_left;
    return true;
}

/* When an obstacle stops a motion that is already spent, such as a lift's, that is no recoil. */
static void write_off_spent(body *mover, tn_vec3 surface_velocity, tn_vec3 normal)
{
    const float stopped =
        tn_min(tn_dot(surface_velocity, normal), 0) - tn_dot(mover->spent, normal);
    mover->spent = tn_add_scaled(mover->spent, unlocked(mover, normal), tn_max(stopped, 0));
}

/* The walls that a body has run along in one step, and its velocity before them. */
typedef struct corner {
    plane_set walls;
    tn_vec3 entry;
} corner;

/* Walls that are met without a bounce act together. One after another, each would turn the body
 * back along itself, and it would rattle in a blunt corner. */
static void settle_in_corner(const body_world *world, corner *met, body *mover, const impact *hit)
{
    const bool is_wall = !hit->other || !(is_dynamic(hit->other) || hit->other->travels);
    const bool bounced =
        tn_dot(mover->velocity, hit->normal) * world->dt > LEAST_SHOVE_SKINS * world->skin;
    if (!is_wall || bounced) {
        met->walls.count = 0;
        met->entry = mover->velocity;
        return;
    }
    planes_add(&met->walls, felt_normal(mover, hit->normal));
    if (met->walls.count > 1) {
        mover->velocity = planes_allow(&met->walls, met->entry);
    }
}

body *slide(body_world *world, body *mover)
{
    plane_set planes;
    corner met;
    planes.count = met.walls.count = 0;
    met.entry = mover->velocity;
    for (int i = 0; i < MOST_SLIDE_SWEEPS; i++) {
        tn_vec3 move =
            tn_scale(tn_sub(mover->velocity, mover->spent), world->dt * mover->time_left);
        move = planes.count ? planes_allow(&planes, move) : move;

        const impact hit = sweep(world, mover, move, SEES_ALL);
        if (is_dynamic(hit.other) && hit.other->progress == WAITING) {
            return hit.other;
        }
        advance(world, mover, move, &hit, &planes);
        if (hit.fraction == 1) {
            break;
        }
        mover->time_left *= 1 - hit.fraction;
        const tn_vec3 before = is_dynamic(hit.other) ? hit.other->velocity : tn_vec(0, 0, 0);
        const float since = time_since_meeting(world, mover, &hit);
        collide(world, mover, hit.other, hit.normal);
        settle_in_corner(world, &met, mover, &hit);
        if (hit.other && hit.other->travels) {
            continue;
        }
        write_off_spent(mover, before, hit.normal);
        if (is_dynamic(hit.other) && owes_a_move(world, hit.other, before, since)) {
            return hit.other;
        }
        planes_add(&planes, felt_normal(mover, hit.normal));
    }
    mover->time_left = 0;
    return NULL;
}
