#include "support/stage.h"

#include <tenon/carry.h>

#define ON_A_FLOOR                                                                                 \
    IN_INCHES "world = boxes\nmover = source\nsolver = rigid-prop\nsystems = carry\n"              \
              "[block floor]\nmin = -4096 -4096 -16\nmax = 4096 4096 0\n"
/* Its first blow counts for nothing, which leaves the push. */
#define WEIGHTLESS_PLAYER "[actor player]\nmass = 0.01\n"
#define CUBE_AHEAD "[actor player]\n[body cube]\nbox = 24 24 24\nposition = 60 0 12\n"

static const float PITCH_AT_THE_CUBE = -40;

static tn_id held(const stage *on)
{
    const tn_carry *carry = sim_table(on->sim, TN_CARRY);
    return carry->held(carry, stage_id(on, "player"));
}

static void play(stage *on, tn_command command, int ticks)
{
    stage_command(on, "player", command);
    stage_run(on, ticks);
}

static void pick_up_the_cube(stage *on)
{
    play(on, (tn_command){.pitch = PITCH_AT_THE_CUBE, .buttons = TN_BUTTON_USE}, 2);
    assert_int_equal(held(on), stage_id(on, "cube"));
    play(on, (tn_command){0}, 64);
}

static void a_push_accelerates_by_its_force_less_friction(void **state)
{
    stage on = stage_open(ON_A_FLOOR WEIGHTLESS_PLAYER
                          "[body crate]\nbox = 32 32 32\n"
                          "position = 32.5 0 16\nmass = 100\nfriction = 0.05\n",
                          64);
    stage_run(&on, 8);
    play(&on, (tn_command){.forward = 1}, 16);
    const double acceleration = 1000 / 0.0254 / 100 - sqrt(0.05 * 0.8) * 800;
    assert_near(stage_read(&on, "crate").velocity.x, acceleration / 4, 1);
    stage_close(&on);
}

static void one_long_push_is_one_collision(void **state)
{
    /* A lighter crate is knocked well ahead, and those are separate collisions. */
    for (int mass = 15; mass < 60; mass += 10) {
        stage on = stage_open(ON_A_FLOOR "[actor player]\n[body crate]\nbox = 32 32 32\n"
                                         "position = 96 0 16\nmass = %d\n",
                              64, mass);
        play(&on, (tn_command){.forward = 1}, 256);
        assert_above(stage_position(&on, "crate").x, 196);
        /* And each of the two with the floor. */
        assert_int_equal(stage_count(&on, TN_EVENT_COLLISION_STARTED), 3);
        stage_close(&on);
    }
}

static void friction_holds_a_prop_that_is_too_heavy(void **state)
{
    /* 1000 N slides at most 61.5 kg against a friction of 0.8 at this gravity. */
    for (int mass = 55; mass <= 70; mass += 15) {
        stage on = stage_open(ON_A_FLOOR WEIGHTLESS_PLAYER "[body crate]\nbox = 32 32 32\n"
                                                           "position = 40 0 16\nmass = %d\n",
                              64, mass);
        play(&on, (tn_command){.forward = 1}, 192);
        const float moved = stage_position(&on, "crate").x - 40;
        assert_between(moved, mass < 61 ? 100 : -0.1, mass < 61 ? 400 : 0.1);
        stage_close(&on);
    }
}

static void a_push_goes_where_the_player_asks_and_no_faster_than_a_run(void **state)
{
    stage on =
        stage_open(ON_A_FLOOR "[actor player]\n"
                              "[body left]\nbox = 24 24 24\nposition = 0 29 12\nmass = 1\n"
                              "[body right]\nbox = 24 24 24\nposition = 0 -29 12\nmass = 1\n",
                   64);
    stage_command(&on, "player", (tn_command){.side = 1});
    float fastest = 0;
    for (int tick = 0; tick < 64; tick++) {
        stage_run(&on, 1);
        fastest = tn_max(fastest, -stage_read(&on, "right").velocity.y);
    }
    assert_between(fastest, 300, 320);
    assert_vec_near(stage_position(&on, "left"), tn_vec(0, 29, 12), 0.1);
    stage_close(&on);
}

static void a_held_prop_hangs_ahead_of_the_eye_whatever_it_weighs(void **state)
{
    for (int mass = 1; mass <= 10000; mass *= 100) {
        stage on = stage_open(ON_A_FLOOR CUBE_AHEAD "mass = %d\n", 64, mass);
        pick_up_the_cube(&on);
        assert_vec_near(stage_position(&on, "cube"), tn_vec(72, 0, 56), 0.25);
        assert_int_equal(stage_count(&on, TN_EVENT_GRABBED), 1);
        stage_close(&on);
    }
}

static void only_a_pickable_prop_in_range_and_in_sight_is_grabbed(void **state)
{
    const char *const cases[] = {
        "position = 60 0 64\npickable = off\n",
        "position = 93 0 64\n",
        "position = 60 0 64\n[block glass]\nmin = 30 -50 0\nmax = 31 50 99\n",
        "position = 60 0 64\nkind = fixed\n",
        "position = 91 0 64\n",
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        stage on =
            stage_open(ON_A_FLOOR "[actor player]\n[body cube]\nbox = 24 24 24\n%s", 64, cases[i]);
        play(&on, (tn_command){.buttons = TN_BUTTON_USE}, 2);
        assert_int_equal(held(&on) != TN_ID_NONE, i == TN_COUNT(cases) - 1);
        stage_close(&on);
    }
}

static void a_held_prop_follows_the_yaw_and_stays_on_its_side(void **state)
{
    stage on = stage_open(ON_A_FLOOR CUBE_AHEAD "rotation = 90 0 0\n", 64);
    pick_up_the_cube(&on);
    play(&on, (tn_command){.yaw = 90, .pitch = 30}, 64);
    const tn_quat rotation = stage_read(&on, "cube").pose.rotation;
    assert_vec_near(tn_rotate(rotation, tn_vec(1, 0, 0)), tn_vec(0, 1, 0), 0.01);
    assert_vec_near(tn_rotate(rotation, tn_vec(0, 1, 0)), tn_vec(0, 0, 1), 0.01);
    assert_vec_near(stage_position(&on, "cube"), tn_vec(0, 72 * 0.866f, 56 + 36), 0.25);
    stage_close(&on);
}

static void a_throw_adds_its_speed_to_the_players(void **state)
{
    stage on = stage_open(ON_A_FLOOR CUBE_AHEAD, 64);
    pick_up_the_cube(&on);
    play(&on, (tn_command){.side = 1}, 64);
    play(&on, (tn_command){.side = 1, .buttons = TN_BUTTON_ATTACK}, 1);
    assert_vec_near(stage_read(&on, "cube").velocity, tn_vec(650, -320, -12.5f), 0.01);
    assert_vec_near(stage_read(&on, "cube").spin, tn_vec(0, 0, 0), 0);
    assert_int_equal(stage_count(&on, TN_EVENT_THROWN), 1);
    assert_int_equal(held(&on), TN_ID_NONE);
    stage_close(&on);
}

static void a_prop_carried_into_a_thin_wall_stays_on_the_near_side(void **state)
{
    for (int i = 0; i < 24; i++) {
        const float wall = 200 + 0.7f * (float)i;
        stage on =
            stage_open(ON_A_FLOOR CUBE_AHEAD "[block wall]\nmin = %g -4096 0\nmax = %g 4096 300\n",
                       i % 2 ? 64 : 30, wall, wall + 2);
        pick_up_the_cube(&on);
        for (int tick = 0; tick < 128; tick++) {
            play(&on, (tn_command){.forward = 1, .yaw = (float)(2 * i)}, 1);
            assert_below(stage_read(&on, "cube").bounds.max.x, wall + 0.5);
        }
        play(&on, (tn_command){.yaw = 180}, 1 + i % 6);
        play(&on, (tn_command){.yaw = 180, .buttons = TN_BUTTON_USE}, 1);
        assert_int_equal(stage_count(&on, TN_EVENT_DROPPED), 1);
        const float gravity_in_a_tick = 800 * on.sim->host->dt;
        assert_below(tn_length(stage_read(&on, "cube").velocity),
                     tn_length(stage_read(&on, "player").velocity) + gravity_in_a_tick);
        stage_run(&on, 128);
        assert_below(stage_read(&on, "cube").bounds.max.x, wall + 0.5);
        stage_close(&on);
    }
}

static void a_prop_caught_behind_a_frame_is_dropped_at_128(void **state)
{
    stage on = stage_open(ON_A_FLOOR CUBE_AHEAD, 64);
    pick_up_the_cube(&on);
    /* Two posts between them, too close for the cube but not for the line of sight. */
    for (int side = -1; side <= 1; side += 2) {
        const tn_shape post = tn_shape_box(4, 200, 400);
        tn_body frame = tn_body_default();
        frame.kind = TN_BODY_FIXED;
        frame.shapes = &post;
        frame.shape_count = 1;
        frame.pose.position = tn_vec(40, 105 * (float)side, 200);
        assert_ok(on.bodies->add(on.bodies, &frame, NULL, &error));
    }
    float distance = 0;
    for (int tick = 0; tick < 200 && held(&on); tick++) {
        play(&on, (tn_command){.forward = -0.25f}, 1);
        const tn_actor_state player = stage_actor(&on, "player");
        distance = tn_length(tn_sub(stage_position(&on, "cube"), tn_actor_eye(&player)));
    }
    assert_near(distance, 128.6, 0.8);
    assert_int_equal(stage_event(&on, TN_EVENT_DROPPED, 0).b, stage_id(&on, "cube"));
    assert_above(stage_read(&on, "cube").bounds.min.x, 41.5);
    stage_close(&on);
}

static float highest_by_grabbing_and_jumping(int period, int lag, const char *settings)
{
    stage on = stage_open(ON_A_FLOOR "%s[actor player]\nposition = 0 0 32.1\n"
                                     "[body cube]\nbox = 32 32 32\nposition = 0 0 16\n",
                          64, settings);
    float highest = 0;
    for (int tick = 0; tick < 640; tick++) {
        const uint32_t buttons =
            (tick % period == 0 ? TN_BUTTON_JUMP : 0) | (tick % period == lag ? TN_BUTTON_USE : 0);
        play(&on, (tn_command){.pitch = -89, .buttons = buttons}, 1);
        highest = tn_max(highest, stage_position(&on, "player").z);
    }
    stage_close(&on);
    return highest;
}

static void grabbing_the_crate_underfoot_gives_no_flight(void **state)
{
    for (int period = 2; period < 40; period += 3) {
        for (int lag = 0; lag < period && lag < 5; lag++) {
            assert_below(highest_by_grabbing_and_jumping(period, lag, ""), 32 + 54.65 + 1);
        }
    }
}

static void a_setting_allows_that_flight(void **state)
{
    const char *settings = "[carry]\nprop_flying = on\nhold_distance = 48\n";
    assert_above(highest_by_grabbing_and_jumping(2000, 1, settings), 500);
}

static void a_dropped_prop_is_solid_again(void **state)
{
    stage on = stage_open(ON_A_FLOOR CUBE_AHEAD, 64);
    pick_up_the_cube(&on);
    play(&on, (tn_command){.buttons = TN_BUTTON_USE}, 64);
    play(&on, (tn_command){.forward = 1}, 64);
    assert_near(stage_position(&on, "player").x, 72 - 12 - 16, 0.5);
    stage_close(&on);
}

static void removing_the_held_prop_empties_the_hand(void **state)
{
    stage on = stage_open(ON_A_FLOOR CUBE_AHEAD, 64);
    pick_up_the_cube(&on);
    on.bodies->remove(on.bodies, stage_id(&on, "cube"));
    assert_int_equal(held(&on), TN_ID_NONE);
    play(&on, (tn_command){.buttons = TN_BUTTON_ATTACK}, 2);
    assert_int_equal(stage_count(&on, TN_EVENT_THROWN), 0);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_push_accelerates_by_its_force_less_friction),
        cmocka_unit_test(one_long_push_is_one_collision),
        cmocka_unit_test(friction_holds_a_prop_that_is_too_heavy),
        cmocka_unit_test(a_push_goes_where_the_player_asks_and_no_faster_than_a_run),
        cmocka_unit_test(a_held_prop_hangs_ahead_of_the_eye_whatever_it_weighs),
        cmocka_unit_test(only_a_pickable_prop_in_range_and_in_sight_is_grabbed),
        cmocka_unit_test(a_held_prop_follows_the_yaw_and_stays_on_its_side),
        cmocka_unit_test(a_throw_adds_its_speed_to_the_players),
        cmocka_unit_test(a_prop_carried_into_a_thin_wall_stays_on_the_near_side),
        cmocka_unit_test(a_prop_caught_behind_a_frame_is_dropped_at_128),
        cmocka_unit_test(grabbing_the_crate_underfoot_gives_no_flight),
        cmocka_unit_test(a_setting_allows_that_flight),
        cmocka_unit_test(a_dropped_prop_is_solid_again),
        cmocka_unit_test(removing_the_held_prop_empties_the_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
