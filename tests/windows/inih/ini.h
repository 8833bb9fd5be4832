/* Takes inih's place where there is none for Windows, so that CI can run an ini under Wine. It is
 * only as much as host/ini/ini_file.c needs, which deals with headings and comments itself. */
#ifndef TESTS_INI_H
#define TESTS_INI_H

#include <string.h>

static inline int ini_parse_stream(
    char *(*read_line)(char *buffer, int size, void *stream), void *stream,
    int (*handle)(void *user, const char *section, const char *name, const char *value), void *user)
{
    for (char line[200]; read_line(line, sizeof line, stream);) {
        size_t length = strcspn(line, "=:");
        if (line[length]) {
            while (length > 0 && (line[length - 1] == ' ' || line[length - 1] == '\t')) {
                length--;
            }
            line[length] = '\0';
            (void)handle(user, "", line, "");
        }
    }
    return 0;
}

#endif
