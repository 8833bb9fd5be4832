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

static void absorb(const tn_sink *sink, const void *bytes, uint64_t count)
{
    uint64_t *hash = sink->self;
    *hash = hash_words(*hash, bytes, count);
}

uint64_t hash_saved_state(const tn_state *state)
{
    uint64_t hash = HASH_START;
    const tn_sink sink = {
        .size = sizeof sink, .purpose = TN_STATE_SNAPSHOT, .self = &hash, .write = absorb};
    state->save(state, &sink);
    return hash;
}
