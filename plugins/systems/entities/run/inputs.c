/* What each kind of thing does when it is told something. */
#include "run.h"

#define GATE_SECONDS 0.2f /* for which a gated teleporter works */

static void end_thing(entities *all, thing *item, tn_id activator)
{
    announce_named(all, TN_EVENT_REMOVED, item, activator);
    disturb_neighbours(all, item);
    remove_bodies(all, item);
    forget_additions(all, item);
    item->now.flags = IS_KILLED | (item->now.flags & IS_REATTACHED);
    item->now.phase = PHASE_CLOSED;
}

/* All that is attached to it goes with it. */
void kill_thing(entities *all, thing *item, tn_id activator)
{
    end_thing(all, item, activator);
    const thing_list *movable = movable_things(all);
    for (uint32_t i = 0; (item->name || all->any_reattached) && i < movable->count; i++) {
        thing *other = &all->things.items[movable->items[i]];
        if (!(other->now.flags & IS_KILLED) && descends_from(all, other, number_of(all, item))) {
            end_thing(all, other, activator);
        }
    }
}

/* The scene may refuse the body, as when the game has taken its name; it is then left without. */
static void switch_thing(entities *all, thing *item, bool on)
{
    if (!on) {
        item->now.flags |= IS_OFF;
        disturb_neighbours(all, item);
        remove_bodies(all, item);
    } else if (item->now.flags & IS_OFF) {
        item->now.flags &= ~(uint32_t)IS_OFF;
        item->now.timer =
            item->kind == KIND_TIMER && !item->fires_at_once ? ticks_in(all, wait_of(item)) : 0;
        have_memory(all, make_bodies(all, item, NULL) != TN_NO_MEMORY);
        have_memory(all, make_joint(all, item, NULL) != TN_NO_MEMORY);
    }
}

/* One that has no place in space acts on whoever set it off, or on the prop that it names. */
static void act_from_afar(entities *all, thing *item, tn_id activator)
{
    player *who = player_of(all, activator);
    if (item->passenger != NO_THING) {
        teleport(all, item, all->things.items[item->passenger].now.body);
    } else if (item->kind == KIND_TELEPORTER && item->fetches_player && all->players.count) {
        teleport(all, item, all->players.items[0].id);
    } else if (!who) {
        return;
    } else if (item->kind == KIND_TELEPORTER) {
        teleport(all, item, activator);
    } else if (item->kind == KIND_JUMP_PAD) {
        launch(all, item, activator, true);
    } else if (item->kind == KIND_HAZARD) {
        kill_player(all, who, TN_ID_NONE, "hurt");
    }
}

static void break_thing(entities *all, thing *item, tn_id activator)
{
    fire(all, item, OUTPUT_FIRED, activator);
    kill_thing(all, item, activator);
}

void change_health(entities *all, thing *item, input effect, tn_id activator, float amount)
{
    float *added = &item->now.numbers[0];
    *added = effect == INPUT_SET_HEALTH ? amount - item->health
                                        : *added + (effect == INPUT_ADD ? amount : -amount);
    if (item->health + *added <= 0) {
        break_thing(all, item, activator);
    }
}

static void use(entities *all, thing *item, tn_id activator)
{
    const bool off = item->now.flags & IS_OFF;
    if (item->kind == KIND_JOINT) {
        break_joint(all, item);
    } else if (item->kind == KIND_FILTER) {
        const bool passes = passes_filter(all, number_of(all, item), activator);
        fire(all, item, passes ? OUTPUT_FIRED : OUTPUT_REFUSED, activator);
    } else if (item->kind != KIND_RELAY && (off || (item->traits & TOGGLES))) {
        switch_thing(all, item, off);
    } else if (item->traits & BREAKS) {
        break_thing(all, item, activator);
    } else if (item->kind == KIND_RELAY || item->kind == KIND_TRIGGER) {
        set_off(all, item, activator);
    } else if (item->traits & GATED) {
        item->now.timer = ticks_in(all, GATE_SECONDS) + 1;
    } else if (!item->has_shape) {
        act_from_afar(all, item, activator);
    }
}

static void tell_timer(const entities *all, thing *item, input effect, float amount)
{
    if (effect == INPUT_ADD || effect == INPUT_SUBTRACT) {
        const float left = (float)item->now.timer * all->host->dt;
        item->now.timer = ticks_in(all, effect == INPUT_ADD ? left + amount : left - amount);
        return;
    }
    if (effect == INPUT_SET_WAIT) {
        item->now.goal = tn_max(amount, all->host->dt);
    }
    item->now.timer = effect == INPUT_OPEN ? 0 : ticks_in(all, wait_of(item));
}

static void tell_other(entities *all, thing *item, input effect, tn_id activator, float amount)
{
    const bool switches =
        effect == INPUT_ENABLE || effect == INPUT_DISABLE || effect == INPUT_TOGGLE;
    if (item->kind == KIND_PROP && (effect == INPUT_RELEASE || effect == INPUT_HOLD ||
                                    effect == INPUT_WAKE || effect == INPUT_SLEEP)) {
        tell_prop(all, item, effect, activator);
    } else if (item->kind == KIND_CONVEYOR &&
               (effect == INPUT_USE || effect == INPUT_REVERSE || effect == INPUT_SET_SPEED)) {
        item->now.speed = effect == INPUT_SET_SPEED ? amount * item->speed_unit : -item->now.speed;
        run_belt(all, item);
    } else if (item->kind == KIND_TIMER &&
               (effect == INPUT_OPEN || effect == INPUT_RESET || effect == INPUT_SET_WAIT ||
                effect == INPUT_ADD || effect == INPUT_SUBTRACT)) {
        tell_timer(all, item, effect, amount);
    } else if ((item->traits & BREAKS) &&
               (effect == INPUT_SET_HEALTH || effect == INPUT_ADD || effect == INPUT_SUBTRACT)) {
        change_health(all, item, effect, activator, amount);
    } else if (item->kind == KIND_HAZARD && effect == INPUT_SET_DAMAGE) {
        item->now.numbers[0] = amount * item->wait - item->damage;
    } else if (effect == INPUT_TEST_TOUCH && item->now.body) {
        fire(all, item, is_visited(all, item->now.body) ? OUTPUT_OCCUPIED : OUTPUT_EMPTY,
             item->now.body);
    } else if (effect == INPUT_USE) {
        use(all, item, activator);
    } else if (item->kind == KIND_WALL &&
               (effect == INPUT_SOLIDIFY || effect == INPUT_UNSOLIDIFY)) {
        switch_thing(all, item, effect == INPUT_SOLIDIFY);
    } else if (switches && item->kind != KIND_PROP && !(item->traits & STAYS_SOLID)) {
        switch_thing(all, item,
                     effect == INPUT_TOGGLE ? item->now.flags & IS_OFF : effect == INPUT_ENABLE);
    }
}

void tell(entities *all, thing *item, const message *sent)
{
    const bool shatters = sent->effect == INPUT_BREAK && (item->manners & SHATTERS);
    const input effect = sent->effect == INPUT_BREAK ? INPUT_USE : (input)sent->effect;
    const tn_id activator = sent->activator;
    const float amount = sent->amount;
    if (item->kind == KIND_INERT || ((item->now.flags & IS_KILLED) && effect != INPUT_PUSH_ON)) {
        return;
    }
    if (effect == INPUT_KILL) {
        kill_thing(all, item, activator);
    } else if (shatters) {
        break_thing(all, item, activator);
    } else if (effect == INPUT_ATTACH || effect == INPUT_DETACH) {
        change_parent(all, item, sent);
    } else if (effect == INPUT_PUSH_ON) {
        push_on(all, item, sent);
    } else if (effect == INPUT_SET_KEY) {
        set_key_of_thing(all, item, sent);
    } else if (effect == INPUT_CANCEL) {
        cancel_messages_from(all, item);
        item->now.timer = item->kind == KIND_RELAY ? 0 : item->now.timer;
    } else if (effect >= INPUT_USER_1 && effect <= INPUT_USER_4) {
        fire(all, item, (output)(OUTPUT_USER_1 + (effect - INPUT_USER_1)), activator);
    } else if (goes_to_and_fro(item)) {
        tell_door(all, item, effect, activator, amount);
    } else if (is_machine(item)) {
        tell_machine(all, item, effect, amount);
    } else if (item->kind == KIND_CORNER) {
        tell_corner(item, effect);
    } else if (item->kind == KIND_LOGIC) {
        tell_logic(all, item, sent);
    } else if (item->force) {
        tell_force(all, item, effect, amount);
    } else {
        tell_other(all, item, effect, activator, amount);
    }
}

void use_thing(entities *all, thing *item, tn_id activator)
{
    const message sent = message_to(all, item, INPUT_USE, activator);
    tell(all, item, &sent);
}
