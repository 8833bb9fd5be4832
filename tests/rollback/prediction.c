#include <tenon/netcode.h>

#include "brushes.h"
#include "cli/expect.h"
#include "mirror.h"

enum {
    TICKS = 400,
    LAG = 12
};

static stage open_course(const char *mover, const char *more)
{
    return stage_open(IN_INCHES
                      "world = boxes\nmover = %s\n"
                      "[block floor]\nmin = -900 -900 -16\nmax = 900 900 0\n"
                      "[block step]\nmin = 100 -900 0\nmax = 900 900 12\n"
                      "[body post]\nkind = fixed\nbox = 40 300 200\nposition = -120 0 0\n"
                      "[body zone]\nkind = sensor\nbox = 80 900 90\nposition = 90 0 0\n%s",
                      64, mover, more);
}

static void replayed_commands_end_bit_for_bit_where_the_server_does(void **state)
{
    static const char *const movers[] = {"source", "parkour", "kinematic"};
    for (uint32_t m = 0; m < TN_COUNT(movers); m++) {
        stage server = open_course(movers[m], "[actor player]\n");
        stage client = open_course(movers[m], "[actor player]\n");
        const tn_id id = stage_id(&client, "player");
        const uint64_t hash = tn_sim_hash(client.sim->sim);
        tn_command commands[TICKS];
        tn_actor_state states[TICKS];
        uint64_t seed = 2;
        for (int tick = 0; tick < TICKS; tick++) {
            commands[tick] =
                (tn_command){.forward = 1,
                             .yaw = 2.0f * (float)tick,
                             .buttons = random_between(&seed, 0, 1) < 0.05f ? TN_BUTTON_JUMP
                                        : tick % 90 > 70                    ? TN_BUTTON_DUCK
                                                                            : 0};
            states[tick] = stage_actor(&server, "player");
            stage_command(&server, "player", commands[tick]);
            stage_run(&server, 1);
            const int first = tick < LAG ? 0 : tick - LAG;
            const tn_actor_state predicted = tn_actor_predict(
                client.actors, id, states[first], &commands[first], (uint32_t)(tick + 1 - first));
            const tn_actor_state truth = stage_actor(&server, "player");
            assert_memory_equal(&predicted, &truth, sizeof truth);
        }
        assert_above(stage_count(&server, TN_EVENT_JUMPED), 1);
        assert_above(stage_count(&server, TN_EVENT_ENTERED), 1);

        uint32_t events = 0;
        client.events->list(client.events, &events);
        assert_int_equal(events, 0);
        assert_int_equal(tn_sim_hash(client.sim->sim), hash);
        stage_close(&server);
        stage_close(&client);
    }
}

/* Here one scene serves both: the state is old, and the lift has moved on. */
static void a_rider_is_predicted_onto_its_lift_as_that_is_now(void **state)
{
    stage on = open_course("source", "[body lift]\nkind = kinematic\nbox = 400 400 8\n"
                                     "position = 0 0 300\nvelocity = 40 0 64\n"
                                     "[actor player]\nposition = 0 0 304\n");
    stage_run(&on, 10);
    const tn_actor_state old = stage_actor(&on, "player");
    tn_command commands[LAG];
    for (int i = 0; i < LAG; i++) {
        commands[i] = (tn_command){.forward = 1, .yaw = 90};
        stage_command(&on, "player", commands[i]);
        stage_run(&on, 1);
    }
    const tn_actor_state predicted =
        tn_actor_predict(on.actors, stage_id(&on, "player"), old, commands, LAG);
    assert_near(predicted.mover.position.x - old.mover.position.x, 40.0 * LAG / 64, 0.001);
    assert_vec_near(predicted.mover.position, stage_position(&on, "player"), 0.001);
    stage_close(&on);
}

static const char *const volumes[][3] = {
    {"quake", "\"classname\" \"trigger_push\"\n\"angle\" \"-1\"\n\"speed\" \"70\"", "launched"},
    {"quake3", "\"classname\" \"trigger_push\"\n\"target\" \"far\"", "launched"},
    {"quake", "\"classname\" \"trigger_teleport\"\n\"target\" \"far\"", "teleported"},
    {"source",
     "\"classname\" \"trigger_push\"\n\"pushdir\" \"-30 0 0\"\n\"speed\" \"300\"\n"
     "\"spawnflags\" \"1\"",
     "entered"},
    {"quake",
     "\"classname\" \"trigger_push\"\n\"angle\" \"-1\"\n\"speed\" \"70\"\n\"spawnflags\" \"1\"",
     "launched"},
    {"quake3", "\"classname\" \"trigger_multiple\"\n\"target\" \"shove\"", "launched"},
    {"quake3", "\"classname\" \"trigger_multiple\"\n\"target\" \"gate\"", "teleported"},
    {"source",
     "\"classname\" \"trigger_multiple\"\n\"spawnflags\" \"1\"\n"
     "\"OnEndTouch\" \"!activator,AddOutput,basevelocity 0 0 400,0,-1\"",
     "left"}};

#define FAR_TARGET(class_name, name)                                                               \
    "{\n\"classname\" \"" class_name "\"\n\"targetname\" \"" name                                  \
    "\"\n\"target\" \"far\"\n\"origin\" \"130 0 8\"\n}\n"

static stage open_with_volume(uint32_t index)
{
    scratch_text("level.map",
                 "%s%s{\n\"classname\" \"info_teleport_destination\"\n\"targetname\" "
                 "\"far\"\n\"origin\" \"600 0 200\"\n}\n" FAR_TARGET("target_push", "shove")
                     FAR_TARGET("target_teleporter", "gate"),
                 FLOOR_ENTITY, brush_entity(volumes[index][1], 100, 164, 0, 16));
    return stage_open(ON_THE_MAP, 64, "entities", volumes[index][0]);
}

/* Runs both east, and closes the client. */
static void assert_predicted(stage *server, stage *client)
{
    const uint64_t hash = tn_sim_hash(client->sim->sim);
    tn_actor_state predicted = stage_actor(client, "player");
    for (int tick = 0; tick < 90; tick++) {
        const tn_command command = {.forward = 1};
        stage_command(server, "player", command);
        stage_run(server, 1);
        predicted =
            tn_actor_predict(client->actors, stage_id(client, "player"), predicted, &command, 1);
        const tn_actor_state truth = stage_actor(server, "player");
        assert_memory_equal(&predicted, &truth, sizeof truth);
    }
    assert_int_equal(tn_sim_hash(client->sim->sim), hash);
    stage_close(client);
}

static void pads_teleporters_and_currents_are_predicted_bit_for_bit(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(volumes); i++) {
        stage server = open_with_volume(i), client = open_with_volume(i);
        assert_predicted(&server, &client);
        assert_above(stage_count(&server, volumes[i][2]), 1);
        stage_close(&server);
    }
}

static void the_pad_among_the_shared_cases_is_predicted_bit_for_bit(void **state)
{
    size_t size = 0;
    const char *map = file_contents(data_path("cases/saves/pad.map"), &size);
    (void)scratch_bytes("level.map", map, size);
    stage server = stage_open(ON_THE_MAP, 64, "entities", "quake");
    stage client = stage_open(ON_THE_MAP, 64, "entities", "quake");
    assert_predicted(&server, &client);
    assert_above(stage_position(&server, "player").z, 100);
    stage_close(&server);
}

static void a_pad_that_has_been_used_up_is_predicted_no_more(void **state)
{
    enum {
        ONCE_IN_QUAKE = 4
    };
    stage server = open_with_volume(ONCE_IN_QUAKE), client = open_with_volume(ONCE_IN_QUAKE);
    stage_command(&server, "player", (tn_command){.forward = 1});
    stage_run(&server, 200);
    tn_body_set_position(server.bodies, stage_id(&server, "player"), tn_vec(0, 0, 0));
    stage_run(&server, 2);
    (void)send_state(&server, &client);
    assert_predicted(&server, &client);
    assert_int_equal(stage_count(&server, "launched"), 1);
    stage_close(&server);
}

static void they_act_on_each_command_that_is_caught_up(void **state)
{
    for (uint32_t i = 0; i < TN_COUNT(volumes); i++) {
        stage timely = open_with_volume(i), late = open_with_volume(i);
        const tn_netcode *net = sim_table(late.sim, TN_NETCODE);
        const tn_command command = {.forward = 1};
        for (int tick = 1; tick <= 96; tick++) {
            stage_command(&timely, "player", command);
            stage_run(&timely, 1);
            if (tick % 8) {
                assert_ok(net->catch_up(net, stage_id(&late, "player"), &command, &error));
                continue;
            }
            stage_command(&late, "player", command);
            stage_run(&late, 1);
            assert_vec_near(stage_position(&late, "player"), stage_position(&timely, "player"), 0);
        }
        assert_int_equal(stage_count(&late, volumes[i][2]), stage_count(&timely, volumes[i][2]));
        stage_close(&timely);
        stage_close(&late);
    }
}

static void the_example_is_corrected_only_for_the_blast_and_hits_what_it_saw(void **state)
{
    const char *output = succeeds(run_shell(PREDICT));
    assert_int_equal(count_of(output, "corrects ann"), 1);
    assert_int_equal(count_of(output, "corrects bob"), 0);
    assert_int_equal(count_of(output, "ann jumps"), 2);
    assert_contains(output, "ann hits bob in the past, and misses in the present");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replayed_commands_end_bit_for_bit_where_the_server_does),
        cmocka_unit_test(a_rider_is_predicted_onto_its_lift_as_that_is_now),
        cmocka_unit_test(pads_teleporters_and_currents_are_predicted_bit_for_bit),
        cmocka_unit_test(the_pad_among_the_shared_cases_is_predicted_bit_for_bit),
        cmocka_unit_test(they_act_on_each_command_that_is_caught_up),
        cmocka_unit_test(the_example_is_corrected_only_for_the_blast_and_hits_what_it_saw),
        cmocka_unit_test(a_pad_that_has_been_used_up_is_predicted_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
