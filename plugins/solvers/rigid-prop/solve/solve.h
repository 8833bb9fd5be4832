/* Solving a plan: from the bodies' velocities and manifolds to their new poses. */
#ifndef RIGID_SOLVE_H
#define RIGID_SOLVE_H

#include "../rigid.h"

/* Takes the memory that `solve` needs. */
bool solve_reserve(rigid_solver *rigid);
void solve(rigid_solver *rigid);

/* The first node of a dynamic row's island. */
static inline body_node *island_of(const workspace *work, uint32_t row)
{
    const solve_plan *plan = &work->terms.rigid->plan;
    return &plan->nodes.items[plan->nodes.items[plan->node_of.items[work->members[row]]].island];
}

/* energy.c: for a small group, before its bodies are moved. */
void limit_energy(const workspace *work, uint32_t substeps);

#endif
