/* What actors do to solid things, by touching, using and shooting them. */
#include "common/base/by_slot.h"
#include "run.h"

#define SHOT_INCHES 8192.0f

player *player_of(const entities *all, tn_id id)
{
    const uint32_t at = SLOT_POSITION(&all->players, id, tn_id_slot(id));
    return at < all->players.count && all->players.items[at].id == id ? &all->players.items[at]
                                                                      : NULL;
}

static void forget_removed(entities *all)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->players.count; i++) {
        if (all->actors->read(all->actors, all->players.items[i].id, NULL, NULL)) {
            all->players.items[kept++] = all->players.items[i];
        } else {
            forget_hops(all, all->players.items[i].id);
        }
    }
    all->players.count = kept;
}

void enrol_players(entities *all)
{
    forget_removed(all);
    uint32_t at = 0;
    for (tn_id id = TN_ID_NONE; (id = all->actors->next(all->actors, id)); at++) {
        if (at < all->players.count && all->players.items[at].id == id) {
            continue;
        }
        if (!have_memory(all, ARRAY_RESERVE(all->host, &all->players, all->players.count + 1))) {
            return;
        }
        player *entry = &all->players.items[at];
        memmove(entry + 1, entry, (all->players.count++ - at) * sizeof *entry);
        *entry = (player){.id = id,
                          .home = {on_map(all, tn_body_position(all->bodies, id)),
                                   tn_actor_command(all->actors, id).yaw},
                          .name = {NO_THING, NO_FIELD},
                          .class_name = {NO_THING, NO_FIELD},
                          .checkpoint = NO_THING};
        let_pass(all, id);
    }
    all->players.count = at;
}

/* The game brings a dead actor back by placing it. */
void prepare_player(const entities *all, player *who)
{
    who->spared -= who->spared > 0;
    if (who->dead && (tn_actor_read(all->actors, who->id).flags & TN_ACTOR_PLACED)) {
        who->dead = false;
    }
    carry_by_currents(all, who);
    carry_by_water(all, who);
}

static void strain(entities *all, thing *item, tn_id actor, float speed, bool stands)
{
    if (stands && item->wait >= 0 && !(item->now.flags & IS_SPENT)) {
        item->now.flags |= IS_SPENT;
        message sent = message_to(all, item, INPUT_USE, actor);
        sent.delay = ticks_in(all, item->wait);
        (void)post(all, sent);
    } else if (!stands && speed >= item->speed) {
        use_thing(all, item, actor);
    }
}

/* Only its field calls a lift up; standing on it keeps it there. */
static void touch(entities *all, tn_id actor, tn_bump bump, bool stands)
{
    thing *item = thing_behind(all, bump.object);
    if (item) {
        bump_prop(all, item, actor, bump.speed);
    }
    if (!item || !(item->traits & ON_TOUCH)) {
        return;
    }
    if (item->traits & BREAKS) {
        strain(all, item, actor, bump.speed, stands);
    } else if (item->kind != KIND_LIFT || item->now.phase == PHASE_OPEN) {
        approach_door(all, item, actor);
    }
}

static void aim_at(entities *all, tn_id actor, float reach, uint32_t trait)
{
    const tn_actor_state state = tn_actor_read(all->actors, actor);
    const tn_command view = tn_actor_command(all->actors, actor);
    const tn_vec3 eye = tn_actor_eye(&state);
    const tn_vec3 end = tn_add_scaled(eye, tn_view_forward(view.yaw, view.pitch), reach);
    thing *item = thing_behind(all, first_in_sight(all, eye, end, TN_MASK_SOLID, actor));
    if (item && trait == ON_SHOT) {
        shoot_prop(all, item, actor);
        fire(all, item, OUTPUT_SHOT, actor);
    }
    if (item && (item->traits & trait)) {
        use_thing(all, item, actor);
    }
}

uint32_t keys_down(const entities *all, tn_id actor)
{
    const tn_command command = tn_actor_command(all->actors, actor);
    const bool down[] = {command.forward > 0,
                         command.forward < 0,
                         (command.side < 0),
                         (command.side > 0),
                         command.buttons & TN_BUTTON_JUMP,
                         command.buttons & TN_BUTTON_DUCK,
                         command.buttons & TN_BUTTON_ATTACK,
                         command.buttons & TN_BUTTON_AIM};
    uint32_t keys = 0;
    for (uint32_t i = 0; i < TN_COUNT(down); i++) {
        keys |= (uint32_t)down[i] << i;
    }
    return keys;
}

void answer_player(entities *all, player *who)
{
    tn_actor_state state;
    tn_actor_result result;
    (void)all->actors->read(all->actors, who->id, &state, &result);
    touch(all, who->id, (tn_bump){.object = state.mover.ground}, true);
    for (uint32_t i = 0; i < result.move.bump_count && i < TN_MOST_BUMPS; i++) {
        touch(all, who->id, result.move.bumps[i], false);
    }

    const uint32_t buttons = tn_actor_command(all->actors, who->id).buttons;
    const uint32_t pressed = buttons & ~who->buttons;
    who->buttons = buttons;
    who->keys = keys_down(all, who->id);
    if (pressed & TN_BUTTON_USE) {
        aim_at(all, who->id, all->settings->use_range, ON_USE);
    }
    if (pressed & TN_BUTTON_ATTACK) {
        aim_at(all, who->id, SHOT_INCHES * all->host->inch, ON_SHOT);
    }
    answer_surroundings(all, who, &state.mover);
}
