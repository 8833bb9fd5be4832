/* Momentum Mod's triggers. Expected values are those of its published source. */
#include "maps.h"

#define ON_START "spawnflags=2097153;"

/* The velocity of a weightless player after a tick in the trigger, coming at 300 0 -400. */
static tn_vec3 velocity_after(const char *class_name, const char *keys)
{
    stage on =
        play("source",
             level_with(block(class_name, keys, -99, -99, 100, 99, 99, 300),
                        point("info_target", "targetname=far;origin=0 1000 500;angles=0 90 0"),
                        point("info_landmark", "targetname=mark;origin=0 0 200"), NULL),
             "[source]\ngravity = 0\n[actor player]\nposition = 0 0 200\nvelocity = 300 0 -400\n");
    stage_run(&on, 1);
    const tn_vec3 velocity = stage_read(&on, "player").velocity;
    stage_close(&on);
    return velocity;
}

static void each_mode_of_a_teleporter_has_its_own_velocity(void **state)
{
    static const struct {
        const char *keys;
        tn_vec3 velocity;
    } modes[] = {{"mode=0", {300, 0, -400}},
                 {"mode=1", {0, 0, 0}},
                 {"stop=1", {0, 0, 0}},
                 {"mode=2", {0, 0, -400}},
                 {"mode=3", {0, 500, 0}},
                 {"velocityscale=2 1 0", {600, 0, 0}},
                 {"landmark=mark", {300, 0, -400}},
                 {"landmark=mark;reorient_landmark=1", {0, 300, -400}}};
    for (uint32_t i = 0; i < 2 * TN_COUNT(modes); i++) {
        assert_vec_near(velocity_after(i % 2 ? "trigger_teleport" : "trigger_momentum_teleport",
                                       text_of("spawnflags=1;target=far;%s", modes[i / 2].keys)),
                        modes[i / 2].velocity, 0.01);
    }
}

static void each_mode_of_a_push_has_its_own_velocity(void **state)
{
    static const struct {
        const char *keys;
        tn_vec3 velocity;
    } modes[] = {{"increase=0;force=100", {0, 100, 0}},
                 {"increase=1;force=100", {300, 100, -400}},
                 {"increase=2;force=100", {300, 0, -400}},
                 {"increase=2;force=900", {0, 900, 0}},
                 {"increase=3;force=100", {300, 100, -400}},
                 {"increase=3;force=900", {0, 900, 0}},
                 {"increase=4;force=128", {300, 129, -400}},
                 {"increase=0;force=100;spawnflags=4194305", {300, 0, -400}}};
    for (uint32_t i = 0; i < TN_COUNT(modes); i++) {
        assert_vec_near(velocity_after("trigger_momentum_push",
                                       text_of(ON_START "pushdir=0 90 0;%s", modes[i].keys)),
                        modes[i].velocity, 0.01);
    }
    assert_vec_near(
        velocity_after("trigger_momentum_setspeed", "Direction=0 90 0;KeepVerticalSpeed=1"),
        tn_vec(0, 500, -400), 0.01);
}

static void a_catapult_throws_a_player_through_its_target(void **state)
{
    for (int exact = 0; exact < 3; exact++) {
        const char *keys =
            text_of("launchTarget=far;playerSpeed=1000;heightOffset=0;useExactVelocity=%d;"
                    "exactVelocityChoiceType=%d",
                    exact > 0, exact);
        stage on = play("source",
                        level_with(around_origin("trigger_catapult", keys),
                                   point("info_target", "targetname=far;origin=600 0 200"), NULL),
                        STANDING);
        const tn_event launched = run_until(&on, TN_EVENT_LAUNCHED, 1);
        assert_true(!exact || fabsf(launched.speed - 1000) < 7);
        while (stage_position(&on, "player").x < 600) {
            stage_run(&on, 1);
        }
        assert_near(stage_position(&on, "player").z, 200, 12);
        stage_close(&on);
    }
}

static stage open_course(const char *class_name)
{
    stage on = play("source",
                    level_with(around_origin("trigger_momentum_progress", "origin=0 0 8"),
                               block(class_name, "hold=0.5", 200, -32, 0, 264, 32, 16), NULL),
                    STANDING);
    stage_run(&on, 1);
    put_player(&on, 230, 0, 0);
    return on;
}

static void a_player_who_lingers_on_a_hop_goes_back_to_the_checkpoint(void **state)
{
    stage on = open_course("trigger_momentum_multihop");
    const tn_event sent = run_until(&on, TN_EVENT_TELEPORTED, 1);
    assert_int_equal(sent.tick, 2 + RATE / 2);
    assert_vec_near(sent.point, tn_vec(0, 0, 8), 0);
    stage_close(&on);
}

static void a_one_hop_block_takes_one_visit_after_each_checkpoint(void **state)
{
    stage on = open_course("trigger_momentum_onehop");
    put_player(&on, 400, 0, 0);
    const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
    put_player(&on, 0, 0, 0);
    put_player(&on, 230, 0, 0);
    assert_int_equal(stage_count(&on, TN_EVENT_TELEPORTED), 0);
    sim_restore(on.sim, snapshot);
    put_player(&on, 230, 0, 0);
    assert_int_equal(stage_count(&on, TN_EVENT_TELEPORTED), 1);
    saved_free(snapshot);
    stage_close(&on);
}

static void a_reverser_turns_either_part_of_the_velocity(void **state)
{
    assert_vec_near(velocity_after("trigger_momentum_reversespeed", "ReverseVertical=0"),
                    tn_vec(-300, 0, -400), 0);
    assert_vec_near(velocity_after("trigger_momentum_reversespeed", "ReverseHorizontal=0"),
                    tn_vec(300, 0, 400), 0);
}

/* The player comes at 500 in/s, with a cosine of 0.6 to the catapult's direction. */
static void a_catapult_with_a_threshold_takes_only_those_near_its_speed_and_way(void **state)
{
    static const struct {
        const char *keys;
        float thrown;
    } cases[] = {{"playerSpeed=450", 450},       {"playerSpeed=380", 0},
                 {"playerSpeed=600", 0},         {"playerSpeed=600;lowerThreshold=0.2", 600},
                 {"entryAngleTolerance=0.7", 0}, {"onlyCheckVelocity=1", 0}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        assert_vec_near(
            velocity_after("trigger_catapult", text_of("useThresholdCheck=1;%s", cases[i].keys)),
            cases[i].thrown > 0 ? tn_vec(cases[i].thrown, 0, 0) : tn_vec(300, 0, -400), 0.01);
    }
}

static void an_exact_catapult_left_to_choose_takes_the_arc_less_along_the_players_way(void **state)
{
    for (int runs = 0; runs < 2; runs++) {
        stage on =
            play("source",
                 level_with(around_origin("trigger_catapult",
                                          "launchTarget=far;playerSpeed=1000;useExactVelocity=1"),
                            point("info_target", "targetname=far;origin=600 0 200"), NULL),
                 text_of(STANDING "velocity = %d 0 0\n", runs ? 300 : -300));
        run_until(&on, TN_EVENT_LAUNCHED, 1);
        const tn_vec3 velocity = stage_read(&on, "player").velocity;
        assert_int_equal(velocity.z > velocity.x, runs);
        stage_close(&on);
    }
}

static void a_variable_push_adds_its_curve_tick_by_tick(void **state)
{
    static const double biases[] = {0.5, 0.2, 0.9};
    for (uint32_t i = 0; i < 2 * TN_COUNT(biases); i++) {
        const char *keys = text_of(
            ON_START "increase=5;force=10;varpushduration=0.25;varpushbias=%g;varpushincrease=%u",
            biases[i / 2], i % 2);
        stage on =
            play("source",
                 level_with(block("trigger_momentum_push", keys, -9, -9, 100, 9, 9, 300), NULL),
                 "[source]\ngravity = 0\n[actor player]\nposition = 0 0 200\n");
        const int ticks = RATE / 4;
        double speed = 0;
        for (int tick = 0; tick < 2 * ticks; tick++) {
            const double passed = tick / (ticks - 1.0);
            speed += tick < ticks ? 10 * pow(i % 2 ? passed : 1 - passed, -log2(biases[i / 2])) : 0;
            stage_run(&on, 1);
            assert_near(stage_read(&on, "player").velocity.x, speed, 0.02);
        }
        stage_close(&on);
    }
}

static void filters_go_by_a_players_velocity_and_progress(void **state)
{
    static const struct {
        const char *class_name, *keys;
        bool admits;
    } cases[] = {
        {"velocity", "EnableHorizontal=1;HorizontalVelocity=250", true},
        {"velocity", "EnableHorizontal=1;HorizontalVelocity=250;EnableVertical=1", false},
        {"velocity", "EnableVertical=1;Above=0", true},
        {"velocity", "Mode=1;VelocityVector=0 0 100;VelocityAxes=0 0 1", false},
        {"velocity", "Mode=1;VelocityVector=0 0 100;VelocityAxes=0 0 1;IgnoreSign=1", true},
        {"progress", "progress_check=2", true},
        {"progress", "progress_check=3", false}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = play(
            "source",
            level_with(
                block("trigger_once", "spawnflags=1;filtername=f", -99, -99, 100, 99, 99, 300),
                block("trigger_momentum_progress", "progress_number=2", -99, -99, 100, 99, 99, 300),
                point(text_of("filter_momentum_%s", cases[i].class_name),
                      text_of("targetname=f;%s", cases[i].keys)),
                NULL),
            "[source]\ngravity = 0\n[actor player]\nposition = 0 0 200\nvelocity = 300 0 -400\n");
        stage_run(&on, 3);
        assert_int_equal(stage_count(&on, TN_EVENT_TRIGGERED), cases[i].admits);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_of_a_teleporter_has_its_own_velocity),
        cmocka_unit_test(each_mode_of_a_push_has_its_own_velocity),
        cmocka_unit_test(a_catapult_throws_a_player_through_its_target),
        cmocka_unit_test(a_player_who_lingers_on_a_hop_goes_back_to_the_checkpoint),
        cmocka_unit_test(a_one_hop_block_takes_one_visit_after_each_checkpoint),
        cmocka_unit_test(a_reverser_turns_either_part_of_the_velocity),
        cmocka_unit_test(a_catapult_with_a_threshold_takes_only_those_near_its_speed_and_way),
        cmocka_unit_test(an_exact_catapult_left_to_choose_takes_the_arc_less_along_the_players_way),
        cmocka_unit_test(a_variable_push_adds_its_curve_tick_by_tick),
        cmocka_unit_test(filters_go_by_a_players_velocity_and_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
