/* A world: a walled courtyard with a flight of stairs and a bell. build.c lays it out, and
 * queries.c answers questions about it. */
#include <tenon/events.h>
#include <tenon/plugin.h>

#include "courtyard.h"

/* The host parses, converts and checks these, and `tenon plugins` prints them. */
/* clang-format off */
static const tn_setting setting_table[] = {
    {TN_FIELD(settings, size, NUMBER, LENGTH), .fallback = "16 m", .least = "1 m", .most = "1 km",
     .help = "from wall to wall"},
    {TN_FIELD(settings, wall_height, NUMBER, LENGTH), .fallback = "4 m", .least = "1 cm",
     .most = "1 km", .help = "of all four walls"},
    {TN_FIELD(settings, stair_height, NUMBER, LENGTH), .fallback = "0.2 m", .least = "1 cm",
     .most = "10 m", .help = "of each stair"},
    {TN_FIELD(settings, stairs, INTEGER, NONE), .fallback = "5", .least = "0", .most = "32",
     .help = "how many rise toward +x"},
    {TN_FIELD(settings, bell_period, NUMBER, TIME), .fallback = "2", .least = "0", .most = "60 min",
     .help = "between two strokes of the bell; 0 for none"},
};
/* clang-format on */

/* The scene, which has the events, is made after its worlds. So the need is a late one. */
static const tn_need needs[] = {{.interface = TN_EVENTS, .flags = TN_NEED_LATE | TN_NEED_OPTIONAL}};

/* Queries change nothing, so a world raises its events in a tick, as a system does. */
static tn_status ring(const tn_system *system, const tn_tick *now, tn_error *error)
{
    const courtyard *level = system->self;
    const tn_events *events = tn_host_table(level->host, TN_EVENTS);
    if (!events || !level->bell_ticks || (now->number + 1) % level->bell_ticks != 0) {
        return TN_OK;
    }
    const tn_event stroke = tn_event_between("bell", TN_ID_WORLD, TN_ID_NONE);
    return events->raise(events, &stroke, error);
}

static const tn_geometry *geometry(const tn_world *world)
{
    return &((const courtyard *)world->self)->geometry;
}

static tn_status create(const tn_create_request *request, void **made, tn_error *error)
{
    const tn_host *host = request->host;
    courtyard *level = *made = host->allocate(host, sizeof *level);
    if (!level) {
        return tn_fail_memory(error);
    }
    level->host = host;
    level->skin = TN_SKIN_INCHES * host->inch;
    level->world = (tn_world){.size = sizeof(tn_world),
                              .self = level,
                              .trace = courtyard_trace,
                              .contacts = courtyard_contacts,
                              .contents = courtyard_contents,
                              .geometry = geometry};
    const settings *plan = request->sections[0].values;
    level->bell = (tn_system){sizeof(tn_system), TN_PHASE_REACTIONS, level, ring};
    level->bell_ticks = (uint32_t)lroundf(plan->bell_period / host->dt);
    courtyard_build(level, plan);
    return TN_OK;
}

static void destroy(void *made)
{
    const courtyard *level = made;
    level->host->release(level->host, made);
}

static const void *table(void *made, const char *interface)
{
    const courtyard *level = made;
    if (strcmp(interface, TN_WORLD) == 0) {
        return &level->world;
    }
    return strcmp(interface, TN_SYSTEM) == 0 ? &level->bell : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_WORLD, TN_SYSTEM, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_section_kind section = {.name = "@NAME@",
                                            .help = "the courtyard's measures",
                                            .settings = setting_table,
                                            .setting_count = TN_COUNT(setting_table),
                                            .values_size = sizeof(settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "@NAME@",
        .version = "0.1.0",
        .help = "a walled courtyard with a flight of stairs",
        .offers = offers,
        .capabilities = capabilities,
        .needs = needs,
        .need_count = TN_COUNT(needs),
        .section_kinds = &section,
        .section_kind_count = 1,
        .create = create,
        .destroy = destroy,
        .table = table,
    };
    return &plugin;
}
