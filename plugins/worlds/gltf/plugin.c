#include <tenon/calls.h>
#include <tenon/level_objects.h>
#include <tenon/origin.h>
#include <tenon/plugin.h>
#include <tenon/solver.h>
#include <tenon/system.h>

#include "common/level/starter.h"
#include "import.h"

typedef struct gltf_world {
    level *geometry;
    file_objects objects;
    const tn_bodies *bodies; /* NULL until the objects have been added */
    tn_level_objects offer;
    tn_system system;
} gltf_world;

static const char *const collider_choices[] = {
    [COLLIDERS_MARKED] = "marked", [COLLIDERS_DRAWN] = "drawn", [COLLIDERS_BOTH] = "both", NULL};

/* clang-format off */
static const tn_setting settings[] = {
    {TN_FIELD(gltf_settings, file, PATH, NONE), .help = "a .gltf or a .glb"},
    {TN_FIELD(gltf_settings, scale, NUMBER, NONE), .fallback = "1", .least = "0.000001",
     .most = "1000000", .help = "metres for each unit of the file"},
    {TN_FIELD(gltf_settings, colliders, CHOICE, NONE), .fallback = "marked",
     .choices = collider_choices,
     .help = "the file's physics if it has any, its drawn meshes alone, or both"},
    {TN_FIELD(gltf_settings, soft_limits, SWITCH, NONE), .fallback = "on",
     .help = "a joint's limit is a spring where it has a stiffness; off makes all hard"},
};
/* clang-format on */

static tn_status add_objects(const tn_level_objects *offer, const tn_bodies *bodies,
                             const tn_joints *joints, tn_error *error)
{
    gltf_world *self = offer->self;
    const tn_origin *map = tn_host_table(self->objects.host, TN_ORIGIN);
    if (map) {
        self->objects.zero = map->world_position(map, level_world(self->geometry));
    }
    self->bodies = bodies;
    return objects_add(&self->objects, bodies, joints, error);
}

static tn_status carry_sensors(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    (void)tick, (void)error;
    const gltf_world *self = system->self;
    if (self->bodies) {
        objects_carry_sensors(&self->objects, self->bodies);
    }
    return TN_OK;
}

static void destroy(void *instance)
{
    gltf_world *self = instance;
    level_destroy(self->geometry);
    objects_release(&self->objects);
    self->objects.host->release(self->objects.host, self);
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    const gltf_settings *chosen = request->sections[0].values;
    if (!chosen->file) {
        return tn_fail_at(error, request->sections[0].place,
                          "[gltf] needs a level, such as \"file = levels/town.glb\"");
    }
    gltf_world *self = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    self->objects = (file_objects){.host = host, .path = chosen->file};
    const tn_status status = gltf_import(host, chosen, &self->geometry, &self->objects, error);
    if (status != TN_OK) {
        destroy(self);
        return status;
    }
    self->offer =
        (tn_level_objects){sizeof self->offer, self->objects.bodies.count, self, add_objects};
    self->system =
        (tn_system){sizeof self->system, self->objects.carried.count ? TN_PHASE_SOLVER : 0, self,
                    carry_sensors};
    *instance = self;
    return TN_OK;
}

static const void *table(void *instance, const char *interface)
{
    const gltf_world *self = instance;
    if (strcmp(interface, TN_WORLD) == 0) {
        return level_world(self->geometry);
    }
    if (strcmp(interface, TN_LEVEL_OBJECTS) == 0) {
        return &self->offer;
    }
    return strcmp(interface, TN_SYSTEM) == 0 ? &self->system : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_WORLD, TN_LEVEL_OBJECTS, TN_SYSTEM, NULL};
    /* Jansson takes its own memory while the file is read. */
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_NO_GLOBALS, NULL};
    static const tn_need needs[] = {
        {.interface = TN_SOLVER, .flags = TN_NEED_OPTIONAL | TN_NEED_LATE},
        {.interface = TN_ORIGIN, .flags = TN_NEED_OPTIONAL | TN_NEED_LATE}};
    static const tn_section_kind section = {.name = "gltf",
                                            .help = "the file to load",
                                            .settings = settings,
                                            .setting_count = TN_COUNT(settings),
                                            .values_size = sizeof(gltf_settings)};
    static const tn_interface interfaces[] = {{.name = TN_LEVEL_OBJECTS}};
    static const tn_level_format format = {.extensions = ".gltf .glb", METRIC_STARTER};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "gltf",
                                     .version = TENON_VERSION,
                                     .help = "a world with its bodies and joints, from a glTF file",
                                     .offers = offers,
                                     .capabilities = capabilities,
                                     .needs = needs,
                                     .section_kinds = &section,
                                     .need_count = TN_COUNT(needs),
                                     .section_kind_count = 1,
                                     .create = create,
                                     .destroy = destroy,
                                     .table = table,
                                     .interfaces = interfaces,
                                     .interface_count = TN_COUNT(interfaces),
                                     .formats = &format,
                                     .format_count = 1};
    return &plugin;
}
