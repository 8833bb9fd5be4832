/* Finds a place for a person to stand, in a level that names none. */
#ifndef CLI_FOOTING_H
#define CLI_FOOTING_H

#include <tenon/world.h>

/* On level ground with room around, as near the middle of the bounds as may be. Failing that, on
 * any ground, and failing that over the middle. */
tn_vec3 find_footing(const tn_world *world, tn_bounds bounds, float metre);

#endif
