#include "roster.h"

#include <stdlib.h>

bool roster_add(roster *list, const void *item)
{
    if (list->count == list->capacity) {
        const uint32_t capacity = 2 * list->capacity + 8;
        const void **larger = realloc(list->items, capacity * sizeof *larger);
        if (!larger) {
            return false;
        }
        list->items = larger;
        list->capacity = capacity;
    }
    list->items[list->count++] = item;
    return true;
}

uint32_t roster_number(const roster *list, const void *item)
{
    uint32_t number = item ? list->count : 0;
    while (number > 0 && list->items[number - 1] != item) {
        number--;
    }
    return number;
}

const void *roster_item(const roster *list, uint32_t number)
{
    return number > 0 && number <= list->count ? list->items[number - 1] : NULL;
}

void *roster_own_item(const roster *list, uint32_t number)
{
    const union {
        const void *listed;
        void *own;
    } item = {roster_item(list, number)};
    return item.own;
}

void roster_strike(roster *list, const void *item)
{
    const uint32_t number = roster_number(list, item);
    if (number > 0) {
        list->items[number - 1] = NULL;
    }
}

void roster_release(roster *list)
{
    free(list->items);
}
