#include "track_surface.h"

#include <stdbool.h>
#include <tenon/nearest.h>

#define ROAD (TN_CONTENTS_SOLID | TN_CONTENTS_ROAD)
#define OFF_ROAD (TN_CONTENTS_SOLID | TN_CONTENTS_OFF_ROAD)
#define WALL (TN_CONTENTS_SOLID | TN_CONTENTS_WALL)

/* The types and the speeds are those that the Custom Mario Kart Wiiki documents. */
static const track_surface surfaces[TRACK_SURFACE_COUNT] = {
    [0x00] = {"road", ROAD, 1, 1},
    [0x01] = {"slippery", ROAD, 1, 0.6f},
    [0x02] = {"light_off_road", OFF_ROAD, 0.70f, 0.9f},
    [0x03] = {"off_road", OFF_ROAD, 0.49f, 0.8f},
    [0x04] = {"heavy_off_road", OFF_ROAD, 0.29f, 0.7f},
    [0x05] = {"ice", ROAD, 0.93f, 0.15f},
    [0x06] = {"boost", ROAD | TN_CONTENTS_BOOST, 1, 1},
    [0x07] = {"boost_ramp", ROAD | TN_CONTENTS_BOOST, 1, 1},
    [0x08] = {"jump_pad", ROAD, 1, 1},
    [0x09] = {"item_road", TN_CONTENTS_TRIGGER, 1, 1},
    [0x0a] = {"solid_fall", TN_CONTENTS_SOLID | TN_CONTENTS_FALL, 1, 1},
    [0x0b] = {"moving_water", ROAD, 1, 1},
    [0x0c] = {"wall", WALL, 1, 1},
    [0x0d] = {"invisible_wall", WALL, 1, 1},
    [0x0e] = {"item_wall", TN_CONTENTS_TRIGGER, 1, 1},
    [0x0f] = {"wall_2", WALL, 1, 1},
    [0x10] = {"fall_boundary", TN_CONTENTS_FALL, 1, 1},
    [0x11] = {"cannon_trigger", TN_CONTENTS_TRIGGER, 1, 1},
    [0x12] = {"route_trigger", TN_CONTENTS_TRIGGER, 1, 1},
    [0x13] = {"half_pipe_ramp", ROAD, 1, 1},
    [0x14] = {"player_wall", WALL, 1, 1},
    [0x15] = {"moving_road", ROAD, 1, 1},
    [0x16] = {"sticky_road", ROAD, 1, 1},
    [0x17] = {"road_2", ROAD, 1, 1},
    [0x18] = {"sound_trigger", TN_CONTENTS_TRIGGER, 1, 1},
    [0x19] = {"weak_wall", TN_CONTENTS_TRIGGER, 1, 1},
    [0x1a] = {"effect_trigger", TN_CONTENTS_TRIGGER, 1, 1},
    [0x1b] = {"item_trigger", TN_CONTENTS_TRIGGER, 1, 1},
    [0x1c] = {"half_pipe_wall", TN_CONTENTS_TRIGGER, 1, 1},
    [0x1d] = {"rotating_road", ROAD, 1, 1},
    [0x1e] = {"special_wall", WALL, 1, 1},
    [0x1f] = {"invisible_wall_2", WALL, 1, 1},
};

static const track_surface plain = {"", TN_CONTENTS_SOLID, 1, 1};

const track_surface *track_surface_of_type(uint32_t type)
{
    return &surfaces[type];
}

/* The next character that counts, in lower case; 0 at the end. */
static char take_letter(const char **text)
{
    while (**text == '_' || **text == '-' || **text == ' ') {
        ++*text;
    }
    const char letter = *(*text)++;
    if (letter == '.' && (*text)[strspn(*text, "0123456789")] == 0) {
        return 0;
    }
    return tn_lower(letter);
}

static bool spell_the_same(const char *a, const char *b)
{
    for (char letter = take_letter(&a); letter == take_letter(&b); letter = take_letter(&a)) {
        if (letter == 0) {
            return true;
        }
    }
    return false;
}

const track_surface *track_surface_named(const char *material)
{
    for (uint32_t type = 0; type < TRACK_SURFACE_COUNT; type++) {
        if (spell_the_same(material, surfaces[type].name)) {
            return &surfaces[type];
        }
    }
    return &plain;
}
