/* Text files, and runs of their characters. */
#ifndef COMMON_IO_TEXT_H
#define COMMON_IO_TEXT_H

#include <stdbool.h>
#include <tenon/host.h>

/* tn_host.read_file and then tn_host.decode_text. The caller releases `*text`. */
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
