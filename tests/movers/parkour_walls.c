/* Running along walls and up them, and hopping off. Lengths are in metres. */
#include <stdlib.h>

#include "parkour.h"

/* Panels 1 m long beside a path through the origin, which ends at 24 m. */
static runner run_along_panels(course_setup setup, float yaw, float side, float gap)
{
    const tn_vec3 ahead = tn_view_forward(yaw, 0);
    const tn_vec3 aside = tn_scale(tn_view_right(yaw), side);
    course *level = open_floor(setup, "");
    for (int i = -2; i < 24; i++) {
        const tn_vec3 a = tn_add(tn_scale(ahead, (float)i), aside);
        const tn_vec3 b = tn_add(tn_add(a, tn_add(ahead, aside)), tn_vec(0, 0, 5));
        course_box(level, tn_vec_min(a, b), tn_vec_max(a, b));
    }
    runner player = runner_at(level, tn_scale(aside, 0.6f - gap));
    runner_throw(&player, tn_scale(ahead, 7.5f));
    player.command = (tn_command){.forward = 1, .side = 0.05f * side, .yaw = yaw};
    press(&player, TN_BUTTON_JUMP);
    int contacts = 0;
    for (bool touched = false; tn_dot(player.position, ahead) < 23.9f;) {
        run_ticks(&player, 1);
        player.command.side = 0;
        assert_mode(player, "wall_run");
        const bool touches = player.result.bump_count > 0;
        assert_true(!touches || tn_dot(player.result.bumps[0].normal, aside) < -0.999f ||
                    tn_dot(player.position, ahead) > 23.9f);
        contacts += touches && !touched;
        touched = touches;
    }
    assert_int_equal(contacts, 1);
    assert_near(player.velocity.z, -0.2, 1e-3);
    run_for(&player, 0.2f);
    assert_mode(player, "airborne");
    assert_near(tn_dot(player.velocity, ahead), 7.5, 0.1);
    assert_near(tn_dot(player.velocity, aside), 0, 0.05);
    player.position =
        tn_vec(tn_dot(player.position, ahead), tn_dot(player.position, aside), player.position.z);
    course_close(level);
    return player;
}

PARKOUR_TEST(a_wall_run_over_panels_is_one_contact_and_agrees_when_mirrored, ANY_RATE | ANYWHERE)
{
    for (int i = 0; i < 2; i++) {
        const float gap = i ? 0.2f : 0.001f;
        const runner first = run_along_panels(setup, 0, 1, gap);
        for (int way = 1; way < (setup.far ? 1 : 8); way++) {
            const runner mirrored =
                run_along_panels(setup, (float)(way % 4) * 90, way < 4 ? 1 : -1, gap);
            assert_vec_near(mirrored.position, first.position, 1e-4);
        }
    }
}

static runner on_the_wall(course *level)
{
    runner player = running_at(level, tn_vec(0, -0.41f, 20));
    player.command.side = -0.1f;
    run_for(&player, 0.5f);
    player.command.side = 0;
    assert_mode(player, "wall_run");
    return player;
}

PARKOUR_TEST(a_wall_run_ends_by_a_hop_by_time_by_braking_or_by_letting_go, ANY_RATE)
{
    course *level = open_floor(setup, "air_drag = 0");
    course_box(level, tn_vec(-5, 0, 0), tn_vec(100, 1, 30));

    runner player = on_the_wall(level);
    press(&player, TN_BUTTON_JUMP);
    assert_vec_near(player.velocity, tn_vec(7.5f, -4, 5 - 9.81f * player.dt), 1e-3);
    run_out(&player, "airborne");
    assert_mode(player, "grounded");

    player = on_the_wall(level);
    assert_near(run_out(&player, "wall_run"), 3, 1.01 * player.dt);
    run_out(&player, "airborne");
    assert_mode(player, "grounded");

    player = on_the_wall(level);
    player.command.forward = -1;
    assert_below(run_out(&player, "wall_run"), 0.15);

    player = on_the_wall(level);
    player.command.side = 1;
    assert_near(run_out(&player, "wall_run"), player.dt, 0);

    player = on_the_wall(level);
    player.command.forward = 0;
    assert_near(run_out(&player, "wall_run"), player.dt, 0);
    assert_false(ever_is_in(&player, "wall_run", 1));
    course_close(level);
}

PARKOUR_TEST(a_wall_that_leans_a_little_is_run_level_and_one_that_leans_more_is_not, ANY_RATE)
{
    for (int lean = -20; lean <= 20; lean += 10) {
        const tn_vec3 up = tn_view_forward(90, 90 - (float)lean);
        course *level = open_floor(setup, "");
        course_slab(level, tn_add_scaled(tn_vec(-5, 0, 20.9f), up, -10), tn_vec(100, 0, 0),
                    tn_scale(up, 20), tn_vec(0, 1, 0));
        runner player = running_at(level, tn_vec(0, -0.62f, 20));
        player.command.side = -0.1f;
        run_for(&player, 2);
        assert_mode(player, abs(lean) < 15 ? "wall_run" : "airborne");
        if (abs(lean) < 15) {
            assert_near(player.position.z, 20 - 2 * 0.2, 0.1);
        }
        course_close(level);
    }
}

/* A wall along x at y = 0. */
static course *open_wall(course_setup setup, const char *settings)
{
    course *level = open_floor(setup, settings);
    course_box(level, tn_vec(-100, 0, 0), tn_vec(100, 1, 60));
    return level;
}

PARKOUR_TEST(a_wall_run_begins_by_steering_toward_the_wall, ANY_RATE)
{
    course *level = open_wall(setup, "");
    static const float gaps[] = {0.002f, 0.1f, 0.2f};
    static const float yaws[] = {-10, 0, 4, 15, 30, 45};
    for (uint32_t i = 0; i < TN_COUNT(gaps) * TN_COUNT(yaws); i++) {
        runner player = running_at(level, tn_vec(0, -0.4f - gaps[i % TN_COUNT(gaps)], 20));
        player.command.yaw = yaws[i / TN_COUNT(gaps)];
        runner idle = player;
        assert_int_equal(ever_is_in(&player, "wall_run", 0.5f), player.command.yaw > 0);
        idle.command.forward = 0;
        runner_throw(&idle, tn_scale(tn_view_forward(idle.command.yaw, 0), 7.5f));
        assert_false(ever_is_in(&idle, "wall_run", 0.5f));
    }
    course_close(level);
}

PARKOUR_TEST(any_touch_of_a_wall_allows_a_hop_and_a_near_miss_does_not, ANY_RATE)
{
    course *level = open_wall(setup, "air_drag = 0");
    static const float speeds[] = {1, 7.5f, 30};
    for (int i = 0; i < 3 * 6 * 2; i++) {
        const tn_vec3 way = tn_view_forward((float)(15 + 15 * (i / 3 % 6)), 0);
        runner player = runner_at(level, tn_vec(0, -0.5f, 30));
        runner_throw(&player, tn_scale(way, speeds[i % 3]));
        player.command = (tn_command){.forward = i < 18 ? 0 : 1, .yaw = tn_atan2(way.y, way.x)};
        run_for(&player, 0.8f);
        const tn_vec3 before = player.velocity;
        press(&player, TN_BUTTON_JUMP);
        assert_near(player.velocity.x, before.x, 1e-3);
        assert_near(player.velocity.y, -4, 1e-3);
        assert_above(player.velocity.z, 4.999 - GRAVITY * player.dt);
    }
    runner player = running_at(level, tn_vec(0, -0.6f, 30));
    press(&player, TN_BUTTON_JUMP);
    assert_mode(player, "double_jump");
    course_close(level);
}

PARKOUR_TEST(a_wall_that_is_met_head_on_is_run_up_once_between_landings, ANY_RATE)
{
    course *level = open_wall(setup, "");
    /* The jump slows to the climbing speed, which is held and then runs out. */
    const double peak = 5 * 5 / (2 * GRAVITY) + 4 * 0.5;
    for (int yaw = 70; yaw <= 110; yaw += 20) {
        runner player = runner_at(level, tn_vec(0, -0.41f, 0));
        player.command = (tn_command){.forward = 1, .yaw = (float)yaw};
        for (int again = 0; again < 2; again++) {
            player.peak = 0;
            run_for(&player, 0.5f);
            press(&player, TN_BUTTON_JUMP);
            player.command.buttons = 0;
            run_until(&player, "wall_run", 0.1f);
            run_until(&player, "grounded", 3);
            assert_near(player.peak, peak, 4 * player.dt);
        }
    }
    course_close(level);
}

PARKOUR_TEST(a_bullet_jump_into_a_wall_goes_on_up_it_or_hops_off, ANY_RATE)
{
    course *level = open_wall(setup, "");
    for (int i = 0; i < 6; i++) {
        runner player = runner_at(level, tn_vec(0, i % 2 ? -2 : -5, 0));
        runner_throw(&player, tn_vec(0, 7.5f, 0));
        player.command = (tn_command){.forward = 1, .yaw = 90, .pitch = (float)(20 + 8 * i)};
        press(&player, TN_BUTTON_DUCK | TN_BUTTON_JUMP);
        player.command.buttons = 0;
        run_until(&player, "wall_run", 1);
        const double coasting = player.velocity.z * fabsf(player.velocity.z) / (2 * GRAVITY);
        const double unaided = player.position.z + coasting;
        runner hopper = player;
        run_until(&player, "grounded", 6);
        assert_above(player.peak, unaided + 4 * (0.5 - 2 * player.dt));
        press(&hopper, TN_BUTTON_JUMP);
        assert_near(hopper.velocity.y, -4, 0.01);
    }
    course_close(level);
}

PARKOUR_TEST(the_end_of_a_wall_that_is_passed_does_not_catch_the_runner, ANY_RATE)
{
    course *level = open_floor(setup, "air_drag = 0");
    course_box(level, tn_vec(3, 0, 0), tn_vec(100, 5, 60));
    for (int i = 0; i < 8; i++) {
        runner player = running_at(level, tn_vec(0.03f * (float)i, -0.6f, 20));
        runner passer = player;
        assert_false(ever_is_in(&passer, "wall_run", 1));
        player.command.side = -0.1f;
        run_until(&player, "wall_run", 0.5f);
        run_for(&player, 0.5f);
        assert_mode(player, "wall_run");
        assert_near(player.velocity.x, 7.5, 0.05);
    }
    course_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(a_wall_run_over_panels_is_one_contact_and_agrees_when_mirrored),
        course_test(a_wall_run_ends_by_a_hop_by_time_by_braking_or_by_letting_go),
        course_test(a_wall_that_leans_a_little_is_run_level_and_one_that_leans_more_is_not),
        course_test(a_wall_run_begins_by_steering_toward_the_wall),
        course_test(any_touch_of_a_wall_allows_a_hop_and_a_near_miss_does_not),
        course_test(a_wall_that_is_met_head_on_is_run_up_once_between_landings),
        course_test(a_bullet_jump_into_a_wall_goes_on_up_it_or_hops_off),
        course_test(the_end_of_a_wall_that_is_passed_does_not_catch_the_runner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
