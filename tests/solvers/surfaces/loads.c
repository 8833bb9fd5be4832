/* What puts loads on props: water, and actors who stand on them. */
#include "yard.h"

#define POOL "[block pool]\nmin = -40 -40 0 m\nmax = 40 40 10 m\ncontents = water\n"

static void a_raft_sinks_by_its_own_weight_and_its_riders(void **state)
{
    need(state, TN_CAN_LOADS);
    const float masses[] = {4, 200, 900};
    for (uint32_t i = 0; i < TN_COUNT(masses); i++) {
        yard *at = open_yard(state,
                             "systems = buoyancy, carry\n" POOL
                             "[body raft]\nbox = 2 2 0.4 m\nposition = 0 0 10.2 m\nmass = %g\n"
                             "[actor sailor]\nposition = 0 0 10.42 m\nmass = 100\n",
                             masses[i]);
        stage_run(&at->on, 600);
        assert_within_3_percent(10.2 - position_of(at, "raft").z, (masses[i] + 100) / 4000);
        assert_true(is_asleep(at, "raft"));
        at->on.bodies->remove(at->on.bodies, stage_id(&at->on, "sailor"));
        stage_run(&at->on, 600);
        assert_near(10.2 - position_of(at, "raft").z, masses[i] / 4000,
                    0.002 * our_share(at, 0.1f));
    }
}

static void a_raft_and_its_cargo_drift_with_a_slow_current(void **state)
{
    need(state, TN_CAN_LOADS);
    const float currents[] = {0.008f, 0.02f, 0.04f};
    for (uint32_t i = 0; i < TN_COUNT(currents); i++) {
        yard *at =
            open_yard(state,
                      "systems = buoyancy\n" POOL "[buoyancy]\ncurrent = %g 0 0 m/s\n"
                      "[body raft]\nbox = 2 2 0.4 m\nposition = 0 0 10 m\nmass = 700\n"
                      "[body cargo]\nbox = 0.5 0.5 0.5 m\nposition = 0 0 10.45 m\nmass = 100\n",
                      currents[i]);
        stage_run(&at->on, 8 * RATE);
        const float start = position_of(at, "cargo").x;
        stage_run(&at->on, 10 * RATE);
        assert_within_3_percent(position_of(at, "cargo").x - start, 10 * currents[i]);
    }
}

static void what_has_sunk_sleeps_on_the_bed_of_a_slow_current(void **state)
{
    need(state, TN_CAN_LOADS);
    yard *at = open_yard(state, "systems = buoyancy\n" POOL "[buoyancy]\ncurrent = 0.02 0 0 m/s\n"
                                "[body crate]\nbox = 0.5 0.5 0.5 m\nposition = 0 0 0.5 m\n"
                                "density = 2000\ncount = 2 1 3\n");
    stage_run(&at->on, 10 * RATE);
    assert_true(is_asleep(at, "crate.0"));
    assert_true(is_asleep(at, "crate.5"));
}

static void a_player_tips_a_seesaw_unless_the_other_end_is_heavier(void **state)
{
    need(state, TN_CAN_LOADS);
    for (int other = 60; other <= 100; other += 40) {
        yard *at = open_yard(
            state,
            "systems = carry\n[body plank]\nbox = 6 1 0.1 m\nposition = 0 0 0.4 m\nmass = 15\n"
            "[joint pivot]\nkind = hinge\nb = plank\nanchor = 0 0 0.4 m\naxis = 0 1 0\n"
            "[body weight]\nbox = 0.4 0.4 0.4 m\nposition = -2.4 0 0.65 m\nmass = %d\n[actor "
            "player]\nposition = 2.4 0 0.46 m\n",
            other);
        stage_run(&at->on, 420);
        assert_near(position_of(at, "weight").z, other < 80 ? 0.93 : 0.37,
                    0.04 * our_share(at, 0.25f));
        assert_int_equal(stage_read(&at->on, "player").ground, stage_id(&at->on, "plank"));
        assert_true(is_asleep(at, "plank") || solver_is(state, "bullet"));
    }
}

static void a_can_underfoot_stays_where_it_is(void **state)
{
    need(state, TN_CAN_LOADS);
    yard *at =
        open_yard(state,
                  "systems = carry\n[body can]\n%s m\nposition = 0.1 0 0.06 m\nmass = 50 g\n"
                  "[actor player]\nposition = 0 0 1 m\n",
                  solver_is(state, "bullet") ? "box = 0.07 0.07 0.12" : "cylinder = 0.035 0.12");
    stage_run(&at->on, 180);
    assert_vec_near(position_of(at, "can"), tn_vec(0.1f, 0, 0.06f), 0.01 * our_share(at, 0.05f));
    assert_near(position_of(at, "player").z, 0.12, 0.01 * our_share(at, 0.2f));
}

static void a_player_presses_no_light_board_into_the_floor(void **state)
{
    if (!solver_is(state, "rigid-prop")) {
        skip();
    }
    for (int mass = 80; mass <= 500; mass += 420) {
        yard *at = open_yard(state,
                             "systems = carry\n[actor player]\nposition = 0 0 3 m\nmass = %d\n"
                             "[body board]\nbox = 0.6 0.6 0.05 m\nposition = 0 0 0.025 m\n"
                             "mass = 20 g\ncount = 1 1 3\n",
                             mass);
        stage_run(&at->on, 240);
        assert_near(position_of(at, "board.0").z, 0.025, 0.001);
        assert_near(position_of(at, "board.2").z, 0.125, 0.005);
        assert_true(is_asleep(at, "board.0"));
    }
}

static void a_crate_that_knocks_an_actor_back_keeps_the_rest_of_its_momentum(void **state)
{
    yard *at = open_yard(
        state,
        "[actor player]\nposition = 0 0 90 m\nknockback = on\n"
        "[body it]\nbox = 0.4 0.4 0.4 m\nposition = -1 0 91 m\nvelocity = 10 0 0 m/s\nmass = 80\n");
    stage_run(&at->on, 36);
    assert_within_3_percent(velocity_of(at, "player").x + velocity_of(at, "it").x, 10);
    assert_between(velocity_of(at, "player").x, 5, 6);
}

int test_loads(yard *at)
{
    const struct CMUnitTest tests[] = {
        TEST(a_raft_sinks_by_its_own_weight_and_its_riders),
        TEST(a_raft_and_its_cargo_drift_with_a_slow_current),
        TEST(what_has_sunk_sleeps_on_the_bed_of_a_slow_current),
        TEST(a_player_tips_a_seesaw_unless_the_other_end_is_heavier),
        TEST(a_player_presses_no_light_board_into_the_floor),
        TEST(a_can_underfoot_stays_where_it_is),
        TEST(a_crate_that_knocks_an_actor_back_keeps_the_rest_of_its_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
