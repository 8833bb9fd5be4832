/* The dynamic linker. */
#ifndef HOST_SHARED_OBJECT_H
#define HOST_SHARED_OBJECT_H

#include "arena.h"

/* On Windows the library lies beside the command, whose name a folder would hide from a shell. */
#ifdef _WIN32
#define SHARED_OBJECT_SUFFIX ".dll"
#define INSTALLED_PLUGINS "tenon-plugins"
#else
#define SHARED_OBJECT_SUFFIX ".so"
#define INSTALLED_PLUGINS "tenon"
#endif

/* NULL, but in the static library, where nothing can be opened. There it is the names of the
 * plugins that Tenon comes with, and ends with NULL. */
const char *const *shared_objects_left_out(void);

/* The message does not name the file. After a failure `*handle` is NULL. */
tn_status shared_object_open(const char *path, void **handle, tn_error *error);

/* Takes NULL too. */
void shared_object_close(void *handle);

/* NULL if it exports none of that name. */
void (*shared_object_function(void *handle, const char *name))(void);

/* Where to look for them. Both give "" for nowhere, and NULL when memory runs out. The first is a
 * path beside this library; the second is an environment variable, unless the program has more
 * rights than its user. */
const char *shared_object_neighbour(memory_arena *arena, const char *name);
const char *shared_object_variable(memory_arena *arena, const char *name);

#endif
