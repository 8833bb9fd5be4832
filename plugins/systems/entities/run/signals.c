/* Messages between things. All go through one queue, in order, so that no chain of relays can
 * recurse and none depends on the order of the things. */
#include "run.h"

bool post(entities *all, message sent)
{
    if (all->messages.count < all->messages.capacity) {
        all->messages.items[all->messages.count++] = sent;
        return true;
    }
    if (!all->warned_of_flood) {
        all->warned_of_flood = true;
        tn_log(all->host, TN_LOG_WARNING,
               "entities: over %u messages are on their way, and one to %s is dropped; do its "
               "targets lead round in a circle?",
               all->messages.capacity,
               sent.to < all->things.count ? all->things.items[sent.to].label : "an actor");
    }
    return false;
}

void fire(entities *all, thing *item, output cause, tn_id activator)
{
    const bool takes_turns = item->kind == KIND_RELAY && (item->traits & TAKES_TURNS);
    for (uint32_t i = 0; i < item->wire_count; i++) {
        wire *link = &all->wires.items[item->first_wire + i];
        if (link->cause == cause && link->uses_left &&
            (!takes_turns || i == item->now.count % item->wire_count)) {
            link->uses_left -= link->uses_left != UNLIMITED;
            (void)post(all, (message){activator,
                                      {number_of(all, item), link->field},
                                      link->to,
                                      link->effect,
                                      link->delay});
        }
    }
}

void announce_named(entities *all, const char *name, const thing *item, tn_id activator)
{
    tn_event event = tn_event_between(name, item->now.body, activator);
    event.detail = "name";
    event.text = item->label;
    announce(all, event);
}

void set_off(entities *all, thing *item, tn_id activator)
{
    if ((item->now.flags & (IS_OFF | IS_SPENT)) || item->now.timer ||
        ++item->now.count < item->uses_needed) {
        return;
    }
    item->now.timer = ticks_in(all, wait_of(item));
    item->now.flags |= item->traits & ONCE ? IS_SPENT : 0;
    if (item->traits & RESTARTS) {
        cancel_messages_from(all, item);
    }
    announce_named(all, TN_EVENT_TRIGGERED, item, activator);
    const bool oscillates = item->kind == KIND_TIMER && (item->traits & TAKES_TURNS);
    fire(all, item,
         !oscillates           ? OUTPUT_FIRED
         : item->now.count % 2 ? OUTPUT_LOW
                               : OUTPUT_HIGH,
         activator);
    if ((item->traits & SOLID) && (item->traits & ONCE)) {
        remove_bodies(all, item);
    }
}

void cancel_messages_from(entities *all, const thing *item)
{
    for (uint32_t i = 0; i < all->messages.count; i++) {
        if (all->messages.items[i].from.thing == number_of(all, item)) {
            all->messages.items[i].to = NO_THING;
        }
    }
}

static void deliver(entities *all, const message *due)
{
    thing *item = due->to == TO_ACTIVATOR       ? thing_behind(all, due->activator)
                  : due->to < all->things.count ? &all->things.items[due->to]
                                                : NULL;
    if (item) {
        const float amount =
            due->effect >= INPUT_SET_KEY ? numbers_in(parameter_of(all, due->from)).x : 0;
        tell(all, item, (input)due->effect, due->activator, amount);
        return;
    }
    for (uint32_t i = 0; i < all->players.count; i++) {
        player *who = &all->players.items[i];
        if (due->to == TO_ACTIVATOR ? who->id == due->activator
                                    : i == 0 || due->to == TO_EVERY_PLAYER) {
            tell_player(all, who, due);
        }
    }
}

/* A message without delay is delivered in this same pass. The queue's room bounds the pass, which
 * is what ends a circle of relays. */
void deliver_messages(entities *all)
{
    message *queue = all->messages.items;
    for (uint32_t i = 0; i < all->messages.count; i++) {
        const message due = queue[i];
        if (due.delay > 0) {
            queue[i].delay--;
        } else if (due.to != NO_THING) {
            queue[i].to = NO_THING;
            deliver(all, &due);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->messages.count; i++) {
        if (queue[i].to != NO_THING) {
            queue[kept++] = queue[i];
        }
    }
    all->messages.count = kept;
}
