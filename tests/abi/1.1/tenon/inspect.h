/* For tools: which plugins there are, and what a simulation's settings are and where they came
 * from. What a visitor is given is valid during its call. */
#ifndef TENON_INSPECT_H
#define TENON_INSPECT_H

#include <tenon/tenon.h>

typedef struct tn_plugin_report {
    uint32_t size;
    uint32_t reserved;
    const char *name;
    const char *path;
    const tn_plugin *plugin; /* NULL if it cannot be loaded */
    const char *problem;     /* why not */
} tn_plugin_report;

typedef void (*tn_plugin_visitor)(void *context, const tn_plugin_report *report);

/* Visits the plugin of that name or, for NULL, all on the search path in the order of their names.
 * It loads each, so a tool that must survive one that crashes tries it in a child process first. */
TN_EXPORT tn_status tn_plugins_visit(const tn_sim_options *options, const char *name,
                                     tn_plugin_visitor visit, void *context, tn_error *error);

/* The same, but it loads none, so the reports have only a name and a path. Since ABI 1.1. */
TN_EXPORT tn_status tn_plugins_list(const tn_sim_options *options, const char *name,
                                    tn_plugin_visitor visit, void *context, tn_error *error);

typedef struct tn_setting_report {
    uint32_t size;
    uint32_t reserved;
    const tn_section *section;
    const tn_setting *setting; /* NULL for a key that the section's kind does not declare */
    const char *key;           /* NULL in the report that begins each section */
    const char *value;         /* as written; NULL when nothing gives one */
    const char *preset;        /* that gave the value, or NULL */
    tn_place place;            /* of the user's line; without a file for a preset or a default */
} tn_setting_report;

typedef void (*tn_setting_visitor)(void *context, const tn_setting_report *report);

/* Visits [simulation], [modules] and every section that a chosen plugin reads. */
TN_EXPORT void tn_sim_visit_settings(const tn_sim *sim, tn_setting_visitor visit, void *context);

typedef void (*tn_file_visitor)(void *context, const char *path);

/* Visits the files that plugins asked for as the simulation opened, such as its level. */
TN_EXPORT void tn_sim_visit_files(const tn_sim *sim, tn_file_visitor visit, void *context);

/* The index-th chosen plugin, the scene first and then in the ini's order; NULL past the last. */
TN_EXPORT const tn_plugin *tn_sim_plugin(const tn_sim *sim, uint32_t index);

/* The descriptor of a module that the game has loaded, valid until it is unloaded. Since
 * ABI 1.1. */
TN_EXPORT const tn_plugin *tn_module_plugin(const tn_module *module);

#endif
