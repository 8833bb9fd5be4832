/* margin_of, in lanes. */
#ifndef RIGID_LANES_MARGINS_H
#define RIGID_LANES_MARGINS_H

#include "../broad/broad.h"
#include "lanes.h"

INLINE wide margins_of(const rigid_solver *rigid, wide reach)
{
    return wide_min(wide_max(MARGIN_SHARE * reach, wide_splat(least_margin(rigid))),
                    wide_splat(rigid->margin));
}

#endif
