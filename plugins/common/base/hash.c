#include "hash.h"

uint64_t hash_bytes(uint64_t hash, const void *bytes, uint64_t count)
{
    const uint8_t *byte = bytes;
    for (uint64_t i = 0; i < count; i++) {
        hash = (hash ^ byte[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static uint64_t half_word(const uint8_t *b)
{
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

uint64_t hash_words(uint64_t hash, const void *bytes, uint64_t count)
{
    const uint8_t *next = bytes;
    for (; count >= 8; count -= 8, next += 8) {
        hash = hash_mix(hash, half_word(next) | half_word(next + 4) << 32);
    }
    uint64_t rest = count;
    if (count >= 4) {
        rest = rest << 32 | half_word(next);
    }
    for (uint64_t i = count & 4; i < count; i++) {
        rest = rest << 8 | next[i];
    }
    return hash_mix(hash, rest);
}
