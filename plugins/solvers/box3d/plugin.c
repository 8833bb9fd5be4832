#include "solvers/adapting/descriptor.h"

static const char *const capabilities[] = {ADAPTER_CAPABILITIES,   TN_CAN_CONTINUOUS,
                                           TN_CAN_THREADS,         TN_CAN_JOINT_SPRINGS,
                                           TN_CAN_DISTANCE_DRIVES, NULL};

static const tn_plugin plugin = {
    ADAPTER_PLUGIN_FIELDS,
    .name = "box3d",
    .help = "rigid bodies by the Box3D engine",
    .capabilities = capabilities,
};

const tn_plugin *tn_plugin_entry(void)
{
    return &plugin;
}
