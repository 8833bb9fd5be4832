/* Work that may crash or hang, done in a child process. This is for the command: the library starts
 * no process.
 *
 * Where there is no fork, the child is this program started again. So the work may rely on nothing
 * but the program's constants and shared memory. */
#ifndef HOST_CHILD_H
#define HOST_CHILD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The first call of main(). In a child that was started for its work, it does that and never
 * returns. */
void child_resume(void);

/* Zeroed memory that later children have at the same address, for as long as the program runs; or
 * NULL. */
void *shared_allocate(size_t size);

typedef struct child_ending {
    bool is_late;   /* it was stopped at the time limit */
    char crash[64]; /* in the system's words, or "" */
    int status;
    char printed[8192]; /* the start of its standard output and error */
    size_t printed_size;
} child_ending;

/* The child exits with status 0 when `work` returns. False, with errno set, if there is no child.
 */
bool child_run(void (*work)(void *context), void *context, uint32_t seconds, child_ending *ending);

/* The end of at least `size` bytes, after which a read crashes; or NULL. They are never released.
 */
uint8_t *allocate_before_fence(size_t size);

#endif
