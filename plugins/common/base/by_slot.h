/* Arrays whose items are kept in the order of their ids' slots. */
#ifndef COMMON_BASE_BY_SLOT_H
#define COMMON_BASE_BY_SLOT_H

#include <stddef.h>
#include <string.h>
#include <tenon/base.h>

/* The index of the first item from that slot on, or the count. */
static inline uint32_t slot_position(const void *items, uint32_t count, size_t item_size,
                                     size_t id_offset, uint64_t slot)
{
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        tn_id id = TN_ID_NONE;
        memcpy(&id, (const char *)items + middle * item_size + id_offset, sizeof id);
        if (tn_id_slot(id) < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The same for an ARRAY, whose items have their ids in `member`. */
#define SLOT_POSITION(array, member, slot)                                                         \
    slot_position((array)->items, (array)->count, sizeof *(array)->items,                          \
                  offsetof(__typeof__(*(array)->items), member), (slot))

#endif
