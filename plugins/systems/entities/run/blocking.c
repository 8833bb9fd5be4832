/* What a moving thing does about an actor that has nowhere to go. It turns back if it is that kind
 * of door. Otherwise it takes back its last move and tries again shortly, doing its damage each
 * time, so that a harmless one waits and a crusher grinds. */
#include "run.h"

static void stall_team(entities *all, thing *item)
{
    thing *member = item;
    do {
        member->now.progress = member->before.progress;
        member->now.position = member->before.position;
        member->now.corner = member->before.corner;
        member->now.count = member->before.count;
        member->now.stalled = ticks_in(all, item->retry) + 1;
        member = &all->things.items[member->teammate];
    } while (member != item);
}

void answer_crushing(entities *all, uint64_t tick)
{
    tn_event event;
    for (uint32_t at = first_event_of(all, tick); event_at(all, at, &event); at++) {
        thing *item = tn_event_is(&event, TN_EVENT_CRUSHED) ? thing_behind(all, event.b) : NULL;
        player *who = item ? player_of(all, event.a) : NULL;
        if (!who || who->dead) {
            continue;
        }
        item = driver_of(all, item);
        hurt(all, who, item->damage, event.b, "crushed");
        if (!moves_itself(item)) {
            continue;
        }
        if (goes_to_and_fro(item) && !(item->traits & CRUSHES)) {
            block_door(all, item, who->id);
        } else if (!who->dead && !(tn_actor_read(all->actors, who->id).flags & TN_ACTOR_PLACED)) {
            stall_team(all, item);
        }
    }
}
