#include "timeline.h"

#include <stdlib.h>

#define MOST_CUES 4000000u
#define SUFFIX_SIZE sizeof ".4294967295"
#define VALUE_STARTS "0123456789+-.\""

/* One of the objects that a script drives, or its plugin. */
typedef struct target {
    tn_object object;
    const char *plugin;
    uint32_t name;   /* as in a cue */
    uint32_t number; /* 3 for NAME.3 */
} target;

/* A comma ends a control unless it is in quotes or a number or a quote follows, so that "kick 1, 2,
 * 3" is one, and a decimal comma reaches the parser, which explains it. */
static size_t control_length(const char *text)
{
    size_t length = 0;
    for (; text[length]; length++) {
        const char *next = text + length + 1;
        if (text[length] == ',' && !strspn(next + strspn(next, " "), VALUE_STARTS)) {
            break;
        }
        length += strchr(" ,", text[length]) ? quoted_length(next) : 0;
    }
    return length;
}

/* Reads "name value". A failure's message has no place yet. */
static tn_status read_control(timeline *all, const stage *on, const target *whom, tn_place place,
                              const char *text, size_t length, cue *read, tn_error *error)
{
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    if (length > LONGEST_CONTROL) {
        return tn_fail(error, TN_BAD_INPUT, "a control has at most %u letters; are commas missing?",
                       LONGEST_CONTROL);
    }
    char name[LONGEST_CONTROL + 2] = "";
    memcpy(name, text, length);
    char *value = name + strcspn(name, " ");
    *value++ = '\0';
    value += strspn(value, " ");
    const wording given = {whom->plugin ? NULL : &whom->object, whom->plugin, name, value, place};
    const tn_status status = control_read(on, &given, &all->calls, &read->control, error);
    if (read->control.kind == CONTROL_WANDER) {
        read->control.seed += whom->number;
    }
    return status;
}

static tn_status read_line(timeline *all, const stage *on, const target *whom, const tn_entry *line,
                           tn_error *error)
{
    static const tn_setting tick_key = {.name = "tick", .type = TN_SETTING_INTEGER, .least = "0"};
    const tn_host *host = on->host;
    int32_t tick = 0;
    if (host->parse(host, &tick_key, line->key, line->place, &tick, NULL) != TN_OK) {
        return tn_fail(error, TN_BAD_INPUT,
                       "a script's key is a tick from 0, as in \"64 = jump 1\", not \"%.80s\"",
                       line->key);
    }
    for (const char *text = line->value; *(text += strspn(text, ", "));) {
        const size_t length = control_length(text);
        cue read = {.tick = (uint64_t)tick,
                    .order = all->cues.count,
                    .name = whom->name,
                    .slot = tn_id_slot(whom->object.id)};
        const tn_status status =
            read_control(all, on, whom, line->place, text, length, &read, error);
        if (status != TN_OK) {
            return status;
        }
        if (!ARRAY_PUSH(host, &all->cues, read)) {
            return tn_fail_memory(error);
        }
        text += length;
    }
    return TN_OK;
}

static tn_status read_lines(timeline *all, const stage *on, const target *whom,
                            const tn_section *script, tn_error *error)
{
    for (uint32_t i = 0; i < script->entry_count; i++) {
        const tn_status status = read_line(all, on, whom, &script->entries[i], error);
        if (status != TN_OK) {
            tn_error_locate(error, script->entries[i].place);
            return status;
        }
    }
    return TN_OK;
}

/* Reads the script for the object of its name and the suffix, if there is one. */
static tn_status read_for_target(timeline *all, const stage *on, const tn_section *script,
                                 const char *suffix, uint32_t number, bool *found, tn_error *error)
{
    const size_t size = strlen(script->name) + strlen(suffix) + 1;
    if (!ARRAY_RESERVE(on->host, &all->names, all->names.count + size)) {
        return tn_fail_memory(error);
    }
    char *name = all->names.items + all->names.count;
    (void)snprintf(name, size, "%s%s", script->name, suffix);
    target whom = {.name = all->names.count, .number = number};
    const tn_id id = on->bodies->find(on->bodies, name);
    *found = id != TN_ID_WORLD && on->bodies->read(on->bodies, id, &whom.object);
    all->names.count += *found ? (uint32_t)size : 0;
    return *found ? read_lines(all, on, &whom, script, error) : TN_OK;
}

static tn_status read_for_plugin(timeline *all, const stage *on, const tn_section *script,
                                 tn_error *error)
{
    tn_nearest nearest = nearest_object(on->bodies, script->name);
    const tn_plugin *plugin = NULL;
    for (uint32_t i = 0; (plugin = on->host->plugin(on->host, i)); i++) {
        if (tn_same_name(plugin->name, script->name)) {
            return read_lines(all, on, &(target){.plugin = plugin->name, .name = NO_OBJECT}, script,
                              error);
        }
        tn_nearest_consider(&nearest, plugin->name);
    }
    return tn_fail_at(error, script->place,
                      "there is no actor or body \"%.200s\" to run this script%s", script->name,
                      strchr(nearest.hint, '?') ? nearest.hint
                                                : ", and no such plugin in [modules]");
}

/* Counts NAME.0, NAME.1 and so on, and leaves the array of names as it was. */
static bool count_members(timeline *all, const stage *on, const char *group, uint32_t *count)
{
    const size_t size = strlen(group) + SUFFIX_SIZE;
    if (!ARRAY_RESERVE(on->host, &all->names, all->names.count + size)) {
        return false;
    }
    char *name = all->names.items + all->names.count;
    for (*count = 0;; ++*count) {
        (void)snprintf(name, size, "%s.%u", group, *count);
        if (on->bodies->find(on->bodies, name) == TN_ID_NONE) {
            return true;
        }
    }
}

static tn_status read_script(timeline *all, const stage *on, const tn_section *script,
                             tn_error *error)
{
    uint32_t members = 0;
    if (!count_members(all, on, script->name, &members)) {
        return tn_fail_memory(error);
    }
    bool found = false;
    tn_status status = read_for_target(all, on, script, "", 0, &found, error);
    for (uint32_t number = 0; number < members && status == TN_OK; number++) {
        char suffix[SUFFIX_SIZE];
        (void)snprintf(suffix, sizeof suffix, ".%u", number);
        const uint32_t before = all->cues.count;
        status = read_for_target(all, on, script, suffix, number, &found, error);
        const uint64_t predicted =
            before + (uint64_t)(all->cues.count - before) * (members - number);
        if (status == TN_OK && predicted > MOST_CUES) {
            status = tn_fail_at(error, script->place,
                                "with this script for %u objects there are %llu controls, and the "
                                "limit is %u",
                                members, (unsigned long long)predicted, MOST_CUES);
        }
    }
    return status != TN_OK || found ? status : read_for_plugin(all, on, script, error);
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_time(const void *first, const void *second)
{
    const cue *a = first, *b = second;
    return a->tick != b->tick ? compare(a->tick, b->tick) : compare(a->order, b->order);
}

static int by_object_and_time(const void *first, const void *second)
{
    const cue *a = first, *b = second;
    return a->slot != b->slot ? compare(a->slot, b->slot) : by_time(a, b);
}

/* The cues are sorted by object and time. */
static bool find_strolls(timeline *all, const tn_host *host)
{
    const cue *cues = all->cues.items;
    for (uint32_t i = 0; i < all->cues.count; i++) {
        if (cues[i].control.kind != CONTROL_WANDER) {
            continue;
        }
        stroll found = {cues[i].tick, UINT64_MAX, cues[i].control.seed, cues[i].name};
        for (uint32_t j = i + 1; j < all->cues.count && cues[j].slot == cues[i].slot; j++) {
            if (control_ends_wander(&cues[j].control)) {
                found.until = cues[j].tick;
                break;
            }
        }
        if (!ARRAY_PUSH(host, &all->strolls, found)) {
            return false;
        }
    }
    return true;
}

tn_status timeline_read(timeline *all, const stage *on, const tn_section *scripts, uint32_t count,
                        tn_error *error)
{
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < count && status == TN_OK; i++) {
        status = read_script(all, on, &scripts[i], error);
    }
    if (status != TN_OK || all->cues.count == 0) {
        return status;
    }
    qsort(all->cues.items, all->cues.count, sizeof(cue), by_object_and_time);
    if (!find_strolls(all, on->host)) {
        return tn_fail_memory(error);
    }
    qsort(all->cues.items, all->cues.count, sizeof(cue), by_time);
    return TN_OK;
}

void timeline_release(timeline *all, const tn_host *host)
{
    ARRAY_RELEASE(host, &all->names);
    ARRAY_RELEASE(host, &all->cues);
    ARRAY_RELEASE(host, &all->strolls);
    call_list_release(host, &all->calls);
}

uint32_t timeline_seek(const timeline *all, uint64_t tick)
{
    uint32_t low = 0;
    for (uint32_t high = all->cues.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (all->cues.items[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
