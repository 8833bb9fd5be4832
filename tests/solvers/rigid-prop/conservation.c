/* What a body keeps: its height over bounces, and its angular momentum. */
#include "kinds.h"

#define FLOOR "world = boxes\nsolver = rigid-prop\n[block floor]\nmin = -99 -99 -1\nmax = 99 99 0\n"
#define IN_SPACE                                                                                   \
    "[simulation]\nrate = %d\n[scene]\ngravity = 0 0 0\n[modules]\nsolver = rigid-prop\n"

static void an_elastic_ball_keeps_its_height_for_a_minute(void **state)
{
    for (int rate = 30; rate <= 120; rate *= 2) {
        for (int nth_drop = 0; nth_drop < 3; nth_drop++) {
            const float drop = 0.5f * powf(4, (float)nth_drop);
            stage on = stage_open(IN_METRES FLOOR
                                  "[body b]\nsphere = 0.25\nposition = 0 0 %g\nbounciness = 1\n",
                                  rate, 0.25f + drop);
            float last_peak = 0;
            for (int tick = 0; tick < 60 * rate; tick++) {
                stage_run(&on, 1);
                const float height = stage_position(&on, "b").z - 0.25f;
                assert_below(height, drop * 1.001);
                last_peak = tick > 56 * rate ? tn_max(height, last_peak) : 0;
            }
            assert_above(last_peak, 0.95 * drop);
            stage_close(&on);
        }
    }
}

static void a_slow_ball_bounces_where_nothing_pulls_it_back(void **state)
{
    for (int rate = 30; rate <= 120; rate *= 2) {
        for (int nth_speed = 0; nth_speed < 3; nth_speed++) {
            const float speed = 0.2f * powf(4, (float)nth_speed);
            stage on =
                stage_open(IN_SPACE "[body wall]\nkind = fixed\nposition = 0.7 0 0\n[body "
                                    "b]\nsphere = 0.0135\nvelocity = %g 0 0\nbounciness = 0.9\n",
                           rate, speed);
            stage_run(&on, 2 * rate);
            assert_near(stage_read(&on, "b").velocity.x / speed, -0.9, 0.005);
            stage_close(&on);
        }
    }
}

static void a_row_of_lively_balls_hands_a_hit_on(void **state)
{
    static const float gaps[] = {0, 0.001f, 0.005f, 0.021f};
    for (uint32_t nth_gap = 0; nth_gap < TN_COUNT(gaps); nth_gap++) {
        const float gap = gaps[nth_gap];
        stage on = stage_open(IN_SPACE "[body a]\nsphere = 0.03\nposition = -0.2 0 0\nvelocity = 2 "
                                       "0 0\nbounciness = 1\nfriction = 0\n"
                                       "[body b]\nsphere = 0.03\ncount = 4 1 1\nspacing = %g 0 "
                                       "0\nbounciness = 1\nfriction = 0\n",
                              60, 0.06f + gap);
        stage_run(&on, 30);
        assert_near(stage_read(&on, "a").velocity.x, 0, 0.01);
        assert_near(stage_read(&on, "b.2").velocity.x, 0, 0.01);
        assert_near(stage_read(&on, "b.3").velocity.x, 2, 0.01);
        stage_close(&on);
    }
}

static void a_pit_of_lively_balls_comes_to_rest(void **state)
{
    for (int layers = 3; layers <= 9; layers++) {
        stage on =
            stage_open(IN_METRES FLOOR "[body w]\nkind = fixed\nbox = 0.2 3 6\nposition = -0.9 0 "
                                       "3\ncount = 2 1 1\nspacing = 1.8 0 0\n"
                                       "[body v]\nkind = fixed\nbox = 3 0.2 6\nposition = 0 -0.9 "
                                       "3\ncount = 1 2 1\nspacing = 0 1.8 0\n"
                                       "[body b]\nsphere = 0.11\nposition = -0.6 -0.62 0.3\ncount "
                                       "= 5 5 %d\nspacing = 0.29 0.3 0.3\nbounciness = 0.8\n"
                                       "[body c]\nsphere = 0.15\nposition = -0.5 -0.53 3.2\ncount "
                                       "= 3 3 2\nspacing = 0.43 0.41 0.4\nbounciness = 0.8\n",
                       60, layers);
        stage_run(&on, 600);
        for (int i = 0; i < 25 * layers; i++) {
            assert_near(stage_read(&on, text_of("b.%d", i)).velocity.z, 0, 0.02);
        }
        stage_close(&on);
    }
}

static void a_marble_rolls_as_fast_as_its_slope_says(void **state)
{
    for (int rate = 30; rate <= 120; rate *= 2) {
        stage on =
            stage_open(IN_METRES FLOOR "[body b]\nsphere = 0.008\nposition = 0 0 0.008\n", rate);
        on.bodies->set_gravity(on.bodies, tn_vec(1.7f, 0, -9.66f));
        stage_run(&on, 4 * rate);
        assert_near(stage_read(&on, "b").velocity.x, 4 * 1.7 * 5 / 7, 0.02);
        stage_close(&on);
    }
}

static void a_square_hit_without_friction_starts_no_spin(void **state)
{
    for (int nth_speed = 0; nth_speed < 3; nth_speed++) {
        const float speed = 1.2f * powf(10, (float)nth_speed);
        stage on = stage_open(IN_SPACE "[body a]\nposition = 2 -2 0\nvelocity = %g %g "
                                       "0\nbounciness = 1\nfriction = 0\n[body b]\nfriction = 0\n",
                              60, -speed, 2 * speed);
        stage_run(&on, 5 + (int)(60 / speed));
        assert_vec_near(stage_read(&on, "b").velocity, tn_vec(-speed, 0, 0), 0.001 * speed);
        assert_below(tn_length(stage_read(&on, "a").spin), 0.01);
        assert_below(tn_length(stage_read(&on, "b").spin), 0.01);
        stage_close(&on);
    }
}

static void a_heavy_box_does_not_rebound_from_a_light_one(void **state)
{
    for (int rate = 30; rate <= 120; rate *= 2) {
        for (int mass = 10; mass <= 1000; mass *= 10) {
            stage on = stage_open(
                IN_METRES FLOOR
                "[body light]\nbox = 0.5 0.5 0.5\nposition = 0 0 0.25\nmass = 1\nbounciness = 0\n"
                "[body heavy]\nbox = 0.5 0.5 0.5\nposition = 0 0 1.75\nmass = %d\nbounciness = 0\n",
                rate, mass);
            for (int tick = 0; tick < 3 * rate; tick++) {
                stage_run(&on, 1);
                assert_true(tick < rate / 2 || stage_position(&on, "heavy").z < 0.77f);
            }
            assert_near(stage_position(&on, "heavy").z, 0.75, 0.02);
            stage_close(&on);
        }
    }
}

static tn_vec3 momentum_of(const yard *in, tn_id id)
{
    const tn_body body = tn_body_definition(in->bodies, id);
    const tn_vec3 w = tn_unrotate(body.pose.rotation, body.spin), d = body.inertia;
    return tn_rotate(body.pose.rotation, tn_vec(d.x * w.x, d.y * w.y, d.z * w.z));
}

/* About its middle axis, from which it must tumble away. */
static void a_free_body_keeps_its_angular_momentum(void **state)
{
    for (int nth_spin = 0; nth_spin < 4; nth_spin++) {
        const float spin = 2 * powf(3, (float)nth_spin);
        yard in = yard_open(METRIC, "");
        tn_body body = prop_at(0, 0, 0);
        body.gravity_scale = 0;
        body.spin = tn_vec(0.02f * spin, spin, 0.02f * spin);
        const tn_id id = yard_add_shape(&in, body, tn_shape_box(0.1f, 0.4f, 0.8f));
        const tn_vec3 first = momentum_of(&in, id);
        const double energy = energy_of(&in, id);
        float least = spin;
        for (int tick = 0; tick < 600; tick++) {
            stage_run(&in.stage, 1);
            assert_below(tn_length(tn_sub(momentum_of(&in, id), first)) / tn_length(first), 0.05);
            assert_below(energy_of(&in, id), energy * 1.001);
            least =
                tn_min(tn_unrotate(tn_body_read(in.bodies, id).pose.rotation, yard_spin(&in, id)).y,
                       least);
        }
        assert_below(least, -spin / 2);
        yard_close(&in);
    }
}

/* A cone on its tip precesses at m g l / (I w), with l = 3 h / 4 and I = 3 m r r / 10. */
static void a_fast_top_precesses(void **state)
{
    const float radius = 0.2f, height = 0.15f, spin = 60;
    tn_vec3 points[33] = {{0, 0, 0}};
    for (uint32_t i = 1; i < TN_COUNT(points); i++) {
        const tn_sincos turn = tn_sin_cos(11.25f * (float)i);
        points[i] = tn_vec(radius * turn.cos, radius * turn.sin, height);
    }
    const tn_convex cone = {.vertices = points, .vertex_count = TN_COUNT(points)};
    yard in = yard_with_floor(METRIC, "");
    tn_body body = prop_at(0, 0, 0);
    body.pose.rotation = tn_quat_about(tn_vec(1, 0, 0), 8);
    body.spin = tn_rotate(body.pose.rotation, tn_vec(0, 0, spin));
    const tn_id id = yard_add_shape(&in, body, tn_shape_convex(&cone));
    tn_vec3 before = body.spin;
    float swept = 0;
    for (int tick = 0; tick < 300; tick++) {
        stage_run(&in.stage, 1);
        const tn_vec3 axis = tn_rotate(tn_body_read(in.bodies, id).pose.rotation, tn_vec(0, 0, 1));
        swept += atan2f(tn_cross(before, axis).z, before.x * axis.x + before.y * axis.y);
        before = axis;
        assert_below(tilt_of(&in, id), 15);
    }
    assert_near(swept / 5 / (in.gravity * 0.75 * height / (0.3 * radius * radius * spin)), 1, 0.15);
    yard_close(&in);
}

static void a_near_miss_has_no_effect(void **state)
{
    for (int nth_clear = 0; nth_clear < 4; nth_clear++) {
        const float clear = 0.0005f * powf(3, (float)nth_clear);
        for (int nth_speed = 0; nth_speed < 7; nth_speed++) {
            const float speed = 0.3f * powf(3, (float)nth_speed);
            const char *shapes[] = {"sphere = 0.0135", "box = 0.027 0.027 0.027",
                                    "cylinder = 0.0135 0.05", "capsule = 0.0135 0.05"};
            for (uint32_t i = 0; i < TN_COUNT(shapes); i++) {
                stage on = stage_open(IN_SPACE
                                      "[body post]\nkind = fixed\nbox = 0.1 0.1 0.1\nposition = %g "
                                      "0 0\n[body b]\n%s\nposition = 0 0 0.2\nvelocity = 0 0 %g\n",
                                      60, 0.0635f + clear, shapes[i], -speed);
                stage_run(&on, 90);
                assert_vec_near(stage_read(&on, "b").velocity, tn_vec(0, 0, -speed), 1e-4 * speed);
                assert_int_equal(stage_count(&on, TN_EVENT_COLLISION_STARTED), 0);
                stage_close(&on);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_elastic_ball_keeps_its_height_for_a_minute),
        cmocka_unit_test(a_slow_ball_bounces_where_nothing_pulls_it_back),
        cmocka_unit_test(a_row_of_lively_balls_hands_a_hit_on),
        cmocka_unit_test(a_pit_of_lively_balls_comes_to_rest),
        cmocka_unit_test(a_marble_rolls_as_fast_as_its_slope_says),
        cmocka_unit_test(a_square_hit_without_friction_starts_no_spin),
        cmocka_unit_test(a_heavy_box_does_not_rebound_from_a_light_one),
        cmocka_unit_test(a_free_body_keeps_its_angular_momentum),
        cmocka_unit_test(a_fast_top_precesses),
        cmocka_unit_test(a_near_miss_has_no_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
