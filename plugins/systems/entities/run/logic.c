/* Source's bodiless entities that act on others: proxies, templates and speed modifiers. */
#include "run.h"

static void relay(entities *all, const thing *proxy, const message *sent)
{
    connection parts;
    (void)connection_at(all, sent->from, &parts);
    for (uint32_t i = 0; i < proxy->wire_count; i++) {
        wire *link = &all->wires.items[proxy->first_wire + i];
        if (link->cause == OUTPUT_RELAYED &&
            span_is(parts.input, proxy->record->fields[link->field].key)) {
            send_along(all, proxy, link, sent->activator, sent->amount);
        }
    }
}

/* As the level has it. It gets its body in the next tick, with any joints that hold it. */
void spawn_thing(entities *all, thing *item)
{
    remove_bodies(all, item);
    forget_additions(all, item);
    item->now = item->at_load;
    item->now.flags |= IS_UNBUILT;
    all->any_unbuilt = true;
    for (uint32_t i = 0; i < item->wire_count; i++) {
        wire *link = &all->wires.items[item->first_wire + i];
        link->uses_left = link->uses;
    }
    fire(all, item, OUTPUT_SPAWNED, TN_ID_NONE);
}

void let_pair_collide(entities *all, const thing *pair, bool collides)
{
    if (pair->passenger != NO_THING && pair->partner != NO_THING) {
        have_memory(all,
                    all->bodies->ignore(all->bodies, all->things.items[pair->passenger].now.body,
                                        all->things.items[pair->partner].now.body, !collides,
                                        NULL) != TN_NO_MEMORY);
    }
}

static void modify_speed(entities *all, const thing *item, const message *sent)
{
    player *who = player_of(all, sent->activator);
    if (who) {
        who->restraints &= ~item->restraints;
        who->restraints |= sent->amount != 1 ? item->restraints : 0;
        set_time_scale(all, who, sent->amount);
    }
}

void tell_logic(entities *all, thing *item, const message *sent)
{
    const uint32_t effect = sent->effect;
    if (item->logic <= LOGIC_CASE) {
        tell_value(all, item, sent);
    } else if (item->logic == LOGIC_PROXY && effect == INPUT_RELAY) {
        relay(all, item, sent);
    } else if (item->logic == LOGIC_TEMPLATE && effect == INPUT_USE) {
        fire(all, item, OUTPUT_MEMBER, sent->activator);
        fire(all, item, OUTPUT_FIRED, sent->activator);
    } else if (item->logic == LOGIC_SPEED_MODIFIER && effect == INPUT_SCALE) {
        modify_speed(all, item, sent);
    } else if (effect == INPUT_SOLIDIFY || effect == INPUT_UNSOLIDIFY) {
        let_pair_collide(all, item, effect == INPUT_SOLIDIFY);
    }
}
