/* Drums and boxes that turn fast keep what is in them, at default settings. */
#include "rigs.h"

static const char *room_mesh(void)
{
    return scratch_text(
        "room.obj", "%s",
        "v -2 -2 -2\nv 2 -2 -2\nv 2 2 -2\nv -2 2 -2\nv -2 -2 2\nv 2 -2 2\nv 2 2 2\nv -2 2 2\n"
        "f 1 2 3 4\nf 8 7 6 5\nf 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n");
}

/* In degrees a second, once as a kinematic body and once on a motor. */
static void tumble(int spin, const char *props)
{
    const char *drives[] = {
        "kind = kinematic\n",
        text_of("mass = 20000\n[joint axle]\nkind = hinge\na = world\nb = drum\n"
                "axis = 1 0 0\nanchor = 0 0 0\nmotor_speed = %d\n",
                spin)};
    for (size_t i = 0; i < TN_COUNT(drives); i++) {
        stage on = open_air(text_of("[body drum]\nmesh = %s\nup = z\nspin = %d 0 0\n%s%s",
                                    room_mesh(), spin, drives[i], props));
        stage_run(&on, 240);
        for (tn_id id = TN_ID_NONE; (id = on.bodies->next(on.bodies, id));) {
            assert_below(tn_length(tn_body_position(on.bodies, id)), sqrt(12));
        }
        stage_close(&on);
    }
}

/* The walls move by forty times a sheet's thickness in a tick, and the cubes batter it. */
static void sheets_stay_in_a_drum(void **state)
{
    tumble(170, "[body sheet]\nbox = 0.35 0.25 0.002\ncount = 5 5 2\nspacing = 0.6 0.6 0.6\n"
                "position = -1.2 -1.2 -1\nrotation = 30 20 0\n"
                "[body cube]\nbox = 0.25 0.25 0.25\ncount = 5 5 2\nspacing = 0.6 0.6 0.6\n"
                "position = -1.2 -1.2 0.4\n");
}

static void nails_and_marbles_stay_in_a_fast_drum(void **state)
{
    for (int spin = 340; spin < 2000; spin += 800) {
        tumble(spin, "[body nail]\ncylinder = 0.002 0.08\ncount = 5 2 2\nspacing = 0.6 0.6 0.6\n"
                     "position = -1.2 -1 -1\nrotation = 30 20 0\n"
                     "[body marble]\nsphere = 0.01\ncount = 5 2 2\nspacing = 0.6 0.6 0.6\n"
                     "position = -1.2 0 0\n");
    }
}

static const char *container_walls(void)
{
    const char *walls = "";
    for (int i = 0; i < 6; i++) {
        double size[] = {2, 3, 1.5}, at[] = {0, 0, 0};
        at[i / 2] = size[i / 2] * (i % 2 - 0.5);
        size[i / 2] = 0.05;
        walls = text_of("%s[shape wall%d]\nbody = container\nbox = %g %g %g\nposition = %g %g %g\n",
                        walls, i, size[0], size[1], size[2], at[0], at[1], at[2]);
    }
    return walls;
}

static void assert_all_stay_in_container(stage *on, int ticks)
{
    stage_run(on, ticks);
    const tn_vec3 middle = stage_position(on, "container");
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        assert_below(tn_length(tn_sub(tn_body_position(on->bodies, id), middle)), 2);
    }
    stage_close(on);
}

/* They are pressed into its walls by more than their half thickness. */
static void cards_stay_in_a_light_container_that_tumbles(void **state)
{
    for (int spin = 540; spin < 900; spin += 10) {
        stage on = open_air(text_of("[body container]\nmass = 50\nspin = %d 115 170\n%s"
                                    "[body card]\nbox = 0.2 0.3 0.004\nmass = 2\ncount = 3 3 "
                                    "1\nspacing = 0.4 0.4 0\nposition = -0.4 -0.4 0.3\n"
                                    "[body tin]\nbox = 0.3 0.3 0.3\nmass = 2\ncount = 2 2 "
                                    "1\nspacing = 0.4 0.4 0\nposition = -0.4 -0.4 -0.3\n",
                                    spin, container_walls()));
        assert_all_stay_in_container(&on, 300);
    }
}

static void a_kinematic_container_keeps_its_load_at_half_a_radian_a_tick(void **state)
{
    for (int spin = 1700; spin < 2700; spin += 200) {
        stage on = open_air(text_of("[body container]\nkind = kinematic\nspin = 0 %d 0\n%s"
                                    "[body card]\nbox = 0.1 0.15 0.005\ncount = 3 3 2\nspacing = "
                                    "0.3 0.3 0.2\nposition = -0.4 -0.3 0.1\n"
                                    "[body ball]\nsphere = 0.04\nbounciness = 0.7\ncount = 3 3 "
                                    "1\nspacing = 0.3 0.3 0\nposition = -0.4 -0.3 -0.3\n",
                                    spin, container_walls()));
        assert_all_stay_in_container(&on, 180);
    }
}

static void nothing_escapes_a_container_that_tumbles(void **state)
{
    const char *walls = container_walls();
    for (int spin = 170; spin < 600; spin += 130) {
        stage on =
            open_air(text_of("[body container]\nmass = 2000\nspin = %d 40 60\ngravity_scale = 0\n%s"
                             "[body ball]\nsphere = 0.05\ncount = 3 3 1\nspacing = 0.4 0.4 "
                             "0\nposition = -0.4 -0.4 0.3\n"
                             "[body tin]\nbox = 0.1 0.1 0.1\ncount = 3 3 1\nspacing = 0.4 0.4 0\n"
                             "position = -0.4 -0.4 -0.3\n",
                             spin, walls));
        assert_all_stay_in_container(&on, 600);
    }
}

/* It slides out along the arm, and must not slip under the lip, which would hold it at the stop. */
static void a_catapult_throws_the_coin_in_its_tray(void **state)
{
    for (int i = 12; i <= 21; i++) {
        const double spin = i / 4.0;
        stage on = open_air(
            text_of("[body arm]\nmass = 60\n[shape beam]\nbody = arm\nbox = 3 0.2 0.1\n"
                    "[shape tray]\nbody = arm\nbox = 0.53 0.53 0.04\nposition = 1.25 0 0.08\n"
                    "[shape lip]\nbody = arm\nbox = 0.04 0.53 0.12\nposition = 1.495 0 0.16\n"
                    "[joint axle]\nkind = hinge\na = world\nb = arm\nanchor = 0 0 0\naxis = 0 -1 "
                    "0\nlimits = 0 50\nmotor_speed = %g\n"
                    "[body coin]\ncylinder = 0.012 0.002\nposition = 1.25 0 0.101\n",
                    spin * DEGREES));
        stage_run(&on, (int)(50 / DEGREES / spin * 60) + 4);
        assert_between(tn_length(stage_read(&on, "coin").velocity) / (1.25 * spin), 0.7, 1.4);
        stage_close(&on);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_catapult_throws_the_coin_in_its_tray),
        cmocka_unit_test(sheets_stay_in_a_drum),
        cmocka_unit_test(nails_and_marbles_stay_in_a_fast_drum),
        cmocka_unit_test(cards_stay_in_a_light_container_that_tumbles),
        cmocka_unit_test(a_kinematic_container_keeps_its_load_at_half_a_radian_a_tick),
        cmocka_unit_test(nothing_escapes_a_container_that_tumbles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
