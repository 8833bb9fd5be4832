#include "settings.h"

#define KEY(field, kind, measure) TN_FIELD(kart_settings, field, kind, measure)
#define TRIPLE(field, measure) KEY(field, NUMBER, measure), .components = 3
#define AXLE_KEY(axle, field, measure)                                                             \
    .name = #axle "_" #field, .type = TN_SETTING_NUMBER, .dimension = TN_DIMENSION_##measure,      \
    .offset = offsetof(kart_settings, axle) + offsetof(axle_settings, field)

static const char *const layouts[] = {
    [LAYOUT_KART] = "kart", [LAYOUT_BIKE] = "bike", [LAYOUT_TRIKE] = "trike", NULL};

static const char *const drifts[] = {[DRIFT_SLIDE] = "slide", [DRIFT_CARVE] = "carve", NULL};

/* clang-format off */
#define AXLE_KEYS(axle, top)                                                                       \
    {AXLE_KEY(axle, position, LENGTH), .components = 3, .fallback = (top), .least = "-50 m",       \
     .most = "50 m", .help = "the hub at the top of its travel; mirrored in y for a pair"},        \
    {AXLE_KEY(axle, tilt, ANGLE), .fallback = "0", .least = "-60", .most = "60",                   \
     .help = "of the suspension's axis about y; negative reaches forward"},                        \
    {AXLE_KEY(axle, radius, LENGTH), .fallback = "0.25 m", .least = "1 cm", .most = "10 m",        \
     .help = "of the wheel"},                                                                      \
    {AXLE_KEY(axle, hitbox, LENGTH), .least = "1 cm", .most = "10 m",                              \
     .help = "the radius of the sphere that meets the ground; by default the wheel's"},            \
    {AXLE_KEY(axle, travel, LENGTH), .fallback = "0.2 m", .least = "0", .most = "10 m",            \
     .help = "of the suspension"},                                                                 \
    {AXLE_KEY(axle, spring, NONE), .fallback = "35", .least = "0", .most = "100000",               \
     .help = "a wheel's stiffness over the vehicle's mass, per second squared"},                   \
    {AXLE_KEY(axle, damping, RATE), .fallback = "3.5", .least = "0", .most = "1000",               \
     .help = "a wheel's damping over the vehicle's mass"}

static const tn_setting kart_keys[] = {
    {TRIPLE(position, LENGTH), .fallback = "0 0 0", .least = "-6000 m", .most = "6000 m",
     .help = "of the chassis; one that is too low for its wheels is stood on them"},
    {KEY(yaw, NUMBER, ANGLE), .fallback = "0", .help = "0 faces +x and 90 faces +y"},
    {TRIPLE(velocity, SPEED), .fallback = "0 0 0", .help = "at the start"},
    {KEY(count, INTEGER, NONE), .components = 3, .fallback = "1 1 1", .least = "1", .most = "100",
     .help = "repeats it on a grid, x fastest, as NAME.0, NAME.1..."},
    {TRIPLE(spacing, LENGTH), .fallback = "3 3 3 m", .help = "of that grid"},
    {KEY(category, BITS, NONE), .fallback = "1", .help = "as a body's"},
    {KEY(mask, BITS, NONE), .fallback = "0xffffffffffffffff", .help = "as a body's"},

    {KEY(layout, CHOICE, NONE), .fallback = "kart", .choices = layouts,
     .help = "four wheels, two that lean, or one before two"},
    {KEY(mass, NUMBER, MASS), .fallback = "150", .least = "0.01", .most = "1000000",
     .help = "with the driver"},
    {TRIPLE(chassis, LENGTH), .fallback = "1.9 1.5 0.3 m", .least = "1 cm", .most = "50 m",
     .help = "the length, width and height of its box"},
    {TRIPLE(centre, LENGTH), .fallback = "0 0 -0.1 m", .least = "-50 m", .most = "50 m",
     .help = "of mass"},
    {KEY(chassis_friction, NUMBER, NONE), .fallback = "0.05", .least = "0", .most = "10",
     .help = "low, so that it glances off walls"},
    {KEY(gravity_scale, NUMBER, NONE), .fallback = "1", .least = "0", .most = "100",
     .help = "times the scene's gravity"},

    AXLE_KEYS(front, "0.65 0.55 -0.02 m"),
    AXLE_KEYS(rear, "-0.65 0.55 -0.02 m"),
    {TRIPLE(handle_position, LENGTH), .fallback = "0 0 0", .least = "-50 m", .most = "50 m",
     .help = "of a bike's handle, within which its front wheel is placed"},
    {TRIPLE(handle_angles, ANGLE), .fallback = "0 0 0", .least = "-60", .most = "60",
     .help = "of that handle, about x, then y, then z"},
    {KEY(extension_speed, NUMBER, SPEED), .fallback = "3 m/s", .least = "0.1 m/s",
     .most = "1000 m/s", .help = "the fastest that a wheel follows the ground down"},
    {KEY(max_lift, NUMBER, ACCELERATION), .fallback = "20 g", .least = "0", .most = "10000 g",
     .help = "the most that one spring gives the vehicle"},

    {KEY(bsp, PATH, NONE), .help = "a vehicle's BSP parameter file: replaces chassis and wheels"},
    {KEY(bike_parts, PATH, NONE), .help = "a bikePartsDispParam.bin: replaces the handle"},
    {KEY(bike_index, INTEGER, NONE), .fallback = "0", .least = "0",
     .help = "the record to take from it: the vehicle's id less 18"},
    {KEY(file_unit, NUMBER, LENGTH), .fallback = "1 cm", .least = "0.01 mm", .most = "1 m",
     .help = "the length of one unit in those files"},

    {KEY(top_speed, NUMBER, SPEED), .fallback = "32 m/s", .least = "0.1 m/s", .most = "500 m/s",
     .help = "on a level road"},
    {KEY(reverse_speed, NUMBER, SPEED), .fallback = "6 m/s", .least = "0.1 m/s", .most = "500 m/s",
     .help = "its top speed backward"},
    {KEY(acceleration, NUMBER, ACCELERATION), .fallback = "7 m/s2", .least = "0", .most = "100 g",
     .help = "from rest; it fades with the square of the speed"},
    {KEY(braking, NUMBER, ACCELERATION), .fallback = "10 m/s2", .least = "0", .most = "100 g",
     .help = "where the grip allows"},
    {KEY(rolling_resistance, NUMBER, ACCELERATION), .fallback = "0.4 m/s2", .least = "0",
     .most = "100 g", .help = "slows it when it coasts"},
    {KEY(friction, NUMBER, NONE), .fallback = "1.3", .least = "0", .most = "10",
     .help = "of the tyres, on ground of the usual friction, 0.8"},
    {KEY(max_steer, NUMBER, ANGLE), .fallback = "30", .least = "0", .most = "60",
     .help = "the front wheels' full lock"},
    {KEY(steer_rate, NUMBER, RATE), .fallback = "6", .least = "0.1",
     .help = "how fast the steering follows its control, in full locks"},
    {KEY(cornering, NUMBER, NONE), .fallback = "0.8", .least = "0.05", .most = "10",
     .help = "the share of the grip that full lock asks for at speed"},
    {KEY(stability, NUMBER, NONE), .fallback = "1", .least = "0", .most = "10",
     .help = "how firmly it is kept from spinning, and held in a drift"},
    {KEY(peak_slip, NUMBER, ANGLE), .fallback = "4", .least = "0.1", .most = "30",
     .help = "the slip angle at which a rolling tyre gives all its grip"},
    {KEY(weight_transfer, NUMBER, NONE), .fallback = "1", .least = "0", .most = "1",
     .help = "the share of their true leverage with which the tyres roll and pitch it"},
    {KEY(turn_rate, NUMBER, SPIN), .fallback = "3600", .least = "1",
     .help = "the fastest that steering turns it; a carved drift has half as much again"},
    {KEY(pivot_rate, NUMBER, SPIN), .fallback = "0", .least = "0", .most = "720",
     .help = "at which throttle and steering turn it on the spot, as against a wall"},
    {KEY(air_steer, NUMBER, SPIN), .fallback = "0", .least = "0", .most = "720",
     .help = "at which steering turns it and its path in the air"},
    {KEY(glance_angle, NUMBER, ANGLE), .fallback = "80", .least = "0", .most = "90",
     .help = "the steepest hit after which it swings along a wall; 0 leaves walls to the solver"},
    {KEY(drift, CHOICE, NONE), .fallback = "slide", .choices = drifts,
     .help = "a drift slides on its tyres, or carves: it keeps its side and its speed"},
    {KEY(drift_angle, NUMBER, ANGLE), .fallback = "22", .least = "0", .most = "60",
     .help = "between heading and travel, in a drift at full lock"},
    {KEY(drift_speed, NUMBER, SPEED), .fallback = "5 m/s", .least = "0.5 m/s",
     .help = "below this the handbrake only locks the wheels"},
    {KEY(hop_height, NUMBER, LENGTH), .fallback = "0", .least = "0", .most = "10 m",
     .help = "of the hop that pulling the handbrake gives under way"},
    {KEY(drift_charge, NUMBER, TIME), .fallback = "0.8", .least = "0.05", .most = "3600",
     .help = "of drifting at full lock, for each of the two levels of charge"},
    {KEY(drift_boost, NUMBER, TIME), .fallback = "0", .least = "0", .most = "60",
     .help = "of boost for each level, when the handbrake is let go"},
    {KEY(max_lean, NUMBER, ANGLE), .fallback = "45", .least = "0", .most = "60",
     .help = "of a bike"},
    {KEY(righting, NUMBER, RATE), .fallback = "3", .least = "0", .most = "15",
     .help = "how fast it levels out in the air"},
    {KEY(boost_time, NUMBER, TIME), .fallback = "1", .least = "0", .most = "3600",
     .help = "for which a pad's boost lasts"},
    {KEY(boost_speed, NUMBER, NONE), .fallback = "1.3", .least = "1", .most = "10",
     .help = "times the top speed during a boost, on any surface"},
    {KEY(boost_acceleration, NUMBER, ACCELERATION), .fallback = "8 m/s2", .least = "0",
     .most = "100 g", .help = "on top of the engine's"},
    {KEY(respawn, SWITCH, NONE), .fallback = "on",
     .help = "put it back when it falls, overturns, is beached, or is stuck under its autopilot"},

    {KEY(throttle, NUMBER, NONE), .fallback = "0", .least = "0", .most = "1",
     .help = "the control's value at the start"},
    {KEY(steer, NUMBER, NONE), .fallback = "0", .least = "-1", .most = "1", .help = "likewise"},
    {KEY(route, TEXT, NONE), .help = "the name of the [route] on which its laps are counted"},
    {KEY(autopilot, SWITCH, NONE), .fallback = "on", .help = "it drives its route by itself"},
    {KEY(pace, NUMBER, NONE), .fallback = "0.8", .least = "0.05", .most = "2",
     .help = "the share of its cornering and braking that the autopilot plans on"},
};

#define BIKE                                                                                       \
    "layout = bike\nmass = 120\nchassis = 1.8 0.4 0.4 m\ncentre = 0 0 -0.12 m\n"                   \
    "handle_position = 0.45 0 0.3 m\nhandle_angles = 0 -20 0\n"                                    \
    "front_position = 0 0 -0.42 m\nfront_radius = 0.3 m\nfront_travel = 0.28 m\n"                  \
    "rear_position = -0.68 0 -0.1 m\nrear_radius = 0.3 m\nrear_travel = 0.26 m\n"

#define ARCADE                                                                                     \
    "gravity_scale = 1.6\nfriction = 3\npeak_slip = 1.5\nweight_transfer = 0.12\n"                 \
    "braking = 22 m/s2\nreverse_speed = 8 m/s\nrolling_resistance = 2.5 m/s2\nsteer_rate = 8\n"    \
    "pivot_rate = 100\nair_steer = 45\nrighting = 4\n"                                             \
    "drift = carve\nhop_height = 0.25 m\ndrift_boost = 0.7\nboost_acceleration = 20 m/s2\n"

static const tn_preset presets[] = {
    {"kart", ""},
    {"bike", BIKE "front_spring = 60\nfront_damping = 6.5\nrear_spring = 60\nrear_damping = 6.5\n"
             "top_speed = 34 m/s\nreverse_speed = 3 m/s\nacceleration = 7.5 m/s2\n"
             "braking = 8.5 m/s2\ncornering = 0.75\nsteer_rate = 4\ndrift_angle = 16\n"},
    {"arcade", ARCADE "front_spring = 56\nfront_damping = 4.5\nrear_spring = 56\nrear_damping = 4.5\n"
               "top_speed = 28 m/s\nacceleration = 13 m/s2\ncornering = 0.56\nturn_rate = 90\n"
               "drift_angle = 28\n"},
    {"arcade-bike", BIKE ARCADE
                    "front_spring = 96\nfront_damping = 8\nrear_spring = 96\nrear_damping = 8\n"
                    "top_speed = 28.5 m/s\nacceleration = 14 m/s2\ncornering = 0.58\n"
                    "turn_rate = 100\ndrift_angle = 18\nmax_lean = 30\n"},
};

static const tn_setting surface_keys[] = {
    {TN_FIELD(surface_settings, speed, NUMBER, NONE), .least = "0.01", .most = "10",
     .help = "times a vehicle's top speed; by default 1, or that of a track's material"},
    {TN_FIELD(surface_settings, grip, NUMBER, NONE), .least = "0", .most = "10",
     .help = "times its tyres' friction; likewise"},
    {TN_FIELD(surface_settings, boost, SWITCH, NONE), .fallback = "off",
     .help = "makes it a boost pad"},
};

const tn_section_kind wheel_sections[SECTION_KINDS] = {
    [SECTION_KART] = {.name = "kart", .help = "a kart or a bike; x is forward, y left and z up",
                      .settings = kart_keys, .setting_count = TN_COUNT(kart_keys),
                      .presets = presets, .preset_count = TN_COUNT(presets),
                      .values_size = sizeof(kart_settings), .flags = TN_SECTION_NAMED},
    [SECTION_ROUTE] = {.name = "route",
                       .help = "a loop of waypoints, one \"LABEL = x y z\" a line, from the finish",
                       .flags = TN_SECTION_NAMED | TN_SECTION_OPEN},
    [SECTION_SURFACE] = {.name = "surface", .help = "what the material of this name is to a wheel",
                         .settings = surface_keys, .setting_count = TN_COUNT(surface_keys),
                         .values_size = sizeof(surface_settings), .flags = TN_SECTION_NAMED},
};
/* clang-format on */
