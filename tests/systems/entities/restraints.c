/* What a level imposes on a player: Momentum's slides and limits, Source's slow motion, and Quake
 * II's currents. Expected values are those of the published source. */
#include <tenon/restraints.h>

#include "maps.h"

static stage inside(const char *class_name, const char *keys, const char *player)
{
    stage on =
        play("source",
             level_with(block(class_name, keys, -999, -999, 0, 999, 999, 400),
                        block("func_group", "", -2000, 200, 0, 0, 400, 40), tally_board(), NULL),
             text_of("[actor player]\n%s\n", player));
    stage_run(&on, 2);
    return on;
}

static bool jumps(stage *on)
{
    const uint32_t before = stage_count(on, TN_EVENT_JUMPED);
    stage_command(on, "player", (tn_command){.buttons = TN_BUTTON_JUMP});
    stage_run(on, 1);
    stage_command(on, "player", (tn_command){0});
    stage_run(on, 1);
    return stage_count(on, TN_EVENT_JUMPED) > before;
}

static void a_slide_has_no_friction_and_a_jump_only_if_it_allows_one(void **state)
{
    for (int allows = 0; allows < 2; allows++) {
        stage on = inside("trigger_momentum_slide", text_of("AllowingJump=%d", allows),
                          "position = 0 0 0");
        tn_body_set_velocity(on.bodies, stage_id(&on, "player"), tn_vec(500, 0, 0));
        stage_run(&on, RATE);
        assert_vec_near(stage_read(&on, "player").velocity, tn_vec(500, 0, 0), 0.01);
        assert_int_equal(jumps(&on), allows);
        stage_run(&on, 4 * RATE);
        assert_vec_near(stage_read(&on, "player").velocity, tn_vec(0, 0, 0), 0);
        assert_true(jumps(&on));
        stage_close(&on);
    }
}

static void a_slide_may_hold_to_the_floor_or_take_gravity_away(void **state)
{
    static const struct {
        const char *keys;
        float height;
    } cases[] = {{"StuckOnGround=1", 0}, {"DisableGravity=1", 40}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on = inside("trigger_momentum_slide", cases[i].keys, "position = 0 300 40");
        tn_body_set_velocity(on.bodies, stage_id(&on, "player"), tn_vec(640, 0, 0));
        stage_run(&on, 8);
        assert_vec_near(stage_position(&on, "player"), tn_vec(80, 300, cases[i].height), SKIN);
        stage_close(&on);
    }
}

static void a_limit_takes_keys_away_in_prediction_too(void **state)
{
    stage on = inside("trigger_momentum_limitmovement", text_of("spawnflags=%d", 1 << 13 | 1 << 17),
                      "position = 0 0 0");
    assert_false(jumps(&on));
    const tn_command ahead[] = {{.forward = 1}}, back[] = {{.forward = -1}};
    const tn_actor_state now = stage_actor(&on, "player");
    const tn_id id = stage_id(&on, "player");
    assert_near(tn_actor_predict(on.actors, id, now, ahead, 1).mover.velocity.x, 0, 0);
    assert_near(tn_actor_predict(on.actors, id, now, back, 1).mover.velocity.x, -3200.0 / RATE,
                0.01);
    put_player(&on, 1500, 0, 0);
    assert_int_equal(stage_actor(&on, "player").mover.flags & TN_MOVER_RESTRAINTS, 0);
    stage_close(&on);
}

static void a_limit_on_hops_delays_the_jump_after_a_landing(void **state)
{
    stage on = inside("trigger_momentum_limitmovement", text_of("spawnflags=%d", 1 << 19),
                      "position = 0 0 0\nsource.auto_hop = on");
    stage_command(&on, "player", (tn_command){.buttons = TN_BUTTON_JUMP});
    const uint64_t again = run_until(&on, TN_EVENT_JUMPED, 2).tick;
    assert_near((double)(again - stage_event(&on, TN_EVENT_LANDED, 0).tick) / RATE, 15 * 0.015,
                1.0 / RATE);
    stage_close(&on);
}

static void a_trigger_tells_of_the_key_that_it_watches(void **state)
{
    stage on = inside(
        "trigger_momentum_userinput",
        "lookedkey=2;OnKeyPressed=" TALLY(100) ";OnKeyHeld=" TALLY(1) ";OnKeyReleased=" TALLY(1000),
        "position = 0 0 0");
    stage_command(&on, "player", (tn_command){.side = -1});
    stage_run(&on, 5);
    stage_command(&on, "player", (tn_command){.side = 1});
    stage_run(&on, 5);
    assert_near(tally_of(&on), 1105, 0);
    stage_close(&on);
}

static void a_speed_modifier_slows_a_players_time_until_it_is_undone(void **state)
{
    stage on = play(
        "source",
        level_with(
            point("player_speedmod", "targetname=mod;spawnflags=4"),
            around_origin(
                "trigger_once",
                "spawnflags=1;OnTrigger=mod,ModifySpeed,0.5,0,-1;OnTrigger=mod,ModifySpeed,1,4,-1"),
            NULL),
        STANDING);
    for (int round = 0; round < 2; round++) {
        stage_command(&on, "player", (tn_command){.forward = round ? -1 : 1});
        stage_run(&on, RATE);
        const saved snapshot = sim_save(on.sim, TN_STATE_SNAPSHOT);
        const float start = stage_position(&on, "player").x;
        stage_run(&on, 4 * RATE);
        sim_restore(on.sim, snapshot);
        saved_free(snapshot);
        stage_run(&on, RATE);
        assert_near(stage_position(&on, "player").x - start, round ? -320 : 160, 0.1);
        assert_int_equal(jumps(&on), round);
        stage_run(&on, 3 * RATE);
    }
    stage_close(&on);
}

/* The flags are water and a current: toward +y, or upward. */
static void quake2s_water_carries_waders_and_swimmers(void **state)
{
    static const struct {
        int depth, current;
        tn_vec3 velocity;
    } cases[] = {{8, 0x80000, {0, 200, 0}},
                 {900, 0x80000, {0, 150, 0}},
                 {900, 0x400000, {0, 0, 150}},
                 {900, 0, {0, 0, 0}}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const char *pool =
            made_of(text_of("e1u1/water1 0 0 0 1 1 %d 0 0", 0x20 | cases[i].current),
                    block("func_group", "", -999, -999, 0, 999, 999, cases[i].depth));
        stage on = play("quake2", level_with(pool, NULL), "[source]\nsink_factor = 0\n" STANDING);
        stage_run(&on, RATE / 2);
        const tn_vec3 start = stage_position(&on, "player");
        stage_run(&on, RATE);
        assert_vec_near(tn_sub(stage_position(&on, "player"), start), cases[i].velocity, 0.1);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slide_has_no_friction_and_a_jump_only_if_it_allows_one),
        cmocka_unit_test(a_slide_may_hold_to_the_floor_or_take_gravity_away),
        cmocka_unit_test(a_limit_takes_keys_away_in_prediction_too),
        cmocka_unit_test(a_limit_on_hops_delays_the_jump_after_a_landing),
        cmocka_unit_test(a_trigger_tells_of_the_key_that_it_watches),
        cmocka_unit_test(a_speed_modifier_slows_a_players_time_until_it_is_undone),
        cmocka_unit_test(quake2s_water_carries_waders_and_swimmers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
