#include "connection.h"

#include <tenon/nearest.h>

#include "common/io/number.h"

#define LARGEST_NUMBER 1e6f

/* Newer compilers part the fields with an escape character, so that a parameter may hold commas. */
bool split_connection(const char *text, connection *parts)
{
    span *const fields[] = {&parts->target, &parts->input, &parts->parameter, &parts->delay,
                            &parts->times};
    const char *separator = strchr(text, '\x1b') ? "\x1b" : ",";
    for (uint32_t i = 0; i < TN_COUNT(fields); i++) {
        *fields[i] = (span){text, (uint32_t)strcspn(text, separator)};
        text += fields[i]->length;
        if (!*text && i + 1 < TN_COUNT(fields)) {
            return false;
        }
        text += *text != 0;
    }
    return true;
}

span parameter_of(const entities *all, citation source)
{
    const tn_entity *record =
        source.thing < all->things.count ? all->things.items[source.thing].record : NULL;
    connection parts;
    return record && source.field < record->field_count &&
                   split_connection(record->fields[source.field].value, &parts)
               ? parts.parameter
               : span_of("");
}

actor_key actor_key_named(span name)
{
    static const char *const names[KEY_UNKNOWN] = {
        [KEY_BASE_VELOCITY] = "basevelocity",
        [KEY_VELOCITY] = "velocity",
        [KEY_ORIGIN] = "origin",
        [KEY_GRAVITY] = "gravity",
        [KEY_HEALTH] = "health",
        [KEY_NAME] = "targetname",
        [KEY_CLASS] = "classname",
    };
    uint32_t key = 0;
    while (key < KEY_UNKNOWN && !span_is(name, names[key])) {
        key++;
    }
    return (actor_key)key;
}

tn_vec3 numbers_in(span text)
{
    float parts[3];
    for (uint32_t i = 0; i < 3; i++) {
        const bool sound = number_parse_float(span_take_word(&text), &parts[i]);
        parts[i] = sound ? tn_clamp(parts[i], -LARGEST_NUMBER, LARGEST_NUMBER) : 0;
    }
    return tn_vec(parts[0], parts[1], parts[2]);
}

int compare_to_pattern(span name, span pattern)
{
    const bool wild = pattern.length > 0 && pattern.start[pattern.length - 1] == '*';
    const uint32_t length = pattern.length - wild;
    for (uint32_t i = 0; i < length; i++) {
        const int own = i < name.length ? (uint8_t)tn_lower(name.start[i]) : 0;
        const int order = own - (uint8_t)tn_lower(pattern.start[i]);
        if (order != 0) {
            return order;
        }
    }
    return !wild && name.length > length;
}
