#include "solvers/adapting/descriptor.h"

static const char *const capabilities[] = {ADAPTER_CAPABILITIES, TN_CAN_CONTINUOUS, TN_CAN_THREADS,
                                           TN_CAN_JOINT_SPRINGS, NULL};

static const tn_plugin plugin = {
    ADAPTER_PLUGIN_FIELDS,
    .name = "jolt",
    .help = "rigid bodies by the Jolt engine",
    .capabilities = capabilities,
};

const tn_plugin *tn_plugin_entry(void)
{
    return &plugin;
}
