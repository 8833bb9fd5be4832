/* The text of small Quake maps. */
#ifndef ROLLBACK_BRUSHES_H
#define ROLLBACK_BRUSHES_H

#include "support/files.h"

/* With a brush that spans those x, 128 in y and those z. */
static inline const char *brush_entity(const char *keys, int west, int east, int low, int high)
{
    return text_of("{\n%s\n{\n( %d 0 0 ) ( %d 1 0 ) ( %d 0 1 ) a 0 0 0 1 1\n"
                   "( %d 0 0 ) ( %d 0 1 ) ( %d 1 0 ) a 0 0 0 1 1\n"
                   "( 0 -64 0 ) ( 0 -64 1 ) ( 1 -64 0 ) a 0 0 0 1 1\n"
                   "( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) a 0 0 0 1 1\n"
                   "( 0 0 %d ) ( 1 0 %d ) ( 0 1 %d ) a 0 0 0 1 1\n"
                   "( 0 0 %d ) ( 0 1 %d ) ( 1 0 %d ) a 0 0 0 1 1\n}\n}\n",
                   keys, west, west, west, east, east, east, low, low, low, high, high, high);
}

#define FLOOR_ENTITY brush_entity("\"classname\" \"worldspawn\"", -999, 2999, -16, 0)
#define ON_THE_MAP                                                                                 \
    IN_INCHES "world = brush\nmover = source\nsystems = %s\n[brush]\nfile = level.map\n"           \
              "[entities]\ngame = %s\n[actor player]\nposition = 0 0 0\n"

#endif
