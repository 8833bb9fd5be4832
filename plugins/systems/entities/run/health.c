/* Just enough health that pits, lava and crushers send a player back to a spawn point. */
#include "run.h"

#define ANKLE_INCHES 2.0f

/* The next in turn that has room, or else the next anyway: the scene then gets the actor free. */
static tn_spawn choose_spawn(entities *all, const player *who)
{
    if (all->spawns.count == 0) {
        return (tn_spawn){in_scene(all, who->home.position), who->home.yaw};
    }
    const tn_world *view = all->queries->view_of(all->queries, who->id);
    const tn_hull hull = tn_actor_read(all->actors, who->id).mover.hull;
    uint32_t chosen = all->next_spawn % all->spawns.count;
    for (uint32_t i = 0; i < all->spawns.count; i++) {
        const uint32_t tried = (chosen + i) % all->spawns.count;
        if (tn_world_fits(view, hull, in_scene(all, all->spawns.items[tried].position),
                          TN_MASK_PLAYER)) {
            chosen = tried;
            break;
        }
    }
    all->next_spawn = chosen + 1;
    const tn_spawn spawn = all->spawns.items[chosen];
    return (tn_spawn){in_scene(all, spawn.position), spawn.yaw};
}

void kill_player(entities *all, player *who, tn_id by, const char *cause)
{
    if (who->dead || (tn_actor_read(all->actors, who->id).flags & TN_ACTOR_PLACED)) {
        return;
    }
    tn_event died = tn_event_between(TN_EVENT_DIED, who->id, by);
    died.detail = "cause";
    died.text = cause;
    died.point = tn_body_position(all->bodies, who->id);
    announce(all, died);
    who->harm = 0;
    who->dead = !all->settings->respawn;
    if (who->dead) {
        return;
    }
    const tn_spawn spawn = choose_spawn(all, who);
    who->drift = who->next_drift = tn_vec(0, 0, 0);
    put_down(all, who->id, spawn.position, tn_vec(0, 0, 0));
    turn_view(all, who->id, spawn.yaw, 0);
    scale_gravity(all, who->id, 0);
    set_time_scale(all, who, 1);
    who->restraints = 0;
    tn_event respawned = tn_event_between(TN_EVENT_RESPAWNED, who->id, TN_ID_NONE);
    respawned.point = spawn.position;
    announce(all, respawned);
}

void hurt(entities *all, player *who, float damage, tn_id by, const char *cause)
{
    if (damage == 0 || who->dead) {
        return;
    }
    tn_event event = tn_event_between(TN_EVENT_HURT, who->id, by);
    event.detail = "damage";
    event.number = damage;
    announce(all, event);
    who->harm = tn_max(who->harm + damage, tn_min(who->harm, 0));
    if (who->harm >= all->settings->health) {
        kill_player(all, who, by, cause);
    }
}

static void burn_in_liquids(entities *all, player *who, const tn_mover_state *body)
{
    const tn_world *level = all->queries->view(all->queries);
    const uint32_t liquid =
        level->contents(level, tn_add(body->position, tn_vec(0, 0, ANKLE_INCHES * all->host->inch)),
                        TN_MASK_LIQUID);
    if (liquid & (TN_CONTENTS_LAVA | TN_CONTENTS_SLIME)) {
        const bool lava = liquid & TN_CONTENTS_LAVA;
        const burn rate = lava ? all->lava : all->slime;
        /* Not every mover knows how deep it is. */
        const float depth = tn_max((float)body->water_level, 1);
        who->spared = ticks_in(all, rate.interval);
        hurt(all, who, rate.damage * depth, TN_ID_WORLD, lava ? "lava" : "slime");
    }
}

void answer_surroundings(entities *all, player *who, const tn_mover_state *body)
{
    if (body->flags & TN_MOVER_GHOST) {
        return;
    }
    if (body->ground == TN_ID_NONE &&
        on_map(all, body->position).z < all->floor - all->settings->void_depth) {
        kill_player(all, who, TN_ID_NONE, "fell");
    } else if (who->spared == 0 && all->lava.damage + all->slime.damage > 0) {
        burn_in_liquids(all, who, body);
    }
}
