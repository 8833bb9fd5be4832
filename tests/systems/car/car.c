#include "field.h"

static const float KMH = 1 / 3.6f;

static tn_id add_car(field *in, uint32_t preset, float speed)
{
    const tn_id id = tn_car_add(in->cars, preset, native(in, 0, -1500, 1.5f), NULL);
    assert_true(id);
    in->cars->set_speed(in->cars, id, speed * in->metre);
    return id;
}

static float speed_now(const field *in, tn_id id)
{
    return tn_car_read(in->cars, id).speed / in->metre;
}

static float distance_gone(const field *in, tn_id id)
{
    return tn_car_read(in->cars, id).odometer / in->metre;
}

static float seconds_to_reach(field *in, tn_id id, float speed)
{
    const float sign = speed > speed_now(in, id) ? 1 : -1;
    int ticks = 0;
    for (; sign * (speed - speed_now(in, id)) > 0 && ticks < 99999; ticks++) {
        run_ticks(in, 1);
    }
    return (float)ticks / (float)in->setup.rate;
}

/* The figures were worked out from the model's formulas at 60 Hz, and rounded. */
FIELD_TEST(cars_and_trucks_meet_their_benchmarks, UNITS)
{
    static const struct {
        uint32_t preset;
        float load, from, to, throttle, brake, seconds, metres;
    } runs[] = {
        {TN_CAR_PRESET_CAR, 0, 0, 100, 1, 0, 9.5f, 0},
        {TN_CAR_PRESET_CAR, 0, 100, 0, 0, 1, 0, 43.75f},
        {TN_CAR_PRESET_CAR, 0, 180, 0, 0, 0, 40.7f, 889},
        {TN_CAR_PRESET_TRUCK, 0, 0, 60, 1, 0, 13.1f, 0},
        {TN_CAR_PRESET_TRUCK, 25000, 0, 60, 1, 0, 48.5f, 0},
        {TN_CAR_PRESET_TRUCK, 0, 60, 0, 0, 1, 0, 19.1f},
        {TN_CAR_PRESET_TRUCK, 25000, 60, 0, 0, 1, 0, 44.5f},
        {TN_CAR_PRESET_TRUCK, 0, 90, 0, 0, 0, 33.8f, 379},
    };
    for (uint32_t i = 0; i < TN_COUNT(runs); i++) {
        const tn_id id = add_car(in, runs[i].preset, runs[i].from * KMH);
        in->cars->set_load(in->cars, id, runs[i].load);
        tn_car_drive(in->cars, id, runs[i].throttle, runs[i].brake, 0, false);
        const float seconds = seconds_to_reach(in, id, runs[i].to * KMH);
        assert_near(runs[i].seconds ? seconds : 0, runs[i].seconds, 0.05 + 1.0 / 60);
        assert_near(runs[i].metres ? distance_gone(in, id) : 0, runs[i].metres,
                    runs[i].metres > 100 ? 0.5 : 0.05);
        in->on.bodies->remove(in->on.bodies, id);
    }
}

FIELD_TEST(flat_out_it_climbs_through_each_gear_once, UNITS)
{
    const tn_id id = add_car(in, TN_CAR_PRESET_CAR, 0);
    run_ticks(in, 1);
    assert_near(tn_car_read(in->cars, id).rpm, 800, 0);
    assert_near(tn_car_read(in->cars, id).engine_pitch, 0.8, 1e-6);
    tn_car_drive(in->cars, id, 1, 0, 0, false);
    run_ticks(in, 1);
    assert_near(tn_car_read(in->cars, id).rpm, 800 + 0.3 * 5700, 0.01);
    seconds_to_reach(in, id, 0.95f * 36 * KMH);
    assert_near(tn_event_gear_changed(in->on.events, id)->number, 2, 0);
    run_ticks(in, 3600 + 1 - (int)tn_sim_ticks(in->on.sim->sim));
    assert_string_equal(tn_car_speed_words(in->cars, id).text, "176 kilometers per hour");
    assert_string_equal(tn_car_gear_words(in->cars, id).text, "5");
    assert_int_equal(in->on.log_count, 4);
    assert_near(tn_car_read(in->cars, id).rpm_fraction, speed_now(in, id) / 50, 1e-5);
    assert_vec_near(velocity_of(in, id), tn_vec(0, speed_now(in, id), 0), 1e-5);
    tn_car_drive(in->cars, id, 0, 0.2f, 0, false);
    seconds_to_reach(in, id, 0.7f * 144 * KMH);
    assert_near(tn_event_gear_changed(in->on.events, id)->number, 4, 0);
}

FIELD_TEST(holding_the_brake_stops_and_a_second_press_reverses, RATES)
{
    const tn_id id = add_car(in, TN_CAR_PRESET_CAR, 10);
    tn_car_drive(in->cars, id, 0, 1, 0, false);
    run_for(in, 5);
    assert_near(speed_now(in, id), 0, 0);
    tn_car_drive(in->cars, id, 0, 0, 0, false);
    run_ticks(in, 1);
    tn_car_drive(in->cars, id, 0, 1, 0, false);
    run_for(in, 20);
    /* Where the engine's pull, 4500 / 1300 (1 - (v / limit)^2), equals the rolling resistance. */
    assert_near(speed_now(in, id), -25 * KMH * sqrt(1 - 0.15 * 1300 / 4500), 0.01);
    assert_string_equal(tn_car_speed_words(in->cars, id).text, "reversing, 24 kilometers per hour");
    assert_string_equal(tn_car_gear_words(in->cars, id).text, "reverse");
    tn_car_drive(in->cars, id, 1, 0, 0, false);
    run_for(in, 3);
    assert_near(speed_now(in, id), 0, 0);
    in->cars->set_speed(in->cars, id, 9 * in->metre);
    tn_car_drive(in->cars, id, 1, 0, 0, true);
    /* Grip, rolling resistance and engine braking. */
    assert_near(seconds_to_reach(in, id, 0), 9 / (9 + 0.15 + 0.8), 1.0 / in->setup.rate);
    in->cars->set_speed(in->cars, id, KMH * in->metre);
    assert_string_equal(tn_car_speed_words(in->cars, id).text, "1 kilometer per hour");
}

FIELD_TEST(steering_follows_the_radius_up_to_the_top_rate, UNITS)
{
    static const struct {
        float speed, degrees;
    } turns[] = {{0, 0},
                 {10, 45},
                 {5, 0.5f * 5 / 5 / TN_RADIANS_PER_DEGREE},
                 {-5, 360 - 0.5f / TN_RADIANS_PER_DEGREE}};
    for (uint32_t i = 0; i < TN_COUNT(turns); i++) {
        const tn_id id = add_car(in, TN_CAR_PRESET_CAR, turns[i].speed);
        tn_car_model model = tn_car_preset(in->cars, TN_CAR_PRESET_CAR);
        model.engine_force = model.engine_braking = model.rolling_resistance = 0;
        assert_ok(in->cars->set_model(in->cars, id, &model, &error));
        tn_car_drive(in->cars, id, 0, 0, 7, false);
        run_for(in, 0.5f);
        assert_near(tn_walk_facing(in->walking, id), turns[i].degrees, 0.01);
        assert_near(position_of(in, id).z, 1.5, 1e-6);
        in->on.bodies->remove(in->on.bodies, id);
    }
}

FIELD_TEST(the_tank_runs_dry_and_can_be_filled, UNITS)
{
    const tn_cars *cars = in->cars;
    const tn_id id = add_car(in, TN_CAR_PRESET_CAR, 0);
    tn_car_model model = tn_car_preset(cars, TN_CAR_PRESET_CAR);
    model.consumption = 10;
    assert_ok(cars->set_model(cars, id, &model, &error));
    assert_near(cars->refuel(cars, id, 5), 0, 0);
    cars->fit_tank(cars, id, 0.05f);
    run_for(in, 1);
    assert_near(tn_car_read(cars, id).fuel_fraction, 1, 0);
    tn_car_drive(cars, id, 1, 0, 0, false);
    for (int tick = 0; tick < 9999 && !tn_car_read(cars, id).out_of_fuel; tick++) {
        run_ticks(in, 1);
    }
    assert_between(distance_gone(in, id), 499.99, 501);
    assert_near(tn_event_gear_changed(in->on.events, id)->number, TN_GEAR_NEUTRAL, 0);
    assert_string_equal(tn_car_gear_words(cars, id).text, "neutral");
    assert_false(cars->set_engine(cars, id, true) || tn_car_read(cars, id).rpm != 0);
    assert_near(cars->refuel(cars, id, 0.02f), 0.02, 1e-7);
    assert_near(tn_car_read(cars, id).fuel_fraction, 0.4, 1e-6);
    assert_near(cars->refuel(cars, id, 9), 0.03, 1e-7);
    assert_true(cars->set_engine(cars, id, true));
}

FIELD_TEST(one_accident_is_one_crash, GROUNDS | RATES)
{
    static const float bearings[] = {0, 45, 80};
    for (int i = 0; i < 60; i++) {
        field_block(in, tn_vec(4.0f * (float)i - 8, 3, 0), tn_vec(4.0f * (float)i - 4, 4, 3));
    }
    field_build(in);
    for (uint32_t i = 0; i < TN_COUNT(bearings); i++) {
        const tn_id id = tn_car_add(in->cars, TN_CAR_PRESET_CAR, native(in, 0, 1.9f, 1), NULL);
        tn_walk_turn(in->walking, id, bearings[i]);
        in->cars->set_speed(in->cars, id, 15 * in->metre);
        tn_car_drive(in->cars, id, 1, 0, 0, false);
        forget_events(in);
        for (int tick = 0; tick < 99 && !tn_event_crashed(in->on.events, id); tick++) {
            run_ticks(in, 1);
        }
        const float into = tn_sin_cos(bearings[i]).cos;
        assert_near(speed_of(in, TN_EVENT_CRASHED, 0), 15 * into * into, 0.12);
        assert_near(speed_now(in, id), 15 * (1 - into * into), 0.22);
        run_for(in, 5);
        assert_int_equal(count_of(in, TN_EVENT_CRASHED), 1);
        assert_near(position_of(in, id).y, 2, 1e-3);
        assert_true(i > 0 || speed_now(in, id) == 0);
        in->on.bodies->remove(in->on.bodies, id);
    }
}

FIELD_TEST(stale_ids_and_bad_numbers_change_nothing, UNITS)
{
    const tn_cars *cars = in->cars;
    const tn_id gone = add_car(in, TN_CAR_PRESET_CAR, 5);
    in->on.bodies->remove(in->on.bodies, gone);
    const tn_id truck = add_car(in, TN_CAR_PRESET_TRUCK, 999);
    cars->set_load(cars, truck, 1e9f);
    assert_near(tn_car_read(cars, truck).weight, 37000, 0);
    assert_near(speed_now(in, truck), 25, 1e-5);
    const uint64_t before = tn_sim_hash(in->on.sim->sim);
    for (int i = 0; i < 2; i++) {
        const tn_id id = i ? truck : gone;
        const float number = i ? NAN : 1;
        tn_car_model model = tn_car_preset(cars, TN_CAR_PRESET_CAR);
        model.top_speed = number;
        assert_int_equal(cars->set_model(cars, id, &model, NULL), TN_BAD_INPUT);
        tn_car_drive(cars, id, number, 0, 0, false);
        cars->set_speed(cars, id, number);
        cars->set_load(cars, id, number);
        cars->fit_tank(cars, id, number);
        assert_near(cars->refuel(cars, id, number), 0, 0);
    }
    assert_false(cars->read(cars, gone, NULL, NULL) || cars->set_engine(cars, gone, true));
    assert_true(tn_sim_hash(in->on.sim->sim) == before);
}

static void the_ini_changes_a_preset_or_says_why_not(void **state)
{
    stage on = stage_open(
        "[modules]\nsystems = car, script\n[car van]\npreset = truck\nfacing = 90\ngrip = 1\n"
        "speed = 36 km/h\nload = 2 t\nfuel = 80\n[script van]\n0 = brake 1\n");
    const tn_cars *cars = sim_table(on.sim, TN_CARS);
    stage_run(&on, 720);
    /* Slowing at 1.1 + k v^2, less the half step by which each step's speed is late. */
    const double k = 0.3 * 20000 / 14000 / (25 * 25);
    assert_near(stage_position(&on, "van").x, log(1 + k * 100 / 1.1) / (2 * k) - 10 / 120.0, 0.02);
    assert_near(tn_car_read(cars, stage_id(&on, "van")).weight, 14000, 0);
    assert_near(tn_body_definition(on.bodies, stage_id(&on, "van")).mass, 14000, 0);
    cars->set_load(cars, stage_id(&on, "van"), 500);
    assert_near(tn_body_definition(on.bodies, stage_id(&on, "van")).mass, 12500, 0);
    assert_between(tn_car_read(cars, stage_id(&on, "van")).fuel, 79.9, 79.99);
    stage_close(&on);
    assert_contains(sim_refusal("[modules]\nsystems = car\n[car a]\npreset = truck\nload = 26 t\n"),
                    "test.ini:5: [car a] carries at most 25000 kg");
    assert_contains(sim_refusal("[modules]\nsystems = car\n[car a]\nmax_rpm = 5\n"),
                    "max_rpm must be from 800");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        field_test(cars_and_trucks_meet_their_benchmarks),
        field_test(flat_out_it_climbs_through_each_gear_once),
        field_test(holding_the_brake_stops_and_a_second_press_reverses),
        field_test(steering_follows_the_radius_up_to_the_top_rate),
        field_test(the_tank_runs_dry_and_can_be_filled),
        field_test(one_accident_is_one_crash),
        field_test(stale_ids_and_bad_numbers_change_nothing),
        cmocka_unit_test(the_ini_changes_a_preset_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
