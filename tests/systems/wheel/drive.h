/* A scene with one vehicle, named "kart", and its tables at hand. */
#ifndef TESTS_WHEEL_DRIVE_H
#define TESTS_WHEEL_DRIVE_H

#include <tenon/wheels.h>

#include "support/stage.h"

#define GRAVITY 9.81

/* Continues IN_METRES or IN_INCHES, and takes a solver. */
#define ON_BLOCKS "solver = %s\nworld = boxes\nsystems = wheel\n"
#define FLOOR "[block floor]\nmin = -1500 -1500 -1 m\nmax = 1500 1500 0 m\n"

#define ON_MESH "solver = %s\nworld = mesh\nsystems = wheel\n[mesh]\nup = z\nfile = %s\n"

enum {
    KART,
    BIKE,
    ARCADE,
    ARCADE_BIKE,
    PRESET_COUNT
};

extern const char *const presets[PRESET_COUNT];
extern const char *const solvers[];
extern const int solver_count;

typedef struct drive {
    stage on;
    tn_id id;
    const tn_vehicles *vehicles;
    const tn_wheels *wheels;
} drive;

drive drive_on(stage on);

/* On a level floor under rigid-prop, with more lines for its section. */
drive drive_open(const char *preset, int rate, const char *more);

/* Lines for its section that start it from that point on the floor, at a yaw and a speed. */
const char *heading_off(double x, double y, double yaw, double speed);

/* How high its origin is when it stands on a floor at 0. */
double ride_height(int preset);

void drive_close(drive *test);

void drive_for(drive *test, tn_controls controls, double seconds);
void drive_tick(drive *test, tn_controls controls);

tn_object chassis_of(const drive *test);
tn_kart kart_of(const drive *test);
tn_wheel wheel_of(const drive *test, uint32_t index);
double speed_of(const drive *test); /* along its facing */
double yaw_of(const drive *test);
double upright_of(const drive *test); /* the cosine of its tilt */

#endif
