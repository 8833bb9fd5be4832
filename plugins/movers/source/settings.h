/* The [source] section. settings.c says what each figure means. */
#ifndef SOURCE_SETTINGS_H
#define SOURCE_SETTINGS_H

#include <tenon/settings.h>

typedef struct source_settings {
    float max_speed, walk_speed, duck_factor;
    float accelerate, friction, stop_speed, edge_friction, slick_accelerate, teleport_skid;
    float air_accelerate, air_speed_cap, rising_air_control, gravity, max_velocity, time_scale;
    float jump_height, jump_speed, tuck_share;
    float step_size, standable_normal, ground_probe, lift_off_speed, ramp_launch_speed;
    float hull_width, hull_height, eye_height, duck_height, duck_eye_height;
    float swim_factor, swim_accelerate, swim_friction, sink_factor;
    float water_jump_speed, water_jump_reach;
    float ladder_speed, noclip_factor;
    float safe_fall_speed, fatal_fall_speed, footstep_distance, footstep_speed;
    uint32_t crouch_jump, half_step_gravity, auto_hop, slope_fix, edge_fix;
    uint32_t air_step, duck_slows_air, limit_each_axis;
} source_settings;

extern const tn_section_kind source_section;

#endif
