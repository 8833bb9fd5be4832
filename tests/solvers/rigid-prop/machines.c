/* Jointed things as games build them, with their masses and speeds, at default settings. */
#include <stdlib.h>

#include "rigs.h"

#define G 9.81
#define BEND_LINKS 5
#define HANGING_LINKS 10
#define BEND_RADIUS 0.34

static stage open_machine(const char *text)
{
    return stage_open(IN_METRES "solver = rigid-prop\n%s", 60, text);
}

/* Up one side, over the top and down the other, in x and z. */
static tn_vec3 point_of_chain(int index)
{
    const int bent = (int)tn_clamp((float)(index - HANGING_LINKS), 0, BEND_LINKS);
    const double angle = TN_PI * bent / BEND_LINKS, below = 0.2 * abs(index - HANGING_LINKS - bent);
    return tn_vec((float)(-BEND_RADIUS * cos(angle)), 0, (float)(BEND_RADIUS * sin(angle) - below));
}

/* Links of 0.5 kg over a drum, with the bodies link0 and link26 as loads at their ends. */
static stage open_draped_chain(const char *drum, double light, double heavy)
{
    const int last = 2 * HANGING_LINKS + BEND_LINKS + 1;
    const char *text = text_of("[body link0]\nbox = 0.4 0.4 0.4\nmass = %g\nposition = %g 0 -2.2\n"
                               "[body link%d]\nbox = 0.4 0.4 0.4\nmass = %g\nposition = %g 0 -2.2\n"
                               "[body drum]\ncylinder = 0.28 2\nrotation = 90 0 0\n%s",
                               light, -BEND_RADIUS, last, heavy, BEND_RADIUS, drum);
    static char whole[8192];
    int length = snprintf(whole, sizeof whole, "%s", text);
    for (int i = 1; i <= last; i++) {
        const tn_vec3 from = point_of_chain(i - 1), to = point_of_chain(i);
        const char *link = text_of("[body link%d]\ncapsule = 0.04 0.16\nmass = 0.5\nposition = %g "
                                   "0 %g\nrotation = 0 %g 0\n",
                                   i, (from.x + to.x) / 2, (from.z + to.z) / 2,
                                   atan2f(to.x - from.x, to.z - from.z) * 180 / TN_PI);
        length += snprintf(whole + length, sizeof whole - (size_t)length,
                           "%s[joint j%d]\nkind = ball\na = link%d\nb = link%d\nanchor = %g 0 %g\n",
                           i < last ? link : "", i, i - 1, i, from.x, from.z);
    }
    return open_machine(whole);
}

/* By the capstan equation, friction would hold twelve times the lighter load. */
static void a_loaded_chain_stays_put_on_a_peg(void **state)
{
    for (int load = 5; load <= 50; load *= 10) {
        stage on = open_draped_chain("kind = fixed\n", load, 1.2 * load);
        stage_run(&on, 60);
        const float height = stage_position(&on, "link26").z;
        for (int tick = 0; tick < 240; tick++) {
            stage_run(&on, 1);
            assert_near(stage_position(&on, "link26").z, height, 0.005);
            assert_below(gaps_of(&on).most, 0.002);
        }
        stage_close(&on);
    }
}

/* Atwood's machine. The chain's own weight goes over to the heavy side as it runs. Each link
 * lands on the drum with no bounce, which takes some energy that the formula keeps. */
static void a_chain_runs_over_a_pulley_as_its_loads_drive_it(void **state)
{
    stage on =
        open_draped_chain("mass = 2\n[joint axle]\nkind = hinge\nb = drum\naxis = 0 1 0\n", 50, 70);
    stage_run(&on, 60);
    const double inertia = 50 + 70 + 12.5 + 1, weight_a_metre = 2 * 2.5;
    const double drop = 20 / weight_a_metre * (cosh(sqrt(weight_a_metre * G / inertia)) - 1);
    assert_between(-2.2 - stage_position(&on, "link26").z, 0.8 * drop, drop);
    stage_close(&on);
}

static void a_crank_holds_together_at_six_hundred_turns_a_minute(void **state)
{
    stage on = open_machine(
        "[body wheel]\ncylinder = 0.3 0.05\nmass = 20\nrotation = 90 0 0\n"
        "[body rod]\nbox = 0.8 0.04 0.04\nmass = 1\nposition = 0.6 0.1 0\n"
        "[body piston]\nbox = 0.2 0.2 0.2\nmass = 3\nposition = 1 0.1 0\n"
        "[joint motor]\nkind = hinge\nb = wheel\naxis = 0 1 0\nmotor_speed = 3600\n"
        "motor_force = 500\n"
        "[joint crank]\nkind = hinge\na = wheel\nb = rod\nanchor = 0.2 0.1 0\naxis = 0 1 0\n"
        "[joint pin]\nkind = hinge\na = rod\nb = piston\naxis = 0 1 0\n"
        "[joint bore]\nkind = slider\nb = piston\naxis = 1 0 0\n");
    for (int tick = 0; tick < 120; tick++) {
        stage_run(&on, 1);
        assert_below(gaps_of(&on).most, 0.0025);
    }
    assert_near(tn_length(stage_read(&on, "wheel").spin), 20 * TN_PI, 2 * TN_PI);
    stage_close(&on);
}

/* The blow has its island swept many times in each substep. */
static void a_locked_door_stops_a_ram(void **state)
{
    stage on = open_machine(
        "[body door]\nbox = 1 0.05 2\nmass = 20\nposition = 0.5 0 0\n"
        "[joint hinge]\nkind = hinge\nb = door\nanchor = 0 0 0\naxis = 0 0 1\nlimits = 0 0.1\n"
        "[body ram]\nbox = 0.5 2 0.5\nmass = 1500\nposition = 0.7 -4 0\nvelocity = 0 25 0\n");
    for (int tick = 0; tick < 30; tick++) {
        stage_run(&on, 1);
        assert_below(gaps_of(&on).most, 0.005);
    }
    assert_below(stage_position(&on, "ram").y, -0.5);
    stage_close(&on);
}

/* The weight goes round as the motor says, though a boulder lands on it. */
static void a_motor_on_a_long_lever_bears_a_blow(void **state)
{
    stage on = open_machine(
        "[body weight]\nbox = 0.3 0.3 0.3\nmass = 1\nposition = 5 0 0\n"
        "[joint arm]\nkind = hinge\nb = weight\nanchor = 0 0 0\naxis = 0 0 1\nmotor_speed = 5\n"
        "[body boulder]\nsphere = 0.5\nmass = 200\nposition = 5 0.1 1\nvelocity = 0 0 -5\n");
    for (int tick = 0; tick < 60; tick++) {
        stage_run(&on, 1);
        assert_below(tn_length(stage_read(&on, "weight").velocity), 5);
        assert_below(gaps_of(&on).most, 0.005);
    }
    assert_near(joint_named(&on, "arm").positions[TN_JOINT_TWIST_X] * 180 / TN_PI, 5, 0.5);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_chain_stays_put_on_a_peg),
        cmocka_unit_test(a_chain_runs_over_a_pulley_as_its_loads_drive_it),
        cmocka_unit_test(a_crank_holds_together_at_six_hundred_turns_a_minute),
        cmocka_unit_test(a_locked_door_stops_a_ram),
        cmocka_unit_test(a_motor_on_a_long_lever_bears_a_blow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
