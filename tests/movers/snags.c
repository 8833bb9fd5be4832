/* What no mover may do: catch on seams, shiver in corners, favour a side or end up in a solid.
 * Lengths are in inches. */
#include <stdlib.h>
#include <tenon/angle.h>

#include "course.h"

#define MOVER_TEST(name, variety) COURSE_TEST(name, variety, "source", "kinematic", "parkour")

static course *open_floor(course_setup setup, const char *mover)
{
    course *level = course_open(setup, INCH_COURSE, mover, "");
    course_floor(level, 0);
    return level;
}

/* A wall along `along`, to the left of the origin: whole, or as two courses of 16 bricks. */
static void build_wall(course *level, tn_vec3 along, bool bricks)
{
    const tn_vec3 left = tn_vec(-along.y, along.x, 0);
    const tn_vec3 first = tn_add_scaled(tn_scale(left, 40), along, -80);
    for (int i = 0; i < (bricks ? 32 : 1); i++) {
        const int course = i / 16;
        const tn_vec3 corner =
            tn_add(tn_add_scaled(first, along, (float)(i % 16 * 80 + course * 40)),
                   tn_vec(0, 0, (float)course * 30));
        const tn_vec3 length = tn_scale(along, bricks ? 80 : 1280);
        const tn_vec3 height = tn_vec(0, 0, bricks && course == 0 ? 30 : 100);
        if (along.y == 0) {
            course_box(level, corner,
                       tn_add(tn_add(corner, length), tn_add_scaled(height, left, 20)));
        } else {
            course_slab(level, corner, length, tn_scale(left, 20), height);
        }
    }
}

static tn_vec3 rub_along_wall(course_setup setup, const char *mover, tn_vec3 along, bool bricks,
                              float offset)
{
    course *level = open_floor(setup, mover);
    build_wall(level, along, bricks);
    runner player = runner_at(level, tn_scale(along, offset));
    player.command = (tn_command){.forward = 1, .yaw = tn_atan2(along.y, along.x) + 10};
    for (int tick = 0; tick < 3 * setup.rate; tick++) {
        run_ticks(&player, 1);
        for (uint32_t i = 0; i < player.result.bump_count; i++) {
            const tn_vec3 normal = player.result.bumps[i].normal;
            assert_vec_near(normal, tn_vec(along.y, -along.x, 0), 1e-4);
        }
    }
    assert_above(player.wall_hits, setup.rate);
    course_close(level);
    return player.position;
}

MOVER_TEST(a_wall_of_flush_bricks_feels_like_one_wall, ANY_RATE | ANYWHERE)
{
    for (int i = 0; i < 4; i++) {
        const tn_vec3 along = i % 2 ? tn_vec(0.8f, 0.6f, 0) : tn_vec(1, 0, 0);
        const tn_vec3 whole = rub_along_wall(setup, mover, along, false, 1.37f * (float)i);
        const tn_vec3 bricks = rub_along_wall(setup, mover, along, true, 1.37f * (float)i);
        /* Floats are 1/512 in apart far away, and every oblique move is rounded to one. */
        const double rounding = 3 * setup.rate * 0.5 / 512;
        assert_vec_near(bricks, whole, setup.far && i % 2 ? rounding : 0.01);
    }
}

MOVER_TEST(a_tiled_floor_feels_like_one_floor, ANY_RATE | ANYWHERE)
{
    tn_vec3 ends[2];
    for (int tiled = 0; tiled < 2; tiled++) {
        course *level = course_open(setup, INCH_COURSE, mover, "");
        const int count = tiled ? 12 : 1;
        const float size = 768 / (float)count;
        for (int i = 0; i < count * count; i++) {
            const div_t tile = div(i, count);
            const tn_vec3 min = tn_vec(size * (float)tile.rem, size * (float)tile.quot, -16);
            course_box(level, min, tn_add(min, tn_vec(size, size, 16)));
        }
        runner player = runner_at(level, tn_vec(20, 20, 0));
        player.command = (tn_command){.forward = 1, .yaw = 35};
        run_for(&player, 2);
        assert_int_equal(player.air_ticks + player.wall_hits, 0);
        ends[tiled] = player.position;
        course_close(level);
    }
    assert_vec_near(ends[1], ends[0], 0.01);
}

static float jump_height(runner *player)
{
    const float standing = player->position.z;
    player->peak = standing;
    player->command.buttons = TN_BUTTON_JUMP;
    run_for(player, 1.5f);
    player->command.buttons = 0;
    return player->peak - standing;
}

static void push_into_wedge(course *level, float heading, float yaw)
{
    runner player = runner_at(level, tn_scale(tn_view_forward(heading, 0), -200));
    runner in_the_open = runner_at(level, tn_vec(2000, 2000, 0));
    player.command = (tn_command){.forward = 1, .yaw = yaw};
    run_for(&player, 3);
    for (int tick = 0; tick < ticks_in(&player, 2); tick++) {
        const tn_vec3 before = player.position;
        run_ticks(&player, 1);
        assert_vec_near(player.position, before, 0.001);
    }
    assert_int_equal(player.air_ticks, 0);

    runner leaver = player;
    assert_near(jump_height(&player), jump_height(&in_the_open), 0.05);

    in_the_open.command = leaver.command = (tn_command){.forward = -1, .yaw = heading};
    run_ticks(&leaver, 1);
    run_ticks(&in_the_open, 1);
    assert_vec_near(leaver.velocity, in_the_open.velocity, 0.01);
}

MOVER_TEST(a_wedge_holds_a_player_still_and_lets_go_at_once, ANY_RATE | ANYWHERE)
{
    static const float angles[] = {30, 60, 90, 135};
    for (int i = 0; i < 4; i++) {
        const float heading = (i + setup.world) % 2 ? 0 : 23.7f;
        const char *settings = strcmp(mover, "parkour") == 0 ? "wall_climb_time = 0" : "";
        course *level = course_open(setup, INCH_COURSE, mover, settings);
        course_floor(level, 0);
        for (int side = -1; side <= 1; side += 2) {
            const float yaw = heading + 180 + (float)side * angles[i] / 2;
            course_slab(level, tn_vec(0, 0, 0), tn_scale(tn_view_forward(yaw, 0), 500),
                        tn_scale(tn_view_forward(heading, 0), 100), tn_vec(0, 0, 300));
        }
        push_into_wedge(level, heading, heading + (setup.rate == 64 ? 0.0f : 7.0f));
        course_close(level);
    }
}

static runner jump_beside_wall(course *level, float yaw, float side)
{
    const tn_vec3 ahead = tn_view_forward(yaw, 0);
    runner player = runner_at(level, tn_vec(0, 0, 0));
    const float clear = 600 - player.state.hull.bounds.max.x / player.scale - TN_SKIN_INCHES;
    player =
        runner_at(level, tn_add_scaled(tn_scale(ahead, -300), tn_view_right(yaw), side * clear));
    player.command = (tn_command){.forward = 1, .yaw = yaw};
    run_for(&player, 0.5f);
    player.command.buttons = TN_BUTTON_JUMP;
    run_for(&player, 0.6f);
    assert_int_equal(player.jumps, 1);
    player.position = tn_vec(tn_dot(player.position, ahead),
                             side * tn_dot(player.position, tn_view_right(yaw)), player.position.z);
    assert_near(player.position.y, clear, 0.01);
    return player;
}

MOVER_TEST(jumps_beside_a_wall_agree_when_mirrored, ANY_RATE)
{
    course *level = open_floor(setup, mover);
    course_box(level, tn_vec(-700, 600, 0), tn_vec(700, 700, 400));
    course_box(level, tn_vec(-700, -700, 0), tn_vec(700, -600, 400));
    course_box(level, tn_vec(600, -700, 0), tn_vec(700, 700, 400));
    course_box(level, tn_vec(-700, -700, 0), tn_vec(-600, 700, 400));
    const runner first = jump_beside_wall(level, 0, 1);
    for (int yaw = 0; yaw < 360; yaw += 90) {
        for (int side = -1; side <= 1; side += 2) {
            const runner mirrored = jump_beside_wall(level, (float)yaw, (float)side);
            assert_vec_near(mirrored.position, first.position, 0.001);
            assert_string_equal(mirrored.mode, first.mode);
        }
    }
    course_close(level);
}

static tn_vec3 random_vector(uint64_t *seed, float reach)
{
    const float x = random_between(seed, -reach, reach);
    const float y = random_between(seed, -reach, reach);
    return tn_vec(x, y, random_between(seed, -reach, reach));
}

static void build_rubble(course *level, uint64_t *seed)
{
    for (int side = 0; side < 4; side++) {
        const tn_vec3 out = tn_view_forward(90 * (float)side, 0);
        const tn_vec3 half = tn_vec(side % 2 ? 500 : 50, side % 2 ? 50 : 500, 3000);
        course_box(level, tn_sub(tn_scale(out, 450), half), tn_add(tn_scale(out, 450), half));
    }
    for (int i = 0; i < 50; i++) {
        tn_vec3 corner = random_vector(seed, 400);
        corner.z = corner.z / 8 - 20;
        const tn_vec3 a = random_vector(seed, 120);
        const tn_vec3 b = random_vector(seed, 120);
        const float thickness = random_between(seed, 2, 40);
        course_slab(level, corner, a, b, tn_scale(tn_normalize(tn_cross(a, b)), thickness));
    }
}

MOVER_TEST(in_rubble_nobody_enters_a_solid_or_hangs_in_the_air, ANY_RATE | ANYWHERE)
{
    static uint64_t seed = 11;
    course *level = open_floor(setup, mover);
    build_rubble(level, &seed);
    runner player = runner_at(level, tn_vec(0, 0, 400));
    int hanging = 0;
    for (int tick = 0; tick < 1200; tick++) {
        if (tick % (setup.rate / 3) == 0) {
            const tn_vec3 look = random_vector(&seed, 1);
            const uint32_t buttons = (uint32_t)random_between(&seed, 0, 32);
            player.command = (tn_command){.forward = 1,
                                          .side = look.z,
                                          .yaw = 180 * look.x,
                                          .pitch = 90 * look.y,
                                          .buttons = buttons};
        }
        if (tick % 300 == 299) {
            runner_throw(&player, random_vector(&seed, 1200));
        }
        const tn_vec3 before = player.position;
        run_ticks(&player, 1);
        const bool still = !is_grounded(&player) && tn_vec_equal(before, player.position);
        hanging = still ? hanging + 1 : 0;
        assert_below(hanging, 4);
        assert_above(player.position.z, -TN_SKIN_INCHES);
    }
    course_close(level);
}

MOVER_TEST(bad_numbers_and_empty_ticks_change_nothing, AT_64_HZ)
{
    course *level = open_floor(setup, mover);
    runner player = runner_at(level, tn_vec(0, 0, 0));
    player.command = (tn_command){NAN, INFINITY, NAN, INFINITY, NAN, 0};
    player.state.velocity = tn_vec(NAN, 1e30f, 0);
    run_ticks(&player, 3);
    assert_vec_near(player.position, tn_vec(0, 0, 0), 0);

    const tn_mover_state before = player.state;
    player.command = (tn_command){.forward = 1, .buttons = TN_BUTTON_JUMP};
    player.dt = 0;
    run_ticks(&player, 1);
    assert_memory_equal(&player.state, &before, sizeof before);
    course_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(a_wall_of_flush_bricks_feels_like_one_wall),
        course_test(a_tiled_floor_feels_like_one_floor),
        course_test(a_wedge_holds_a_player_still_and_lets_go_at_once),
        course_test(jumps_beside_a_wall_agree_when_mirrored),
        course_test(in_rubble_nobody_enters_a_solid_or_hangs_in_the_air),
        course_test(bad_numbers_and_empty_ticks_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
