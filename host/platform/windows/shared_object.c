#include "../shared_object.h"

#include <stdlib.h>

#include "../image.h"
#include "../path.h"
#include "win32.h"

#define LONGEST_TEXT 32768u /* of a path or a variable */

const char *const *shared_objects_left_out(void)
{
    return NULL;
}

static tn_status refuse_load(DWORD code, tn_error *error)
{
    if (code == ERROR_MOD_NOT_FOUND) {
        return tn_fail(error, TN_BAD_INPUT,
                       "cannot load it: a DLL that it needs is neither beside it, beside the "
                       "program nor part of Windows");
    }
    wchar_t wide[256] = L"";
    (void)FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                             FORMAT_MESSAGE_MAX_WIDTH_MASK,
                         NULL, code, 0, wide, TN_COUNT(wide), NULL);
    char *cause = win32_narrow(wide);
    tn_error_write(error, "cannot load it: %s(error %lu)", cause ? cause : "", code);
    free(cause);
    return TN_BAD_INPUT;
}

tn_status shared_object_open(const char *path, void **handle, tn_error *error)
{
    object_image image;
    const tn_status status = image_open(&image, path, error);
    image_close(&image);
    *handle = NULL;
    TRY(status);
    wchar_t *wide = win32_wide_path(path);
    if (!wide) {
        return tn_fail_memory(error);
    }
    DWORD dialogs = 0;
    (void)SetThreadErrorMode(SEM_FAILCRITICALERRORS, &dialogs);
    /* Not the current folder, where a download could have left a DLL. */
    *handle = LoadLibraryExW(wide, NULL,
                             LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const DWORD code = GetLastError();
    (void)SetThreadErrorMode(dialogs, NULL);
    free(wide);
    return *handle ? TN_OK : refuse_load(code, error);
}

void shared_object_close(void *handle)
{
    if (handle) {
        (void)FreeLibrary(handle);
    }
}

void (*shared_object_function(void *handle, const char *name))(void)
{
    return (void (*)(void))GetProcAddress(handle, name);
}

const char *shared_object_neighbour(memory_arena *arena, const char *name)
{
    static const wchar_t in_this_library = 0;
    HMODULE self = NULL;
    wchar_t *wide = calloc(LONGEST_TEXT, sizeof *wide);
    if (wide && GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                       GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                                   &in_this_library, &self)) {
        (void)GetModuleFileNameW(self, wide, LONGEST_TEXT);
    }
    char *path = wide ? win32_narrow_path(wide) : NULL;
    const char *neighbour =
        !path    ? NULL
        : !*path ? ""
                 : arena_format(arena, "%.*s%s", (int)path_folder_length(path), path, name);
    free(wide);
    free(path);
    return neighbour;
}

const char *shared_object_variable(memory_arena *arena, const char *name)
{
    wchar_t *wide_name = win32_wide(name), *wide = calloc(LONGEST_TEXT, sizeof *wide);
    char *value = NULL;
    if (wide_name && wide) {
        (void)GetEnvironmentVariableW(wide_name, wide, LONGEST_TEXT);
        value = win32_narrow(wide);
    }
    const char *kept = value ? arena_text(arena, value, strlen(value)) : NULL;
    free(wide_name);
    free(wide);
    free(value);
    return kept;
}
