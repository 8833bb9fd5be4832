/* What materials do to bodies that neither turn nor feel Coulomb's friction: they bounce them,
 * scale their ground drag, and make that drag act toward a belt's velocity. */
#ifndef BODY_WORLD_SURFACES_H
#define BODY_WORLD_SURFACES_H

#include "body_world.h"

static inline bool has_surfaces(const body_world *world)
{
    return world->has_surfaces || world->level_surfaces;
}

/* As in an impact. */
typedef struct face {
    uint32_t piece;
    const char *material;
} face;

/* Of an obstacle that the mover touches with that normal. It is felt for again when asked, since
 * few steps ask. */
face face_touched(const body_world *world, const body *mover, body *other, tn_vec3 normal);

float bounciness_between(const body_world *world, const body *mover, body *other, tn_vec3 normal);

typedef struct traction {
    float grip;   /* scales the ground drag */
    tn_vec3 belt; /* the level velocity of the surface under the body, or under its stack */
} traction;

traction traction_on(const body_world *world, const body *item, const touch *ground);

#endif
