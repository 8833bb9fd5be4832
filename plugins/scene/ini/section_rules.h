/* What [body], [actor] and [joint] have in common. */
#ifndef SCENE_SECTION_RULES_H
#define SCENE_SECTION_RULES_H

#include "scene.h"

/* Adds the objects that a section asks for to `*total`, and refuses it past the limits. */
tn_status count_copies(const tn_section *section, double copies, const char *tag, double *total,
                       tn_error *error);

/* Refuses a section that gives more than one of these keys, which end with NULL. */
tn_status refuse_rival_keys(const tn_section *section, const char *const *keys, tn_error *error);

/* Puts the section's place and name before a failure's message. */
tn_status blame_section(const tn_section *section, const char *key, tn_status status,
                        tn_error *error);

/* NAME, or NAME.0, NAME.1 and so on. */
typedef struct copy_names {
    char *text; /* for tn_host.release; NULL when memory ran out */
    size_t stem;
    bool numbered;
} copy_names;

copy_names names_for(const tn_host *host, const tn_section *section, bool numbered);
const char *name_of_copy(const copy_names *names, uint32_t number);

#endif
