/* The plugin templates and the games of release 1.0, built against its headers, work with today's
 * host. */
#include "cli/expect.h"

#define KEPT "\"$TENON_SOURCE\"/tests/abi/1.0"
#define BUILD COMPILER " -std=c17 -O1 -ffp-contract=off -I " KEPT " "
#define LINKED                                                                                     \
    " -L '" BUILD_FOLDER "/host/lib' -Wl,-rpath,'" BUILD_FOLDER "/host/lib' -ltenon -lm -o game"

static void a_plugin_of_1_0_passes_validation_and_runs(void **state)
{
    const char *kind = *state;
    succeeds(run_shell(BUILD "-shared -fPIC -fvisibility=hidden "
                             "-Wl,--version-script=" KEPT "/templates/exports.map "
                             "-DPLUGIN_NAME='\"old-%s\"' -DPLUGIN_VERSION='\"1\"' " KEPT
                             "/templates/%s/*.c -lm -o old-%s.so",
                       kind, kind, kind));
    assert_null(strstr(succeeds(run_shell("tenon validate ./old-%s.so", kind)), "././"));
    succeeds(run_shell("sed s/@NAME@/old-%s/ " KEPT "/templates/%s/try.ini >try.ini", kind, kind));
    assert_contains(succeeds(run_shell("tenon run try.ini --plugin-path . --json")), "\"hash\"");
}

static void scripts_reach_a_stand_in_that_describes_nothing(void **state)
{
    succeeds(run_shell(BUILD "-shared -fPIC \"$TENON_SOURCE\"/tests/abi/old_walker.c -lm "
                             "-o old-walker.so"));
    scratch_text("walk.ini", "[scene]\ngravity = 0 0 0\n"
                             "[modules]\nsolver = body-world\nsystems = old-walker, script\n"
                             "[body a]\n[body b]\nposition = 5 0 0\n"
                             "[script a]\n0 = jump 2, describe b\n");
    const char *run = "tenon run walk.ini --plugin-path . --ticks 1";
    assert_contains(succeeds(run_shell("%s --events -", run)), "\"text\":\"yonder\"");
    assert_contains(succeeds(run_shell("%s --csv - | grep ^1,a,", run)), ",0,0,2");
}

static void a_game_of_1_0_drops_its_crate(void **state)
{
    assert_contains(succeeds(run_shell(BUILD KEPT "/games/embed.c" LINKED " && ./game")),
                    "it rests at z = 0.50 m\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_plugin_of_1_0_passes_validation_and_runs, "world"),
        cmocka_unit_test_prestate(a_plugin_of_1_0_passes_validation_and_runs, "mover"),
        cmocka_unit_test_prestate(a_plugin_of_1_0_passes_validation_and_runs, "solver"),
        cmocka_unit_test_prestate(a_plugin_of_1_0_passes_validation_and_runs, "system"),
        cmocka_unit_test(scripts_reach_a_stand_in_that_describes_nothing),
        cmocka_unit_test(a_game_of_1_0_drops_its_crate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
