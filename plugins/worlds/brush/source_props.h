/* A Source map's static props, and the collision models in its own pack. */
#ifndef BRUSH_SOURCE_PROPS_H
#define BRUSH_SOURCE_PROPS_H

#include "source_lumps.h"

/* Lists each packed model as an entity, and makes the static props that have one part of the level.
 * Other solid ones are listed as they are in a VMF. Call it after the map's own entities. */
void source_props_add(importer *import, const source_lumps *lumps);

#endif
