/* The way into Win32, which wants UTF-16 and has errors of its own. The "W" functions work whatever
 * code page the game runs in. */
#ifndef WINDOWS_WIN32_H
#define WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Sets errno from the last Win32 error if the call has failed, and returns whether it succeeded. */
bool win32_check(bool has_succeeded);

/* These are for free(), and give NULL with errno set. */
wchar_t *win32_wide(const char *text);
char *win32_narrow(const wchar_t *text);

/* Absolute, and in the form that has no limit on its length. */
wchar_t *win32_wide_path(const char *path);

/* With "/", and without the prefix of that form. */
char *win32_narrow_path(const wchar_t *path);

/* As CreateFileW, sharing the file with everyone; but NULL, with errno set, after a failure. */
HANDLE win32_open(const char *path, DWORD access, DWORD disposition, DWORD flags);

/* A binary stream that owns the handle. Takes NULL too. */
FILE *win32_stream(HANDLE file, const char *mode);
HANDLE win32_handle(FILE *stream);

/* A name that this process has not used, in the folder for temporary files; for free(). */
char *win32_temporary_path(void);

/* An empty file to write and read, which ends with its last handle; or NULL. */
HANDLE win32_scratch_file(void);

#endif
