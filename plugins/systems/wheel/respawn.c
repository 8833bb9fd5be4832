/* Noticing that a vehicle has left the track or cannot go on, and putting it back. */
#include <tenon/height_field.h>

#include "common/base/hash.h"
#include "wheel.h"

/* A safe place is noted this often, and a respawn goes to the last but one, so as not to start on
 * the brink. */
#define SAFE_SECONDS 1.0f

#define TROUBLE_SECONDS 3.0f
#define OVERTURNED 0.3f /* the cosine of the tilt */
#define STUCK_METRES_A_SECOND 0.5f

/* A fall is followed to its end once it is this fast and this far under the last safe places. */
#define FALLING_METRES_A_SECOND 9.0f
#define FALLEN_METRES 3.0f
#define FALL_STEPS 12
#define FALL_STEP_SECONDS 0.5f
#define DEEPEST_FALL_METRES 2000.0f

static bool has_falls(const tn_geometry *level)
{
    const tn_group *group = level->groups;
    uint32_t contents = 0;
    for (uint32_t i = 0; i < tn_height_field_count(level); i++) {
        for (uint32_t kind = 0; kind < level->height_fields[i].kind_count; kind++) {
            contents |= level->height_fields[i].kinds[kind].contents;
        }
    }
    for (uint32_t i = 0; i < group->mesh_count; i++) {
        contents |= group->meshes[i].contents;
    }
    for (uint32_t i = 0; i < group->piece_count; i++) {
        contents |= group->pieces[i].contents;
    }
    return contents & TN_CONTENTS_FALL;
}

/* A game may load and unload worlds, and a solver wakes only what touched them. */
void survey_level(wheel_system *system)
{
    const tn_queries *queries = system->queries;
    const tn_world *world = NULL;
    uint64_t hash = HASH_START;
    for (uint32_t i = 0; (world = queries->world(queries, i)); i++) {
        hash = (hash ^ world->geometry(world)->hash) * 31;
    }
    if (hash == system->level_hash) {
        return;
    }
    system->level_hash = hash;
    system->level_has_falls = false;
    for (uint32_t i = 0; (world = queries->world(queries, i)); i++) {
        system->level_has_falls |= has_falls(world->geometry(world));
    }
    for (uint32_t i = 0; i < system->fleet.count; i++) {
        system->fleet.items[i].now.resting = false;
    }
}

/* Whether there is nothing to land on. The box that is swept along its flight grows by as much as
 * steering in the air could take it aside. */
static bool is_falling_for_ever(const ride *moment)
{
    const vehicle *kart = moment->kart;
    const float metre = moment->owner->host->metre;
    const tn_vec3 start = moment->object.pose.position;
    const tn_vec3 velocity = moment->object.velocity;
    const float below = tn_min(tn_dot(tn_sub(kart->now.safe[0].pose.position, start), moment->sky),
                               tn_dot(tn_sub(kart->now.safe[1].pose.position, start), moment->sky));
    if (moment->down || !kart->now.has_landed || below < FALLEN_METRES * metre ||
        -tn_dot(velocity, moment->sky) < FALLING_METRES_A_SECOND * metre) {
        return false;
    }
    const tn_world *view = moment->owner->queries->view_of(moment->owner->queries, kart->id);
    const float pace = tn_length(tn_cross(velocity, moment->sky));
    const tn_vec3 level = tn_sub(tn_vec(1, 1, 1), tn_vec_abs(moment->sky));
    tn_vec3 from = start;
    for (int step = 1; step <= FALL_STEPS + 1; step++) {
        const float time = FALL_STEP_SECONDS * (float)step;
        const float aside =
            kart->built->wheelbase + pace * time * tn_min(kart->settings->air_steer * time / 2, 1);
        const tn_vec3 half = tn_scale(level, aside);
        const tn_vec3 to =
            step > FALL_STEPS
                ? tn_add_scaled(from, moment->sky, -DEEPEST_FALL_METRES * metre)
                : tn_add_scaled(start, tn_add_scaled(velocity, moment->gravity, time / 2), time);
        const tn_trace_hit hit =
            tn_world_trace(view, tn_hull_box(tn_negate(half), half), from, to, TN_CONTENTS_SOLID);
        if (hit.fraction < 1 || hit.flags) {
            return false;
        }
        from = to;
    }
    return true;
}

static bool has_fallen(const ride *moment)
{
    if ((moment->contents & TN_CONTENTS_FALL) || (moment->object.flags & TN_OBJECT_OUT_OF_RANGE)) {
        return true;
    }
    if (!moment->owner->level_has_falls || moment->teleported) {
        return false;
    }
    const tn_world *level = moment->owner->queries->level(moment->owner->queries);
    return tn_world_trace(level, tn_hull_ray(), moment->kart->now.last_position,
                          moment->object.pose.position, TN_CONTENTS_FALL)
               .fraction < 1;
}

static void note_safe_place(const ride *moment)
{
    vehicle_state *now = &moment->kart->now;
    now->safe_time = tn_min(now->safe_time + moment->owner->host->dt, SAFE_SECONDS);
    if (now->safe_time == SAFE_SECONDS && moment->down == moment->kart->built->wheel_count &&
        !(moment->contents & (TN_CONTENTS_OFF_ROAD | TN_CONTENTS_PROP)) &&
        moment->speed > STUCK_METRES_A_SECOND * moment->owner->host->metre) {
        now->safe[0] = now->safe[1];
        now->safe[1] = (safe_place){moment->object.pose, now->waypoint, now->waypoints_passed};
        now->safe_time = 0;
    }
}

const char *watch_for_trouble(const ride *moment)
{
    vehicle *kart = moment->kart;
    if (kart->now.respawn_asked) {
        return "asked";
    }
    note_safe_place(moment);
    if (!kart->settings->respawn) {
        return NULL;
    }
    if (has_fallen(moment) || is_falling_for_ever(moment)) {
        return "fell";
    }
    const bool overturned =
        !moment->down && moment->object.ground && tn_dot(moment->up, moment->sky) < OVERTURNED;
    const bool beached = !moment->down && moment->object.ground && kart->now.controls.throttle > 0;
    const bool stuck =
        (has_autopilot(kart) || beached) &&
        tn_length(moment->velocity) < STUCK_METRES_A_SECOND * moment->owner->host->metre;
    kart->now.trouble_time =
        overturned || stuck ? kart->now.trouble_time + moment->owner->host->dt : 0;
    return kart->now.trouble_time < TROUBLE_SECONDS ? NULL : overturned ? "overturned" : "stuck";
}

tn_status respawn(const ride *moment, const char *reason, tn_error *error)
{
    const wheel_system *system = moment->owner;
    vehicle *kart = moment->kart;
    vehicle_state *now = &kart->now;
    const safe_place place = now->safe[1] = now->safe[0];
    system->bodies->place(system->bodies, kart->id, place.pose);
    system->bodies->set_velocity(system->bodies, kart->id, tn_vec(0, 0, 0), tn_vec(0, 0, 0));
    now->just_placed = true;
    now->waypoint = place.waypoint;
    now->waypoints_passed = place.waypoints_passed;
    now->respawn_asked = now->resting = false;
    now->drift_side = now->drift_angle = now->drift_charge = now->swing_time = 0;
    now->boost = now->air_time = now->trouble_time = now->safe_time = 0;

    tn_event event = tn_event_between(TN_EVENT_RESPAWNED, kart->id, TN_ID_NONE);
    event.detail = "reason";
    event.text = reason;
    return raise_event(moment, &event, error);
}
