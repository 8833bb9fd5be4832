/* The wheel system's data, which its files share. */
#ifndef WHEEL_WHEEL_H
#define WHEEL_WHEEL_H

#include <tenon/events.h>
#include <tenon/materials.h>
#include <tenon/origin.h>
#include <tenon/plugin.h>
#include <tenon/queries.h>
#include <tenon/state.h>
#include <tenon/system.h>
#include <tenon/wheels.h>

#include "common/base/array.h"
#include "common/base/meetings.h"
#include "route.h"
#include "suspension.h"

#define PLUGIN_NAME "wheel"
#define MOST_VEHICLES 100000
#define MOST_NEIGHBOURS 64
#define HIGHEST_DRIFT_LEVEL 2.0f

/* In wheelbases: a slope that ends within this distance is a kerb, and not a ramp. */
#define SHORTEST_RAMP 0.6f

typedef struct wheel_state {
    float extension;
    float roll, roll_rate; /* degrees, and degrees a second */
    tn_id ground;
    tn_vec3 point, normal;
    uint32_t contents;
    char material[64];
    float surface_speed, surface_grip; /* the material's, kept so as to look them up once */
    uint32_t surface_contents;
    float load;
    float along, across; /* the tyre's last impulses, from which the next tick starts */
    float slip_along, slip_across;
} wheel_state;

/* Somewhere to respawn. */
typedef struct safe_place {
    tn_pose pose;
    uint32_t waypoint, waypoints_passed;
} safe_place;

/* All that a snapshot holds of a vehicle. */
typedef struct vehicle_state {
    tn_controls controls;
    float turn;         /* the steering as it follows its control; left is positive, as yaw is */
    float steer_angle;  /* likewise, in degrees */
    float drift_side;   /* 1 to the left, -1 to the right, or 0 */
    float drift_angle;  /* degrees by which a carved drift turns its nose left of its course */
    float drift_charge; /* in levels */
    uint32_t handbrake_was_on;
    float hop_time;
    tn_vec3 swing_heading; /* along the wall that it has hit */
    float swing_rate, swing_time;
    meeting meetings[MOST_MEETINGS];
    uint32_t resting; /* its forces cancel, so none are applied and the solver can let it sleep */
    float boost;      /* seconds left */
    tn_vec3 last_position; /* where its wheels last felt for the ground */
    uint32_t just_placed;  /* at the start or by a respawn */
    float air_time, trouble_time, safe_time;
    uint32_t has_landed;
    uint32_t respawn_asked;
    safe_place safe[2]; /* the older first */
    uint32_t waypoint, waypoints_passed;
    uint32_t laps, lap_ticks;
    wheel_state wheels[MOST_WHEELS];
} vehicle_state;

/* What the vehicles of one [kart] section share, or those that a game added with one text. */
typedef struct model {
    char *key;   /* that section's name, or that text */
    char *lines; /* the text as the host reads it */
    bool is_from_ini, holds_settings, is_used;
    const kart_settings *settings;
    design built;
    const route *line; /* or NULL */
} model;

/* How a vehicle went into the solver's step. */
typedef struct approach {
    uint64_t tick; /* that the step leads to */
    tn_vec3 velocity, spin;
    tn_vec3 forward;
    tn_vec3 road; /* the normal of the plane in which it travels */
    float uprightness;
    bool was_knocked; /* in that step */
} approach;

typedef struct vehicle {
    tn_id id;
    model *kind;
    const kart_settings *settings; /* these three are its model's */
    const design *built;
    const route *line;
    vehicle_state now;
    approach before;
} vehicle;

typedef ARRAY(vehicle) vehicle_list;

/* A vehicle that the ini made. */
typedef struct starter {
    tn_id id;
    model *kind;
} starter;

typedef struct wheel_system {
    const tn_host *host;
    const tn_bodies *bodies;
    const tn_queries *queries;
    const tn_events *events;
    const tn_materials *materials;
    const tn_origin *origin;

    ARRAY(model *) models;
    uint32_t last_model;
    ARRAY(route) routes;
    ARRAY(const tn_section *) surfaces;
    ARRAY(starter) starters; /* by slot */
    vehicle_list fleet;      /* likewise; those whose bodies are gone stay until the next tick */
    vehicle_list staged;
    uint64_t level_hash; /* of the worlds that were loaded in the last tick */
    uint32_t level_has_falls;

    tn_system system;
    tn_vehicles vehicles;
    tn_wheels wheels;
    tn_origin_follower follower;
    tn_state state;
} wheel_system;

/* Routes stay as the ini has them, wherever the origin is. */
static inline tn_vec3 on_route_map(const wheel_system *system, tn_vec3 position)
{
    return tn_sub(position, system->origin->world_position(system->origin, NULL));
}

/* The solid objects that a vehicle may reach in its tick. Litter comes first: props that are too
 * small and light for a wheel to stand on. */
typedef struct neighbours {
    tn_id ids[MOST_NEIGHBOURS];
    uint32_t count, litter_count;
    bool are_all_listed;
} neighbours;

/* What a wheel stands on. */
typedef struct footing {
    tn_id object;
    const char *material;
    float friction, rolling_resistance;
    float prop_mass; /* of a dynamic body, or 0 */
    tn_vec3 spin;
    tn_vec3 chord; /* added to its velocity while it turns */
} footing;

/* A plane that a fully retracted wheel must not cross. */
typedef struct bump_stop {
    uint32_t wheel;
    bool is_ahead; /* of the wheel, which does not touch it yet */
    tn_id object;
    tn_vec3 point, normal;
    tn_vec3 ground_velocity;
    tn_vec3 lowest;    /* the point of the vehicle that it acts on */
    float least_speed; /* along the normal */
    float slack;       /* by which the wheel's speed exceeds that */
} bump_stop;

/* A vehicle during its tick. */
typedef struct ride {
    const wheel_system *owner;
    vehicle *kart;
    tn_object object;
    tn_body body;
    bool teleported;
    tn_vec3 centre; /* of mass, in the world */
    tn_vec3 forward, left, up;
    tn_vec3 upright; /* `up` without a bike's lean */
    tn_vec3 gravity;
    tn_vec3 sky; /* unit, against gravity */

    suspension_tick probe;
    suspension wheels[MOST_WHEELS];
    footing footings[MOST_WHEELS];
    bump_stop stops[2 * MOST_WHEELS];
    uint32_t stop_count;

    /* Over the wheels that are down. */
    uint32_t down;
    tn_vec3 normal;
    tn_vec3 velocity; /* relative to the ground */
    tn_vec3 course;   /* where its wheels point: forward, except in a carved drift */
    float speed;      /* along that */
    float ground_yaw_rate;
    float grip; /* the acceleration that the tyres can give on level ground */
    float surface_speed;
    uint32_t contents;
} ride;

/* What the driver's controls ask of the tyres and the chassis. Accelerations are the vehicle's, and
 * rates are in radians a second, positive to the left. */
typedef struct intent {
    float drive;      /* along its course, through the tyres */
    float brake;      /* against their rolling; infinite when they are locked */
    float thrust;     /* along its course, needing no grip */
    float hop;        /* a speed, off the ground */
    float swerve;     /* the rate at which its path turns in the air */
    float drift_rate; /* and its nose away from its course */
    float curvature;  /* that the wheels are set for */
    float side_grip;  /* the share of the friction that may act across a tyre */
    float yaw_rate;   /* over the ground */
    float yaw_help;   /* the most angular acceleration that helps toward that rate */
    tn_vec3 spin; /* in the chassis's frame, once a bike's balance and the righting have acted */
} intent;

/* models.c */
tn_status model_of_section(wheel_system *system, const tn_section *section, model **result,
                           tn_error *error);
tn_status model_of_text(wheel_system *system, const char *name, const char *text, model **result,
                        tn_error *error);
model *find_model(wheel_system *system, bool is_from_ini, const char *key); /* or NULL */
void release_unused_models(wheel_system *system);
void release_models(wheel_system *system);

/* garage.c: makes the ini's routes and vehicles, and those that a game adds. */
tn_status fill_garage(wheel_system *system, const tn_create_request *request, tn_error *error);
tn_status add_vehicle(const tn_wheels *table, const char *name, tn_vec3 position, float yaw,
                      const char *settings, tn_id *id, tn_error *error);
vehicle *find_vehicle(const wheel_system *system, tn_id id); /* or NULL; its body may be gone */

/* tick.c */
tn_status tick_vehicles(const tn_system *table, const tn_tick *tick, tn_error *error);
tn_status start_boost(const ride *moment, float seconds, tn_error *error);

/* ground.c, strikes.c and bump_stops.c, in the order of a tick. */
void find_neighbours(const ride *moment, neighbours *near);
tn_status strike_neighbours(ride *moment, const neighbours *near, tn_error *error);
void feel_for_ground(ride *moment, const neighbours *near);
void find_bump_stops(ride *moment);
bool is_small_prop(const ride *moment, tn_id id); /* too small to be a ramp */

/* drift.c */
tn_status work_handbrake(const ride *moment, intent *wish, tn_error *error);
float drift_tightness(const vehicle_state *now); /* from 0, steering against it, to 1 */
uint32_t drift_level(const vehicle_state *now);

/* driving.c */
float tightest_curvature(const ride *moment);
float lean_of(tn_quat rotation, tn_vec3 gravity);
void turn_steering(vehicle *kart, float dt);
void read_controls(const ride *moment, intent *wish);

/* forces.c: leaves the chassis's new velocity and spin in the ride. */
void apply_forces(ride *moment, const intent *wish);

/* knocks.c: the first follows the solver's step, and the second returns whether it is swinging. */
void amend_knocks(const wheel_system *system, uint64_t tick);
bool swing_along_wall(const ride *moment, float *yaw_rate);

/* autopilot.c */
tn_status count_laps(const ride *moment, tn_error *error);
tn_controls follow_route(const ride *moment);

/* respawn.c: the reason is NULL while all is well. */
void survey_level(wheel_system *system);
const char *watch_for_trouble(const ride *moment);
tn_status respawn(const ride *moment, const char *reason, tn_error *error);

/* reports.c and state.c */
tn_vehicles vehicles_table(wheel_system *system);
tn_wheels wheels_table(wheel_system *system);
tn_state state_table(wheel_system *system);

/* In `staged` too, so that a rollback allocates nothing. */
static inline bool reserve_vehicles(wheel_system *system, uint32_t count)
{
    return ARRAY_RESERVE(system->host, &system->fleet, count) &&
           ARRAY_RESERVE(system->host, &system->staged, count);
}

static inline vehicle vehicle_of(tn_id id, model *kind)
{
    return (vehicle){.id = id,
                     .kind = kind,
                     .settings = kind->settings,
                     .built = &kind->built,
                     .line = kind->line};
}

static inline tn_status raise_event(const ride *moment, const tn_event *event, tn_error *error)
{
    return moment->owner->events->raise(moment->owner->events, event, error);
}

/* How far ahead wheels on the ground look. It is the same from 45 Hz up, so that the foot of a
 * ramp is rounded alike. */
static inline float foresight_of(const tn_host *host)
{
    return tn_max(1.5f * host->dt, 1.0f / 30);
}

/* Of a vehicle that has a wheel down. */
static inline const wheel_state *first_ground(const vehicle_state *now)
{
    const wheel_state *wheel = now->wheels;
    while (!wheel->ground) {
        wheel++;
    }
    return wheel;
}

static inline bool has_autopilot(const vehicle *kart)
{
    return kart->line && kart->settings->autopilot;
}

#endif
