/* Joints in recordings and in damaged snapshots. */
#include <tenon/joints.h>
#include <tenon/record.h>

#include "support/stage.h"

static const char ini[] = "[modules]\nsolver = rigid-prop\n[scene]\ngravity = 0 0 -10\n[body a]\n"
                          "[body b]\nposition = 2 0 0\n[joint weak]\nb = b\nbreak_force = 7000\n";

static void play(tn_sim *sim)
{
    const tn_bodies *bodies = tn_sim_table(sim, TN_BODIES);
    const tn_joints *joints = tn_sim_table(sim, TN_JOINTS);
    const tn_id a = bodies->find(bodies, "a"), b = bodies->find(bodies, "b");
    const tn_vec3 here = {1, 0, 0}, axis = {0, 1, 0};
    const tn_id hinge = tn_joint_add(joints, bodies, tn_joint_hinge(), b, a, here, axis, NULL);
    tn_joint rope = tn_joint_distance(0, 3);
    tn_joint_attach(&rope, bodies, TN_ID_WORLD, a, tn_pose_at(here));
    assert_ok(joints->add(joints, &rope, "rope", NULL, &error));
    for (int tick = 0; tick < 130; tick++) {
        assert_ok(tn_joint_set_drive(joints, hinge, TN_JOINT_TWIST_X,
                                     tn_drive_speed((float)tick / 50, 900), &error));
        joints->remove(joints, tick == 100 ? hinge : TN_ID_NONE);
        assert_ok(tn_sim_tick(sim, &error));
    }
    assert_int_equal(joints->find(joints, "weak"), TN_ID_NONE);
}

static void a_recording_makes_changes_and_breaks_the_same_joints(void **state)
{
    saved bytes = {0};
    const tn_sink sink = saved_sink(&bytes, TN_STATE_SNAPSHOT);
    tn_sim_options options = {.size = sizeof options};
    tn_recorder *recorder = NULL;
    tn_sim *sim = NULL;
    assert_ok(tn_recorder_create(&sink, &options, &recorder, &error));
    assert_ok(tn_sim_open(scratch_text("joints.ini", ini), &options, &sim, &error));
    play(sim);
    const uint64_t hash = tn_sim_hash(sim);
    assert_ok(tn_recorder_finish(recorder, &error));
    tn_sim_close(sim);
    tn_recorder_destroy(recorder);

    tn_replay *replay = NULL;
    assert_ok(tn_replay_open(scratch_bytes("joints.recording", bytes.bytes, bytes.size), NULL, NULL,
                             &replay, &error));
    while (tn_replay_ticks_left(replay) > 0) {
        assert_ok(tn_replay_step(replay, &error));
    }
    assert_null(tn_replay_difference(replay));
    assert_int_equal(tn_sim_hash(tn_replay_sim(replay)), hash);
    tn_replay_close(replay);
    saved_free(bytes);
}

/* The host's checksum would refuse these, so they go to the plugins themselves. */
static void a_damaged_joint_in_a_snapshot_is_refused(void **state)
{
    stage on = stage_open(
        "%s[joint j]\nkind = hinge\na = a\nb = b\nlimits = 0 400\nmotor_speed = 9\n", ini);
    stage_run(&on, 3);
    const tn_provider *provider = NULL;
    for (uint32_t i = 0; (provider = on.sim->host->find(on.sim->host, TN_STATE, i)); i++) {
        const tn_state *table = provider->table;
        saved bytes = {0};
        const tn_sink sink = saved_sink(&bytes, TN_STATE_SNAPSHOT);
        table->save(table, &sink);
        const tn_chunk chunk = {.size = sizeof chunk,
                                .version = table->version,
                                .purpose = TN_STATE_SNAPSHOT,
                                .bytes = bytes.bytes,
                                .byte_count = bytes.size};
        uint32_t refusals = 0;
        for (uint64_t at = bytes.size - 200; at < bytes.size; at++) {
            bytes.bytes[at] ^= 0x7f;
            refusals += table->check(table, &chunk, NULL) != TN_OK;
            bytes.bytes[at] ^= 0x7f;
        }
        assert_above(refusals, 16);
        assert_ok(table->check(table, &chunk, &error));
        table->commit(table, &chunk);
        saved_free(bytes);
    }
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_makes_changes_and_breaks_the_same_joints),
        cmocka_unit_test(a_damaged_joint_in_a_snapshot_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
