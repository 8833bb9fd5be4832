/* Reading what notices visitors. */
#include "load.h"

#define QUAKE_PUSH_FACTOR 10.0f /* Quake and Quake II push ten times as fast as the key says */

static void take_box(const loader *load, thing *item, tn_vec3 centre, tn_vec3 size)
{
    item->has_shape = true;
    item->shape = tn_shape_of_kind(TN_SHAPE_BOX);
    item->shape.half = tn_scale(size, load->unit / 2);
    item->shape.offset.position = tn_scale(centre, load->unit);
    item->rest.rotation = tn_quat_identity();
}

void read_volume(loader *load, thing *item, thing_kind kind)
{
    enum {
        CLIENTS = 1,
        PHYSICS = 8,
        CLIENTS_IN_VEHICLES_ONLY = 32,
        EVERYTHING = 64,
        CLIENTS_ON_FOOT_ONLY = 512
    };
    item->kind = kind;
    item->moments = WHILE_INSIDE;
    if (!in_source(load) || !item->has_shape) {
        item->traits |= TAKES_ACTORS;
        return;
    }
    const bool takes_players = key_flag(load, item, CLIENTS | CLIENTS_ON_FOOT_ONLY | EVERYTHING) &&
                               !key_flag(load, item, CLIENTS_IN_VEHICLES_ONLY);
    item->traits |= trait_if(takes_players, TAKES_ACTORS) |
                    trait_if(key_flag(load, item, PHYSICS | EVERYTHING), TAKES_PROPS);
    item->now.flags |= trait_if(key_is_on(load, item, "startdisabled"), IS_OFF);
}

void read_sensor(loader *load, thing *item)
{
    read_volume(load, item, KIND_TRIGGER);
    item->now.flags |= IS_SPENT;
    count_skipped(load, span_of(item->class_name),
                  "the behaviour of these, which are plain sensors");
}

/* Quake makes a trigger with health a solid box, which shots set off and touches do not. */
static void make_shootable(loader *load, thing *item)
{
    take_box(load, item, tn_vec(0, 0, 0), tn_scale(tn_bounds_half(item->bounds), 2 / load->unit));
    item->traits |= SOLID | ON_SHOT;
    item->format_1 = FORMAT_1_OTHER;
}

static void read_early_trigger(loader *load, thing *item)
{
    enum {
        NO_TOUCH = 1,
        ONCE_TRIGGERED = 1,
        NOT_PLAYERS = 2,
        TRIGGERED = 4
    };
    const bool quake = load->game == TN_GAME_QUAKE;
    if (key_flag(load, item, quake ? NO_TOUCH : NOT_PLAYERS)) {
        item->traits &= ~(uint32_t)TAKES_ACTORS;
    }
    const uint32_t starts_off = TRIGGERED | (is_class(item, "trigger_once") ? ONCE_TRIGGERED : 0);
    item->now.flags |= trait_if(!quake && key_flag(load, item, starts_off), IS_OFF);
    if (key_is_on(load, item, "angle") || tn_length(key_vector(load, item, "angles")) > 0) {
        item->traits |= FACING;
        item->travel = key_direction(load, item, "");
    }
    if (quake && key_is_on(load, item, "health")) {
        make_shootable(load, item);
    }
}

void read_trigger(loader *load, thing *item)
{
    read_volume(load, item, KIND_TRIGGER);
    item->wait = load->game == TN_GAME_QUAKE3
                     ? key_number(load, item, "wait", load->rules->trigger_wait)
                     : key_nonzero(load, item, "wait", load->rules->trigger_wait);
    item->traits |= trait_if(item->wait <= 0, ONCE);
    item->now.flags |= trait_if(is_for_an_absent_team(load, item), IS_SPENT);
    if (load->game <= TN_GAME_QUAKE2) {
        read_early_trigger(load, item);
    }
}

void read_single_trigger(loader *load, thing *item)
{
    read_trigger(load, item);
    item->traits |= ONCE;
}

/* Taking a key or a weapon often opens the way on. */
void read_pickup(loader *load, thing *item)
{
    if (!key_text(item, "target") && !key_text(item, "killtarget")) {
        skip_thing(load, item, "as not simulated");
        return;
    }
    take_box(load, item, tn_vec(0, 0, 0), tn_vec(32, 32, 32));
    item->kind = KIND_TRIGGER;
    item->moments = WHILE_INSIDE;
    item->traits |= TAKES_ACTORS | trait_if(load->mode == MODE_SINGLE, ONCE);
    item->wait = key_nonzero(load, item, "wait", 30);
}

/* A teleporter's `travel` leads from its destination to the feet. */
void read_teleporter(loader *load, thing *item)
{
    enum {
        SPECTATORS_ONLY = 1,
        PRESERVES_ANGLES = 32
    };
    read_volume(load, item, KIND_TELEPORTER);
    item->travel = tn_vec(0, 0, load->rules->arrival_height * load->unit);
    item->speed = load->rules->arrival_speed * load->unit;
    if (in_source(load)) {
        item->traits |= trait_if(key_flag(load, item, PRESERVES_ANGLES), KEEPS_VIEW);
        item->kept = tn_vec(1, 1, 1);
        read_teleport_modes(load, item);
    } else if (load->game == TN_GAME_QUAKE3) {
        item->traits |= TAKES_TURNS;
        if (item->has_shape && key_flag(load, item, SPECTATORS_ONLY)) {
            skip_thing(load, item, "as not in this mode");
        }
    } else if (load->game == TN_GAME_QUAKE && item->name) {
        item->traits |= GATED;
    }
}

void read_teleporter_pad(loader *load, thing *item)
{
    take_box(load, item, tn_vec(0, 0, 16), tn_vec(16, 16, 16));
    read_teleporter(load, item);
}

/* Source's names whom to fetch, and Quake III's where to send them; one without a target is only
 * a destination. */
void read_point_teleporter(loader *load, thing *item)
{
    const char *target = key_text(item, "target");
    if (!target) {
        return;
    }
    read_teleporter(load, item);
    if (in_source(load)) {
        item->destination = number_of(load->all, item);
        item->format_1 = target[0] == '!' ? FORMAT_1_SAME : FORMAT_1_OTHER;
    }
}

void read_relative_teleporter(loader *load, thing *item)
{
    read_volume(load, item, KIND_TELEPORTER);
    item->traits |= KEEPS_VIEW;
    item->destination = number_of(load->all, item);
    item->travel = tn_add(tn_sub(tn_bounds_centre(item->bounds), item->rest.position),
                          key_point(load, item, "teleportoffset"));
}

void read_push(loader *load, thing *item)
{
    enum {
        ONCE_IN_QUAKE = 1,
        ONCE_IN_SOURCE = 128
    };
    const tn_vec3 direction = key_direction(load, item, "pushdir");
    float speed = key_nonzero(load, item, "speed", in_source(load) ? 100 : 1000);
    read_volume(load, item, KIND_JUMP_PAD);
    if (in_source(load)) {
        const bool once = key_flag(load, item, ONCE_IN_SOURCE);
        item->kind = once ? KIND_JUMP_PAD : KIND_CURRENT;
        item->traits |= trait_if(once, ONCE);
        item->kept = tn_vec(1, 1, 1);
    } else if (load->game != TN_GAME_QUAKE3) {
        item->traits |= trait_if(key_flag(load, item, ONCE_IN_QUAKE), ONCE);
        speed *= QUAKE_PUSH_FACTOR;
    }
    item->travel = tn_scale(direction, speed * load->unit);
    item->speed = speed * load->unit;
}

/* It takes every player, whatever its flags and its filter. */
void read_gravity(loader *load, thing *item)
{
    read_volume(load, item, KIND_GRAVITY);
    item->traits |= TAKES_ACTORS;
    item->factor = key_number(load, item, "gravity", 0);
}

void read_hazard(loader *load, thing *item)
{
    enum {
        START_OFF = 1,
        TOGGLE = 2,
        SLOW = 16
    };
    read_volume(load, item, KIND_HAZARD);
    item->wait = load->rules->hurt_interval;
    item->damage = in_source(load) ? key_number(load, item, "damage", 10) * item->wait
                                   : key_nonzero(load, item, "dmg", 5);
    if (in_source(load) && key_number(load, item, "damagemodel", 0) == 1) {
        item->most_damage = key_number(load, item, "damagecap", 20) * item->wait;
    }
    if (load->game == TN_GAME_QUAKE2 || load->game == TN_GAME_QUAKE3) {
        item->wait = key_flag(load, item, SLOW) ? 1 : item->wait;
        item->traits |= trait_if(key_flag(load, item, START_OFF | TOGGLE), TOGGLES);
        item->now.flags |= trait_if(key_flag(load, item, START_OFF), IS_OFF);
    }
}

void read_killer(loader *load, thing *item)
{
    read_volume(load, item, KIND_HAZARD);
    item->damage = load->all->settings->health;
}
