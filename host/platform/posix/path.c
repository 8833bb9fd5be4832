#include "../path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool path_is_absolute(const char *path)
{
    return *path == '/';
}

size_t path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* It frees the folder. */
static char *join(char *folder, const char *name)
{
    char *whole = NULL;
    const int length = asprintf(&whole, "%s/%s", folder, name);
    free(folder);
    return length < 0 ? NULL : whole;
}

char *path_absolute(const char *path)
{
    char *here = path_is_absolute(path) ? NULL : getcwd(NULL, 0);
    return here ? join(here, path) : strdup(path);
}

char *path_resolve(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved || errno != ENOENT) {
        return resolved;
    }
    const size_t length = path_folder_length(path);
    char *written = length ? strndup(path, length) : strdup(".");
    char *folder = written ? realpath(written, NULL) : NULL;
    free(written);
    return folder ? join(folder, path + length) : NULL;
}

bool path_same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}
