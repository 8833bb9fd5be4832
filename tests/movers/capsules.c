/* What the kinematic and parkour movers share: a capsule's way with stairs, slopes and ledges.
 * Lengths are in metres. */
#include <tenon/angle.h>

#include "course.h"

#define SKIN (TN_SKIN_INCHES * 0.0254)

#define CAPSULE_TEST(name, variety) COURSE_TEST(name, variety, "kinematic", "parkour")

/* Both run at `speed`. */
static course *open_floor(course_setup setup, const char *mover, float speed)
{
    const char *key = strcmp(mover, "parkour") == 0 ? "run_speed" : "max_speed";
    course *level = course_open(setup, METRE_COURSE, mover, text_of("%s = %g m/s", key, speed));
    course_floor(level, 0);
    return level;
}

CAPSULE_TEST(a_step_is_climbed_up_to_the_step_size_at_any_speed, ANY_RATE)
{
    static const float rises[] = {0.05f, 0.2f, 0.39f, 0.46f, 0.475f, 0.6f};
    static const float speeds[] = {0.3f, 2, 7};
    for (uint32_t i = 0; i < TN_COUNT(rises) * TN_COUNT(speeds); i++) {
        const float rise = rises[i / 3];
        const float speed = speeds[i % 3];
        course *level = open_floor(setup, mover, speed);
        course_box(level, tn_vec(0, -2, 0), tn_vec(50, 2, rise));
        runner player = runner_at(level, tn_vec(-0.41f - speed * 0.3f, 0, 0));
        player.command.forward = 1;
        run_for(&player, 2.5f);
        assert_near(player.position.z, rise <= 0.46f ? rise : 0, 2 * SKIN);
        assert_near(player.peak, player.position.z, 2 * SKIN);
        assert_int_equal(player.air_ticks, 0);
        course_close(level);
    }
}

CAPSULE_TEST(stairs_cost_no_speed_and_hold_whoever_stops_on_them, ANY_RATE | ANYWHERE)
{
    for (int steep = 0; steep < 2; steep++) {
        course *level = open_floor(setup, mover, 6);
        const float rise = steep ? 0.3f : 0.18f;
        for (int i = 0; i < 10; i++) {
            const float x = 2 + 0.3f * (float)i;
            course_box(level, tn_vec(x, -2, 0), tn_vec(12 - x, 2, rise * (float)(i + 1)));
        }
        runner player = runner_at(level, tn_vec(0, 0, 0));
        runner_throw(&player, tn_vec(6, 0, 0));
        player.command.forward = 1;
        for (int tick = 0; tick < 2 * setup.rate; tick++) {
            run_ticks(&player, 1);
            runner stopper = player;
            stopper.command.forward = 0;
            runner_throw(&stopper, tn_vec(0, 0, 0));
            run_ticks(&stopper, 3);
            assert_vec_near(stopper.position, player.position, 2 * SKIN);
            assert_int_equal(stopper.air_ticks, 0);
        }
        assert_near(player.position.x, 12, 0.02);
        assert_near(player.peak, 10 * rise, 2 * SKIN);
        course_close(level);
    }
}

CAPSULE_TEST(slopes_are_walked_up_to_the_limit_and_jumped_from, ANY_RATE | ANYWHERE)
{
    static const float angles[] = {15, 45, 48, 70};
    for (uint32_t i = 0; i < TN_COUNT(angles); i++) {
        course *level = open_floor(setup, mover, 6);
        course_ramp(level, tn_vec(2, 0, 0), angles[i], 60, 5);
        runner player = runner_at(level, tn_vec(0, 0, 0));
        runner_throw(&player, tn_vec(6, 0, 0));
        player.command.forward = 1;
        run_for(&player, 2);
        if (angles[i] > 46) {
            assert_near(player.peak, 0, 2 * SKIN);
        } else {
            assert_near(player.position.x, 12, 0.02);
            runner jumper = player;
            jumper.command.buttons = TN_BUTTON_JUMP;
            run_for(&jumper, 1.5f);
            assert_near((float)jumper.air_ticks * jumper.dt, 2 * 5 / 9.81, 0.06);
        }
        player.command.yaw = 180;
        run_for(&player, 3);
        assert_near(player.position.z, 0, 2 * SKIN);
        assert_int_equal(player.air_ticks, 0);
        course_close(level);
    }
}

CAPSULE_TEST(air_control_does_not_climb_a_steep_slope, ANY_RATE)
{
    course *level = open_floor(setup, mover, 6);
    course_ramp(level, tn_vec(2, 0, 0), 50, 60, 5);
    runner player = runner_at(level, tn_vec(0, 0, 0));
    player.command = (tn_command){.forward = 1, .buttons = TN_BUTTON_JUMP};
    run_for(&player, 4);
    assert_between(player.peak, 1, (6 * 6 + 5 * 5) / (2 * 9.81));
    assert_mode(player, "grounded");
    course_close(level);
}

CAPSULE_TEST(a_fall_onto_a_slope_lands_once_and_stays, ANY_RATE)
{
    course *level = open_floor(setup, mover, 6);
    course_ramp(level, tn_vec(-5, 0, 0), 30, 20, 5);
    for (int i = 0; i < 10; i++) {
        runner player = runner_at(level, tn_vec(0, 0, 4 + 0.013f * (float)i));
        run_for(&player, 2);
        assert_int_equal(player.landings, 1);
        assert_near(player.position.x, 0, 5 * player.dt * 0.45);
        assert_near(ground_speed(&player), 0, 0);
    }
    course_close(level);
}

CAPSULE_TEST(running_off_a_ledge_keeps_the_speed, ANY_RATE)
{
    course *level = open_floor(setup, mover, 6);
    course_box(level, tn_vec(-10, -2, 0), tn_vec(0, 2, 3));
    for (int i = 0; i < 10; i++) {
        runner player = runner_at(level, tn_vec(-3 - 0.021f * (float)i, 0, 3));
        player.command.forward = 1;
        run_for(&player, 2);
        assert_int_equal(player.landings, 1);
        assert_near(player.landing_speed, sqrt(2 * 9.81 * 3), 0.4);
        assert_near(ground_speed(&player), 6, 0.01);
    }
    course_close(level);
}

CAPSULE_TEST(a_jump_follows_the_parabola_at_any_tick_rate, AT_64_HZ)
{
    static const int rates[] = {30, 60, 240};
    for (uint32_t i = 0; i < TN_COUNT(rates); i++) {
        setup.rate = rates[i];
        course *level = open_floor(setup, mover, 6);
        runner player = runner_at(level, tn_vec(0, 0, 0));
        player.command.buttons = TN_BUTTON_JUMP;
        run_for(&player, 3);
        assert_near(player.peak, 5 * 5 / (2 * 9.81), 0.002);
        assert_int_equal(player.jumps, 1);
        assert_int_equal(player.landings, 1);
        course_close(level);
    }
}

COURSE_TEST(kinematic_accelerates_evenly_and_brakes_by_the_second, ANY_RATE, "kinematic")
{
    course *level = open_floor(setup, mover, 6);
    runner player = runner_at(level, tn_vec(0, 0, 0));
    player.command = (tn_command){.forward = 1, .side = -1};
    run_ticks(&player, 2);
    assert_near(ground_speed(&player), 2 * 50 * player.dt, 1e-4);
    run_for(&player, 1);
    assert_vec_near(player.velocity, tn_scale(tn_view_forward(45, 0), 6), 1e-4);
    player.command = (tn_command){.forward = 0.05f};
    run_for(&player, 0.5f);
    assert_near(ground_speed(&player), 6 * exp(-10 * 0.5), 1e-4);
    run_for(&player, 0.5f);
    assert_near(ground_speed(&player), 0, 0);

    runner_throw(&player, tn_vec(3, 0, 4));
    run_for(&player, 0.5f);
    assert_mode(player, "airborne");
    assert_vec_near(player.velocity, tn_vec(3, 0, 4 - 9.81f / 2), 1e-4);
    course_close(level);
}

COURSE_TEST(slippery_ground_scales_starting_and_stopping, ANY_RATE, "kinematic", "parkour")
{
    const bool plain = strcmp(mover, "kinematic") == 0;
    course *level = course_open(setup, METRE_COURSE, mover, "");
    course_floor(level, 0);
    runner starter = runner_at(level, tn_vec(0, 0, 0));
    starter.slip = 0.95f;
    runner stopper = starter;
    starter.command.forward = 1;
    run_for(&starter, 1);
    assert_near(ground_speed(&starter), 0.05 * (plain ? 50 : 60), 1e-3);
    runner_throw(&stopper, tn_vec(6, 0, 0));
    runner slider = stopper;
    run_for(&stopper, 1);
    assert_near(ground_speed(&stopper), plain ? 6 * exp(-0.05 * 10) : 6 - 0.05 * 40, 1e-3);
    if (!plain) {
        slider.command.buttons = TN_BUTTON_DUCK;
        run_for(&slider, 1);
        assert_near(ground_speed(&slider), 6.05 * exp(-0.05 * 0.7), 1e-3);
    }
    course_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(slippery_ground_scales_starting_and_stopping),
        course_test(a_step_is_climbed_up_to_the_step_size_at_any_speed),
        course_test(stairs_cost_no_speed_and_hold_whoever_stops_on_them),
        course_test(slopes_are_walked_up_to_the_limit_and_jumped_from),
        course_test(air_control_does_not_climb_a_steep_slope),
        course_test(a_fall_onto_a_slope_lands_once_and_stays),
        course_test(running_off_a_ledge_keeps_the_speed),
        course_test(a_jump_follows_the_parabola_at_any_tick_rate),
        course_test(kinematic_accelerates_evenly_and_brakes_by_the_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
