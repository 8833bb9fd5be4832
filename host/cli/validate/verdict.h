/* A check runs in a child process of its own, so that a crash, a hang, an exit or a word printed is
 * a verdict like any other. The check ends the process at the first thing that is wrong. */
#ifndef VALIDATE_VERDICT_H
#define VALIDATE_VERDICT_H

#include <stdbool.h>
#include <tenon/error.h>
#include <tenon/vector.h>

#include "platform/child.h"

typedef enum outcome {
    OUTCOME_NONE,
    OUTCOME_PASSED,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
} outcome;

typedef struct verdict {
    outcome outcome;
    char doing[256]; /* what the check last said that it was trying */
    tn_error reason;
} verdict;

/* `context`, and all that the check reaches through it, is constant or in shared memory. */
verdict judge_in_child(void (*check)(void *context), void *context, uint32_t seconds);

/* A copy in shared memory, or NULL. */
char *shared_text(const char *text);

/* The rest is for the child. */

TN_PRINTF(1, 2) void now_trying(const char *format, ...);
TN_PRINTF(2, 3) _Noreturn void end_check(outcome result, const char *format, ...);

#define require(condition, ...) ((condition) ? (void)0 : end_check(OUTCOME_FAILED, __VA_ARGS__))
#define skip_unless(condition, ...)                                                                \
    ((condition) ? (void)0 : end_check(OUTCOME_SKIPPED, __VA_ARGS__))

/* A NaN fails each of these. */
void require_between(const char *what, float value, float low, float high);
void require_near(const char *what, float value, float expected, float tolerance);
void require_vec_near(const char *what, tn_vec3 value, tn_vec3 expected, float tolerance);
void require_unit(const char *what, tn_vec3 normal);

static inline bool same_bits(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

/* Zeroed, and never NULL. */
void *require_memory(size_t count, size_t size);

/* The arguments for "%g %g %g". */
#define XYZ(v) (double)(v).x, (double)(v).y, (double)(v).z

#endif
