/* Water and ladders, under the controls that work for `source` too. Lengths are in metres. */
#include "parkour.h"

#define BOTH_TEST(name, variety) COURSE_TEST(name, variety, "source", "parkour")

/* Water 6 deep with its surface at 0, and from x = 10 on a bank of that height. */
static course *open_pool(course_setup setup, const char *mover, float bank)
{
    course *level = course_open(setup, METRE_COURSE, mover, "");
    course_floor(level, -6);
    course_volume(level, tn_vec(-50, -50, -6), tn_vec(10, 50, 0), TN_CONTENTS_WATER);
    course_box(level, tn_vec(10, -50, -6), tn_vec(90, 50, bank));
    return level;
}

COURSE_TEST(the_water_level_is_reported_without_swimming, ANY_RATE, "kinematic")
{
    static const float depths[] = {-1, 0.5f, 1.2f, 3}; /* dry, feet, waist, eyes */
    for (uint32_t i = 0; i < TN_COUNT(depths); i++) {
        course *level = course_open(setup, METRE_COURSE, mover, "");
        course_floor(level, 0);
        course_volume(level, tn_vec(-9, -9, -6), tn_vec(9, 9, depths[i]), TN_CONTENTS_WATER);
        runner player = runner_at(level, tn_vec(0, 0, 0));
        run_for(&player, 0.2f);
        assert_mode(player, "grounded");
        assert_int_equal(player.state.water_level, i);
        course_close(level);
    }
}

BOTH_TEST(water_breaks_a_fall_and_up_or_jump_lifts_off_the_bottom, ANY_RATE)
{
    course *level = open_pool(setup, mover, 0);
    runner player = runner_at(level, tn_vec(0, 0, 5));
    run_for(&player, 2.5f);
    assert_mode(player, "swimming");
    assert_int_equal(player.state.water_level, 3);
    assert_int_equal(player.landings, 0);

    static const tn_command lifts[] = {{.up = 1}, {.buttons = TN_BUTTON_JUMP}};
    for (uint32_t i = 0; i < TN_COUNT(lifts); i++) {
        player = runner_at(level, tn_vec(0, 0, -6));
        run_for(&player, 0.2f);
        assert_mode(player, "grounded");
        player.command = lifts[i];
        run_for(&player, 2.5f);
        assert_above(player.peak, -1);
    }
    course_close(level);
}

PARKOUR_TEST(a_swimmer_follows_the_view_at_its_speed_and_keeps_its_depth_at_rest, ANY_RATE)
{
    course *level = open_pool(setup, mover, 0);
    runner player = runner_at(level, tn_vec(0, 0, -3));
    run_for(&player, 1);
    assert_near(player.position.z, -3, 1e-5);
    player.command = (tn_command){.forward = 1, .yaw = 120, .pitch = -20};
    run_for(&player, 1);
    const tn_vec3 wish = tn_scale(tn_view_forward(120, -20), 4.5f);
    assert_vec_near(player.velocity, tn_scale(wish, 1 - expf(-4)), 1e-3);

    run_until(&player, "grounded", 3);
    player.command.pitch = 30;
    run_until(&player, "swimming", 0.1f);
    course_close(level);
}

PARKOUR_TEST(a_swimmer_stays_at_the_surface_until_it_jumps_or_climbs_out, ANY_RATE)
{
    static const float banks[] = {-0.5f, 0, 0.5f, 1.1f};
    for (uint32_t i = 0; i < TN_COUNT(banks); i++) {
        course *level = open_pool(setup, mover, banks[i]);
        runner player = runner_at(level, tn_vec(7, 0, -4));
        player.command.up = 1;
        assert_false(ever_is_in(&player, "airborne", 2));
        assert_near(player.position.z, -0.9, 0.05);

        runner jumper = player;
        press(&jumper, TN_BUTTON_JUMP);
        run_out(&jumper, "airborne");
        assert_near(jumper.peak - player.position.z, 5 * 5 / (2 * GRAVITY), 0.05);

        player.command.forward = 1;
        run_for(&player, 2.5f);
        assert_mode(player, "grounded");
        assert_near(player.position.z, banks[i], 0.002);
        course_close(level);
    }
}

/* A wall 8 high from x = 0 on, with a ladder that ends so far above its top. */
static course *open_tower(course_setup setup, const char *mover, float above)
{
    course *level = course_open(setup, METRE_COURSE, mover, "");
    course_floor(level, 0);
    course_box(level, tn_vec(0, -5, 0), tn_vec(90, 5, 8));
    course_volume(level, tn_vec(-0.6f, -0.5f, 0), tn_vec(0, 0.5f, 8 + above), TN_CONTENTS_LADDER);
    return level;
}

BOTH_TEST(a_ladder_is_climbed_to_the_top_by_the_view_or_the_keys, ANY_RATE)
{
    static const tn_command climbs[] = {{.forward = 1, .pitch = 45},
                                        {.forward = 1, .pitch = 80},
                                        {.forward = 1, .up = 1},
                                        {.forward = 1, .buttons = TN_BUTTON_JUMP}};
    for (uint32_t i = 0; i < 2 * TN_COUNT(climbs); i++) {
        course *level = open_tower(setup, mover, i % 2 ? 1 : 0);
        runner player = runner_at(level, tn_vec(-0.5f, 0, 0));
        player.command = climbs[i / 2];
        assert_true(ever_is_in(&player, "ladder", 5));
        assert_mode(player, "grounded");
        assert_near(player.position.z, 8, 0.002);
        course_close(level);
    }
}

PARKOUR_TEST(a_climber_walks_on_holds_still_waits_at_the_top_and_comes_down, ANY_RATE)
{
    course *level = open_tower(setup, mover, 0);
    runner player = running_at(level, tn_vec(-3, 0, 0));
    run_until(&player, "ladder", 0.5f);
    run_for(&player, 1);
    assert_near(player.position.z, 4, 0.35);
    const float height = player.position.z;
    player.command.forward = 0;
    run_for(&player, 1);
    assert_near(player.position.z, height, 0);

    player.command.up = 1;
    assert_false(ever_is_in(&player, "airborne", 2));
    assert_near(player.position.z, 8, 0.25);

    static const tn_command descents[] = {
        {.up = -1}, {.buttons = TN_BUTTON_DUCK}, {.forward = 1, .pitch = -60}};
    for (uint32_t i = 0; i < TN_COUNT(descents); i++) {
        runner descender = player;
        descender.command = descents[i];
        assert_above(run_out(&descender, "ladder"), 1.9);
        assert_mode(descender, "grounded");
        assert_near(descender.position.z, 0, 0.002);
    }
    course_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(the_water_level_is_reported_without_swimming),
        course_test(water_breaks_a_fall_and_up_or_jump_lifts_off_the_bottom),
        course_test(a_swimmer_follows_the_view_at_its_speed_and_keeps_its_depth_at_rest),
        course_test(a_swimmer_stays_at_the_surface_until_it_jumps_or_climbs_out),
        course_test(a_ladder_is_climbed_to_the_top_by_the_view_or_the_keys),
        course_test(a_climber_walks_on_holds_still_waits_at_the_top_and_comes_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
