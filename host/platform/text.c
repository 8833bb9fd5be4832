#include "text.h"

#include <errno.h>

#include "encoding.h"

#define DOS_END_OF_FILE '\x1a'

static const char byte_order_mark[] = "\ufeff", replacement[] = "\ufffd";

/* Without a mark, UTF-16 shows by the zero half of its first character, which our formats keep to
 * ASCII. */
static encoding encoding_of(const uint8_t *bytes, uint64_t size)
{
    return size < 2                                                  ? ENCODING_UTF8
           : (bytes[0] == 0xff && bytes[1] == 0xfe) || bytes[1] == 0 ? ENCODING_UTF16_LITTLE
           : (bytes[0] == 0xfe && bytes[1] == 0xff) || bytes[0] == 0 ? ENCODING_UTF16_BIG
                                                                     : ENCODING_UTF8;
}

/* A UTF-16 unit gives at most three bytes, and a stray byte two. */
static uint64_t room_for(const uint8_t *bytes, uint64_t size, bool is_wide)
{
    uint64_t room = is_wide ? size + size / 2 + 1 : size;
    for (uint64_t i = 0; !is_wide && i < size; i++) {
        room += bytes[i] >> 7;
    }
    return room;
}

/* Returns the end of what it wrote. */
static char *convert(conversion *work, stray_rule strays)
{
    const bool is_wide = work->from != ENCODING_UTF8;
    for (conversion_run(work); work->in < work->in_end; conversion_run(work)) {
        const bool is_unit = is_wide && work->in_end - work->in > 1;
        if (strays == STRAYS_ARE_MARKED) {
            *work->out++ = STRAY_MARK;
        } else if (!is_wide) {
            *work->out++ = (char)(0xc0 | *work->in >> 6);
            *work->out++ = (char)(0x80 | (*work->in & 0x3f));
        } else if (is_unit) {
            work->out = mempcpy(work->out, replacement, strlen(replacement));
        }
        work->in += is_unit ? 2 : 1;
    }
    return work->out;
}

/* Up to the first zero, in place. Returns how many lines there are. */
static uint32_t unify_lines(char *out)
{
    uint32_t lines = 1;
    for (const char *in = out; *in; in++) {
        if (*in == byte_order_mark[0] && strncmp(in, byte_order_mark, 3) == 0) {
            in += 2;
        } else if (*in != '\r' || in[1] != '\n') {
            *out = (char)(*in == '\r' ? '\n' : *in);
            lines += *out++ == '\n';
        }
    }
    *out = '\0';
    return lines;
}

tn_status text_decode(const tn_sim_options *options, const char *file, const uint8_t *bytes,
                      uint64_t size, stray_rule strays, char **text, tn_error *error)
{
    conversion work = {.from = encoding_of(bytes, size), .in = bytes};
    work.in_end = size ? bytes + size : bytes;
    *text = NULL;
    if (!conversion_begin(&work)) {
        return tn_fail(error, TN_UNSUPPORTED, "%s: this system cannot convert its text: %s", file,
                       strerror(errno));
    }
    const uint64_t room = room_for(bytes, size, work.from != ENCODING_UTF8);
    char *out = work.out = memory_allocate(options, room + 1);
    work.out_end = out ? out + room : NULL;
    char *end = out ? convert(&work, strays) : NULL;
    conversion_end(&work);
    if (!out) {
        return tn_fail_memory(error);
    }
    end -= end > out && end[-1] == DOS_END_OF_FILE;
    while (end > out && end[-1] == '\0') {
        end--;
    }
    *end = '\0';
    const bool has_zero = out + strlen(out) != end;
    const tn_place last = {.file = file, .line = unify_lines(out)};
    if (!has_zero && end - out <= INT32_MAX) {
        *text = out;
        return TN_OK;
    }
    memory_release(options, out);
    return has_zero ? tn_fail_at(error, last, "a zero byte: not a text file in UTF-8 or UTF-16")
                    : tn_fail(error, TN_BAD_INPUT, "%s: a text file may hold at most 2 GiB", file);
}
