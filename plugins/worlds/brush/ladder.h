/* The games' ladders are surfaces, climbed by touching them. Ours are volumes, climbed while the
 * hull's upright axis is inside. This makes the second from the first. */
#ifndef BRUSH_LADDER_H
#define BRUSH_LADDER_H

#include "common/level/level.h"

/* Moves a ladder brush's sides out to take in whoever climbs it. Sides with TN_CONTENTS_LADDER
 * among their `marks` are climbed; if none has, all are. `inch` is in the sides' units. */
void ladder_widen(brush_side *sides, const uint32_t *marks, uint32_t count, double inch);

#endif
