/* What a solver with joints may claim besides. */
#include "joining.h"

static const tn_vec3 none = {0, 0, 0};

static prop *joined_crate(yard *in, tn_joint joint)
{
    prop *body = yard_add(in, crate_at(5 * (float)in->joint_count, 0, 0));
    yard_join(in, joint, NULL, body, body->position);
    return body;
}

static void targets_are_reached(rig *on)
{
    yard *in = yard_in_space(on);
    const tn_joint_drive motor = tn_drive_target(1, INFINITY);
    prop *lift = joined_crate(in, with_drive(tn_joint_slider(), TN_JOINT_X, motor));
    for (uint32_t i = 0; i < 60; i++) {
        yard_step(in, 1);
        require_between("the height on the way to a target of 1 m", lift->position.z, 0, 1 + GIVE);
    }
    require_near("the height after 1 s", lift->position.z, 1, GIVE);
}

static void springs_pull(rig *on)
{
    yard *in = yard_in_space(on);
    in->step.gravity.z = -GRAVITY;
    const tn_joint_drive plain = {TN_DRIVE_SPRING, 1, 0, 400, 126, INFINITY};
    const prop *first = joined_crate(in, with_drive(tn_joint_slider(), TN_JOINT_X, plain));
    const prop *second =
        joined_crate(in, with_drive(tn_joint_slider(), TN_JOINT_X, tn_drive_frequency(0, 1, 1)));
    yard_step(in, 180);
    require_near("the height on a spring of 400 N/m toward 1 m", first->position.z,
                 1 - CRATE_WEIGHT / 400, GIVE);
    require_near("the height on a spring of 1 Hz", second->position.z,
                 -GRAVITY / (float)(4 * TN_PI * TN_PI), GIVE);
}

static void balls_have_friction(rig *on)
{
    yard *in = yard_in_space(on);
    tn_joint ball = tn_joint_ball();
    for (uint32_t i = TN_JOINT_TWIST_X; i <= TN_JOINT_TWIST_Z; i++) {
        ball.drives[i] = tn_drive_speed(0, CRATE_INERTIA);
    }
    const tn_vec3 spins[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (uint32_t i = 0; i < TN_COUNT(spins); i++) {
        prop *body = joined_crate(in, ball);
        yard_set_velocity(in, body, none, spins[i]);
        yard_step(in, 30);
        require_vec_near("the spin after friction has had half of it", body->spin,
                         tn_scale(spins[i], 0.5f), 0.03f);
    }
}

static void winches_reel(rig *on)
{
    yard *in = yard_in_space(on);
    const prop *body = yard_add(in, crate_at(0, 0, -5));
    yard_join(in, with_drive(tn_joint_distance(0, 9), TN_JOINT_DISTANCE, tn_drive_speed(-2, 9000)),
              NULL, body, none);
    yard_step(in, 30);
    require_near("the speed at which it is reeled in", body->velocity.z, 2, 0.05f);
}

static void soft_limits_give(rig *on)
{
    yard *in = yard_in_space(on);
    in->step.gravity.z = -GRAVITY;
    tn_joint slider = tn_joint_slider();
    slider.limits[TN_JOINT_X] = (tn_joint_limit){-0.5f, 1, 400, 126};
    const prop *body = joined_crate(in, slider);
    yard_step(in, 180);
    require_near("the height on a limit of 400 N/m at -0.5 m", body->position.z,
                 -0.5f - CRATE_WEIGHT / 400, GIVE);
}

static void hinges_wind(rig *on)
{
    yard *in = yard_in_space(on);
    prop *body = joined_crate(in, with_limit(tn_joint_hinge(), TN_JOINT_TWIST_X, -1, 10));
    require_near("the angle at a limit of 10 radians",
                 yard_push(in, body, none, tn_vec(0, 0, 4 * CRATE_INERTIA), 240), 10, GIVE);
}

static void generic_joints_mix(rig *on)
{
    yard *in = yard_in_space(on);
    prop *body = joined_crate(in, with_limit(tn_joint_locking(0x34), TN_JOINT_Y, -1, 0.25f));
    yard_push(in, body, tn_scale(tn_vec(1, 1, 1), CRATE_MASS),
              tn_scale(tn_vec(1, 1, 1), CRATE_INERTIA), 120);
    now_trying("free along and about z, limited along y, and otherwise locked");
    require_vec_near("the position", body->position, tn_vec(0, 0.25f, 2), 2 * GIVE);
    require_vec_near("the spin", body->spin, tn_vec(0, 0, 2), 0.05f);
}

static const check checks[] = {
    {"a motor reaches its target with no overshoot", targets_are_reached, TN_CAN_JOINT_TARGETS,
     NULL},
    {"a spring gives by its stiffness or its frequency", springs_pull, TN_CAN_JOINT_SPRINGS, NULL},
    {"a ball joint has friction", balls_have_friction, TN_CAN_BALL_DRIVES, NULL},
    {"a motor reels in a rope", winches_reel, TN_CAN_DISTANCE_DRIVES, NULL},
    {"a soft limit gives", soft_limits_give, TN_CAN_SOFT_LIMITS, NULL},
    {"a hinge counts whole turns", hinges_wind, TN_CAN_WINDING_JOINTS, NULL},
    {"any measures can be free, limited or locked", generic_joints_mix, TN_CAN_GENERIC_JOINTS,
     NULL},
};

const suite joint_capability_suite = {"joints", checks, TN_COUNT(checks), TN_SOLVER_JOINTS};
