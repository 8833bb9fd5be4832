/* A recording gets passed around, so its paths have a mark in place of the user's name. */
#ifndef RECORD_HOME_H
#define RECORD_HOME_H

#include <stdint.h>

/* Control characters, which no ini has. The first begins a path that has the second. */
#define HIDDEN_PATH '\x02'
#define HIDDEN_NAME '\x1a'

/* As the environment has them, or "". */
const char *users_home(void);
const char *users_name(void);

/* A copy for free(), or NULL when memory runs out. In every path that is absolute or begins with
 * "..", it hides the folder after "home" or "Users", the user's home and the user's name. */
char *hide_user(const char *bytes, uint64_t *size);

/* Likewise, the other way. A `home` that is a folder takes the place of the whole path up to the
 * name; any other is the name. */
char *reveal_user(const char *bytes, uint64_t *size, const char *home);

char *hide_user_in_text(const char *text);
char *reveal_user_in_text(const char *text, const char *home);

#endif
