/* Forces by the frame, kicks and explosions. */
#include "support/stage.h"

#define SPACE                                                                                      \
    "[modules]\nworld = boxes\nmover = source\nsolver = %s\n[block far]\nmin = 90 90 90\nmax = "   \
    "91 91 91\n"
#define PI ((float)TN_PI)

static void a_force_each_frame_acts_the_same_at_any_frame_rate(void **state)
{
    const int rates[] = {10, 30, 60, 75, 144, 1000};
    for (uint32_t i = 0; i < 2 * TN_COUNT(rates); i++) {
        stage on = stage_open(SPACE "[body boat]\nmass = 1\n", i % 2 ? "rigid-prop" : "body-world");
        const int rate = rates[i / 2];
        for (int frame = 0; frame < rate; frame++) {
            tn_body_push(on.bodies, stage_id(&on, "boat"), tn_vec(20, 0, 0));
            assert_ok(tn_sim_advance(on.sim->sim, 1.0 / rate, NULL, &error));
            assert_near(stage_read(&on, "boat").velocity.x,
                        20.0 * (double)tn_sim_ticks(on.sim->sim) / 60, 1e-3);
        }
        assert_int_equal(tn_sim_ticks(on.sim->sim), 60);
        stage_close(&on);
    }
}

static void a_force_that_has_yet_to_act_is_saved(void **state)
{
    stage on = stage_open(SPACE "[body boat]\nmass = 1\n", "rigid-prop");
    tn_body_push(on.bodies, stage_id(&on, "boat"), tn_vec(60, 0, 0));
    assert_ok(tn_sim_advance(on.sim->sim, 1.5 / 60, NULL, &error));
    const saved half = sim_save(on.sim, TN_STATE_SNAPSHOT);
    stage_run(&on, 9);
    sim_restore(on.sim, half);
    stage_run(&on, 9);
    assert_near(stage_read(&on, "boat").velocity.x, 1.5, 1e-5);
    saved_free(half);
    stage_close(&on);
}

static void a_small_upward_kick_lifts_a_standing_actor(void **state)
{
    const char *const movers[] = {"source", "kinematic", "parkour"};
    for (uint32_t i = 0; i < TN_COUNT(movers); i++) {
        stage on = stage_open(IN_METRES "world = boxes\nmover = %s\n[block floor]\nmin = -9 -9 "
                                        "-1\nmax = 9 9 0\n[actor player]\n",
                              240, movers[i]);
        stage_run(&on, 60);
        tn_body_kick(on.bodies, stage_id(&on, "player"), tn_vec(0, 0, 1));
        stage_run(&on, 8);
        assert_between(stage_position(&on, "player").z, 0.015, 0.035);
        stage_close(&on);
    }
}

static tn_object blown(const char *text, float radius)
{
    stage on = stage_open(SPACE "%s", "rigid-prop", text);
    on.bodies->explode(on.bodies, tn_vec(0, 0, 0), radius, 1000);
    const tn_object it = stage_read(&on, "it");
    stage_close(&on);
    return it;
}

static void a_blast_goes_by_exposed_area_and_distance(void **state)
{
    const struct {
        const char *text;
        float area, distance;
    } cases[] = {
        {"box = 1 2 1", 2, 19.5f},
        {"box = 0.02 0.02 0.02", 0.0004f, 20},
        {"box = 0.02 2 1\nrotation = 0 0 60", 1.017f, 20},
        {"sphere = 0.5", PI / 4, 19.67f},
        {"cylinder = 0.5 1", 1, 19.6f},
        {"capsule = 0.25 1", 0.5f + PI / 16, 19.8f},
        {"box = 1 1 1\n[shape behind]\nbody = it\nposition = 2 0 0\nbox = 1 1 1", 1, 19.5f}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const char *text = text_of("[body it]\nposition = 20 0 0\nmass = 10\n%s\n", cases[i].text);
        const float speed = 100 * cases[i].area * (1 - cases[i].distance / 50);
        assert_vec_near(blown(text, 50).velocity, tn_vec(speed, 0, 0), 0.03 * speed);
        assert_vec_near(blown(text, 19).velocity, tn_vec(0, 0, 0), 0);
    }
    const float area = 32 * 72 * 0.0254f * 0.0254f;
    assert_near(blown("[actor it]\nposition = 20.4 0 -0.9\n", 50).velocity.x /
                    (1000 * area * 0.6f / 80),
                1, 0.03);
}

static void a_wall_stops_a_blast_and_half_a_wall_spins_what_it_half_hides(void **state)
{
    const char *crate = "[body it]\nposition = 20 0 0\nmass = 10\n";
    const float open = blown(crate, 50).velocity.x;
    assert_near(
        blown(text_of("%s[block wall]\nmin = 9 -5 -5\nmax = 9.01 5 5\n", crate), 50).velocity.x, 0,
        0);
    assert_near(
        blown(text_of("%s[body door]\nkind = fixed\nposition = 9 0 0\n", crate), 50).velocity.x, 0,
        0);
    const tn_object half =
        blown(text_of("%s[block wall]\nmin = 9 0 -5\nmax = 9.1 5 5\n", crate), 50);
    assert_near(half.velocity.x / open, 0.5, 0.015);
    /* Half the impulse, a quarter of a metre off centre, over m / 6. */
    assert_near(half.spin.z / open, 0.5 * 0.25 * 6, 0.05);
}

static void a_blast_on_the_floor_throws_what_lies_on_it(void **state)
{
    stage on = stage_open(IN_METRES "world = boxes\nmover = source\nsolver = rigid-prop\n[block "
                                    "floor]\nmin = -9 -9 -1\nmax = 9 9 0\n"
                                    "[actor player]\n[body it]\nposition = 2 0 0.5\nmass = 50\n",
                          60);
    stage_run(&on, 90);
    on.bodies->explode(on.bodies, tn_vec(0, 0, 0), 5, 1000);
    stage_run(&on, 2);
    assert_above(stage_read(&on, "it").velocity.x, 8);
    assert_above(stage_read(&on, "player").velocity.z, 1);
    stage_close(&on);
}

static void a_blast_just_inside_a_wall_is_felt_on_that_side_alone(void **state)
{
    const char *crate = "[body it]\nposition = 20 0 0\nmass = 10\n";
    const char *const walls[] = {"[block wall]\nmin = -1 -5 -5\nmax = 0.02 5 5\n",
                                 "[body wall]\nkind = fixed\nposition = -0.48 0 0\n",
                                 "[block wall]\nmin = -0.02 -5 -5\nmax = 1 5 5\n",
                                 "[block wall]\nmin = -1 -5 -5\nmax = 0.2 5 5\n"};
    const float open = blown(crate, 50).velocity.x;
    for (uint32_t i = 0; i < TN_COUNT(walls); i++) {
        assert_near(blown(text_of("%s%s", crate, walls[i]), 50).velocity.x / open, i < 2, 0.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_force_each_frame_acts_the_same_at_any_frame_rate),
        cmocka_unit_test(a_force_that_has_yet_to_act_is_saved),
        cmocka_unit_test(a_small_upward_kick_lifts_a_standing_actor),
        cmocka_unit_test(a_blast_goes_by_exposed_area_and_distance),
        cmocka_unit_test(a_wall_stops_a_blast_and_half_a_wall_spins_what_it_half_hides),
        cmocka_unit_test(a_blast_on_the_floor_throws_what_lies_on_it),
        cmocka_unit_test(a_blast_just_inside_a_wall_is_felt_on_that_side_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
