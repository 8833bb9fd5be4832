/* What drives Source's physics props, and props that start asleep. */
#include "maps.h"

/* Of 16 in, at Source's default density. */
#define CUBE_KILOGRAMS (2000 * 16 * 16 * 16 * 0.0254 * 0.0254 * 0.0254)
#define ASLEEP "spawnflags=4096"

static const char *cube(const char *name, const char *keys, int x, int z)
{
    return block("func_physbox", text_of("targetname=%s;%s", name, keys), x - 8, -8, z - 8, x + 8,
                 8, z + 8);
}

static stage drive(const char *class_name, const char *keys, bool is_weightless)
{
    stage on = play(
        "source",
        level_with(point(class_name, text_of("targetname=it;attach1=cube;origin=0 0 500;%s", keys)),
                   cube("cube", "", 0, 500), NULL),
        "");
    if (is_weightless) {
        on.bodies->set_gravity(on.bodies, tn_vec(0, 0, 0));
    }
    return on;
}

static void a_motor_spins_up_in_its_time_and_coasts_when_off(void **state)
{
    stage on = drive("phys_motor", "axis=0 0 600;speed=180;spinup=2;spawnflags=5", false);
    for (int second = 1; second <= 3; second++) {
        stage_run(&on, RATE);
        assert_vec_near(stage_read(&on, "cube").spin,
                        tn_vec(0, 0, (float)TN_PI * (second == 1 ? 0.5f : 1)), 0.03);
    }
    assert_near(stage_position(&on, "cube").z, 500, 0.1);
    send(&on, "it", "TurnOff");
    stage_run(&on, RATE / 4);
    assert_near(stage_read(&on, "cube").spin.z, TN_PI, 0.1);
    send(&on, "it", "SetSpeed -180");
    stage_run(&on, 5 * RATE);
    assert_near(stage_read(&on, "cube").spin.z, -TN_PI, 0.03);
    stage_close(&on);
}

/* A paddle just over the floor, which stops it within a few degrees unless it can pass. */
static void a_hinging_motors_prop_passes_through_the_level_by_its_flag(void **state)
{
    for (int passes = 0; passes < 2; passes++) {
        const char *keys = text_of("targetname=it;attach1=paddle;origin=0 0 10;axis=0 50 10;"
                                   "speed=90;spinup=0.1;spawnflags=%d",
                                   passes ? 7 : 5);
        stage on = play(
            "source",
            level_with(point("phys_motor", keys),
                       block("func_physbox", "targetname=paddle", -64, -8, 6, 64, 8, 14), NULL),
            "");
        stage_run(&on, RATE);
        assert_near(stage_read(&on, "paddle").spin.y, passes ? TN_PI / 2 : 0, 0.05);
        assert_true((stage_read(&on, "paddle").bounds.min.z < -50) == passes);
        stage_close(&on);
    }
}

static void a_thruster_pushes_and_turns_by_its_flags_for_its_time(void **state)
{
    const float pushed = 1000 / (float)CUBE_KILOGRAMS, inertia = 16 * 16 / 6.0f;
    const struct {
        const char *keys;
        tn_vec3 velocity, spin;
    } cases[] = {{"spawnflags=3;force=1000;origin=4 0 500", {0, pushed, 0}, {0, 0, 0}},
                 {"spawnflags=19;force=100;forcetime=0.5", {0, 50, 0}, {0, 0, 0}},
                 {"spawnflags=29;force=10;origin=4 0 500", {0, 0, 0}, {0, 0, 40 / inertia}},
                 {"spawnflags=18;force=100", {0, 0, 0}, {0, 0, 0}}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = drive("phys_thruster", text_of("angles=0 90 0;%s", cases[i].keys), true);
        stage_run(&on, RATE);
        assert_vec_near(stage_read(&on, "cube").velocity, cases[i].velocity, 0.01);
        assert_vec_near(stage_read(&on, "cube").spin, cases[i].spin, 0.01);
        stage_close(&on);
    }
}

static void a_torque_is_an_angular_acceleration_that_can_be_scaled(void **state)
{
    stage on = drive("phys_torque", "axis=50 0 500;force=90", true);
    send(&on, "it", "Scale -2");
    stage_run(&on, RATE + 1);
    assert_vec_near(stage_read(&on, "cube").spin, tn_vec(-(float)TN_PI, 0, 0), 0.01);
    stage_close(&on);
}

static void a_tipped_body_is_kept_upright(void **state)
{
    stage on = drive("phys_keepupright", "angularlimit=15", true);
    on.bodies->place(on.bodies, stage_id(&on, "cube"),
                     (tn_pose){{0, 0, 500}, tn_quat_about(tn_vec(1, 0, 0), 70)});
    stage_run(&on, RATE);
    assert_vec_near(tn_rotate(stage_read(&on, "cube").pose.rotation, tn_vec(0, 0, 1)),
                    tn_vec(0, 0, 1), 0.01);
    stage_close(&on);
}

/* Atwood's machine, until the heavier lands and holds the other up. */
static void a_pulley_lifts_the_lighter_by_the_difference_of_the_weights(void **state)
{
    static const float ratios[] = {1.5f, 3, 20};
    for (uint32_t i = 0; i < TN_COUNT(ratios); i++) {
        stage on = play(
            "source",
            level_with(point("phys_pulleyconstraint", "targetname=it;attach1=light;attach2=heavy;"
                                                      "origin=0 0 2000;position2=100 0 2000"),
                       cube("light", "", 0, 200),
                       cube("heavy", text_of("massScale=%g", (double)ratios[i]), 100, 200), NULL),
            "");
        stage_run(&on, RATE / 2);
        const float speed = 400 * (ratios[i] - 1) / (ratios[i] + 1);
        assert_near(stage_read(&on, "light").velocity.z, speed, 0.02 * speed);
        assert_near(stage_position(&on, "light").z + stage_position(&on, "heavy").z, 400, 0.5);
        stage_run(&on, 12 * RATE);
        assert_near(stage_position(&on, "heavy").z, 8, 0.5);
        assert_near(stage_position(&on, "light").z, 392, 0.5);
        send(&on, "it", "Break");
        stage_run(&on, 2 * RATE);
        assert_below(stage_position(&on, "light").z, 30);
        stage_close(&on);
    }
}

static void a_prop_that_starts_asleep_hangs_until_it_is_woken_struck_or_touched(void **state)
{
    stage on = play("source",
                    level_with(cube("told", ASLEEP ";OnAwakened=" TALLY(1), 0, 200),
                               cube("struck", ASLEEP, 100, 200),
                               cube("stone", "spawnflags=32768", 100, 300),
                               cube("touched", ASLEEP, 200, 200), tally_board(), NULL),
                    "[actor player]\nposition = -500 0 0\n");
    static const char *const names[] = {"told", "struck", "touched"};
    stage_run(&on, 2 * RATE);
    for (uint32_t i = 0; i < TN_COUNT(names); i++) {
        assert_near(stage_position(&on, names[i]).z, 200, 0);
    }
    const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
    sim_restore(on.sim, snapshot);
    saved_free(snapshot);
    stage_run(&on, RATE);
    assert_near(stage_position(&on, "told").z, 200, 0);
    send(&on, "told", "Wake");
    send(&on, "stone", "EnableMotion");
    put_player(&on, 200, 0, 220);
    stage_run(&on, 3 * RATE);
    for (uint32_t i = 0; i < TN_COUNT(names); i++) {
        assert_below(stage_position(&on, names[i]).z, 30);
    }
    assert_near(tally_of(&on), 1, 0);
    stage_close(&on);
}

static void a_sleeping_stack_falls_when_its_shelf_goes(void **state)
{
    for (int wait = 2; wait <= 2 * RATE; wait *= RATE) {
        stage on =
            play("source",
                 level_with(block("func_brush", "targetname=shelf", -50, -50, 90, 50, 50, 100),
                            cube("lower", ASLEEP, 0, 108), cube("upper", ASLEEP, 0, 124), NULL),
                 "");
        stage_run(&on, wait);
        send(&on, "shelf", "Kill");
        stage_run(&on, 2 * RATE);
        assert_below(stage_position(&on, "upper").z, 30);
        stage_close(&on);
    }
}

static void what_is_attached_to_a_prop_goes_with_it(void **state)
{
    stage on = play(
        "source",
        level_with(cube("cube", "", 0, 200),
                   block("func_brush", "targetname=lid;parentname=cube", -8, -8, 200, 8, 8, 240),
                   NULL),
        "");
    stage_run(&on, 3 * RATE);
    assert_near(stage_position(&on, "cube").z, 8, 0.25);
    assert_vec_near(stage_position(&on, "lid"), tn_vec(0, 0, 28), 0.5);
    stage_close(&on);
}

static void a_collision_pair_lets_two_props_pass(void **state)
{
    stage on =
        play("source",
             level_with(cube("a", "", 0, 8), cube("b", "", 0, 40),
                        point("logic_collision_pair", "attach1=a;attach2=b;startdisabled=1"), NULL),
             "");
    stage_run(&on, 2 * RATE);
    assert_near(stage_position(&on, "b").z, 8, 0.25);
    stage_close(&on);
}

/* A fall of 100 in gives the stone 400 in/s, and a momentum of 53,700 kg in/s. */
static void a_blow_frees_a_prop_only_if_it_is_hard_enough(void **state)
{
    for (int needed = 45000; needed < 70000; needed += 15000) {
        stage on = play(
            "source",
            level_with(cube("shelf",
                            text_of("forcetoenablemotion=%d;OnMotionEnabled=" TALLY(1), needed), 0,
                            200),
                       cube("stone", "", 0, 316), tally_board(), NULL),
            "");
        stage_run(&on, 2 * RATE);
        assert_int_equal(stage_position(&on, "shelf").z < 199, needed < 53700);
        assert_near(tally_of(&on), needed < 53700, 0);
        stage_close(&on);
    }
}

/* A runner of 80 kg has 25,600 kg in/s. */
static void a_runner_frees_a_prop_unless_its_flag_forbids_that(void **state)
{
    for (int flags = 0; flags <= 0x800000; flags += 0x800000) {
        const char *keys = text_of("forcetoenablemotion=20000;spawnflags=%d", flags);
        stage on = play("source", level_with(cube("sign", keys, 200, 50), NULL), STANDING);
        stage_command(&on, "player", (tn_command){.forward = 1});
        stage_run(&on, 2 * RATE);
        assert_int_equal(stage_read(&on, "sign").kind, flags ? TN_BODY_FIXED : TN_BODY_DYNAMIC);
        stage_close(&on);
    }
}

static void a_prop_breaks_when_told_and_not_when_used(void **state)
{
    scratch_text("can.obj", "v 0 0 0\nv 8 8 8\n");
    stage on = play("source",
                    level_with(point("prop_physics",
                                     "targetname=can;model=can.mdl;origin=0 0 9;OnBreak=" TALLY(1)),
                               tally_board(), NULL),
                    "models = .\n");
    for (int broken = 0; broken < 2; broken++) {
        send(&on, "can", broken ? "Break" : "Use");
        stage_run(&on, 1);
        assert_int_equal(on.bodies->find(on.bodies, "can") == TN_ID_NONE, broken);
        assert_near(tally_of(&on), broken, 0);
    }
    stage_close(&on);
}

/* The rope pulls on its end, so the cube swings round until its centre is under that point. */
static void a_pulley_holds_a_prop_by_its_origin_or_by_an_anchor(void **state)
{
    for (int anchored = 0; anchored < 2; anchored++) {
        const char *keys = text_of("attach1=%s;attach2=post;origin=8 0 900;position2=100 0 900",
                                   anchored ? "eye" : "cube");
        stage on = play("source",
                        level_with(point("phys_pulleyconstraint", keys),
                                   point("info_constraint_anchor",
                                         "targetname=eye;parentname=cube;origin=8 0 500"),
                                   cube("cube", anchored ? "" : "origin=8 0 500", 0, 500),
                                   cube("post", "spawnflags=32768", 100, 500), NULL),
                        "");
        tn_body body = tn_body_definition(on.bodies, stage_id(&on, "cube"));
        body.damping = 3;
        assert_int_equal(on.bodies->redefine(on.bodies, stage_id(&on, "cube"), &body, NULL), TN_OK);
        stage_run(&on, 8 * RATE);
        assert_vec_near(tn_bounds_centre(stage_read(&on, "cube").bounds), tn_vec(8, 0, 492), 0.5);
        stage_close(&on);
    }
}

static const char *prop_clip(const char *keys)
{
    return made_of("tools/toolsclip 0 0 0 1 1",
                   block("func_clip_vphysics", keys, -200, -64, 0, 200, 64, 100));
}

static void a_prop_clip_stops_props_but_no_player_and_no_shot(void **state)
{
    stage on =
        play("source",
             level_with(prop_clip("targetname=clip"), cube("cube", "", 100, 200),
                        block("func_breakable", "health=1", 300, -64, 0, 308, 64, 100), NULL),
             "[actor player]\nposition = 0 0 150\n[script player]\n100 = attack 1\n");
    stage_run(&on, 2 * RATE);
    assert_near(stage_position(&on, "cube").z, 108, 0.25);
    assert_near(stage_position(&on, "player").z, 0, SKIN);
    assert_int_equal(stage_count(&on, TN_EVENT_REMOVED), 1);
    send(&on, "clip", "Disable");
    stage_run(&on, 2 * RATE);
    assert_near(stage_position(&on, "cube").z, 8, 0.25);
    stage_close(&on);
}

/* Its group is the last, so that those of a level as 1.0 read it keep their numbers. */
static void a_prop_clip_with_a_filter_stops_only_what_passes(void **state)
{
    stage on = play("source",
                    level_with(prop_clip("filtername=sieve"),
                               point("filter_activator_name", "targetname=sieve;filtername=held"),
                               cube("held", "", 100, 200), cube("other", "", 0, 200), NULL),
                    "");
    stage_run(&on, 2 * RATE);
    assert_near(stage_position(&on, "held").z, 108, 0.25);
    assert_near(stage_position(&on, "other").z, 8, 0.25);
    const tn_world *world = on.queries->world(on.queries, 0);
    assert_int_equal(world->geometry(world)->entities[1].group, 3);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_motor_spins_up_in_its_time_and_coasts_when_off),
        cmocka_unit_test(a_hinging_motors_prop_passes_through_the_level_by_its_flag),
        cmocka_unit_test(a_thruster_pushes_and_turns_by_its_flags_for_its_time),
        cmocka_unit_test(a_torque_is_an_angular_acceleration_that_can_be_scaled),
        cmocka_unit_test(a_tipped_body_is_kept_upright),
        cmocka_unit_test(a_pulley_lifts_the_lighter_by_the_difference_of_the_weights),
        cmocka_unit_test(a_prop_that_starts_asleep_hangs_until_it_is_woken_struck_or_touched),
        cmocka_unit_test(a_sleeping_stack_falls_when_its_shelf_goes),
        cmocka_unit_test(what_is_attached_to_a_prop_goes_with_it),
        cmocka_unit_test(a_collision_pair_lets_two_props_pass),
        cmocka_unit_test(a_blow_frees_a_prop_only_if_it_is_hard_enough),
        cmocka_unit_test(a_runner_frees_a_prop_unless_its_flag_forbids_that),
        cmocka_unit_test(a_prop_breaks_when_told_and_not_when_used),
        cmocka_unit_test(a_pulley_holds_a_prop_by_its_origin_or_by_an_anchor),
        cmocka_unit_test(a_prop_clip_stops_props_but_no_player_and_no_shot),
        cmocka_unit_test(a_prop_clip_with_a_filter_stops_only_what_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
