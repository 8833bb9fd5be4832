/* The ini's sections, as the host hands them over. */
#ifndef WHEEL_SETTINGS_H
#define WHEEL_SETTINGS_H

#include <tenon/settings.h>

enum {
    LAYOUT_KART,
    LAYOUT_BIKE,
    LAYOUT_TRIKE
};

enum {
    DRIFT_SLIDE,
    DRIFT_CARVE
};

typedef struct axle_settings {
    tn_vec3 position;
    float tilt;
    float radius, hitbox;
    float travel;
    float spring, damping;
} axle_settings;

typedef struct kart_settings {
    tn_vec3 position;
    float yaw;
    tn_vec3 velocity;
    int32_t count[3];
    tn_vec3 spacing;
    uint64_t category, mask;

    uint32_t layout;
    float mass;
    tn_vec3 chassis, centre;
    float chassis_friction, gravity_scale;

    axle_settings front, rear;
    tn_vec3 handle_position, handle_angles;
    float extension_speed, max_lift;

    const char *bsp, *bike_parts;
    int32_t bike_index;
    float file_unit;

    float top_speed, reverse_speed, acceleration, braking, rolling_resistance;
    float friction, max_steer, steer_rate, cornering, stability;
    float peak_slip, weight_transfer, turn_rate, pivot_rate, air_steer, glance_angle;
    float max_lean, righting;
    uint32_t drift;
    float drift_angle, drift_speed, hop_height, drift_charge, drift_boost;
    float boost_time, boost_speed, boost_acceleration;
    uint32_t respawn;

    float throttle, steer;
    const char *route;
    uint32_t autopilot;
    float pace;
} kart_settings;

typedef struct surface_settings {
    float speed, grip;
    uint32_t boost;
} surface_settings;

enum {
    SECTION_KART,
    SECTION_ROUTE,
    SECTION_SURFACE,
    SECTION_KINDS
};

extern const tn_section_kind wheel_sections[SECTION_KINDS];

#endif
