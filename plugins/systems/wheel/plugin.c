#include <tenon/plugin.h>
#include <tenon/solver.h>

#include "wheel.h"

static void destroy(void *instance)
{
    wheel_system *system = instance;
    const tn_host *host = system->host;
    release_models(system);
    for (uint32_t i = 0; i < system->routes.count; i++) {
        host->release(host, system->routes.items[i].points);
    }
    ARRAY_RELEASE(host, &system->routes);
    ARRAY_RELEASE(host, &system->starters);
    ARRAY_RELEASE(host, &system->staged);
    ARRAY_RELEASE(host, &system->surfaces);
    ARRAY_RELEASE(host, &system->fleet);
    host->release(host, system);
}

static void follow_origin(const tn_origin_follower *follower, tn_vec3 to)
{
    const wheel_system *system = follower->self;
    for (uint32_t i = 0; i < system->fleet.count; i++) {
        vehicle_state *now = &system->fleet.items[i].now;
        now->last_position = tn_sub(now->last_position, to);
        for (uint32_t k = 0; k < TN_COUNT(now->safe); k++) {
            now->safe[k].pose.position = tn_sub(now->safe[k].pose.position, to);
        }
        for (uint32_t k = 0; k < MOST_WHEELS; k++) {
            if (now->wheels[k].ground != TN_ID_NONE) {
                now->wheels[k].point = tn_sub(now->wheels[k].point, to);
            }
        }
    }
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    wheel_system *system = host->allocate(host, sizeof *system);
    if (!system) {
        return tn_fail_memory(error);
    }
    *system = (wheel_system){
        .host = host,
        .bodies = tn_host_table(host, TN_BODIES),
        .queries = tn_host_table(host, TN_QUERIES),
        .events = tn_host_table(host, TN_EVENTS),
        .materials = tn_host_table(host, TN_MATERIALS),
        .origin = tn_host_table(host, TN_ORIGIN),
        .follower = {sizeof(tn_origin_follower), 0, system, follow_origin},
        .system = {sizeof(tn_system), TN_PHASE_FORCES | TN_PHASE_EVENTS, system, tick_vehicles},
        .vehicles = vehicles_table(system),
        .wheels = wheels_table(system),
        .state = state_table(system)};
    const tn_status status = fill_garage(system, request, error);
    if (status != TN_OK) {
        destroy(system);
        return status;
    }
    *instance = system;
    return TN_OK;
}

static const void *table(void *instance, const char *interface)
{
    const wheel_system *system = instance;
    return strcmp(interface, TN_SYSTEM) == 0            ? &system->system
           : strcmp(interface, TN_VEHICLES) == 0        ? (const void *)&system->vehicles
           : strcmp(interface, TN_WHEELS) == 0          ? (const void *)&system->wheels
           : strcmp(interface, TN_ORIGIN_FOLLOWER) == 0 ? (const void *)&system->follower
           : strcmp(interface, TN_STATE) == 0           ? (const void *)&system->state
                                                        : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_SYSTEM,          TN_VEHICLES, TN_WHEELS,
                                         TN_ORIGIN_FOLLOWER, TN_STATE,    NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_need needs[] = {
        {.interface = TN_BODIES}, {.interface = TN_QUERIES},
        {.interface = TN_EVENTS}, {.interface = TN_MATERIALS},
        {.interface = TN_ORIGIN}, {.interface = TN_SOLVER, .capability = TN_CAN_ROTATION}};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = PLUGIN_NAME,
                                     .version = TENON_VERSION,
                                     .help = "karts and bikes on sprung sphere wheels",
                                     .offers = offers,
                                     .capabilities = capabilities,
                                     .needs = needs,
                                     .section_kinds = wheel_sections,
                                     .need_count = TN_COUNT(needs),
                                     .section_kind_count = SECTION_KINDS,
                                     .create = create,
                                     .destroy = destroy,
                                     .table = table};
    return &plugin;
}
