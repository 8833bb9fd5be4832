/* What karts and bikes report beyond tn_vehicles, for drawing, sound and race rules. A chassis has
 * x forward, y to the left and z up. One thread at a time. */
#ifndef TENON_WHEELS_H
#define TENON_WHEELS_H

#include "vehicles.h"

#define TN_WHEELS "tenon.wheels/1"

/* Each has the vehicle as `a`. Wheels that come down after a flight also raise TN_EVENT_LANDED,
 * and a hop TN_EVENT_JUMPED. */
#define TN_EVENT_LAP "lap" /* the number is the lap's time in seconds */
#define TN_EVENT_BOOSTED "boosted"
#define TN_EVENT_DRIFT_CHARGED "drift_charged" /* the number is the level that it has reached */
#define TN_EVENT_RESPAWNED "respawned" /* the text is "fell", "overturned", "stuck" or "asked" */

/* The contact is the one that the last tick acted on; all of it is empty in the air. */
typedef struct tn_wheel {
    tn_pose pose; /* of the hub, steered and rolled; the axle is its y */
    float radius;
    float travel;         /* the suspension's whole stroke */
    float compression;    /* how much of that is taken up */
    tn_id ground;         /* or TN_ID_NONE */
    const char *material; /* at most 63 bytes of its name; valid until the next tick or restore */
    tn_vec3 point;
    tn_vec3 normal;
    float load;        /* the force along the normal */
    float slip_along;  /* the speed at which the tyre slides forward over the ground */
    float slip_across; /* and to the left */
    uint32_t contents;
} tn_wheel;

typedef struct tn_kart {
    uint32_t wheel_count;
    uint32_t drifting;
    float steer_angle; /* degrees, of the front wheels; right is positive */
    float lean;        /* degrees from the vertical; right is positive */
    float boost;       /* seconds left */
    uint32_t laps;     /* completed */
    uint32_t waypoint; /* the next of its route, from 0 */
    float lap_time;    /* so far */
} tn_kart;

/* Since ABI 1.1. */
typedef struct tn_drift {
    int32_t side;   /* 1 to the right, -1 to the left, or 0 while there is none */
    uint32_t level; /* 0 to 2: letting go of the handbrake gives that many times `drift_boost` */
    float charge;   /* the level, with the way to the next as its fraction */
    uint32_t reserved;
} tn_drift;

typedef struct tn_wheels tn_wheels;
struct tn_wheels {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* Both return 0 and a neutral report for what does not exist. Wheels are numbered front to
     * rear, left before right. */
    uint32_t (*kart)(const tn_wheels *wheels, tn_id id, tn_kart *kart);
    uint32_t (*wheel)(const tn_wheels *wheels, tn_id id, uint32_t index, tn_wheel *wheel);

    /* These act in the next tick. A respawn puts it back where it last drove safely. */
    void (*boost)(const tn_wheels *wheels, tn_id id, float seconds);
    void (*respawn)(const tn_wheels *wheels, tn_id id);

    /* Since ABI 1.1. Makes a vehicle from the keys of a [kart] section, one to a line or between
     * commas: "preset = arcade, route = oval". Those that place it are not used. The name, the
     * settings and `id` may be NULL. Removing its body removes it. */
    tn_status (*add)(const tn_wheels *wheels, const char *name, tn_vec3 position, float yaw,
                     const char *settings, tn_id *id, tn_error *error);

    /* As `kart`. */
    uint32_t (*drift)(const tn_wheels *wheels, tn_id id, tn_drift *drift);
};

#endif
