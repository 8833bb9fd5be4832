/* Reading what goes to and fro: doors, lifts and buttons. */
#include "load.h"

#define BUTTON_SPEED 40.0f /* inches or degrees a second */
#define BUTTON_LIP_INCHES 4.0f
#define LIFT_LIP_INCHES 8.0f
#define LIFT_FIELD_INCHES 8.0f  /* how far it reaches above the deck */
#define LIFT_ACCELERATION 50.0f /* in/s gained in a tenth of a second */
#define SHORTEST_RAMP 1e-4f     /* seconds */
#define SECRET_DOOR_SPEED 50.0f
#define SECRET_DOOR_WAIT 5.0f
#define SECRET_DOOR_PAUSE 1.0f
#define WATER_SPEED 25.0f

/* Quake III and Source can tell a zero from a missing key. */
static float key_or(loader *load, const thing *item, const char *key, float fallback)
{
    return load->game >= TN_GAME_QUAKE3 ? key_number(load, item, key, fallback)
                                        : key_nonzero(load, item, key, fallback);
}

static float read_wait(loader *load, const thing *item, float fallback)
{
    const float wait = in_source(load) ? key_number(load, item, "wait", fallback)
                                       : key_nonzero(load, item, "wait", fallback);
    return wait < 0 ? FOREVER : wait;
}

static float extent_along(const loader *load, const thing *item, tn_vec3 direction)
{
    const tn_bounds padded = tn_bounds_grow(item->bounds, load->rules->padding * load->unit);
    return 2 * tn_dot(tn_vec_abs(direction), tn_bounds_half(padded));
}

static void set_travel(loader *load, thing *item, tn_vec3 travel, float usual_speed)
{
    item->travel = travel;
    item->speed = fabsf(key_nonzero(load, item, "speed", usual_speed)) * load->unit;
    item->duration = tn_length(travel) / item->speed;
}

/* It slides by its own size, less a lip that stays in view. */
static void read_slide(loader *load, thing *item, float lip, float usual_speed)
{
    const tn_vec3 direction = key_direction(load, item, "movedir");
    const float distance = extent_along(load, item, direction) - lip * load->unit;
    set_travel(load, item, tn_scale(direction, distance), usual_speed);
}

/* Quake II's gather speed and lose it, by so much in a tenth of a second. */
static void ease(thing *item, float speed, float gain, float loss)
{
    item->gain_time = tn_clamp(speed / fabsf(gain) / 10, SHORTEST_RAMP, 1 / SHORTEST_RAMP);
    item->loss_time = tn_clamp(speed / fabsf(loss) / 10, SHORTEST_RAMP, 1 / SHORTEST_RAMP);
}

/* Once a door or a button eases, that game counts its speed by the tenth of a second too. */
static void ease_slide(loader *load, thing *item, float speed)
{
    const float gain = key_nonzero(load, item, "accel", speed);
    const float loss = key_nonzero(load, item, "decel", speed);
    if (load->game == TN_GAME_QUAKE2 && (gain != speed || loss != speed)) {
        item->duration /= 10;
        ease(item, speed, gain, loss);
    }
}

static void set_turn(loader *load, thing *item, tn_vec3 axis, float usual_speed)
{
    item->axis = axis;
    item->angle = key_nonzero(load, item, "distance", 90);
    item->speed = fabsf(key_nonzero(load, item, "speed", usual_speed));
    item->speed_unit = 1;
    item->duration = fabsf(item->angle) / item->speed;
}

static void read_turn(loader *load, thing *item, float usual_speed)
{
    enum {
        REVERSE = 2,
        ABOUT_X = 64,
        ABOUT_Y = 128
    };
    const tn_vec3 axis = key_flag(load, item, ABOUT_X)   ? tn_vec(1, 0, 0)
                         : key_flag(load, item, ABOUT_Y) ? tn_vec(0, 1, 0)
                                                         : tn_vec(0, 0, 1);
    hinge_at_origin(load, item);
    set_turn(load, item, key_flag(load, item, REVERSE) ? tn_negate(axis) : axis, usual_speed);
}

static void start_open(thing *item)
{
    item->now.phase = PHASE_OPEN;
    item->now.progress = item->now.goal = 1;
}

static void read_source_door(loader *load, thing *item)
{
    enum {
        NOT_SOLID_TO_PLAYERS = 4,
        PASSABLE = 8,
        USE = 256,
        TOUCH = 1024,
        LOCKED = 2048,
        NEW_USE_RULES = 65536
    };
    item->traits |= trait_if(key_flag(load, item, USE), ON_USE) |
                    trait_if(!key_flag(load, item, NEW_USE_RULES), FINISHES_MOVES) |
                    trait_if(key_flag(load, item, NOT_SOLID_TO_PLAYERS), PASSES_ACTORS) |
                    trait_if(key_flag(load, item, TOUCH), ON_TOUCH) |
                    trait_if(key_is_on(load, item, "forceclosed"), CRUSHES);
    item->has_shape = !key_flag(load, item, PASSABLE);
    item->now.flags |= trait_if(key_flag(load, item, LOCKED), IS_LOCKED);
    /* The old flag for starting open swaps only a rotating door's ends. */
    if ((item->traits & FLIPPED) && is_class(item, "func_door")) {
        item->traits &= ~(uint32_t)FLIPPED;
        item->format_1 = FORMAT_1_MIRRORED;
        start_open(item);
    } else if (!(item->traits & FLIPPED) && key_number(load, item, "spawnpos", 0) == 1) {
        start_open(item);
    }
}

static void read_quake_door(loader *load, thing *item)
{
    enum {
        CRUSHER = 4,
        DO_NOT_LINK = 4,
        NEEDS_KEY = 8 | 16
    };
    if (key_number(load, item, "health", 0) > 0) {
        item->traits |= ON_SHOT;
    } else if (load->game == TN_GAME_QUAKE && key_flag(load, item, NEEDS_KEY)) {
        /* Nobody carries keys, so everybody is taken to have them. */
        item->traits |= ON_TOUCH;
        item->wait = FOREVER;
    } else if (!item->name) {
        item->traits |= ON_NEARBY;
    }
    item->traits |= load->game == TN_GAME_QUAKE
                        ? trait_if(!key_flag(load, item, DO_NOT_LINK), LINKS)
                        : trait_if(key_flag(load, item, CRUSHER), CRUSHES);
}

static void read_door_manners(loader *load, thing *item)
{
    enum {
        START_OPEN = 1,
        TOGGLE = 32
    };
    item->kind = KIND_DOOR;
    item->wait = read_wait(load, item, load->rules->door_wait);
    item->damage = key_or(load, item, "dmg", in_source(load) ? 0 : 2);
    item->traits |=
        trait_if(key_flag(load, item, START_OPEN), FLIPPED) |
        (load->game == TN_GAME_QUAKE3 ? TURNS_BACK
                                      : trait_if(key_flag(load, item, TOGGLE), TOGGLES));
    (in_source(load) ? read_source_door : read_quake_door)(load, item);
    /* A door that turned back could never get where it is meant to stay. */
    item->traits |= trait_if(item->wait < 0 && load->game != TN_GAME_QUAKE3, CRUSHES);
}

void read_door(loader *load, thing *item)
{
    read_door_manners(load, item);
    read_slide(load, item, key_or(load, item, "lip", load->rules->door_lip),
               load->rules->door_speed);
    const float haste = load->game == TN_GAME_QUAKE2 && load->mode != MODE_SINGLE ? 2 : 1;
    item->duration /= haste;
    ease_slide(load, item,
               haste * fabsf(key_nonzero(load, item, "speed", load->rules->door_speed)));
}

/* Quake II's moving water is a door that only its name can open. */
void read_water(loader *load, thing *item)
{
    enum {
        START_OPEN = 1
    };
    item->kind = KIND_DOOR;
    item->wait = read_wait(load, item, FOREVER);
    item->traits |= CRUSHES | trait_if(item->wait < 0, TOGGLES) |
                    trait_if(key_flag(load, item, START_OPEN), FLIPPED);
    read_slide(load, item, key_number(load, item, "lip", 0), WATER_SPEED);
}

void read_rotating_door(loader *load, thing *item)
{
    enum {
        ONE_WAY = 16
    };
    read_door_manners(load, item);
    read_turn(load, item, 100);
    item->traits |= trait_if(in_source(load) && item->axis.z != 0 && !key_flag(load, item, ONE_WAY),
                             SWINGS_AWAY);
}

void read_prop_door(loader *load, thing *item)
{
    enum {
        STARTS_OPEN = 1,
        LOCKED = 2048,
        USE_CLOSES = 8192,
        IGNORES_USE = 32768
    };
    enum {
        BOTH_WAYS,
        BACKWARD_ONLY = 2
    };
    enum {
        OPEN_FORWARD = 1,
        OPEN_BACKWARD = 2
    };
    if (!take_model(load, item)) {
        return;
    }
    const float way = key_number(load, item, "opendir", BOTH_WAYS);
    const float wait = key_number(load, item, "returndelay", FOREVER);
    item->kind = KIND_DOOR;
    item->wait = wait < 0 ? FOREVER : wait;
    item->traits |= trait_if(!key_flag(load, item, IGNORES_USE), ON_USE) |
                    trait_if(key_flag(load, item, USE_CLOSES) && wait < 0, TOGGLES) |
                    trait_if(key_is_on(load, item, "forceclosed"), CRUSHES) |
                    trait_if(way == BOTH_WAYS, SWINGS_AWAY);
    item->now.flags |= trait_if(key_flag(load, item, LOCKED), IS_LOCKED);
    /* Forward is toward the model's +x, whichever side the leaf is on. */
    const float forward = item->shape.offset.position.y < 0 ? 1 : -1;
    set_turn(load, item, tn_vec(0, 0, way == BACKWARD_ONLY ? -forward : forward), 100);
    item->angle = fabsf(item->angle);
    const float start =
        key_flag(load, item, STARTS_OPEN) ? OPEN_FORWARD : key_number(load, item, "spawnpos", 0);
    if (start != 0) {
        start_open(item);
        item->now.flags |=
            trait_if((start == OPEN_BACKWARD) != (way == BACKWARD_ONLY), IS_REVERSED);
    }
}

void read_secret_door(loader *load, thing *item)
{
    enum {
        OPEN_ONCE = 1,
        ALWAYS_SHOOT_IN_QUAKE2 = 1,
        LEFT = 2,
        DOWN = 4,
        ALWAYS_SHOOT = 16
    };
    const bool quake2 = load->game == TN_GAME_QUAKE2;
    const tn_quat facing = key_rotation(load, item);
    const tn_vec3 along = tn_rotate(facing, tn_vec(1, 0, 0));
    const tn_vec3 aside = tn_rotate(facing, key_flag(load, item, DOWN)   ? tn_vec(0, 0, -1)
                                            : key_flag(load, item, LEFT) ? tn_vec(0, 1, 0)
                                                                         : tn_vec(0, -1, 0));
    const float width =
        key_nonzero(load, item, "t_width", extent_along(load, item, aside) / load->unit);
    const float length =
        key_nonzero(load, item, "t_length", extent_along(load, item, along) / load->unit);
    item->kind = KIND_DOOR;
    item->wait = !quake2 && key_flag(load, item, OPEN_ONCE)
                     ? FOREVER
                     : read_wait(load, item, SECRET_DOOR_WAIT);
    item->traits |= trait_if(
        !item->name || key_flag(load, item, quake2 ? ALWAYS_SHOOT_IN_QUAKE2 : ALWAYS_SHOOT),
        ON_SHOT);
    item->sidestep = tn_scale(aside, width * load->unit);
    item->travel = tn_scale(along, length * load->unit);
    item->speed = SECRET_DOOR_SPEED * load->unit;
    item->pause = SECRET_DOOR_PAUSE * item->speed;
    item->duration = (fabsf(width) + fabsf(length)) / SECRET_DOOR_SPEED + SECRET_DOOR_PAUSE;
    item->traits |= CRUSHES | FINISHES_MOVES;
    item->damage = key_nonzero(load, item, "dmg", 2);
    item->retry = SLOW_RETRY_SECONDS;
}

/* Source's func_movelinear is drawn part of the way along, at its "startposition". */
void read_slider(loader *load, thing *item)
{
    enum {
        NOT_SOLID = 8
    };
    const tn_vec3 direction = key_direction(load, item, "movedir");
    const float distance = key_number(load, item, "movedistance", 0) * load->unit;
    const float start = tn_clamp(key_number(load, item, "startposition", 0), 0, 1);
    set_travel(load, item,
               tn_scale(direction, distance > 0 ? distance : extent_along(load, item, direction)),
               100);
    item->kind = KIND_DOOR;
    item->traits |= CRUSHES;
    item->damage = key_number(load, item, "blockdamage", 0);
    item->wait = FOREVER;
    item->has_shape = !key_flag(load, item, NOT_SOLID) || is_class(item, "func_water*");
    item->rest.position = tn_add_scaled(item->rest.position, item->travel, -start);
    item->now.progress = item->now.goal = start;
    item->now.phase = start == 1 ? PHASE_OPEN : PHASE_CLOSED;
}

/* Well inside the deck's edges, so that a lift waits until its rider is aboard. */
static tn_bounds field_of_lift(loader *load, const thing *lift, float height)
{
    enum {
        LOW_TRIGGER = 1
    };
    const tn_vec3 centre = tn_bounds_centre(lift->bounds);
    const float inset = (load->rules->lift_inset - load->rules->padding) * load->unit;
    const tn_vec3 half = tn_vec_max(tn_sub(tn_bounds_half(lift->bounds), tn_vec(inset, inset, 0)),
                                    tn_vec(load->unit / 2, load->unit / 2, 0));
    const bool low = load->game == TN_GAME_QUAKE3 || key_flag(load, lift, LOW_TRIGGER);
    tn_bounds field = tn_bounds_around(centre, half);
    field.min.z = lift->bounds.max.z - height;
    field.max.z = field.min.z + (low ? 0 : fabsf(height)) + LIFT_FIELD_INCHES * load->unit;
    return field;
}

/* A lift is drawn at its top and rests at its bottom. */
void read_lift(loader *load, thing *item)
{
    /* Quake and Source have no keys for the lip or the damage. */
    const bool has_keys = load->game == TN_GAME_QUAKE2 || load->game == TN_GAME_QUAKE3;
    const float lip = has_keys ? key_or(load, item, "lip", LIFT_LIP_INCHES) : LIFT_LIP_INCHES;
    const float own_height = extent_along(load, item, tn_vec(0, 0, 1)) / load->unit - lip;
    const float height =
        load->unit * (load->game == TN_GAME_QUAKE3 ? key_number(load, item, "height", own_height)
                                                   : key_nonzero(load, item, "height", own_height));
    item->kind = KIND_LIFT;
    item->traits |= FLIPPED | ON_TOUCH | trait_if(load->game == TN_GAME_QUAKE3, TURNS_BACK);
    item->rest.rotation = tn_quat_identity();
    item->wait = load->rules->lift_wait;
    item->damage = has_keys ? key_or(load, item, "dmg", 2) : 1;
    item->field = field_of_lift(load, item, height);
    set_travel(load, item, tn_vec(0, 0, -height), load->rules->lift_speed);
    if (load->game == TN_GAME_QUAKE2) {
        ease(item, item->speed / load->unit, key_nonzero(load, item, "accel", LIFT_ACCELERATION),
             key_nonzero(load, item, "decel", LIFT_ACCELERATION));
    }

    /* One with a name is called up in Quake III. Elsewhere it stays up until it is first used. */
    item->traits |= trait_if(!item->name || load->game != TN_GAME_QUAKE3, ON_NEARBY);
    if (item->name && load->game != TN_GAME_QUAKE3) {
        start_open(item);
        item->now.flags |= IS_LOCKED;
    }
}

static void read_button_manners(loader *load, thing *item)
{
    enum {
        TOGGLE = 32,
        TOUCH = 256,
        DAMAGE = 512,
        USE = 1024,
        LOCKED = 2048
    };
    item->kind = KIND_BUTTON;
    item->traits |= CRUSHES; /* it does no damage, but waits for the way to clear */
    item->wait = read_wait(load, item, load->rules->button_wait);
    if (in_source(load)) {
        item->wait = item->wait != 0 ? item->wait : 1;
        item->traits |=
            FINISHES_MOVES | trait_if(key_flag(load, item, TOGGLE), TOGGLES) |
            trait_if(key_flag(load, item, TOUCH), ON_TOUCH) |
            trait_if(key_flag(load, item, DAMAGE) || key_is_on(load, item, "health"), ON_SHOT) |
            trait_if(key_flag(load, item, USE), ON_USE);
        item->now.flags |= trait_if(key_flag(load, item, LOCKED), IS_LOCKED);
    } else if (key_number(load, item, "health", 0) > 0) {
        item->traits |= ON_SHOT;
    } else if (!item->name || load->game != TN_GAME_QUAKE2) {
        item->traits |= ON_TOUCH;
    }
}

void read_button(loader *load, thing *item)
{
    enum {
        DOES_NOT_MOVE = 1
    };
    read_button_manners(load, item);
    if (!in_source(load) || !key_flag(load, item, DOES_NOT_MOVE)) {
        const float lip = load->game == TN_GAME_QUAKE3
                              ? key_number(load, item, "lip", BUTTON_LIP_INCHES)
                              : key_nonzero(load, item, "lip", BUTTON_LIP_INCHES);
        read_slide(load, item, lip, BUTTON_SPEED);
        ease_slide(load, item, fabsf(key_nonzero(load, item, "speed", BUTTON_SPEED)));
    }
}

void read_rotating_button(loader *load, thing *item)
{
    read_button_manners(load, item);
    read_turn(load, item, BUTTON_SPEED);
}
