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

/* energy.c: before a group's bodies are moved. It is one stage's single item. */
kernel limit_energy;

/* Twice the kinetic energy, if both are a body's velocity. */
static inline float row_product(const body_row *a, const body_row *b, float mass)
{
    return mass * tn_dot(a->linear, b->linear) + tn_dot(a->angular, b->angular);
}

static inline body_row row_add_scaled(const body_row *a, const body_row *b, float factor)
{
    return (body_row){tn_add_scaled(a->linear, b->linear, factor), a->inverse_mass,
                      tn_add_scaled(a->angular, b->angular, factor), 0};
}

#endif
