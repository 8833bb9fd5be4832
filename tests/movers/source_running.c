/* The source mover on a flat floor and in the air. Lengths are in inches. */
#include <tenon/angle.h>

#include "course.h"

static course *open_floor(course_setup setup, const char *settings)
{
    course *level = course_open(setup, INCH_COURSE, "source", settings);
    course_floor(level, 0);
    return level;
}

/* Runs the test on a player who has just been placed on an endless floor. */
static void on_every_floor(const char *settings, void (*check)(runner player))
{
    FOR_EACH_SETUP (setup, AT_64_HZ) {
        course *level = open_floor(setup, settings);
        check(runner_at(level, tn_vec(0, 0, 0)));
        course_close(level);
    }
}

#define FLOOR_TEST(name, settings)                                                                 \
    static void check_##name(runner player);                                                       \
    static void name(void **state)                                                                 \
    {                                                                                              \
        on_every_floor(settings, check_##name);                                                    \
    }                                                                                              \
    static void check_##name(runner player)

static float jump_peak(runner player)
{
    player.command.buttons |= TN_BUTTON_JUMP;
    run_for(&player, 2);
    return player.peak;
}

static float top_speed(runner player, uint32_t buttons)
{
    player.command = (tn_command){.forward = 1, .buttons = buttons};
    run_for(&player, 3);
    return ground_speed(&player);
}

static runner dropped_from(runner player, float height)
{
    player = runner_at(player.level, tn_vec(0, 0, height));
    for (int tick = 0; tick < 1000 && !player.landings; tick++) {
        run_ticks(&player, 1);
    }
    return player;
}

FLOOR_TEST(an_idle_player_stands_still_and_reports_nothing, "")
{
    run_ticks(&player, 64);
    assert_mode(player, "grounded");
    assert_vec_near(player.position, tn_vec(0, 0, 0), 0);
    assert_int_equal(player.landings + player.air_ticks + player.footsteps, 0);
}

FLOOR_TEST(speed_builds_up_over_eight_ticks, "")
{
    static const float speeds[] = {50, 93.75f, 137.5f, 178.91f, 217.72f, 254.12f, 288.23f, 320};
    player.command.forward = 1;
    for (uint32_t tick = 0; tick < TN_COUNT(speeds); tick++) {
        run_ticks(&player, 1);
        assert_vec_near(player.velocity, tn_vec(speeds[tick], 0, 0), 0.006);
    }
    run_ticks(&player, 120);
    assert_vec_near(player.velocity, tn_vec(320, 0, 0), 0.001);
    assert_near(player.position.y, 0, 0);
}

FLOOR_TEST(friction_stops_a_run_in_35_ticks, "")
{
    runner_throw(&player, tn_vec(320, 0, 0));
    run_ticks(&player, 34);
    assert_above(ground_speed(&player), 0.1);
    run_ticks(&player, 1);
    assert_near(ground_speed(&player), 0, 0);
    assert_near(player.position.x, 63.28, 0.01);

    runner_throw(&player, tn_vec(20, 0, 0));
    run_ticks(&player, 4);
    assert_near(ground_speed(&player), 0, 0);
}

FLOOR_TEST(input_follows_the_yaw_and_a_diagonal_is_no_faster, "")
{
    player.command = (tn_command){.forward = 1, .side = 1, .yaw = 90, .pitch = 80};
    run_for(&player, 1);
    assert_vec_near(player.velocity, tn_scale(tn_view_forward(45, 0), 320), 0.01);
}

FLOOR_TEST(walking_and_ducking_are_slower, "")
{
    assert_near(top_speed(player, TN_BUTTON_WALK), 150, 0.01);
    assert_near(top_speed(player, TN_BUTTON_DUCK), 108.8, 0.01);
}

FLOOR_TEST(a_jump_peaks_at_54_65_and_lands_once, "")
{
    player.command.buttons = TN_BUTTON_JUMP;
    run_ticks(&player, 1);
    assert_mode(player, "airborne");
    run_ticks(&player, 127);
    assert_near(player.peak, 54.654, 0.002);
    assert_mode(player, "grounded");
    assert_near(player.position.z, 0, 0.04);
    assert_int_equal(player.jumps, 1);
    assert_int_equal(player.landings, 1);

    player.command.buttons = 0;
    run_ticks(&player, 1);
    player.command.buttons = TN_BUTTON_JUMP;
    run_ticks(&player, 1);
    assert_int_equal(player.jumps, 2);
}

FLOOR_TEST(a_press_in_the_air_jumps_on_landing, "")
{
    player = runner_at(player.level, tn_vec(0, 0, 20));
    player.command.buttons = TN_BUTTON_JUMP;
    run_for(&player, 3);
    assert_int_equal(player.jumps, 1);
}

FLOOR_TEST(auto_hop_keeps_all_of_the_speed, "auto_hop = on")
{
    runner_throw(&player, tn_vec(600, 0, 0));
    player.command.buttons = TN_BUTTON_JUMP;
    run_for(&player, 2.5f);
    assert_int_equal(player.jumps, 4);
    assert_near(ground_speed(&player), 600, 0.01);
}

FLOOR_TEST(half_steps_of_gravity_reach_the_jump_height, "half_step_gravity = on")
{
    assert_near(jump_peak(player), 56.998, 0.002);
}

FLOOR_TEST(the_jump_speed_follows_gravity, "gravity = 1600 in/s2")
{
    player.command.buttons = TN_BUTTON_JUMP;
    run_ticks(&player, 1);
    const float launch = player.velocity.z + 1600 * player.dt;
    assert_near(launch * launch / (2 * 1600), 57, 0.01);
}

FLOOR_TEST(a_jump_height_wins_over_a_presets_jump_speed,
           "preset = quake\njump_height = 100 in\nhalf_step_gravity = on")
{
    assert_near(jump_peak(player), 100, 0.03);
}

FLOOR_TEST(a_jump_slower_than_the_lift_off_speed_still_leaves_the_ground,
           "gravity = 64 in/s2\nhalf_step_gravity = on")
{
    assert_near(jump_peak(player), 57, 0.01);
}

FLOOR_TEST(a_hard_landing_reports_its_speed_and_damage, "")
{
    const runner hard = dropped_from(player, 400);
    assert_between(hard.landing_speed, 800 - 2 * 12.5, 800);
    assert_near(hard.result.fall_damage, (hard.landing_speed - 580) * 0.25, 0.01);
    assert_near(hard.velocity.z, 0, 0);
    const runner soft = dropped_from(player, 200);
    assert_int_equal(soft.landings, 1);
    assert_near(soft.result.fall_damage, 0, 0);
}

FLOOR_TEST(the_velocity_is_clamped_by_its_length, "")
{
    player = runner_at(player.level, tn_vec(9000, 0, 0));
    runner_throw(&player, tn_vec(1000, 0, 0));
    run_ticks(&player, 400);
    assert_near(tn_length(player.velocity), 3500, 0.01);
}

FLOOR_TEST(strafing_in_the_air_adds_900_to_the_squared_speed, "")
{
    player = runner_at(player.level, tn_vec(0, 0, 1000));
    runner_throw(&player, tn_vec(320, 0, 0));
    player.command.forward = 1;
    run_ticks(&player, 8);
    assert_near(ground_speed(&player), 320, 0.001);
    for (int tick = 1; tick <= 8; tick++) {
        player.command =
            (tn_command){.side = 1, .yaw = tn_atan2(player.velocity.y, player.velocity.x)};
        run_ticks(&player, 1);
        assert_near(ground_speed(&player), sqrt(320 * 320 + 900 * tick), 0.005);
    }
}

FLOOR_TEST(footsteps_come_every_32_inches_unless_creeping, "")
{
    runner creeper = player;
    player.command.forward = 1;
    run_for(&player, 2);
    assert_near(player.footsteps, player.position.x / 32 - 0.5, 0.6);
    creeper.command.forward = 45.0f / 320;
    run_for(&creeper, 4);
    assert_above(creeper.position.x, 100);
    assert_int_equal(creeper.footsteps, 0);
}

FLOOR_TEST(ducking_lowers_the_head_and_in_the_air_lifts_the_feet, "")
{
    assert_near(player.state.eye_height / player.scale, 64, 1e-4);
    runner ducker = player;
    ducker.command.buttons = TN_BUTTON_DUCK;
    run_ticks(&ducker, 1);
    assert_near(hull_height(&ducker), 36, 1e-4);
    assert_near(ducker.state.eye_height / player.scale, 28, 1e-4);
    assert_near(ducker.position.z, 0, 0);

    player.command.buttons = TN_BUTTON_JUMP;
    run_ticks(&player, 2);
    player.command.buttons = TN_BUTTON_DUCK;
    run_ticks(&player, 22);
    assert_near(player.position.z, 54.654 + 36, 0.002);
    player.command.buttons = 0;
    run_ticks(&player, 1);
    assert_near(player.position.z, 54.5, 0.1);
    assert_near(hull_height(&player), 72, 1e-4);
}

FLOOR_TEST(noclip_flies_through_solids_without_inertia, "")
{
    player.command = (tn_command){.forward = 1, .pitch = -90, .buttons = TN_BUTTON_NOCLIP};
    run_for(&player, 1);
    assert_mode(player, "noclip");
    assert_vec_near(player.position, tn_vec(0, 0, -1280), 0.01);
    player.command.forward = 0;
    run_ticks(&player, 1);
    assert_vec_near(player.velocity, tn_vec(0, 0, 0), 0);
    player.command.buttons = 0;
    run_ticks(&player, 1);
    assert_mode(player, "airborne");
    assert_int_equal(player.state.flags, 0);
}

FLOOR_TEST(a_player_who_is_moved_or_thrown_leaves_the_ground_at_once, "")
{
    run_ticks(&player, 2);
    runner moved = player;
    moved.state.position.z += 10 * moved.scale;
    run_ticks(&moved, 1);
    assert_near(moved.velocity.z, -12.5, 0.001);
    runner_throw(&player, tn_vec(0, 0, 160));
    run_ticks(&player, 1);
    assert_near(player.velocity.z, 160 - 12.5, 0.001);
}

/* Whole steps of gravity before each move. */
static float peak_of(float speed, float gravity)
{
    const float ticks = floorf(speed * 64 / gravity);
    return (speed * ticks - gravity / 64 * ticks * (ticks + 1) / 2) / 64;
}

FLOOR_TEST(hl2_has_its_own_gravity, "preset = hl2")
{
    assert_near(jump_peak(player), peak_of(160, 600), 0.002);
    assert_near(top_speed(player, 0), 190, 0.01);
    assert_near(top_speed(player, TN_BUTTON_DUCK), 190.0 / 3, 0.01);
}

FLOOR_TEST(quake_does_not_duck_and_brakes_before_a_drop, "preset = quake")
{
    assert_near(jump_peak(player), peak_of(270, 800), 0.002);
    assert_near(top_speed(player, TN_BUTTON_DUCK), 320, 0.01);
    assert_near(hull_height(&player), 56, 1e-4);
    for (int near_edge = 0; near_edge < 2; near_edge++) {
        player = runner_at(player.level, tn_vec(near_edge ? 8184 : 8160, 0, 0));
        runner_throw(&player, tn_vec(320, 0, 0));
        run_ticks(&player, 1);
        assert_near(ground_speed(&player), near_edge ? 280 : 300, 0.001);
    }
}

FLOOR_TEST(quake3_steers_slowly_but_without_a_cap, "preset = quake3")
{
    assert_near(jump_peak(player), 270.0 * 270 / (2 * 800), 0.03);
    player = runner_at(player.level, tn_vec(0, 0, 1000));
    player.command.forward = 1;
    run_for(&player, 0.5f);
    assert_near(ground_speed(&player), 160, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(an_idle_player_stands_still_and_reports_nothing),
        course_test(speed_builds_up_over_eight_ticks),
        course_test(friction_stops_a_run_in_35_ticks),
        course_test(input_follows_the_yaw_and_a_diagonal_is_no_faster),
        course_test(walking_and_ducking_are_slower),
        course_test(a_jump_peaks_at_54_65_and_lands_once),
        course_test(a_press_in_the_air_jumps_on_landing),
        course_test(auto_hop_keeps_all_of_the_speed),
        course_test(half_steps_of_gravity_reach_the_jump_height),
        course_test(the_jump_speed_follows_gravity),
        course_test(a_jump_height_wins_over_a_presets_jump_speed),
        course_test(a_jump_slower_than_the_lift_off_speed_still_leaves_the_ground),
        course_test(a_hard_landing_reports_its_speed_and_damage),
        course_test(the_velocity_is_clamped_by_its_length),
        course_test(strafing_in_the_air_adds_900_to_the_squared_speed),
        course_test(footsteps_come_every_32_inches_unless_creeping),
        course_test(ducking_lowers_the_head_and_in_the_air_lifts_the_feet),
        course_test(noclip_flies_through_solids_without_inertia),
        course_test(a_player_who_is_moved_or_thrown_leaves_the_ground_at_once),
        course_test(hl2_has_its_own_gravity),
        course_test(quake_does_not_duck_and_brakes_before_a_drop),
        course_test(quake3_steers_slowly_but_without_a_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
