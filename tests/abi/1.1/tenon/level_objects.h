/* Offered by a world whose file also has bodies, sensors or joints. Since ABI 1.1. */
#ifndef TENON_LEVEL_OBJECTS_H
#define TENON_LEVEL_OBJECTS_H

#include "joints.h"

#define TN_LEVEL_OBJECTS "tenon.level-objects/1"

typedef struct tn_level_objects tn_level_objects;
struct tn_level_objects {
    uint32_t size;
    uint32_t count; /* of the bodies and sensors that `add` makes */
    void *self;

    /* The scene calls this for the ini's worlds, after the ini's bodies and actors and before its
     * joints. A game calls it for a world that it has loaded and added. A name that is taken gets a
     * number after it. The objects are then the scene's, like any others. It has the rules on
     * threads of TN_BODIES. A failure adds nothing, and its message names the file and the object.
     */
    tn_status (*add)(const tn_level_objects *objects, const tn_bodies *bodies,
                     const tn_joints *joints, tn_error *error);
};

#endif
