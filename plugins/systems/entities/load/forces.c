/* Reading what drives Source's physics props: motors, thrusters, torques and pulleys. */
#include "../run/run.h"
#include "load.h"

static bool key_axis(loader *load, thing *item)
{
    item->axis = tn_normalize(tn_sub(key_point(load, item, "axis"), item->rest.position));
    if (tn_length(item->axis) == 0) {
        warn_about(load, item, "it is left out: its \"axis\" is its origin");
    }
    return tn_length(item->axis) > 0;
}

static float key_radians(loader *load, const thing *item, const char *key, float fallback)
{
    return key_number(load, item, key, fallback) * TN_RADIANS_PER_DEGREE;
}

/* Its first figure is the acceleration that its torque could give the body alone, or 0 for any. */
void read_motor(loader *load, thing *item)
{
    enum {
        START_ON = 1,
        NO_COLLISION = 2,
        HINGES = 4
    };
    if (!key_axis(load, item)) {
        return;
    }
    tn_joint joint = key_flag(load, item, HINGES) ? tn_joint_hinge() : tn_joint_locking(0);
    joint.flags |= trait_if(key_flag(load, item, HINGES) && key_flag(load, item, NO_COLLISION),
                            TN_JOINT_PASSES_LEVEL);
    joint.frames[0] = joint.frames[1] = tn_joint_frame(item->rest.position, item->axis);
    take_joint_plan(load, item, (joint_plan){joint, {NO_THING, NO_THING}, false});
    item->force = FORCE_MOTOR;
    item->duration = tn_max(fabsf(key_nonzero(load, item, "spinup", 1)), load->all->host->dt);
    set_motor_speed(item, key_number(load, item, "speed", 0));
    item->figures[0] = fabsf(key_number(load, item, "inertiafactor", 1) *
                             (item->now.numbers[2] + key_radians(load, item, "addangaccel", 0)));
    item->now.flags |= trait_if(key_flag(load, item, START_ON), IS_RUNNING);
}

static void read_force(loader *load, thing *item, force_kind force, bool is_on)
{
    item->kind = KIND_FORCE;
    item->has_shape = false;
    item->force = force;
    item->wait = tn_max(key_number(load, item, "forcetime", 0), 0);
    item->now.numbers[0] = 1;
    if (is_on) {
        start_force(load->all, item);
    } else {
        item->now.flags |= IS_OFF;
    }
}

void read_thruster(loader *load, thing *item)
{
    enum {
        START_ON = 1,
        FORCE = 2,
        TORQUE = 4,
        LOCAL = 8,
        ANY_MASS = 16,
        ANY_POSITION = 32
    };
    read_force(load, item, FORCE_THRUSTER, key_flag(load, item, START_ON));
    item->travel = tn_rotate(item->rest.rotation,
                             tn_vec(key_number(load, item, "force", 0) * load->unit, 0, 0));
    item->manners = trait_if(key_flag(load, item, FORCE), PUSHES) |
                    trait_if(key_flag(load, item, TORQUE), TURNS) |
                    trait_if(key_flag(load, item, LOCAL), TURNS_WITH_BODY) |
                    trait_if(key_flag(load, item, ANY_MASS), IGNORES_MASS) |
                    trait_if(key_flag(load, item, ANY_POSITION), ACTS_AT_ORIGIN);
}

void read_torque(loader *load, thing *item)
{
    enum {
        START_ON = 1
    };
    if (key_axis(load, item)) {
        read_force(load, item, FORCE_TORQUE, key_flag(load, item, START_ON));
        item->travel = tn_scale(item->axis, key_radians(load, item, "force", 0));
    }
}

void read_upright(loader *load, thing *item)
{
    enum {
        START_OFF = 1
    };
    read_force(load, item, FORCE_UPRIGHT, !key_flag(load, item, START_OFF));
    item->axis = tn_rotate(item->rest.rotation, tn_vec(0, 0, 1));
    item->now.numbers[0] = fabsf(key_radians(load, item, "angularlimit", 15));
}

/* Its wheels are at its origin and at `travel`, and its `factor` is the second rope's gear. Its
 * figures are the slack and the tension that breaks it. */
void read_pulley(loader *load, thing *item)
{
    enum {
        NO_SLACK = 2,
        START_OFF = 4
    };
    read_force(load, item, FORCE_PULLEY, !key_flag(load, item, START_OFF));
    item->now.numbers[0] = 0;
    item->manners = trait_if(key_flag(load, item, NO_SLACK), RIGID);
    item->travel = key_point(load, item, "position2");
    item->factor = fabsf(key_nonzero(load, item, "gearratio", 1));
    item->figures[0] = key_number(load, item, "addlength", 0) * load->unit;
    item->figures[1] = key_limit(load, item, "forcelimit", 1);
}

/* Where within its prop a rope is tied: at the anchor that the key names, or else at its origin. */
static tn_vec3 key_hold(const loader *load, const thing *item, const char *key)
{
    const thing *things = load->all->things.items;
    const uint32_t prop = key_body(load, item, key);
    return prop == NO_THING ? tn_vec(0, 0, 0)
                            : tn_pose_unapply(things[prop].rest,
                                              things[key_thing(load, item, key)].rest.position);
}

/* A pulley with one body has it at the second wheel. */
void link_force(loader *load, thing *item)
{
    item->passenger = key_body(load, item, "attach1");
    item->partner = item->force == FORCE_PULLEY ? key_body(load, item, "attach2") : NO_THING;
    item->holds[0] = key_hold(load, item, "attach1");
    item->holds[1] = key_hold(load, item, "attach2");
    if (item->passenger == NO_THING && item->partner == NO_THING) {
        skip_thing(load, item, "for want of a body to hold");
    } else if (item->force == FORCE_PULLEY && item->partner == NO_THING) {
        item->partner = item->passenger;
        item->holds[1] = item->holds[0];
        item->passenger = NO_THING;
    }
}
