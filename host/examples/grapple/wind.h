/* What the wind offers to games and to other plugins. */
#ifndef WIND_H
#define WIND_H

#include <tenon/vector.h>

#define WIND "example.wind/1"

typedef struct wind wind;
struct wind {
    uint32_t size;
    uint32_t reserved;
    void *self;

    /* The air reaches that velocity, at an even rate, after that long. */
    void (*blow)(const wind *air, tn_vec3 velocity, float seconds);

    /* Strikes one object with that many seconds' worth of the wind. */
    void (*gust)(const wind *air, tn_id id, float seconds);

    tn_vec3 (*velocity)(const wind *air);
};

#endif
