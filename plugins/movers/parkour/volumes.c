/* Swimming and ladders. The volumes and the controls are those of `source`, so that both movers
 * play the same levels. */
#include "common/base/mover_instance.h"
#include "runner.h"

/* A wish that points up by more than this leaves the ground. */
#define RISING 0.3f

/* Fast enough that the ground does not catch the feet again. */
#define LIFT_OFF_INCHES_A_SECOND 20.0f

/* How far below the top of a volume a climber or a swimmer stops. */
#define BRIM_INCHES 1.0f

/* Steering into a ladder's wall climbs it, unless the view is further down than this. */
#define LOOKING_DOWN_DEGREES (-15.0f)

/* How near the capsule that wall must be, in radii. */
#define LADDER_WALL_RADII 0.5f

static float keyed_rise(const runner *r)
{
    return r->command.up + (float)pressing(r, TN_BUTTON_JUMP);
}

/* Whether this tick's rise would take the point at that height out of the top of a volume. */
static bool would_top_out(const runner *r, float height, uint32_t contents)
{
    const float rise = r->state->velocity.z * r->dt;
    return rise > 0 && !tn_contents_above(&r->walker, r->state->position,
                                          height + rise + BRIM_INCHES * r->walker.inch, contents);
}

void lift_off(runner *r)
{
    if (on_ground(r)) {
        tn_leave_ground(r->state);
        r->state->velocity.z = LIFT_OFF_INCHES_A_SECOND * r->walker.inch;
    }
}

/* Ladders */

static tn_vec3 wish_to_climb(const runner *r)
{
    tn_vec3 wish =
        mover_free_input(&r->command, keyed_rise(r) - (float)pressing(r, TN_BUTTON_DUCK));
    if (r->command.pitch < LOOKING_DOWN_DEGREES || pressing(r, TN_BUTTON_DUCK)) {
        return tn_limit(wish, 1);
    }
    const tn_vec3 ahead = tn_scale(tn_normalize(r->input), LADDER_WALL_RADII * r->settings->radius);
    const tn_trace_hit wall = tn_sweep(&r->walker, r->state->position, ahead);
    if (wall.fraction < 1 && wall.normal.z < r->walker.standable && faces(r, wall.normal)) {
        /* What is left of the steering keeps the climber against the wall. */
        wish = tn_vec(wish.x * RISING, wish.y * RISING, wish.z + steering_into(r, wall.normal));
    }
    return tn_limit(wish, 1);
}

bool takes_ladder(runner *r)
{
    return r->at_ladder && (!on_ground(r) || wish_to_climb(r).z > RISING);
}

/* At the top the climber stays on the last rung, and the input takes it off onto the ledge. */
forces climb_ladder(runner *r)
{
    const float speed = r->settings->ladder_speed;
    r->state->velocity = tn_scale(wish_to_climb(r), speed);
    if (would_top_out(r, TN_ANKLE_INCHES * r->walker.inch, TN_CONTENTS_LADDER) &&
        would_top_out(r, r->state->hull.bounds.max.z / 2, TN_CONTENTS_LADDER)) {
        const float reach = tn_min(tn_length(r->input), 1);
        r->state->velocity = tn_scale(r->input, speed);
        r->state->velocity.z = reach * speed / 2;
    }
    return (forces){0};
}

bool ladder_over(runner *r)
{
    return !r->at_ladder;
}

/* Swimming */

bool swim_over(runner *r)
{
    return r->state->water_level < TN_WATER_WAIST;
}

/* With the head out, a rise is a jump that is leaving the water, and looking up is not swimming. */
bool takes_water(runner *r)
{
    if (swim_over(r) || r->memory.move == MOVE_ladder) {
        return false;
    }
    const bool head_out = r->state->water_level == TN_WATER_WAIST;
    if (!on_ground(r)) {
        return !head_out || r->state->velocity.z <= 0;
    }
    return (head_out ? keyed_rise(r) : mover_free_input(&r->command, keyed_rise(r)).z) > RISING;
}

forces swim(runner *r)
{
    const parkour_settings *settings = r->settings;
    const tn_vec3 wish =
        tn_scale(tn_limit(mover_free_input(&r->command, keyed_rise(r)), 1), settings->swim_speed);
    const float kept = tn_drag(tn_vec(1, 0, 0), settings->swim_drag, r->dt).x;
    r->state->velocity = tn_lerp(wish, r->state->velocity, kept);
    /* Swimming alone does not lift the waist out, or a swimmer would bob between two modes. */
    if (r->state->velocity.z <= settings->swim_speed &&
        would_top_out(r, r->state->hull.bounds.max.z / 2, TN_MASK_LIQUID)) {
        r->state->velocity.z = 0;
    }
    return (forces){0};
}
