#include "../encoding.h"

#include <iconv.h>

bool conversion_begin(conversion *work)
{
    static const char *const names[] = {[ENCODING_UTF8] = "UTF-8",
                                        [ENCODING_UTF16_LITTLE] = "UTF-16LE",
                                        [ENCODING_UTF16_BIG] = "UTF-16BE"};
    work->converter = iconv_open("UTF-8", names[work->from]);
    return (intptr_t)work->converter != -1;
}

void conversion_end(conversion *work)
{
    (void)iconv_close(work->converter);
}

void conversion_run(conversion *work)
{
    union {
        const uint8_t *byte;
        char *unwritten; /* as iconv wants it */
    } in = {work->in};
    size_t left = (size_t)(work->in_end - work->in), room = (size_t)(work->out_end - work->out);
    (void)iconv(work->converter, &in.unwritten, &left, &work->out, &room);
    work->in = in.byte;
}
