/* Single bodies and pairs, against the formulas of mechanics. */
#include "yard.h"

static void a_fall_follows_gravity_whatever_the_mass(void **state)
{
    IN_EACH (choice) {
        yard in = yard_open(choice, "");
        tn_body body = prop_at(0, 0, 0);
        body.mass = 0.01f;
        const tn_id light = yard_add(&in, body, BOX, 1);
        body = prop_at(5, 0, 0);
        body.mass = 10000;
        const tn_id heavy = yard_add(&in, body, SPHERE, 1);
        body = prop_at(10, 0, 0);
        body.gravity_scale = -0.5f;
        const tn_id balloon = yard_add(&in, body, HULL, 1);
        yard_run(&in, 1);
        assert_near(yard_position(&in, light).z, -in.gravity / 2, 0.002);
        assert_near(yard_velocity(&in, light).z, -in.gravity, 0.001);
        assert_true(yard_position(&in, light).z == yard_position(&in, heavy).z);
        assert_near(yard_velocity(&in, balloon).z, in.gravity / 2, 0.001);
        yard_close(&in);
    }
}

static void damping_and_the_speed_limit_hold(void **state)
{
    IN_EACH (choice) {
        yard in = yard_open(choice, "");
        tn_body body = prop_at(0, 0, 0);
        body.velocity = tn_vec(10, 0, 0);
        body.spin = tn_vec(0, 0, 4);
        body.damping = 0.5f;
        const tn_id damped = yard_add(&in, body, BOX, 1);
        body = prop_at(0, 5, 0);
        body.max_speed = 2;
        const tn_id limited = yard_add(&in, body, BOX, 1);
        yard_run(&in, 1);
        assert_near(yard_velocity(&in, damped).x, 10 * exp(-0.5), 0.02);
        assert_near(yard_spin(&in, damped).z, 4 * exp(-0.5), 0.01);
        const float before = yard_position(&in, limited).z;
        yard_run(&in, 1);
        assert_near(yard_velocity(&in, limited).z, -2, 1e-4);
        assert_near(yard_position(&in, limited).z - before, -2, 0.002);
        yard_close(&in);
    }
}

static void a_torque_acts_through_the_whole_inertia_for_one_step(void **state)
{
    yard in = yard_open(METRIC, "");
    tn_body body = prop_at(0, 0, 0);
    body.gravity_scale = 0;
    body.mass = 2;
    body.centre = tn_vec(0, 0, 0);
    body.inertia = tn_vec(4, 5, 6);
    body.inertia_products = tn_vec(1, -0.5f, 0.8f);
    body.pose.rotation = tn_quat_from_angles(tn_vec(20, 50, -70));
    const tn_id id = yard_add(&in, body, BOX, 1);
    /* The tensor times (1, 2, 3), in thousandths. */
    const tn_vec3 momentum = tn_rotate(body.pose.rotation, tn_vec(4.5e-3f, 13.4e-3f, 19.1e-3f));
    in.bodies->add_force(in.bodies, id, tn_vec(120, 0, 0), tn_scale(momentum, 1 / in.dt));
    stage_run(&in.stage, 2);
    assert_vec_near(yard_velocity(&in, id), tn_vec(1, 0, 0), 1e-5);
    assert_vec_near(tn_unrotate(body.pose.rotation, yard_spin(&in, id)),
                    tn_vec(1e-3f, 2e-3f, 3e-3f), 1e-6);
    yard_close(&in);
}

static void a_body_spins_about_its_centre_of_mass(void **state)
{
    yard in = yard_open(METRIC, "");
    tn_body body = prop_at(0, 0, 0);
    body.gravity_scale = 0;
    body.spin = tn_vec(0, 0, TN_PI);
    tn_shape shape = tn_shape_box(1, 1, 1);
    shape.offset.position = tn_vec(2, 0, 0);
    const tn_id id = yard_add_shape(&in, body, shape);
    yard_run(&in, 1);
    assert_vec_near(yard_position(&in, id), tn_vec(4, 0, 0), 1e-3);
    yard_close(&in);
}

/* Tilts gravity instead of the floor, and returns the speed gained in a second. */
static float speed_down_slope(setting choice, form kind, float degrees, float friction, float *g)
{
    yard in = yard_with_floor(choice, "");
    const tn_sincos slope = tn_sin_cos(degrees);
    const tn_vec3 down = {slope.sin * 0.6f, slope.sin * 0.8f, -slope.cos};
    in.bodies->set_gravity(in.bodies, tn_scale(down, in.gravity * in.metre));
    tn_body body = prop_at(0, 0, 0.25f);
    body.friction = friction * friction / 0.8f;
    const tn_id id = yard_add(&in, body, kind, 0.5f);
    yard_run(&in, 1);
    const tn_vec3 velocity = yard_velocity(&in, id);
    assert_near(velocity.x * 0.8f - velocity.y * 0.6f, 0, 0.01);
    *g = in.gravity;
    yard_close(&in);
    return tn_length(velocity);
}

static void friction_holds_or_slows_on_a_slope(void **state)
{
    IN_EACH (choice) {
        float g = 0;
        const tn_sincos slope = tn_sin_cos(30);
        assert_below(speed_down_slope(choice, BOX, 30, 0.6f, &g), 0.001);
        const float sliding = speed_down_slope(choice, BOX, 30, 0.4f, &g);
        assert_near(sliding / g, slope.sin - 0.4f * slope.cos, 0.002);
        const float rolling = speed_down_slope(choice, SPHERE, 30, 0.6f, &g);
        assert_near(rolling / g, slope.sin * 5 / 7, 0.003);
    }
}

static void friction_stops_a_twist(void **state)
{
    IN_EACH (choice) {
        yard in = yard_with_floor(choice, "");
        tn_body body = prop_at(0, 0, 0.5f);
        body.spin = tn_vec(0, 0, 20);
        const tn_id box = yard_add(&in, body, BOX, 1);
        body.pose.position = tn_vec(5, 0, 0.1f);
        const tn_id ball = yard_add(&in, body, SPHERE, 0.2f);
        yard_run(&in, 0.25f);
        /* It stands on its corners, and its inertia is a sixth of its mass. */
        assert_near(yard_spin(&in, box).z, 20 - 0.25 * 0.8 * in.gravity * sqrt(0.5) * 6, 0.4);
        yard_run(&in, 4);
        assert_true(yard_asleep(&in, box) && yard_asleep(&in, ball));
        yard_close(&in);
    }
}

static float bounce_height(setting choice, form kind, float drop, float bounciness)
{
    yard in = yard_with_floor(choice, "");
    tn_body body = prop_at(0, 0, 0.25f + drop);
    body.bounciness = bounciness;
    const tn_id id = yard_add(&in, body, kind, 0.5f);
    yard_run(&in, sqrtf(2 * drop / in.gravity) + 2 * in.dt);
    float highest = 0;
    for (int tick = 0; tick < 60; tick++) {
        stage_run(&in.stage, 1);
        highest = tn_max(highest, yard_position(&in, id).z - 0.25f);
    }
    yard_run(&in, 8);
    assert_true(yard_asleep(&in, id));
    yard_close(&in);

    return highest;
}

static void a_bounce_reaches_the_square_of_the_bounciness_and_dies_away(void **state)
{
    IN_EACH (choice) {
        FOR_EACH_FORM (kind) {
            for (int i = 0; i < 5; i++) {
                const float drop = 2 + 0.03f * (float)i;
                assert_near(bounce_height(choice, kind, drop, 0.7f) / drop, 0.49, 0.02);
                assert_below(bounce_height(choice, kind, drop, 0), 0.005);
            }
        }
    }
}

static void a_collision_keeps_the_momentum(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < FORMS * FORMS; i++) {
        yard in = yard_open(METRIC, "");
        in.bodies->set_gravity(in.bodies, tn_vec(0, 0, 0));
        tn_body body = prop_at(-2, 0.2f, 0.1f);
        body.pose.rotation = random_rotation(&seed);
        body.velocity = tn_vec(8, 0, 0);
        body.mass = 3;
        body.bounciness = 0.5f;
        const tn_id thrown = yard_add(&in, body, i % FORMS, 1);
        body = prop_at(0, 0, 0);
        body.mass = 5;
        const tn_id struck = yard_add(&in, body, i / FORMS, 1);
        yard_run(&in, 1);
        assert_vec_near(
            tn_add_scaled(tn_scale(yard_velocity(&in, thrown), 3), yard_velocity(&in, struck), 5),
            tn_vec(24, 0, 0), 0.001);
        assert_between(yard_velocity(&in, struck).x, 0.5, 1.5 * 3);
        yard_close(&in);
    }
}

static void a_square_hit_stays_square(void **state)
{
    for (int i = 0; i < SETTINGS * 20; i++) {
        yard in = yard_open(i % SETTINGS, "");
        in.bodies->set_gravity(in.bodies, tn_vec(0, 0, 0));
        const float half = i % 2 ? 0.1f : 3;
        yard_block(&in, 0, tn_vec(0, -half, -half), tn_vec(1, half, half), TN_CONTENTS_SOLID);
        yard_build(&in);
        tn_body body = prop_at(-1 - 0.0013f * (float)i, 0, 0);
        body.velocity.x = 4;
        body.bounciness = 0.1f;
        body.friction = 0;
        const tn_id id = yard_add(&in, body, BOX, 1);
        yard_run(&in, 0.5f);
        assert_vec_near(yard_velocity(&in, id), tn_vec(-0.4f, 0, 0), 0.01);
        assert_below(tn_length(yard_spin(&in, id)), 0.01);
        yard_close(&in);
    }
}

static void equal_elastic_balls_trade_speeds(void **state)
{
    yard in = yard_open(IMPERIAL, "");
    tn_body body = prop_at(-2, 0, 0);
    body.bounciness = 1;
    body.velocity.x = 5;
    const tn_id thrown = yard_add(&in, body, SPHERE, 1);
    const tn_id struck = yard_add(&in, prop_at(0, 0, 0), SPHERE, 1);
    yard_run(&in, 0.5f);
    assert_near(yard_velocity(&in, thrown).x, 0, 0.01);
    assert_near(yard_velocity(&in, struck).x, 5, 0.01);
    yard_close(&in);
}

static void a_locked_body_stands_on_its_edge(void **state)
{
    yard in = yard_with_floor(METRIC, "");
    tn_body body = prop_at(0, 0, 2);
    body.flags = TN_BODY_LOCK_ROTATION;
    body.pose.rotation = tn_quat_about(tn_vec(0, 1, 0), 30);
    const tn_id id = yard_add(&in, body, BOX, 1);
    yard_run(&in, 2);
    assert_near(yard_position(&in, id).z, (sqrt(3) + 1) / 4, 0.001);
    assert_near(tn_body_read(in.bodies, id).pose.rotation.y, body.pose.rotation.y, 1e-6);
    yard_close(&in);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fall_follows_gravity_whatever_the_mass),
        cmocka_unit_test(damping_and_the_speed_limit_hold),
        cmocka_unit_test(a_torque_acts_through_the_whole_inertia_for_one_step),
        cmocka_unit_test(a_body_spins_about_its_centre_of_mass),
        cmocka_unit_test(friction_holds_or_slows_on_a_slope),
        cmocka_unit_test(friction_stops_a_twist),
        cmocka_unit_test(a_bounce_reaches_the_square_of_the_bounciness_and_dies_away),
        cmocka_unit_test(a_collision_keeps_the_momentum),
        cmocka_unit_test(a_square_hit_stays_square),
        cmocka_unit_test(equal_elastic_balls_trade_speeds),
        cmocka_unit_test(a_locked_body_stands_on_its_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
