/* Surfaces as Box3D's materials, and one-way platforms.
 *
 * A hull has one material. So a piece whose faces differ gets a twin for each other surface, and
 * each of them keeps only the contacts on its own faces. */
#ifndef BOX3D_SURFACES_H
#define BOX3D_SURFACES_H

#include "shapes.h"

/* Destroys a twin, and gives any other shape its materials and its twins. */
void resurface_shape(const struct adapter *adapter, b3ShapeId shape);

/* Box3D's pre-solve callback. The normal points out of the first. */
bool keeps_contact(b3ShapeId a, b3ShapeId b, b3Pos point, b3Vec3 normal, void *adapter);

/* Has the engine follow the surfaces' rules for combining. */
void combine_by_rules(b3WorldId world);

#endif
