/* Where the source mover's presets follow their games' published movement code. In inches. */
#include "course.h"

static course *open_floor(course_setup setup, const char *preset)
{
    course *level = course_open(setup, INCH_COURSE, "source", text_of("preset = %s", preset));
    course_floor(level, 0);
    return level;
}

static bool mounts(course_setup setup, const char *preset, float height)
{
    course *level = open_floor(setup, preset);
    course_box(level, tn_vec(16.5f, -200, 0), tn_vec(900, 200, height));
    runner player = runner_at(level, tn_vec(0, 0, 0));
    player.command = (tn_command){.forward = 1, .buttons = TN_BUTTON_JUMP};
    run_for(&player, 1);
    const bool is_up = is_grounded(&player) && player.position.z > height - 1;
    course_close(level);
    return is_up;
}

/* A jump at 270 in/s peaks at 45.56 in, and a step adds 18. */
static void quake3_steps_onto_a_ledge_from_the_top_of_a_jump(void **state)
{
    FOR_EACH_SETUP (setup, ANY_RATE) {
        assert_true(mounts(setup, "quake3", 56));
        assert_true(mounts(setup, "quake3", 62.5f));
        assert_false(mounts(setup, "quake3", 64));
        assert_false(mounts(setup, "quake", 56));
    }
}

static void quake3_has_no_friction_for_160_ms_after_a_teleport(void **state)
{
    FOR_EACH_SETUP (setup, ANY_RATE) {
        course *level = open_floor(setup, "quake3");
        runner player = runner_at(level, tn_vec(0, 0, 0));
        run_ticks(&player, 2);
        player.state.position.x += 500 * player.scale;
        player.state.ground = TN_ID_NONE;
        runner_throw(&player, tn_vec(400, 0, 0));
        run_ticks(&player, (int)(0.159f / player.dt));
        assert_near(ground_speed(&player), 400, 0.01);
        run_ticks(&player, 3);
        assert_below(ground_speed(&player), 400 * (1 - 5 * player.dt));
        course_close(level);
    }
}

static float gain_in_a_tick(course_setup setup, const char *preset, float rise, uint32_t buttons)
{
    course *level = open_floor(setup, preset);
    runner player = runner_at(level, tn_vec(0, 0, 1000));
    runner_throw(&player, tn_vec(0, 0, rise));
    player.command = (tn_command){.forward = 1, .buttons = buttons};
    run_ticks(&player, 1);
    course_close(level);
    return player.velocity.x;
}

static void ducking_cuts_air_control_only_by_default(void **state)
{
    FOR_EACH_SETUP (setup, AT_64_HZ) {
        assert_near(gain_in_a_tick(setup, "quake3", 0, TN_BUTTON_DUCK), 320.0 / 64, 1e-3);
        assert_near(gain_in_a_tick(setup, "hl2", 0, TN_BUTTON_DUCK), 10 * 190.0 / 64, 1e-3);
        assert_near(gain_in_a_tick(setup, "default", 0, TN_BUTTON_DUCK), 10 * 320 * 0.34 / 64,
                    1e-3);
    }
}

static void hl2_has_a_quarter_of_its_air_control_while_rising_slowly(void **state)
{
    FOR_EACH_SETUP (setup, AT_64_HZ) {
        assert_near(gain_in_a_tick(setup, "hl2", 139, 0), 10 * 190.0 / 64 / 4, 1e-3);
        assert_near(gain_in_a_tick(setup, "hl2", 141, 0), 10 * 190.0 / 64, 1e-3);
        assert_near(gain_in_a_tick(setup, "default", 139, 0), 30, 1e-3);
    }
}

static void hl2_and_surf_limit_each_axis_apart(void **state)
{
    FOR_EACH_SETUP (setup, AT_64_HZ) {
        for (int surf = 0; surf < 2; surf++) {
            course *level = open_floor(setup, surf ? "surf" : "hl2");
            runner player = runner_at(level, tn_vec(0, 0, 1000));
            runner_throw(&player, tn_vec(5000, -3000, -4000));
            run_ticks(&player, 1);
            assert_vec_near(player.velocity, tn_vec(3500, -3000, -3500), 0.01);
            course_close(level);
        }
    }
}

static void surf_hops_by_itself_and_turns_at_once(void **state)
{
    FOR_EACH_SETUP (setup, AT_64_HZ) {
        course *level = open_floor(setup, "surf");
        runner player = runner_at(level, tn_vec(0, 0, 0));
        player.command.forward = 1;
        run_for(&player, 2);
        assert_near(ground_speed(&player), 260, 0.01);
        player.command = (tn_command){.buttons = TN_BUTTON_JUMP};
        run_for(&player, 2);
        assert_int_equal(player.jumps, 3);
        assert_near(ground_speed(&player), 260, 0.01);
        player.command.forward = -1;
        run_ticks(&player, 1);
        assert_near(player.velocity.x, -30, 0.01);
        course_close(level);
    }
}

static void a_small_upward_kick_lifts_a_standing_player(void **state)
{
    FOR_EACH_SETUP (setup, ANY_RATE) {
        course *level = open_floor(setup, "default\nhalf_step_gravity = on");
        runner player = runner_at(level, tn_vec(0, 0, 0));
        run_ticks(&player, 2);
        runner_throw(&player, tn_vec(0, 0, 100));
        run_for(&player, 1);
        assert_near(player.peak, 100.0 * 100 / (2 * 800), 0.15);
        assert_int_equal(player.landings, 1);
        course_close(level);
    }
}

static bool leaves_pool(course_setup setup, const char *preset, float bank)
{
    course *level = open_floor(setup, preset);
    course_volume(level, tn_vec(-900, -900, 0), tn_vec(100, 900, 200), TN_CONTENTS_WATER);
    course_box(level, tn_vec(100, -900, 0), tn_vec(2000, 900, 200 + bank));
    runner player = runner_at(level, tn_vec(60, 0, 150));
    player.command = (tn_command){.forward = 1, .up = 1};
    run_for(&player, 2);
    course_close(level);
    return player.position.x > 100;
}

static void the_games_presets_hop_out_of_the_water_onto_a_low_bank(void **state)
{
    static const char *const presets[] = {"quake", "quake3", "hl2", "surf"};
    FOR_EACH_SETUP (setup, ANY_RATE) {
        for (uint32_t i = 0; i < TN_COUNT(presets); i++) {
            assert_true(leaves_pool(setup, presets[i], 8));
            assert_false(leaves_pool(setup, presets[i], 80));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(quake3_steps_onto_a_ledge_from_the_top_of_a_jump),
        course_test(quake3_has_no_friction_for_160_ms_after_a_teleport),
        course_test(ducking_cuts_air_control_only_by_default),
        course_test(hl2_has_a_quarter_of_its_air_control_while_rising_slowly),
        course_test(hl2_and_surf_limit_each_axis_apart),
        course_test(surf_hops_by_itself_and_turns_at_once),
        course_test(a_small_upward_kick_lifts_a_standing_player),
        course_test(the_games_presets_hop_out_of_the_water_onto_a_low_bank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
