/* Finding things by a name, in any letter case. */
#include <stdlib.h>
#include <tenon/nearest.h>

#include "load.h"

static int by_name_and_number(const void *first, const void *second)
{
    const named_thing *a = first, *b = second;
    uint32_t at = 0;
    while (a->name[at] && tn_lower(a->name[at]) == tn_lower(b->name[at])) {
        at++;
    }
    const int order = (uint8_t)tn_lower(a->name[at]) - (uint8_t)tn_lower(b->name[at]);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

void sort_names(name_list *names)
{
    if (names->count > 1) {
        qsort(names->items, names->count, sizeof(named_thing), by_name_and_number);
    }
}

void index_names(loader *load)
{
    thing *things = load->all->things.items;
    load->names.count = load->classes.count = 0;
    for (uint32_t i = load->first; i < load->end; i++) {
        if (things[i].name) {
            have_memory(load->all, ARRAY_PUSH(load->all->host, &load->names,
                                              (named_thing){things[i].name, i}));
        }
        if (things[i].kind != KIND_INERT && in_source(load)) {
            have_memory(load->all, ARRAY_PUSH(load->all->host, &load->classes,
                                              (named_thing){things[i].class_name, i}));
        }
    }
    sort_names(&load->classes);
    sort_names(&load->names);
    const named_thing *names = load->names.items;
    for (uint32_t i = 1; i < load->names.count; i++) {
        if (tn_same_name(names[i - 1].name, names[i].name) &&
            things[names[i - 1].number].copy == things[names[i].number].copy) {
            things[names[i - 1].number].namesake = names[i].number;
        }
    }
}

/* The first name whose order against the pattern is at least `least`. */
static uint32_t seek(const name_list *names, span pattern, int least)
{
    uint32_t low = 0;
    for (uint32_t high = names->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (compare_to_pattern(span_of(names->items[middle].name), pattern) < least) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

name_range find_names(const name_list *names, span pattern)
{
    return (name_range){seek(names, pattern, 0), seek(names, pattern, 1)};
}

uint32_t key_thing(const loader *load, const thing *item, const char *key)
{
    const char *name = key_text(item, key);
    if (!name) {
        return NO_THING;
    }
    /* In Source, the name of an attachment may follow a parent's. */
    const span wanted = {name, (uint32_t)strcspn(name, in_source(load) ? "," : "")};
    const name_range found = find_names(&load->names, wanted);
    for (uint32_t i = found.first; item->copy && i < found.end; i++) {
        const thing *other = &load->all->things.items[load->names.items[i].number];
        if (other->maker == item->maker && other->copy == item->copy) {
            return load->names.items[i].number;
        }
    }
    return found.first < found.end ? load->names.items[found.first].number : NO_THING;
}
