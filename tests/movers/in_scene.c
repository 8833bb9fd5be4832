/* The movers in a whole simulation: together, on lifts, out of solids and round the course. */
#include "support/stage.h"

static const char *const capsules[] = {"kinematic", "parkour"};

/* A floor at 0 with a stair of 8 in from x = 100 in on, as the lines that choose and fill a world.
 */
static const char *level_in(const char *world, bool metric)
{
    static const int boxes[2][6] = {{-500, -500, -16, 2000, 500, 0}, {100, -500, 0, 2000, 500, 8}};
    const char *blocks = "";
    const char *brushes = "";
    for (int i = 0; i < 2; i++) {
        const int *b = boxes[i];
        blocks = text_of("%s[block b%d]\nmin = %d %d %d in\nmax = %d %d %d in\n", blocks, i, b[0],
                         b[1], b[2], b[3], b[4], b[5]);
        static const char *const faces[] = {
            "( %1$d 0 0 ) ( %1$d 1 0 ) ( %1$d 0 1 )", "( 0 %1$d 0 ) ( 0 %1$d 1 ) ( 1 %1$d 0 )",
            "( 0 0 %1$d ) ( 1 0 %1$d ) ( 0 1 %1$d )", "( %1$d 0 0 ) ( %1$d 0 1 ) ( %1$d 1 0 )",
            "( 0 %1$d 0 ) ( 1 %1$d 0 ) ( 0 %1$d 1 )", "( 0 0 %1$d ) ( 0 1 %1$d ) ( 1 0 %1$d )"};
        brushes = text_of("%s{\n", brushes);
        for (int side = 0; side < 6; side++) {
            brushes = text_of("%s%s stone 0 0 0 1 1\n", brushes, text_of(faces[side], b[side]));
        }
        brushes = text_of("%s}\n", brushes);
    }
    scratch_text("level.map", "{\n\"classname\" \"worldspawn\"\n%s}\n", brushes);
    if (strcmp(world, "boxes") == 0) {
        return text_of("world = boxes\n%s", blocks);
    }
    if (strcmp(world, "mesh") == 0) {
        scratch_text("level.obj", "v -500 -500 0\nv 100 -500 0\nv 100 500 0\nv -500 500 0\n"
                                  "v 100 -500 8\nv 2000 -500 8\nv 2000 500 8\nv 100 500 8\n"
                                  "f 1 2 3 4\nf 5 6 7 8\nf 2 5 8 3\n");
        return text_of("world = mesh\n[mesh]\nfile = level.obj\nup = z\nscale = %s\n",
                       metric ? "0.0254" : "1");
    }
    return "world = brush\n[brush]\nfile = level.map\n";
}

static const struct {
    const char *name;
    float speed; /* in m/s */
} movers[] = {{"source", 8.128f}, {"kinematic", 6}, {"parkour", 7.5f}};

static const char *const worlds[] = {"boxes", "brush", "mesh"};

static void check_running_on_the_stair(const stage *on, const char *actor, float speed)
{
    const tn_host *host = on->sim->host;
    const tn_mover_state now = stage_actor(on, actor).mover;
    assert_near(now.position.z / host->inch, 8, 0.04);
    assert_vec_near(tn_scale(now.velocity, 1 / host->metre), tn_vec(speed, 0, 0), 1e-3);
    assert_string_equal(on->actors->mode_name(on->actors, stage_id(on, actor)), "grounded");
}

static void all_three_share_a_scene_on_every_world_in_both_units(void **state)
{
    for (uint32_t i = 0; i < 2 * TN_COUNT(worlds); i++) {
        const bool metric = i % 2;
        const char *actors = "";
        for (int m = 0; m < 3; m++) {
            actors = text_of("%s[actor %s]\nmover = %s\nposition = 0 %d 0 in\n"
                             "[script %s]\n0 = forward 1\n",
                             actors, movers[m].name, movers[m].name, 100 * m, movers[m].name);
        }
        stage on = stage_open("%smover = source, kinematic, parkour\nsystems = script\n%s%s",
                              metric ? text_of(IN_METRES, 60) : text_of(IN_INCHES, 64),
                              level_in(worlds[i / 2], metric), actors);
        stage_run(&on, 120);
        for (int m = 0; m < 3; m++) {
            check_running_on_the_stair(&on, movers[m].name, movers[m].speed);
        }
        stage_close(&on);
    }
}

static void the_swap_is_one_line(void **state)
{
    for (int m = 0; m < 3; m++) {
        stage on = stage_open(IN_METRES "mover = %s\nsystems = script\n%s"
                                        "[source]\nauto_hop = on\n[parkour]\nslide_drag = 1\n"
                                        "[actor player]\n[script player]\n0 = forward 1\n",
                              60, movers[m].name, level_in("boxes", true));
        stage_run(&on, 120);
        check_running_on_the_stair(&on, "player", movers[m].speed);
        stage_close(&on);
    }
}

static void a_capsule_rides_a_reversing_lift_whichever_was_made_first(void **state)
{
    static const char *const lift = "[body lift]\nkind = kinematic\nbox = 4 4 1\n";
    static const char *const rider = "[actor rider]\nposition = 0 0 0.5\n";
    const char *script = "";
    for (int turn = 0; turn < 30; turn++) {
        script =
            text_of("%s%d = velocity 0 0 %s2.4\n", script, 1 + 120 * turn, turn % 2 ? "-" : "");
    }
    for (int i = 0; i < 4; i++) {
        stage on = stage_open(IN_METRES "mover = %s\nsystems = script\n%s%s[script lift]\n%s", 60,
                              capsules[i / 2], i % 2 ? lift : rider, i % 2 ? rider : lift, script);
        for (int tick = 0; tick < 3600; tick++) {
            stage_run(&on, 1);
            const tn_mover_state now = stage_actor(&on, "rider").mover;
            assert_int_equal(now.ground, stage_id(&on, "lift"));
            assert_between(now.position.z - stage_position(&on, "lift").z, 0.4999, 0.5009);
        }
        stage_close(&on);
    }
}

static void a_jump_on_a_moving_platform_comes_down_on_it(void **state)
{
    static const char *const velocities[] = {"3 0 0", "0 0 2.4", "0 0 -2.4"};
    for (int i = 0; i < 6; i++) {
        stage on = stage_open(IN_METRES "mover = %s\nsystems = script\n"
                                        "[body lift]\nkind = kinematic\nbox = 4 4 1\n"
                                        "[actor rider]\nposition = 0 0 0.5\n"
                                        "[script lift]\n1 = velocity %s\n"
                                        "[script rider]\n30 = jump 1\n",
                              60, capsules[i % 2], velocities[i / 2]);
        stage_run(&on, 150);
        assert_int_equal(stage_count(&on, TN_EVENT_LANDED), 1);
        assert_near(stage_event(&on, TN_EVENT_LANDED, 0).tick, 30 + 60 * 2 * 5 / 9.81, 2.5);
        assert_vec_near(tn_sub(stage_position(&on, "rider"), stage_position(&on, "lift")),
                        tn_vec(0, 0, 0.5f), 0.15);
        stage_close(&on);
    }
}

static void a_capsule_gets_out_of_a_slope_but_is_not_thrown_out_of_a_mountain(void **state)
{
    for (int i = 0; i < 2; i++) {
        /* The slab's top is 1 / cos 30 above its centre, and a cap of radius 0.4 rests
         * 0.4 / cos 30 - 0.4 higher still: at 1.2166. */
        stage on =
            stage_open(IN_METRES "mover = %s\n"
                                 "[body slope]\nkind = fixed\nbox = 9 9 2\nrotation = 0 30 0\n"
                                 "[actor shallow]\nposition = 0 0 1.1589\n"
                                 "[body rock]\nkind = fixed\nbox = 10 10 10\nposition = 50 0 0\n"
                                 "[actor deep]\nposition = 50 0 -1\n",
                       60, capsules[i]);
        stage_run(&on, 2);
        const tn_actor_state shallow = stage_actor(&on, "shallow");
        assert_int_equal(shallow.flags, 0);
        assert_near(tn_dot(shallow.mover.position, tn_vec(0.5f, 0, 0.866025f)), 1.2166 * 0.866025,
                    0.003);
        assert_near(shallow.mover.position.x, 0, 0.05);
        stage_run(&on, 60);
        assert_int_equal(stage_actor(&on, "deep").flags, TN_ACTOR_STUCK);
        assert_vec_near(stage_position(&on, "deep"), tn_vec(50, 0, -1), 0);
        assert_int_equal(stage_count(&on, TN_EVENT_STUCK), 1);
        stage_close(&on);
    }
}

/* A wall whose face is at y = 0.5 and whose top is at that height, beside a runner in the air. */
static stage open_moving_wall(int rate, tn_vec3 velocity, float top, const char *lines)
{
    stage on = stage_open(IN_METRES "mover = parkour\nsystems = script\n"
                                    "[body wall]\nkind = kinematic\nbox = 400 4 100\n"
                                    "position = 0 2.5 %g\n[actor runner]\n%s",
                          rate, top - 50, lines);
    stage_run(&on, 1);
    tn_body_set_velocity(on.bodies, stage_id(&on, "wall"), velocity);
    return on;
}

/* Runs for a second in one mode, and returns how far the runner went over the wall. */
static tn_vec3 way_over_wall(stage *on, int rate, const char *mode)
{
    const tn_vec3 start = tn_sub(stage_position(on, "runner"), stage_position(on, "wall"));
    for (int tick = 0; tick < rate; tick++) {
        stage_run(on, 1);
        assert_string_equal(on->actors->mode_name(on->actors, stage_id(on, "runner")), mode);
    }
    return tn_sub(tn_sub(stage_position(on, "runner"), stage_position(on, "wall")), start);
}

static const tn_vec3 wall_velocities[] = {{5, 0, 0},  {-5, 0, 0}, {7.5f, 0, 0},
                                          {20, 0, 0}, {0, 3, 0},  {0, -3, 0},
                                          {0, 0, 3},  {0, 0, -3}, {4, 8, 2}};

static void a_moving_wall_carries_a_runner_and_a_hop_keeps_its_velocity(void **state)
{
    for (uint32_t i = 0; i < 2 * TN_COUNT(wall_velocities); i++) {
        const int rate = i % 2 ? 30 : 144;
        const tn_vec3 velocity = wall_velocities[i / 2];
        stage on = open_moving_wall(rate, velocity, 50,
                                    "position = 0 0.09 0\nvelocity = 7.5 0 0\n"
                                    "[script runner]\n0 = forward 1, side -0.04\n2 = side 0\n");
        stage_run(&on, rate / 2);
        assert_vec_near(way_over_wall(&on, rate, "wall_run"), tn_vec(7.5f, 0, -0.2f), 0.01);
        stage_command(&on, "runner", (tn_command){.forward = 1, .buttons = TN_BUTTON_JUMP});
        stage_run(&on, 1);
        const tn_vec3 hop = tn_vec(7.5f, -4, 5 - 9.81f / (float)rate);
        assert_vec_near(stage_actor(&on, "runner").mover.velocity, tn_add(velocity, hop), 0.06);
        stage_close(&on);
    }
}

static void a_wall_that_is_already_moving_can_be_joined(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(wall_velocities); i++) {
        const tn_vec3 velocity = wall_velocities[i];
        stage on = open_moving_wall(60, velocity, 50, "position = 0 -0.1 0\n");
        tn_body_set_velocity(on.bodies, stage_id(&on, "runner"), tn_vec(7.5f, velocity.y + 1, 0));
        stage_command(&on, "runner", (tn_command){.forward = 1, .side = -0.04f});
        stage_run(&on, 40);
        assert_vec_near(way_over_wall(&on, 60, "wall_run"), tn_vec(7.5f, 0, -0.2f), 0.03);
        stage_close(&on);
    }
}

static void a_moving_ledge_carries_a_climber_who_then_stands_on_it(void **state)
{
    for (uint32_t i = 0; i < 2 * TN_COUNT(wall_velocities); i++) {
        const int rate = i % 2 ? 30 : 144;
        stage on = open_moving_wall(rate, wall_velocities[i / 2], 1.9f,
                                    "position = 0 0.09 0\nyaw = 90\n"
                                    "[script runner]\n0 = forward 1\n2 = forward 0\n");
        stage_run(&on, rate);
        assert_vec_near(way_over_wall(&on, rate, "ledge_grab"), tn_vec(0, 0, 0), 0.01);
        stage_command(&on, "runner", (tn_command){.yaw = 90, .buttons = TN_BUTTON_JUMP});
        stage_run(&on, 3 * rate / 2);
        assert_vec_near(way_over_wall(&on, rate, "grounded"), tn_vec(0, 0, 0), 0.01);
        stage_close(&on);
    }
}

static void the_course_is_finished_through_every_state_and_each_is_an_event(void **state)
{
    static const char *const expected = " grounded slide bullet_jump airborne grounded airborne "
                                        "aim_glide grounded airborne wall_run airborne double_jump "
                                        "airborne grounded airborne wall_run ledge_grab airborne "
                                        "grounded airborne swimming ladder grounded";
    stage on = stage_around(sim_open_file(source_path("config/parkour.ini"), NULL));
    const char *states = "";
    for (int tick = 0; tick < 1200; tick++) {
        stage_run(&on, 1);
        const tn_event *change = tn_event_find(on.events, "state_changed", stage_id(&on, "runner"));
        states = change ? text_of("%s %s", states, change->text) : states;
    }
    assert_string_equal(states, expected);
    assert_int_equal(stage_count(&on, TN_EVENT_ENTERED), 1);
    assert_int_equal(stage_count(&on, TN_EVENT_LEFT), 0);
    stage_close(&on);
}

static void the_course_is_not_finished_without_any_one_move(void **state)
{
    static const char *const bans[] = {
        "parkour.slide_after_grounded=off",
        "parkour.bullet_jump_after_slide=off",
        "parkour.aim_glide_after_airborne=off",
        "parkour.wall_run_after_airborne=off",
        "parkour.wall_hop_after_wall_run=off",
        "parkour.double_jump_after_wall_hop=off",
        "parkour.wall_climb_time=0",
        "parkour.ledge_speed=0.1",
        "parkour.swim_speed=0",
        "parkour.ladder_speed=0",
    };
    for (uint32_t i = 0; i < TN_COUNT(bans); i++) {
        stage on = stage_around(sim_open_file(source_path("config/parkour.ini"), bans[i], NULL));
        stage_run(&on, 1200);
        assert_int_equal(stage_count(&on, TN_EVENT_ENTERED), 0);
        stage_close(&on);
    }
}

static void a_mover_without_memory_fails_cleanly(void **state)
{
    sim_fail_each_allocation(0, 2, "[modules]\nmover = source, kinematic, parkour\n[actor a]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_three_share_a_scene_on_every_world_in_both_units),
        cmocka_unit_test(the_swap_is_one_line),
        cmocka_unit_test(a_capsule_rides_a_reversing_lift_whichever_was_made_first),
        cmocka_unit_test(a_jump_on_a_moving_platform_comes_down_on_it),
        cmocka_unit_test(a_capsule_gets_out_of_a_slope_but_is_not_thrown_out_of_a_mountain),
        cmocka_unit_test(a_moving_wall_carries_a_runner_and_a_hop_keeps_its_velocity),
        cmocka_unit_test(a_wall_that_is_already_moving_can_be_joined),
        cmocka_unit_test(a_moving_ledge_carries_a_climber_who_then_stands_on_it),
        cmocka_unit_test(the_course_is_finished_through_every_state_and_each_is_an_event),
        cmocka_unit_test(the_course_is_not_finished_without_any_one_move),
        cmocka_unit_test(a_mover_without_memory_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
