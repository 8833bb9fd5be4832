/* Installs into a scratch folder, which is not the prefix that was configured, and then works there
 * as a user does: with nothing but PATH and PKG_CONFIG_PATH set. */
#include <stdlib.h>

#include "support/process.h"

#define ROOT "root" PREFIX "/"

/* Fails the test unless the commands succeed. */
TN_PRINTF(1, 2) static outcome as_user(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *commands = text_of_list(format, arguments);
    va_end(arguments);
    const outcome result =
        run_shell("unset -f tenon; set -e; export PATH=\"$PWD/" ROOT BINDIR ":$PATH\" "
                  "PKG_CONFIG_PATH=\"$PWD/" ROOT LIBDIR "/pkgconfig\"\n%s",
                  commands);
    if (result.status != 0) {
        fail_msg("%s\ngave status %d:\n%s%s", commands, result.status, result.output,
                 result.messages);
    }
    return result;
}

static int install(void **state)
{
    as_user("meson install -C '" BUILD_FOLDER "' --no-rebuild --quiet --destdir \"$PWD/root\"");
    /* Only a build with pkgconfig.relocatable turned off has a fixed prefix there. */
    as_user("sed -i \"s|^prefix=/|prefix=$PWD/root/|\" \"$PKG_CONFIG_PATH\"/*.pc");
    return 0;
}

static void the_installed_command_runs_the_installed_arena(void **state)
{
    assert_contains(as_user("tenon run " ROOT DATADIR "/tenon/config/arena.ini --events -").output,
                    "\"thrown\"");
    assert_contains(as_user("tenon plugins scene").output, "/root/");
    assert_contains(as_user("ldd " ROOT BINDIR "/tenon | grep libtenon.so.1").output, "/root/");
    assert_contains(file_contents(scratch_path(ROOT MANDIR "/man1/tenon.1"), NULL), ".TH TENON 1");
}

static void every_plugin_loads_once_installed(void **state)
{
    const outcome listing = as_user("tenon plugins");
    assert_string_equal(listing.messages, "");
    assert_contains(listing.output, "rigid-prop");
}

static void the_abi_package_is_headers_and_a_folder(void **state)
{
    assert_null(strstr(as_user("pkg-config --libs tenon-abi").output, "tenon"));
    as_user("test -f \"$(pkg-config --variable=plugindir tenon-abi)/scene.so\"");
}

static void the_example_builds_and_runs(void **state)
{
    const outcome result = as_user(
        COMPILER " " ROOT DATADIR
                 "/tenon/examples/embed.c $(pkg-config --cflags --libs tenon) -o embed\n./embed");
    /* After a fall of 5 m. */
    assert_contains(result.output, "the crate hits the floor at 10 m/s\n");
    assert_contains(result.output, "it rests at z = 0.50 m\n");
}

static void a_game_links_the_recorder_by_its_package(void **state)
{
    scratch_text("recorder.c", "#include <tenon/record.h>\n"
                               "int main(void) { tn_recorder_destroy(0); return 0; }\n");
    as_user(COMPILER
            " recorder.c $(pkg-config --cflags --libs tenon-record) -o recorder\n./recorder");
}

/* Follows the project's own README, and returns the height at which an object ends its try.ini. */
static double build_and_try(const char *kind, const char *object)
{
    const outcome result = as_user(
        "tenon new %s my-%s; cd my-%s\n"
        "{ meson setup build -Dwerror=true; meson test -C build -v; meson install -C build; } >&2\n"
        "tenon run try.ini --csv - | grep ',%s,' | tail -n 1 | cut -d , -f 5",
        kind, kind, kind, object);
    assert_contains(result.messages, "passed, 0 failed");
    assert_contains(as_user("tenon plugins my-%s", kind).output, "/root/");
    return strtod(result.output, NULL);
}

static void a_new_world_has_five_stairs_to_climb(void **state)
{
    assert_near(build_and_try("world", "player"), 5 * 0.2, 0.01);
}

static void a_new_mover_reaches_a_ledge_by_jumping_twice(void **state)
{
    assert_near(build_and_try("mover", "player"), 2.3, 0.01);
    const outcome once = as_user("tenon run my-mover/try.ini --set my-mover.air_jumps=0 --csv - | "
                                 "tail -n 1 | cut -d , -f 5");
    assert_near(strtod(once.output, NULL), 0.3, 0.01);
}

static void a_new_solver_stacks_three_crates(void **state)
{
    assert_near(build_and_try("solver", "crate.2"), 2.5, 0.02);
    assert_contains(as_user("tenon run " ROOT DATADIR
                            "/tenon/config/arena.ini --set modules.solver=my-solver --events -")
                        .output,
                    "\"thrown\"");
}

static void a_new_system_throws_a_crate_onto_a_ledge(void **state)
{
    assert_near(build_and_try("system", "crate"), 2.5, 0.02);
}

static void every_template_builds_by_the_gcc_line_of_its_readme(void **state)
{
    as_user(
        "for kind in world mover solver system; do (tenon new $kind plain-$kind; cd plain-$kind\n"
        "eval \"$(grep ^gcc README.md)\"; tenon validate ./plain-$kind.so\n"
        "tenon run try.ini --plugin-path . --events events --record run.tnr\n"
        "tenon replay run.tnr --plugin-path .) || exit 1; done");
    as_user("for kind in world mover system; do cd plain-$kind\n"
            "tenon run try.ini --plugin-path . --check-rollback 4; cd ..; done");
    assert_contains(as_user("grep -c '\"dashed\"' plain-mover/events").output, "1\n");
    assert_contains(as_user("grep -m 1 '\"dashed\"' plain-mover/events").output, "\"point\":[");
    assert_contains(as_user("grep -m 1 '\"bell\"' plain-world/events").output, "\"tick\":120");
    assert_contains(as_user("grep -m 1 '\"launched\"' plain-system/events").output, "\"tick\":37");
}

static void an_equal_bits_claim_fails_with_fused_multiply_adds(void **state)
{
#ifdef __x86_64__
    const char *flags = "-mfma";
    if (!__builtin_cpu_supports("fma")) {
        skip();
    }
#else
    const char *flags = "";
#endif
    const outcome result = as_user("tenon new mover fused; cd fused\n"
                                   "gcc -O2 %s -ffp-contract=fast -shared -fPIC plugin.c -o "
                                   "fused.so $(pkg-config --cflags --libs tenon-abi)\n"
                                   "tenon validate ./fused.so || echo \"status $?\"",
                                   flags);
    assert_contains(result.output, "build it with -ffp-contract=off");
    assert_contains(result.output, "status 1");
}

static double last_in_gorge(const char *object, int column)
{
    return strtod(
        as_user("grep ',%s,' grapple/rows | tail -n 1 | cut -d , -f %d", object, column).output,
        NULL);
}

static void the_hook_and_the_wind_are_scripted_rolled_back_and_replayed(void **state)
{
    const outcome run = as_user("cp -r " ROOT DATADIR "/tenon/examples/grapple .; cd grapple\n"
                                "eval \"$(sed -n '/^for name/,/^done/p' README.md)\"\n"
                                "{ tenon validate ./grapple.so; tenon validate ./wind.so; } >&2\n"
                                "tenon run gorge.ini --plugin-path . --events - --csv rows "
                                "--check-rollback 8 --record run.tnr\n"
                                "tenon replay run.tnr --plugin-path .");
    assert_contains(run.output, "\"hooked\"");
    assert_contains(run.output, "\"unhooked\"");
    assert_true(last_in_gorge("player", 3) > 12);
    assert_near(last_in_gorge("player", 5), 0, 0.01);
    assert_true(last_in_gorge("ball", 4) > -3);

    const char *reference = as_user("tenon plugins wind --plugin-path grapple").output;
    assert_contains(reference, "calls of example.wind/1");
    assert_contains(as_user("tenon plugins grapple --plugin-path grapple").output, "an axis");
}

static void a_games_calls_to_a_strangers_interface_are_replayed(void **state)
{
    scratch_text("grapple/calm.ini", "[modules]\nsolver = rigid-prop\n[body ball]\nsphere = 0.5\n");
    const outcome result = as_user(
        "cd grapple; " COMPILER " '%s' $(pkg-config --cflags --libs tenon-record) -o game\n"
        "sed 's/^solver.*/&\\nsystems = wind/' calm.ini >windy.ini\n"
        "./game windy.ini chosen.tnr; ./game calm.ini loaded.tnr module\n"
        "{ tenon replay chosen.tnr --plugin-path .; tenon replay loaded.tnr --plugin-path .; } >&2",
        source_path("tests/install/windy_game.c"));
    char *rest = NULL;
    assert_true(strtod(result.output, &rest) > 1);
    assert_true(strtod(rest, NULL) > 0.5);
}

static void a_cmake_project_finds_the_package(void **state)
{
    if (run_shell("command -v cmake").status != 0) {
        skip();
    }
    scratch_text("game/CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.16)\nproject(game C)\n"
                 "find_package(tenon 1.0 REQUIRED)\nadd_executable(embed embed.c)\n"
                 "target_link_libraries(embed tenon::tenon)\n");
    const outcome result =
        as_user("cp " ROOT DATADIR "/tenon/examples/embed.c game\n"
                "CC='" COMPILER
                "' cmake -S game -B game/build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/" ROOT "\"\n"
                "ninja -C game/build; game/build/embed");
    assert_contains(result.output, "it rests at z = 0.50 m\n");
}

static void every_inline_call_is_a_symbol_too(void **state)
{
    const outcome counted =
        as_user("sed -n 's/.*static inline [^(]*\\(tn_[a-z0-9_]*\\)(.*/\\1/p' $(find root -name "
                "'*.h' ! -path '*/examples/*') | sort >inlines\n"
                "nm -D --defined-only " ROOT LIBDIR
                "/libtenon-inline.so | sed -n 's/.* T tn_/tn_/p' | sort | diff inlines - >&2\n"
                "wc -l <inlines");
    assert_true(strtod(counted.output, NULL) >= 186);
    scratch_text("foreign.c", "float tn_angle_wrap(float);\n"
                              "int main(void) { return tn_angle_wrap(370) != 10; }\n");
    as_user(COMPILER " foreign.c -ltenon-inline $(pkg-config --libs tenon) -o foreign\n./foreign");
}

static void an_equal_bits_claim_fails_with_x87_arithmetic(void **state)
{
#ifndef __x86_64__
    skip();
#endif
    const outcome result = as_user("tenon new mover old; cd old\n"
                                   "gcc -O2 -mfpmath=387 -shared -fPIC plugin.c -o "
                                   "old.so $(pkg-config --cflags --libs tenon-abi)\n"
                                   "tenon validate ./old.so || echo \"status $?\"");
    assert_contains(result.output, "-mfpmath=387");
    assert_contains(result.output, "status 1");
}

static void a_plugin_compiled_as_cxx_loads(void **state)
{
    if (run_shell("command -v c++").status != 0) {
        skip();
    }
    scratch_text("greet.ini", "[modules]\nsystems = greeter\n");
    const outcome result = as_user("mkdir cxx; c++ -shared -fPIC -fvisibility=hidden $(pkg-config "
                                   "--cflags tenon-abi) '%s' -o cxx/greeter.so\n"
                                   "tenon run greet.ini --ticks 3 --plugin-path cxx",
                                   source_path("tests/install/greeter.cpp"));
    assert_contains(result.messages, "hello from C++ at tick 2");

    scratch_text("swapped.ini", "[modules]\n[salutation hello]\n");
    as_user("tenon check swapped.ini --plugin-path cxx");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_installed_command_runs_the_installed_arena),
        cmocka_unit_test(every_plugin_loads_once_installed),
        cmocka_unit_test(the_abi_package_is_headers_and_a_folder),
        cmocka_unit_test(the_example_builds_and_runs),
        cmocka_unit_test(a_game_links_the_recorder_by_its_package),
        cmocka_unit_test(a_new_world_has_five_stairs_to_climb),
        cmocka_unit_test(a_new_mover_reaches_a_ledge_by_jumping_twice),
        cmocka_unit_test(a_new_solver_stacks_three_crates),
        cmocka_unit_test(a_new_system_throws_a_crate_onto_a_ledge),
        cmocka_unit_test(every_template_builds_by_the_gcc_line_of_its_readme),
        cmocka_unit_test(an_equal_bits_claim_fails_with_fused_multiply_adds),
        cmocka_unit_test(the_hook_and_the_wind_are_scripted_rolled_back_and_replayed),
        cmocka_unit_test(a_games_calls_to_a_strangers_interface_are_replayed),
        cmocka_unit_test(a_cmake_project_finds_the_package),
        cmocka_unit_test(every_inline_call_is_a_symbol_too),
        cmocka_unit_test(an_equal_bits_claim_fails_with_x87_arithmetic),
        cmocka_unit_test(a_plugin_compiled_as_cxx_loads),
    };
    return cmocka_run_group_tests(tests, install, NULL);
}
