/* Sets of small numbers. Visiting one goes in rising order, whatever its history, and skips 64
 * absent members at a time: that is how sleepers come to cost nothing. */
#ifndef RIGID_BITS_H
#define RIGID_BITS_H

#include "common/base/array.h"

#define NONE UINT32_MAX

typedef ARRAY(uint64_t) bits;
typedef ARRAY(uint32_t) index_list;

/* Makes room for the numbers below `count`. */
static inline bool bits_reserve(const tn_host *host, bits *set, uint32_t count)
{
    const uint32_t words = count / 64 + 1;
    if (!ARRAY_RESERVE(host, set, words)) {
        return false;
    }
    while (set->count < words) {
        set->items[set->count++] = 0;
    }
    return true;
}

static inline bool bits_have(const bits *set, uint32_t number)
{
    return set->items[number / 64] >> number % 64 & 1;
}

static inline void bits_add(bits *set, uint32_t number)
{
    set->items[number / 64] |= UINT64_C(1) << number % 64;
}

static inline void bits_remove(bits *set, uint32_t number)
{
    set->items[number / 64] &= ~(UINT64_C(1) << number % 64);
}

/* Appends the members to a list that has room for them. */
static inline void bits_list(const bits *set, index_list *list)
{
    uint32_t count = list->count;
    for (uint32_t i = 0, words = set->count; i < words; i++) {
        for (uint64_t word = set->items[i]; word; word &= word - 1) {
            list->items[count++] = i * 64 + (uint32_t)__builtin_ctzll(word);
        }
    }
    list->count = count;
}

#endif
