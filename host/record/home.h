/* A recording gets passed around, so it has a mark in place of the user's home folder. */
#ifndef RECORD_HOME_H
#define RECORD_HOME_H

#include <stdint.h>

#define HOME_MARK "<home>"

/* As the environment has it, or "". */
const char *users_home(void);

/* For free(): as much of a whole path as may name its user, or else the user's home. NULL if there
 * is neither. */
char *home_in(const char *path);

/* A copy for free(), with `to` for `from` wherever that begins a path. With NULL for either, it is
 * a plain copy. NULL when memory runs out. */
char *replace_folder(const char *text, const char *from, const char *to);
char *replace_folder_in(const char *bytes, uint64_t *size, const char *from, const char *to);

#endif
