/* Every configuration, through the command. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/expect.h"

#define YARD "\"$TENON_SOURCE\"/tests/rollback/fixtures/1/yard.ini"

static const char *hash_of(outcome result)
{
    const char *hash = strstr(succeeds(result), "\"hash\":\"");
    assert_non_null(hash);
    return text_of("%.25s", hash);
}

static void every_scene_rolls_back_and_continues_in_a_fresh_process(void **state)
{
    int count = 0;
    for (const char *line = succeeds(run_shell("\"$TENON_SOURCE\"/tests/rollback/scenes.sh"));
         *line; line = strchr(line, '\n') + 1, count++) {
        char *rest = NULL;
        const long ticks = strtol(line, &rest, 10);
        const char *run = text_of("tenon run %.*s --json", (int)strcspn(rest, "\n"), rest);
        print_message("%.120s\n", run);
        const char *whole = hash_of(run_shell("%s --ticks %ld --events straight", run, ticks));
        assert_string_equal(hash_of(run_shell("%s --ticks %ld --check-rollback 8", run, ticks)),
                            whole);
        succeeds(run_shell("%s --ticks %ld --events first --save third", run, ticks / 3));
        assert_string_equal(hash_of(run_shell("%s --ticks %ld --events second --load third", run,
                                              ticks - ticks / 3)),
                            whole);
        succeeds(run_shell("cat first second | cmp - straight"));
    }
    assert_above(count, 20);
}

static void the_summary_has_a_hash_for_each_plugin_with_state(void **state)
{
    const char *plain =
        strstr(succeeds(run_shell("tenon run " YARD " --ticks 1 --json")), "\"hashes\":{");
    const char *braked =
        succeeds(run_shell("tenon run " YARD " --ticks 1 --json --set 'script van.0=steer 1'"));
    assert_int_equal(count_of(plain, "\":\""), 7);
    assert_contains(braked, text_of("%.25s", strstr(plain, "\"wheel\"")));
    assert_null(strstr(braked, text_of("%.23s", strstr(plain, "\"car\""))));
}

static void a_damaged_or_foreign_snapshot_is_refused_by_name(void **state)
{
    static const char *const cases[][2] = {
        {"--load cut", "cut: the snapshot is truncated or damaged"},
        {"--load changed", "changed: the snapshot is truncated or damaged"},
        {"--load empty", "empty: not a Tenon snapshot"},
        {"--load good --set brush.file=../../../../config/levels/arena.map",
         "good: \"scene\" refuses its part of the snapshot: it was saved on another level"},
    };
    succeeds(run_shell("tenon run " YARD " --ticks 50 --save good && head -c 3000 good >cut && "
                       "sed s/porter/portal/ good >changed && : >empty"));
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        is_refused(run_shell("tenon run " YARD " %s", cases[i][0]), cases[i][1]);
    }
    /* This one also warns of the sections that no world now reads. */
    const outcome bare = run_shell("tenon run " YARD " --load good --set modules.world=");
    assert_contains(bare.messages, "would have nothing under it");
    assert_int_equal(bare.status, 2);
}

static void assert_old_files_are_all_there_is(void)
{
    assert_string_equal(run_shell("ls -A kept; cat kept/*").output,
                        "recording\nsnapshot\nold\nold\n");
}

static void a_full_disk_leaves_the_old_files(void **state)
{
    scratch_text("kept/recording", "old\n");
    scratch_text("kept/snapshot", "old\n");
    is_refused(run_shell("ulimit -f 8; tenon run " YARD " --save kept/snapshot"),
               "kept/snapshot: cannot write it: File too large");
    is_refused(run_shell("ulimit -f 8; tenon run " YARD " --record kept/recording"),
               "kept/recording: cannot write it: File too large");
    is_refused(run_shell("tenon run " YARD " --record kept/recording --save /dev/full"),
               "No space left");
    is_refused(run_shell("tenon run " YARD " --record /dev/full --save kept/snapshot"),
               "No space left");
    assert_old_files_are_all_there_is();
}

/* The run is known to be under way, with part of its recording written, once rows come. */
static void a_kill_leaves_the_old_files(void **state)
{
    scratch_text("kept/recording", "old\n");
    scratch_text("kept/snapshot", "old\n");
    assert_string_equal(
        run_shell("mkfifo rows; \"$TENON_COMMAND\" run " YARD " --ticks 1000000 --csv rows "
                  "--record kept/recording --save kept/snapshot &\n"
                  "exec 3<rows; head -n 5000 <&3 >/dev/null; kill -KILL $!; wait $!; echo $?")
            .output,
        "137\n");
    succeeds(run_shell("tenon replay kept/recording.partial && rm kept/recording.partial"));
    assert_old_files_are_all_there_is();
}

static void a_solver_that_cannot_restore_exactly_is_named(void **state)
{
    if (run_shell("tenon plugins bullet").status != 0) {
        skip();
    }
    const char *run = "tenon run " YARD " --ticks 30 --set modules.solver=bullet";
    const char *const options[] = {"--save state", "--load state", "--check-rollback 8"};
    for (uint32_t i = 0; i < TN_COUNT(options); i++) {
        const outcome result = run_shell("%s %s", run, options[i]);
        assert_int_equal(count_of(result.messages, "the solver \"bullet\" cannot restore exactly"),
                         1);
    }
    assert_string_equal(run_shell("%s", run).messages, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_rolls_back_and_continues_in_a_fresh_process),
        cmocka_unit_test(the_summary_has_a_hash_for_each_plugin_with_state),
        cmocka_unit_test(a_damaged_or_foreign_snapshot_is_refused_by_name),
        cmocka_unit_test(a_full_disk_leaves_the_old_files),
        cmocka_unit_test(a_kill_leaves_the_old_files),
        cmocka_unit_test(a_solver_that_cannot_restore_exactly_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
