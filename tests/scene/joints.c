/* tenon.joints/1 and [joint]: ids, names, lists and refusals. tests/solvers has what joints do. */
#include <tenon/joints.h>

#include "support/stage.h"

#define TWO_BODIES "[modules]\nsolver = rigid-prop\n[body a]\n[body b]\nposition = 0.5 0 0\n"

static void a_bad_section_is_refused_with_its_line_and_cause(void **state)
{
    static const char *const cases[][2] = {
        {"kind = hinge\n", "test.ini:6: [joint j]: \"b\" is missing"},
        {"b = c\n", "test.ini:7: [joint j]: there is no body named \"c\""},
        {"a = b\nb = b\n", "two different bodies"},
        {"b = b\ncone = 10\n", "test.ini:8: [joint j]: \"cone\" means nothing to a fixed joint"},
        {"b = b\nkind = hinge\nlimits = 20 10\n",
         "test.ini:9: [joint j]: \"limits\" must give the least first"},
        {"b = b\nkind = hinge\nlimits = 0 2 m\n", "test.ini:9:"},
        {"b = b\nkind = hinge\nlimits = 0\n", "test.ini:9:"},
        {"b = b\nkind = hinge\naxis = 0 0 0\n",
         "test.ini:9: [joint j]: \"axis\" must be a direction"},
        {"b = b\nkind = hinge\nmotor_speed = 1\nmotor_target = 2\n",
         "test.ini:10: [joint j] has both"},
        {"b = b\nkind = hinge\nmotor_force = -1\n", "\"motor_force\" must be 0 or more"},
        {"b = b\nkind = hinge\ndamping_ratio = 1\n", "needs a \"frequency\""},
        {"b = b\nkind = distance\n", "\"anchor\" is missing"},
        {"a = a\nb = b\nkind = distance\nlimits = -2 -1\n", "the distance is never below 0"},
        {"b = b\nkind = generic\nrx = 0 200\nry = Free\nrz = LOCKED\n",
         "beyond half a turn only if"},
        {"b = b\nkind = generic\nside = 2 0 0\n", "must not lie along the axis"},
        {"b = b\ncount = 2 1 1\n", "needs a numbered body"},
        {"b = c.0\ncount = 3 1 1\n[body c]\ncount = 2 1 1\n", "there is no body named \"c.2\""},
        {"b = c\n[body c]\nkind = sensor\n", "is a sensor"},
        {"b = b\ncount = 1000 1000 2\n", "an ini makes at most"},
    };
    for (size_t i = 0; i < TN_COUNT(cases); i++) {
        assert_contains(sim_refusal(TWO_BODIES "[joint j]\n%s", cases[i][0]), cases[i][1]);
    }
    assert_contains(sim_refusal("[body b]\nkind = fixed\n[joint j]\nb = b\n"), "needs a solver");
}

static void a_sections_values_take_their_units_from_its_kind(void **state)
{
    stage on = stage_open("[simulation]\nunits = inch\n" TWO_BODIES
                          "[joint turns]\nkind = hinge\nb = a\nlimits = -90 180\nmotor_speed = "
                          "45\nmotor_force = 2\nbreak_torque = 3\n"
                          "[joint slides]\nkind = slider\nb = b\nlimits = -1 2 m\nmotor_target = 1 "
                          "m\nmotor_force = 2\n");
    const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
    const tn_joint hinge = tn_joint_definition(joints, joints->find(joints, "turns"));
    const tn_joint slider = tn_joint_definition(joints, joints->find(joints, "slides"));
    const double metre = 1 / 0.0254;
    assert_near(hinge.limits[TN_JOINT_TWIST_X].least, -TN_PI / 2, 1e-6);
    assert_near(hinge.drives[TN_JOINT_TWIST_X].speed, TN_PI / 4, 1e-6);
    assert_near(hinge.drives[TN_JOINT_TWIST_X].most_force, 2 * metre * metre, 0.01);
    assert_near(hinge.break_torque, 3 * metre * metre, 0.01);
    assert_near(slider.limits[TN_JOINT_X].most, 2 * metre, 1e-4);
    assert_near(slider.drives[TN_JOINT_X].target, metre, 1e-4);
    assert_near(slider.drives[TN_JOINT_X].most_force, 2 * metre, 1e-4);
    stage_close(&on);
}

static void a_bad_definition_changes_nothing(void **state)
{
    stage on = stage_open(TWO_BODIES "[joint j]\nkind = hinge\na = a\nb = b\n");
    const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
    const tn_id id = joints->find(joints, "j");
    const uint64_t hash = tn_sim_hash(on.sim->sim);
    tn_joint bad[8];
    for (size_t i = 0; i < TN_COUNT(bad); i++) {
        bad[i] = tn_joint_definition(joints, id);
    }
    bad[0].size = 0;
    bad[1].frames[1].position.x = NAN;
    bad[2].frames[0].rotation = (tn_quat){0};
    bad[3].limits[TN_JOINT_Y].most = NAN;
    bad[4].drives[TN_JOINT_X] = tn_drive_speed(1, 1);
    bad[5].drives[TN_JOINT_TWIST_X] = tn_drive_target(INFINITY, 1);
    bad[6].bodies[1] = id;
    bad[7].swing_axes = 1;
    const char *causes[] = {"size",
                            "finite",
                            "not zero",
                            "y must have numbers",
                            "x is locked",
                            "within a million",
                            "second body does not exist",
                            "two or three axes"};
    tn_error error;
    for (size_t i = 0; i < TN_COUNT(bad); i++) {
        assert_int_equal(joints->redefine(joints, id, &bad[i], &error), TN_BAD_INPUT);
        assert_contains(error.message, causes[i]);
        assert_int_equal(joints->add(joints, &bad[i], NULL, NULL, &error), TN_BAD_INPUT);
    }
    const tn_joint good = tn_joint_definition(joints, id);
    assert_int_equal(joints->add(joints, &good, "j", NULL, &error), TN_BAD_INPUT);
    assert_int_equal(joints->add(joints, &good, text_of("%096d", 1), NULL, &error), TN_BAD_INPUT);
    tn_body sensor = tn_body_definition(on.bodies, good.bodies[0]);
    sensor.kind = TN_BODY_SENSOR;
    assert_int_equal(on.bodies->redefine(on.bodies, good.bodies[0], &sensor, &error), TN_BAD_INPUT);
    assert_int_equal(tn_sim_hash(on.sim->sim), hash);
    stage_close(&on);
}

static uint32_t count_joints_of(const tn_joints *joints, tn_id body)
{
    uint32_t count = 0;
    for (tn_id id = TN_ID_NONE; (id = joints->next_of(joints, body, id));) {
        count++;
    }
    return count;
}

static void a_joint_moves_between_bodies_and_goes_with_them(void **state)
{
    stage on = stage_open(
        TWO_BODIES "[body c]\nposition = 5 0 0\n[joint j]\na = a\nb = b\n[joint k]\nb = b\n");
    const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
    const tn_id a = stage_id(&on, "a"), b = stage_id(&on, "b"), c = stage_id(&on, "c"),
                id = joints->find(joints, "j");
    assert_false(on.bodies->collide(on.bodies, a, b));
    assert_int_equal(count_joints_of(joints, b), 2);
    tn_joint joint = tn_joint_fixed();
    tn_joint_attach(&joint, on.bodies, c, b, tn_pose_at(tn_vec(2, 0, 0)));
    assert_ok(joints->redefine(joints, id, &joint, &error));
    assert_true(on.bodies->collide(on.bodies, a, b));
    assert_int_equal(count_joints_of(joints, a), 0);
    stage_run(&on, 60);
    assert_below(stage_position(&on, "a").x, -0.49);

    on.bodies->remove(on.bodies, c);
    assert_int_equal(joints->find(joints, "j"), TN_ID_NONE);
    assert_int_equal(count_joints_of(joints, b), 1);
    const tn_id next = tn_joint_add(joints, on.bodies, tn_joint_ball(), a, b, tn_vec(0, 0, 0),
                                    tn_vec(-1, 0, 0), NULL);
    assert_int_equal(tn_id_slot(next), tn_id_slot(id));
    joints->remove(joints, id);
    assert_int_equal(tn_joint_read(joints, id).id, TN_ID_NONE);
    assert_vec_near(tn_rotate(tn_joint_read(joints, next).frames[0].rotation, tn_vec(1, 0, 0)),
                    tn_vec(-1, 0, 0), 1e-4);
    stage_close(&on);
}

static void a_script_drives_and_cuts_joints_by_name(void **state)
{
    stage on = stage_open("[modules]\nsolver = rigid-prop\nsystems = script\n[body a]\n[joint "
                          "j]\nkind = hinge\nb = a\n"
                          "[script scene]\n0 = turn_to j 400\n120 = turn_at j -90\n180 = cut j\n");
    const tn_joints *joints = sim_table(on.sim, TN_JOINTS);
    const tn_id id = joints->find(joints, "j");
    stage_run(&on, 120);
    assert_near(tn_joint_read(joints, id).positions[TN_JOINT_TWIST_X], 400 * TN_PI / 180, 0.001);
    stage_run(&on, 60);
    assert_near(tn_joint_read(joints, id).positions[TN_JOINT_TWIST_X], 310 * TN_PI / 180, 0.001);
    stage_run(&on, 1);
    assert_int_equal(joints->next(joints, TN_ID_NONE), TN_ID_NONE);
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_section_is_refused_with_its_line_and_cause),
        cmocka_unit_test(a_sections_values_take_their_units_from_its_kind),
        cmocka_unit_test(a_bad_definition_changes_nothing),
        cmocka_unit_test(a_joint_moves_between_bodies_and_goes_with_them),
        cmocka_unit_test(a_script_drives_and_cuts_joints_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
