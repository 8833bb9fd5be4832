#include "win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <tenon/base.h>
#include <wchar.h>

#include "../clock.h"

#define LONG_PREFIX L"\\\\?\\"
#define LONG_NETWORK_PREFIX L"\\\\?\\UNC"
#define LONGEST_PLAIN_PATH (MAX_PATH - 13) /* a folder must have room for a short name in it */

bool win32_check(bool has_succeeded)
{
    static const struct {
        DWORD code;
        int number;
    } causes[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_INVALID_NAME, EINVAL},
        {ERROR_BAD_PATHNAME, EINVAL},
        {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},
    };
    if (!has_succeeded) {
        const DWORD code = GetLastError();
        errno = EIO;
        for (uint32_t i = 0; i < TN_COUNT(causes); i++) {
            errno = causes[i].code == code ? causes[i].number : errno;
        }
    }
    return has_succeeded;
}

wchar_t *win32_wide(const char *text)
{
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = win32_check(count > 0) ? calloc((size_t)count, sizeof *wide) : NULL;
    if (wide) {
        (void)MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    }
    return wide;
}

char *win32_narrow(const wchar_t *text)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = win32_check(size > 0) ? calloc((size_t)size, 1) : NULL;
    if (narrow) {
        (void)WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    }
    return narrow;
}

static bool begins(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

wchar_t *win32_wide_path(const char *path)
{
    wchar_t *given = win32_wide(path);
    const DWORD count = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    const size_t room = wcslen(LONG_NETWORK_PREFIX);
    wchar_t *whole = given && win32_check(count > 0) ? calloc(room + count, sizeof *whole) : NULL;
    if (whole) {
        (void)GetFullPathNameW(given, count, whole, NULL);
    }
    free(given);
    if (whole && count > LONGEST_PLAIN_PATH && !begins(whole, LONG_PREFIX)) {
        /* A network path loses the first of its two backslashes. */
        const size_t dropped = begins(whole, L"\\\\");
        const wchar_t *prefix = dropped ? LONG_NETWORK_PREFIX : LONG_PREFIX;
        wmemmove(whole + wcslen(prefix), whole + dropped, count - dropped);
        wmemcpy(whole, prefix, wcslen(prefix));
    }
    return whole;
}

char *win32_narrow_path(const wchar_t *path)
{
    const bool is_network = begins(path, LONG_NETWORK_PREFIX L"\\");
    char *narrow = win32_narrow(path + (is_network ? wcslen(LONG_NETWORK_PREFIX) - 1
                                        : begins(path, LONG_PREFIX) ? wcslen(LONG_PREFIX)
                                                                    : 0));
    for (char *at = narrow; at && *at; at++) {
        if (*at == '\\' || (is_network && at == narrow)) {
            *at = '/';
        }
    }
    return narrow;
}

HANDLE win32_open(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    wchar_t *wide = win32_wide_path(path);
    HANDLE file =
        wide ? CreateFileW(wide, access, SHARE_ALL, NULL, disposition, flags, NULL) : NULL;
    const bool is_open = wide && win32_check(file != INVALID_HANDLE_VALUE);
    free(wide);
    return is_open ? file : NULL;
}

FILE *win32_stream(HANDLE file, const char *mode)
{
    const int descriptor = file ? _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT) : -1;
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (!stream && descriptor >= 0) {
        (void)_close(descriptor);
    } else if (!stream && file) {
        (void)CloseHandle(file);
    }
    return stream;
}

HANDLE win32_handle(FILE *stream)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers. */
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

char *win32_temporary_path(void)
{
    static atomic_uint count;
    wchar_t wide[MAX_PATH + 2];
    char *folder = win32_check(GetTempPathW(TN_COUNT(wide), wide)) ? win32_narrow_path(wide) : NULL;
    char *path = NULL;
    /* The time keeps it apart from what a process of the same number has left behind. */
    if (folder && asprintf(&path, "%stenon-%lx-%x-%x", folder, GetCurrentProcessId(), count++,
                           (unsigned)clock_nanoseconds()) < 0) {
        path = NULL;
    }
    free(folder);
    return path;
}

HANDLE win32_scratch_file(void)
{
    char *path = win32_temporary_path();
    HANDLE file = path ? win32_open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE)
                       : NULL;
    free(path);
    return file;
}
