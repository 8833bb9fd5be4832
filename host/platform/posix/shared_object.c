#include "../shared_object.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

#include "../image.h"

const char *const *shared_objects_left_out(void)
{
    return NULL;
}

tn_status shared_object_open(const char *path, void **handle, tn_error *error)
{
    object_image image;
    const tn_status status = image_open(&image, path, error);
    image_close(&image);
    *handle = status == TN_OK ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    return *handle || status != TN_OK
               ? status
               : tn_fail(error, TN_BAD_INPUT, "cannot load it: %s", dlerror());
}

void shared_object_close(void *handle)
{
    if (handle) {
        (void)dlclose(handle);
    }
}

void (*shared_object_function(void *handle, const char *name))(void)
{
    const void *symbol = dlsym(handle, name);
    void (*function)(void) = NULL;
    memcpy(&function, &symbol, sizeof function); /* ISO C has no cast for this. */
    return function;
}

const char *shared_object_neighbour(memory_arena *arena, const char *name)
{
    static const char in_this_library = 0;
    Dl_info self;
    char path[PATH_MAX];
    if (!dladdr(&in_this_library, &self) || !realpath(self.dli_fname, path)) {
        return "";
    }
    return arena_format(arena, "%.*s/%s", (int)(strrchr(path, '/') - path), path, name);
}

const char *shared_object_variable(memory_arena *arena, const char *name)
{
    const char *value = secure_getenv(name);
    return value ? arena_text(arena, value, strlen(value)) : "";
}
