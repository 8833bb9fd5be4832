/* Source's func_physbox, and the phys_ constraints that hold such bodies. */
#include "maps.h"

/* A cube of 16 in weighs 134.2 kg at Source's default density. Its middle is at 100 0 500. */
#define CUBE_KILOGRAMS (2000 * 16 * 16 * 16 * 0.0254 * 0.0254 * 0.0254)

static const char *cube(const char *keys)
{
    return block("func_physbox", text_of("targetname=cube;%s", keys), 92, -8, 492, 108, 8, 508);
}

static stage hang(const char *class_name, const char *keys)
{
    return play(
        "source",
        level_with(
            point(class_name,
                  text_of("targetname=tie;attach1=cube;spawnflags=1;origin=0 0 500;%s", keys)),
            cube(""), gate(), NULL),
        "");
}

static void a_physbox_weighs_by_its_volume_and_falls_when_it_may(void **state)
{
    stage on = play("source", level_with(cube("massScale=0.5;spawnflags=32768"), NULL), "");
    stage_run(&on, RATE);
    assert_near(stage_position(&on, "cube").z, 500, 0);
    send(&on, "cube", "EnableMotion");
    stage_run(&on, 4 * RATE);
    assert_near(stage_position(&on, "cube").z, 8, 0.25);
    assert_near(tn_body_definition(on.bodies, stage_id(&on, "cube")).mass, CUBE_KILOGRAMS / 2,
                0.01);
    stage_close(&on);
}

static void a_light_physbox_floats_at_its_draught(void **state)
{
    const char *pool =
        made_of("*water 0 0 0 1 1", block("func_group", "", -999, -999, 0, 999, 999, 480));
    const char *raft =
        block("func_physbox", "targetname=raft;massScale=0.25", -40, -40, 480, 40, 40, 496);
    stage on =
        stage_open(IN_INCHES "world = brush\nsolver = rigid-prop\nsystems = entities, buoyancy\n"
                             "[brush]\nfile = %s\n[entities]\ngame = source\n",
                   RATE, level_with(pool, raft, NULL));
    stage_run(&on, 10 * RATE);
    assert_near(stage_position(&on, "raft").z, 480, 0.25);
    stage_close(&on);
}

static void hinges_sockets_and_ropes_keep_a_swinging_body_at_its_distance(void **state)
{
    static const char *const ties[][2] = {
        {"phys_hinge", "hingeaxis=0 50 500"},
        {"phys_ballsocket", "a=b"},
        {"phys_ragdollconstraint", "ymin=-180;ymax=180"},
        {"phys_lengthconstraint", "attachpoint=100 0 500;attach1=;attach2=cube"}};
    for (uint32_t i = 0; i < TN_COUNT(ties); i++) {
        stage on = hang(ties[i][0], ties[i][1]);
        float lowest = 500;
        for (int tick = 0; tick < RATE; tick++) {
            stage_run(&on, 1);
            const tn_vec3 at = stage_position(&on, "cube");
            assert_near(tn_length(tn_sub(at, tn_vec(0, 0, 500))), 100, 0.5);
            lowest = tn_min(lowest, at.z);
        }
        assert_near(lowest, 400, 1);
        stage_close(&on);
    }
}

static void a_slide_ends_where_its_axis_does(void **state)
{
    stage on = hang("phys_slideconstraint", "origin=100 0 500;slideaxis=200 0 400;spawnflags=3");
    stage_run(&on, 2 * RATE);
    assert_vec_near(stage_position(&on, "cube"), tn_vec(200, 0, 400), 0.5);
    stage_close(&on);
}

static void a_spring_stretches_by_the_weight_over_its_constant(void **state)
{
    stage on =
        hang("phys_spring", "origin=100 0 500;springaxis=100 0 600;constant=4000;damping=1000");
    stage_run(&on, 4 * RATE);
    assert_near(stage_position(&on, "cube").z, 500 - CUBE_KILOGRAMS * 800 / 4000, 0.5);
    stage_close(&on);
}

/* The cube weighs 295 lb. */
static void a_weld_breaks_under_more_pounds_than_its_limit_or_when_told(void **state)
{
    for (int limit = 250; limit <= 350; limit += 100) {
        stage on = hang("phys_constraint",
                        text_of("origin=100 0 500;forcelimit=%d;OnBreak=gate,Open,,0,-1", limit));
        stage_run(&on, RATE);
        assert_int_equal(stage_count(&on, TN_EVENT_OPENING), limit < 295);
        assert_int_equal(stage_position(&on, "cube").z < 499, limit < 295);
        send(&on, "tie", "Break");
        stage_run(&on, RATE);
        assert_int_equal(stage_count(&on, TN_EVENT_OPENING), 1);
        assert_below(stage_position(&on, "cube").z, 200);
        stage_close(&on);
    }
}

static void a_joint_that_is_switched_off_comes_back_with_a_snapshot(void **state)
{
    stage on = hang("phys_constraint", "a=b");
    const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
    for (int round = 0; round < 2; round++) {
        stage_run(&on, RATE / 2);
        assert_near(stage_position(&on, "cube").z, 500, 0.5);
        send(&on, "tie", "TurnOff");
        stage_run(&on, RATE / 2);
        assert_below(stage_position(&on, "cube").z, 420);
        sim_restore(on.sim, snapshot);
    }
    saved_free(snapshot);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_physbox_weighs_by_its_volume_and_falls_when_it_may),
        cmocka_unit_test(a_light_physbox_floats_at_its_draught),
        cmocka_unit_test(hinges_sockets_and_ropes_keep_a_swinging_body_at_its_distance),
        cmocka_unit_test(a_slide_ends_where_its_axis_does),
        cmocka_unit_test(a_spring_stretches_by_the_weight_over_its_constant),
        cmocka_unit_test(a_weld_breaks_under_more_pounds_than_its_limit_or_when_told),
        cmocka_unit_test(a_joint_that_is_switched_off_comes_back_with_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
