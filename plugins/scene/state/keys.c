#include "keys.h"

#include <tenon/nearest.h>

#include "objects/definition.h"
#include "records.h"

/* Fields that lie together and make one key. */
typedef struct key_span {
    size_t offset, size;
} key_span;

#define KEY_FROM(type, first, last)                                                                \
    {                                                                                              \
        offsetof(type, first),                                                                     \
            offsetof(type, last) + sizeof((type *)0)->last - offsetof(type, first)                 \
    }
#define KEY(type, field) KEY_FROM(type, field, field)

static const key_span body_keys[] = {
    KEY(tn_body, kind),
    KEY(tn_body, flags),
    KEY(tn_body, category),
    KEY(tn_body, mask),
    KEY_FROM(tn_body, mass, density),
    KEY(tn_body, centre),
    KEY_FROM(tn_body, inertia, inertia_products),
    KEY(tn_body, friction),
    KEY(tn_body, bounciness),
    KEY(tn_body, ground_drag),
    KEY(tn_body, damping),
    KEY(tn_body, gravity_scale),
    KEY(tn_body, max_speed),
    KEY(tn_body, rolling_resistance),
    KEY(tn_body, surface_velocity),
};

/* A measure's limit, what its drive aims at, and how strong that is. */
#define MEASURE_KEYS(i)                                                                            \
    KEY(tn_joint, limits[i]), KEY_FROM(tn_joint, drives[i].kind, drives[i].speed),                 \
        KEY_FROM(tn_joint, drives[i].stiffness, drives[i].most_force)

static const key_span joint_keys[] = {
    KEY(tn_joint, flags),
    KEY_FROM(tn_joint, bodies, frames),
    KEY_FROM(tn_joint, distance_axes, swing_axes),
    KEY(tn_joint, break_force),
    KEY(tn_joint, break_torque),
    MEASURE_KEYS(0),
    MEASURE_KEYS(1),
    MEASURE_KEYS(2),
    MEASURE_KEYS(3),
    MEASURE_KEYS(4),
    MEASURE_KEYS(5),
    MEASURE_KEYS(6),
    MEASURE_KEYS(7),
};

_Static_assert(TN_JOINT_MEASURES == 8, "each measure has its keys");

static uint32_t compare_keys(const key_span *spans, uint32_t count, const void *a, const void *b)
{
    uint32_t keys = 0;
    for (uint32_t i = 0; i < count; i++) {
        const size_t at = spans[i].offset;
        keys |= (uint32_t)(memcmp((const char *)a + at, (const char *)b + at, spans[i].size) != 0)
                << i;
    }
    return keys;
}

static void copy_keys(const key_span *spans, uint32_t count, void *to, const void *from,
                      uint32_t keys)
{
    for (uint32_t i = 0; i < count; i++) {
        if (keys >> i & 1) {
            memcpy((char *)to + spans[i].offset, (const char *)from + spans[i].offset,
                   spans[i].size);
        }
    }
}

uint32_t changed_object_keys(const struct scene *scene, const object *first, const object *item)
{
    uint32_t keys = 0;
    if (first->definition->digest != item->definition->digest) {
        const tn_body a = design_as_given(scene, first->definition);
        const tn_body b = design_as_given(scene, item->definition);
        keys = compare_keys(body_keys, TN_COUNT(body_keys), &a, &b) |
               (strcmp(a.tag, b.tag) != 0 ? KEY_TAG : 0u) |
               (strcmp(a.material, b.material) != 0 ? KEY_MATERIAL : 0u) |
               (first->definition->collider != item->definition->collider ? KEY_SHAPES : 0u);
    }
    if (first->actor && item->actor) {
        keys |= (first->actor->flags != item->actor->flags ? KEY_ACTOR_FLAGS : 0u) |
                (first->actor->mover != item->actor->mover ? KEY_MOVER : 0u) |
                (strcmp(first->actor->changes, item->actor->changes) != 0 ? KEY_SETTINGS : 0u);
    }
    return keys;
}

uint32_t changed_joint_keys(const tn_joint *first, const tn_joint *joint)
{
    return compare_keys(joint_keys, TN_COUNT(joint_keys), first, joint);
}

void keep_body_keys(tn_body *patched, const tn_body *stored, uint32_t keys)
{
    copy_keys(body_keys, TN_COUNT(body_keys), patched, stored, keys);
    patched->tag = keys & KEY_TAG ? stored->tag : patched->tag;
    patched->material = keys & KEY_MATERIAL ? stored->material : patched->material;
}

void keep_joint_keys(tn_joint *patched, const tn_joint *stored, uint32_t keys)
{
    copy_keys(joint_keys, TN_COUNT(joint_keys), patched, stored, keys);
}

static size_t line_length(const char *line)
{
    return strcspn(line, "\n");
}

static const char *next_line(const char *line)
{
    return line + line_length(line) + (line[line_length(line)] != '\0');
}

/* The line of the text that sets the same key as this one, or "". */
static const char *line_like(const char *text, const char *line)
{
    line += strspn(line, " \t");
    const size_t length = strcspn(line, " \t=\n");
    for (; *text; text = next_line(text)) {
        const char *key = text + strspn(text, " \t");
        size_t same = 0;
        while (same < length && tn_lower(key[same]) == tn_lower(line[same])) {
            same++;
        }
        if (same == length && strcspn(key, " \t=\n") == length) {
            break;
        }
    }
    return text;
}

static bool has_changed(const char *first, const char *stored, const char *line)
{
    const char *before = line_like(first, line), *after = line_like(stored, line);
    return line_length(before) != line_length(after) ||
           memcmp(before, after, line_length(before)) != 0;
}

char *merge_settings(const tn_host *host, const char *first, const char *stored,
                     const char *patched)
{
    char *merged = host->allocate(host, strlen(stored) + strlen(patched) + sizeof "\n\n");
    char *end = merged;
    for (uint32_t is_games = 0; merged && is_games < 2; is_games++) {
        for (const char *line = is_games ? stored : patched; *line; line = next_line(line)) {
            if (has_changed(first, stored, line) == is_games) {
                memcpy(end, line, line_length(line));
                end += line_length(line);
                *end++ = '\n';
            }
        }
    }
    return merged;
}
