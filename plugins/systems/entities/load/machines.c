/* Reading what keeps moving: trains, rotators, bobbing platforms and pendulums. */
#include "../run/run.h"
#include "load.h"

#define USUAL_SPEED 100.0f /* inches or degrees a second */
#define WHEELBASE_INCHES 100.0f
#define QUAKE_CORNER_SECONDS 0.1f /* a frame passes at every corner */
#define SHORTEST_PENDULUM_INCHES 8.0f

/* A train's `travel` leads from a corner to where its body's origin is at that corner. */
void read_train(loader *load, thing *item)
{
    enum {
        START_ON = 1,
        TOGGLE = 2,
        BLOCK_STOPS = 4,
        PASSABLE = 8
    };
    const bool quake2 = load->game == TN_GAME_QUAKE2, quake3 = load->game == TN_GAME_QUAKE3;
    item->kind = KIND_TRAIN;
    item->traits |= trait_if(in_source(load), TOGGLES | KEEPS_SPEED) |
                    trait_if(quake2 && key_flag(load, item, TOGGLE), TOGGLES);
    item->has_shape = !(in_source(load) && key_flag(load, item, PASSABLE));
    item->now.speed = fabsf(key_nonzero(load, item, "speed", USUAL_SPEED)) * load->unit;
    item->speed = item->now.speed;
    item->damage = (quake2 || quake3) && key_flag(load, item, BLOCK_STOPS)
                       ? 0
                       : key_nonzero(load, item, "dmg", quake2 ? 100 : 2);
    item->retry = quake3 ? RETRY_SECONDS : SLOW_RETRY_SECONDS;
    if (item->name && !quake3 && !(quake2 && key_flag(load, item, START_ON))) {
        item->now.flags |= IS_OFF;
    }
    const tn_vec3 on_path =
        quake3            ? key_point(load, item, "origin")
        : in_source(load) ? tn_bounds_centre(item->bounds)
                          : tn_bounds_grow(item->bounds, load->rules->padding * load->unit).min;
    item->travel = tn_sub(item->rest.position, on_path);
}

/* It is built facing +x, and faces the point on its track that is a wheelbase ahead. */
void read_track_train(loader *load, thing *item)
{
    enum {
        NO_PITCH = 1,
        NO_CONTROL = 2,
        PASSABLE = 8,
        FIXED_ORIENTATION = 16
    };
    const float at_first = fabsf(key_number(load, item, "speed", 0));
    const float at_most =
        fabsf(key_nonzero(load, item, "startspeed", at_first > 0 ? at_first : USUAL_SPEED));
    item->kind = KIND_TRAIN;
    item->traits |= TOGGLES | ON_TRACK | trait_if(key_flag(load, item, NO_PITCH), STAYS_LEVEL) |
                    trait_if(!key_flag(load, item, FIXED_ORIENTATION), FACES_PATH);
    item->damage = key_number(load, item, "dmg", 0);
    item->has_shape = !key_flag(load, item, PASSABLE);
    item->speed = at_most * load->unit;
    item->now.speed = at_first > 0 ? at_first * load->unit : item->speed;
    item->now.flags |=
        trait_if(at_first == 0, IS_OFF) | trait_if(!key_flag(load, item, NO_CONTROL), IS_MANNED);
    item->travel = tn_vec(0, 0, key_number(load, item, "height", 0) * load->unit);
    item->look_ahead = fabsf(key_nonzero(load, item, "wheels", WHEELBASE_INCHES)) * load->unit;
}

static void read_track_node(loader *load, thing *item)
{
    enum {
        DISABLED = 1,
        DISABLES_TRAIN = 8,
        TELEPORT = 16
    };
    item->traits |= trait_if(key_flag(load, item, TELEPORT), JUMPS) |
                    trait_if(key_flag(load, item, DISABLES_TRAIN), UNMANS);
    item->now.flags |= trait_if(key_flag(load, item, DISABLED), IS_OFF);
}

void read_corner(loader *load, thing *item)
{
    enum {
        TELEPORT_IN_QUAKE2 = 1,
        WAITS_IN_SOURCE = 1,
        TELEPORT_IN_SOURCE = 2
    };
    item->kind = KIND_CORNER;
    item->has_shape = false;
    if (load->game >= TN_GAME_QUAKE3) {
        item->speed = fabsf(key_number(load, item, "speed", 0)) * load->unit;
    }
    if (is_class(item, "path_track")) {
        read_track_node(load, item);
        return;
    }
    const uint32_t teleport_flag = in_source(load)                ? TELEPORT_IN_SOURCE
                                   : load->game == TN_GAME_QUAKE2 ? TELEPORT_IN_QUAKE2
                                                                  : 0;
    const float wait =
        key_nonzero(load, item, "wait", load->game == TN_GAME_QUAKE ? QUAKE_CORNER_SECONDS : 0);
    item->traits |= trait_if(key_flag(load, item, teleport_flag), JUMPS);
    item->wait =
        wait < 0 || (in_source(load) && key_flag(load, item, WAITS_IN_SOURCE)) ? FOREVER : wait;
}

/* Other things may share a corner's name. */
static uint32_t key_corner(const loader *load, const thing *item, const char *key)
{
    const thing *things = load->all->things.items;
    uint32_t found = key_thing(load, item, key);
    while (found != NO_THING && things[found].kind != KIND_CORNER) {
        found = things[found].namesake;
    }
    return found;
}

void link_corner(loader *load, thing *corner)
{
    thing *things = load->all->things.items;
    corner->destination = key_corner(load, corner, "target");
    corner->branch = key_corner(load, corner, "altpath");
    const uint32_t onward[] = {corner->destination, corner->branch};
    for (uint32_t i = 0; i < TN_COUNT(onward); i++) {
        if (onward[i] != NO_THING && things[onward[i]].previous == NO_THING) {
            things[onward[i]].previous = number_of(load->all, corner);
        }
    }
}

void put_on_path(loader *load, thing *train)
{
    const uint32_t first = key_corner(load, train, "target");
    if (first == NO_THING) {
        warn_about(load, train, "its \"target\" names no corner of a path, so it stands still");
        train->kind = KIND_WALL;
        train->now.flags = 0;
        return;
    }
    train->now.corner = first;
    train->now.position = load->all->things.items[first].rest.position;
    obey_track_node(train, &load->all->things.items[first]);
    face_path(load->all, train);
    if (key_number(load, train, "orientationtype", 1) == 0) {
        train->look_ahead = 0;
    }
}

void read_rotator(loader *load, thing *item)
{
    enum {
        START_ON = 1,
        REVERSE = 2,
        ABOUT_X = 4,
        ABOUT_Y = 8,
        ACCELERATES = 16,
        NOT_SOLID = 64
    };
    const bool source = in_source(load);
    const bool switched = load->game != TN_GAME_QUAKE3;
    const float speed = key_nonzero(load, item, source ? "maxspeed" : "speed", USUAL_SPEED);
    hinge_at_origin(load, item);
    item->damage = source ? key_number(load, item, "dmg", 0) : key_nonzero(load, item, "dmg", 2);
    item->kind = KIND_ROTATOR;
    item->traits |= trait_if(switched, TOGGLES);
    item->has_shape = !(source && key_flag(load, item, NOT_SOLID));
    item->axis = key_flag(load, item, ABOUT_X)   ? tn_vec(1, 0, 0)
                 : key_flag(load, item, ABOUT_Y) ? tn_vec(0, 1, 0)
                                                 : tn_vec(0, 0, 1);
    item->angle =
        (speed < 0 && !source) != (switched && key_flag(load, item, REVERSE)) ? -360 : 360;
    item->duration = 360 / fabsf(speed);
    item->now.goal = 1;
    /* Each tenth of a second it gains a fifth of its speed, times a friction in per cent. */
    if (source && key_flag(load, item, ACCELERATES)) {
        item->spin_up = 2 * fabsf(key_nonzero(load, item, "fanfriction", 100)) / 100;
    }
    item->now.flags |= trait_if(switched && !key_flag(load, item, START_ON), IS_OFF);
}

/* The phase is a delay, as a share of the cycle. */
static void read_swing(loader *load, thing *item, float period)
{
    const float phase = key_number(load, item, "phase", 0);
    item->kind = KIND_SWING;
    item->duration = period;
    item->now.goal = 1;
    item->damage = load->all->settings->health; /* nothing stops a swing */
    item->now.progress = ceilf(phase) - phase;
}

void read_bobber(loader *load, thing *item)
{
    enum {
        ALONG_X = 1,
        ALONG_Y = 2
    };
    const tn_vec3 way = key_flag(load, item, ALONG_X)   ? tn_vec(1, 0, 0)
                        : key_flag(load, item, ALONG_Y) ? tn_vec(0, 1, 0)
                                                        : tn_vec(0, 0, 1);
    item->travel = tn_scale(way, key_number(load, item, "height", 32) * load->unit);
    read_swing(load, item, fabsf(key_nonzero(load, item, "speed", 4)));
}

/* Quake III gives it the period of a plain pendulum three times as long. */
void read_pendulum(loader *load, thing *item)
{
    hinge_at_origin(load, item);
    const float below = item->rest.position.z - item->bounds.min.z;
    const float length = tn_max(fabsf(below + load->rules->padding * load->unit),
                                SHORTEST_PENDULUM_INCHES * load->unit);
    item->rest.rotation = key_rotation(load, item);
    item->axis = tn_vec(1, 0, 0);
    item->angle = key_number(load, item, "speed", 30);
    read_swing(load, item, 2 * (float)TN_PI * sqrtf(3 * length / downward_gravity(load->all)));
}
