/* The keys of a [joint] section, and the limits and drives that they make. */
#ifndef SCENE_JOINT_KEYS_H
#define SCENE_JOINT_KEYS_H

#include "scene.h"
#include "section_rules.h"

typedef struct joint_values {
    uint32_t kind; /* one of TN_JOINT_KIND_ */
    uint32_t collide;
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

typedef struct joint_reader {
    struct scene *scene;
    const tn_section *section;
    const joint_values *values;
    tn_error *error;
} joint_reader;

static inline tn_status refuse_key(const joint_reader *reader, const char *key, const char *cause)
{
    return blame_section(reader->section, key,
                         tn_fail(reader->error, TN_BAD_INPUT, "\"%s\" %s", key, cause),
                         reader->error);
}

static inline bool has_key(const joint_reader *reader, const char *key)
{
    return tn_section_entry(reader->section, key) != NULL;
}

/* Refuses a key that means nothing to the joint's kind, or without another. */
tn_status refuse_foreign_keys(const joint_reader *reader);

/* All but its bodies and frames. `length` is between its anchors. */
tn_status parse_joint(const joint_reader *reader, float length, tn_joint *joint);

/* Of its frames, in space. */
tn_status find_rotation(const joint_reader *reader, tn_quat *rotation);

#endif
