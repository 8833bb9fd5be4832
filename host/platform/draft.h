/* A file that is replaced whole or not at all. Its bytes go to a temporary file beside it, which
 * does not outlive the process. It is for a program and not a library, since it may take over
 * signals. A call that fails sets errno. */
#ifndef HOST_DRAFT_H
#define HOST_DRAFT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct file_draft {
    FILE *stream;
    char *target;    /* the path with its links followed */
    char *temporary; /* NULL while the file has no name */
    bool needs_copy; /* to get one */
} file_draft;

/* For a regular file that may be written, or one that does not exist yet. Close the draft after a
 * failure too. */
bool draft_open(file_draft *draft, const char *path);

/* Once each, in this order. The first puts the bytes on the disk, and ends the use of `stream`. */
bool draft_finish(file_draft *draft);
bool draft_commit(file_draft *draft);

/* Drops what has not been committed. Takes a zeroed one too. */
void draft_close(file_draft *draft);

#endif
