/* Takes the dynamic linker's place in the static library, which is for systems that have none. */
#include "shared_object.h"

const char *const *shared_objects_left_out(void)
{
    static const char *const names[] = {PLUGIN_NAMES, NULL};
    return names;
}

tn_status shared_object_open(const char *path, void **handle, tn_error *error)
{
    (void)path;
    *handle = NULL;
    return tn_fail(error, TN_UNSUPPORTED, "the static library loads no files");
}

void shared_object_close(void *handle)
{
    (void)handle;
}

void (*shared_object_function(void *handle, const char *name))(void)
{
    (void)handle, (void)name;
    return NULL;
}

const char *shared_object_neighbour(memory_arena *arena, const char *name)
{
    (void)arena, (void)name;
    return "";
}

const char *shared_object_variable(memory_arena *arena, const char *name)
{
    (void)arena, (void)name;
    return "";
}
