/* Making, removing, saving and refusing ragdolls. */
#include <tenon/record.h>

#include "cli/expect.h"
#include "gym.h"

static int object_count(const gym *in)
{
    int count = 0;
    for (tn_id id = TN_ID_NONE; (id = in->on.bodies->next(in->on.bodies, id));) {
        count++;
    }
    return count;
}

static int ragdoll_count(const gym *in)
{
    int count = 0;
    for (tn_id id = TN_ID_NONE; (id = in->ragdolls->next(in->ragdolls, id));) {
        count++;
    }
    return count;
}

/* Two legs that cross each other, under a body. */
static const tn_bone stool[] = {
    {"seat", .ends = {{0, 0, 1}, {0, 0, 1}}, .radius = 0.2f, .mass = 4, .anchor = {0, 0, 1}},
    {"left",
     0,
     TN_BONE_HINGE,
     {{0, 0.1f, 0.8f}, {0, -0.1f, 0.1f}},
     0.1f,
     1,
     {0, 0.1f, 0.9f},
     {1, 0, 0},
     .least = -1,
     .most = 1},
    {"right",
     0,
     TN_BONE_BALL,
     {{0, -0.1f, 0.8f}, {0, 0.1f, 0.1f}},
     0.1f,
     1,
     {0, -0.1f, 0.9f},
     {0, 0, -1},
     .least = -1,
     .most = 1,
     .cone = 1},
    {"tail",
     0,
     TN_BONE_BALL,
     {{-0.3f, 0, 1}, {-0.9f, 0, 1}},
     0.05f,
     1,
     {-0.2f, 0, 1},
     {-1, 0, 0},
     .least = -1,
     .most = 1,
     .cone = 1},
};

static void a_games_skeleton_is_scaled_and_its_overlapping_bones_do_not_fight(void **state)
{
    gym in = gym_open("metre", "");
    const tn_bodies *bodies = in.on.bodies;
    tn_ragdoll ragdoll = tn_ragdoll_default();
    ragdoll.pose.position.z = 5;
    ragdoll.height = 2.4f;
    ragdoll.mass = 70;
    tn_id id, ids[4];
    assert_ok(in.ragdolls->add(in.ragdolls, &ragdoll, "it", stool, 4, &id, &error));
    assert_int_equal(in.ragdolls->read(in.ragdolls, id, ids, NULL, 4), 4);
    assert_near(tn_body_definition(bodies, id).mass, 40, 1e-4);
    assert_false(bodies->collide(bodies, ids[1], ids[2]));
    assert_true(bodies->collide(bodies, ids[1], ids[3]));
    stage_run(&in.on, 60);
    assert_vec_near(stage_position(&in.on, "it.left"), tn_vec(0, 0, 5.9f), 1e-4);
    assert_vec_near(stage_position(&in.on, "it.tail"), tn_vec(-1.2f, 0, 7), 1e-4);
    stage_close(&in.on);
}

static void a_joint_that_the_game_has_locked_in_part_is_driven_in_the_rest(void **state)
{
    gym in = gym_open("metre", "");
    const tn_joints *joints = sim_table(in.on.sim, TN_JOINTS);
    const tn_id id = tn_ragdoll_add(in.ragdolls, "it", tn_vec(0, 0, 0), NULL);
    const tn_id joint = joints->find(joints, "it.head");
    tn_joint neck = tn_joint_definition(joints, joint);
    neck.limits[TN_JOINT_TWIST_X] = tn_limit_between(0, 0);
    neck.drives[TN_JOINT_TWIST_X].kind = TN_DRIVE_NONE;
    assert_ok(joints->redefine(joints, joint, &neck, &error));
    assert_ok(in.ragdolls->drive(in.ragdolls, id, NULL, 0, 1, &error));
    neck = tn_joint_definition(joints, joint);
    assert_int_equal(neck.drives[TN_JOINT_TWIST_X].kind, TN_DRIVE_NONE);
    assert_int_equal(neck.drives[TN_JOINT_TWIST_Y].kind, TN_DRIVE_TARGET);
    stage_close(&in.on);
}

static void a_ragdoll_takes_an_actors_place_facing_height_and_velocity(void **state)
{
    for (uint32_t i = 0; i < 4; i++) {
        gym in = gym_open(units[i % 2], GRAVITY "[actor ann]\nposition = 3 4 0 m\n");
        stage_command(&in.on, "ann",
                      (tn_command){.forward = 1, .yaw = 90, .buttons = i < 2 ? 0 : TN_BUTTON_DUCK});
        stage_run(&in.on, 60);
        const tn_object ann = stage_read(&in.on, "ann");
        assert_above(ann.velocity.y, in.metre);
        const tn_id id = tn_ragdoll_from_actor(in.ragdolls, NULL, ann.id, NULL);
        const figure seen = figure_of(&in, id);
        const tn_bounds whole = bounds_of(&in, id);
        assert_near(whole.min.z, ann.pose.position.z, 1e-3 * in.metre);
        assert_near((whole.max.z - whole.min.z) / in.on.sim->host->inch, 72, 0.01);
        assert_near(seen.poses[0].position.y, ann.pose.position.y, 1e-3 * in.metre);
        assert_vec_near(tn_rotate(seen.poses[0].rotation, tn_vec(1, 0, 0)), tn_vec(0, 1, 0), 1e-5);
        for (uint32_t bone = 0; bone < TN_PERSON_BONES; bone++) {
            assert_vec_near(tn_body_velocity(in.on.bodies, seen.bodies[bone]), ann.velocity, 1e-4);
            assert_false(in.on.bodies->collide(in.on.bodies, seen.bodies[bone], ann.id));
        }
        stage_close(&in.on);
    }
}

static void a_grid_is_numbered_and_its_people_are_clear_of_each_other(void **state)
{
    gym in = gym_open("inch", "[ragdoll row]\ncount = 2 2 2\nrotation = 0 90 0\nheight = 1 m\n");
    assert_int_equal(ragdoll_count(&in), 8);
    const tn_bounds first = bounds_of(&in, stage_id(&in.on, "row.0.pelvis"));
    assert_between(bounds_of(&in, stage_id(&in.on, "row.1.pelvis")).min.x - first.max.x, 1, 8);
    assert_between(bounds_of(&in, stage_id(&in.on, "row.2.pelvis")).min.y - first.max.y, 0.1, 8);
    assert_between(bounds_of(&in, stage_id(&in.on, "row.4.pelvis")).min.z - first.max.z, 0.1, 8);
    stage_close(&in.on);
}

static void removal_leaves_nothing_and_a_stale_id_does_nothing(void **state)
{
    gym in = gym_open("metre", "[ragdoll bob]\n[ragdoll ann]\nposition = 5 0 0\n");
    const tn_id ann = stage_id(&in.on, "ann.pelvis");
    in.on.bodies->remove(in.on.bodies, stage_id(&in.on, "bob.head"));
    assert_true(figure_of(&in, in.bob).bodies[TN_PERSON_HEAD] == TN_ID_NONE);
    assert_ok(in.ragdolls->drive(in.ragdolls, in.bob, NULL, 0, 1, &error));
    in.ragdolls->despawn(in.ragdolls, in.bob);
    assert_int_equal(object_count(&in), TN_PERSON_BONES);
    assert_true(tn_ragdoll_add(in.ragdolls, "bob", tn_vec(0, 0, 0), NULL));
    in.ragdolls->despawn(in.ragdolls, in.bob);
    assert_int_equal(in.ragdolls->read(in.ragdolls, in.bob, NULL, NULL, 0), 0);
    assert_int_equal(ragdoll_count(&in), 2);
    in.on.bodies->remove(in.on.bodies, ann);
    assert_int_equal(ragdoll_count(&in), 1);
    assert_ok(in.ragdolls->spawn(in.ragdolls, "ann", &error));
    assert_int_equal(object_count(&in), 2 * TN_PERSON_BONES);
    assert_int_equal(ragdoll_count(&in), 2);
    stage_close(&in.on);
}

#define SCRIPTED                                                                                   \
    GRAVITY                                                                                        \
    "[ragdoll bob]\nvelocity = 2 0 0\n[ragdoll late]\nposition = 5 0 9\nat_start = off\n"          \
    "[actor ann]\nposition = 0 5 0\n[script ann]\n0 = forward 1\n20 = collapse\n"                  \
    "[script ragdoll]\n10 = spawn late\n40 = spawn late\n"                                         \
    "[script bob.pelvis]\n5 = stiffen 1\n15 = straighten 0.5\n25 = go_limp\n50 = despawn\n"

static uint32_t knee_drive(const gym *in)
{
    const tn_id knee = in->joints->find(in->joints, "bob.left_shin");
    return tn_joint_definition(in->joints, knee).drives[TN_JOINT_TWIST_X].kind;
}

static void a_script_spawns_drives_and_removes(void **state)
{
    gym in = gym_open("metre", SCRIPTED);
    stage_run(&in.on, 10);
    assert_int_equal(ragdoll_count(&in), 1);
    assert_int_equal(knee_drive(&in), TN_DRIVE_TARGET);
    stage_run(&in.on, 30);
    assert_int_equal(knee_drive(&in), TN_DRIVE_SPEED);
    assert_int_equal(object_count(&in), 3 * TN_PERSON_BONES);
    assert_above(stage_position(&in.on, "ann.pelvis").x, 1);
    assert_near(stage_position(&in.on, "late.pelvis").z, 9.98 - 9.81 / 8, 0.05);
    stage_run(&in.on, 1);
    assert_near(stage_position(&in.on, "late.pelvis").z, 9.98, 0.01);
    stage_run(&in.on, 10);
    assert_int_equal(object_count(&in), 2 * TN_PERSON_BONES);
    stage_close(&in.on);
}

static void checkpoints_and_snapshots_continue_bit_for_bit(void **state)
{
    for (uint32_t purpose = TN_STATE_SNAPSHOT; purpose <= TN_STATE_CHECKPOINT; purpose++) {
        gym in = gym_open("metre", SCRIPTED), other = gym_open("metre", SCRIPTED);
        gym *next = purpose == TN_STATE_SNAPSHOT ? &other : &in;
        stage_run(&in.on, 12);
        const saved kept = sim_save(in.on.sim, purpose);
        stage_run(&in.on, 60);
        const uint64_t hash = tn_sim_hash(in.on.sim->sim);
        sim_restore(next->on.sim, kept);
        assert_int_equal(ragdoll_count(next), 2);
        assert_true(figure_of(next, in.bob).bodies[3] == stage_id(&next->on, "bob.head"));
        stage_run(&next->on, 60);
        assert_true(tn_sim_hash(next->on.sim->sim) == hash);
        saved_free(kept);
        stage_close(&in.on);
        stage_close(&other.on);
    }
}

static void a_games_calls_are_recorded_and_replayed(void **state)
{
    saved tape = {0};
    const tn_sink sink = saved_sink(&tape, TN_STATE_SNAPSHOT);
    tn_sim_options options = {.size = sizeof options};
    tn_recorder *recorder;
    tn_sim *sim;
    assert_ok(tn_recorder_create(&sink, &options, &recorder, &error));
    assert_ok(tn_sim_open(scratch_text("gym.ini", GYM SCRIPTED), &options, &sim, &error));
    const tn_ragdolls *ragdolls = tn_sim_table(sim, TN_RAGDOLLS);
    const tn_ragdoll ragdoll = tn_ragdoll_default();
    tn_pose poses[TN_PERSON_BONES];
    assert_ok(ragdolls->add(ragdolls, &ragdoll, "it", stool, 4, NULL, &error));
    const tn_id id = tn_ragdoll_add(ragdolls, NULL, tn_vec(9, 9, 1), NULL);
    ragdolls->read(ragdolls, id, NULL, poses, TN_PERSON_BONES);
    poses[TN_PERSON_HEAD].rotation = tn_quat_about(tn_vec(0, 0, 1), 30);
    assert_ok(ragdolls->set_pose(ragdolls, id, poses, TN_PERSON_BONES, &error));
    assert_ok(ragdolls->drive(ragdolls, id, poses, TN_PERSON_BONES, 1, &error));
    for (int tick = 0; tick < 60; tick++) {
        ragdolls->despawn(ragdolls, tick == 30 ? id : TN_ID_NONE);
        assert_ok(tn_sim_tick(sim, &error));
    }
    const uint64_t hash = tn_sim_hash(sim);
    assert_ok(tn_recorder_finish(recorder, &error));
    tn_sim_close(sim);
    tn_recorder_destroy(recorder);
    scratch_bytes("gym.recording", tape.bytes, tape.size);
    saved_free(tape);
    assert_contains(succeeds(run_shell("tenon replay gym.recording --json")),
                    text_of("%016llx", (unsigned long long)hash));
}

static void assert_refused(const gym *in, tn_ragdoll ragdoll, const tn_bone *bones, uint32_t count,
                           const char *cause)
{
    tn_error error = {""};
    tn_id id = TN_ID_WORLD;
    const int before = object_count(in);
    assert_int_equal(in->ragdolls->add(in->ragdolls, &ragdoll, "it", bones, count, &id, &error),
                     TN_BAD_INPUT);
    assert_contains(error.message, cause);
    assert_true(id == TN_ID_NONE);
    assert_int_equal(object_count(in), before);
}

#define REFUSED_WITH(change, cause)                                                                \
    ragdoll = tn_ragdoll_default(), memcpy(bones, stool, sizeof stool), (change),                  \
    assert_refused(&in, ragdoll, bones, 4, cause)

static void a_bad_call_is_refused_with_its_cause_and_leaves_nothing(void **state)
{
    gym in = gym_open("metre", "[ragdoll bob]\n");
    tn_bone bones[4];
    tn_ragdoll ragdoll;
    REFUSED_WITH(bones[2].parent = 2, "bone 2, \"right\": its parent must be an earlier bone");
    REFUSED_WITH(bones[1].joint = 7, "its joint must be");
    REFUSED_WITH(bones[1].radius = 0, "its radius and mass");
    REFUSED_WITH(bones[0].ends[1].x = NAN, "its ends and anchor");
    REFUSED_WITH(bones[1].axis.x = 0, "its axis must be");
    REFUSED_WITH(bones[1].most = 90, "in radians");
    REFUSED_WITH(bones[2].cone = 0, "its cone must be");
    REFUSED_WITH(bones[2].cone_axis.x = 1, "within its cone at rest");
    REFUSED_WITH(bones[2].cone_axis.x = NAN, "its cone_axis must be finite");
    REFUSED_WITH(bones[3].muscle = -1, "its friction and muscle");
    REFUSED_WITH(memset(bones[3].name, 'x', sizeof bones->name), "no terminator");
    REFUSED_WITH(memcpy(bones[3].name, "left", 5), "\"it.left\"");
    REFUSED_WITH(ragdoll.height = -1, "height must be above 0");
    REFUSED_WITH(ragdoll.mass = 0, "mass must be");
    REFUSED_WITH(ragdoll.size = 0, "tn_ragdoll_default()");
    REFUSED_WITH(ragdoll.pose.rotation.w = 0, "its rotation not zero");
    REFUSED_WITH(ragdoll.pose.position.x = 1e6f, "outside the supported range");
    REFUSED_WITH(ragdoll.actor = in.bob, "no such actor");
    assert_refused(&in, tn_ragdoll_default(), bones, 257, "1 to 256 bones, not 257");

    tn_error error;
    figure seen = figure_of(&in, in.bob);
    assert_true(in.ragdolls->drive(in.ragdolls, in.bob, seen.poses, 13, 1, &error));
    assert_contains(error.message, "takes 14 poses");
    assert_true(in.ragdolls->drive(in.ragdolls, in.bob, NULL, 0, NAN, &error));
    assert_contains(error.message, "a strength must be");
    seen.poses[13].rotation.x = NAN;
    assert_true(in.ragdolls->drive(in.ragdolls, in.bob, seen.poses, 14, 1, &error));
    assert_contains(error.message, "the pose of bone 13");
    assert_int_equal(knee_drive(&in), TN_DRIVE_SPEED);
    assert_true(in.ragdolls->spawn(in.ragdolls, "bobb", &error));
    assert_contains(error.message, "did you mean \"bob\"");
    stage_close(&in.on);
}

static void a_bad_ini_is_refused_with_its_line(void **state)
{
    assert_contains(sim_refusal(GYM "[ragdoll bob]\nheight = 0\n"), "test.ini:10:");
    assert_contains(sim_refusal(GYM "[ragdoll bob]\ncount = 999 999 999\n"),
                    "test.ini:10: [ragdoll bob]: that makes 997002999 people");
    assert_contains(sim_refusal(GYM "[ragdoll bob]\n[body bob.head]\n"),
                    "test.ini:9: [ragdoll bob]: bone 3, \"head\":");
    assert_contains(sim_refusal(GYM "[ragdoll bob]\nposition = 0 0 1e5\nat_start = off\n"),
                    "test.ini:9: [ragdoll bob]: bone 0, \"pelvis\": the position");
    assert_contains(sim_refusal(GYM "[ragdoll bob]\n[script bob.head]\n0 = go_limp\n"),
                    "NAME.pelvis");
    const char *message = sim_refusal("[modules]\nsolver = body-world\nsystems = ragdoll\n");
    assert_contains(message, "ragdoll");
    assert_contains(message, "tenon.solver-joints/1");
}

/* A copy of rigid-prop in which that capability is misspelt stands for such a solver. */
static void without_ball_drives_a_ragdoll_is_limp_and_cannot_be_driven(void **state)
{
    scratch_text("gym.ini", GYM GRAVITY "[ragdoll bob]\n[script bob.pelvis]\n5 = go_limp\n"
                                        "10 = stiffen 1\n");
    succeeds(run_shell("mkdir lesser && LC_ALL=C sed s/ball-drives/ball-drivez/ "
                       "'" BUILD_FOLDER "'/plugins/rigid-prop.so >lesser/rigid-prop.so"));
    succeeds(run_shell("tenon run gym.ini --plugin-path lesser --ticks 10"));
    assert_contains(run_shell("tenon run gym.ini --plugin-path lesser --ticks 11").messages,
                    "a driven ragdoll needs a solver with the capability \"ball-drives\"");
}

static void a_lack_of_memory_leaks_nothing(void **state)
{
    sim_fail_each_allocation(0, 2, GYM "[ragdoll bob]\n[script ragdoll]\n1 = spawn bob\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_games_skeleton_is_scaled_and_its_overlapping_bones_do_not_fight),
        cmocka_unit_test(a_joint_that_the_game_has_locked_in_part_is_driven_in_the_rest),
        cmocka_unit_test(a_ragdoll_takes_an_actors_place_facing_height_and_velocity),
        cmocka_unit_test(a_grid_is_numbered_and_its_people_are_clear_of_each_other),
        cmocka_unit_test(removal_leaves_nothing_and_a_stale_id_does_nothing),
        cmocka_unit_test(a_script_spawns_drives_and_removes),
        cmocka_unit_test(checkpoints_and_snapshots_continue_bit_for_bit),
        cmocka_unit_test(a_games_calls_are_recorded_and_replayed),
        cmocka_unit_test(a_bad_call_is_refused_with_its_cause_and_leaves_nothing),
        cmocka_unit_test(a_bad_ini_is_refused_with_its_line),
        cmocka_unit_test(without_ball_drives_a_ragdoll_is_limp_and_cannot_be_driven),
        cmocka_unit_test(a_lack_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
