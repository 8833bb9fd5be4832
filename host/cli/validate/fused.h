/* Finds fused multiply-adds in machine code. They round once where a multiply and an add round
 * twice, and each compiler fuses other pairs, so no two builds need agree. The x87 unit's
 * instructions count too, since they also keep extra bits. */
#ifndef VALIDATE_FUSED_H
#define VALIDATE_FUSED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The code is for this processor. Only x86-64 and AArch64 are read; any other gives 0. */
uint64_t count_fused(const uint8_t *code, size_t size, bool with_x87);

#endif
