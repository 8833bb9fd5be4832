/* Shell's sort, for a tick, where the C library's may allocate. */
#ifndef COMMON_BASE_SHELL_SORT_H
#define COMMON_BASE_SHELL_SORT_H

#include <stdint.h>

/* Puts `items[first]` to `items[end - 1]` in the rising order of `key_of(item)`. */
#define SHELL_SORT(items, first, end, key_of)                                                      \
    for (uint32_t gap = (end) - (first); gap > 1;) {                                               \
        gap = gap < 8 ? 1 : gap / 3 | 1;                                                           \
        for (uint32_t i = (first) + gap; i < (end); i++) {                                         \
            const __typeof__(*(items)) item = (items)[i];                                          \
            uint32_t j = i;                                                                        \
            for (; j >= (first) + gap && key_of(item) < key_of((items)[j - gap]); j -= gap) {      \
                (items)[j] = (items)[j - gap];                                                     \
            }                                                                                      \
            (items)[j] = item;                                                                     \
        }                                                                                          \
    }

#endif
