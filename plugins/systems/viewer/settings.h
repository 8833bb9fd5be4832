/* The [viewer] section. settings.c says what each value means. */
#ifndef VIEWER_SETTINGS_H
#define VIEWER_SETTINGS_H

#include <tenon/settings.h>
#include <tenon/vector.h>

typedef struct viewer_settings {
    int32_t width, height, samples;
    uint32_t shadows;
    float field_of_view, sensitivity;
    const char *follow;
    uint32_t camera;
    tn_vec3 position;
    float yaw, pitch;
    uint32_t wireframe, clips, keys;
} viewer_settings;

extern const tn_section_kind viewer_section;

#endif
