/* Momentum Mod's checkpoints, and the blocks that send a player back who lingers or returns. */
#include "run.h"

void forget_hops(entities *all, tn_id actor)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->hops.count; i++) {
        if (all->hops.items[i].actor != actor) {
            all->hops.items[kept++] = all->hops.items[i];
        }
    }
    all->hops.count = kept;
}

/* False if the actor has had it already. */
static bool take_hop(entities *all, const visit *stay)
{
    for (uint32_t i = 0; i < all->hops.count; i++) {
        if (all->hops.items[i].actor == stay->visitor && all->hops.items[i].thing == stay->thing) {
            return false;
        }
    }
    return have_memory(all, ARRAY_PUSH(all->host, &all->hops, (hop){stay->visitor, stay->thing}));
}

void visit_checkpoint(entities *all, thing *item, player *who, const visit *stay)
{
    if (item->checkpoint == CHECKPOINT_MARK || item->checkpoint == CHECKPOINT_FREE_HOPS) {
        who->checkpoint = item->checkpoint == CHECKPOINT_MARK ? stay->thing : who->checkpoint;
        forget_hops(all, who->id);
        fire(all, item, OUTPUT_HOPS_FREED, who->id);
        return;
    }
    const bool returned =
        item->checkpoint == CHECKPOINT_ONE_HOP && stay->age == 0 && !take_hop(all, stay);
    const uint32_t destination =
        item->destination != NO_THING ? item->destination : who->checkpoint;
    if ((returned || stay->age >= ticks_in(all, item->wait)) && destination != NO_THING) {
        teleport_to(all, item, who->id, &all->things.items[destination]);
    }
}
