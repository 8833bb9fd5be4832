/* Growing arrays in the host's memory. A zeroed array is empty. Growing moves the items, and an
 * array never shrinks, which is how a steady tick comes to allocate nothing. */
#ifndef COMMON_BASE_ARRAY_H
#define COMMON_BASE_ARRAY_H

#include <stdbool.h>
#include <tenon/host.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/* Makes room for `wanted` items in all. False, with the array as it was, when memory runs out.
 * Room that has never been used is zeroed. */
#define ARRAY_RESERVE(host, array, wanted)                                                         \
    ((uint64_t)(wanted) <= (array)->capacity ||                                                    \
     array_grow((host), &(array)->items, &(array)->capacity, (uint64_t)(wanted),                   \
                sizeof(__typeof__(*(array)->items))))

/* Appends a value; false when memory runs out. */
#define ARRAY_PUSH(host, array, ...)                                                               \
    (ARRAY_RESERVE((host), (array), (uint64_t)(array)->count + 1) &&                               \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define ARRAY_RELEASE(host, array)                                                                 \
    ((host)->release((host), (void *)(array)->items), (array)->items = NULL,                       \
     (array)->count = (array)->capacity = 0)

/* `items` is the address of the array's pointer. */
bool array_grow(const tn_host *host, void *items, uint32_t *capacity, uint64_t wanted,
                size_t item_size);

#endif
