/* Cars against each other, loose bodies and actors. Expected speeds are those of an inelastic
 * collision: (m1 v1 + m2 v2) / (m1 + m2). */
#include "field.h"

#define CAR_MASS 1300.0
#define TRUCK_MASS 12000.0

/* With nothing to slow it along its facing. */
static tn_id add_coaster(field *in, uint32_t preset, float x, float y, float facing, float speed)
{
    const tn_id id = tn_car_add(in->cars, preset, native(in, x, y, 1), NULL);
    tn_car_model model = tn_car_preset(in->cars, preset);
    model.engine_force = model.engine_braking = model.rolling_resistance = 0;
    assert_ok(in->cars->set_model(in->cars, id, &model, &error));
    tn_walk_turn(in->walking, id, facing);
    in->cars->set_speed(in->cars, id, speed * in->metre);
    return id;
}

static void run_to_crash(field *in)
{
    forget_events(in);
    for (int tick = 0; tick < ticks_in(in, 10) && !count_of(in, TN_EVENT_CRASHED); tick++) {
        run_ticks(in, 1);
    }
}

FIELD_TEST(a_rear_end_goes_by_the_closing_speed_whichever_car_was_made_first, RATES)
{
    static const float speeds[][2] = {{17, 15.7f}, {45, 40}, {30, 0}, {3, 2}};
    for (uint32_t i = 0; i < 2 * TN_COUNT(speeds); i++) {
        const float *speed = speeds[i / 2];
        tn_id ids[2];
        for (uint32_t made = 0; made < 2; made++) {
            const uint32_t which = made ^ (i % 2);
            ids[which] =
                add_coaster(in, TN_CAR_PRESET_CAR, 0, 4.3f * (float)which, 0, speed[which]);
        }
        run_to_crash(in);
        const tn_event crash = stage_event(&in->on, TN_EVENT_CRASHED, 0);
        assert_true(crash.a == ids[0] && crash.b == ids[1]);
        assert_near(crash.number / in->metre, speed[0] - speed[1], 1e-3);
        assert_near(crash.speed / in->metre, (speed[0] - speed[1]) / 2, 1e-3);
        assert_near(position_of(in, ids[1]).y - position_of(in, ids[0]).y, 2, 0.002);
        run_for(in, 2);
        assert_int_equal(count_of(in, TN_EVENT_CRASHED), 1);
        for (int which = 0; which < 2; which++) {
            assert_vec_near(velocity_of(in, ids[which]), tn_vec(0, (speed[0] + speed[1]) / 2, 0),
                            1e-3);
        }
        tn_bodies_clear(in->on.bodies);
    }
}

FIELD_TEST(a_truck_takes_a_parked_car_along_whichever_way_that_faces, RATES)
{
    for (int facing = 0; facing <= 180; facing += 45) {
        const tn_id truck = add_coaster(in, TN_CAR_PRESET_TRUCK, 0, 0, 0, 20);
        const tn_id car = add_coaster(in, TN_CAR_PRESET_CAR, 0, 9, (float)facing, 0);
        run_to_crash(in);
        const float shared = (float)(20 * TRUCK_MASS / (TRUCK_MASS + CAR_MASS));
        assert_vec_near(velocity_of(in, truck), tn_vec(0, shared, 0), 1e-3);
        assert_vec_near(velocity_of(in, car), tn_vec(0, shared, 0), 1e-3);
        run_for(in, 1);
        assert_int_equal(count_of(in, TN_EVENT_CRASHED), 1);
        /* Only the car's tyres hold the two back. */
        assert_above(velocity_of(in, truck).y, (double)shared - 9 * CAR_MASS / TRUCK_MASS);
        if (facing == 90) {
            assert_near(velocity_of(in, truck).y,
                        (double)shared - 9 * CAR_MASS / (TRUCK_MASS + CAR_MASS), 0.01);
        }
        tn_bodies_clear(in->on.bodies);
    }
}

FIELD_TEST(any_impact_keeps_momentum_and_gains_no_energy, UNITS)
{
    for (int i = 0; i < 21; i++) {
        const float offset = 0.3f * (float)(i % 7) - 0.9f;
        const tn_id a = add_coaster(in, TN_CAR_PRESET_CAR, offset, -10, 0, 20);
        const float facing = 90 + 45 * (float)(i / 7 % 3);
        const tn_vec3 from = tn_scale(tn_bearing_forward(facing, 0), -5);
        const tn_id b = add_coaster(in, TN_CAR_PRESET_TRUCK, from.x, from.y, facing, 10);
        const tn_vec3 before = tn_add_scaled(tn_scale(velocity_of(in, a), (float)CAR_MASS),
                                             velocity_of(in, b), (float)TRUCK_MASS);
        run_to_crash(in);
        const tn_vec3 first = velocity_of(in, a);
        const tn_vec3 second = velocity_of(in, b);
        assert_vec_near(tn_add_scaled(tn_scale(first, (float)CAR_MASS), second, (float)TRUCK_MASS),
                        before, 1);
        assert_below(CAR_MASS * (double)tn_dot(first, first) +
                         TRUCK_MASS * (double)tn_dot(second, second),
                     CAR_MASS * 400 + TRUCK_MASS * 100);
        assert_true(i < 14 || count_of(in, TN_EVENT_CRASHED) == 2);
        tn_bodies_clear(in->on.bodies);
    }
}

FIELD_TEST(a_queue_follows_nose_to_tail_in_silence, RATES)
{
    tn_id ids[20];
    for (uint32_t i = 0; i < TN_COUNT(ids); i++) {
        ids[i] = add_coaster(in, TN_CAR_PRESET_CAR, 0, 2.01f * (float)i, 0, 30);
    }
    run_for(in, 2);
    assert_int_equal(count_of(in, TN_EVENT_CRASHED), 0);
    for (uint32_t i = 0; i < TN_COUNT(ids); i++) {
        assert_near(position_of(in, ids[i]).y, 2.01 * i + 60, 0.002);
    }
}

FIELD_TEST(a_loose_body_takes_its_share_and_is_heard_once, SOLVERS | RATES)
{
    static const float masses[] = {0.3f, 40, 1300, 50000};
    set_gravity(in, 0);
    for (uint32_t i = 0; i < 2 * TN_COUNT(masses); i++) {
        const double mass = masses[i / 2];
        const float speed = i % 2 ? 30 : 4;
        const tn_id car = add_coaster(in, TN_CAR_PRESET_CAR, 0, 0, 0, speed);
        const tn_id crate = field_cube(in, 0, 3.77f, 1);
        field_set(in, crate, mass, (float)mass);
        field_set(in, crate, bounciness, 0);
        run_to_crash(in);
        const double shared = (double)speed * CAR_MASS / (CAR_MASS + mass);
        const tn_event crash = stage_event(&in->on, TN_EVENT_CRASHED, 0);
        assert_true(crash.b == crate);
        assert_near(crash.number / in->metre, speed, 1e-3);
        assert_near(crash.speed / in->metre, (double)speed - shared, 1e-3);
        assert_below(position_of(in, crate).y, 3.77 + 2 * shared / in->setup.rate + 0.01);
        run_for(in, 1);
        assert_int_equal(count_of(in, TN_EVENT_CRASHED), 1);
        assert_near(velocity_of(in, car).y, shared, 0.01 * shared);
        assert_near(velocity_of(in, crate).y, shared, 0.01 * shared);
        tn_bodies_clear(in->on.bodies);
    }
}

FIELD_TEST(a_row_of_light_crates_does_not_stop_a_truck, SOLVERS)
{
    field_floor(in);
    field_build(in);
    const tn_id truck = add_coaster(in, TN_CAR_PRESET_TRUCK, 0, -15, 0, 10);
    tn_body_set_position(in->on.bodies, truck, native(in, 0, -15, 1.5f));
    for (int i = 0; i < 4; i++) {
        const tn_id crate =
            field_box(in, TN_BODY_DYNAMIC, tn_vec(0, (float)i - 10, 1), tn_vec(1, 1, 2));
        field_set(in, crate, mass, 2);
    }
    run_for(in, 2);
    assert_above(velocity_of(in, truck).y, 9.5);
    assert_above(position_of(in, truck).y, 3);
}

FIELD_TEST(what_is_pinned_against_a_wall_stops_a_truck, GROUNDS | SOLVERS)
{
    set_gravity(in, 0);
    field_block(in, tn_vec(-9, 10, -9), tn_vec(9, 11, 9));
    field_build(in);
    for (int i = 0; i < 2; i++) {
        const tn_id truck = add_coaster(in, TN_CAR_PRESET_TRUCK, 0, 0, 0, 15);
        const tn_id pinned =
            i ? field_cube(in, 0, 7, 1) : add_coaster(in, TN_CAR_PRESET_CAR, 0, 7, 90, 0);
        run_for(in, 0.75f);
        assert_near(velocity_of(in, truck).y, 0, 0.01);
        assert_near(position_of(in, pinned).y, i ? 9.5 : 9, 0.02);
        assert_near(position_of(in, truck).y, i ? 7.5 : 6.5, 0.05);
        in->on.bodies->remove(in->on.bodies, truck);
        in->on.bodies->remove(in->on.bodies, pinned);
    }
}

FIELD_TEST(a_heavy_body_that_runs_into_a_car_takes_it_along, SOLVERS)
{
    set_gravity(in, 0);
    const tn_id car = add_coaster(in, TN_CAR_PRESET_CAR, 0, 0, 0, 0);
    const tn_id block = field_cube(in, 0, -3, 1);
    field_set(in, block, mass, 3900);
    field_set(in, block, bounciness, 0);
    set_velocity(in, block, 0, 8, 0);
    run_for(in, 1);
    assert_near(velocity_of(in, car).y, 6, 0.1);
    assert_near(velocity_of(in, block).y, 6, 0.1);
}

static double kinetic_energy(const field *in)
{
    double energy = 0;
    for (tn_id id = TN_ID_NONE; (id = in->on.bodies->next(in->on.bodies, id));) {
        const tn_vec3 velocity = velocity_of(in, id);
        const float weight = tn_car_read(in->cars, id).weight;
        const float mass = weight > 0 ? weight : tn_body_definition(in->on.bodies, id).mass;
        energy += (double)(mass * tn_dot(velocity, velocity)) / 2;
    }
    return energy;
}

/* They coast and steer at random in a walled yard with a kerb. Props that topple give back a little
 * of their height, which is the tolerance. */
FIELD_TEST(a_soak_through_litter_and_traffic_lifts_no_car_and_gains_no_energy, SOLVERS)
{
    field_floor(in);
    for (int side = -1; side <= 1; side += 2) {
        const float near = 25.0f * (float)side;
        field_block(in, tn_vec(near - 1, -26, 0), tn_vec(near + 1, 26, 9));
        field_block(in, tn_vec(-26, near - 1, 0), tn_vec(26, near + 1, 9));
    }
    field_block(in, tn_vec(-24, 18, 0), tn_vec(0, 24, 0.3f));
    field_build(in);
    uint64_t seed = 19;
    for (int i = 0; i < 40; i++) {
        const float size = random_between(&seed, 0.2f, 1.2f);
        const tn_vec3 place = tn_vec(5 * (float)(i % 8) - 18, 3 * (float)(i / 8 % 5) - 3, size / 2);
        const tn_id crate = field_box(in, TN_BODY_DYNAMIC, place, tn_vec(size, size, size));
        field_set(in, crate, mass, size * size * size * random_between(&seed, 10, 300));
    }
    tn_id cars[6];
    for (uint32_t i = 0; i < TN_COUNT(cars); i++) {
        const float facing = random_between(&seed, -50, 50);
        cars[i] =
            add_coaster(in, TN_CAR_PRESET_CAR, 6 * (float)i - 15, -15, facing, 12 + 3 * (float)i);
        in->cars->set_load(in->cars, cars[i], 500 * (float)i);
    }
    const double first = kinetic_energy(in);
    double least = first;
    for (int tick = 0; tick < ticks_in(in, 8); tick++) {
        for (uint32_t i = 0; i < TN_COUNT(cars); i++) {
            if (tick % 30 == 0) {
                tn_car_drive(in->cars, cars[i], 0, 0, random_between(&seed, -1, 1), false);
            }
            assert_vec_near(position_of(in, cars[i]), tn_vec(0, 0, 1), 33);
            assert_near(position_of(in, cars[i]).z, 1, 0.001);
        }
        run_ticks(in, 1);
        assert_below(kinetic_energy(in), least + 0.002 * first);
        least = fmin(least, kinetic_energy(in));
    }
    assert_above(count_of(in, TN_EVENT_CRASHED), 15);
}

static void an_actor_is_knocked_ahead_and_the_car_goes_on(void **state)
{
    stage on = stage_open(IN_METRES "world = boxes\nmover = source\nsystems = car\n"
                                    "[block floor]\nmin = -99 -99 -1\nmax = 99 99 0\n"
                                    "[car car]\nposition = 0 0 1\nspeed = 15\n"
                                    "[actor walker]\nposition = 0 5 0\n",
                          60);
    stage_run(&on, 60);
    assert_int_equal(stage_count(&on, TN_EVENT_CRASHED), 1);
    assert_near(stage_event(&on, TN_EVENT_CRASHED, 0).number, 14.7, 0.1);
    assert_above(stage_read(&on, "car").velocity.y, 10);
    assert_above(stage_position(&on, "walker").y, stage_position(&on, "car").y + 1);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        field_test(a_rear_end_goes_by_the_closing_speed_whichever_car_was_made_first),
        field_test(a_truck_takes_a_parked_car_along_whichever_way_that_faces),
        field_test(any_impact_keeps_momentum_and_gains_no_energy),
        field_test(a_queue_follows_nose_to_tail_in_silence),
        field_test(a_loose_body_takes_its_share_and_is_heard_once),
        field_test(a_row_of_light_crates_does_not_stop_a_truck),
        field_test(what_is_pinned_against_a_wall_stops_a_truck),
        field_test(a_heavy_body_that_runs_into_a_car_takes_it_along),
        field_test(a_soak_through_litter_and_traffic_lifts_no_car_and_gains_no_energy),
        cmocka_unit_test(an_actor_is_knocked_ahead_and_the_car_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
