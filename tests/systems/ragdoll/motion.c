/* How the person moves. */
#include <stdlib.h>

#include "gym.h"
#include "solvers/rigid-prop/rigs.h"

static bool is_asleep(const gym *in)
{
    return tn_body_read(in->on.bodies, in->bob).flags & TN_OBJECT_ASLEEP;
}

/* In degrees: the turn of a bone against its parent, about the parent's left. */
static float bend_of(const figure *seen, uint32_t parent, uint32_t bone)
{
    const tn_quat turn =
        tn_quat_multiply(tn_quat_invert(seen->poses[parent].rotation), seen->poses[bone].rotation);
    return tn_quat_to_turn(turn).y / DEGREE;
}

static void the_person_has_its_height_and_mass_and_no_parts_that_fight(void **state)
{
    for (uint32_t u = 0; u < TN_COUNT(units); u++) {
        gym in =
            gym_open(units[u], "[ragdoll bob]\nposition = 1 2 3 m\nheight = 1.5 m\nmass = 50\n");
        const figure seen = figure_of(&in, in.bob);
        const tn_bounds whole = bounds_of(&in, in.bob);
        assert_near(whole.min.z / in.metre, 3, 1e-4);
        assert_near(whole.max.z / in.metre, 4.5, 1e-4);
        assert_near(tn_bounds_centre(whole).y / in.metre, 2, 1e-4);
        assert_true(seen.bodies[TN_PERSON_HEAD] == stage_id(&in.on, "bob.head"));
        assert_true(seen.bodies[TN_PERSON_FOOT + 1] == stage_id(&in.on, "bob.right_foot"));
        assert_below(stage_position(&in.on, "bob.right_foot").y / in.metre, 2);
        float mass = 0, lightest = INFINITY;
        for (uint32_t i = 0; i < TN_PERSON_BONES; i++) {
            mass += tn_body_definition(in.on.bodies, seen.bodies[i]).mass;
            lightest = tn_min(lightest, tn_body_definition(in.on.bodies, seen.bodies[i]).mass);
        }
        assert_near(mass, 50, 1e-3);
        assert_below(mass / lightest, 160);
        stage_run(&in.on, 60);
        for (uint32_t i = 0; i < TN_PERSON_BONES; i++) {
            assert_vec_near(figure_of(&in, in.bob).poses[i].position, seen.poses[i].position,
                            1e-4 * in.metre);
        }
        stage_close(&in.on);
    }
}

static void a_limp_person_who_stands_falls_down_and_sleeps(void **state)
{
    for (uint32_t u = 0; u < TN_COUNT(units); u++) {
        gym in = gym_open(units[u], GRAVITY "[ragdoll bob]\n");
        stage_run(&in.on, 600);
        assert_below(stage_position(&in.on, "bob.head").z / in.metre, 0.6);
        assert_true(is_asleep(&in));
        stage_close(&in.on);
    }
}

static void a_ragdoll_meets_a_wall_at_fifty_metres_a_second(void **state)
{
    static const char *const rotations[] = {"0 0 0",   "0 0 90",   "0 0 180",  "0 90 0",
                                            "0 -90 0", "30 40 50", "170 20 0", "-60 10 120"};
    for (uint32_t i = 0; i < 2 * TN_COUNT(rotations); i++) {
        gym in = gym_open(units[i % 2],
                          text_of(GRAVITY "[block wall]\nmin = 5 -90 0 m\nmax = 6 90 90 m\n"
                                          "[ragdoll bob]\nposition = 0 0 2 m\nrotation = %s\n"
                                          "velocity = 50 0 0 m/s\n",
                                  rotations[i / 2]));
        const double at_start = energy_in(&in.on);
        int met = 0, slept = 0;
        double recovered = INFINITY, later = 0;
        for (int tick = 1; tick <= 600; tick++) {
            stage_run(&in.on, 1);
            const double energy = energy_in(&in.on);
            met = !met && energy < 0.99 * at_start ? tick : met;
            slept = !slept && is_asleep(&in) ? tick : slept;
            assert_below(energy, at_start * (1 + 1e-5));
            assert_below(stage_position(&in.on, "bob.pelvis").x / in.metre, 5);
            recovered = met && tick == met + 15 ? gaps_of(&in.on).most : recovered;
            later = met && tick > met + 15 ? fmax(later, gaps_of(&in.on).most) : later;
        }
        print_message("%s, %s: joints within %.1f mm after 0.25 s, and %.1f mm as it lands; "
                      "asleep at tick %d\n",
                      units[i % 2], rotations[i / 2], 1000 * recovered, 1000 * later, slept);
        assert_between(met, 3, 8);
        assert_below(recovered, 0.02);
        assert_below(gaps_of(&in.on).most, 0.02);
        assert_true(is_asleep(&in));
        stage_close(&in.on);
    }
}

static void joints_of_an_ini_hang_people_by_their_heads(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(units); i++) {
        gym in = gym_open(units[i], GRAVITY "[joint noose]\nkind = ball\nb = row.0.head\n"
                                            "anchor = 0 0 2.8 m\ncount = 2 1 1\n"
                                            "[ragdoll row]\nposition = 0 0 1 m\ncount = 2 1 1\n"
                                            "spacing = 3 0 0 m\nvelocity = 0 0.3 0 m/s\n");
        assert_near(joint_named(&in.on, "noose.1").frames[1].position.x / in.metre, 3, 1e-5);
        for (int tick = 0; tick < 300; tick++) {
            stage_run(&in.on, 1);
            assert_below(gaps_of(&in.on).most, 0.002);
        }
        assert_near(joint_named(&in.on, "noose.1").load.force.z / in.metre, 75 * 9.81, 15);
        stage_close(&in.on);
    }
    assert_contains(sim_refusal(GYM "[ragdoll bob]\n[joint j]\nb = bob.hed\n"),
                    ":11: [joint j]: there is no body named \"bob.hed\"");
}

/* The knees are 8 degrees short of straight at rest. */
static void knees_and_elbows_do_not_bend_backward(void **state)
{
    uint64_t seed = 1;
    float knee[] = {0, 0}, elbow[] = {0, 0};
    for (uint32_t i = 0; i < 20; i++) {
        const float x = random_between(&seed, -180, 180), y = random_between(&seed, -90, 90);
        gym in =
            gym_open(units[i % 2], text_of(GRAVITY "[ragdoll bob]\nposition = 0 0 3 m\n"
                                                   "rotation = %g %g 0\nvelocity = 3 0 0 m/s\n",
                                           x, y));
        for (int tick = 0; tick < 240; tick++) {
            stage_run(&in.on, 1);
            const figure seen = figure_of(&in, in.bob);
            for (uint32_t side = 0; side < 2; side++) {
                const float leg = bend_of(&seen, TN_PERSON_THIGH + side, TN_PERSON_SHIN + side);
                const float arm =
                    -bend_of(&seen, TN_PERSON_UPPER_ARM + side, TN_PERSON_FOREARM + side);
                knee[0] = tn_min(knee[0], leg), knee[1] = tn_max(knee[1], leg);
                elbow[0] = tn_min(elbow[0], arm), elbow[1] = tn_max(elbow[1], arm);
            }
        }
        stage_close(&in.on);
    }
    print_message("knees %.1f to %.1f, elbows %.1f to %.1f\n", knee[0], knee[1], elbow[0],
                  elbow[1]);
    assert_above(knee[0], -8);
    assert_above(elbow[0], -5);
    assert_between(knee[1], 90, 135);
    assert_between(elbow[1], 90, 150);
}

/* With the parent held, a steady torque turns the bone to the end of its range. */
static float range_of(uint32_t bone, tn_vec3 axis)
{
    gym in = gym_open("metre", "[ragdoll bob]\nposition = 0 0 5\n");
    const figure seen = figure_of(&in, in.bob);
    tn_bone bones[TN_PERSON_BONES];
    in.ragdolls->person(in.ragdolls, bones);
    for (uint32_t i = 0; i < TN_PERSON_BONES; i++) {
        tn_body body = tn_body_definition(in.on.bodies, seen.bodies[i]);
        body.kind = i == bones[bone].parent ? TN_BODY_FIXED : body.kind;
        body.mask = 0;
        body.damping = 10;
        assert_ok(in.on.bodies->redefine(in.on.bodies, seen.bodies[i], &body, &error));
    }
    float widest = 0;
    for (int tick = 0; tick < 240 && widest < 170; tick++) {
        const tn_vec3 down =
            tn_rotate(figure_of(&in, in.bob).poses[bone].rotation, bones[bone].axis);
        /* What strays from the plane of the turn is pushed back into it. */
        const tn_vec3 back = tn_scale(tn_cross(axis, down), 300 * tn_dot(down, axis));
        in.on.bodies->add_force(in.on.bodies, seen.bodies[bone], tn_vec(0, 0, 0),
                                tn_add_scaled(back, axis, 6 * bones[bone].friction));
        widest = tn_atan2(tn_dot(tn_cross(bones[bone].axis, down), axis),
                          tn_dot(bones[bone].axis, down));
        stage_run(&in.on, 1);
    }
    stage_close(&in.on);
    return widest;
}

static void hips_and_shoulders_go_further_forward_than_back(void **state)
{
    const tn_vec3 forward = {0, -1, 0}, back = {0, 1, 0};
    for (uint32_t side = 0; side < 2; side++) {
        assert_between(range_of(TN_PERSON_THIGH + side, forward), 95, 125);
        assert_between(range_of(TN_PERSON_THIGH + side, back), 10, 30);
        assert_between(range_of(TN_PERSON_UPPER_ARM + side, forward), 120, 170);
        assert_between(range_of(TN_PERSON_UPPER_ARM + side, back), 30, 60);
    }
}

/* Each bone's turn against its parent, as angles about x, y and z. */
static void make_pose(const tn_bone *bones, const tn_vec3 *turns, tn_pose *poses)
{
    poses[0] = tn_pose_at(bones[0].anchor);
    for (uint32_t i = 1; i < TN_PERSON_BONES; i++) {
        const tn_vec3 offset = tn_sub(bones[i].anchor, bones[bones[i].parent].anchor);
        poses[i] = tn_pose_multiply(poses[bones[i].parent],
                                    (tn_pose){offset, tn_quat_from_angles(turns[i])});
    }
}

static float worst_miss(const gym *in, const tn_bone *bones, const tn_vec3 *turns)
{
    const figure seen = figure_of(in, in->bob);
    float worst = 0;
    for (uint32_t i = 1; i < TN_PERSON_BONES; i++) {
        const tn_quat wanted =
            tn_quat_multiply(seen.poses[bones[i].parent].rotation, tn_quat_from_angles(turns[i]));
        const tn_quat miss = tn_quat_multiply(tn_quat_invert(wanted), seen.poses[i].rotation);
        worst = tn_max(worst, tn_length(tn_quat_to_turn(miss)) / DEGREE);
    }
    return worst;
}

static const tn_vec3 stride[TN_PERSON_BONES] = {
    {0, 0, 0},   {5, 10, 5},    {0, 10, -15}, {0, -10, 40}, {70, 0, 0}, {-20, -80, 0}, {0, -90, 0},
    {0, -30, 0}, {10, -70, 10}, {-20, 5, 0},  {0, 80, 0},   {0, 20, 0}, {0, 20, 0},    {0, -10, 0}};

static void a_driven_pose_is_reached_and_let_go(void **state)
{
    for (uint32_t i = 0; i < 4; i++) {
        const bool lies = i >= 2;
        gym in = gym_open(units[i % 2], lies ? GRAVITY "[ragdoll bob]\nposition = 0 0 0.2 m\n"
                                                       "rotation = 0 -90 0\n"
                                             : "[ragdoll bob]\nposition = 0 0 5 m\n"
                                               "rotation = 20 30 40\n");
        tn_bone bones[TN_PERSON_BONES];
        tn_pose poses[TN_PERSON_BONES];
        in.ragdolls->person(in.ragdolls, bones);
        make_pose(bones, stride, poses);
        assert_ok(in.ragdolls->drive(in.ragdolls, in.bob, poses, TN_PERSON_BONES, 1, &error));
        stage_run(&in.on, 180);
        print_message("%s, %s: within %.2f degrees\n", units[i % 2], lies ? "lying" : "afloat",
                      worst_miss(&in, bones, stride));
        assert_below(worst_miss(&in, bones, stride), lies ? 5 : 1);
        assert_ok(in.ragdolls->drive(in.ragdolls, in.bob, NULL, 0, lies ? 0 : 1, &error));
        stage_run(&in.on, 180);
        if (lies) {
            assert_above(worst_miss(&in, bones, stride), 30);
        } else {
            assert_below(worst_miss(&in, bones, (const tn_vec3[TN_PERSON_BONES]){{0}}), 1);
        }
        stage_close(&in.on);
    }
}

/* The arm's weight at full length is 11 N m, and the shoulder has 1 + 70 a unit of strength. */
static void strength_decides_whether_an_arm_can_be_held_out(void **state)
{
    static const tn_vec3 out[TN_PERSON_BONES] = {[TN_PERSON_UPPER_ARM] = {0, -90, 0}};
    for (uint32_t i = 0; i < 4; i++) {
        gym in = gym_open(units[i % 2], GRAVITY "[ragdoll bob]\nposition = 0 0 1 m\n");
        tn_bone bones[TN_PERSON_BONES];
        tn_pose poses[TN_PERSON_BONES];
        in.ragdolls->person(in.ragdolls, bones);
        make_pose(bones, out, poses);
        const tn_id chest = stage_id(&in.on, "bob.chest");
        tn_body body = tn_body_definition(in.on.bodies, chest);
        body.kind = TN_BODY_FIXED;
        assert_ok(in.on.bodies->redefine(in.on.bodies, chest, &body, &error));
        assert_ok(in.ragdolls->drive(in.ragdolls, in.bob, poses, TN_PERSON_BONES,
                                     i < 2 ? 0.25f : 0.04f, &error));
        stage_run(&in.on, 240);
        const figure seen = figure_of(&in, in.bob);
        const float raised = -bend_of(&seen, TN_PERSON_CHEST, TN_PERSON_UPPER_ARM);
        assert_between(raised, i < 2 ? 88 : 5, i < 2 ? 92 : 60);
        stage_close(&in.on);
    }
}

static void a_pose_that_is_set_reads_back_with_its_joints_closed(void **state)
{
    gym in = gym_open("inch", "[ragdoll bob]\nrotation = 10 20 30\n");
    tn_bone bones[TN_PERSON_BONES];
    tn_pose poses[TN_PERSON_BONES];
    in.ragdolls->person(in.ragdolls, bones);
    make_pose(bones, stride, poses);
    assert_ok(in.ragdolls->set_pose(in.ragdolls, in.bob, poses, TN_PERSON_BONES, &error));
    for (uint32_t i = 0; i < TN_PERSON_BONES; i++) {
        assert_vec_near(figure_of(&in, in.bob).poses[i].position, poses[i].position, 1e-3);
    }
    assert_below(worst_miss(&in, bones, stride), 0.01);
    assert_below(gaps_of(&in.on).most, 1e-5);
    stage_close(&in.on);
}

static void everything_in_the_joints_example_does_its_turn(void **state)
{
    stage on =
        stage_around(sim_open_file(text_of("%s/config/joints.ini", getenv("TENON_SOURCE")), NULL));
    stage_run(&on, 100);
    assert_above(stage_position(&on, "parcel").z, 3);
    stage_run(&on, 500);
    assert_above(stage_position(&on, "player").y, -3);
    assert_vec_near(stage_position(&on, "door"), tn_vec(0, -4, 1.1f), 0.1);
    assert_between(stage_position(&on, "cargo").z, 1.5, 2.8);
    assert_below(stage_position(&on, "brick.17").z, 1);
    assert_near(tn_length(tn_sub(stage_position(&on, "ball"), tn_vec(-6, 0, 5.6f))), 4.5, 0.045);
    assert_below(stage_position(&on, "person.1.pelvis").z, 2);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_person_has_its_height_and_mass_and_no_parts_that_fight),
        cmocka_unit_test(a_limp_person_who_stands_falls_down_and_sleeps),
        cmocka_unit_test(a_ragdoll_meets_a_wall_at_fifty_metres_a_second),
        cmocka_unit_test(joints_of_an_ini_hang_people_by_their_heads),
        cmocka_unit_test(knees_and_elbows_do_not_bend_backward),
        cmocka_unit_test(hips_and_shoulders_go_further_forward_than_back),
        cmocka_unit_test(a_driven_pose_is_reached_and_let_go),
        cmocka_unit_test(strength_decides_whether_an_arm_can_be_held_out),
        cmocka_unit_test(a_pose_that_is_set_reads_back_with_its_joints_closed),
        cmocka_unit_test(everything_in_the_joints_example_does_its_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
