/* SetParent and ClearParent. A thing stays where it is, and from then on goes with its parent. */
#include "run.h"

bool descends_from(const entities *all, const thing *item, uint32_t ancestor)
{
    for (uint32_t depth = 0; item->now.parent != NO_THING && depth < MOST_ANCESTORS; depth++) {
        if (item->now.parent == ancestor) {
            return true;
        }
        item = &all->things.items[item->now.parent];
    }
    return false;
}

/* A thing or an actor, or neither. */
typedef struct carrier {
    uint32_t thing;
    tn_id actor;
} carrier;

/* The first that has the name, unless a later one is of the sender's own copy of a template. */
static uint32_t thing_called(const entities *all, span name, const thing *sender)
{
    uint32_t found = NO_THING;
    for (uint32_t i = 0; i < all->things.count; i++) {
        const thing *item = &all->things.items[i];
        if ((item->now.flags & IS_KILLED) || !name_matches(item->name, name)) {
            continue;
        }
        if (item->maker == sender->maker && item->copy == sender->copy) {
            return i;
        }
        found = found == NO_THING ? i : found;
    }
    return found;
}

static carrier find_carrier(const entities *all, const thing *item, const message *sent, span name)
{
    const uint32_t special = special_target(all, item, name);
    if (special == TO_ACTIVATOR) {
        const thing *activator = thing_behind(all, sent->activator);
        return (carrier){activator ? number_of(all, activator) : NO_THING,
                         player_of(all, sent->activator) ? sent->activator : TN_ID_NONE};
    }
    const uint32_t named = special == NO_THING
                               ? thing_called(all, name, &all->things.items[sent->from.thing])
                               : NO_THING;
    for (uint32_t i = 0; named == NO_THING && i < all->players.count; i++) {
        const tn_id id = all->players.items[i].id;
        if (special == TO_FIRST_PLAYER || compare_to_pattern(word_for(all, id, false), name) == 0) {
            return (carrier){NO_THING, id};
        }
    }
    return (carrier){named, TN_ID_NONE};
}

/* It and what hangs on it collide again with the prop or the actor that led them. */
static void part_from_leader(entities *all, thing *item)
{
    const thing *driver = driver_of(all, item);
    const tn_id leader = leader_of(item, driver);
    for (uint32_t i = 0; leader && i < all->active.count; i++) {
        const thing *other = &all->things.items[all->active.items[i]];
        if ((other == item || descends_from(all, other, number_of(all, item))) &&
            !(driver->now.bearer && (other->traits & PASSES_ACTORS))) {
            note_status(
                all, all->bodies->ignore(all->bodies, other->now.body, leader, false, &all->error));
        }
    }
}

/* A prop that is let go is free or fixed as it was before, and keeps its speed. */
static void suit_body(entities *all, thing *item)
{
    tn_body body = tn_body_definition(all->bodies, item->now.body);
    if (!item->now.body || is_volume(item)) {
        return;
    }
    if (body.kind != TN_BODY_KINEMATIC) {
        item->now.flags &= ~(uint32_t)WAS_FIXED;
        item->now.flags |= body.kind == TN_BODY_FIXED ? WAS_FIXED : 0;
    }
    body.kind = !is_loose(item)               ? TN_BODY_KINEMATIC
                : item->now.flags & WAS_FIXED ? TN_BODY_FIXED
                                              : TN_BODY_DYNAMIC;
    if (body.kind != TN_BODY_DYNAMIC) {
        body.velocity = body.spin = tn_vec(0, 0, 0);
    }
    item->now.flags &= ~(uint32_t)IS_MOVING;
    redefine_body(all, item, &body);
}

/* No name detaches it. One that nothing has changes nothing, and nor does one of its own tree. */
void change_parent(entities *all, thing *item, const message *sent)
{
    const span name = sent->effect == INPUT_ATTACH ? parameter_of(all, sent->from) : span_of("");
    const uint32_t own = number_of(all, item);
    const carrier to =
        name.length ? find_carrier(all, item, sent, name) : (carrier){NO_THING, TN_ID_NONE};
    const bool is_sound =
        to.thing != NO_THING
            ? to.thing != own && !descends_from(all, &all->things.items[to.thing], own)
            : to.actor || (!name.length && is_attached(item));
    if (!is_sound) {
        return;
    }
    /* Behind a prop or an actor, its body is a tick late and its pose is not. */
    const tn_pose pose = is_loose(item) && item->now.body
                             ? tn_body_read(all->bodies, item->now.body).pose
                             : pose_of(all, item);
    part_from_leader(all, item);
    item->now.flags |= IS_REATTACHED;
    item->now.parent = to.thing;
    item->now.bearer = to.actor;
    shift_to(all, item, pose);
    all->bodies->place(all->bodies, item->now.body, pose);
    suit_body(all, item);
    all->any_reattached = true;
}
