/* Turns an ini's sections into the structs that a plugin declared. */
#ifndef HOST_SECTIONS_H
#define HOST_SECTIONS_H

#include "ini_file.h"
#include "value.h"

#define PRESET_KEY "preset"

/* One plugin's part of an ini. Zeroed but for the first two. */
typedef struct section_reader {
    const tn_plugin *plugin;
    value_context context;
    tn_section *sections;
    uint32_t section_count;
    name_table presets;  /* those read so far, as ini sections */
    name_table variants; /* of its own settings, by the text of their changes */
} section_reader;

/* Who reads a PLUGIN.SETTING key: `*found` is NULL for a plugin that exists but is not chosen. */
typedef struct reader_finder {
    tn_status (*find)(void *context, const char *plugin, section_reader **found, tn_error *error);
    void *context;
} reader_finder;

/* Fills the reader's sections, and marks those of the ini that it read. */
tn_status sections_bind(section_reader *reader, ini_file *ini, reader_finder others,
                        tn_error *error);

/* The kind of the plugin's own settings, or NULL. */
const tn_section_kind *sections_own_kind(const section_reader *reader);

/* Gives a section its values, in the arena: the defaults, then the preset, then its entries, then
 * the changes. */
tn_status sections_fill(section_reader *reader, memory_arena *arena, tn_section *section,
                        const tn_entry *changes, uint32_t change_count, tn_error *error);

/* The declaration of a key, or NULL. */
const tn_setting *kind_setting(const tn_section_kind *kind, const char *key);

/* The keys of the preset that a bound section uses, titled with the preset's name; or NULL. */
const ini_section *sections_preset(const section_reader *reader, const tn_section *section);

#endif
