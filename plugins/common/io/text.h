/* Text files as people save them. Every reader of a text format starts here, and so sees only
 * UTF-8 with "\n" between lines and a zero at the end. */
#ifndef COMMON_IO_TEXT_H
#define COMMON_IO_TEXT_H

#include <stdbool.h>
#include <tenon/host.h>

/* Takes UTF-8 and UTF-16 of either byte order, with or without a byte order mark, and LF, CRLF or
 * CR. A byte that is not UTF-8 is read as Latin-1. Zeros are padding at the end and an error
 * anywhere else. `file` is for messages. The caller releases `*text`. */
tn_status text_decode(const tn_host *host, const char *file, const uint8_t *bytes, uint64_t size,
                      char **text, tn_error *error);

tn_status text_read(const tn_host *host, const char *path, char **text, tn_error *error);

/* A run of characters inside a longer text. */
typedef struct span {
    const char *start;
    uint32_t length;
} span;

/* The arguments of "%.*s", cut to a length that suits a message. */
#define SPAN_SHOWN(text) span_shown_length(text), (text).start
int span_shown_length(span text);

static inline span span_of(const char *text)
{
    return (span){text, (uint32_t)strlen(text)};
}

/* These ignore the case of ASCII letters, whatever the locale. */
bool span_is(span text, const char *word);
bool span_begins(span text, const char *prefix);
bool span_ends(span text, const char *suffix);
bool span_has(span text, const char *part);

static inline bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

/* Takes the next run without white space off the front of `rest`; empty when there is none. */
span span_take_word(span *rest);

#endif
