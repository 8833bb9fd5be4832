#include "ignoring.h"

#include "joints/joint_slots.h"
#include "slots.h"

bool pair_precedes(id_pair a, id_pair b)
{
    return tn_id_slot(a.first) != tn_id_slot(b.first) ? tn_id_slot(a.first) < tn_id_slot(b.first)
                                                      : tn_id_slot(a.second) < tn_id_slot(b.second);
}

static id_pair pair_of(const object *a, const object *b)
{
    return tn_id_slot(a->id) < tn_id_slot(b->id) ? (id_pair){a->id, b->id}
                                                 : (id_pair){b->id, a->id};
}

static uint32_t pair_position(const pair_list *list, id_pair pair)
{
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (pair_precedes(list->items[middle], pair)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool pair_is_ignored(const population *all, const object *a, const object *b)
{
    if (a->ignore_count == 0 || b->ignore_count == 0) {
        return false;
    }
    const id_pair pair = pair_of(a, b);
    const uint32_t at = pair_position(&all->ignored, pair);
    return at < all->ignored.count && !pair_precedes(pair, all->ignored.items[at]);
}

bool objects_collide(const population *all, const object *a, const object *b)
{
    const tn_body *first = &a->definition->body;
    const tn_body *second = &b->definition->body;
    return (first->category & second->mask) && (second->category & first->mask) &&
           !pair_is_ignored(all, a, b) && !(a->first_joint && are_joined(all, a, b));
}

void set_pair_ignored(population *all, object *a, object *b, bool ignored)
{
    if (pair_is_ignored(all, a, b) == ignored) {
        return;
    }
    pair_list *list = &all->ignored;
    const uint32_t at = pair_position(list, pair_of(a, b));
    if (ignored) {
        memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof(id_pair));
        list->items[at] = pair_of(a, b);
        a->ignore_count++;
        b->ignore_count++;
    } else {
        memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof(id_pair));
        a->ignore_count--;
        b->ignore_count--;
    }
}

void forget_ignored_pairs(population *all, object *item)
{
    for (uint32_t i = all->ignored.count; i > 0 && item->ignore_count > 0; i--) {
        const id_pair pair = all->ignored.items[i - 1];
        if (pair.first == item->id || pair.second == item->id) {
            set_pair_ignored(all, find_object(all, pair.first), find_object(all, pair.second),
                             false);
        }
    }
}
