#include "surfaces.h"

#include "materials.h"
#include "objects/refusals.h"
#include "objects/slots.h"

static tn_surface layered(const struct scene *scene, const tn_body *body, const char *name,
                          tn_surface last)
{
    if (scene->has_materials) {
        last = tn_surface_or(material_named(scene, name),
                             tn_surface_or(material_named(scene, body->material), last));
    }
    return tn_surface_or(surface_of_body(body), last);
}

tn_surface whole_surface(const struct scene *scene, const tn_body *body)
{
    const tn_body_defaults defaults = defaults_of(scene);
    return layered(scene, body, NULL,
                   (tn_surface){.friction = defaults.friction, .bounciness = defaults.bounciness});
}

const char *material_at(const tn_body *body, uint32_t shape, const char *face)
{
    const char *own =
        body->shape_materials && shape < body->shape_count ? body->shape_materials[shape] : NULL;
    return own ? own : face && *face ? face : body->material;
}

const char *material_of(const population *all, tn_id id, uint32_t shape, const char *face)
{
    const object *item = find_object(all, id);
    return item ? material_at(&item->definition->body, shape, face) : face ? face : "";
}

tn_surface surface_met(const struct scene *scene, const object *item, const char *name)
{
    if (!item) {
        return tn_surface_or(material_named(scene, name),
                             (tn_surface){.friction = scene->world_friction});
    }
    tn_surface surface = layered(
        scene, &item->definition->body, name,
        (tn_surface){.friction = TN_USUAL_FRICTION, .bounciness = defaults_of(scene).bounciness});
    surface.velocity = surface_runs(&surface) ? tn_rotate(item->pose.rotation, surface.velocity)
                                              : surface.velocity;
    return surface;
}

tn_vec3 belt_velocity(const struct scene *scene, const object *item, const char *name,
                      tn_vec3 normal)
{
    const tn_vec3 velocity = surface_met(scene, item, name).velocity;
    return tn_add_scaled(velocity, normal, -tn_dot(velocity, normal));
}

/* A solver puts a group's faces before the body's friction and bounciness, so those are left unset
 * here unless they are to win. */
static tn_surface surface_for_solver(const struct scene *scene, const tn_body *body, uint32_t shape)
{
    tn_surface whole = material_named(scene, body->material);
    whole.friction = whole.bounciness = tn_unset();
    const char *own = body->shape_materials ? body->shape_materials[shape] : NULL;
    return tn_surface_or(surface_of_body(body), tn_surface_or(material_named(scene, own), whole));
}

/* Whether the body's friction and bounciness alone would give another result. */
static bool says_more(const tn_surface *surface, const tn_surface *whole)
{
    return surface->rolling_resistance > 0 || surface_runs(surface) || surface->friction_combine ||
           surface->bounciness_combine ||
           tn_set_or(surface->friction, whole->friction) != whole->friction ||
           tn_set_or(surface->bounciness, whole->bounciness) != whole->bounciness;
}

static bool may_say_more(const struct scene *scene, const tn_body *body)
{
    const tn_surface own = surface_of_body(body);
    return !tn_surface_is_unset(own) ||
           (scene->has_materials && (*body->material || body->shape_materials));
}

bool list_surfaces(struct scene *scene, const tn_body *body, const tn_surface **surfaces)
{
    *surfaces = NULL;
    if (!scene->solver_takes_surfaces || !may_say_more(scene, body)) {
        return true;
    }
    if (!ARRAY_RESERVE(scene->host, &scene->body_surfaces, body->shape_count)) {
        return false;
    }
    const tn_surface whole = whole_surface(scene, body);
    tn_surface *list = scene->body_surfaces.items;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        list[i] = surface_for_solver(scene, body, i);
        if (says_more(&list[i], &whole) ||
            (body->shapes[i].kind == TN_SHAPE_GROUP && !tn_surface_is_unset(list[i]))) {
            *surfaces = list;
        }
    }
    return true;
}

tn_status refuse_unsupported_surface(const struct scene *scene, const tn_surface *surface,
                                     const char *name, tn_error *error)
{
    if (!scene->solver) {
        return TN_OK;
    }
    const bool rolls =
        surface->rolling_resistance > 0 && tn_provider_can(scene->solver_provider, TN_CAN_ROTATION);
    const char *needs[] = {rolls ? TN_CAN_ROLLING_RESISTANCE : NULL,
                           surface_runs(surface) ? TN_CAN_SURFACE_VELOCITY : NULL, TN_CAN_SURFACES};
    tn_error subject;
    tn_error_write(&subject, *name ? "the material \"%.200s\"" : "a body's surface%s", name);
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < TN_COUNT(needs) && status == TN_OK; i++) {
        status = needs[i] ? need_capability(scene, needs[i], subject.message, error) : TN_OK;
    }
    return status;
}

tn_status refuse_unsupported_surfaces(const struct scene *scene, const tn_body *body,
                                      tn_error *error)
{
    if (body->kind == TN_BODY_SENSOR || !may_say_more(scene, body)) {
        return TN_OK;
    }
    const tn_surface whole = whole_surface(scene, body);
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < (body->shape_materials ? body->shape_count : 1) && status == TN_OK;
         i++) {
        const tn_surface surface = surface_for_solver(scene, body, i);
        if (says_more(&surface, &whole)) {
            status = refuse_unsupported_surface(scene, &surface, material_at(body, i, NULL), error);
        }
    }
    return status;
}
