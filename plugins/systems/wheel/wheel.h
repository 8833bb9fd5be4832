/* The wheel system's data, which its files share. */
#ifndef WHEEL_WHEEL_H
#define WHEEL_WHEEL_H

#include <tenon/events.h>
#include <tenon/plugin.h>
#include <tenon/queries.h>
#include <tenon/state.h>
#include <tenon/system.h>
#include <tenon/wheels.h>

#include "common/base/array.h"
#include "route.h"
#include "suspension.h"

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
    float turn;        /* the steering as it follows its control; left is positive, as yaw is */
    float steer_angle; /* likewise, in degrees */
    uint32_t drifting;
    uint32_t resting; /* its forces cancel, so none are applied and the solver can let it sleep */
    float boost;      /* seconds left */
    tn_vec3 last_position; /* where its wheels last felt for the ground */
    uint32_t just_placed;  /* at the start or by a respawn */
    float air_time, trouble_time, safe_time;
    uint32_t respawn_asked;
    safe_place safe[2]; /* the older first */
    uint32_t waypoint, waypoints_passed;
    uint32_t laps, lap_ticks;
    wheel_state wheels[MOST_WHEELS];
} vehicle_state;

typedef struct vehicle {
    tn_id id;
    const kart_settings *settings;
    const design *built;
    const route *line; /* or NULL */
    vehicle_state now;
} vehicle;

typedef struct wheel_system {
    const tn_host *host;
    const tn_bodies *bodies;
    const tn_queries *queries;
    const tn_events *events;

    ARRAY(design) designs;
    ARRAY(route) routes;
    ARRAY(const tn_section *) surfaces;
    ARRAY(vehicle) fleet; /* by slot */
    uint64_t level_hash;  /* of the worlds that were loaded in the last tick */
    uint32_t level_has_falls;

    tn_system system;
    tn_vehicles vehicles;
    tn_wheels wheels;
    tn_state state;
} wheel_system;

/* A vehicle during its tick. */
typedef struct ride {
    const wheel_system *owner;
    vehicle *kart;
    tn_object object;
    tn_body body;
    bool teleported;
    tn_vec3 centre; /* of mass, in the world */
    tn_vec3 forward, left, up;
    tn_vec3 gravity;
    tn_vec3 sky; /* unit, against gravity */

    suspension wheels[MOST_WHEELS];
    float friction[MOST_WHEELS];
    float prop_mass[MOST_WHEELS]; /* of a dynamic body underneath, or 0 */

    /* Over the wheels that are down. */
    uint32_t down;
    tn_vec3 normal;
    tn_vec3 velocity; /* relative to the ground */
    float speed;      /* the forward part of that */
    float grip;       /* the acceleration that the tyres can give on level ground */
    float surface_speed;
    uint32_t contents;
} ride;

/* What the driver's controls ask of the tyres and the chassis. Accelerations are the vehicle's. */
typedef struct intent {
    float drive;     /* forward, through the tyres */
    float brake;     /* against their rolling; infinite when they are locked */
    float thrust;    /* forward, needing no grip */
    float curvature; /* that the front wheels are set for; left is positive */
    float side_grip; /* the share of the friction that may act across a tyre */
    float yaw_rate;
    float yaw_help; /* the most angular acceleration that helps toward that rate */
    tn_vec3 spin;   /* in the chassis's frame, once a bike's balance and the righting have acted */
} intent;

/* garage.c: makes the ini's routes and vehicles. */
tn_status fill_garage(wheel_system *system, const tn_create_request *request, tn_error *error);

/* tick.c */
tn_status tick_vehicles(const tn_system *table, const tn_tick *tick, tn_error *error);

/* driving.c */
float tightest_curvature(const ride *moment);
float lean_of(tn_quat rotation, tn_vec3 gravity);
void turn_steering(vehicle *kart, float dt);
intent read_controls(const ride *moment);

/* forces.c */
void apply_forces(const ride *moment, const intent *wish);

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

static inline bool has_autopilot(const vehicle *kart)
{
    return kart->line && kart->settings->autopilot;
}

#endif
