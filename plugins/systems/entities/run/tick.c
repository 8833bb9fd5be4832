/* The order of a tick's work. */
#include "run.h"

static thing *restless_thing(const entities *all, uint32_t index)
{
    return &all->things.items[all->restless.items[index]];
}

static void advance(entities *all, thing *item)
{
    item->before = item->now;
    if (item->now.stalled) {
        item->now.stalled--;
    } else if (goes_to_and_fro(item)) {
        advance_door(all, item);
    } else if (is_machine(item)) {
        advance_machine(all, item);
    } else if (item->force) {
        apply_force(all, item);
    } else if (item->filter != NO_THING && (item->manners & STOPS_ONLY_PROPS)) {
        sift_props(all, item);
    } else if (item->now.flags & IS_DOZING) {
        watch_dozing_prop(all, item);
    } else {
        item->now.timer -= item->now.timer > 0;
        if (item->kind == KIND_TIMER) {
            set_off(all, item, TN_ID_NONE);
        }
    }
}

/* The bodies first, since the joints hold them. What the scene refuses is left without. */
static void build_the_unbuilt(entities *all)
{
    for (uint32_t i = 0; i < all->active.count; i++) {
        thing *item = &all->things.items[all->active.items[i]];
        if (item->now.flags & IS_UNBUILT) {
            mark_as_of_level(all, item);
            have_memory(all, make_bodies(all, item, NULL) != TN_NO_MEMORY);
        }
    }
    for (uint32_t i = 0; i < all->active.count; i++) {
        thing *item = &all->things.items[all->active.items[i]];
        if (item->now.flags & IS_UNBUILT) {
            have_memory(all, make_joint(all, item, NULL) != TN_NO_MEMORY);
            item->now.flags &= ~(uint32_t)IS_UNBUILT;
        }
    }
    all->any_unbuilt = false;
}

void plan_moves(entities *all, uint64_t tick)
{
    all->next_event = first_event_of(all, tick);
    enrol_players(all);
    if (all->any_unbuilt) {
        build_the_unbuilt(all);
    }
    for (uint32_t i = 0; i < all->players.count; i++) {
        prepare_player(all, &all->players.items[i]);
    }
    for (uint32_t i = 0; i < all->restless.count; i++) {
        if (!(restless_thing(all, i)->now.flags & IS_KILLED)) {
            advance(all, restless_thing(all, i));
        }
    }
    /* Only now, since a thing may come before its parent. */
    const thing_list *movable = movable_things(all);
    for (uint32_t i = 0; i < movable->count; i++) {
        thing *item = &all->things.items[movable->items[i]];
        if (item->now.bearer && !(item->now.flags & IS_KILLED) &&
            !player_of(all, item->now.bearer)) {
            kill_thing(all, item, TN_ID_NONE);
        } else if (item->now.body) {
            steer_body(all, item);
        }
    }
}

/* The end of a tick for that actor alone, and the start of its next. Messages to others wait. */
void react_to_late_step(entities *all, tn_id actor)
{
    player *who = player_of(all, actor);
    if (who) {
        const uint32_t earlier = all->messages.count;
        follow_visits(all, actor);
        answer_player(all, who);
        deliver_moves(all, earlier);
        settle_pushes(all, who);
        if (all->restrains) {
            settle_restraints(all, who);
        }
        prepare_player(all, who);
    }
}

void react(entities *all, uint64_t tick)
{
    answer_crushing(all, tick);
    answer_broken_joints(all);
    if (all->releases) {
        answer_blows(all, tick);
    }
    for (uint32_t i = 0; i < all->restless.count; i++) {
        if (goes_to_and_fro(restless_thing(all, i)) && !restless_thing(all, i)->now.stalled) {
            finish_door_move(all, restless_thing(all, i));
        }
    }
    follow_visits(all, TN_ID_NONE);
    for (uint32_t i = 0; i < all->players.count; i++) {
        answer_player(all, &all->players.items[i]);
    }
    deliver_messages(all);
    for (uint32_t i = 0; i < all->players.count; i++) {
        settle_pushes(all, &all->players.items[i]);
        if (all->restrains) {
            settle_restraints(all, &all->players.items[i]);
        }
    }
}
