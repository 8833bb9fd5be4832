/* From an OBJ or KCL file to a level. */
#ifndef MESH_LOAD_H
#define MESH_LOAD_H

#include "common/level/level.h"

enum {
    UP_IS_Y,
    UP_IS_Z
};

typedef struct mesh_settings {
    const char *file;
    float scale;
    uint32_t up;
} mesh_settings;

tn_status mesh_load(const tn_host *host, const mesh_settings *settings, level **result,
                    tn_error *error);

#endif
