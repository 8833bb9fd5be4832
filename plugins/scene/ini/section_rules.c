#include "section_rules.h"

enum {
    SUFFIX_SIZE = sizeof ".4294967295",
    MOST_OBJECTS = 1000000,
    LONGEST_COPIED_TEXT = 255,
};

tn_status count_copies(const tn_section *section, double copies, const char *tag, double *total,
                       tn_error *error)
{
    tn_status status = TN_OK;
    *total += copies;
    if (*total > MOST_OBJECTS) {
        status = tn_fail(error, TN_BAD_INPUT,
                         "that makes %.0f bodies, actors and joints, and an ini makes at most %d",
                         *total, MOST_OBJECTS);
    } else if (copies > 1 && (strlen(section->name) > LONGEST_COPIED_TEXT ||
                              (tag && strlen(tag) > LONGEST_COPIED_TEXT))) {
        status = tn_fail(error, TN_BAD_INPUT,
                         "the name and the tag of repeated objects have at most %d bytes each",
                         LONGEST_COPIED_TEXT);
    }
    return blame_section(section, "", status, error);
}

tn_status refuse_rival_keys(const tn_section *section, const char *const *keys, tn_error *error)
{
    const char *first = NULL;
    for (uint32_t i = 0; i < section->entry_count; i++) {
        for (const char *const *key = keys; *key; key++) {
            if (strcmp(section->entries[i].key, *key) != 0) {
                continue;
            }
            if (first) {
                return tn_fail_at(error, section->entries[i].place,
                                  "[%s %s] has both \"%s\" and \"%s\"; keep one",
                                  section->kind->name, section->name, first, *key);
            }
            first = *key;
        }
    }
    return TN_OK;
}

tn_status blame_section(const tn_section *section, const char *key, tn_status status,
                        tn_error *error)
{
    if (status != TN_OK && error) {
        const tn_error cause = *error;
        tn_error_write(error, "[%s %.100s]: %.900s", section->kind->name, section->name,
                       cause.message);
        tn_error_locate(error, tn_section_place(section, key));
    }
    return status;
}

copy_names names_for(const tn_host *host, const tn_section *section, bool numbered)
{
    const size_t stem = strlen(section->name);
    char *text = host->allocate(host, stem + SUFFIX_SIZE);
    return (copy_names){text ? memcpy(text, section->name, stem + 1) : NULL, stem, numbered};
}

const char *name_of_copy(const copy_names *names, uint32_t number)
{
    if (names->numbered) {
        (void)snprintf(names->text + names->stem, SUFFIX_SIZE, ".%u", number);
    }
    return names->text;
}
