#include "survey.h"

#include "validate/verdict.h"

#define LOADING_SECONDS 10u

typedef struct survey {
    tn_sim_options options;
    tn_plugin_visitor visit;
    void *context;
    tn_error *error;
    const char *name; /* of the plugin on trial */
    bool *survived;   /* shared with the child that tries it */
} survey;

static void ignore(void *context, const tn_plugin_report *report)
{
    (void)context, (void)report;
}

static void try_loading(void *context)
{
    const survey *list = context;
    (void)tn_plugins_visit(&list->options, list->name, ignore, NULL, NULL);
    *list->survived = true;
}

static void visit_if_harmless(void *context, const tn_plugin_report *found)
{
    survey *list = context;
    list->name = found->name;
    *list->survived = false;
    (void)judge_in_child(try_loading, list, LOADING_SECONDS);
    if (*list->survived) {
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
                   .survived = shared_allocate(sizeof(bool))};
    const tn_status status =
        list.survived ? tn_plugins_list(&list.options, name, visit_if_harmless, &list, error)
                      : tn_fail_memory(error);
    shared_release(list.survived, sizeof(bool));
    return status;
}
