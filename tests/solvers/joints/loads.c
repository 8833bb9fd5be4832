/* What a joint does to its second body, and breaking. */
#include "bench.h"

static void assert_load(const bench *at, tn_id joint, tn_vec3 force, tn_vec3 torque)
{
    const tn_joint_load load = load_of(at, joint);
    assert_vec_near(load.force, force, 0.02f * WEIGHT * our_share(at, 0.05f));
    assert_vec_near(load.torque, torque, 0.02f * WEIGHT * our_share(at, 0.15f));
}

/* Every joint here is kept from moving, by its locks, a limit or friction. */
static void a_load_is_the_weight_and_its_moment(void **state)
{
    const tn_joint_drive brake = tn_drive_speed(0, 9 * WEIGHT);
    const tn_joint shapes[] = {tn_joint_fixed(),
                               limited(tn_joint_hinge(), TN_JOINT_TWIST_X, -1, 0),
                               driven(tn_joint_hinge(), TN_JOINT_TWIST_X, brake),
                               limited(tn_joint_slider(), TN_JOINT_X, 0, 1),
                               driven(tn_joint_slider(), TN_JOINT_X, brake),
                               driven_ball(brake)};
    const tn_vec3 arm = {0.4f, 0.1f, 0}, lift = {0, 0, WEIGHT};
    const uint32_t count = TN_COUNT(shapes) - (can(state, TN_CAN_BALL_DRIVES) ? 0 : 1);
    for (uint32_t i = 0; i < 2 * count; i++) {
        bench *at = under_gravity(state);
        const bool is_first = i % 2;
        const tn_id cube = add_cube(at, arm);
        const tn_vec3 axis = tn_vec(2.0f / 7, 3.0f / 7, 6.0f / 7);
        const tn_id joint =
            is_first ? join(at, shapes[i / 2], cube, TN_ID_WORLD, NOTHING, tn_negate(axis))
                     : join(at, shapes[i / 2], TN_ID_WORLD, cube, NOTHING, axis);
        assert_vec_near(load_of(at, joint).force, NOTHING, 0);
        const tn_vec3 force = is_first ? tn_negate(lift) : lift;
        run(at, RATE / 3);
        assert_load(at, joint, force, tn_cross(arm, force));
        run(at, 4 * RATE);
        assert_load(at, joint, force, tn_cross(arm, force));
    }
}

static void an_upright_hinge_bears_its_door_at_every_angle(void **state)
{
    bench *at = under_gravity(state);
    const tn_id door = add_cube(at, tn_vec(0.5f, 0, 0));
    const tn_id hinge =
        join(at, driven(tn_joint_hinge(), TN_JOINT_TWIST_X, tn_drive_speed(0.5f, 99)), TN_ID_WORLD,
             door, NOTHING, ALONG_Z);
    run(at, RATE);
    for (int tick = 0; tick < 4 * RATE; tick++) {
        run(at, 1);
        const tn_vec3 arm = position_of(at, door), lift = {0, 0, WEIGHT};
        assert_load(at, hinge, tn_add_scaled(lift, arm, -MASS * 0.5f * 0.5f), tn_cross(arm, lift));
    }
}

static void each_limit_pushes_back_as_hard_as_it_is_pushed(void **state)
{
    const tn_joint ball =
        limited(limited(tn_joint_ball(), TN_JOINT_TWIST_X, -0.2f, 0.3f), TN_JOINT_SWING, 0, 0.5f);
    const tn_vec3 across = tn_normalize(tn_cross(ASKEW, ALONG_X));
    const struct {
        tn_joint shape;
        tn_vec3 force, torque;
    } cases[] = {{limited(tn_joint_slider(), TN_JOINT_X, -0.2f, 0.3f), ASKEW, NOTHING},
                 {limited(tn_joint_hinge(), TN_JOINT_TWIST_X, -0.2f, 0.3f), NOTHING, ASKEW},
                 {ball, NOTHING, ASKEW},
                 {ball, NOTHING, across}};
    for (uint32_t i = 0; i < 2 * TN_COUNT(cases); i++) {
        bench *at = in_space(state);
        const tn_id cube = add_cube(at, NOTHING);
        const tn_id joint = join(at, cases[i / 2].shape, TN_ID_WORLD, cube, NOTHING, ASKEW);
        const tn_vec3 force = tn_scale(cases[i / 2].force, i % 2 ? 40 : -40);
        const tn_vec3 torque = tn_scale(cases[i / 2].torque, i % 2 ? 20 : -20);
        push_for(at, RATE, cube, force, torque);
        assert_load(at, joint, tn_negate(force), tn_negate(torque));
    }
}

static void a_limit_and_a_drive_share_a_load(void **state)
{
    const tn_joint_drive drives[] = {tn_drive_speed(-1, 10),
                                     {TN_DRIVE_SPRING, 0, 0, 30, 10, INFINITY}};
    for (uint32_t i = 0; i < (can(state, TN_CAN_JOINT_SPRINGS) ? 2u : 1u); i++) {
        bench *at = in_space(state);
        const tn_id drawer = add_cube(at, NOTHING), head = add_cube(at, tn_vec(9, 0, 0));
        const tn_joint rail = limited(tn_joint_slider(), TN_JOINT_X, -1, 0.3f);
        const tn_id slider =
            join(at, driven(rail, TN_JOINT_X, drives[i]), TN_ID_WORLD, drawer, NOTHING, ASKEW);
        push_for(at, 2 * RATE, drawer, tn_scale(ASKEW, 40), NOTHING);
        assert_load(at, slider, tn_scale(ASKEW, -40), NOTHING);
        if (can(state, TN_CAN_BALL_DRIVES)) {
            const tn_joint ball = limited(limited(driven_ball(drives[i]), TN_JOINT_SWING, 0, 0.5f),
                                          TN_JOINT_TWIST_X, -0.2f, 0.2f);
            const tn_id neck = join(at, ball, TN_ID_WORLD, head, tn_vec(9, 0, 0), ALONG_Z);
            push_for(at, 6 * RATE, head, NOTHING, tn_vec(60, 0, 25));
            /* It need not be at rest: the load is what the push leaves of its change of spin. */
            const tn_vec3 before = spin_of(at, head);
            push_for(at, 1, head, NOTHING, tn_vec(60, 0, 25));
            assert_load(at, neck, NOTHING,
                        tn_add_scaled(tn_vec(-60, 0, -25), tn_sub(spin_of(at, head), before),
                                      INERTIA / DT));
        }
    }
}

static void each_link_of_a_chain_bears_all_below_it(void **state)
{
    bench *at = under_gravity(state);
    const tn_joint shapes[] = {tn_joint_distance(0, 1), tn_joint_ball(), tn_joint_hinge()};
    tn_id links[3], above = TN_ID_WORLD;
    for (int i = 0; i < 3; i++) {
        const tn_id cube = add_cube(at, tn_vec(0, 0, (float)(-2 * i - 1)));
        links[i] = join(at, shapes[i], above, cube, tn_vec(0, 0, (float)(-2 * i)), ALONG_Y);
        above = cube;
    }
    run(at, 2 * RATE);
    for (int i = 0; i < 3; i++) {
        assert_load(at, links[i], tn_vec(0, 0, (float)(3 - i) * WEIGHT), NOTHING);
    }
}

static void a_joint_breaks_beyond_its_force_or_its_torque_and_not_below(void **state)
{
    for (int i = 0; i < 4; i++) {
        bench *at = under_gravity(state);
        const bool breaks = i & 1;
        tn_joint weld = tn_joint_fixed();
        *(i & 2 ? &weld.break_torque : &weld.break_force) =
            (i & 2 ? WEIGHT / 4 : WEIGHT) * (breaks ? 0.8f : 1.5f);
        const tn_id cube = add_cube(at, tn_vec(0.25f, 0, 0));
        join(at, weld, TN_ID_WORLD, cube, NOTHING, ASKEW);
        run(at, RATE);
        assert_int_equal(stage_count(&at->on, TN_EVENT_BROKE), breaks);
        assert_near(velocity_of(at, cube).z, breaks ? -GRAVITY : 0, 3 * GRAVITY * DT);
    }
}

/* Stopping 1 m/s within a tick takes a mean force of m / dt. */
static void a_blow_breaks_a_joint_by_its_mean_force_over_the_tick(void **state)
{
    for (int breaks = 0; breaks < 2; breaks++) {
        bench *at = in_space(state);
        tn_joint ball = tn_joint_ball();
        ball.break_force = MASS / DT * (breaks ? 0.5f : 1.5f);
        const tn_id cube = add_cube(at, NOTHING);
        join(at, ball, TN_ID_WORLD, cube, NOTHING, ALONG_X);
        launch(at, cube, ASKEW, NOTHING);
        run(at, 5);
        assert_int_equal(stage_count(&at->on, TN_EVENT_BROKE), breaks);
    }
}

int test_loads(bench *at)
{
    const struct CMUnitTest tests[] = {
        TEST(a_load_is_the_weight_and_its_moment),
        TEST(an_upright_hinge_bears_its_door_at_every_angle),
        TEST(each_limit_pushes_back_as_hard_as_it_is_pushed),
        TEST(a_limit_and_a_drive_share_a_load),
        TEST(each_link_of_a_chain_bears_all_below_it),
        TEST(a_joint_breaks_beyond_its_force_or_its_torque_and_not_below),
        TEST(a_blow_breaks_a_joint_by_its_mean_force_over_the_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
