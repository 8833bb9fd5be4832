/* Source's point_template. Every copy of its members is a thing from the start, and waits as a
 * killed one, so that nothing grows in a tick or in a snapshot. */
#include "run.h"

enum {
    MOST_COPIES = 256 /* that the setting allows */
};

void withhold(entities *all, thing *item)
{
    remove_bodies(all, item);
    item->now.flags = IS_KILLED;
    item->now.phase = PHASE_CLOSED;
}

/* As the level has it. It gets its body in the next tick, with any joints that hold it. */
static void spawn_thing(entities *all, thing *item)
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

/* NULL where that wire leads to none. */
static thing *member_at(const entities *all, const thing *maker, uint32_t index)
{
    const wire *link = &all->wires.items[maker->first_wire + index];
    return link->cause == OUTPUT_MEMBER ? &all->things.items[link->to] : NULL;
}

/* The first of which nothing is left. When there is none, they make way by turns. */
static uint32_t choose_copy(const entities *all, thing *maker)
{
    const uint32_t copies = (uint32_t)all->settings->template_copies;
    bool is_there[MOST_COPIES] = {false};
    for (uint32_t i = 0; i < maker->wire_count; i++) {
        const thing *member = member_at(all, maker, i);
        if (member && !(member->now.flags & IS_KILLED)) {
            is_there[member->copy] = true;
        }
    }
    for (uint32_t copy = 0; copy < copies; copy++) {
        if (!is_there[copy]) {
            return copy;
        }
    }
    const uint32_t replaced = maker->now.count < copies ? maker->now.count : 0;
    maker->now.count = replaced + 1;
    return replaced;
}

/* What the members of a copy had yet to tell each other is not for those that take their place. */
static void cancel_inner_messages(entities *all, const thing *maker, uint32_t copy)
{
    for (uint32_t i = 0; i < all->messages.count; i++) {
        message *sent = &all->messages.items[i];
        if (sent->to >= all->things.count || sent->from.thing >= all->things.count) {
            continue;
        }
        const thing *from = &all->things.items[sent->from.thing],
                    *to = &all->things.items[sent->to];
        if (from->maker == number_of(all, maker) && to->maker == from->maker &&
            from->copy == copy && to->copy == copy) {
            sent->to = NO_THING;
        }
    }
}

/* How far it has been carried from where the level has it. */
static tn_pose displacement_of(const entities *all, const thing *maker)
{
    const tn_pose now = pose_of(all, maker);
    return tn_pose_multiply((tn_pose){on_map(all, now.position), now.rotation},
                            pose_within(maker->rest, tn_pose_at(tn_vec(0, 0, 0))));
}

void spawn_members(entities *all, thing *maker)
{
    const uint32_t copy = choose_copy(all, maker);
    const bool has_moved = is_attached(maker) || maker->now.flags & IS_REATTACHED;
    const tn_pose displacement = displacement_of(all, maker);
    cancel_inner_messages(all, maker, copy);
    for (uint32_t i = 0; i < maker->wire_count; i++) {
        thing *member = member_at(all, maker, i);
        if (member && member->copy == copy) {
            spawn_thing(all, member);
            if (has_moved && !is_attached(member)) {
                member->now.shift = displacement;
            }
        }
    }
}
