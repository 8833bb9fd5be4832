#include <tenon/plugin.h>

#include "common/level/starter.h"
#include "load.h"

static const char *const up_axes[] = {[UP_IS_Y] = "y", [UP_IS_Z] = "z", NULL};

/* clang-format off */
static const tn_setting settings[] = {
    {TN_FIELD(mesh_settings, file, PATH, NONE), .help = "a Wavefront .obj or a Wii .kcl"},
    {TN_FIELD(mesh_settings, scale, NUMBER, NONE), .fallback = "1", .least = "0.000001",
     .most = "1000000", .help = "simulation units for each unit of the file"},
    {TN_FIELD(mesh_settings, up, CHOICE, NONE), .fallback = "y", .choices = up_axes,
     .help = "the file's upward axis"},
};
/* clang-format on */

/* The instance is the level itself. */
static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const mesh_settings *chosen = request->sections[0].values;
    level *loaded = NULL;
    const tn_status status =
        chosen->file && *chosen->file
            ? mesh_load(request->host, chosen, &loaded, error)
            : tn_fail_at(error, tn_section_place(&request->sections[0], "file"),
                         "[mesh] needs a level, such as \"file = levels/circuit.obj\"");
    *instance = loaded;
    return status;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_WORLD, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_section_kind section = {.name = "mesh",
                                            .help = "the triangles to load",
                                            .settings = settings,
                                            .setting_count = TN_COUNT(settings),
                                            .values_size = sizeof(mesh_settings)};
    static const tn_level_format formats[] = {
        {.extensions = ".obj", .settings = "scale = 1\nup = y\n", METRIC_STARTER},
        {.extensions = ".kcl", .settings = "scale = 0.01\n", METRIC_STARTER}};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "mesh",
                                     .version = TENON_VERSION,
                                     .help = "a world of triangles, from an OBJ or KCL file",
                                     .offers = offers,
                                     .capabilities = capabilities,
                                     .section_kinds = &section,
                                     .section_kind_count = 1,
                                     .create = create,
                                     .destroy = level_destroy_instance,
                                     .table = level_table,
                                     .formats = formats,
                                     .format_count = TN_COUNT(formats)};
    return &plugin;
}
