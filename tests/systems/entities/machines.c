/* Trains, rotators, bobbing platforms, pendulums and walls. */
#include "maps.h"

static const char *path(void)
{
    return text_of("%s%s%s", point("path_corner", "targetname=a;target=b;origin=0 0 100"),
                   point("path_corner", "targetname=b;target=c;origin=300 0 100;wait=1"),
                   point("path_corner", "targetname=c;target=a;origin=300 400 100"));
}

static void each_game_puts_another_point_of_a_train_on_its_path(void **state)
{
    static const struct {
        const char *game;
        tn_vec3 lowest;
    } games[] = {{"quake", {0, 0, 100}},
                 {"quake2", {1, 1, 101}},
                 {"quake3", {-10, -20, 100}},
                 {"source", {-32, -32, 92}}};
    for (uint32_t i = 0; i < TN_COUNT(games); i++) {
        stage on = play(
            games[i].game,
            level_with(block("func_train", "target=a;origin=510 520 0", 500, 500, 0, 564, 564, 16),
                       path(), NULL),
            "");
        assert_vec_near(stage_read(&on, "func_train.1").bounds.min, games[i].lowest, 0.001);
        stage_close(&on);
    }
}

static void a_train_takes_its_rider_round_its_path_and_waits_at_corners(void **state)
{
    stage on = play("quake",
                    level_with(block("func_train", "target=a", 0, 0, 0, 64, 64, 16), path(), NULL),
                    "[actor player]\nposition = 32 32 116\n");
    stage_run(&on, RATE); /* it lands on a deck that is already moving, and skids */
    const tn_vec3 seat = tn_sub(stage_position(&on, "player"), stage_position(&on, "func_train.1"));
    assert_near((double)run_until(&on, TN_EVENT_ARRIVED, 1).tick, 3 * RATE, 1);
    assert_near((double)run_until(&on, TN_EVENT_ARRIVED, 3).tick, (3 + 1 + 4 + 0.1 + 5) * RATE, 1);
    assert_vec_near(stage_position(&on, "player"),
                    tn_add(stage_position(&on, "func_train.1"), seat), 0.1);
    stage_close(&on);
}

static void a_track_train_starts_reverses_and_takes_its_children_along(void **state)
{
    stage on =
        play("source",
             level_with(
                 block("func_tracktrain", "targetname=car;target=a;origin=0 0 8;startspeed=64", -32,
                       -32, 0, 32, 32, 16),
                 block("func_brush", "targetname=roof;parentname=car", -32, -32, 100, 32, 32, 104),
                 point("path_track", "targetname=a;target=b;origin=0 0 8"),
                 point("path_track", "targetname=b;origin=0 0 208"), NULL),
             "");
    stage_run(&on, RATE);
    assert_near(stage_position(&on, "car").z, 8, 0);
    send(&on, "car", "StartForward");
    stage_run(&on, 1 + RATE);
    assert_near(stage_position(&on, "roof").z, 102 + 64, 0.01);
    stage_run(&on, 4 * RATE);
    assert_near(stage_position(&on, "car").z, 208, 0.01);
    send(&on, "car", "StartBackward");
    stage_run(&on, 4 * RATE);
    assert_near(stage_position(&on, "roof").z, 102, 0.01);
    stage_close(&on);
}

static void a_rotator_turns_its_rider_about_its_origin(void **state)
{
    stage on = play(
        "quake2",
        level_with(block("func_rotating", "targetname=disc;origin=100 0 0;speed=45;spawnflags=2",
                         -28, -128, 0, 228, 128, 8),
                   NULL),
        "[actor player]\nposition = 180 0 8\n");
    stage_run(&on, RATE);
    send(&on, "disc", "Use");
    stage_run(&on, 1 + 2 * RATE);
    assert_vec_near(stage_position(&on, "player"), tn_vec(100, -80, 8), 0.1);
    stage_close(&on);
}

static void bobbing_and_pendulums_follow_their_sine_waves(void **state)
{
    stage on = play(
        "quake3",
        level_with(
            block("func_bobbing", "height=50;speed=2;phase=0.25;spawnflags=1", 0, 0, 0, 64, 64, 16),
            block("func_pendulum", "origin=500 0 300", 496, -4, 101, 504, 4, 300), NULL),
        "");
    const double period = 2 * TN_PI * sqrt(3 * 200.0 / 800);
    for (int tick = 1; tick <= 10 * RATE; tick++) {
        stage_run(&on, 1);
        const double time = (double)tick / RATE;
        assert_near(stage_position(&on, "func_bobbing.1").x,
                    32 + 50 * sin(2 * TN_PI * (time / 2 - 0.25)), 0.01);
        const tn_vec3 turn = tn_quat_to_turn(stage_read(&on, "func_pendulum.2").pose.rotation);
        assert_near(turn.x / TN_RADIANS_PER_DEGREE, 30 * sin(2 * TN_PI * time / period), 0.02);
    }
    stage_close(&on);
}

static bool wall_is_there(const stage *on)
{
    return tn_raycast(on->queries, tn_vec(-50, 0, 10), tn_vec(1, 0, 0), 100, TN_ID_NONE).body != 0;
}

static void brush_entities_are_solid_as_their_games_have_them(void **state)
{
    static const struct {
        const char *game, *class_name, *keys;
        bool solid;
    } walls[] = {{"quake", "func_wall", "", true},
                 {"quake", "func_wall", "spawnflags=512", false},
                 {"quake", "func_of_a_mod", "", true},
                 {"quake", "func_illusionary", "", false},
                 {"quake2", "func_wall", "spawnflags=1", false},
                 {"quake3", "func_static", "", true},
                 {"quake3", "func_static", "notfree=1", false},
                 {"source", "func_brush", "", true},
                 {"source", "func_brush", "Solidity=1", false},
                 {"source", "func_brush", "StartDisabled=1", false},
                 {"source", "func_brush", "StartDisabled=1;Solidity=2", true},
                 {"source", "func_breakable", "", true}};
    for (uint32_t i = 0; i < TN_COUNT(walls); i++) {
        stage on = play(
            walls[i].game,
            level_with(block(walls[i].class_name, walls[i].keys, 0, -8, 0, 8, 8, 64), NULL), "");
        assert_int_equal(wall_is_there(&on), walls[i].solid);
        stage_close(&on);
    }
}

static void a_wall_can_be_switched_and_a_killed_one_stays_gone(void **state)
{
    static const struct {
        const char *input;
        bool there;
    } steps[] = {{"Disable", false}, {"Enable", true}, {"Toggle", false},
                 {"Toggle", true},   {"Kill", false},  {"Enable", false}};
    stage on = play(
        "source", level_with(block("func_brush", "targetname=wall", 0, -8, 0, 8, 8, 64), NULL), "");
    for (uint32_t i = 0; i < TN_COUNT(steps); i++) {
        send(&on, "wall", steps[i].input);
        stage_run(&on, 1);
        assert_int_equal(wall_is_there(&on), steps[i].there);
    }
    assert_int_equal(send(&on, "wall", "Explode"), 0);
    stage_close(&on);
}

static void a_player_climbs_each_kind_of_ladder_entity(void **state)
{
    const char *const ladders[] = {
        block("func_ladder", "", -2, -16, 0, 0, 16, 256),
        point("func_useableladder", "point0=-17 0 256;point1=-17 0 0;origin=-17 0 128")};
    for (uint32_t i = 0; i < TN_COUNT(ladders); i++) {
        stage on = play(
            "source", level_with(block("func_wall", "", 0, -64, 0, 512, 64, 256), ladders[i], NULL),
            "[actor player]\nposition = -60 0 0\n[script player]\n0 = forward 1, pitch 60\n");
        for (int tick = 0; tick < 4 * RATE && stage_position(&on, "player").x < 32; tick++) {
            stage_run(&on, 1);
        }
        assert_above(stage_position(&on, "player").x, 32);
        assert_above(stage_position(&on, "player").z, 256);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_game_puts_another_point_of_a_train_on_its_path),
        cmocka_unit_test(a_train_takes_its_rider_round_its_path_and_waits_at_corners),
        cmocka_unit_test(a_track_train_starts_reverses_and_takes_its_children_along),
        cmocka_unit_test(a_rotator_turns_its_rider_about_its_origin),
        cmocka_unit_test(bobbing_and_pendulums_follow_their_sine_waves),
        cmocka_unit_test(brush_entities_are_solid_as_their_games_have_them),
        cmocka_unit_test(a_wall_can_be_switched_and_a_killed_one_stays_gone),
        cmocka_unit_test(a_player_climbs_each_kind_of_ladder_entity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
