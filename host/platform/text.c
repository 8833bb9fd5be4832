#include "text.h"

#include <errno.h>
#include <iconv.h>

#define DOS_END_OF_FILE '\x1a'

static const char byte_order_mark[] = "\ufeff", replacement[] = "\ufffd";

/* Without a mark, UTF-16 shows by the zero half of its first character, which our formats keep to
 * ASCII. NULL for UTF-8. */
static const char *wide_encoding(const uint8_t *bytes, uint64_t size)
{
    return size < 2                                                  ? NULL
           : (bytes[0] == 0xff && bytes[1] == 0xfe) || bytes[1] == 0 ? "UTF-16LE"
           : (bytes[0] == 0xfe && bytes[1] == 0xff) || bytes[0] == 0 ? "UTF-16BE"
                                                                     : NULL;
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
static char *convert(iconv_t converter, const uint8_t *bytes, size_t left, bool is_wide,
                     stray_rule strays, char *out, size_t room)
{
    union {
        const uint8_t *byte;
        char *unwritten; /* as iconv wants it */
    } in = {bytes};
    const char *limit = out + room;
    while (iconv(converter, &in.unwritten, &left, &out, &room) == (size_t)-1) {
        if (strays == STRAYS_ARE_MARKED) {
            *out++ = STRAY_MARK;
        } else if (!is_wide) {
            *out++ = (char)(0xc0 | *in.byte >> 6);
            *out++ = (char)(0x80 | (*in.byte & 0x3f));
        } else if (left > 1) {
            out = mempcpy(out, replacement, strlen(replacement));
        }
        const size_t unit = is_wide && left > 1 ? 2 : 1;
        in.byte += unit;
        left -= unit;
        room = (size_t)(limit - out);
    }
    return out;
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
    const char *wide = wide_encoding(bytes, size);
    *text = NULL;
    iconv_t converter = iconv_open("UTF-8", wide ? wide : "UTF-8");
    if ((intptr_t)converter == -1) {
        return tn_fail(error, TN_UNSUPPORTED, "%s: this system cannot convert its text: %s", file,
                       strerror(errno));
    }
    const uint64_t room = room_for(bytes, size, wide);
    char *out = memory_allocate(options, room + 1);
    char *end = out ? convert(converter, bytes, size, wide, strays, out, room) : NULL;
    (void)iconv_close(converter);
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
