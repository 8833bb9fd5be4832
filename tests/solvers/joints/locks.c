/* What each kind of joint holds and frees, and its limits. */
#include "bench.h"

static void each_shape_holds_what_it_locks_and_frees_the_rest(void **state)
{
    const tn_joint shapes[] = {tn_joint_fixed(), tn_joint_ball(), tn_joint_hinge(),
                               tn_joint_slider()};
    const tn_quat frame = tn_joint_frame(NOTHING, ASKEW).rotation;
    const tn_vec3 axes[] = {ALONG_X, ALONG_Y, ALONG_Z};
    for (uint32_t i = 0; i < 6 * TN_COUNT(shapes); i++) {
        const uint32_t pushed = i % 6;
        const tn_vec3 axis = tn_rotate(frame, axes[pushed % 3]);
        bench *at = in_space(state);
        const tn_id cube = add_cube(at, tn_vec(1, 2, 3));
        const tn_id joint = join(at, shapes[i / 6], TN_ID_WORLD, cube, tn_vec(1, 2, 3), ASKEW);
        push_for(at, RATE, cube, tn_scale(axis, pushed < 3 ? MASS : 0),
                 tn_scale(axis, pushed < 3 ? 0 : INERTIA));
        for (uint32_t j = 0; j < 6; j++) {
            const bool moves = j == pushed && tn_limit_is_free(shapes[i / 6].limits[j]);
            /* a t^2 / 2, which a step of velocity first overshoots by up to a t dt / 2. */
            assert_near(measure(at, joint, j), moves ? 0.5f : 0,
                        (moves ? DT : GIVE) * our_share(at, 0.3f));
        }
    }
}

static void a_pendulum_has_its_period(void **state)
{
    const tn_joint shapes[] = {tn_joint_hinge(), tn_joint_ball(), tn_joint_distance(2, 2)};
    for (uint32_t i = 0; i < TN_COUNT(shapes); i++) {
        bench *at = under_gravity(state);
        const tn_id bob = add_cube(at, tn_vec(0, 0, -2));
        const tn_id joint = join(at, shapes[i], TN_ID_WORLD, bob, NOTHING, ALONG_X);
        const bool turns = i < 2;
        launch(at, bob, tn_vec(0, 0.6f, 0), tn_vec(turns ? 0.3f : 0, 0, 0));
        const float inertia = MASS * 2 * 2 + (turns ? INERTIA : 0);
        assert_near(period_of(at, joint, turns ? TN_JOINT_TWIST_X : TN_JOINT_Y),
                    TURN * sqrtf(inertia / (WEIGHT * 2)), 0.02f);
    }
}

static void joined_bodies_keep_their_momentum(void **state)
{
    bench *at = in_space(state);
    const tn_id a = add_cube(at, NOTHING), b = add_cube(at, tn_vec(2, 0, 0));
    join(at, tn_joint_fixed(), a, b, ALONG_X, ASKEW);
    launch(at, b, ALONG_Y, NOTHING);
    run(at, RATE / 2);
    assert_vec_near(tn_add(velocity_of(at, a), velocity_of(at, b)), ALONG_Y, 0.001f);
    const tn_vec3 spin = {0, 0, MASS / (2 * INERTIA + 2 * MASS)};
    assert_vec_near(spin_of(at, a), spin, 0.01f);
    assert_vec_near(spin_of(at, b), spin, 0.01f);
}

static void a_rope_is_slack_until_it_is_taut(void **state)
{
    bench *at = under_gravity(state);
    const tn_id bob = add_cube(at, tn_vec(0, 0, -1));
    const tn_id rope = join(at, tn_joint_distance(0, 3), TN_ID_WORLD, bob, NOTHING, ALONG_X);
    run(at, RATE / 2);
    assert_near(velocity_of(at, bob).z, -GRAVITY / 2, 0.01f);
    assert_vec_near(load_of(at, rope).force, NOTHING, 0.001f);
    run(at, RATE);
    assert_near(measure(at, rope, TN_JOINT_DISTANCE), 3, GIVE);
}

static void a_distance_has_a_least_length_and_may_be_nothing(void **state)
{
    bench *at = under_gravity(state);
    const tn_id propped = add_cube(at, tn_vec(0, 0, 3)), pinned = add_cube(at, tn_vec(5, 0, 0));
    join(at, tn_joint_distance(2, INFINITY), TN_ID_WORLD, propped, NOTHING, ALONG_X);
    join(at, tn_joint_distance(0, 0), TN_ID_WORLD, pinned, tn_vec(5, 0, 0), ALONG_X);
    run(at, RATE);
    assert_vec_near(position_of(at, propped), tn_vec(0, 0, 2), GIVE);
    assert_vec_near(position_of(at, pinned), tn_vec(5, 0, 0), GIVE);
}

/* Pushes the cube along or about ASKEW until it rests on each limit in turn, with the cube as the
 * second body and as the first. */
static void check_limits(void **state, tn_joint shape, uint32_t which, float least, float most)
{
    const bool slides = which == TN_JOINT_X;
    for (int i = 0; i < 4; i++) {
        const bool is_first = i & 1, to_most = i & 2;
        const float end = to_most ? most : least;
        if (isinf(end)) {
            continue;
        }
        bench *at = in_space(state);
        const tn_id cube = add_cube(at, NOTHING);
        const tn_id joint =
            join(at, limited(shape, which, least, most), is_first ? cube : TN_ID_WORLD,
                 is_first ? TN_ID_WORLD : cube, NOTHING, ASKEW);
        const tn_vec3 push = tn_scale(ASKEW, to_most == is_first ? -4 : 4);
        push_for(at, 4 * RATE, cube, tn_scale(push, slides ? MASS : 0),
                 tn_scale(push, slides ? 0 : INERTIA));
        assert_near(measure(at, joint, which), end, slides ? GIVE : ANGULAR_GIVE);
    }
}

static void limits_are_right_handed_and_of_b_against_a(void **state)
{
    check_limits(state, tn_joint_hinge(), TN_JOINT_TWIST_X, -20 * DEGREES, 110 * DEGREES);
    check_limits(state, tn_joint_ball(), TN_JOINT_TWIST_X, -20 * DEGREES, 50 * DEGREES);
    check_limits(state, tn_joint_slider(), TN_JOINT_X, -0.25f, 1);
}

static void limits_may_be_wide_one_sided_equal_or_away_from_zero(void **state)
{
    check_limits(state, tn_joint_hinge(), TN_JOINT_TWIST_X, -180 * DEGREES, 180 * DEGREES);
    check_limits(state, tn_joint_hinge(), TN_JOINT_TWIST_X, 20 * DEGREES, 60 * DEGREES);
    check_limits(state, tn_joint_hinge(), TN_JOINT_TWIST_X, 0.3f, 0.3f);
    check_limits(state, tn_joint_ball(), TN_JOINT_TWIST_X, 20 * DEGREES, 60 * DEGREES);
    check_limits(state, tn_joint_ball(), TN_JOINT_TWIST_X, 0, 0);
    check_limits(state, tn_joint_slider(), TN_JOINT_X, -INFINITY, 0.5f);
    check_limits(state, tn_joint_slider(), TN_JOINT_X, -0.6f, -0.2f);
    check_limits(state, tn_joint_slider(), TN_JOINT_X, 0.3f, 0.3f);
}

static void limits_may_be_turns_apart(void **state)
{
    need(state, TN_CAN_WINDING_JOINTS);
    check_limits(state, tn_joint_hinge(), TN_JOINT_TWIST_X, -1.25f * TURN, 2.1f * TURN);
    check_limits(state, tn_joint_hinge(), TN_JOINT_TWIST_X, -INFINITY, 0.75f * TURN);
}

static void a_cone_limits_the_swing_in_any_direction(void **state)
{
    const float cones[] = {0, 30 * DEGREES, 80 * DEGREES, 120 * DEGREES};
    for (uint32_t i = 0; i < 3 * TN_COUNT(cones); i++) {
        bench *at = in_space(state);
        const tn_id cube = add_cube(at, NOTHING);
        const tn_id joint = join(at, limited(tn_joint_ball(), TN_JOINT_SWING, 0, cones[i / 3]),
                                 TN_ID_WORLD, cube, NOTHING, ALONG_Z);
        const tn_vec3 about = tn_rotate(tn_quat_about(ALONG_Z, 110 * (float)(i % 3)), ALONG_X);
        push_for(at, 2 * RATE, cube, NOTHING, tn_scale(about, 2 * INERTIA));
        assert_near(measure(at, joint, TN_JOINT_SWING), cones[i / 3], ANGULAR_GIVE);
    }
}

static void a_limit_stops_without_bouncing(void **state)
{
    bench *at = in_space(state);
    const tn_id door = add_cube(at, NOTHING), drawer = add_cube(at, tn_vec(0, 5, 0));
    const tn_id hinge = join(at, limited(tn_joint_hinge(), TN_JOINT_TWIST_X, -1, 1), TN_ID_WORLD,
                             door, NOTHING, ALONG_Z);
    const tn_id slider = join(at, limited(tn_joint_slider(), TN_JOINT_X, -1, 1), TN_ID_WORLD,
                              drawer, tn_vec(0, 5, 0), ALONG_X);
    launch(at, door, NOTHING, tn_vec(0, 0, 3.1f));
    launch(at, drawer, tn_vec(-3.1f, 0, 0), NOTHING);
    run(at, RATE);
    assert_near(measure(at, hinge, TN_JOINT_TWIST_X), 1, ANGULAR_GIVE);
    assert_near(measure(at, slider, TN_JOINT_X), -1, GIVE);
}

/* Hinged at an edge, most of its momentum is not spin. */
static void nor_does_a_door_that_is_slammed(void **state)
{
    for (int speed = -9; speed <= 11; speed += 5) {
        bench *at = in_space(state);
        const tn_id door = add_cube(at, tn_vec(0.7f, 0, 0));
        const tn_id hinge = join(at, limited(tn_joint_hinge(), TN_JOINT_TWIST_X, -1, 1),
                                 TN_ID_WORLD, door, NOTHING, ALONG_Z);
        launch(at, door, tn_vec(0, 0.7f * (float)speed, 0), tn_vec(0, 0, (float)speed));
        run(at, 2 * RATE);
        assert_near(measure(at, hinge, TN_JOINT_TWIST_X), speed > 0 ? 1 : -1, ANGULAR_GIVE);
    }
}

static void a_body_that_cannot_turn_still_stops_at_a_sliders_limit(void **state)
{
    bench *at = under_gravity(state);
    const tn_id lift = add_cube(at, NOTHING);
    tn_body body = tn_body_definition(at->on.bodies, lift);
    body.flags |= TN_BODY_LOCK_ROTATION;
    assert_ok(at->on.bodies->redefine(at->on.bodies, lift, &body, &error));
    join(at, limited(tn_joint_slider(), TN_JOINT_X, -1, 1), TN_ID_WORLD, lift, NOTHING, ALONG_Z);
    run(at, 2 * RATE);
    assert_vec_near(position_of(at, lift), tn_vec(0, 0, -1), GIVE);
}

static void frames_are_within_the_pose_and_not_about_the_centre_of_mass(void **state)
{
    bench *at = under_gravity(state);
    const tn_id cube = add_cube(at, NOTHING);
    tn_body body = tn_body_definition(at->on.bodies, cube);
    body.centre = tn_unrotate(body.pose.rotation, tn_vec(0.25f * at->metre, 0, 0));
    assert_ok(at->on.bodies->redefine(at->on.bodies, cube, &body, &error));
    const tn_id joint = join(at, tn_joint_fixed(), TN_ID_WORLD, cube, tn_vec(-0.25f, 0, 0), ASKEW);
    run(at, RATE);
    assert_vec_near(position_of(at, cube), NOTHING, GIVE);
    assert_vec_near(load_of(at, joint).torque, tn_vec(0, -WEIGHT / 2, 0), 0.02f * WEIGHT);
}

static void a_soft_limit_gives_by_the_load_over_its_stiffness(void **state)
{
    need(state, TN_CAN_SOFT_LIMITS);
    bench *at = under_gravity(state);
    tn_joint slider = tn_joint_slider();
    slider.limits[TN_JOINT_X] = (tn_joint_limit){-0.1f, 1, 600, 170};
    const tn_id joint = join(at, slider, TN_ID_WORLD, add_cube(at, NOTHING), NOTHING, ALONG_Z);
    run(at, 3 * RATE);
    assert_near(measure(at, joint, TN_JOINT_X), -0.1f - WEIGHT / 600, GIVE);
}

static void a_generic_joint_limits_any_measure(void **state)
{
    need(state, TN_CAN_GENERIC_JOINTS);
    bench *at = in_space(state);
    const tn_id cube = add_cube(at, NOTHING);
    tn_joint planar = limited(tn_joint_locking(0x1c), TN_JOINT_Y, -1, 0.25f);
    planar = limited(planar, TN_JOINT_TWIST_Z, -0.5f, 1);
    const tn_id joint = join(at, planar, TN_ID_WORLD, cube, NOTHING, ALONG_X);
    push_for(at, 2 * RATE, cube, tn_vec(MASS, MASS, MASS), tn_vec(INERTIA, INERTIA, -INERTIA));
    assert_near(measure(at, joint, TN_JOINT_X), 2, 2 * DT);
    assert_near(measure(at, joint, TN_JOINT_Y), 0.25f, GIVE);
    assert_near(measure(at, joint, TN_JOINT_Z), 0, GIVE);
    assert_near(measure(at, joint, TN_JOINT_TWIST_Z), -0.5f, ANGULAR_GIVE);
}

int test_locks(bench *at)
{
    const struct CMUnitTest tests[] = {
        TEST(each_shape_holds_what_it_locks_and_frees_the_rest),
        TEST(a_pendulum_has_its_period),
        TEST(joined_bodies_keep_their_momentum),
        TEST(a_rope_is_slack_until_it_is_taut),
        TEST(a_distance_has_a_least_length_and_may_be_nothing),
        TEST(limits_are_right_handed_and_of_b_against_a),
        TEST(limits_may_be_wide_one_sided_equal_or_away_from_zero),
        TEST(limits_may_be_turns_apart),
        TEST(a_cone_limits_the_swing_in_any_direction),
        TEST(a_limit_stops_without_bouncing),
        TEST(nor_does_a_door_that_is_slammed),
        TEST(a_body_that_cannot_turn_still_stops_at_a_sliders_limit),
        TEST(frames_are_within_the_pose_and_not_about_the_centre_of_mass),
        TEST(a_soft_limit_gives_by_the_load_over_its_stiffness),
        TEST(a_generic_joint_limits_any_measure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
