#include <tenon/plugin.h>

#include "buoyancy.h"

#define KEY(field, kind, measure) TN_FIELD(buoyancy_settings, field, kind, measure)

/* clang-format off */
static const tn_setting settings[] = {
    {KEY(density, NUMBER, DENSITY), .fallback = "1000", .least = "0.001", .most = "1e6",
     .help = "of the level's liquids"},
    {KEY(current, NUMBER, SPEED), .components = 3, .fallback = "0 0 0", .least = "-1000 m/s",
     .most = "1000 m/s", .help = "of the level's liquids, besides their materials' velocity"},
    {KEY(drag, NUMBER, NONE), .fallback = "1", .least = "0", .most = "100",
     .help = "the drag coefficient: the force is half of this, the density, the area and speed squared"},
    {KEY(damping, NUMBER, RATE), .fallback = "1", .least = "0", .most = "1000",
     .help = "the drag at low speeds, over the displaced mass and the speed"},
    {KEY(wave_damping, NUMBER, NONE), .fallback = "0.3", .least = "0", .most = "10",
     .help = "the damping ratio of bobbing and rocking"},
};
/* clang-format on */

static tn_status tick(const tn_system *system, const tn_tick *tick, tn_error *error)
{
    (void)tick;
    const struct buoyancy *water = system->self;
    const tn_bodies *bodies = water->bodies;
    tn_status status = TN_OK;
    for (tn_id id = TN_ID_NONE; status == TN_OK && (id = bodies->next_awake(bodies, id));) {
        const tn_world *view = water->queries->view(water->queries);
        tn_body body = tn_body_definition(bodies, id);
        const wetness wet = find_wetness(water, view, &body);
        tn_load load;
        if (follow_plunge(water, view, id, &body, &wet, &load)) {
            bodies->set_velocity(bodies, id, body.velocity, body.spin);
        } else if (wet.mass > 0) {
            load = find_water_load(water, &body, &wet, water->host->dt);
        } else {
            continue;
        }
        load.body = id;
        status = bodies->add_load(bodies, &load, error);
    }
    return status;
}

static tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    const tn_host *host = request->host;
    struct buoyancy *water = *instance = host->allocate(host, sizeof *water);
    if (!water) {
        return tn_fail_memory(error);
    }
    *water = (struct buoyancy){host,
                               request->sections[0].values,
                               tn_host_table(host, TN_BODIES),
                               tn_host_table(host, TN_QUERIES),
                               tn_host_table(host, TN_MATERIALS),
                               {sizeof(tn_system), TN_PHASE_FORCES, water, tick}};
    return TN_OK;
}

static void destroy(void *instance)
{
    const struct buoyancy *water = instance;
    water->host->release(water->host, instance);
}

static const void *table(void *instance, const char *interface)
{
    return strcmp(interface, TN_SYSTEM) == 0 ? &((const struct buoyancy *)instance)->system : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_SYSTEM, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS, TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS, NULL};
    static const tn_need needs[] = {
        {.interface = TN_BODIES}, {.interface = TN_QUERIES}, {.interface = TN_MATERIALS}};
    static const tn_section_kind section = {.name = "buoyancy",
                                            .help = "how liquids lift and drag bodies",
                                            .settings = settings,
                                            .setting_count = TN_COUNT(settings),
                                            .values_size = sizeof(buoyancy_settings)};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "buoyancy",
                                     .version = TENON_VERSION,
                                     .help = "bodies float, sink and drift in liquids",
                                     .offers = offers,
                                     .capabilities = capabilities,
                                     .needs = needs,
                                     .section_kinds = &section,
                                     .need_count = TN_COUNT(needs),
                                     .section_kind_count = 1,
                                     .create = create,
                                     .destroy = destroy,
                                     .table = table};
    return &plugin;
}
