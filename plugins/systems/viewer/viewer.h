/* The viewer's settings, and what its parts see of the simulation. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include <stdbool.h>
#include <tenon/actors.h>
#include <tenon/bodies.h>
#include <tenon/host.h>
#include <tenon/origin.h>
#include <tenon/queries.h>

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

typedef struct stage {
    const tn_host *host;
    const viewer_settings *settings;
    const tn_bodies *bodies;
    const tn_actors *actors;
    const tn_queries *queries;
    const tn_origin *origin;
} stage;

#endif
