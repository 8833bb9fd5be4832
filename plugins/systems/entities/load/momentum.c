/* Reading the triggers of Momentum Mod, in which surf and bhop maps are made. Keys, flags and
 * defaults are those of its published source. */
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
    if (mode == VARIABLE) {
        read_sensor(load, item);
        return;
    }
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
                                          : BLEND_ADD;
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

void read_catapult(loader *load, thing *item)
{
    enum {
        SECOND_SOLUTION = 2
    };
    if (key_is_on(load, item, "usethresholdcheck")) {
        read_sensor(load, item);
        return;
    }
    read_repeats(load, item);
    item->speed = fabsf(key_nonzero(load, item, "playerspeed", 450)) * load->unit;
    item->travel = tn_scale(key_direction(load, item, "launchdirection"), item->speed);
    item->sidestep.z = key_number(load, item, "heightoffset", 32) * load->unit;
    item->arc = !key_is_on(load, item, "useexactvelocity") ? ARC_TIMED
                : key_number(load, item, "exactvelocitychoicetype", 0) == SECOND_SOLUTION
                    ? ARC_HIGHEST
                    : ARC_FLATTEST;
}
