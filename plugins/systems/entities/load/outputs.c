/* Source's connections, each from an output of one entity to an input of others. */
#include <stdlib.h>

#include "../addressing.h"
#include "common/io/number.h"
#include "common/io/source_text.h"
#include "load.h"

/* Under the old flag for starting open, a door gives each end's output at the other. */
static output cause_for(loader *load, const thing *item, output cause)
{
    enum {
        START_OPEN = 1
    };
    const bool swaps = is_class(item, "func_door*") && key_flag(load, item, START_OPEN);
    return swaps && cause == OUTPUT_OPENED   ? OUTPUT_CLOSED
           : swaps && cause == OUTPUT_CLOSED ? OUTPUT_OPENED
                                             : cause;
}

static void report_unset_keys(loader *load, uint32_t first, span key)
{
    const entities *all = load->all;
    for (uint32_t i = first; i < all->wires.count; i++) {
        const uint32_t to = all->wires.items[i].to;
        const settable_key named = key_named(key);
        if (to < all->things.count ? !has_settable_key(&all->things.items[to], named)
                                   : named >= KEY_TARGET) {
            count_skipped(load, key, "connections that set these keys");
            return;
        }
    }
}

/* A name that no entity has may be a class, or one that the level gives to players. */
static void wire_to_targets(loader *load, thing *item, connection parts, wire link,
                            bool in_format_1)
{
    entities *all = load->all;
    const span stem = without_number(parts.target);
    const name_range named = find_names(&load->names, stem);
    const bool is_named = named.first < named.end;
    const bool suits_players = link.effect == INPUT_SET_KEY || link.effect == INPUT_SET_HEALTH;
    const uint32_t first = all->wires.count;
    link.to = is_named ? NO_THING : special_target(all, item, parts.target);
    if (link.to != NO_THING) {
        (void)add_wire(load, item, link);
    } else if (!add_wires(load, item, is_named ? &load->names : &load->classes, parts.target,
                          link)) {
        link.to = TO_NAMED_PLAYERS;
        if (is_named || !suits_players || !add_wire(load, item, link)) {
            count_skipped(load, parts.target,
                          "connections to these names, which nothing here runs");
        }
    }
    if (link.effect == INPUT_SET_KEY) {
        report_unset_keys(load, first, span_take_word(&parts.parameter));
    }
    in_format_1 &=
        (is_named && stem.length == parts.target.length) || span_is(parts.target, "!self");
    for (uint32_t i = first; in_format_1 && i < all->wires.count; i++) {
        if (ran_in_format_1(item) && ran_in_format_1(&all->things.items[all->wires.items[i].to])) {
            all->wires.items[i].format_1_place = ++all->format_1_wire_count;
        }
    }
}

static void add_connection(loader *load, thing *item, uint32_t index)
{
    const tn_field *field = &item->record->fields[index];
    connection parts;
    float delay = 0;
    int64_t times = 0;
    if (!split_connection(field->value, &parts) || !number_parse_float(parts.delay, &delay) ||
        !number_parse_integer(parts.times, &times)) {
        warn_about(load, item,
                   "%.64s should be \"target,input,parameter,delay,times\", not \"%.128s\"",
                   field->key, field->value);
        return;
    }
    const wire link = {.cause = cause_for(load, item, output_named(span_of(field->key))),
                       .effect = input_named(parts.input),
                       .delay = ticks_until(load->all, delay),
                       .uses = uses_of(times),
                       .field = index,
                       .amount = amount_of(parts),
                       .seconds = delay};
    if (link.cause == OUTPUT_COUNT) {
        count_skipped(load, span_of(field->key), "connections from these outputs");
    } else if (link.effect == INPUT_COUNT) {
        count_skipped(load, parts.input, "connections to these inputs");
    } else {
        wire_to_targets(load, item, parts, link, is_in_format_1(span_of(field->key), parts.input));
    }
}

/* By their delays, and among equal delays the last in the file first, as in the game. */
static int by_firing_order(const void *first, const void *second)
{
    const wire *a = first, *b = second;
    if (a->seconds != b->seconds) {
        return a->seconds < b->seconds ? -1 : 1;
    }
    return a->field != b->field ? (a->field < b->field) - (a->field > b->field)
                                : (a->to > b->to) - (a->to < b->to);
}

void add_connections(loader *load, thing *item)
{
    enum {
        FAST_RETRIGGER = 2
    };
    const uint32_t first = load->all->wires.count;
    for (uint32_t i = 0; i < item->record->field_count; i++) {
        const tn_field *field = &item->record->fields[i];
        if (is_connection(span_of(field->key), field->value)) {
            add_connection(load, item, i);
        }
    }
    const uint32_t count = load->all->wires.count - first;
    if (count == 0) {
        return;
    }
    wire *wires = load->all->wires.items + first;
    qsort(wires, count, sizeof *wires, by_firing_order);
    /* A relay is deaf until the last that it sent has arrived. */
    for (uint32_t i = 0; item->kind == KIND_RELAY && i < count; i++) {
        if (wires[i].cause == OUTPUT_FIRED && !key_flag(load, item, FAST_RETRIGGER)) {
            item->wait = (float)(wires[i].delay + 1) * load->all->host->dt;
        }
    }
}
