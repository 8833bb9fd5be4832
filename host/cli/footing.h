/* Finds the ground of a level that says neither where to stand nor which way is up. */
#ifndef CLI_FOOTING_H
#define CLI_FOOTING_H

#include <stdbool.h>
#include <tenon/world.h>

/* On level ground with room around, as near the middle of the bounds as may be. Failing that, on
 * any ground, and failing that over the middle. */
tn_vec3 find_footing(const tn_world *world, tn_bounds bounds, float metre);

/* Whether triangles that were read as Y-up are plainly Z-up: over half of their area faces the
 * file's z, with no back to it as a wall or a box has, and hardly any is a floor. */
bool lies_on_its_side(const tn_group *level);

#endif
