/* Files and folders, by paths in UTF-8. A call that fails sets errno. */
#ifndef HOST_DISK_H
#define HOST_DISK_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum file_kind {
    FILE_IS_ABSENT, /* or out of reach: errno says which */
    FILE_IS_REGULAR,
    FILE_IS_FOLDER,
    FILE_IS_STREAM, /* a pipe or a device */
} file_kind;

typedef struct file_facts {
    file_kind kind;
    uint64_t size; /* of a regular file */
} file_facts;

/* Follows links. */
file_facts file_examine(const char *path);

/* As fopen, with the mode "r", "w", "wx" or "a". Bytes pass unchanged, and no child process
 * inherits the file. */
FILE *file_open(const char *path, const char *mode);

/* Returns once all that was written is on the disk. */
bool file_sync(FILE *file);

/* Replaces any file at `to`, in one step. Close the file first. */
bool file_rename(const char *from, const char *to);

bool file_remove(const char *path);

/* Whether standard output has been redirected to that file or pipe. */
bool file_is_standard_output(const char *path);

/* A file's bytes, for reading. What is no regular file has none. */
typedef struct file_view {
    const uint8_t *bytes;
    uint64_t size;
} file_view;

/* Unmap it after a failure too. */
bool file_map(file_view *view, const char *path);
void file_unmap(file_view *view);

bool folder_make(const char *path);

/* A new folder among the system's temporary files. Its path is for free(). */
char *folder_make_temporary(void);

/* It must be empty. */
bool folder_remove(const char *path);

/* Visits the names in a folder, if it can be read, until `visit` returns false; and returns that.
 */
bool folder_visit(const char *folder, bool (*visit)(void *context, const char *name),
                  void *context);

#endif
