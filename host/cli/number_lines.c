#include "number_lines.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define SPACES " \t\r\n"
#define BYTE_ORDER_MARK "\ufeff"

static tn_status parse_line(const number_lines *lines, const char *at, float *numbers,
                            tn_error *error)
{
    uint32_t count = 0;
    for (; *at && *at != '#'; at += strspn(at, SPACES), count++) {
        const int length = (int)strcspn(at, SPACES "#");
        char *end = NULL;
        const float number = strtof(at, &end);
        if (end != at + length || !isfinite(number)) {
            return tn_fail_at(
                error, lines->place, "\"%.*s\" is not a finite number%s", length < 80 ? length : 80,
                at, *end == ',' ? "; write a decimal point, and only spaces between numbers" : "");
        }
        if (count < lines->width) {
            numbers[count] = number;
        }
        at = end;
    }
    return count == lines->width
               ? TN_OK
               : tn_fail_at(error, lines->place, "expected %u numbers (%s), not %u", lines->width,
                            lines->layout, count);
}

bool number_lines_next(number_lines *lines, float *numbers, tn_error *error)
{
    lines->place.file = "standard input";
    while (fgets(lines->line, sizeof lines->line, lines->from)) {
        lines->place.line++;
        if (!strchr(lines->line, '\n') && !feof(lines->from)) {
            lines->status =
                tn_fail_at(error, lines->place, "the line is too long, or is not UTF-8 text");
            return false;
        }
        const char *at = lines->line;
        at += strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK)
                                                                         : 0;
        at += strspn(at, SPACES);
        if (*at && *at != '#') {
            lines->status = parse_line(lines, at, numbers, error);
            return lines->status == TN_OK;
        }
    }
    if (ferror(lines->from)) {
        lines->status =
            tn_fail(error, TN_BAD_INPUT, "standard input: cannot read it: %s", strerror(errno));
    }
    return false;
}
