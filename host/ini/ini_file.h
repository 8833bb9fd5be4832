/* An ini file as sections of keys and values, each with its place. Nothing here knows what any of
 * them means. */
#ifndef HOST_INI_FILE_H
#define HOST_INI_FILE_H

#include "name_table.h"

typedef struct ini_section {
    const char *title; /* "kind" or "kind NAME" */
    const char *kind;  /* in lower case */
    const char *name;  /* or "" */
    tn_place place;
    tn_entry *entries;
    uint32_t entry_count;
    bool read; /* by a chosen plugin or by the host */
    struct ini_section *next;
} ini_section;

/* Empty when all but `arena` is zero. */
typedef struct ini_file {
    memory_arena *arena;
    const char *path;
    ini_section *first, *last;
    name_table names; /* of the sections, and of the keys in each */
} ini_file;

/* `path` must outlive the file. */
tn_status ini_read(ini_file *file, const void *bytes, uint64_t size, const char *path,
                   tn_error *error);

/* Takes on "SECTION.KEY=VALUE", adding the section and the key if need be. */
tn_status ini_override(ini_file *file, const char *text, tn_error *error);

/* Reads lines of "key = value" that stand under no heading and have no place. */
tn_status ini_read_keys(memory_arena *arena, const char *text, ini_section **section,
                        tn_error *error);

/* Strips a pair of quotes, in place. */
char *ini_unquote(char *value);

#endif
