#include "libc.h"

#include <stdlib.h>

#include "win32.h"

void explicit_bzero(void *bytes, size_t size)
{
    (void)SecureZeroMemory(bytes, size);
}

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    const char *start = bytes;
    for (size_t at = 0; wanted_size > 0 && at + wanted_size <= size; at++) {
        char *found = memchr(start + at, *(const char *)wanted, size - wanted_size + 1 - at);
        if (!found || memcmp(found, wanted, wanted_size) == 0) {
            return found;
        }
        at = (size_t)(found - start);
    }
    return NULL;
}

void *memrchr(const void *bytes, int wanted, size_t size)
{
    void *found = NULL;
    while (!found && size > 0) {
        found = memchr((const char *)bytes + --size, wanted, 1);
    }
    return found;
}

char *strndup(const char *text, size_t most)
{
    const size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *token = *rest;
    *rest = token ? strpbrk(token, separators) : NULL;
    if (*rest) {
        *(*rest)++ = '\0';
    }
    return token;
}
