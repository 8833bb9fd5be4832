/* What the two sides of a contact are made of. */
#ifndef RIGID_SURFACES_H
#define RIGID_SURFACES_H

#include "../rigid.h"

/* Whether either may have more than one friction and one bounciness all over. */
static inline bool has_surfaces(const rigid_solver *rigid, const rigid_body *a, const rigid_body *b)
{
    return a->has_surfaces || b->has_surfaces ||
           (rigid->request.surfaces && b->kind != TN_BODY_DYNAMIC);
}

/* One side of a pair. The normal leaves that side, and is in its axes, as the velocity is. */
tn_surface surface_at(const rigid_solver *rigid, uint32_t index, uint32_t shape, uint32_t source,
                      tn_vec3 normal);

/* Both together. The velocity is that of the first body against the second when they grip. */
tn_surface surface_between(const rigid_solver *rigid, const body_pair *pair, part_origin origin,
                           tn_vec3 normal);

/* The name of the face of a world that the second side is, or NULL. */
const char *face_material(const rigid_solver *rigid, const body_pair *pair, part_origin origin,
                          tn_vec3 normal);

/* An origin's shape, which may be from before the body was redefined. */
uint32_t present_shape(const rigid_solver *rigid, uint32_t body, uint32_t shape);

#endif
