#include <locale.h>

#include "probing.h"
#include "support/process.h"

#define CLEAN                                                                                      \
    WITH_PROBE "[probe]\nlength = 0.5\ntext = caf\u00e9 \U0001f600\n[thing Box]\ncount = 3\n"

static test_sim *open_bytes(const void *bytes, size_t size, tn_error *error)
{
    tn_sim_options options = {.flags = TN_SIM_NO_SCENE};
    test_sim *sim = sim_prepare(&options);
    (void)tn_sim_open(scratch_bytes("saved.ini", bytes, size), &options, &sim->sim, error);
    return sim;
}

static void expect_the_clean_result(const void *bytes, size_t size)
{
    tn_error error = {""};
    test_sim *sim = open_bytes(bytes, size, &error);
    assert_string_equal(error.message, "");
    assert_near(values_of(sim, 0)->length, 0.5, 0);
    assert_string_equal(values_of(sim, 0)->text, "caf\u00e9 \U0001f600");
    assert_string_equal(section_of(sim, 1)->name, "Box");
    assert_int_equal(values_of(sim, 1)->count, 3);
    sim_close(sim);
}

static void files_as_people_type_them_read_like_the_clean_one(void **state)
{
    const char *const texts[] = {
        CLEAN,
        "\ufeff" CLEAN,
        "[MODULES]\r\nSYSTEMS=PROBE\r\n[Probe]\r\nLength=0.5\r\nTEXT=caf\u00e9 "
        "\U0001f600\r\n[THING Box]\r\nCOUNT=3",
        "[modules]\rsystems = probe\r[probe]\rlength = .5\rtext = caf\u00e9 \U0001f600\r[thing "
        "Box]\rcount = 3\r",
        "  [ modules ] ; c\n\tsystems\t=\tprobe, # c\n[probe];c\n  length: 0.5 # c\n"
        "    text = \"caf\u00e9 \U0001f600\" ; c\n# caf\xe9\n[thing   \"Box\"]\n  "
        "count\u00a0=\u00a0'3'\n",
        WITH_PROBE "[probe]\nlength = \u201c0.5\u201d\ntext = \u2018caf\u00e9 "
                   "\U0001f600\u2019\n[thing Box]\ncount = +3.0\n",
        text_of(CLEAN "; %197s count = 4\n#%300s on = 7\n", "x", "x"),
    };
    for (uint32_t i = 0; i < TN_COUNT(texts); i++) {
        expect_the_clean_result(texts[i], strlen(texts[i]));
    }
}

static void utf16_is_read_in_either_order_with_or_without_a_mark(void **state)
{
    static const uint16_t units[] = u"\ufeff" CLEAN;
    for (int big = 0; big <= 1; big++) {
        uint8_t bytes[sizeof units];
        for (size_t i = 0; i < TN_COUNT(units); i++) {
            bytes[2 * i + big] = units[i] & 0xff;
            bytes[2 * i + !big] = units[i] >> 8;
        }
        expect_the_clean_result(bytes, sizeof bytes - 2);
        expect_the_clean_result(bytes + 2, sizeof bytes - 4);
    }
}

static void long_values_and_names_are_kept_whole(void **state)
{
    const char *word = text_of("%05000d", 7);
    test_sim *sim = sim_open_bare(WITH_PROBE "[probe]\nfile = /%s\n[thing %sa]\n[thing %sb]\n",
                                  word, word, word);
    assert_string_equal(values_of(sim, 0)->file + 1, word);
    assert_string_equal(section_of(sim, 2)->name, text_of("%sb", word));
    sim_close(sim);
}

static void comment_signs_inside_a_value_or_quotes_stay(void **state)
{
    test_sim *sim =
        sim_open_bare(WITH_PROBE "[probe]\ntext = a#1;b=c\n[thing a]\ntext = \" x ; y # z\" ; c\n"
                                 "[thing b]\ntext = Bob's ; isn't\n[thing c]\ntext = a[0]#b\n");
    assert_string_equal(values_of(sim, 0)->text, "a#1;b=c");
    assert_string_equal(values_of(sim, 1)->text, " x ; y # z");
    assert_string_equal(values_of(sim, 2)->text, "Bob's");
    assert_string_equal(values_of(sim, 3)->text, "a[0]#b");
    sim_close(sim);
}

static void faulty_lines_are_refused_with_their_number(void **state)
{
    static const char *const cases[][2] = {
        {"rate = 3\n", "test.ini:1: \"rate\" comes before any [section]"},
        {"[simulation]\n\nrate 3\n", "test.ini:3: expected \"key = value\""},
        {"[simulation]\n= 3\n", "test.ini:2: expected \"key = value\""},
        {"[simulation\n", "test.ini:1: a heading is"},
        {"[ ]\n", "test.ini:1: a heading is"},
        {"[\n", "test.ini:1: a heading is"},
        {"[simulation] rate = 3\n", "test.ini:1: a heading is"},
        {"[simulation]\nrate = \"3\n", "test.ini:2: the value of \"rate\" has no closing quote"},
        {"[simulation]\nrate = 3\nRATE = 3\n",
         "test.ini:3: \"rate\" is repeated in [simulation]; the first is on line 2"},
        {"[thing a]\n[thing b]\n[Thing  a]\n",
         "test.ini:3: [thing a] is repeated; the first is on line 1"},
        {"[thing caf\xe9]\n", "test.ini:1: not UTF-8"},
        {"[thing \xc0\xaf]\n", "test.ini:1: not UTF-8"},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        assert_contains(sim_refusal_bare("%s", cases[i][0]), cases[i][1]);
    }
}

static void binary_missing_and_folder_paths_are_refused_by_name(void **state)
{
    tn_error error;
    sim_close(open_bytes("[a]\n\0\1\2", 7, &error));
    assert_contains(error.message, "saved.ini:2: a zero byte: not a text file");
    tn_sim *sim = NULL;
    assert_int_equal(tn_sim_open(scratch_path("absent.ini"), NULL, &sim, &error), TN_BAD_INPUT);
    assert_contains(error.message, "absent.ini: cannot read it: No such file");
    assert_int_equal(tn_sim_open(scratch_path(""), NULL, &sim, &error), TN_BAD_INPUT);
    assert_contains(error.message, "Is a directory");
}

static void a_file_with_nothing_in_it_gets_a_warning(void **state)
{
    test_sim *sim = sim_open_bare("; nothing\n");
    assert_contains(sim->log.warnings, "test.ini has no sections");
    sim_close(sim);
}

static void a_german_locale_changes_nothing(void **state)
{
    const char *folder = scratch_path("");
    (void)run_shell("localedef -i de_DE -f ISO-8859-1 '%s/comma'", folder);
    assert_int_equal(setenv("LOCPATH", folder, 1), 0);
    if (!setlocale(LC_NUMERIC, "comma")) {
        skip();
    }
    assert_string_equal(text_of("%.1f", 0.5), "0,5");
    expect_the_clean_result(CLEAN, strlen(CLEAN));
    assert_contains(sim_refusal_bare(WITH_PROBE "[probe]\nlength = 0,5\n"), "decimal comma");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

static void a_hundred_thousand_sections_arrive_in_order(void **state)
{
    enum {
        COUNT = 100000
    };
    static char text[COUNT * 32];
    char *end = text + sprintf(text, WITH_PROBE);
    for (int i = 1; i <= COUNT; i++) {
        end += sprintf(end, "[thing t%d]\ncount = %d\n", i, i);
    }
    test_sim *sim = sim_open_bare("%s", text);
    for (int i = 1; i <= COUNT; i++) {
        assert_int_equal(values_of(sim, i)->count, i);
    }
    assert_int_equal(section_of(sim, COUNT)->place.line, 2 * COUNT + 1);
    sim_close(sim);
}

static void overrides_replace_and_add_keys_and_sections(void **state)
{
    const char *const overrides[] = {"modules.systems=probe",      "probe.length=1",
                                     "PROBE.Length = 25 cm",       "thing a.b.count=1",
                                     "thing new.7.text=\"x=y.z\"", "thing c.probe.speed=2"};
    tn_error error = {""};
    test_sim *sim =
        open_with((tn_sim_options){.overrides = overrides, .override_count = TN_COUNT(overrides)},
                  "[probe]\nlength = wrong\n[thing a.b]\n", &error);
    assert_string_equal(error.message, "");
    assert_near(values_of(sim, 0)->length, 0.25, 0);
    assert_string_equal(tn_section_place(section_of(sim, 0), "length").file, "--set");
    assert_int_equal(values_of(sim, 1)->count, 1);
    assert_string_equal(section_of(sim, 2)->name, "new.7");
    assert_string_equal(values_of(sim, 2)->text, "x=y.z");
    assert_string_equal(section_of(sim, 3)->name, "c");
    assert_string_equal(section_of(sim, 3)->entries[0].key, "probe.speed");
    sim_close(sim);
}

static void faulty_overrides_are_blamed_on_set(void **state)
{
    static const char *const cases[][2] = {
        {"rate=3", "--set: expected SECTION.KEY=VALUE"},
        {"simulation.rate", "--set: expected SECTION.KEY=VALUE"},
        {"simulation.=3", "--set: expected SECTION.KEY=VALUE"},
        {"", "--set: expected SECTION.KEY=VALUE"},
        {"simulation.rat=3", "--set: [simulation] has no setting \"rat\"; did you mean \"rate\"?"},
        {"simulation.rate=0", "--set: \"rate\" must be at least 1"},
    };
    for (uint32_t i = 0; i < TN_COUNT(cases); i++) {
        tn_error error = {""};
        sim_close(
            open_with((tn_sim_options){.overrides = cases[i], .override_count = 1}, "", &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void mangled_text_is_read_or_refused_without_a_leak(void **state)
{
    static const char letters[] = "[]=:;#\"', .-e0\n\r\t\xc3\xff";
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++) {
        char text[] = CLEAN "gravity = 1, 2, 3 m/s2\nprobe.bits = 0xff\n";
        for (int i = 0; i < 3; i++) {
            text[(int)random_between(&seed, 0, sizeof text - 1)] =
                letters[(int)random_between(&seed, 0, sizeof letters - 1)];
        }
        tn_error error = {""};
        test_sim *sim = open_with((tn_sim_options){0}, text, &error);
        assert_true(sim->sim || strncmp(error.message, "test.ini:", 9) == 0);
        sim_close(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_type_them_read_like_the_clean_one),
        cmocka_unit_test(utf16_is_read_in_either_order_with_or_without_a_mark),
        cmocka_unit_test(long_values_and_names_are_kept_whole),
        cmocka_unit_test(comment_signs_inside_a_value_or_quotes_stay),
        cmocka_unit_test(faulty_lines_are_refused_with_their_number),
        cmocka_unit_test(binary_missing_and_folder_paths_are_refused_by_name),
        cmocka_unit_test(a_file_with_nothing_in_it_gets_a_warning),
        cmocka_unit_test(a_german_locale_changes_nothing),
        cmocka_unit_test(a_hundred_thousand_sections_arrive_in_order),
        cmocka_unit_test(overrides_replace_and_add_keys_and_sections),
        cmocka_unit_test(faulty_overrides_are_blamed_on_set),
        cmocka_unit_test(mangled_text_is_read_or_refused_without_a_leak),
    };
    return cmocka_run_group_tests(tests, use_fixtures, NULL);
}
