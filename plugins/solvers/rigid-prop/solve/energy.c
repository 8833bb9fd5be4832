/* The last word on a small island's impacts: they add no energy.
 *
 * Newton's rule for a bounce can, where there is friction or more than one point. So can any sweep
 * that has not converged. Then all the island's impulses are scaled back alike, which keeps its
 * momentum and leaves alone the motion that no contact had a part in.
 *
 * A rim that rolls, or a corner that tumbles, ends a step a little deeper than its straight path
 * would, and is lifted out in the next. That height is paid for by the spin that caused it. */
#include "solve.h"

#define ROUNDING 1e-5f    /* of its kinetic energy */
#define MOST_BRAKING 0.1f /* the share of its energy of rotation that one step may take */

/* With its impulses times s, an island has `excess + slope (s - 1) + curve (s - 1)^2` too much. */
typedef struct energy_balance {
    float excess, slope, curve;
    float kinetic, rotational;
    float cut;     /* 1 - s */
    float braking; /* the share of its spins that goes */
} energy_balance;

/* Cuts the impulses until there is no excess, or as little as there can be. */
static void settle_balance(energy_balance *balance)
{
    const float room = balance->slope * balance->slope - 4 * balance->curve * balance->excess;
    const float cut =
        tn_clamp((balance->slope - sqrtf(tn_max(room, 0))) / (2 * balance->curve), 0, 1);
    const float left = balance->excess - cut * (balance->slope - cut * balance->curve);
    balance->cut = cut;
    if (left > ROUNDING * balance->kinetic && left < MOST_BRAKING * balance->rotational) {
        balance->braking = 1 - sqrtf(1 - left / balance->rotational);
    }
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
        const body_row forced = row_add_scaled(&work->forced[row], before, -1);
        const body_row flown = row_add_scaled(before, &forced, (float)substeps);
        const float kinetic = row_product(after, after, mass) / 2;
        pushes[row] = row_add_scaled(after, &flown, -1);
        energy_balance *balance = &balances[island_of(work, row)->row];
        balance->excess += kinetic - row_product(before, before, mass) / 2 -
                           row_product(&forced, &work->moves[row], mass) / work->terms.substep;
        balance->slope += row_product(after, &pushes[row], mass);
        balance->curve += row_product(&pushes[row], &pushes[row], mass) / 2;
        balance->kinetic += kinetic;
        balance->rotational += length_squared(after->angular) / 2;
    }
    for (uint32_t row = 1; row <= work->body_count; row++) {
        energy_balance *balance = &balances[row];
        if (balance->excess > ROUNDING * balance->kinetic && balance->curve > 0 &&
            !(island_of(work, row)->island_flags & NODE_DRIVEN)) {
            settle_balance(balance);
            gains = true;
        }
    }
    for (uint32_t row = 1; row <= work->body_count && gains; row++) {
        const energy_balance *balance = &balances[island_of(work, row)->row];
        body_row *velocity = &work->velocities[row];
        if (balance->cut > 0 || balance->braking > 0) {
            *velocity = row_add_scaled(velocity, &pushes[row], -balance->cut);
            velocity->angular = tn_scale(velocity->angular, 1 - balance->braking);
        }
    }
}
