/* The last word on an island that nothing drives: a step adds no energy to it. Small islands are
 * weighed, and all that have joints.
 *
 * Newton's rule for a bounce can add some, where there is friction or more than one point. So can
 * any sweep that has not converged. Then all the island's impulses are scaled back alike, which
 * keeps its momentum and leaves alone the motion that no contact had a part in. A rim that rolls,
 * or a corner that tumbles, ends a step a little deeper than its straight path would, and is lifted
 * out in the next. That height is paid for by the spin that caused it.
 *
 * Taking a joint's error back moves bodies without giving them speed, but only to first order, and
 * among joints that contradict each other the rest would pile up. Scaling impulses would open the
 * joints, so such an island has its velocities scaled, and a loose one about their mean. It is
 * allowed some gain in any one step, as the last two constants say. */
#include "solve.h"

#define ROUNDING 1e-5f    /* of its kinetic energy */
#define MOST_BRAKING 0.1f /* the share of its energy of rotation that one step may take */

/* Of its kinetic energy. While its joints hold, what a step gains is what others lose, and taking
 * that would run a pendulum down. */
#define UNSTRAINED_GAIN 2e-3f
/* Of the work of its forces. Joints that are swept are springs, which give back what a load has put
 * into them, and a large net's are always strained. */
#define REBOUND 2.0f

typedef struct energy_balance {
    float excess; /* kinetic - had - work, summed body by body so as to round less */
    float kinetic, had, work;
    union {
        /* With its impulses times s, it has `excess + slope (s - 1) + curve (s - 1)^2` too much. */
        struct {
            float slope, curve, rotational;
            float cut;     /* 1 - s */
            float braking; /* the share of its spins that goes */
        };
        /* With joints. */
        struct {
            float wavering; /* by how much a step's order of force and move shifts it to and fro */
            float mass;
            tn_vec3 momentum;
        };
    };
} energy_balance;

/* What a substep of forces gives a row. */
static body_row forcing_of(const workspace *work, uint32_t row)
{
    return row_add_scaled(&work->forced[row], &work->start[row], -1);
}

static inline void weigh_row(const workspace *work, uint32_t row, float mass,
                             energy_balance *balance)
{
    const body_row *before = &work->start[row], *after = &work->velocities[row];
    const body_row forced = forcing_of(work, row);
    const float kinetic = row_product(after, after, mass) / 2;
    const float done = row_product(&forced, &work->moves[row], mass) / work->terms.substep;
    const float had = row_product(before, before, mass) / 2;
    balance->excess += kinetic - had - done;
    balance->had += had;
    balance->kinetic += kinetic;
    balance->work += done;
}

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

static void limit_impulses(const workspace *work, energy_balance *balances)
{
    body_row pushes[GROUP_WEIGHT + 1];
    bool gains = false;
    for (uint32_t row = 1; row <= work->body_count; row++) {
        const body_row *after = &work->velocities[row], forced = forcing_of(work, row);
        const body_row flown =
            row_add_scaled(&work->start[row], &forced, (float)work->terms.substep_count);
        const float mass = 1 / work->start[row].inverse_mass;
        pushes[row] = row_add_scaled(after, &flown, -1);
        energy_balance *balance = &balances[island_of(work, row)->row];
        weigh_row(work, row, mass, balance);
        balance->slope += row_product(after, &pushes[row], mass);
        balance->curve += row_product(&pushes[row], &pushes[row], mass) / 2;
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

static float allowed_energy(const energy_balance *balance, const body_node *first)
{
    const bool is_strained = first->island_flags & NODE_STRAINED;
    const float work = is_strained && first->weight <= GROUP_WEIGHT
                           ? balance->work
                           : REBOUND * fabsf(balance->work);
    return tn_max(balance->had + work + fabsf(balance->wavering), 0) *
           (is_strained ? 1 : 1 + UNSTRAINED_GAIN);
}

static void slow_row(body_row *row, const energy_balance *balance, float allowed, bool is_loose)
{
    const tn_vec3 mean = tn_scale(balance->momentum, is_loose ? 1 / balance->mass : 0);
    const float shared = tn_dot(mean, balance->momentum) / 2;
    const float kept =
        allowed > shared ? sqrtf((allowed - shared) / (balance->kinetic - shared)) : 0;
    const float mean_kept = allowed >= shared ? 1 : sqrtf(allowed / shared);
    row->linear = tn_add_scaled(tn_scale(mean, mean_kept), tn_sub(row->linear, mean), kept);
    row->angular = tn_scale(row->angular, kept);
}

static void limit_velocities(const workspace *work, energy_balance *balances)
{
    for (uint32_t row = 1; row <= work->body_count; row++) {
        const body_row *after = &work->velocities[row], forced = forcing_of(work, row);
        const body_row change = row_add_scaled(after, &work->start[row], -1);
        const float mass = 1 / work->start[row].inverse_mass;
        energy_balance *balance = &balances[island_of(work, row)->row];
        weigh_row(work, row, mass, balance);
        balance->wavering += row_product(&forced, &change, mass) / 2;
        balance->mass += mass;
        balance->momentum = tn_add_scaled(balance->momentum, after->linear, mass);
    }
    for (uint32_t row = 1; row <= work->body_count; row++) {
        const body_node *first = island_of(work, row);
        const energy_balance *balance = &balances[first->row];
        const float allowed = allowed_energy(balance, first);
        if (!(balance->kinetic <= allowed) && !(first->island_flags & NODE_DRIVEN)) {
            slow_row(&work->velocities[row], balance, allowed,
                     !(first->island_flags & (NODE_TETHERED | NODE_LOCKED)));
        }
    }
}

/* A group too big for the balances is one island. */
void limit_energy(const workspace *work, index_span span)
{
    energy_balance balances[GROUP_WEIGHT + 1];
    const uint32_t count = work->body_count < GROUP_WEIGHT ? work->body_count : GROUP_WEIGHT;
    if (span.count > 0) {
        memset(balances, 0, (count + 1) * sizeof *balances);
        (work->turns ? limit_velocities : limit_impulses)(work, balances);
    }
}
