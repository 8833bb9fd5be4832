#include "session.h"

#include <stdlib.h>
#include <tenon/inspect.h>
#include <tenon/origin.h>

#include "level_ini.h"
#include "platform/clock.h"

static void print_warning(void *context, uint32_t level, const char *message)
{
    (void)context;
    if (level == TN_LOG_WARNING) {
        (void)fprintf(stderr, "warning: %s\n", message);
    }
}

static void print_warning_or_note(void *context, uint32_t level, const char *message)
{
    print_warning(context, level, message);
    if (level == TN_LOG_NOTE) {
        (void)fprintf(stderr, "note: %s\n", message);
    }
}

tn_sim_options session_options(const arguments *given, bool with_notes)
{
    return (tn_sim_options){.size = sizeof(tn_sim_options),
                            .override_count = given->override_count,
                            .overrides = given->overrides,
                            .plugin_path = given->plugin_path,
                            .log = with_notes ? print_warning_or_note : print_warning};
}

tn_status open_operand(const arguments *given, const tn_sim_options *options, tn_sim **sim,
                       tn_error *error)
{
    char *text = NULL;
    tn_status status = level_ini(given, options, &text, NULL, error);
    if (status == TN_OK) {
        status = text ? tn_sim_open_text(text, LEVEL_INI_NAME, options, sim, error)
                      : tn_sim_open(given->operand, options, sim, error);
    }
    free(text);
    return status;
}

tn_status session_open(session *opened, const arguments *given, bool with_notes, tn_error *error)
{
    const tn_sim_options options = session_options(given, with_notes);
    *opened = (session){.path = given->operand};
    const tn_status status = open_operand(given, &options, &opened->sim, error);
    return status == TN_OK ? session_around(opened, opened->sim, given->operand, error) : status;
}

tn_status session_around(session *opened, tn_sim *sim, const char *path, tn_error *error)
{
    *opened = (session){.path = path, .sim = sim};
    opened->host = tn_sim_host(opened->sim);
    opened->bodies = tn_sim_table(opened->sim, TN_BODIES);
    opened->actors = tn_sim_table(opened->sim, TN_ACTORS);
    opened->events = tn_sim_table(opened->sim, TN_EVENTS);
    opened->queries = tn_sim_table(opened->sim, TN_QUERIES);
    if (!opened->bodies || !opened->actors || !opened->events || !opened->queries) {
        return tn_fail(
            error, TN_UNSUPPORTED,
            "the first plugin \"scene\" on the search path does not offer all of %s, %s, %s and %s",
            TN_BODIES, TN_ACTORS, TN_EVENTS, TN_QUERIES);
    }
    return TN_OK;
}

tn_vec3 session_origin(const session *state)
{
    const tn_origin *origin = tn_sim_table(state->sim, TN_ORIGIN);
    const tn_site site = origin ? origin->site(origin) : (tn_site){0, 0, 0};
    return tn_vec((float)site.x, (float)site.y, (float)site.z);
}

typedef struct file_guard {
    const output *file;
    const char *option_name;
    tn_error *error;
    tn_status status;
} file_guard;

static void guard_file(void *context, const char *path)
{
    file_guard *guard = context;
    if (guard->status == TN_OK) {
        guard->status = output_guard(guard->file, guard->option_name, path, guard->error);
    }
}

tn_status session_guard_files(const session *state, const output *file, const char *option_name,
                              tn_error *error)
{
    file_guard guard = {file, option_name, error, TN_OK};
    tn_sim_visit_files(state->sim, guard_file, &guard);
    return guard.status;
}

double clock_milliseconds(void)
{
    return (double)clock_nanoseconds() / 1e6;
}
