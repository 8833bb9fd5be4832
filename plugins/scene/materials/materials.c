#include "materials.h"

#include <stdlib.h>
#include <tenon/nearest.h>

#include "objects/lifecycle.h"
#include "objects/magnitudes.h"
#include "objects/slots.h"
#include "surfaces.h"

int compare_material_names(const char *a, const char *b)
{
    for (; *a && tn_lower(*a) == tn_lower(*b); a++) {
        b++;
    }
    return (unsigned char)tn_lower(*a) - (unsigned char)tn_lower(*b);
}

/* Levels may each define a name, and then their numbers decide, so that no order is left open. */
static int compare_materials(const void *first, const void *second)
{
    const material *a = first, *b = second;
    const int order = compare_material_names(a->name, b->name);
    return order ? order
                 : memcmp((const char *)&a->surface, (const char *)&b->surface, sizeof a->surface);
}

void sort_materials(material_list *list)
{
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof(material), compare_materials);
    }
}

/* Where the name is, or would be. */
static uint32_t place_in(const material_list *list, const char *name, bool *found)
{
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (compare_material_names(list->items[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *found = low < list->count && tn_same_name(list->items[low].name, name);
    return low;
}

static tn_surface surface_in(const material_list *list, const char *name)
{
    bool found = false;
    const uint32_t place = place_in(list, name, &found);
    return found ? list->items[place].surface : tn_surface_unset();
}

/* Without what a level says. */
static tn_surface chosen_surface(const struct scene *scene, const char *name)
{
    return tn_surface_or(surface_in(&scene->now.materials, name),
                         surface_in(&scene->ini_materials, name));
}

tn_surface material_named(const struct scene *scene, const char *name)
{
    return scene->has_materials && name && *name
               ? tn_surface_or(chosen_surface(scene, name),
                               surface_in(&scene->level_materials, name))
               : tn_surface_unset();
}

tn_status refuse_bad_surface(const tn_surface *surface, tn_error *error)
{
    const struct {
        const char *name;
        float value, most;
    } numbers[] = {{"friction", surface->friction, 1000},
                   {"bounciness", surface->bounciness, 1},
                   {"rolling_resistance", surface->rolling_resistance, 1000}};
    for (uint32_t i = 0; i < TN_COUNT(numbers); i++) {
        if (numbers[i].value < 0 || numbers[i].value > numbers[i].most) {
            return tn_fail(error, TN_BAD_INPUT, "%s must be from 0 to %g, not %g", numbers[i].name,
                           numbers[i].most, numbers[i].value);
        }
    }
    if (surface->friction_combine > TN_COMBINE_MULTIPLY ||
        surface->bounciness_combine > TN_COMBINE_MULTIPLY) {
        return tn_fail(error, TN_BAD_INPUT, "a rule for combining must be one of TN_COMBINE_");
    }
    return !tn_is_set(surface->velocity.x) || is_within(surface->velocity, MOST_SURFACE_SPEED)
               ? TN_OK
               : tn_fail(error, TN_BAD_INPUT, "surface_velocity must be within %g each way",
                         MOST_SURFACE_SPEED);
}

tn_status material_make(const char *name, const tn_surface *surface, material *made,
                        tn_error *error)
{
    const size_t length = name ? strlen(name) : 0;
    if (length == 0 || length >= TN_MATERIAL_NAME_BYTES) {
        return tn_fail(error, TN_BAD_INPUT, "a material's name must have from 1 to %u bytes",
                       TN_MATERIAL_NAME_BYTES - 1);
    }
    *made = (material){.surface = tn_surface_or(*surface, tn_surface_unset())};
    memcpy(made->name, name, length);
    return refuse_bad_surface(surface, error);
}

void note_materials(struct scene *scene)
{
    const material_list *lists[] = {&scene->now.materials, &scene->ini_materials,
                                    &scene->level_materials};
    scene->has_materials = scene->has_belts = false;
    scene->level_surfaces_are_stale = true;
    for (uint32_t i = 0; i < TN_COUNT(lists); i++) {
        for (uint32_t k = 0; k < lists[i]->count; k++) {
            scene->has_materials = true;
            scene->has_belts |= surface_runs(&lists[i]->items[k].surface);
        }
    }
}

/* What a level itself says of one of its materials. */
static tn_surface own_surface(const tn_geometry *level, uint32_t index)
{
    const tn_surface *surfaces = tn_level_surfaces(level);
    return surfaces && refuse_bad_surface(&surfaces[index], NULL) == TN_OK ? surfaces[index]
                                                                           : tn_surface_unset();
}

static const tn_geometry *level_at(const struct scene *scene, uint32_t index)
{
    return scene->worlds.items[index]->geometry(scene->worlds.items[index]);
}

bool gather_level_materials(struct scene *scene)
{
    bool fits = true;
    scene->level_materials.count = 0;
    for (uint32_t i = 0; i < scene->worlds.count; i++) {
        const tn_geometry *level = level_at(scene, i);
        for (uint32_t k = 0; k < level->material_count && fits; k++) {
            const tn_surface surface = own_surface(level, k);
            material made;
            fits = tn_surface_is_unset(surface) ||
                   material_make(level->materials[k], &surface, &made, NULL) != TN_OK ||
                   ARRAY_PUSH(scene->host, &scene->level_materials, made);
        }
    }
    sort_materials(&scene->level_materials);
    note_materials(scene);
    return fits;
}

tn_status refuse_level_materials(const struct scene *scene, const tn_world *world, tn_error *error)
{
    const tn_geometry *level = world->geometry(world);
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < level->material_count && scene->has_materials && status == TN_OK;
         i++) {
        const tn_surface surface = chosen_surface(scene, level->materials[i]);
        if (!tn_surface_is_unset(surface)) {
            status = refuse_unsupported_surface(scene, &surface, level->materials[i], error);
        }
    }
    return status;
}

static bool list_level_surfaces(struct scene *scene)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < scene->worlds.count; i++) {
        total += level_at(scene, i)->material_count;
    }
    if (!ARRAY_RESERVE(scene->host, &scene->level_surfaces, total + 1) ||
        !ARRAY_RESERVE(scene->host, &scene->world_surfaces, scene->worlds.count)) {
        return false;
    }
    tn_surface *next = scene->level_surfaces.items;
    scene->world_surfaces.count = 0;
    for (uint32_t i = 0; i < scene->worlds.count; i++) {
        const tn_geometry *level = level_at(scene, i);
        scene->world_surfaces.items[i] = NULL;
        for (uint32_t k = 0; k < level->material_count; k++) {
            next[k] =
                tn_surface_or(chosen_surface(scene, level->materials[k]), own_surface(level, k));
            if (!tn_surface_is_unset(next[k])) {
                scene->world_surfaces.items[i] = next;
                scene->world_surfaces.count = scene->worlds.count;
            }
        }
        next += level->material_count;
    }
    return true;
}

bool offer_level_surfaces(struct scene *scene, tn_step_request *request)
{
    request->surfaces_changed = scene->now.surfaces_changed;
    if (!scene->has_materials || !scene->solver_takes_surfaces) {
        return true;
    }
    if (scene->level_surfaces_are_stale && !list_level_surfaces(scene)) {
        return false;
    }
    scene->level_surfaces_are_stale = false;
    request->surfaces = scene->world_surfaces.count > 0 ? scene->world_surfaces.items : NULL;
    return true;
}

/* Only asks whether the solver would take them, or else hands them over. */
static tn_status renew_bodies(struct scene *scene, bool only_asks, tn_error *error)
{
    tn_status status = TN_OK;
    for (uint32_t slot = 0; slot < scene->now.objects.count && status == TN_OK; slot++) {
        const object *item = &scene->now.objects.items[slot];
        const tn_body *body = item->definition ? &item->definition->body : NULL;
        if (body && (*body->material || body->shape_materials)) {
            status = only_asks ? refuse_unsupported_surfaces(scene, body, error)
                               : update_solver_body(scene, item, error);
        }
    }
    return status;
}

static tn_status take_up_materials(struct scene *scene, tn_error *error)
{
    note_materials(scene);
    tn_status status = renew_bodies(scene, true, error);
    for (uint32_t i = 0; i < scene->worlds.count && status == TN_OK; i++) {
        status = refuse_level_materials(scene, scene->worlds.items[i], error);
    }
    return status;
}

static tn_status define(const tn_materials *table, const char *name, const tn_surface *surface,
                        tn_error *error)
{
    struct scene *scene = table->self;
    material_list *list = &scene->now.materials;
    material made;
    tn_status status = surface ? material_make(name, surface, &made, error)
                               : tn_fail(error, TN_BAD_INPUT, "a material needs a surface");
    if (status != TN_OK || !ARRAY_RESERVE(scene->host, list, list->count + 1)) {
        return status != TN_OK ? status : tn_fail_memory(error);
    }
    bool found = false;
    const uint32_t place = place_in(list, name, &found);
    material *kept = &list->items[place];
    const material before = found ? *kept : made;
    if (!found) {
        memmove(kept + 1, kept, (list->count++ - place) * sizeof *kept);
    }
    *kept = made;
    if ((status = take_up_materials(scene, error)) != TN_OK) {
        *kept = before;
        if (!found) {
            memmove(kept, kept + 1, (--list->count - place) * sizeof *kept);
        }
        note_materials(scene);
        return status;
    }
    scene->now.surfaces_changed = true;
    refill_solver_unless_ok(scene, renew_bodies(scene, false, NULL));
    return TN_OK;
}

static void read_material(const tn_materials *table, const char *name, tn_surface *surface)
{
    *surface = material_named(table->self, name);
}

static void surface_of(const tn_materials *table, tn_id id, const char *name, tn_surface *surface)
{
    const struct scene *scene = table->self;
    *surface = surface_met(scene, find_object(&scene->now, id), name);
}

tn_materials materials_table(struct scene *scene)
{
    return (tn_materials){sizeof(tn_materials), 0, scene, define, read_material, surface_of};
}
