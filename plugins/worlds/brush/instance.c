#include "instance.h"

#include "common/io/source_text.h"
#include "instance_file.h"

enum {
    MOST_INSTANCES = 65536,
    MOST_NESTED = 16,
    LONGEST_VALUE = 1024, /* as in the compiler */
};

enum {
    NAME_BEFORE,
    NAME_AFTER,
    NAME_UNUSED,
};

/* The compiler goes by the types in the game's entity definitions, which do not come with a map.
 * These are the keys of the classes that the entities system runs. */
static const char *const name_keys[] = {"targetname", "target",       "parentname",   "landmark",
                                        "attach1",    "attach2",      "altpath",      "slavename",
                                        "filtername", "chainstodoor", "launchtarget", "filter01",
                                        "filter02",   "filter03",     "filter04",     "filter05"};
static const char *const numbered_name_keys[] = {"template", "branch"};
static const char *const point_keys[] = {"origin",      "hingeaxis",  "slideaxis",
                                         "attachpoint", "springaxis", "point0",
                                         "point1",      "axis",       "position2"};
static const char *const direction_keys[] = {"movedir", "pushdir", "launchdirection", "direction"};
/* Their axes turn with their angles, so their brushes must too. */
static const char *const turning_classes[] = {"func_door_rotating", "func_rotating",
                                              "func_rot_button", "func_tracktrain"};

static bool is_among(const char *word, const char *const *words, uint32_t count)
{
    for (uint32_t i = 0; word && i < count; i++) {
        if (span_is(span_of(word), words[i])) {
            return true;
        }
    }
    return false;
}

static dvec vector_of(importer *import, const char *key)
{
    double parts[3] = {0};
    draft_numbers(import, key, parts, 3);
    return dvec_at(parts);
}

static const char *why_not_nested(const instance *opened)
{
    uint32_t depth = 0;
    for (const instance *outer = opened->outer; outer; outer = outer->outer) {
        if (strcmp(outer->path, opened->path) == 0) {
            return "it contains itself";
        }
        depth++;
    }
    return depth < MOST_NESTED ? NULL : "instances are nested over 16 deep";
}

static void read_manners(importer *import, instance *opened)
{
    const draft *entity = &import->draft;
    bool has_outputs = false;
    for (uint32_t i = 0; i < entity->fields.count; i++) {
        const char *key = entity->characters.items + entity->fields.items[i].key;
        const char *value = entity->characters.items + entity->fields.items[i].value;
        has_outputs |= span_begins(span_of(key), "instance:");
        if (span_begins(span_of(key), "replace") && value[0] != ' ' && strchr(value, ' ')) {
            for (size_t at = 0, size = strlen(value) + 1; at < size; at++) {
                IMPORT_PUSH(import, &opened->variables, value[at]);
            }
        }
    }
    const char *name = draft_value(entity, "targetname");
    if (name && *name) {
        (void)snprintf(opened->name, sizeof opened->name, "%s", name);
    } else {
        (void)snprintf(opened->name, sizeof opened->name, "InstanceAuto%u",
                       import->tally.instances);
        if (has_outputs) {
            draft_set_field(import, "targetname", opened->name);
        }
    }
    opened->naming = draft_value_is(entity, "fixup_style", "1")   ? NAME_AFTER
                     : draft_value_is(entity, "fixup_style", "2") ? NAME_UNUSED
                                                                  : NAME_BEFORE;
    opened->place = frame_at(vector_of(import, "origin"), vector_of(import, "angles"));
}

bool instance_open(importer *import, const char *map_path, const instance *outer, instance *opened)
{
    *opened = (instance){.outer = outer};
    const char *name = draft_value(&import->draft, "file");
    if (!name || !*name) {
        return false;
    }
    tn_error cause;
    const tn_status status = instance_read_file(import->host, map_path, name, opened, &cause);
    const char *refusal = status == TN_OK ? why_not_nested(opened) : cause.message;
    import->instance_bytes += opened->text ? strlen(opened->text) : 0;
    if (status == TN_NO_MEMORY) {
        import_fail_memory(import);
    } else if (import->tally.instances == MOST_INSTANCES ||
               import->instance_bytes > (uint64_t)MOST_UNPACKED_MEBIBYTES << 20) {
        import_fail(import, "the map has over %d instances or %u MiB of them, which is the limit",
                    MOST_INSTANCES, MOST_UNPACKED_MEBIBYTES);
    } else if (refusal) {
        import_warn(import, import->draft.line,
                    "entity %u is an instance of \"%.128s\", which is left out: %.600s",
                    import->tally.entities, name, refusal);
    } else {
        import->tally.instances++;
        read_manners(import, opened);
        return import_ok(import);
    }
    return false;
}

void instance_close(importer *import, instance *opened)
{
    import->host->release(import->host, opened->text);
    ARRAY_RELEASE(import->host, &opened->variables);
}

/* Replaces `length` characters of a value, unless it would grow too long. */
static bool splice(char *value, size_t at, size_t length, const char *with)
{
    char result[LONGEST_VALUE];
    const int size =
        snprintf(result, sizeof result, "%.*s%s%s", (int)at, value, with, value + at + length);
    const bool fits = size >= 0 && size < LONGEST_VALUE;
    if (fits) {
        memcpy(value, result, (size_t)size + 1);
    }
    return fits;
}

static void substitute(const instance *from, char *value)
{
    for (size_t next = 0; next < from->variables.count;) {
        const char *variable = from->variables.items + next;
        const size_t length = strcspn(variable, " ");
        const char *with = variable + length + 1;
        char name[LONGEST_VALUE];
        (void)snprintf(name, sizeof name, "%.*s", (int)length, variable);
        for (size_t at = 0; value[at];) {
            const bool replaced = length < sizeof name && span_begins(span_of(value + at), name) &&
                                  splice(value, at, length, with);
            at += replaced ? strlen(with) : 1;
        }
        next += strlen(variable) + 1;
    }
}

/* A name that begins with '@' is shared by the whole map, and one with '!' is no entity's own. */
static void make_name_own(const instance *from, char *value)
{
    const size_t length = connection_part(value).length;
    if (length == 0 || value[0] == '@' || value[0] == '!' || from->naming == NAME_UNUSED) {
        return;
    }
    const bool before = from->naming == NAME_BEFORE;
    char affix[sizeof from->name + 1];
    if (before) {
        (void)snprintf(affix, sizeof affix, "%s-", from->name);
    } else {
        (void)snprintf(affix, sizeof affix, "-%s", from->name);
    }
    (void)splice(value, before ? 0 : length, 0, affix);
}

static bool holds_a_name(const char *key)
{
    const span stem = {key, (uint32_t)strcspn(key, "0123456789")};
    for (uint32_t i = 0; key[stem.length] && i < TN_COUNT(numbered_name_keys); i++) {
        if (span_is(stem, numbered_name_keys[i])) {
            return true;
        }
    }
    return is_among(key, name_keys, TN_COUNT(name_keys));
}

/* Hammer writes what crosses an instance's border as "instance:entity;signal": an input of the
 * func_instance on the way in, and an output of it on the way out. The connections within take the
 * same words, so that each input has an output of its own name, as a compiled proxy's does. */
static bool lead_through_proxy(importer *import, const instance *from, uint32_t index,
                               const char *own_name, char *value)
{
    const char *key = import->draft.characters.items + import->draft.fields.items[index].key;
    const span target = connection_part(value);
    const char *rest = value + target.length + 1;
    const span input = connection_part(rest);
    char words[LONGEST_VALUE];
    if (span_is(span_of(key), "OnProxyRelay")) {
        (void)snprintf(words, sizeof words, "instance:%.256s", value);
        const size_t border = connection_part(words).length;
        if (words[border]) {
            words[border] = ';';
        }
        draft_replace_key(import, index, connection_part(words));
    } else if (span_is(input, "ProxyRelay")) {
        (void)snprintf(words, sizeof words, "%s%cinstance:%s;%.256s", from->name,
                       value[target.length], own_name, key);
        return splice(value, 0, target.length + 1 + input.length, words);
    }
    return false;
}

static void adopt_fields(importer *import, const instance *from)
{
    const draft *entity = &import->draft;
    const char *given = draft_value(entity, "targetname");
    char own_name[sizeof from->name];
    (void)snprintf(own_name, sizeof own_name, "%s", given ? given : "");
    for (uint32_t i = 0; i < entity->fields.count && import_ok(import); i++) {
        const char *key = entity->characters.items + entity->fields.items[i].key;
        const span stored = span_of(entity->characters.items + entity->fields.items[i].value);
        char value[LONGEST_VALUE];
        if (stored.length >= sizeof value) {
            continue;
        }
        memcpy(value, stored.start, stored.length + 1);
        const bool connects = is_connection(span_of(key), value);
        const bool names = connects || holds_a_name(key);
        const bool leads_out = connects && lead_through_proxy(import, from, i, own_name, value);
        substitute(from, value);
        if (names && !leads_out) {
            make_name_own(from, value);
        }
        draft_replace_value(import, i, span_of(value));
    }
    if (draft_value_is(entity, "classname", "func_instance_io_proxy")) {
        draft_set_field(import, "targetname", from->name);
    }
}

static void move_geometry(draft *entity, const frame *place)
{
    for (uint32_t i = 0; i < entity->sides.count; i++) {
        entity->sides.items[i] = frame_side(place, entity->sides.items[i]);
    }
    for (uint32_t i = 0; i < entity->vertices.count; i++) {
        entity->vertices.items[i] =
            dvec_round(frame_point(place, dvec_from(entity->vertices.items[i])));
    }
}

void instance_adopt_draft(importer *import, const instance *from)
{
    draft *entity = &import->draft;
    const frame *place = &from->place;
    adopt_fields(import, from);
    const bool turns =
        is_among(draft_value(entity, "classname"), turning_classes, TN_COUNT(turning_classes)) &&
        draft_value(entity, "origin");
    if (turns || (entity->sides.count == 0 && entity->vertices.count == 0)) {
        const dvec origin = vector_of(import, "origin");
        const frame shift = frame_at(dvec_sub(frame_point(place, origin), origin), (dvec){0});
        move_geometry(entity, &shift);
        draft_set_vector(import, "origin", origin);
        draft_set_vector(import, "angles", frame_angles(place, vector_of(import, "angles")));
    } else {
        move_geometry(entity, place);
    }
    for (uint32_t i = 0; i < TN_COUNT(point_keys); i++) {
        if (draft_value(entity, point_keys[i])) {
            draft_set_vector(import, point_keys[i],
                             frame_point(place, vector_of(import, point_keys[i])));
        }
    }
    for (uint32_t i = 0; i < TN_COUNT(direction_keys); i++) {
        const char *key = direction_keys[i];
        const char *value = draft_value(entity, key);
        if (value && strchr(value, ' ')) {
            draft_set_vector(import, key, frame_angles(place, vector_of(import, key)));
        }
    }
}
