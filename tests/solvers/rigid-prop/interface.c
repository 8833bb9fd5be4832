/* The solver without a scene: its reports, and actors. */
#include <tenon/solver.h>

#include "support/sim.h"

#define CRATE ((tn_id)1 << 32 | 2)
#define ACTOR ((tn_id)1 << 32 | 3)
#define OTHER ((tn_id)1 << 32 | 4)

typedef struct bench {
    test_sim *sim;
    const tn_solver *solver;
    tn_step_report report;
    tn_motion crate; /* as last reported */
    int touching, began, turned, ended;
} bench;

/* A floor in two halves that meet at x = 0, and a thin wall at x = 5. */
static bench open_bench(void)
{
    bench on = {.sim = sim_open_bare("[modules]\nworld = boxes\nsolver = rigid-prop\n"
                                     "[block a]\nmin = -20 -9 -1\nmax = 0 9 0\n"
                                     "[block b]\nmin = 0 -9 -1\nmax = 20 9 0\n"
                                     "[block wall]\nmin = 5 -9 0\nmax = 5.02 9 3\n")};
    on.solver = sim_table(on.sim, TN_SOLVER);
    assert_ok(on.solver->add_world(on.solver, sim_table(on.sim, TN_WORLD), &error));
    return on;
}

static tn_body body_of(const tn_shape *shape, uint32_t kind, tn_vec3 position)
{
    tn_body body = tn_body_default();
    body.kind = kind;
    body.shapes = shape;
    body.shape_count = 1;
    body.pose.position = position;
    body.mass = 200;
    body.centre = tn_vec(0, 0, 0);
    body.inertia = tn_vec(20, 20, 20);
    body.friction = body.bounciness = 0;
    return body;
}

static void add(bench *on, tn_id id, tn_shape shape, tn_vec3 position, float speed)
{
    tn_body body = body_of(&shape, id == ACTOR ? TN_BODY_ACTOR : TN_BODY_DYNAMIC, position);
    body.velocity.x = speed;
    assert_ok(on->solver->add(on->solver, id, &body, &error));
}

static void step(bench *on, int count)
{
    const tn_step_request request = {.size = sizeof request,
                                     .dt = 1.0f / 60,
                                     .gravity = {0, 0, -10},
                                     .world_friction = 0.8f,
                                     .sleep = 1};
    for (int i = 0; i < count; i++) {
        assert_ok(on->solver->step(on->solver, &request, &on->report, &error));
        for (uint32_t j = 0; j < on->report.motion_count; j++) {
            on->crate = on->report.motions[j].id == CRATE ? on->report.motions[j] : on->crate;
        }
        for (uint32_t j = 0; j < on->report.touch_count; j++) {
            const uint32_t change = on->report.touches[j].change;
            on->began += change == TN_TOUCH_BEGAN;
            on->turned += change == TN_TOUCH_TURNED;
            on->ended += change == TN_TOUCH_ENDED;
        }
        on->touching = on->began - on->ended;
    }
}

static void a_landing_is_reported_once_with_its_speed_and_sleep_ends_nothing(void **state)
{
    bench on = open_bench();
    add(&on, CRATE, tn_shape_box(1, 1, 1), tn_vec(-2, 1, 2.3f), 0);
    for (int tick = 0; tick < 60 && !on.began; tick++) {
        step(&on, 1);
    }
    assert_int_equal(on.began, 1);
    const tn_touch touch = on.report.touches[0];
    assert_true(touch.a == CRATE && touch.b == TN_ID_WORLD);
    assert_vec_near(touch.normal, tn_vec(0, 0, 1), 1e-6);
    assert_vec_near(touch.point, tn_vec(-2, 1, 0), 0.01);
    assert_near(touch.speed, sqrt(2 * 10 * 1.8), 0.06);
    step(&on, 120);
    assert_true(on.crate.asleep);
    assert_int_equal(on.report.motion_count, 0);
    assert_int_equal(on.began + on.turned + on.ended, 1);

    on.solver->place(on.solver, CRATE, tn_pose_at(tn_vec(-2, 1, 9)));
    step(&on, 1);
    assert_true(on.ended == 1 && on.report.touches[0].part == touch.part);
    sim_close(on.sim);
}

static void one_touch_lasts_over_a_seam(void **state)
{
    for (int i = 0; i < 40; i++) {
        bench on = open_bench();
        add(&on, CRATE, i % 2 ? tn_shape_sphere(0.1f) : tn_shape_box(0.2f, 0.2f, 0.2f),
            tn_vec(-1, 0, 0.1f), 1.5f + 0.07f * (float)i);
        for (int tick = 0; tick < 60; tick++) {
            step(&on, 1);
            assert_int_equal(on.touching, 1);
        }
        assert_true(on.began == 1 && on.ended == 0 && on.turned == 0);
        sim_close(on.sim);
    }
}

static void a_touch_turns_as_a_ball_slips_off_another(void **state)
{
    bench on = open_bench();
    const tn_shape ball = tn_shape_sphere(1);
    const tn_body fixed = body_of(&ball, TN_BODY_FIXED, tn_vec(-9, 0, 5));
    assert_ok(on.solver->add(on.solver, OTHER, &fixed, &error));
    add(&on, CRATE, ball, tn_vec(-9, 0, 7), 0.5f);
    for (int tick = 0; tick < 200 && !on.ended; tick++) {
        step(&on, 1);
    }
    /* It leaves at about 47 degrees, and the touch lingers a little longer. */
    assert_int_equal(on.began, 1);
    assert_between(on.turned, 4, 5);
    sim_close(on.sim);
}

static void removing_reports_nothing_and_redefining_carries_touches_on(void **state)
{
    bench on = open_bench();
    add(&on, CRATE, tn_shape_box(1, 1, 1), tn_vec(-2, 0, 0.5f), 0);
    add(&on, OTHER, tn_shape_box(1, 1, 1), tn_vec(-2, 0, 1.5f), 0);
    step(&on, 60);
    const tn_shape ball = tn_shape_sphere(0.5f);
    tn_body body = body_of(&ball, TN_BODY_DYNAMIC, tn_vec(-2, 0, 0.5f));
    assert_ok(on.solver->redefine(on.solver, CRATE, &body, &error));
    step(&on, 1);
    on.solver->remove(on.solver, OTHER);
    step(&on, 1);
    assert_true(on.began == 2 && on.ended == 0);
    body.kind = TN_BODY_FIXED;
    assert_ok(on.solver->redefine(on.solver, CRATE, &body, &error));
    step(&on, 1);
    assert_true(on.ended == 1 && on.report.motion_count == 0);
    sim_close(on.sim);
}

static void place_actor(bench *on, float x, float y)
{
    on->solver->place(on->solver, ACTOR, tn_pose_at(tn_vec(x, y, 0.9f)));
}

static void a_heavy_crate_stops_at_a_walking_actor(void **state)
{
    for (int i = 0; i < 20; i++) {
        bench on = open_bench();
        float x = 2;
        add(&on, ACTOR, tn_shape_box(0.8f, 0.8f, 1.8f), tn_vec(x, 0, 0.9f), 0);
        add(&on, CRATE, tn_shape_box(1, 1, 1), tn_vec(-2 - 0.007f * (float)i, 0, 0.5f), 4);
        for (int tick = 0; tick < 90; tick++) {
            step(&on, 1);
            assert_below(on.crate.pose.position.x + 0.9f - x, 0.01);
            /* A mover stops short of a prop. */
            x = tn_max(x - 0.05f, tn_min(x, on.crate.pose.position.x + 0.901f));
            place_actor(&on, x, 0.001f * (float)tick);
        }
        assert_near(on.crate.velocity.x, 0, 0.05);
        sim_close(on.sim);
    }
}

static void an_actor_that_passes_wakes_nothing_but_one_that_was_leant_on_does(void **state)
{
    bench on = open_bench();
    add(&on, ACTOR, tn_shape_box(0.8f, 0.8f, 1.8f), tn_vec(-2.901f, -3, 0.9f), 0);
    add(&on, CRATE, tn_shape_box(1, 1, 1), tn_vec(-2, 0, 0.5f), 0);
    step(&on, 60);
    for (int tick = 0; tick < 60; tick++) {
        place_actor(&on, -2.901f, 0.1f * (float)tick - 3);
        step(&on, 1);
        assert_int_equal(on.report.motion_count, 0);
    }
    on.solver->place(on.solver, CRATE, tn_pose_at(tn_vec(-2.9f, 2.9f, 2.3f)));
    step(&on, 60);
    assert_true(on.crate.asleep);
    place_actor(&on, -9, 0);
    step(&on, 1);
    assert_false(on.crate.asleep);
    sim_close(on.sim);
}

static void an_actor_neither_throws_a_prop_nor_presses_it_into_a_wall(void **state)
{
    bench on = open_bench();
    add(&on, ACTOR, tn_shape_box(0.8f, 0.8f, 1.8f), tn_vec(3, 0, 0.9f), 0);
    add(&on, CRATE, tn_shape_box(0.6f, 0.6f, 0.6f), tn_vec(4.5f, 0, 0.3f), 0);
    for (int tick = 0; tick < 240; tick++) {
        place_actor(&on, tn_min(3 + 0.1f * (float)tick, 4.2f), 0);
        step(&on, 1);
        assert_below(on.crate.pose.position.x + 0.3f, 5.02);
        assert_below(tn_length(on.crate.velocity), 0.1);
    }
    assert_above(on.crate.pose.position.x + 0.3f, 4.99);
    sim_close(on.sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_landing_is_reported_once_with_its_speed_and_sleep_ends_nothing),
        cmocka_unit_test(one_touch_lasts_over_a_seam),
        cmocka_unit_test(a_touch_turns_as_a_ball_slips_off_another),
        cmocka_unit_test(removing_reports_nothing_and_redefining_carries_touches_on),
        cmocka_unit_test(a_heavy_crate_stops_at_a_walking_actor),
        cmocka_unit_test(an_actor_that_passes_wakes_nothing_but_one_that_was_leant_on_does),
        cmocka_unit_test(an_actor_neither_throws_a_prop_nor_presses_it_into_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
