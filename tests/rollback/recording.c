#include <tenon/record.h>

#include "cli/expect.h"
#include "game.h"
#include "host/fixtures/greedy.h"
#include "host/probing.h"
#include "support/replays.h"

#define FIXTURES source_path("tests/rollback/fixtures/1")

static tn_replay *open_replay(const char *path, const char *override)
{
    const tn_sim_options options = {
        .size = sizeof options, .override_count = override != NULL, .overrides = &override};
    tn_replay *replay = NULL;
    assert_ok(tn_replay_open(path, NULL, &options, &replay, &error));
    return replay;
}

/* "" if there is none. */
static const char *difference_of(const char *path, const char *override, uint64_t *hash)
{
    tn_replay *replay = open_replay(path, override);
    assert_ok(play_out(replay, &error));
    const char *difference = tn_replay_difference(replay);
    difference = text_of("%s", difference ? difference : "");
    *hash = tn_sim_hash(tn_replay_sim(replay));
    tn_replay_close(replay);
    return difference;
}

static void every_call_of_a_game_is_replayed(void **state)
{
    const char *path = scratch_path("game");
    const uint64_t expected = record_every_call(FIXTURES, path);
    uint64_t hash = 0;
    assert_string_equal(difference_of(path, NULL, &hash), "");
    assert_int_equal(hash, expected);
    assert_string_equal(difference_of(path, "simulation.threads=3", &hash), "");
}

static void a_restored_snapshot_is_part_of_the_recording(void **state)
{
    const uint64_t expected = record_exact_game(scratch_path("exact"));
    uint64_t hash = 0;
    assert_string_equal(difference_of(scratch_path("exact"), NULL, &hash), "");
    assert_int_equal(hash, expected);
}

static void the_first_tick_that_differs_is_named_with_its_plugins(void **state)
{
    succeeds(run_shell("tenon run %s/yard.ini --ticks 60 --record run", FIXTURES));
    assert_contains(run_shell("tenon replay run").messages, "run: every hash matches");
    /* A line acts in the step that leaves its tick. */
    outcome result = run_shell("tenon replay run --set 'script rider.37=yaw 5' --csv rows");
    assert_int_equal(result.status, 1);
    assert_string_equal(result.messages,
                        "run: the replay first differs at tick 38, in the state of \"scene\"\n");
    assert_contains(file_contents(scratch_path("rows"), NULL), "\n60,rider,");
    result = run_shell("tenon replay run --set 'body ball.position=0 100 201'");
    assert_contains(result.messages, "at tick 0, in the state of \"rigid-prop\" and \"scene\"\n");
    result = run_shell("tenon replay run --set 'modules.systems=entities, wheel, car, script'");
    assert_int_equal(result.status, 1);
    assert_contains(result.messages, "lacks the plugin \"carry\"");
}

static void a_replay_writes_what_the_run_wrote(void **state)
{
    succeeds(run_shell("set -e; ini=%s/yard.ini; tenon run $ini --ticks 30 --save half\n"
                       "tenon run $ini --load half --ticks 99 --set 'script van.50=brake 1' "
                       "--record r --every 7 --csv a.csv --events a.jsonl --save a.state; rm half\n"
                       "tenon replay r --every 7 --csv b.csv --events b.jsonl --save b.state\n"
                       "cmp a.csv b.csv; cmp a.jsonl b.jsonl; cmp a.state b.state; test -s a.jsonl",
                       FIXTURES));
}

static void levels_are_found_again_and_must_be_the_same(void **state)
{
    succeeds(run_shell(
        "set -e; mkdir first; cp %s/yard.* first; iconv -t UTF-16 first/yard.ini >first/wide.ini\n"
        "tenon run first/wide.ini --ticks 5 --record moved; rm first/*.ini\n"
        "mkdir elsewhere; cd elsewhere; tenon replay ../moved; mv ../first ../second",
        FIXTURES));
    is_refused(run_shell("tenon replay moved"), "first/yard.map, which cannot be read");
    succeeds(run_shell("tenon replay moved --folder second"));
    succeeds(run_shell("mv moved second; tenon replay second/moved"));
    is_refused(
        run_shell("sed -i s/308/309/ second/yard.map; tenon replay second/moved --folder second"),
        "second/moved: second/yard.map has changed since it was recorded");
}

static const char *refusal_of(const void *bytes, size_t size)
{
    tn_replay *replay = NULL;
    tn_error error;
    assert_int_equal(tn_replay_open(scratch_bytes("bad", bytes, size), NULL, NULL, &replay, &error),
                     TN_BAD_INPUT);
    assert_null(replay);
    assert_contains(error.message, "/bad: ");
    return text_of("%s", error.message);
}

static void any_flipped_bit_is_refused_by_name(void **state)
{
    record_exact_game(scratch_path("exact"));
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)file_contents(scratch_path("exact"), &size);
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= 1 << at % 8;
        (void)refusal_of(bytes, size);
        bytes[at] ^= 1 << at % 8;
    }
    is_refused(run_shell("tenon replay /dev/zero"), "/dev/zero: not a Tenon recording");
    is_refused(run_shell("tenon replay absent"), "absent: cannot read it");
    is_refused(run_shell("tenon replay ."), ".: cannot read it");
    is_refused(
        run_shell("tenon run %s/yard.ini --save state >/dev/null; tenon replay state", FIXTURES),
        "but a snapshot");
    is_refused(run_shell("tenon replay exact --csv exact"), "--csv would overwrite exact");
}

static void a_cut_at_any_byte_keeps_every_whole_second(void **state)
{
    scratch_text("slow.ini", "[simulation]\nrate = 4\n");
    succeeds(run_shell("tenon run slow.ini --ticks 10 --record whole && ! test -e whole.partial"));
    size_t size = 0;
    const char *bytes = file_contents(scratch_path("whole"), &size);
    int64_t last = -4;
    for (size_t at = 0; at < size; at++) {
        tn_replay *replay = NULL;
        (void)tn_replay_open(scratch_bytes("cut", bytes, at), NULL, NULL, &replay, NULL);
        const int64_t ticks = replay ? (int64_t)tn_replay_ticks_left(replay) : -4;
        assert_true(ticks == last || ticks == last + 4);
        assert_true(!replay || (play_out(replay, NULL) == TN_OK && !tn_replay_difference(replay)));
        tn_replay_close(replay);
        last = ticks;
    }
    assert_int_equal(last, 8);
    assert_contains(run_shell("tenon replay cut").messages, "cut short, and ends at tick 8\n");
}

/* The run stalls on a full pipe, and ends by a signal when its reader goes. */
static void a_run_that_is_killed_leaves_a_recording_that_names_no_user(void **state)
{
    succeeds(
        run_shell("set -e; mkdir -p home/alice/game; cp %s/yard.* home/alice/game\n"
                  "cd home/alice; tenon run $PWD/game/yard.ini --set brush.file=$PWD/game/yard.map "
                  "--ticks 99999 --record r --csv - | grep -q ^70,\n! test -e r\n"
                  "test $(grep -c alice r.partial) = 0",
                  FIXTURES));
    const outcome result = run_shell("tenon replay home/alice/r.partial");
    assert_int_equal(result.status, 0);
    assert_contains(result.messages, "ends at tick ");
    assert_contains(result.messages, "every hash matches");
}

static void the_next_run_keeps_what_a_crash_has_left(void **state)
{
    scratch_text("again.ini", "[simulation]\nrate = 4\n");
    scratch_text("again.partial", "second");
    scratch_text("again.partial.1", "first");
    const outcome result = run_shell("tenon run again.ini --ticks 1 --record again");
    assert_contains(result.messages, "is now again.partial.2");
    assert_string_equal(succeeds(run_shell("cat again.partial.1 again.partial.2")), "firstsecond");
}

/* Each replays from a folder that is neither above the level nor in any home. */
static void no_way_of_naming_a_level_gives_its_user_away(void **state)
{
    succeeds(run_shell("set -e; mkdir -p opt out home/carol media/carol/usb\n"
                       "cp %s/doors.map home/carol; cp %s/doors.* media/carol/usb",
                       FIXTURES, FIXTURES));
    const char *ini =
        "printf '[modules]\\nworld = brush\\n[simulation]\\nunits = inch\\n[body b]\\n"
        "kind = fixed\\ntag = <home>/x\\n[brush]\\nfile = %s/home/carol/doors.map\\n'";
    const char *const runs[] = {
        text_of("%s \"$PWD\" >opt/a.ini; HOME=/nowhere USER=nobody; run opt/a.ini", ini),
        text_of("%s .. >opt/b.ini; run opt/b.ini", ini),
        text_of("%s \"$PWD\" | iconv -t UTF-16 >opt/c.ini; run opt/c.ini", ini),
        "USER=carol; run media/carol/usb/doors.ini"};
    for (uint32_t i = 0; i < TN_COUNT(runs); i++) {
        const outcome result = run_shell(
            "set -e; export HOME USER; run() { tenon run $1 --ticks 3 --record out/r; }\n%s\n"
            "test $(tr -d '\\0' <out/r | grep -c carol) = 0\n"
            "cd out; USER=dave; tenon replay r",
            runs[i]);
        assert_int_equal(result.status, 0);
        assert_contains(result.messages, "every hash matches");
    }
}

/* With FNV-1a by its published constants, so that the damage gets past the checksum. */
static void reseal(uint8_t *bytes, size_t size)
{
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t i = 0; i < size - 8; i++) {
        sum = (sum ^ bytes[i]) * 0x100000001b3;
    }
    for (int i = 0; i < 8; i++) {
        bytes[size - 8 + i] = (uint8_t)(sum >> 8 * i);
    }
}

static void a_difference_under_another_version_says_so(void **state)
{
    succeeds(run_shell("tenon run %s/doors.ini --ticks 9 --record doors", FIXTURES));
    const char *replay = "tenon replay doors --json --set 'scene.gravity=0 0 -9'";
    outcome result = run_shell("%s", replay);
    assert_contains(result.messages, "first differs at tick 0");
    assert_contains(result.output, "\"plugins_compared\":2,\"differs\":true,\"cut_short\":false}");
    assert_null(strstr(result.messages, "version"));

    size_t size = 0;
    uint8_t *bytes = (uint8_t *)file_contents(scratch_path("doors"), &size);
    uint8_t *entry = bytes; /* the last to name the mover is its version */
    for (uint8_t *next;
         (next = memmem(entry + 1, size - (size_t)(entry + 1 - bytes), "source", 6));) {
        entry = next;
    }
    ((uint8_t *)memchr(entry, '.', size - (size_t)(entry - bytes)))[-1] = '0';
    reseal(bytes, size);
    (void)scratch_bytes("doors", bytes, size);
    assert_contains(run_shell("tenon replay doors").messages, "every hash matches");
    result = run_shell("%s", replay);
    assert_int_equal(result.status, 1);
    assert_contains(result.messages, "; it was recorded with another version of \"source\", 0.");
}

static void damaged_calls_under_a_good_checksum_are_refused_or_played(void **state)
{
    record_every_call(FIXTURES, scratch_path("game"));
    size_t size = 0, ini_size = 0;
    uint8_t *bytes = (uint8_t *)file_contents(scratch_path("game"), &size);
    const char *ini = file_contents(text_of("%s/yard.ini", FIXTURES), &ini_size);
    const size_t start = (size_t)((uint8_t *)memmem(bytes, size, ini, ini_size) - bytes) + ini_size;
    uint64_t seed = 5;
    int refused = 0, differing = 0;
    for (int round = 0; round < 150; round++) {
        const size_t at = (size_t)random_between(&seed, (float)start, (float)size - 9);
        const uint8_t kept = bytes[at];
        bytes[at] ^= (uint8_t)random_between(&seed, 1, 255);
        reseal(bytes, size);
        tn_replay *replay = NULL;
        tn_error error;
        if (tn_replay_open(scratch_bytes("bad", bytes, size), NULL, NULL, &replay, &error) !=
                TN_OK ||
            play_out(replay, &error) != TN_OK) {
            assert_contains(error.message, "/bad: ");
            refused++;
        } else {
            differing += tn_replay_difference(replay) != NULL;
        }
        tn_replay_close(replay);
        bytes[at] = kept;
    }
    assert_above(refused, 5);
    assert_above(differing, 50);
}

static void a_world_of_the_games_own_cannot_be_recorded(void **state)
{
    test_sim *other =
        sim_open_bare("[modules]\nworld = boxes\n[block a]\nmin = 0 0 0\nmax = 1 1 1\n");
    recorded game = recorded_open("[modules]\n", "game.ini");
    assert_ok(game.on.bodies->add_world(game.on.bodies, sim_table(other, TN_WORLD), &error));
    stage_run(&game.on, 1);
    tn_error error;
    assert_int_equal(recorded_finish(&game, scratch_path("none"), &error), TN_UNSUPPORTED);
    assert_contains(error.message, "cannot record: the game used a world");
    sim_close(other);
}

static void an_interface_that_is_not_recorded_is_warned_of_once(void **state)
{
    recorded game = recorded_open("[modules]\nsystems = probe\n", "game.ini");
    assert_int_equal(game.on.sim->log.warning_count, 0);
    sim_table(game.on.sim, PROBE);
    sim_table(game.on.sim, PROBE);
    assert_int_equal(game.on.sim->log.warning_count, 1);
    assert_contains(game.on.sim->log.warnings, "of \"probe\" are not recorded");
    assert_ok(recorded_finish(&game, scratch_path("probed"), &error));
}

static void calls_through_a_copied_table_go_to_its_own_recording(void **state)
{
    recorded games[2];
    tn_bodies copies[2];
    for (int i = 0; i < 2; i++) {
        games[i] = recorded_open("[modules]\nsolver = rigid-prop\n[body a]\n", "game.ini");
        copies[i] = *games[i].on.bodies;
    }
    for (int i = 0; i < 2; i++) {
        const tn_id id = stage_id(&games[i].on, "a");
        copies[i].set_velocity(&copies[i], id, tn_vec((float)i + 1, 0, 0), tn_vec(0, 0, 0));
        assert_near(tn_body_velocity(games[i].on.bodies, id).x, i + 1, 0);
        stage_run(&games[i].on, 2);
        uint64_t hash = 0;
        assert_ok(recorded_finish(&games[i], scratch_path("copied"), &error));
        assert_string_equal(difference_of(scratch_path("copied"), NULL, &hash), "");
    }
}

static void an_output_that_was_null_is_null_in_the_replay(void **state)
{
    recorded game = recorded_open("[modules]\nsystems = greedy\n", "game.ini");
    const greed *table = sim_table(game.on.sim, GREED);
    float answer = 0;
    (void)table->ask(table, "pears", 1, TN_ID_NONE, NULL, NULL);
    (void)table->ask(table, "plums", 1, TN_ID_NONE, &answer, NULL);
    assert_ok(recorded_finish(&game, scratch_path("asked"), &error));
    const outcome replayed = run_shell("tenon replay asked --plugin-path \"$TENON_FIXTURES\"");
    assert_contains(replayed.messages, "pears without an answer");
    assert_contains(replayed.messages, "plums with an answer");
}

static void a_handle_of_the_games_own_cannot_be_recorded(void **state)
{
    for (int is_own = 0; is_own < 2; is_own++) {
        recorded game = recorded_open("[modules]\nsystems = greedy\n", "game.ini");
        const greed *table = sim_table(game.on.sim, GREED);
        int own = 0, *lent = NULL;
        table->lend(table, &lent);
        table->spend(table, is_own ? &own : lent);
        assert_int_equal(recorded_finish(&game, scratch_path("spent"), NULL),
                         is_own ? TN_UNSUPPORTED : TN_OK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_of_a_game_is_replayed),
        cmocka_unit_test(a_restored_snapshot_is_part_of_the_recording),
        cmocka_unit_test(the_first_tick_that_differs_is_named_with_its_plugins),
        cmocka_unit_test(a_replay_writes_what_the_run_wrote),
        cmocka_unit_test(levels_are_found_again_and_must_be_the_same),
        cmocka_unit_test(a_cut_at_any_byte_keeps_every_whole_second),
        cmocka_unit_test(a_run_that_is_killed_leaves_a_recording_that_names_no_user),
        cmocka_unit_test(any_flipped_bit_is_refused_by_name),
        cmocka_unit_test(the_next_run_keeps_what_a_crash_has_left),
        cmocka_unit_test(no_way_of_naming_a_level_gives_its_user_away),
        cmocka_unit_test(a_difference_under_another_version_says_so),
        cmocka_unit_test(damaged_calls_under_a_good_checksum_are_refused_or_played),
        cmocka_unit_test(a_world_of_the_games_own_cannot_be_recorded),
        cmocka_unit_test(an_interface_that_is_not_recorded_is_warned_of_once),
        cmocka_unit_test(calls_through_a_copied_table_go_to_its_own_recording),
        cmocka_unit_test(an_output_that_was_null_is_null_in_the_replay),
        cmocka_unit_test(a_handle_of_the_games_own_cannot_be_recorded),
    };
    return cmocka_run_group_tests(tests, use_fixtures, NULL);
}
