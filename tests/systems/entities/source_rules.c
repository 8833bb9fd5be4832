/* Source's entities. Expected values are those of Valve's published game code. */
#include "maps.h"

static const char *teleporter(const char *keys)
{
    return text_of("%s%s", around_origin("trigger_teleport", text_of("target=far;%s", keys)),
                   point("info_teleport_destination", "targetname=far;origin=0 1000 8"));
}

static bool teleports(const char *keys, const char *more)
{
    stage on = play("source", level_with(teleporter(keys), more, NULL), STANDING);
    stage_run(&on, 4);
    const bool went = stage_count(&on, TN_EVENT_TELEPORTED) > 0;
    stage_close(&on);
    return went;
}

static const char *at_start(const char *connections)
{
    return point("logic_relay", connections);
}

static void a_trigger_once_gives_each_output_once(void **state)
{
    stage on =
        play("source",
             level_with(around_origin("trigger_once", "spawnflags=1;OnStartTouch=gate,Toggle,,0,-1;"
                                                      "OnEndTouch=gate,Close,,0,-1"),
                        gate(), NULL),
             STANDING);
    for (int visit = 0; visit < 3; visit++) {
        stage_run(&on, RATE);
        put_player(&on, 200, 0, 0);
        put_player(&on, 0, 0, 0);
    }
    assert_int_equal(stage_count(&on, TN_EVENT_OPENING), 1);
    assert_int_equal(stage_count(&on, TN_EVENT_CLOSING), 0);
    stage_close(&on);
}

static void flags_say_whether_a_trigger_takes_a_player_on_foot(void **state)
{
    assert_true(teleports("spawnflags=1", NULL));
    assert_true(teleports("spawnflags=512", NULL));
    assert_false(teleports("spawnflags=33", NULL));
    assert_false(teleports("spawnflags=96", NULL));
    assert_false(teleports("spawnflags=8", NULL));
}

static void filters_go_by_name_class_and_each_other(void **state)
{
    static const struct {
        const char *class_name, *keys;
        bool admits;
    } filters[] = {
        {"filter_activator_name", "filtername=PLAYER", true},
        {"filter_activator_name", "filtername=player;Negated=1", false},
        {"filter_activator_name", "filtername=other;Negated=1", true},
        {"filter_activator_name", "filtername=pla*;Negated=Allow entities that match criteria",
         true},
        {"filter_activator_name", "filtername=!player", true},
        {"filter_activator_name", "filtername=!player;Negated=1", false},
        {"filter_activator_class", "filterclass=player", true},
        {"filter_activator_class", "filterclass=prop_*", false},
        {"filter_multi", "Filter01=yes;Filter02=no", false},
        {"filter_multi", "Filter01=yes;Filter02=no;FilterType=1", true},
        {"filter_multi", "Filter01=f;Filter02=no;Negated=1", true},
    };
    const char *parts =
        text_of("%s%s", point("filter_activator_name", "targetname=yes;filtername=*"),
                point("filter_activator_name", "targetname=no;filtername=x"));
    for (uint32_t i = 0; i < TN_COUNT(filters); i++) {
        const char *own = point(filters[i].class_name, text_of("targetname=f;%s", filters[i].keys));
        assert_int_equal(teleports("spawnflags=1;filtername=F", text_of("%s%s", own, parts)),
                         filters[i].admits);
    }
}

/* The block of every bhop map: it names a player from 0.09 s to 0.1 s after a landing. */
static void a_player_who_is_renamed_inside_a_filtered_teleporter_is_sent(void **state)
{
    stage on =
        play("source",
             level_with(around_origin(
                            "trigger_multiple",
                            "spawnflags=1;OnTrigger=!activator,AddOutput,targetname slow,0.09,-1;"
                            "OnTrigger=!activator,AddOutput,targetname default,0.1,-1"),
                        teleporter("spawnflags=1;filtername=f"),
                        point("filter_activator_name", "targetname=f;filtername=slow"), NULL),
             STANDING);
    assert_int_equal(run_until(&on, TN_EVENT_TELEPORTED, 1).tick, 1 + 6 + 1);
    put_player(&on, 0, 0, 0);
    stage_run(&on, 3);
    assert_int_equal(stage_count(&on, TN_EVENT_TELEPORTED), 1);
    stage_close(&on);
}

static void two_boosters_in_one_tick_give_one_base_velocity(void **state)
{
    const char *booster =
        around_origin("trigger_multiple",
                      "spawnflags=1;OnEndTouch=!activator,AddOutput,basevelocity 0 30 800,0,-1");
    stage on = play("source", level_with(booster, booster, NULL), STANDING);
    stage_run(&on, 2);
    put_player(&on, 200, 0, 0);
    assert_vec_near(stage_read(&on, "player").velocity,
                    tn_scale(tn_vec(0, 30, 800), 1 + 0.5f / RATE), 0.01);
    stage_close(&on);
}

static void gravity_is_scaled_until_it_is_set_again_and_a_jump_keeps_its_speed(void **state)
{
    const char *const setters[] = {
        around_origin("trigger_gravity", "gravity=0.25"),
        around_origin("trigger_multiple",
                      "spawnflags=1;OnStartTouch=!activator,AddOutput,gravity .25,0,-1")};
    for (uint32_t i = 0; i < TN_COUNT(setters); i++) {
        stage on =
            play("source", level_with(setters[i], NULL), STANDING "[script player]\n4 = jump 1\n");
        run_until(&on, TN_EVENT_JUMPED, 1);
        stage_run(&on, RATE - 1);
        assert_near(stage_read(&on, "player").velocity.z, sqrt(2 * 800 * 57) - 200, 0.01);
        stage_close(&on);
    }
}

static void outputs_of_equal_delay_fire_last_first(void **state)
{
    stage on = play(
        "source",
        level_with(at_start("OnSpawn=gate,Open,,0,-1;OnSpawn=gate,Unlock,,0,-1"),
                   block("func_door", "targetname=gate;spawnflags=2048", 500, 0, 0, 564, 8, 64),
                   NULL),
        "");
    stage_run(&on, 2);
    assert_int_equal(stage_count(&on, TN_EVENT_OPENING), 1);
    stage_close(&on);
}

static void a_relay_is_deaf_until_its_last_output_has_arrived(void **state)
{
    for (int fast = 0; fast < 2; fast++) {
        stage on = play(
            "source",
            level_with(point("logic_relay",
                             text_of("targetname=relay;spawnflags=%d;OnTrigger=gate,Open,,1,-1",
                                     2 * fast)),
                       gate(), NULL),
            "");
        for (int i = 0; i < 4; i++) {
            send(&on, "relay", "Trigger");
            stage_run(&on, RATE * 3 / 8);
        }
        assert_int_equal(stage_count(&on, TN_EVENT_TRIGGERED), fast ? 4 : 2);
        stage_close(&on);
    }
}

static void a_push_has_a_direction_in_the_world(void **state)
{
    stage on =
        play("source",
             level_with(block("trigger_push",
                              "spawnflags=1;pushdir=0 0 0;angles=0 90 0;speed=64;origin=0 0 0",
                              -200, -200, 0, 200, 200, 64),
                        NULL),
             STANDING);
    stage_run(&on, 1 + RATE);
    assert_vec_near(stage_position(&on, "player"), tn_vec(64, 0, 0), SKIN);
    stage_close(&on);
}

static void a_door_with_the_old_flag_starts_open_and_closes(void **state)
{
    stage on = play("source",
                    level_with(block("func_door",
                                     "targetname=door;movedir=-90 0 0;wait=-1;spawnflags=1;"
                                     "OnFullyOpen=gate,Open,,0,-1",
                                     100, 0, 0, 108, 64, 64),
                               gate(), NULL),
                    "");
    assert_near(stage_read(&on, "door").bounds.min.z, 64, 0.001);
    send(&on, "door", "Close");
    run_until(&on, TN_EVENT_CLOSED, 1);
    assert_near(stage_read(&on, "door").bounds.min.z, 0, 0.001);
    assert_int_equal(run_until(&on, TN_EVENT_OPENING, 1).a, stage_id(&on, "gate"));
    stage_close(&on);
}

static void a_moving_door_ignores_toggle_and_use(void **state)
{
    stage on = play("source", level_with(gate(), NULL), "");
    send(&on, "gate", "Toggle");
    stage_run(&on, 8);
    send(&on, "gate", "Toggle");
    send(&on, "gate", "Use");
    run_until(&on, TN_EVENT_OPENED, 1);
    assert_int_equal(stage_count(&on, TN_EVENT_CLOSING), 0);
    stage_close(&on);
}

static void a_slider_goes_part_of_the_way_at_the_speed_that_it_is_told(void **state)
{
    stage on = play(
        "source",
        level_with(at_start("OnSpawn=s,SetPosition,0.75,0,-1;OnSpawn=s,SetSpeed,50,0,-1"),
                   block("func_movelinear", "targetname=s;movedistance=100", -4, -4, 0, 4, 4, 8),
                   NULL),
        "");
    stage_run(&on, 1 + RATE);
    assert_near(stage_position(&on, "s").x, 50, 0.01);
    stage_run(&on, RATE);
    assert_near(stage_position(&on, "s").x, 75, 0.01);
    stage_close(&on);
}

static stage ride_track(int flags)
{
    return play("source",
                level_with(block("func_tracktrain",
                                 text_of("targetname=car;target=a;origin=0 0 "
                                         "8;speed=100;startspeed=500;wheels=50;spawnflags=%d",
                                         flags),
                                 -32, -8, 0, 32, 8, 16),
                           point("path_track", "targetname=a;target=b;origin=0 0 8"),
                           point("path_track", "targetname=b;target=c;origin=50 0 8;speed=400"),
                           point("path_track", "targetname=c;target=d;origin=250 0 8"),
                           point("path_track", "targetname=d;origin=250 2000 8"), NULL),
                "");
}

static void a_track_train_keeps_a_nodes_speed_and_turns_with_its_track(void **state)
{
    stage on = ride_track(2);
    stage_run(&on, 2 * RATE);
    const tn_object car = stage_read(&on, "car");
    assert_vec_near(car.pose.position, tn_vec(250, 400, 8), 0.01);
    assert_vec_near(tn_bounds_half(car.bounds), tn_vec(8, 32, 8), 0.01);
    stage_close(&on);

    on = ride_track(16); /* a player could drive it, and its orientation is fixed */
    stage_run(&on, 4 * RATE);
    assert_vec_near(stage_read(&on, "car").bounds.max, tn_vec(250 + 32, 150 + 8, 16), 0.01);
    stage_close(&on);
}

/* With a friction of 20 it gains 0.4 of its speed a second. */
static void a_rotator_spins_up_by_its_friction(void **state)
{
    stage on = play("source",
                    level_with(block("func_rotating",
                                     "targetname=fan;maxspeed=100;fanfriction=20;spawnflags=17", -8,
                                     -8, 0, 8, 8, 8),
                               NULL),
                    "");
    stage_run(&on, RATE);
    assert_near(stage_read(&on, "fan").spin.z / TN_RADIANS_PER_DEGREE, 40, 0.1);
    stage_close(&on);
}

static void a_conveyor_carries_players_and_props_and_can_be_reversed(void **state)
{
    stage on = play(
        "source",
        level_with(block("func_conveyor", "targetname=belt;movedir=0 90 0;speed=64", -200, -900, 0,
                         200, 900, 8),
                   NULL),
        "[actor player]\nposition = 0 0 8\n[body crate]\nbox = 16 16 16\nposition = 100 0 16\n");
    for (int way = 1; way >= -1; way -= 2) {
        stage_run(&on, RATE);
        const tn_vec3 player = stage_position(&on, "player"), crate = stage_position(&on, "crate");
        stage_run(&on, RATE);
        assert_near(stage_position(&on, "player").y - player.y, way * 64, 0.5);
        assert_near(stage_position(&on, "crate").y - crate.y, way * 64, 0.5);
        send(&on, "belt", "ToggleDirection");
    }
    stage_close(&on);
}

static void a_hazard_can_double_its_damage_up_to_a_cap(void **state)
{
    stage on = play("source",
                    level_with(around_origin("trigger_hurt",
                                             "spawnflags=1;damage=4;damagemodel=1;damagecap=20"),
                               NULL),
                    STANDING);
    static const float doses[] = {2, 4, 8, 10, 10};
    for (uint32_t i = 0; i < TN_COUNT(doses); i++) {
        assert_near(run_until(&on, TN_EVENT_HURT, i + 1).number, doses[i], 0);
    }
    stage_close(&on);
}

static void a_floor_breaks_after_being_stood_on_and_takes_its_children_with_it(void **state)
{
    stage on =
        play("source",
             level_with(block("func_breakable", "targetname=ice;spawnflags=4;PressureDelay=1", -64,
                              -64, 90, 64, 64, 100),
                        block("func_brush", "parentname=ice", 100, 0, 0, 108, 8, 8), NULL),
             "[actor player]\nposition = 0 0 100\n");
    assert_int_equal(run_until(&on, TN_EVENT_REMOVED, 2).tick, 1 + RATE);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trigger_once_gives_each_output_once),
        cmocka_unit_test(flags_say_whether_a_trigger_takes_a_player_on_foot),
        cmocka_unit_test(filters_go_by_name_class_and_each_other),
        cmocka_unit_test(a_player_who_is_renamed_inside_a_filtered_teleporter_is_sent),
        cmocka_unit_test(two_boosters_in_one_tick_give_one_base_velocity),
        cmocka_unit_test(gravity_is_scaled_until_it_is_set_again_and_a_jump_keeps_its_speed),
        cmocka_unit_test(outputs_of_equal_delay_fire_last_first),
        cmocka_unit_test(a_relay_is_deaf_until_its_last_output_has_arrived),
        cmocka_unit_test(a_push_has_a_direction_in_the_world),
        cmocka_unit_test(a_door_with_the_old_flag_starts_open_and_closes),
        cmocka_unit_test(a_moving_door_ignores_toggle_and_use),
        cmocka_unit_test(a_slider_goes_part_of_the_way_at_the_speed_that_it_is_told),
        cmocka_unit_test(a_track_train_keeps_a_nodes_speed_and_turns_with_its_track),
        cmocka_unit_test(a_rotator_spins_up_by_its_friction),
        cmocka_unit_test(a_conveyor_carries_players_and_props_and_can_be_reversed),
        cmocka_unit_test(a_hazard_can_double_its_damage_up_to_a_cap),
        cmocka_unit_test(a_floor_breaks_after_being_stood_on_and_takes_its_children_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
