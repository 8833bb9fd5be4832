#include <tenon/inputs.h>

#include "common/base/mover_instance.h"
#include "player.h"

static const char *const mode_names[MODE_COUNT] = {
    [GROUNDED] = "grounded", [AIRBORNE] = "airborne", [SWIMMING] = "swimming",
    [LADDER] = "ladder",     [NOCLIP] = "noclip",
};

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    static const mover_definition source = {player_reset, player_move, mode_names, MODE_COUNT,
                                            player_shift};
    return mover_instance_create(&source, request, instance, error);
}

static const tn_input inputs[] = {{"jump", "jump", TN_INPUT_BUTTON, 0},
                                  {"duck", "duck", TN_INPUT_BUTTON, 0},
                                  {"walk", "walk", TN_INPUT_BUTTON, 0},
                                  {"noclip", "noclip", TN_INPUT_BUTTON, 0}};

static const tn_plugin plugin = {
    MOVER_PLUGIN_FIELDS,
    .name = "source",
    .help = "the movement of Source and Quake: air strafing, stairs, water and ladders",
    .section_kinds = &source_section,
    .section_kind_count = 1,
    .create = create,
    .inputs = inputs,
    .input_count = TN_COUNT(inputs),
};

const tn_plugin *tn_plugin_entry(void)
{
    return &plugin;
}
