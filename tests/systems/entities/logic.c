/* Source's logic: values, templates, instances and AddOutput. Expected results are those of the
 * published source. */
#include "maps.h"

typedef struct exchange {
    const char *input;
    float gain; /* of the tally */
} exchange;

static void converse(stage *on, const char *name, const exchange *steps)
{
    stage_run(on, 1);
    for (; steps->input; steps++) {
        const float before = tally_of(on);
        assert_int_equal(send(on, name, steps->input), 1);
        stage_run(on, 1);
        if (fabsf(tally_of(on) - before - steps->gain) > 1e-3f) {
            fail_msg("%s gave %g, not %g", steps->input, (double)(tally_of(on) - before),
                     (double)steps->gain);
        }
    }
}

static void expect_of(const char *class_name, const char *keys, const exchange *steps)
{
    stage on = play(
        "source",
        level_with(point(class_name, text_of("targetname=it;%s", keys)), tally_board(), NULL), "");
    converse(&on, "it", steps);
    stage_close(&on);
}

static void a_counter_tells_of_each_end_once_and_stays_within_them(void **state)
{
    expect_of(
        "math_counter",
        "min=6;max=2;startvalue=3;OutValue=" TALLY() ";OnGetValue=" TALLY() ";OnHitMax=" TALLY(
            100) ";OnHitMin=" TALLY(200) ";OnChangedFromMax=" TALLY(1000),
        (const exchange[]){{"Add 1", 4},
                           {"Multiply 2", 106},
                           {"Add 1", 6},
                           {"Divide 2", 1003},
                           {"Divide 0", 3},
                           {"Subtract 9", 202},
                           {"SetValueNoFire 5", 0},
                           {"Disable", 0},
                           {"Add 1", 0},
                           {"GetValue", 5},
                           {"Enable", 0},
                           {"SetHitMax 4", 104},
                           {NULL, 0}});
}

static void a_remap_scales_clamps_or_ignores(void **state)
{
    static const float beyond[] = {-50, 0, 50}, before[] = {110, 0, 100};
    for (int flags = 0; flags < 3; flags++) {
        expect_of("math_remap",
                  text_of("in1=0;in2=10;out1=100;out2=50;spawnflags=%d;OutValue=" TALLY(), flags),
                  (const exchange[]){{"InValue 2", 90},
                                     {"InValue 30", beyond[flags]},
                                     {"InValue -2", before[flags]},
                                     {NULL, 0}});
    }
}

static void a_comparison_and_a_branch_fire_only_when_tested(void **state)
{
    expect_of("logic_compare",
              "CompareValue=3;OnLessThan=" TALLY(1) ";OnEqualTo=" TALLY() ";OnGreaterThan=" TALLY(
                  10) ";OnNotEqualTo=" TALLY(100),
              (const exchange[]){{"Compare", 101},
                                 {"SetValue 3", 0},
                                 {"Compare", 3},
                                 {"SetValueCompare 4", 110},
                                 {"SetCompareValue 4", 0},
                                 {"Compare", 4},
                                 {NULL, 0}});
    expect_of("logic_branch", "InitialValue=1;OnTrue=" TALLY(1) ";OnFalse=" TALLY(10),
              (const exchange[]){{"Test", 1},
                                 {"Toggle", 0},
                                 {"Test", 10},
                                 {"ToggleTest", 1},
                                 {"SetValue 0", 0},
                                 {"Test", 10},
                                 {"SetValueTest 1", 1},
                                 {NULL, 0}});
}

static void a_case_goes_by_its_value_or_takes_turns(void **state)
{
    expect_of("logic_case",
              "Case01=5;Case02=red;Case16=7;OnCase01=" TALLY(1) ";OnCase02=" TALLY(
                  10) ";OnCase16=" TALLY(100) ";OnDefault=" TALLY() ";OnUser1=it,InValue,RED,0,-1",
              (const exchange[]){{"InValue 7", 100},
                                 {"InValue 5", 1},
                                 {"InValue 6", 6},
                                 {"FireUser1", 10},
                                 {"PickRandom", 1},
                                 {"PickRandom", 10},
                                 {"PickRandomShuffle", 100},
                                 {"PickRandom", 1},
                                 {NULL, 0}});
}

static void a_listener_tells_when_its_branches_come_to_agree(void **state)
{
    stage on = play("source",
                    level_with(point("logic_branch", "targetname=lever_a"),
                               point("logic_branch", "targetname=lever_b"),
                               point("logic_branch_listener",
                                     "Branch01=lever_*;OnAllTrue=" TALLY(1) ";OnMixed=" TALLY(
                                         10) ";OnAllFalse=" TALLY(100)),
                               tally_board(), NULL),
                    "");
    converse(&on, "lever_a", (const exchange[]){{"SetValue 1", 10}, {"SetValue 1", 0}, {NULL, 0}});
    converse(&on, "lever_b", (const exchange[]){{"Toggle", 1}, {"Toggle", 10}, {NULL, 0}});
    converse(&on, "lever_a", (const exchange[]){{"Toggle", 100}, {NULL, 0}});
    assert_int_equal(send(&on, "tally", "Add"), 0);
    assert_int_equal(send(&on, "tally", "AddOutput 1"), 0);
    stage_close(&on);
}

static void added_outputs_pile_up_keep_their_counts_and_are_saved(void **state)
{
    stage on =
        play("source",
             level_with(point("info_target",
                              "targetname=it;OnUser1=!self,AddOutput,OnUser3 tally:Add:1:0:-1,0,-1;"
                              "OnUser2=it,AddOutput,OnUser3 tal*:Add:10:0:1,0,-1"),
                        tally_board(), NULL),
             "");
    converse(
        &on, "it",
        (const exchange[]){
            {"FireUser3", 0}, {"FireUser1", 0}, {"FireUser1", 0}, {"FireUser2", 0}, {NULL, 0}});
    for (uint32_t purpose = 0; purpose < 2; purpose++) {
        const saved snapshot = sim_save(on.sim, purpose ? TN_STATE_CHECKPOINT : TN_STATE_SNAPSHOT);
        converse(&on, "it", (const exchange[]){{"FireUser3", 12}, {"FireUser3", 2}, {NULL, 0}});
        sim_restore(on.sim, snapshot);
        saved_free(snapshot);
    }
    converse(&on, "it", (const exchange[]){{"FireUser3", 12}, {NULL, 0}});
    stage_close(&on);
}

static void a_teleporter_follows_a_new_target_a_new_origin_and_a_parent(void **state)
{
    stage on =
        play("source",
             level_with(
                 around_origin("trigger_teleport", "targetname=pit;spawnflags=1;target=a"),
                 point("info_teleport_destination", "targetname=a;origin=300 0 1;parentname=lamp"),
                 point("prop_dynamic", "targetname=lamp;solid=0;parentname=gate"),
                 point("info_teleport_destination", "targetname=b;origin=0 300 1"),
                 point("logic_relay", "targetname=plan;OnUser1=pit,AddOutput,target b,0,-1;"
                                      "OnUser2=b,AddOutput,origin 0 -700 9,0,-1"),
                 gate(), NULL),
             "[actor player]\nposition = -500 0 0\n");
    static const struct {
        const char *name, *input;
        tn_vec3 arrival;
    } steps[] = {{"gate", "Open", {300, 0, 65}},
                 {"plan", "FireUser1", {0, 300, 1}},
                 {"plan", "FireUser2", {0, -700, 9}}};
    for (uint32_t i = 0; i < TN_COUNT(steps); i++) {
        send(&on, steps[i].name, steps[i].input);
        stage_run(&on, RATE);
        put_player(&on, 0, 0, 0);
        assert_vec_near(stage_event(&on, TN_EVENT_TELEPORTED, i).point, steps[i].arrival, 0.01);
    }
    stage_close(&on);
}

static void added_keys_change_speeds_and_reach_a_player_by_its_new_name(void **state)
{
    stage on = play(
        "source",
        level_with(
            block("trigger_push",
                  "targetname=wind;spawnflags=1;speed=100;OnStartTouch=!activator,AddOutput,"
                  "targetname winner,0,-1",
                  -999, -99, 0, 999, 99, 99),
            block("func_rotating", "targetname=fan;spawnflags=1;maxspeed=90", 0, 500, 0, 8, 508, 8),
            point("logic_relay", "targetname=plan;OnTrigger=wind,AddOutput,speed 250,0,-1;"
                                 "OnTrigger=fan,AddOutput,maxspeed 180,0,-1;"
                                 "OnTrigger=winner,AddOutput,gravity 0.5,0,-1"),
            NULL),
        STANDING "[actor other]\nposition = 0 -500 0\n");
    stage_run(&on, 2);
    send(&on, "plan", "Trigger");
    stage_run(&on, 3);
    const float start = stage_position(&on, "player").x;
    stage_run(&on, RATE);
    assert_near(stage_position(&on, "player").x - start, 250, 0.1);
    assert_near(stage_read(&on, "fan").spin.z, TN_PI, 0.01);
    assert_near(stage_actor(&on, "player").gravity_scale, 0.5, 0);
    assert_near(stage_actor(&on, "other").gravity_scale, 0, 0);
    stage_close(&on);
}

static void a_template_withholds_its_members_and_brings_them_afresh(void **state)
{
    stage on = play(
        "source",
        level_with(point("point_template", "targetname=maker;Template01=gate"), gate(), NULL), "");
    for (int round = 0; round < 2; round++) {
        stage_run(&on, 2);
        assert_false(on.bodies->find(on.bodies, "gate"));
        send(&on, "maker", "ForceSpawn");
        stage_run(&on, 2);
        assert_near(stage_read(&on, "gate").bounds.min.z, 0, 0.01);
        send(&on, "gate", "Open");
        stage_run(&on, RATE);
        assert_near(stage_read(&on, "gate").bounds.min.z, 64, 0.01);
        send(&on, "gate", "Kill");
    }
    stage_close(&on);
}

static void a_compiled_proxy_gives_the_output_of_its_inputs_name(void **state)
{
    expect_of("func_instance_io_proxy",
              "OnProxyRelay1=" TALLY(1) ";OnProxyRelay12=" TALLY(
                  10) ";OnUser1=it,OnProxyRelay1,,0,-1;OnUser2=it,OnProxyRelay12,,0,-1",
              (const exchange[]){{"FireUser1", 1}, {"FireUser2", 10}, {NULL, 0}});
}

static const char *vmf_entity(const char *class_name, const char *fields, const char *connections)
{
    char *text = (char *)text_of("entity { 'classname' '%s' %s connections { %s } }\n", class_name,
                                 fields, connections);
    for (char *at = text; (at = strchr(at, '\''));) {
        *at = '"';
    }
    return text;
}

/* Two copies of one instance, of which only the one that is told answers. */
static void signals_cross_the_borders_of_a_vmfs_instances(void **state)
{
    const char *world = "world { \"classname\" \"worldspawn\" }\n";
    scratch_text("part.vmf", "%s%s%s", world,
                 vmf_entity("func_instance_io_proxy", "'targetname' 'proxy'",
                            "'OnProxyRelay' 'count,Add,,0,-1'"),
                 vmf_entity("math_counter", "'targetname' 'count' 'max' '2'",
                            "'OnHitMax' 'proxy,ProxyRelay,,0,-1'"));
    scratch_text(
        "whole.vmf", "%s%s%s%s%s", world,
        vmf_entity(
            "info_target", "'targetname' 'it'",
            "'OnUser1' 'a,instance:count;Add,1,0,-1' 'OnUser2' 'b,instance:count;Add,2,0,-1'"),
        vmf_entity("func_instance", "'targetname' 'a' 'file' 'part'",
                   "'instance:count;OnHitMax' 'bell,Trigger,,0,-1'"),
        vmf_entity("func_instance", "'targetname' 'b' 'file' 'part'",
                   "'instance:count;OnHitMax' 'bell,Kill,,0,-1'"),
        vmf_entity("logic_relay", "'targetname' 'bell'", ""));
    stage on = play("source", "whole.vmf", "");
    for (uint32_t i = 0; i < 3; i++) {
        send(&on, "it", i < 2 ? "FireUser1" : "FireUser2");
        stage_run(&on, 1);
        assert_int_equal(stage_count(&on, TN_EVENT_TRIGGERED), i >= 1);
        assert_int_equal(stage_count(&on, TN_EVENT_REMOVED), i == 2);
    }
    stage_close(&on);
}

static void a_timer_can_be_put_off_and_brought_forward(void **state)
{
    stage on =
        play("source", level_with(point("logic_timer", "targetname=it;RefireTime=2"), NULL), "");
    send(&on, "it", "AddToTimer 1");
    send(&on, "it", "SubtractFromTimer 0.25");
    assert_int_equal(run_until(&on, TN_EVENT_TRIGGERED, 1).tick, 11 * RATE / 4);
    stage_close(&on);
}

static void health_and_damage_can_be_changed(void **state)
{
    stage on =
        play("source",
             level_with(block("func_breakable", "targetname=it;health=30;OnBreak=" TALLY(1), 200, 0,
                              0, 208, 64, 64),
                        around_origin("trigger_hurt", "targetname=fire;spawnflags=1;damage=2"),
                        tally_board(), NULL),
             STANDING);
    converse(&on, "it",
             (const exchange[]){{"RemoveHealth 20", 0},
                                {"SetHealth 15", 0},
                                {"AddHealth 5", 0},
                                {"RemoveHealth 19", 0},
                                {"RemoveHealth 1", 1},
                                {NULL, 0}});
    send(&on, "fire", "SetDamage 40");
    assert_near(run_until(&on, TN_EVENT_HURT, 2).number, 20, 0);
    stage_close(&on);
}

/* Each copy's door is killed by its own relay, a second after it came. */
static void each_copy_of_a_template_lives_by_itself_up_to_the_setting(void **state)
{
    stage on = play(
        "source",
        level_with(point("point_template", "targetname=maker;Template01=gate;Template02=fuse"),
                   point("logic_relay", "targetname=fuse;OnSpawn=gate,Kill,,1,-1"), gate(), NULL),
        "template_copies = 2\n");
    for (int copy = 0; copy < 2; copy++) {
        send(&on, "maker", "ForceSpawn");
        stage_run(&on, RATE / 4);
    }
    assert_int_equal(send(&on, "gate", "Open"), 2);
    const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
    sim_restore(on.sim, snapshot);
    saved_free(snapshot);
    /* The third replaces the first, and outlives the fuse of that. */
    send(&on, "maker", "ForceSpawn");
    stage_run(&on, 5 * RATE / 8);
    assert_near(stage_read(&on, "gate").bounds.min.z, 0, 0.01);
    assert_true(stage_read(&on, "gate&0001").bounds.min.z > 32);
    stage_run(&on, RATE / 4);
    assert_true(on.bodies->find(on.bodies, "gate"));
    assert_false(on.bodies->find(on.bodies, "gate&0001"));
    stage_run(&on, RATE / 4);
    assert_false(on.bodies->find(on.bodies, "gate"));
    stage_close(&on);
}

/* How many of two gates are left after a connection from outside has killed what it reaches. */
static uint32_t gates_left(const char *flags, const char *inner, const char *outer)
{
    stage on = play(
        "source",
        level_with(point("point_template",
                         text_of("targetname=maker;Template01=gate;Template02=fuse;%s", flags)),
                   point("logic_relay", text_of("targetname=fuse;OnTrigger=%s,Open,,0,-1", inner)),
                   point("logic_relay", text_of("targetname=it;OnTrigger=%s,Kill,,0,-1", outer)),
                   gate(), NULL),
        "");
    for (uint32_t i = 0; i < 3; i++) {
        send(&on, i < 2 ? "maker" : "it", i < 2 ? "ForceSpawn" : "Trigger");
        stage_run(&on, 2);
    }
    const uint32_t left = send(&on, "gate", "Open");
    stage_close(&on);
    return left;
}

static void a_member_that_another_names_is_reached_from_outside_only_by_a_pattern(void **state)
{
    assert_int_equal(gates_left("spawnflags=0", "gate", "gate"), 2);
    assert_int_equal(gates_left("spawnflags=0", "gate", "gate*"), 0);
    assert_int_equal(gates_left("spawnflags=0", "gate", "gate&*"), 0);
    assert_int_equal(gates_left("spawnflags=0", "it", "gate"), 0);
    assert_int_equal(gates_left("spawnflags=0", "it", "gate&*"), 2);
    assert_int_equal(gates_left("spawnflags=2", "gate", "gate"), 0); /* preserves names */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_counter_tells_of_each_end_once_and_stays_within_them),
        cmocka_unit_test(a_remap_scales_clamps_or_ignores),
        cmocka_unit_test(a_comparison_and_a_branch_fire_only_when_tested),
        cmocka_unit_test(a_case_goes_by_its_value_or_takes_turns),
        cmocka_unit_test(a_listener_tells_when_its_branches_come_to_agree),
        cmocka_unit_test(added_outputs_pile_up_keep_their_counts_and_are_saved),
        cmocka_unit_test(a_teleporter_follows_a_new_target_a_new_origin_and_a_parent),
        cmocka_unit_test(added_keys_change_speeds_and_reach_a_player_by_its_new_name),
        cmocka_unit_test(a_template_withholds_its_members_and_brings_them_afresh),
        cmocka_unit_test(a_compiled_proxy_gives_the_output_of_its_inputs_name),
        cmocka_unit_test(signals_cross_the_borders_of_a_vmfs_instances),
        cmocka_unit_test(a_timer_can_be_put_off_and_brought_forward),
        cmocka_unit_test(health_and_damage_can_be_changed),
        cmocka_unit_test(each_copy_of_a_template_lives_by_itself_up_to_the_setting),
        cmocka_unit_test(a_member_that_another_names_is_reached_from_outside_only_by_a_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
