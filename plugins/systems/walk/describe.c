#include "describe.h"

#include <stdio.h>

/* A target that is nearer than this sideways has no bearing to speak of. */
static const float OVERHEAD_METRES = 0.5f;
static const float SPOKEN_HEIGHT_METRES = 1;
/* So that a length or a bearing that lies on a boundary is spoken alike in either unit. */
static const float ROUNDING_METRES = 1e-4f;
static const float ROUNDING_DEGREES = 1e-3f;
static const float DEGREES_AN_HOUR = 30;

typedef struct length_words {
    char text[24];
} length_words;

static length_words say_length(float metres)
{
    const int whole = (int)(metres + ROUNDING_METRES + 0.5f);
    length_words words;
    (void)snprintf(words.text, sizeof words.text, "%d meter%s", whole, whole == 1 ? "" : "s");
    return words;
}

static int hour_of(float bearing)
{
    const float shifted = tn_bearing_wrap(bearing + DEGREES_AN_HOUR / 2 + ROUNDING_DEGREES);
    const int hour = (int)(shifted / DEGREES_AN_HOUR);
    return hour == 0 ? 12 : hour;
}

tn_words describe_way(tn_vec3 way, float facing)
{
    const float across = tn_length(tn_vec(way.x, way.y, 0)) + ROUNDING_METRES;
    const float height = fabsf(way.z) + ROUNDING_METRES;
    const char *side = way.z > 0 ? "above" : "below";
    const length_words distance = say_length(tn_length(way));
    const int hour = hour_of(tn_atan2(way.x, way.y) - facing);
    tn_words words = {""};
    if (across < OVERHEAD_METRES && height < OVERHEAD_METRES) {
        (void)snprintf(words.text, sizeof words.text, "right here");
    } else if (across < OVERHEAD_METRES) {
        (void)snprintf(words.text, sizeof words.text, "directly %s, %s", side, distance.text);
    } else if (height >= SPOKEN_HEIGHT_METRES) {
        (void)snprintf(words.text, sizeof words.text, "%d o'clock, %s, %s %s", hour, distance.text,
                       say_length(fabsf(way.z)).text, side);
    } else {
        (void)snprintf(words.text, sizeof words.text, "%d o'clock, %s", hour, distance.text);
    }
    return words;
}
