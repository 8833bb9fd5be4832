/* The buoyancy system's data, which its files share. It remembers nothing from tick to tick. */
#ifndef BUOYANCY_BUOYANCY_H
#define BUOYANCY_BUOYANCY_H

#include <stdbool.h>
#include <tenon/bodies.h>
#include <tenon/host.h>
#include <tenon/materials.h>
#include <tenon/queries.h>
#include <tenon/system.h>

typedef struct buoyancy_settings {
    float density;
    tn_vec3 current;
    float drag, damping, wave_damping;
} buoyancy_settings;

struct buoyancy {
    const tn_host *host;
    const buoyancy_settings *settings;
    const tn_bodies *bodies;
    const tn_queries *queries;
    const tn_materials *materials;
    tn_system system;
};

/* What a shape is in. */
typedef struct liquid {
    tn_plane surface;
    bool covers;   /* all of it */
    float density; /* in kilograms a native cube */
    tn_vec3 current;
} liquid;

/* liquid.c: false where there is none. The pose includes the shape's offset. */
bool find_liquid(const struct buoyancy *water, const tn_world *view, const tn_shape *shape,
                 tn_pose pose, tn_vec3 up, liquid *found);

/* water_load.c: false for a body that is dry. */
bool find_water_load(const struct buoyancy *water, const tn_world *view, tn_id id, tn_load *load);

#endif
