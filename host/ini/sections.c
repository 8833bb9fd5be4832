#include "sections.h"

#include <tenon/nearest.h>

const tn_setting *kind_setting(const tn_section_kind *kind, const char *key)
{
    for (uint32_t i = 0; i < kind->setting_count; i++) {
        if (tn_same_name(kind->settings[i].name, key)) {
            return &kind->settings[i];
        }
    }
    return NULL;
}

static const tn_section_kind *find_kind(const section_reader *reader, const char *name)
{
    const tn_plugin *plugin = reader->plugin;
    for (uint32_t i = 0; i < plugin->section_kind_count; i++) {
        if (tn_same_name(plugin->section_kinds[i].name, name)) {
            return &plugin->section_kinds[i];
        }
    }
    return NULL;
}

const tn_section_kind *sections_own_kind(const section_reader *reader)
{
    const tn_section_kind *kind = find_kind(reader, reader->plugin->name);
    return kind && !(kind->flags & TN_SECTION_NAMED) ? kind : NULL;
}

static tn_status refuse_key(const tn_section_kind *kind, const char *name, const tn_entry *entry,
                            tn_error *error)
{
    tn_nearest nearest = tn_nearest_to(entry->key);
    for (uint32_t i = 0; i < kind->setting_count; i++) {
        tn_nearest_consider(&nearest, kind->settings[i].name);
    }
    if (kind->preset_count) {
        tn_nearest_consider(&nearest, PRESET_KEY);
    }
    return tn_fail_at(error, entry->place, "[%s%s%.200s] has no setting \"%.200s\"%s", kind->name,
                      *name ? " " : "", name, entry->key, nearest.hint);
}

/* The preset that `choice` names, or the first for NULL. */
static tn_status choose_preset(const tn_section_kind *kind, const tn_entry *choice,
                               const tn_preset **preset, tn_error *error)
{
    tn_nearest nearest = tn_nearest_to(choice ? choice->value : kind->presets[0].name);
    for (*preset = kind->presets; *preset < kind->presets + kind->preset_count; ++*preset) {
        if (tn_same_name((*preset)->name, nearest.typed)) {
            return TN_OK;
        }
        tn_nearest_consider(&nearest, (*preset)->name);
    }
    return tn_fail_at(error, choice ? choice->place : (tn_place){0},
                      "[%s] has no preset \"%.80s\"%s", kind->name, nearest.typed, nearest.hint);
}

const ini_section *sections_preset(const section_reader *reader, const tn_section *section)
{
    const tn_preset *preset = NULL;
    if (!section->kind->preset_count ||
        choose_preset(section->kind, tn_section_entry(section, PRESET_KEY), &preset, NULL)) {
        return NULL;
    }
    const name_slot *slot = name_find(&reader->presets, section->kind, preset->name);
    return slot ? slot->value : NULL;
}

static tn_status read_preset(section_reader *reader, const tn_section_kind *kind,
                             const tn_preset *preset, ini_section **keys, tn_error *error)
{
    name_slot *slot = name_find(&reader->presets, kind, preset->name);
    if (slot) {
        *keys = slot->value;
        return TN_OK;
    }
    TRY(ini_read_keys(reader->context.arena, preset->values, keys, error));
    slot = name_add(&reader->presets, reader->context.arena, kind, preset->name);
    if (!slot) {
        return tn_fail_memory(error);
    }
    (*keys)->title = preset->name;
    slot->value = *keys;
    return TN_OK;
}

static bool is_varied(const tn_section_kind *kind, const char *key)
{
    return (kind->flags & TN_SECTION_VARIES) && strchr(key, '.') && !kind_setting(kind, key);
}

static tn_status apply_entries(const value_context *context, const tn_section *section,
                               const tn_entry *entries, uint32_t count, char *values,
                               tn_error *error)
{
    const tn_section_kind *kind = section->kind;
    for (uint32_t i = 0; i < count; i++) {
        const tn_entry *entry = &entries[i];
        const tn_setting *setting = kind_setting(kind, entry->key);
        if (setting) {
            TRY(value_parse(context, setting, entry->value, entry->place, values + setting->offset,
                            error));
        } else if (!(kind->flags & TN_SECTION_OPEN) && !is_varied(kind, entry->key) &&
                   !(kind->preset_count && strcmp(entry->key, PRESET_KEY) == 0)) {
            return refuse_key(kind, section->name, entry, error);
        }
    }
    return TN_OK;
}

static tn_status apply_defaults(section_reader *reader, const value_context *context,
                                const tn_section *section, const tn_preset *preset, char *values,
                                tn_error *error)
{
    const tn_section_kind *kind = section->kind;
    for (uint32_t i = 0; i < kind->setting_count; i++) {
        const tn_setting *setting = &kind->settings[i];
        value_clear(setting, values + setting->offset);
        if (setting->fallback) {
            TRY(value_parse(context, setting, setting->fallback, (tn_place){0},
                            values + setting->offset, error));
        }
    }
    if (!preset) {
        return TN_OK;
    }
    ini_section *keys = NULL;
    TRY(read_preset(reader, kind, preset, &keys, error));
    return apply_entries(context, section, keys->entries, keys->entry_count, values, error);
}

tn_status sections_fill(section_reader *reader, memory_arena *arena, tn_section *section,
                        const tn_entry *changes, uint32_t change_count, tn_error *error)
{
    const tn_preset *preset = NULL;
    if (section->kind->preset_count) {
        const tn_section changed = {.entries = changes, .entry_count = change_count};
        const tn_entry *choice = tn_section_entry(&changed, PRESET_KEY);
        choice = choice ? choice : tn_section_entry(section, PRESET_KEY);
        TRY(choose_preset(section->kind, choice, &preset, error));
    }
    value_context context = reader->context;
    context.arena = arena;
    char *values = arena_allocate(arena, section->kind->values_size);
    if (!values) {
        return tn_fail_memory(error);
    }
    section->values = values;
    tn_error cause;
    const tn_status status = apply_defaults(reader, &context, section, preset, values, &cause);
    if (status != TN_OK) {
        return tn_fail(error, status, "in the defaults of the plugin \"%s\": %.900s",
                       reader->plugin->name, cause.message);
    }
    TRY(apply_entries(&context, section, section->entries, section->entry_count, values, error));
    return apply_entries(&context, section, changes, change_count, values, error);
}

/* Checks PLUGIN.SETTING against that plugin, if it is chosen. */
static tn_status check_varied(reader_finder others, const tn_entry *entry, bool *chosen,
                              tn_error *error)
{
    const char *dot = strchr(entry->key, '.');
    char name[256];
    (void)snprintf(name, sizeof name, "%.*s", (int)(dot - entry->key), entry->key);
    section_reader *target = NULL;
    const tn_status status = others.find(others.context, name, &target, error);
    *chosen = target != NULL;
    if (status != TN_OK) {
        tn_error_locate(error, entry->place);
    }
    if (!target) {
        return status;
    }
    const tn_entry change = {dot + 1, entry->value, entry->place};
    tn_section trial = {.kind = sections_own_kind(target), .name = ""};
    return trial.kind ? sections_fill(target, target->context.arena, &trial, &change, 1, error)
                      : tn_fail_at(error, entry->place, "\"%s\" has no settings", name);
}

/* `written` is NULL for a section that the ini leaves out. */
static tn_status add_section(section_reader *reader, const tn_section_kind *kind,
                             ini_section *written, const char *path, reader_finder others,
                             tn_error *error)
{
    tn_section section = {.kind = kind, .name = "", .place.file = path};
    if (written) {
        written->read = true;
        section.name = written->name;
        section.place = written->place;
        tn_entry *kept = arena_allocate(reader->context.arena, written->entry_count * sizeof *kept);
        if (!kept) {
            return tn_fail_memory(error);
        }
        for (uint32_t i = 0; i < written->entry_count; i++) {
            bool keep = true;
            if (is_varied(kind, written->entries[i].key)) {
                TRY(check_varied(others, &written->entries[i], &keep, error));
            }
            if (keep) {
                kept[section.entry_count++] = written->entries[i];
            }
        }
        section.entries = kept;
    }
    TRY(sections_fill(reader, reader->context.arena, &section, NULL, 0, error));
    reader->sections = arena_extend(reader->context.arena, reader->sections, reader->section_count,
                                    sizeof section);
    if (!reader->sections) {
        return tn_fail_memory(error);
    }
    reader->sections[reader->section_count++] = section;
    return TN_OK;
}

tn_status sections_bind(section_reader *reader, ini_file *ini, reader_finder others,
                        tn_error *error)
{
    const tn_plugin *plugin = reader->plugin;
    for (uint32_t i = 0; i < plugin->section_kind_count; i++) {
        const tn_section_kind *kind = &plugin->section_kinds[i];
        if (!(kind->flags & TN_SECTION_NAMED)) {
            ini_section *written = ini->first;
            while (written && !tn_same_name(written->title, kind->name)) {
                written = written->next;
            }
            TRY(add_section(reader, kind, written, ini->path, others, error));
        }
    }
    for (ini_section *written = ini->first; written; written = written->next) {
        const tn_section_kind *kind = find_kind(reader, written->kind);
        const bool named = kind && (kind->flags & TN_SECTION_NAMED);
        if (kind && named != (*written->name != '\0')) {
            return tn_fail_at(error, written->place, "[%.200s] %s name: write [%s%s]",
                              written->title, named ? "needs a" : "takes no", kind->name,
                              named ? " NAME" : "");
        }
        if (named) {
            TRY(add_section(reader, kind, written, ini->path, others, error));
        }
    }
    return TN_OK;
}
