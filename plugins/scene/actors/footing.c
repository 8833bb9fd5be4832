#include "footing.h"

#include "materials/surfaces.h"
#include "objects/slots.h"
#include "space/view.h"

/* A mover's ground may be this far below it. */
static const float REACH_INCHES = 2.5f;

const char *material_beside(const struct scene *scene, const tn_mover_state *body, tn_id other,
                            tn_vec3 normal, uint32_t *shape)
{
    const object *item = find_object(&scene->now, other);
    const tn_trace_request request = tn_trace_between(
        body->hull, body->position,
        tn_add_scaled(body->position, normal, -REACH_INCHES * scene->host->inch), TN_MASK_PLAYER);
    tn_trace_hit hit;
    *shape = 0;
    if (item) {
        hit = trace_shapes(scene, item, item->pose, &request, shape);
    } else {
        scene->level.world.trace(&scene->level.world, &request, &hit);
    }
    return hit.fraction < 1 ? hit.material : NULL;
}

footing footing_of(const struct scene *scene, const tn_mover_state *body)
{
    const object *ground = find_object(&scene->now, body->ground);
    if (!ground && body->ground != TN_ID_WORLD) {
        return (footing){0};
    }
    uint32_t shape = 0;
    const char *name = scene->has_materials
                           ? material_beside(scene, body, body->ground, tn_vec(0, 0, 1), &shape)
                           : NULL;
    const tn_surface surface = surface_met(scene, ground, name);
    const tn_vec3 normal = body->ground_normal;
    return (footing){tn_max(1 - surface.friction / TN_USUAL_FRICTION, 0),
                     tn_add_scaled(surface.velocity, normal, -tn_dot(surface.velocity, normal))};
}
