/* [joint NAME] */
#ifndef SCENE_JOINT_SECTION_H
#define SCENE_JOINT_SECTION_H

#include "scene.h"

typedef struct joint_values {
    uint32_t kind, collide;
    const char *a, *b;
    tn_vec3 anchor, anchor_b, axis, side;
    /* Lengths or angles, by the kind, so they are parsed once that is known. */
    const char *limits, *motor_speed, *motor_target, *motor_force;
    const char *generic[6];
    float cone, twist[2];
    float frequency, damping_ratio;
    float break_force, break_torque;
    int32_t count[3], step[3];
    tn_vec3 spacing;
} joint_values;

#define JOINT_SETTING_COUNT 27u

extern const tn_setting joint_settings[JOINT_SETTING_COUNT];

/* As count_copies. */
tn_status count_joint_section(const tn_section *section, double *total, tn_error *error);

/* Once the scene's own objects are there. One that names another body waits, as a system may make
 * that. */
tn_status take_joint_section(struct scene *scene, const tn_section *section, tn_error *error);

/* Once every plugin has been created. */
tn_status add_waiting_joints(struct scene *scene, tn_error *error);

#endif
