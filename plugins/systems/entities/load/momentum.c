/* Reading the triggers of Momentum Mod, in which surf and bhop maps are made. Keys, flags and
 * defaults are those of its published source. */
#include "../run/run.h"
#include "load.h"

#define HOP_SECONDS 0.5f

static void read_player_volume(loader *load, thing *item, thing_kind kind)
{
    read_volume(load, item, kind);
    item->traits |= TAKES_ACTORS;
}

/* Its own trigger_teleport has these keys too. Older maps have "stop" in place of a mode. */
void read_teleport_modes(loader *load, thing *item)
{
    enum {
        ON_EXIT = 1 << 23
    };
    enum {
        RESET = 1,
        KEEP_FALL = 2,
        REDIRECT = 3
    };
    const float mode = key_number(load, item, "mode", key_is_on(load, item, "stop") ? RESET : 0);
    item->moments = key_flag(load, item, ON_EXIT) ? ON_LEAVING : WHILE_INSIDE;
    if (key_text(item, "velocityscale")) {
        item->kept = key_vector(load, item, "velocityscale");
    }
    if (key_text(item, "landmark")) {
        item->turns_with_landmark = key_is_on(load, item, "reorient_landmark");
        return;
    }
    item->kept = tn_scale(item->kept, mode == RESET ? 0 : 1);
    item->blend = mode == KEEP_FALL  ? BLEND_ONLY_FALL
                  : mode == REDIRECT ? BLEND_REDIRECT
                                     : BLEND_ADD;
    item->traits |= trait_if(key_number(load, item, "resetang", 1) == 0, KEEPS_VIEW);
    item->traits &= mode == REDIRECT ? ~(uint32_t)KEEPS_VIEW : ~0u;
}

void read_momentum_teleporter(loader *load, thing *item)
{
    read_teleporter(load, item);
    item->traits |= TAKES_ACTORS;
}

void read_checkpoint_trigger(loader *load, thing *item)
{
    const bool marks = is_class(item, "trigger_momentum_progress");
    if (marks || is_class(item, "trigger_momentum_resetonehop")) {
        read_player_volume(load, item, KIND_TRIGGER);
        item->moments = ON_ENTERING;
        item->factor = key_number(load, item, "progress_number", 0);
        item->checkpoint = marks ? CHECKPOINT_MARK : CHECKPOINT_FREE_HOPS;
        return;
    }
    read_momentum_teleporter(load, item);
    item->checkpoint =
        is_class(item, "trigger_momentum_onehop") ? CHECKPOINT_ONE_HOP : CHECKPOINT_RETURN;
    if (!is_class(item, "trigger_momentum_teleport_progress")) {
        item->wait = key_number(load, item, "hold", HOP_SECONDS);
    }
}

void read_momentum_push(loader *load, thing *item)
{
    enum {
        DIRECTION_IS_VELOCITY = 1 << 19,
        ON_START = 1 << 21,
        ON_END = 1 << 22
    };
    enum {
        SET,
        ADD,
        SET_IF_LOWER,
        ADD_IF_LOWER,
        BASE_VELOCITY,
        VARIABLE
    };
    const float mode = key_number(load, item, "increase", ADD_IF_LOWER);
    const float speed =
        key_flag(load, item, DIRECTION_IS_VELOCITY) ? 1 : key_number(load, item, "force", 300);
    read_player_volume(load, item, KIND_JUMP_PAD);
    item->moments = trait_if(key_flag(load, item, ON_START), ON_ENTERING) |
                    trait_if(key_flag(load, item, ON_END), ON_LEAVING);
    item->travel = tn_scale(key_direction(load, item, "pushdir"), speed * load->unit);
    item->kept = mode >= ADD && mode <= ADD_IF_LOWER ? tn_vec(1, 1, 1) : tn_vec(0, 0, 0);
    item->blend = mode == SET_IF_LOWER    ? BLEND_FASTER
                  : mode == ADD_IF_LOWER  ? BLEND_ADD_IF_FASTER
                  : mode == BASE_VELOCITY ? BLEND_BOOST
                  : mode == VARIABLE      ? BLEND_LASTING
                                          : BLEND_ADD;
    item->duration = key_number(load, item, "varpushduration", 1);
    item->factor = power_of_bias(key_number(load, item, "varpushbias", 0.5f));
    item->manners = trait_if(key_is_on(load, item, "varpushincrease"), GROWS);
}

static void read_repeats(loader *load, thing *item)
{
    const bool every_tick = key_is_on(load, item, "everytick");
    read_player_volume(load, item, KIND_JUMP_PAD);
    item->moments = every_tick || key_is_on(load, item, "onthink") ? WHILE_INSIDE : ON_ENTERING;
    item->wait = every_tick ? 0 : key_number(load, item, "interval", 1);
}

void read_speed_setter(loader *load, thing *item)
{
    const bool keeps_across = key_is_on(load, item, "keephorizontalspeed");
    const bool keeps_rise = key_is_on(load, item, "keepverticalspeed");
    const float across = keeps_across ? 0 : key_number(load, item, "horizontalspeedamount", 500);
    const float rise = keeps_rise ? 0 : key_number(load, item, "verticalspeedamount", 100);
    const tn_sincos yaw = tn_sin_cos(key_vector(load, item, "direction").y);
    read_repeats(load, item);
    item->kept = tn_vec(keeps_across, keeps_across, keeps_rise);
    item->travel = tn_scale(tn_vec(across * yaw.cos, across * yaw.sin, rise), load->unit);
}

void read_speed_reverser(loader *load, thing *item)
{
    const float across = key_number(load, item, "reversehorizontal", 1) != 0 ? -1 : 1;
    read_repeats(load, item);
    item->kept = tn_vec(across, across, key_number(load, item, "reversevertical", 1) != 0 ? -1 : 1);
}

static void read_threshold(loader *load, thing *item)
{
    const float under = tn_clamp(key_number(load, item, "lowerthreshold", 0.15f), 0, 1);
    const float over = tn_clamp(key_number(load, item, "upperthreshold", 0.3f), 0, 1);
    item->manners = HAS_THRESHOLD | trait_if(key_is_on(load, item, "onlycheckvelocity") ||
                                                 key_is_on(load, item, "onlyvelocitycheck"),
                                             ONLY_CHECKS);
    item->figures[0] = item->speed * (1 - under);
    item->figures[1] = item->speed * (1 + over);
    item->figures[2] = tn_clamp(key_number(load, item, "entryangletolerance", 0), -1, 1);
}

void read_catapult(loader *load, thing *item)
{
    enum {
        FIRST_SOLUTION = 1,
        SECOND_SOLUTION = 2
    };
    const float choice = key_number(load, item, "exactvelocitychoicetype", 0);
    read_repeats(load, item);
    item->speed = fabsf(key_nonzero(load, item, "playerspeed", 450)) * load->unit;
    item->travel = tn_scale(key_direction(load, item, "launchdirection"), item->speed);
    item->sidestep.z = key_number(load, item, "heightoffset", 32) * load->unit;
    item->arc = !key_is_on(load, item, "useexactvelocity") ? ARC_TIMED
                : choice == FIRST_SOLUTION                 ? ARC_FLATTEST
                : choice == SECOND_SOLUTION                ? ARC_HIGHEST
                                                           : ARC_EITHER;
    if (key_is_on(load, item, "usethresholdcheck")) {
        read_threshold(load, item);
    }
}

void read_slide_trigger(loader *load, thing *item)
{
    const bool clings = key_is_on(load, item, "stuckonground");
    read_player_volume(load, item, KIND_RESTRAINT);
    item->restraints =
        TN_MOVER_SLIDES | trait_if(clings, TN_MOVER_CLINGS) |
        trait_if(!clings && key_is_on(load, item, "allowingjump"), TN_MOVER_SLIDE_JUMP) |
        trait_if(key_is_on(load, item, "disablegravity"), TN_MOVER_WEIGHTLESS);
    load->all->restrains = true;
}

void read_movement_limit(loader *load, thing *item)
{
    enum {
        FIRST_FLAG = 1 << 13
    };
    static const uint32_t by_flag[] = {TN_MOVER_NO_FORWARD, TN_MOVER_NO_LEFT, TN_MOVER_NO_RIGHT,
                                       TN_MOVER_NO_BACK,    TN_MOVER_NO_JUMP, TN_MOVER_NO_DUCK,
                                       TN_MOVER_NO_HOP,     TN_MOVER_NO_WALK};
    read_player_volume(load, item, KIND_RESTRAINT);
    for (uint32_t i = 0; i < TN_COUNT(by_flag); i++) {
        item->restraints |= trait_if(key_flag(load, item, (uint32_t)FIRST_FLAG << i), by_flag[i]);
    }
    load->all->restrains = true;
}

void read_key_watcher(loader *load, thing *item)
{
    read_player_volume(load, item, KIND_TRIGGER);
    item->watched_key = 1u << (uint32_t)tn_clamp(key_number(load, item, "lookedkey", 0), 0, 31);
}

/* It takes players whatever its flags. Timing them is left to the game. */
void read_zone(loader *load, thing *item)
{
    read_player_volume(load, item, KIND_TRIGGER);
    item->moments = ON_ENTERING;
}
