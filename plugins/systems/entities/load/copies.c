/* The further copies of what Source's templates make. Each is read from the same entity. */
#include "common/io/source_text.h"
#include "load.h"

static void claim_members(loader *load, const thing *maker)
{
    for (uint32_t i = 0; i < MOST_CASES; i++) {
        const char *name = key_numbered(maker, "template", i);
        const name_range found = name ? find_names(&load->names, span_of(name)) : (name_range){0};
        for (uint32_t at = found.first; at < found.end; at++) {
            thing *member = &load->all->things.items[load->names.items[at].number];
            member->maker = member->maker == NO_THING ? number_of(load->all, maker) : member->maker;
        }
    }
}

/* Marks the fellow members that any of its keys or connections names. */
static void number_fellows(loader *load, const thing *member)
{
    thing *things = load->all->things.items;
    for (uint32_t i = 0; i < member->record->field_count; i++) {
        const tn_field *field = &member->record->fields[i];
        const span name = connection_part(field->value);
        if (span_is(span_of(field->key), "targetname") || memchr(name.start, '*', name.length)) {
            continue;
        }
        const name_range found = find_names(&load->names, name);
        for (uint32_t at = found.first; at < found.end; at++) {
            thing *named = &things[load->names.items[at].number];
            named->is_numbered |= named->maker == member->maker;
        }
    }
}

void copy_members(loader *load)
{
    entities *all = load->all;
    const uint32_t end = load->end, copies = (uint32_t)all->settings->template_copies;
    uint32_t members = 0;
    for (uint32_t i = load->first; i < end; i++) {
        if (all->things.items[i].kind == KIND_LOGIC &&
            all->things.items[i].logic == LOGIC_TEMPLATE) {
            claim_members(load, &all->things.items[i]);
        }
    }
    for (uint32_t i = load->first; i < end; i++) {
        const thing *item = &all->things.items[i];
        members += item->maker != NO_THING;
        if (item->maker != NO_THING && !(all->things.items[item->maker].manners & KEEPS_NAMES)) {
            number_fellows(load, item);
        }
    }
    const uint64_t room = end + (uint64_t)members * (copies - 1);
    if (members == 0 ||
        !have_memory(all, room < TO_NAMED_PLAYERS &&
                              ARRAY_RESERVE(all->host, &all->things, (uint32_t)room))) {
        return;
    }
    for (uint32_t copy = 1; copy < copies; copy++) {
        for (uint32_t i = load->first; i < end; i++) {
            const thing *original = &all->things.items[i];
            if (original->maker != NO_THING) {
                thing *item = add_thing(load, original->record);
                item->maker = original->maker;
                item->copy = copy;
                item->is_numbered = original->is_numbered;
            }
        }
    }
    load->end = all->things.count;
}
