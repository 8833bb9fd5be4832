/* Cars far from the origin, where a float's step is 8 mm. */
#include <tenon/car.h>

#include "support/stage.h"

#define UNHINDERED "engine_force = 0\nengine_braking = 0\nrolling_resistance = 0\n"

static const char *const units[] = {"metre", "inch"};

static stage open_road(int unit, int rate, const char *more)
{
    return stage_open("[simulation]\nunits = %s\nrate = %d\n[modules]\nsystems = car, script\n%s",
                      units[unit], rate, more);
}

static tn_vec3 metres_of(const stage *on, const char *name)
{
    return tn_scale(stage_position(on, name), 1 / on->sim->host->metre);
}

static void a_truck_drives_100_km_and_stops_at_the_edge_with_one_event(void **state)
{
    stage on = open_road(0, 20,
                         "[car truck]\npreset = truck\nposition = 0 0 1.5\n"
                         "[script truck]\n0 = throttle 1\n");
    const tn_cars *cars = sim_table(on.sim, TN_CARS);
    const tn_id truck = stage_id(&on, "truck");
    stage_run(&on, 20 * 4200);
    assert_above(metres_of(&on, "truck").y, 100000);
    assert_near(metres_of(&on, "truck").y, tn_car_read(cars, truck).odometer, 0.02);
    /* Where the engine's pull equals the rolling resistance. */
    assert_near(tn_car_read(cars, truck).speed, 25 * sqrt(1 - 0.1 * 12000 / 20000), 0.01);
    assert_int_equal(stage_count(&on, TN_EVENT_OUT_OF_RANGE), 0);
    stage_run(&on, 20 * 1200);
    assert_int_equal(stage_count(&on, TN_EVENT_OUT_OF_RANGE), 1);
    assert_near(tn_car_read(cars, truck).speed, 0, 0);
    stage_close(&on);
}

static void each_edge_raises_one_event_and_a_car_that_is_put_back_drives_on(void **state)
{
    for (int i = 0; i < 10; i++) {
        const int facing = i < 8 ? 90 * (i / 2) : 45;
        const tn_vec3 start = tn_scale(tn_bearing_forward((float)facing, 0), 99000);
        stage on = open_road(i % 2, 10,
                             text_of("[car car]\nposition = %f %f 1 m\nfacing = %d\n"
                                     "[script car]\n0 = throttle 1\n",
                                     (double)start.x, (double)start.y, facing));
        stage_run(&on, i < 8 ? 6000 : 16000);
        assert_int_equal(stage_count(&on, TN_EVENT_OUT_OF_RANGE), 1);
        tn_body_set_position(on.bodies, stage_id(&on, "car"), tn_vec(0, 0, 0));
        stage_run(&on, 20);
        assert_between(tn_length(metres_of(&on, "car")), 5, 8);
        stage_close(&on);
    }
}

static void far_out_it_keeps_a_crawl_and_a_slight_heading(void **state)
{
    static const double speeds[] = {0.05, 1, 30};
    for (int i = 0; i < 12; i++) {
        const double speed = speeds[i / 4];
        const int rate = i & 2 ? 240 : 60;
        stage on = open_road(i % 2, rate,
                             text_of("[car car]\nposition = -99000 99000 1 m\nfacing = 0.5\n"
                                     "speed = %f m/s\n" UNHINDERED,
                                     speed));
        stage_run(&on, 10 * rate);
        assert_near(metres_of(&on, "car").x, -99000 + 10 * speed * sin(0.5 * TN_PI / 180), 0.02);
        assert_near(metres_of(&on, "car").y, 99000 + 10 * speed * cos(0.5 * TN_PI / 180), 0.02);
        stage_close(&on);
    }
}

static void far_out_a_rear_end_and_a_barrier_are_as_they_are_at_home(void **state)
{
    for (int i = 0; i < 4; i++) {
        stage on = open_road(i % 2, i & 2 ? 240 : 60,
                             "[car rear]\nposition = 99000 99000 1 m\nspeed = 20 m/s\n" UNHINDERED
                             "[car front]\nposition = 99000 99005 1 m\nspeed = 18 m/s\n" UNHINDERED
                             "[body barrier]\nkind = fixed\nbox = 9 1 4 m\n"
                             "position = 99000 99100.5 1 m\n");
        const float metre = on.sim->host->metre;
        stage_run(&on, i & 2 ? 960 : 240);
        assert_int_equal(stage_count(&on, TN_EVENT_CRASHED), 1);
        assert_near(stage_event(&on, TN_EVENT_CRASHED, 0).number / metre, 2, 0.01);
        assert_vec_near(stage_read(&on, "rear").velocity, tn_vec(0, 19 * metre, 0), 0.01 * metre);
        stage_run(&on, i & 2 ? 960 : 240);
        assert_int_equal(stage_count(&on, TN_EVENT_CRASHED), 3);
        assert_vec_near(metres_of(&on, "front"), tn_vec(99000, 99099, 1), 0.03);
        assert_vec_near(metres_of(&on, "rear"), tn_vec(99000, 99097, 1), 0.05);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_truck_drives_100_km_and_stops_at_the_edge_with_one_event),
        cmocka_unit_test(each_edge_raises_one_event_and_a_car_that_is_put_back_drives_on),
        cmocka_unit_test(far_out_it_keeps_a_crawl_and_a_slight_heading),
        cmocka_unit_test(far_out_a_rear_end_and_a_barrier_are_as_they_are_at_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
