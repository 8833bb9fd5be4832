/* The arcade presets: their radii, the hop, the drift and its boost, and the aids. */
#include "drive.h"

static int rate_of(int setup)
{
    static const int rates[] = {30, 60, 240};
    return rates[setup / 2];
}

static drive open_flat_out(int setup)
{
    drive test = drive_open(presets[ARCADE + setup % 2], rate_of(setup), "");
    drive_for(&test, (tn_controls){.throttle = 1}, 8);
    test.on.log_count = 0;
    return test;
}

/* Of its path over a quarter of a second; positive to the right. */
static double radius_under(drive *test, tn_controls controls)
{
    const tn_object from = chassis_of(test);
    drive_for(test, controls, 0.25);
    const tn_object to = chassis_of(test);
    const double turn = (double)tn_atan2(tn_cross(to.velocity, from.velocity).z,
                                         tn_dot(to.velocity, from.velocity));
    return (double)tn_length(tn_sub(to.pose.position, from.pose.position)) /
           (2 * sin(turn * TN_PI / 360));
}

static tn_drift drift_of(const drive *test)
{
    tn_drift drift;
    assert_true(test->wheels->drift(test->wheels, test->id, &drift));
    return drift;
}

static void at_top_speed_it_turns_within_35_metres_and_drifts_within_20(void **state)
{
    for (int i = 0; i < 12; i++) {
        drive test = open_flat_out(i / 2);
        assert_above(speed_of(&test), 27.5);
        const tn_controls turning = {.throttle = 1, .steer = 1, .handbrake = (uint32_t)i % 2};
        drive_for(&test, turning, 0.6);
        for (int step = 0; step < 16; step++) {
            assert_between(radius_under(&test, turning), 10, i % 2 ? 20 : 35);
            assert_above(tn_length(chassis_of(&test).velocity), 25);
            assert_above(upright_of(&test), 0.85);
        }
        drive_close(&test);
    }
}

static void the_handbrake_hops_once_and_does_not_slow_it(void **state)
{
    for (int i = 0; i < 6; i++) {
        drive test = open_flat_out(i);
        const double road = chassis_of(&test).pose.position.z;
        double highest = 0;
        for (int tick = 0; tick < rate_of(i); tick++) {
            drive_tick(&test, (tn_controls){.throttle = 1, .handbrake = 1});
            highest = fmax(highest, (double)chassis_of(&test).pose.position.z - road);
        }
        assert_near(highest, 0.25, 0.06);
        assert_int_equal(stage_count(&test.on, TN_EVENT_JUMPED), 1);
        assert_int_equal(stage_count(&test.on, TN_EVENT_LANDED), 1);
        assert_above(speed_of(&test), 27.5);
        drive_for(&test, (tn_controls){.handbrake = 1}, 2);
        assert_near(speed_of(&test), 0, 0.01);
        drive_close(&test);
    }
}

static void a_drift_keeps_its_side_and_steering_widens_it(void **state)
{
    for (int i = 0; i < 6; i++) {
        drive test = open_flat_out(i);
        double radius = 0;
        for (int step = 0; step < 3; step++) {
            const tn_controls drifting = {.throttle = 1, .steer = (float)step - 1, .handbrake = 1};
            drive_for(&test, drifting, 1);
            const double wider = radius_under(&test, drifting);
            assert_below(wider, radius - 8);
            assert_int_equal(drift_of(&test).side, -1);
            assert_below(wheel_of(&test, 1).slip_across, -4);
            radius = wider;
        }
        drive_close(&test);
    }
}

static void a_longer_drift_earns_a_longer_boost(void **state)
{
    for (int i = 0; i < 18; i++) {
        const uint32_t level = (uint32_t)i / 6;
        drive test = open_flat_out(i % 6);
        /* The hop takes a third of a second, and each level 0.8. */
        drive_for(&test, (tn_controls){.throttle = 1, .steer = 1, .handbrake = 1},
                  0.7 + 0.8 * level);
        assert_int_equal(drift_of(&test).level, level);
        assert_int_equal(stage_count(&test.on, TN_EVENT_DRIFT_CHARGED), level);
        drive_tick(&test, (tn_controls){.throttle = 1});
        assert_int_equal(stage_count(&test.on, TN_EVENT_BOOSTED), level > 0);
        assert_near(kart_of(&test).boost, 0.7 * level, 0.04);
        drive_for(&test, (tn_controls){.throttle = 1}, 0.6);
        assert_true(level ? speed_of(&test) > 34 : speed_of(&test) < 29);
        assert_near(wheel_of(&test, 1).slip_across, 0, 0.7);
        drive_close(&test);
    }
}

static void in_the_air_it_steers_at_its_rate_and_gains_no_speed(void **state)
{
    for (int i = 0; i < 6; i++) {
        drive test =
            drive_open(presets[ARCADE + i % 2], rate_of(i),
                       "position = 0 0 50\nvelocity = 20 0 0\nsteer = -1\nsteer_rate = 1000");
        drive_for(&test, (tn_controls){.steer = -1}, 1);
        const tn_vec3 velocity = chassis_of(&test).velocity;
        assert_near(tn_atan2(velocity.y, velocity.x), 45, 0.1);
        assert_near(hypotf(velocity.x, velocity.y), 20, 0.01);
        assert_near(yaw_of(&test), 45, 3);
        drive_close(&test);
    }
}

static void throttle_and_steering_get_it_off_a_wall_that_it_is_nosed_into(void **state)
{
    for (int i = 0; i < 18; i++) {
        drive test = drive_open(presets[ARCADE + i % 2], rate_of(i % 6),
                                text_of("%s[block wall]\nmin = -99 0 0\nmax = 99 1 5",
                                        heading_off(0, -3, 84 + i % 5 * 3, 0)));
        drive_for(&test, (tn_controls){.throttle = 1}, 2);
        assert_near(speed_of(&test), 0, 0.3);
        drive_for(&test, (tn_controls){.throttle = 1, .steer = i % 4 < 2 ? 1 : -1}, 2.5);
        assert_above(speed_of(&test), 8);
        assert_below(chassis_of(&test).pose.position.y, -2);
        drive_close(&test);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_top_speed_it_turns_within_35_metres_and_drifts_within_20),
        cmocka_unit_test(the_handbrake_hops_once_and_does_not_slow_it),
        cmocka_unit_test(a_drift_keeps_its_side_and_steering_widens_it),
        cmocka_unit_test(a_longer_drift_earns_a_longer_boost),
        cmocka_unit_test(in_the_air_it_steers_at_its_rate_and_gains_no_speed),
        cmocka_unit_test(throttle_and_steering_get_it_off_a_wall_that_it_is_nosed_into),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
