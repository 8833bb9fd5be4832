/* Running along and up walls, and hopping off them. Speeds are relative to the wall. */
#include "runner.h"

/* How fast a wall runner closes the gap to the wall. */
#define PRESS_INCHES_A_SECOND 60.0f

/* A wall this near is touched. */
#define TOUCH_INCHES 2.0f

/* Input that points into a wall by less than this share of its length, 2 degrees, is along it. */
#define ALONG 0.035f

/* A cosine: normals that are nearer than this are of one face. */
#define SAME_FACE 0.99f

#define MOST_WALLS 4u

static tn_vec3 middle_of(const runner *r)
{
    return tn_add(r->state->position, tn_bounds_centre(r->state->hull.bounds));
}

/* A run feels its wall by a ray. A round hull would report the rounded normal of the wall's end,
 * and lead the runner round the corner. The normal is zero where there is no wall. */
static tn_trace_hit feel(const runner *r, tn_vec3 normal, float reach)
{
    const tn_vec3 middle = middle_of(r);
    const tn_trace_hit hit =
        tn_world_trace(r->walker.world, tn_hull_ray(), middle,
                       tn_add_scaled(middle, normal, -reach), TN_CONTENTS_SOLID);
    return hit.flags || !is_upright(r, hit.normal) ? tn_trace_miss(middle) : hit;
}

/* A wall that is within reach of the capsule's middle. */
typedef struct near_wall {
    tn_vec3 normal;
    tn_vec3 velocity;
    bool is_face; /* and not a corner */
    bool is_touched;
} near_wall;

/* Remembers the nearest wall that suits, if there is one. */
static bool find_wall(runner *r, bool (*suits)(const runner *r, const near_wall *wall))
{
    const tn_world *world = r->walker.world;
    tn_contact_request request =
        tn_contacts_at(tn_hull_sphere(r->settings->radius), middle_of(r), TN_CONTENTS_SOLID);
    request.margin = r->settings->wall_run_reach;
    tn_contact contacts[MOST_WALLS];
    const uint32_t count = world->contacts(world, &request, contacts, MOST_WALLS);
    for (const tn_contact *near = contacts; near < contacts + count; near++) {
        if (!is_upright(r, near->normal)) {
            continue;
        }
        const tn_vec3 face = feel(r, near->normal, wall_reach(r, 0)).normal;
        const bool is_face = tn_dot(face, near->normal) > SAME_FACE;
        const near_wall wall = {is_face ? face : near->normal, near->velocity, is_face,
                                near->depth > -TOUCH_INCHES * r->walker.inch};
        if (suits(r, &wall)) {
            r->memory.wall = wall.normal;
            r->memory.wall_velocity = wall.velocity;
            return true;
        }
    }
    return false;
}

/* The level part of a velocity that runs along a wall. */
static tn_vec3 along(tn_vec3 velocity, tn_vec3 normal)
{
    return tn_clip(tn_horizontal(velocity), tn_normalize(tn_horizontal(normal)));
}

/* In units of the drift: above 1 it nears the wall, and below -1 it leaves it. */
static float approach(const runner *r, const near_wall *wall)
{
    const tn_vec3 relative = tn_horizontal(tn_sub(r->state->velocity, wall->velocity));
    return -tn_dot(relative, wall->normal) / (DRIFT_INCHES_A_SECOND * r->walker.inch);
}

/* It steers into the wall, or flies toward it and does not steer away. */
static bool heads_for(const runner *r, const near_wall *wall)
{
    const float least = ALONG * tn_length(r->input);
    const float steering = steering_into(r, wall->normal);
    return approach(r, wall) > 1 ? steering >= -least : approach(r, wall) > -1 && steering > least;
}

/* Wall run */

static bool climbs(const runner *r, tn_vec3 normal)
{
    return faces(r, normal) && !has_passed(r, r->memory.climb_time, r->settings->wall_climb_time);
}

/* A wall that keeps pace with the runner can be run along too. */
static bool can_run(const runner *r, tn_vec3 normal, tn_vec3 wall_velocity)
{
    const float least = r->settings->wall_run_min_speed;
    const tn_vec3 velocity = r->state->velocity;
    return steering_into(r, normal) >= -LETTING_GO &&
           (climbs(r, normal) ||
            tn_length(along(tn_sub(velocity, wall_velocity), normal)) >= least ||
            tn_dot(along(velocity, normal), r->input) >= least);
}

static bool is_willing(const runner *r)
{
    return tn_length(r->input) >= DEAD_ZONE &&
           !has_passed(r, r->memory.wall_time, r->settings->wall_run_time);
}

/* One who faces a wall and can climb no more would only cling to it. */
static bool suits_a_run(const runner *r, const near_wall *wall)
{
    return wall->is_face && heads_for(r, wall) && can_run(r, wall->normal, wall->velocity) &&
           (climbs(r, wall->normal) || !faces(r, wall->normal));
}

bool seeks_wall(runner *r)
{
    return is_willing(r) && find_wall(r, suits_a_run);
}

/* The wall's own motion is no momentum of the runner's to keep. */
void catch_wall(runner *r)
{
    const memory *m = &r->memory;
    const tn_vec3 relative = tn_sub(r->state->velocity, m->wall_velocity);
    const float own = tn_max(tn_length(along(r->state->velocity, m->wall)), r->settings->run_speed);
    tn_vec3 kept = tn_limit(along(relative, m->wall), own);
    kept.z = tn_max(relative.z, -r->settings->wall_run_sink_speed);
    r->state->velocity = tn_add(kept, m->wall_velocity);
}

/* The legs hold the rise at a speed. Returns the factor on gravity: as much of it as brings a
 * faster rise down to that speed, and no more. */
static float hold_rise(runner *r, float speed)
{
    const float room = r->state->velocity.z - speed;
    const float pull = -r->gravity.z * r->dt;
    r->state->velocity.z += tn_clamp(-room, 0, r->settings->acceleration * r->dt);
    return room < pull && pull > 0 ? tn_max(room, 0) / pull : 1;
}

forces run_wall(runner *r)
{
    const parkour_settings *settings = r->settings;
    memory *m = &r->memory;
    const bool climbing = climbs(r, m->wall);
    r->input = along(r->input, m->wall);
    r->state->velocity = tn_clip(tn_sub(r->state->velocity, m->wall_velocity), m->wall);
    steer(r, settings->acceleration, settings->run_speed);
    const float gravity =
        hold_rise(r, climbing ? settings->wall_climb_speed : -settings->wall_run_sink_speed);

    /* A rise that momentum makes by itself is free. */
    if (climbing && (gravity < 1 || r->gravity.z >= 0)) {
        m->climb_time += r->dt;
    }
    m->wall_time += r->dt;
    r->state->velocity = tn_add(r->state->velocity, m->wall_velocity);
    return (forces){.gravity = gravity,
                    .press = tn_scale(m->wall, -PRESS_INCHES_A_SECOND * r->walker.inch)};
}

bool wall_over(runner *r)
{
    memory *m = &r->memory;
    const tn_trace_hit wall = feel(r, m->wall, wall_search(r, m->wall_velocity));
    const float distance = tn_length(tn_sub(wall.position, middle_of(r)));
    if (wall.fraction == 1 || !keeps_hold(r, distance, wall.velocity)) {
        return true;
    }
    r->state->velocity = tn_add(r->state->velocity, tn_sub(wall.velocity, m->wall_velocity));
    m->wall = wall.normal;
    m->wall_velocity = wall.velocity;
    return !is_willing(r) || !can_run(r, wall.normal, wall.velocity);
}

/* Wall hop */

static bool suits_a_hop(const runner *r, const near_wall *wall)
{
    return wall->is_touched ? approach(r, wall) > -1 : wall->is_face && heads_for(r, wall);
}

bool jumps_at_wall(runner *r)
{
    return r->memory.last_move == MOVE_wall_run ? r->memory.jump_waiting
                                                : jumps_in_air(r) && find_wall(r, suits_a_hop);
}

void hop_off(runner *r)
{
    memory *m = &r->memory;
    const tn_vec3 relative = tn_sub(r->state->velocity, m->wall_velocity);
    const float push = r->settings->wall_hop_push + tn_max(-tn_dot(relative, m->wall), 0);
    m->wall_time = 0;
    r->state->velocity = tn_add_scaled(relative, m->wall, push);
    leap(r, r->settings->wall_hop_speed);
    r->state->velocity = tn_add(r->state->velocity, m->wall_velocity);
}

bool hop_over(runner *r)
{
    return has_passed(r, r->memory.move_time, r->settings->wall_hop_time);
}
