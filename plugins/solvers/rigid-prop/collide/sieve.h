/* What gather.c and sieve.c share. Both are compiled for each width. */
#ifndef RIGID_SIEVE_H
#define RIGID_SIEVE_H

#include "search.h"
#include "triangle_lanes.h"

static inline solid_fence *fence_of(candidate_search *search)
{
    if (search->fence.count == 0) {
        fence_around(&search->moving->solid, &search->moving->range, &search->fence);
    }
    return &search->fence;
}

INLINE wide heights_over(const solid_fence *fence, uint32_t plane, wide3 point)
{
    return point.x * fence->x[plane] + point.y * fence->y[plane] + point.z * fence->z[plane] -
           fence->offset[plane];
}

/* A batch as it is gathered: for each triangle its corner and its two sides. */
typedef struct gathered_triangles {
    quad rows[BATCH_TRIANGLES][3];
    uint32_t parts[BATCH_TRIANGLES];
    uint32_t count;
} gathered_triangles;

/* Empties it, and lists a batch of the triangles that may be met. */
void WIDE(sieve_batch)(candidate_search *search, gathered_triangles *gathered);

#endif
