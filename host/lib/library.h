/* One plugin's shared object: loads it and checks its descriptor. */
#ifndef HOST_LIBRARY_H
#define HOST_LIBRARY_H

#include "search_path.h"

typedef struct plugin_library {
    void *handle;
    tn_plugin plugin; /* a copy, at this header's size */
} plugin_library;

/* After a failure the library is zeroed, and the message begins with the file's path. */
tn_status library_open(plugin_library *library, const plugin_file *file, tn_error *error);

/* Takes a zeroed one too. */
void library_close(plugin_library *library);

#endif
