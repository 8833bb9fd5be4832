/* What an object's surfaces come to, in the order that tenon/materials.h gives. */
#ifndef SCENE_SURFACES_H
#define SCENE_SURFACES_H

#include "scene.h"

static inline bool surface_runs(const tn_surface *surface)
{
    return tn_dot(surface->velocity, surface->velocity) > 0;
}

/* The numbers of a definition. */
static inline tn_surface surface_of_body(const tn_body *body)
{
    return (tn_surface){body->friction,         body->bounciness, body->rolling_resistance,
                        body->surface_velocity, TN_COMBINE_USUAL, TN_COMBINE_USUAL};
}

static inline void body_set_surface(tn_body *body, tn_surface surface)
{
    body->friction = surface.friction;
    body->bounciness = surface.bounciness;
    body->rolling_resistance = surface.rolling_resistance;
    body->surface_velocity = surface.velocity;
}

/* With nothing unset, where no shape has a material of its own. */
tn_surface whole_surface(const struct scene *scene, const tn_body *body);

/* The name that traces and events give a shape. `face` is that of a group's face, or NULL. */
const char *material_at(const tn_body *body, uint32_t shape, const char *face);

/* The same for an object or the level. */
const char *material_of(const population *all, tn_id id, uint32_t shape, const char *face);

/* As tn_materials.surface_of, with NULL for the level. */
tn_surface surface_met(const struct scene *scene, const object *item, const char *name);

/* The same surface's velocity along a plane. */
tn_vec3 belt_velocity(const struct scene *scene, const object *item, const char *name,
                      tn_vec3 normal);

/* For tn_body.surfaces, until the next call. False when memory runs out. */
bool list_surfaces(struct scene *scene, const tn_body *body, const tn_surface **surfaces);

/* These name the capability that the solver lacks. */
tn_status refuse_unsupported_surface(const struct scene *scene, const tn_surface *surface,
                                     const char *name, tn_error *error);
tn_status refuse_unsupported_surfaces(const struct scene *scene, const tn_body *body,
                                      tn_error *error);

#endif
