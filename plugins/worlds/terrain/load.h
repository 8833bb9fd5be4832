/* From a height map, and maps of its materials and holes, to a level. */
#ifndef TERRAIN_LOAD_H
#define TERRAIN_LOAD_H

#include "common/level/level.h"

typedef struct terrain_settings {
    const char *file;
    int32_t columns;
    float size[2];
    float height[2];
    tn_vec3 position;
    tn_vec3 rotation;
    const char *materials;
    const char *material_map;
    const char *holes;
} terrain_settings;

tn_status terrain_load(const tn_host *host, const tn_section *section, level **result,
                       tn_error *error);

#endif
