/* A heap on one spot has a pair for every two, and would take minutes to run out of memory. So
 * whatever pairs objects up refuses a tick that has too many. */
#ifndef COMMON_BASE_PAIR_LIMIT_H
#define COMMON_BASE_PAIR_LIMIT_H

#include <tenon/host.h>

#define PAIRS_A_BODY 128u
#define LEAST_PAIR_LIMIT 250000u

static inline uint64_t pair_limit(uint32_t body_count)
{
    const uint64_t in_proportion = (uint64_t)PAIRS_A_BODY * body_count;
    return in_proportion > LEAST_PAIR_LIMIT ? in_proportion : LEAST_PAIR_LIMIT;
}

/* `what` is "bodies", or the like. */
static inline tn_status refuse_heap(const char *what, tn_vec3 at, uint64_t limit, tn_error *error)
{
    return tn_fail(error, TN_BAD_INPUT,
                   "so many %s lie on one spot, at %g %g %g, that they make over %.0f pairs; "
                   "spread them out, or give them masks that keep them from colliding",
                   what, (double)at.x, (double)at.y, (double)at.z, (double)limit);
}

#endif
