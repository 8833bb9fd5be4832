#include <tenon/inspect.h>

#include "probing.h"

static void what_nothing_gives_is_unset(void **state)
{
    test_sim *sim = sim_open_bare(WITH_PROBE);
    const probe_values *values = values_of(sim, 0);
    assert_near(values->length, 0.4572f, 0);
    assert_false(tn_is_set(values->gravity.x) || tn_is_set(values->gravity.z));
    assert_int_equal(values->count, TN_UNSET_INTEGER);
    assert_int_equal(values->on | values->colour | values->bits, 0);
    assert_null(values->text);
    assert_null(values->file);
    assert_int_equal(probe_of(sim)->request.section_count, 1);
    sim_close(sim);
}

static void each_type_reaches_its_field(void **state)
{
    test_sim *sim = sim_open_bare(
        WITH_PROBE "[thing a]\nfile = /a b.map\nbits = 010\n[probe]\non = Yes\ncolour = GREEN\n"
                   "bits = 0xFFffffffffffffff\nfile = levels\\a.map\ntext =\n");
    assert_int_equal(values_of(sim, 0)->on, 1);
    assert_int_equal(values_of(sim, 0)->colour, 1);
    assert_int_equal(values_of(sim, 0)->bits, UINT64_MAX);
    assert_string_equal(values_of(sim, 0)->text, "");
    assert_string_equal(values_of(sim, 0)->file, scratch_path("levels/a.map"));
    assert_string_equal(values_of(sim, 1)->file, "/a b.map");
    assert_int_equal(values_of(sim, 1)->bits, 10);
    sim_close(sim);
}

static void the_ini_wins_over_a_preset_wherever_that_is_named(void **state)
{
    test_sim *sim = sim_open_bare(WITH_PROBE "[probe]\nlength = 3\npreset = FAST\n");
    assert_near(values_of(sim, 0)->length, 3, 0);
    assert_near(values_of(sim, 0)->speed, 9, 0);
    sim_close(sim);
}

static void simulation_settings_reach_the_host(void **state)
{
    test_sim *sim = sim_open_bare(
        "[simulation]\nunits = inch\nrate = 64\nticks = 5\nthreads = 3\nsimd = baseline\n");
    assert_near(sim->host->inch, 1, 0);
    assert_near(sim->host->metre, INCHES, 0);
    assert_near(sim->host->dt, 0.015625, 0);
    assert_int_equal(sim->host->thread_count, 3);
    assert_int_equal(sim->host->cpu, 0);
    assert_int_equal(tn_sim_planned_ticks(sim->sim), 5);
    sim_close(sim);

    const tn_host *plain = fake_host_open(METRES);
    sim = sim_open_bare("%s", "");
    assert_memory_equal(&sim->host->metre, &plain->metre, 4 * sizeof(float));
    assert_int_equal(sim->host->cpu, plain->cpu);
    sim_close(sim);
    fake_host_close(plain);
}

static void unknown_names_are_refused_with_the_nearest(void **state)
{
    static const char *const cases[][2] = {
        {"[probe]\nlenght = 1\n",
         "test.ini:4: [probe] has no setting \"lenght\"; did you mean \"length\"?"},
        {"[thing a]\nzzz = 1\n", "test.ini:4: [thing a] has no setting \"zzz\"; the nearest is"},
        {"[thing a]\npreset = fast\n", "test.ini:4: [thing a] has no setting \"preset\""},
        {"[probe]\npreset = fats\n",
         "test.ini:4: [probe] has no preset \"fats\"; did you mean \"fast\"?"},
        {"[thnig a]\n", "test.ini:3: no plugin reads a section [thnig a]; did you mean \"thing\"?"},
        {"[simulaton]\n", "did you mean \"simulation\"?"},
        {"[twin-prat a]\n", "did you mean \"twin-part\"?"},
        {"[thing]\n", "test.ini:3: [thing] needs a name"},
        {"[probe a]\n", "test.ini:3: [probe a] takes no name"},
        {"[thing a]\nprobe.sped = 1\n",
         "test.ini:4: [probe] has no setting \"sped\"; did you mean \"speed\"?"},
        {"[thing a]\nprobe.length = -1\n", "test.ini:4: \"length\" must be at least 0"},
        {"[thing a]\nprbe.speed = 1\n", "test.ini:4: no plugin \"prbe\""},
        {"[probe]\ntwin.speed = 1\n", "test.ini:4: [probe] has no setting \"twin.speed\""},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        assert_contains(sim_refusal_bare(WITH_PROBE "%s", cases[i][0]), cases[i][1]);
    }
}

static void only_a_name_that_is_near_is_suggested(void **state)
{
    assert_null(strchr(sim_refusal("[body a]\nkind = static\n"), ';'));
    assert_contains(sim_refusal("[body a]\nkind = dinamyc\n"), "did you mean \"dynamic\"?");
    assert_contains(sim_refusal("[body a]\nweight = 1\n"), "the nearest is");
}

static void an_ignored_section_is_warned_about_unless_there_was_a_swap(void **state)
{
    static const char *const cases[][2] = {
        {"solver = rigid-prop\n[ragdoll bob]",
         "test.ini:3: [ragdoll ...] is ignored, since \"ragdoll\" is not chosen; list it under "
         "\"systems\" in [modules]"},
        {"systems = script\n[buoyancy]", "list it under \"systems\""},
        {"[block floor]", "\"boxes\" is not chosen; list it under \"world\""},
        {"[source]", "list it under \"mover\""},
        {"mover = parkour\n[source]", NULL},
        {"solver = body-world\n[rigid-prop]\n[jolt]", NULL},
        {"[viewer]", NULL}};
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        test_sim *sim = sim_open("[modules]\n%s\n", cases[i][0]);
        assert_int_equal(sim->log.warning_count, cases[i][1] != NULL);
        assert_contains(cases[i][1] ? sim->log.warnings : sim->log.notes,
                        cases[i][1] ? cases[i][1] : "is ignored");
        sim_close(sim);
    }
}

/* "crasher" is asked before "twin", and dies as it loads. */
static void what_belongs_to_an_unchosen_plugin_is_ignored(void **state)
{
    test_sim *sim = sim_open_bare(
        WITH_PROBE "[twin]\nany = thing\n[crasher]\n[twin-part a]\nx = y\n[twin-part b]\n"
                   "[thing a]\ntwin.nonsense = 1\nprobe.speed = 2\n");
    assert_int_equal(section_of(sim, 1)->entry_count, 1);
    assert_string_equal(section_of(sim, 1)->entries[0].key, "probe.speed");
    assert_contains(sim->log.notes,
                    "test.ini:6: [twin-part ...] is ignored, since \"twin\" is not chosen");
    assert_int_equal(sim->log.warning_count, 0);
    sim_close(sim);
}

static const probe_values *vary(test_sim *sim, const char *changes)
{
    const void *values = NULL;
    assert_ok(sim->host->settings(sim->host, "probe", changes, &values, &error));
    return values;
}

static void changes_go_on_top_of_the_ini_and_are_made_once(void **state)
{
    test_sim *sim = sim_open_bare(WITH_PROBE "[probe]\nlength = 3\ncount = 4\n");
    const probe_values *changed = vary(sim, "count = 5\npreset = fast\n");
    assert_int_equal(changed->count, 5);
    assert_near(changed->length, 3, 0);
    assert_near(changed->speed, 9, 0);
    assert_int_equal(values_of(sim, 0)->count, 4);
    assert_ptr_equal(vary(sim, text_of("count = 5\npreset = fast\n")), changed);
    assert_ptr_equal(vary(sim, NULL), values_of(sim, 0));

    tn_error error;
    const void *values = NULL;
    assert_int_equal(sim->host->settings(sim->host, "probe", "cont = 1", &values, &error),
                     TN_BAD_INPUT);
    assert_string_equal(error.message, "[probe] has no setting \"cont\"; did you mean \"count\"?");
    assert_int_equal(sim->host->settings(sim->host, "twin", "", &values, &error), TN_BAD_INPUT);
    sim_close(sim);
}

static void note_origin(void *context, const tn_setting_report *report)
{
    if (report->value) {
        capture_line(context, TN_LOG_NOTE,
                     text_of("%s=%s %s %u", report->key, report->value,
                             report->preset ? report->preset : "-", report->place.line));
    }
}

static void each_value_is_reported_with_its_origin(void **state)
{
    test_sim *sim = sim_open_bare(WITH_PROBE "[probe]\npreset = fast\nlength = 3 ft\n");
    tn_sim_visit_settings(sim->sim, note_origin, &sim->log);
    assert_contains(sim->log.notes, "\nrate=60 - 0\n");
    assert_contains(sim->log.notes, "\npreset=fast - 4\nlength=3 ft - 5\nspeed=9 m/s fast 0\n");
    sim_close(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_nothing_gives_is_unset),
        cmocka_unit_test(each_type_reaches_its_field),
        cmocka_unit_test(the_ini_wins_over_a_preset_wherever_that_is_named),
        cmocka_unit_test(simulation_settings_reach_the_host),
        cmocka_unit_test(unknown_names_are_refused_with_the_nearest),
        cmocka_unit_test(only_a_name_that_is_near_is_suggested),
        cmocka_unit_test(an_ignored_section_is_warned_about_unless_there_was_a_swap),
        cmocka_unit_test(what_belongs_to_an_unchosen_plugin_is_ignored),
        cmocka_unit_test(changes_go_on_top_of_the_ini_and_are_made_once),
        cmocka_unit_test(each_value_is_reported_with_its_origin),
    };
    return cmocka_run_group_tests(tests, use_fixtures, NULL);
}
