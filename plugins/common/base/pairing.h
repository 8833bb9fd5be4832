/* Pairs the items of an old list with those of a new one, by keys that are tried in turn. */
#ifndef COMMON_BASE_PAIRING_H
#define COMMON_BASE_PAIRING_H

#include "array.h"

#define UNPAIRED UINT32_MAX

/* Zeroed, it is empty. */
typedef struct pairing {
    ARRAY(uint32_t) partners[2]; /* of each old item, and of each new one; or UNPAIRED */
} pairing;

/* An item's key in a round, or 0 to leave it out. `side` is 0 for the old list. */
typedef uint64_t (*pairing_key)(const void *context, uint32_t round, uint32_t side, uint32_t index);

/* Each round pairs those that are still free and have equal keys, in the lists' order. False when
 * memory runs out. */
bool pair_up(const tn_host *host, pairing *pairs, const uint32_t counts[2], uint32_t rounds,
             pairing_key key, const void *context);

void pairing_release(const tn_host *host, pairing *pairs);

#endif
