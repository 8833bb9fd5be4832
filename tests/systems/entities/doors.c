/* Doors, lifts and buttons, on levels of a few brushes. */
#include "maps.h"

#define WALKER "[actor player]\nposition = -200 0 0\n[script player]\n0 = forward 1\n"

/* Across the x axis: 8 thick, 128 wide and 128 high. */
static const char *door(const char *keys)
{
    return block("func_door", keys, 0, -64, 0, 8, 64, 128);
}

static void a_door_goes_by_its_size_less_its_lip_at_its_games_speed_and_wait(void **state)
{
    /* Quake II and III take a brush to be an inch larger each side. */
    static const struct {
        const char *game;
        double travel, speed, wait;
    } games[] = {{"quake", 120, 100, 3},
                 {"quake2", 122, 100, 3},
                 {"quake3", 122, 400, 2},
                 {"source", 128, 100, 4}};
    for (uint32_t i = 0; i < TN_COUNT(games); i++) {
        stage on = play(games[i].game,
                        level_with(door("targetname=gate;angle=-1;movedir=-90 0 0"), NULL), "");
        assert_int_equal(send(&on, "gate", "Use"), 1);
        const double began = (double)run_until(&on, TN_EVENT_OPENING, 1).tick;
        stage_run(&on, 2);
        assert_vec_near(stage_read(&on, "gate").velocity, tn_vec(0, 0, games[i].speed), 0.01);
        const double opened = (double)run_until(&on, TN_EVENT_OPENED, 1).tick;
        assert_near(opened - began, games[i].travel / games[i].speed * RATE, 1);
        assert_near(stage_read(&on, "gate").bounds.min.z, games[i].travel, 0.001);
        assert_near((double)run_until(&on, TN_EVENT_CLOSING, 1).tick - opened, games[i].wait * RATE,
                    1);
        run_until(&on, TN_EVENT_CLOSED, 1);
        stage_run(&on, 1);
        assert_near(stage_read(&on, "gate").bounds.min.z, 0, 0.001);
        assert_vec_near(stage_read(&on, "gate").velocity, tn_vec(0, 0, 0), 0);
        stage_close(&on);
    }
}

static void a_door_opens_for_whoever_enters_its_field_unless_it_has_a_name(void **state)
{
    stage on = play("quake3", level_with(door("angle=-1"), NULL), WALKER);
    assert_int_equal(run_until(&on, TN_EVENT_OPENING, 1).b, stage_id(&on, "player"));
    assert_between(stage_position(&on, "player").x + 16, -121, -121 + 320.0 / RATE);
    stage_run(&on, 2 * RATE);
    assert_above(stage_position(&on, "player").x, 100);
    assert_string_equal(stage_read(&on, "func_door.1").tag, "func_door");
    stage_close(&on);

    on = play("quake3", level_with(door("angle=-1;targetname=gate"), NULL), WALKER);
    stage_run(&on, 3 * RATE);
    assert_near(stage_position(&on, "player").x, -16, SKIN);
    stage_close(&on);
}

static void doors_work_as_one_by_team_or_in_quake_by_touching(void **state)
{
    static const struct {
        const char *game, *keys;
        uint32_t opened;
    } cases[] = {{"quake", "", 2},
                 {"quake", "spawnflags=4", 1},
                 {"quake3", "", 1},
                 {"quake3", "team=pair", 2}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        const char *left = text_of("targetname=left;angle=90;%s", cases[i].keys);
        const char *right = text_of("angle=270;%s", cases[i].keys);
        stage on = play(cases[i].game,
                        level_with(block("func_door", left, 0, 0, 0, 8, 64, 128),
                                   block("func_door", right, 0, -64, 0, 8, 0, 128), NULL),
                        "");
        send(&on, "left", "Use");
        stage_run(&on, RATE);
        assert_int_equal(stage_count(&on, TN_EVENT_OPENED), cases[i].opened);
        stage_close(&on);
    }
}

/* The door is open, and comes down on a player in the doorway. */
static stage under_a_door(const char *game, const char *keys, const char *who)
{
    return play(game,
                level_with(block("func_door", text_of("targetname=gate;angle=-2;lip=0;%s", keys),
                                 -32, -64, 128, 32, 64, 256),
                           NULL),
                who);
}

static void a_blocked_door_turns_back_and_does_its_damage(void **state)
{
    stage on = under_a_door("quake3", "dmg=7", "[actor player]\nposition = 0 0 0\n");
    send(&on, "gate", "Use");
    assert_int_equal(run_until(&on, TN_EVENT_BLOCKED, 1).b, stage_id(&on, "player"));
    assert_between(stage_read(&on, "gate").bounds.min.z, 72 - 400.0 / RATE, 72 + SKIN);
    run_until(&on, TN_EVENT_CLOSED, 1);
    assert_int_equal(stage_count(&on, TN_EVENT_HURT), 1);
    assert_near(stage_event(&on, TN_EVENT_HURT, 0).number, 7, 0);
    assert_vec_near(stage_position(&on, "player"), tn_vec(0, 0, 0), SKIN);
    stage_close(&on);
}

static void a_crusher_grinds_its_victim_dead_and_then_goes_on(void **state)
{
    stage on = under_a_door("quake3", "dmg=30;spawnflags=4", "[actor player]\nposition = 0 0 0\n");
    send(&on, "gate", "Use");
    run_until(&on, TN_EVENT_OPENED, 1);
    assert_int_equal(stage_count(&on, TN_EVENT_HURT), 4);
    assert_int_equal(stage_count(&on, TN_EVENT_DIED), 1);
    assert_vec_near(stage_position(&on, "player"), tn_vec(-1000, 0, 0), SKIN);
    stage_close(&on);
}

static void a_harmless_door_that_never_returns_waits_for_the_way_to_clear(void **state)
{
    stage on =
        under_a_door("source", "movedir=90 0 0;wait=-1", "[actor player]\nposition = 0 0 0\n");
    send(&on, "gate", "Open");
    stage_run(&on, 4 * RATE);
    assert_between(stage_read(&on, "gate").bounds.min.z, 72 - 100.0 / RATE, 72 + 100.0 / RATE);
    stage_command(&on, "player", (tn_command){.forward = 1});
    run_until(&on, TN_EVENT_OPENED, 1);
    assert_int_equal(stage_count(&on, TN_EVENT_DIED), 0);
    assert_above(stage_position(&on, "player").x, 48);
    stage_close(&on);
}

static void a_door_that_closes_on_a_prop_opens_again(void **state)
{
    stage on = play("source",
                    level_with(block("func_door", "targetname=gate;movedir=-90 0 0;spawnpos=1", -32,
                                     -64, 0, 32, 64, 128),
                               NULL),
                    "[body crate]\nbox = 32 32 32\nposition = 0 0 16\n");
    send(&on, "gate", "Close");
    assert_int_equal(run_until(&on, TN_EVENT_BLOCKED, 1).b, stage_id(&on, "crate"));
    run_until(&on, TN_EVENT_OPENED, 1);
    assert_vec_near(stage_position(&on, "crate"), tn_vec(0, 0, 16), 1);
    stage_close(&on);
}

/* The wedge's centre is nearer to its back than a ball within its bounds would have it. */
static void a_door_pushes_a_free_hull_along_and_turns_back_from_one_that_is_wedged(void **state)
{
    const char *wedge = scratch_text("wedge.obj", "v 0 0 -30\nv 0 0 30\nv 40 0 -30\nv 40 0 30\n"
                                                  "v 0 60 -30\nv 0 60 30\n");
    for (int is_wedged = 0; is_wedged < 2; is_wedged++) {
        stage on = play(
            "source",
            level_with(block("func_door", "targetname=gate;movedir=0 180 0;spawnpos=1;speed=40", 0,
                             -64, 0, 64, 64, 128),
                       NULL),
            text_of("[body it]\nhull = %s\nposition = 8 0 0\n[body post]\nkind = fixed\n"
                    "box = 8 99 99\nposition = %d 0 50\n",
                    wedge, is_wedged ? 56 : 200));
        send(&on, "gate", "Close");
        stage_run(&on, 2 * RATE);
        assert_int_equal(stage_count(&on, TN_EVENT_BLOCKED), is_wedged);
        assert_int_equal(stage_count(&on, TN_EVENT_CLOSED), !is_wedged);
        assert_true(is_wedged || stage_position(&on, "it").x > 63);
        stage_close(&on);
    }
}

static void a_closed_door_stops_a_thrown_prop_and_an_open_one_lets_it_through(void **state)
{
    static const char *const solvers[] = {"rigid-prop", "body-world"};
    for (uint32_t run = 0; run < 2 * TN_COUNT(solvers); run++) {
        const bool open = run % 2;
        stage on = stage_open(
            IN_INCHES
            "world = brush\nmover = source\nsolver = %s\nsystems = script, carry, entities\n"
            "[brush]\nfile = %s\n[body crate]\nbox = 16 16 16\nposition = -150 0 8\n"
            "[actor player]\nposition = -200 0 0\n[script player]\n0 = pitch -48\n"
            "8 = use 1\n16 = pitch 5\n128 = attack 1\n",
            RATE, solvers[run / 2], level_with(door("targetname=gate;angle=-1;wait=-1"), NULL));
        if (open) {
            send(&on, "gate", "Open");
        }
        run_until(&on, "thrown", 1);
        stage_run(&on, 2 * RATE);
        assert_true(open ? stage_position(&on, "crate").x > 100
                         : stage_position(&on, "crate").x < 0);
        stage_close(&on);
    }
}

static void a_source_door_swings_away_from_whoever_uses_it(void **state)
{
    for (int side = -1; side <= 1; side += 2) {
        stage on = play(
            "source",
            level_with(block("func_door_rotating", "targetname=gate;origin=0 -32 0;spawnflags=256",
                             -2, -32, 0, 2, 32, 112),
                       NULL),
            text_of("[actor player]\nposition = %d 0 0\nyaw = %d\n"
                    "[script player]\n8 = use 1\n",
                    60 * side, side < 0 ? 0 : 180));
        assert_near((double)run_until(&on, TN_EVENT_OPENED, 1).tick, 9 + 0.9 * RATE, 1);
        assert_vec_near(tn_bounds_centre(stage_read(&on, "gate").bounds),
                        tn_vec(-32 * side, -32, 56), 0.01);
        stage_close(&on);
    }
}

static void a_locked_door_refuses_until_it_is_unlocked(void **state)
{
    stage on =
        play("source", level_with(door("targetname=gate;movedir=-90 0 0;spawnflags=3072"), NULL),
             WALKER);
    stage_run(&on, 2 * RATE);
    assert_int_equal(stage_count(&on, TN_EVENT_OPENING), 0);
    send(&on, "gate", "Unlock");
    stage_run(&on, 2 * RATE);
    assert_above(stage_position(&on, "player").x, 24);
    stage_close(&on);
}

static void a_secret_door_that_is_shot_steps_aside_and_then_slides(void **state)
{
    stage on = play("quake",
                    level_with(block("func_door_secret", "angle=90", 0, -32, 0, 16, 32, 128), NULL),
                    "[actor player]\nposition = -500 0 0\n[script player]\n0 = attack 1\n");
    stage_run(&on, 1 + 16);
    assert_vec_near(stage_position(&on, "func_door_secret.1"), tn_vec(8 + 12.5f, 0, 64), 0.01);
    run_until(&on, TN_EVENT_OPENED, 1);
    assert_vec_near(stage_position(&on, "func_door_secret.1"), tn_vec(8 + 16, 64, 64), 0.01);
    stage_close(&on);
}

static void a_button_fires_its_target_when_it_is_in_and_after_its_delay(void **state)
{
    stage on =
        play("quake",
             level_with(block("func_button", "target=gate;delay=0.5", -100, -16, 32, -92, 16, 64),
                        door("targetname=gate;angle=-1"), NULL),
             WALKER);
    const double pressed = (double)run_until(&on, TN_EVENT_PRESSED, 1).tick;
    assert_near((double)run_until(&on, TN_EVENT_OPENING, 1).tick - pressed, (4.0 / 40 + 0.5) * RATE,
                1);
    stage_close(&on);
}

static void every_mover_rides_a_lift_in_inches_and_in_metres(void **state)
{
    static const char *const movers[] = {"source", "parkour", "kinematic"};
    const char *file =
        level_with(block("func_plat", "height=200", -64, -64, 192, 64, 64, 208), NULL);
    for (uint32_t run = 0; run < 2 * TN_COUNT(movers); run++) {
        stage on = stage_open("[simulation]\nunits = %s\n[scene]\ngravity = 0 0 -800 in/s2\n"
                              "[modules]\nworld = brush\nmover = %s\nsystems = entities\n"
                              "[brush]\nfile = %s\n[actor player]\nposition = 0 0 9 in\n",
                              run % 2 ? "metre" : "inch", movers[run / 2], file);
        const float inch = on.sim->host->inch;
        assert_near((double)run_until(&on, TN_EVENT_RAISED, 1).tick, 1 + 200.0 / 150 * 60, 1);
        stage_run(&on, 600);
        assert_near(stage_position(&on, "player").z / inch, 208, SKIN);
        assert_int_equal(stage_count(&on, TN_EVENT_LOWERING), 0);

        tn_body_set_position(on.bodies, stage_id(&on, "player"), tn_vec(500 * inch, 0, 0));
        run_until(&on, TN_EVENT_LOWERED, 1);
        assert_near(stage_read(&on, "func_plat.1").bounds.max.z / inch, 8, 0.01);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_goes_by_its_size_less_its_lip_at_its_games_speed_and_wait),
        cmocka_unit_test(a_door_opens_for_whoever_enters_its_field_unless_it_has_a_name),
        cmocka_unit_test(doors_work_as_one_by_team_or_in_quake_by_touching),
        cmocka_unit_test(a_blocked_door_turns_back_and_does_its_damage),
        cmocka_unit_test(a_crusher_grinds_its_victim_dead_and_then_goes_on),
        cmocka_unit_test(a_harmless_door_that_never_returns_waits_for_the_way_to_clear),
        cmocka_unit_test(a_door_that_closes_on_a_prop_opens_again),
        cmocka_unit_test(a_door_pushes_a_free_hull_along_and_turns_back_from_one_that_is_wedged),
        cmocka_unit_test(a_closed_door_stops_a_thrown_prop_and_an_open_one_lets_it_through),
        cmocka_unit_test(a_source_door_swings_away_from_whoever_uses_it),
        cmocka_unit_test(a_locked_door_refuses_until_it_is_unlocked),
        cmocka_unit_test(a_secret_door_that_is_shot_steps_aside_and_then_slides),
        cmocka_unit_test(a_button_fires_its_target_when_it_is_in_and_after_its_delay),
        cmocka_unit_test(every_mover_rides_a_lift_in_inches_and_in_metres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
