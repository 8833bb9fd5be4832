#include "settings.h"

#include "common/base/mover_instance.h"

#define NUMBER(...) MOVER_NUMBER(parkour_settings, __VA_ARGS__)

/* A switch for each Y and N of the table. */
#define RULE(next, last, value)                                                                    \
    {.name = #next "_after_" #last,                                                                \
     .type = TN_SETTING_SWITCH,                                                                    \
     .offset = offsetof(parkour_settings, may_follow[MOVE_##next][MOVE_##last]),                   \
     .fallback = (value),                                                                          \
     .help = "whether " #next " may follow " #last},
#define RULE_Y(next, last) RULE(next, last, "on")
#define RULE_N(next, last) RULE(next, last, "off")
#define RULE__(next, last)
/* clang-format off */
#define RULES(next, wanted, impulse, effect, over, a, b, c, d, e, f, g, h, i)       \
    RULE_##a(next, grounded)    RULE_##b(next, slide)       RULE_##c(next, airborne) \
    RULE_##d(next, bullet_jump) RULE_##e(next, double_jump) RULE_##f(next, wall_run) \
    RULE_##g(next, wall_hop)    RULE_##h(next, aim_glide)   RULE_##i(next, swimming)
/* clang-format on */

static const tn_setting settings[] = {
    NUMBER(radius, LENGTH, "0.4 m", "0.02 m", NULL, "of the capsule"),
    NUMBER(height, LENGTH, "1.8 m", "0.04 m", NULL, "standing, with both caps"),
    NUMBER(eye_height, LENGTH, "1.6 m", "0", NULL, "standing"),
    NUMBER(crouch_height, LENGTH, "0.9 m", "0.04 m", NULL, "while ducking or sliding"),
    NUMBER(crouch_eye_height, LENGTH, "0.75 m", "0", NULL, "while ducking or sliding"),
    NUMBER(step_size, LENGTH, "0.46 m", "0", NULL, "tallest stair"),
    NUMBER(max_slope, ANGLE, "46", "1", "85", "steepest floor"),

    NUMBER(run_speed, SPEED, "7.5 m/s", "0", NULL, "at full input"),
    NUMBER(walk_speed, SPEED, "3 m/s", "0", NULL, "while the walk button is down"),
    NUMBER(crouch_speed, SPEED, "2.5 m/s", "0", NULL, "while crouched"),
    NUMBER(acceleration, ACCELERATION, "60 m/s2", "0", NULL, "on the ground and along walls"),
    NUMBER(braking, ACCELERATION, "40 m/s2", "0", NULL, "on the ground without input"),
    NUMBER(ground_drag, RATE, "4", "0", NULL, "how fast a runner loses speed above the wished one"),

    NUMBER(gravity, ACCELERATION, NULL, "0", NULL, "downward; the scene's when left out"),
    NUMBER(fall_gravity, NONE, "1", "0", NULL, "multiplies gravity on the way down"),
    NUMBER(air_steering, ACCELERATION, "10 m/s2", "0", NULL, "never adds speed above run_speed"),
    NUMBER(air_drag, RATE, "0.05", "0", NULL, "share of the horizontal speed lost a second"),
    NUMBER(max_velocity, SPEED, "60 m/s", "0", NULL, "limit on the speed in any direction"),

    NUMBER(jump_speed, SPEED, "5 m/s", "0", NULL, "upward, from the ground"),
    NUMBER(double_jump_speed, SPEED, "4.5 m/s", "0", NULL, "upward, from the peak or a fall"),
    NUMBER(coyote_time, TIME, "0.1", "0", NULL, "ground or a wall still counts for this long"),
    NUMBER(jump_buffer, TIME, "0.15", "0", NULL, "a press of jump waits this long for its chance"),

    NUMBER(slide_start_speed, SPEED, "3.5 m/s", "0", NULL, "ducking any slower only crouches"),
    NUMBER(slide_end_speed, SPEED, "1.66 m/s", "0", NULL, "a slide ends below this"),
    NUMBER(slide_boost, SPEED, "1 m/s", "0", NULL, "added on entry, up to this above run_speed"),
    NUMBER(slide_drag, RATE, "0.7", "0", NULL, "share of the speed lost a second"),
    NUMBER(slide_steering, ACCELERATION, "6 m/s2", "0", NULL, "turns a slide; adds no speed"),

    NUMBER(bullet_jump_speed, SPEED, "12 m/s", "0", NULL, "along the view, from rest"),
    NUMBER(bullet_jump_carry, NONE, "0.5", "0", "1", "share of the forward speed that is added"),
    NUMBER(bullet_jump_min_pitch, ANGLE, "20", "0", "90", "a lower view launches at this"),
    NUMBER(bullet_jump_max_pitch, ANGLE, "80", "0", "90", "a higher view launches at this"),
    NUMBER(bullet_jump_time, TIME, "0.8", "0", NULL, "how long its gravity and steering last"),
    NUMBER(bullet_jump_gravity, NONE, "0.8", "0", NULL, "multiplies gravity"),
    NUMBER(bullet_jump_steering, ACCELERATION, "4 m/s2", "0", NULL, "in place of air_steering"),

    NUMBER(aim_glide_time, TIME, "3", "0", NULL, "in all, between landings"),
    NUMBER(aim_glide_gravity, NONE, "0.15", "0", NULL, "multiplies gravity on the way down"),
    NUMBER(aim_glide_fall_speed, SPEED, "2 m/s", "0", NULL,
           "a faster fall is slowed to this on entry"),
    NUMBER(aim_glide_steering, ACCELERATION, "6 m/s2", "0", NULL, "in place of air_steering"),

    NUMBER(wall_run_time, TIME, "3.5", "0", NULL, "in all, between landings and wall hops"),
    NUMBER(wall_run_min_speed, SPEED, "3 m/s", "0.1 m/s", NULL, "along the wall"),
    NUMBER(wall_run_sink_speed, SPEED, "0.2 m/s", "0", NULL, "fastest descent"),
    NUMBER(wall_run_reach, LENGTH, "0.25 m", "0.01 m", NULL, "widest gap between capsule and wall"),
    NUMBER(wall_run_lean, ANGLE, "15", "0", "45", "how far a wall may be from upright"),
    NUMBER(wall_climb_speed, SPEED, "4 m/s", "0", NULL, "up a wall that the runner steers into"),
    NUMBER(wall_climb_time, TIME, "0.5", "0", NULL, "in all, between landings"),
    NUMBER(wall_hop_speed, SPEED, "5 m/s", "0", NULL, "upward"),
    NUMBER(wall_hop_push, SPEED, "4 m/s", "0", NULL, "away from the wall"),
    NUMBER(wall_hop_time, TIME, "0.2", "0", NULL, "without steering, to get clear of the wall"),

    NUMBER(ledge_reach, LENGTH, "0.3 m", "0", NULL, "of the hands, above the standing height"),
    NUMBER(ledge_speed, SPEED, "4 m/s", "0.1 m/s", NULL, "of pulling up; half of it sideways"),
    NUMBER(swim_speed, SPEED, "4.5 m/s", "0", NULL, "also the fastest wading, from waist depth on"),
    NUMBER(swim_drag, RATE, "4", "0", NULL, "how fast a swimmer's velocity nears the wished one"),
    NUMBER(ladder_speed, SPEED, "4 m/s", "0", NULL, "in any direction"),

    PARKOUR_MOVES(RULES)};

const tn_section_kind parkour_section = {
    .name = "parkour",
    .help = "how runners with this mover move, and which move may follow which",
    .settings = settings,
    .setting_count = TN_COUNT(settings),
    .values_size = sizeof(parkour_settings),
};
