/* Where plugins are looked for: in the game itself, its folders, TENON_PLUGIN_PATH, and beside this
 * library. Neither an ini nor the current folder has a say, so a download cannot load code. */
#ifndef HOST_SEARCH_PATH_H
#define HOST_SEARCH_PATH_H

#include "platform/arena.h"

typedef struct plugin_file {
    const char *name; /* without ".so" */
    const char *path; /* "" for one that a static game has left out */
    bool is_absent; /* the file is NAME.absent, a line on what it would take to build the plugin */
    const tn_plugin *linked; /* in place of a file */
} plugin_file;

/* The first file of each name, in the order of the names. */
typedef struct search_path {
    memory_arena *arena;
    const char *folders; /* for messages */
    plugin_file *files;
    uint32_t count;
} search_path;

/* Lists the files, and loads none. */
tn_status search_path_scan(search_path *search, memory_arena *arena, tn_error *error);

/* In any letter case; NULL if there is none. */
const plugin_file *search_path_find(const search_path *search, const char *name);

/* The same, where its absence is an error. A hint names only a plugin that offers the interface,
 * unless that is NULL. */
tn_status search_path_require(const search_path *search, const char *name, const char *interface,
                              const plugin_file **file, tn_error *error);

#endif
