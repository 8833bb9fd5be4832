/* Catching ledges, hanging and pulling up. Lengths are in metres. */
#include "parkour.h"

/* The hands alone. */
#define NO_WALL_RUN "wall_run_after_airborne = off\n"

/* Jumps at an edge along y at x = 0, from a run or from its foot. */
static runner jump_at_edge(course *level, float yaw, float distance)
{
    const tn_vec3 way = tn_view_forward(yaw, 0);
    runner player = runner_at(level, tn_add_scaled(tn_vec(-0.41f, 0, 0), way, -distance));
    runner_throw(&player, tn_scale(way, distance > 0 ? 7.5f : 0));
    player.command = (tn_command){.forward = 1, .yaw = yaw};
    press(&player, TN_BUTTON_JUMP);
    player.command.buttons = 0;
    return player;
}

static void assert_ends_up_on(runner *player, float height)
{
    run_until(player, "grounded", 1.5f);
    run_for(player, 0.15f);
    assert_mode(*player, "grounded");
    assert_near(player->position.z, height, 0.002);
    assert_below(player->peak, tn_max(height + 0.15f, 1.3f));
}

PARKOUR_TEST(a_ledge_within_the_hands_reach_is_climbed_and_a_higher_one_is_not, ANY_RATE | ANYWHERE)
{
    /* The jump is 1.27 high, and the hands are 2.1 above the feet. */
    static const float heights[] = {1.5f, 2.3f, 3.3f, 3.45f};
    for (uint32_t i = 0; i < 2 * TN_COUNT(heights); i++) {
        const float height = heights[i / 2];
        const bool is_a_slab = i % 2 && height < 3;
        course *level = open_floor(setup, NO_WALL_RUN);
        course_box(level, tn_vec(0, -20, is_a_slab ? height - 0.1f : 0), tn_vec(20, 20, height));
        for (int way = 0; way < (is_a_slab ? 2 : 4); way++) {
            runner player = jump_at_edge(level, way % 2 ? 35 : 0, way < 2 ? 3 : 0);
            if (height < 3.37f) {
                run_until(&player, "ledge_grab", 0.6f);
                assert_ends_up_on(&player, height);
            } else {
                assert_false(ever_is_in(&player, "ledge_grab", 1.2f));
            }
        }
        course_close(level);
    }
}

PARKOUR_TEST(a_run_up_a_wall_ends_on_its_top, ANY_RATE)
{
    course *level = open_floor(setup, "");
    course_box(level, tn_vec(0, -20, 0), tn_vec(20, 20, 5));
    runner player = jump_at_edge(level, 0, 1);
    run_until(&player, "wall_run", 0.2f);
    run_until(&player, "ledge_grab", 1);
    assert_ends_up_on(&player, 5);
    course_close(level);
}

PARKOUR_TEST(a_runner_hangs_without_input_and_then_shifts_pulls_up_drops_or_hops, ANY_RATE)
{
    course *level = open_floor(setup, NO_WALL_RUN);
    course_box(level, tn_vec(0, -20, 0), tn_vec(20, 20, 3));
    runner hanging = jump_at_edge(level, 0, 0);
    run_until(&hanging, "ledge_grab", 0.6f);
    hanging.command.forward = 0;
    run_for(&hanging, 2);
    assert_mode(hanging, "ledge_grab");
    assert_vec_near(hanging.position, tn_vec(-0.4f, 0, 3 - 1.6f), 0.005);

    runner player = hanging;
    player.command.side = -1;
    run_for(&player, 1);
    assert_vec_near(player.position, tn_vec(-0.4f, 2, 3 - 1.6f), 0.005);
    run_for(&player, 10);
    assert_mode(player, "ledge_grab");
    assert_between(player.position.y, 19.7, 19.9);

    player = hanging;
    press(&player, TN_BUTTON_JUMP);
    assert_ends_up_on(&player, 3);

    player = hanging;
    player.command.forward = -1;
    runner hopper = player;
    assert_near(run_out(&player, "ledge_grab"), player.dt, 0);
    run_until(&player, "grounded", 1);
    assert_near(player.position.z, 0, 0.002);
    press(&hopper, TN_BUTTON_JUMP);
    assert_near(hopper.velocity.x, -4, 0.02);
    course_close(level);
}

PARKOUR_TEST(a_low_opening_is_entered_crouching_and_a_slot_is_no_ledge, ANY_RATE)
{
    static const float openings[] = {0.6f, 1, 1.5f};
    for (uint32_t i = 0; i < 2 * TN_COUNT(openings); i++) {
        const float opening = openings[i / 2];
        course *level = open_floor(setup, NO_WALL_RUN);
        course_box(level, tn_vec(0, -20, 0), tn_vec(20, 20, 2.5f));
        course_box(level, tn_vec(i % 2 ? -20 : 0, -20, 2.5f + opening), tn_vec(20, 20, 9));
        runner player = jump_at_edge(level, 0, 0);
        if (opening < 0.9f) {
            assert_false(ever_is_in(&player, "ledge_grab", 1.2f));
        } else {
            run_until(&player, "grounded", 1.5f);
            run_for(&player, 0.5f);
            assert_near(player.position.z, 2.5, 0.002);
            assert_near(hull_height(&player), 0.9, 1e-5);
        }
        course_close(level);
    }
}

PARKOUR_TEST(a_pull_ducks_under_a_beam_that_is_behind_the_runner, ANY_RATE)
{
    course *level = open_floor(setup, NO_WALL_RUN);
    course_box(level, tn_vec(0, -20, 0), tn_vec(20, 20, 2.5f));
    course_box(level, tn_vec(-20, -20, 3.6f), tn_vec(-0.45f, 20, 4));
    runner player = jump_at_edge(level, 0, 0);
    run_until(&player, "ledge_grab", 0.6f);
    assert_ends_up_on(&player, 2.5f);
    course_close(level);
}

PARKOUR_TEST(a_grab_at_the_very_corner_of_a_ledge_holds_to_the_top, ANY_RATE)
{
    course *level = open_floor(setup, NO_WALL_RUN);
    course_slab(level, tn_vec(0, 0, 0), tn_vec(5, -0.4f, 0), tn_vec(0.4f, 5, 0), tn_vec(0, 0, 3));
    int grabs = 0;
    for (int i = 0; i < 60; i++) {
        runner player = runner_at(level, tn_vec(-0.6f, 0.004f * (float)i - 0.14f, 1.2f));
        player.command = (tn_command){.forward = 1, .yaw = 10 * (float)(i % 4)};
        if (ever_is_in(&player, "ledge_grab", 0.2f)) {
            run_out(&player, "ledge_grab");
            assert_above(player.position.z, 2.6);
            grabs++;
        }
    }
    assert_above(grabs, 20);
    course_close(level);
}

PARKOUR_TEST(a_fence_is_climbed_over, ANY_RATE)
{
    course *level = open_floor(setup, NO_WALL_RUN);
    course_box(level, tn_vec(0, -20, 0), tn_vec(0.08f, 20, 2.5f));
    runner player = jump_at_edge(level, 0, 2);
    assert_true(ever_is_in(&player, "ledge_grab", 2.5f));
    assert_above(player.position.x, 1);
    course_close(level);
}

PARKOUR_TEST(stairs_a_cleared_box_and_a_low_wall_that_is_run_along_are_not_grabbed, ANY_RATE)
{
    course *level = open_floor(setup, "");
    for (int i = 0; i < 30; i++) {
        course_box(level, tn_vec(0.3f * (float)i, -2, 0), tn_vec(20, 2, 0.25f * (float)(i + 1)));
    }
    course_box(level, tn_vec(-1, 10, 0), tn_vec(20, 14, 0.9f));
    course_box(level, tn_vec(-10, 20, 0), tn_vec(50, 21, 2.8f));
    for (int i = 0; i < 6; i++) {
        runner player = jump_at_edge(level, 0, 0.5f * (float)i);
        assert_false(ever_is_in(&player, "ledge_grab", 1.2f));
    }
    runner player = running_at(level, tn_vec(-4, 12, 0));
    press(&player, TN_BUTTON_JUMP);
    assert_false(ever_is_in(&player, "ledge_grab", 1.2f));
    assert_near(player.velocity.x, 7.5, 1e-3);

    player = running_at(level, tn_vec(0, 19.5f, 0));
    player.command.side = -1;
    press(&player, TN_BUTTON_JUMP);
    assert_false(ever_is_in(&player, "ledge_grab", 2));
    assert_mode(player, "wall_run");
    course_close(level);
}

PARKOUR_TEST(a_jump_that_falls_short_by_any_amount_within_reach_is_saved, ANY_RATE)
{
    course *level = open_floor(setup, NO_WALL_RUN);
    course_box(level, tn_vec(0, -20, 0), tn_vec(20, 20, 10));
    for (int i = 0; i < 2 * 20; i++) {
        runner player = running_at(level, tn_vec(-0.7f, 0, 10 - 0.04f * (float)i));
        runner_throw(&player, tn_vec(7.5f, 0, i % 2 ? -8 : 0));
        assert_ends_up_on(&player, 10);
    }
    course_close(level);
}

/* Blocks of all heights, some turned and some leaning, with a pool and a ladder among them. */
static course *open_ruins(course_setup setup, uint64_t *seed)
{
    course *level = open_floor(setup, "");
    for (int i = 0; i < 60; i++) {
        const float yaw = i % 2 ? random_between(seed, 0, 90) : 0;
        const float lean = i % 3 ? 0 : random_between(seed, -0.4f, 0.4f);
        const float x = random_between(seed, -14, 14);
        const float y = random_between(seed, -14, 14);
        const float z = i % 5 ? 0 : random_between(seed, 0, 4);
        const tn_vec3 ahead = tn_scale(tn_view_forward(yaw, 0), random_between(seed, 0.1f, 5));
        const tn_vec3 aside = tn_scale(tn_view_right(yaw), random_between(seed, 0.1f, 5));
        course_slab(level, tn_vec(x, y, z), ahead, aside,
                    tn_scale(tn_vec(lean, 0, 1), random_between(seed, 0.1f, 6)));
    }
    course_volume(level, tn_vec(-20, -20, 0), tn_vec(-5, 20, 2.5f), TN_CONTENTS_WATER);
    course_volume(level, tn_vec(3, 3, 0), tn_vec(5, 5, 7), TN_CONTENTS_LADDER);
    return level;
}

PARKOUR_TEST(a_wanderer_among_ruins_is_never_flung_and_finishes_every_pull, ANY_RATE)
{
    uint64_t seed = (uint64_t)setup.rate + 2 * (uint64_t)setup.world + setup.metric;
    course *level = open_ruins(setup, &seed);
    runner player = runner_at(level, tn_vec(0, 0, 12));
    int grabs = 0;
    float pulling = 0;
    for (int tick = 0; tick < ticks_in(&player, 90); tick++) {
        if (random_between(&seed, 0, 0.5f) < player.dt && pulling == 0) {
            const float home = tn_atan2(-player.position.y, -player.position.x);
            player.command = (tn_command){.forward = 1,
                                          .yaw = home + random_between(&seed, -110, 110),
                                          .pitch = random_between(&seed, -30, 30)};
        }
        const bool jumps = pulling > 0.2f || random_between(&seed, 0, 0.7f) < player.dt;
        press(&player, jumps ? TN_BUTTON_JUMP : 0);
        grabs += is_in(&player, "ledge_grab") && pulling == 0;
        pulling = is_in(&player, "ledge_grab") ? pulling + player.dt : 0;
        assert_below(pulling, 1.5);
        assert_below(player.velocity.z, 13);
    }
    assert_above(grabs, 0);
    course_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(a_ledge_within_the_hands_reach_is_climbed_and_a_higher_one_is_not),
        course_test(a_run_up_a_wall_ends_on_its_top),
        course_test(a_runner_hangs_without_input_and_then_shifts_pulls_up_drops_or_hops),
        course_test(a_low_opening_is_entered_crouching_and_a_slot_is_no_ledge),
        course_test(a_pull_ducks_under_a_beam_that_is_behind_the_runner),
        course_test(a_grab_at_the_very_corner_of_a_ledge_holds_to_the_top),
        course_test(a_fence_is_climbed_over),
        course_test(stairs_a_cleared_box_and_a_low_wall_that_is_run_along_are_not_grabbed),
        course_test(a_jump_that_falls_short_by_any_amount_within_reach_is_saved),
        course_test(a_wanderer_among_ruins_is_never_flung_and_finishes_every_pull),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
