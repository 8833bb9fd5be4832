#include "solvers/adapting/descriptor.h"

static const char *const capabilities[] = {ADAPTER_CAPABILITIES, TN_CAN_DISTANCE_DRIVES, NULL};

static const tn_plugin plugin = {
    ADAPTER_PLUGIN_FIELDS,
    .name = "bullet",
    .help = "rigid bodies by the Bullet engine",
    .capabilities = capabilities,
};

const tn_plugin *tn_plugin_entry(void)
{
    return &plugin;
}
