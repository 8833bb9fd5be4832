/* Bodies that turn fast, and props on and in them, at default settings. */
#include "rigs.h"

#define DEGREES (180 / TN_PI)

static stage open_air(const char *text)
{
    return stage_open(IN_METRES "solver = rigid-prop\n%s", 60, text);
}

/* Either of the two may be the first of their pair. */
static stage open_roundabout(const char *shape, double spin, bool has_motor, bool is_first)
{
    const double radius = 2 / spin / spin, degrees = spin * DEGREES;
    const char *deck = text_of("[body deck]\n%s\nmass = 200\nposition = 0 0 -0.1\nspin = 0 0 %g\n",
                               shape, degrees);
    const char *crate = text_of("[body crate]\nbox = 0.5 0.5 0.5\nmass = 80\nposition = %g 0 0.25\n"
                                "velocity = 0 %g 0\nspin = 0 0 %g\n",
                                radius, radius * spin, degrees);
    return open_air(text_of("%s%s[joint axle]\nkind = hinge\na = world\nb = deck\n"
                            "anchor = 0 0 -0.1\naxis = 0 0 1\n%s",
                            is_first ? deck : crate, is_first ? crate : deck,
                            has_motor ? text_of("motor_speed = %g\n", degrees) : ""));
}

static void a_crate_keeps_its_seat_on_a_roundabout(void **state)
{
    const char *decks[] = {"cylinder = 3 0.2", "box = 6 6 0.2", "box = 1.6 1 0.2"};
    for (int i = 0; i < 24; i++) {
        const double spin = i & 1 && i < 16 ? 1 : 2.2;
        stage on = open_roundabout(decks[i / 8], spin, i & 2, i & 4);
        const tn_vec3 seat =
            tn_pose_unapply(stage_read(&on, "deck").pose, stage_position(&on, "crate"));
        stage_run(&on, 1200);
        const tn_object deck = stage_read(&on, "deck");
        assert_vec_near(tn_pose_unapply(deck.pose, stage_position(&on, "crate")), seat, 0.01);
        assert_between(deck.spin.z / spin, 0.995, 1.002);
        stage_close(&on);
    }
}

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

#define RIM(name, y)                                                                               \
    "[shape " name "]\nbody = wheel\ncylinder = 0.3 0.09\nrotation = 90 0 0\nposition = 0 " y " 0" \
    "\n"

static void a_wheel_of_several_parts_rolls_on(void **state)
{
    const char *wheels[] = {
        RIM("a", "-0.6") RIM("b", "0.6") "[shape axle]\nbody = wheel\ncylinder = 0.06 1.2\n"
                                         "rotation = 90 0 0\n",
        RIM("a", "0") "[shape hub]\nbody = wheel\nbox = 0.2 0.2 0.2\n",
        RIM("a", "-0.6") RIM("b", "0.6") "[shape c]\nbody = wheel\nbox = 0.58 1.2 0.03\n"
                                         "[shape d]\nbody = wheel\nbox = 0.03 1.2 0.58\n"};
    for (size_t i = 0; i < TN_COUNT(wheels); i++) {
        for (int speed = 2; speed <= 20; speed += 6) {
            stage on = open_air(text_of(
                "[body floor]\nkind = fixed\nbox = 200 20 2\nposition = 0 0 -1\n[body wheel]\n"
                "position = 0 0 0.3\nvelocity = %d 0 0\nspin = 0 %g 0\n%s",
                speed, speed / 0.3 * DEGREES, wheels[i]));
            for (int tick = 0; tick < 180; tick++) {
                stage_run(&on, 1);
                assert_near(stage_position(&on, "wheel").z, 0.3, 0.0025);
            }
            assert_near(stage_read(&on, "wheel").velocity.x, speed, 0.01 * speed);
            stage_close(&on);
        }
    }
}

/* Of twelve teeth, 1 m across, on a hinge. */
static const char *gear(int number, double degrees)
{
    const char *corners = "";
    static const double outline[][2] = {{0.4, 0.065}, {0.5, 0.052}, {0.57, 0.02}};
    for (int i = 0; i < 12; i++) {
        corners = text_of("%sv %g %g %g\n", corners, outline[i / 4][0],
                          i & 1 ? outline[i / 4][1] : -outline[i / 4][1], i & 2 ? 0.05 : -0.05);
    }
    const char *tooth = scratch_text("tooth.obj", "%s", corners);
    const char *text =
        text_of("[body gear%d]\ncylinder = 0.41 0.1\nposition = %g 0 0\nfriction = 0\n"
                "spin = 0 0 %g\n[joint axle%d]\nkind = hinge\na = world\nb = gear%d\n"
                "axis = 0 0 1\n",
                number, 1.01 * number, degrees, number, number);
    for (int i = 0; i < 12; i++) {
        text =
            text_of("%s[shape tooth%d_%d]\nbody = gear%d\nhull = %s\nup = z\nrotation = 0 0 %d\n",
                    text, number, i, number, tooth, 30 * i + 15 * number);
    }
    return text;
}

/* They start in step and with play between their teeth, so they never touch. */
static void gears_in_mesh_coast_on(void **state)
{
    for (int spin = 5; spin <= 15; spin += 5) {
        stage on = open_air(text_of("%s%s", gear(0, spin * DEGREES), gear(1, -spin * DEGREES)));
        stage_run(&on, 240);
        assert_near(stage_read(&on, "gear0").spin.z, spin, 0.01 * spin);
        assert_near(stage_read(&on, "gear1").spin.z, -spin, 0.01 * spin);
        stage_close(&on);
    }
}

static void nothing_escapes_a_container_that_tumbles(void **state)
{
    const char *walls = "";
    for (int i = 0; i < 6; i++) {
        double size[] = {2, 3, 1.5}, at[] = {0, 0, 0};
        at[i / 2] = size[i / 2] * (i % 2 - 0.5);
        size[i / 2] = 0.05;
        walls = text_of("%s[shape wall%d]\nbody = container\nbox = %g %g %g\nposition = %g %g %g\n",
                        walls, i, size[0], size[1], size[2], at[0], at[1], at[2]);
    }
    for (int spin = 170; spin < 600; spin += 130) {
        stage on =
            open_air(text_of("[body container]\nmass = 2000\nspin = %d 40 60\ngravity_scale = 0\n%s"
                             "[body ball]\nsphere = 0.05\ncount = 3 3 1\nspacing = 0.4 0.4 "
                             "0\nposition = -0.4 -0.4 0.3\n"
                             "[body tin]\nbox = 0.1 0.1 0.1\ncount = 3 3 1\nspacing = 0.4 0.4 0\n"
                             "position = -0.4 -0.4 -0.3\n",
                             spin, walls));
        stage_run(&on, 600);
        const tn_vec3 middle = stage_position(&on, "container");
        for (tn_id id = TN_ID_NONE; (id = on.bodies->next(on.bodies, id));) {
            assert_below(tn_length(tn_sub(tn_body_position(on.bodies, id), middle)), 2);
        }
        stage_close(&on);
    }
}

/* A far heavier bat hands on its own speed, times one and the bounciness. */
static void a_bat_sends_the_ball_off_at_any_moment_of_a_tick(void **state)
{
    for (int i = 0; i < 8; i++) {
        const tn_sincos place = tn_sin_cos(57 + 1.2f * (float)i);
        stage on = open_air(text_of(
            "[body bat]\ncapsule = 0.03 2\nmass = 200\nspin = 0 %g 0\nbounciness = 0.5\n"
            "gravity_scale = 0\n[body ball]\nsphere = 0.036\nmass = 0.145\nposition = %g 0 %g\n"
            "gravity_scale = 0\n",
            10 * DEGREES, 0.8 * place.sin, 0.8 * place.cos));
        stage_run(&on, 13);
        assert_near(tn_length(stage_read(&on, "ball").velocity), 1.5 * 8, 0.36);
        stage_close(&on);
    }
}

/* Each blow is unfinished after its tick and over by the next, which has two things to report of
 * every contact. */
static void many_glancing_blows_begin_and_end_in_one_tick(void **state)
{
    stage on =
        open_air("[body bar]\nbox = 2 0.1 0.1\nmass = 1\nspin = 0 0 1100\ngravity_scale = 0\n"
                 "count = 1 1 100\nspacing = 0 0 4\n"
                 "[body brick]\nbox = 0.4 0.2 0.2\nmass = 1\nposition = 0.6 0.5 0\n"
                 "rotation = 0 0 50\nspin = 0 0 -400\nvelocity = -3 -7 0\ngravity_scale = 0\n"
                 "count = 1 1 100\nspacing = 0 0 4\n");
    stage_run(&on, 2);
    assert_int_equal(stage_count(&on, "collision_started"), 100);
    assert_int_equal(stage_count(&on, "collision_ended"), 100);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crate_keeps_its_seat_on_a_roundabout),
        cmocka_unit_test(sheets_stay_in_a_drum),
        cmocka_unit_test(nails_and_marbles_stay_in_a_fast_drum),
        cmocka_unit_test(a_wheel_of_several_parts_rolls_on),
        cmocka_unit_test(nothing_escapes_a_container_that_tumbles),
        cmocka_unit_test(a_bat_sends_the_ball_off_at_any_moment_of_a_tick),
        cmocka_unit_test(many_glancing_blows_begin_and_end_in_one_tick),
        cmocka_unit_test(gears_in_mesh_coast_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
