/* Each parser, reached as a user reaches it: through an ini and the built plugins. */
#ifndef FUZZ_TARGETS_H
#define FUZZ_TARGETS_H

#include "support/sim.h"

typedef struct fuzz_target fuzz_target;
struct fuzz_target {
    const char *name;

    /* Returns whether the input was accepted. Fails the test when a refusal is unclear, memory
     * leaks, or what was accepted does not then run. */
    bool (*run)(const fuzz_target *target, const uint8_t *bytes, size_t size);

    const char *ini;
    const char *file; /* that the ini reads the input from; NULL for "input" */
};

/* Ends with one that has no name. */
extern const fuzz_target fuzz_targets[];

/* Writes the files that the targets' inis name. Call it once, first. */
void fuzz_prepare(void);

#endif
