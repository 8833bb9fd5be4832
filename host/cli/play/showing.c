#include "showing.h"

#include <stdlib.h>
#include <tenon/inspect.h>
#include <tenon/system.h>

#include "platform/memory_stream.h"

#define VIEWER_PLUGIN "viewer"

static bool is_viewer(const char *name)
{
    return strcmp(name, VIEWER_PLUGIN) == 0;
}

static tn_status point_to_plot(const tn_error *cause, const char *path, tn_error *error)
{
    return tn_fail(error, TN_UNSUPPORTED,
                   "%.700s; for a picture without a window: tenon run %.250s --plot OUT.svg",
                   cause->message, path);
}

/* Writes the ini's systems with the viewer after them. Only loading the ini tells what they are. */
static tn_status list_systems(const arguments *given, FILE *to, tn_error *error)
{
    const tn_sim_options options = {.size = sizeof options,
                                    .override_count = given->override_count,
                                    .overrides = given->overrides,
                                    .plugin_path = given->plugin_path};
    tn_sim *sim = NULL;
    const tn_status status = open_operand(given, &options, &sim, error);
    if (status != TN_OK) {
        return status;
    }
    const tn_host *host = tn_sim_host(sim);
    const tn_provider *system = NULL;
    (void)fputs("modules.systems=", to);
    for (uint32_t i = 0; (system = host->find(host, TN_SYSTEM, i)); i++) {
        if (!is_viewer(system->plugin)) {
            (void)fprintf(to, "%s, ", system->plugin);
        }
    }
    (void)fputs(VIEWER_PLUGIN, to);

    /* Tried here, so that its absence is not blamed on a line that the user never wrote. */
    tn_module *trial = NULL;
    tn_error cause;
    const bool loads = tn_module_load(sim, VIEWER_PLUGIN, "", &trial, &cause) == TN_OK;
    tn_sim_close(sim);
    return loads ? TN_OK : point_to_plot(&cause, given->operand, error);
}

static tn_status open_with_viewer(showing *opened, const arguments *given,
                                  const struct tn_observer *recorder, tn_error *error)
{
    memory_stream memory;
    FILE *text = memory_stream_open(&memory);
    if (!text) {
        return tn_fail_memory(error);
    }
    tn_status status = list_systems(given, text, error);
    arguments extended = *given;
    extended.overrides = calloc(given->override_count + 1, sizeof(const char *));
    opened->systems = memory_stream_close(&memory);
    if (!opened->systems || !extended.overrides) {
        status = tn_fail_memory(error);
    }
    if (status == TN_OK) {
        memcpy(extended.overrides, given->overrides, given->override_count * sizeof(const char *));
        extended.overrides[extended.override_count++] = opened->systems;
        tn_sim_options options = session_options(&extended, false);
        options.observer = recorder;
        status = open_operand(&extended, &options, &opened->state.sim, error);
    }
    if (status == TN_OK) {
        status = session_around(&opened->state, opened->state.sim, given->operand, error);
    }
    free(extended.overrides);
    return status;
}

static void name_modules(showing *shown)
{
    const tn_plugin *plugin = NULL;
    for (uint32_t i = 1; (plugin = tn_sim_plugin(shown->state.sim, i)); i++) {
        const size_t used = strlen(shown->modules);
        if (!is_viewer(plugin->name)) {
            (void)snprintf(shown->modules + used, sizeof shown->modules - used, "%s%s",
                           used ? ", " : "", plugin->name);
        }
    }
}

static tn_status open_window(showing *opened, bool hidden, const showing *previous,
                             bool is_recorded, tn_error *error)
{
    opened->viewer = tn_sim_table(opened->state.sim, TN_VIEWER);
    if (!opened->viewer) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the first viewer.so on the search path does not offer %s", TN_VIEWER);
    }
    if (is_recorded && !TN_HAS(tn_viewer, opened->viewer, steer)) {
        return tn_fail(error, TN_UNSUPPORTED, "this viewer is too old for --record");
    }
    char title[256];
    (void)snprintf(title, sizeof title, "Tenon: %s", opened->state.path);
    const tn_window_request request = {sizeof request, hidden, title,
                                       previous ? previous->viewer : NULL,
                                       is_recorded ? opened->state.host : NULL};
    tn_error cause;
    const tn_status status = opened->viewer->open(opened->viewer, &request, &cause);
    if (status == TN_UNSUPPORTED) {
        return point_to_plot(&cause, opened->state.path, error);
    }
    return status == TN_OK ? TN_OK : tn_fail(error, status, "%s", cause.message);
}

tn_status showing_open(showing *opened, const arguments *given, bool hidden,
                       const showing *previous, const struct tn_observer *recorder, tn_error *error)
{
    *opened = (showing){0};
    tn_status status = open_with_viewer(opened, given, recorder, error);
    if (status == TN_OK) {
        name_modules(opened);
        status = open_window(opened, hidden, previous, recorder, error);
    }
    if (status != TN_OK) {
        showing_close(opened);
    }
    return status;
}

void showing_close(showing *shown)
{
    tn_sim_close(shown->state.sim);
    free(shown->systems);
    *shown = (showing){0};
}
