/* This stands in for the child process in which the reader runs, and for its file_map. */
#include "validator_reader.h"

#include <stdlib.h>

#include "cli/validate/binary_file.h"
#include "platform/disk.h"

static file_view input;
static void *readers_memory;
static jmp_buf check_ended;

bool map_input(file_view *view, const char *path)
{
    *view = input;
    return true;
}

void *require_memory(size_t count, size_t size)
{
    return readers_memory = calloc(count, size);
}

void trail_mix(trail *seen, const void *bytes, size_t count)
{
}

void end_check(outcome result, const char *format, ...)
{
    tn_error reason;
    va_list arguments;
    va_start(arguments, format);
    tn_error_write_list(&reason, format, arguments);
    va_end(arguments);
    longjmp(check_ended, 1);
}

static bool passes(void)
{
    if (setjmp(check_ended)) {
        return false;
    }
    const binary_file *file = binary_open("input");
    (void)binary_calls(file, "malloc");
    (void)binary_mentions(file, "__gcov");
    (void)binary_has_constructor(file);
    (void)binary_count_fused(file);
    binary_require_one_export(file);
    return true;
}

bool validator_reads(const uint8_t *bytes, size_t size)
{
    /* A copy ends where the sanitizer can see it, as a mapped file does not. */
    uint8_t *copy = malloc(size + (size == 0));
    assert_non_null(copy);
    input = (file_view){memcpy(copy, bytes, size), size};
    const bool passed = passes();
    free(readers_memory);
    free(copy);
    return passed;
}
