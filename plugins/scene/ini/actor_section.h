/* [actor NAME] */
#ifndef SCENE_ACTOR_SECTION_H
#define SCENE_ACTOR_SECTION_H

#include "scene.h"

typedef struct actor_values {
    tn_vec3 position;
    int32_t spawn;
    tn_vec3 velocity;
    float yaw, pitch;
    const char *mover;
    uint32_t solid, knockback;
    float mass;
    int32_t count;
    const char *tag;
    uint64_t user_data;
} actor_values;

enum {
    ACTOR_SETTING_COUNT = 12
};
extern const tn_setting actor_settings[ACTOR_SETTING_COUNT];

tn_status count_actor_section(const tn_section *section, double *total, tn_error *error);
tn_status add_actor_section(struct scene *scene, const tn_section *section, tn_error *error);

#endif
