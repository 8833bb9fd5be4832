/* A snapshot of format 1 knows its things only by their numbers, which an edit to the level shifts.
 * The scene has found the bodies again by their places. The things between two of those follow by
 * their order, and where that is in doubt the snapshot is refused. */
#include "format_1.h"
#include "load/load.h"

/* Stored things that have no body to go by, and the originals that they may be. */
typedef struct stretch {
    stored_thing *first, *end;
    uint32_t low, high;
    int64_t shift; /* of the numbers just before */
} stretch;

/* Format 1 counts no copies of a template's members. */
static uint32_t place_among_originals(const entities *all, uint32_t number)
{
    uint32_t low = 0;
    for (uint32_t high = all->originals.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        low = all->originals.items[middle] < number ? middle + 1 : low;
        high = low > middle ? high : middle;
    }
    return low;
}

static uint32_t original_at(const entities *all, int64_t place)
{
    return place >= 0 && place < all->originals.count ? all->originals.items[place] : NO_THING;
}

static bool is_candidate(const entities *all, const stretch *part, int64_t place)
{
    const thing *item = place >= part->low && place < part->high
                            ? &all->things.items[original_at(all, place)]
                            : NULL;
    return item && item->kind != KIND_INERT && ran_in_format_1(item);
}

static bool number_by_shift(const entities *all, const stretch *part)
{
    bool fits = true;
    for (stored_thing *old = part->first; old != part->end; old++) {
        old->number_now = original_at(all, old->number + part->shift);
        fits &= is_candidate(all, part, old->number + part->shift);
    }
    return fits;
}

/* One whose body was not found may have been removed from the level. */
static bool number_by_order(const entities *all, const stretch *part, bool are_bodies_gone)
{
    uint32_t place = part->low;
    bool fits = true, any = false;
    for (stored_thing *old = part->first; old != part->end; old++) {
        old->number_now = NO_THING;
        if (are_bodies_gone && old->now.body) {
            continue;
        }
        while (place < part->high && !is_candidate(all, part, place)) {
            place++;
        }
        fits &= place < part->high;
        old->number_now = original_at(all, place++);
        any = true;
    }
    for (; any && place < part->high; place++) {
        fits &= !is_candidate(all, part, place);
    }
    return fits;
}

static bool limits_uses(const stored_state *saved)
{
    bool any = false;
    for (uint32_t i = 0; i < saved->uses.count; i++) {
        any |= saved->uses.items[i] != UNLIMITED;
    }
    return any;
}

/* The uses that wires have left go by the things' order alone. */
static bool number_after_edit(const entities *all, staged_state *staged)
{
    stored_thing *things = staged->saved.things.items;
    const uint32_t count = staged->saved.things.count;
    stretch part = {.first = things};
    bool is_sure = true, is_reordered = false, has_bodiless = false;
    for (uint32_t i = 0; count > 0 && i <= count; i++) {
        const uint32_t partner = i < count ? staged->pairs.partners[0].items[i] : UNPAIRED;
        if (i < count && partner == UNPAIRED) {
            has_bodiless |= !things[i].now.body;
            continue;
        }
        part.end = &things[i];
        part.high = all->originals.count;
        int64_t shift = INT64_MAX;
        if (i < count) {
            things[i].number_now = all->active.items[partner];
            part.high = place_among_originals(all, things[i].number_now);
            shift = (int64_t)part.high - things[i].number;
        }
        is_reordered |= part.high < part.low;
        is_sure &= number_by_shift(all, &part) || shift == part.shift ||
                   number_by_order(all, &part, false) || number_by_order(all, &part, true);
        part = (stretch){
            .first = i < count ? part.end + 1 : NULL, .low = part.high + 1, .shift = shift};
    }
    return is_sure && !(is_reordered && (has_bodiless || limits_uses(&staged->saved)));
}

tn_status number_format_1(const entities *all, const tn_chunk *chunk, tn_error *error)
{
    staged_state *staged = all->staged;
    bool is_sure = true;
    if (tn_chunk_patch(chunk) & TN_PATCH_LEVEL) {
        is_sure = number_after_edit(all, staged);
    } else {
        for (uint32_t i = 0; i < staged->saved.things.count; i++) {
            stored_thing *old = &staged->saved.things.items[i];
            old->number_now = original_at(all, old->number);
            is_sure &= old->number_now != NO_THING;
        }
    }
    return is_sure
               ? TN_OK
               : tn_fail(
                     error, TN_BAD_INPUT,
                     "it was saved by 1.0 on another level, whose entities are in another order");
}
