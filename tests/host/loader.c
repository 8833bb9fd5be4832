#include <elf.h>
#include <tenon/inspect.h>
#include <unistd.h>

#include "probing.h"

static const char *fixture_bytes(const char *name, size_t *size)
{
    return file_contents(text_of("%s/%s.so", getenv("TENON_FIXTURES"), name), size);
}

/* The message for choosing that plugin with the scratch folder "plugins" searched first. */
static const char *try_loading(const char *name)
{
    tn_error error = {""};
    sim_close(open_with((tn_sim_options){.plugin_path = scratch_path("plugins/")},
                        text_of("[modules]\nsystems = %s\n", name), &error));
    return text_of("%s", error.message);
}

static void a_missing_plugin_is_named_with_the_folders_and_the_nearest(void **state)
{
    const char *message = try_loading("probr");
    assert_contains(message, "test.ini:2: no plugin \"probr\": there is no probr.so in ");
    assert_contains(message, getenv("TENON_FIXTURES"));
    assert_contains(message, "did you mean \"probe\"?");
}

static void a_plugin_that_was_left_out_of_the_build_says_what_it_needs(void **state)
{
    scratch_text("plugins/extra.absent", "it needs libextra\n");
    assert_contains(try_loading("extra"), "it needs libextra");
}

static void foreign_and_mismatched_plugins_are_refused_by_file_and_cause(void **state)
{
    assert_contains(try_loading("foreign"),
                    "foreign.so: not a Tenon plugin: it does not export tn_plugin_entry");
    assert_contains(try_loading("next-major"), text_of("next-major.so: built for ABI %u.%u, but",
                                                       TN_ABI_MAJOR + 1, TN_ABI_MINOR));
    assert_contains(try_loading("next-minor"), text_of("next-minor.so: built for ABI %u.%u, but",
                                                       TN_ABI_MAJOR, TN_ABI_MINOR + 1));
    assert_contains(try_loading("overflowing"),
                    "overflowing.so: a faulty plugin: setting 1 of [overflowing]");
    scratch_text("plugins/prose.so", "This is no program.\n");
    assert_contains(try_loading("prose"), "prose.so: not a plugin");

    size_t size = 0;
    char *bytes = (char *)fixture_bytes("probe", &size);
    scratch_bytes("plugins/renamed.so", bytes, size);
    assert_contains(try_loading("renamed"), "renamed.so: it holds the plugin \"probe\"");
    bytes[offsetof(Elf64_Ehdr, e_machine)] = EM_SPARC;
    scratch_bytes("plugins/alien.so", bytes, size);
    assert_contains(try_loading("alien"), "alien.so: built for another kind of processor");
}

static void a_plugin_cut_at_any_length_is_refused(void **state)
{
    size_t size = 0;
    const char *bytes = fixture_bytes("probe", &size);
    for (size_t length = SELFMAG; length < size; length += 1 + length / 4) {
        scratch_bytes("plugins/cut.so", bytes, length);
        assert_contains(try_loading("cut"), "cut.so: the file is truncated");
    }
}

static void the_games_folders_come_before_the_environments(void **state)
{
    assert_string_equal(try_loading("twin"), "");
    scratch_text("plugins/twin.so", "first");
    assert_contains(try_loading("twin"), "twin.so: not a plugin");
    assert_int_equal(remove(scratch_path("plugins/twin.so")), 0);
}

static void neither_an_ini_nor_the_current_folder_can_supply_code(void **state)
{
    const char *path = scratch_text("download/bait.so", "code");
    assert_contains(try_loading(path), "is not a bare plugin name");
    assert_contains(try_loading("../download/bait"), "is not a bare plugin name");

    assert_int_equal(chdir(scratch_path("download")), 0);
    tn_error error = {""};
    sim_close(
        open_with((tn_sim_options){.plugin_path = "::"}, "[modules]\nsystems = bait\n", &error));
    assert_contains(error.message, "no plugin \"bait\"");
    assert_int_equal(chdir("/"), 0);
}

static void note_plugin(void *context, const tn_plugin_report *report)
{
    capture_line(context, TN_LOG_NOTE,
                 text_of("%s: %s", report->name,
                         report->plugin    ? report->plugin->version
                         : report->problem ? strstr(report->problem, ".so: ")
                                           : "unread"));
}

static void listing_loads_nothing_and_visiting_loads(void **state)
{
    captured_log seen = {0};
    assert_ok(tn_plugins_list(NULL, NULL, note_plugin, &seen, &error));
    assert_contains(seen.notes, "crasher: unread");
    assert_ok(tn_plugins_visit(NULL, "follower", note_plugin, &seen, &error));
    assert_ok(tn_plugins_visit(NULL, "foreign", note_plugin, &seen, &error));
    assert_contains(seen.notes, "\nfollower: 1.2.3\nforeign: .so: not a Tenon plugin");
}

static void options_from_an_older_header_work_and_faulty_ones_are_refused(void **state)
{
    tn_sim *sim = NULL;
    tn_error error = {""};
    const char *const overrides[] = {"simulation.rate=0"};
    tn_sim_options options = {.override_count = 1, .overrides = overrides};
    assert_int_equal(tn_sim_open_text("", NULL, &options, &sim, &error), TN_BAD_INPUT);
    assert_contains(error.message, "set tn_sim_options.size");

    memset(&options.plugin_path, 0xff, sizeof options - offsetof(tn_sim_options, plugin_path));
    options.size = offsetof(tn_sim_options, plugin_path);
    assert_int_equal(tn_sim_open_text("", NULL, &options, &sim, &error), TN_BAD_INPUT);
    assert_contains(error.message, "must be at least 1");
    assert_int_equal(tn_sim_open_text("[", NULL, NULL, &sim, NULL), TN_BAD_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_plugin_is_named_with_the_folders_and_the_nearest),
        cmocka_unit_test(a_plugin_that_was_left_out_of_the_build_says_what_it_needs),
        cmocka_unit_test(foreign_and_mismatched_plugins_are_refused_by_file_and_cause),
        cmocka_unit_test(a_plugin_cut_at_any_length_is_refused),
        cmocka_unit_test(the_games_folders_come_before_the_environments),
        cmocka_unit_test(neither_an_ini_nor_the_current_folder_can_supply_code),
        cmocka_unit_test(listing_loads_nothing_and_visiting_loads),
        cmocka_unit_test(options_from_an_older_header_work_and_faulty_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, use_fixtures, NULL);
}
