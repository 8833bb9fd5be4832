/* How Source's maps spell connections and the names of models. */
#ifndef COMMON_IO_SOURCE_TEXT_H
#define COMMON_IO_SOURCE_TEXT_H

#include <tenon/nearest.h>

#include "text.h"

/* Between the parts of a connection. Later games write the second. */
#define CONNECTION_SEPARATORS ",\x1b"

/* Whether an entity's field leads from one of its outputs to an input of others. */
static inline bool is_connection(span key, const char *value)
{
    return (span_begins(key, "On") || span_begins(key, "Out") || span_begins(key, "instance:")) &&
           strpbrk(value, CONNECTION_SEPARATORS);
}

/* The text up to the next separator. */
static inline span connection_part(const char *text)
{
    return (span){text, (uint32_t)strcspn(text, CONNECTION_SEPARATORS)};
}

static inline bool is_slash(char character)
{
    return character == '/' || character == '\\';
}

/* In any letter case, and with either slash. */
static inline bool is_same_path(span a, span b)
{
    bool same = a.length == b.length;
    for (uint32_t i = a.length; same && i-- > 0;) {
        same = tn_lower(a.start[i]) == tn_lower(b.start[i]) ||
               (is_slash(a.start[i]) && is_slash(b.start[i]));
    }
    return same;
}

#endif
