#include "newcomers.h"

#include "common/base/by_slot.h"

static uint8_t *items_of(array_handle list)
{
    uint8_t *items = NULL;
    memcpy((void *)&items, list.items, sizeof items);
    return items;
}

static uint8_t *item_at(array_handle list, uint32_t index)
{
    return items_of(list) + index * list.item_size;
}

static tn_id id_of(const void *item)
{
    tn_id id = TN_ID_NONE;
    memcpy(&id, item, sizeof id);
    return id;
}

/* Of the first item whose slot is above that id's. */
static uint32_t place_after(array_handle list, tn_id id)
{
    return slot_position(items_of(list), *list.count, list.item_size, 0, tn_id_slot(id) + 1ull);
}

void *find_by_id(array_handle list, tn_id id)
{
    const uint32_t end = place_after(list, id);
    return end > 0 && id_of(item_at(list, end - 1)) == id ? item_at(list, end - 1) : NULL;
}

bool insert_newcomer(const tn_host *host, array_handle list, const void *item)
{
    if (*list.count == *list.capacity &&
        !array_grow(host, list.items, list.capacity, *list.count + (uint64_t)1, list.item_size)) {
        return false;
    }
    const tn_id id = id_of(item);
    const uint32_t end = place_after(list, id);
    uint32_t at = end;
    while (at > 0 && tn_id_slot(id_of(item_at(list, at - 1))) == tn_id_slot(id) &&
           id_of(item_at(list, at - 1)) != id) {
        at--;
    }
    memmove(item_at(list, at + 1), item_at(list, end), (*list.count - end) * list.item_size);
    memcpy(item_at(list, at), item, list.item_size);
    *list.count = *list.count - (end - at) + 1;
    return true;
}
