/* The validator's reader of shared objects, run in this process and on bytes in memory. */
#ifndef FUZZ_VALIDATOR_READER_H
#define FUZZ_VALIDATOR_READER_H

#include "support/testing.h"

/* Asks it all that needs no code to run. Returns whether no check failed or was skipped. */
bool validator_reads(const uint8_t *bytes, size_t size);

#endif
