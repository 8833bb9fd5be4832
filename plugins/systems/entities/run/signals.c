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

void send_along(entities *all, const thing *item, wire *link, tn_id activator, float value)
{
    if (link->uses_left) {
        link->uses_left -= link->uses_left != UNLIMITED;
        (void)post(all, (message){activator,
                                  {number_of(all, item), link->field},
                                  link->to,
                                  link->effect,
                                  link->delay,
                                  tn_set_or(link->amount, value)});
    }
}

void fire_value(entities *all, thing *item, output cause, tn_id activator, float value)
{
    const bool takes_turns = item->kind == KIND_RELAY && (item->traits & TAKES_TURNS);
    fire_additions(all, item, cause, activator, value);
    for (uint32_t i = 0; i < item->wire_count; i++) {
        wire *link = &all->wires.items[item->first_wire + i];
        if (link->cause == cause && (!takes_turns || i == item->now.count % item->wire_count)) {
            send_along(all, item, link, activator, value);
        }
    }
}

void fire(entities *all, thing *item, output cause, tn_id activator)
{
    fire_value(all, item, cause, activator, 0);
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

static bool is_for_player(const entities *all, const message *due, uint32_t index)
{
    const tn_id id = all->players.items[index].id;
    connection parts;
    switch (due->to) {
    case TO_ACTIVATOR:
        return id == due->activator;
    case TO_NAMED_PLAYERS:
        return connection_at(all, due->from, &parts) && parts.target.length &&
               compare_to_pattern(word_for(all, id, false), parts.target) == 0;
    default:
        return index == 0 || due->to == TO_EVERY_PLAYER;
    }
}

static void deliver(entities *all, const message *due)
{
    thing *item = due->to == TO_ACTIVATOR       ? thing_behind(all, due->activator)
                  : due->to < all->things.count ? &all->things.items[due->to]
                                                : NULL;
    if (item) {
        tell(all, item, due);
        return;
    }
    for (uint32_t i = 0; i < all->players.count; i++) {
        if (is_for_player(all, due, i)) {
            tell_player(all, &all->players.items[i], due);
        }
    }
}

bool only_moves_activator(const entities *all, const message *sent)
{
    if (sent->delay > 0 || !player_of(all, sent->activator)) {
        return false;
    }
    if (sent->to == TO_ACTIVATOR && sent->effect == INPUT_SET_KEY) {
        span parameter = parameter_of(all, sent->from);
        return key_named(span_take_word(&parameter)) != KEY_HEALTH;
    }
    const thing *item = sent->to < all->things.count ? &all->things.items[sent->to] : NULL;
    return item && sent->effect == INPUT_USE && !item->has_shape &&
           (item->kind == KIND_JUMP_PAD || item->kind == KIND_TELEPORTER) &&
           item->passenger == NO_THING && !item->fetches_player &&
           !(item->traits & (ONCE | GATED | TOGGLES)) && !(item->now.flags & IS_OFF);
}

void deliver_moves(entities *all, uint32_t first)
{
    for (uint32_t i = first; i < all->messages.count; i++) {
        const message due = all->messages.items[i];
        if (only_moves_activator(all, &due)) {
            all->messages.items[i].to = NO_THING;
            deliver(all, &due);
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
