/* The boxes world: a level of upright blocks, written in the ini. */
#include "common/level/level.h"

#include <tenon/plugin.h>

typedef struct block {
    tn_vec3 min;
    tn_vec3 max;
    uint32_t contents;
    const char *material;
} block;

static const char *const contents_names[] = {"solid", "water", "ladder", "playerclip",
                                             "slime", "lava",  NULL};
static const uint32_t contents_bits[] = {TN_CONTENTS_SOLID,  TN_CONTENTS_WATER,
                                         TN_CONTENTS_LADDER, TN_CONTENTS_PLAYER_CLIP,
                                         TN_CONTENTS_SLIME,  TN_CONTENTS_LAVA};

static const tn_setting block_settings[] = {
    {TN_FIELD(block, min, NUMBER, LENGTH), .components = 3, .least = "-400000 m",
     .most = "400000 m", .help = "the corner with the least x, y and z"},
    {TN_FIELD(block, max, NUMBER, LENGTH), .components = 3, .least = "-400000 m",
     .most = "400000 m", .help = "the corner with the greatest x, y and z"},
    {TN_FIELD(block, contents, CHOICE, NONE), .fallback = "solid", .choices = contents_names,
     .help = "what fills it"},
    {TN_FIELD(block, material, TEXT, NONE), .help = "a name that traces and contacts report"},
};

static const tn_section_kind section_kinds[] = {{
    .name = "block",
    .help = "an upright box that never moves",
    .settings = block_settings,
    .setting_count = TN_COUNT(block_settings),
    .values_size = sizeof(block),
    .flags = TN_SECTION_NAMED,
}};

static tn_status check_block(const tn_section *section, tn_error *error)
{
    const block *values = section->values;
    if (!tn_is_set(values->min.x) || !tn_is_set(values->max.x)) {
        return tn_fail_at(error, section->place, "[block %s] needs \"%s = X Y Z\"", section->name,
                          tn_is_set(values->min.x) ? "max" : "min");
    }
    const tn_vec3 size = tn_sub(values->max, values->min);
    if (size.x <= 0 || size.y <= 0 || size.z <= 0) {
        return tn_fail_at(error, tn_section_place(section, "max"),
                          "[block %s] has no volume: max must be greater than min in %s",
                          section->name,
                          size.x <= 0   ? "x"
                          : size.y <= 0 ? "y"
                                        : "z");
    }
    return TN_OK;
}

static tn_status add_block(level_builder *builder, const tn_section *section, tn_error *error)
{
    const block *values = section->values;
    uint32_t material = 0;
    tn_status status = check_block(section, error);
    if (status == TN_OK && values->material) {
        status = level_add_material(builder, values->material, &material, error);
    }
    if (status != TN_OK) {
        return status;
    }
    const brush_side sides[] = {
        {{0, 0, 1}, values->max.z, material}, {{0, 0, -1}, -values->min.z, material},
        {{0, 1, 0}, values->max.y, material}, {{0, -1, 0}, -values->min.y, material},
        {{1, 0, 0}, values->max.x, material}, {{-1, 0, 0}, -values->min.x, material},
    };
    status =
        level_add_brush(builder, 0, sides, TN_COUNT(sides), contents_bits[values->contents], error);
    if (status == TN_BAD_INPUT) {
        return tn_fail_at(error, section->place, "[block %s] is too thin to have a volume",
                          section->name);
    }
    return status;
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    level_builder *builder = level_begin(request->host);
    if (!builder) {
        return tn_fail_memory(error);
    }
    for (uint32_t i = 0; i < request->section_count; i++) {
        const tn_status status = add_block(builder, &request->sections[i], error);
        if (status != TN_OK) {
            level_abandon(builder);
            return status;
        }
    }
    char summary[64];
    (void)snprintf(summary, sizeof summary, "%u block%s from the ini\n", request->section_count,
                   request->section_count == 1 ? "" : "s");
    level *blocks = NULL;
    const tn_status status = level_finish(builder, 1, summary, &blocks, error);
    *instance = blocks;
    return status;
}

static const char *const offers[] = {TN_WORLD, NULL};
static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY, TN_CAN_NO_GLOBALS,
                                           NULL};

static const tn_plugin descriptor = {
    .size = sizeof descriptor,
    .abi_major = TN_ABI_MAJOR,
    .abi_minor = TN_ABI_MINOR,
    .name = "boxes",
    .version = TENON_VERSION,
    .help = "a world of upright blocks, written in the ini",
    .offers = offers,
    .capabilities = capabilities,
    .section_kinds = section_kinds,
    .section_kind_count = TN_COUNT(section_kinds),
    .create = create,
    .destroy = level_destroy_instance,
    .table = level_table,
};

const tn_plugin *tn_plugin_entry(void)
{
    return &descriptor;
}
