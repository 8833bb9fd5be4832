#include <tenon/drawing.h>
#include <tenon/level_objects.h>
#include <tenon/plugin.h>
#include <tenon/predictor.h>

#include "actors/actors.h"
#include "calls.h"
#include "casts/casts.h"
#include "common/level/level.h"
#include "events/event_list.h"
#include "ini/sections.h"
#include "joints/joints.h"
#include "materials/materials.h"
#include "net/frames.h"
#include "objects/bodies.h"
#include "objects/slots.h"
#include "space/origin.h"
#include "space/queries.h"
#include "space/view.h"
#include "state/migration.h"
#include "state/outset.h"
#include "state/state.h"
#include "tick.h"

/* The supported range, of each coordinate. A float's step is half a millimetre at the first, which
 * actors and contacts can still do with. */
static const float NEAR_METRES = 6000;
static const float FAR_METRES = 120000;

static void destroy(void *instance)
{
    struct scene *scene = instance;
    const tn_host *host = scene->host;
    /* The worlds may be destroyed before the solver is. */
    while (scene->worlds.count > 0) {
        scene->bodies.remove_world(&scene->bodies, scene->worlds.items[scene->worlds.count - 1]);
    }
    population_release(host, &scene->now);
    drop_prepared_state(scene);
    release_outset(scene);
    release_history(scene);
    library_release(&scene->shapes);
    ARRAY_RELEASE(host, &scene->revived);
    ARRAY_RELEASE(host, &scene->stirred);
    ARRAY_RELEASE(host, &scene->watched);
    ARRAY_RELEASE(host, &scene->worlds);
    ARRAY_RELEASE(host, &scene->levels);
    ARRAY_RELEASE(host, &scene->event_list);
    ARRAY_RELEASE(host, &scene->event_text);
    ARRAY_RELEASE(host, &scene->broken_joints);
    ARRAY_RELEASE(host, &scene->waiting_joints);
    ARRAY_RELEASE(host, &scene->ending_touches);
    ARRAY_RELEASE(host, &scene->sensor_pairs);
    ARRAY_RELEASE(host, &scene->next_visitors);
    ARRAY_RELEASE(host, &scene->candidates);
    ARRAY_RELEASE(host, &scene->ini_materials);
    ARRAY_RELEASE(host, &scene->level_materials);
    ARRAY_RELEASE(host, &scene->level_surfaces);
    ARRAY_RELEASE(host, &scene->world_surfaces);
    ARRAY_RELEASE(host, &scene->body_surfaces);
    ARRAY_RELEASE(host, &scene->impacts);
    ARRAY_RELEASE(host, &scene->impact_text);
    ARRAY_RELEASE(host, &scene->last_impacts);
    ARRAY_RELEASE(host, &scene->step_loads);
    ARRAY_RELEASE(host, &scene->step_load_of);
    ARRAY_RELEASE(host, &scene->level_parts);
    ray_index_release(host, &scene->rays);
    host->release(host, scene);
}

static bool solver_can(const struct scene *scene, const char *capability)
{
    return scene->solver && tn_provider_can(scene->solver_provider, capability);
}

static void set_up(struct scene *scene, const tn_host *host, const scene_values *values)
{
    static const mesh_world_maker mesh_worlds = {level_from_shape, level_destroy};
    scene->host = host;
    scene->solver_provider = host->find(host, TN_SOLVER, 0);
    scene->solver = tn_host_table(host, TN_SOLVER);
    scene->solver_joints = tn_host_table(host, TN_SOLVER_JOINTS);
    scene->skin = TN_SKIN_INCHES * host->inch;
    scene->solver_contacts = tn_host_table(host, TN_SOLVER_CONTACTS);
    scene->solver_origin = tn_host_table(host, TN_SOLVER_ORIGIN);
    scene->solver_takes_loads = solver_can(scene, TN_CAN_LOADS);
    scene->solver_takes_surfaces = solver_can(scene, TN_CAN_SURFACES);
    scene->range = FAR_METRES * host->metre;
    for (uint32_t kind = 0; kind < TN_COUNT(scene->ranges); kind++) {
        const bool stays_near =
            kind == TN_BODY_ACTOR || (kind == TN_BODY_DYNAMIC && !solver_can(scene, TN_CAN_FAR));
        scene->ranges[kind] = stays_near ? NEAR_METRES * host->metre : scene->range;
    }
    scene->shapes = (shape_library){.host = host,
                                    .rules = {&scene->worlds, host->metre, scene->range},
                                    .mesh_worlds = &mesh_worlds};
    scene->world_friction = values->world_friction;
    scene->sleep = values->sleep;
    scene->now = scene->staged = population_empty();
    scene->now.gravity = values->gravity;

    view_begin(&scene->whole, scene, NULL);
    view_begin(&scene->level, scene, NULL);
    scene->level.level_only = true;
    scene->bodies = bodies_table(scene);
    scene->actors = actors_table(scene);
    scene->queries = queries_table(scene);
    scene->events = events_table(scene);
    scene->joints = joints_table(scene);
    scene->materials = materials_table(scene);
    scene->casts = casts_table(scene);
    scene->origin = origin_table(scene);
    scene->system = system_table(scene);
    scene->state = state_table(scene);
    scene->netcode = netcode_table(scene);
    scene->migration = migration_table(scene);
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    struct scene *scene = request->host->allocate(request->host, sizeof *scene);
    if (!scene) {
        return tn_fail_memory(error);
    }
    set_up(scene, request->host, request->sections[0].values);
    const tn_status status =
        begin_outset(scene) ? populate(scene, request, error) : tn_fail_memory(error);
    if (status == TN_OK) {
        *instance = scene;
    } else {
        destroy(scene);
    }
    return status;
}

static const char *const offers[] = {TN_BODIES,    TN_ACTORS,  TN_QUERIES,   TN_EVENTS, TN_SYSTEM,
                                     TN_STATE,     TN_JOINTS,  TN_MATERIALS, TN_CASTS,  TN_ORIGIN,
                                     TN_MIGRATION, TN_NETCODE, NULL};

static const void *table(void *instance, const char *interface)
{
    const struct scene *scene = instance;
    const void *const tables[] = {&scene->bodies, &scene->actors,    &scene->queries,
                                  &scene->events, &scene->system,    &scene->state,
                                  &scene->joints, &scene->materials, &scene->casts,
                                  &scene->origin, &scene->migration, &scene->netcode};
    for (uint32_t i = 0; i < TN_COUNT(tables); i++) {
        if (strcmp(offers[i], interface) == 0) {
            return tables[i];
        }
    }
    return NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_need needs[] = {
        {.interface = TN_WORLD, .flags = TN_NEED_OPTIONAL},
        {.interface = TN_MOVER, .flags = TN_NEED_OPTIONAL},
        {.interface = TN_SOLVER, .flags = TN_NEED_OPTIONAL},
        {.interface = TN_SOLVER_JOINTS, .flags = TN_NEED_OPTIONAL},
        {.interface = TN_SOLVER_CONTACTS, .flags = TN_NEED_OPTIONAL},
        {.interface = TN_SOLVER_ORIGIN, .flags = TN_NEED_OPTIONAL},
        {.interface = TN_SYSTEM, .flags = TN_NEED_OPTIONAL | TN_NEED_LATE},
        {.interface = TN_PREDICTOR, .flags = TN_NEED_OPTIONAL | TN_NEED_LATE},
        {.interface = TN_ORIGIN_FOLLOWER, .flags = TN_NEED_OPTIONAL | TN_NEED_LATE},
        {.interface = TN_LEVEL_OBJECTS, .flags = TN_NEED_OPTIONAL},
        {.interface = TN_DRAWING, .flags = TN_NEED_OPTIONAL | TN_NEED_LATE}};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "scene",
        .version = TENON_VERSION,
        .help =
            "bodies, actors, joints, sensors and events, and one query over them and the worlds",
        .offers = offers,
        .capabilities = capabilities,
        .needs = needs,
        .section_kinds = section_kinds,
        .need_count = TN_COUNT(needs),
        .section_kind_count = TN_COUNT(section_kinds),
        .create = create,
        .destroy = destroy,
        .table = table,
        .interfaces = scene_interfaces,
        .interface_count = SCENE_INTERFACE_COUNT};
    return &plugin;
}
