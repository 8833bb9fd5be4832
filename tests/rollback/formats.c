/* Files that earlier versions wrote. If one is
 * refused, a stored layout has changed without a new version: see tests/README.md. */
#include <stdlib.h>

#include "cli/expect.h"
#include "solvers.h"

#define KEPT "\"$TENON_SOURCE\"/tests/rollback/fixtures/1"

static double height_of(const char *rows, const char *start)
{
    const char *field = strstr(rows, start);
    assert_non_null(field);
    for (int comma = 0; comma < 4; comma++) {
        field = strchr(field, ',') + 1;
    }
    return strtod(field, NULL);
}

static void a_snapshot_of_format_1_gives_back_what_was_stored_and_runs_on(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(solvers); i++) {
        const char *name = solvers[i].name;
        const char *rows = succeeds(run_shell("tenon run " KEPT "/yard.ini %s --load " KEPT
                                              "/%s.snapshot --ticks 128 --events events --csv -",
                                              yard_options(i), name));
        scratch_text("rows", "%s", rows);
        assert_string_equal(succeeds(run_shell("grep ^64, rows | cut -d , -f 1-8")),
                            succeeds(run_shell("cat " KEPT "/%s.csv", name)));
        /* The lift rises 8 a second, and the porter still holds what it is told to throw. */
        assert_near(height_of(rows, "\n192,lift,"), 4 + 3 * 8, 0.001);
        assert_near(height_of(rows, "\n192,rider,"), 8 + 3 * 8, 0.1);
        assert_near(height_of(rows, "\n192,ball,"), 8, 0.5);
        assert_contains(file_contents(scratch_path("events"), NULL),
                        "{\"tick\":121,\"event\":\"thrown\",\"a\":\"porter\"");
    }
}

/* The door had risen for a second, at 32 a second. */
static void a_snapshot_of_format_1_follows_a_level_that_is_now_read_otherwise(void **state)
{
    const char *rows = succeeds(
        run_shell("tenon run " KEPT "/layers.ini --load " KEPT "/layers.state --ticks 64 --csv -"));
    assert_near(height_of(rows, "\n128,func_door.3,") - height_of(rows, "\n64,func_door.3,"), 32,
                0.01);
    assert_null(strstr(rows, "func_door.2"));
}

/* The first door is on its way up, the second is shut, and a relay is about to open the third. */
static void a_snapshot_of_format_1_finds_its_doors_after_lights_are_put_before_them(void **state)
{
    succeeds(run_shell("cp " KEPT
                       "/doors.ini . && sed 's/^\\/\\/ gap/{\\n\"classname\" \"light\"\\n}/' " KEPT
                       "/doors.map >doors.map"));
    const char *rows =
        succeeds(run_shell("tenon run doors.ini --load " KEPT "/doors.state --ticks 400 --csv -"));
    assert_contains(rows, "\n460,func_door.2,68,0,184,");
    assert_contains(rows, "\n460,func_door.3,908,0,64,");
    assert_contains(rows, "\n460,gate,508,0,184,");
    assert_null(strstr(rows, "func_door.1"));

    /* Nothing says which of two relays is the old one. */
    succeeds(
        run_shell("sed -i 's/\"light\"/&\\n}\\n{\\n\"classname\" \"trigger_relay\"/' doors.map"));
    is_refused(run_shell("tenon run doors.ini --load " KEPT "/doors.state"), "in another order");
}

static void a_recording_of_format_1_replays_and_says_that_it_compared_nothing(void **state)
{
    assert_contains(succeeds(run_shell("tenon replay " KEPT "/exact.recording --csv -")),
                    "\n8,cart,3,8,0,");
    const char *messages = run_shell("tenon replay " KEPT "/exact.recording").messages;
    assert_contains(messages, "no hash was compared");
    assert_null(strstr(messages, "matches"));
}

static void every_call_in_a_recording_of_format_1_is_understood(void **state)
{
    const outcome result =
        run_shell("tenon replay " KEPT "/every-call.recording --csv - --save end");
    assert_int_equal(result.status, 0);
    assert_contains(result.messages, "no hash was compared");
    assert_contains(result.output, "\n40,gem,");
    assert_contains(result.output, "\n40,late,");
    assert_null(strstr(result.output, "\n40,ball,"));
    assert_null(strstr(result.output, "\n40,mistake,"));
    succeeds(run_shell("grep -q flag end"));
}

/* They are of the same yard. */
static void the_files_of_the_present_formats_open(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(solvers); i++) {
        const char *name = solvers[i].name;
        assert_string_equal(succeeds(run_shell("tenon run " KEPT "/yard.ini %s --load " KEPT
                                               "/../2/%s.snapshot --ticks 1 --csv - | grep ^64, | "
                                               "cut -d , -f 1-8",
                                               yard_options(i), name)),
                            succeeds(run_shell("cat " KEPT "/../2/%s.csv", name)));
    }
    const outcome exact = run_shell("tenon replay " KEPT "/../2/exact.recording --csv -");
    assert_contains(exact.output, "\n8,cart,3,8,0,");
    assert_contains(exact.messages, "every hash matches");
}

/* A change to a plugin's arithmetic fails this: see tests/README.md. */
static void the_present_recording_matches(void **state)
{
    const outcome result =
        run_shell("tenon replay " KEPT "/../2/every-call.recording --folder " KEPT " --csv -");
    assert_contains(result.messages, "every hash matches");
    assert_int_equal(result.status, 0);
    assert_contains(result.output, "\n40,late,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_of_format_1_gives_back_what_was_stored_and_runs_on),
        cmocka_unit_test(a_snapshot_of_format_1_follows_a_level_that_is_now_read_otherwise),
        cmocka_unit_test(a_snapshot_of_format_1_finds_its_doors_after_lights_are_put_before_them),
        cmocka_unit_test(the_files_of_the_present_formats_open),
        cmocka_unit_test(the_present_recording_matches),
        cmocka_unit_test(a_recording_of_format_1_replays_and_says_that_it_compared_nothing),
        cmocka_unit_test(every_call_in_a_recording_of_format_1_is_understood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
