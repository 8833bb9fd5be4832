#include <tenon/drawing.h>
#include <tenon/height_field.h>
#include <tenon/level_objects.h>
#include <tenon/plugin.h>
#include <tenon/predictor.h>

#include "actors/actors.h"
#include "calls.h"
#include "casts/casts.h"
#include "common/level/level.h"
#include "events/event_list.h"
#include "ini/actor_section.h"
#include "ini/body_section.h"
#include "ini/joint_section.h"
#include "ini/material_section.h"
#include "joints/joints.h"
#include "materials/materials.h"
#include "net/frames.h"
#include "objects/bodies.h"
#include "objects/lifecycle.h"
#include "objects/slots.h"
#include "space/origin.h"
#include "space/queries.h"
#include "space/view.h"
#include "state/input_layout.h"
#include "state/migration.h"
#include "state/outset.h"
#include "state/state.h"
#include "tick.h"

/* The supported range, of each coordinate. A float's step is half a millimetre at the first, which
 * actors and contacts can still do with. */
static const float NEAR_METRES = 6000;
static const float FAR_METRES = 120000;

typedef struct scene_values {
    tn_vec3 gravity;
    uint32_t sleep;
    float world_friction;
} scene_values;

/* clang-format off */
static const tn_setting scene_settings[] = {
    {TN_FIELD(scene_values, gravity, NUMBER, ACCELERATION), .components = 3, .fallback = "0 0 0",
     .least = "-100000 m/s2", .most = "100000 m/s2",
     .help = "for bodies, and for actors whose mover sets none"},
    {TN_FIELD(scene_values, sleep, SWITCH, NONE), .fallback = "on",
     .help = "bodies at rest stop costing time"},
    {TN_FIELD(scene_values, world_friction, NUMBER, NONE), .fallback = "0.8", .least = "0",
     .most = "1000", .help = "the level's coefficient of friction"},
};
/* clang-format on */

enum {
    SCENE,
    BODY,
    SHAPE,
    ACTOR,
    JOINT,
    MATERIAL
};

static const tn_section_kind section_kinds[] = {
    [SCENE] = {"scene", "what holds for every object", scene_settings, NULL,
               TN_COUNT(scene_settings), 0, sizeof(scene_values), 0},
    [BODY] = {"body", "a body, or a grid of them", body_settings, NULL, BODY_SETTING_COUNT, 0,
              sizeof(body_values), TN_SECTION_NAMED},
    [SHAPE] = {"shape", "one part of a body, or a grid of them", shape_settings, NULL,
               SHAPE_SETTING_COUNT, 0, sizeof(body_values), TN_SECTION_NAMED},
    [ACTOR] = {"actor",
               "a character that a mover moves; MOVER.SETTING changes its mover's settings",
               actor_settings, NULL, ACTOR_SETTING_COUNT, 0, sizeof(actor_values),
               TN_SECTION_NAMED | TN_SECTION_VARIES},
    [JOINT] = {"joint", "a joint between two bodies, or a grid of them", joint_settings, NULL,
               JOINT_SETTING_COUNT, 0, sizeof(joint_values), TN_SECTION_NAMED},
    [MATERIAL] = {"material", "every level surface, body and shape of that material",
                  material_settings, NULL, MATERIAL_SETTING_COUNT, 0, sizeof(material_values),
                  TN_SECTION_NAMED},
};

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

/* Before any is made, so that too many cost no time or memory. */
static tn_status count_objects(const tn_create_request *request, tn_error *error)
{
    double total = 0;
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < request->section_count && status == TN_OK; i++) {
        const tn_section *section = &request->sections[i];
        if (section->kind == &section_kinds[BODY]) {
            status = count_body_section(section, &total, error);
        } else if (section->kind == &section_kinds[ACTOR]) {
            status = count_actor_section(section, &total, error);
        } else if (section->kind == &section_kinds[JOINT]) {
            status = count_joint_section(section, &total, error);
        }
    }
    return status;
}

static bool is_empty(const tn_host *host, const tn_provider *provider)
{
    const tn_world *world = provider->table;
    const tn_geometry *listed = world->geometry(world);
    bool empty = listed->group_count == 1 && !listed->groups->piece_count &&
                 !listed->groups->mesh_count && !tn_height_field_count(listed);
    const tn_provider *other = NULL;
    for (uint32_t i = 0; empty && (other = host->find(host, TN_LEVEL_OBJECTS, i)); i++) {
        empty = ((const tn_level_objects *)other->table)->count == 0;
    }
    return empty;
}

/* An empty one is most often the mark of a swap that left the level in another plugin's sections.
 */
static tn_status add_chosen_world(struct scene *scene, const tn_provider *provider,
                                  const char *file, tn_error *error)
{
    const tn_world *world = provider->table;
    const tn_status status = scene->bodies.add_world(&scene->bodies, world, error);
    tn_error_locate(status == TN_OK ? NULL : error, (tn_place){.file = file});
    if (status == TN_OK && is_empty(scene->host, provider)) {
        tn_log(scene->host, TN_LOG_WARNING,
               "%s: the world \"%s\" is empty; `tenon plugins %s` lists the sections that fill it",
               file, provider->plugin, provider->plugin);
    }
    return status;
}

static tn_status populate(struct scene *scene, const tn_create_request *request, tn_error *error)
{
    const tn_host *host = scene->host;
    const tn_provider *world = NULL;
    part_sections parts = {0};
    const char *file = request->sections[SCENE].place.file;
    tn_status status = check_inputs(host, error);
    if (status != TN_OK) {
        tn_error_locate(error, (tn_place){.file = file});
        return status;
    }
    status = count_objects(request, error);
    if (status == TN_OK) {
        status = add_material_sections(scene, request, &section_kinds[MATERIAL], error);
    }
    if (status == TN_OK) {
        status = find_parts(request, &section_kinds[SHAPE], &section_kinds[BODY], &parts, error);
    }
    for (uint32_t i = 0; status == TN_OK && (world = host->find(host, TN_WORLD, i)); i++) {
        status = add_chosen_world(scene, world, file, error);
    }
    /* The solver gets the bodies afterwards, so that its memory for them lies together. */
    scene->solver_is_behind = true;
    for (uint32_t i = 0; i < request->section_count && status == TN_OK; i++) {
        const tn_section *section = &request->sections[i];
        if (section->kind == &section_kinds[BODY]) {
            status = add_body_section(scene, section, &parts, error);
        } else if (section->kind == &section_kinds[ACTOR]) {
            status = add_actor_section(scene, section, error);
        }
    }
    ARRAY_RELEASE(host, &parts);
    for (uint32_t i = 0; status == TN_OK && (world = host->find(host, TN_LEVEL_OBJECTS, i)); i++) {
        const tn_level_objects *objects = world->table;
        status = objects->add(objects, &scene->bodies, &scene->joints, error);
    }
    for (uint32_t i = 0; i < request->section_count && status == TN_OK; i++) {
        if (request->sections[i].kind == &section_kinds[JOINT]) {
            status = take_joint_section(scene, &request->sections[i], error);
        }
    }
    if (status == TN_OK && (status = fill_solver(scene, error)) != TN_OK) {
        tn_error_locate(error, (tn_place){.file = file});
    }
    scene->touches_in_doubt = false;
    return status;
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    struct scene *scene = request->host->allocate(request->host, sizeof *scene);
    if (!scene) {
        return tn_fail_memory(error);
    }
    set_up(scene, request->host, request->sections[SCENE].values);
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
