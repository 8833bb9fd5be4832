#include "common/io/number.h"

#include <stdlib.h>

#include "support/testing.h"

/* The tests run in the C locale, where the C library is the reference. */
static void assert_parses_as_the_c_library(const char *text)
{
    const double expected = strtod(text, NULL);
    const float expected_float = strtof(text, NULL);
    double value = 0;
    float value_float = 0;
    assert_int_equal(number_parse(span_of(text), &value), isfinite(expected) != 0);
    assert_int_equal(number_parse_float(span_of(text), &value_float),
                     isfinite(expected_float) != 0);
    assert_memory_equal(&value, &expected, sizeof value);
    assert_memory_equal(&value_float, &expected_float, sizeof value_float);
}

static void hard_numbers_round_correctly(void **state)
{
    const char *const texts[] = {
        "0",
        "-0",
        "+1",
        ".5",
        "5.",
        "1e-05",
        "1E+3",
        "0.1",
        "000.000125",
        "1e23",
        "16777217",
        "9007199254740993",
        "1.00000005960464477539062500001",
        "2.2250738585072011e-308",
        "4.9e-324",
        "1e-400",
        "3.5e38",
        "1e400",
        "0e99999999999999999999",
        "1e-99999999999999999999",
    };
    for (uint32_t i = 0; i < TN_COUNT(texts); i++) {
        assert_parses_as_the_c_library(texts[i]);
    }
}

static void a_digit_a_thousand_places_down_breaks_a_tie(void **state)
{
    char text[1100];
    double value = 0;
    (void)snprintf(text, sizeof text, "9007199254740993.%01000d", 0);
    assert_true(number_parse(span_of(text), &value));
    assert_near(value, 9007199254740992.0, 0);
    (void)snprintf(text, sizeof text, "9007199254740993.%01000d", 1);
    assert_true(number_parse(span_of(text), &value));
    assert_near(value, 9007199254740994.0, 0);
}

static void random_numbers_round_correctly(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        char text[64];
        const int length = (int)random_between(&seed, 2, 24);
        for (int digit = 0; digit < length; digit++) {
            text[digit] = (char)('0' + (int)random_between(&seed, 0, 9.99f));
        }
        text[(int)random_between(&seed, 0, (float)length - 0.01f)] = '.';
        (void)snprintf(text + length, 16, "e%d", (int)random_between(&seed, -30, 30));
        assert_parses_as_the_c_library(text);
    }
}

static void what_is_not_a_decimal_number_is_refused(void **state)
{
    const char *const texts[] = {"",    "-",   ".",    "e5",    "1e",  "1e+", "1.2.3",
                                 "nan", "inf", "0x10", "1e5.0", "--1", "1 ",  "0,5"};
    for (uint32_t i = 0; i < TN_COUNT(texts); i++) {
        double value = 0;
        assert_false(number_parse(span_of(texts[i]), &value));
    }
    assert_contains(number_advice(span_of("0,5")), "decimal comma");
    assert_string_equal(number_advice(span_of("a,b")), "");
}

static void integers_are_whole_and_do_not_overflow(void **state)
{
    int64_t value = 0;
    assert_true(number_parse_integer(span_of("-9223372036854775807"), &value));
    assert_true(value == -INT64_MAX);
    assert_false(number_parse_integer(span_of("9223372036854775808"), &value));
    assert_false(number_parse_integer(span_of("1.0"), &value));
    assert_false(number_parse_integer(span_of("-"), &value));
}

static void a_list_is_read_through_its_brackets(void **state)
{
    span rest = span_of("(1 2)[3 -4.5] 6");
    double values[4];
    assert_true(number_take_list(&rest, values, 4));
    assert_memory_equal(values, ((double[]){1, 2, 3, -4.5}), sizeof values);
    assert_false(number_take_list(&rest, values, 2));
    assert_near(values[0], 6, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_numbers_round_correctly),
        cmocka_unit_test(a_digit_a_thousand_places_down_breaks_a_tie),
        cmocka_unit_test(random_numbers_round_correctly),
        cmocka_unit_test(what_is_not_a_decimal_number_is_refused),
        cmocka_unit_test(integers_are_whole_and_do_not_overflow),
        cmocka_unit_test(a_list_is_read_through_its_brackets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
