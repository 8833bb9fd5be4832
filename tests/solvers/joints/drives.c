/* Motors, friction and springs. */
#include "bench.h"

static void a_motor_turns_b_against_a_at_its_speed(void **state)
{
    bench *at = in_space(state);
    const tn_id a = add_cube(at, NOTHING), b = add_cube(at, tn_scale(ASKEW, 2));
    const tn_id c = add_cube(at, tn_vec(9, 0, 0)), d = add_cube(at, tn_vec(9, 0, 0));
    const tn_id hinge =
        join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, tn_drive_speed(4, INFINITY)), a, b,
             ASKEW, ASKEW);
    join(at, driven(tn_joint_slider(), TN_JOINT_X, tn_drive_speed(-1, INFINITY)), c, d,
         tn_vec(9, 0, 0), ASKEW);
    run(at, 2 * RATE);
    assert_vec_near(spin_of(at, a), tn_scale(ASKEW, -2), 0.02f);
    assert_vec_near(spin_of(at, b), tn_scale(ASKEW, 2), 0.02f);
    assert_near(measure(at, hinge, TN_JOINT_TWIST_X), 8, 4 * DT);
    assert_vec_near(velocity_of(at, c), tn_scale(ASKEW, 0.5f), 0.005f);
    assert_vec_near(velocity_of(at, d), tn_scale(ASKEW, -0.5f), 0.005f);
}

static void a_motor_accelerates_by_its_most_force(void **state)
{
    bench *at = in_space(state);
    const tn_id door = add_cube(at, tn_vec(0.5f, 0, 0)), drawer = add_cube(at, tn_vec(9, 0, 0));
    const tn_id hinge = join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, tn_drive_speed(-9, 5)),
                             TN_ID_WORLD, door, NOTHING, ALONG_Z);
    const tn_id slider = join(at, driven(tn_joint_slider(), TN_JOINT_X, tn_drive_speed(9, 24)),
                              TN_ID_WORLD, drawer, tn_vec(9, 0, 0), ASKEW);
    run(at, RATE);
    assert_near(spin_of(at, door).z, -5 / (INERTIA + MASS / 4), 0.02f);
    assert_vec_near(velocity_of(at, drawer), tn_scale(ASKEW, 24 / MASS), 0.02f);
    assert_vec_near(load_of(at, hinge).torque, tn_vec(0, 0, -5), 0.1f);
    assert_vec_near(load_of(at, slider).force, tn_scale(ASKEW, 24), 0.5f);
}

static void a_slow_motor_never_lets_its_body_sleep(void **state)
{
    bench *at = in_space(state);
    const tn_id hand = add_cube(at, NOTHING);
    const tn_id hinge =
        join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, tn_drive_speed(0.01f, 9)), TN_ID_WORLD,
             hand, NOTHING, ALONG_Z);
    run(at, 5 * RATE);
    assert_near(measure(at, hinge, TN_JOINT_TWIST_X), 0.05f, 0.001f);
    rejoin(at, hinge, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, tn_drive_speed(0, 9)));
    run(at, 5 * RATE);
    assert_int_equal(is_asleep(at, hand), can(state, TN_CAN_SLEEP));
}

static void a_motor_of_any_strength_stops_at_its_limit_and_can_leave_it(void **state)
{
    const tn_joint shapes[] = {tn_joint_hinge(), tn_joint_slider()};
    const uint32_t measures[] = {TN_JOINT_TWIST_X, TN_JOINT_X};
    for (uint32_t i = 0; i < TN_COUNT(shapes); i++) {
        bench *at = in_space(state);
        const uint32_t which = measures[i];
        const tn_joint shape = limited(shapes[i], which, -1, 0.5f);
        const tn_id joint = join(at, driven(shape, which, tn_drive_speed(7, INFINITY)), TN_ID_WORLD,
                                 add_cube(at, NOTHING), NOTHING, ASKEW);
        for (int tick = 0; tick < RATE; tick++) {
            run(at, 1);
            assert_below(measure(at, joint, which), 0.5f + GIVE);
        }
        assert_near(measure(at, joint, which), 0.5f, GIVE);
        rejoin(at, joint, driven(shape, which, tn_drive_speed(-9, i ? MASS : INERTIA)));
        run(at, RATE);
        assert_near(measure(at, joint, which), 0, DT * our_share(at, 0.3f));
    }
}

static void friction_holds_a_smaller_load_and_slows_a_larger(void **state)
{
    for (int share = 1; share <= 3; share += 2) {
        bench *at = under_gravity(state);
        const float friction = WEIGHT * (float)share / 2;
        const tn_id cube = add_cube(at, NOTHING);
        join(at, driven(tn_joint_slider(), TN_JOINT_X, tn_drive_speed(0, friction)), TN_ID_WORLD,
             cube, NOTHING, ALONG_Z);
        run(at, RATE);
        assert_near(velocity_of(at, cube).z, tn_min(0, (friction - WEIGHT) / MASS), 0.02f);
    }
}

static void a_balls_friction_slows_a_spin_about_each_axis(void **state)
{
    need(state, TN_CAN_BALL_DRIVES);
    const tn_vec3 axes[] = {ALONG_X, ALONG_Y, ALONG_Z};
    for (uint32_t i = 0; i < 3; i++) {
        bench *at = in_space(state);
        const tn_id cube = add_cube(at, NOTHING);
        join(at, driven_ball(tn_drive_speed(0, INERTIA)), TN_ID_WORLD, cube, NOTHING, ALONG_X);
        launch(at, cube, NOTHING, axes[i]);
        run(at, RATE / 2);
        assert_vec_near(spin_of(at, cube), tn_scale(axes[i], 0.5f), 0.02f);
        run(at, RATE);
        assert_vec_near(spin_of(at, cube), NOTHING, 0.001f);
    }
}

static void a_balls_motor_turns_it_and_stops_at_its_cone(void **state)
{
    need(state, TN_CAN_BALL_DRIVES);
    bench *at = in_space(state);
    tn_joint ball = limited(driven_ball(tn_drive_speed(0, INFINITY)), TN_JOINT_SWING, 0, 1);
    ball.drives[TN_JOINT_TWIST_Z].speed = -1;
    const tn_id joint = join(at, ball, TN_ID_WORLD, add_cube(at, NOTHING), NOTHING, ASKEW);
    run(at, RATE / 2);
    assert_near(measure(at, joint, TN_JOINT_TWIST_Z), -0.5f, DT);
    run(at, 10 * RATE);
    assert_near(measure(at, joint, TN_JOINT_TWIST_Z), -1, ANGULAR_GIVE);
}

static void a_drive_on_one_twist_of_a_ball_leaves_the_others_free_or_is_refused(void **state)
{
    need(state, TN_CAN_BALL_DRIVES);
    const tn_vec3 axes[] = {ALONG_X, ALONG_Y, ALONG_Z};
    for (uint32_t i = 0; i < 3; i++) {
        bench *at = in_space(state);
        const tn_id cube = add_cube(at, NOTHING);
        const tn_joint ball = driven(tn_joint_ball(), TN_JOINT_TWIST_X + i, tn_drive_speed(0, 99));
        tn_error error;
        if (try_join(at, ball, TN_ID_WORLD, cube, NOTHING, ALONG_X, NULL, &error) != TN_OK) {
            assert_false(can(state, TN_CAN_GENERIC_JOINTS));
            assert_contains(error.message, "one drive for a ball joint's twists");
            continue;
        }
        launch(at, cube, NOTHING, tn_add(axes[i], axes[(i + 1) % 3]));
        run(at, 3);
        assert_vec_near(spin_of(at, cube), axes[(i + 1) % 3], 0.05f);
    }
}

static void check_arrival(bench *at, tn_id joint, uint32_t which, float target, int ticks)
{
    const float sign = target > measure(at, joint, which) ? 1 : -1;
    for (int tick = 0; tick < ticks; tick++) {
        run(at, 1);
        assert_below(sign * (measure(at, joint, which) - target), GIVE);
    }
    assert_near(measure(at, joint, which), target, GIVE * our_share(at, 0.3f));
}

static void a_target_is_reached_with_no_overshoot_by_strong_and_weak_motors(void **state)
{
    need(state, TN_CAN_JOINT_TARGETS);
    for (int weak = 0; weak < 2; weak++) {
        bench *at = in_space(state);
        const tn_joint_drive turn = tn_drive_target(-2, weak ? 20 : INFINITY);
        const tn_joint_drive slide = tn_drive_target(1.5f, weak ? 40 : INFINITY);
        const tn_id hinge = join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, turn), TN_ID_WORLD,
                                 add_cube(at, tn_vec(0.5f, 0, 0)), NOTHING, ALONG_Z);
        check_arrival(at, hinge, TN_JOINT_TWIST_X, -2, weak ? 3 * RATE : RATE);
        const tn_id slider = join(at, driven(tn_joint_slider(), TN_JOINT_X, slide), TN_ID_WORLD,
                                  add_cube(at, tn_vec(9, 0, 0)), tn_vec(9, 0, 0), ASKEW);
        check_arrival(at, slider, TN_JOINT_X, 1.5f, weak ? 3 * RATE : RATE);
    }
}

static void a_target_may_be_turns_away(void **state)
{
    need(state, TN_CAN_JOINT_TARGETS);
    need(state, TN_CAN_WINDING_JOINTS);
    const tn_joint_drive drives[] = {tn_drive_target(2.25f * TURN, INFINITY),
                                     tn_drive_frequency(2.25f * TURN, 1, 1)};
    for (uint32_t i = 0; i < (can(state, TN_CAN_JOINT_SPRINGS) ? 2u : 1u); i++) {
        bench *at = in_space(state);
        const tn_id hinge = join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, drives[i]),
                                 TN_ID_WORLD, add_cube(at, NOTHING), NOTHING, ASKEW);
        check_arrival(at, hinge, TN_JOINT_TWIST_X, 2.25f * TURN, 3 * RATE);
    }
}

static void a_ball_goes_to_a_pose(void **state)
{
    need(state, TN_CAN_BALL_DRIVES);
    need(state, TN_CAN_JOINT_TARGETS);
    const tn_joint_drive drives[] = {tn_drive_target(0, INFINITY), tn_drive_frequency(0, 2, 1)};
    const float pose[] = {0.4f, -0.9f, 0.6f};
    for (uint32_t i = 0; i < (can(state, TN_CAN_JOINT_SPRINGS) ? 2u : 1u); i++) {
        bench *at = in_space(state);
        tn_joint ball = driven_ball(drives[i]);
        for (uint32_t j = 0; j < 3; j++) {
            ball.drives[TN_JOINT_TWIST_X + j].target = pose[j];
        }
        const tn_id joint = join(at, ball, add_cube(at, NOTHING), add_cube(at, ASKEW),
                                 tn_scale(ASKEW, 0.5f), ASKEW);
        run(at, 2 * RATE);
        for (uint32_t j = 0; j < 3; j++) {
            assert_near(measure(at, joint, TN_JOINT_TWIST_X + j), pose[j], ANGULAR_GIVE);
        }
    }
}

static void a_winch_reels_in_at_its_speed(void **state)
{
    need(state, TN_CAN_DISTANCE_DRIVES);
    bench *at = under_gravity(state);
    const tn_joint winch =
        driven(tn_joint_distance(1, 9), TN_JOINT_DISTANCE, tn_drive_speed(-2, INFINITY));
    const tn_id joint =
        join(at, winch, TN_ID_WORLD, add_cube(at, tn_vec(0, 0, -5)), NOTHING, ASKEW);
    run(at, RATE);
    assert_near(measure(at, joint, TN_JOINT_DISTANCE), 3, 2 * DT);
    run(at, 2 * RATE);
    assert_near(measure(at, joint, TN_JOINT_DISTANCE), 1, GIVE);
}

/* The body is off the axis, so that the locks add to the mass that the spring moves. */
static void a_scaled_spring_has_its_frequency_whatever_it_moves(void **state)
{
    need(state, TN_CAN_JOINT_SPRINGS);
    const tn_joint_drive spring = tn_drive_frequency(0, 1.5f, 0);
    const tn_joint shapes[] = {driven(tn_joint_slider(), TN_JOINT_X, spring),
                               driven(tn_joint_hinge(), TN_JOINT_TWIST_X, spring),
                               driven_ball(spring)};
    const uint32_t measures[] = {TN_JOINT_X, TN_JOINT_TWIST_X, TN_JOINT_TWIST_Y};
    for (uint32_t i = 0; i < (can(state, TN_CAN_BALL_DRIVES) ? 6u : 4u); i++) {
        bench *at = in_space(state);
        const uint32_t shape = i / 2;
        const tn_vec3 arm = shape == 2 ? tn_vec(0.6f, 0, 0) : tn_vec(0, 0, 0.6f);
        const tn_id a = i % 2 ? add_cube(at, tn_negate(arm)) : TN_ID_WORLD, b = add_cube(at, arm);
        const tn_id joint = join(at, shapes[shape], a, b, NOTHING, ALONG_X);
        launch(at, b, shape ? NOTHING : ALONG_X, tn_vec(shape == 1 ? 4 : 0, shape == 2 ? 4 : 0, 0));
        assert_near(period_of(at, joint, measures[shape]) * 1.5f, 1, 0.03f);
    }
}

static void a_spring_gives_by_the_load_over_its_stiffness(void **state)
{
    need(state, TN_CAN_JOINT_SPRINGS);
    bench *at = under_gravity(state);
    const tn_joint_drive linear = {TN_DRIVE_SPRING, 2, 0, 600, 170, INFINITY};
    const tn_joint_drive angular = {TN_DRIVE_SPRING, 0.5f, 0, 100, 28, INFINITY};
    const tn_id wheel = add_cube(at, tn_vec(9, 0, 0));
    const tn_id slider = join(at, driven(tn_joint_slider(), TN_JOINT_X, linear), TN_ID_WORLD,
                              add_cube(at, NOTHING), NOTHING, ALONG_Z);
    const tn_id hinge = join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, angular), TN_ID_WORLD,
                             wheel, tn_vec(9, 0, 0), ALONG_Z);
    push_for(at, 3 * RATE, wheel, NOTHING, tn_vec(0, 0, 30));
    assert_near(measure(at, slider, TN_JOINT_X), 2 - WEIGHT / 600, GIVE);
    assert_near(measure(at, hinge, TN_JOINT_TWIST_X), 0.5f + 30.0f / 100, ANGULAR_GIVE);
    if (can(state, TN_CAN_DISTANCE_DRIVES)) {
        const tn_id bungee =
            join(at, driven(tn_joint_distance(0, INFINITY), TN_JOINT_DISTANCE, linear), TN_ID_WORLD,
                 add_cube(at, tn_vec(0, 9, -2)), tn_vec(0, 9, 0), ALONG_X);
        run(at, 3 * RATE);
        assert_near(measure(at, bungee, TN_JOINT_DISTANCE), 2 + WEIGHT / 600, GIVE);
    }
}

static void a_spring_keeps_to_its_most_force_and_a_damper_to_its_speed(void **state)
{
    need(state, TN_CAN_JOINT_SPRINGS);
    bench *at = in_space(state);
    const tn_joint_drive capped = {TN_DRIVE_SPRING, 9, 0, 1000, 0, 24};
    const tn_joint_drive damper = {TN_DRIVE_SPRING, 0, 3, 0, INERTIA, INFINITY};
    const tn_id cube = add_cube(at, NOTHING), wheel = add_cube(at, tn_vec(9, 0, 0));
    join(at, driven(tn_joint_slider(), TN_JOINT_X, capped), TN_ID_WORLD, cube, NOTHING, ALONG_Z);
    join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, damper), TN_ID_WORLD, wheel,
         tn_vec(9, 0, 0), ALONG_Z);
    run(at, 2 * RATE);
    assert_near(velocity_of(at, cube).z, 2 * 24 / MASS, 0.04f);
    assert_near(spin_of(at, wheel).z, 3 * (1 - expf(-2)), 0.05f * our_share(at, 0.1f));
}

static void a_spring_whose_target_is_beyond_a_limit_presses_on_it(void **state)
{
    need(state, TN_CAN_JOINT_SPRINGS);
    const tn_joint_drive closer = {TN_DRIVE_SPRING, -0.5f, 0, 100, 28, INFINITY};
    for (int torque = 40; torque <= 70; torque += 30) {
        bench *at = in_space(state);
        const tn_joint hinge = limited(tn_joint_hinge(), TN_JOINT_TWIST_X, 0, 2);
        const tn_id door = add_cube(at, NOTHING);
        const tn_id joint =
            join(at, driven(hinge, TN_JOINT_TWIST_X, closer), TN_ID_WORLD, door, NOTHING, ASKEW);
        push_for(at, 2 * RATE, door, NOTHING, tn_scale(ASKEW, (float)torque));
        assert_near(measure(at, joint, TN_JOINT_TWIST_X), tn_max(0, (float)torque / 100 - 0.5f),
                    ANGULAR_GIVE);
    }
}

int test_drives(bench *at)
{
    const struct CMUnitTest tests[] = {
        TEST(a_motor_turns_b_against_a_at_its_speed),
        TEST(a_motor_accelerates_by_its_most_force),
        TEST(a_slow_motor_never_lets_its_body_sleep),
        TEST(a_motor_of_any_strength_stops_at_its_limit_and_can_leave_it),
        TEST(friction_holds_a_smaller_load_and_slows_a_larger),
        TEST(a_balls_friction_slows_a_spin_about_each_axis),
        TEST(a_balls_motor_turns_it_and_stops_at_its_cone),
        TEST(a_drive_on_one_twist_of_a_ball_leaves_the_others_free_or_is_refused),
        TEST(a_target_is_reached_with_no_overshoot_by_strong_and_weak_motors),
        TEST(a_target_may_be_turns_away),
        TEST(a_ball_goes_to_a_pose),
        TEST(a_winch_reels_in_at_its_speed),
        TEST(a_scaled_spring_has_its_frequency_whatever_it_moves),
        TEST(a_spring_gives_by_the_load_over_its_stiffness),
        TEST(a_spring_keeps_to_its_most_force_and_a_damper_to_its_speed),
        TEST(a_spring_whose_target_is_beyond_a_limit_presses_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
