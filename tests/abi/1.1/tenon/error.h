/* Failure is a status and a message. A call that fails changes nothing unless it says otherwise. */
#ifndef TENON_ERROR_H
#define TENON_ERROR_H

#include <stdarg.h>
#include <stdio.h>

#include "base.h"

typedef uint32_t tn_status;
#define TN_OK 0u
#define TN_BAD_INPUT 1u   /* a file, a setting or an argument is wrong or missing */
#define TN_UNSUPPORTED 2u /* well formed, but the loaded plugins cannot do it */
#define TN_NO_MEMORY 3u

/* One line of UTF-8 that gives place, cause and remedy. Written only on failure. Wherever a call
 * takes one, NULL means that the caller wants only the status. */
typedef struct tn_error {
    char message[1024];
} tn_error;

/* Where something was written. `line` counts from 1 and is 0 where there are no lines. */
typedef struct tn_place {
    const char *file;
    uint32_t line;
    uint32_t reserved;
} tn_place;

#if defined(__MINGW32__)
#define TN_PRINTF(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#elif defined(__GNUC__)
#define TN_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define TN_PRINTF(text, first)
#endif

/* A control character becomes "?", so that no text from a file can break the line or command a
 * terminal. */
TN_PRINTF(2, 0)
static inline void tn_error_write_list(tn_error *error, const char *format, va_list arguments)
{
    if (error) {
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        for (char *at = error->message; *at; at++) {
            if (((unsigned char)*at < ' ' && *at != '\t') || *at == 0x7f) {
                *at = '?';
            }
        }
    }
}

/* Writes the message, when there is somewhere to write it. Most callers want tn_fail. */
TN_PRINTF(2, 3) static inline void tn_error_write(tn_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tn_error_write_list(error, format, arguments);
    va_end(arguments);
}

/* Puts "FILE:LINE: " before the message, for a caller that knows more than its callee did. */
static inline void tn_error_locate(tn_error *error, tn_place place)
{
    if (error && place.file) {
        const tn_error cause = *error;
        if (place.line) {
            tn_error_write(error, "%s:%u: %.1000s", place.file, place.line, cause.message);
        } else {
            tn_error_write(error, "%s: %.1000s", place.file, cause.message);
        }
    }
}

/* return tn_fail(error, TN_BAD_INPUT, "a sphere needs a radius above 0, not %g", radius);
 * Macros, so that static analysers see which status comes back. */
#define tn_fail(error, status, ...) (tn_error_write((error), __VA_ARGS__), (tn_status)(status))
#define tn_fail_at(error, place, ...)                                                              \
    (tn_error_write((error), __VA_ARGS__), tn_error_locate((error), (place)), TN_BAD_INPUT)
#define tn_fail_memory(error) tn_fail((error), TN_NO_MEMORY, "out of memory")

#endif
