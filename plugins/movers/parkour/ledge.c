/* Catching a ledge, hanging from it and pulling up onto it. The ledge is felt anew each tick, so it
 * may move, turn or end. */
#include "runner.h"

/* How far past the edge the fingers lie, and how far above the top the feet are aimed. */
#define FINGER_INCHES 2.0f

/* Half the width of the pole that feels for the face. */
#define POLE_INCHES 0.1f

/* The share of the way to where it is going that a climber would cover in a second. */
#define EASING_RATE 12.0f

/* Input that points into the ledge by more than this holds on and pulls. */
#define PULLING 0.3f

/* How far each hand is to the side, in radii. */
#define HAND_RADII 0.25f

/* The cosine of the sharpest bend that the hands follow. */
#define SAME_LEDGE 0.6f

typedef struct ledge {
    tn_vec3 normal; /* of its face, and level */
    tn_vec3 velocity;
    float distance; /* of the face from the runner's axis */
    float height;   /* of the top above the feet */
} ledge;

/* An upright pole finds the nearest face at any height, however thin the ledge. Then a ray comes
 * down from the hands just past it. */
static bool feel_ledge(const runner *r, tn_vec3 feet, tn_vec3 way, float pole_height, float hands,
                       ledge *found)
{
    const tn_world *world = r->walker.world;
    const float half = POLE_INCHES * r->walker.inch;
    const tn_hull pole = tn_hull_box(tn_vec(-half, -half, 0), tn_vec(half, half, pole_height));
    const tn_trace_hit face =
        tn_world_trace(world, pole, feet, tn_add(feet, way), TN_CONTENTS_SOLID);
    if (face.fraction == 1 || face.flags || !is_upright(r, face.normal)) {
        return false;
    }
    const tn_vec3 normal = tn_normalize(tn_horizontal(face.normal));
    const tn_vec3 below = tn_add_scaled(face.position, normal, -FINGER_INCHES * r->walker.inch);
    const tn_trace_hit top = tn_world_trace(
        world, tn_hull_ray(), tn_add(below, tn_vec(0, 0, hands)), below, TN_CONTENTS_SOLID);
    *found = (ledge){normal, top.velocity, tn_dot(tn_sub(feet, face.position), normal) + half,
                     top.position.z - feet.z};
    return !top.flags && top.normal.z >= r->walker.standable;
}

/* Feels squarely for a ledge that was like this a tick ago. */
static bool feel_again(const runner *r, tn_vec3 feet, ledge *held)
{
    const tn_vec3 way = tn_scale(held->normal, -wall_search(r, held->velocity));
    /* There was room to crouch above it, so half of that is clear. */
    const float hands = held->height + runner_hull(r->settings, true).bounds.max.z / 2;
    return feel_ledge(r, feet, way, hands, hands, held);
}

/* Whether it is still in reach. At a corner one hand is enough. */
static bool keeps_grip(const runner *r, ledge *held)
{
    const tn_vec3 aside =
        tn_scale(tn_vec(-held->normal.y, held->normal.x, 0), HAND_RADII * r->settings->radius);
    static const float hands[] = {0, 1, -1};
    for (uint32_t i = 0; i < TN_COUNT(hands); i++) {
        ledge felt = *held;
        if (feel_again(r, tn_add_scaled(r->state->position, aside, hands[i]), &felt) &&
            tn_dot(felt.normal, held->normal) > SAME_LEDGE &&
            felt.distance <= wall_reach(r, tn_length(held->velocity) + tn_length(felt.velocity))) {
            *held = felt;
            return true;
        }
    }
    return false;
}

static ledge remembered(const runner *r)
{
    return (ledge){r->memory.wall, r->memory.wall_velocity, r->ledge_distance,
                   r->memory.ledge_height};
}

static void take_ledge(runner *r, const ledge *held)
{
    r->memory.wall = held->normal;
    r->memory.wall_velocity = held->velocity;
    r->memory.ledge_height = held->height;
    r->ledge_distance = held->distance;
}

/* A runner who goes fast along a low wall means to run on it, and a jump that clears the ledge
 * needs no hands. */
static bool is_wanted(const runner *r, const ledge *near)
{
    const parkour_settings *settings = r->settings;
    const float drift = DRIFT_INCHES_A_SECOND * r->walker.inch;
    const tn_vec3 relative = tn_sub(r->state->velocity, near->velocity);
    const float closing = -tn_dot(relative, near->normal);
    const float sideways = tn_length(tn_clip(tn_horizontal(relative), near->normal));
    const float time = closing > drift ? near->distance / closing : 0;
    const bool clears = (relative.z + r->gravity.z * time / 2) * time >= near->height;
    const bool steers = faces(r, near->normal) || (steering_into(r, near->normal) > PULLING &&
                                                   sideways < settings->wall_run_min_speed);
    return steers && !clears && closing > -drift && relative.z < settings->ledge_speed + drift &&
           near->distance <= wall_reach(r, tn_length(near->velocity));
}

static bool is_a_stair(const runner *r, const ledge *near)
{
    const float depth = r->walker.step_size + TN_TREAD_INCHES * r->walker.inch - near->height;
    return depth > 0 && tn_floor_below(&r->walker, r->state->position, depth).z > 0;
}

/* Whether the capsule can go up and over the edge. */
static bool has_way_up(const runner *r, const ledge *near, bool crouched)
{
    tn_walker climber = r->walker;
    climber.hull = runner_hull(r->settings, crouched);
    const tn_vec3 up = tn_vec(0, 0, near->height + FINGER_INCHES * r->walker.inch);
    const tn_trace_hit raised = tn_sweep(&climber, r->state->position, up);
    if (raised.fraction < 1 || raised.flags) {
        return false;
    }
    const tn_trace_hit over =
        tn_sweep(&climber, raised.position, tn_scale(near->normal, -near->distance));
    return over.fraction == 1 || over.normal.z >= climber.standable;
}

bool reaches_ledge(runner *r)
{
    const parkour_settings *settings = r->settings;
    if (tn_length(r->input) < DEAD_ZONE || r->state->water_level == TN_WATER_EYES) {
        return false;
    }
    /* Twice the reach, since the way may be slanted. */
    const tn_vec3 way = tn_scale(tn_normalize(r->input), 2 * wall_reach(r, 0));
    const float hands = settings->height + settings->ledge_reach;
    const tn_vec3 feet = r->state->position;
    ledge near;
    if (!feel_ledge(r, feet, way, r->state->hull.bounds.max.z, hands, &near) ||
        !is_wanted(r, &near) || is_a_stair(r, &near) || !has_way_up(r, &near, true) ||
        !feel_again(r, feet, &near) || !keeps_grip(r, &near)) {
        return false;
    }
    r->memory.ledge_flags = has_way_up(r, &near, false) ? 0 : LEDGE_TIGHT;
    take_ledge(r, &near);
    return true;
}

/* The speed that closes a distance without overshooting. */
static float ease(const runner *r, float distance)
{
    const float most = r->settings->ledge_speed;
    return tn_clamp(distance * tn_min(EASING_RATE, 1 / r->dt), -most, most);
}

/* The velocity along the ledge of a runner who hangs, and stops before its end. */
static tn_vec3 shimmy(const runner *r, float speed)
{
    const tn_vec3 velocity = tn_scale(tn_clip(r->input, r->memory.wall), speed);
    const tn_vec3 hand = tn_scale(tn_normalize(velocity), r->settings->radius / 2 + speed * r->dt);
    ledge beside = remembered(r);
    return feel_again(r, tn_add(r->state->position, hand), &beside) ? velocity : tn_vec(0, 0, 0);
}

forces hold_ledge(runner *r)
{
    const parkour_settings *settings = r->settings;
    memory *m = &r->memory;
    if (m->jump_waiting || m->ledge_height < settings->height / 2) {
        m->jump_waiting = false;
        m->ledge_flags |= LEDGE_PULLING;
    }
    const bool pulls = (m->ledge_flags & LEDGE_PULLING) || steering_into(r, m->wall) > PULLING;
    const float aim = pulls ? -FINGER_INCHES * r->walker.inch : settings->eye_height;

    /* Once the edge is beside the capsule's round bottom, that can roll over it. */
    const float crawl = settings->ledge_speed / 2;
    const float arriving = -tn_dot(tn_sub(r->state->velocity, m->wall_velocity), m->wall);
    const float inward = m->ledge_height < settings->radius
                             ? tn_max(arriving, crawl)
                             : ease(r, r->ledge_distance - settings->radius);

    tn_vec3 velocity = tn_add_scaled(pulls ? tn_vec(0, 0, 0) : shimmy(r, crawl), m->wall, -inward);
    velocity.z = ease(r, m->ledge_height - aim);
    r->state->velocity = tn_add(velocity, m->wall_velocity);
    return (forces){0};
}

bool ledge_over(runner *r)
{
    const memory *m = &r->memory;
    ledge held = remembered(r);
    if (steering_into(r, m->wall) < -LETTING_GO || !keeps_grip(r, &held)) {
        /* Or the edge would throw a fast runner upward. */
        const float rise = m->wall_velocity.z + ease(r, FINGER_INCHES * r->walker.inch);
        r->state->velocity.z = tn_min(r->state->velocity.z, rise);
        return true;
    }
    take_ledge(r, &held);
    return false;
}
