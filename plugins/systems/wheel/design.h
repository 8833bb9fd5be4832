/* How a vehicle is built: its chassis, and where its wheels hang. */
#ifndef WHEEL_DESIGN_H
#define WHEEL_DESIGN_H

#include <tenon/body.h>
#include <tenon/host.h>

#include "settings.h"

#define MOST_WHEELS 4
#define MOST_HITBOXES 16

/* In hitbox radii. A hitbox that is larger than its wheel would lift a leaning bike's tyre off the
 * ground, so it moves toward the high side. */
#define LEAN_SHIFT 0.3f

/* The part of a design that the ini and the parameter files can each give. */
typedef struct parts {
    axle_settings front, rear;
    tn_pose handle;
    tn_shape shapes[MOST_HITBOXES];
    uint32_t shape_count;
    tn_vec3 centre;
    tn_vec3 inertia; /* over the mass */
    float spawn_height;
} parts;

/* A wheel's place in the chassis's frame, the handle's transform included. */
typedef struct mount {
    tn_vec3 top;
    tn_vec3 axis; /* unit, downward */
    float radius, hitbox;
    float travel;
    float spring, damping; /* over the vehicle's mass */
    uint32_t steers;
} mount;

typedef struct design {
    parts made_of;
    mount mounts[MOST_WHEELS];
    uint32_t wheel_count;
    float rear_x; /* of the rear hubs, at half travel */
    float wheelbase;
    tn_bounds chassis;
    tn_bounds reach;     /* around that, and all that the wheels can touch */
    float lowest_height; /* of the origin over level ground, with the suspension bottomed out */
} design;

/* From a [kart] section and the files that it names. */
tn_status design_vehicle(const tn_host *host, const tn_section *section, design *result,
                         tn_error *error);

/* Of a solid box of unit mass with these full sizes. */
static inline tn_vec3 box_inertia(tn_vec3 size)
{
    const tn_vec3 squared = {size.x * size.x, size.y * size.y, size.z * size.z};
    return tn_scale(tn_vec(squared.y + squared.z, squared.x + squared.z, squared.x + squared.y),
                    1.0f / 12);
}

#endif
