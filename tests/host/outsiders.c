/* What plugins can do that Tenon has never heard of. */
#include <stdlib.h>
#include <tenon/inputs.h>

#include "../../host/examples/grapple/wind.h"
#include "support/stage.h"

#define ROOFED(modules)                                                                            \
    IN_METRES "world = boxes\n" modules                                                            \
              "\n[block floor]\nmin = -50 -50 -1\nmax = 50 50 0\n[block roof]\nmin = -50 -50 "     \
              "10\nmax = 50 50 11\n[actor a]\n"
#define HOOK_AND_WIND ROOFED("mover = grapple\nsolver = rigid-prop\nsystems = wind, script")
#define GREEDY ROOFED("mover = source\nsystems = greedy, script")

static void a_named_button_and_axis_move_the_actor(void **state)
{
    stage on =
        stage_open(HOOK_AND_WIND "[script a]\n0 = pitch 90, hook 1, reel 0.5\n60 = reel -1\n", 60);
    stage_run(&on, 60);
    assert_near(stage_position(&on, "a").z, 0.5 * 4, 0.02);
    stage_run(&on, 1);
    const tn_command command = tn_actor_command(on.actors, stage_id(&on, "a"));
    assert_near(tn_input_read(&command, tn_input_mask(on.sim->host, "reel")), -1, 0);
    assert_int_equal(command.buttons & 0x7f, 0);
    stage_close(&on);
}

static void inputs_may_fill_a_command_but_not_overfill_it(void **state)
{
    stage on = stage_open(GREEDY "[script a]\n0 = wide -0.5, narrow 1, last 1, walk 1\n", 60);
    stage_run(&on, 1);
    const tn_command command = tn_actor_command(on.actors, stage_id(&on, "a"));
    const char *const names[] = {"wide", "narrow", "last", "walk", "jump"};
    const float values[] = {-0.5f, 1, 1, 1, 0};
    for (uint32_t i = 0; i < TN_COUNT(names); i++) {
        assert_near(tn_input_read(&command, tn_input_mask(on.sim->host, names[i])), values[i], 0);
    }
    stage_close(&on);
    assert_contains(sim_refusal(ROOFED("mover = grapple\nsystems = greedy"), 60),
                    "test.ini: a command has no room for the input \"narrow\" of \"greedy\"");
}

static void a_faulty_input_is_refused_with_its_plugin(void **state)
{
    static const char *const cases[][2] = {
        {"nameless", "nameless.so: a faulty plugin: input 0 (\"\")"},
        {"shadowing", "\"shadowing\" has an input \"yaw\""},
        {"too-wide", "too-wide.so: a faulty plugin: input 0 (\"lean\")"},
        {"wide-jump", "\"wide-jump\" gives the input \"jump\" a width of 8"}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        assert_contains(sim_refusal("[modules]\nsystems = %s\n", cases[i][0]), cases[i][1]);
    }
}

static float held(const stage *on, const char *input)
{
    const tn_command command = tn_actor_command(on->actors, stage_id(on, "a"));
    return tn_input_read(&command, tn_input_mask(on->sim->host, input));
}

static void a_snapshot_keeps_inputs_by_name_under_another_ini(void **state)
{
    stage from =
        stage_open(ROOFED("mover = grapple\nsystems = modest, script") "[script a]\n0 = wave -1, "
                                                                       "reel 0.5, duck 1\n",
                   60);
    stage_run(&from, 1);
    const saved snapshot = sim_save(from.sim, TN_STATE_SNAPSHOT);

    stage to = stage_open(ROOFED("systems = modest, script\nmover = grapple"), 60);
    sim_restore(to.sim, snapshot);
    assert_int_not_equal(tn_input_mask(to.sim->host, "wave"),
                         tn_input_mask(from.sim->host, "wave"));
    assert_near(held(&to, "wave"), -1, 0);
    assert_near(held(&to, "reel"), 0.5, 0);
    assert_near(held(&to, "hook"), 0, 0);
    assert_near(held(&to, "duck"), 1, 0);
    saved_free(snapshot);
    stage_close(&from);
    stage_close(&to);
}

static void a_module_that_the_game_loads_has_its_inputs(void **state)
{
    stage on = stage_open(ROOFED("mover = source\nsystems = modest"), 60);
    tn_module *module = NULL;
    assert_ok(tn_module_load(on.sim->sim, "grapple", "", &module, &error));
    const tn_host *host = tn_module_host(module);
    assert_int_not_equal(tn_input_mask(host, "hook"), 0);
    assert_int_equal(tn_input_mask(host, "hook") & tn_input_mask(on.sim->host, "wave"), 0);
    stage_close(&on);
}

static void a_movers_event_is_raised_once_and_never_in_prediction(void **state)
{
    stage on = stage_open(HOOK_AND_WIND, 60);
    const tn_id id = stage_id(&on, "a");
    const tn_command hook = {.pitch = 90, .buttons = tn_input_mask(on.sim->host, "hook")};
    tn_actor_state predicted = stage_actor(&on, "a");
    tn_actor_result result;
    uint32_t count = 0;
    on.actors->step(on.actors, id, &hook, &predicted, &result);
    assert_int_not_equal(predicted.mover.mode, stage_actor(&on, "a").mover.mode);
    (void)on.events->list(on.events, &count);
    assert_int_equal(count, 0);

    stage_command(&on, "a", hook);
    stage_run(&on, 10);
    assert_int_equal(stage_count(&on, "hooked"), 1);
    assert_int_equal(stage_event(&on, "hooked", 0).a, id);
    assert_near(stage_event(&on, "hooked", 0).point.z, 10, 0.01);
    stage_close(&on);
}

static void sum_lines(void *sum, tn_vec3 from, tn_vec3 to, uint32_t kind)
{
    assert_int_equal(kind, TN_LINE_PLUGIN);
    *(tn_vec3 *)sum = tn_add(*(tn_vec3 *)sum, tn_sub(to, from));
}

static void a_mover_and_a_system_draw(void **state)
{
    stage on = stage_open(
        HOOK_AND_WIND "[wind]\ndrag = 0\n[script a]\n0 = pitch 90, hook 1, blow 3 0 0 0\n", 60);
    stage_run(&on, 2);
    tn_vec3 sum = {0};
    on.queries->debug_lines(on.queries, TN_LINE_PLUGIN, sum_lines, &sum);
    assert_near(sum.x, 3, 0.01);
    assert_near(sum.z, 10 - 0.9, 0.01);
    stage_close(&on);
}

static void a_calls_values_are_told_apart_however_they_are_written(void **state)
{
    const char *const lines[] = {"blow 1 2 3 0.5", "blow 1, 2, 3, 0.5",
                                 "BLOW 100 200 300 cm/s 500 ms", "blow 1 m/s 2 m/s 3 m/s, 0.5 s"};
    for (uint32_t i = 0; i < TN_COUNT(lines); i++) {
        stage on = stage_open(HOOK_AND_WIND "[script wind]\n0 = %s\n", 60, lines[i]);
        const wind *air = sim_table(on.sim, WIND);
        stage_run(&on, 15);
        assert_near(air->velocity(air).x, 0.5, 1e-5);
        assert_near(air->velocity(air).z, 1.5, 1e-5);
        stage_close(&on);
    }
}

static void faulty_calls_are_refused_with_line_and_cause(void **state)
{
    static const char *const cases[][2] = {
        {"[script wind]\n0 = blow 1 2 3",
         "test.ini:20: \"blow\" lacks a value for its \"seconds\""},
        {"[script wind]\n0 = blow 1 2 3 -1", "\"seconds\" must be at least 0"},
        {"[script wind]\n0 = blwo 1 2 3 1",
         "the plugin \"wind\" has no control \"blwo\"; did you mean \"blow\"?"},
        {"[script wind]\n0 = remove a", "the plugin \"wind\" has no control \"remove\""},
        {"[script wind]\n0 = gust b 1", "there is no actor or body \"b\" to gust"},
        {"[script wind]\n0 = gust post 1", "\"post\" is the wrong kind of object for \"gust\""},
        {"[script post]\n0 = gust 1", "the fixed body \"post\" has no control \"gust\""},
        {"[script a]\n0 = hok 1", "did you mean \"hook\"?"},
        {"[script a]\n0 = reel 2", "\"reel\" must be at most 1"},
        {"[script wnid]\n", "did you mean \"wind\"?"}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        assert_contains(
            sim_refusal(HOOK_AND_WIND "[body post]\nkind = fixed\n%s\n", 60, cases[i][0]),
            cases[i][1]);
    }
}

static void a_call_that_fails_stops_the_run_unless_its_object_is_gone(void **state)
{
    test_sim *sim = sim_open(GREEDY "[actor b]\n[script b]\n0 = remove\n[script greedy]\n1 = ask "
                                    "pears 2 b\n2 = ask apples -3 a\n",
                             60);
    const tn_bodies *bodies = sim_table(sim, TN_BODIES);
    sim_tick(sim, 2);
    tn_error error;
    assert_int_equal(tn_sim_tick(sim->sim, &error), TN_BAD_INPUT);
    assert_contains(error.message, text_of("test.ini:21: no -3 apples for slot %u",
                                           tn_id_slot(bodies->find(bodies, "a"))));
    sim_close(sim);
}

static const char *failure_of(const char *line)
{
    test_sim *sim = sim_open(GREEDY "[script greedy]\n0 = %s\n", 60, line);
    tn_error error;
    assert_int_not_equal(tn_sim_tick(sim->sim, &error), TN_OK);
    sim_close(sim);
    return text_of("%s", error.message);
}

static void a_call_that_fails_in_silence_stops_the_run_too(void **state)
{
    assert_contains(failure_of("sulk"), "test.ini:17: \"sulk\" failed and gave no reason");
}

static void a_quoted_text_keeps_its_spaces_and_commas(void **state)
{
    assert_contains(failure_of("ask \"red, ripe pears\" 2 a, sulk"), "no 2 red, ripe pears for");
    assert_contains(failure_of("ask \"\", 2, \"a\""), "no 2  for");
    assert_contains(failure_of("ask 5\" 2 a"), "no 2 5\" for");
    assert_contains(sim_refusal(GREEDY "[script greedy]\n0 = ask \"red pears 2 a\n", 60),
                    "test.ini:17: the quote before red pears 2 a is not closed");
}

static void a_word_that_no_one_call_answers_to_is_explained(void **state)
{
    assert_contains(sim_refusal(GREEDY "[script a]\n0 = kick 1 0 0\n", 60),
                    "\"kick\" is a call of both");
    assert_contains(sim_refusal(GREEDY "[script greedy]\n0 = spend\n", 60),
                    "\"spend\" of test.greed/1 takes a struct or a handle");
    assert_contains(sim_refusal(GREEDY "[script wind]\n", 60), "no such plugin in [modules]");
    sim_close(sim_open(GREEDY "[script scene]\n0 = kick a 1 0 0\n", 60));
}

static void scripted_calls_survive_a_lack_of_memory(void **state)
{
    sim_fail_each_allocation(
        0, 3,
        text_of(HOOK_AND_WIND
                "grapple.speed = 2\n[script a]\n0 = pitch 90, hook 1, gust 1, blow 1 0 0 1\n",
                60));
}

static tn_id add_runner(const stage *on, int speed)
{
    tn_id id = TN_ID_NONE;
    const tn_actor runner = {.size = sizeof runner,
                             .position = {5, 0, 0},
                             .settings = text_of("speed = %d cm/s", speed)};
    assert_ok(on->actors->add(on->actors, &runner, &id, &error));
    return id;
}

static void settings_go_with_their_last_actor_and_come_back_with_it(void **state)
{
    stage on = stage_open(HOOK_AND_WIND, 60);
    const tn_id first = add_runner(&on, 200), twin = add_runner(&on, 200);
    on.bodies->remove(on.bodies, twin);
    on.actors->set_command(on.actors, first, &(tn_command){.forward = 1});
    const saved checkpoint = sim_save(on.sim, TN_STATE_CHECKPOINT);
    on.bodies->remove(on.bodies, first);
    uint64_t bytes = 0;
    for (int speed = 1; speed <= 1000; speed++) {
        on.bodies->remove(on.bodies, add_runner(&on, speed));
        sim_tick(on.sim, 1);
        bytes = speed == 10 ? on.sim->memory.bytes : bytes;
    }
    assert_int_equal(on.sim->memory.bytes, bytes);

    sim_restore(on.sim, checkpoint);
    stage_run(&on, 30);
    assert_near(tn_body_velocity(on.bodies, first).x, 2, 1e-4);
    saved_free(checkpoint);
    stage_close(&on);
}

static void a_world_that_lacks_a_function_is_refused(void **state)
{
    stage on = stage_open(HOOK_AND_WIND, 60);
    tn_world world = *(const tn_world *)sim_table(on.sim, TN_WORLD);
    world.contacts = NULL;
    tn_error error;
    assert_int_equal(on.bodies->add_world(on.bodies, &world, &error), TN_BAD_INPUT);
    assert_contains(error.message, "has no \"contacts\"");
    assert_int_equal(on.bodies->add_world(on.bodies, &(tn_world){0}, &error), TN_BAD_INPUT);
    stage_close(&on);
}

static void a_swap_that_leaves_the_world_empty_is_warned_of(void **state)
{
    test_sim *sim = sim_open("[modules]\nworld = boxes\n[brush]\nfile = arena.map\n");
    assert_contains(sim->log.warnings, "test.ini: the world \"boxes\" is empty");
    sim_close(sim);
    sim = sim_open(HOOK_AND_WIND, 60);
    assert_int_equal(sim->log.warning_count, 0);
    sim_close(sim);
}

static void a_misspelt_plugin_gets_a_suggestion_of_its_own_kind(void **state)
{
    assert_contains(sim_refusal("[modules]\nsystems = wark\n"), "\"walk\"?");
    const char *message = sim_refusal("[modules]\nmover = wark\n");
    assert_null(strstr(message, "\"walk\""));
    assert_contains(message, "\"parkour\"");
}

static int find_fixtures(void **state)
{
    return setenv("TENON_PLUGIN_PATH",
                  text_of("%s:%s", getenv("TENON_PLUGIN_PATH"), getenv("TENON_FIXTURES")), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_named_button_and_axis_move_the_actor),
        cmocka_unit_test(inputs_may_fill_a_command_but_not_overfill_it),
        cmocka_unit_test(a_movers_event_is_raised_once_and_never_in_prediction),
        cmocka_unit_test(a_mover_and_a_system_draw),
        cmocka_unit_test(a_calls_values_are_told_apart_however_they_are_written),
        cmocka_unit_test(faulty_calls_are_refused_with_line_and_cause),
        cmocka_unit_test(a_call_that_fails_stops_the_run_unless_its_object_is_gone),
        cmocka_unit_test(a_faulty_input_is_refused_with_its_plugin),
        cmocka_unit_test(a_snapshot_keeps_inputs_by_name_under_another_ini),
        cmocka_unit_test(a_module_that_the_game_loads_has_its_inputs),
        cmocka_unit_test(a_call_that_fails_in_silence_stops_the_run_too),
        cmocka_unit_test(a_quoted_text_keeps_its_spaces_and_commas),
        cmocka_unit_test(a_word_that_no_one_call_answers_to_is_explained),
        cmocka_unit_test(scripted_calls_survive_a_lack_of_memory),
        cmocka_unit_test(settings_go_with_their_last_actor_and_come_back_with_it),
        cmocka_unit_test(a_world_that_lacks_a_function_is_refused),
        cmocka_unit_test(a_swap_that_leaves_the_world_empty_is_warned_of),
        cmocka_unit_test(a_misspelt_plugin_gets_a_suggestion_of_its_own_kind),
    };
    return cmocka_run_group_tests(tests, find_fixtures, NULL);
}
