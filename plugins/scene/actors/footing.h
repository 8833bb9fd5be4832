/* The surfaces that an actor stands on and runs into. */
#ifndef SCENE_FOOTING_H
#define SCENE_FOOTING_H

#include "scene.h"

/* The material and the shape of an object or the level, where the hull is against it with that
 * normal. NULL and 0 if it has moved on since. */
const char *material_beside(const struct scene *scene, const tn_mover_state *body, tn_id other,
                            tn_vec3 normal, uint32_t *shape);

/* All zero in the air, and on the usual ground. */
typedef struct footing {
    float slip;   /* as in tn_move_request */
    tn_vec3 belt; /* the ground's surface velocity */
} footing;

footing footing_of(const struct scene *scene, const tn_mover_state *body);

#endif
