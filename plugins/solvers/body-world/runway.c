#include "runway.h"

#include "far.h"

static const float RUNWAY_SECONDS = 1;
static const float LONGEST_METRES = 4;
/* How far rounding may take a body from the line. */
static const float WIDTH_SKINS = 0.25f;

static bool is_on(const runway *known, tn_vec3 point, float skin)
{
    const tn_vec3 from_start = tn_sub(point, known->start);
    const float along = tn_clamp(tn_dot(from_start, known->direction), 0, known->length);
    const tn_vec3 aside = tn_add_scaled(from_start, known->direction, -along);
    const float width = known->length > 0 ? WIDTH_SKINS * skin : 0;
    return known->laid && aside.z == 0 && tn_dot(aside, aside) <= width * width;
}

/* Pieces are convex, so one that holds both ends of a line holds all of it. */
static bool has_floor(const body_world *world, tn_vec3 from, tn_vec3 to)
{
    for (uint32_t i = 0; i < world->levels->count; i++) {
        if (placed_sweep(&world->levels->items[i], tn_hull_ray(), from, to, TN_CONTENTS_SOLID)
                .flags &
            TN_TRACE_ALL_SOLID) {
            return true;
        }
    }
    return false;
}

/* For a body that has just been found standing on a flat floor. */
static runway lay_runway(const body_world *world, const body *mover)
{
    const tn_vec3 pace = {mover->velocity.x, mover->velocity.y, 0};
    const tn_vec3 way =
        tn_limit(tn_scale(pace, RUNWAY_SECONDS), LONGEST_METRES * world->host->metre);
    const tn_vec3 under = tn_sub(mover->centre, tn_vec(0, 0, mover->half.z + world->skin));
    runway ahead = {.start = mover->centre, .direction = tn_normalize(way), .laid = true};
    if (tn_dot(way, way) > 0 && has_floor(world, under, tn_add(under, way))) {
        const impact wall = sweep_pair(world, mover, NULL, NO_SHIFT, way);
        const bool plain =
            !wall.inside && tn_dot(wall.nudge, wall.nudge) < world->skin * world->skin / 64;
        /* Only halfway to a wall, which is for the level itself to report. */
        ahead.length = !plain ? 0 : tn_length(way) * (wall.fraction < 1 ? wall.fraction / 2 : 1);
    }
    return ahead;
}

impact sweep_level(const body_world *world, const body *mover, tn_vec3 move)
{
    runway *known = &world->runways.items[tn_id_slot(mover->id)];
    const bool on_runway = is_on(known, mover->centre, world->skin);
    if (on_runway && move.z <= 0 &&
        is_on(known, tn_add(mover->centre, tn_vec(move.x, move.y, 0)), world->skin)) {
        return move.z < 0 ? (impact){.normal = {0, 0, 1}} : (impact){.fraction = 1};
    }
    const impact hit = sweep_pair(world, mover, NULL, NO_SHIFT, move);
    const bool stands = hit.normal.z == 1 && !hit.inside && tn_dot(hit.nudge, hit.nudge) == 0 &&
                        hit.fraction * tn_length(move) < WIDTH_SKINS * world->skin;
    if (stands && mover->grounded && !is_far(world, mover)) {
        *known = lay_runway(world, mover);
    }
    return hit;
}
