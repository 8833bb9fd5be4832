/* A solver. solver.h says what it does, and step.c is the algorithm. As it learns more, claim the
 * capabilities of <tenon/solver.h> here, and `tenon validate` will hold it to them. */
#include <tenon/plugin.h>

#include "solver.h"

/* The host parses, converts and checks these, and `tenon plugins` prints them. */
static const tn_setting setting_table[] = {
    {TN_FIELD(settings, iterations, INTEGER, NONE), .fallback = "20", .least = "1", .most = "1000",
     .help = "passes over the contacts in a step; taller stacks need more"},
};

static tn_status create(const tn_create_request *request, void **made, tn_error *error)
{
    solver *self = *made = request->host->allocate(request->host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    *self = (solver){.table = solver_table(self),
                     .host = request->host,
                     .tuning = request->sections[0].values,
                     .level = {.id = TN_ID_WORLD, .given.pose = tn_pose_at(tn_vec(0, 0, 0))}};
    return TN_OK;
}

static void destroy(void *made)
{
    solver *self = made;
    const tn_host *host = self->host;
    for (uint32_t i = 0; i < self->bodies.count; i++) {
        host->release(host, ((body *)self->bodies.items)[i].parts);
    }
    const list lists[] = {self->worlds,   self->bodies,  self->ignored, self->contacts,
                          self->touching, self->motions, self->changes};
    for (uint32_t i = 0; i < TN_COUNT(lists); i++) {
        host->release(host, lists[i].items);
    }
    host->release(host, self);
}

static const void *table(void *made, const char *interface)
{
    return strcmp(interface, TN_SOLVER) == 0 ? &((solver *)made)->table : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    static const char *const offers[] = {TN_SOLVER, NULL};
    static const char *const capabilities[] = {TN_CAN_EQUAL_BITS,    TN_CAN_HOST_MEMORY,
                                               TN_CAN_NO_GLOBALS,    TN_CAN_NATIVE_UNITS,
                                               TN_CAN_HEIGHT_FIELDS, NULL};
    static const tn_section_kind section = {.name = "@NAME@",
                                            .help = "how hard it works",
                                            .settings = setting_table,
                                            .setting_count = TN_COUNT(setting_table),
                                            .values_size = sizeof(settings)};
    static const tn_plugin plugin = {
        .size = sizeof plugin,
        .abi_major = TN_ABI_MAJOR,
        .abi_minor = TN_ABI_MINOR,
        .name = "@NAME@",
        .version = "0.1.0",
        .help = "boxes and spheres that slide, stack and bounce without turning",
        .offers = offers,
        .capabilities = capabilities,
        .section_kinds = &section,
        .section_kind_count = 1,
        .create = create,
        .destroy = destroy,
        .table = table,
    };
    return &plugin;
}
