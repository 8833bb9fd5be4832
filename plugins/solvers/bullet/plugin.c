#include "solvers/adapting/descriptor.h"

static const char *const capabilities[] = {ADAPTER_CAPABILITIES, TN_CAN_DISTANCE_DRIVES, NULL};

static const tn_plugin plugin = {
    ADAPTER_PLUGIN_FIELDS,
    .name = "bullet",
    .help = "rigid bodies by the Bullet engine",
    .offers = (const char *const[]){TN_SOLVER, TN_SOLVER_JOINTS, TN_SOLVER_ORIGIN, NULL},
    .capabilities = capabilities,
};

const tn_plugin *tn_plugin_entry(void)
{
    return &plugin;
}
