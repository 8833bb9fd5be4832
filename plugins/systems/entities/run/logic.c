/* Source's bodiless entities that act on others: proxies, speed modifiers and their kin. */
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
        spawn_members(all, item);
        fire(all, item, OUTPUT_FIRED, sent->activator);
    } else if (item->logic == LOGIC_EXPLOSION && effect == INPUT_USE) {
        explode(all, item, sent->activator);
    } else if (item->logic == LOGIC_SPEED_MODIFIER && effect == INPUT_SCALE) {
        modify_speed(all, item, sent);
    } else if (effect == INPUT_SOLIDIFY || effect == INPUT_UNSOLIDIFY) {
        let_pair_collide(all, item, effect == INPUT_SOLIDIFY);
    }
}
