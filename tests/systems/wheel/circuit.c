/* Laps of config/kart.ini, and routes in general. */
#include "drive.h"
#include "worlds/mesh/writers.h"

typedef struct lap_times {
    float kart, bike;
} lap_times;

/* Both must take the boost pad and the jump, and touch nothing with their chassis. */
static lap_times race(const char *first, const char *second, const char *third)
{
    drive test = drive_on(
        stage_around(sim_open_file(source_path("config/kart.ini"), first, second, third, NULL)));
    drive_for(&test, (tn_controls){0}, 25);
    assert_int_equal(stage_count(&test.on, TN_EVENT_LAP), 2);
    assert_int_equal(kart_of(&test).laps, 1);
    assert_above(stage_count(&test.on, TN_EVENT_BOOSTED), 2);
    assert_above(stage_count(&test.on, TN_EVENT_LANDED), 2);
    assert_int_equal(stage_count(&test.on, TN_EVENT_RESPAWNED), 0);
    assert_int_equal(stage_count(&test.on, TN_EVENT_COLLISION_STARTED), 0);
    lap_times times = {0, 0};
    for (uint32_t i = 0; i < 2; i++) {
        const tn_event lap = stage_event(&test.on, TN_EVENT_LAP, i);
        *(lap.a == test.id ? &times.kart : &times.bike) = lap.number;
    }
    drive_close(&test);
    return times;
}

static void assert_same_laps(lap_times a, lap_times b, float share)
{
    assert_near(a.kart, b.kart, share * b.kart);
    assert_near(a.bike, b.bike, share * b.bike);
}

static void both_lap_alike_under_every_solver_at_every_rate(void **state)
{
    const lap_times usual = race(NULL, NULL, NULL);
    for (int i = 0; i < 4 * solver_count; i++) {
        assert_same_laps(race(text_of("modules.solver=%s", solvers[i / 4]),
                              text_of("simulation.rate=%d", 30 << i % 4), NULL),
                         usual, 0.02f);
    }
}

static void the_track_gives_the_same_lap_as_obj_and_as_kcl(void **state)
{
    const char *kcl = write_kcl("circuit.kcl", source_path("config/levels/circuit.obj"), 100, true);
    assert_same_laps(race(text_of("mesh.file=%s", kcl), "mesh.up=y", "mesh.scale=0.01"),
                     race(NULL, NULL, NULL), 0.01f);
}

/* Its centre is at x = 68, and its radius 25 m. */
static void the_autopilot_takes_the_big_turn_at_over_twenty_metres_a_second(void **state)
{
    drive test = drive_on(stage_around(sim_open_file(source_path("config/kart.ini"), NULL)));
    double slowest = INFINITY;
    int ticks_in_turn = 0;
    while (kart_of(&test).laps < 2) {
        drive_tick(&test, (tn_controls){0});
        assert_below((double)tn_sim_ticks(test.on.sim->sim), 3000);
        if (chassis_of(&test).pose.position.x > 68) {
            slowest = fmin(slowest, speed_of(&test));
            ticks_in_turn++;
        }
    }
    assert_above(slowest, 20);
    assert_between(ticks_in_turn / 60.0, 2 * 25 * TN_PI / 40, 2 * 25 * TN_PI / 20);
    drive_close(&test);
}

static void a_solver_without_rotation_is_refused_with_the_reason(void **state)
{
    const char *message = sim_refusal(IN_METRES ON_BLOCKS "[kart kart]\n", 60, "body-world");
    assert_contains(message, "wheel");
    assert_contains(message, "body-world");
    assert_contains(message, "rotation");
}

static void a_snapshot_carries_on_bit_for_bit_in_another_simulation(void **state)
{
    test_sim *first = sim_open_file(source_path("config/kart.ini"), NULL);
    for (int leg = 0; leg < 8; leg++) {
        test_sim *second =
            sim_open_file(source_path("config/kart.ini"), "simulation.threads=2", NULL);
        const saved middle = sim_save(first, TN_STATE_SNAPSHOT);
        sim_restore(second, middle);
        sim_tick(first, 190);
        sim_tick(second, 190);
        assert_int_equal(tn_sim_hash(first->sim), tn_sim_hash(second->sim));
        saved_free(middle);
        sim_close(second);
    }
    sim_close(first);
}

#define SQUARE "[route square]\na = 0 0 0\nb = 40 0 0\nc = 40 40 0\nd = -40 40 0\ne = -40 0 0\n"

static void the_autopilot_finds_a_route_that_it_faces_away_from(void **state)
{
    for (int i = 0; i < PRESET_COUNT; i++) {
        drive test =
            drive_open(presets[i], 60, "position = 10 -5 0\nyaw = 200\nroute = square\n" SQUARE);
        drive_for(&test, (tn_controls){0}, 60);
        assert_above(kart_of(&test).laps, 2);
        assert_int_equal(stage_count(&test.on, TN_EVENT_RESPAWNED), 0);
        drive_close(&test);
    }
}

static void bad_sections_are_refused_with_their_line(void **state)
{
    static const char *const rows[][2] = {
        {"[kart a]\nroute = oval\n", "test.ini:2: there is no [route oval]"},
        {"[route r]\n1 = 0 0 0\n", "test.ini:1: [route r] needs at least 3 waypoints"},
        {"[route r]\n1 = 0 0 0\n2 = 1 0\n3 = 0 1 0\n", "test.ini:3:"},
        {"[route r]\n1 = 0 0 0\n2 = 1 0 0\n3 = 0 0 0\n",
         "test.ini:4: waypoints \"3\" and \"1\" are in one place"},
        {"[kart a]\nfront_position = -2 0.5 0\n",
         "test.ini:2: [kart a] needs its front wheels ahead"},
        {"[body a]\n[kart a]\n", "test.ini:2:"},
    };
    for (uint32_t i = 0; i < TN_COUNT(rows); i++) {
        assert_contains(sim_refusal("%s" IN_METRES ON_BLOCKS, rows[i][0], 60, solvers[0]),
                        rows[i][1]);
    }
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    sim_fail_each_allocation(0, 3,
                             text_of(IN_METRES ON_BLOCKS FLOOR SQUARE
                                     "[surface mud]\n[kart kart]\ncount = 2 1 1\nroute = square\n",
                                     60, solvers[0]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_lap_alike_under_every_solver_at_every_rate),
        cmocka_unit_test(the_track_gives_the_same_lap_as_obj_and_as_kcl),
        cmocka_unit_test(the_autopilot_takes_the_big_turn_at_over_twenty_metres_a_second),
        cmocka_unit_test(a_solver_without_rotation_is_refused_with_the_reason),
        cmocka_unit_test(a_snapshot_carries_on_bit_for_bit_in_another_simulation),
        cmocka_unit_test(the_autopilot_finds_a_route_that_it_faces_away_from),
        cmocka_unit_test(bad_sections_are_refused_with_their_line),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
