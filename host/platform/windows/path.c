#include "../path.h"

#include <errno.h>
#include <stdlib.h>

#include "win32.h"

static size_t drive_length(const char *path)
{
    const int letter = *path | ('a' - 'A');
    return letter >= 'a' && letter <= 'z' && path[1] == ':' ? 2 : 0;
}

bool path_is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || drive_length(path) > 0;
}

size_t path_folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > drive_length(path) && path[length - 1] != '/' && path[length - 1] != '\\') {
        length--;
    }
    return length;
}

char *path_absolute(const char *path)
{
    wchar_t *wide = win32_wide_path(path);
    char *whole = wide ? win32_narrow_path(wide) : _strdup(path);
    free(wide);
    return whole;
}

static char *final_path(const char *path)
{
    HANDLE file = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file) {
        return NULL;
    }
    const DWORD count = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *wide = count ? calloc(count + 1, sizeof *wide) : NULL;
    /* Some drives, such as a RAM disk's, cannot tell. */
    char *final = wide && GetFinalPathNameByHandleW(file, wide, count + 1, 0)
                      ? win32_narrow_path(wide)
                      : path_absolute(path);
    free(wide);
    (void)CloseHandle(file);
    return final;
}

char *path_resolve(const char *path)
{
    char *resolved = final_path(path);
    if (resolved || errno != ENOENT) {
        return resolved;
    }
    char *whole = path_absolute(path);
    const size_t length = whole ? path_folder_length(whole) : 0;
    char *written = whole ? strndup(whole, length) : NULL;
    char *folder = written ? final_path(written) : NULL;
    if (folder && asprintf(&resolved, "%s%s%s", folder,
                           folder[strlen(folder) - 1] == '/' ? "" : "/", whole + length) < 0) {
        resolved = NULL;
    }
    free(whole);
    free(written);
    free(folder);
    return resolved;
}

bool path_same(const char *a, const char *b)
{
    wchar_t *first = win32_wide(a), *second = win32_wide(b);
    const bool is_same = first && second
                             ? CompareStringOrdinal(first, -1, second, -1, TRUE) == CSTR_EQUAL
                             : strcmp(a, b) == 0;
    free(first);
    free(second);
    return is_same;
}
