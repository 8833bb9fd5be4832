/* What `tenon new` writes and refuses. The install test builds and runs what it writes. */
#include "support/process.h"

static void a_project_carries_its_name(void **state)
{
    const outcome result = run_shell("tenon new solver my_Solver-2");
    assert_int_equal(result.status, 0);
    assert_contains(result.messages, "tenon validate build/my_Solver-2.so");
    const char *build = file_contents(scratch_path("my_Solver-2/meson.build"), NULL);
    assert_contains(build, "project(\n  'my_Solver-2',");
    assert_contains(build, "files('bodies.c', 'contacts.c', 'plugin.c', 'step.c', 'touches.c')");
    assert_contains(file_contents(scratch_path("my_Solver-2/try.ini"), NULL),
                    "solver = my_Solver-2\n");
    assert_contains(file_contents(scratch_path("my_Solver-2/plugin.c"), NULL),
                    ".name = \"my_Solver-2\",");
    assert_string_equal(file_contents(scratch_path("my_Solver-2/step.c"), NULL),
                        file_contents(source_path("abi/templates/solver/step.c"), NULL));
}

static void bad_names_and_kinds_leave_nothing_behind(void **state)
{
    const char *const mistakes[][2] = {
        {"mover", "needs a kind and a name"},
        {"mover a b", "but takes a kind and a name"},
        {"hopper mover", "not \"hopper\""},
        {"mover ''", "beginning with a letter"},
        {"mover 9lives", "beginning with a letter"},
        {"mover ../up", "cannot name a plugin"},
        {"mover a.b", "cannot name a plugin"},
        {"mover \"it's\"", "cannot name a plugin"},
        {text_of("mover a%060d", 0), "up to 48"},
        {"mover test", "Meson keeps"},
        {"mover Body", "an ini section"},
        {"system scene", "already is a plugin"},
    };
    for (uint32_t i = 0; i < TN_COUNT(mistakes); i++) {
        const outcome result = run_shell("mkdir empty && cd empty && tenon new %s", mistakes[i][0]);
        assert_contains(result.messages, mistakes[i][1]);
        assert_int_equal(result.status, 2);
        assert_int_equal(run_shell("rmdir empty").status, 0);
    }
}

static void an_existing_folder_is_left_alone(void **state)
{
    const char *path = scratch_text("mine/plugin.c", "my work");
    const outcome result = run_shell("tenon new world mine");
    assert_int_equal(result.status, 2);
    assert_contains(result.messages, "already exists");
    assert_string_equal(file_contents(path, NULL), "my work");
    assert_string_equal(run_shell("ls mine").output, "plugin.c\n");
}

static void a_failed_write_leaves_no_half_project(void **state)
{
    const outcome result = run_shell("(trap '' XFSZ; ulimit -f 1; tenon new mover cramped)");
    assert_int_equal(result.status, 2);
    assert_contains(result.messages, "cramped/plugin.c: cannot write it");
    assert_int_equal(run_shell("test -e cramped").status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_project_carries_its_name),
        cmocka_unit_test(bad_names_and_kinds_leave_nothing_behind),
        cmocka_unit_test(an_existing_folder_is_left_alone),
        cmocka_unit_test(a_failed_write_leaves_no_half_project),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
