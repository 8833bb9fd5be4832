/* Where the Quake games differ. Expected values are those of id Software's published game code. */
#include "maps.h"

static float damage_in(const char *game, const char *liquid)
{
    const char *pool =
        made_of(text_of("*%s 0 0 0 1 1", liquid), block("func_group", "", -99, -99, 0, 99, 99, 16));
    stage on = play(game, level_with(pool, NULL), "health = 10000\n" STANDING);
    stage_run(&on, 7 * RATE);
    float damage = 0;
    for (uint32_t i = 0; i < stage_count(&on, TN_EVENT_HURT); i++) {
        damage += stage_event(&on, TN_EVENT_HURT, i).number;
    }
    stage_close(&on);
    return damage / 7;
}

/* A tenth of a second is 6 ticks, which is 7% short. */
static void each_game_has_its_own_damage_a_second_in_shallow_liquid(void **state)
{
    assert_near(damage_in("quake", "slime"), 4, 0.01);
    assert_near(damage_in("quake", "lava"), 50, 0.01);
    assert_near(damage_in("quake2", "slime"), 10, 0.8);
    assert_near(damage_in("quake2", "lava"), 30, 2.4);
    assert_near(damage_in("quake3", "slime"), 10 / 0.7, 0.01);
    assert_near(damage_in("quake3", "lava"), 30 / 0.7, 0.01);
    assert_near(damage_in("source", "slime"), 0, 0);
}

static void a_trigger_with_health_is_solid_and_only_a_shot_fires_it(void **state)
{
    stage on =
        play("quake",
             level_with(block("trigger_once", "health=1;target=gate", 100, -64, 0, 108, 64, 128),
                        gate(), NULL),
             STANDING "[script player]\n0 = forward 1\n64 = attack 1\n");
    stage_run(&on, RATE);
    assert_near(stage_position(&on, "player").x, 100 - 16, SKIN);
    assert_int_equal(run_until(&on, TN_EVENT_OPENING, 1).tick, RATE + 1);
    stage_run(&on, RATE);
    assert_above(stage_position(&on, "player").x, 200);
    stage_close(&on);
}

static void quake3_leaves_out_what_is_for_other_modes(void **state)
{
    static const struct {
        const char *mode, *keys;
        bool there;
    } walls[] = {{"auto", "gametype=ctf", false},
                 {"auto", "gametype=ffa, team", true},
                 {"ctf", "gametype=ctf", true},
                 {"team", "gametype=ctf", false},
                 {"ctf", "notteam=1", false},
                 {"ctf", "notfree=1", true},
                 {"single", "notfree=1", false},
                 {"single", "notsingle=1", false},
                 {"auto", "notq3a=1", false},
                 {"auto", "notta=1", true},
                 {"tournament", "!gametype=tournament", false}};
    for (uint32_t i = 0; i < TN_COUNT(walls); i++) {
        stage on =
            play("quake3", level_with(block("func_static", walls[i].keys, 0, 0, 0, 8, 8, 8), NULL),
                 text_of("mode = %s\n", walls[i].mode));
        assert_int_equal(on.bodies->next(on.bodies, TN_ID_NONE) != TN_ID_NONE, walls[i].there);
        stage_close(&on);
    }
}

static void a_teams_trigger_is_dead_where_there_are_no_teams(void **state)
{
    for (int teams = 0; teams < 2; teams++) {
        stage on =
            play("quake3", level_with(around_origin("trigger_multiple", "spawnflags=1"), NULL),
                 text_of("mode = %s\n" STANDING, teams ? "ctf" : "deathmatch"));
        stage_run(&on, 2);
        assert_int_equal(stage_count(&on, TN_EVENT_TRIGGERED), teams);
        stage_close(&on);
    }
}

static void a_second_use_starts_quake3s_delay_again(void **state)
{
    stage on =
        play("quake3",
             level_with(point("target_delay", "targetname=late;target=gate"), gate(), NULL), "");
    send(&on, "late", "Use");
    stage_run(&on, RATE / 2);
    send(&on, "late", "Use");
    assert_int_equal(run_until(&on, TN_EVENT_OPENING, 1).tick, RATE / 2 + 1 + RATE);
    stage_close(&on);
}

static void quake2s_timer_and_triggered_trigger_start_late(void **state)
{
    stage on =
        play("quake2",
             level_with(point("func_timer", "spawnflags=1;wait=2;pausetime=0.5;target=once"),
                        around_origin("trigger_once", "targetname=once;spawnflags=1;target=gate"),
                        gate(), NULL),
             STANDING);
    assert_near((double)run_until(&on, TN_EVENT_OPENING, 1).tick, (1 + 0.5 + 2) * RATE, 1);
    stage_close(&on);
}

static void a_slick_floor_has_no_friction_and_quake3s_air_acceleration(void **state)
{
    const char *rink =
        made_of("common/slick 0 0 0 1 1", block("func_group", "", -999, -99, 0, 999, 99, 8));
    stage on = play("quake3", level_with(rink, NULL),
                    "[source]\npreset = quake3\n[actor player]\nposition = 0 0 8\n"
                    "[script player]\n4 = forward 1\n36 = forward 0\n");
    stage_run(&on, 2 * RATE);
    assert_near(stage_read(&on, "player").velocity.x, 320 * 0.5, 0.01);
    stage_close(&on);
}

static void quake2s_flags_make_a_floor_slick_or_a_conveyor(void **state)
{
    const char *ice =
        made_of("e1u1/a 0 0 0 1 1 0 2 0", block("func_group", "", -999, 100, 0, 999, 300, 8));
    const char *belt =
        made_of("e1u1/a 0 0 0 1 1 1048577 0 0", block("func_group", "", -999, -99, 0, 999, 99, 8));
    stage on = play("auto", level_with(ice, belt, NULL),
                    "[actor player]\nposition = 0 0 8\n[actor skater]\nposition = 0 200 8\n"
                    "[script skater]\n4 = velocity 90 0 0\n");
    stage_run(&on, 2 * RATE);
    assert_near(stage_read(&on, "skater").velocity.x, 90, 0.01);
    assert_vec_near(stage_read(&on, "player").velocity, tn_vec(-100, 0, 0), 0.01);
    stage_close(&on);
}

static void moving_water_is_swum_in_where_it_is_now(void **state)
{
    const char *flood =
        made_of("*water 0 0 0 1 1", block("func_water", "targetname=flood;angle=-1;speed=200", -99,
                                          -99, -200, 99, 99, 0));
    stage on = play("quake2", level_with(flood, NULL), STANDING);
    stage_run(&on, 4);
    assert_int_equal(stage_actor(&on, "player").mover.water_level, 0);
    send(&on, "flood", "Use");
    run_until(&on, TN_EVENT_OPENED, 1);
    assert_int_equal(stage_actor(&on, "player").mover.water_level, 3);
    stage_close(&on);
}

/* At 500 in/s2 it takes 0.4 s and 40 in to reach 200 in/s, and the same to stop. */
static void quake2s_lift_gathers_speed_and_loses_it(void **state)
{
    stage on = play("quake2",
                    level_with(block("func_plat", "height=280", -64, -64, 280, 64, 64, 288), NULL),
                    "[actor player]\nposition = 0 0 8\n");
    const uint64_t start = run_until(&on, TN_EVENT_RISING, 1).tick;
    stage_run(&on, RATE / 4);
    assert_near(stage_position(&on, "player").z, 8 + 500 * 0.25 * 0.25 / 2, SKIN);
    assert_near((double)(run_until(&on, TN_EVENT_RAISED, 1).tick - start), 1.8 * RATE, 1);
    stage_close(&on);
}

static void a_secret_door_rests_for_a_second_between_its_moves(void **state)
{
    stage on = play(
        "quake",
        level_with(block("func_door_secret", "targetname=door", 0, 0, 0, 100, 25, 64), NULL), "");
    send(&on, "door", "Use");
    assert_near((double)run_until(&on, TN_EVENT_OPENED, 1).tick, 1 + (0.5 + 1 + 2) * RATE, 1);
    stage_close(&on);
}

/* Its speed and its acceleration then count by the tenth of a second: 200 in/s and 200 in/s2. */
static void a_quake2_door_with_an_acceleration_eases(void **state)
{
    stage on =
        play("quake2",
             level_with(block("func_door", "targetname=gate;angle=0;lip=2;speed=20;accel=2;decel=2",
                              0, 0, 0, 400, 8, 64),
                        NULL),
             "");
    send(&on, "gate", "Use");
    stage_run(&on, 1 + RATE / 2);
    assert_near(stage_read(&on, "gate").bounds.min.x, 25, 0.1);
    assert_near((double)run_until(&on, TN_EVENT_OPENED, 1).tick / RATE, 3, 2.0 / RATE);
    stage_close(&on);
}

/* It gains 400 in/s2 for 0.5 s and 50 in, and loses 100 in/s2 for 2 s and 200 in, either way. */
static void a_quake2_door_gains_and_loses_speed_each_at_its_own_rate(void **state)
{
    const char *keys = "targetname=gate;angle=0;lip=2;speed=20;accel=4;decel=1;spawnflags=32";
    stage on = play("quake2", level_with(block("func_door", keys, 0, 0, 0, 400, 8, 64), NULL), "");
    for (int way = 1; way >= -1; way -= 2) {
        send(&on, "gate", "Use");
        stage_run(&on, 1 + RATE / 2);
        assert_near(stage_read(&on, "gate").bounds.min.x, 200 - way * 150, 0.1);
        stage_run(&on, 7 * RATE / 4);
        assert_near(stage_read(&on, "gate").bounds.min.x, 200 + way * 150, 0.1);
        stage_run(&on, RATE + 1);
        assert_int_equal(stage_count(&on, way > 0 ? TN_EVENT_OPENED : TN_EVENT_CLOSED), 1);
    }
    /* Turned back at full speed and 100 in out, it starts from rest. */
    send(&on, "gate", "Use");
    stage_run(&on, 3 * RATE / 4);
    send(&on, "gate", "Use");
    stage_run(&on, 1 + RATE / 4);
    assert_near(stage_read(&on, "gate").bounds.min.x, 100 - 12.5, 0.1);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_game_has_its_own_damage_a_second_in_shallow_liquid),
        cmocka_unit_test(a_trigger_with_health_is_solid_and_only_a_shot_fires_it),
        cmocka_unit_test(quake3_leaves_out_what_is_for_other_modes),
        cmocka_unit_test(a_teams_trigger_is_dead_where_there_are_no_teams),
        cmocka_unit_test(a_second_use_starts_quake3s_delay_again),
        cmocka_unit_test(quake2s_timer_and_triggered_trigger_start_late),
        cmocka_unit_test(a_slick_floor_has_no_friction_and_quake3s_air_acceleration),
        cmocka_unit_test(quake2s_flags_make_a_floor_slick_or_a_conveyor),
        cmocka_unit_test(moving_water_is_swum_in_where_it_is_now),
        cmocka_unit_test(quake2s_lift_gathers_speed_and_loses_it),
        cmocka_unit_test(a_secret_door_rests_for_a_second_between_its_moves),
        cmocka_unit_test(a_quake2_door_with_an_acceleration_eases),
        cmocka_unit_test(a_quake2_door_gains_and_loses_speed_each_at_its_own_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
