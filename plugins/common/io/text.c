#include "text.h"

#include <tenon/nearest.h>

#define LONGEST_SHOWN 60u

tn_status text_read(const tn_host *host, const char *path, char **text, tn_error *error)
{
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    *text = NULL;
    tn_status status = host->read_file(host, path, &bytes, &size, error);
    if (status == TN_OK) {
        status = host->decode_text(host, path, bytes, size, text, error);
        host->release(host, bytes);
    }
    return status;
}

int span_shown_length(span text)
{
    uint32_t length = 0;
    while (length < text.length && length < LONGEST_SHOWN && text.start[length] != '\n') {
        length++;
    }
    /* Never cut a character in two. */
    while (length > 0 && length < text.length && (text.start[length] & 0xc0) == 0x80) {
        length--;
    }
    return (int)length;
}

bool span_begins(span text, const char *prefix)
{
    for (uint32_t i = 0; prefix[i]; i++) {
        if (i == text.length || tn_lower(text.start[i]) != tn_lower(prefix[i])) {
            return false;
        }
    }
    return true;
}

bool span_is(span text, const char *word)
{
    return span_begins(text, word) && text.length == strlen(word);
}

bool span_ends(span text, const char *suffix)
{
    const uint32_t length = (uint32_t)strlen(suffix);
    return length <= text.length &&
           span_begins((span){text.start + (text.length - length), length}, suffix);
}

bool span_has(span text, const char *part)
{
    for (uint32_t i = 0; i < text.length; i++) {
        if (span_begins((span){text.start + i, text.length - i}, part)) {
            return true;
        }
    }
    return false;
}

span span_take_word(span *rest)
{
    uint32_t first = 0;
    while (first < rest->length && is_space(rest->start[first])) {
        first++;
    }
    uint32_t end = first;
    while (end < rest->length && !is_space(rest->start[end])) {
        end++;
    }
    const span word = {rest->start + first, end - first};
    *rest = (span){rest->start + end, rest->length - end};
    return word;
}
