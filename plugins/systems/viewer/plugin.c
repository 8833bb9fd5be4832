/* The viewer's descriptor and wiring. What it keeps is about the user and the window, never the
 * simulation, so it has no state to save. */
#include <tenon/calls.h>
#include <tenon/carry.h>
#include <tenon/joints.h>
#include <tenon/plugin.h>
#include <tenon/solver.h>
#include <tenon/vehicles.h>
#include <tenon/wheels.h>

#include "frames.h"

static tn_status create(const tn_create_request *request, void **created, tn_error *error)
{
    const tn_host *host = request->host;
    viewer *self = *created = host->allocate(host, sizeof *self);
    if (!self) {
        return tn_fail_memory(error);
    }
    const viewer_settings *values = request->sections[0].values;
    self->table = viewer_table(self);
    self->system = viewer_system(self);
    self->on = (stage){host,
                       values,
                       tn_host_table(host, TN_BODIES),
                       tn_host_table(host, TN_ACTORS),
                       tn_host_table(host, TN_QUERIES),
                       tn_host_table(host, TN_ORIGIN)};
    self->follow_place = tn_section_place(&request->sections[0], "follow");
    self->page.host = self->sheet.host = host;
    self->shows_wireframe = values->wireframe;
    self->shows_clips = values->clips;
    self->shows_keys = values->keys;
    return TN_OK;
}

static void destroy(void *created)
{
    viewer *self = created;
    const tn_host *host = self->on.host;
    input_stop(&self->devices);
    window_close(&self->screen);
    sketch_release(&self->page);
    ARRAY_RELEASE(host, &self->sheet.triangles);
    host->release(host, self);
}

static const void *find_table(void *created, const char *interface)
{
    const viewer *self = created;
    return strcmp(interface, TN_VIEWER) == 0   ? &self->table
           : strcmp(interface, TN_SYSTEM) == 0 ? (const void *)&self->system
                                               : NULL;
}

const tn_plugin *tn_plugin_entry(void)
{
    /* It has no calls to record: see tn_window_request.game. */
    static const tn_interface described = {.name = TN_VIEWER};
    static const char *const offers[] = {TN_SYSTEM, TN_VIEWER, NULL};
    static const tn_need needs[] = {{.interface = TN_BODIES},
                                    {.interface = TN_ACTORS},
                                    {.interface = TN_QUERIES},
                                    {.interface = TN_ORIGIN},
                                    {.interface = TN_CARRY, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_JOINTS, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_SOLVER, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_VEHICLES, .flags = TN_NEED_OPTIONAL},
                                    {.interface = TN_WHEELS, .flags = TN_NEED_OPTIONAL}};
    static const tn_plugin plugin = {.size = sizeof plugin,
                                     .abi_major = TN_ABI_MAJOR,
                                     .abi_minor = TN_ABI_MINOR,
                                     .name = "viewer",
                                     .version = TENON_VERSION,
                                     .help = "a window to watch and steer the simulation in",
                                     .offers = offers,
                                     .needs = needs,
                                     .section_kinds = &viewer_section,
                                     .need_count = TN_COUNT(needs),
                                     .section_kind_count = 1,
                                     .interfaces = &described,
                                     .interface_count = 1,
                                     .create = create,
                                     .destroy = destroy,
                                     .table = find_table};
    return &plugin;
}
