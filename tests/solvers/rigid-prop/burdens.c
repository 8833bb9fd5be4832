/* Heavy things on light ones, and small things in heaps, at default settings. */
#include "rigs.h"

#define G 9.81

static stage open_floor(const char *text)
{
    return stage_open(IN_METRES "solver = rigid-prop\nworld = boxes\n"
                                "[block floor]\nmin = -99 -99 -1\nmax = 99 99 0\n%s",
                      60, text);
}

static float fastest_in(const stage *on)
{
    float fastest = 0;
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        fastest = tn_max(tn_length(tn_body_read(on->bodies, id).velocity), fastest);
    }
    return fastest;
}

static void a_stack_of_light_boxes_stops_a_safe_and_bears_it(void **state)
{
    for (int mass = 400; mass <= 40000; mass *= 10) {
        stage on = open_floor(text_of(
            "[body box]\nbox = 0.4 0.4 0.4\nmass = 1\ncount = 1 1 3\nposition = 0 0 0.2\n"
            "bounciness = 0\n"
            "[body safe]\nbox = 0.4 0.4 0.4\nmass = %d\nposition = 0 0 2.4\nbounciness = 0\n",
            mass));
        stage_run(&on, 27);
        for (int tick = 0; tick < 150; tick++) {
            stage_run(&on, 1);
            assert_near(stage_position(&on, "safe").z, 1.4, 0.02);
        }
        assert_true(fastest_in(&on) == 0);
        stage_close(&on);
    }
}

/* What is struck squarely, and with full bounce, leaves at twice the speed. */
static void a_boulder_does_not_fling_the_boxes_that_it_lands_on(void **state)
{
    for (int i = 0; i < 24; i++) {
        stage on = open_floor(text_of(
            "[body box]\nbox = 0.4 0.4 0.4\nmass = %d\ncount = 2 2 2\nspacing = 0.42 0.42 0.4\n"
            "position = -0.21 -0.21 0.2\n"
            "[body boulder]\nsphere = 0.7\ndensity = 2600\nposition = %g %g 4\n",
            1 << i / 8 * 2, 0.08 * (i % 8), 0.03 * (i % 8)));
        for (int tick = 0; tick < 120; tick++) {
            stage_run(&on, 1);
            assert_below(fastest_in(&on), 2 * sqrt(2 * G * 2.5));
        }
        stage_close(&on);
    }
}

static void a_crate_stays_put_on_pebbles(void **state)
{
    stage on = stage_open(
        "[scene]\ngravity = 0 0 -9.81\nsleep = off\n[modules]\nsolver = rigid-prop\nworld = boxes\n"
        "[block floor]\nmin = -9 -9 -1\nmax = 9 9 0\n"
        "[body pebble]\nbox = 0.03 0.03 0.03\ndensity = 2600\ncount = 2 2 2\nspacing = 0.8 0.8 "
        "0.03\n"
        "position = -0.4 -0.4 0.015\n"
        "[body crate]\nbox = 1 1 1\nmass = 700\nposition = 0.03 0.05 0.57\n");
    stage_run(&on, 120);
    const tn_vec3 settled = stage_position(&on, "crate");
    assert_near(settled.z, 0.56, 0.005);
    stage_run(&on, 480);
    assert_vec_near(stage_position(&on, "crate"), settled, 0.001f);
    stage_close(&on);
}

/* Nothing backs them, so they take only their own share of its momentum. */
static void free_boxes_hardly_slow_a_heavy_one(void **state)
{
    stage on = open_floor("[body sledge]\nbox = 1 1 1\nmass = 2000\nposition = 0 0 0.5\n"
                          "friction = 0\nbounciness = 0\nvelocity = 5 0 0\n"
                          "[body box]\nbox = 0.4 0.4 0.4\nmass = 1\nfriction = 0\nbounciness = 0\n"
                          "count = 5 1 1\nspacing = 0.5 0 0\nposition = 1 0 0.2\n");
    stage_run(&on, 60);
    assert_near(stage_read(&on, "sledge").velocity.x, 5 * 2000.0 / 2005, 0.01);
    stage_close(&on);
}

static void a_light_ski_keeps_up_with_its_load_on_a_slope(void **state)
{
    stage on =
        stage_open("[scene]\ngravity = 3 0 -9.81\n[modules]\nsolver = rigid-prop\nworld = boxes\n"
                   "[block floor]\nmin = -9 -9 -1\nmax = 9 9 0\n[simulation]\nrate = 60\n"
                   "[body ski]\nbox = 1 1 0.05\nmass = 1\nfriction = 0\nposition = 0 0 0.025\n"
                   "[body load]\nbox = 1 1 0.5\nmass = 500\nposition = 0 0 0.3\n");
    stage_run(&on, 60);
    assert_near(stage_position(&on, "load").x, 3.0 / 2, 0.03);
    assert_near(stage_position(&on, "ski").x, 3.0 / 2, 0.1);
    stage_close(&on);
}

static void a_pebble_that_is_thrown_under_a_boulder_does_not_shift_it(void **state)
{
    stage on = open_floor("[body boulder]\nsphere = 1\nmass = 5000\nposition = 0 0 1\n"
                          "[body pebble]\nsphere = 0.02\nmass = 0.1\nposition = -2 0 0.02\n"
                          "velocity = 20 0 0\n");
    for (int tick = 0; tick < 60; tick++) {
        stage_run(&on, 1);
        assert_below(tn_length(stage_read(&on, "boulder").velocity), 0.01);
    }
    stage_close(&on);
}

/* The torque acts against a disc's inertia about its rim, which is 1.5 m r^2. */
static void rolling_resistance_stops_a_coin_on_its_edge(void **state)
{
    stage on = open_floor("[body coin]\ncylinder = 0.012 0.002\nrotation = 90 0 0\n"
                          "position = 0 0 0.012\nvelocity = 1 0 0\nspin = 0 4775 0\n"
                          "rolling_resistance = 0.03\n");
    stage_run(&on, 400);
    const tn_vec3 end = stage_position(&on, "coin");
    assert_near(hypotf(end.x, end.y), 1.5 / (2 * 0.03 * G), 0.15);
    stage_close(&on);
}

static void a_column_of_marbles_keeps_its_height(void **state)
{
    stage on = open_floor("[body marble]\nsphere = 0.008\ncount = 1 1 12\nspacing = 0 0 0.03\n"
                          "position = 0 0 0.1\nbounciness = 0\nlock = x y\n");
    stage_run(&on, 120);
    assert_between(stage_position(&on, "marble.11").z, 0.9 * 11.5 * 0.016, 11.5 * 0.016 + 0.001);
    stage_close(&on);
}

/* Each lands on edges between faces that are nearly level with each other. */
static void rocks_of_many_faces_stop_rocking(void **state)
{
    for (int corners = 30; corners <= 200; corners += 170) {
        const char *model = source_path(text_of("config/bench/models/rock%d.obj", corners));
        const char *text = "";
        for (int i = 0; i < 12; i++) {
            text = text_of("%s[body r%d]\nhull = %s\nscale = 0.3\nposition = %d %d 1\n"
                           "rotation = %d %d 0\n",
                           text, i, model, i % 4 * 20, i / 4 * 20, 37 * i, 61 * i);
        }
        stage on = open_floor(text);
        stage_run(&on, 1800);
        assert_true(fastest_in(&on) == 0);
        stage_close(&on);
    }
}

/* Of eight capsules, and 10 cm across. Every other one is turned, and none hangs quite straight. */
static const char *ring(int number)
{
    const char *text = text_of("[body ring%d]\n%s\nposition = %g 0 %g\nrotation = 0 0 %d\n", number,
                               number == 0 ? "kind = fixed" : "mass = 1", 0.001 * (number % 3),
                               9 - 0.0744 * number, 90 * (number % 2));
    for (int i = 0; i < 8; i++) {
        const tn_sincos turn = tn_sin_cos(45.0f * (float)i);
        text = text_of("%s[shape wire%d_%d]\nbody = ring%d\ncapsule = 0.008 0.0543\n"
                       "position = %g 0 %g\nrotation = 0 %d 0\n",
                       text, number, i, number, 0.0462 * turn.cos, 0.0462 * turn.sin, -45 * i);
    }
    return text;
}

static void a_chain_of_rings_hangs_together(void **state)
{
    const char *rings = "";
    for (int i = 0; i < 20; i++) {
        rings = text_of("%s%s", rings, ring(i));
    }
    stage on = open_floor(rings);
    stage_run(&on, 600);
    assert_near(stage_position(&on, "ring19").z, 9 - 19 * 0.0764, 0.05);
    assert_below(fastest_in(&on), 0.05);
    stage_close(&on);
}

/* A rod of 0.8 m hangs by a square eye, 30 degrees to one side. Its period is about 1.5 s. */
static void what_hangs_by_an_eye_swings_and_gains_no_height(void **state)
{
    stage on =
        open_floor("[body peg]\nkind = fixed\nbox = 0.004 0.4 0.004\nposition = 0 0 2.998\n"
                   "[body rod]\nposition = 0 0 3\nrotation = 0 30 0\n"
                   "[shape top]\nbody = rod\nbox = 0.04 0.02 0.01\nposition = 0 0 0.006\n"
                   "[shape left]\nbody = rod\nbox = 0.01 0.02 0.05\nposition = -0.015 0 -0.02\n"
                   "[shape right]\nbody = rod\nbox = 0.01 0.02 0.05\nposition = 0.015 0 -0.02\n"
                   "[shape shaft]\nbody = rod\nbox = 0.02 0.02 0.76\nposition = 0 0 -0.42\n");
    float least = 1;
    for (int tick = 0; tick < 300; tick++) {
        stage_run(&on, 1);
        const float lean = tn_rotate(stage_read(&on, "rod").pose.rotation, tn_vec(0, 0, 1)).x;
        assert_below(fabsf(lean), 0.51);
        least = tn_min(lean, least);
    }
    assert_below(least, -0.4);
    stage_close(&on);
}

static void a_tile_lies_still_when_a_tonne_is_taken_off_it(void **state)
{
    stage on =
        open_floor("[body tile]\nbox = 0.1 0.1 0.02\nmass = 0.01\nposition = 0 0 0.01\n"
                   "[body safe]\nbox = 0.5 0.5 0.5\nmass = 1000\nposition = 0.02 0.01 0.27\n");
    stage_run(&on, 20);
    on.bodies->remove(on.bodies, stage_id(&on, "safe"));
    for (int tick = 0; tick < 5; tick++) {
        stage_run(&on, 1);
        assert_below(fastest_in(&on), 0.01);
    }
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_of_light_boxes_stops_a_safe_and_bears_it),
        cmocka_unit_test(a_boulder_does_not_fling_the_boxes_that_it_lands_on),
        cmocka_unit_test(a_tile_lies_still_when_a_tonne_is_taken_off_it),
        cmocka_unit_test(rocks_of_many_faces_stop_rocking),
        cmocka_unit_test(a_crate_stays_put_on_pebbles),
        cmocka_unit_test(free_boxes_hardly_slow_a_heavy_one),
        cmocka_unit_test(a_light_ski_keeps_up_with_its_load_on_a_slope),
        cmocka_unit_test(a_pebble_that_is_thrown_under_a_boulder_does_not_shift_it),
        cmocka_unit_test(rolling_resistance_stops_a_coin_on_its_edge),
        cmocka_unit_test(a_chain_of_rings_hangs_together),
        cmocka_unit_test(what_hangs_by_an_eye_swings_and_gains_no_height),
        cmocka_unit_test(a_column_of_marbles_keeps_its_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
