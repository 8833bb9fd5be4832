#include <tenon/plugin.h>

#include "common/level/starter.h"
#include "load.h"

typedef struct brush_settings {
    const char *file;
    uint32_t curves;
} brush_settings;

static const tn_setting settings[] = {
    {.name = "file",
     .type = TN_SETTING_PATH,
     .offset = offsetof(brush_settings, file),
     .help = "a .bsp, .map, .vmf or .pk3, in inches; pack.pk3:maps/name.bsp picks from a pack"},
    {.name = "curves",
     .type = TN_SETTING_SWITCH,
     .offset = offsetof(brush_settings, curves),
     .fallback = "on",
     .help = "collide with Quake III's curved patches"},
};

static const tn_section_kind section_kinds[] = {
    {.name = "brush",
     .help = "the level to load",
     .settings = settings,
     .setting_count = TN_COUNT(settings),
     .values_size = sizeof(brush_settings)},
};

/* The instance is the level itself. */
static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_section *section = &request->sections[0];
    const brush_settings *chosen = section->values;
    if (!chosen->file || !*chosen->file) {
        return tn_fail_at(error, tn_section_place(section, "file"),
                          "[brush] needs a level, such as \"file = levels/arena.map\"");
    }
    level *loaded = NULL;
    const tn_status status =
        brush_load(request->host, chosen->file, chosen->curves, &loaded, error);
    *instance = loaded;
    return status;
}

static const char *const offers[] = {TN_WORLD, NULL};

static const char *const capabilities[] = {
    TN_CAN_EQUAL_BITS,
    TN_CAN_NO_GLOBALS,
#ifndef HAS_LIBZIP /* which takes its own memory while a pack is open */
    TN_CAN_HOST_MEMORY,
#endif
    NULL,
};

#define FORMAT(of_game, preset)                                                                    \
    {                                                                                              \
        .extensions = ".bsp .map .vmf .pk3",                                                       \
        .modules = STARTER_MODULES("entities, buoyancy, carry, script"),                           \
        .sections = "[simulation]\nunits = inch\nrate = 64\n\n[source]\npreset = " preset "\n",    \
        .gravity = "800", .game = (of_game)                                                        \
    }

/* The default preset is the multiplayer movement of Source's games. Quake II has no preset of its
 * own, and its levels need a player who can duck. */
static const tn_level_format formats[] = {
    FORMAT(TN_GAME_UNKNOWN, "default"),
    FORMAT(TN_GAME_QUAKE, "quake"),
    FORMAT(TN_GAME_QUAKE2,
           "quake\nmax_speed = 300\nfriction = 6\nedge_friction = 1\nair_step = on\n"
           "duck_height = 28\nduck_eye_height = 22\nduck_factor = 0.333"),
    FORMAT(TN_GAME_QUAKE3, "quake3"),
};

static const tn_plugin plugin = {
    .size = sizeof plugin,
    .abi_major = TN_ABI_MAJOR,
    .abi_minor = TN_ABI_MINOR,
    .name = "brush",
    .version = TENON_VERSION,
    .help = "a world from a Quake or Source level: BSP, .map, VMF or .pk3",
    .offers = offers,
    .capabilities = capabilities,
    .section_kinds = section_kinds,
    .section_kind_count = TN_COUNT(section_kinds),
    .create = create,
    .destroy = level_destroy_instance,
    .table = level_table,
    .formats = formats,
    .format_count = TN_COUNT(formats),
};

const tn_plugin *tn_plugin_entry(void)
{
    return &plugin;
}
