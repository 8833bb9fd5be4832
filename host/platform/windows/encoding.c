/* Win32 refuses a whole text and does not say where the fault is, so it is asked a character at a
 * time. */
#include "../encoding.h"

#include "win32.h"

bool conversion_begin(conversion *work)
{
    work->converter = NULL;
    return true;
}

void conversion_end(conversion *work)
{
    (void)work;
}

/* These read one character as UTF-16. They return how many units that is, or 0 if it is none. */
static int read_utf8(const conversion *work, wchar_t units[2], int *size)
{
    const uint8_t first = *work->in;
    units[0] = first;
    *size = 1 + (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    return first < 0x80 ? 1
           : *size > work->in_end - work->in
               ? 0
               : MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, (const char *)work->in, *size,
                                     units, 2);
}

static int read_utf16(const conversion *work, wchar_t units[2], int *size)
{
    const int high = work->from == ENCODING_UTF16_LITTLE;
    int count = 0;
    for (*size = 0; count == 0 || (count == 1 && IS_HIGH_SURROGATE(units[0])); *size += 2) {
        const uint8_t *unit = work->in + *size;
        if (work->in_end - unit < 2) {
            return 0;
        }
        units[count++] = (wchar_t)(unit[high] << 8 | unit[!high]);
    }
    return count;
}

void conversion_run(conversion *work)
{
    while (work->in < work->in_end && work->out < work->out_end) {
        wchar_t units[2];
        int size = 0;
        const int count =
            (work->from == ENCODING_UTF8 ? read_utf8 : read_utf16)(work, units, &size);
        const int room = work->out_end - work->out < 4 ? (int)(work->out_end - work->out) : 4;
        int written = 0;
        if (count > 0 && units[0] < 0x80) {
            work->out[written++] = (char)units[0];
        } else if (count > 0) {
            written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count, work->out,
                                          room, NULL, NULL);
        }
        if (written == 0) {
            return;
        }
        work->in += size;
        work->out += written;
    }
}
