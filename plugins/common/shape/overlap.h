/* The space that a body's shapes share, so that its mass counts once. */
#ifndef COMMON_SHAPE_OVERLAP_H
#define COMMON_SHAPE_OVERLAP_H

#include "mass.h"

/* The moments, in its own frame, of as much of a shape as the shapes before it cover. Meshes and
 * groups neither cover nor are covered. */
moments overlap_moments(const tn_shape *shapes, const tn_bounds *bounds, uint32_t index,
                        const tree *shape_tree);

#endif
