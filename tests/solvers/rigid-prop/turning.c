/* Bodies that turn fast, and props on them, at default settings. */
#include "rigs.h"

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

static void a_crate_stays_pinned_to_the_wall_of_a_kinematic_rotor(void **state)
{
    for (int spin = 3; spin <= 5; spin++) {
        stage on =
            open_air(text_of("[body rotor]\nkind = kinematic\nspin = 0 0 %g\n"
                             "[shape a]\nbody = rotor\nbox = 0.1 4 4\nposition = 2.05 0 0\n[shape "
                             "b]\nbody = rotor\nbox = 0.1 4 4\nposition = -2.05 0 0\n"
                             "[body crate]\nbox = 0.3 0.5 0.5\nfriction = 1\nposition = 1.85 0 "
                             "0\nvelocity = 0 %g 0\nspin = 0 0 %g\n",
                             spin * DEGREES, 1.85 * spin, spin * DEGREES));
        stage_run(&on, 600);
        assert_vec_near(
            tn_pose_unapply(stage_read(&on, "rotor").pose, stage_position(&on, "crate")),
            tn_vec(1.85f, 0, 0), 0.003);
        stage_close(&on);
    }
}

/* Their axes are turned, and so not exact in floats. */
static void kinematic_rollers_carry_a_box_level_at_the_speed_of_their_rims(void **state)
{
    for (int i = 0; i < 6; i++) {
        const double speed = 0.25 * (1 << i / 2);
        stage on = open_air(text_of("[body roller]\nkind = kinematic\n%s = 0.04 1\nrotation = 90 0 "
                                    "0\nspin = 0 %g 0\ncount = 30 1 1\nspacing = 0.1 0 0\n"
                                    "[body box]\nbox = 0.4 0.3 0.2\nposition = 0.28 0 0.14\n",
                                    i & 1 ? "capsule" : "cylinder", speed / 0.04 * DEGREES));
        stage_run(&on, 60);
        const float start = stage_position(&on, "box").x;
        for (int tick = 0; tick < 60; tick++) {
            stage_run(&on, 1);
            assert_near(stage_position(&on, "box").z, 0.14, 0.0025);
        }
        assert_near(stage_position(&on, "box").x - start, speed, 0.02 * speed);
        stage_close(&on);
    }
}

/* Its weights hang below its point, which has no torque about the vertical without friction. */
static void a_balancing_toy_spins_on(void **state)
{
    stage on = open_air("[body post]\nkind = fixed\nbox = 0.05 0.05 0.1\nposition = 0 0 -0.05\n"
                        "[body toy]\nfriction = 0\nspin = 0 0 90\n[shape point]\nbody = "
                        "toy\nsphere = 0.005\nposition = 0 0 0.005\n"
                        "[shape a]\nbody = toy\nsphere = 0.04\nposition = 0.25 0 -0.15\n[shape "
                        "b]\nbody = toy\nsphere = 0.04\nposition = -0.25 0 -0.15\n");
    stage_run(&on, 480);
    assert_near(stage_read(&on, "toy").spin.z * DEGREES, 90, 0.9);
    stage_close(&on);
}

#define RIM(name, y)                                                                               \
    "[shape " name "]\nbody = wheel\ncylinder = 0.3 0.09\nrotation = 90 0 0\nposition = 0 " y " 0" \
    "\n"

#define SPOKED                                                                                     \
    RIM("a", "-0.6")                                                                               \
    RIM("b", "0.6")                                                                                \
    "[shape c]\nbody = wheel\nbox = 0.58 1.2 0.03\n[shape d]\nbody = wheel\nbox "                  \
    "= 0.03 1.2 0.58\n"

static stage open_wheel(const char *shapes, int speed, double height)
{
    return open_air(
        text_of("[body floor]\nkind = fixed\nbox = 400 20 2\nposition = 0 0 -1\n[body wheel]\n"
                "position = 0 0 %g\nvelocity = %d 0 0\nspin = 0 %g 0\n%s",
                height, speed, speed / 0.3 * DEGREES, shapes));
}

/* Its spokes end a centimetre short of the rim, and so never touch. */
static void a_spoked_wheel_lands_without_a_leap(void **state)
{
    for (int speed = 10; speed <= 50; speed += 5) {
        stage on = open_wheel("bounciness = 0\n" SPOKED, speed, 0.6);
        stage_run(&on, 20);
        for (int tick = 0; tick < 60; tick++) {
            stage_run(&on, 1);
            assert_near(stage_position(&on, "wheel").z, 0.3, 0.0025);
        }
        assert_near(stage_read(&on, "wheel").velocity.x, speed, 0.01 * speed);
        stage_close(&on);
    }
}

static void a_wheel_of_several_parts_rolls_on(void **state)
{
    const char *wheels[] = {RIM("a", "-0.6")
                                RIM("b", "0.6") "[shape axle]\nbody = wheel\ncylinder = 0.06 1.2\n"
                                                "rotation = 90 0 0\n",
                            RIM("a", "0") "[shape hub]\nbody = wheel\nbox = 0.2 0.2 0.2\n", SPOKED};
    for (size_t i = 0; i < TN_COUNT(wheels); i++) {
        for (int speed = 2; speed <= 20; speed += 6) {
            stage on = open_wheel(wheels[i], speed, 0.3);
            for (int tick = 0; tick < 180; tick++) {
                stage_run(&on, 1);
                assert_near(stage_position(&on, "wheel").z, 0.3, 0.0025);
            }
            assert_near(stage_read(&on, "wheel").velocity.x, speed, 0.01 * speed);
            stage_close(&on);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crate_keeps_its_seat_on_a_roundabout),
        cmocka_unit_test(a_crate_stays_pinned_to_the_wall_of_a_kinematic_rotor),
        cmocka_unit_test(kinematic_rollers_carry_a_box_level_at_the_speed_of_their_rims),
        cmocka_unit_test(a_balancing_toy_spins_on),
        cmocka_unit_test(a_wheel_of_several_parts_rolls_on),
        cmocka_unit_test(a_spoked_wheel_lands_without_a_leap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
