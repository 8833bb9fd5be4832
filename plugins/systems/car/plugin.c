#include <tenon/plugin.h>

#include "car.h"

static void destroy(void *instance)
{
    struct fleet *fleet = instance;
    const tn_host *host = fleet->scene.host;
    ARRAY_RELEASE(host, &fleet->cars);
    ARRAY_RELEASE(host, &fleet->staged);
    host->release(host, fleet);
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    struct fleet *fleet = *instance = request->host->allocate(request->host, sizeof *fleet);
    if (!fleet) {
        return tn_fail_memory(error);
    }
    fleet->scene = scene_tables_of(request->host);
    fleet->system = system_table(fleet);
    fleet->state = state_table(fleet);
    fill_tables(fleet);
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < request->section_count && status == TN_OK; i++) {
        status = add_car_section(fleet, &request->sections[i], error);
    }
    if (status != TN_OK) {
        destroy(fleet);
    }
    return status;
}

static const void *table(void *instance, const char *interface)
{
    const struct fleet *fleet = instance;
    return strcmp(interface, TN_CARS) == 0       ? (const void *)&fleet->table
           : strcmp(interface, TN_VEHICLES) == 0 ? (const void *)&fleet->vehicles
           : strcmp(interface, TN_SYSTEM) == 0   ? (const void *)&fleet->system
           : strcmp(interface, TN_STATE) == 0    ? &fleet->state
                                                 : NULL;
}

static const tn_need needs[] = {
    {.interface = TN_BODIES}, {.interface = TN_QUERIES}, {.interface = TN_EVENTS}};

static const tn_plugin descriptor = {
    .size = sizeof descriptor,
    .abi_major = TN_ABI_MAJOR,
    .abi_minor = TN_ABI_MINOR,
    .name = "car",
    .version = TENON_VERSION,
    .help = "cars and trucks with gears, brakes, load, fuel and crashes, that skid only when hit",
    .offers = (const char *const[]){TN_CARS, TN_VEHICLES, TN_SYSTEM, TN_STATE, NULL},
    .section_kinds = &car_section,
    .section_kind_count = 1,
    .needs = needs,
    .need_count = TN_COUNT(needs),
    .create = create,
    .destroy = destroy,
    .table = table,
    .capabilities =
        (const char *const[]){TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY, TN_CAN_NO_GLOBALS, NULL},
};

const tn_plugin *tn_plugin_entry(void)
{
    return &descriptor;
}
