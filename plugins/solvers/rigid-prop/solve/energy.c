/* The last word on a small island's impacts: they add no energy.
 *
 * Newton's rule for a bounce can, where there is friction or more than one point. So can any sweep
 * that has not converged. Then all the island's impulses are scaled back alike, which keeps its
 * momentum and leaves alone the motion that no contact had a part in. */
#include "solve.h"

#define ROUNDING 1e-5f /* of its kinetic energy */

/* With its impulses times s, an island has `excess + slope (s - 1) + curve (s - 1)^2` too much. */
typedef struct energy_balance {
    float excess, slope, curve;
    float kinetic;
    float cut; /* 1 - s */
} energy_balance;

/* Twice the kinetic energy, if both are a body's velocity. */
static float product(const body_row *a, const body_row *b, float mass)
{
    return mass * tn_dot(a->linear, b->linear) + tn_dot(a->angular, b->angular);
}

static body_row add_scaled(const body_row *a, const body_row *b, float factor)
{
    return (body_row){tn_add_scaled(a->linear, b->linear, factor), a->inverse_mass,
                      tn_add_scaled(a->angular, b->angular, factor), 0};
}

void limit_energy(const workspace *work, uint32_t substeps)
{
    energy_balance balances[GROUP_WEIGHT + 1];
    body_row pushes[GROUP_WEIGHT + 1];
    memset(balances, 0, (work->body_count + 1) * sizeof *balances);
    bool gains = false;
    for (uint32_t row = 1; row <= work->body_count; row++) {
        const body_row *before = &work->start[row], *after = &work->velocities[row];
        const float mass = 1 / before->inverse_mass;
        const body_row forced = add_scaled(&work->forced[row], before, -1);
        const body_row flown = add_scaled(before, &forced, (float)substeps);
        const float kinetic = product(after, after, mass) / 2;
        pushes[row] = add_scaled(after, &flown, -1);
        energy_balance *balance = &balances[island_of(work, row)->row];
        balance->excess += kinetic - product(before, before, mass) / 2 -
                           product(&forced, &work->moves[row], mass) / work->terms.substep;
        balance->slope += product(after, &pushes[row], mass);
        balance->curve += product(&pushes[row], &pushes[row], mass) / 2;
        balance->kinetic += kinetic;
    }
    for (uint32_t row = 1; row <= work->body_count; row++) {
        energy_balance *balance = &balances[row];
        if (balance->excess > ROUNDING * balance->kinetic && balance->slope > 0 &&
            balance->curve > 0 && !(island_of(work, row)->island_flags & NODE_DRIVEN)) {
            /* Or as little as there can be, which leaves what climbing out of an overlap took. */
            const float room =
                balance->slope * balance->slope - 4 * balance->curve * balance->excess;
            balance->cut =
                tn_min((balance->slope - sqrtf(tn_max(room, 0))) / (2 * balance->curve), 1);
            gains = true;
        }
    }
    for (uint32_t row = 1; row <= work->body_count && gains; row++) {
        const float cut = balances[island_of(work, row)->row].cut;
        if (cut > 0) {
            work->velocities[row] = add_scaled(&work->velocities[row], &pushes[row], -cut);
        }
    }
}
