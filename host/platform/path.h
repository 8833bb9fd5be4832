/* How paths are spelled. They are UTF-8, and "/" divides their parts on every system. Windows also
 * has "\" and drive letters. */
#ifndef HOST_PATH_H
#define HOST_PATH_H

#include <stdbool.h>
#include <stddef.h>

/* Between the folders of a list. */
#ifdef _WIN32
#define PATH_LIST_SEPARATOR ";"
#else
#define PATH_LIST_SEPARATOR ":"
#endif

/* Whether it would be wrong to put a folder before it. */
bool path_is_absolute(const char *path);

/* How much of it comes before the file's name, the separator included. */
size_t path_folder_length(const char *path);

/* The path from the root, for free(); NULL when memory runs out. */
char *path_absolute(const char *path);

/* The same with links followed, for a file that need not exist yet; NULL, with errno set, if its
 * folder does not. */
char *path_resolve(const char *path);

/* Whether two resolved paths name one file. */
bool path_same(const char *a, const char *b);

#endif
