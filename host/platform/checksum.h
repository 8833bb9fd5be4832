/* FNV-1a (Fowler, Noll and Vo), which notices damage and spreads names. Not for security. */
#ifndef HOST_CHECKSUM_H
#define HOST_CHECKSUM_H

#include <tenon/base.h>

#define CHECKSUM_START UINT64_C(14695981039346656037)
#define CHECKSUM_PRIME UINT64_C(1099511628211)

static inline uint64_t checksum_add(uint64_t sum, const void *bytes, uint64_t count)
{
    for (const uint8_t *byte = bytes; count > 0; count--) {
        sum = (sum ^ *byte++) * CHECKSUM_PRIME;
    }
    return sum;
}

/* As eight little-endian bytes. */
static inline uint64_t checksum_add_number(uint64_t sum, uint64_t number)
{
    for (uint32_t i = 0; i < sizeof number; i++) {
        sum = (sum ^ (uint8_t)(number >> 8 * i)) * CHECKSUM_PRIME;
    }
    return sum;
}

#endif
