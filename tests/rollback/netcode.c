#include <tenon/carry.h>
#include <tenon/origin.h>

#include "common/base/hash.h"
#include "match.h"
#include "mirror.h"

static void a_tick_of_16_players_and_20_tumbling_props_is_under_1500_bytes(void **state)
{
    stage server = stage_around(sim_open_file(source_path("config/bench/server.ini"), NULL));
    stage client = stage_around(sim_open_file(source_path("config/bench/server.ini"), NULL));
    stage_run(&server, 64);
    const uint64_t first = send_state(&server, &client);
    uint64_t most = 0, total = 0;
    const int ticks = 128;
    for (int tick = 0; tick < ticks; tick++) {
        steer_match(&server);
        stage_run(&server, 1);
        const uint64_t size = send_state(&server, &client);
        most = size > most ? size : most;
        total += size;
        assert_mirrored(&server, &client);
    }
    print_message("bytes: first %d, mean %d, most %d\n", (int)first, (int)total / ticks, (int)most);
    assert_below(most, 1499);
    stage_close(&server);
    stage_close(&client);
}

static void a_client_with_bodies_of_its_own_follows_through_loss(void **state)
{
    stage server = stage_open(YARD, 64, ""), client = stage_open(YARD, 64, LOCAL);
    server.bodies->remove(server.bodies, stage_id(&server, "coin"));
    tn_id spawned = TN_ID_NONE;
    uint32_t acknowledged[4] = {0};
    for (uint32_t tick = 0; tick < 60; tick++) {
        if (tick % 7 == 1) {
            server.bodies->remove(server.bodies, spawned);
            spawned = tn_body_add(server.bodies, TN_BODY_DYNAMIC, tn_vec(90, 90, 90),
                                  tn_shape_sphere((float)tick), NULL, NULL);
        }
        stage_run(&server, 1);
        const saved delta = next_delta(&server, acknowledged[tick % 4]);
        if (tick % 5 > 1) {
            assert_ok(apply(&client, delta, &error));
            assert_ok(apply(&client, delta, &error));
            assert_mirrored(&server, &client);
            assert_int_equal(stage_actor(&client, "rider").mover.ground, stage_id(&client, "lift"));
        }
        acknowledged[tick % 4] = net_of(&client)->latest(net_of(&client), NULL);
        saved_free(delta);
    }
    int count = 0;
    for (tn_id id = TN_ID_NONE; (id = client.bodies->next(client.bodies, id));) {
        count++;
    }
    assert_int_equal(count, 6);
    assert_int_equal(net_of(&client)->shared_id(net_of(&client), stage_id(&client, "litter")), 0);
    stage_close(&server);
    stage_close(&client);
}

static void a_state_with_the_servers_ids_is_predicted_on_the_right_ground(void **state)
{
    stage server = stage_open(YARD, 64, ""), client = stage_open(YARD, 64, LOCAL);
    stage_run(&server, 9);
    const tn_actor_state sent = stage_actor(&server, "rider");
    stage_run(&server, 3);
    stage_run(&client, 12);
    const tn_actor_state predicted =
        tn_actor_predict(client.actors, stage_id(&client, "rider"), sent, (tn_command[3]){{0}}, 3);
    assert_vec_near(predicted.mover.position, stage_position(&server, "rider"), 0.001);
    stage_close(&server);
    stage_close(&client);
}

/* The seal is made good again, as whoever forges a delta would. */
static void a_damaged_delta_is_refused_whole_or_leaves_a_scene_that_runs(void **state)
{
    stage server = stage_open(YARD, 64, ROPE);
    stage_run(&server, 9);
    const saved delta = next_delta(&server, 0);
    stage client = stage_open(YARD, 64, LOCAL);
    uint64_t seed = 3;
    int refused = 0;
    for (uint32_t at = 0; at < delta.size - 4; at++) {
        const uint64_t hash = tn_sim_hash(client.sim->sim);
        const uint8_t kept = delta.bytes[at];
        assert_int_equal(apply(&client, (saved){delta.bytes, at, 0}, NULL), TN_BAD_INPUT);
        delta.bytes[at] ^= (uint8_t)random_between(&seed, 1, 255);
        assert_int_equal(apply(&client, delta, NULL), TN_BAD_INPUT);
        uint32_t seal = (uint32_t)(hash_words(HASH_START, delta.bytes, delta.size - 4) >> 32), old;
        memcpy(&old, delta.bytes + delta.size - 4, sizeof old);
        memcpy(delta.bytes + delta.size - 4, &seal, sizeof seal);
        if (at % 3 || apply(&client, delta, NULL) != TN_OK) {
            assert_int_equal(tn_sim_hash(client.sim->sim), hash);
            refused += at % 3 == 0;
        } else {
            stage_run(&client, 1);
            stage_close(&client);
            client = stage_open(YARD, 64, LOCAL);
        }
        memcpy(delta.bytes + delta.size - 4, &old, sizeof old);
        delta.bytes[at] = kept;
    }
    assert_above(refused, 30);
    saved_free(delta);
    stage_close(&server);
    stage_close(&client);
}

static void a_trace_in_the_past_meets_the_old_place_and_hull_and_changes_nothing(void **state)
{
    stage on = stage_open(YARD, 64, "");
    const tn_netcode *net = net_of(&on);
    uint32_t frame = 0;
    stage_run(&on, 2);
    assert_ok(net->capture(net, 0, &frame, &error));
    stage_command(&on, "player", (tn_command){.forward = 1, .buttons = TN_BUTTON_DUCK});
    stage_run(&on, 60);
    assert_ok(net->capture(net, 0, NULL, &error));
    const uint64_t hash = tn_sim_hash(on.sim->sim);
    const tn_trace_request ray =
        tn_trace_between(tn_hull_ray(), tn_vec(0, -116, 70), tn_vec(0, 84, 70), TN_MASK_SOLID);
    tn_trace_hit hit;
    assert_true(net->trace_past(net, frame, 0, &ray, &hit));
    assert_int_equal(hit.object, stage_id(&on, "player"));
    assert_near(hit.position.y, -16, 0.04);
    assert_true(net->trace_past(net, frame, 1, &ray, &hit) && hit.fraction == 1);
    assert_false(net->trace_past(net, frame + 2, 0, &ray, &hit));
    assert_int_equal(tn_sim_hash(on.sim->sim), hash);
    stage_close(&on);
}

static void late_commands_end_where_timely_ones_do_and_the_sensors_see_each(void **state)
{
    stage timely = stage_open(YARD, 64, ""), late = stage_open(YARD, 64, "");
    for (int i = 0; i < 99; i++) {
        const tn_command command = {.forward = i < 35 ? 1 : -1};
        stage_command(&timely, "player", command);
        stage_run(&timely, 1);
        if (i < 98) {
            assert_ok(net_of(&late)->catch_up(net_of(&late), stage_id(&late, "player"), &command,
                                              &error));
        }
    }
    const saved waiting = sim_save(late.sim, TN_STATE_SNAPSHOT);
    sim_restore(late.sim, waiting);
    stage_command(&late, "player", (tn_command){.forward = -1});
    stage_run(&late, 1);
    assert_vec_near(stage_position(&late, "player"), stage_position(&timely, "player"), 0);
    assert_int_equal(stage_count(&timely, TN_EVENT_ENTERED), 2);
    assert_int_equal(stage_count(&late, TN_EVENT_ENTERED), 2);
    assert_int_equal(stage_count(&late, TN_EVENT_LEFT), 2);
    saved_free(waiting);
    stage_close(&timely);
    stage_close(&late);
}

static uint32_t capture(const stage *server)
{
    uint32_t frame = 0;
    assert_ok(net_of(server)->capture(net_of(server), 0, &frame, &error));
    return frame;
}

/* What a ray from the south meets at that x and z. */
static tn_id met_in(const stage *on, uint32_t frame, float fraction, float x, float z)
{
    const tn_trace_request ray =
        tn_trace_between(tn_hull_ray(), tn_vec(x, -99, z), tn_vec(x, 99, z), TN_MASK_SOLID);
    tn_trace_hit hit;
    assert_true(net_of(on)->trace_past(net_of(on), frame, fraction, &ray, &hit));
    return hit.fraction < 1 ? hit.object : TN_ID_NONE;
}

static void the_past_holds_through_teleports_shifts_and_rollbacks(void **state)
{
    stage on = stage_open(YARD, 64, "");
    const tn_id player = stage_id(&on, "player");
    const saved checkpoint = sim_save(on.sim, TN_STATE_CHECKPOINT);
    const tn_id pebble =
        tn_body_add(on.bodies, TN_BODY_FIXED, tn_vec(-500, 0, 30), tn_shape_sphere(1), NULL, NULL);
    const uint32_t frame = capture(&on);
    on.bodies->place(on.bodies, player, tn_pose_at(tn_vec(400, 0, 0)));
    stage_run(&on, 1);
    (void)capture(&on);
    assert_int_equal(met_in(&on, frame, 0.5f, 0, 30), player);
    assert_int_equal(met_in(&on, frame, 0.5f, 200, 30), TN_ID_NONE);

    const tn_origin *origin = sim_table(on.sim, TN_ORIGIN);
    assert_ok(origin->shift(origin, tn_vec(100, 0, 0), &error));
    assert_int_equal(met_in(&on, frame, 0, -100, 30), player);
    assert_int_equal(met_in(&on, frame, 0, -600, 30), pebble);

    sim_restore(on.sim, checkpoint);
    assert_int_equal(
        tn_body_add(on.bodies, TN_BODY_FIXED, tn_vec(0, 700, 0), tn_shape_sphere(99), NULL, NULL),
        pebble);
    assert_int_equal(met_in(&on, frame, 0, -500, 30), TN_ID_NONE);
    (void)capture(&on);
    assert_int_equal(met_in(&on, frame, 0, -500, 30), TN_ID_NONE);
    assert_int_equal(met_in(&on, frame, 0, 0, 30), player);
    saved_free(checkpoint);
    stage_close(&on);
}

static void a_button_in_a_late_command_still_grabs(void **state)
{
    stage on =
        stage_open(YARD, 64, "systems = carry\n[body tin]\nbox = 9 9 9\nposition = 40 0 64\n");
    for (uint32_t i = 0; i < 3; i++) {
        const tn_command command = {.buttons = i == 1 ? TN_BUTTON_USE : 0};
        assert_ok(net_of(&on)->catch_up(net_of(&on), stage_id(&on, "player"), &command, &error));
    }
    stage_run(&on, 2);
    const tn_carry *carry = sim_table(on.sim, TN_CARRY);
    assert_int_equal(carry->held(carry, stage_id(&on, "player")), stage_id(&on, "tin"));
    stage_close(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_of_16_players_and_20_tumbling_props_is_under_1500_bytes),
        cmocka_unit_test(a_client_with_bodies_of_its_own_follows_through_loss),
        cmocka_unit_test(a_state_with_the_servers_ids_is_predicted_on_the_right_ground),
        cmocka_unit_test(a_damaged_delta_is_refused_whole_or_leaves_a_scene_that_runs),
        cmocka_unit_test(a_trace_in_the_past_meets_the_old_place_and_hull_and_changes_nothing),
        cmocka_unit_test(late_commands_end_where_timely_ones_do_and_the_sensors_see_each),
        cmocka_unit_test(the_past_holds_through_teleports_shifts_and_rollbacks),
        cmocka_unit_test(a_button_in_a_late_command_still_grabs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
