#include "../disk.h"

#include <errno.h>
#include <stdlib.h>
#include <tenon/base.h>

#include "win32.h"

#define PIPES "//./pipe/"

/* To open a pipe just to look at it would use it up. */
static bool is_pipe(const char *path)
{
    for (const char *wanted = PIPES; *wanted; wanted++, path++) {
        if (*wanted != (*path == '\\' ? '/' : *path | (*wanted >= 'a' ? 'a' - 'A' : 0))) {
            return false;
        }
    }
    return true;
}

static file_facts examine(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts)) {
        return (file_facts){FILE_IS_STREAM, 0};
    }
    return facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY
               ? (file_facts){FILE_IS_FOLDER, 0}
               : (file_facts){FILE_IS_REGULAR,
                              (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow};
}

file_facts file_examine(const char *path)
{
    if (is_pipe(path)) {
        return (file_facts){FILE_IS_STREAM, 0};
    }
    HANDLE file = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file) {
        return (file_facts){FILE_IS_ABSENT, 0};
    }
    const file_facts facts = examine(file);
    (void)CloseHandle(file);
    return facts;
}

FILE *file_open(const char *path, const char *mode)
{
    HANDLE file = *mode == 'r'   ? win32_open(path, GENERIC_READ, OPEN_EXISTING, 0)
                  : *mode == 'a' ? win32_open(path, FILE_APPEND_DATA | SYNCHRONIZE, OPEN_ALWAYS, 0)
                                 : win32_open(path, GENERIC_WRITE,
                                              mode[1] == 'x' ? CREATE_NEW : CREATE_ALWAYS, 0);
    if (!file) {
        const int cause = errno;
        errno = file_examine(path).kind == FILE_IS_FOLDER ? EISDIR : cause;
    }
    return win32_stream(file, (char[]){*mode, 'b', '\0'});
}

bool file_sync(FILE *file)
{
    return fflush(file) == 0 && !ferror(file) && win32_check(FlushFileBuffers(win32_handle(file)));
}

bool file_rename(const char *from, const char *to)
{
    wchar_t *old = win32_wide_path(from), *new = win32_wide_path(to);
    const bool is_moved = old && new &&win32_check(MoveFileExW(
                                     old, new, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
    free(old);
    free(new);
    return is_moved;
}

static bool apply(BOOL (*call)(const wchar_t *path), const char *path)
{
    wchar_t *wide = win32_wide_path(path);
    const bool is_done = wide && win32_check(call(wide));
    free(wide);
    return is_done;
}

bool file_remove(const char *path)
{
    return apply(DeleteFileW, path);
}

bool file_is_standard_output(const char *path)
{
    BY_HANDLE_FILE_INFORMATION own, standard;
    HANDLE file = file_examine(path).kind == FILE_IS_REGULAR
                      ? win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0)
                      : NULL;
    const bool is_same = file && GetFileInformationByHandle(file, &own) &&
                         GetFileInformationByHandle(win32_handle(stdout), &standard) &&
                         own.dwVolumeSerialNumber == standard.dwVolumeSerialNumber &&
                         own.nFileIndexHigh == standard.nFileIndexHigh &&
                         own.nFileIndexLow == standard.nFileIndexLow;
    if (file) {
        (void)CloseHandle(file);
    }
    return is_same;
}

bool file_map(file_view *view, const char *path)
{
    *view = (file_view){0};
    HANDLE file = win32_open(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file) {
        return false;
    }
    const uint64_t size = examine(file).size;
    HANDLE mapping = size ? CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL) : NULL;
    view->bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    view->size = view->bytes ? size : 0;
    const bool is_mapped = win32_check(view->size == size);
    if (mapping) {
        (void)CloseHandle(mapping);
    }
    (void)CloseHandle(file);
    return is_mapped;
}

void file_unmap(file_view *view)
{
    if (view->bytes) {
        (void)UnmapViewOfFile(view->bytes);
    }
    *view = (file_view){0};
}

static BOOL create_directory(const wchar_t *path)
{
    return CreateDirectoryW(path, NULL);
}

bool folder_make(const char *path)
{
    return apply(create_directory, path);
}

char *folder_make_temporary(void)
{
    char *path = win32_temporary_path();
    if (path && !folder_make(path)) {
        free(path);
        return NULL;
    }
    return path;
}

bool folder_remove(const char *path)
{
    return apply(RemoveDirectoryW, path);
}

bool folder_visit(const char *folder, bool (*visit)(void *context, const char *name), void *context)
{
    char *everything = NULL;
    if (asprintf(&everything, "%s/*", folder) < 0) {
        return true;
    }
    wchar_t *pattern = win32_wide_path(everything);
    WIN32_FIND_DATAW entry;
    HANDLE listing = pattern ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    free(pattern);
    free(everything);
    bool goes_on = true;
    if (listing != INVALID_HANDLE_VALUE) {
        do {
            char name[3 * TN_COUNT(entry.cFileName)] = "";
            (void)WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL,
                                      NULL);
            goes_on = visit(context, name);
        } while (goes_on && FindNextFileW(listing, &entry));
        (void)FindClose(listing);
    }
    return goes_on;
}
