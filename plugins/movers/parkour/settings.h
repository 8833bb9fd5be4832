/* The [parkour] section. settings.c says what each figure means. */
#ifndef PARKOUR_SETTINGS_H
#define PARKOUR_SETTINGS_H

#include <tenon/settings.h>

#include "table.h"

typedef struct parkour_settings {
    float radius, height, eye_height, crouch_height, crouch_eye_height, step_size, max_slope;
    float run_speed, walk_speed, crouch_speed, acceleration, braking, ground_drag;
    float gravity, fall_gravity, air_steering, air_drag, max_velocity;
    float jump_speed, double_jump_speed, coyote_time, jump_buffer;
    float slide_start_speed, slide_end_speed, slide_boost, slide_drag, slide_steering;
    float bullet_jump_speed, bullet_jump_carry, bullet_jump_min_pitch, bullet_jump_max_pitch;
    float bullet_jump_time, bullet_jump_gravity, bullet_jump_steering;
    float aim_glide_time, aim_glide_gravity, aim_glide_fall_speed, aim_glide_steering;
    float wall_run_time, wall_run_min_speed, wall_run_sink_speed, wall_run_reach, wall_run_lean;
    float wall_climb_speed, wall_climb_time, wall_hop_speed, wall_hop_push, wall_hop_time;
    float ledge_reach, ledge_speed, swim_speed, swim_drag, ladder_speed;
    uint32_t may_follow[MOVE_COUNT][MOVE_COUNT]; /* by next move, then by last */
} parkour_settings;

extern const tn_section_kind parkour_section;

#endif
