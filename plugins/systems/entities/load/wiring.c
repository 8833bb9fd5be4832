/* What things say about each other. Quake's targets and Source's connections both become wires. */
#include <tenon/nearest.h>

#include "common/io/number.h"
#include "load.h"

enum {
    MOST_WIRES = 1 << 18,
    MOST_ANCESTORS = 64,
    CONNECTION_PARTS = 5, /* target, input, parameter, delay, times */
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
};

static const struct {
    const char *name;
    input effect;
} inputs[] = {
    {"Use", INPUT_USE},
    {"Trigger", INPUT_USE},
    {"Press", INPUT_USE},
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
};

input input_named(span name)
{
    for (uint32_t i = 0; i < TN_COUNT(inputs); i++) {
        if (span_is(name, inputs[i].name)) {
            return inputs[i].effect;
        }
    }
    return INPUT_COUNT;
}

/* Returns false once there is no room for more. */
static bool add_wire(loader *load, thing *from, wire link)
{
    entities *all = load->all;
    if (all->wires.count == MOST_WIRES) {
        warn_about(load, from, "the level has over %d links, and the rest are cut", MOST_WIRES);
        return false;
    }
    from->wire_count += have_memory(all, ARRAY_PUSH(all->host, &all->wires, link));
    return all->status == TN_OK;
}

/* Returns whether anything that runs has that name. */
static bool add_wires(loader *load, thing *from, span target, wire link)
{
    const uint32_t before = from->wire_count;
    if (span_is(target, "!self")) {
        link.to = number_of(load->all, from);
        return add_wire(load, from, link);
    }
    const name_range found = find_names(load, target);
    for (uint32_t i = found.first; i < found.end; i++) {
        link.to = load->names.items[i].number;
        if (load->all->things.items[link.to].kind != KIND_INERT && !add_wire(load, from, link)) {
            break;
        }
    }
    return from->wire_count > before;
}

/* Newer compilers part the fields with an escape character, so that a parameter may hold commas. */
static bool split_connection(const char *text, span parts[CONNECTION_PARTS])
{
    const char *separator = strchr(text, '\x1b') ? "\x1b" : ",";
    for (uint32_t i = 0; i < CONNECTION_PARTS; i++) {
        parts[i] = (span){text, (uint32_t)strcspn(text, separator)};
        text += parts[i].length;
        if (!*text && i + 1 < CONNECTION_PARTS) {
            return false;
        }
        text += *text != 0;
    }
    return true;
}

static void add_connection(loader *load, thing *item, const tn_field *field)
{
    span parts[CONNECTION_PARTS];
    float delay = 0;
    int64_t times = 0;
    if (!split_connection(field->value, parts) || !number_parse_float(parts[3], &delay) ||
        !number_parse_integer(parts[4], &times)) {
        warn_about(load, item,
                   "%.64s should be \"target,input,parameter,delay,times\", not \"%.128s\"",
                   field->key, field->value);
        return;
    }
    uint32_t known = 0;
    while (known < TN_COUNT(outputs) && !tn_same_name(outputs[known].name, field->key)) {
        known++;
    }
    const input effect = input_named(parts[1]);
    if (known == TN_COUNT(outputs)) {
        count_skipped(load, span_of(field->key), "connections from these outputs");
    } else if (effect == INPUT_COUNT) {
        count_skipped(load, parts[1], "connections to these inputs");
    } else if (!add_wires(load, item, parts[0],
                          (wire){.cause = outputs[known].cause,
                                 .effect = effect,
                                 .delay = ticks_in(load->all, delay),
                                 .uses_left = times > 0 && times < UNLIMITED ? (uint32_t)times
                                                                             : UNLIMITED})) {
        count_skipped(load, parts[0], "connections to these names, which nothing here runs");
    }
}

static void add_target(loader *load, thing *item, const char *key, input effect)
{
    const char *target = key_text(item, key);
    if (!target) {
        return;
    }
    /* Quake III's doors and all buttons fire on arriving, and other doors on setting off. */
    const bool on_arrival = item->kind == KIND_BUTTON || load->game == TN_GAME_QUAKE3;
    const output cause = !goes_to_and_fro(item) ? OUTPUT_FIRED
                         : on_arrival           ? OUTPUT_OPENED
                                                : OUTPUT_OPENING;
    const float usual_delay =
        span_is(span_of(item->class_name), "target_delay") ? key_nonzero(load, item, "wait", 1) : 0;
    const uint32_t delay = ticks_in(load->all, key_nonzero(load, item, "delay", usual_delay));
    (void)add_wires(load, item, span_of(target), (wire){cause, effect, 0, delay, UNLIMITED});
}

/* One that leads nowhere is left as a plain sensor. */
static void find_destination(loader *load, thing *item)
{
    if (item->destination == NO_THING) {
        item->destination = key_thing(load, item, "target");
    }
    item->landmark = key_thing(load, item, "landmark");
    const char *target = key_text(item, "target");
    if (item->destination == NO_THING && (target || item->has_shape)) {
        warn_about(load, item, "its target \"%.64s\" names nothing, so it sends nobody anywhere",
                   target ? target : "");
        item->kind = KIND_TRIGGER;
        item->now.flags |= IS_SPENT;
    }
}

/* Of Source's filters only the one by name means anything without teams and classes. */
static void find_filter(loader *load, thing *item)
{
    const uint32_t found = key_thing(load, item, "filtername");
    const thing *filter = found == NO_THING ? NULL : &load->all->things.items[found];
    const char *negated = filter ? key_text(filter, "negated") : NULL;
    if (filter && span_is(span_of(filter->class_name), "filter_activator_name") &&
        !(negated && negated[0] == '1')) {
        item->admits = key_text(filter, "filtername");
    }
}

/* The ancestor at which a walk up ends: the thing itself, none, or one that is too far up. */
static uint32_t walk_up(const thing *things, uint32_t start)
{
    uint32_t above = things[start].parent;
    for (uint32_t depth = 0; depth < MOST_ANCESTORS && above != NO_THING && above != start;
         depth++) {
        above = things[above].parent;
    }
    return above;
}

void link_parents(loader *load)
{
    thing *things = load->all->things.items;
    for (uint32_t i = load->first; i < load->end; i++) {
        if (things[i].kind != KIND_INERT && things[i].kind != KIND_PROP) {
            things[i].parent = key_thing(load, &things[i], "parentname");
        }
        if (walk_up(things, i) == i) {
            warn_about(load, &things[i],
                       "it is its own ancestor, so its \"parentname\" is ignored");
            things[i].parent = NO_THING;
        }
    }
    for (uint32_t i = load->first; i < load->end; i++) {
        if (walk_up(things, i) != NO_THING) {
            warn_about(load, &things[i],
                       "it has over %d ancestors, so its \"parentname\" is ignored",
                       MOST_ANCESTORS);
            things[i].parent = NO_THING;
        }
    }
}

/* A Quake III .map without patches or tool textures looks like Quake II's, whose pushes have a
 * direction and no use for a target. */
static bool is_aimed_pad(const loader *load, const thing *item)
{
    const bool has_direction = key_text(item, "angle") || key_text(item, "angles");
    return item->kind == KIND_JUMP_PAD && load->game != TN_GAME_SOURCE &&
           (load->game == TN_GAME_QUAKE3 || (key_text(item, "target") && !has_direction));
}

void connect_thing(loader *load, thing *item)
{
    item->first_wire = load->all->wires.count;
    find_filter(load, item);
    if (item->kind == KIND_TRAIN) {
        put_on_path(load, item);
    } else if (item->kind == KIND_CORNER) {
        const uint32_t next = key_thing(load, item, "target");
        const bool leads_on = next != NO_THING && load->all->things.items[next].kind == KIND_CORNER;
        item->destination = leads_on ? next : NO_THING;
        add_target(load, item, "pathtarget", INPUT_USE);
    } else if (item->kind == KIND_TELEPORTER || is_aimed_pad(load, item)) {
        find_destination(load, item);
    } else if (load->game != TN_GAME_SOURCE) {
        add_target(load, item, "target", INPUT_USE);
        add_target(load, item, "killtarget", INPUT_KILL);
    }
    for (uint32_t i = 0; load->game == TN_GAME_SOURCE && i < item->record->field_count; i++) {
        const tn_field *field = &item->record->fields[i];
        if (span_begins(span_of(field->key), "On") && strpbrk(field->value, ",\x1b")) {
            add_connection(load, item, field);
        }
    }
}
