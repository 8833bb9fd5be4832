/* What things say about each other. Quake's targets and Source's connections both become wires. */
#include "../addressing.h"
#include "load.h"

enum {
    MOST_WIRES = 1 << 18
};

bool add_wire(loader *load, thing *from, wire link)
{
    entities *all = load->all;
    if (all->wires.count == MOST_WIRES) {
        warn_about(load, from, "the level has over %d links, and the rest are cut", MOST_WIRES);
        return false;
    }
    link.uses_left = link.uses;
    from->wire_count += have_memory(all, ARRAY_PUSH(all->host, &all->wires, link));
    return all->status == TN_OK;
}

bool add_wires(loader *load, thing *from, const name_list *among, span pattern, wire link)
{
    const uint32_t before = from->wire_count, uses = link.uses;
    const name_range found = find_names(among, without_number(pattern));
    for (uint32_t i = found.first; i < found.end; i++) {
        link.to = among->items[i].number;
        const thing *to = &load->all->things.items[link.to];
        const bool reaches = among == &load->classes || link.cause == OUTPUT_MEMBER ||
                             name_reaches(load->all, from, pattern, to);
        /* A snapshot of format 1 has a count for each wire between two originals, live or not. */
        link.uses = reaches ? uses : 0;
        if (to->kind != KIND_INERT && (reaches || (!from->copy && !to->copy)) &&
            !add_wire(load, from, link)) {
            break;
        }
    }
    return from->wire_count > before;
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
    /* Of Quake III's entities only target_delay waits. */
    const bool is_delay = is_class(item, "target_delay");
    const float usual_delay = is_delay ? key_nonzero(load, item, "wait", 1) : 0;
    const float delay = is_delay || load->game != TN_GAME_QUAKE3
                            ? key_nonzero(load, item, "delay", usual_delay)
                            : 0;
    (void)add_wires(load, item, &load->names, span_of(target),
                    (wire){.cause = cause,
                           .effect = effect,
                           .delay = ticks_in(load->all, delay),
                           .uses = UNLIMITED,
                           .field = NO_FIELD});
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

/* Source's point_teleport fetches whom it names: to itself or, by a flag, to where that began. */
static void find_passenger(loader *load, thing *item)
{
    enum {
        SENDS_HOME = 1
    };
    const char *target = key_text(item, "target");
    if (target[0] == '!') {
        item->fetches_player = span_is(span_of(target), "!player");
        return;
    }
    item->passenger = key_thing(load, item, "target");
    if (item->passenger == NO_THING || load->all->things.items[item->passenger].kind != KIND_PROP) {
        skip_thing(load, item, "as not simulated");
    } else if (key_flag(load, item, SENDS_HOME)) {
        item->destination = item->passenger;
    }
}

/* The ancestor at which a walk up ends: the thing itself, none, or one that is too far up. */
static uint32_t walk_up(const thing *things, uint32_t start)
{
    uint32_t above = things[start].now.parent;
    for (uint32_t depth = 0; depth < MOST_ANCESTORS && above != NO_THING && above != start;
         depth++) {
        above = things[above].now.parent;
    }
    return above;
}

void link_parents(loader *load)
{
    thing *things = load->all->things.items;
    for (uint32_t i = load->first; i < load->end; i++) {
        if (things[i].kind != KIND_PROP && !is_class(&things[i], "worldspawn")) {
            things[i].now.parent = key_thing(load, &things[i], "parentname");
        }
        if (walk_up(things, i) == i) {
            warn_about(load, &things[i],
                       "it is its own ancestor, so its \"parentname\" is ignored");
            things[i].now.parent = NO_THING;
        }
    }
    for (uint32_t i = load->first; i < load->end; i++) {
        if (walk_up(things, i) != NO_THING) {
            warn_about(load, &things[i],
                       "it has over %d ancestors, so its \"parentname\" is ignored",
                       MOST_ANCESTORS);
            things[i].now.parent = NO_THING;
        }
        things[i].at_load.parent = things[i].now.parent;
    }
}

/* A Quake III .map without patches or tool textures looks like Quake II's, whose pushes have a
 * direction and no use for a target. */
static bool is_aimed_pad(const loader *load, const thing *item)
{
    const bool has_direction = key_text(item, "angle") || key_text(item, "angles");
    return item->kind == KIND_JUMP_PAD && !in_source(load) &&
           (load->game == TN_GAME_QUAKE3 || (key_text(item, "target") && !has_direction));
}

void connect_thing(loader *load, thing *item)
{
    item->first_wire = load->all->wires.count;
    link_filter(load, item);
    if (item->kind == KIND_CORNER) {
        link_corner(load, item);
        add_target(load, item, load->game == TN_GAME_QUAKE3 ? "target" : "pathtarget", INPUT_USE);
    } else if (item->kind == KIND_JOINT) {
        link_joint(load, item);
    } else if (item->kind == KIND_FORCE) {
        link_force(load, item);
    } else if (item->kind == KIND_LOGIC) {
        link_logic(load, item);
    } else if (item->arc != ARC_PEAKING) {
        item->destination = key_thing(load, item, "launchtarget");
    } else if (item->checkpoint) {
        item->destination = key_thing(load, item, "target");
    } else if (in_source(load) && item->kind == KIND_TELEPORTER && !item->has_shape) {
        find_passenger(load, item);
    } else if (item->kind == KIND_TELEPORTER || is_aimed_pad(load, item)) {
        find_destination(load, item);
    } else if (!in_source(load) && item->kind != KIND_TRAIN) {
        add_target(load, item, "target", INPUT_USE);
        add_target(load, item, "killtarget", INPUT_KILL);
    }
    if (in_source(load)) {
        add_connections(load, item);
    }
}
