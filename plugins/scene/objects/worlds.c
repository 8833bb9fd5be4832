#include "worlds.h"

#include <tenon/height_field.h>

#include "actors/actors.h"
#include "casts/sweeps.h"
#include "lifecycle.h"
#include "materials/materials.h"
#include "refusals.h"
#include "slots.h"
#include "space/origin.h"
#include "state/outset.h"
#include "state/state.h"
#include "stirring.h"

static const char *missing_function(const tn_world *world)
{
    return !TN_HAS(tn_world, world, geometry) || !world->geometry ? "geometry"
           : !world->trace                                        ? "trace"
           : !world->contacts                                     ? "contacts"
           : !world->contents                                     ? "contents"
                                                                  : NULL;
}

static tn_status refuse_unsupported_world(const struct scene *scene, const tn_world *world,
                                          tn_error *error)
{
    const tn_geometry *level = world->geometry(world);
    const tn_status status =
        scene->solver && tn_height_field_count(level)
            ? need_capability(scene, TN_CAN_HEIGHT_FIELDS, "a height field", error)
            : TN_OK;
    return status == TN_OK ? refuse_level_materials(scene, world, error) : status;
}

/* After it has come or gone. False when memory runs out. */
static bool note_world(struct scene *scene, const tn_world *world)
{
    scene->level_surfaces_are_stale = true;
    return !tn_level_surfaces(world->geometry(world)) || gather_level_materials(scene);
}

void note_lone_world(struct scene *scene)
{
    const bool is_alone = scene->worlds.count == 1 && !scene->levels.items->placed.is_moved;
    scene->lone_world = is_alone ? scene->worlds.items[0] : NULL;
}

tn_status add_sited_world(struct scene *scene, const tn_world *world, dvec site, tn_error *error)
{
    const char *missing = world ? missing_function(world) : NULL;
    if (missing) {
        return tn_fail(error, TN_BAD_INPUT,
                       "the world's table has no \"%s\"; fill in its size and all four functions",
                       missing);
    }
    if (!world || !world->geometry(world)) {
        return tn_fail(error, TN_BAD_INPUT, "only a world with geometry of its own can be added");
    }
    if (world_list_find(&scene->worlds, world) < scene->worlds.count) {
        return tn_fail(error, TN_BAD_INPUT, "that world has been added already");
    }
    tn_status status = refuse_unsupported_world(scene, world, error);
    if (status == TN_OK && !is_map_zero(site)) {
        status = need_solver_origin(scene, "a world at a site of its own", error);
    }
    if (status != TN_OK || !ARRAY_RESERVE(scene->host, &scene->levels, scene->worlds.count + 1) ||
        !ARRAY_PUSH(scene->host, &scene->worlds, world)) {
        return status != TN_OK ? status : tn_fail_memory(error);
    }
    status = !note_world(scene, world) ? tn_fail_memory(error)
             : scene->solver           ? scene->solver->add_world(scene->solver, world, error)
                                       : TN_OK;
    if (status != TN_OK) {
        scene->worlds.count--;
        (void)note_world(scene, world);
        return status;
    }
    scene->levels.items[scene->levels.count++].site = site;
    place_world(scene, scene->worlds.count - 1);
    stir_world(scene, scene->worlds.count - 1);
    return TN_OK;
}

tn_status add_world(const tn_bodies *bodies, const tn_world *world, tn_error *error)
{
    return add_sited_world(bodies->self, world, (dvec){0, 0, 0}, error);
}

void remove_world(const tn_bodies *bodies, const tn_world *world)
{
    struct scene *scene = bodies->self;
    const uint32_t index = world_list_find(&scene->worlds, world);
    if (index == scene->worlds.count) {
        return;
    }
    drop_prepared_state(scene);
    for (tn_id id = bodies->next(bodies, TN_ID_NONE); id; id = bodies->next(bodies, id)) {
        if (definition_uses_world(find_object(&scene->now, id)->definition, world)) {
            remove_object(scene, find_object(&scene->now, id));
        }
    }
    forget_outset_in(scene, world);
    stir_world(scene, index);
    if (scene->solver) {
        scene->solver->remove_world(scene->solver, world);
    }
    for (uint32_t i = index + 1; i < scene->worlds.count; i++) {
        scene->worlds.items[i - 1] = scene->worlds.items[i];
        scene->levels.items[i - 1] = scene->levels.items[i];
    }
    scene->levels.count = --scene->worlds.count;
    note_lone_world(scene);
    library_renumber_worlds(&scene->shapes);
    release_level_parts(scene);
    (void)note_world(scene, world);

    /* A mover may take the level for unchanging, so those who stood on it must look again. */
    for (uint32_t i = 0; i < scene->now.actors.count; i++) {
        object *item = &scene->now.objects.items[scene->now.actors.items[i]];
        if (item->actor->state.mover.ground == TN_ID_WORLD) {
            place_actor(scene, item, item->pose.position);
        }
    }
}
