#include "palette.h"

#include <tenon/queries.h>

#include "common/base/hash.h"

#define OPAQUE(hex)                                                                                \
    {                                                                                              \
        (hex) >> 16, (hex) >> 8 & 0xff, (hex)&0xff, 255                                            \
    }

static const colour unseen = {0, 0, 0, 0};

/* Muted, so that what moves stands out from it. */
static const colour surfaces[] = {OPAQUE(0xc2b8a6), OPAQUE(0x9fb0bf), OPAQUE(0xbfa08f),
                                  OPAQUE(0xa3b39c), OPAQUE(0xb0a9bb), OPAQUE(0xcbbd97),
                                  OPAQUE(0x93b0ad), OPAQUE(0xb8b8b8)};
static const colour props[] = {OPAQUE(0xf0a848), OPAQUE(0xe8825a), OPAQUE(0xf2cc60),
                               OPAQUE(0xdc9656)};
static const colour leaders[] = {OPAQUE(0xe8504a), OPAQUE(0x3d8df0), OPAQUE(0x2fb87c),
                                 OPAQUE(0xc060d0), OPAQUE(0xf08a24), OPAQUE(0x22b4c8)};

/* A material with one of these words in its name looks the part. */
static const struct {
    const char *word;
    colour tint;
} known[] = {
    {"off_road", OPAQUE(0x8fb573)}, {"kerb", OPAQUE(0xd9766c)},     {"boost", OPAQUE(0xffc83c)},
    {"grass", OPAQUE(0x8fb573)},    {"sand", OPAQUE(0xd9c596)},     {"dirt", OPAQUE(0xa88e70)},
    {"wood", OPAQUE(0xb8946a)},     {"brick", OPAQUE(0xb98a78)},    {"road", OPAQUE(0x82878f)},
    {"asphalt", OPAQUE(0x82878f)},  {"ramp", OPAQUE(0x5fb0b5)},     {"stair", OPAQUE(0xd6b98c)},
    {"tiles", OPAQUE(0xb5d6de)},    {"platform", OPAQUE(0x8fa3bd)}, {"column", OPAQUE(0xe3ddd0)},
};

static uint32_t pick(const char *name, size_t length, uint32_t count)
{
    const uint64_t hash = hash_bytes(HASH_START, name, length);
    return (uint32_t)(hash ^ hash >> 32) % count;
}

static colour mix(colour a, colour b, float share)
{
    const tn_vec3 mixed =
        tn_lerp(tn_vec(a.red, a.green, a.blue), tn_vec(b.red, b.green, b.blue), share);
    return (colour){(uint8_t)mixed.x, (uint8_t)mixed.y, (uint8_t)mixed.z, a.alpha};
}

static colour colour_of_material(const char *material)
{
    static const colour plain = OPAQUE(0xb9bcbd), wall = OPAQUE(0xd2c8b8);
    if (!*material || strcmp(material, "floor") == 0 || strcmp(material, "ground") == 0) {
        return plain;
    }
    for (uint32_t i = 0; i < TN_COUNT(known); i++) {
        if (strcasestr(material, known[i].word)) {
            return known[i].tint;
        }
    }
    return strcmp(material, "wall") == 0
               ? wall
               : surfaces[pick(material, strlen(material), TN_COUNT(surfaces))];
}

static bool is_sky(const char *material)
{
    const char *slash = strrchr(material, '/');
    return strncasecmp(slash ? slash + 1 : material, "sky", 3) == 0 ||
           strcasestr(material, "skies/") || strcasestr(material, "toolsskybox");
}

colour colour_of_surface(uint32_t contents, const char *material, bool shows_clips)
{
    if (contents & TN_CONTENTS_SOLID) {
        return is_sky(material) ? unseen : colour_of_material(material);
    }
    if (shows_clips && (contents & TN_CONTENTS_PLAYER_CLIP)) {
        return (colour){225, 70, 190, 150};
    }
    return contents & TN_CONTENTS_LAVA      ? (colour){255, 96, 24, 200}
           : contents & TN_CONTENTS_SLIME   ? (colour){110, 190, 40, 150}
           : contents & TN_CONTENTS_WATER   ? (colour){30, 135, 215, 130}
           : contents & TN_CONTENTS_LADDER  ? (colour){250, 200, 60, 70}
           : contents & TN_CONTENTS_TRIGGER ? (colour){60, 220, 140, 40}
                                            : unseen;
}

colour colour_of_object(const tn_object *object, bool is_leading)
{
    static const colour sleep = OPAQUE(0x7c8089), lift = OPAQUE(0x7d8fe0);
    if (is_leading || object->kind == TN_BODY_ACTOR) {
        return leaders[tn_id_slot(object->id) % TN_COUNT(leaders)];
    }
    switch (object->kind) {
    case TN_BODY_SENSOR:
        return (colour){60, 220, 140, 64};
    case TN_BODY_FIXED:
        return colour_of_material(object->tag);
    case TN_BODY_KINEMATIC:
        return lift;
    default:
        return mix(props[pick(object->name, strlen(object->name), TN_COUNT(props))], sleep,
                   object->flags & TN_OBJECT_ASLEEP ? 0.5f : 0);
    }
}

colour colour_of_line(uint32_t kind)
{
    switch (kind) {
    case TN_LINE_AWAKE:
        return (colour){255, 255, 255, 255};
    case TN_LINE_ASLEEP:
        return (colour){40, 70, 160, 255};
    case TN_LINE_KINEMATIC:
        return (colour){170, 60, 255, 255};
    case TN_LINE_SENSOR:
        return (colour){0, 200, 90, 255};
    case TN_LINE_ACTOR:
        return (colour){0, 220, 255, 255};
    case TN_LINE_PLUGIN:
        return (colour){255, 0, 255, 255};
    case TN_LINE_JOINT:
        return (colour){0, 255, 210, 255};
    case TN_LINE_CONTACT:
        return (colour){255, 0, 60, 255};
    default:
        return (colour){20, 30, 50, 190};
    }
}

colour colour_of_edge(colour surface)
{
    static const colour ink = OPAQUE(0x141a24);
    return surface.alpha == UINT8_MAX ? colour_with_alpha(ink, 70)
                                      : colour_with_alpha(surface, 190);
}
