/* A few planes around all that a moving solid can reach. Most of the triangles that its bounds
 * overlap lie outside them, which is far quicker to see than their distance. */
#ifndef RIGID_FENCE_H
#define RIGID_FENCE_H

#include "patch.h"

#define FENCE_PLANES 16u

typedef struct solid_fence {
    uint32_t count;
    float x[FENCE_PLANES], y[FENCE_PLANES], z[FENCE_PLANES], offset[FENCE_PLANES];
    float reach[FENCE_PLANES]; /* by which each stands off the solid */
} solid_fence;

/* A triangle's prism, a hull's own faces if it has few, or else those of a box around the solid. */
void fence_around(const convex_solid *solid, const contact_range *range, solid_fence *fence);

/* For a solid that is round and has a box around it: adds a funnel that fits its side toward ground
 * of that normal. */
void fence_add_funnel(const convex_solid *solid, const contact_range *range, tn_vec3 up,
                      solid_fence *fence);

#endif
