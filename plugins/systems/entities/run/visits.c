/* Who is in which of the level's sensors, kept from the scene's events, and what that does to them.
 * Somebody who crosses a sensor within one tick is a visitor for that tick. */
#include "run.h"

static bool takes(const entities *all, const thing *item, tn_id id)
{
    const tn_object visitor = tn_body_read(all->bodies, id);
    /* The game may have made a sensor of any other body. */
    const uint32_t traits = is_volume(item)         ? item->traits
                            : goes_to_and_fro(item) ? TAKES_ACTORS
                                                    : 0;
    const uint32_t needed = visitor.kind == TN_BODY_ACTOR     ? TAKES_ACTORS
                            : visitor.kind == TN_BODY_DYNAMIC ? TAKES_PROPS
                                                              : 0;
    return traits & needed;
}

bool is_visited(const entities *all, tn_id sensor)
{
    for (uint32_t i = 0; i < all->visits.count; i++) {
        const visit *stay = &all->visits.items[i];
        if (stay->sensor == sensor && stay->flags == VISIT_ADMITTED) {
            return true;
        }
    }
    return false;
}

/* In Source a trigger that works once is removed when it has, and says no more. */
static bool is_gone(const thing *item)
{
    return (item->now.flags & IS_KILLED) || ((item->traits & ONCE) && (item->now.flags & IS_SPENT));
}

static bool has_listeners(const entities *all, const thing *item)
{
    return item->wire_count || all->additions.count;
}

/* One whom the filter turns away is a visitor all the same, since the level may rename it. */
static void begin_visit(entities *all, tn_id sensor, tn_id visitor)
{
    thing *item = thing_behind(all, sensor);
    if (!item || !takes(all, item, visitor)) {
        return;
    }
    const player *who = player_of(all, visitor);
    const bool admitted = !(tn_actor_read(all->actors, visitor).mover.flags & TN_MOVER_GHOST) &&
                          !(who && who->dead) && !is_gone(item) &&
                          passes_filter(all, item->filter, visitor);
    if (admitted) {
        fire(all, item, OUTPUT_ENTERED, visitor);
        if (has_listeners(all, item) && !is_visited(all, sensor)) {
            fire(all, item, OUTPUT_FIRST_ENTERED, visitor);
        }
    }
    const visit stay = {visitor, sensor, number_of(all, item), admitted ? VISIT_ADMITTED : 0, 0};
    have_memory(all, ARRAY_PUSH(all->host, &all->visits, stay));
}

static void end_visit(entities *all, visit *stay)
{
    thing *item = &all->things.items[stay->thing];
    stay->flags |= VISIT_OVER;
    if ((stay->flags & VISIT_ADMITTED) && !is_gone(item)) {
        fire(all, item, OUTPUT_LEFT, stay->visitor);
        if (has_listeners(all, item) && !is_visited(all, stay->sensor)) {
            fire(all, item, OUTPUT_ALL_LEFT, stay->visitor);
        }
    }
}

static void read_events(entities *all)
{
    tn_event event;
    for (; event_at(all, all->next_event, &event); all->next_event++) {
        if (tn_event_is(&event, TN_EVENT_ENTERED)) {
            begin_visit(all, event.a, event.b);
        } else if (tn_event_is(&event, TN_EVENT_LEFT)) {
            for (uint32_t i = 0; i < all->visits.count; i++) {
                visit *stay = &all->visits.items[i];
                if (stay->sensor == event.a && stay->visitor == event.b &&
                    !(stay->flags & VISIT_OVER)) {
                    end_visit(all, stay);
                }
            }
        }
    }
}

/* No event tells of a removal, nor reaches us from between two ticks. */
static bool ended_unseen(const entities *all, const visit *stay)
{
    const tn_object sensor = tn_body_read(all->bodies, stay->sensor);
    const tn_object visitor = tn_body_read(all->bodies, stay->visitor);
    return !sensor.id || !visitor.id ||
           !tn_bounds_overlap(tn_bounds_grow(sensor.bounds, all->host->inch), visitor.bounds);
}

static bool is_due(const entities *all, const thing *item, const visit *stay)
{
    const uint32_t period = ticks_in(all, item->wait);
    return period == 0 || stay->age % period == 0;
}

static void do_harm(entities *all, thing *item, player *who, const visit *stay)
{
    float damage = item->damage + item->now.numbers[0];
    const uint32_t period = ticks_in(all, item->wait);
    for (uint32_t past = period;
         period && past <= stay->age && damage > 0 && damage < item->most_damage; past += period) {
        damage = tn_min(2 * damage, item->most_damage);
    }
    fire(all, item, OUTPUT_FIRED, who->id);
    hurt(all, who, damage, stay->sensor, "hurt");
}

static void watch_key(entities *all, thing *item, const player *who)
{
    const bool is_down = keys_down(all, who->id) & item->watched_key;
    if (is_down != ((who->keys & item->watched_key) != 0)) {
        fire(all, item, is_down ? OUTPUT_KEY_PRESSED : OUTPUT_KEY_RELEASED, who->id);
    }
    if (is_down) {
        fire(all, item, OUTPUT_KEY_HELD, who->id);
    }
}

static bool is_its_moment(const entities *all, const thing *item, const visit *stay)
{
    const bool is_over = stay->flags & VISIT_OVER, admitted = stay->flags & VISIT_ADMITTED;
    if (!is_volume(item) || (item->moments & WHILE_INSIDE)) {
        return (stay->age == 0 || !is_over) && passes_filter(all, item->filter, stay->visitor);
    }
    return admitted && (((item->moments & ON_ENTERING) && stay->age == 0) ||
                        ((item->moments & ON_LEAVING) && is_over));
}

bool faces_trigger(const entities *all, const thing *item, tn_id visitor)
{
    const tn_command view = tn_actor_command(all->actors, visitor);
    return !(item->traits & FACING) ||
           tn_dot(tn_view_forward(view.yaw, view.pitch), item->travel) >= 0;
}

void act_on(entities *all, const visit *stay)
{
    thing *item = &all->things.items[stay->thing];
    const tn_actor_state state = tn_actor_read(all->actors, stay->visitor);
    player *who = player_of(all, stay->visitor);
    /* One who has just been sent elsewhere is no longer here. */
    if ((state.flags & TN_ACTOR_PLACED) || (state.mover.flags & TN_MOVER_GHOST) ||
        (item->now.flags & (IS_SPENT | IS_KILLED)) || !is_its_moment(all, item, stay)) {
        return;
    }
    if (item->checkpoint || item->watched_key || item->restraints) {
        if (who && item->checkpoint) {
            visit_checkpoint(all, item, who, stay);
        } else if (who && item->watched_key) {
            watch_key(all, item, who);
        } else if (who) {
            restrain(who, item->restraints);
        }
        return;
    }
    switch (item->kind) {
    case KIND_TRIGGER:
        if (faces_trigger(all, item, stay->visitor)) {
            set_off(all, item, stay->visitor);
        }
        break;
    case KIND_TELEPORTER:
        if (!(item->traits & GATED) || item->now.timer) {
            teleport(all, item, stay->visitor);
        }
        break;
    case KIND_JUMP_PAD:
        if (!(item->moments & WHILE_INSIDE) || is_due(all, item, stay)) {
            launch(all, item, stay->visitor, stay->age == 0 || (stay->flags & VISIT_OVER));
        }
        break;
    case KIND_CURRENT:
        catch_in_current(all, item, stay->visitor);
        break;
    case KIND_GRAVITY:
        if (who) {
            scale_gravity(all, who->id, item->factor);
        }
        break;
    case KIND_HAZARD:
        if (who && is_due(all, item, stay)) {
            do_harm(all, item, who, stay);
        }
        break;
    default:
        approach_door(all, item, stay->visitor);
    }
}

static bool is_of(const visit *stay, tn_id visitor)
{
    return visitor == TN_ID_NONE || stay->visitor == visitor;
}

static void act_on_all(entities *all, tn_id visitor, bool teleporters)
{
    for (uint32_t i = 0; i < all->visits.count; i++) {
        const visit *stay = &all->visits.items[i];
        if (is_of(stay, visitor) &&
            (all->things.items[stay->thing].kind == KIND_TELEPORTER) == teleporters) {
            act_on(all, stay);
        }
    }
}

void follow_visits(entities *all, tn_id visitor)
{
    read_events(all);
    for (uint32_t i = 0; i < all->visits.count; i++) {
        visit *stay = &all->visits.items[i];
        if (is_of(stay, visitor) && !(stay->flags & VISIT_OVER) && ended_unseen(all, stay)) {
            end_visit(all, stay);
        }
    }
    /* Teleporters first: one that lies over a pit must save even a fast faller from it. */
    act_on_all(all, visitor, true);
    act_on_all(all, visitor, false);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->visits.count; i++) {
        visit stay = all->visits.items[i];
        stay.age += is_of(&stay, visitor);
        all->visits.items[kept] = stay;
        kept += !is_of(&stay, visitor) || !(stay.flags & VISIT_OVER);
    }
    all->visits.count = kept;
}
