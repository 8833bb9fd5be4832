/* The search for the parts of the ground that one moving part may meet. candidates.c leads it and
 * judges solids, gather.c walks the ground's tree, and sieve.c judges triangles. */
#ifndef RIGID_SEARCH_H
#define RIGID_SEARCH_H

#include "fence.h"
#include "parts.h"

typedef struct candidate_search {
    const tn_host *host;
    const set_encounter *encounter;
    part_scratch *scratch;
    const part_set *ground;
    tn_bounds reach;     /* within which a moving part may meet that */
    moving_part *moving; /* just past the end of the scratch's list, until it has a candidate */
    uint32_t vertex;     /* its last support point */
    solid_fence fence;   /* around it; it has no planes until they are asked for */
    bool is_wanted;      /* it has a candidate */
    bool failed;
} candidate_search;

/* Lists a part of the ground that is no triangle, if it may be met. */
void try_ground_solid(candidate_search *search, uint32_t index);

#endif
