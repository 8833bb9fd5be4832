/* Ramps, kerbs, walls, props and actors, met at speed. */
#include "drive.h"

static const tn_controls flat_out = {.throttle = 1};
static const int rates[] = {30, 60, 144};

/* A road along x that is level up to 0, and then goes through the two points. */
static drive open_profile(int preset, int rate, const double *points, const char *more)
{
    const char *path = scratch_text(
        "profile.obj",
        "v -99 -99 0\nv -99 99 0\nv 0 -99 0\nv 0 99 0\nv %f -99 %f\nv %f 99 %f\nv %f -99 %f\n"
        "v %f 99 %f\nf 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n",
        points[0], points[1], points[0], points[1], points[2], points[3], points[2], points[3]);
    return drive_on(stage_open(IN_METRES ON_MESH "[kart kart]\npreset = %s\n%s", rate, solvers[0],
                               path, presets[preset], more));
}

static uint32_t count_between(const drive *test, const char *name, tn_id other)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < test->on.log_count; i++) {
        const tn_event *event = &test->on.log[i];
        count += tn_event_is(event, name) && tn_event_involves(event, test->id) &&
                 tn_event_involves(event, other);
    }
    return count;
}

static void the_foot_of_a_ramp_is_no_landing_and_costs_little_speed(void **state)
{
    for (int i = 0; i < 4 * 3 * 3 * 3; i++) {
        const double rise = tan((10 + 10 * (i / 4 % 3)) * TN_PI / 180);
        const double speed = 14 + 7 * (i / 12 % 3);
        drive test = open_profile(i % 4, rates[i / 36], (double[]){4, 4 * rise, 9, 9 * rise},
                                  text_of("%srolling_resistance = 0",
                                          heading_off(-speed - 0.013 * i, 0, i % 5 * 4, speed)));
        drive_for(&test, (tn_controls){0}, 0.6);
        test.on.log_count = 0;
        while (chassis_of(&test).pose.position.x < 5) {
            drive_tick(&test, (tn_controls){0});
        }
        const tn_object chassis = chassis_of(&test);
        const double climb = 2 * GRAVITY * (i % 4 < ARCADE ? 1 : 1.6) *
                             ((double)chassis.pose.position.z - ride_height(i));
        assert_between(sqrt((double)tn_dot(chassis.velocity, chassis.velocity) + climb),
                       0.93 * speed, speed);
        drive_close(&test);
    }
}

static void a_kerb_is_a_jolt_or_a_stop_and_never_a_launch(void **state)
{
    static const double heights[] = {0.1, 0.2, 0.24, 0.27, 0.3, 0.36, 0.45};
    for (int i = 0; i < 4 * 7 * 9; i++) {
        const double height = heights[i / 4 % 7];
        const double speed = 5 + 13 * (i / 28 % 3);
        const double yaw = 35 * (i / 84 % 3);
        const int rate = rates[i % 3];
        const char *start =
            heading_off(-1.5 - 0.6 * speed * cos(yaw * TN_PI / 180) - 0.003 * i, 0, yaw, speed);
        drive test = i % 5 % 2 ? open_profile(i % 4, rate, (double[]){0, height, 99, height}, start)
                               : drive_open(presets[i % 4], rate,
                                            text_of("%s[block kerb]\nmin = 0 -99 0\nmax = 99 99 %f",
                                                    start, height));
        for (int tick = 0; tick < 2 * rate; tick++) {
            drive_tick(&test, flat_out);
            assert_below(chassis_of(&test).pose.position.z, ride_height(i) + height + 0.35);
            assert_above(upright_of(&test), height <= 0.2 ? 0.95 : 0.8);
        }
        assert_true(height > 0.2 || chassis_of(&test).pose.position.x > 1);
        drive_close(&test);
    }
}

#define WALL "[block wall]\nmin = -200 0 0\nmax = 200 9 5"

/* Bullet needs the highest rate, or at these speeds it lets a chassis into the wall. */
static void it_glances_off_along_a_wall(void **state)
{
    static const double angles[] = {15, 35, 48, 55, 62, 70, 77};
    for (int i = 0; i < 4 * 7 * 3 * solver_count; i++) {
        const double angle = angles[i / 4 % 7];
        const double speed = 8 + 11 * (i / 28 % 3);
        const double onward = i % 8 < 4 ? 1 : -1;
        const double closing = speed * sin(angle * TN_PI / 180);
        drive test = drive_on(stage_open(
            IN_METRES ON_BLOCKS FLOOR "[kart kart]\npreset = %s\n%s" WALL,
            i < 84 ? rates[i % 3] : 144, solvers[i / 84], presets[i % 4],
            heading_off(0, -1.3 - 0.4 * closing - 0.004 * i, 90 - onward * (90 - angle), speed)));
        drive_for(&test, flat_out, 1.7);
        assert_above(onward * cos(yaw_of(&test) * TN_PI / 180), cos(10 * TN_PI / 180));
        assert_above(onward * (double)chassis_of(&test).velocity.x,
                     0.9 * speed * cos(angle * TN_PI / 180));
        assert_between(chassis_of(&test).pose.position.y, -4, 0);
        assert_between(stage_count(&test.on, TN_EVENT_COLLISION_STARTED), 1, 4);
        drive_close(&test);
    }
}

static const char *write_arena(double radius, int facets)
{
    const char *text = "v -99 -99 0\nv 99 -99 0\nv 99 99 0\nv -99 99 0\nf 1 2 3 4\n";
    for (int i = 0; i <= facets; i++) {
        const double x = radius * cos(2 * TN_PI * (i % facets) / facets);
        const double y = radius * sin(2 * TN_PI * (i % facets) / facets);
        text = text_of("%sv %.3f %.3f 0\nv %.3f %.3f 2\n%s", text, x, y, x, y,
                       i ? "f -4 -3 -1 -2\n" : "");
    }
    return scratch_text("arena.obj", "%s", text);
}

static void with_no_steering_it_scrapes_round_a_curved_wall_nose_first(void **state)
{
    for (int i = 0; i < 4 * 3 * 2; i++) {
        const double radius = 12 + 15 * (i / 4 % 3);
        const int rate = rates[i % 3];
        drive test = drive_on(stage_open(IN_METRES ON_MESH "[kart kart]\npreset = %s\n%s", rate,
                                         solvers[0], write_arena(radius, i < 12 ? 48 : 120),
                                         presets[i % 4], heading_off(0.8 * radius, -3, 90, 25)));
        for (int tick = 0; tick < 5 * rate; tick++) {
            drive_tick(&test, flat_out);
            assert_above(speed_of(&test), 12);
        }
        drive_close(&test);
    }
}

static void a_square_hit_is_a_stop(void **state)
{
    for (int i = 0; i < 12; i++) {
        drive test = drive_open(presets[i % 4], rates[i % 3],
                                text_of("%s" WALL, heading_off(0, -9, 84 + i, 28)));
        drive_for(&test, flat_out, 2);
        assert_near(yaw_of(&test), 90, 8);
        assert_below(tn_length(chassis_of(&test).velocity), 0.3);
        drive_close(&test);
    }
}

static void a_kart_that_clips_a_post_spins_past_it(void **state)
{
    for (int i = 0; i < 6; i++) {
        drive test = drive_open(presets[i % 2 ? ARCADE : KART], rates[i / 2],
                                text_of("%s[block post]\nmin = 0 0.65 0\nmax = 0.2 0.85 2",
                                        heading_off(-15, 0, 0, 25)));
        drive_for(&test, (tn_controls){0}, 1.2);
        assert_above(stage_count(&test.on, TN_EVENT_COLLISION_STARTED), 1);
        assert_above(chassis_of(&test).pose.position.x, 0);
        drive_close(&test);
    }
}

static drive open_with_box(int preset, int rate, double speed, double size, double mass,
                           double offset, const char *more)
{
    return drive_open(presets[preset], rate,
                      text_of("%srolling_resistance = 0\n[body box]\nbox = %f %f %f\nmass = %f\n"
                              "position = %f %f %f\n%s",
                              heading_off(0, 0, 0, speed), size, size, size, mass,
                              0.6 * speed + 1.5 + 2 * offset, (preset % 2 ? 0 : 0.55) + offset,
                              size / 2, more));
}

static void a_light_box_flies_with_an_event_and_the_vehicle_keeps_its_line(void **state)
{
    for (int i = 0; i < 4 * 3 * 3 * 3; i++) {
        const double speed = 6 + 11 * (i / 4 % 3);
        const int rate = rates[i / 12 % 3];
        drive test =
            open_with_box(i % 4, rate, speed, 0.1 + 0.1 * (i / 36 % 3), 0.3, 0.03 * (i % 5), "");
        drive_for(&test, (tn_controls){0}, 0.5);
        double fastest = 0;
        for (int tick = 0; tick < rate; tick++) {
            drive_tick(&test, (tn_controls){0});
            assert_near(chassis_of(&test).pose.position.z, ride_height(i), 0.05);
            fastest = fmax(fastest, tn_length(stage_read(&test.on, "box").velocity));
        }
        assert_between(fastest, 0.6 * speed, 2 * speed);
        assert_above(speed_of(&test), 0.95 * speed);
        assert_above(count_between(&test, TN_EVENT_COLLISION_STARTED, stage_id(&test.on, "box")),
                     1);
        drive_close(&test);
    }
}

static void a_wheels_strike_reports_its_impulse_and_the_props_material(void **state)
{
    drive test = open_with_box(BIKE, 60, 20, 0.2, 2, 0, "friction = 0\nmaterial = tin");
    const tn_events *events = sim_table(test.on.sim, TN_EVENTS);
    const tn_event *strike = NULL;
    for (int tick = 0; tick < 60 && !strike; tick++) {
        drive_tick(&test, (tn_controls){0});
        strike = tn_event_find(events, TN_EVENT_COLLISION_STARTED, test.id);
    }
    assert_non_null(strike);
    tn_impact impact;
    assert_true(events->impact(events, strike, &impact));
    assert_near(impact.impulse, 2 * tn_length(stage_read(&test.on, "box").velocity), 1);
    assert_string_equal(impact.materials[1], "tin");
    drive_close(&test);
}

static void a_light_board_is_sent_sliding_and_is_no_ramp(void **state)
{
    for (int i = 0; i < 4 * 3 * 4; i++) {
        const int rate = 60 << i / 4 % 3;
        const double thickness = i < 24 ? 0.13 : 0.27;
        drive test = drive_open(presets[i % 4], rate,
                                text_of("%s[body board]\nbox = %f 2 %f\nmass = 0.5\n"
                                        "position = 15 0.2 %f\nrotation = 0 0 %d",
                                        heading_off(0, 0, 0, 21), i / 12 % 2 ? 1.3 : 0.13,
                                        thickness, thickness / 2, 2 * i));
        drive_for(&test, flat_out, 0.5);
        for (int tick = 0; tick < rate; tick++) {
            drive_tick(&test, flat_out);
            assert_below(chassis_of(&test).pose.position.z, ride_height(i) + 0.2);
        }
        drive_close(&test);
    }
}

static void a_heavy_crate_that_tumbles_ahead_launches_nothing(void **state)
{
    for (int i = 0; i < 4 * 3 * 4; i++) {
        const int rate = rates[i / 4 % 3];
        drive test = open_with_box(i % 4, rate, 27, 0.56, i < 24 ? 115 : 30, 0.03 * (i % 5),
                                   text_of("rotation = 0 0 %d", 25 + 20 * (i / 12 % 2)));
        for (int tick = 0; tick < 2 * rate; tick++) {
            drive_tick(&test, flat_out);
            assert_below(chassis_of(&test).pose.position.z, ride_height(i) + 0.5);
        }
        drive_close(&test);
    }
}

static void a_slick_box_gets_the_momentum_that_the_vehicle_loses(void **state)
{
    static const double masses[] = {0.3, 3, 30, 300};
    for (int i = 0; i < 2 * 4 * 3; i++) {
        const double mass = masses[i / 2 % 4];
        const double own = i % 2 ? 120 : 150;
        drive test = open_with_box(i % 2, rates[i / 8], 20, 0.2, mass, 0, "friction = 0");
        drive_for(&test, (tn_controls){0}, 1);
        const double speed = chassis_of(&test).velocity.x;
        const double thrown = stage_read(&test.on, "box").velocity.x;
        assert_near(own * (20 - speed), mass * thrown, 0.1 * mass * thrown);
        assert_below(own * speed * speed + mass * thrown * thrown, own * 20 * 20);
        assert_above(thrown, mass < 10 ? 15 : 1);
        drive_close(&test);
    }
}

static void it_knocks_an_actor_aside_and_drives_on(void **state)
{
    for (int i = 0; i < 4 * 3 * 3; i++) {
        const double speed = 12 * (i / 4 % 3);
        const int rate = rates[i / 12];
        drive test = drive_on(
            stage_open(IN_METRES "mover = source\n" ON_BLOCKS FLOOR
                                 "[kart kart]\npreset = %s\n%s[actor walker]\nposition = %f %f 0\n",
                       rate, solvers[0], presets[i % 4], heading_off(0, 0, 0, speed),
                       0.5 * speed + 2, 0.15 * (i % 5) - 0.3));
        for (int tick = 0; tick < 4 * rate; tick++) {
            drive_tick(&test, flat_out);
            assert_above(speed_of(&test), 0.45 * speed);
        }
        assert_above(chassis_of(&test).pose.position.x, stage_position(&test.on, "walker").x + 2);
        assert_above(count_between(&test, TN_EVENT_COLLISION_STARTED, stage_id(&test.on, "walker")),
                     1);
        assert_int_equal(stage_count(&test.on, TN_EVENT_STUCK), 0);
        drive_close(&test);
    }
}

static void a_crowd_among_litter_slows_it_and_does_not_stop_it(void **state)
{
    for (int i = 0; i < 12; i++) {
        const int rate = rates[i % 3];
        drive test = drive_on(stage_open(
            IN_METRES "mover = source\n" ON_BLOCKS FLOOR "[kart kart]\npreset = %s\n%s"
                      "[actor a]\nposition = 9 -0.8 0\n[actor b]\nposition = 9 0.1 0\n"
                      "[actor c]\nposition = 9.9 -0.4 0\n[actor d]\nposition = 9.9 0.5 0\n"
                      "[body can]\nbox = 0.2 0.2 0.2\nmass = 1\nposition = 10.7 -2 0.1\n"
                      "count = 2 9 1\nspacing = 1 0.5 0\n",
            rate, solvers[0], presets[i % 4], heading_off(0, 0, 0, 25)));
        for (int tick = 0; tick < 3 * rate; tick++) {
            drive_tick(&test, flat_out);
            assert_above(speed_of(&test), 1);
        }
        assert_above(chassis_of(&test).pose.position.x, 20);
        drive_close(&test);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_foot_of_a_ramp_is_no_landing_and_costs_little_speed),
        cmocka_unit_test(a_kerb_is_a_jolt_or_a_stop_and_never_a_launch),
        cmocka_unit_test(it_glances_off_along_a_wall),
        cmocka_unit_test(with_no_steering_it_scrapes_round_a_curved_wall_nose_first),
        cmocka_unit_test(a_square_hit_is_a_stop),
        cmocka_unit_test(a_kart_that_clips_a_post_spins_past_it),
        cmocka_unit_test(a_light_box_flies_with_an_event_and_the_vehicle_keeps_its_line),
        cmocka_unit_test(a_wheels_strike_reports_its_impulse_and_the_props_material),
        cmocka_unit_test(a_light_board_is_sent_sliding_and_is_no_ramp),
        cmocka_unit_test(a_heavy_crate_that_tumbles_ahead_launches_nothing),
        cmocka_unit_test(a_slick_box_gets_the_momentum_that_the_vehicle_loses),
        cmocka_unit_test(it_knocks_an_actor_aside_and_drives_on),
        cmocka_unit_test(a_crowd_among_litter_slows_it_and_does_not_stop_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
