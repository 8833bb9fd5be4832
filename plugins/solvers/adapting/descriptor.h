/* The part of a plugin's descriptor that all adapters share. */
#ifndef ADAPTING_DESCRIPTOR_H
#define ADAPTING_DESCRIPTOR_H

#include <tenon/origin.h>
#include <tenon/plugin.h>
#include <tenon/solver_contacts.h>
#include <tenon/solver_joints.h>

#define ADAPTER_CAPABILITIES                                                                       \
    TN_CAN_ROTATION, TN_CAN_CAPSULES, TN_CAN_CONVEX, TN_CAN_COMPOUND, TN_CAN_SLEEP,                \
        TN_CAN_CYLINDERS, TN_CAN_MESHES, TN_CAN_JOINT_TARGETS, TN_CAN_BALL_DRIVES,                 \
        TN_CAN_WINDING_JOINTS, TN_CAN_HEIGHT_FIELDS, TN_CAN_SURFACES, TN_CAN_SURFACE_VELOCITY,     \
        TN_CAN_ROLLING_RESISTANCE, TN_CAN_AXIS_LOCKS, TN_CAN_ONE_WAY, TN_CAN_LOADS

#define ADAPTER_PLUGIN_FIELDS                                                                      \
    .size = sizeof(tn_plugin), .abi_major = TN_ABI_MAJOR, .abi_minor = TN_ABI_MINOR,               \
    .version = TENON_VERSION, .create = adapter_create, .destroy = adapter_destroy,                \
    .table = adapter_table, .offers = adapter_offers

extern const char *const adapter_offers[];

tn_status adapter_create(const tn_create_request *request, void **instance, tn_error *error);
void adapter_destroy(void *instance);
const void *adapter_table(void *instance, const char *interface);

#endif
