#include "home.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tenon/base.h>

#include "platform/memory_stream.h"

#define SHORTEST_NAME 3u /* that is looked for within other words */

static const char *variable(const char *name, const char *other)
{
    const char *value = getenv(name);
    value = value ? value : getenv(other);
    return value ? value : "";
}

const char *users_home(void)
{
    return variable("HOME", "USERPROFILE");
}

const char *users_name(void)
{
    return variable("USER", "USERNAME");
}

static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

/* Up to the first of those letters, or a zero. */
static size_t length_until(const char *text, size_t most, const char *ends)
{
    size_t length = 0;
    while (length < most && !strchr(ends, text[length])) {
        length++;
    }
    return length;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

static bool is_users_home(const char *path, size_t length)
{
    const char *home = users_home();
    return strncmp(path, home, length) == 0 && home[length + strspn(home + length, "/\\")] == '\0';
}

/* Returns whether it has a name to hide. With no stream, that is all. */
static bool write_hidden(FILE *to, const char *path, size_t size)
{
    const char *user = users_name();
    bool any = false, follows_homes = false;
    for (size_t at = 0, length; at < size; at += length + 1) {
        const char *part = path + at;
        length = length_until(part, size - at, "/\\");
        const bool is_folder = at + length < size;
        const bool is_name =
            is_folder && length > 0 && (follows_homes || is_users_home(path, at + length));
        const char *name = is_name ? part
                           : is_folder && strlen(user) >= SHORTEST_NAME
                               ? memmem(part, length, user, strlen(user))
                               : NULL;
        const char *rest = !name ? part : name + (is_name ? length : strlen(user));
        if (to && name) {
            (void)fwrite(part, 1, (size_t)(name - part), to);
            (void)fputc(HIDDEN_NAME, to);
        }
        if (to) {
            (void)fwrite(rest, 1, (size_t)(part + length - rest) + is_folder, to);
        }
        any |= name != NULL;
        follows_homes = !name && (is_word(part, length, "home") || is_word(part, length, "Users"));
    }
    return any;
}

static bool begins_path(const char *text, size_t size)
{
    return size > 2 && (is_separator(text[0]) ||
                        (is_separator(text[2]) && (text[1] == ':' || is_word(text, 2, ".."))));
}

char *hide_user(const char *bytes, uint64_t *size)
{
    memory_stream memory;
    FILE *copy = memory_stream_open(&memory);
    if (!copy) {
        return NULL;
    }
    for (uint64_t at = 0; at < *size;) {
        const bool begins_word = at == 0 || strchr(" \t=\"", bytes[at - 1]);
        const size_t length = begins_word && begins_path(bytes + at, *size - at)
                                  ? length_until(bytes + at, *size - at, "\r\n\",")
                                  : 1;
        if (length > 1 && write_hidden(NULL, bytes + at, length)) {
            (void)fputc(HIDDEN_PATH, copy);
            (void)write_hidden(copy, bytes + at, length);
        } else {
            (void)fwrite(bytes + at, 1, length, copy);
        }
        at += length;
    }
    *size = (uint64_t)ftell(copy);
    return memory_stream_close(&memory);
}

/* Where the last folder with a hidden name ends. */
static size_t hidden_length(const char *path, size_t most)
{
    size_t end = length_until(path, most, "\r\n\",");
    while (end > 0 && path[end - 1] != HIDDEN_NAME) {
        end--;
    }
    return end > 0 ? end + length_until(path + end, most - end, "/\\") : 0;
}

char *reveal_user(const char *bytes, uint64_t *size, const char *home)
{
    memory_stream memory;
    FILE *copy = memory_stream_open(&memory);
    if (!copy) {
        return NULL;
    }
    const bool is_folder = strpbrk(home, "/\\");
    bool is_hidden = false;
    for (uint64_t at = 0; at < *size; at++) {
        is_hidden = bytes[at] == HIDDEN_PATH || (is_hidden && bytes[at] != '\n');
        if (bytes[at] == HIDDEN_PATH && is_folder) {
            (void)fputs(home, copy);
            at += hidden_length(bytes + at + 1, *size - at - 1);
        } else if (bytes[at] == HIDDEN_NAME && is_hidden) {
            (void)fputs(home, copy);
        } else if (bytes[at] != HIDDEN_PATH) {
            (void)fputc(bytes[at], copy);
        }
    }
    *size = (uint64_t)ftell(copy);
    return memory_stream_close(&memory);
}

char *hide_user_in_text(const char *text)
{
    return hide_user(text, &(uint64_t){strlen(text)});
}

char *reveal_user_in_text(const char *text, const char *home)
{
    return reveal_user(text, &(uint64_t){strlen(text)}, home);
}
