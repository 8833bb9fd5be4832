/* Locked axes and one-way platforms. */
#include "yard.h"

static void a_flat_game_stays_in_its_plane(void **state)
{
    need(state, TN_CAN_AXIS_LOCKS);
    yard *at = open_yard(state, "[body wedge]\nkind = fixed\nbox = 3 3 3 m\nrotation = 30 40 10\n"
                                "[body it]\nbox = 0.3 0.5 0.7 m\nrotation = 20 0 50\nposition = "
                                "0.3 0.2 4 m\ncount = 1 1 6\nspacing = 0 0 1.2 m\n"
                                "spin = 90 90 90\nvelocity = 0 5 0 m/s\nlock = y rx, RZ\n");
    const tn_vec3 axis = tn_unrotate(stage_read(&at->on, "it.3").pose.rotation, tn_vec(0, 1, 0));
    stage_run(&at->on, 600);
    for (int i = 0; i < 6; i++) {
        const char *name = text_of("it.%d", i);
        assert_near(position_of(at, name).y, 0.2, 1e-3);
        assert_vec_near(tn_rotate(stage_read(&at->on, name).pose.rotation, axis), tn_vec(0, 1, 0),
                        2e-3);
        assert_between(position_of(at, name).z, 0.1, 3.5);
    }
    assert_above(fabsf(position_of(at, "it.0").x), 1);
}

static void a_body_that_is_locked_in_height_floats_and_bears_a_load(void **state)
{
    need(state, TN_CAN_AXIS_LOCKS);
    yard *at = open_yard(
        state, "[body raft]\nbox = 2 2 0.2 m\nposition = 0 0 3 m\nmass = 20\nlock = z rx ry\n"
               "[body crate]\nbox = 0.5 0.5 0.5 m\nposition = 0.5 0 3.6 m\nmass = 60\nvelocity = 1 "
               "0 0 m/s\n");
    stage_run(&at->on, 120);
    assert_near(position_of(at, "raft").z, 3, 1e-3);
    assert_near(position_of(at, "crate").z, 3.35, 0.02);
    assert_within_3_percent(velocity_of(at, "raft").x, 0.75);
}

static void a_ball_glances_off_a_slider_by_the_slides_own_mass(void **state)
{
    need(state, TN_CAN_AXIS_LOCKS);
    /* What Box3D finds only after they overlap, it pushes apart with some speed. */
    const float speed = solver_is(state, "box3d") ? 0.9f : 3;
    yard *at = open_yard(state,
                         "[body slider]\nbox = 2 2 2 m\nrotation = 0 0 45\nposition = 0 0 20 "
                         "m\nmass = 1\nlock = y z rx ry rz\nfriction = 0\nbounciness = 0\n"
                         "[body ball]\nsphere = 0.1 m\nposition = -2 0.7 20 m\nmass = "
                         "1\ngravity_scale = 0\nvelocity = %g 0 0 m/s\nbounciness = 0\n",
                         speed);
    stage_run(&at->on, (int)(90 / speed));
    /* The impulse along the normal is v cos 45 / (1 + cos^2 45), and the slider takes its x. */
    assert_within_percent(velocity_of(at, "slider").x, speed / 3, 3 * our_share(at, 0.05f));
    assert_within_percent(velocity_of(at, "ball").y, speed / 3, 3 * our_share(at, 0.05f));
}

static void a_blow_turns_a_body_about_its_free_axis_by_that_axis_inertia(void **state)
{
    need(state, TN_CAN_AXIS_LOCKS);
    yard *at = open_yard(state, "[body vane]\nbox = 2 0.2 0.2 m\nrotation = 0 60 0\nposition = 0 0 "
                                "5 m\nmass = 12\nlock = x y z rx ry\n");
    const tn_id vane = stage_id(&at->on, "vane");
    const float inertia = 0.08f * 0.75f + 4.04f * 0.25f, metre = at->metre;
    at->on.bodies->add_impulse(at->on.bodies, vane, tn_vec(0, 2 * metre, 0),
                               tn_scale(tn_vec(0.5f, 0, 4.13f), metre));
    stage_run(&at->on, 30);
    assert_vec_near(stage_read(&at->on, "vane").spin, tn_vec(0, 0, 1 / inertia), 0.03);
    at->on.bodies->add_force(at->on.bodies, vane, tn_vec(9, 9, 9),
                             tn_scale(tn_vec(0, 0, RATE), metre * metre));
    stage_run(&at->on, 30);
    assert_vec_near(stage_read(&at->on, "vane").spin, tn_vec(0, 0, 2 / inertia), 0.05);
    assert_vec_near(position_of(at, "vane"), tn_vec(0, 0, 5), 1e-3);

    /* Laid level, it has all of a rod's inertia. */
    at->on.bodies->place(at->on.bodies, vane, tn_pose_at(tn_vec(0, 0, 5 * metre)));
    at->on.bodies->set_velocity(at->on.bodies, vane, tn_vec(0, 0, 0), tn_vec(0, 0, 0));
    at->on.bodies->add_force(at->on.bodies, vane, tn_vec(0, 0, 0),
                             tn_vec(0, 0, RATE * metre * metre));
    stage_run(&at->on, 1);
    assert_within_3_percent(stage_read(&at->on, "vane").spin.z, 1 / 4.04);
}

static void a_prop_passes_up_through_a_one_way_platform_and_lands_on_it(void **state)
{
    need(state, TN_CAN_ONE_WAY);
    const char *const shapes[] = {"sphere = 0.2 m", "box = 0.4 0.4 0.4 m"};
    const float speeds[] = {5.5f, 6.5f, 9, 40};
    for (uint32_t i = 0; i < 8; i++) {
        const float speed = speeds[i / 2];
        yard *at = open_yard(
            state,
            "[body ledge]\nkind = fixed\nbox = 4 4 0.3 m\nposition = 0 0 1.85 m\none_way = on\n"
            "[body it]\n%s\nposition = 0 0 0.2 m\nvelocity = 0 0 %g m/s\nbounciness = 0\n",
            shapes[i % 2], speed);
        stage_run(&at->on, 30);
        assert_near(velocity_of(at, "it").z, speed - GRAVITY / 2, 0.01);
        stage_run(&at->on, 600);
        assert_near(position_of(at, "it").z, speed * speed / (2 * GRAVITY) > 2 ? 2.2 : 0.2,
                    0.03 * our_share(at, 0.2f));
    }
}

static void a_prop_passes_through_a_one_way_platforms_side(void **state)
{
    need(state, TN_CAN_ONE_WAY);
    yard *at = open_yard(
        state, "[body ledge]\nkind = fixed\nbox = 1 4 1 m\nposition = 2 0 0.5 m\none_way = on\n"
               "[body it]\nbox = 0.4 0.4 0.4 m\nposition = 0 0 0.2 m\nvelocity = 4 0 0 "
               "m/s\nfriction = 0\n");
    stage_run(&at->on, 60);
    assert_vec_near(position_of(at, "it"), tn_vec(4, 0, 0.2f), 0.03);
}

int test_limits(yard *at)
{
    const struct CMUnitTest tests[] = {
        TEST(a_flat_game_stays_in_its_plane),
        TEST(a_body_that_is_locked_in_height_floats_and_bears_a_load),
        TEST(a_ball_glances_off_a_slider_by_the_slides_own_mass),
        TEST(a_blow_turns_a_body_about_its_free_axis_by_that_axis_inertia),
        TEST(a_prop_passes_up_through_a_one_way_platform_and_lands_on_it),
        TEST(a_prop_passes_through_a_one_way_platforms_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
