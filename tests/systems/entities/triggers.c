/* Triggers, the signals between entities, teleporters, pushes and hazards. */
#include "maps.h"

static void a_teleporter_sets_place_view_and_velocity_as_its_game_does(void **state)
{
    static const struct {
        const char *game;
        float feet;
        tn_vec3 velocity;
    } games[] = {{"quake", 100 + 27 - 24, {0, 300, 0}},
                 {"quake2", 100 + 10 - 24, {0, 0, 0}},
                 {"quake3", 100 + 1 - 24, {0, 400, 0}},
                 {"source", 100, {200, 0, -12.5f}}};
    for (uint32_t i = 0; i < TN_COUNT(games); i++) {
        const char *keys = i == 3 ? "target=there;spawnflags=1" : "target=there";
        stage on = play(games[i].game,
                        level_with(around_origin("trigger_teleport", keys),
                                   point("info_teleport_destination",
                                         "targetname=there;origin=700 0 100;angles=0 90 0"),
                                   NULL),
                        "[actor player]\nposition = 0 0 10\nvelocity = 200 0 0\n");
        stage_run(&on, 1);
        assert_vec_near(stage_position(&on, "player"), tn_vec(700, 0, games[i].feet), 0.001);
        assert_vec_near(stage_read(&on, "player").velocity, games[i].velocity, 0.001);
        assert_near(tn_actor_command(on.actors, stage_id(&on, "player")).yaw, 90, 0.001);
        stage_run(&on, RATE);
        assert_int_equal(stage_count(&on, TN_EVENT_TELEPORTED), 1);
        stage_close(&on);
    }
}

static void a_thin_teleporter_over_a_pit_saves_the_fastest_faller(void **state)
{
    stage on =
        play("quake3",
             level_with(block("trigger_hurt", "dmg=1000", -64, -64, 0, 64, 64, 499),
                        block("trigger_teleport", "target=there", -64, -64, 499, 64, 64, 500),
                        point("target_position", "targetname=there;origin=700 0 0"), NULL),
             "[actor player]\nposition = 0 0 600\nvelocity = 0 0 -3400\n");
    run_until(&on, TN_EVENT_TELEPORTED, 1);
    assert_vec_near(stage_position(&on, "player"), tn_vec(700, 0, 0), SKIN);
    stage_run(&on, RATE);
    assert_int_equal(stage_count(&on, TN_EVENT_HURT), 0);
    stage_close(&on);
}

static void a_jump_pad_throws_every_mover_to_its_target_in_either_unit(void **state)
{
    static const char *const movers[] = {"source", "parkour", "kinematic"};
    const char *file =
        level_with(block("trigger_push", "target=peak", -32, -32, -1, 32, 32, 1),
                   point("target_position", "targetname=peak;origin=200 0 400"), NULL);
    for (uint32_t run = 0; run < 2 * TN_COUNT(movers); run++) {
        stage on = stage_open("[simulation]\nunits = %s\n[scene]\ngravity = 0 0 -800 in/s2\n"
                              "[modules]\nworld = brush\nmover = %s\nsystems = entities\n"
                              "[brush]\nfile = %s\n[entities]\ngame = quake3\n" STANDING,
                              run % 2 ? "metre" : "inch", movers[run / 2], file);
        run_until(&on, TN_EVENT_LAUNCHED, 1);
        stage_run(&on, 60); /* 400 in is what a second's fall covers */
        const tn_vec3 peak = tn_scale(stage_position(&on, "player"), 1 / on.sim->host->inch);
        /* The upper bound is half a tick at the speed of leaving. */
        assert_between(peak.z, 400 - 0.1, 400 + 800.0 / 120 + 0.1);
        if (run < 2) { /* the other movers have drag in the air */
            assert_near(peak.x, 200, 0.1);
        }
        stage_close(&on);
    }
}

static void a_quake_push_is_ten_times_its_speed(void **state)
{
    stage on = play("quake", level_with(around_origin("trigger_push", "angle=-1;speed=60"), NULL),
                    STANDING);
    run_until(&on, TN_EVENT_LAUNCHED, 1);
    assert_vec_near(stage_read(&on, "player").velocity, tn_vec(0, 0, 600), 0.001);
    stage_close(&on);
}

static void an_earlier_quakes_push_is_aimed_if_it_has_a_target_and_no_angle(void **state)
{
    for (int run = 0; run < 4; run++) {
        const char *keys = run / 2 ? "target=peak;angle=-1;speed=60" : "target=peak";
        stage on =
            play(run % 2 ? "quake2" : "quake",
                 level_with(block("trigger_push", keys, -32, -32, -1, 32, 32, 1),
                            point("target_position", "targetname=peak;origin=200 0 400"), NULL),
                 STANDING);
        run_until(&on, TN_EVENT_LAUNCHED, 1);
        assert_vec_near(stage_read(&on, "player").velocity,
                        run / 2 ? tn_vec(0, 0, 600) : tn_vec(200, 0, 800 + 400.0f / RATE), 0.001);
        stage_close(&on);
    }
}

static void a_source_push_carries_like_a_conveyor_and_its_speed_is_kept_on_leaving(void **state)
{
    stage on = play("source",
                    level_with(block("trigger_push", "spawnflags=1;pushdir=0 90 0;speed=128", -32,
                                     -32, 0, 32, 200, 64),
                               NULL),
                    STANDING);
    stage_run(&on, 1 + RATE);
    assert_vec_near(stage_position(&on, "player"), tn_vec(0, 128, 0), SKIN);
    run_until(&on, TN_EVENT_LEFT, 1);
    assert_vec_near(stage_read(&on, "player").velocity, tn_vec(0, 128, 0), 0.001);
    assert_int_equal(stage_count(&on, TN_EVENT_LANDED), 0);
    stage_close(&on);
}

static void an_upward_source_push_lifts_only_if_it_beats_gravity(void **state)
{
    for (int speed = 700; speed <= 900; speed += 200) {
        const char *keys = text_of("spawnflags=9;pushdir=-90 0 0;speed=%d", speed);
        stage on =
            play("source", level_with(block("trigger_push", keys, -32, -32, 0, 200, 32, 999), NULL),
                 STANDING "[body crate]\nbox = 16 16 16\nmass = 100\nposition = 100 0 8\n");
        stage_run(&on, 2 * RATE);
        const double rise = speed > 800 ? (speed - 800) * 2.0 * 2.0 / 2 : 0;
        assert_near(stage_position(&on, "player").z, rise, 20);
        assert_near(stage_position(&on, "crate").z, 8 + rise, 20);
        stage_close(&on);
    }
}

static void a_trigger_repeats_at_its_wait_or_fires_once(void **state)
{
    stage on = play("quake",
                    level_with(around_origin("trigger_multiple", "wait=1"),
                               around_origin("trigger_once", ""), NULL),
                    STANDING);
    stage_run(&on, 3 * RATE);
    assert_int_equal(stage_count(&on, TN_EVENT_TRIGGERED), 3 + 1);
    stage_close(&on);
}

static void relays_delays_and_counters_pass_a_signal_on(void **state)
{
    stage on = play("quake3",
                    level_with(around_origin("trigger_multiple", "target=two;wait=1"),
                               point("trigger_counter", "targetname=two;target=pass"),
                               point("target_relay", "targetname=pass;target=late"),
                               point("target_delay", "targetname=late;target=GATE;wait=0.5"),
                               gate(), NULL),
                    STANDING);
    const tn_event opening = run_until(&on, TN_EVENT_OPENING, 1);
    assert_int_equal(opening.tick, 1 + RATE + RATE / 2);
    assert_int_equal(opening.b, stage_id(&on, "player"));
    stage_close(&on);
}

static void source_connections_keep_their_delays_limits_and_wildcards(void **state)
{
    stage on = play("source",
                    level_with(around_origin("trigger_multiple",
                                             "spawnflags=1;OnStartTouch=rel*,Trigger,,0.25,1;"
                                             "OnEndTouchAll=gate\x1b"
                                             "Close\x1b"
                                             "a,b\x1b"
                                             "0\x1b-1;"
                                             "OnTrigger=gate,Ignite,,0,-1"),
                               point("logic_relay", "targetname=relay;OnTrigger=gate,Open,,0.5,-1"),
                               gate(), NULL),
                    STANDING);
    const tn_id player = stage_id(&on, "player");
    assert_int_equal(run_until(&on, TN_EVENT_OPENING, 1).tick, 1 + RATE * 3 / 4);
    tn_body_set_position(on.bodies, player, tn_vec(200, 0, 0));
    run_until(&on, TN_EVENT_CLOSED, 1);
    tn_body_set_position(on.bodies, player, tn_vec(0, 0, 0));
    stage_run(&on, 2 * RATE);
    assert_int_equal(stage_count(&on, TN_EVENT_OPENING), 1);
    assert_contains(on.sim->log.notes, "connections to these inputs: 1 Ignite");
    stage_close(&on);
}

static void a_circle_of_relays_ends_with_one_warning(void **state)
{
    stage on = play("quake",
                    level_with(point("trigger_relay", "targetname=a;target=a"),
                               point("trigger_relay", "targetname=a;target=a"), gate(), NULL),
                    "");
    send(&on, "a", "Use");
    stage_run(&on, 2);
    send(&on, "gate", "Use");
    run_until(&on, TN_EVENT_OPENED, 1);
    assert_int_equal(on.sim->log.warning_count, 1);
    assert_contains(on.sim->log.warnings, "round in a circle");
    stage_close(&on);
}

static void any_other_trigger_is_a_sensor_tagged_with_its_class(void **state)
{
    stage on = play("quake",
                    level_with(around_origin("trigger_changelevel", "map=e1m2"), point("light", ""),
                               point("light", ""), NULL),
                    STANDING);
    const tn_id sensor = run_until(&on, TN_EVENT_ENTERED, 1).a;
    const tn_entities *entities = sim_table(on.sim, TN_ENTITIES);
    assert_string_equal(tn_body_tag(on.bodies, sensor), "trigger_changelevel");
    assert_string_equal(tn_entity_value(entities->record(entities, sensor), "map"), "e1m2");
    assert_null(entities->record(entities, stage_id(&on, "player")));
    assert_contains(on.sim->log.notes, "skipped as not simulated: 2 light");
    stage_close(&on);
}

static void a_hazard_kills_at_its_rate_and_the_player_respawns(void **state)
{
    stage on = play("quake", level_with(around_origin("trigger_hurt", "dmg=25"), NULL), STANDING);
    assert_int_equal(run_until(&on, TN_EVENT_RESPAWNED, 1).tick, 1 + 3 * RATE);
    assert_vec_near(stage_position(&on, "player"), tn_vec(-1000, 0, 0), 0);
    assert_near(tn_actor_command(on.actors, stage_id(&on, "player")).yaw, 90, 0);
    stage_close(&on);
}

static void a_fall_into_the_void_is_one_death_with_or_without_respawning(void **state)
{
    for (int respawn = 0; respawn < 2; respawn++) {
        stage on = play("quake", level_with(gate(), NULL),
                        text_of("respawn = %d\n[actor player]\nposition = 3000 0 0\n", respawn));
        assert_between(run_until(&on, TN_EVENT_DIED, 1).point.z, -64 - 512 - 16, -64 - 512);
        stage_run(&on, 2 * RATE);
        assert_int_equal(stage_count(&on, TN_EVENT_DIED), 1);
        assert_int_equal(stage_position(&on, "player").z >= 0, respawn);
        stage_close(&on);
    }
}

static void faults_in_a_level_are_warned_about_by_entity_and_the_rest_runs(void **state)
{
    stage on =
        play("source",
             level_with(around_origin("trigger_teleport", "target=nowhere;spawnflags=1"),
                        block("func_train", "target=gate", 90, 90, 0, 99, 99, 9),
                        block("func_door", "speed=fast;parentname=me;targetname=me;OnOpen=a,b", 190,
                              90, 0, 199, 99, 9),
                        gate(), NULL),
             STANDING);
    const char *warnings = on.sim->log.warnings;
    assert_contains(warnings, "level.map: entity 1 (trigger_teleport): its target \"nowhere\"");
    assert_contains(warnings, "entity 2 (func_train): its \"target\" names no corner");
    assert_contains(warnings, "entity 3 (func_door): \"speed\" should be a number");
    assert_contains(warnings, "its own ancestor");
    assert_contains(warnings, "OnOpen should be \"target,input,parameter,delay,times\"");
    send(&on, "gate", "Open");
    run_until(&on, TN_EVENT_OPENED, 1);
    stage_close(&on);
}

static void a_levels_sensors_notice_a_body_of_any_mask_and_none_of_its_own_solids(void **state)
{
    stage on = play("source",
                    level_with(block("trigger_multiple", "spawnflags=64", -64, -64, 0, 64, 64, 99),
                               block("func_door", "", 32, 32, 0, 96, 96, 64), NULL),
                    "");
    const tn_shape ball = tn_shape_sphere(4);
    tn_body body = tn_body_default();
    body.shapes = &ball;
    body.shape_count = 1;
    body.category = UINT64_C(1) << 63;
    body.mask = 2;
    body.pose.position = tn_vec(48, 48, 120);
    tn_id id = TN_ID_NONE;
    assert_int_equal(on.bodies->add(on.bodies, &body, &id, NULL), TN_OK);
    stage_run(&on, 2 * RATE);
    assert_int_equal(stage_count(&on, TN_EVENT_ENTERED), 1);
    assert_true(stage_event(&on, TN_EVENT_ENTERED, 0).b == id);
    assert_near(tn_body_position(on.bodies, id).z, 68, 0.25);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_teleporter_sets_place_view_and_velocity_as_its_game_does),
        cmocka_unit_test(a_thin_teleporter_over_a_pit_saves_the_fastest_faller),
        cmocka_unit_test(a_jump_pad_throws_every_mover_to_its_target_in_either_unit),
        cmocka_unit_test(a_quake_push_is_ten_times_its_speed),
        cmocka_unit_test(an_earlier_quakes_push_is_aimed_if_it_has_a_target_and_no_angle),
        cmocka_unit_test(a_source_push_carries_like_a_conveyor_and_its_speed_is_kept_on_leaving),
        cmocka_unit_test(an_upward_source_push_lifts_only_if_it_beats_gravity),
        cmocka_unit_test(a_trigger_repeats_at_its_wait_or_fires_once),
        cmocka_unit_test(relays_delays_and_counters_pass_a_signal_on),
        cmocka_unit_test(source_connections_keep_their_delays_limits_and_wildcards),
        cmocka_unit_test(a_circle_of_relays_ends_with_one_warning),
        cmocka_unit_test(any_other_trigger_is_a_sensor_tagged_with_its_class),
        cmocka_unit_test(a_hazard_kills_at_its_rate_and_the_player_respawns),
        cmocka_unit_test(a_fall_into_the_void_is_one_death_with_or_without_respawning),
        cmocka_unit_test(faults_in_a_level_are_warned_about_by_entity_and_the_rest_runs),
        cmocka_unit_test(a_levels_sensors_notice_a_body_of_any_mask_and_none_of_its_own_solids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
