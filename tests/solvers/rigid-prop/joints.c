/* Joints against their formulas, at default settings. */
#include "rigs.h"

#define G 9.81
#define IN_BOTH_UNITS                                                                              \
    for (const char *units = "metre"; units; units = *units == 'm' ? "inch" : NULL)

static stage open_rig(const char *units, const char *text)
{
    return stage_open("[simulation]\nunits = %s\nrate = 60\n[modules]\nsolver = rigid-prop\n"
                      "[scene]\ngravity = 0 0 -9.81 m/s2\n%s",
                      units, text);
}

/* Of 1 m and 2 kg, hinged at one end so that a positive angle lifts it. */
static const char *bar(const char *body, const char *joint)
{
    return text_of("[body bar]\nbox = 1 m 0.05 m 0.05 m\nmass = 2\nposition = 0.5 m 0 0\n%s"
                   "[joint j]\nkind = hinge\nb = bar\nanchor = 0 0 0\naxis = 0 -1 0\n%s",
                   body, joint);
}

#define BAR_INERTIA (2 * (1.0 / 3 + 0.05 * 0.05 / 12))

static double twist_of(const stage *on)
{
    return joint_named(on, "j").positions[TN_JOINT_TWIST_X] * DEGREES;
}

static double newtons(const stage *on, const char *joint)
{
    return tn_length(joint_named(on, joint).load.force) / on->sim->host->metre;
}

static void a_swinging_chain_does_not_stretch_under_any_load(void **state)
{
    static const struct {
        int links;
        double load;
        const char *kind;
        double stretch;
    } chains[] = {{30, 1e4, "ball", 3e-4}, {50, 5e4, "ball", 2e-4}, {30, 1e4, "hinge", 3e-4},
                  {8, 1e6, "ball", 3e-3},  {8, 1e8, "ball", 3e-3},  {100, 1e3, "ball", 7e-4}};
    IN_BOTH_UNITS {
        for (size_t i = 0; i < TN_COUNT(chains); i++) {
            stage on =
                open_rig(units, chain_text(chains[i].links, chains[i].load, false, chains[i].kind));
            const double length = chains[i].links * LINK_LENGTH;
            for (int tick = 0; tick < 480; tick++) {
                stage_run(&on, 1);
                assert_below(gaps_of(&on).sum, chains[i].stretch * length);
                /* Later the ball wobbles so that the chain goes slack, and its snatching costs
                 * energy. */
                assert_between(energy_in(&on), tick < 300 ? -0.1 * G * length : -INFINITY, 0.01);
            }
            stage_close(&on);
        }
    }
}

static void a_hanging_chain_has_its_length_and_its_weight(void **state)
{
    IN_BOTH_UNITS {
        for (int i = 0; i < 2; i++) {
            const double load = i ? 1e4 : 100;
            stage on = open_rig(units, chain_text(20, load, true, "ball"));
            stage_run(&on, 240);
            assert_near(joint_named(&on, "end").frames[1].position.z / on.sim->host->metre, -5,
                        0.001);
            assert_near(newtons(&on, "top"), (load + 20) * G, 0.002 * load * G);
            assert_true(stage_read(&on, "ball").flags & TN_OBJECT_ASLEEP);
            stage_close(&on);
        }
    }
}

static void a_chain_breaks_within_a_hundredth_of_its_load(void **state)
{
    for (int i = 0; i < 2; i++) {
        stage on =
            open_rig("metre", text_of("%sbreak_force = %g\n", chain_text(20, 100, true, "ball"),
                                      100 * G * (i ? 0.99 : 1.01)));
        stage_run(&on, 60);
        assert_int_equal(stage_count(&on, TN_EVENT_BROKE), i);
        stage_close(&on);
    }
}

/* The load falls on a slack chain, or on beads between ropes. */
static void a_snatched_load_is_held_and_gains_no_energy(void **state)
{
    const char *rigs[] = {
        chain_text(20, 1e4, true, "ball"),
        "[body bead]\nsphere = 0.02\nmass = 0.1\ncount = 1 1 10\nspacing = 0 0 -0.5\nposition = 0 "
        "0 -0.5\n"
        "[body ball]\nsphere = 0.2\nmass = 1000\nposition = 0 0 -5.5\nmask = 0\n"
        "[joint top]\nkind = distance\nb = bead.0\nanchor = 0 0 0\nlimits = 0 0.5\n"
        "[joint rope]\nkind = distance\na = bead.0\nb = bead.1\nlimits = 0 0.5\ncount = 9 1 1\n"
        "[joint end]\nkind = distance\na = bead.9\nb = ball\nlimits = 0 0.5\n"};
    for (size_t i = 0; i < TN_COUNT(rigs); i++) {
        stage on = open_rig("metre", rigs[i]);
        tn_body_set_velocity(on.bodies, stage_id(&on, "ball"), tn_vec(1, 0.5f, 7));
        const double energy = energy_in(&on);
        for (int tick = 0; tick < 400; tick++) {
            stage_run(&on, 1);
            assert_below(gaps_of(&on).sum, tick < 150 ? 0.25 : 0.03);
            assert_below(energy_in(&on), energy + 0.01);
        }
        stage_close(&on);
    }
}

/* By the arithmetic-geometric mean, which is exact for any swing. */
static double period_of(double length, double swing)
{
    double a = 1, b = cos(swing / 2);
    for (int i = 0; i < 8; i++) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return 2 * TN_PI * sqrt(length / G) / a;
}

static void check_pendulum(const char *units, const char *kind, double length, double swing)
{
    const double radius = 0.05;
    stage on =
        open_rig(units, text_of("[body bob]\nsphere = 0.05 m\nposition = %.7f m 0 %.7f m\n"
                                "[joint j]\nkind = %s\nb = bob\nanchor = 0 0 0\naxis = 0 1 0\n",
                                length * sin(swing), -length * cos(swing), kind));
    const double period =
        period_of(length + (*kind == 'd' ? 0 : 0.4 * radius * radius / length), swing);
    double first = 0, last = 0, kept = 0;
    int crossings = 0;
    for (int tick = 0; crossings <= 10; tick++) {
        const double before = stage_position(&on, "bob").x;
        stage_run(&on, 1);
        const tn_vec3 now = stage_position(&on, "bob");
        kept = fmax(atan2f(now.x, -now.z), kept);
        if (before > 0 && now.x <= 0) {
            last = (tick + before / (before - now.x)) / 60;
            first = crossings++ ? first : last;
            kept = crossings <= 10 ? 0 : kept;
        }
        assert_below(tick / 60.0, 12 * period);
    }
    assert_near((last - first) / 10, period, 0.003 * period);
    assert_between(kept / swing, 0.98, 1.005);
    stage_close(&on);
}

static void a_pendulum_keeps_its_period_and_its_swing(void **state)
{
    const char *kinds[] = {"ball", "hinge", "distance"};
    const double lengths[] = {0.25, 1, 8}, swings[] = {5, 30, 80};
    IN_BOTH_UNITS {
        for (int i = 0; i < 27; i++) {
            check_pendulum(units, kinds[i % 3], lengths[i / 3 % 3], swings[i / 9] / DEGREES);
        }
    }
}

static void a_motor_reaches_its_target_against_gravity_with_no_overshoot(void **state)
{
    const double targets[] = {90, 135, -200, 720};
    const char *forces[] = {"", "motor_force = 40\n"};
    IN_BOTH_UNITS {
        for (int i = 0; i < 8; i++) {
            stage on = open_rig(
                units, bar("", text_of("motor_target = %g\n%s", targets[i / 2], forces[i % 2])));
            for (int tick = 0; tick < 120; tick++) {
                stage_run(&on, 1);
                assert_below(twist_of(&on) / targets[i / 2], 1.002);
            }
            assert_near(twist_of(&on), targets[i / 2], 0.1);
            stage_close(&on);
        }
    }
}

static void a_limit_beyond_half_a_turn_stops_without_bouncing(void **state)
{
    const char *drives[] = {"", "motor_speed = 400\n"};
    for (int i = 0; i < 2; i++) {
        stage on = open_rig("metre", bar("gravity_scale = 0\nspin = 0 -573 0\nvelocity = 0 0 5\n",
                                         text_of("limits = 0 270\n%s", drives[i])));
        for (int tick = 0; tick < 90; tick++) {
            stage_run(&on, 1);
            assert_below(twist_of(&on), 270.5);
        }
        assert_near(twist_of(&on), 270, 0.1);
        stage_close(&on);
    }
}

static void friction_holds_up_to_its_torque_and_brakes_by_it(void **state)
{
    IN_BOTH_UNITS {
        stage on = open_rig(units, bar("", "motor_speed = 0\nmotor_force = 10\n"));
        stage_run(&on, 120);
        const double metre = on.sim->host->metre;
        assert_near(twist_of(&on), 0, 0.1);
        assert_near(tn_length(joint_named(&on, "j").load.torque) / metre / metre, G, 0.05);
        stage_close(&on);
        on = open_rig(units, bar("gravity_scale = 0\nspin = 0 -572.958 0\nvelocity = 0 0 5 m/s\n",
                                 "motor_speed = 0\nmotor_force = 2\n"));
        stage_run(&on, 300);
        const double stop = 100 * BAR_INERTIA / (2 * 2) * DEGREES;
        assert_near(twist_of(&on), stop, 0.01 * stop);
        stage_close(&on);
    }
}

/* Its frequency is of the bar about its hinge, not about its centre. */
static void a_spring_swings_at_its_frequency_and_keeps_its_energy(void **state)
{
    stage on = open_rig("metre", bar("gravity_scale = 0\n",
                                     "motor_target = 20\nfrequency = 2\ndamping_ratio = 0\n"));
    for (int tick = 1; tick <= 150; tick++) {
        stage_run(&on, 1);
        assert_near(twist_of(&on), 20 - 20 * cos(2 * TN_PI * 2 * tick / 60), 0.8);
    }
    stage_close(&on);
}

static void a_wheel_askew_on_its_axle_keeps_its_spin(void **state)
{
    stage on = open_rig("metre", "[body wheel]\nbox = 1 0.6 0.1\nrotation = 20 35 0\nspin = 0 0 "
                                 "1000\n[joint j]\nkind = hinge\nb = wheel\n");
    stage_run(&on, 600);
    assert_near(twist_of(&on), 10000, 200);
    stage_close(&on);
}

/* Two hinges side by side would each do alone. */
static const char *bridge(void)
{
    const char *text = "[body plank]\nbox = 0.45 1.2 0.05\nmass = 5\ncount = 12 1 1\nspacing = 0.5 "
                       "0 0\nposition = 0.25 0 0\n";
    for (int side = 0; side < 2; side++) {
        const double y = side - 0.5;
        text = text_of("%s[joint west%d]\nkind = ball\nb = plank.0\nanchor = 0 %g 0\n"
                       "[joint rope%d]\nkind = ball\na = plank.0\nb = plank.1\nanchor = 0.5 %g "
                       "0\ncount = 11 1 1\n"
                       "[joint east%d]\nkind = distance\nb = plank.11\nanchor = 6.1 %g 0\nanchor_b "
                       "= 6 %g 0\nlimits = 0 0.2\n",
                       text, side, y, side, y, side, y, y);
    }
    return text;
}

static void a_bridge_bears_what_lands_on_it_and_comes_to_rest(void **state)
{
    for (int mass = 80; mass <= 800; mass *= 10) {
        stage on = open_rig(
            "metre", text_of("%s[body load]\nbox = 0.6 0.6 0.6\nmass = %d\nposition = 2.75 0 0.7\n",
                             bridge(), mass));
        for (int tick = 0; tick < 1800; tick++) {
            stage_run(&on, 1);
            assert_below(gaps_of(&on).most, 0.005);
        }
        assert_between(stage_position(&on, "load").z, -0.3, -0.1);
        const float lift =
            joint_named(&on, "west0").load.force.z + joint_named(&on, "west1").load.force.z +
            joint_named(&on, "east0").load.force.z + joint_named(&on, "east1").load.force.z;
        assert_near(lift, (mass + 60) * G, 0.02 * (mass + 60) * G);
        assert_true(stage_read(&on, "load").flags & TN_OBJECT_ASLEEP);
        stage_close(&on);
    }
}

static void a_player_walks_and_jumps_over_a_bridge(void **state)
{
    stage on = stage_open(IN_METRES "solver = rigid-prop\nmover = kinematic\nsystems = carry\n%s"
                                    "[actor player]\nposition = 0.5 0 0.1\n",
                          60, bridge());
    const tn_id player = stage_id(&on, "player");
    float lowest = 0;
    for (uint32_t tick = 0; tick < 1800; tick++) {
        const tn_object now = tn_body_read(on.bodies, player);
        const bool jumps = tick < 500 && tick % 120 == 110;
        const uint32_t jumps_done = tick / 120;
        const bool goes = now.ground && now.pose.position.x < tn_min(1 + (float)jumps_done, 4.5f);
        stage_command(
            &on, "player",
            (tn_command){.forward = goes ? 0.2f : 0, .buttons = jumps ? TN_BUTTON_JUMP : 0});
        stage_run(&on, 1);
        assert_below(gaps_of(&on).most, 0.005);
        lowest = tn_min(now.pose.position.z, lowest);
    }
    assert_above(stage_count(&on, "jumped"), 2);
    assert_between(stage_position(&on, "player").x, 4.5, 6);
    assert_between(lowest, -0.7, -0.4);
    const float lift =
        joint_named(&on, "west0").load.force.z + joint_named(&on, "west1").load.force.z +
        joint_named(&on, "east0").load.force.z + joint_named(&on, "east1").load.force.z;
    assert_near(lift, (80 + 60) * G, 0.02 * 140 * G);
    assert_true(stage_read(&on, "plank.5").flags & TN_OBJECT_ASLEEP);
    stage_close(&on);
}

static void a_welded_beam_and_a_motorised_arm_do_not_droop(void **state)
{
    const char *kinds[] = {"kind = fixed\n", "kind = hinge\naxis = 0 1 0\nmotor_target = 0\n",
                           "kind = hinge\naxis = 0 1 0\nlimits = -90 0\n"};
    for (size_t i = 0; i < TN_COUNT(kinds); i++) {
        stage on = open_rig(
            "metre",
            text_of("[body part]\nbox = 0.5 0.1 0.1\nmass = 1\ncount = 8 1 1\nposition = 0.25 0 0\n"
                    "[body load]\nsphere = 0.2\nmass = 500\nposition = 4.2 0 0\n[joint hand]\na = "
                    "part.7\nb = load\n"
                    "[joint root]\n%sb = part.0\nanchor = 0 0 0\n"
                    "[joint j]\n%sa = part.0\nb = part.1\nanchor = 0.5 0 0\ncount = 7 1 1\n",
                    kinds[i], kinds[i]));
        stage_run(&on, 180);
        assert_near(stage_position(&on, "load").z, 0, 0.01);
        const double torque = (500 * 4.2 + 8 * 2) * G;
        assert_near(tn_length(joint_named(&on, "root").load.torque), torque, 0.01 * torque);
        stage_close(&on);
    }
}

static stage open_bench(const char *name, const char *change)
{
    return stage_around(
        sim_open_file(source_path(text_of("config/bench/%s.ini", name)), change, NULL));
}

/* Its tracks fit wheels of 27.2 cm. They turn once a second, and bear it on their outside. */
static void a_tank_drives_whether_its_tracks_are_slack_or_tight(void **state)
{
    for (int i = 0; i < 3; i++) {
        const double radius = 0.25 + 0.0135 * i;
        stage on = open_bench("tank", text_of("body wheel.cylinder=%g 0.4", radius));
        for (int tick = 0; tick < 240; tick++) {
            stage_run(&on, 1);
            assert_below(gaps_of(&on).most, 0.02);
        }
        assert_between(stage_position(&on, "hull").y, 3.5 * 2 * TN_PI * radius,
                       4 * 2 * TN_PI * (radius + 0.06));
        stage_close(&on);
    }
}

static void a_rope_that_whips_itself_stays_whole(void **state)
{
    stage on = open_bench("ropes", NULL);
    for (int tick = 0; tick < 200; tick++) {
        stage_run(&on, 1);
        assert_below(gaps_of(&on).most, 0.02);
    }
    stage_close(&on);
}

/* The weight can only rise and fall, so it draws the light slide in until the stay holds that. */
static void joints_work_around_locked_axes(void **state)
{
    stage on = open_rig("metre",
                        "[body slide]\nsphere = 0.1\nmass = 1\nposition = 2 0 0\nlock = y z\n"
                        "[body weight]\nsphere = 0.1\nmass = 500\nposition = 0 0 -1\nlock = x y\n"
                        "[joint rod]\nkind = distance\na = slide\nb = weight\n"
                        "[joint stay]\nkind = distance\nb = slide\nanchor = 3 0 0\nlimits = 0 2\n");
    for (int tick = 0; tick < 120; tick++) {
        stage_run(&on, 1);
        assert_below(gaps_of(&on).most, 0.005);
    }
    assert_vec_near(stage_position(&on, "slide"), tn_vec(1, 0, 0), 0.001f);
    assert_vec_near(stage_position(&on, "weight"), tn_vec(0, 0, -2), 0.001f);
    assert_near(newtons(&on, "stay"), 500 * G / 2, 0.01 * 500 * G);
    stage_close(&on);
}

/* Joints of different kinds share lanes, and small assemblies share a matrix. */
static void what_is_joined_elsewhere_changes_nothing(void **state)
{
    const char *tails[] = {"", "[body tail]\nsphere = 0.1\nposition = 1.5 0 0\n"
                               "[joint k]\nkind = ball\na = bar\nb = tail\nanchor = 1 0 0\n"};
    for (size_t i = 0; i < TN_COUNT(tails); i++) {
        stage alone = open_rig("metre", bar("", tails[i]));
        stage among = open_rig("metre", text_of("[body sign]\nposition = 0 9 0\ncount = %zu 1 1\n"
                                                "[joint post]\nb = sign.0\ncount = %zu 1 1\n%s%s",
                                                i + 1, i + 1,
                                                i ? "[joint weld]\na = sign.0\nb = sign.1\n" : "",
                                                bar("", tails[i])));
        stage_run(&alone, 25);
        stage_run(&among, 25);
        assert_near(twist_of(&among), twist_of(&alone), 1e-4);
        stage_close(&alone);
        stage_close(&among);
    }
}

static void a_runner_tows_a_crate_and_lets_it_go_at_speed(void **state)
{
    stage on = stage_open(
        IN_METRES
        "solver = rigid-prop\nmover = source\nworld = boxes\n[block floor]\nmin = -9 -9 -1\nmax = "
        "99 9 0\n"
        "[actor player]\n[body crate]\nbox = 0.5 0.5 0.5\nmass = 20\nposition = -2.5 0 0.25\n"
        "[joint j]\nkind = distance\na = player\nb = crate\nanchor = 0 0 0.25\nlimits = 0 2.5\n",
        60);
    stage_command(&on, "player", (tn_command){.forward = 1});
    for (int tick = 0; tick < 180; tick++) {
        stage_run(&on, 1);
        assert_below(gaps_of(&on).most, 0.02);
    }
    assert_above(stage_read(&on, "player").velocity.x, 5);
    assert_near(stage_read(&on, "crate").velocity.x, stage_read(&on, "player").velocity.x, 0.3);
    stage_close(&on);
    assert_contains(sim_refusal("[modules]\nsolver = rigid-prop\nmover = source\n[actor "
                                "player]\n[joint j]\nb = player\n"),
                    "cannot hold it back");
}

/* The joint can take from them no more than four ticks of its breaking force. */
static void what_breaks_a_joint_carries_on(void **state)
{
    const char *holders[] = {"",
                             "a = post\n[joint foot]\nb = post\n[body post]\nposition = 0 0 -3\n"};
    for (size_t i = 0; i < TN_COUNT(holders); i++) {
        stage on =
            open_rig("metre", text_of("[body panel]\nbox = 0.2 1 1\nmass = 10\nbounciness = 0\n"
                                      "[body ball]\nsphere = 0.2\nmass = 20\nbounciness = "
                                      "0\nposition = -2 0 0\nvelocity = 50 0 0\ngravity_scale = 0\n"
                                      "[joint j]\nb = panel\nbreak_force = 2000\n%s",
                                      holders[i]));
        stage_run(&on, 10);
        assert_int_equal(stage_count(&on, TN_EVENT_BROKE), 1);
        const double momentum =
            20 * stage_read(&on, "ball").velocity.x + 10 * stage_read(&on, "panel").velocity.x;
        assert_between(momentum, 1000 - 4.4 * 2000 / 60 - 0.01, 1000);
        stage_close(&on);
    }
}

static void a_motor_sleeps_at_its_limit_and_not_before(void **state)
{
    stage on = open_rig("metre", bar("", "motor_speed = 0.1\nlimits = 0 0.5\n"));
    stage_run(&on, 280);
    assert_false(stage_read(&on, "bar").flags & TN_OBJECT_ASLEEP);
    stage_run(&on, 120);
    assert_true(stage_read(&on, "bar").flags & TN_OBJECT_ASLEEP);
    assert_near(twist_of(&on), 0.5, 0.02);
    stage_close(&on);
}

static void joined_bodies_sleep_and_wake_together(void **state)
{
    stage on = open_rig(
        "metre", "[body crane]\nkind = kinematic\n[body hook]\nsphere = 0.1\nposition = 0 0 -2\n"
                 "[body load]\nposition = 0 0 -4\n[joint j]\nkind = distance\na = crane\nb = hook\n"
                 "[joint sling]\nkind = distance\na = hook\nb = load\n");
    stage_run(&on, 60);
    assert_true(stage_read(&on, "load").flags & TN_OBJECT_ASLEEP);
    tn_body_set_velocity(on.bodies, stage_id(&on, "crane"), tn_vec(0, 0, 0.001f));
    stage_run(&on, 600);
    assert_near(stage_position(&on, "load").z, -3.99, 0.0005);
    tn_body_set_velocity(on.bodies, stage_id(&on, "crane"), tn_vec(0, 0, 0));
    stage_run(&on, 60);
    assert_true(stage_read(&on, "load").flags & TN_OBJECT_ASLEEP);
    on.bodies->remove(on.bodies, stage_id(&on, "crane"));
    stage_run(&on, 60);
    assert_near(stage_read(&on, "load").velocity.z, -G, 0.01);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swinging_chain_does_not_stretch_under_any_load),
        cmocka_unit_test(a_hanging_chain_has_its_length_and_its_weight),
        cmocka_unit_test(a_chain_breaks_within_a_hundredth_of_its_load),
        cmocka_unit_test(a_snatched_load_is_held_and_gains_no_energy),
        cmocka_unit_test(a_pendulum_keeps_its_period_and_its_swing),
        cmocka_unit_test(a_motor_reaches_its_target_against_gravity_with_no_overshoot),
        cmocka_unit_test(a_limit_beyond_half_a_turn_stops_without_bouncing),
        cmocka_unit_test(friction_holds_up_to_its_torque_and_brakes_by_it),
        cmocka_unit_test(a_spring_swings_at_its_frequency_and_keeps_its_energy),
        cmocka_unit_test(a_wheel_askew_on_its_axle_keeps_its_spin),
        cmocka_unit_test(a_bridge_bears_what_lands_on_it_and_comes_to_rest),
        cmocka_unit_test(a_player_walks_and_jumps_over_a_bridge),
        cmocka_unit_test(a_welded_beam_and_a_motorised_arm_do_not_droop),
        cmocka_unit_test(a_tank_drives_whether_its_tracks_are_slack_or_tight),
        cmocka_unit_test(a_rope_that_whips_itself_stays_whole),
        cmocka_unit_test(joints_work_around_locked_axes),
        cmocka_unit_test(what_is_joined_elsewhere_changes_nothing),
        cmocka_unit_test(a_runner_tows_a_crate_and_lets_it_go_at_speed),
        cmocka_unit_test(what_breaks_a_joint_carries_on),
        cmocka_unit_test(a_motor_sleeps_at_its_limit_and_not_before),
        cmocka_unit_test(joined_bodies_sleep_and_wake_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
