/* Solving a plan: from the bodies' velocities and manifolds to their new poses. */
#ifndef RIGID_SOLVE_H
#define RIGID_SOLVE_H

#include "../rigid.h"

/* Takes the memory that `solve` needs. */
bool solve_reserve(rigid_solver *rigid);
void solve(rigid_solver *rigid);

/* energy.c: for a small group, before its bodies are moved. */
void limit_energy(const workspace *work, uint32_t substeps);

#endif
