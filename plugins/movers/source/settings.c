#include "settings.h"

#include "common/base/mover_instance.h"

#define NUMBER(...) MOVER_NUMBER(source_settings, __VA_ARGS__)
#define SWITCH(...) MOVER_SWITCH(source_settings, __VA_ARGS__)

static const tn_setting settings[] = {
    NUMBER(max_speed, SPEED, "320 in/s", "0", NULL, "running speed"),
    NUMBER(walk_speed, SPEED, "150 in/s", "0", NULL, "speed while the walk button is down"),
    NUMBER(duck_factor, NONE, "0.34", "0", "1", "share of the speed that is left when ducked"),
    NUMBER(accelerate, RATE, "10", "0", NULL, "wished speeds gained a second on the ground"),
    NUMBER(friction, RATE, "4", "0", NULL, "share of the speed lost a second on the ground"),
    NUMBER(stop_speed, SPEED, "100 in/s", "0", NULL, "friction acts on at least this speed"),
    NUMBER(edge_friction, NONE, "1", "0", NULL, "multiplies friction just before a drop"),
    NUMBER(slick_accelerate, RATE, "0", "0", NULL, "accelerate, on ground that has no grip at all"),
    NUMBER(teleport_skid, TIME, "0", "0", NULL, "the ground has no grip for so long after one"),

    NUMBER(air_accelerate, RATE, "10", "0", NULL, "wished speeds gained a second in the air"),
    NUMBER(air_speed_cap, SPEED, "30 in/s", "0", NULL,
           "air control adds speed along the wish only up to this"),
    NUMBER(rising_air_control, NONE, "1", "0", NULL,
           "multiplies air_accelerate while rising no faster than lift_off_speed"),
    NUMBER(gravity, ACCELERATION, NULL, "0", NULL, "downward; the scene's when left out"),
    NUMBER(max_velocity, SPEED, "3500 in/s", "0", NULL, "limit on the speed in any direction"),
    NUMBER(time_scale, NONE, "1", "0", "100", "how fast the player's own time runs"),
    NUMBER(jump_height, LENGTH, NULL, "0", NULL,
           "what a jump is aimed at; wins over jump_speed; 57 in when both are left out"),
    NUMBER(jump_speed, SPEED, NULL, "0", NULL, "upward speed of a jump, whatever the gravity"),
    NUMBER(tuck_share, NONE, "1", "0", "1",
           "of the height lost by a crouch_jump, the share by which the feet rise"),

    NUMBER(step_size, LENGTH, "18 in", "0", NULL, "tallest stair"),
    NUMBER(standable_normal, NONE, "0.7", "0.05", "1", "least z of a floor's normal"),
    NUMBER(ground_probe, LENGTH, "2 in", "0.1 in", NULL, "ground this near catches the feet"),
    NUMBER(lift_off_speed, SPEED, "140 in/s", "0", NULL, "rising faster than this is airborne"),
    NUMBER(ramp_launch_speed, SPEED, "400 in/s", "0", NULL,
           "a ramp can throw a player who runs faster than this into the air"),

    NUMBER(hull_width, LENGTH, "32 in", "1 in", NULL, "of the player's box"),
    NUMBER(hull_height, LENGTH, "72 in", "1 in", NULL, "standing"),
    NUMBER(eye_height, LENGTH, "64 in", "0", NULL, "standing"),
    NUMBER(duck_height, LENGTH, "36 in", "1 in", NULL, "of the box when ducked"),
    NUMBER(duck_eye_height, LENGTH, "28 in", "0", NULL, "when ducked"),

    NUMBER(swim_factor, NONE, "0.8", "0", NULL, "share of max_speed from waist depth on"),
    NUMBER(swim_accelerate, RATE, NULL, "0", NULL, "as accelerate, which is its default"),
    NUMBER(swim_friction, RATE, NULL, "0", NULL, "drag at full depth; friction by default"),
    NUMBER(sink_factor, NONE, "0.2", "0", "1", "share of the swimming speed at which to sink idly"),
    NUMBER(water_jump_speed, SPEED, "0", "0", NULL, "of the hop out of the water; 0 for none"),
    NUMBER(water_jump_reach, LENGTH, "72 in", "0", NULL,
           "above a swimmer's feet, the highest bank that it hops at"),
    NUMBER(ladder_speed, SPEED, "200 in/s", "0", NULL, "climbing speed"),
    NUMBER(noclip_factor, NONE, "4", "0", NULL, "multiplies max_speed in noclip"),

    NUMBER(safe_fall_speed, SPEED, "580 in/s", "0", NULL, "fastest landing without damage"),
    NUMBER(fatal_fall_speed, SPEED, "980 in/s", "0", NULL, "the landing that does 100 damage"),
    NUMBER(footstep_distance, LENGTH, "32 in", "1 in", NULL, "between footsteps"),
    NUMBER(footstep_speed, SPEED, "50 in/s", "0", NULL, "slower walking is silent"),

    SWITCH(crouch_jump, "on", "ducking in the air lifts the feet"),
    SWITCH(half_step_gravity, "off", "half of gravity before the move and half after it"),
    SWITCH(auto_hop, "off", "holding jump jumps again on landing"),
    SWITCH(slope_fix, "off", "every landing on a slope turns the velocity along it"),
    SWITCH(edge_fix, "off", "touching the very end of a ledge is a landing"),
    SWITCH(air_step, "off", "a player who is not rising steps onto ledges in the air too"),
    SWITCH(duck_slows_air, "on", "duck_factor cuts air control as well as ground speed"),
    SWITCH(limit_each_axis, "off", "max_velocity limits x, y and z apart"),
};

/* Source hops out of the water at 256 in/s under half of gravity, which goes as high as 362 does.
 */
static const tn_preset presets[] = {
    {"default", ""},
    {"hl2", "gravity = 600 in/s2\n"
            "max_speed = 190 in/s\n"
            "jump_speed = 160 in/s\n"
            "duck_factor = 0.33333333\n"
            "safe_fall_speed = 526.5 in/s\n"
            "fatal_fall_speed = 922.5 in/s\n"
            "water_jump_speed = 362 in/s\n"
            "rising_air_control = 0.25\n"
            "duck_slows_air = off\n"
            "limit_each_axis = on\n"},
    {"quake", "jump_speed = 270 in/s\n"
              "edge_friction = 2\n"
              "hull_height = 56 in\n"
              "eye_height = 46 in\n"
              "duck_height = 56 in\n"
              "duck_eye_height = 46 in\n"
              "duck_factor = 1\n"
              "swim_factor = 0.7\n"
              "water_jump_speed = 310 in/s\n"
              "water_jump_reach = 56 in\n"
              "ground_probe = 1 in\n"
              "lift_off_speed = 180 in/s\n"
              "max_velocity = 2000 in/s\n"
              "limit_each_axis = on\n"
              "slick_accelerate = 10\n"},
    {"quake3", "jump_speed = 270 in/s\n"
               "friction = 6\n"
               "air_accelerate = 1\n"
               "air_speed_cap = 100000 in/s\n"
               "max_velocity = 100000 in/s\n"
               "hull_width = 30 in\n"
               "hull_height = 56 in\n"
               "eye_height = 50 in\n"
               "duck_height = 40 in\n"
               "duck_eye_height = 36 in\n"
               "duck_factor = 0.25\n"
               "crouch_jump = off\n"
               "swim_factor = 0.5\n"
               "swim_accelerate = 4\n"
               "swim_friction = 3\n"
               "water_jump_speed = 350 in/s\n"
               "water_jump_reach = 44 in\n"
               "ground_probe = 0.25 in\n"
               "half_step_gravity = on\n"
               "air_step = on\n"
               "duck_slows_air = off\n"
               "slick_accelerate = 1\n"
               "teleport_skid = 0.16 s\n"},
    /* Counter-Strike: Source as surf servers set it up, by the figures of Momentum Mod. */
    {"surf", "gravity = 800 in/s2\n"
             "max_speed = 260 in/s\n"
             "accelerate = 5\n"
             "stop_speed = 75 in/s\n"
             "air_accelerate = 150\n"
             "rising_air_control = 0.25\n"
             "hull_height = 62 in\n"
             "duck_height = 45 in\n"
             "duck_eye_height = 47 in\n"
             "water_jump_speed = 362 in/s\n"
             "tuck_share = 0.5\n"
             "duck_slows_air = off\n"
             "limit_each_axis = on\n"
             "auto_hop = on\n"
             "slope_fix = on\n"},
};

const tn_section_kind source_section = {
    .name = "source",
    .help = "how players with this mover move",
    .settings = settings,
    .presets = presets,
    .setting_count = TN_COUNT(settings),
    .preset_count = TN_COUNT(presets),
    .values_size = sizeof(source_settings),
};
