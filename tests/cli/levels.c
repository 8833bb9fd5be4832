/* A level in place of an ini. */
#include "expect.h"

static int write_levels(void **state)
{
    /* A hall whose roof is a slab. */
    scratch_text("my; hall.OBJ", "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"
                                 "v -9 4 -9\nv -9 4 9\nv 9 4 9\nv 9 4 -9\nf 8 7 6 5\n"
                                 "v -9 5 -9\nv -9 5 9\nv 9 5 9\nv 9 5 -9\nf 9 10 11 12\n");
    static const uint16_t flat[33 * 33];
    scratch_bytes("plain.r16", flat, sizeof flat);
    return 0;
}

static void a_level_runs_as_the_ini_that_init_prints_for_it(void **state)
{
    const char *const levels[] = {"'my; hall.OBJ'", "plain.r16",
                                  source_path("config/levels/arena.map")};
    for (uint32_t i = 0; i < TN_COUNT(levels); i++) {
        const char *direct = succeeds(run_shell("tenon run %s --ticks 40 --csv -", levels[i]));
        assert_contains(direct, "player");
        assert_string_equal(direct, succeeds(run_shell("mkdir -p away && tenon init %s >away/a.ini "
                                                       "&& tenon run away/a.ini --ticks 40 --csv -",
                                                       levels[i])));
    }
    const char *quake = succeeds(run_shell("tenon init %s", levels[2]));
    assert_contains(quake, "units = inch");
    assert_contains(quake, "spawn = 0");
}

static void a_player_starts_on_the_floor_and_not_on_the_roof(void **state)
{
    assert_contains(succeeds(run_shell("tenon init 'my; hall.OBJ'")),
                    "[actor player]\nposition = 0 0 0.02");
    assert_contains(
        succeeds(run_shell(
            "tenon check plain.r16 --set terrain.height='7 8' --set 'actor player.yaw=90'")),
        "position = 0 0 7.02");
}

static void a_level_whose_floors_face_z_is_stood_upright(void **state)
{
    const char *const levels[] = {source_path("config/levels/yard.obj"),
                                  source_path("config/levels/circuit.obj")};
    for (uint32_t i = 0; i < TN_COUNT(levels); i++) {
        const outcome ini = run_shell("tenon init %s", levels[i]);
        assert_contains(succeeds(ini), "\nscale = 1\nup = z\n\n");
        assert_contains(ini.messages, "\"up = z\" in [mesh]");
        const outcome guessed = run_shell("tenon run %s --ticks 40 --csv -", levels[i]);
        const outcome told =
            run_shell("tenon run %s --ticks 40 --csv - --set mesh.up=z", levels[i]);
        assert_string_equal(succeeds(guessed), succeeds(told));
        assert_int_equal(count_of(guessed.messages, "\"up = z\""), 1);
        assert_null(strstr(told.messages, "warning"));

        const outcome overruled =
            run_shell("tenon run %s --ticks 40 --csv - --set mesh.up=y", levels[i]);
        assert_string_not_equal(succeeds(overruled), told.output);
        assert_null(strstr(overruled.messages, "up = z"));
    }
}

static void a_floor_before_a_larger_backdrop_stays_y_up(void **state)
{
    scratch_text("stage.obj", "v -9 0 0\nv -9 0 4\nv 9 0 4\nv 9 0 0\nf 1 2 3 4\n"
                              "v 9 20 0\nv -9 20 0\nf 1 4 5 6\n");
    const outcome ini = run_shell("tenon init stage.obj");
    assert_contains(succeeds(ini), "\nup = y\n");
    assert_string_equal(ini.messages, "");
}

static void a_text_map_is_refused_with_the_way_to_load_it(void **state)
{
    const char *const commands[] = {"init", "run", "play", "check"};
    for (uint32_t i = 0; i < TN_COUNT(commands); i++) {
        is_refused(run_shell("tenon %s %s", commands[i], source_path("config/levels/beacon.txt")),
                   "beacon.txt: a text map needs an ini, with \"systems = walk\"");
    }
    scratch_text("maze.txt", "..#\n#P#\n");
    is_refused(run_shell("tenon run maze.txt"), "[tiles]");
    scratch_text("ini.txt", "# An ini.\n[modules]\nsystems = walk\n[tiles]\nfile = maze.txt\n");
    assert_contains(
        succeeds(run_shell("tenon run ini.txt --ticks 1 --save end && grep -ao 'wall[.]2' end")),
        "wall.2");
}

static void a_recording_of_a_level_replays(void **state)
{
    succeeds(run_shell(
        "tenon run plain.r16 --ticks 9 --record plain.recording && tenon replay plain.recording"));
}

static void what_is_no_level_is_refused_with_the_formats(void **state)
{
    is_refused(run_shell("tenon init hall.fbx"), ".obj .kcl");
    is_refused(run_shell("tenon run gone.obj"), "gone.obj: cannot read it");
}

static void the_validator_passes_a_height_field(void **state)
{
    uint16_t hills[17 * 17];
    for (uint32_t i = 0; i < TN_COUNT(hills); i++) {
        hills[i] = (uint16_t)(i * i * 7919);
    }
    succeeds(run_shell("tenon validate terrain --set terrain.file=%s --set terrain.size='400 400' "
                       "--set terrain.height='0 9'",
                       scratch_bytes("hills.r16", hills, sizeof hills)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_runs_as_the_ini_that_init_prints_for_it),
        cmocka_unit_test(a_player_starts_on_the_floor_and_not_on_the_roof),
        cmocka_unit_test(a_level_whose_floors_face_z_is_stood_upright),
        cmocka_unit_test(a_floor_before_a_larger_backdrop_stays_y_up),
        cmocka_unit_test(a_text_map_is_refused_with_the_way_to_load_it),
        cmocka_unit_test(a_recording_of_a_level_replays),
        cmocka_unit_test(what_is_no_level_is_refused_with_the_formats),
        cmocka_unit_test(the_validator_passes_a_height_field),
    };
    return cmocka_run_group_tests(tests, write_levels, NULL);
}
