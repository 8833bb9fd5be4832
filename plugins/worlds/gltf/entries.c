/* Reads the members of a document's objects, and refuses what has the wrong type. */
#include "document.h"

#include <math.h>

static const json_t *member(document *file, entry from, const char *key, json_type type,
                            const char *wanted)
{
    if (!document_ok(file) || !entry_has(from, key)) {
        return NULL;
    }
    const json_t *found = json_object_get(from.json, key);
    if ((json_is_false(found) ? JSON_TRUE : json_typeof(found)) != type) {
        document_refuse(file, from, "\"%s\" must be %s", key, wanted);
        return NULL;
    }
    return found;
}

entry entry_object(document *file, entry from, const char *key)
{
    from.json = member(file, from, key, JSON_OBJECT, "an object");
    return from;
}

entry entry_extension(document *file, entry from, const char *name)
{
    return entry_object(file, entry_object(file, from, "extensions"), name);
}

list entry_list(document *file, entry from, const char *key)
{
    const json_t *array = member(file, from, key, JSON_ARRAY, "an array");
    return (list){array, key, (uint32_t)json_array_size(array)};
}

const char *entry_text(document *file, entry from, const char *key)
{
    const json_t *text = member(file, from, key, JSON_STRING, "text");
    return text ? json_string_value(text) : "";
}

bool entry_switch(document *file, entry from, const char *key)
{
    const json_t *value = member(file, from, key, JSON_TRUE, "true or false");
    return json_is_true(value);
}

/* The document is parsed so that every number is a real. */
double entry_number(document *file, entry from, const char *key, double fallback)
{
    const json_t *number = member(file, from, key, JSON_REAL, "a number");
    return number ? json_real_value(number) : fallback;
}

static bool is_whole_below(double number, double limit)
{
    return number >= 0 && number < limit && number == floor(number);
}

uint32_t entry_whole(document *file, entry from, const char *key, uint32_t fallback)
{
    const double number = entry_number(file, from, key, fallback);
    if (!is_whole_below(number, UINT32_MAX)) {
        document_refuse(file, from, "\"%s\" must be a whole number from 0 to %u, not %g", key,
                        UINT32_MAX - 1, number);
        return fallback;
    }
    return (uint32_t)number;
}

bool entry_numbers(document *file, entry from, const char *key, double *numbers, uint32_t count)
{
    const list given = entry_list(file, from, key);
    if (!given.json) {
        return false;
    }
    bool sound = given.count == count;
    for (uint32_t i = 0; sound && i < count; i++) {
        const json_t *number = json_array_get(given.json, i);
        sound = json_is_real(number);
        numbers[i] = json_real_value(number);
    }
    return sound || document_refuse(file, from, "\"%s\" must be %u numbers", key, count);
}

entry list_entry(document *file, list items, uint32_t index)
{
    const json_t *item = json_array_get(items.json, index);
    entry found = {item, item, items.name, index};
    if (!json_is_object(item)) {
        document_refuse(file, found, "it must be an object");
        found.json = NULL;
    }
    return found;
}

entry list_part(document *file, entry from, list parts, uint32_t index)
{
    from.json = json_array_get(parts.json, index);
    if (!json_is_object(from.json)) {
        document_refuse(file, from, "item %u of \"%s\" must be an object", index, parts.name);
        from.json = NULL;
    }
    return from;
}

static entry follow(document *file, entry from, const char *key, double index, list targets)
{
    if (!is_whole_below(index, targets.count)) {
        document_refuse(file, from, "\"%s\" names item %g of \"%s\", which has %u", key, index,
                        targets.name, targets.count);
    }
    return document_ok(file) ? list_entry(file, targets, (uint32_t)index) : (entry){0};
}

entry entry_link(document *file, entry from, const char *key, list targets)
{
    const double index = entry_number(file, from, key, -1);
    return index == -1 ? (entry){0} : follow(file, from, key, index, targets);
}

entry list_link(document *file, entry from, list indices, uint32_t index, list targets)
{
    const json_t *number = json_array_get(indices.json, index);
    if (!json_is_real(number)) {
        document_refuse(file, from, "item %u of \"%s\" must be a number", index, indices.name);
    }
    return follow(file, from, indices.name, json_real_value(number), targets);
}
