/* What the level imposes on an actor's mover: slides, limits on its keys, and slow motion. */
#include "run.h"

#define SLIDE_RESTRAINTS                                                                           \
    (TN_MOVER_SLIDES | TN_MOVER_SLIDE_JUMP | TN_MOVER_CLINGS | TN_MOVER_WEIGHTLESS)
#define MOST_TIME_SCALE 100.0f

/* Of several slides, the one that was entered last counts. */
void restrain(player *who, uint32_t restraints)
{
    who->next_restraints &= restraints & TN_MOVER_SLIDES ? ~SLIDE_RESTRAINTS : ~0u;
    who->next_restraints |= restraints;
}

void settle_restraints(const entities *all, player *who)
{
    const uint32_t wanted = who->restraints | who->next_restraints;
    tn_actor_state state = tn_actor_read(all->actors, who->id);
    who->next_restraints = 0;
    if ((state.mover.flags & TN_MOVER_RESTRAINTS) != wanted) {
        state.mover.flags = (state.mover.flags & ~TN_MOVER_RESTRAINTS) | wanted;
        all->actors->set_state(all->actors, who->id, &state);
    }
}

/* A mover without that setting keeps its pace. The number is written whole, since "%f" would
 * follow the locale. */
void set_time_scale(entities *all, player *who, float scale)
{
    const float held = tn_clamp(scale, 0, MOST_TIME_SCALE);
    if (who->slowing == 1 - held || !TN_HAS(tn_actors, all->actors, tune)) {
        return;
    }
    char text[32];
    (void)snprintf(text, sizeof text, "%ue-4", (uint32_t)(held * 1e4f + 0.5f));
    const tn_status status =
        all->actors->tune(all->actors, who->id, "time_scale", held == 1 ? NULL : text, NULL);
    have_memory(all, status != TN_NO_MEMORY);
    who->slowing = status == TN_OK ? 1 - held : who->slowing;
}
