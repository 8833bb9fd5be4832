/* Locked axes, one-way platforms and loads. */
#include "yard.h"

static const tn_vec3 none = {0, 0, 0};

static void locks_hold(rig *on)
{
    yard *in = yard_in_space(on);
    const tn_vec3 ones = {1, 1, 1};
    const float turns = rig_can(on, TN_CAN_ROTATION) ? 1 : 0;
    in->step.gravity = ones;
    for (uint32_t axis = 0; axis < 6; axis++) {
        now_trying("a lock %s %c", axis < 3 ? "along" : "about", "xyz"[axis % 3]);
        design plan = ball_at(0, 0, 0);
        plan.body.flags = TN_BODY_LOCK_X << axis;
        prop *ball = yard_add(in, plan);
        yard_set_velocity(in, ball, ones, ones);
        for (uint32_t tick = 0; tick < 30; tick++) {
            yard_add_force(in, ball, tn_scale(ones, plan.body.mass), ones);
            yard_step(in, 1);
        }
        const tn_vec3 open = {(float)(axis % 3 != 0), (float)(axis % 3 != 1),
                              (float)(axis % 3 != 2)};
        require_vec_near("the velocity", ball->velocity, tn_scale(axis < 3 ? open : ones, 2),
                         0.02f);
        require_vec_near("the spin", ball->spin, tn_scale(axis < 3 ? ones : open, 1.5f * turns),
                         0.02f);
        require_near("its travel along the lock",
                     axis < 3 ? tn_dot(ball->position, tn_sub(ones, open)) : 0, 0, 1e-4f);
        yard_remove(in, ball);
    }
}

static void platforms_hold_from_above(rig *on)
{
    yard *in = yard_on_ground(on);
    design ledge = slab_at(TN_BODY_FIXED, 0, 0, 2);
    ledge.body.flags = TN_BODY_ONE_WAY;
    (void)yard_add(in, ledge);
    design plan = crate_at(-1, -1, 0.5f);
    plan.body.velocity.z = 8;
    const prop *jumper = yard_add(in, plan);
    plan = crate_at(1, -1, 0.5f);
    plan.body.velocity.z = 5.5f;
    const prop *short_jumper = yard_add(in, plan);
    plan = ball_at(-4, 1, 1.8f);
    plan.body.gravity_scale = 0;
    plan.body.velocity.x = 3;
    const prop *glider = yard_add(in, plan);
    yard_step(in, 150);
    now_trying("a crate that jumps up through it");
    require_at_rest(jumper, tn_vec(-1, -1, 2.5f));
    now_trying("a crate that jumps halfway through it");
    require_at_rest(short_jumper, tn_vec(1, -1, 0.5f));
    now_trying("a ball that flies at its side");
    require_vec_near("the velocity", glider->velocity, plan.body.velocity, 0.01f);
}

/* The load is in metres. */
static void step_loaded(yard *in, tn_load load, uint32_t count)
{
    load.force = tn_scale(load.force, in->metre);
    load.torque = tn_scale(load.torque, in->metre * in->metre);
    load.inertia *= in->metre * in->metre;
    in->step.loads = &load;
    in->step.load_count = 1;
    yard_step(in, count);
    in->step.loads = NULL;
    in->step.load_count = 0;
}

/* The ball has 10 kg and 1 kg m^2. */
static void loads_add_mass(rig *on)
{
    yard *in = yard_in_space(on);
    const float turns = rig_can(on, TN_CAN_ROTATION) ? 1 : 0;
    in->step.gravity.z = -GRAVITY;
    prop *ball = yard_add(in, ball_at(0, 0, 0));
    step_loaded(in, (tn_load){ball->id, {80, 0, 0}, {0, 0, 10}, 30, 4}, 30);
    require_vec_near("the velocity under a load", ball->velocity, tn_vec(1, 0, -1.25f), 0.01f);
    require_near("the spin under a load", ball->spin.z, turns, 0.01f);
    yard_add_force(in, ball, tn_vec(600, 0, 0), tn_vec(0, 0, 60));
    yard_step(in, 1);
    require_near("the speed once the load is gone", ball->velocity.x, 2, 0.02f);
    require_near("the spin once the load is gone", ball->spin.z, 2 * turns, 0.02f);
}

static void loads_let_bodies_sleep(rig *on)
{
    skip_unless(rig_can(on, TN_CAN_SLEEP), "it does not claim sleep");
    yard *in = yard_on_ground(on);
    in->step.sleep = 1;
    const prop *crate = yard_add(in, crate_at(0, 0, 0.5f));
    const tn_load load = {crate->id, {0, 0, -800}, none, 80, 0};
    step_loaded(in, load, 240);
    require(crate->asleep, "a steady load keeps a crate awake");
    step_loaded(in, load, 1);
    require(!crate->reported, "a load wakes a crate");
    require_at_rest(crate, tn_vec(0, 0, 0.5f));
}

static const check checks[] = {
    {"a lock holds one axis and no other", locks_hold, TN_CAN_AXIS_LOCKS, NULL},
    {"a one-way platform holds only from above", platforms_hold_from_above, TN_CAN_ONE_WAY, NULL},
    {"a load adds mass and inertia for a step", loads_add_mass, TN_CAN_LOADS, NULL},
    {"a load lets its body sleep", loads_let_bodies_sleep, TN_CAN_LOADS, NULL},
};

const suite restraint_suite = SUITE("solver", checks);
