#include "value.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <tenon/nearest.h>

#include "platform/decimal.h"
#include "platform/path.h"
#include "units.h"

#define DIGITS "0123456789"
#define MOST_COMPONENTS 3u

/* `return refuse(...)` for a message that begins with the setting's name. */
#define refuse(format, ...)                                                                        \
    tn_fail(error, TN_BAD_INPUT, "\"%s\" " format, setting->name, __VA_ARGS__)

static uint32_t component_count(const tn_setting *setting)
{
    return setting->components ? setting->components : 1;
}

uint32_t value_size(const tn_setting *setting)
{
    if (!setting->name || setting->components > MOST_COMPONENTS ||
        setting->dimension > TN_DIMENSION_SPIN_RATE) {
        return 0;
    }
    switch (setting->type) {
    case TN_SETTING_NUMBER:
    case TN_SETTING_INTEGER:
        return 4 * component_count(setting);
    case TN_SETTING_SWITCH:
        return sizeof(uint32_t);
    case TN_SETTING_CHOICE:
        return setting->choices && setting->choices[0] ? sizeof(uint32_t) : 0;
    case TN_SETTING_BITS:
        return sizeof(uint64_t);
    case TN_SETTING_TEXT:
    case TN_SETTING_PATH:
        return sizeof(const char *);
    default:
        return 0;
    }
}

void value_clear(const tn_setting *setting, void *value)
{
    const float numbers[] = {tn_unset(), tn_unset(), tn_unset()};
    const int32_t integers[] = {TN_UNSET_INTEGER, TN_UNSET_INTEGER, TN_UNSET_INTEGER};
    if (setting->type == TN_SETTING_NUMBER) {
        memcpy(value, numbers, value_size(setting));
    } else if (setting->type == TN_SETTING_INTEGER) {
        memcpy(value, integers, value_size(setting));
    } else {
        memset(value, 0, value_size(setting));
    }
}

/* Steps over a decimal number. What else strtod takes (nan, inf, hexadecimal) is no number here. */
static bool read_decimal(const char **text, double *number)
{
    const char *end = NULL;
    *number = decimal_read(*text, &end);
    if (end == *text || strspn(*text, DIGITS "+-.eE") < (size_t)(end - *text)) {
        return false;
    }
    *text = end;
    return true;
}

/* A comma between digits is a decimal one, unless commas alone divide the text, as in "1,2,3". */
static bool has_decimal_comma(const char *text, uint32_t count)
{
    uint32_t unspaced_commas = 0;
    bool spaced = false;
    bool between_digits = false;
    for (const char *at = text; *at; at++) {
        spaced |= *at == ' ';
        unspaced_commas += *at == ',' && !spaced;
        between_digits |=
            *at == ',' && at > text && strspn(at - 1, DIGITS) && strspn(at + 1, DIGITS);
    }
    return between_digits && (count == 1 || unspaced_commas != count - 1);
}

/* A unit holds for the numbers before it that have none: "1 2 3 m" and "1 m 2 m 3 m" are equal. */
static tn_status read_numbers(const value_context *context, const tn_setting *setting,
                              const char *text, uint32_t count, double *numbers, tn_error *error)
{
    if (has_decimal_comma(text, count)) {
        return refuse("has a decimal comma in \"%.80s\"; write a point, as in 0.5, and no "
                      "separator for thousands",
                      text);
    }
    if (strstr(text, "\u2212") || strstr(text, "\u2013")) {
        return refuse("has a typographic dash in \"%.80s\"; write a minus as \"-\"", text);
    }
    const char *at = text + strspn(text, " ");
    uint32_t found = 0;
    uint32_t converted = 0;
    while (found < count && read_decimal(&at, &numbers[found]) && !strspn(at, "+-.")) {
        found++;
        at += strspn(at, " ");
        const size_t length = strspn(at, DIGITS "+-.") ? 0 : strcspn(at, " ,");
        char unit[24];
        (void)snprintf(unit, sizeof unit, "%.*s", (int)length, at);
        const double factor = unit_factor(setting->dimension, unit, context->native);
        if (factor == 0) {
            return refuse("cannot be in \"%s\"; it takes %s", unit,
                          unit_examples(setting->dimension));
        }
        for (; (length || found == count) && converted < found; converted++) {
            numbers[converted] *= factor;
        }
        at += length + strspn(at + length, " ");
        at += found < count && *at == ',';
        at += strspn(at, " ");
    }
    if (found < count || *at) {
        static const char *const amounts[] = {"a number", "2 numbers", "3 numbers"};
        return refuse("needs %s, not \"%.80s\"", amounts[count - 1], text);
    }
    return TN_OK;
}

/* Compares as the plugin will see it, so that a limit holds in whichever unit it is written. */
static double as_stored(const tn_setting *setting, double number)
{
    return setting->type == TN_SETTING_NUMBER && fabs(number) <= FLT_MAX ? (float)number : number;
}

static tn_status parse_numbers(const value_context *context, const tn_setting *setting,
                               const char *text, void *value, tn_error *error)
{
    const bool whole = setting->type == TN_SETTING_INTEGER;
    const uint32_t count = component_count(setting);
    double numbers[MOST_COMPONENTS] = {0};
    double least = -INFINITY;
    double most = INFINITY;
    TRY(read_numbers(context, setting, text, count, numbers, error));
    if (setting->least) {
        TRY(read_numbers(context, setting, setting->least, 1, &least, error));
    }
    if (setting->most) {
        TRY(read_numbers(context, setting, setting->most, 1, &most, error));
    }
    union {
        float number;
        int32_t integer;
    } fields[MOST_COMPONENTS];
    for (uint32_t i = 0; i < count; i++) {
        const double number = as_stored(setting, numbers[i]);
        if (number < as_stored(setting, least)) {
            return refuse("must be at least %s, not %.80s", setting->least, text);
        }
        if (number > as_stored(setting, most)) {
            return refuse("must be at most %s, not %.80s", setting->most, text);
        }
        if (fabs(number) > (whole ? (double)INT32_MAX : FLT_MAX)) {
            return refuse("is too large: %.80s", text);
        }
        if (whole && number != floor(number)) {
            return refuse("takes only whole numbers, not %.80s", text);
        }
        if (whole) {
            fields[i].integer = (int32_t)number;
        } else {
            fields[i].number = (float)number;
        }
    }
    memcpy(value, fields, count * sizeof fields[0]);
    return TN_OK;
}

static tn_status parse_switch(const tn_setting *setting, const char *text, void *value,
                              tn_error *error)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    for (uint32_t i = 0; i < TN_COUNT(words); i++) {
        if (tn_same_name(text, words[i])) {
            memcpy(value, &(uint32_t){i % 2}, sizeof(uint32_t));
            return TN_OK;
        }
    }
    return refuse("is on or off (also 1 or 0), not \"%.80s\"", text);
}

static tn_status parse_choice(const tn_setting *setting, const char *text, void *value,
                              tn_error *error)
{
    tn_nearest nearest = tn_nearest_to(text);
    char all[400] = "";
    for (uint32_t i = 0; setting->choices[i]; i++) {
        if (tn_same_name(text, setting->choices[i])) {
            memcpy(value, &i, sizeof i);
            return TN_OK;
        }
        /* All are listed, so one that is merely the nearest would only mislead. */
        if (tn_similar_name(text, setting->choices[i])) {
            tn_nearest_consider(&nearest, setting->choices[i]);
        }
        const size_t used = strlen(all);
        (void)snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", setting->choices[i]);
    }
    return refuse("is one of %s, not \"%.80s\"%s", all, text, nearest.hint);
}

static tn_status parse_bits(const tn_setting *setting, const char *text, void *value,
                            tn_error *error)
{
    char *end = NULL;
    errno = 0;
    const uint64_t bits = strtoull(text, &end, text[0] && tn_lower(text[1]) == 'x' ? 16 : 10);
    if (!strspn(text, DIGITS) || *end || errno) {
        return refuse("needs a whole number of up to 64 bits, such as 12 or 0xc, not \"%.80s\"",
                      text);
    }
    memcpy(value, &bits, sizeof bits);
    return TN_OK;
}

static tn_status parse_text(const value_context *context, const tn_setting *setting,
                            const char *text, void *value, tn_error *error)
{
    const bool is_path = setting->type == TN_SETTING_PATH;
    if (is_path && !*text) {
        return refuse("needs %s", "the path of a file");
    }
    const char *folder = is_path && !path_is_absolute(text) ? context->folder : "";
    char *copy = arena_format(context->arena, "%s%s", folder, text);
    if (!copy) {
        return tn_fail_memory(error);
    }
    /* So that a file written on Windows finds its level. */
    for (char *at = copy + strlen(folder); is_path && (at = strchr(at, '\\'));) {
        *at = '/';
    }
    memcpy(value, &copy, sizeof copy);
    return TN_OK;
}

static tn_status parse_by_type(const value_context *context, const tn_setting *setting,
                               const char *text, void *value, tn_error *error)
{
    switch (setting->type) {
    case TN_SETTING_SWITCH:
        return parse_switch(setting, text, value, error);
    case TN_SETTING_CHOICE:
        return parse_choice(setting, text, value, error);
    case TN_SETTING_BITS:
        return parse_bits(setting, text, value, error);
    case TN_SETTING_TEXT:
    case TN_SETTING_PATH:
        return parse_text(context, setting, text, value, error);
    default:
        return parse_numbers(context, setting, text, value, error);
    }
}

tn_status value_parse(const value_context *context, const tn_setting *setting, const char *text,
                      tn_place place, void *value, tn_error *error)
{
    const tn_status status = value_size(setting)
                                 ? parse_by_type(context, setting, text, value, error)
                                 : tn_fail(error, TN_BAD_INPUT, "a setting is not well formed");
    if (status != TN_OK) {
        tn_error_locate(error, place);
    }
    return status;
}
