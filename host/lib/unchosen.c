#include "unchosen.h"

#include "ini/own_sections.h"
#include "module.h"
#include "outline.h"

typedef struct section_survey {
    tn_sim *sim;
    memory_arena *arena;
    tn_module *const *readers;
    uint32_t reader_count;
    name_table ignored;
} section_survey;

static bool is_reader(const section_survey *survey, const char *name)
{
    for (uint32_t i = 0; i < survey->reader_count; i++) {
        if (tn_same_name(module_name(survey->readers[i]), name)) {
            return true;
        }
    }
    return false;
}

static const plugin_file *find_owner(const section_survey *survey, tn_nearest *kind)
{
    const search_path *search = &survey->sim->search;
    for (uint32_t i = 0; i < search->count; i++) {
        if (!is_reader(survey, search->files[i].name) &&
            outline_has_section(&search->files[i], kind)) {
            return &search->files[i];
        }
    }
    return NULL;
}

static void consider_kinds(tn_nearest *nearest, const tn_plugin *plugin)
{
    for (uint32_t i = 0; i < plugin->section_kind_count; i++) {
        tn_nearest_consider(nearest, plugin->section_kinds[i].name);
    }
}

/* The key of [modules] that seems to have been forgotten; NULL if the plugin has been swapped for
 * another of its role, or is not the ini's to choose. */
static const char *forgotten_key(const section_survey *survey, const plugin_file *owner)
{
    const tn_sim *sim = survey->sim;
    uint32_t role = ROLE_WORLD;
    while (role < ROLE_COUNT && !outline_offers(owner, role_rules[role].interface)) {
        role++;
    }
    bool is_meant = role == ROLE_COUNT || sim->options.flags & TN_SIM_NO_SCENE ||
                    outline_offers(owner, role_rules[ROLE_SCENE].interface) ||
                    outline_offers(owner, ADDED_BY_THE_PROGRAM);
    for (uint32_t i = 0; i < sim->chosen_count && role < ROLE_SYSTEMS; i++) {
        is_meant |= module_offers(sim->chosen[i], role_rules[role].interface);
    }
    return is_meant ? NULL : own_sections.section_kinds[KIND_MODULES].settings[role].name;
}

static tn_status check_section(section_survey *survey, const ini_section *section, tn_error *error)
{
    tn_sim *sim = survey->sim;
    if (is_reader(survey, section->kind)) {
        return section->entry_count || *section->name
                   ? tn_fail_at(error, section->place,
                                "the plugin \"%s\" has no settings under its own name; `tenon "
                                "plugins %s` lists its sections",
                                section->kind, section->kind)
                   : TN_OK;
    }
    tn_nearest nearest = tn_nearest_to(section->kind);
    const plugin_file *owner = search_path_find(&sim->search, section->kind);
    if (!owner) {
        if (survey->readers == sim->chosen) { /* as opposed to a module that the game loads */
            consider_kinds(&nearest, &sim->kernel.library.plugin);
        }
        for (uint32_t i = 0; i < survey->reader_count; i++) {
            consider_kinds(&nearest, &survey->readers[i]->library.plugin);
        }
        owner = find_owner(survey, &nearest);
    }
    if (!owner) {
        return tn_fail_at(error, section->place, "no plugin reads a section [%.200s]%s",
                          section->title, nearest.hint);
    }
    const char *key = forgotten_key(survey, owner);
    tn_error note;
    tn_error_write(&note, "[%s%s] is ignored, since \"%s\" is not chosen%s%s%s", section->kind,
                   *section->name ? " ..." : "", owner->name, key ? "; list it under \"" : "",
                   key ? key : "", key ? "\" in [modules]" : "");
    tn_error_locate(&note, section->place);
    sim->kernel.host.log(&sim->kernel.host, key ? TN_LOG_WARNING : TN_LOG_NOTE, note.message);
    return name_add(&survey->ignored, survey->arena, NULL, section->kind) ? TN_OK
                                                                          : tn_fail_memory(error);
}

tn_status unchosen_check(tn_sim *sim, ini_file *ini, tn_module *const *readers,
                         uint32_t reader_count, tn_error *error)
{
    section_survey survey = {
        .sim = sim, .arena = ini->arena, .readers = readers, .reader_count = reader_count};
    for (const ini_section *section = ini->first; section; section = section->next) {
        if (!section->read && !name_find(&survey.ignored, NULL, section->kind)) {
            TRY(check_section(&survey, section, error));
        }
    }
    return TN_OK;
}
