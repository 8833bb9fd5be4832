/* Gaps, kerbs, slopes, surfaces and what else wheels meet. */
#include "drive.h"

#define WHEEL_LOAD (150 * GRAVITY / 4)

/* A gap of 5 cm at x = 0, a flat seam at 4 and a kerb of 8 cm at 8. */
static const struct {
    const char *material;
    double from, to, top;
} strips[] = {
    {"before", -60, -0.025, 0}, {"after", 0.025, 4, 0}, {"flush", 4, 8, 0}, {"kerb", 8, 90, 0.08}};

static drive open_strips(bool as_mesh, int rate, double start)
{
    const char *blocks = "";
    const char *faces = "";
    for (uint32_t i = 0; i < TN_COUNT(strips); i++) {
        const double from = strips[i].from;
        const double top = strips[i].top;
        blocks = text_of("%s[block %s]\nmaterial = %s\nmin = %g -9 -1\nmax = %g 9 %g\n", blocks,
                         strips[i].material, strips[i].material, from, strips[i].to, top);
        faces = text_of(
            "%susemtl %s\nv %g -9 -1\nv %g 9 -1\nv %g 9 %g\nv %g -9 %g\nv %g -9 %g\nv %g 9 %g\n"
            "f -3 -2 -1 -4\nf -6 -3 -4 -5\n",
            faces, strips[i].material, from, from, from, top, from, top, strips[i].to, top,
            strips[i].to, top);
    }
    const char *level = as_mesh
                            ? text_of(ON_MESH, solvers[0], scratch_text("strips.obj", "%s", faces))
                            : text_of(ON_BLOCKS "%s", solvers[0], blocks);
    return drive_on(stage_open(IN_METRES
                               "%s[kart kart]\nposition = %g 0 0.4\nrolling_resistance = 0\n",
                               rate, level, start));
}

static void check_wheel_on_strips(const drive *test, uint32_t index)
{
    const tn_wheel wheel = wheel_of(test, index);
    const double x = wheel.point.x;
    if (!wheel.ground) {
        assert_above(wheel.pose.position.x, 7);
        return;
    }
    const double hub = wheel.pose.position.z;
    if (chassis_of(test).pose.position.x < 6) {
        assert_near(hub, 0.25, 0.003);
    }
    if (x > 3.5 && x < 4.5) {
        assert_near(wheel.load, WHEEL_LOAD, 0.02 * WHEEL_LOAD);
    }
    for (uint32_t i = 0; i < TN_COUNT(strips); i++) {
        if (x > strips[i].from + 0.03 && x < strips[i].to - 0.03) {
            assert_string_equal(wheel.material, strips[i].material);
        }
    }
}

static void a_kart_crosses_a_gap_a_seam_and_a_kerb(void **state)
{
    for (int i = 0; i < 48; i++) {
        const double speed = i % 2 ? 30 : 1;
        const int rate = 30 << i / 4 % 4;
        drive test = open_strips(i & 2, rate, -2 - 0.137 * i / (i % 2 ? 1 : 20));
        drive_for(&test, (tn_controls){0}, 0.5);
        tn_body_set_velocity(test.on.bodies, test.id, tn_vec((float)speed, 0, 0));
        for (int tick = 0;
             tick < 20 * rate && (double)chassis_of(&test).pose.position.x < 10 + speed; tick++) {
            const bool at_kerb = chassis_of(&test).pose.position.x > 7;
            drive_tick(&test,
                       (tn_controls){.throttle = at_kerb && speed_of(&test) < speed ? 0.6f : 0});
            assert_above(upright_of(&test), 0.99);
            assert_below(chassis_of(&test).pose.position.z, 0.4 + 0.08 + 0.04);
            for (uint32_t wheel = 0; wheel < 4; wheel++) {
                check_wheel_on_strips(&test, wheel);
            }
        }
        assert_near(chassis_of(&test).pose.position.z, 0.48, 0.005);
        assert_above(speed_of(&test), 0.95 * speed);
        assert_int_equal(stage_count(&test.on, TN_EVENT_COLLISION_STARTED), 0);
        drive_close(&test);
    }
}

/* It rises toward +x. */
static drive open_slope(const char *solver, int rate, double degrees, double ground_friction,
                        const char *more)
{
    const double rise = 200 * tan(degrees * TN_PI / 180);
    const char *path = scratch_text(
        "slope.obj", "v -200 -50 %f\nv 200 -50 %f\nv 200 50 %f\nv -200 50 %f\nf 1 2 3 4\n", -rise,
        rise, rise, -rise);
    return drive_on(stage_open("[simulation]\nrate = %d\n[modules]\n" ON_MESH
                               "[kart kart]\nposition = 0 0 0.9\n%s\n"
                               "[scene]\ngravity = 0 0 -9.81\nsleep = off\nworld_friction = %g\n",
                               rate, solver, path, more, ground_friction));
}

static void the_handbrake_holds_it_on_a_slope(void **state)
{
    const tn_controls parked = {.handbrake = 1};
    for (int i = 0; i < 12 * solver_count; i++) {
        drive test = open_slope(solvers[i / 12], i % 5 ? 60 : 30, i & 2 ? 25 : 5, 0.8,
                                text_of("preset = %s\nyaw = %d", presets[i % 2], 90 * (i / 4 % 3)));
        drive_for(&test, parked, 5);
        const tn_vec3 settled = chassis_of(&test).pose.position;
        assert_below(tn_length(settled), 1.5);
        drive_for(&test, parked, 60);
        assert_vec_near(chassis_of(&test).pose.position, settled, 0.001);
        drive_close(&test);
    }
}

static void with_little_friction_it_slides_as_a_block_would(void **state)
{
    for (int yaw = 0; yaw <= 180; yaw += 90) {
        const double ground = yaw == 90 ? 0.1 : 0.8;
        drive test = open_slope(solvers[0], 60, 25, ground,
                                text_of("yaw = %d\nfriction = %g", yaw, 0.1 * 0.8 / ground));
        drive_for(&test, (tn_controls){.handbrake = 1}, 3);
        const float before = tn_length(chassis_of(&test).velocity);
        drive_for(&test, (tn_controls){.handbrake = 1}, 1);
        const double slope = 25 * TN_PI / 180;
        assert_near(tn_length(chassis_of(&test).velocity) - before,
                    GRAVITY * (sin(slope) - 0.1 * cos(slope)), 0.02);
        drive_close(&test);
    }
}

static void a_surface_sets_the_top_speed_and_the_grip(void **state)
{
    static const struct {
        const char *material;
        double speed, grip;
    } rows[] = {{"off_road", 0.49, 0.8}, {"Ice", 0.93, 0.15}, {"mud", 0.25, 0.5}};
    for (uint32_t i = 0; i < TN_COUNT(rows); i++) {
        drive test = drive_on(stage_open(IN_METRES ON_BLOCKS FLOOR
                                         "material = %s\n[surface mud]\nspeed = 0.25\ngrip = 0.5\n"
                                         "[kart kart]\nvelocity = 30 0 0\n",
                                         60, solvers[0], rows[i].material));
        drive_for(&test, (tn_controls){.throttle = 1}, 15);
        assert_near(speed_of(&test), 32 * rows[i].speed, 0.05);
        drive_for(&test, (tn_controls){.handbrake = 1}, 1);
        assert_near(32 * rows[i].speed - speed_of(&test), 1.3 * rows[i].grip * GRAVITY, 0.15);
        drive_close(&test);
    }
}

static drive open_on_material(int preset, const char *keys, const char *more)
{
    return drive_on(
        stage_open(IN_METRES ON_BLOCKS FLOOR
                   "material = stuff\n[material stuff]\n%s\n[kart kart]\npreset = %s\n%s",
                   60, solvers[0], keys, presets[preset], more));
}

static void wheels_feel_a_materials_friction_rolling_resistance_and_velocity(void **state)
{
    for (int i = 0; i < 2; i++) {
        drive test = open_on_material(i, "friction = 0.1", "velocity = 20 0 0");
        drive_for(&test, (tn_controls){.handbrake = 1}, 5);
        assert_near(20 - speed_of(&test), 5 * 1.3 * 0.1 / 0.8 * GRAVITY, 0.1);
        drive_close(&test);

        test = open_on_material(i, "rolling_resistance = 0.2", "velocity = 20 0 0");
        drive_for(&test, (tn_controls){0}, 5);
        assert_near(20 - speed_of(&test), 5 * (0.4 + 0.2 * GRAVITY), 0.2);
        drive_close(&test);

        test = open_on_material(i, "surface_velocity = -3 1 0", "");
        drive_for(&test, (tn_controls){.handbrake = 1}, 3);
        assert_vec_near(chassis_of(&test).velocity, tn_vec(-3, 1, 0), 0.01);
        drive_for(&test, (tn_controls){.throttle = 1}, 20);
        assert_near(tn_length(tn_sub(chassis_of(&test).velocity, tn_vec(-3, 1, 0))), i ? 34 : 32,
                    0.1);
        drive_close(&test);
    }
}

static void a_boost_pad_adds_its_acceleration_for_its_time(void **state)
{
    drive test = drive_open("kart", 60,
                            "velocity = 10 0 0\nrolling_resistance = 0\n"
                            "[block pad]\nmin = 20 -5 0\nmax = 22 5 0.001\nmaterial = "
                            "zipper\n[surface zipper]\nboost = on");
    drive_for(&test, (tn_controls){0}, 5);
    assert_int_equal(stage_count(&test.on, TN_EVENT_BOOSTED), 1);
    /* It is on the pad for its length and the wheelbase: 3.3 = 10 t + 4 t^2. */
    const double on_pad = (sqrt(100 + 16 * 3.3) - 10) / 8;
    assert_near(speed_of(&test), 10 + 8 * (1 + on_pad), 0.3);
    drive_close(&test);
}

static void a_fall_boundary_puts_it_back_on_the_road(void **state)
{
    const char *path = scratch_text(
        "pier.obj", "v -9 -9 0\nv 60 -9 0\nv 60 9 0\nv -9 9 0\nf 1 2 3 4\n"
                    "usemtl fall_boundary\nv -500 -500 -9\nv 500 -500 -9\nv 0 900 -9\nf 5 6 7\n");
    for (int i = 0; i < 4; i++) {
        drive test = drive_on(stage_open(IN_METRES ON_MESH "[kart kart]\npreset = %s\n",
                                         i & 2 ? 240 : 30, solvers[0], path, presets[i % 2]));
        for (int tick = 0; tick < 2000 && !stage_count(&test.on, TN_EVENT_RESPAWNED); tick++) {
            assert_above(chassis_of(&test).pose.position.z, -9.6);
            drive_tick(&test, (tn_controls){.throttle = 1});
        }
        drive_for(&test, (tn_controls){0}, 2);
        assert_int_equal(stage_count(&test.on, TN_EVENT_RESPAWNED), 1);
        assert_between(chassis_of(&test).pose.position.x, 10, 45);
        assert_int_equal(wheel_of(&test, 0).ground, TN_ID_WORLD);
        assert_near(speed_of(&test), 0, 0.01);
        drive_close(&test);
    }
}

static void a_kart_on_its_roof_is_put_back_on_its_wheels(void **state)
{
    drive test = drive_open("kart", 60, "");
    test.on.bodies->place(test.on.bodies, test.id, (tn_pose){{5, 0, 0.16f}, {1, 0, 0, 0}});
    drive_for(&test, (tn_controls){0}, 5);
    assert_int_equal(stage_count(&test.on, TN_EVENT_RESPAWNED), 1);
    assert_above(upright_of(&test), 0.999);
    drive_close(&test);
}

static void a_beached_kart_is_put_back_once_its_driver_tries_to_leave(void **state)
{
    drive test = drive_open("kart", 60, "[block stump]\nmin = 4.7 -0.25 0\nmax = 5.3 0.25 1");
    test.on.bodies->place(test.on.bodies, test.id, tn_pose_at(tn_vec(5, 0, 1.16f)));
    drive_for(&test, (tn_controls){0}, 5);
    assert_int_equal(stage_count(&test.on, TN_EVENT_RESPAWNED), 0);
    drive_for(&test, (tn_controls){.throttle = 1}, 3.1);
    assert_int_equal(stage_count(&test.on, TN_EVENT_RESPAWNED), 1);
    assert_below(chassis_of(&test).pose.position.z, 0.5);
    drive_close(&test);
}

static void wheels_push_back_the_prop_that_they_drive_on(void **state)
{
    for (int i = 0; i < 2 * solver_count; i++) {
        const float mass = i % 2 ? 30 : 600;
        drive test = drive_on(stage_open(
            "[scene]\ngravity = 0 0 -9.81\nworld_friction = 0\n[modules]\n" ON_BLOCKS FLOOR
            "[body raft]\nbox = 40 4 0.2\nposition = 0 0 0.1\nmass = %g\n[kart kart]\nposition = 0 "
            "0 0.6\n",
            solvers[i / 2], (double)mass));
        drive_for(&test, (tn_controls){0}, 1);
        drive_for(&test, (tn_controls){.throttle = 0.3f}, 1);
        assert_int_equal(wheel_of(&test, 0).ground, stage_id(&test.on, "raft"));
        const float momentum = 150 * chassis_of(&test).velocity.x;
        assert_between(momentum, 250, 150 * 0.3 * 7 + 1);
        assert_near(mass * stage_read(&test.on, "raft").velocity.x, -momentum, 3);
        drive_close(&test);
    }
}

static void its_weight_tips_a_plank(void **state)
{
    drive test =
        drive_open("kart", 60,
                   "position = 2.5 0 1.1\n[block pivot]\nmin = -0.3 -2 0\nmax = 0.3 2 0.5\n"
                   "[body plank]\nbox = 8 3 0.2\nposition = 0 0 0.6\nmass = 80");
    drive_for(&test, (tn_controls){.handbrake = 1}, 4);
    assert_near(tn_pose_apply(stage_read(&test.on, "plank").pose, tn_vec(4, 0, -0.1f)).z, 0, 0.01);
    assert_below(tn_length(chassis_of(&test).velocity), 0.01);
    drive_close(&test);
}

static void it_rides_a_moving_platform(void **state)
{
    drive test = drive_open(
        "kart", 60,
        "position = 0 0 1.5\n[body deck]\nkind = kinematic\nbox = 6 6 0.2\nposition = 0 0 1");
    drive_for(&test, (tn_controls){.handbrake = 1}, 3);
    tn_body_set_velocity(test.on.bodies, stage_id(&test.on, "deck"), tn_vec(2, 1, 0.5f));
    drive_for(&test, (tn_controls){.handbrake = 1}, 3);
    assert_vec_near(chassis_of(&test).velocity, tn_vec(2, 1, 0.5f), 0.005);
    drive_close(&test);
}

static void it_keeps_its_place_on_a_turning_deck(void **state)
{
    for (int i = 0; i < 16; i++) {
        drive test =
            drive_open(presets[i % 4], 30 << i % 3,
                       text_of("position = 5 0 1.6\nyaw = %d\n[body deck]\nkind = kinematic\n"
                               "box = 30 30 0.2\nposition = 0 0 1\nspin = 0 0 %d\n"
                               "velocity = %d 0 0",
                               50 * i, i & 4 ? 45 : -20, i % 5 ? 0 : 1));
        const tn_controls parked = {.handbrake = i & 8 ? 1 : 0};
        tn_vec3 noses[2];
        for (int look = 0; look < 2; look++) {
            drive_for(&test, parked, look ? 30 : 4);
            noses[look] = tn_pose_unapply(stage_read(&test.on, "deck").pose,
                                          tn_pose_apply(chassis_of(&test).pose, tn_vec(1, 0, 0)));
        }
        assert_vec_near(noses[1], noses[0], 0.02);
        drive_close(&test);
    }
}

static void a_fall_with_nothing_below_ends_promptly_and_a_long_jump_does_not(void **state)
{
    for (int i = 0; i < 16; i++) {
        const bool has_landing = i & 4;
        drive test = drive_on(stage_open(IN_METRES ON_BLOCKS
                                         "[block pier]\nmin = -99 -9 -1\nmax = 0 9 0\n"
                                         "[block far]\nmin = 15 %d -61\nmax = 300 400 -60\n"
                                         "[kart kart]\npreset = %s\n%s",
                                         i & 8 ? 144 : 30, solvers[0], has_landing ? -9 : 300,
                                         presets[i % 4], heading_off(-60, 0, 0, 15)));
        while (chassis_of(&test).pose.position.x < 0) {
            drive_tick(&test, (tn_controls){.throttle = 0.5f});
        }
        drive_for(&test, (tn_controls){0}, has_landing ? 5 : 1.5);
        assert_int_equal(stage_count(&test.on, TN_EVENT_RESPAWNED), !has_landing);
        assert_near(chassis_of(&test).pose.position.z, ride_height(i) - (has_landing ? 60 : 0),
                    0.1);
        drive_close(&test);
    }
}

static void a_half_pipes_invisible_wall_lets_it_through(void **state)
{
    const char *path = scratch_text(
        "pipe.obj", "v -9 -9 0\nv 99 -9 0\nv 99 9 0\nv -9 9 0\nf 1 2 3 4\n"
                    "usemtl half_pipe_wall\nv 9 9 0\nv 9 -9 0\nv 9 0 9\nf 5 6 7\nf 7 6 5\n");
    drive test = drive_on(stage_open(IN_METRES ON_MESH "[kart kart]\n", 60, solvers[0], path));
    drive_for(&test, (tn_controls){.throttle = 1}, 3);
    assert_near(speed_of(&test), 32 * tanh(7 * 3 / 32.0), 0.3);
    drive_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kart_crosses_a_gap_a_seam_and_a_kerb),
        cmocka_unit_test(the_handbrake_holds_it_on_a_slope),
        cmocka_unit_test(with_little_friction_it_slides_as_a_block_would),
        cmocka_unit_test(a_surface_sets_the_top_speed_and_the_grip),
        cmocka_unit_test(wheels_feel_a_materials_friction_rolling_resistance_and_velocity),
        cmocka_unit_test(a_boost_pad_adds_its_acceleration_for_its_time),
        cmocka_unit_test(a_fall_boundary_puts_it_back_on_the_road),
        cmocka_unit_test(a_kart_on_its_roof_is_put_back_on_its_wheels),
        cmocka_unit_test(a_beached_kart_is_put_back_once_its_driver_tries_to_leave),
        cmocka_unit_test(wheels_push_back_the_prop_that_they_drive_on),
        cmocka_unit_test(its_weight_tips_a_plank),
        cmocka_unit_test(it_rides_a_moving_platform),
        cmocka_unit_test(it_keeps_its_place_on_a_turning_deck),
        cmocka_unit_test(a_fall_with_nothing_below_ends_promptly_and_a_long_jump_does_not),
        cmocka_unit_test(a_half_pipes_invisible_wall_lets_it_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
