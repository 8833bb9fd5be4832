#include "text.h"

#define BYTE_ORDER_MARK 0xfeffu
#define REPLACEMENT_CHARACTER 0xfffdu
#define DOS_END_OF_FILE 0x1au
#define LONGEST_SHOWN 60u

typedef enum encoding {
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG,
} encoding;

typedef struct decoder {
    const uint8_t *next;
    const uint8_t *end;
    encoding encoding;
} decoder;

/* Without a mark, UTF-16 shows by the zero half of its first character, which our formats keep to
 * ASCII. */
static encoding recognise_encoding(const uint8_t *bytes, uint64_t size)
{
    if (size < 2) {
        return UTF8;
    }
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] != 0 && bytes[1] == 0)) {
        return UTF16_LITTLE;
    }
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && bytes[1] != 0)) {
        return UTF16_BIG;
    }
    return UTF8;
}

static bool is_surrogate(uint32_t code)
{
    return code >= 0xd800 && code <= 0xdfff;
}

static uint32_t take_utf8(decoder *from)
{
    static const uint32_t least_by_tail[] = {0, 0x80, 0x800, 0x10000};
    const uint32_t lead = *from->next++;
    if (lead < 0xc0 || lead > 0xf4) {
        return lead;
    }
    const int tail = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    uint32_t code = lead & (0x3fu >> tail);
    for (int i = 0; i < tail; i++) {
        if (from->next + i == from->end || (from->next[i] & 0xc0) != 0x80) {
            return lead;
        }
        code = code << 6 | (from->next[i] & 0x3fu);
    }
    if (code < least_by_tail[tail] || code > 0x10ffff || is_surrogate(code)) {
        return lead;
    }
    from->next += tail;
    return code;
}

static uint32_t take_utf16_unit(decoder *from)
{
    if (from->end - from->next < 2) {
        from->next = from->end;
        return 0;
    }
    const uint32_t first = *from->next++;
    const uint32_t second = *from->next++;
    return from->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t take_utf16(decoder *from)
{
    const uint32_t high = take_utf16_unit(from);
    if (!is_surrogate(high)) {
        return high;
    }
    decoder ahead = *from;
    const uint32_t low = take_utf16_unit(&ahead);
    if (high >= 0xdc00 || low < 0xdc00 || low > 0xdfff) {
        return REPLACEMENT_CHARACTER;
    }
    *from = ahead;
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

/* Returns the number of bytes, which it writes unless `out` is NULL. */
static uint32_t put_utf8(uint32_t code, char *out)
{
    static const uint32_t lead_by_tail[] = {0, 0xc0, 0xe0, 0xf0};
    const uint32_t tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    if (out) {
        out[0] = (char)(lead_by_tail[tail] | code >> (6 * tail));
        for (uint32_t i = 1; i <= tail; i++) {
            out[i] = (char)(0x80 | (code >> (6 * (tail - i)) & 0x3f));
        }
    }
    return tail + 1;
}

/* How many bytes ahead need no conversion: in most files, the rest of the line. */
static size_t plain_run(decoder from)
{
    const uint8_t *end = from.next;
    while (from.encoding == UTF8 && end < from.end && *end >= ' ' && *end < 0x80) {
        end++;
    }
    return (size_t)(end - from.next);
}

/* Measures the text, and writes it too unless `out` is NULL. False, with `*line` on it, when a zero
 * is followed by more text. */
static bool convert(decoder from, char *out, uint64_t *length, uint32_t *line)
{
    uint64_t written = 0;
    uint32_t previous = 0;
    bool ended = false;
    *line = 1;
    while (from.next < from.end) {
        const size_t run = ended ? 0 : plain_run(from);
        if (run > 0) {
            if (out) {
                memcpy(out + written, from.next, run);
            }
            written += run;
            from.next += run;
            previous = from.next[-1];
            continue;
        }
        const uint32_t code = from.encoding == UTF8 ? take_utf8(&from) : take_utf16(&from);
        if (code == 0 || (code == DOS_END_OF_FILE && from.next == from.end)) {
            ended = true;
        } else if (ended) {
            return false;
        } else if (code == '\r' || (code == '\n' && previous != '\r')) {
            written += put_utf8('\n', out ? out + written : NULL);
            ++*line;
        } else if (code != '\n' && code != BYTE_ORDER_MARK) {
            written += put_utf8(code, out ? out + written : NULL);
        }
        previous = code;
    }
    *length = written;
    return true;
}

tn_status text_decode(const tn_host *host, const char *file, const uint8_t *bytes, uint64_t size,
                      char **text, tn_error *error)
{
    const decoder from = {bytes, bytes + size, recognise_encoding(bytes, size)};
    tn_place place = {.file = file};
    uint64_t length = 0;
    *text = NULL;
    if (!convert(from, NULL, &length, &place.line)) {
        return tn_fail_at(error, place, "a zero byte: this is not text in UTF-8 or UTF-16");
    }
    if (length > INT32_MAX) {
        return tn_fail(error, TN_BAD_INPUT, "%s: a text file may hold at most 2 GiB", file);
    }
    *text = host->allocate(host, length + 1);
    if (!*text) {
        return tn_fail_memory(error);
    }
    convert(from, *text, &length, &place.line);
    return TN_OK;
}

tn_status text_read(const tn_host *host, const char *path, char **text, tn_error *error)
{
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    *text = NULL;
    tn_status status = host->read_file(host, path, &bytes, &size, error);
    if (status == TN_OK) {
        status = text_decode(host, path, bytes, size, text, error);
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

static int lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool span_begins(span text, const char *prefix)
{
    for (uint32_t i = 0; prefix[i]; i++) {
        if (i == text.length || lower_case(text.start[i]) != lower_case(prefix[i])) {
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
