/* What is validated, and the checks that it is put through. */
#ifndef VALIDATE_CHECK_H
#define VALIDATE_CHECK_H

#include <tenon/plugin.h>

#include "verdict.h"

#define MOST_NAMES 64
#define NAME_SIZE 64
#define FILE_NAME_SIZE 256
#define PATH_SIZE 4096

typedef struct name_list {
    uint32_t count;
    char names[MOST_NAMES][NAME_SIZE];
} name_list;

static inline bool is_listed(const name_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

typedef struct rig rig;
typedef struct role role;

/* The parent never loads the plugin. It learns about it from the first children, which fill this in
 * shared memory. What it points to is there too, or is constant. */
typedef struct subject {
    char name[FILE_NAME_SIZE];
    char path[PATH_SIZE];
    name_list offers, capabilities;
    name_list named_sections; /* the kinds that are written [KIND NAME] */
    bool refused_input;       /* the fault is the user's and not the plugin's */

    const char *plugin_path;
    const char *const *overrides;
    uint32_t override_count;
    char sample_folder[PATH_SIZE];

    const role *role;
    uint32_t recipe; /* the first of the role's with which it starts */
    bool in_inches;
} subject;

/* It has one of the two functions. `run` is given a simulation, once in each unit of length. */
typedef struct check {
    const char *name;
    void (*run)(rig *on);
    const char *capability; /* that it tests, and without which it is left out; or NULL */
    void (*inspect)(const subject *tested);
} check;

typedef struct suite {
    const char *name;
    const check *checks;
    uint32_t count;
    const char *interface; /* that it tests beside its role's, and needs; or NULL */
} suite;

#define SUITE(name, checks)                                                                        \
    {                                                                                              \
        name, checks, TN_COUNT(checks), NULL                                                       \
    }

/* For any plugin. The first two need no role. */
extern const suite descriptor_suite, binary_suite;
extern const suite instance_suite, state_suite;

/* For the roles whose calls work from any thread. */
extern const suite reentrancy_suite;

/* Loads the plugin for the rest of the child's life. */
const tn_plugin *subject_load(const subject *tested);

/* Fills in what the descriptor says. */
void subject_survey(subject *tested);

#endif
