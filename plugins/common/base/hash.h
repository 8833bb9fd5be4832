/* 64-bit hashes for telling states and levels apart. Not for security. */
#ifndef COMMON_BASE_HASH_H
#define COMMON_BASE_HASH_H

#include <tenon/state.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

/* Every step can be undone, so a difference in one word is never lost. The factor is 2^64 over the
 * golden ratio. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

/* FNV-1a (Fowler, Noll and Vo). */
uint64_t hash_bytes(uint64_t hash, const void *bytes, uint64_t count);

/* Faster, eight bytes at a time. Its result also depends on how the bytes are split into calls. */
uint64_t hash_words(uint64_t hash, const void *bytes, uint64_t count);

#endif
