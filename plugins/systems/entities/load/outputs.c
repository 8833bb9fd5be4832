/* Source's connections, each from an output of one entity to an input of others. */
#include <stdlib.h>
#include <tenon/nearest.h>

#include "common/io/number.h"
#include "load.h"

#define TICK_TOLERANCE 1e-3f /* of a tick, for a delay that is a whole number of them */

/* Snapshots of format 1 hold the wires of only so many of the first rows of each table. */
enum {
    FORMAT_1_OUTPUTS = 22,
    FORMAT_1_INPUTS = 26,
};

static const struct {
    const char *name;
    output cause;
} outputs[] = {
    {"OnOpen", OUTPUT_OPENING},
    {"OnPressed", OUTPUT_OPENING},
    {"OnFullyOpen", OUTPUT_OPENED},
    {"OnIn", OUTPUT_OPENED},
    {"OnClose", OUTPUT_CLOSING},
    {"OnFullyClosed", OUTPUT_CLOSED},
    {"OnOut", OUTPUT_CLOSED},
    {"OnBlockedOpening", OUTPUT_BLOCKED_OPENING},
    {"OnBlockedClosing", OUTPUT_BLOCKED_CLOSING},
    {"OnLockedUse", OUTPUT_REFUSED},
    {"OnUseLocked", OUTPUT_REFUSED},
    {"OnTrigger", OUTPUT_FIRED},
    {"OnTimer", OUTPUT_FIRED},
    {"OnMapSpawn", OUTPUT_FIRED},
    {"OnNewGame", OUTPUT_FIRED},
    {"OnPass", OUTPUT_FIRED},
    {"OnBreak", OUTPUT_FIRED},
    {"OnHurtPlayer", OUTPUT_FIRED},
    {"OnStartTouch", OUTPUT_ENTERED},
    {"OnStartTouchAll", OUTPUT_FIRST_ENTERED},
    {"OnEndTouch", OUTPUT_LEFT},
    {"OnEndTouchAll", OUTPUT_ALL_LEFT},
    [FORMAT_1_OUTPUTS] = {"OnFail", OUTPUT_REFUSED},
    {"OnDamaged", OUTPUT_SHOT},
    {"OnSpawn", OUTPUT_SPAWNED},
    {"OnMultiNewMap", OUTPUT_FIRED},
    {"OnCatapulted", OUTPUT_FIRED},
    {"OnTouching", OUTPUT_OCCUPIED},
    {"OnNotTouching", OUTPUT_EMPTY},
    {"OnTimerLow", OUTPUT_LOW},
    {"OnTimerHigh", OUTPUT_HIGH},
    {"OnUser1", OUTPUT_USER_1},
    {"OnUser2", OUTPUT_USER_2},
    {"OnUser3", OUTPUT_USER_3},
    {"OnUser4", OUTPUT_USER_4},
};

static const struct {
    const char *name;
    input effect;
} inputs[] = {
    {"Use", INPUT_USE},
    {"Trigger", INPUT_USE},
    {"Press", INPUT_PRESS},
    {"Teleport", INPUT_USE},
    {"Break", INPUT_USE},
    {"FireTimer", INPUT_OPEN},
    {"Toggle", INPUT_TOGGLE},
    {"Open", INPUT_OPEN},
    {"PressIn", INPUT_OPEN},
    {"GoUp", INPUT_OPEN},
    {"Close", INPUT_CLOSE},
    {"PressOut", INPUT_CLOSE},
    {"GoDown", INPUT_CLOSE},
    {"Lock", INPUT_LOCK},
    {"Unlock", INPUT_UNLOCK},
    {"Enable", INPUT_ENABLE},
    {"Start", INPUT_ENABLE},
    {"StartForward", INPUT_OPEN},
    {"StartBackward", INPUT_CLOSE},
    {"Resume", INPUT_ENABLE},
    {"Disable", INPUT_DISABLE},
    {"Stop", INPUT_DISABLE},
    {"Reverse", INPUT_REVERSE},
    {"CancelPending", INPUT_CANCEL},
    {"EnableMotion", INPUT_RELEASE},
    {"Kill", INPUT_KILL},
    [FORMAT_1_INPUTS] = {"KillHierarchy", INPUT_KILL},
    {"DisableMotion", INPUT_HOLD},
    {"EnableCollision", INPUT_SOLIDIFY},
    {"DisableCollision", INPUT_UNSOLIDIFY},
    {"TurnOn", INPUT_ENABLE},
    {"TurnOff", INPUT_DISABLE},
    {"ToggleDirection", INPUT_REVERSE},
    {"TestActivator", INPUT_USE},
    {"TouchTest", INPUT_TEST_TOUCH},
    {"OpenAwayFrom", INPUT_OPEN},
    {"ResetTimer", INPUT_RESET},
    {"EnablePath", INPUT_ENABLE},
    {"DisablePath", INPUT_DISABLE},
    {"TogglePath", INPUT_TOGGLE},
    {"EnableAlternatePath", INPUT_OPEN},
    {"DisableAlternatePath", INPUT_CLOSE},
    {"ToggleAlternatePath", INPUT_REVERSE},
    {"FireUser1", INPUT_USER_1},
    {"FireUser2", INPUT_USER_2},
    {"FireUser3", INPUT_USER_3},
    {"FireUser4", INPUT_USER_4},
    {"AddOutput", INPUT_SET_KEY},
    {"SetHealth", INPUT_SET_HEALTH},
    {"SetSpeed", INPUT_SET_SPEED},
    {"SetSpeedReal", INPUT_SET_REAL_SPEED},
    {"SetSpeedDir", INPUT_SET_SIGNED_SPEED},
    {"SetPosition", INPUT_SET_POSITION},
    {"RefireTime", INPUT_SET_WAIT},
};

static uint32_t row_of_input(span name)
{
    uint32_t row = 0;
    while (row < TN_COUNT(inputs) && !span_is(name, inputs[row].name)) {
        row++;
    }
    return row;
}

input input_named(span name)
{
    const uint32_t row = row_of_input(name);
    return row < TN_COUNT(inputs) ? inputs[row].effect : INPUT_COUNT;
}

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

/* An input comes in the first tick at or after its time. Rounding to the nearest would give the
 * same tick to the 0.09 s and 0.1 s by which bhop maps name a player for a moment. */
static uint32_t ticks_until(const entities *all, float seconds)
{
    return (uint32_t)tn_clamp(ceilf(seconds / all->host->dt - TICK_TOLERANCE), 0, 1e9f);
}

static uint32_t special_target(const entities *all, const thing *item, span name)
{
    return span_is(name, "!self") || span_is(name, "!caller") ? number_of(all, item)
           : span_is(name, "!activator")                      ? TO_ACTIVATOR
           : span_is(name, "!player")                         ? TO_FIRST_PLAYER
           : span_is(name, "player")                          ? TO_EVERY_PLAYER
                                                              : NO_THING;
}

/* A name that no entity has may be a class. */
static void wire_to_targets(loader *load, thing *item, connection parts, wire link,
                            bool in_format_1)
{
    entities *all = load->all;
    const name_range named = find_names(&load->names, parts.target);
    const bool is_named = named.first < named.end;
    const uint32_t first = all->wires.count;
    link.to = is_named ? NO_THING : special_target(all, item, parts.target);
    const span key = span_take_word(&parts.parameter);
    if (link.effect == INPUT_SET_KEY &&
        (link.to == NO_THING || link.to < TO_EVERY_PLAYER || actor_key_named(key) == KEY_UNKNOWN)) {
        count_skipped(load, key, "connections that set these keys");
    } else if (link.to != NO_THING) {
        (void)add_wire(load, item, link);
    } else if (!add_wires(load, item, is_named ? &load->names : &load->classes, parts.target,
                          link)) {
        count_skipped(load, parts.target, "connections to these names, which nothing here runs");
    }
    in_format_1 &= is_named || span_is(parts.target, "!self");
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
    uint32_t given = 0;
    while (given < TN_COUNT(outputs) && !tn_same_name(outputs[given].name, field->key)) {
        given++;
    }
    const uint32_t taken = row_of_input(parts.input);
    if (given == TN_COUNT(outputs)) {
        count_skipped(load, span_of(field->key), "connections from these outputs");
    } else if (taken == TN_COUNT(inputs)) {
        count_skipped(load, parts.input, "connections to these inputs");
    } else {
        const wire link = {.cause = cause_for(load, item, outputs[given].cause),
                           .effect = inputs[taken].effect,
                           .delay = ticks_until(load->all, delay),
                           .uses = times > 0 && times < UNLIMITED ? (uint32_t)times : UNLIMITED,
                           .field = index,
                           .seconds = delay};
        wire_to_targets(load, item, parts, link,
                        given < FORMAT_1_OUTPUTS && taken < FORMAT_1_INPUTS);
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
        if (span_begins(span_of(field->key), "On") && strpbrk(field->value, ",\x1b")) {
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
