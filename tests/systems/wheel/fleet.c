/* Vehicles that a game adds and removes while it runs. */
#include <tenon/record.h>

#include "drive.h"
#include "rollback/game.h"

#define SQUARE "[route square]\na = 0 0 0\nb = 40 0 0\nc = 40 40 0\nd = -40 40 0\ne = -40 0 0\n"
#define RIVAL "preset = arcade-bike, route = square, top_speed = 20 m/s"

static tn_id add(const drive *test, const char *name, float y, const char *settings)
{
    tn_id id = TN_ID_NONE;
    assert_ok(test->wheels->add(test->wheels, name, tn_vec(0, y, 0), 0, settings, &id, &error));
    return id;
}

static uint64_t hash_of(const drive *test)
{
    return tn_sim_hash(test->on.sim->sim);
}

/* Removes the ini's kart, whose slot one of the new ones takes. */
static void change_the_field(drive *test)
{
    stage_run(&test->on, 20);
    const tn_id first = add(test, "first", 5, RIVAL);
    stage_run(&test->on, 20);
    test->on.bodies->remove(test->on.bodies, test->id);
    add(test, NULL, 10, "throttle = 1\nsteer = -1");
    add(test, "third", 15, NULL);
    stage_run(&test->on, 20);
    test->on.bodies->remove(test->on.bodies, first);
    add(test, "fourth", -5, "preset = arcade, throttle = 0.5");
    stage_run(&test->on, 20);
}

static void an_added_vehicle_drives_as_one_from_the_ini_does(void **state)
{
    drive from_ini = drive_open("arcade-bike", 60,
                                "route = square\ntop_speed = 20 m/s\nposition = 0 5 0\n" SQUARE);
    drive added = drive_open("kart", 60, SQUARE);
    added.on.bodies->remove(added.on.bodies, added.id);
    added.id = add(&added, "rival", 5, RIVAL);
    stage_run(&from_ini.on, 1200);
    stage_run(&added.on, 1200);
    assert_int_equal(kart_of(&added).laps, 1);
    assert_true(tn_pose_equal(chassis_of(&added).pose, chassis_of(&from_ini).pose));
    drive_close(&from_ini);
    drive_close(&added);
}

static void a_rollback_undoes_adding_and_removing_and_another_redoes_them(void **state)
{
    drive test = drive_open("kart", 60, "throttle = 1\n" SQUARE);
    const saved early = sim_save(test.on.sim, TN_STATE_CHECKPOINT);
    const uint64_t early_hash = hash_of(&test);
    change_the_field(&test);
    const saved late = sim_save(test.on.sim, TN_STATE_CHECKPOINT);
    stage_run(&test.on, 50);
    const uint64_t expected = hash_of(&test);
    for (int round = 0; round < 2; round++) {
        sim_restore(test.on.sim, early);
        assert_int_equal(hash_of(&test), early_hash);
        if (round) {
            change_the_field(&test);
        } else {
            add(&test, "mistake", 5, "preset = bike");
            sim_restore(test.on.sim, late);
        }
        stage_run(&test.on, 50);
        assert_int_equal(hash_of(&test), expected);
    }
    saved_free(early);
    saved_free(late);
    drive_close(&test);
}

static void a_snapshot_brings_them_into_another_simulation(void **state)
{
    drive first = drive_open("kart", 60, SQUARE);
    drive second = drive_open("kart", 60, SQUARE);
    change_the_field(&first);
    const saved snapshot = sim_save(first.on.sim, TN_STATE_SNAPSHOT);
    sim_restore(second.on.sim, snapshot);
    stage_run(&first.on, 100);
    stage_run(&second.on, 100);
    assert_int_equal(hash_of(&first), hash_of(&second));
    assert_above(stage_read(&second.on, "fourth").velocity.x, 10);
    saved_free(snapshot);
    drive_close(&first);
    drive_close(&second);
}

static void a_recording_holds_them(void **state)
{
    const char *path = scratch_path("game");
    recorded game =
        recorded_open(text_of(IN_METRES ON_BLOCKS FLOOR "[kart kart]\n" SQUARE, 60, solvers[0]),
                      scratch_path("test.ini"));
    drive test = drive_on(game.on);
    change_the_field(&test);
    const uint64_t expected = hash_of(&test);
    game.on = test.on;
    assert_ok(recorded_finish(&game, path, &error));

    tn_replay *replay = NULL;
    assert_ok(tn_replay_open(path, NULL, NULL, &replay, &error));
    while (tn_replay_ticks_left(replay) > 0) {
        assert_ok(tn_replay_step(replay, &error));
    }
    assert_int_equal(tn_sim_hash(tn_replay_sim(replay)), expected);
    tn_replay_close(replay);
}

#define SCRIPTED                                                                                   \
    IN_METRES "solver = %s\nworld = boxes\nsystems = wheel, script\n" FLOOR                        \
              "[kart kart]\n[script kart]\n2 = remove\n"                                           \
              "[script wheel]\n1 = add rival 0 5 0 90 \"preset = arcade, throttle = 1\"\n"

static void a_script_adds_and_removes_them(void **state)
{
    stage on = stage_open(SCRIPTED, 60, solvers[0]);
    stage_run(&on, 61);
    assert_int_equal(on.bodies->find(on.bodies, "kart"), TN_ID_NONE);
    assert_near(stage_read(&on, "rival").velocity.y, 28 * tanh(13 / 28.0), 0.5);
    stage_close(&on);
    sim_fail_each_allocation(0, 4, text_of(SCRIPTED, 60, solvers[0]));
}

static void bad_settings_are_refused_and_change_nothing(void **state)
{
    static const char *const rows[][3] = {
        {"a", "preset = arcad", "arcade"},
        {"a", "top_sped = 3", "did you mean \"top_speed\""},
        {"a", "mass = -1", "mass"},
        {"a", "route = oval", "there is no [route oval]"},
        {"a", "front_position = -2 0.5 0", "[kart a] needs its front wheels ahead"},
        {"kart", "", "kart"},
    };
    drive test = drive_open("kart", 60, "");
    const uint64_t before = hash_of(&test);
    for (uint32_t i = 0; i < TN_COUNT(rows); i++) {
        tn_id id = 1;
        tn_error error;
        assert_int_equal(
            test.wheels->add(test.wheels, rows[i][0], tn_vec(0, 9, 0), 0, rows[i][1], &id, &error),
            TN_BAD_INPUT);
        assert_contains(error.message, rows[i][2]);
        assert_int_equal(id, TN_ID_NONE);
    }
    assert_int_equal(test.wheels->add(test.wheels, NULL, tn_vec(0, NAN, 0), 0, NULL, NULL, NULL),
                     TN_BAD_INPUT);
    assert_int_equal(hash_of(&test), before);
    drive_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_added_vehicle_drives_as_one_from_the_ini_does),
        cmocka_unit_test(a_rollback_undoes_adding_and_removing_and_another_redoes_them),
        cmocka_unit_test(a_snapshot_brings_them_into_another_simulation),
        cmocka_unit_test(a_recording_holds_them),
        cmocka_unit_test(a_script_adds_and_removes_them),
        cmocka_unit_test(bad_settings_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
