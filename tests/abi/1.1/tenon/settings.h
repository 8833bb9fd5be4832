/* Settings. A plugin declares the ini sections that it reads. The host parses, converts and checks
 * them, and hands each over as a struct of the plugin's own.
 *
 * A value comes from the last of these that gives one: the setting's default, the section's preset,
 * the ini, `--set`. Section kinds, keys and choices match in any letter case. */
#ifndef TENON_SETTINGS_H
#define TENON_SETTINGS_H

#include "error.h"

/* A setting's type, with the C type of its field and what that holds when nothing gives a value. */
#define TN_SETTING_NUMBER 0u  /* float; tn_unset() */
#define TN_SETTING_INTEGER 1u /* int32_t; TN_UNSET_INTEGER */
#define TN_SETTING_SWITCH 2u  /* uint32_t, from on/off, yes/no, true/false or 1/0; 0 */
#define TN_SETTING_CHOICE 3u  /* uint32_t, an index into `choices`; 0 */
#define TN_SETTING_BITS 4u    /* uint64_t, from decimal or 0x hexadecimal; 0 */
#define TN_SETTING_TEXT 5u    /* const char *; NULL */
#define TN_SETTING_PATH 6u    /* const char *, resolved against the ini's folder; NULL */

#define TN_UNSET_INTEGER INT32_MIN

/* What a number measures. One that is written with a unit ("18 in", "0 0 -9.81 m/s2") is
 * converted; this list gives what a bare one means, and what the plugin receives. */
#define TN_DIMENSION_NONE 0u
#define TN_DIMENSION_LENGTH 1u       /* native */
#define TN_DIMENSION_SPEED 2u        /* native length a second */
#define TN_DIMENSION_ACCELERATION 3u /* native length a second squared */
#define TN_DIMENSION_TIME 4u         /* seconds */
#define TN_DIMENSION_RATE 5u         /* per second */
#define TN_DIMENSION_MASS 6u         /* kilograms */
#define TN_DIMENSION_DENSITY 7u      /* kilograms a cubic metre */
#define TN_DIMENSION_FORCE 8u        /* written in newtons, received in native units */
#define TN_DIMENSION_ANGLE 9u        /* degrees */
#define TN_DIMENSION_SPIN 10u        /* written in degrees a second, received in radians a second */
#define TN_DIMENSION_SPIN_RATE 11u   /* likewise, a second squared */

/* `fallback`, `least` and `most` are written as a user would write them, so give lengths their
 * unit. Each may be NULL. The range is inclusive and holds for every component. */
typedef struct tn_setting {
    const char *name;
    uint32_t type;
    uint32_t dimension;
    uint32_t offset;     /* of the field in the section's struct */
    uint32_t components; /* of a number or an integer: up to 3, side by side; 0 means 1 */
    const char *fallback;
    const char *least;
    const char *most;
    const char *const *choices; /* ends with NULL */
    const char *help;           /* one line */
} tn_setting;

/* In C, begins the setting that fills the field of its own name:
 *   {TN_FIELD(my_values, step_size, NUMBER, LENGTH), .fallback = "18 in", .help = "..."} */
#define TN_FIELD(values, field, kind, measure)                                                     \
    .name = #field, .type = TN_SETTING_##kind, .dimension = TN_DIMENSION_##measure,                \
    .offset = offsetof(values, field)

/* Other defaults for a section, chosen by its `preset` key. */
typedef struct tn_preset {
    const char *name;
    const char *values; /* lines of "key = value" */
} tn_preset;

/* Written [KIND NAME], any number of times, each with another name. */
#define TN_SECTION_NAMED 1u
/* Takes any key. The plugin reads tn_section.entries with tn_host.parse. */
#define TN_SECTION_OPEN 2u
/* Also takes PLUGIN.SETTING keys, for use with tn_host.settings. The host checks those of a chosen
 * plugin and ignores those of one that is only on the search path. */
#define TN_SECTION_VARIES 4u

/* A plugin's own settings are the kind that has the plugin's name. A kind that is not named always
 * yields exactly one section, whether or not the ini has it. */
typedef struct tn_section_kind {
    const char *name;
    const char *help;
    const tn_setting *settings;
    const tn_preset *presets; /* the first is the default; the host adds the `preset` key */
    uint32_t setting_count;
    uint32_t preset_count;
    uint32_t values_size; /* sizeof the struct that the offsets refer to */
    uint32_t flags;
} tn_section_kind;

/* A line as the user wrote it, with the key in lower case. */
typedef struct tn_entry {
    const char *key;
    const char *value;
    tn_place place;
} tn_entry;

/* It and all that it points to belong to the host and outlive the plugin's instance. */
typedef struct tn_section {
    const tn_section_kind *kind; /* one of the descriptor's, by address */
    const char *name;            /* "" unless the kind is named */
    const void *values;
    const tn_entry *entries;
    uint32_t entry_count;
    uint32_t reserved;
    tn_place place;
} tn_section;

/* The line that gives a key, or NULL when the user left it out. */
static inline const tn_entry *tn_section_entry(const tn_section *section, const char *key)
{
    for (uint32_t i = 0; i < section->entry_count; i++) {
        if (strcmp(section->entries[i].key, key) == 0) {
            return &section->entries[i];
        }
    }
    return NULL;
}

/* Where a message about a key should point: its line, or else the section's. */
static inline tn_place tn_section_place(const tn_section *section, const char *key)
{
    const tn_entry *entry = tn_section_entry(section, key);
    return entry ? entry->place : section->place;
}

#endif
