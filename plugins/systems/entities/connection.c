#include "connection.h"

#include <tenon/nearest.h>

#include "common/io/number.h"

#define LARGEST_NUMBER 1e6f
#define TICK_TOLERANCE 1e-3f /* of a tick, for a delay that is a whole number of them */

/* Returns whether all five were there. */
static bool split(span text, const char *separators, connection *parts)
{
    span *const fields[] = {&parts->target, &parts->input, &parts->parameter, &parts->delay,
                            &parts->times};
    uint32_t at = 0, found = 0;
    for (uint32_t i = 0; i < TN_COUNT(fields); i++) {
        *fields[i] = span_of("");
        if (at <= text.length) {
            const uint32_t start = at;
            while (at < text.length && !strchr(separators, text.start[at])) {
                at++;
            }
            *fields[i] = (span){text.start + start, at++ - start};
            found++;
        }
    }
    return found == TN_COUNT(fields);
}

/* Newer compilers part the fields with an escape character, so that a parameter may hold commas. */
bool split_connection(const char *text, connection *parts)
{
    return split(span_of(text), strchr(text, '\x1b') ? "\x1b" : ",", parts);
}

/* An added one is "output target:input:parameter:delay:times", and may end early. */
bool connection_at(const entities *all, citation source, connection *parts)
{
    const tn_entity *record =
        source.thing < all->things.count ? all->things.items[source.thing].record : NULL;
    const uint32_t field = source.field & ~ADDED_FIELD;
    const bool is_cited = record && field < record->field_count;
    (void)split_connection(is_cited ? record->fields[field].value : "", parts);
    if (is_cited && (source.field & ADDED_FIELD)) {
        span rest = parts->parameter;
        (void)span_take_word(&rest);
        while (rest.length && rest.start[0] == ' ') {
            rest = (span){rest.start + 1, rest.length - 1};
        }
        (void)split(rest, ":,", parts);
    }
    return is_cited;
}

span parameter_of(const entities *all, citation source)
{
    connection parts;
    (void)connection_at(all, source, &parts);
    return parts.parameter;
}

float amount_of(connection parts)
{
    return parts.parameter.length ? numbers_in(parts.parameter).x : tn_unset();
}

uint32_t uses_of(int64_t times)
{
    return times > 0 && times < UNLIMITED ? (uint32_t)times : UNLIMITED;
}

/* An input comes in the first tick at or after its time. Rounding to the nearest would give the
 * same tick to the 0.09 s and 0.1 s by which bhop maps name a player for a moment. */
uint32_t ticks_until(const entities *all, float seconds)
{
    return (uint32_t)tn_clamp(ceilf(seconds / all->host->dt - TICK_TOLERANCE), 0, 1e9f);
}

uint32_t special_target(const entities *all, const thing *item, span name)
{
    return span_is(name, "!self") || span_is(name, "!caller") ? number_of(all, item)
           : span_is(name, "!activator")                      ? TO_ACTIVATOR
           : span_is(name, "!player")                         ? TO_FIRST_PLAYER
           : span_is(name, "player")                          ? TO_EVERY_PLAYER
                                                              : NO_THING;
}

settable_key key_named(span name)
{
    static const char *const names[KEY_OUTPUT] = {
        [KEY_BASE_VELOCITY] = "basevelocity",
        [KEY_VELOCITY] = "velocity",
        [KEY_ORIGIN] = "origin",
        [KEY_GRAVITY] = "gravity",
        [KEY_HEALTH] = "health",
        [KEY_NAME] = "targetname",
        [KEY_CLASS] = "classname",
        [KEY_TARGET] = "target",
        [KEY_SPEED] = "speed",
        [KEY_TOP_SPEED] = "maxspeed",
    };
    for (uint32_t key = 0; key < KEY_OUTPUT; key++) {
        if (span_is(name, names[key])) {
            return (settable_key)key;
        }
    }
    return output_named(name) < OUTPUT_COUNT ? KEY_OUTPUT : KEY_UNKNOWN;
}

bool has_settable_key(const thing *item, settable_key key)
{
    switch (key) {
    case KEY_TARGET:
        return item->kind == KIND_TELEPORTER && item->has_shape;
    case KEY_SPEED:
        return goes_to_and_fro(item) || item->kind == KIND_CONVEYOR || item->kind == KIND_CURRENT;
    case KEY_TOP_SPEED:
        return item->kind == KIND_ROTATOR;
    case KEY_ORIGIN:
        return item->kind != KIND_CORNER;
    default:
        return key == KEY_OUTPUT;
    }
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

bool name_matches(const char *name, span pattern)
{
    return name && compare_to_pattern(span_of(name), pattern) == 0;
}
