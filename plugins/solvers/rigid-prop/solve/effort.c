#include "effort.h"

/* The sag of four points, over their load and the square of the substep. */
#define SAG_FOR_LOAD 1.13f
/* An island's cost times the sweeps that it may have of each kind in a step. A small one costs more
 * than its weight, since its lanes are mostly empty. */
#define SWEEP_BUDGET 12288u
#define CRUSHING_BUDGET 32768u
#define EMPTY_LANES_WEIGHT 64u
#define SQUEEZING_IMBALANCE 4u /* from which it could wedge a light body out, but for friction */
#define HEAVIEST_SWEPT 256u
#define FORCED_SWEEPS 4u      /* so that what is pressed against a wall does not squirt aside */
#define DRAPED_SWEEPS 8u      /* or a loaded chain would hop on its peg, and creep over it */
#define STRADDLING_SWEEPS 16u /* so that a square landing on several blocks is as on one */
#define JOINTED_IMBALANCE                                                                          \
    5u /* below it, a limb that is struck has the rest of its body behind it */
#define HEAVIEST_STRADDLING 32u
#define STRETCHED_EFFORT 2u
#define TEARING_EFFORT 4u

void guess_efforts(const rigid_solver *rigid, pair_contact *contact, float load)
{
    const float substep = rigid->request.dt / (float)rigid->settings.substeps;
    const float sag = SAG_FOR_LOAD * load * substep * substep;
    const float allowed[] = {[FOR_LOOKS] =
                                 tn_min(LOOKS_SHARE * contact->girth, rigid->tuning.unseen_sag),
                             [FOR_SAFETY] = SAFETY_SHARE * contact->girth};
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t effort = 0;
        while (effort < MOST_EFFORT && sag > allowed[i] * (float)(1u << effort)) {
            effort++;
        }
        contact->efforts[i] = (uint8_t)(effort << EFFORT_SHIFT | EFFORT_TICKS);
    }
}

uint8_t imbalance_of(float inverse_a, float inverse_b)
{
    const float heavier = tn_min(inverse_a, inverse_b), lighter = tn_max(inverse_a, inverse_b);
    uint8_t imbalance = 0;
    while (imbalance < MOST_IMBALANCE && heavier * (float)(2u << imbalance) <= lighter) {
        imbalance++;
    }
    return imbalance;
}

void weigh_masses(const rigid_solver *rigid, float inverse_a, float inverse_b, tn_vec3 normal,
                  pair_contact *contact)
{
    contact->imbalance = imbalance_of(inverse_a, inverse_b);
    const float pull = -tn_dot(rigid->request.gravity, normal);
    const float upper = pull > 0 ? inverse_a : inverse_b;
    guess_efforts(rigid, contact, fabsf(pull) * (inverse_a + inverse_b) / upper);
}

uint32_t island_effort(const body_node *first)
{
    const uint32_t weight = first->weight;
    const uint32_t looks =
        smaller(first->efforts[FOR_LOOKS] >> EFFORT_SHIFT, weight <= 128   ? MOST_EFFORT
                                                           : weight <= 256 ? 2
                                                                           : 1);
    const uint32_t safety = smaller(first->efforts[FOR_SAFETY] >> EFFORT_SHIFT,
                                    weight <= HEAVIEST_DEMANDING ? MOST_EFFORT
                                    : weight <= 4096             ? 4
                                                                 : 2);
    /* Stiffer contacts would only squeeze harder. */
    const uint32_t contacts =
        looks > safety && !(first->island_flags & NODE_FORCED) ? looks : safety;
    const uint32_t stretched = NODE_OVERSTRAINED | NODE_DANGLING;
    const uint32_t joints = weight > GROUP_WEIGHT                ? 0
                            : first->island_flags & NODE_TEARING ? TEARING_EFFORT
                            : first->island_flags & stretched    ? STRETCHED_EFFORT
                                                                 : 0;
    return joints > contacts ? joints : contacts;
}

uint32_t substeps_for(const rigid_solver *rigid, uint32_t effort)
{
    static const uint32_t quarters[MOST_EFFORT + 1] = {4, 6, 8, 11, 16, 23, 32};
    return ((uint32_t)rigid->settings.substeps * quarters[effort] + 3) / 4;
}

/* What it needs whatever its masses are. A linear lock takes its turn with the contacts, as the
 * second of the blocks under a landing does. */
static uint32_t least_sweeps(const body_node *first)
{
    const uint32_t flags = first->island_flags;
    if (first->weight > HEAVIEST_SWEPT) {
        return 1;
    }
    if (flags & (NODE_STRADDLES | NODE_LOCKED) && first->weight <= HEAVIEST_STRADDLING) {
        return STRADDLING_SWEEPS;
    }
    return first->is_draped                      ? DRAPED_SWEEPS
           : flags & (NODE_FORCED | NODE_LOCKED) ? FORCED_SWEEPS
                                                 : 1;
}

sweep_demand island_sweeps(const body_node *first, uint32_t substeps)
{
    const uint32_t least = least_sweeps(first);
    const bool is_squeezed = first->imbalance >= SQUEEZING_IMBALANCE;
    if (!(first->island_flags & (NODE_STRUCK | NODE_STRAINED)) ||
        first->weight > (is_squeezed ? GROUP_WEIGHT : HEAVIEST_SWEPT) ||
        first->imbalance < (first->island_flags & NODE_JOINTED ? JOINTED_IMBALANCE : 1)) {
        return (sweep_demand){least, least, NOT_SQUEEZED};
    }
    const uint32_t wanted = EVEN_SLOWNESS << smaller(first->imbalance, MOST_IMBALANCE);
    const uint32_t slowness = wanted > least ? wanted : least;
    const island_squeeze squeeze = !is_squeezed         ? NOT_SQUEEZED
                                   : first->is_crushing ? CRUSHED
                                                        : SQUEEZED;
    const uint32_t afforded =
        squeeze == CRUSHED
            ? CRUSHING_BUDGET / first->weight
            : SWEEP_BUDGET / (first->weight + smaller(3 * first->weight, EMPTY_LANES_WEIGHT));
    return (sweep_demand){smaller(slowness, larger(1 + afforded / substeps, least)), slowness,
                          squeeze};
}
