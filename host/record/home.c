#include "home.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tenon/base.h>

#include "platform/memory_stream.h"

static const char *variable(const char *name, const char *other)
{
    const char *value = getenv(name);
    value = value ? value : getenv(other);
    return value ? value : "";
}

static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

const char *users_home(void)
{
    return variable("HOME", "USERPROFILE");
}

char *home_in(const char *path)
{
    const char *home = users_home(), *user = variable("USER", "USERNAME");
    size_t own = strlen(home);
    while (own > 0 && is_separator(home[own - 1])) {
        own--;
    }
    size_t end = strncmp(path, home, own) == 0 && is_separator(path[own]) ? own : 0;
    bool follows_homes = false;
    for (size_t at = 0, length; path[at + (length = strcspn(path + at, "/\\"))]; at += length + 1) {
        const bool names_user = strlen(user) > 2 && memmem(path + at, length, user, strlen(user));
        end = (follows_homes || names_user) && at + length > end ? at + length : end;
        follows_homes = (length == 4 && strncmp(path + at, "home", length) == 0) ||
                        (length == 5 && strncmp(path + at, "Users", length) == 0);
    }
    return end > 0 ? strndup(path, end) : own > 0 ? strndup(home, own) : NULL;
}

char *replace_folder_in(const char *bytes, uint64_t *size, const char *from, const char *to)
{
    memory_stream memory;
    FILE *copy = memory_stream_open(&memory);
    if (!copy) {
        return NULL;
    }
    const size_t length = from && to ? strlen(from) : 0;
    const uint64_t count = *size;
    for (uint64_t at = 0; at < count;) {
        const bool begins_word = at == 0 || strchr(" \t=\"", bytes[at - 1]);
        if (length > 0 && begins_word && count - at > length &&
            memcmp(bytes + at, from, length) == 0 && is_separator(bytes[at + length])) {
            (void)fputs(to, copy);
            at += length;
            *size = *size - length + strlen(to);
        } else {
            (void)fputc(bytes[at++], copy);
        }
    }
    return memory_stream_close(&memory);
}

char *replace_folder(const char *text, const char *from, const char *to)
{
    return replace_folder_in(text, &(uint64_t){strlen(text)}, from, to);
}
