#include <tenon/plugin.h>

#include "common/level/starter.h"
#include "load.h"

#define KEY(field, kind, measure) TN_FIELD(terrain_settings, field, kind, measure)

/* clang-format off */
static const tn_setting settings[] = {
    {KEY(file, PATH, NONE),
     .help = "a PNG of 8 or 16 bits, or raw little-endian 16-bit samples; the first row is north"},
    {KEY(columns, INTEGER, NONE), .least = "2", .most = "16385",
     .help = "samples in a row of a raw file; by default it is square"},
    {KEY(size, NUMBER, LENGTH), .components = 2, .least = "0.001 m", .most = "800000 m",
     .help = "its extent in x and y; by default a metre a cell"},
    {KEY(height, NUMBER, LENGTH), .components = 2, .least = "-400000 m", .most = "400000 m",
     .help = "of the least and the greatest value that the format can hold; by default 0 and a "
             "tenth of the width"},
    {KEY(position, NUMBER, LENGTH), .components = 3, .fallback = "0 0 0",
     .help = "of its middle, at a height of 0"},
    {KEY(rotation, NUMBER, ANGLE), .components = 3, .fallback = "0 0 0",
     .help = "about that point, as a body's"},
    {KEY(materials, TEXT, NONE), .help = "names between commas; without a map, all is the first"},
    {KEY(material_map, PATH, NONE),
     .help = "a PNG whose values or palette indices count into the materials; 255 is a hole"},
    {KEY(holes, PATH, NONE), .help = "a PNG that is black over holes and white elsewhere"},
};
/* clang-format on */

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const terrain_settings *chosen = request->sections->values;
    if (!chosen->file) {
        return tn_fail_at(error, request->sections->place,
                          "[terrain] needs a height map, such as \"file = levels/hills.png\"");
    }
    level *loaded = NULL;
    const tn_status status = terrain_load(request->host, request->sections, &loaded, error);
    *instance = loaded;
    return status;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_WORLD, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_section_kind section = {.name = "terrain",
                                            .help = "the height map to load",
                                            .settings = settings,
                                            .setting_count = TN_COUNT(settings),
                                            .values_size = sizeof(terrain_settings)};
    static const tn_level_format format = {
        .extensions = ".png .r16 .raw",
        .settings = "; \"size = X Y\" and \"height = LEAST GREATEST\" give it its true measures.\n",
        METRIC_STARTER};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "terrain",
                                     .version = TENON_VERSION,
                                     .help = "a height field, from a PNG or a raw height map",
                                     .offers = offers,
                                     .capabilities = capabilities,
                                     .section_kinds = &section,
                                     .section_kind_count = 1,
                                     .create = create,
                                     .destroy = level_destroy_instance,
                                     .table = level_table,
                                     .formats = &format,
                                     .format_count = 1};
    return &plugin;
}
