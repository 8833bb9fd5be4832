#include <tenon/netcode.h>

#include "common/base/hash.h"
#include "match.h"

#define METRE (1 / 0.0254)
#define YARD                                                                                       \
    IN_INCHES "world = boxes\nmover = source\nsolver = rigid-prop\n%s[block floor]\n"              \
              "min = -900 -900 -16\nmax = 900 900 0\n[body coin]\nkind = sensor\nbox = 2 900 90\n" \
              "position = 30 0 0\n[body crate]\nbox = 9 9 9\nposition = 0 200 50\n[body lift]\n"   \
              "kind = kinematic\nbox = 200 200 8\nposition = 0 0 300\nvelocity = 40 0 64\n"        \
              "[actor rider]\nposition = 0 0 304\n[actor player]\n"
#define LOCAL "[body litter]\nbox = 9 9 9\nposition = 800 800 4.5\n"

static const tn_netcode *net_of(const stage *on)
{
    return sim_table(on->sim, TN_NETCODE);
}

static saved next_delta(const stage *server, uint32_t baseline)
{
    const tn_netcode *net = net_of(server);
    saved delta = {0};
    const tn_sink sink = saved_sink(&delta, 0);
    assert_ok(net->capture(net, 0, NULL, &error));
    assert_ok(net->write_delta(net, baseline, &sink, &error));
    return delta;
}

static tn_status apply(const stage *client, saved delta, tn_error *error)
{
    return net_of(client)->apply_delta(net_of(client), delta.bytes, (uint32_t)delta.size, error);
}

/* Returns the delta's size. */
static uint64_t send_state(const stage *server, const stage *client)
{
    const saved delta = next_delta(server, net_of(client)->latest(net_of(client), NULL));
    assert_ok(apply(client, delta, &error));
    saved_free(delta);
    return delta.size;
}

static void assert_mirrored(const stage *server, const stage *client)
{
    const tn_netcode *net = net_of(client);
    for (tn_id id = TN_ID_NONE; (id = server->bodies->next(server->bodies, id));) {
        const tn_object truth = tn_body_read(server->bodies, id);
        const tn_object shown = tn_body_read(client->bodies, net->local_id(net, id));
        const double steps = truth.kind == TN_BODY_DYNAMIC ? 0.51 : 0; /* with a float's rounding */
        assert_int_equal(net->shared_id(net, shown.id), id);
        assert_string_equal(shown.name, truth.name);
        assert_int_equal(shown.kind, truth.kind);
        const tn_vec3 way = tn_vec_abs(tn_sub(shown.pose.position, truth.pose.position));
        const tn_vec3 pace = tn_vec_abs(tn_sub(shown.velocity, truth.velocity));
        assert_between(tn_max(way.x, tn_max(way.y, way.z)), 0,
                       steps * TN_NET_POSITION_METRES * METRE);
        assert_between(tn_max(pace.x, tn_max(pace.y, pace.z)), 0,
                       steps * TN_NET_VELOCITY_METRES * METRE);
        const tn_vec3 arm = tn_vec(0.6f, 0, 0.8f);
        assert_vec_near(tn_rotate(shown.pose.rotation, arm), tn_rotate(truth.pose.rotation, arm),
                        4 * steps * TN_NET_ROTATION);
    }
}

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
    stage server = stage_open(YARD, 64, "");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_of_16_players_and_20_tumbling_props_is_under_1500_bytes),
        cmocka_unit_test(a_client_with_bodies_of_its_own_follows_through_loss),
        cmocka_unit_test(a_state_with_the_servers_ids_is_predicted_on_the_right_ground),
        cmocka_unit_test(a_damaged_delta_is_refused_whole_or_leaves_a_scene_that_runs),
        cmocka_unit_test(a_trace_in_the_past_meets_the_old_place_and_hull_and_changes_nothing),
        cmocka_unit_test(late_commands_end_where_timely_ones_do_and_the_sensors_see_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
