/* A sweep hands on only the lighter body's share of an impact, so between a boulder and a box it
 * makes nearly the same small change every time. Carrying each change on into the next cuts the
 * sweeps from the ratio of their masses to about its square root. This is the nonsmooth nonlinear
 * conjugate gradient method of Silcowitz-Hansen, Niebe and Erleben. */
#ifndef RIGID_MOMENTUM_H
#define RIGID_MOMENTUM_H

#include "../rigid.h"

/* Of a contact: at its points, along its two tangents and about its normal. */
#define CONTACT_IMPULSES (PATCH_POINTS + 3)

/* Each impulse and velocity has its value before the sweep, and its change in the one before. */
static inline uint64_t history_bytes(const island_group *group)
{
    return 2 * (group->rows.count * sizeof(body_row) +
                (uint64_t)group->batches.count * CONTACT_IMPULSES * BATCH_LANES * sizeof(float));
}

#endif
