/* Short English phrases, for a game to speak. */
#ifndef TENON_WORDS_H
#define TENON_WORDS_H

#include "angle.h"

/* Returned by value, so there is nothing to free. */
typedef struct tn_words {
    char text[96];
} tn_words;

/* The nearest of the eight winds to a compass bearing, such as "north east". */
static inline const char *tn_compass_name(float bearing)
{
    static const char *const names[] = {"north", "north east", "east", "south east",
                                        "south", "south west", "west", "north west"};
    return names[(unsigned)(tn_bearing_wrap(bearing) / 45 + 0.5f) % 8];
}

#endif
