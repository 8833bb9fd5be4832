/* What a body that turns fast strikes and what it misses: bats, blades and gears. */
#include "rigs.h"

/* Of twelve teeth, 1 m across, on a hinge. */
static const char *gear(int number, double degrees, const char *drive)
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
                "axis = 0 0 1\n%s",
                number, 1.01 * number, degrees, number, number, drive);
    for (int i = 0; i < 12; i++) {
        text =
            text_of("%s[shape tooth%d_%d]\nbody = gear%d\nhull = %s\nup = z\nrotation = 0 0 %d\n",
                    text, number, i, number, tooth, 30 * i + 15 * (number % 2));
    }
    return text;
}

/* They start in step and with play between their teeth, so they never touch. */
static void gears_in_mesh_coast_on(void **state)
{
    for (int spin = 5; spin <= 15; spin += 5) {
        stage on =
            open_air(text_of("%s%s", gear(0, spin * DEGREES, ""), gear(1, -spin * DEGREES, "")));
        stage_run(&on, 240);
        assert_near(stage_read(&on, "gear0").spin.z, spin, 0.01 * spin);
        assert_near(stage_read(&on, "gear1").spin.z, -spin, 0.01 * spin);
        stage_close(&on);
    }
}

/* The brake would stop its gear within a tick. A tooth that was skipped would show as 30 degrees.
 */
static void gears_skip_no_tooth_under_a_heavy_brake(void **state)
{
    for (int spin = 8; spin <= 12; spin++) {
        const double degrees = spin * DEGREES;
        stage on =
            open_air(text_of("%s%s", gear(0, degrees, text_of("motor_speed = %g\n", degrees)),
                             gear(1, -degrees, "motor_speed = 0\nmotor_force = 6000\n")));
        stage_run(&on, 180);
        const double driver = joint_named(&on, "axle0").positions[TN_JOINT_TWIST_X];
        const double driven = joint_named(&on, "axle1").positions[TN_JOINT_TWIST_X];
        assert_near(remainder(driver + driven, 2 * TN_PI) * DEGREES, 0, 10);
        assert_near(remainder(driver - 3 * spin, 2 * TN_PI), 0, 0.02 * 3 * spin);
        stage_close(&on);
    }
}

/* The last is braked, so the teeth bear a load, and at the fastest a whole tooth passes in a tick.
 */
static void loaded_gears_keep_their_ratio(void **state)
{
    for (int spin = 6; spin <= 30; spin += 4) {
        const double degrees = spin * DEGREES;
        stage on = open_air(text_of(
            "%s%s%s", gear(0, degrees, text_of("motor_speed = %g\n", degrees)),
            gear(1, -degrees, ""), gear(2, degrees, "motor_speed = 0\nmotor_force = 40\n")));
        double sum = 0;
        for (int tick = 0; tick < 240; tick++) {
            stage_run(&on, 1);
            const double ratio = stage_read(&on, "gear2").spin.z / (double)spin;
            assert_near(ratio, 1, 0.5);
            sum += ratio;
        }
        assert_near(sum / 240, 1, 0.01);
        stage_close(&on);
    }
}

static void a_blade_misses_what_its_tip_clears_by_a_centimetre(void **state)
{
    const char *blades[] = {"kind = kinematic\n", "mass = 300\ngravity_scale = 0\n",
                            "kind = kinematic\n[shape hub]\nbody = blade\nsphere = 0.3\n"};
    const double x = hypot(2, 0.15) + 0.02 + 0.01;
    for (int i = 0; i < 15; i++) {
        const int spin = 10 + i / 3 * 10;
        stage on = open_air(
            text_of("[body ball]\nsphere = 0.02\nposition = %g 0 -0.1\nvelocity = 0 0 0.2\n"
                    "gravity_scale = 0\n[body blade]\nbox = 4 0.3 0.25\nspin = 0 0 %g\n%s",
                    x, spin * DEGREES, blades[i % 3]));
        stage_run(&on, 60);
        assert_vec_near(stage_position(&on, "ball"), tn_vec((float)x, 0, 0.1f), 1e-4);
        stage_close(&on);
    }
}

static void a_roller_without_friction_does_not_carry_off_what_lands_on_it(void **state)
{
    for (int spin = 10; spin <= 50; spin += 10) {
        stage on =
            open_air(text_of("[body roller]\nkind = kinematic\ncylinder = 2 6\nspin = 0 0 %g\n"
                             "[body ball]\nsphere = 0.02\nposition = 2.12 0 0\nvelocity = -5 0 "
                             "0\nfriction = 0\ngravity_scale = 0\n",
                             spin * DEGREES));
        stage_run(&on, 10);
        assert_near(stage_position(&on, "ball").y, 0, 0.001);
        stage_close(&on);
    }
}

#define FLOOR "[body floor]\nkind = fixed\nbox = 400 400 2\nposition = 0 0 -1\n"

/* Once as a kinematic body and once on a motor. */
static const char *sweeper(const char *shape, int spin, bool has_motor)
{
    return text_of("[body sweeper]\n%sspin = 0 0 %g\n%s", shape, spin * DEGREES,
                   has_motor ? text_of("mass = 300\n[joint axle]\nkind = hinge\na = world\nb = "
                                       "sweeper\naxis = 0 0 1\nmotor_speed = %g\n",
                                       spin * DEGREES)
                             : "kind = kinematic\n");
}

/* It slides out along the bar, and leaves with at most the tip's speed both along and across it. */
static void a_sweeper_flings_a_ball_off_its_tip(void **state)
{
    for (int i = 0; i < 20; i++) {
        const int spin = 4 + i / 4 * 4;
        const double radius = i & 2 ? 0.02 : 0.04;
        stage on = open_air(
            text_of(FLOOR "[body ball]\nsphere = %g\nposition = 0.3 1 %g\n%s", radius, radius,
                    sweeper("box = 4 0.2 0.6\nposition = 0 0 0.305\n", spin, i & 1)));
        stage_run(&on, 120);
        assert_between(tn_length(stage_position(&on, "ball")), 2.2, INFINITY);
        assert_below(tn_length(stage_read(&on, "ball").velocity), sqrt(2) * spin * 2);
        stage_close(&on);
    }
}

static void a_thin_revolving_door_keeps_a_prop_ahead_of_it(void **state)
{
    const char *props[] = {"sphere = 0.04\n[joint slack]\nkind = distance\na = world\nb = "
                           "prop\nanchor = 0 0 5\nlimits = 0 500\n",
                           "[shape seat]\nbody = prop\nbox = 0.45 0.45 0.04\n[shape post]\nbody = "
                           "prop\nbox = 0.04 0.04 1.3\n"};
    for (int i = 0; i < 32; i++) {
        const int spin = 6 + i / 4 * 2;
        stage on = open_air(text_of("%s[body prop]\nposition = 0.1 0.7 0\ngravity_scale = 0\n%s",
                                    sweeper("box = 3 0.04 2.4\n", spin, i & 1), props[i >> 1 & 1]));
        for (int tick = 0; tick < 200 / spin; tick++) {
            stage_run(&on, 1);
            const tn_vec3 at =
                tn_pose_unapply(stage_read(&on, "sweeper").pose, stage_position(&on, "prop"));
            assert_true(at.y > -0.02f || at.x > 1.3f);
        }
        stage_close(&on);
    }
}

static stage open_club(int spin, double lean)
{
    return open_air(
        text_of("[body ball]\nsphere = 0.021\nmass = 0.046\nposition = 0 0 -1\nbounciness = "
                "0.7\ngravity_scale = 0\n"
                "[body club]\nmass = 20\nrotation = 0 %g 0\n"
                "[shape shaft]\nbody = club\ncapsule = 0.008 1\nposition = 0 0.06 -0.5\n"
                "[shape head]\nbody = club\nbox = 0.03 0.1 0.05\nposition = 0 0 -1\n"
                "[joint grip]\nkind = hinge\na = world\nb = club\nanchor = 0 0 0\naxis = 0 1 "
                "0\nmotor_speed = %g\n",
                lean * DEGREES, -spin * DEGREES));
}

/* Its head is a metre from the grip, and crosses up to twelve times the ball's width in a tick. */
static void a_club_sends_the_ball_off_at_any_moment_of_a_tick(void **state)
{
    for (int spin = 15; spin <= 30; spin += 15) {
        for (int moment = 0; moment < 12; moment++) {
            stage on = open_club(spin, 1.5 + spin / 60.0 * moment / 12);
            stage_run(&on, 150 / spin + 2);
            assert_near(stage_read(&on, "ball").velocity.x / spin, 1.7, 0.17 * spin / 30);
            stage_close(&on);
        }
    }
}

static void a_lopsided_club_spins_about_its_hinge_alone(void **state)
{
    stage on = open_club(30, 2.5);
    for (int tick = 0; tick < 4; tick++) {
        stage_run(&on, 1);
        assert_vec_near(stage_read(&on, "club").spin, tn_vec(0, -30, 0), 0.3);
    }
    stage_close(&on);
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
        open_air("[body bar]\nbox = 2 0.1 0.1\nmass = 1\nspin = 0 0 1700\ngravity_scale = 0\n"
                 "count = 1 1 100\nspacing = 0 0 4\n"
                 "[body brick]\nbox = 1.2 0.2 0.2\nmass = 1\nposition = 1.2 0.4 0\n"
                 "rotation = 0 0 140\nspin = 0 0 -500\nvelocity = -3 -6 0\ngravity_scale = 0\n"
                 "count = 1 1 100\nspacing = 0 0 4\n");
    stage_run(&on, 1);
    assert_int_equal(stage_count(&on, "collision_started"), 0);
    stage_run(&on, 1);
    assert_int_equal(stage_count(&on, "collision_started"), 100);
    assert_int_equal(stage_count(&on, "collision_ended"), 100);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gears_in_mesh_coast_on),
        cmocka_unit_test(gears_skip_no_tooth_under_a_heavy_brake),
        cmocka_unit_test(loaded_gears_keep_their_ratio),
        cmocka_unit_test(a_blade_misses_what_its_tip_clears_by_a_centimetre),
        cmocka_unit_test(a_roller_without_friction_does_not_carry_off_what_lands_on_it),
        cmocka_unit_test(a_sweeper_flings_a_ball_off_its_tip),
        cmocka_unit_test(a_thin_revolving_door_keeps_a_prop_ahead_of_it),
        cmocka_unit_test(a_club_sends_the_ball_off_at_any_moment_of_a_tick),
        cmocka_unit_test(a_lopsided_club_spins_about_its_hinge_alone),
        cmocka_unit_test(a_bat_sends_the_ball_off_at_any_moment_of_a_tick),
        cmocka_unit_test(many_glancing_blows_begin_and_end_in_one_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
