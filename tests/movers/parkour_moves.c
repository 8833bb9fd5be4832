/* What each parkour move does. Lengths are in metres. */
#include "parkour.h"

PARKOUR_TEST(running_walking_and_crouching_have_their_speeds, ANY_RATE)
{
    static const struct {
        float forward;
        uint32_t buttons;
        float speed;
    } gaits[] = {{1, 0, 7.5f}, {0.5f, 0, 3.75f}, {1, TN_BUTTON_WALK, 3}, {1, TN_BUTTON_DUCK, 2.5f}};
    course *level = open_floor(setup, "");
    for (uint32_t i = 0; i < TN_COUNT(gaits); i++) {
        runner player = runner_at(level, tn_vec(0, 0, 0));
        player.command = (tn_command){.forward = gaits[i].forward, .buttons = gaits[i].buttons};
        run_for(&player, 1);
        assert_mode(player, "grounded");
        assert_near(ground_speed(&player), gaits[i].speed, 1e-3);
        player.command.forward = 0;
        run_for(&player, 0.25f);
        assert_near(ground_speed(&player), 0, 0);
    }
    course_close(level);
}

/* The peaks of a jump with a double jump, and of a bullet jump; then the length of a slide. */
static tn_vec3 measure_moves(course_setup setup, int rate)
{
    setup.rate = rate;
    course *level = open_floor(setup, "");
    runner jumper = running_at(level, tn_vec(0, 0, 0));
    runner slider = jumper;
    press(&jumper, TN_BUTTON_JUMP);
    jumper.command.buttons = 0;
    run_for(&jumper, 0.25f);
    press(&jumper, TN_BUTTON_JUMP);
    run_out(&jumper, "double_jump");

    slider.command.pitch = 45;
    runner bullet = slider;
    press(&slider, TN_BUTTON_DUCK);
    run_out(&slider, "slide");

    press(&bullet, TN_BUTTON_DUCK);
    press(&bullet, TN_BUTTON_DUCK | TN_BUTTON_JUMP);
    run_for(&bullet, 3);
    course_close(level);
    return tn_vec(jumper.peak, bullet.peak, slider.position.x);
}

PARKOUR_TEST(heights_and_lengths_match_their_formulas_at_any_tick_rate, AT_64_HZ)
{
    const double launch = (12 + 8.5 / 2) * sqrt(0.5);
    const double later = launch - 0.8 * GRAVITY * 0.8;
    const double bullet_peak = (launch + later) / 2 * 0.8 + later * later / (2 * GRAVITY);
    const double slide_length = (8.5 - 1.66) / 0.7;
    static const int rates[] = {30, 60, 240};
    for (uint32_t i = 0; i < TN_COUNT(rates); i++) {
        const tn_vec3 measured = measure_moves(setup, rates[i]);
        assert_near(measured.x, (5 * 5 + 4.5 * 4.5) / (2 * GRAVITY), 0.005);
        assert_between(measured.y, bullet_peak * 0.985, bullet_peak * 1.001);
        assert_between(measured.z, slide_length, slide_length * 1.015);
    }
}

PARKOUR_TEST(a_slide_passes_under_a_bar_and_stays_low_beneath_it, ANY_RATE)
{
    course *level = open_floor(setup, "");
    course_box(level, tn_vec(2, -2, 1), tn_vec(6, 2, 3));
    runner player = running_at(level, tn_vec(0, 0, 0));
    player.command.buttons = TN_BUTTON_DUCK;
    run_for(&player, 0.5f);
    press(&player, 0);
    assert_mode(player, "grounded");
    assert_near(hull_height(&player), 0.9, 1e-5);
    run_for(&player, 2);
    assert_near(hull_height(&player), 1.8, 1e-5);
    assert_int_equal(player.wall_hits, 0);
    course_close(level);
}

PARKOUR_TEST(a_slide_speeds_up_downhill_and_tapping_duck_does_not, ANY_RATE)
{
    course *level = open_floor(setup, "slide_drag = 0");
    course_ramp(level, tn_vec(0, 20, 40), -20, 100, 5);
    runner player = running_at(level, tn_vec(0, 0, 0));
    for (int tick = 0; tick < 50; tick++) {
        press(&player, tick % 2 ? 0 : TN_BUTTON_DUCK);
        assert_below(ground_speed(&player), 8.5001);
    }
    player = running_at(level, tn_vec(1, 20, 39.7f));
    player.command.buttons = TN_BUTTON_DUCK;
    run_for(&player, 1.5f);
    const float speed = ground_speed(&player);
    run_for(&player, 1);
    assert_mode(player, "slide");
    assert_near(ground_speed(&player) - speed, GRAVITY * tn_sin_cos(40).sin / 2, 0.01);
    course_close(level);
}

PARKOUR_TEST(a_bullet_jump_follows_the_view_and_always_goes_up_and_forward, ANY_RATE)
{
    course *level = open_floor(setup, "gravity = 0\nair_drag = 0");
    for (int pitch = -90; pitch <= 90; pitch += 30) {
        runner player = running_at(level, tn_vec(0, 0, 0));
        press(&player, TN_BUTTON_DUCK);
        const float speed = 12 + ground_speed(&player) * tn_sin_cos(60).cos / 2;
        player.command = (tn_command){.yaw = 60, .pitch = (float)pitch};
        press(&player, TN_BUTTON_DUCK | TN_BUTTON_JUMP);
        const tn_vec3 direction = tn_view_forward(60, tn_clamp((float)pitch, 20, 80));
        assert_vec_near(player.velocity, tn_scale(direction, speed), 1e-3);
        assert_near(run_out(&player, "bullet_jump"), 0.8, player.dt / 2);
    }
    course_close(level);
}

PARKOUR_TEST(a_glide_slows_the_fall_for_a_time_that_landing_restores, ANY_RATE)
{
    course *level = open_floor(setup, "");
    runner player = runner_at(level, tn_vec(0, 0, 40));
    run_for(&player, 1);
    player.command.buttons = TN_BUTTON_AIM;
    run_for(&player, 1);
    assert_near(player.velocity.z, -2 - 0.15 * GRAVITY, 1e-3);
    press(&player, 0);
    press(&player, TN_BUTTON_AIM);
    assert_near(run_out(&player, "aim_glide"), 2, 1e-3);
    run_out(&player, "airborne");
    player.peak = 0;
    press(&player, TN_BUTTON_AIM | TN_BUTTON_JUMP);
    run_ticks(&player, 1);
    assert_above(run_out(&player, "aim_glide"), 1.7);
    assert_near(player.peak, 5 * 5 / (2 * GRAVITY), 0.005);
    course_close(level);
}

PARKOUR_TEST(momentum_carries_through_the_whole_chain, ANY_RATE)
{
    course *level = open_floor(setup, "air_drag = 0\nslide_drag = 0");
    course_box(level, tn_vec(16, 0.5f, 0), tn_vec(40, 2, 30));
    runner player = running_at(level, tn_vec(0, 0, 0));
    press(&player, TN_BUTTON_DUCK);
    press(&player, TN_BUTTON_DUCK | TN_BUTTON_JUMP);
    const float speed = (12 + 8.5f / 2) * tn_sin_cos(20).cos;
    static const struct {
        uint32_t buttons;
        float seconds;
        const char *mode;
    } chain[] = {{0, 0.5f, "bullet_jump"},
                 {TN_BUTTON_AIM, 0.3f, "aim_glide"},
                 {TN_BUTTON_AIM, 0.7f, "wall_run"},
                 {TN_BUTTON_JUMP, 0.3f, "airborne"},
                 {0, 0.1f, "airborne"},
                 {TN_BUTTON_JUMP, 0.2f, "double_jump"},
                 {TN_BUTTON_DUCK, 2.5f, "slide"}};
    for (uint32_t i = 0; i < TN_COUNT(chain); i++) {
        const bool on_wall = strcmp(chain[i].mode, "wall_run") == 0;
        player.command.forward = on_wall;
        player.command.side = on_wall ? -0.04f : 0;
        player.command.buttons = chain[i].buttons;
        run_for(&player, chain[i].seconds);
        assert_mode(player, chain[i].mode);
        assert_near(player.velocity.x, speed, 0.01);
    }
    course_close(level);
}

PARKOUR_TEST(a_jump_still_works_just_after_the_ledge, ANY_RATE)
{
    course *level = open_floor(setup, "");
    course_box(level, tn_vec(-5, -2, 0), tn_vec(2, 2, 10));
    for (int late = 0; late < 2; late++) {
        runner player = running_at(level, tn_vec(0, 0, 10));
        run_ticks(&player, 1);
        run_out(&player, "grounded");
        run_for(&player, late ? 0.12f : 0.07f);
        press(&player, TN_BUTTON_JUMP);
        assert_mode(player, late ? "double_jump" : "airborne");
        assert_near(player.velocity.z, (late ? 4.5 : 5) - GRAVITY * player.dt, 1e-3);
    }
    course_close(level);
}

PARKOUR_TEST(a_press_just_before_landing_waits_for_the_ground, ANY_RATE)
{
    for (int i = 0; i < 4; i++) {
        const bool early = i % 2;
        const bool has_double_jump = i / 2;
        course *level =
            open_floor(setup, has_double_jump ? "" : "double_jump_after_airborne = off");
        runner player = runner_at(level, tn_vec(0, 0, 9.81f / 2));
        run_for(&player, early ? 0.8f : 0.9f);
        press(&player, TN_BUTTON_JUMP);
        assert_mode(player, early && has_double_jump ? "double_jump" : "airborne");
        player.command.buttons = 0;
        run_for(&player, 4);
        assert_int_equal(player.jumps, !early || has_double_jump);
        assert_int_equal(player.landings, early ? 1 : 2);
        course_close(level);
    }
}

/* The launch speed of a runner who comes down from a height with duck held, and presses jump so
 * many ticks after the landing. */
static float speed_off_a_landing(course *level, float speed, float height, int delay)
{
    runner player = runner_at(level, tn_vec(0, 0, height));
    runner_throw(&player, tn_vec(speed, 0, 0));
    player.command = (tn_command){.forward = 1, .buttons = TN_BUTTON_DUCK};
    runner ahead = player;
    run_ticks(&player, ticks_in(&player, run_out(&ahead, "airborne")) + delay);
    press(&player, TN_BUTTON_DUCK | TN_BUTTON_JUMP);
    player.command.buttons = TN_BUTTON_DUCK;
    run_until(&player, "bullet_jump", 0.2f);
    assert_int_equal(player.jumps, 1);
    return ground_speed(&player);
}

PARKOUR_TEST(an_early_press_with_duck_held_is_the_bullet_jump_of_a_press_on_time, ANY_RATE)
{
    course *level = open_floor(setup, "air_drag = 0\nair_steering = 0");
    static const float speeds[] = {4, 7.5f, 20};
    for (uint32_t i = 0; i < 2 * TN_COUNT(speeds); i++) {
        const float sliding = tn_max(speeds[i / 2], tn_min(speeds[i / 2] + 1, 8.5f));
        const float launch = (12 + sliding / 2) * tn_sin_cos(20).cos;
        for (int early = 0; early < (int)(0.14f * (float)setup.rate); early += 1 + early / 4) {
            assert_near(speed_off_a_landing(level, speeds[i / 2], i % 2 ? 0.5f : 6, -early), launch,
                        1e-3);
        }
    }
    course_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(running_walking_and_crouching_have_their_speeds),
        course_test(heights_and_lengths_match_their_formulas_at_any_tick_rate),
        course_test(a_slide_passes_under_a_bar_and_stays_low_beneath_it),
        course_test(a_slide_speeds_up_downhill_and_tapping_duck_does_not),
        course_test(a_bullet_jump_follows_the_view_and_always_goes_up_and_forward),
        course_test(a_glide_slows_the_fall_for_a_time_that_landing_restores),
        course_test(momentum_carries_through_the_whole_chain),
        course_test(a_jump_still_works_just_after_the_ledge),
        course_test(a_press_just_before_landing_waits_for_the_ground),
        course_test(an_early_press_with_duck_held_is_the_bullet_jump_of_a_press_on_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
