#include "array.h"

bool array_grow(const tn_host *host, void *items, uint32_t *capacity, uint64_t wanted,
                size_t item_size)
{
    if (wanted > UINT32_MAX) {
        return false;
    }
    uint64_t room = (uint64_t)*capacity + *capacity / 2 + 4;
    room = room < wanted || room > UINT32_MAX ? wanted : room;

    void *larger = host->allocate(host, room * item_size);
    if (!larger) {
        return false;
    }
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    if (old) {
        memcpy(larger, old, *capacity * item_size);
        host->release(host, old);
    }
    memcpy(items, &larger, sizeof larger);
    *capacity = (uint32_t)room;
    return true;
}
