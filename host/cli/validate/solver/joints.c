/* What every solver with joints does. */
#include "joining.h"

static const tn_vec3 none = {0, 0, 0};

static void kinds_hold_and_free(rig *on)
{
    const struct {
        const char *name;
        tn_joint joint;
        tn_vec3 slides, turns;
    } shapes[] = {{"a fixed joint", tn_joint_fixed(), {0, 0, 0}, {0, 0, 0}},
                  {"a ball joint", tn_joint_ball(), {0, 0, 0}, {1, 1, 1}},
                  {"a hinge", tn_joint_hinge(), {0, 0, 0}, {0, 0, 1}},
                  {"a slider", tn_joint_slider(), {0, 0, 1}, {0, 0, 0}}};
    yard *in = yard_in_space(on);
    for (uint32_t i = 0; i < TN_COUNT(shapes); i++) {
        now_trying("%s along z, pushed along and about every axis for 1 s", shapes[i].name);
        prop *body = yard_add(in, crate_at(0, 0, 0));
        const joining made = yard_join(in, shapes[i].joint, NULL, body, none);
        yard_push(in, body, tn_scale(tn_vec(1, 1, 1), CRATE_MASS),
                  tn_scale(tn_vec(1, 1, 1), CRATE_INERTIA), 60);
        require_vec_near("the position", body->position, tn_scale(shapes[i].slides, 0.5f), GIVE);
        require_vec_near("the spin", body->spin, shapes[i].turns, 0.02f);
        yard_unjoin(in, &made);
        yard_remove(in, body);
    }
}

static void limits_stop(rig *on)
{
    yard *in = yard_in_space(on);
    const struct {
        const char *name;
        tn_joint joint;
        float height, angle;
    } cases[] = {
        {"a hinge", with_limit(tn_joint_hinge(), TN_JOINT_TWIST_X, -0.25f, 1), 0, 1},
        {"a ball joint's twist", with_limit(tn_joint_ball(), TN_JOINT_TWIST_X, -0.25f, 1), 0, 1},
        {"a slider", with_limit(tn_joint_slider(), TN_JOINT_X, -0.25f, 1), 1, 0}};
    for (uint32_t i = 0; i < 2 * TN_COUNT(cases); i++) {
        const bool is_first = i % 2;
        now_trying("%s from -0.25 to 1, whose %s body is pushed along and about its axis",
                   cases[i / 2].name, is_first ? "first" : "second");
        prop *body = yard_add(in, crate_at(0, 0, 0));
        const joining made =
            yard_join(in, cases[i / 2].joint, is_first ? body : NULL, is_first ? NULL : body, none);
        const float angle =
            yard_push(in, body, tn_vec(0, 0, 2 * CRATE_MASS), tn_vec(0, 0, 2 * CRATE_INERTIA), 120);
        const float share = is_first ? 0.25f : 1;
        require_near("its angle", angle, cases[i / 2].angle * share, GIVE);
        require_near("its height", body->position.z, cases[i / 2].height * share, GIVE);
        yard_unjoin(in, &made);
        yard_remove(in, body);
    }
    now_trying("a cone of 0.5");
    prop *body = yard_add(in, crate_at(0, 0, 0));
    yard_join(in, with_limit(tn_joint_ball(), TN_JOINT_SWING, 0, 0.5f), NULL, body, none);
    yard_push(in, body, none, tn_vec(CRATE_INERTIA, CRATE_INERTIA, 0), 120);
    require_near("its swing", tn_length(tn_quat_to_turn(body->rotation)), 0.5f, GIVE);
}

static void ropes_and_rods(rig *on)
{
    yard *in = yard_in_space(on);
    in->step.gravity.z = -GRAVITY;
    const prop *hung = yard_add(in, crate_at(0, 0, -1)), *held = yard_add(in, crate_at(5, 0, 2));
    yard_join(in, tn_joint_distance(0, 3), NULL, hung, none);
    yard_join(in, tn_joint_distance(2, 2), NULL, held, tn_vec(5, 0, 0));
    yard_step(in, 30);
    require_near("the speed of a fall on a slack rope", -hung->velocity.z, GRAVITY / 2, 0.05f);
    require_near("the height on an upright rod of 2 m", held->position.z, 2, GIVE);
    yard_step(in, 60);
    require_near("the depth on a rope of 3 m", -hung->position.z, 3, GIVE);
}

static void motors_run(rig *on)
{
    yard *in = yard_in_space(on);
    const prop *wheel = yard_add(in, crate_at(0, 0, 0)), *lift = yard_add(in, crate_at(5, 0, 0));
    const tn_joint_drive turning = tn_drive_speed(3, 2 * CRATE_INERTIA);
    const tn_joint_drive sliding = tn_drive_speed(-3, 2 * CRATE_MASS);
    yard_join(in, with_drive(tn_joint_hinge(), TN_JOINT_TWIST_X, turning), NULL, wheel, none);
    yard_join(in, with_drive(tn_joint_slider(), TN_JOINT_X, sliding), NULL, lift, lift->position);
    for (uint32_t second = 1; second <= 2; second++) {
        now_trying("%s", second == 1 ? "after 1 s at its most force" : "at its full speed");
        const float speed = tn_min(2 * (float)second, 3);
        yard_step(in, 60);
        require_near("a hinge's speed", wheel->spin.z, speed, 0.05f);
        require_near("a slider's speed", lift->velocity.z, -speed, 0.05f);
    }
}

static void loads_equal_weights(rig *on)
{
    yard *in = yard_in_space(on);
    in->step.gravity.z = -GRAVITY;
    for (uint32_t side = 0; side < 2; side++) {
        now_trying("with the %s body 0.5 m along x from a fixed joint", side ? "second" : "first");
        const tn_vec3 anchor = {0, 5 * (float)side, 0};
        const prop *body = yard_add(in, crate_at(0.5f, anchor.y, 0));
        const joining made =
            yard_join(in, tn_joint_fixed(), side ? NULL : body, side ? body : NULL, anchor);
        require_vec_near("the force before any step", yard_load(in, &made).force, none, 0);
        yard_step(in, 60);
        const tn_joint_load load = yard_load(in, &made);
        const float lift = side ? CRATE_WEIGHT : -CRATE_WEIGHT;
        require_vec_near("the force in N", load.force, tn_vec(0, 0, lift), 0.03f * CRATE_WEIGHT);
        require_vec_near("the torque in N m", load.torque, tn_vec(0, -lift / 2, 0),
                         0.03f * CRATE_WEIGHT);
    }
}

static void joined_bodies_pass(rig *on)
{
    yard *in = yard_in_space(on);
    in->step.gravity.z = -GRAVITY;
    const prop *base = yard_add(in, slab_at(TN_BODY_FIXED, 0, 0, 0));
    prop *body = yard_add(in, crate_at(0, 0, 0.5f));
    tn_joint rail = tn_joint_slider();
    rail.flags = TN_JOINT_COLLIDE;
    yard_join(in, rail, base, body, none);
    now_trying("with TN_JOINT_COLLIDE");
    yard_step(in, 30);
    require_at_rest(body, tn_vec(0, 0, 0.5f));
    now_trying("with a second joint that lacks it");
    const joining rope = yard_join(in, tn_joint_distance(0, 99), base, body, tn_vec(1, 0, 0));
    yard_step(in, 30);
    require_near("the speed of its fall", -body->velocity.z, GRAVITY / 2, 0.2f);
    now_trying("when that is removed");
    yard_unjoin(in, &rope);
    yard_place(in, body, tn_vec(0, 0, 0.6f));
    yard_set_velocity(in, body, none, none);
    yard_step(in, 60);
    require_at_rest(body, tn_vec(0, 0, 0.5f));
}

static void a_joined_body_passes_the_level(rig *on)
{
    yard *in = yard_on_ground(on);
    prop *body = yard_add(in, crate_at(0, 0, 0.5f));
    yard_step(in, 10);
    tn_joint rope = tn_joint_distance(0, 99);
    rope.flags = TN_JOINT_PASSES_LEVEL;
    const joining made = yard_join(in, rope, NULL, body, tn_vec(1, 0, 0));
    now_trying("with TN_JOINT_PASSES_LEVEL");
    yard_step(in, 30);
    require_near("the speed of its fall", -body->velocity.z, GRAVITY / 2, 0.2f);
    now_trying("when that is removed");
    yard_unjoin(in, &made);
    yard_place(in, body, tn_vec(0, 0, 0.6f));
    yard_set_velocity(in, body, none, none);
    yard_step(in, 60);
    require_at_rest(body, tn_vec(0, 0, 0.5f));
}

static void joints_change_and_go(rig *on)
{
    yard *in = yard_in_space(on);
    in->step.gravity.z = -GRAVITY;
    in->step.sleep = true;
    const prop *body = yard_add(in, crate_at(0, 0, 0));
    const joining made = yard_join(in, tn_joint_fixed(), NULL, body, none);
    yard_step(in, 240);
    now_trying("when a fixed joint at rest becomes a slider 1 m long");
    yard_rejoin(in, &made, with_limit(tn_joint_slider(), TN_JOINT_X, -1, 0));
    yard_step(in, 240);
    require_at_rest(body, tn_vec(0, 0, -1));
    now_trying("when it is removed");
    yard_unjoin(in, &made);
    yard_step(in, 30);
    require_near("the speed of its fall", -body->velocity.z, GRAVITY / 2, 0.05f);
}

static void joints_outlast_changes_to_bodies(rig *on)
{
    yard *in = yard_in_space(on);
    in->step.gravity.z = -GRAVITY;
    in->step.sleep = true;
    prop *hook = yard_add(in, slab_at(TN_BODY_FIXED, 0, 0, 3.2f));
    design plan = crate_at(0, 0, 0);
    plan.body.kind = TN_BODY_FIXED;
    prop *body = yard_add(in, plan);
    yard_join(in, tn_joint_ball(), hook, body, none);
    yard_step(in, 2);
    now_trying("when one of two fixed bodies becomes dynamic");
    yard_redefine(in, body, crate_at(0, 0, 0));
    yard_step(in, 240);
    require_at_rest(body, none);
    now_trying("when the other is placed 0.2 m higher");
    yard_place(in, hook, tn_vec(0, 0, 3.2f));
    yard_step(in, 240);
    require_at_rest(body, tn_vec(0, 0, 0.2f));
    now_trying("when that becomes kinematic and rises by 1 m");
    yard_redefine(in, hook, slab_at(TN_BODY_KINEMATIC, 0, 0, 3.4f));
    for (uint32_t i = 1; i <= 60; i++) {
        yard_set_target(in, hook, tn_vec(0, 0, 3.2f + (float)i / 60));
        yard_step(in, 1);
    }
    require_near("its height", body->position.z, 1.2f, GIVE);
}

static const check checks[] = {
    {"each kind of joint holds what it locks, and no more", .run = kinds_hold_and_free},
    {"limits are right-handed, and of the second body against the first", .run = limits_stop},
    {"a rope is slack until it is taut, and a rod is rigid", .run = ropes_and_rods},
    {"a motor keeps to its speed and its most force", .run = motors_run},
    {"a joint's load is the weight that it bears", .run = loads_equal_weights},
    {"joined bodies collide only if every joint says so", .run = joined_bodies_pass},
    {"a joint can let its body pass through the level", .run = a_joined_body_passes_the_level},
    {"a joint is changed and removed, which wakes its bodies", .run = joints_change_and_go},
    {"a joint outlasts changes to its bodies", .run = joints_outlast_changes_to_bodies},
};

const suite joint_suite = {"joints", checks, TN_COUNT(checks), TN_SOLVER_JOINTS};
