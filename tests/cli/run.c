#include "expect.h"

#define HEADER "tick,name,x,y,z,vx,vy,vz,qx,qy,qz,qw,ground,state\n"

static int write_inis(void **state)
{
    scratch_text(
        "lift.ini",
        "[simulation]\nrate = 4\nticks = 5\n[body lift]\nkind = kinematic\nvelocity = 0 0 2\n"
        "[body wall]\nkind = fixed\nposition = 9 0 0\n");
    scratch_text("fall.ini",
                 "[simulation]\nunits = inch\nrate = 64\nticks = 200\n[scene]\ngravity = 0 0 -800\n"
                 "[modules]\nworld = boxes\nmover = source\nsystems = script\n"
                 "[block floor]\nmin = -999 -999 -9\nmax = 999 999 0\n"
                 "[actor =\"a\",\\b]\nposition = 0 0 50\n[script =\"a\",\\b]\n40 = wander 1\n");
    return 0;
}

static const char *hash_of(outcome result)
{
    const char *hash = strstr(succeeds(result), "\"hash\":\"");
    assert_non_null(hash);
    return text_of("%.25s", hash);
}

static void csv_has_the_first_every_nth_and_the_last_tick(void **state)
{
    const outcome result = run_shell("tenon run lift.ini --csv - --every 2");
    assert_string_equal(
        succeeds(result),
        HEADER "0,lift,0,0,0,0,0,2,0,0,0,1,0,awake\n2,lift,0,0,1,0,0,2,0,0,0,1,0,awake\n"
               "4,lift,0,0,2,0,0,2,0,0,0,1,0,awake\n5,lift,0,0,2.5,0,0,2,0,0,0,1,0,awake\n");
    assert_contains(result.messages, "lift.ini: 5 ticks, 1.25 s of game time");
    assert_int_equal(count_of(succeeds(run_shell("tenon run lift.ini --csv - --ticks 0")), "\n"),
                     2);
}

static void numbers_keep_all_their_bits(void **state)
{
    assert_contains(
        succeeds(run_shell("tenon run lift.ini --csv - --set 'body lift.position=1.00000012 0 0'")),
        "\n0,lift,1.00000012,");
}

static void names_stay_plain_text_in_csv_and_json(void **state)
{
    succeeds(run_shell("tenon run fall.ini --ticks 30 --csv rows.csv --events events.jsonl"));
    const char *rows = file_contents(scratch_path("rows.csv"), NULL);
    assert_contains(rows, "\n0,\"'=\"\"a\"\",\\b\",0,0,50,");
    assert_contains(rows, ",1,grounded\n");
    /* With a whole step of gravity first, n ticks fall 800 n (n + 1) / 2 / 64^2: over 48 from 22.
     * The speed is that at the start of the tick: 21 * 800 / 64. */
    const char *events = file_contents(scratch_path("events.jsonl"), NULL);
    assert_contains(events, "{\"tick\":22,\"event\":\"landed\",\"a\":\"=\\\"a\\\",\\\\b\",\"b\":"
                            "\"world\",\"speed\":262.5,");
}

static void the_json_summary_is_one_object(void **state)
{
    const char *summary = succeeds(run_shell("tenon run fall.ini --ticks 30 --json"));
    assert_contains(summary, "{\"ticks\":30,\"last_tick\":30,\"hash\":\"");
    assert_contains(summary, "\"ms_per_tick\":");
    assert_contains(summary, "\"worst_ms\":");
    assert_contains(summary, "\"landed\":1");
    assert_int_equal(count_of(summary, "\n"), 1);
}

static void a_saved_run_continues_bit_for_bit(void **state)
{
    const char *whole = hash_of(run_shell("tenon run fall.ini --json"));
    assert_string_not_equal(hash_of(run_shell("tenon run fall.ini --ticks 90 --json --save half")),
                            whole);
    succeeds(run_shell("tenon run fall.ini --load half --save half --ticks 10"));
    assert_string_equal(hash_of(run_shell("tenon run fall.ini --load half --ticks 100 --json")),
                        whole);
    assert_contains(succeeds(run_shell("tenon run fall.ini --load half --ticks 1 --csv -")),
                    HEADER "100,");
    is_refused(run_shell("head -c 99 half >cut; tenon run fall.ini --load cut"),
               "cut: the snapshot is truncated");
    is_refused(run_shell("tenon run lift.ini --load half"), "half: the snapshot is in inches");
}

static void a_rollback_check_changes_nothing_and_names_who_forgets(void **state)
{
    assert_string_equal(hash_of(run_shell("tenon run fall.ini --json --check-rollback 8")),
                        hash_of(run_shell("tenon run fall.ini --json")));
    const outcome result =
        run_shell("tenon run lift.ini --check-rollback 2 --set modules.systems=probe --set "
                  "probe.forgetful=on" WITH_FIXTURES);
    assert_int_equal(result.status, 1);
    assert_contains(result.messages, "from tick 1 to 0, the state of \"probe\" differs at tick 0");
}

static void a_run_that_fails_leaves_old_files_as_they_were(void **state)
{
    static const char *const cases[][2] = {
        {"tenon run fall.ini --set simulation.rate=0", "must be at least 1"},
        {"tenon run fall.ini --load fall.ini", "not a Tenon snapshot"},
        {"tenon run fall.ini --events nowhere/events", "nowhere/events: cannot write it"},
        {"tenon run fall.ini --events /dev/full", "/dev/full: cannot write it: No space left"},
        {"tenon run fall.ini --events ./kept/rows", "--csv and --events cannot both write"},
        {"tenon run fall.ini --events ./fall.ini", "--events would overwrite ./fall.ini"},
        {"ulimit -f 2; tenon run fall.ini", "kept/rows: cannot write it: File too large"},
        {"tenon run lift.ini --set modules.systems=probe --set probe.fail_at=3" WITH_FIXTURES,
         "lift.ini: in the step from tick 3: probe gave up"},
    };
    scratch_text("kept/rows", "old rows\n");
    scratch_text("kept/state", "old state\n");
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        is_refused(run_shell("%s --csv kept/rows --save kept/state", cases[i][0]), cases[i][1]);
        assert_string_equal(run_shell("ls kept; cat kept/*").output,
                            "rows\nstate\nold rows\nold state\n");
    }
    is_refused(run_shell("tenon run lift.ini --csv - --events -"), "cannot both write");
}

static void a_run_ended_by_a_signal_leaves_no_file(void **state)
{
    scratch_text("piped/state", "old state\n");
    succeeds(
        run_shell("tenon run lift.ini --ticks 1000000 --csv - --save piped/state | head -n 1"));
    assert_string_equal(run_shell("ls piped; cat piped/*").output, "state\nold state\n");
}

static void replacing_a_file_keeps_its_mode_and_links(void **state)
{
    assert_string_equal(
        succeeds(run_shell(
            "echo old >real; chmod 640 real; ln -s real link\n"
            "tenon run lift.ini --csv link >/dev/null && stat -c %%a real && head -n 1 real")),
        "640\n" HEADER);
}

static void no_output_replaces_a_level(void **state)
{
    static const char *const outputs[] = {"--save", "--csv", "--events", "--plot", "--record"};
    scratch_text("maze.ini", "[modules]\nsystems = walk\n[tiles]\nfile = maze.txt\n");
    const char *maze = scratch_text("maze.txt", "#.#\n");
    for (uint32_t i = 0; i < TN_COUNT(outputs); i++) {
        is_refused(run_shell("tenon run maze.ini %s ./maze.txt", outputs[i]),
                   "would overwrite ./maze.txt, which this run reads");
        assert_string_equal(file_contents(maze, NULL), "#.#\n");
    }
}

static void a_changed_level_beside_a_moved_recording_is_called_changed(void **state)
{
    scratch_text("before/maze.ini", "[modules]\nsystems = walk\n[tiles]\nfile = maze.txt\n");
    scratch_text("before/maze.txt", "#.#\n");
    succeeds(run_shell("tenon run before/maze.ini --ticks 1 --record before/r && mv before after"));
    scratch_text("after/maze.txt", "###\n");
    is_refused(run_shell("tenon replay after/r"), "after/maze.txt has changed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_has_the_first_every_nth_and_the_last_tick),
        cmocka_unit_test(numbers_keep_all_their_bits),
        cmocka_unit_test(names_stay_plain_text_in_csv_and_json),
        cmocka_unit_test(the_json_summary_is_one_object),
        cmocka_unit_test(a_saved_run_continues_bit_for_bit),
        cmocka_unit_test(a_rollback_check_changes_nothing_and_names_who_forgets),
        cmocka_unit_test(a_run_that_fails_leaves_old_files_as_they_were),
        cmocka_unit_test(a_run_ended_by_a_signal_leaves_no_file),
        cmocka_unit_test(replacing_a_file_keeps_its_mode_and_links),
        cmocka_unit_test(no_output_replaces_a_level),
        cmocka_unit_test(a_changed_level_beside_a_moved_recording_is_called_changed),
    };
    return cmocka_run_group_tests(tests, write_inis, NULL);
}
