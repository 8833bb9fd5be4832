#include <tenon/inputs.h>

#include "common/base/mover_instance.h"
#include "runner.h"

#define NAME(name) #name,

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    static const char *const names[MODE_COUNT] = {PARKOUR_MODES(NAME)};
    static const mover_definition parkour = {runner_reset, runner_move, names, MODE_COUNT, NULL};
    return mover_instance_create(&parkour, request, instance, error);
}

static const tn_input inputs[] = {{"jump", "jump", TN_INPUT_BUTTON, 0},
                                  {"duck", "duck", TN_INPUT_BUTTON, 0},
                                  {"walk", "walk", TN_INPUT_BUTTON, 0},
                                  {"aim", "glide", TN_INPUT_BUTTON, 0}};

static const tn_plugin plugin = {
    MOVER_PLUGIN_FIELDS,
    .name = "parkour",
    .help = "chained slides, bullet jumps, glides, wall runs, ledge grabs and double jumps",
    .section_kinds = &parkour_section,
    .section_kind_count = 1,
    .create = create,
    .inputs = inputs,
    .input_count = TN_COUNT(inputs),
};

const tn_plugin *tn_plugin_entry(void)
{
    return &plugin;
}
