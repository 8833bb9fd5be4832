/* The list of ragdolls. */
#include "common/base/by_slot.h"
#include "ragdoll.h"

part_span parts_of(const roster *all, tn_id id)
{
    const uint32_t first = SLOT_POSITION(&all->parts, ragdoll, tn_id_slot(id));
    if (first == all->parts.count || all->parts.items[first].ragdoll != id ||
        !tn_body_read(all->bodies, id).id) {
        return (part_span){0};
    }
    return (part_span){all->parts.items + first,
                       SLOT_POSITION(&all->parts, ragdoll, tn_id_slot(id) + 1ull) - first};
}

/* Leaves room for so many parts in place of those that the slot has. */
static part *resize_entry(part_list *parts, tn_id id, uint32_t count)
{
    const uint32_t first = SLOT_POSITION(parts, ragdoll, tn_id_slot(id));
    const uint32_t end = SLOT_POSITION(parts, ragdoll, tn_id_slot(id) + 1ull);
    memmove(parts->items + first + count, parts->items + end, (parts->count - end) * sizeof(part));
    parts->count = parts->count - (end - first) + count;
    return parts->items + first;
}

/* This also drops a ragdoll whose first body the game removed, so those do not pile up. */
bool enrol(roster *all, const part *parts, uint32_t count)
{
    if (!ARRAY_RESERVE(all->host, &all->parts, (uint64_t)all->parts.count + count)) {
        return false;
    }
    memcpy(resize_entry(&all->parts, parts->ragdoll, count), parts, count * sizeof(part));
    return true;
}

void despawn_ragdoll(const tn_ragdolls *ragdolls, tn_id id)
{
    roster *all = ragdolls->self;
    const part_span parts = parts_of(all, id);
    for (uint32_t i = parts.count; i > 0; i--) {
        all->bodies->remove(all->bodies, parts.items[i - 1].body);
    }
    if (parts.count > 0) {
        resize_entry(&all->parts, id, 0);
    }
}

tn_id next_ragdoll(const tn_ragdolls *ragdolls, tn_id id)
{
    const roster *all = ragdolls->self;
    do {
        const uint32_t at = id ? SLOT_POSITION(&all->parts, ragdoll, tn_id_slot(id) + 1ull) : 0;
        id = at < all->parts.count ? all->parts.items[at].ragdoll : TN_ID_NONE;
    } while (id && !tn_body_read(all->bodies, id).id);
    return id;
}
