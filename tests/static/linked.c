/* tn_sim_options.plugins. It is built against each library, and TENON_PLUGIN_PATH has every plugin.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <tenon/inspect.h>
#include <tenon/linked.h>

#define FALLING "[modules]\nsolver = rigid-prop\n[body ball]\nsphere = 1\n"

static tn_sim *sim;
static tn_error error;

static tn_status open_with(const tn_plugin *const *plugins, const char *text)
{
    const tn_sim_options options = {.size = sizeof options, .plugins = plugins};
    tn_sim_close(sim);
    return tn_sim_open_text(text, "game.ini", &options, &sim, &error);
}

static void assert_says(const char *words)
{
    if (!strstr(error.message, words)) {
        fail_msg("\"%s\" lacks \"%s\"", error.message, words);
    }
}

static void a_linked_plugin_comes_before_a_file_and_a_later_one(void **state)
{
    (void)state;
    tn_plugin own = *tn_plugin_entry_rigid_prop();
    own.version = "the game's";
    const tn_plugin *plugins[] = {&own, tn_plugin_entry_rigid_prop(), tn_plugin_entry_scene(),
                                  NULL};
    assert_int_equal(open_with(plugins, FALLING), TN_OK);
    assert_string_equal(tn_sim_plugin(sim, 1)->version, "the game's");
    assert_int_equal(tn_sim_tick(sim, &error), TN_OK);
}

static void only_the_shared_library_looks_for_files(void **state)
{
    (void)state;
    const tn_plugin *plugins[] = {tn_plugin_entry_scene(), NULL};
#ifdef IS_STATIC
    assert_int_equal(open_with(plugins, FALLING), TN_BAD_INPUT);
    assert_says("game.ini:2: no plugin \"rigid-prop\" in tn_sim_options.plugins");
#else
    assert_int_equal(open_with(plugins, FALLING), TN_OK);
#endif
}

static void a_hint_names_a_linked_plugin_that_fits(void **state)
{
    (void)state;
    tn_plugin own = *tn_plugin_entry_rigid_prop();
    own.name = "gamesolver";
    const tn_plugin *plugins[] = {tn_plugin_entry_scene(), &own, NULL};
    assert_int_equal(open_with(plugins, "[modules]\nsolver = gamesolvr\n"), TN_BAD_INPUT);
    assert_says("did you mean \"gamesolver\"");
    assert_int_equal(open_with(plugins, "[modules]\nmover = gamesolvr\n"), TN_BAD_INPUT);
    assert_null(strstr(error.message, "did you mean"));
}

static void the_sections_of_one_that_is_not_chosen_are_ignored(void **state)
{
    (void)state;
    const tn_plugin *plugins[] = {tn_plugin_entry_scene(), tn_plugin_entry_boxes(), NULL};
    assert_int_equal(open_with(plugins, "[block floor]\nmin = 0 0 0\n"), TN_OK);
    assert_int_equal(open_with(plugins, "[blok floor]\nmin = 0 0 0\n"), TN_BAD_INPUT);
    assert_says("did you mean \"block\"");
}

static void so_are_the_settings_of_one_that_is_left_out(void **state)
{
    (void)state;
    const tn_plugin *plugins[] = {tn_plugin_entry_scene(), tn_plugin_entry_kinematic(), NULL};
    assert_int_equal(open_with(plugins, "[modules]\nmover = kinematic\n[viewer]\nfollow = me\n"
                                        "[actor me]\nsource.max_speed = 1\n"),
                     TN_OK);
}

static void a_game_loads_one_as_a_module_after_its_list_is_gone(void **state)
{
    (void)state;
    const tn_plugin *plugins[] = {tn_plugin_entry_scene(), tn_plugin_entry_boxes(), NULL};
    assert_int_equal(open_with(plugins, "[modules]\n"), TN_OK);
    memset((void *)plugins, 0, sizeof plugins);
    tn_module *module = NULL;
    assert_int_equal(
        tn_module_load(sim, "boxes", "[block a]\nmin = 0 0 0\nmax = 1 1 1\n", &module, &error),
        TN_OK);
    assert_ptr_equal(tn_module_plugin(module)->offers, tn_plugin_entry_boxes()->offers);
}

static void a_faulty_descriptor_is_refused_by_its_place(void **state)
{
    (void)state;
    tn_plugin own = *tn_plugin_entry_rigid_prop();
    own.create = NULL;
    const tn_plugin *plugins[] = {tn_plugin_entry_scene(), &own, NULL};
    assert_int_equal(open_with(plugins, FALLING), TN_BAD_INPUT);
    assert_says("tn_sim_options.plugins[1]: a faulty plugin");
}

static int close_sim(void **state)
{
    (void)state;
    tn_sim_close(sim);
    sim = NULL;
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_linked_plugin_comes_before_a_file_and_a_later_one),
        cmocka_unit_test(only_the_shared_library_looks_for_files),
        cmocka_unit_test(a_hint_names_a_linked_plugin_that_fits),
        cmocka_unit_test(the_sections_of_one_that_is_not_chosen_are_ignored),
        cmocka_unit_test(so_are_the_settings_of_one_that_is_left_out),
        cmocka_unit_test(a_game_loads_one_as_a_module_after_its_list_is_gone),
        cmocka_unit_test(a_faulty_descriptor_is_refused_by_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, close_sim);
}
