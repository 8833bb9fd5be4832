/* What a client is sent beside poses, and how it recovers. */
#include <tenon/joints.h>
#include <tenon/materials.h>
#include <tenon/origin.h>

#include "mirror.h"
#include "support/replays.h"

static tn_id joint_called(const stage *on, const char *name)
{
    const tn_joints *joints = sim_table(on->sim, TN_JOINTS);
    return joints->find(joints, name);
}

static tn_joint rope_of(const stage *on)
{
    const tn_joints *joints = sim_table(on->sim, TN_JOINTS);
    tn_joint rope = {.size = sizeof rope};
    assert_true(joints->definition(joints, joint_called(on, "rope"), &rope));
    return rope;
}

static void a_joint_comes_changes_and_breaks(void **state)
{
    stage server = stage_open(YARD, 64, ROPE), client = stage_open(YARD, 64, LOCAL);
    stage newcomer = stage_open(YARD, 64, ROPE);
    (void)send_state(&server, &client);
    assert_int_equal(rope_of(&client).bodies[1], stage_id(&client, "crate"));
    const uint64_t idle = send_state(&server, &client);
    assert_below(idle, 30);

    const tn_id known = joint_called(&client, "rope");
    const tn_joints *joints = sim_table(server.sim, TN_JOINTS);
    tn_joint rope = rope_of(&server);
    rope.break_force = 1;
    assert_ok(joints->redefine(joints, joint_called(&server, "rope"), &rope, &error));
    (void)send_state(&server, &client);
    assert_near(rope_of(&client).break_force, 1, 0);
    assert_int_equal(joint_called(&client, "rope"), known);

    stage_run(&server, 32);
    assert_int_equal(stage_count(&server, TN_EVENT_BROKE), 1);
    (void)send_state(&server, &client);
    (void)send_state(&server, &newcomer);
    assert_false(joint_called(&client, "rope") || joint_called(&newcomer, "rope"));
    stage_close(&server);
    stage_close(&client);
    stage_close(&newcomer);
}

static void gravity_materials_the_origin_and_ignored_pairs_follow_the_server(void **state)
{
    stage server = stage_open(YARD, 64, ""), client = stage_open(YARD, 64, LOCAL);
    (void)send_state(&server, &client);
    const tn_origin *origin = sim_table(server.sim, TN_ORIGIN);
    const tn_materials *materials = sim_table(server.sim, TN_MATERIALS);
    tn_surface ice = tn_surface_unset();
    ice.friction = 0.125f;
    server.bodies->set_gravity(server.bodies, tn_vec(0, 0, -64));
    assert_ok(origin->shift(origin, tn_vec(256, 0, 0), &error));
    assert_ok(materials->define(materials, "ice", &ice, &error));
    for (uint32_t is_ignored = 2; is_ignored-- > 0;) {
        assert_ok(server.bodies->ignore(server.bodies, stage_id(&server, "player"),
                                        stage_id(&server, "crate"), is_ignored, &error));
        (void)send_state(&server, &client);
        assert_int_equal(!client.bodies->collide(client.bodies, stage_id(&client, "player"),
                                                 stage_id(&client, "crate")),
                         is_ignored);
    }
    assert_mirrored(&server, &client);
    assert_near(client.bodies->gravity(client.bodies).z, -64, 0);
    assert_near(stage_position(&client, "litter").x, 800 - 256, 0);
    materials = sim_table(client.sim, TN_MATERIALS);
    materials->read(materials, "ice", &ice);
    assert_near(ice.friction, 0.125, 0);
    stage_close(&server);
    stage_close(&client);
}

static void a_client_can_draw_between_two_deltas_but_not_along_a_teleport(void **state)
{
    stage server = stage_open(YARD, 64, ""), client = stage_open(YARD, 64, "");
    stage_run(&server, 2);
    (void)send_state(&server, &client);
    const tn_vec3 before = stage_position(&client, "lift");
    server.bodies->place(server.bodies, stage_id(&server, "player"), tn_pose_at(tn_vec(400, 0, 0)));
    stage_run(&server, 1);
    (void)send_state(&server, &client);
    assert_vec_near(stage_read(&client, "lift").previous.position, before, 0);
    assert_near(stage_position(&client, "lift").z, before.z + 1, 0.001);
    assert_near(stage_read(&client, "player").previous.position.x, 400, 0);
    (void)send_state(&server, &client);
    assert_near(stage_read(&client, "lift").previous.position.z, before.z + 1, 0.001);
    stage_close(&server);
    stage_close(&client);
}

static void a_client_that_rolls_back_or_removes_an_object_is_put_right(void **state)
{
    stage server = stage_open(YARD, 64, ROPE), client = stage_open(YARD, 64, LOCAL);
    (void)send_state(&server, &client);
    const saved checkpoint = sim_save(client.sim, TN_STATE_CHECKPOINT);
    server.bodies->remove(server.bodies, stage_id(&server, "coin"));
    (void)tn_body_add(server.bodies, TN_BODY_FIXED, tn_vec(90, 90, 90), tn_shape_sphere(9), NULL,
                      NULL);
    (void)send_state(&server, &client);
    for (int round = 0; round < 2; round++) {
        if (round == 0) {
            sim_restore(client.sim, checkpoint);
        } else {
            client.bodies->remove(client.bodies, stage_id(&client, "crate"));
        }
        (void)send_state(&server, &client);
        assert_int_equal(client.bodies->find(client.bodies, "coin"), TN_ID_NONE);
        assert_int_equal(net_of(&client)->latest(net_of(&client), NULL), 0);
        (void)send_state(&server, &client);
        assert_mirrored(&server, &client);
        assert_true(joint_called(&client, "rope"));
        assert_below(send_state(&server, &client), 30);
    }
    saved_free(checkpoint);
    stage_close(&server);
    stage_close(&client);
}

static void a_server_that_has_started_again_is_noticed(void **state)
{
    stage old = stage_open(YARD, 64, ""), client = stage_open(YARD, 64, "");
    stage fresh = stage_open(YARD, 64, "[body keg]\nbox = 9 9 9\nposition = 0 400 5\n");
    (void)send_state(&old, &client);
    /* The first has the number of the client's frame, and the second starts from it. */
    for (uint32_t baseline = 0; baseline < 2; baseline++) {
        const saved delta = next_delta(&fresh, baseline);
        tn_error error;
        assert_int_equal(apply(&client, delta, &error), TN_BAD_INPUT);
        assert_contains(error.message, "call restart");
        saved_free(delta);
    }
    assert_ok(net_of(&client)->restart(net_of(&client), &error));
    (void)send_state(&fresh, &client);
    assert_mirrored(&fresh, &client);
    stage_close(&old);
    stage_close(&fresh);
    stage_close(&client);
}

/* At 64 ticks a second, the 130th delta comes after two checksums. */
static void a_client_that_never_ticks_is_recorded_a_second_at_a_time(void **state)
{
    saved tape = {0};
    const tn_sink sink = saved_sink(&tape, 0);
    tn_sim_options options = {0};
    test_sim *sim = sim_prepare(&options);
    tn_recorder *recorder = NULL;
    assert_ok(tn_recorder_create(&sink, &options, &recorder, &error));
    assert_ok(tn_sim_open_text(text_of(YARD, 64, ""), scratch_path("test.ini"), &options, &sim->sim,
                               &error));
    sim->host = tn_sim_host(sim->sim);
    stage server = stage_open(YARD, 64, ""), client = stage_around(sim);
    uint64_t hash = 0;
    for (int tick = 1; tick <= 130; tick++) {
        stage_run(&server, 1);
        (void)send_state(&server, &client);
        hash = tick == 128 ? tn_sim_hash(sim->sim) : hash;
    }
    assert_replays(tape, 0, hash);
    stage_close(&server);
    stage_close(&client);
    tn_recorder_destroy(recorder);
    saved_free(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_comes_changes_and_breaks),
        cmocka_unit_test(gravity_materials_the_origin_and_ignored_pairs_follow_the_server),
        cmocka_unit_test(a_client_can_draw_between_two_deltas_but_not_along_a_teleport),
        cmocka_unit_test(a_client_that_rolls_back_or_removes_an_object_is_put_right),
        cmocka_unit_test(a_server_that_has_started_again_is_noticed),
        cmocka_unit_test(a_client_that_never_ticks_is_recorded_a_second_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
