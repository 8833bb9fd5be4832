#include "verdict.h"

#include <errno.h>
#include <stdlib.h>

#define UNIT_TOLERANCE 1e-3f

/* What parent and child tell each other, in shared memory. */
typedef struct hearing {
    void (*check)(void *context);
    void *context;
    verdict found;
} hearing;

static verdict *own_verdict; /* in a child */

char *shared_text(const char *text)
{
    char *copy = shared_allocate(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

void now_trying(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(own_verdict->doing, sizeof own_verdict->doing, format, arguments);
    va_end(arguments);
}

void end_check(outcome result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(own_verdict->reason.message, sizeof own_verdict->reason, format, arguments);
    va_end(arguments);
    own_verdict->outcome = result;
    (void)fflush(stdout);
    _Exit(0);
}

void require_between(const char *what, float value, float low, float high)
{
    require(value >= low && value <= high, "%s is %g, not between %g and %g", what, value, low,
            high);
}

void require_near(const char *what, float value, float expected, float tolerance)
{
    require(fabsf(value - expected) <= tolerance, "%s is %g, not %g within %g", what, value,
            expected, tolerance);
}

void require_vec_near(const char *what, tn_vec3 value, tn_vec3 expected, float tolerance)
{
    require(tn_length(tn_sub(value, expected)) <= tolerance,
            "%s is (%g %g %g), not (%g %g %g) within %g", what, XYZ(value), XYZ(expected),
            tolerance);
}

void require_unit(const char *what, tn_vec3 normal)
{
    require(fabsf(tn_length(normal) - 1) <= UNIT_TOLERANCE,
            "%s is (%g %g %g), which is not of unit length", what, XYZ(normal));
}

void *require_memory(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    require(memory, "the validator ran out of memory");
    return memory;
}

static void be_child(void *context)
{
    hearing *own = context;
    own_verdict = &own->found;
    own->check(own->context);
    end_check(OUTCOME_PASSED, "passed");
}

/* What was printed may be a sanitizer's report, so the user gets to see it. */
static void relay(const char *text, size_t count)
{
    if (count > 0) {
        (void)fprintf(stderr, "%.*s%s", (int)count, text, text[count - 1] == '\n' ? "" : "\n");
    }
}

static void interpret(verdict *found, const child_ending *ending, uint32_t seconds)
{
    if (ending->is_late) {
        tn_error_write(&found->reason, "it hangs: no answer after %u s", seconds);
    } else if (*ending->crash) {
        tn_error_write(&found->reason, "it crashes: %s", ending->crash);
    } else if (found->outcome == OUTCOME_NONE) {
        tn_error_write(&found->reason, "it ends the process, with status %d", ending->status);
    } else if (ending->printed_size > 0 && found->outcome != OUTCOME_FAILED) {
        tn_error_write(&found->reason, "it prints; a plugin speaks through tn_host.log");
    } else {
        return;
    }
    found->outcome = OUTCOME_FAILED;
}

verdict judge_in_child(void (*check)(void *context), void *context, uint32_t seconds)
{
    static hearing *shared;
    shared = shared ? shared : shared_allocate(sizeof *shared);
    if (shared) {
        *shared = (hearing){.check = check, .context = context};
    }
    child_ending ending;
    if (!shared || !child_run(be_child, shared, seconds, &ending)) {
        verdict found = {.outcome = OUTCOME_FAILED};
        tn_error_write(&found.reason, "cannot start a process for it: %s", strerror(errno));
        return found;
    }
    relay(ending.printed, ending.printed_size);
    interpret(&shared->found, &ending, seconds);
    return shared->found;
}
