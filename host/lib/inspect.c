#include <tenon/inspect.h>
#include <tenon/nearest.h>

#include "sim.h"

static void visit_file(const plugin_file *file, bool loads, tn_plugin_visitor visit, void *context)
{
    tn_plugin_report report = {.size = sizeof report, .name = file->name, .path = file->path};
    plugin_library library = {0};
    tn_error error;
    if (loads && library_open(&library, file, &error) == TN_OK) {
        report.plugin = &library.plugin;
    } else if (loads) {
        report.problem = error.message;
    }
    visit(context, &report);
    library_close(&library);
}

static tn_status visit_files(const tn_sim_options *options, const char *name, bool loads,
                             tn_plugin_visitor visit, void *context, tn_error *error)
{
    tn_sim_options adopted;
    TRY(options_adopt(&adopted, options, error));
    memory_arena arena = {.options = &adopted};
    search_path search;
    const plugin_file *only = NULL;
    tn_status status = search_path_scan(&search, &arena, error);
    if (status == TN_OK && name) {
        status = search_path_require(&search, name, NULL, &only, error);
    }
    for (uint32_t i = 0; status == TN_OK && i < search.count; i++) {
        if (only ? only == &search.files[i] : !search.files[i].is_absent) {
            visit_file(&search.files[i], loads, visit, context);
        }
    }
    arena_release(&arena);
    return status;
}

tn_status tn_plugins_visit(const tn_sim_options *options, const char *name, tn_plugin_visitor visit,
                           void *context, tn_error *error)
{
    return visit_files(options, name, true, visit, context, error);
}

tn_status tn_plugins_list(const tn_sim_options *options, const char *name, tn_plugin_visitor visit,
                          void *context, tn_error *error)
{
    return visit_files(options, name, false, visit, context, error);
}

static const tn_entry *find_entry(const tn_entry *entries, uint32_t count, const char *key)
{
    for (uint32_t i = 0; i < count; i++) {
        if (tn_same_name(entries[i].key, key)) {
            return &entries[i];
        }
    }
    return NULL;
}

static void visit_section(const tn_module *module, const tn_section *section,
                          tn_setting_visitor visit, void *context)
{
    const tn_section_kind *kind = section->kind;
    const ini_section *preset = sections_preset(&module->ini, section);
    const tn_setting_report heading = {.size = sizeof heading, .section = section};
    visit(context, &heading);

    tn_setting_report report = heading;
    if (preset && !tn_section_entry(section, PRESET_KEY)) {
        report.key = PRESET_KEY;
        report.value = preset->title;
        visit(context, &report);
    }
    for (uint32_t i = 0; i < section->entry_count; i++) {
        const tn_entry *entry = &section->entries[i];
        if (!kind_setting(kind, entry->key)) {
            report.key = entry->key;
            report.value = entry->value;
            report.place = entry->place;
            visit(context, &report);
        }
    }
    for (uint32_t i = 0; i < kind->setting_count; i++) {
        report = heading;
        report.setting = &kind->settings[i];
        report.key = report.setting->name;
        report.value = report.setting->fallback;
        const tn_entry *given = find_entry(section->entries, section->entry_count, report.key);
        if (!given && preset) {
            given = find_entry(preset->entries, preset->entry_count, report.key);
            report.preset = given ? preset->title : NULL;
        }
        if (given) {
            report.value = given->value;
            report.place = given->place;
        }
        visit(context, &report);
    }
}

void tn_sim_visit_settings(const tn_sim *sim, tn_setting_visitor visit, void *context)
{
    for (uint32_t m = 0; m <= sim->chosen_count; m++) {
        const tn_module *module = m == 0 ? &sim->kernel : sim->chosen[m - 1];
        for (uint32_t i = 0; i < module->ini.section_count; i++) {
            visit_section(module, &module->ini.sections[i], visit, context);
        }
    }
}

const tn_plugin *tn_sim_plugin(const tn_sim *sim, uint32_t index)
{
    return index < sim->chosen_count ? &sim->chosen[index]->library.plugin : NULL;
}

const tn_plugin *tn_module_plugin(const tn_module *module)
{
    return &module->library.plugin;
}

void tn_sim_visit_files(const tn_sim *sim, tn_file_visitor visit, void *context)
{
    for (const file_record *record = sim->files_read; record; record = record->next) {
        visit(context, record->path);
    }
}
