/* The example files, and the beacon game as a player meets it. */
#include "support/process.h"
#include "support/stage.h"

static stage play(const char *name, const char *solver)
{
    stage on = stage_around(sim_open_file(source_path(text_of("config/%s.ini", name)),
                                          text_of("modules.solver=%s", solver), NULL));
    stage_run(&on, (int)tn_sim_planned_ticks(on.sim->sim));
    return on;
}

static void assert_entered(const stage *on, const char *first, const char *second)
{
    assert_int_equal(stage_count(on, TN_EVENT_ENTERED), 2);
    assert_true(stage_event(on, TN_EVENT_ENTERED, 0).a == stage_id(on, first));
    assert_true(stage_event(on, TN_EVENT_ENTERED, 1).a == stage_id(on, second));
}

static void each_example_reaches_its_goals_under_either_solver(void **state)
{
    static const char *const solvers[] = {"body-world", "rigid-prop"};
    static const char *const goals[][3] = {
        {"beacon", "coin", "beacon"}, {"platformer", "coin", "goal"}, {"flight", "lark", "swift"}};
    for (uint32_t i = 0; i < TN_COUNT(solvers) * TN_COUNT(goals); i++) {
        stage on = play(goals[i / 2][0], solvers[i % 2]);
        assert_entered(&on, goals[i / 2][1], goals[i / 2][2]);
        stage_close(&on);
    }
}

static void the_platformer_lands_after_its_drop_and_its_jump_and_at_no_other_time(void **state)
{
    stage on = play("platformer", "body-world");
    assert_int_equal(stage_count(&on, TN_EVENT_LANDED), 2);
    assert_vec_near(stage_position(&on, "player"), tn_vec(20, 0, 3.8f), 1e-3);
    stage_close(&on);
}

static void the_arenas_player_carries_throws_and_pushes(void **state)
{
    stage on = play("arena", "body-world");
    const tn_id parcel = stage_id(&on, "parcel");
    assert_true(stage_event(&on, "grabbed", 0).b == parcel);
    assert_true(stage_event(&on, "thrown", 0).b == parcel);
    assert_above(stage_position(&on, "parcel").y, stage_position(&on, "player").y + 150);
    assert_above(stage_position(&on, "crate").x, 128 + 100);
    assert_near(stage_position(&on, "crate").z, 16, 0.1);
    assert_int_equal(stage_count(&on, TN_EVENT_STUCK), 0);
    stage_close(&on);
}

static void the_truck_ends_parked_and_only_the_car_crashes(void **state)
{
    stage on = play("truck", "body-world");
    assert_int_equal(stage_count(&on, "crashed"), 1);
    assert_true(stage_event(&on, "crashed", 0).a == stage_id(&on, "hatchback"));
    assert_vec_near(stage_read(&on, "truck").velocity, tn_vec(0, 0, 0), 0);
    stage_close(&on);
}

static void scripts_speak_through_the_event_file(void **state)
{
    const outcome run = run_shell("tenon run %s --events -", source_path("config/beacon.ini"));
    /* The beacon is 16 m east and 8 m north: a bearing of 63 degrees, and 17.9 m. */
    assert_contains(run.output,
                    "{\"tick\":1,\"event\":\"described\",\"a\":\"player\",\"b\":\"beacon\","
                    "\"text\":\"2 o'clock, 18 meters\"}\n");
    const outcome truck =
        run_shell("tenon run %s --ticks 0 --csv -", source_path("config/truck.ini"));
    assert_contains(truck.output, "0,truck,0,0,1.5,0,0,0,0,0,0,1,1,awake\n");
}

static void a_control_that_cannot_work_says_what_is_missing(void **state)
{
    const char *format =
        "[modules]\nsystems = script%s\n[body hero]\nkind = kinematic\n[script hero]\n0 = %s\n";
    assert_contains(sim_refusal("%s", text_of(format, "", "turn 90")),
                    "if another plugin has it, add that to [modules]");
    assert_contains(sim_refusal("%s", text_of(format, ", car", "throttle 1")), "\"hero\" is none");
    assert_contains(sim_refusal("%s", text_of(format, ", walk", "describe herp")),
                    "did you mean \"hero\"");
    assert_contains(sim_refusal("%s", text_of(format, ", walk", "jump 1")),
                    "has no control \"jump\"");
}

static const char *beacon_says(const char *commands)
{
    const outcome run = run_shell("printf '%s' | %s", commands, BEACON);
    assert_int_equal(run.status, 0);
    for (const char *letter = run.output; *letter; letter++) {
        assert_true(*letter == '\n' || (*letter >= ' ' && *letter <= '~'));
    }
    return run.output;
}

static void the_beacon_game_can_be_won(void **state)
{
    assert_contains(beacon_says("f 2\\nr\\nf 12\\nl\\nf 6\\nr\\nf 4\\n"), "You found the beacon");
    assert_contains(beacon_says("Forward 20\\r\\n"),
                    "Coin. That makes 1.\nWall. You walked 9 meters.\n");
    assert_contains(beacon_says("look\\nright 45\\nwhere\\n"),
                    "Wall in 9 meters.\nFacing north east.\nBeacon at 1 o'clock, 18 meters.\n");
    assert_contains(beacon_says("dance\\nf nan\\nf 1e99\\n\\n"), "Type help");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_reaches_its_goals_under_either_solver),
        cmocka_unit_test(the_platformer_lands_after_its_drop_and_its_jump_and_at_no_other_time),
        cmocka_unit_test(the_arenas_player_carries_throws_and_pushes),
        cmocka_unit_test(the_truck_ends_parked_and_only_the_car_crashes),
        cmocka_unit_test(scripts_speak_through_the_event_file),
        cmocka_unit_test(a_control_that_cannot_work_says_what_is_missing),
        cmocka_unit_test(the_beacon_game_can_be_won),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
