#include "survey.h"

#include "validate/verdict.h"

#define LOADING_SECONDS 10u

/* In shared memory, with its texts. */
typedef struct trial {
    const char *plugin_path, *name;
    bool survived;
} trial;

typedef struct survey {
    tn_sim_options options;
    tn_plugin_visitor visit;
    void *context;
    tn_error *error;
    trial *loading;
} survey;

static void ignore(void *context, const tn_plugin_report *report)
{
    (void)context, (void)report;
}

static void try_loading(void *context)
{
    trial *loading = context;
    const tn_sim_options options = {.size = sizeof options, .plugin_path = loading->plugin_path};
    (void)tn_plugins_visit(&options, loading->name, ignore, NULL, NULL);
    loading->survived = true;
}

static void visit_if_harmless(void *context, const tn_plugin_report *found)
{
    survey *list = context;
    list->loading->name = shared_text(found->name);
    list->loading->survived = false;
    (void)judge_in_child(try_loading, list->loading, LOADING_SECONDS);
    if (list->loading->survived) {
        (void)tn_plugins_visit(&list->options, found->name, list->visit, list->context,
                               list->error);
        return;
    }
    tn_error problem;
    tn_error_write(&problem, "%s: it crashes or hangs as it loads; was it built for this machine?",
                   found->path);
    list->visit(list->context, &(tn_plugin_report){.problem = problem.message});
}

tn_status survey_plugins(const arguments *given, const char *name, tn_plugin_visitor visit,
                         void *context, tn_error *error)
{
    survey list = {.options = {.size = sizeof list.options, .plugin_path = given->plugin_path},
                   .visit = visit,
                   .context = context,
                   .error = error,
                   .loading = shared_allocate(sizeof(trial))};
    if (!list.loading ||
        !(list.loading->plugin_path = shared_text(given->plugin_path ? given->plugin_path : ""))) {
        return tn_fail_memory(error);
    }
    return tn_plugins_list(&list.options, name, visit_if_harmless, &list, error);
}
