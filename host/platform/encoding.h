/* The system's conversion of Unicode into UTF-8. */
#ifndef HOST_ENCODING_H
#define HOST_ENCODING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG,
} encoding;

typedef struct conversion {
    encoding from;
    void *converter;
    const uint8_t *in, *in_end;
    char *out, *out_end;
} conversion;

/* After a failure errno says why, and there is nothing to end. */
bool conversion_begin(conversion *work);
void conversion_end(conversion *work);

/* Advances `in` and `out`, to the end of the input or to the first thing that is no character. */
void conversion_run(conversion *work);

#endif
