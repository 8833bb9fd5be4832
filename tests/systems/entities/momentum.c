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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_of_a_teleporter_has_its_own_velocity),
        cmocka_unit_test(each_mode_of_a_push_has_its_own_velocity),
        cmocka_unit_test(a_catapult_throws_a_player_through_its_target),
        cmocka_unit_test(a_player_who_lingers_on_a_hop_goes_back_to_the_checkpoint),
        cmocka_unit_test(a_one_hop_block_takes_one_visit_after_each_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
