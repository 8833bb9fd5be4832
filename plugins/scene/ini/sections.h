/* The scene's kinds of section, and filling a new scene from them. */
#ifndef SCENE_SECTIONS_H
#define SCENE_SECTIONS_H

#include <tenon/plugin.h>

#include "scene.h"

/* Of [scene], which is the request's first section. */
typedef struct scene_values {
    tn_vec3 gravity;
    uint32_t sleep;
    float world_friction;
} scene_values;

enum {
    SECTION_KIND_COUNT = 6
};
extern const tn_section_kind section_kinds[SECTION_KIND_COUNT];

/* Adds the chosen worlds, and the ini's materials, objects and joints. */
tn_status populate(struct scene *scene, const tn_create_request *request, tn_error *error);

#endif
