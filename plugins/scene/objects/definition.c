#include "definition.h"

#include "common/base/hash.h"
#include "common/shape/bounds.h"
#include "magnitudes.h"
#include "mass.h"
#include "materials/surfaces.h"
#include "refusals.h"
#include "state/records.h"

#define WATER_DENSITY 1000.0f

void body_set_weight(tn_body *body, weight given)
{
    body->mass = given.mass;
    body->density = given.density;
    body->centre = given.centre;
    body->inertia = given.inertia;
    body->inertia_products = given.inertia_products;
}

static void point_into_itself(definition *item)
{
    item->body.tag = item->tag;
    item->body.material = item->tag + strlen(item->tag) + 1;
    item->body.shape_materials = item->collider->materials;
    item->body.shapes = item->body.kind == TN_BODY_ACTOR ? &item->hull : item->collider->shapes;
}

/* Each inertia is that of the mass at a distance between a tenth of the least size and the most. */
static bool weight_is_sound(const struct scene *scene, const tn_body *body)
{
    const double nearest = 0.1 * LEAST_SIZE_METRES * scene->host->metre;
    const double farthest = 4.0 * scene->range;
    const tn_vec3 inertia = body->inertia;
    return body->mass >= LEAST_MASS && body->mass <= MOST_MASS && mass_inertia_is_positive(body) &&
           tn_min(inertia.x, tn_min(inertia.y, inertia.z)) >= body->mass * nearest * nearest &&
           tn_max(inertia.x, tn_max(inertia.y, inertia.z)) <= body->mass * farthest * farthest;
}

static tn_status complete(const struct scene *scene, definition *copy, tn_error *error)
{
    tn_body *body = &copy->body;
    tn_body_defaults defaults = defaults_of(scene);
    if (body->flags & TN_BODY_LIQUID) {
        defaults.mass = tn_unset();
        defaults.density = WATER_DENSITY;
    }
    defaults.mass = body->kind == TN_BODY_ACTOR ? TN_ACTOR_MASS : defaults.mass;
    body_set_surface(body, tn_surface_or(surface_of_body(body), tn_surface_unset()));
    body->ground_drag = tn_set_or(body->ground_drag, defaults.ground_drag);
    copy->given =
        (weight){body->mass, body->density, body->centre, body->inertia, body->inertia_products};
    mass_complete(body, &copy->collider->mass, &defaults, scene->host->metre);

    if (!in_range(scene, body->centre)) {
        return tn_fail(error, TN_BAD_INPUT, "the centre of mass must be within %g each way",
                       scene->range);
    }
    /* The solver moves no others, so theirs need only be numbers. */
    if (body->kind == TN_BODY_DYNAMIC ? !weight_is_sound(scene, body)
                                      : !(isnormal(body->mass) && mass_inertia_is_positive(body))) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a mass of %g kg with an inertia of %g %g %g cannot be simulated",
                       body->mass, body->inertia.x, body->inertia.y, body->inertia.z);
    }
    return TN_OK;
}

tn_status definition_make_with(struct scene *scene, const tn_body *body, collider *shapes,
                               definition **made, tn_error *error)
{
    *made = NULL;
    const tn_host *host = scene->host;
    const char *tag = body->tag ? body->tag : "";
    const size_t tag_size = strlen(tag) + 1;
    const char *name = body->material ? body->material : "";
    const size_t size = sizeof(definition) + tag_size + strlen(name) + 1;
    definition *copy = host->allocate(host, size);
    if (!copy) {
        collider_give_back(&scene->shapes, shapes);
        return tn_fail_memory(error);
    }
    *copy = (definition){.size = size,
                         .body = *body,
                         .library = &scene->shapes,
                         .collider = shapes,
                         .hull = shapes->shapes[0]};
    memcpy(copy->tag, tag, tag_size);
    memcpy(copy->tag + tag_size, name, strlen(name) + 1);
    copy->body.name = NULL;
    copy->body.surfaces = NULL;
    copy->body.shape_count = shapes->shape_count;
    point_into_itself(copy);

    tn_status status = refuse_bad_body(scene, &copy->body, error);
    copy->body.pose.rotation = rotation_made_unit(body->pose.rotation);
    status = status == TN_OK ? complete(scene, copy, error) : status;
    if (status == TN_OK) {
        copy->digest = design_digest(scene, copy);
        *made = copy;
    } else {
        definition_release(host, copy);
    }
    return status;
}

tn_status definition_make(struct scene *scene, const tn_body *body, definition **made,
                          tn_error *error)
{
    *made = NULL;
    collider *shapes = NULL;
    const tn_status status =
        collider_take(&scene->shapes, body->shapes, (shape_finishes){body->shape_materials, NULL},
                      body->shapes ? body->shape_count : 0, &shapes, error);
    return status == TN_OK ? definition_make_with(scene, body, shapes, made, error) : status;
}

uint64_t definition_copy_hash(const definition *item)
{
    tn_body body = item->body;
    body.tag = body.material = NULL;
    body.shape_materials = NULL;
    body.shapes = NULL;
    body.pose = (tn_pose){0};
    body.velocity = body.spin = tn_vec(0, 0, 0);
    body.facing = body.pitch = 0;
    body.user_data = 0;
    uint64_t hash = hash_words(HASH_START, &body, sizeof body);
    hash = hash_words(hash, &item->given, sizeof item->given);
    hash = hash_words(hash, &item->collider->serial, sizeof item->collider->serial);
    return hash_words(hash, item->tag, item->size - sizeof *item);
}

tn_status definition_revive(struct scene *scene, const void *block, size_t size, byte_reader *key,
                            definition **made, tn_error *error)
{
    definition *copy = *made = scene->host->allocate(scene->host, size);
    if (!copy) {
        return tn_fail_memory(error);
    }
    memcpy(copy, block, size);
    copy->library = &scene->shapes;
    copy->sharers = 0;
    const tn_status status = collider_read(copy->library, key, &copy->collider, error);
    if (status == TN_OK) {
        point_into_itself(copy);
    }
    return status;
}

bool definition_uses_world(const definition *item, const tn_world *world)
{
    for (uint32_t i = 0; i < item->body.shape_count; i++) {
        const tn_shape *shape = &item->body.shapes[i];
        if (shape->kind == TN_SHAPE_GROUP && (!world || shape->world == world)) {
            return true;
        }
    }
    return false;
}

const part_set *definition_parts(const definition *item, spare_parts *spare)
{
    if (item->body.kind != TN_BODY_ACTOR) {
        return &item->collider->parts;
    }
    spare->part = part_of_shape(&item->hull, NULL);
    spare->set = (part_set){.parts = {.items = &spare->part, .count = 1},
                            .bounds = shape_bounds(&item->hull, item->hull.offset)};
    return &spare->set;
}

void definition_release(const tn_host *host, definition *old)
{
    if (old && old->sharers > 0) {
        old->sharers--;
        return;
    }
    if (old) {
        collider_give_back(old->library, old->collider);
    }
    host->release(host, old);
}

void definition_forget_derived(const struct scene *scene, const definition *old, tn_body *body)
{
    const tn_surface shown = whole_surface(scene, &old->body), own = surface_of_body(&old->body);
    const tn_surface given = surface_of_body(body);
    body_set_surface(
        body, (tn_surface){
                  given.friction == shown.friction ? own.friction : given.friction,
                  given.bounciness == shown.bounciness ? own.bounciness : given.bounciness,
                  given.rolling_resistance == shown.rolling_resistance ? own.rolling_resistance
                                                                       : given.rolling_resistance,
                  tn_vec_equal(given.velocity, shown.velocity) ? own.velocity : given.velocity,
                  TN_COMBINE_USUAL, TN_COMBINE_USUAL});
    if (body->mass == old->body.mass) {
        const bool same_density = body->density == old->body.density;
        body->mass = same_density ? old->given.mass : tn_unset();
        body->density = same_density ? old->given.density : body->density;
    }
    if (tn_vec_equal(body->centre, old->body.centre)) {
        body->centre = old->given.centre;
    }
    if (tn_vec_equal(body->inertia, old->body.inertia) &&
        tn_vec_equal(body->inertia_products, old->body.inertia_products)) {
        body->inertia = old->given.inertia;
    }
}
