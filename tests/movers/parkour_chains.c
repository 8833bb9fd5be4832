/* Which parkour move may follow which. Lengths are in metres. */
#include "course.h"

typedef enum move {
    GROUNDED,
    SLIDE,
    AIRBORNE,
    BULLET_JUMP,
    DOUBLE_JUMP,
    WALL_RUN,
    WALL_HOP,
    AIM_GLIDE,
    JUMP,
    MOVE_COUNT
} move;

static const char *const names[MOVE_COUNT] = {"grounded",    "slide",       "airborne",
                                              "bullet_jump", "double_jump", "wall_run",
                                              "wall_hop",    "aim_glide",   "jump"};

/* By next move, then by last, in the order above: allowed (y) or forbidden (n) until the ini says
 * otherwise, or never possible (-). */
static const char *const rules[MOVE_COUNT] = {
    [SLIDE] = "y-------",    [BULLET_JUMP] = "nynnn-ny", [DOUBLE_JUMP] = "--ynnnyy",
    [WALL_RUN] = "--yyy-yy", [WALL_HOP] = "--yyyyyy",    [AIM_GLIDE] = "--yyyny-",
    [JUMP] = "yy------",
};

/* A wall along x at y = 0. The runner is put beside it or away from it as a move needs. */
static course *open_course(course_setup setup, const char *settings)
{
    course *level = course_open(setup, METRE_COURSE, "parkour", settings);
    course_floor(level, 0);
    course_box(level, tn_vec(-10, 0, 0), tn_vec(100, 1, 60));
    return level;
}

static void put_beside_wall(runner *player)
{
    player->state.position.y = -0.44f * player->scale;
    runner_throw(player, tn_vec(player->velocity.x, 0, player->velocity.z));
}

/* Gives the controls of a move for one tick, and says whether it began. */
static bool attempt(runner *player, move next)
{
    static const uint32_t buttons[MOVE_COUNT] = {
        [SLIDE] = TN_BUTTON_DUCK,       [BULLET_JUMP] = TN_BUTTON_DUCK | TN_BUTTON_JUMP,
        [DOUBLE_JUMP] = TN_BUTTON_JUMP, [WALL_HOP] = TN_BUTTON_JUMP,
        [AIM_GLIDE] = TN_BUTTON_AIM,    [JUMP] = TN_BUTTON_JUMP,
    };
    if (next == WALL_RUN || next == WALL_HOP) {
        put_beside_wall(player);
    }
    const runner before = *player;
    if (next == WALL_RUN) {
        player->command.forward = 1;
        player->command.side = -0.1f;
    }
    player->command.buttons |= buttons[next];
    run_ticks(player, 1);
    player->command.buttons &= ~TN_BUTTON_JUMP;
    player->command.side = 0;

    const bool jumped = player->jumps > before.jumps;
    if (next == JUMP || next == WALL_HOP) {
        const bool pushed_off = player->velocity.y < before.velocity.y - 3;
        return jumped && strcmp(player->mode, "airborne") == 0 && pushed_off == (next == WALL_HOP);
    }
    const bool began = buttons[next] & TN_BUTTON_JUMP ? jumped : player->mode != before.mode;
    return began && strcmp(player->mode, names[next]) == 0;
}

static runner runner_in(course *level, move last)
{
    const bool on_foot = last == GROUNDED || last == SLIDE || last == BULLET_JUMP;
    runner player = runner_at(level, tn_vec(0, -5, on_foot ? 0 : 30));
    runner_throw(&player, tn_vec(7.5f, 0, 0));
    run_ticks(&player, 1);
    if (last == BULLET_JUMP || last == WALL_HOP) {
        assert_true(attempt(&player, last == BULLET_JUMP ? SLIDE : WALL_RUN));
    }
    if (last != GROUNDED && last != AIRBORNE) {
        assert_true(attempt(&player, last));
    }
    if (last == BULLET_JUMP) {
        player.command.buttons = 0;
    }
    run_ticks(&player, 1);
    return player;
}

static bool follows(course_setup setup, move next, move last, const char *settings)
{
    /* A bullet jump would take every press in a slide, a slide every duck in a run, and a hop every
     * press on a wall. A bullet jump from a glide also needs the flight to allow it. */
    const char *rivals = "";
    if (next == JUMP && last == SLIDE) {
        rivals = "bullet_jump_after_slide = off";
    } else if (next == BULLET_JUMP && last == GROUNDED) {
        rivals = "slide_after_grounded = off";
    } else if (next == DOUBLE_JUMP && last == WALL_RUN) {
        rivals = "wall_hop_after_wall_run = off";
    } else if (next == BULLET_JUMP && last == AIM_GLIDE) {
        rivals = "bullet_jump_after_airborne = on";
    }
    course *level = open_course(setup, text_of("%s\n%s", settings, rivals));
    runner player = runner_in(level, last);
    const bool began = attempt(&player, next);
    course_close(level);
    return began;
}

COURSE_TEST(every_transition_obeys_its_rule_and_the_ini_can_reverse_it, AT_64_HZ, "parkour")
{
    for (move next = 0; next < MOVE_COUNT; next++) {
        for (move last = 0; rules[next] && last < JUMP; last++) {
            const char rule = rules[next][last];
            const char *key = text_of("%s_after_%s", names[next], names[last]);
            if (follows(setup, next, last, "") != (rule == 'y')) {
                fail_msg("%s is not '%c' by default", key, rule);
            }
            const char *reversed = text_of("%s = %s", key, rule == 'y' ? "off" : "on");
            if (rule == '-') {
                assert_contains(
                    sim_refusal_bare("[modules]\nmover = parkour\n[parkour]\n%s\n", reversed), key);
            } else if (follows(setup, next, last, reversed) != (rule == 'n')) {
                fail_msg("%s changes nothing", reversed);
            }
        }
    }
}

COURSE_TEST(neither_time_nor_a_glide_brings_back_the_double_jump, ANY_RATE, "parkour")
{
    course *level = open_course(setup, "");
    for (int i = 0; i < 4; i++) {
        runner player = runner_in(level, i % 2 ? BULLET_JUMP : DOUBLE_JUMP);
        player.command.buttons = i / 2 ? TN_BUTTON_AIM : 0;
        run_for(&player, 0.85f);
        runner still_aiming = player;
        assert_false(attempt(&still_aiming, DOUBLE_JUMP));
        player.command.buttons = 0;
        run_ticks(&player, 1);
        assert_mode(player, "airborne");
        assert_false(attempt(&player, DOUBLE_JUMP));
    }
    course_close(level);
}

COURSE_TEST(a_wall_hop_or_a_landing_brings_back_the_double_jump, ANY_RATE, "parkour")
{
    course *level = open_course(setup, "");
    for (int lands = 0; lands < 2; lands++) {
        runner player = runner_in(level, BULLET_JUMP);
        if (lands) {
            run_for(&player, 2);
        } else {
            assert_true(attempt(&player, WALL_RUN));
        }
        assert_true(attempt(&player, lands ? JUMP : WALL_HOP));
        run_for(&player, 0.4f);
        assert_true(attempt(&player, DOUBLE_JUMP));
    }
    course_close(level);
}

COURSE_TEST(every_move_in_the_air_ends_on_landing, ANY_RATE, "parkour")
{
    course *level = open_course(setup, "");
    for (move last = AIRBORNE; last <= AIM_GLIDE; last++) {
        runner player = runner_in(level, last);
        const char *mode = player.mode;
        player.state.position.z = 0.01f * player.scale;
        player.state.velocity.z = -5 * player.scale;
        run_ticks(&player, 1);
        assert_string_not_equal(mode, "grounded");
        assert_mode(player, "grounded");
        assert_int_equal(player.landings, 1);
    }
    course_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        course_test(every_transition_obeys_its_rule_and_the_ini_can_reverse_it),
        course_test(neither_time_nor_a_glide_brings_back_the_double_jump),
        course_test(a_wall_hop_or_a_landing_brings_back_the_double_jump),
        course_test(every_move_in_the_air_ends_on_landing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
