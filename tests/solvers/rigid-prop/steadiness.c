/* The scenes of config/bench under load. The limits are 2 mm for each layer of a stack, and
 * the 4 mm that the manual allows a single contact. */
#include "rigs.h"

static stage run_scene(const char *name, const char *first, const char *second)
{
    stage on = stage_around(
        sim_open_file(source_path(text_of("config/bench/%s.ini", name)), first, second, NULL));
    stage_run(&on, (int)tn_sim_planned_ticks(on.sim->sim));
    return on;
}

static tn_vec3 final_position(stage on, const char *body)
{
    const tn_vec3 position = stage_position(&on, body);
    stage_close(&on);
    return position;
}

static void the_pyramid_stands(void **state)
{
    const tn_vec3 top = final_position(run_scene("pyramid", NULL, NULL), "cube.1274");
    assert_below(hypotf(top.x, top.y), 0.031);
    assert_between(49.5f - top.z, 0, 0.002 * 50);
}

static void a_column_of_fifty_stands_for_thirty_seconds(void **state)
{
    assert_between(49.5f - final_position(run_scene("column", NULL, NULL), "cube.49").z, 0,
                   0.002 * 50);
}

static float sink_under(int ratio)
{
    const char *density = text_of("body load.density=%d", 1000 * ratio);
    return 1.5f - final_position(run_scene("weight", density, NULL), "load").z;
}

static void a_cube_bears_a_thousand_times_its_mass(void **state)
{
    assert_between(sink_under(100), 0, 0.004);
    assert_between(sink_under(1000), 0, 0.004);
}

static void more_substeps_make_a_stack_stiffer(void **state)
{
    const tn_vec3 top =
        final_position(run_scene("pyramid", "rigid-prop.substeps=6", NULL), "cube.1274");
    assert_between(49.5f - top.z, 0, 0.002 * 50 * (4 * 4) / (6 * 6));
}

/* In metres: about twice the figures of the joints' page. */
static void joints_keep_their_gaps(void **state)
{
    static const struct {
        const char *scene;
        double mean, worst;
    } limits[] = {{"tank", 1e-3, 0.02},
                  {"buggies", 1.5e-5, 1e-3},
                  {"ropes", 5e-4, 0.035},
                  {"net", 1.5e-4, 5e-3}};
    for (size_t i = 0; i < TN_COUNT(limits); i++) {
        stage on = stage_around(
            sim_open_file(source_path(text_of("config/bench/%s.ini", limits[i].scene)), NULL));
        const joint_gaps gaps = gaps_over_run(&on);
        assert_below(gaps.sum / gaps.count, limits[i].mean);
        assert_below(gaps.most, limits[i].worst);
        stage_close(&on);
    }
}

/* The hills are nowhere lower than -0.5, and the pit's walls are 15 out. */
static void no_body_leaves_the_mixed_pile(void **state)
{
    stage on = stage_around(sim_open_file(source_path("config/bench/mixed.ini"), NULL));
    sim_tick(on.sim, 500);
    uint32_t count = 0;
    for (tn_id id = TN_ID_NONE; (id = on.bodies->next(on.bodies, id)); count++) {
        const tn_vec3 at = tn_body_position(on.bodies, id);
        assert_true(at.z > -0.5f && fabsf(at.x) < 15 && fabsf(at.y) < 15);
    }
    assert_int_equal(count, 4096);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pyramid_stands),
        cmocka_unit_test(a_column_of_fifty_stands_for_thirty_seconds),
        cmocka_unit_test(a_cube_bears_a_thousand_times_its_mass),
        cmocka_unit_test(more_substeps_make_a_stack_stiffer),
        cmocka_unit_test(joints_keep_their_gaps),
        cmocka_unit_test(no_body_leaves_the_mixed_pile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
